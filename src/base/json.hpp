#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>

#include "base/geometry.hpp"

namespace tapsight {

using Json = nlohmann::json;

// Readers for JSON from outside. None throws: a missing or mistyped member reads as empty.

inline const Json& member(const Json& object, const char* key) {
  static const Json none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

inline std::string as_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : std::string();
}

inline std::string text_at(const Json& object, const char* key) {
  return as_text(member(object, key));
}

inline double number_at(const Json& object, const char* key, double fallback = 0) {
  const Json& value = member(object, key);
  return value.is_number() ? value.get<double>() : fallback;
}

inline bool flag_at(const Json& object, const char* key) {
  return member(object, key) == true;
}

/// Reads a member that has a `from_json`. If it is missing or invalid, returns false and does not change `value`.
template <typename T>
bool read_member(const Json& object, const char* key, T& value) {
  try {
    value = object.at(key).get<T>();
    return true;
  } catch (const Json::exception&) {
    return false;
  }
}

/// Returns a discarded value if the text is not valid JSON.
Json parse_json(std::string_view text);

/// As `parse_json`, but also discards text nested deeper than `depth`, since copying or printing a value recurses.
Json parse_shallow_json(std::string_view text, int depth);

/// One line of JSON. Bytes that are not UTF-8 are replaced.
std::string json_line(const Json& value);

/// As `json_line`, but indented and with a final line break.
std::string json_document(const Json& value);

/// These are for the JSON that users see, so the numbers are rounded to whole units.
Json rounded_json(const Point& point);
Json rounded_json(const Rect& rect);

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Point, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rect, x, y, width, height)

}  // namespace tapsight
