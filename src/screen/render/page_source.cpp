#include "screen/render/page_source.hpp"

#include <re2/re2.h>

#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "base/json.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

/// Replaces invalid UTF-8, through `json_line`, and the characters that XML forbids even as character references.
std::string xml_text(const std::string& text) {
  static const RE2 forbidden(R"([\x00-\x08\x0B\x0C\x0E-\x1F\x7F-\x9F\x{FFFE}\x{FFFF}])");
  std::string valid = first_invalid_byte(text) ? parse_json(json_line(text)).get<std::string>() : text;
  RE2::GlobalReplace(&valid, forbidden, "\uFFFD");
  return valid;
}

std::string element_name(const Node& node) {
  static const RE2 forbidden("[^A-Za-z0-9._-]");
  std::string name = node.origin.web ? std::string(role_name(node.role)) : node.origin.type;
  RE2::GlobalReplace(&name, forbidden, ".");
  return std::isalpha(static_cast<unsigned char>(name[0])) != 0 ? name : "node";
}

void set_attributes(pugi::xml_node element, const Tree& tree, const Node& node) {
  const auto set_text = [&](const char* name, const std::string& value) {
    if (!value.empty()) {
      element.append_attribute(name) = xml_text(value).c_str();
    }
  };
  const auto set_flag = [&](const char* name, bool value) { element.append_attribute(name) = value; };
  const Origin& origin = node.origin;
  const Rect& box = node.frame;
  if (tree.conventions.markup == Markup::uiautomator && !origin.web) {
    set_text("class", origin.type);
    set_text("package", tree.app);
    set_text("resource-id", origin.id);
    set_text("content-desc", origin.name);
    set_text("text", node.role == Role::text_field ? node.value : origin.text);
    set_text("hint", node.hint);
    set_flag("checkable", node.checked != Tristate::none);
    set_flag("checked", node.checked == Tristate::yes);
    set_flag("clickable", node.clickable);
    set_flag("scrollable", node.scrollable);
    set_flag("password", node.password);
    set_flag("displayed", !node.hidden);
    set_text("bounds", fmt::format("[{},{}][{},{}]", rounded(box.x), rounded(box.y), rounded(box.right()),
                                   rounded(box.bottom())));
  } else {
    set_text("type", origin.web ? "" : origin.type);
    set_text("name", origin.web ? node.id : origin.id);
    set_text("label", origin.web ? node.label : origin.name);
    const std::string checked = node.checked == Tristate::yes ? "1" : "0";
    set_text("value", node.checked == Tristate::none ? node.value : checked);
    set_text("placeholderValue", node.hint);
    set_flag("visible", !node.hidden);
    for (const auto& [name, value] :
         {std::pair{"x", box.x}, {"y", box.y}, {"width", box.width}, {"height", box.height}}) {
      element.append_attribute(name) = rounded(value);
    }
  }
  set_flag("enabled", !node.disabled);
  set_flag("focused", node.focused);
  set_flag("selected", node.selected);
}

struct SourceDocument {
  explicit SourceDocument(const Tree& tree) {
    add(tree, -1, xml.append_child(tree.conventions.markup == Markup::uiautomator ? "hierarchy" : "AppiumAUT"));
  }

  void add(const Tree& tree, int parent, pugi::xml_node parent_element) {
    for (const int child : source_order(tree, tree.children(parent))) {
      const Node& node = tree.nodes[child];
      if (!node.origin.web && node.origin.type.empty()) {  // A window has no XML element.
        add(tree, child, parent_element);
        continue;
      }
      const pugi::xml_node element = parent_element.append_child(element_name(node).c_str());
      set_attributes(element, tree, node);
      nodes[element] = child;
      add(tree, child, element);
    }
  }

  pugi::xml_document xml;
  std::map<pugi::xml_node, int> nodes;
};

}  // namespace

std::vector<int> source_order(const Tree& tree, std::vector<int> nodes) {
  const auto order = [&](int index) {
    const Node& node = tree.nodes[index];
    return node.origin.type.empty() && node.end > index + 1 ? tree.nodes[index + 1].origin.order : node.origin.order;
  };
  std::ranges::stable_sort(nodes, {}, order);
  return nodes;
}

std::string page_source(const Tree& tree) {
  std::ostringstream text;
  SourceDocument(tree).xml.save(text, " ", pugi::format_indent | pugi::format_no_declaration);
  return text.str().substr(0, text.str().size() - 1);
}

Result<> check_xpath(const std::string& xpath) {
  std::string reason = "it selects no elements";
  try {
    if (pugi::xpath_query(xpath.c_str()).return_type() == pugi::xpath_type_node_set) {
      return {};
    }
  } catch (const pugi::xpath_exception& error) {
    reason = error.what();
  }
  return fail(Code::usage, fmt::format("{} is not an XPath 1.0 for elements: {}", quote(cut(xpath, 200)), reason),
              "see what there is to select: tapsight ui --format xml");
}

std::vector<int> nodes_at_xpath(const Tree& tree, const std::string& xpath) {
  const SourceDocument source(tree);
  std::vector<int> found;
  for (const pugi::xpath_node& selected : source.xml.select_nodes(xpath.c_str())) {
    const auto known = source.nodes.find(selected.node());
    if (known != source.nodes.end() && !tree.nodes[known->second].origin.web) {
      found.push_back(known->second);
    }
  }
  return found;
}

std::string xpath_literal(std::string_view text) {
  if (text.find('\'') == std::string_view::npos) {
    return fmt::format("'{}'", text);
  }
  return text.find('"') == std::string_view::npos
             ? fmt::format("\"{}\"", text)
             : fmt::format("concat('{}')", fmt::join(split(text, '\''), R"(', "'", ')"));
}

}  // namespace tapsight
