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

  /// Whether a touch there accepts or dismisses it. Nothing if it does neither.
  std::optional<bool> answer_at(const Rect& screen, Point point) const;

  /// The same for a key, which may also clear what was typed.
  std::optional<bool> press(Key key);
};

Failure dialog_has_no_picture();

}  // namespace tapsight
