#include "screen/layout/entry_texts.hpp"

#include <cctype>

#include "base/text.hpp"

namespace tapsight {
namespace {

/// Where `part` is in `whole` as whole words and whole numbers: "2" is not in "2.5", nor "50" in "-50".
size_t find_phrase(std::string_view whole, std::string_view part) {
  const auto at = [&](size_t index) { return static_cast<unsigned char>(index < whole.size() ? whole[index] : ' '); };
  const auto is_separator = [](unsigned char c) { return c == '.' || c == ',' || c == ':'; };
  for (size_t start = whole.find(part); start != std::string_view::npos; start = whole.find(part, start + 1)) {
    const size_t end = start + part.size();
    const bool is_signed = at(start - 1) == '-' && std::isalnum(at(start - 2)) == 0;
    const bool is_inside_number =
        (std::isdigit(at(start)) != 0 &&
         (is_signed || (is_separator(at(start - 1)) && std::isdigit(at(start - 2)) != 0))) ||
        (std::isdigit(at(end - 1)) != 0 && is_separator(at(end)) && std::isdigit(at(end + 1)) != 0);
    if (std::isalnum(at(start - 1)) == 0 && std::isalnum(at(end)) == 0 && !is_inside_number) {
      return start;
    }
  }
  return std::string_view::npos;
}

bool label_is_drawn(const Node& node) {
  return (node.role == Role::text || node.role == Role::heading) && node.text.empty();
}

}  // namespace

bool EntryTexts::try_absorb(const Tree& tree, const Piece& piece) {
  const Rect& frame = tree.nodes[piece.node].frame;
  for (Piece& earlier : m_pieces) {
    const bool is_in_same_place = tree.nodes[earlier.node].frame.contains(frame.centre());
    if (earlier.text == piece.text && (!piece.is_drawn || (earlier.is_drawn && is_in_same_place))) {
      return true;
    }
    if (!piece.is_drawn && !earlier.unmatched.empty() &&
        find_phrase(cut(earlier.text, k_max_printed_length), piece.text) != std::string::npos) {
      return true;
    }
    if (const size_t at = find_phrase(earlier.unmatched, piece.text);
        at != std::string::npos && (!earlier.is_drawn || tree.contains(earlier.node, piece.node))) {
      earlier.unmatched.replace(at, piece.text.size(), "\n");
      m_pieces.push_back({piece.text, "", piece.node, true});
      return true;
    }
  }
  return false;
}

bool EntryTexts::try_absorb(const Tree& tree, int node) {
  return try_absorb(tree, {fold_case(tree.nodes[node].label), "", node, label_is_drawn(tree.nodes[node])});
}

void EntryTexts::add(Entry& entry, const Tree& tree, int node) {
  const Node& source = tree.nodes[node];
  for (const std::string* text : {&source.label, &source.text}) {
    if (text->empty()) {
      continue;
    }
    Piece piece{fold_case(*text), "", node, text == &source.text || label_is_drawn(source)};
    if (try_absorb(tree, piece)) {
      if (*text != entry.label) {
        entry.absorbed_texts.push_back(*text);
      }
      continue;
    }
    piece.unmatched = text->size() <= k_max_printed_length ? piece.text : fold_case(cut(*text, k_max_printed_length));
    m_pieces.push_back(std::move(piece));
    entry.text_nodes.push_back(node);
    // Every file input draws the same words, so they do not name it. It can still take a caption as its label.
    const bool is_browsers_text = tree.nodes[entry.node].is_file_input && source.is_file_input && node != entry.node;
    if (entry.label.empty() && !is_browsers_text) {
      entry.label = *text;
    } else {
      entry.texts.push_back(*text);
      entry.text_nodes.resize(1 + entry.texts.size(), node);
    }
  }
}

}  // namespace tapsight
