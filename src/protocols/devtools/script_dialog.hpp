#pragma once

#include <optional>
#include <string>

#include "base/result.hpp"
#include "device/keys.hpp"
#include "screen/model/tree.hpp"

namespace tapsight {

/// An `alert`, `confirm`, `prompt` or leave-this-page box. The browser draws it outside the page and stops the page
/// meanwhile, so it is given a tree of its own, and touches on that tree are turned into answers.
struct ScriptDialog {
  std::string kind;  ///< As DevTools names it; empty if none is open.
  std::string message;
  std::string typed;
  int serial = 0;

  bool is_open() const { return !kind.empty(); }

  Tree tree(const Rect& screen) const;

  /// True if a touch at the point accepts the dialog, false if it dismisses the dialog, and otherwise empty.
  std::optional<bool> answer_at(const Rect& screen, Point point) const;

  /// Like `answer_at`, for a key. The key may also clear the typed text.
  std::optional<bool> press(Key key);
};

Failure dialog_has_no_picture();
/// `command` is the verb that shows the dialog.
Failure blocked_by_dialog(std::string_view command = "ui");

}  // namespace tapsight
