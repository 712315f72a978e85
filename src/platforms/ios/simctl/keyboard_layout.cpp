#include "platforms/ios/simctl/keyboard_layout.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {

KeyboardLayout keyboard_layout_of(const std::string& keyboards, const std::string& languages) {
  // A line is such as "fr_FR@sw=AZERTY-French;hw=Automatic". An app's own keyboard has no @, and no hardware layout.
  std::vector<std::string> modes = split(keyboards, '\n');
  std::erase_if(modes, [](const std::string& mode) {
    return !RE2::PartialMatch(mode, "@") || RE2::PartialMatch(mode, "emoji@");
  });
  if (modes.empty()) {  // A simulator lists no keyboards until it has shown one, which its first language chooses.
    return RE2::PartialMatch(languages, R"(^\(\s*"?en(-US)?"?\s*[,)])") ? KeyboardLayout::us : KeyboardLayout::other;
  }
  const auto all_match = [&](const char* pattern) {
    return std::ranges::all_of(modes, [&](const std::string& mode) { return RE2::PartialMatch(mode, pattern); });
  };
  if (all_match(R"("en_US@sw=QWERTY;hw=Automatic"|"en\w*@.*hw=US")")) {
    return KeyboardLayout::us;
  }
  return all_match(R"(hw=Dvorak")") ? KeyboardLayout::dvorak : KeyboardLayout::other;
}

Result<KeyboardLayout> read_keyboard_layout(const Simctl& simctl, const Cancel& cancel) {
  const auto read = [&](const char* key) {
    return simctl.attempt("spawn", {"defaults", "read", ".GlobalPreferences.plist", key}, cancel);
  };
  const std::string keyboards = TRY(read("AppleKeyboards")).out;
  return keyboard_layout_of(keyboards, keyboards.empty() ? TRY(read("AppleLanguages")).out : "");
}

}  // namespace tapsight
