#include "verbs/common/expectation.hpp"

#include "base/text.hpp"

namespace tapsight {

Options expectation_options() {
  Options options = target_options();
  std::erase_if(options, [](const Option& option) { return option.name == "--value"; });
  return joined(
      {{{"--gone", "", "It must not be on screen"},
        {"--value", "TEXT", "It must have this value or text", Type::secret},
        repeated({"--state", "STATE", "It must be on, off, checked, selected, enabled, disabled, focused, ..."})},
       options});
}

Result<Expectation> take_expectation(Arguments& arguments) {
  Expectation expected{.gone = arguments.has("--gone"), .states = arguments.texts("--state")};
  constexpr std::string_view prefix = "state=";
  if (!arguments.words.empty() && arguments.words[0].starts_with(prefix) && arguments.words[0] != prefix) {
    expected.value_name = arguments.take_word().value_or("").substr(prefix.size());
    TRY(arguments.refuse({"--state"}, "to an app's value; use --value"));
  } else {
    expected.target = TRY(take_target(arguments));
  }
  TRY(arguments.refuse_with("--gone", {"--value", "--state"}));
  expected.value = arguments.has("--value") ? std::optional(arguments.text("--value")) : std::nullopt;
  for (const std::string& state : expected.states) {
    if (std::ranges::count(state_names(), state) == 0) {
      return arguments.misuse(fmt::format("{} is not a state ({})", quote(state), fmt::join(state_names(), ", ")));
    }
  }
  return expected;
}

}  // namespace tapsight
