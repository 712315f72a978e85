#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tapsight {

/// The roles of all platforms. memory.json stores their numbers, so a new role must go at the end.
enum class Role : uint8_t {
  button,
  link,
  cell,
  switch_,
  checkbox,
  radio,
  toggle,
  text_field,
  slider,
  select,
  tab,
  menu_item,
  option,
  key,
  text,
  heading,
  image,
  progress,
  canvas,
  web_view,
  list,
  scroll,
  dialog,
  keyboard,
  bar,
  window,
  group,
  backdrop,  ///< The layer that dims the screen behind a sheet or a menu.
};

constexpr bool is_control(Role role) {
  return role <= Role::key || role == Role::backdrop;
}

/// Whether elements with this role exist to contain other elements or drawings.
constexpr bool is_container_role(Role role) {
  return role >= Role::canvas && role <= Role::group;
}

/// As printed, such as "TextField".
std::string_view role_name(Role role);

/// Accepts our names and the platforms' own (`StaticText`, `EditText`, `textbox`), in any case.
std::optional<Role> parse_role(std::string_view name);

}  // namespace tapsight
