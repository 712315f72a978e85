#include <re2/re2.h>

#include "base/text.hpp"
#include "inspect/rules.hpp"

namespace tapsight {
namespace {

/// A text with more words is prose, in which "null" or "undefined" may be an ordinary word.
constexpr size_t k_max_words_around_value = 7;

/// Describes what the node shows that only a programmer was meant to see. Empty if there is nothing.
std::string describe_leak(const Node& node) {
  static const RE2 value(R"((?:^|[^\w.])(undefined|NaN|null|Infinity)(?:$|[^\w\s]|\s))");
  static const RE2 object_dump(
      R"((\[object \w+\]|Invalid Date|\(null\)|<null>|Optional\(|Instance of '\w+'|\b[a-z]+\.[\w.]+@[0-9a-f]{6,8}\b))");
  static const RE2 placeholder(R"((\{\{.*\}\}|\$\{\w[\w.]*\}|%\{\w+\}|(?:^|\s)%(?:\d\$)?(?:[sd]\b|@)))");
  static const RE2 translation_key(
      R"([a-z]\w+(?:\.[a-zA-Z_]\w+){2,}|[a-z]\w+\.[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+|(?i:translation missing|\[missing ).*)");
  static const RE2 domain_or_file_name(
      R"((?:www|com|org|net|io|dev|android|java)\..*|.*\.(?:[a-z]{2}|com|org|net|edu|gov|app|dev|social|info|txt|pdf|png|jpe?g|zip|json|html))");
  const std::string& text = drawn_text(node);
  std::string found;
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
  const Entry* row = screen.entry_of(entry.parent);
  const bool is_part_of_row =
      row != nullptr && !row->label.empty() && (entry.role != Role::button || node.checked != Tristate::none);
  return !entry.label.empty() || !entry.texts.empty() || !node.hint.empty() || entry.label_in_parent ||
         is_part_of_row || (entry.role != Role::text_field && entry.role != Role::slider && !node.value.empty());
}

}  // namespace

void check_content(Inspection& inspection) {
  const Screen& screen = inspection.screen;
  for (const int index : inspection.texts) {
    if (std::string leak = describe_leak(screen.tree.nodes[index]); !leak.empty()) {
      inspection.report(Rule::leaked_value, index, std::move(leak));
    }
  }
  for (const Entry& entry : screen.entries) {
    const Node& node = screen.node(entry);
    // A native row at a scroller's edge is skipped, since its name may be out of view and so missing from the tree.
    const bool can_judge = node.drawn ? !node.drawn->decorative && !node.drawn->icon_is_read_aloud
                                      : !inspection.is_at_scroller_edge(entry.node);
    const bool has_child_entries = std::ranges::count(screen.entries, entry.node, &Entry::parent) > 0;
    if (entry.role < Role::key && screen.place(entry).is_hittable() && !node.disabled && can_judge &&
        !has_child_entries && node.frame.area() < screen.tree.screen.area() / 4 &&
        !has_accessible_name(screen, entry)) {
      inspection.report(Rule::no_name, entry.node, "a screen reader has nothing to call it");
    }
  }
  for (int i = 0; i < screen.tree.size(); ++i) {
    if (const Node& node = screen.tree.nodes[i]; node.drawn && node.drawn->broken && screen.places[i].is_visible()) {
      inspection.report(Rule::broken_image, i, "it did not load");
    }
  }
}

}  // namespace tapsight
