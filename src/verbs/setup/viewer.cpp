#include "base/base64.hpp"
#include "base/text.hpp"
#include "dumps/dump.hpp"
#include "engine/session.hpp"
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
      item.update({{"line", entry_line(screen, entry)},
                   {"box", screen.place(entry).visible},
                   {"control", is_control(entry.role)},
                   {"target", data["entries"].size() > k_most_durable_targets ? "" : durable_target(screen, entry)}});
    }
  }
  return data;
}

/// One look for the viewer's page, which leaves the agent's baseline and notices unchanged.
Result<Work> plan_watching(Arguments& /*arguments*/) {
  return [](Session& session) -> Result<Reply> {
    View view = TRY(session.look({.max_wait = 0ms}));
    Json data = watched_screen(view.screen, session.memory().identities);
    data["png"] = to_base64(session.device().capture(false, session.cancel()).value_or(""));
    const std::deque<PastStep>& steps = session.memory().history.steps;
    data["steps"] = Json::array();
    for (auto step = steps.rbegin(); step != steps.rend() && data["steps"].size() < k_watched_steps; ++step) {
      data["steps"].push_back(
          {{"line", cut(session.memory().secrets.redact(step->line), 300)}, {"caveat", step->caveat}});
    }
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
    return host.on_device(arguments);
  }
  Identities identities;
  Screen screen = TRY(read_screen(arguments.text("--from"), identities));
  return Reply{"", watched_screen(screen, identities)};
}

const RegisterVerb viewer_verb([] {
  return Verb{.name = "viewer",
              .family = Family::setup,
              .words = {{"[FILE]"}},
              .summary = "Watch the screen, its refs and the agent's actions in a browser",
              .details =
                  "It prints an address on this machine, with a token in it, and runs until it is interrupted. A click "
                  "taps.\nWith a FILE it shows that dump.",
              .options = {number_option("--port", "N", "Its port (any that is free)", {0, 0, 65535}),
                          {"--no-open", "", "Do not open the browser"},
                          unlisted({"--from", "FILE", "", Type::dump}),
                          unlisted({"--once"})},
              .traits = {Trait::needs_shell, Trait::only_watches},
              .plan = plan_watching,
              .local = run_viewer};
});

}  // namespace
}  // namespace tapsight
