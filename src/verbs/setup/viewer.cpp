#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

Result<Reply> run_viewer(Arguments& arguments, Host& host) {
  Arguments without_file = arguments;
  without_file.take_word();
  TRY(without_file.expect_no_words());
  return host.serve(arguments);
}

const RegisterVerb viewer_verb([] {
  return Verb{
      .name = "viewer",
      .family = Family::setup,
      .words = {{"[FILE]"}},
      .summary = "Watch the agent's commands and control the screen, in a browser",
      .details =
          "It prints an address on this machine, with a token in it, and runs until it is interrupted. The mouse and\n"
          "the keyboard control the device, and what you do can be saved as a flow. With a FILE it shows that dump.",
      .options = {number_option("--port", "N", "The port to listen on (any free one)", {0, 0, 65535}),
                  {"--no-open", "", "Do not open the browser"}},
      .traits = {Trait::needs_shell},
      .run_in_client = run_viewer};
});

}  // namespace
}  // namespace tapsight
