#include "base/text.hpp"
#include "dumps/dump.hpp"
#include "engine/inspect/inspection.hpp"
#include "inspect/accepted.hpp"
#include "inspect/saved_screen.hpp"
#include "verbs/common/acting.hpp"

namespace tapsight {
namespace {

constexpr size_t k_most_printed_faults = 20;

/// The errors that the app has logged since the last saved screen.
std::vector<std::string> take_logged_errors(Session& session) {
  session.collect_reports();
  Journal& journal = session.memory().journal;
  const uint64_t unread = journal.written - std::exchange(journal.read_up_to["saved screens"], journal.written);
  std::vector<std::string> errors;
  for (size_t i = journal.lines.size() - std::min<uint64_t>(unread, journal.lines.size()); i < journal.lines.size();
       ++i) {
    if (journal.lines[i].level == Report::Level::error) {
      errors.push_back(journal.lines[i].text);
    }
  }
  return errors;
}

Result<Reply> screen_for_run(Session& session, Millis max_wait, bool whole) {
  if (!whole) {
    return Reply{"", {{"screen", saved_screen(TRY(session.look({.max_wait = max_wait})).screen, Json::array(), {})}}};
  }
  const Inspected inspected = TRY(inspect_screen(session, max_wait, false));
  return Reply{"", {{"screen", saved_screen(inspected.view.screen, inspected.faults, take_logged_errors(session))}}};
}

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
  return [max_wait = arguments.time("--settle-timeout"), sweep = arguments.has("--sweep"),
          for_run = arguments.text("--for-run")](Session& session) -> Result<Reply> {
    if (!for_run.empty() || sweep) {
      return sweep ? sweep_reply(session, max_wait) : screen_for_run(session, max_wait, for_run == "all");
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

Result<std::set<std::string>> named_rules(const Arguments& arguments, const char* option) {
  std::set<std::string> rules;
  for (const std::string& list : arguments.texts(option)) {
    for (const std::string& written : split(list, ',')) {
      const std::string rule = squash(written);
      TRY(Arguments{arguments.command, {rule}}.need_choice("a rule", {k_rule_names.begin(), k_rule_names.end()}));
      rules.insert(rule);
    }
  }
  return rules;
}

/// Texts in the same faint colours have one cause, so unless all are wanted they share a line.
std::vector<std::string> fault_lines(const Json& faults, bool all) {
  std::vector<std::string> lines;
  std::set<std::string> colours;
  size_t left_out = 0;
  for (const Json& fault : faults) {
    const auto colours_of = [&](const Json& one) {
      return one["rule"] == "contrast" && !all ? text_at(one, "condition") + text_at(one, "detail") : "";
    };
    const std::string own = colours_of(fault);
    if (!own.empty() && !colours.insert(own).second) {
      continue;
    }
    const auto alike =
        own.empty() ? 1 : std::ranges::count_if(faults, [&](const Json& other) { return colours_of(other) == own; });
    if (all || lines.size() < k_most_printed_faults) {
      lines.push_back(fault_line(fault) + (alike > 1 ? fmt::format(" (and {} more in those colours)", alike - 1) : ""));
    } else {
      left_out += alike;
    }
  }
  if (left_out > 0) {
    lines.push_back(fmt::format("{} {} more: use --all", k_ellipsis, left_out));
  }
  return lines;
}

Result<Reply> run_check(Arguments& arguments, Host& host) {
  TRY(arguments.expect_no_words());
  const std::set<std::string> chosen = TRY(named_rules(arguments, "--rules"));
  const std::set<std::string> skipped = TRY(named_rules(arguments, "--skip"));
  if (!chosen.empty() && std::ranges::includes(skipped, chosen)) {
    return arguments.misuse("--skip leaves none of the --rules");
  }
  const AcceptedFaults accepted =
      arguments.has("--accept") ? TRY(read_accepted_faults(arguments.text("--accept"))) : AcceptedFaults();
  Reply reply = TRY(arguments.has("--from") ? check_dump(arguments) : host.on_device(arguments));
  if (arguments.has("--for-run")) {
    return reply;
  }
  Json faults = Json::array();
  int known = 0;
  for (const Json& fault : reply.data.at("faults")) {
    const std::string rule = text_at(fault, "rule");
    const bool is_wanted = (chosen.empty() || chosen.contains(rule)) && !skipped.contains(rule);
    known += is_wanted && accepted.has(fault) ? 1 : 0;
    if (is_wanted && !accepted.has(fault)) {
      faults.push_back(fault);
    }
  }
  reply.data.update({{"faults", faults}, {"accepted", known}});
  std::vector<std::string> lines = fault_lines(faults, arguments.has("--all"));
  lines.insert(lines.begin(),
               fmt::format("{} fault{}{}", faults.empty() ? "no" : std::to_string(faults.size()),
                           faults.size() == 1 ? "" : "s", known == 0 ? "" : fmt::format(", and {} accepted", known)));
  reply.text = join(lines, "\n") + (reply.text.empty() ? "" : "\n" + reply.text);
  if (faults.empty()) {
    return reply;
  }
  return Failure(Error{Code::assertion_failed, reply.text,
                       fmt::format("mend them, or keep them for --accept FILE: tapsight check{} --all 2>FILE",
                                   arguments.has("--sweep") ? " --sweep" : ""),
                       Sent::no, json_line(reply.data)});
}

const RegisterVerb check_verb([] {
  return Verb{
      .name = "check",
      .family = Family::check,
      .rank = 3,
      .summary = "List faults, such as faint or cut text",
      .details =
          "It exits 1 if there are any. The rules are contrast, clipped, overlap, overflow, under-bar, small-target, "
          "no-name, broken-image and\n"
          "leaked-value. Only what is in view is checked. For each screen of a flow, use run FLOW --sweep.",
      .examples = {"check", "check --sweep", "check --skip contrast,no-name"},
      .options = {{"--sweep", "",
                   "List only what dark mode, large text, a small phone, a tablet or right to left adds"},
                  repeated({"--rules", "RULES", "Only these, with commas"}),
                  repeated({"--skip", "RULES", "All but these"}),
                  {"--accept", "FILE", "Pass over the faults whose lines are in this file"},
                  {"--all", "", "Print each on its own line, and more than 20"},
                  {"--from", "FILE", "Check a dump, as ui --from reads it", Type::dump},
                  unlisted(choice_option("--for-run", "PART", "Used by run --against: print the screen as it is saved",
                                         {"all", "lines"})),
                  settle_option()},
      .plan = plan_check,
      .local = run_check};
});

}  // namespace
}  // namespace tapsight
