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
  first,
  last,
  page_up,
  page_down,
  delete_forward,
  select_all
};

struct KeyName {
  Key key;
  std::string_view name;
};

inline constexpr auto k_key_names = std::to_array<KeyName>({
    {Key::back, "back"},
    {Key::home, "home"},
    {Key::lock, "lock"},
    {Key::recents, "recents"},
    {Key::enter, "enter"},
    {Key::tab, "tab"},
    {Key::escape, "escape"},
    {Key::backspace, "backspace"},
    {Key::up, "up"},
    {Key::down, "down"},
    {Key::left, "left"},
    {Key::right, "right"},
    {Key::first, "first"},
    {Key::last, "last"},
    {Key::page_up, "page-up"},
    {Key::page_down, "page-down"},
    {Key::delete_forward, "delete"},
});

}  // namespace tapsight
