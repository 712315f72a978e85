#include "protocols/devtools/script_dialog.hpp"

#include <fmt/format.h>

namespace tapsight {

Tree ScriptDialog::tree(const Rect& screen) const {
  Tree result{.app = "browser dialog", .page = fmt::format("dialog:{}", serial), .screen = screen};
  const Point corner = screen.centre() - Point{150, 90};
  const auto at = [&](double x, double y, double width, double height) {
    return Rect{corner.x + x, corner.y + y, width, height};
  };
  const int box = result.add({.role = Role::dialog, .frame = at(0, 0, 300, 180)}, -1);
  result.add(
      {.role = Role::text, .frame = at(0, 0, 300, 80), .label = kind == "beforeunload" ? "Leave this page?" : message},
      box);
  if (kind == "prompt") {
    result.add(
        {.role = Role::text_field, .frame = at(0, 80, 300, 50), .label = "Answer", .value = typed, .focused = true},
        box);
  }
  if (kind != "alert") {
    result.add({.role = Role::button, .frame = at(0, 130, 150, 50), .label = "Cancel"}, box);
  }
  result.add({.role = Role::button, .frame = at(150, 130, 150, 50), .label = "OK"}, box);
  result.finish();
  return result;
}

std::optional<bool> ScriptDialog::answer_at(const Rect& screen, Point point) const {
  for (const Node& node : tree(screen).nodes) {
    if (node.role == Role::button && node.frame.contains(point)) {
      return node.label == "OK";
    }
  }
  return std::nullopt;
}

std::optional<bool> ScriptDialog::press(Key key) {
  if (key == Key::select_all || key == Key::backspace) {  // A prompt's text starts out selected.
    typed.clear();
  }
  return key == Key::enter || key == Key::escape || key == Key::back ? std::optional(key == Key::enter) : std::nullopt;
}

Failure blocked_by_dialog(std::string_view command) {
  return fail(Code::covered, "a browser dialog has stopped the page",
              fmt::format("answer it first: tapsight {}", command));
}

Failure dialog_has_no_picture() {
  return fail(Code::covered, "a browser dialog is open, which is drawn outside the page",
              "read it as text: tapsight ui");
}

}  // namespace tapsight
