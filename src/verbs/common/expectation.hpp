#pragma once

#include "engine/verify/checks.hpp"
#include "verbs/common/acting.hpp"
#include "verbs/common/targets.hpp"

// What `wait` and `assert` share.

namespace tapsight {

inline constexpr std::string_view k_condition_details =
    "What is out of view or covered is not found, and has not gone either.\nThe TARGET "
    "state=NAME is one of the values that tapsight state prints.";

Options expectation_options();
Result<Expectation> take_expectation(Arguments& arguments);

}  // namespace tapsight
