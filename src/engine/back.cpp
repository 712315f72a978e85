#include "engine/back.hpp"

#include "engine/aim.hpp"
#include "screen/purposes.hpp"

namespace tapsight {

// A swipe from the edge would need no button, but where there is no way back it can work a row's swipe action.
Result<> go_back(Session& session) {
  auto* history = dynamic_cast<PageHistory*>(&session.device());
  const bool has_key = session.device().traits().back_key;
  if (has_key && (history == nullptr || !history->is_where_opened(session.cancel()))) {
    return session.press(Key::back);
  }
  const View view = TRY(session.look({.patience = k_aiming_time}));
  const Screen& screen = view.screen;
  const Rect& area = screen.tree.screen;
  std::vector<Entry> likely;
  for (const Entry& entry : screen.entries) {
    // It is at the right in a language that is read from there.
    const bool in_corner = entry.tap.y < area.height / 5 && std::abs(entry.tap.x - area.centre().x) > area.width / 6;
    if (serves(screen, entry, Purpose::back) && (in_corner || screen.node(entry).id == "BackButton")) {
      return tap_seen(session, screen, entry);
    }
    if (in_corner && is_control(entry.role) && screen.visible(entry) && screen.place(entry).cover.empty()) {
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
