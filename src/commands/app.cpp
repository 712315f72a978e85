#include "base/text.hpp"
#include "commands/acting.hpp"
#include "commands/table.hpp"

namespace tapsight {
namespace {

Result<Reply> run_open(Arguments& arguments, Host& host) {
  std::error_code ignored;
  if (!arguments.words.empty() && std::filesystem::is_regular_file(arguments.words[0], ignored)) {
    arguments.words[0] = file_address(arguments.words[0]);
  } else if (!arguments.words.empty() && (arguments.words[0].starts_with('/') || arguments.words[0].starts_with('.'))) {
    return fail(Code::bad_input, "there is no file " + quote(arguments.words[0]), "give a page's file, or a URL");
  }
  return host.on_device(arguments);
}

Result<Work> plan_open(Arguments& arguments) {
  const std::string what = TRY(arguments.need_word("a URL"));
  if (squash(what).empty()) {
    return arguments.misuse("the URL is empty");
  }
  return action(arguments, [what](Session& session) -> Result<Reply> {
    TRY(session.open(what));
    return Reply{};
  });
}

}  // namespace

std::vector<Command> app_commands() {
  return {
      {.name = "open",
       .synopsis = "URL",
       .summary = "Open a page or a file, and print its outline",
       .details =
           "With no device attached, this starts the built-in one: a local Chromium with a 402x874 touch screen.",
       .options = joined({{{"--headed", "", "Show the built-in browser's window, when it starts"}}, answer_options()}),
       .plan = plan_open,
       .local = run_open,
       .acts = true,
       .starts_device = true},
  };
}

}  // namespace tapsight
