#include <re2/re2.h>

#include <set>

#include "base/text.hpp"
#include "inspect/rules.hpp"

namespace tapsight {
namespace {

/// A text with more words is prose, in which "null" or "undefined" may be an ordinary word.
constexpr size_t k_max_words_around_value = 7;

/// Describes what the node shows that only a programmer was meant to see. Empty if there is nothing.
std::string describe_leak(const Node& node) {
  static const RE2 value(
      R"((?:^|[^\w.])(undefined|NaN|null|Infinity)(?:$|[^\w\s]|\s|(?:k?[gm]|[cm]m|ms|px|[kKMG]B)\b))");
  static const RE2 object_dump(
      R"((\[object \w+\]|Invalid Date|\(null\)|<null>|Optional\(|Instance of '\w+'|\b[a-z]+\.[\w.]+@[0-9a-f]{6,8}\b))");
  static const RE2 placeholder(R"((\{\{.*\}\}|\$\{\w[\w.]*\}|%\{\w+\}|(?:^|\s)%(?:\d\$)?(?:[sd]\b|@)))");
  static const RE2 translation_key(
      R"([a-z]\w+(?:\.[a-zA-Z_]\w+){2,}|[a-z]\w+\.[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+|(?i:translation missing|\[missing ).*)");
  static const RE2 domain_or_file_name(
      R"((?:www|com|org|net|io|dev|android|java)\..*|.*\.(?:[a-z]{2}|com|org|net|edu|gov|app|dev|social|info|txt|pdf|png|jpe?g|zip|json|html))");
  static const RE2 bad_address(R"([/=](undefined|NaN|\[object(?: |%20)\w+\])(?:$|[/?&#]))");
  const std::string& text = drawn_text(node).empty() ? node.hint : drawn_text(node);
  std::string found;
  if (node.role == Role::link && RE2::PartialMatch(node.key, bad_address, &found)) {
    return "its address has " + quote(found);
  }
  if (node.drawn && node.drawn->is_code) {
    return "";
  }
  if (RE2::PartialMatch(text, object_dump, &found) ||
      (split(text, ' ').size() <= k_max_words_around_value && RE2::PartialMatch(text, value, &found) &&
       (found != "Infinity" || text.find_first_of("$%€£") != std::string::npos))) {
    return "it shows " + quote(found);
  }
  if (RE2::PartialMatch(text, placeholder, &found)) {
    return "it shows the placeholder " + quote(cut(normalize_space(found), 40));
  }
  const bool is_key = node.role != Role::text_field && RE2::FullMatch(text, translation_key) &&
                      !RE2::FullMatch(text, domain_or_file_name);
  return is_key ? "it looks like an untranslated key" : "";
}

bool has_accessible_name(const Screen& screen, const Entry& entry) {
  const Node& node = screen.node(entry);
  // A control that is the only one in a named row is read out with that row.
  const Entry* row = entry.label.empty() ? screen.entry_of(entry.parent) : nullptr;
  const bool is_part_of_row =
      row != nullptr && !row->label.empty() && (entry.role != Role::button || node.checked != Tristate::none);
  const bool has_caption = std::any_of(&node, screen.tree.nodes.data() + node.end,
                                       [](const Node& inner) { return inner.drawn && !inner.drawn->caption.empty(); });
  return !entry.label.empty() || !entry.texts.empty() || !entry.clipped.empty() || has_caption || !node.hint.empty() ||
         entry.label_in_parent || is_part_of_row ||
         (entry.role != Role::text_field && entry.role != Role::slider && !node.value.empty());
}

}  // namespace

void check_content(Inspection& inspection) {
  const Screen& screen = inspection.screen;
  std::vector<int> texts = inspection.texts;
  for (int i = 0; i < screen.tree.size(); ++i) {  // A native tree may have the words of what is out of view.
    if (!screen.tree.nodes[i].drawn && screen.places[i].is_offscreen() && screen.places[i].scroller >= 0) {
      texts.push_back(i);
    }
    if (inspection.is_reachable[i] && (screen.tree.nodes[i].role == Role::link || !screen.tree.nodes[i].hint.empty())) {
      texts.push_back(i);
    }
  }
  for (const int index : texts) {
    if (std::string leak = describe_leak(screen.tree.nodes[index]); !leak.empty()) {
      inspection.report(Rule::leaked_value, index, std::move(leak));
    }
  }
  std::set<int> parents;
  std::ranges::transform(screen.entries, std::inserter(parents, parents.end()), &Entry::parent);
  for (const Entry& entry : screen.entries) {
    const Node& node = screen.node(entry);
    // A native row at a scroller's edge is skipped, since its name may be out of view and so missing from the tree.
    const bool can_judge = node.drawn ? !node.drawn->decorative && !node.drawn->icon_is_read_aloud
                                      : !inspection.is_at_scroller_edge(entry.node);
    if (entry.role < Role::key && inspection.is_reachable[entry.node] && screen.place(entry).cover.empty() &&
        !node.disabled && can_judge && !parents.contains(entry.node) &&
        node.frame.area() < screen.tree.screen.area() / 4 && !has_accessible_name(screen, entry)) {
      inspection.report(Rule::no_name, entry.node, "a screen reader has nothing to call it");
    }
  }
  for (int i = 0; i < screen.tree.size(); ++i) {
    if (const Node& node = screen.tree.nodes[i]; node.drawn && node.drawn->broken && inspection.is_reachable[i]) {
      inspection.report(Rule::broken_image, i, "it did not load");
    }
  }
}

}  // namespace tapsight
