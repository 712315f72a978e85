#include <re2/re2.h>

#include "base/text.hpp"
#include "inspect/rules.hpp"

namespace tapsight {
namespace {

/// A longer text is prose, which may well speak of null or of undefined behaviour.
constexpr size_t k_most_words_around_a_value = 7;

/// What it is, if the text shows something that only a programmer was meant to see.
std::string leak_in(const std::string& text) {
  static const RE2 value(R"((?:^|[^\w.])(undefined|NaN|null|Infinity)(?:$|[^\w\s]|\s))");
  static const RE2 object(
      R"((\[object \w+\]|Invalid Date|\(null\)|<null>|Optional\(|Instance of '\w+'|\b[a-z]+\.[\w.]+@[0-9a-f]{6,8}\b))");
  static const RE2 slot(R"((\{\{.*\}\}|\$\{\w[\w.]*\}|%\{\w+\}|(?:^|\s)%(?:\d\$)?(?:[sd]\b|@)))");
  static const RE2 key(
      R"([a-z]\w+(?:\.[a-zA-Z_]\w+){2,}|[a-z]\w+\.[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+|(?i:translation missing|\[missing ).*)");
  static const RE2 address(
      R"((?:www|com|org|net|io|dev|android|java)\..*|.*\.(?:[a-z]{2}|com|org|net|edu|gov|app|dev|social|info|txt|pdf|png|jpe?g|zip|json|html))");
  std::string found;
  if (RE2::PartialMatch(text, object, &found) ||
      (split(text, ' ').size() <= k_most_words_around_a_value && RE2::PartialMatch(text, value, &found) &&
       (found != "Infinity" || text.find_first_of("$%€£") != std::string::npos))) {
    return "it shows " + quote(found);
  }
  if (RE2::PartialMatch(text, slot, &found)) {
    return "it shows the placeholder " + quote(cut(squash(found), 40));
  }
  return RE2::FullMatch(text, key) && !RE2::FullMatch(text, address) ? "it looks like an untranslated key" : "";
}

bool has_name(const Screen& screen, const Entry& entry) {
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
    const Node& node = screen.tree.nodes[index];
    if (std::string leak = leak_in(drawn_text(node));
        !leak.empty() && !(node.role == Role::text_field && leak.ends_with("key"))) {
      inspection.report(Rule::leaked_value, index, std::move(leak));
    }
  }
  for (const Entry& entry : screen.entries) {
    const Node& node = screen.node(entry);
    // The name of a row that is cut off may be out of view, and so out of the tree.
    const bool is_whole =
        node.drawn ? !node.drawn->decorative && !node.drawn->spoken : !inspection.is_at_scroller_edge(entry.node);
    const bool holds_lines = std::ranges::count(screen.entries, entry.node, &Entry::parent) > 0;
    if (entry.role < Role::key && screen.place(entry).is_clear() && !node.disabled && is_whole && !holds_lines &&
        node.frame.area() < screen.tree.screen.area() / 4 && !has_name(screen, entry)) {
      inspection.report(Rule::no_name, entry.node, "a screen reader has nothing to call it");
    }
  }
  for (int i = 0; i < screen.tree.size(); ++i) {
    if (const Node& node = screen.tree.nodes[i];
        node.drawn && node.drawn->broken && screen.places[i].sight == Sight::visible) {
      inspection.report(Rule::broken_image, i, "it did not load");
    }
  }
}

}  // namespace tapsight
