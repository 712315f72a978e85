#include "base/base64.hpp"
#include "base/text.hpp"
#include "device/conditions.hpp"
#include "dumps/dump.hpp"
#include "engine/inspect/inspection.hpp"
#include "engine/session.hpp"
#include "inspect/fault.hpp"
#include "screen/query/durable.hpp"
#include "screen/render/outline.hpp"
#include "screen/render/screen_json.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

constexpr size_t k_watched_steps = 30;

/// Finding a durable target takes time in proportion to the screen's size.
constexpr size_t k_most_durable_targets = 150;

Json watched_screen(Screen& screen, Identities& identities) {
  identities.number_listed(screen, {});
  Json data = {{"header", header_line(screen)},
               {"more", more_text(screen.more)},
               {"screen", screen.tree.screen},
               {"entries", Json::array()}};
  for (const Entry& entry : screen.entries) {
    if (screen.visible(entry)) {
      Json& item = data["entries"].emplace_back(entry_json(screen, entry));
      const bool has_target = data["entries"].size() <= k_most_durable_targets;
      const std::string durable = has_target ? durable_target(screen, entry) : "";
      const std::string point = fmt::format("{},{}", rounded(entry.tap.x), rounded(entry.tap.y));
      item.update({{"line", entry_line(screen, entry)},
                   {"box", screen.place(entry).visible},
                   {"control", is_control(entry.role)},
                   {"target", has_target && durable.empty() ? point : durable}});
    }
  }
  return data;
}

/// Only those that the device has.
Json watched_conditions(Session& session) {
  Json values = Json::object();
  auto* device = dynamic_cast<Adjustable*>(&session.device());
  for (size_t i = 0; device != nullptr && i < k_condition_names.size(); ++i) {
    if (const Result<ConditionState> state = device->read_condition(static_cast<Condition>(i), "", session.cancel())) {
      values[k_condition_names.at(i)] = state->value;
    }
  }
  return values;
}

Json watched_faults(Json faults) {
  for (Json& fault : faults) {
    fault["line"] = fault_line(fault);
  }
  return faults;
}

/// One look for the viewer's page, which leaves the agent's baseline and notices unchanged.
Result<Work> plan_watching(Arguments& arguments) {
  return [part = arguments.text("--part")](Session& session) -> Result<Reply> {
    if (part == "faults" || part == "conditions") {
      return Reply{"",
                   {{part, part == "faults" ? watched_faults(TRY(inspect_screen(session, 500ms, false)).faults)
                                            : watched_conditions(session)}}};
    }
    View view = TRY(session.look({.max_wait = 0ms}));
    Json data = watched_screen(view.screen, session.memory().identities);
    if (!session.caller().empty()) {
      session.mark_shown(view);
    }
    const std::deque<PastStep>& steps = session.memory().history.steps;
    data["steps"] = Json::array();
    for (auto step = steps.rbegin(); step != steps.rend() && data["steps"].size() < k_watched_steps; ++step) {
      data["steps"].push_back({{"line", cut(step->line, 300)}, {"caveat", step->caveat}});
    }
    data["png"] = to_base64(session.device().capture(false, session.cancel()).value_or(""));
    return Reply{"", std::move(data)};
  };
}

Result<Reply> run_viewer(Arguments& arguments, Host& host) {
  if (const std::optional<std::string> file = arguments.take_word()) {
    TRY(arguments.refuse({"--from"}, "beside a FILE"));
    arguments.options["--from"] = {*file};
  }
  TRY(arguments.expect_no_words());
  if (!arguments.has("--once")) {
    return host.serve(arguments);
  }
  if (!arguments.has("--from")) {
    return arguments.text("--part") == "timeline" ? Reply{"", {{"device", TRY(host.chosen_device(arguments))}}}
                                                  : host.on_device(arguments);
  }
  Identities identities;
  Screen screen = TRY(read_screen(arguments.text("--from"), identities));
  Json data = watched_screen(screen, identities);
  Json faults = Json::array();
  for (const Fault& fault : find_faults(screen, nullptr)) {
    faults.push_back(fault_json(screen, fault));
  }
  data.update({{"file", Path(arguments.text("--from")).filename()}, {"faults", watched_faults(faults)}});
  return Reply{"", std::move(data)};
}

const RegisterVerb viewer_verb([] {
  return Verb{
      .name = "viewer",
      .family = Family::setup,
      .words = {{"[FILE]"}},
      .summary = "Watch the agent's commands and work the screen, in a browser",
      .details =
          "It prints an address on this machine, with a token in it, and runs until it is interrupted. The mouse and\n"
          "the keyboard work the device, and what you do can be saved as a flow. With a FILE it shows that dump.",
      .options = {number_option("--port", "N", "Its port (any that is free)", {0, 0, 65535}),
                  {"--no-open", "", "Do not open the browser"},
                  unlisted({"--from", "FILE", "", Type::dump}),
                  unlisted({"--once"}),
                  unlisted(choice_option("--part", "PART", "", {"screen", "faults", "conditions", "timeline"}))},
      .traits = {Trait::needs_shell, Trait::only_watches},
      .plan = plan_watching,
      .local = run_viewer};
});

}  // namespace
}  // namespace tapsight
