#include "engine/act/back.hpp"
#include "engine/proof/dialog_guards.hpp"
#include "verbs/common/acting.hpp"

namespace tapsight {
namespace {

Result<Work> plan_button(Arguments& arguments) {
  const auto key = static_cast<Key>(TRY(arguments.require_choice("a NAME", {k_key_names.begin(), k_key_names.end()})));
  return action(arguments, [key, quiet = arguments.has("--quiet")](Session& session) -> Result<Reply> {
    if (key == Key::enter || key == Key::back || key == Key::escape) {
      TRY(refuse_unseen_dialog(session));
    } else if (quiet) {  // Read the screen first, so that earlier changes are not attributed to the key.
      std::ignore = session.look({.max_wait = 0ms});
    }
    if (key == Key::enter || key == Key::backspace || key == Key::delete_forward) {
      View view = TRY(session.look({.max_wait = 0ms}));
      TRY(refuse_moved_focus(session, view));
    }
    const Result<> pressed = key == Key::back ? go_back(session) : session.press(key);
    return pressed.map([] { return Reply{}; });
  });
}

const RegisterVerb button_verb([] {
  return Verb{.name = "button",
              .family = Family::act,
              .help_order = 2,
              .words = {{"NAME"}},
              .summary = "Press back, home, enter, tab, escape, backspace or an arrow",
              .details =
                  "The arrows are up, down, left and right; there are also delete, first, last, page-up and page-down. "
                  "A device\nthat has them takes lock and recents. On iOS, and in a page with no history of its own, "
                  "back taps the\nscreen's back button.",
              .examples = {"button back"},
              .options = answer_options(),
              .traits = {Trait::sends_input},
              .plan = plan_button};
});

}  // namespace
}  // namespace tapsight
