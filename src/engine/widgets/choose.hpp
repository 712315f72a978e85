#pragma once

#include "engine/act/aim.hpp"

namespace tapsight {

struct Choice {
  std::string label;
  bool partial = false;
  Millis wait = 0ms;      ///< How long to wait for the picker.
  Millis max_wait = 0ms;  ///< How long to wait for the option, once the list is open and idle.
};

/// Opens a drop-down or a picker and picks an option.
Result<> choose_option(Session& session, const Target& picker, const Choice& wanted);

/// Taps the OK or Done that the picker has brought up, if there is one. Gives the screen afterwards.
Result<View> confirm_picker(Session& session, const Found& picker);

/// The options of a `Select` whose list opens outside the tree, for a message.
std::string option_list(const Node& node);

}  // namespace tapsight
