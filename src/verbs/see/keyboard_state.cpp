#include "engine/act/text_entry.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

Result<Work> plan_keyboard_state(Arguments& /*arguments*/) {
  return [](Session& session) -> Result<Reply> {
    const View view = TRY(session.look());
    const Screen& screen = view.screen;
    const auto keyboard = std::ranges::find(screen.tree.nodes, Role::keyboard, &Node::role);
    const bool visible = keyboard != screen.tree.nodes.end() && keyboard->frame.overlaps(screen.tree.screen);
    Reply reply{visible ? "soft" : "hidden", {{"platform", screen.tree.conventions.platform}, {"visible", visible}}};
    if (const Entry* field = focused_field(screen)) {
      reply.text += "\nthe focus is in " + entry_name(screen, *field);
      reply.data["focus"] = entry_name(screen, *field);
    }
    return reply;
  };
}

const RegisterVerb keyboard_state_verb([] {
  return Verb{.name = "keyboard-state",
              .family = Family::see,
              .summary = "Say whether an on-screen keyboard is visible, and which field has the focus",
              .details = "It prints soft or hidden. The built-in browser has no such keyboard.",
              .plan = plan_keyboard_state};
});

}  // namespace
}  // namespace tapsight
