#include <pugixml.hpp>

#include <algorithm>

#include "base/text.hpp"
#include "dumps/android.hpp"
#include "dumps/dump.hpp"
#include "dumps/ios.hpp"

namespace tapsight {
namespace {

struct DepthCheck : pugi::xml_tree_walker {
  // The root element has depth 0, so it does not count towards the limit.
  bool for_each(pugi::xml_node& /*node*/) override { return depth() <= k_max_dump_depth; }
};

std::string position_in(std::string_view text, size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return fmt::format("line {}, column {}", std::ranges::count(before, '\n') + 1,
                     count_characters(before.substr(before.rfind('\n') + 1)) + 1);
}

void add_ios_nodes(Tree& tree, const pugi::xml_node& element, int parent) {
  const auto text = [&](const char* name) { return std::string(element.attribute(name).value()); };
  const auto number = [&](const char* name) { return parse_number(element.attribute(name).value()).value_or(0); };
  const int index = add_ios_node(tree,
                                 {.type = element.name(),
                                  .label = text("label"),
                                  .name = text("name"),
                                  .value = text("value"),
                                  .placeholder = text("placeholderValue"),
                                  .traits = text("traits"),
                                  .frame = {number("x"), number("y"), number("width"), number("height")},
                                  .enabled = element.attribute("enabled").as_bool(true),
                                  .visible = element.attribute("visible").as_bool(true),
                                  .selected = element.attribute("selected").as_bool(),
                                  .focused = element.attribute("focused").as_bool(),
                                  .accessible = element.attribute("accessible").as_bool()},
                                 parent);
  for (const pugi::xml_node& child : element.children()) {
    if (child.type() == pugi::node_element) {
      add_ios_nodes(tree, child, index);
    }
  }
}

}  // namespace

Result<Tree> parse_xml_dump(std::string_view text, size_t start) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data() + start, text.size() - start, pugi::parse_default, pugi::encoding_utf8);
  if (DepthCheck check; !document.traverse(check)) {
    return dump_too_deep();
  }
  if (!parsed) {
    const size_t offset = start + parsed.offset;
    const bool cut_off = text.find('>', offset + 1) == std::string_view::npos;
    return bad_dump(fmt::format("its XML is {} at {} ({})", cut_off ? "cut off" : "damaged", position_in(text, offset),
                                parsed.description()));
  }
  pugi::xml_node root = document.document_element();
  if (!root.next_sibling(root.name()).empty()) {
    return bad_dump("it holds more than one dump");
  }
  if (std::string_view(root.name()) == "AppiumAUT") {
    root = root.first_child();
  }
  const std::string_view name = root.name();
  if (name == "hierarchy" || name == "displays" || name == "node") {
    return read_android_xml(root);
  }
  if (!name.starts_with("XCUIElementType") && !name.starts_with("UIA")) {
    return bad_dump(fmt::format("it is XML, but not a screen dump: its root is {}", quote(cut(name, 40))));
  }
  Tree tree;
  add_ios_nodes(tree, root, -1);
  complete_ios_tree(tree);
  return tree;
}

}  // namespace tapsight
