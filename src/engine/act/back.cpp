#include "engine/act/back.hpp"

#include "engine/act/aim.hpp"
#include "screen/query/purposes.hpp"

namespace tapsight {

// An edge swipe would need no button, but on a screen with no way back it can trigger a row's swipe action.
Result<> go_back(Session& session) {
  auto* history = dynamic_cast<PageHistory*>(&session.device());
  const bool has_key = session.device().traits().back_key;
  if (has_key && (history == nullptr || !history->is_where_opened(session.cancel()))) {
    return session.press(Key::back);
  }
  const View view = TRY(session.look({.max_wait = k_aiming_time}));
  const Screen& screen = view.screen;
  const Rect& area = screen.tree.screen;
  std::vector<Entry> likely;
  for (const Entry& entry : screen.entries) {
    // Either corner counts: the back button is on the right in right-to-left languages.
    const bool in_corner = entry.tap.y < area.height / 5 && std::abs(entry.tap.x - area.centre().x) > area.width / 6;
    if (has_purpose(screen, entry, Purpose::back) && (in_corner || screen.node(entry).id == "BackButton")) {
      return tap_seen(session, screen, entry);
    }
    if (in_corner && is_control(entry.role) && screen.place(entry).is_clear()) {
      likely.push_back(entry);
    }
  }
  return (has_key ? session.press(Key::back)
                  : fail(Code::not_found, "this device has no back key, and the screen has no back button",
                         "tap what closes this screen, or: tapsight gesture swipe-from-left-edge"))
      .map_error([&](Error error) {
        if (error.code == Code::not_found && !likely.empty()) {
          error.hint += "; one of these may lead back:" + candidate_lines(session, screen, likely);
        }
        return error;
      });
}

}  // namespace tapsight
