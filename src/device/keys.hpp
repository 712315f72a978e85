#pragma once

#include <array>
#include <string_view>

namespace tapsight {

/// Hardware buttons and the keys that type nothing.
enum class Key {
  back,
  home,
  lock,
  recents,
  enter,
  tab,
  escape,
  backspace,
  up,
  down,
  left,
  right,
  move_home,
  move_end,
  page_up,
  page_down,
  delete_forward,
  select_all,
  text_end  ///< Moves the caret past a field's last line.
};

/// The names that `button` takes, in the order of `Key`. The last two have none.
inline constexpr auto k_key_names =
    std::to_array<std::string_view>({"back", "home", "lock", "recents", "enter", "tab", "escape", "backspace", "up",
                                     "down", "left", "right", "first", "last", "page-up", "page-down", "delete"});
static_assert(k_key_names.size() == static_cast<size_t>(Key::select_all));

}  // namespace tapsight
