#include "bundle/locators.hpp"

#include <re2/re2.h>

#include <numeric>

#include "base/text.hpp"
#include "screen/render/page_source.hpp"

namespace tapsight {
namespace {

/// Whether a text is short enough to read, has no masked or control characters, and survives any XML parser.
bool can_be_quoted(const std::string& text) {
  static const RE2 plain(R"([^\p{Cc}\x{FFFD}\x{2022}]+)");
  return text.size() <= 300 && !first_invalid_byte(text) && RE2::FullMatch(text, plain);
}

}  // namespace

Locators::Locators(const Screen& screen) : m_screen(screen), m_match_indexes(screen.tree.nodes.size()) {
  std::vector<int> nodes(m_match_indexes.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  for (const int index : source_order(screen.tree, std::move(nodes))) {
    const Node& node = screen.tree.nodes[index];
    ++m_match_counts[node.origin.web ? "link " + node.origin.text : "id " + node.origin.id];
    m_match_counts["name " + node.origin.name] += node.origin.web ? 0 : 1;
    for (const std::string& path : candidate_xpaths(node)) {
      m_match_indexes[index] = ++m_match_counts[path];
    }
  }
}

// Returns an XPath for each subset of the node's attributes. The number of nodes that produce a path is therefore the
// number that the path selects.
std::vector<std::string> Locators::candidate_xpaths(const Node& node) const {
  const Origin& origin = node.origin;
  if (origin.web || origin.type.empty()) {
    return {};
  }
  const bool is_uiautomator = m_screen.tree.conventions.markup == Markup::uiautomator;
  static const RE2 xml_name(R"([A-Za-z][\w.-]*)");
  // The attributes that hold the type, the id and the name.
  const std::array keys =
      is_uiautomator ? std::array{"class", "resource-id", "content-desc"} : std::array{"type", "name", "label"};
  std::vector<std::string> paths = {"//" + origin.type};
  if (is_uiautomator || !RE2::FullMatch(origin.type, xml_name)) {
    paths = {fmt::format("//*[@{}={}]", keys[0], xpath_literal(origin.type))};
  }
  for (const auto& [name, value] : {std::pair{keys[1], &origin.id}, {keys[2], &origin.name}, {"text", &origin.text}}) {
    for (size_t i = 0, count = can_be_quoted(*value) ? paths.size() : 0; i < count; ++i) {
      paths.push_back(fmt::format("{}[@{}={}]", paths[i], name, xpath_literal(*value)));
    }
  }
  return paths;
}

bool Locators::is_unique(const std::string& key) const {
  return m_match_counts.at(key) == 1;
}

std::string Locators::xpath_of(int node) const {
  const std::vector<std::string> paths = candidate_xpaths(m_screen.tree.nodes[node]);
  if (paths.empty()) {
    return m_screen.tree.nodes[node].origin.xpath;
  }
  // Skip the class-only path: a class that is unique on this screen may not be on the next.
  const auto unique = std::find_if(paths.begin() + (paths.size() > 1 ? 1 : 0), paths.end(),
                                   [&](const std::string& path) { return is_unique(path); });
  return unique != paths.end() ? *unique : fmt::format("({})[{}]", paths.back(), m_match_indexes[node]);
}

Json Locators::of(int node, Point tap_point) const {
  const Origin& origin = m_screen.tree.nodes[node].origin;
  Json found = Json::array();
  const auto add = [&](const char* by, const std::string& value, bool usable = true) {
    if (usable && !value.empty()) {
      found.push_back({{"by", by}, {"value", value}});
    }
  };
  if (origin.web) {
    add("css selector", origin.css);
    add("link text", origin.text, can_be_quoted(origin.text) && is_unique("link " + origin.text));
  } else if (m_screen.tree.conventions.markup == Markup::uiautomator) {
    add("id", origin.id, can_be_quoted(origin.id) && is_unique("id " + origin.id));
    add("accessibility_id", origin.name, can_be_quoted(origin.name) && is_unique("name " + origin.name));
  } else {
    add("accessibility_id", origin.id, can_be_quoted(origin.id) && is_unique("id " + origin.id));
  }
  add("xpath", xpath_of(node));
  add("coordinates", fmt::format("{},{}", rounded(tap_point.x), rounded(tap_point.y)),
      m_screen.places[node].is_visible());
  return found;
}

}  // namespace tapsight
