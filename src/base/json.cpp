#include "base/json.hpp"

namespace tapsight {

Json parse_json(std::string_view text) {
  return Json::parse(text, nullptr, false);
}

Json parse_shallow_json(std::string_view text, int depth) {
  Json value = parse_json(text);
  for (std::vector<std::pair<const Json*, int>> pending = {{&value, 0}}; !pending.empty();) {
    const auto [outer, level] = pending.back();
    pending.pop_back();
    if (level > depth) {
      return parse_json("");
    }
    for (auto inner = outer->begin(); outer->is_structured() && inner != outer->end(); ++inner) {
      pending.emplace_back(&*inner, level + 1);
    }
  }
  return value;
}

std::string json_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string json_document(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json rounded_json(const Point& point) {
  return {{"x", rounded(point.x)}, {"y", rounded(point.y)}};
}

Json rounded_json(const Rect& rect) {
  return {
      {"x", rounded(rect.x)}, {"y", rounded(rect.y)}, {"width", rounded(rect.width)}, {"height", rounded(rect.height)}};
}

}  // namespace tapsight
