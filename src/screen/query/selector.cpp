#include "screen/query/selector.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_long_text_length = 200;
constexpr std::array k_relations = {"below", "above", "leftOf", "rightOf", "containsChild"};

/// Maestro does not see an element that has less than this share of itself on the screen.
constexpr double k_min_share_on_screen = 0.1;

class WholePattern {
 public:
  explicit WholePattern(std::string pattern)
      : m_source(std::move(pattern)), m_compiled("(?ism)" + convert_java_escapes(m_source), RE2::Quiet) {}

  bool matches(const std::string& text) const {
    if (text.empty()) {
      return false;
    }
    std::string one_line = text;
    std::ranges::replace(one_line, '\n', ' ');
    if (!m_compiled.ok()) {
      return fold_case(text) == fold_case(m_source);
    }
    return RE2::FullMatch(text, m_compiled) || RE2::FullMatch(one_line, m_compiled) ||
           RE2::FullMatch(normalize_space(text), m_compiled) || normalize_space(text) == normalize_space(m_source);
  }

  /// Whether one of the texts matches. If all are empty, whether the pattern matches an empty text.
  bool matches_any(const std::vector<std::string>& texts) const {
    if (std::ranges::all_of(texts, &std::string::empty)) {
      return matches_empty();
    }
    return std::ranges::any_of(texts, [&](const std::string& text) { return matches(text); });
  }

  bool matches_empty() const { return m_compiled.ok() && RE2::FullMatch("", m_compiled); }
  bool is_compiled() const { return m_compiled.ok(); }

 private:
  static std::string convert_java_escapes(std::string pattern) {
    static const RE2 code_point(R"(\\u([0-9a-fA-F]{4}))");
    RE2::GlobalReplace(&pattern, code_point, R"(\\x{\1})");
    return pattern;
  }

  std::string m_source;
  RE2 m_compiled;
};

/// A page's bare text, which Maestro takes as the text of the element around it.
bool is_text_run(const Node& node) {
  return node.origin.web && node.origin.type.empty() && node.parent >= 0;
}

/// Both the cleaned texts, which tapsight prints, and the raw ones, which Maestro matches.
std::vector<std::string> texts_of(const Tree& tree, int index) {
  const Node& node = tree.nodes[index];
  std::vector<std::string> texts = {node.label, node.text, node.value};
  if (!node.origin.web) {
    texts.insert(texts.end(), {node.hint, node.origin.text, node.origin.name, node.origin.value});
    return texts;
  }
  texts.push_back(node.value.empty() ? node.hint : "");  // A page's placeholder counts only while it shows.
  for (const int child : tree.children(index)) {
    if (is_text_run(tree.nodes[child])) {
      texts.push_back(tree.nodes[child].label);
    }
  }
  return texts;
}

bool has_text(const Tree& tree, int index, const WholePattern& pattern) {
  const Node& node = tree.nodes[index];
  const bool is_empty_field = node.role == Role::text_field && node.value.empty();
  return (is_empty_field && pattern.matches_empty()) || pattern.matches_any(texts_of(tree, index));
}

bool has_id(const Node& node, const WholePattern& pattern) {
  const auto matches = [&](const std::string& id) { return pattern.matches(id); };
  const std::string& full_id = node.origin.id;
  return matches(node.id) || matches(full_id) || matches(full_id.substr(full_id.rfind('/') + 1)) ||
         std::ranges::any_of(node.origin.other_ids, matches);
}

bool has_states(const Tree& tree, int index, const Json& selector) {
  const Node& own = tree.nodes[index];
  // In a page, where Maestro knows no states, a text inside a control has the control's.
  const int control = own.origin.web ? tree.closest(index, [&](int i) { return tree.nodes[i].touchable(); }) : -1;
  const Node& node = control < 0 ? own : tree.nodes[control];
  const auto state_matches = [&](const char* key, bool state) {
    return !selector.contains(key) || (fold_case(scalar_text(selector[key])) == "true") == state;
  };
  return state_matches("enabled", !node.disabled && !own.disabled) &&
         state_matches("selected", node.selected || own.selected) &&
         state_matches("checked", node.checked == Tristate::yes) && state_matches("focused", own.focused);
}

