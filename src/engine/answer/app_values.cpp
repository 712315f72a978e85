#include "engine/answer/app_values.hpp"

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_value_changes = 10;

void flatten_into(std::map<std::string, Json>& flat, const std::string& prefix, const Json& object) {
  for (const auto& item : object.items()) {
    if (item.value().is_object() && !item.value().empty()) {
      flatten_into(flat, prefix + item.key() + ".", item.value());
    } else {
      flat[prefix + item.key()] = item.value();
    }
  }
}

std::string printed_name(const std::string& name) {
  return shell_quote(name) == name && name.find('=') == std::string::npos ? cut(name, 60) : quote(cut(name, 60));
}

}  // namespace

std::map<std::string, Json> flatten_values(const Json& values) {
  std::map<std::string, Json> flat;
  if (values.is_object()) {
    flatten_into(flat, "", values);
  }
  return flat;
}

std::string value_line(const std::string& name, const Json& value) {
  const std::string text =
      value.is_string() ? quote(cut(value.get<std::string>(), 100)) : cut(value.dump(-1, ' ', true), 100);
  return printed_name(name) + "=" + text;
}

std::vector<std::string> changed_values(const Json& before, const Json& now) {
  std::map<std::string, Json> gone = flatten_values(before);
  std::vector<std::string> lines;
  for (const auto& [name, value] : flatten_values(now)) {
    const auto old = gone.extract(name);
    if (old.empty() || old.mapped() != value) {
      lines.push_back((old.empty() ? "+ state " : "~ state ") + value_line(name, value));
    }
  }
  for (const auto& [name, value] : gone) {
    lines.push_back("- state " + printed_name(name));
  }
  if (const size_t count = lines.size(); count > k_max_value_changes) {
    lines.resize(k_max_value_changes);
    lines.push_back(fmt::format("{} {} more values changed: tapsight state", k_ellipsis, count - k_max_value_changes));
  }
  return lines;
}

std::vector<ScrollOffset> scroll_offsets(Session& session, View& view) {
  Screen& screen = view.screen;
  std::vector<ScrollOffset> offsets;
  const auto add = [&](const std::string& name, int node) {
    const Node& scroller = screen.tree.nodes[node];
    const ScrollPosition position = scroller.position.value_or(scroller.last_position.value_or(ScrollPosition{}));
    for (const Axis axis : {Axis::y, Axis::x}) {
      if (position.limit.along(axis) >= 1) {
        offsets.push_back({name + (axis == Axis::x ? ".x" : ".y"), rounded(position.offset.along(axis)),
                           rounded(position.limit.along(axis))});
      }
    }
  };
  if (screen.main_scroller >= 0) {
    add("scroll", screen.main_scroller);
  }
  for (Entry& entry : screen.entries) {
    if (entry.more.any()) {
      session.record_shown(screen, {&entry, 1});
      add(fmt::format("scroll@{}", entry.ref), entry.node);
    }
  }
  return offsets;
}

}  // namespace tapsight
