#pragma once

#include "platforms/ios/simctl/simctl.hpp"

namespace tapsight {

/// A simulator gets the positions of keys, and applies its own layout to them.
enum class KeyboardLayout { us, dvorak, other };

/// `keyboards` and `languages` are the preferences AppleKeyboards and AppleLanguages, as `defaults` prints them. Any
/// of the keyboards may be the active one, so the layout is `us` only if they all have it.
KeyboardLayout keyboard_layout_of(const std::string& keyboards, const std::string& languages);

Result<KeyboardLayout> read_keyboard_layout(const Simctl& simctl, const Cancel& cancel);

}  // namespace tapsight
