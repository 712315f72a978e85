#include "protocols/devtools/script_dialog.hpp"

#include <fmt/format.h>

namespace tapsight {

Tree ScriptDialog::tree(const Rect& screen) const {
  Tree made{.app = "browser dialog", .page = fmt::format("dialog:{}", serial), .screen = screen};
  const Point corner = screen.centre() - Point{150, 90};
  const auto at = [&](double x, double y, double width, double height) {
    return Rect{corner.x + x, corner.y + y, width, height};
  };
  const int box = made.add({.role = Role::dialog, .frame = at(0, 0, 300, 180)}, -1);
  made.add(
      {.role = Role::text, .frame = at(0, 0, 300, 80), .label = kind == "beforeunload" ? "Leave this page?" : message},
      box);
  if (kind == "prompt") {
    made.add(
        {.role = Role::text_field, .frame = at(0, 80, 300, 50), .label = "Answer", .value = typed, .focused = true},
        box);
  }
  if (kind != "alert") {
    made.add({.role = Role::button, .frame = at(0, 130, 150, 50), .label = "Cancel"}, box);
  }
  made.add({.role = Role::button, .frame = at(150, 130, 150, 50), .label = "OK"}, box);
  made.finish();
  return made;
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

Failure dialog_has_no_picture() {
  return fail(Code::covered, "a browser dialog is open, which is drawn outside the page",
              "read it as text: tapsight ui");
}

}  // namespace tapsight
