#include "base/json.hpp"

namespace tapsight {

Json parse_json(std::string_view text) {
  return Json::parse(text, nullptr, false);
}

std::string json_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json rounded_json(const Point& point) {
  return {{"x", rounded(point.x)}, {"y", rounded(point.y)}};
}

Json rounded_json(const Rect& rect) {
  return {
      {"x", rounded(rect.x)}, {"y", rounded(rect.y)}, {"width", rounded(rect.width)}, {"height", rounded(rect.height)}};
}

}  // namespace tapsight