bool has_size_and_traits(const Node& node, const Json& selector, double scale) {
  const auto is_near = [&](const char* key, double length) {
    const std::optional<double> wanted = parse_number(scalar_text(member(selector, key)));
    return !wanted || std::abs(length * scale - *wanted) <= number_at(selector, "tolerance") + 0.5;
  };
  const std::string& text = node.value.empty() ? node.label : node.value;
  return is_near("width", node.frame.width) && is_near("height", node.frame.height) &&
         std::ranges::all_of(split(fold_case(text_at(selector, "traits")), ' '), [&](const std::string& trait) {
           if (trait == "square") {
             return std::abs(1 - node.frame.width / node.frame.height) < 0.03;
           }
           return trait.starts_with("long") ? text.size() > k_long_text_length : trait.empty() || !text.empty();
         });
}

/// The nodes that match the selector's own properties, ignoring its relations. A node is dropped if a descendant
/// matches.
std::vector<int> filter_by_properties(const Screen& screen, const Json& selector, std::vector<int> nodes,
                                      double scale) {
  const auto has_key = [&](const char* key) { return selector.contains(key); };
  if (std::ranges::none_of(
          std::array{"text", "id", "css", "width", "height", "traits", "enabled", "selected", "checked", "focused"},
          has_key)) {
    return nodes;
  }
  const WholePattern text(scalar_text(member(selector, "text")));
  const WholePattern id(scalar_text(member(selector, "id")));
  std::erase_if(nodes, [&](int index) {
    const Node& node = screen.tree.nodes[index];
    return (has_key("text") && !has_text(screen.tree, index, text)) || (has_key("id") && !has_id(node, id)) ||
           (has_key("css") && !node.css_match) || !has_states(screen.tree, index, selector) ||
           !has_size_and_traits(node, selector, scale);
  });
  std::vector<int> deepest;
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (i + 1 == nodes.size() || !screen.tree.contains(nodes[i], nodes[i + 1])) {
      deepest.push_back(nodes[i]);
    }
  }
  return deepest;
}

bool is_related(const Tree& tree, std::string_view relation, int node, int other) {
  const Point offset = tree.nodes[node].frame.origin() - tree.nodes[other].frame.origin();
  return (relation == "below" && offset.y > 0) || (relation == "above" && offset.y < 0) ||
         (relation == "leftOf" && offset.x < 0) || (relation == "rightOf" && offset.x > 0) ||
         (relation == "containsChild" && tree.nodes[other].parent == node) ||
         (relation == "containsDescendants" && node != other && tree.contains(node, other));
}

std::vector<int> select_among(const Screen& screen, const Json& written, std::vector<int> candidates, double scale) {
  const Json selector = written.is_object() ? written : Json{{"text", written}};  // A bare value is a text.
  const Tree& tree = screen.tree;
  if (selector.contains("childOf")) {
    const std::vector<int> parents = select_among(screen, selector["childOf"], candidates, scale);
    std::erase_if(candidates, [&](int node) { return parents.empty() || !tree.contains(parents[0], node); });
  }
  std::vector<int> nodes = filter_by_properties(screen, selector, candidates, scale);
  const auto keep_related = [&](std::string_view relation, const Json& other) {
    const std::vector<int> others = select_among(screen, other, candidates, scale);
    std::erase_if(nodes, [&](int node) {
      return std::ranges::none_of(others, [&](int candidate) { return is_related(tree, relation, node, candidate); });
    });
  };
  for (const char* relation : k_relations) {
    if (selector.contains(relation)) {
      keep_related(relation, selector[relation]);
    }
  }
  for (const Json& descendant : member(selector, "containsDescendants")) {
    keep_related("containsDescendants", descendant);
  }
  const std::optional<double> index = parse_number(scalar_text(member(selector, "index")));
  if (!index) {
    std::ranges::stable_partition(nodes, [&](int node) { return tree.nodes[node].clickable; });
    return nodes;
  }
  std::ranges::stable_sort(
      nodes, {}, [&](int node) { return std::pair(rounded(tree.nodes[node].frame.y), tree.nodes[node].frame.x); });
  const auto count = static_cast<double>(nodes.size());
  const double position = *index < 0 ? count + *index : *index;
  return position >= 0 && position < count ? std::vector{nodes[static_cast<size_t>(position)]} : std::vector<int>();
}

