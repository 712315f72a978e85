#include "base/base64.hpp"
#include "base/text.hpp"
#include "commands/table.hpp"
#include "dumps/dump.hpp"
#include "engine/session.hpp"
#include "screen/durable.hpp"
#include "screen/outline.hpp"
#include "screen/screen_json.hpp"

namespace tapsight {
namespace {

constexpr size_t k_watched_steps = 30;

/// Finding one takes time in proportion to the screen.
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

/// One look for the viewer's page, which leaves the agent's baseline and news as they are.
Result<Work> plan_watching(Arguments& /*arguments*/) {
  return [](Session& session) -> Result<Reply> {
    View view = TRY(session.look({.patience = 0ms}));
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
  Screen screen = build_screen(TRY(read_dump(arguments.text("--from"))));
  Identities identities;
  identities.identify(screen);
  return Reply{"", watched_screen(screen, identities)};
}

}  // namespace

std::vector<Command> serving_commands() {
  return {
      {.name = "mcp",
       .summary = "Serve these commands to an MCP client, on standard input and output",
       .details = R"(In the client's settings: {"mcpServers": {"tapsight": {"command": "tapsight", "args": ["mcp"]}}})",
       .local =
           [](Arguments& arguments, Host& host) {
             return arguments.expect_no_words()
                 .and_then([&] {
                   return arguments.refuse({"--device", "--json"},
                                           "to the server; set TAPSIGHT_DEVICE, or give it in a call");
                 })
                 .and_then([&] { return host.serve(arguments); });
           }},
      {.name = "viewer",
       .synopsis = "[FILE]",
       .summary = "Watch the screen, its refs and the agent's actions in a browser",
       .details = "It prints an address on this machine, with a token in it, and runs until it is interrupted. A click "
                  "taps.\nWith a FILE it shows that dump.",
       .options = {{"--port", "N", "Its port (any that is free)"},
                   {"--no-open", "", "Do not open the browser"},
                   unlisted("--from", "FILE"),
                   unlisted("--once")},
       .plan = plan_watching,
       .local = run_viewer,
       .bystander = true},
  };
}

}  // namespace tapsight
