#include "screen/identity/line.hpp"

#include <re2/re2.h>

namespace tapsight {

Line line_of(const Screen& screen, const Entry& entry) {
  const Node& node = screen.node(entry);
  Line line{.uid = entry.uid,
            .texts = {screen.label_or_hint(entry)},
            .checked = node.checked,
            .expanded = node.expanded,
            .icon = entry.label.empty() ? entry.icon : entry.state_icon,
            .ticking = entry.ticking};
  line.texts.insert(line.texts.end(), entry.texts.begin(), entry.texts.end());
  line.texts.push_back(node.value);
  std::erase(line.texts, "");
  return line;
}

WordsAndNumbers split_numbers(const Line& line) {
  static const RE2 next_number(R"((?s)(.*?)((?:[▲▼△▽↑↓]\s?)?[-+−]?\p{Nd}(?:[\p{Nd}.,:]*\p{Nd})?))");
  WordsAndNumbers parts;
  for (const std::string& text : line.texts) {
    re2::StringPiece rest(text);
    for (std::string before, number; RE2::Consume(&rest, next_number, &before, &number);) {
      parts.words += before + '\x01';
      parts.numbers.push_back(number);
    }
    parts.words.append(rest.data(), rest.size()).append("\n");
  }
  return parts;
}

}  // namespace tapsight
