#include "screen/query/selector.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_long_text_length = 200;
constexpr std::array k_relations = {"below", "above", "leftOf", "rightOf", "containsChild"};

class WholePattern {
 public:
  explicit WholePattern(std::string pattern)
      : m_source(std::move(pattern)), m_compiled("(?ism)" + convert_java_escapes(m_source), RE2::Quiet) {}

  bool matches(const std::string& text) const {
    return !text.empty() && (RE2::FullMatch(text, m_compiled) || RE2::FullMatch(normalize_space(text), m_compiled) ||
                             (m_compiled.ok() ? normalize_space(text) == normalize_space(m_source)
                                              : fold_case(text) == fold_case(m_source)));
  }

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

bool has_states(const Tree& tree, int index, const Json& selector) {
  const Node& own = tree.nodes[index];
  // A text inside a control has the control's states.
  const int control = tree.closest(index, [&](int i) { return tree.nodes[i].touchable(); });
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
    const bool has_text = text.matches(node.label) || text.matches(node.text) || text.matches(node.value) ||
                          text.matches(node.hint) ||
                          (!node.origin.web && !node.origin.name.empty() && text.matches(node.origin.name));
    const bool has_id =
        id.matches(node.id) || id.matches(node.origin.id) || (node.origin.web && id.matches(node.origin.name));
    return (has_key("text") && !has_text) || (has_key("id") && !has_id) || (has_key("css") && !node.css_match) ||
           !has_states(screen.tree, index, selector) || !has_size_and_traits(node, selector, scale);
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

std::vector<int> select_nodes(const Screen& screen, const Json& selector, double scale) {
  std::vector<int> in_view;
  for (int i = 0; i < screen.tree.size(); ++i) {
    if (screen.places[i].is_visible() || screen.places[i].under_keyboard) {
      in_view.push_back(i);
    }
  }
  return select_among(screen, selector, std::move(in_view), scale);
}

}  // namespace tapsight
