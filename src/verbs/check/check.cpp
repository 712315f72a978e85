#include "base/text.hpp"
#include "dumps/dump.hpp"
#include "engine/inspect/inspection.hpp"
#include "inspect/accepted.hpp"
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
    const Inspected inspected = TRY(inspect_screen(session, max_wait, true));
    return Reply{unsettled_lines(inspected.view).erase(0, 1), {{"faults", inspected.faults}}};
  };
}

Result<Reply> check_dump(const Arguments& arguments) {
  TRY(arguments.refuse({"--device", "--sweep", "--settle-timeout"}, "to a dump file"));
  Identities identities;
  const Screen screen = TRY(read_screen(arguments.text("--from"), identities));
  Reply reply{"a dump has no picture, so contrast, cut letters and blank images were not checked",
              {{"faults", Json::array()}}};
  for (const Fault& fault : find_faults(screen, nullptr)) {
    reply.data["faults"].push_back(fault_json(screen, fault));
  }
  return reply;
}

Result<std::set<std::string>> read_rule_names(const Arguments& arguments, const char* option) {
  std::set<std::string> rules;
  for (const std::string& list : arguments.texts(option)) {
    for (const std::string& spelling : split(list, ',')) {
      const std::string rule = normalize_space(spelling);
      TRY(Arguments{arguments.command, {rule}}.require_choice("a rule", {k_rule_names.begin(), k_rule_names.end()}));
      rules.insert(rule);
    }
  }
  return rules;
}

/// Contrast faults with the same colours have one cause, so they share a line unless `all` is set.
std::vector<std::string> fault_lines(const Json& faults, bool all) {
  std::vector<std::string> lines;
  std::set<std::string> groups;
  size_t omitted = 0;
  for (const Json& fault : faults) {
    const auto group_of = [&](const Json& item) {
      return item["rule"] == "contrast" && !all ? text_at(item, "condition") + text_at(item, "detail") : "";
    };
    const std::string group = group_of(fault);
    if (!group.empty() && !groups.insert(group).second) {
      continue;
    }
    const auto group_size =
        group.empty() ? 1 : std::ranges::count_if(faults, [&](const Json& other) { return group_of(other) == group; });
    if (all || lines.size() < k_max_printed_faults) {
      lines.push_back(fault_line(fault) +
                      (group_size > 1 ? fmt::format(" (and {} more in those colours)", group_size - 1) : ""));
    } else {
      omitted += group_size;
    }
  }
  if (omitted > 0) {
    lines.push_back(fmt::format("{} {} more: use --all", k_ellipsis, omitted));
  }
  return lines;
}

Result<Reply> run_check(Arguments& arguments, Host& host) {
  TRY(arguments.expect_no_words());
  const std::set<std::string> chosen = TRY(read_rule_names(arguments, "--rules"));
  const std::set<std::string> skipped = TRY(read_rule_names(arguments, "--skip"));
  if (!chosen.empty() && std::ranges::includes(skipped, chosen)) {
    return arguments.misuse("--skip leaves none of the --rules");
  }
  const AcceptedFaults accepted =
      arguments.has("--accept") ? TRY(read_accepted_faults(arguments.text("--accept"))) : AcceptedFaults();
  Reply reply = TRY(arguments.has("--from") ? check_dump(arguments) : host.on_device(arguments));
  Json faults = Json::array();
  int accepted_count = 0;
  for (const Json& fault : reply.data.at("faults")) {
    const std::string rule = text_at(fault, "rule");
    if ((!chosen.empty() && !chosen.contains(rule)) || skipped.contains(rule)) {
      continue;
    }
    if (accepted.has(fault)) {
      ++accepted_count;
    } else {
      faults.push_back(fault);
    }
  }
  reply.data.update({{"faults", faults}, {"accepted", accepted_count}});
  std::string heading = faults.empty() ? "no" : std::to_string(faults.size());
  heading += faults.size() == 1 ? " fault" : " faults";
  heading += accepted_count == 0 ? "" : fmt::format(", and {} accepted", accepted_count);
  std::vector<std::string> lines = fault_lines(faults, arguments.has("--all"));
  lines.insert(lines.begin(), heading);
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
          "It exits 1 if there are any. The rules are contrast, clipped, overlap, overflow, under-bar, small-target, "
          "no-name, broken-image and\n"
          "leaked-value. Only what is in view is checked. For each screen of a flow, use run FLOW --sweep.",
      .examples = {"check", "check --sweep", "check --skip contrast,no-name"},
      .options = {{"--sweep", "",
                   "List only what dark mode, large text, a small phone, a tablet or right to left adds"},
                  repeated({"--rules", "RULES", "Apply only these rules, separated by commas"}),
                  repeated({"--skip", "RULES", "Apply all rules but these"}),
                  {"--accept", "FILE", "Ignore the faults whose lines are in this file"},
                  {"--all", "", "Print every fault, each on its own line"},
                  {"--from", "FILE", "Check a dump, as ui --from reads it", Type::dump},
                  settle_option()},
      .plan = plan_check,
      .run_in_client = run_check};
});

}  // namespace
}  // namespace tapsight
