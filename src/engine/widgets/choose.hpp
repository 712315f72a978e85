#pragma once

#include "engine/act/text_entry.hpp"

namespace tapsight {

struct Choice {
  std::string label;
  bool partial = false;
  Millis wait = 0ms;      ///< How long to wait for the picker.
  Millis max_wait = 0ms;  ///< How long to wait for the option, once the list is open and idle.
};

/// Opens a drop-down or a picker, picks an option, and reads the picker back.
Result<Entered> choose_option(Session& session, const Target& target, const Choice& wanted);

/// The options of a `Select` whose list opens outside the tree, for a message.
std::string option_list(const Node& node);

}  // namespace tapsight