/// On iOS, Maestro sees an element that has a width or a height but not both, such as a view that only holds an id.
bool is_flat_ios_element(const Tree& tree, int index) {
  const Node& node = tree.nodes[index];
  return tree.conventions.markup == Markup::xcuitest && (node.frame.width == 0) != (node.frame.height == 0) &&
         tree.screen.contains(node.frame.centre());
}

/// An inner selector cannot use CSS, because one read marks the matches of only one CSS selector.
Result<> check_inner_selector(const Json& selector) {
  if (selector.contains("css")) {
    return fail(Code::unsupported, "css cannot be inside another selector", "use id or text there");
  }
  return check_selector(selector);
}

}  // namespace

std::string scalar_text(const Json& value) {
  return value.is_string() || value.is_null() ? as_text(value) : json_line(value);
}

bool matches_whole(const std::string& pattern, const std::string& text) {
  return WholePattern(pattern).matches(text);
}

Result<> check_selector(const Json& written) {
  static const std::vector<std::string> keys = split(
      "text id css index width height tolerance traits enabled selected checked focused below above leftOf rightOf "
      "containsChild containsDescendants childOf point optional label repeat delay retryTapIfNoChange "
      "waitUntilVisible waitToSettleTimeoutMs start end",
      ' ');
  static const RE2 java_only_syntax(R"(\(\?<?[=!]|\(\?>|\\[1-9hHRZpPk]|[*?]\+)");
  if (written.is_null() || written.is_array()) {
    return fail(Code::bad_input, "a selector is a text, or has keys such as text and id");
  }
  const Json selector = written.is_object() ? written : Json{{"text", written}};
  for (const auto& [key, value] : selector.items()) {
    if (std::ranges::count(keys, key) == 0) {
      const std::string suggestion = nearest_word(key, keys);
      return fail(Code::bad_input, "a selector has no " + quote(key),
                  suggestion.empty() ? "" : "did you mean " + suggestion + "?");
    }
    if (const std::string pattern = as_text(value); (key == "text" || key == "id") &&
                                                    !WholePattern(pattern).is_compiled() &&
                                                    RE2::PartialMatch(pattern, java_only_syntax)) {
      return fail(Code::unsupported,
                  quote(cut(pattern, 60)) + " uses a lookaround, a backreference or other Java-only syntax",
                  "write the pattern without that");
    }
    if (key == "childOf" || std::ranges::count(k_relations, key) > 0) {
      TRY(check_inner_selector(value));
    }
  }
  for (const Json& descendant : member(selector, "containsDescendants")) {
    TRY(check_inner_selector(descendant));
  }
  return {};
}

double share_on_screen(const Tree& tree, int index) {
  const Node& node = tree.nodes[index];
  const Rect part = node.frame.intersect(tree.screen.inset(-0.5));
  // Android gives Maestro only the part of a frame that is in view.
  const bool is_clipped = tree.conventions.markup == Markup::uiautomator && !node.origin.web;
  if (is_clipped || node.frame.empty() || part.area() >= tree.screen.area()) {
    return 1;
  }
  return part.area() / node.frame.area();
}

std::vector<int> select_nodes(const Screen& screen, const Json& selector, double scale) {
  const Tree& tree = screen.tree;
  std::vector<int> in_view;
  std::vector<bool> has_part_in_view(tree.nodes.size());
  for (int i = tree.size() - 1; i >= 0; --i) {
    const bool is_shown =
        screen.places[i].is_visible() || screen.places[i].under_keyboard || is_flat_ios_element(tree, i);
    if (is_shown && (has_part_in_view[i] || share_on_screen(tree, i) >= k_min_share_on_screen)) {
      in_view.push_back(i);
      has_part_in_view[i] = true;
    }
    if (has_part_in_view[i] && tree.nodes[i].parent >= 0) {
      has_part_in_view[tree.nodes[i].parent] = true;
    }
  }
  std::ranges::reverse(in_view);
  return select_among(screen, selector, std::move(in_view), scale);
}

}  // namespace tapsight
