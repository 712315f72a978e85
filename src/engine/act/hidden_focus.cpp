#include "engine/act/hidden_focus.hpp"

namespace tapsight {
namespace {

/// The uids of the text fields that are on both screens, with different values.
std::vector<uint64_t> fields_that_differ(const Screen& before, const Screen& now) {
  std::vector<uint64_t> changed;
  for (const Entry& entry : now.entries) {
    const Entry* same = entry.role == Role::text_field ? before.entry_with_uid(entry.uid) : nullptr;
    if (same != nullptr && before.node(*same).value != now.node(entry).value) {
      changed.push_back(entry.uid);
    }
  }
  return changed;
}

}  // namespace

Result<View> test_hidden_focus(Session& session, View view, uint64_t field) {
  const Entry* tapped = view.screen.entry_with_uid(field);
  if (!session.device().traits().may_hide_focus || focused_field(view.screen) != nullptr || tapped == nullptr ||
      !view.screen.place(*tapped).cover.empty()) {
    return view;
  }
  const LookOptions after_key{.max_wait = k_aim_timeout, .after_input = true};
  TRY(session.type("1"));
  View typed = TRY(session.look(after_key));
  const std::vector<uint64_t> changed = fields_that_differ(view.screen, typed.screen);
  if (changed.empty()) {
    return typed;
  }
  TRY(session.press(Key::backspace));
  if (changed == std::vector{field}) {
    session.effects().proven_focus = field;
  }
  return session.look(after_key);
}

}  // namespace tapsight
