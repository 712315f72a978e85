#include "bundle/locators.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <numeric>

#include "base/text.hpp"
#include "screen/page_source.hpp"

namespace tapsight {
namespace {

/// Short enough to read, with nothing hidden in it, and the same after any XML parser.
bool can_be_quoted(const std::string& text) {
  static const RE2 plain(R"([^\p{Cc}\x{FFFD}\x{2022}]+)");
  return text.size() <= 300 && !first_invalid_byte(text) && RE2::FullMatch(text, plain);
}

}  // namespace

Locators::Locators(const Screen& screen) : m_screen(screen), m_places(screen.tree.nodes.size()) {
  std::vector<int> nodes(m_places.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  for (const int index : source_order(screen.tree, std::move(nodes))) {
    const Node& node = screen.tree.nodes[index];
    ++m_uses[node.origin.web ? "link " + node.origin.text : "id " + node.origin.id];
    m_uses["name " + node.origin.name] += node.origin.web ? 0 : 1;
    for (const std::string& path : paths_to(node)) {
      m_places[index] = ++m_uses[path];
    }
  }
}

// One for each choice of the node's attributes, so that counting them counts the nodes that each selects.
std::vector<std::string> Locators::paths_to(const Node& node) const {
  const Origin& origin = node.origin;
  if (origin.web || origin.type.empty()) {
    return {};
  }
  const bool android = m_screen.tree.platform == Platform::android;
  static const RE2 xml_name(R"([A-Za-z][\w.-]*)");
  std::vector<std::string> paths = {
      android || !RE2::FullMatch(origin.type, xml_name)
          ? fmt::format("//*[@{}={}]", android ? "class" : "type", xpath_literal(origin.type))
          : "//" + origin.type};
  for (const auto& [name, value] : {std::pair{android ? "resource-id" : "name", &origin.id},
                                    {android ? "content-desc" : "label", &origin.name},
                                    {"text", &origin.text}}) {
    for (size_t i = 0, count = can_be_quoted(*value) ? paths.size() : 0; i < count; ++i) {
      paths.push_back(fmt::format("{}[@{}={}]", paths[i], name, xpath_literal(*value)));
    }
  }
  return paths;
}

bool Locators::is_alone(const std::string& key) const {
  return m_uses.at(key) == 1;
}

std::string Locators::xpath_of(int node) const {
  const std::vector<std::string> paths = paths_to(m_screen.tree.nodes[node]);
  if (paths.empty()) {
    return m_screen.tree.nodes[node].origin.xpath;
  }
  // That it is the only one of its class says little about the next screen.
  const auto alone = std::find_if(paths.begin() + (paths.size() > 1 ? 1 : 0), paths.end(),
                                  [&](const std::string& path) { return is_alone(path); });
  return alone != paths.end() ? *alone : fmt::format("({})[{}]", paths.back(), m_places[node]);
}

Json Locators::of(int node, Point tap) const {
  const Origin& origin = m_screen.tree.nodes[node].origin;
  Json found = Json::array();
  const auto add = [&](const char* by, const std::string& value, bool sound = true) {
    if (sound && !value.empty()) {
      found.push_back({{"by", by}, {"value", value}});
    }
  };
  if (origin.web) {
    add("css selector", origin.css);
    add("link text", origin.text, can_be_quoted(origin.text) && is_alone("link " + origin.text));
  } else if (m_screen.tree.platform == Platform::android) {
    add("id", origin.id, can_be_quoted(origin.id) && is_alone("id " + origin.id));
    add("accessibility_id", origin.name, can_be_quoted(origin.name) && is_alone("name " + origin.name));
  } else {
    add("accessibility_id", origin.id, can_be_quoted(origin.id) && is_alone("id " + origin.id));
  }
  add("xpath", xpath_of(node));
  add("coordinates", fmt::format("{},{}", rounded(tap.x), rounded(tap.y)),
      m_screen.places[node].sight == Sight::visible);
  return found;
}

}  // namespace tapsight
