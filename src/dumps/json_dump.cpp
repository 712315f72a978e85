#include "dumps/json_dump.hpp"

#include <algorithm>
#include <deque>

#include "base/text.hpp"
#include "dumps/dump.hpp"
#include "dumps/ios.hpp"
#include "dumps/view_json.hpp"

namespace tapsight {
namespace {

constexpr int k_max_envelope_depth = 8;

/// The end of the JSON value at `start`. Excessive nesting is rejected here, before any time is spent parsing.
Result<size_t> find_end(std::string_view text, size_t start) {
  int depth = 0;
  int object_depth = 0;
  for (size_t at = start; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) {
        at += text[at] == '\\' ? 1 : 0;
      }
    } else if (c == '{' || c == '[') {
      object_depth += c == '{' ? 1 : 0;
      if (++depth > 2 * (k_max_dump_depth + k_max_envelope_depth) ||
          object_depth > k_max_dump_depth + k_max_envelope_depth) {
        return dump_too_deep();
      }
    } else if (c == '}' || c == ']') {
      object_depth -= c == '}' ? 1 : 0;
      if (--depth == 0) {
        return at + 1;
      }
    }
  }
  return bad_dump(fmt::format("its JSON is cut off after {} bytes", text.size()));
}

/// The first of the members that has a value, as text. Tools disagree on whether values are strings.
std::string first_scalar(const Json& object, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    const Json& value = member(object, key);
    if (value.is_boolean()) {
      return value == true ? "1" : "0";
    }
    if (value.is_number() || (value.is_string() && !value.get_ref<const std::string&>().empty())) {
      return value.is_string() ? value.get<std::string>() : value.dump();
    }
  }
  return {};
}

bool first_bool(const Json& object, std::initializer_list<const char*> keys, bool fallback) {
  const std::string value = first_scalar(object, keys);
  return value.empty() ? fallback : value != "0" && value != "false";
}

/// A type is required, because the `entries` in sim-use's JSON also have a role and a frame, but are not elements.
bool is_element(const Json& value) {
  const bool typed = !first_scalar(value, {"type", "_type"}).empty() || text_at(value, "role").starts_with("AX") ||
                     value.contains("AXLabel");
  return typed && (value.contains("frame") || value.contains("rect") || value.contains("AXFrame"));
}

bool is_xml(const Json& value) {
  return value.is_string() && value.get_ref<const std::string&>().starts_with('<');
}

/// Tools wrap a dump in their own JSON. This finds the shallowest element, list of elements, XML string or tree in it.
const Json* find_dump_root(const Json& document) {
  for (std::deque<const Json*> queue{&document}; !queue.empty(); queue.pop_front()) {
    const Json& value = *queue.front();
    if (is_element(value) || is_xml(value) || is_maestro_hierarchy(value) || is_droidbot_state(value) ||
        (value.is_array() && !value.empty() && is_element(value[0]))) {
      return &value;
    }
    if (value.is_structured()) {
      std::transform(value.begin(), value.end(), std::back_inserter(queue), [](const Json& inner) { return &inner; });
    }
  }
  return nullptr;
}

std::string describe_unknown_json(const Json& document) {
  const Json& first = document.is_array() && !document.empty() ? document[0] : document;
  if (!first.is_object() || first.empty()) {
    return "it is JSON, but holds no screen elements";
  }
  std::string keys;
  for (const auto& item : first.items()) {
    keys += (keys.empty() ? "" : ", ") + item.key();
  }
  return "it is JSON, but holds no screen elements in a known format; its keys are " + escape(cut(keys, 80));
}

Result<> add_nodes(Tree& tree, const Json& element, int parent, int level) {
  if (level > k_max_dump_depth) {
    return dump_too_deep();
  }
  const Json& traits = member(element, "traits");
  const int index = add_ios_node(
      tree,
      {.type = first_scalar(element, {"type", "_type", "role"}),
       .subrole = first_scalar(element, {"subrole"}),
       .label = first_scalar(element, {"AXLabel", "label", "title"}),
       .name = first_scalar(element, {"name"}),
       .identifier = first_scalar(element, {"AXUniqueId", "AXIdentifier", "rawIdentifier", "identifier"}),
       .value = first_scalar(element, {"AXValue", "value"}),
       .placeholder = first_scalar(element, {"placeholderValue", "placeholder"}),
       .traits = traits.is_null() ? "" : json_line(traits),
       .frame = frame_of(element),
       .enabled = first_bool(element, {"enabled", "isEnabled"}, true),
       .visible = first_bool(element, {"isVisible", "visible"}, true) && !first_bool(element, {"hidden"}, false),
       .selected = first_bool(element, {"selected", "isSelected"}, false),
       .focused = first_bool(element, {"focused", "isFocused"}, false),
       .accessible =
           first_bool(element, {"accessible", "isAccessible"}, first_scalar(element, {"type"}) == "GenericElement")},
      parent);
  if (const Json& children = member(element, "children"); children.is_array()) {
    for (const Json& child : children) {
      TRY(add_nodes(tree, child, index, level + 1));
    }
  }
  return {};
}

}  // namespace

/// The text form "{{x, y}, {w, h}}" is preferred to `rect`, which some tools rescale to pixels.
Rect frame_of(const Json& element) {
  std::string text = first_scalar(element, {"AXFrame", "frame"});
  std::erase_if(text, [](char c) { return c == '{' || c == '}' || c == ' '; });
  if (const std::vector<std::string> parts = split(text, ','); parts.size() == 4) {
    const auto number = [&](size_t i) { return parse_number(parts[i]).value_or(0); };
    return {number(0), number(1), number(2), number(3)};
  }
  const Json& rect = member(element, member(element, "frame").is_object() ? "frame" : "rect");
  const Json& origin = rect.contains("origin") ? rect["origin"] : rect;
  const Json& size = rect.contains("size") ? rect["size"] : rect;
  return {number_at(origin, "x"), number_at(origin, "y"), number_at(size, "width"), number_at(size, "height")};
}

Result<Tree> parse_json_dump(std::string_view text, size_t start) {
  const size_t end = TRY(find_end(text, start));
  if (const size_t next = text.find_first_not_of(" \t\r\n", end);
      next != std::string_view::npos && (text.substr(next, 2) == text.substr(start, 2))) {
    return bad_dump("it holds more than one dump");
  }
  Json document;
  try {
    document = Json::parse(text.substr(start, end - start));
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    return bad_dump("its JSON is damaged: " + escape(cut(cause.substr(cause.find("] ") + 2), 120)));
  }
  const Json* root = find_dump_root(document);
  if (root == nullptr) {
    return bad_dump(describe_unknown_json(document));
  }
  if (!is_element(*root) && (is_maestro_hierarchy(*root) || is_droidbot_state(*root))) {
    return is_droidbot_state(*root) ? read_droidbot_state(*root) : read_maestro_hierarchy(*root);
  }
  if (is_xml(*root)) {
    return parse_xml_dump(root->get_ref<const std::string&>(), 0);
  }
  return tree_of_elements(*root);
}

Result<Tree> tree_of_elements(const Json& elements) {
  Tree tree;
  if (elements.is_array()) {
    for (const Json& element : elements) {
      // A flat list has the application first, and all the rest belong to it.
      TRY(add_nodes(tree, element, !tree.nodes.empty() && tree.nodes[0].role == Role::window ? 0 : -1, 1));
    }
  } else {
    TRY(add_nodes(tree, elements, -1, 1));
  }
  complete_ios_tree(tree);
  return tree;
}

}  // namespace tapsight
