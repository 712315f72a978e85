#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Detects secrets by their key names or their format.

namespace tapsight {

inline constexpr std::string_view k_redacted = "[REDACTED]";

/// Whether a field, a parameter, a capability or a variable with this name holds a secret. Whole words count, so
/// `accessToken` does, and `author` and `passenger` do not.
bool is_secret_name(std::string_view name);

/// Whether a caption or a prompt asks for a password.
bool is_password_prompt(std::string_view text);

/// The start and end offsets of each JSON web token, bearer token, and secret in a URL.
std::vector<std::pair<size_t, size_t>> find_token_ranges(std::string_view text);

/// A request's or a response's body, with the values that have secret names redacted: in JSON, forms and markup.
std::string redact_body(std::string_view body);

}  // namespace tapsight
