#include "base/text.hpp"
#include "dumps/dump.hpp"
#include "engine/inspect/inspection.hpp"
#include "verbs/check/fault_options.hpp"
#include "verbs/common/acting.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_printed_faults = 20;

Result<Reply> sweep_reply(Session& session, Millis max_wait) {
  const Sweep sweep = TRY(sweep_screen(session, max_wait));
  Reply reply{
      "swept " + join(sweep.tried, " "),
      {{"faults", sweep.added}, {"swept", sweep.tried}, {"notSwept", sweep.skipped}, {"faultsAsItIs", sweep.own}}};
  reply.text += sweep.own == 0 ? "" : fmt::format("; plain check finds {} more", sweep.own);
  reply.text += sweep.skipped.empty() ? "" : "\nnot swept: " + join(sweep.skipped, ", ");
  return reply;
}

Result<Work> plan_check(Arguments& arguments) {
  return [max_wait = arguments.time("--settle-timeout"),
          sweep = arguments.has("--sweep")](Session& session) -> Result<Reply> {
    if (sweep) {
      return sweep_reply(session, max_wait);
    }
    const Inspected inspected = TRY(inspect_screen(session, {.max_wait = max_wait, .give_refs = true}));
    const bool has_more = has_unread_content(inspected.view.screen);
    const std::string caveats = (has_more ? "\nonly what is in view was checked: scroll, and check again" : "") +
                                unsettled_lines(inspected.view);
    return Reply{caveats.empty() ? "" : caveats.substr(1), {{"faults", inspected.faults}, {"whole", !has_more}}};
  };
}

Result<Reply> check_dump(const Arguments& arguments) {
  TRY(arguments.refuse({"--device", "--sweep", "--settle-timeout"}, "to a dump file"));
  Identities identities;
  const Screen screen = TRY(read_screen(arguments.text("--from"), identities));
  return Reply{"a dump has no picture, so contrast, cut letters and blank images were not checked",
               {{"faults", screen_faults(screen, find_faults(screen, nullptr), {})}}};
}

/// Faults in one group share a line: a rule's advice, or faint texts in the same colours. Empty for any other fault.
std::string group_of(const Json& fault) {
  if (flag_at(fault, "advice")) {
    return text_at(fault, "condition") + text_at(fault, "rule");
  }
  return fault["rule"] == "contrast" ? text_at(fault, "condition") + text_at(fault, "detail") : "";
}

std::vector<std::string> fault_lines(const Json& faults, bool is_advice, bool all) {
  std::map<std::string, size_t> group_sizes;
  for (const Json& fault : faults) {
    ++group_sizes[group_of(fault)];
  }
  std::vector<std::string> lines;
  size_t omitted = 0;
  for (const Json& fault : faults) {
    if (flag_at(fault, "advice") != is_advice) {
      continue;
    }
    const std::string group = all ? "" : group_of(fault);
    const size_t size = group.empty() ? 1 : std::exchange(group_sizes[group], 0);
    if (size == 0 || (!all && lines.size() >= k_max_printed_faults)) {
      omitted += size;
    } else if (size == 1) {
      lines.push_back(fault_line(fault));
    } else {
      lines.push_back(
          fmt::format("{} (and {} more{})", fault_line(fault), size - 1, is_advice ? "" : " in those colours"));
    }
  }
  if (omitted > 0) {
    lines.push_back(fmt::format("{} {} more: use --all", k_ellipsis, omitted));
  }
  return lines;
}

Result<Reply> run_check(Arguments& arguments, Host& host) {
  TRY(arguments.expect_no_words());
  const FaultFilter filter = TRY(read_fault_filter(arguments));
  Reply reply = TRY(arguments.has("--from") ? check_dump(arguments) : host.on_device(arguments));
  Json faults = Json::array();
  int accepted_count = 0;
  int skipped_count = 0;
  for (const Json& fault : reply.data.at("faults")) {
    if (filter.skips(fault)) {
      ++skipped_count;
    } else if (filter.accepted.has(fault)) {
      ++accepted_count;
    } else {
      faults.push_back(fault);
    }
  }
  reply.data.update({{"faults", faults}, {"accepted", accepted_count}, {"skipped", skipped_count}});
  std::string heading = faults.empty() ? "no" : std::to_string(faults.size());
  heading += faults.size() == 1 ? " fault" : " faults";
  heading += accepted_count == 0 ? "" : fmt::format(", and {} accepted", accepted_count);
  heading += skipped_count == 0 ? "" : fmt::format(", and {} skipped", skipped_count);
  std::vector<std::string> lines = fault_lines(faults, false, arguments.has("--all"));
  lines.insert(lines.begin(), heading);
  if (const std::vector<std::string> advice = fault_lines(faults, true, arguments.has("--all")); !advice.empty()) {
    lines.emplace_back("advice, which --skip accessibility drops:");
    lines.insert(lines.end(), advice.begin(), advice.end());
  }
  reply.text = join(lines, "\n") + (reply.text.empty() ? "" : "\n" + reply.text);
  if (faults.empty()) {
    return reply;
  }
  return Failure(Error{Code::assertion_failed, reply.text,
                       fmt::format("fix them, or keep them for --accept FILE: tapsight check{} --all 2>FILE",
                                   arguments.has("--sweep") ? " --sweep" : ""),
                       Sent::no, json_line(reply.data)});
}

const RegisterVerb check_verb([] {
  return Verb{
      .name = "check",
      .family = Family::check,
      .help_order = 3,
      .summary = "List faults, such as faint or cut text",
      .details =
          "It exits 1 if there are any, and prints what is broken before the advice on accessibility. The rules are "
          "blank,\nerror-page, exception, leaked-value, broken-image, covered, clipped, overlap, overflow, under-bar, "
          "contrast, small-target\nand no-name. A page is checked whole, and a native screen as far as it is in view. "
          "For each screen of a flow, use\nrun FLOW --sweep.",
      .examples = {"check", "check --sweep", "check --skip accessibility"},
      .options = joined(
          {{{"--sweep", "", "List only what dark mode, large text, a small phone, a tablet or right to left adds"}},
           fault_options(),
           {{"--all", "", "Print every fault, each on its own line"},
            {"--from", "FILE", "Check a dump, as ui --from reads it", Type::dump},
            settle_option()}}),
      .plan = plan_check,
      .run_in_client = run_check};
});

}  // namespace
}  // namespace tapsight
