#pragma once

#include "screen/model/screen.hpp"

namespace tapsight {

/// The daemon would mask the sample password once it has been typed, so the caller puts it in place of this.
inline constexpr const char* k_password_placeholder = "TAPSIGHT_SAMPLE_PASSWORD";
inline constexpr const char* k_sample_password = "Sample-pw-7531";

/// A value that the field is likely to accept, by its name. Addresses are under example.com, which reaches no one.
std::string sample_value(const Screen& screen, const Entry& field);

}  // namespace tapsight
