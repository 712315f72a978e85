#include "screen/model/tree.hpp"

#include <utility>

#include "base/text.hpp"

namespace tapsight {
namespace {

void clean_text(std::string& text) {
  if (text.empty()) {
    return;
  }
  const std::string plain = without_glyphs(text);
  if (plain.size() == text.size()) {
    text = normalize_space(plain);
    return;
  }
  // React Native joins a control's texts with commas, so removing an icon glyph leaves a stray comma.
  std::vector<std::string> parts = split(plain, ',');
  std::erase_if(parts, [](const std::string& part) { return normalize_space(part).empty(); });
  text = normalize_space(join(parts, ","));
}

void clean_node(Node& node) {
  if (node.password) {
    node.value = bullets(count_characters(node.value));
  }
  for (std::string* text : {&node.label, &node.drawn_label, &node.text, &node.hint, &node.id, &node.icon}) {
    clean_text(*text);
  }
  std::ranges::for_each(node.options, clean_text);
  if (node.role != Role::text_field) {  // A field's value stays exact, to be compared with what was typed.
    clean_text(node.value);
  }
  if (node.label.empty()) {
    std::swap(node.label, node.text);
  }
  if (node.text == node.label) {
    node.text.clear();
  }
}

}  // namespace

int Tree::add(Node node, int parent) {
  node.parent = parent;
  nodes.push_back(std::move(node));
  return size() - 1;
}

void Tree::finish() {
  clean_text(app);
  for (int i = size() - 1; i >= 0; --i) {
    Node& node = nodes[i];
    clean_node(node);
    node.end = std::max(node.end, i + 1);
    if (node.parent >= 0) {
      nodes[node.parent].end = std::max(nodes[node.parent].end, node.end);
    }
  }
}

std::vector<int> Tree::children(int parent) const {
  std::vector<int> found;
  const int end = parent < 0 ? size() : nodes[parent].end;
  for (int child = parent + 1; child < end; child = nodes[child].end) {
    found.push_back(child);
  }
  return found;
}

Rect slider_track(const Tree& tree, int slider) {
  const Rect& knob = tree.nodes[slider].frame;
  const auto length = [](const Rect& frame) { return std::max(frame.width, frame.height); };
  constexpr double k_max_knob_length = 48;
  if (length(knob) >= knob.short_side() * 2.5 && length(knob) > k_max_knob_length) {
    return knob;
  }
  Rect track = knob;
  for (int node = tree.nodes[slider].parent; node >= 0; node = tree.nodes[node].parent) {
    const Rect& frame = tree.nodes[node].frame;
    // An ancestor that ends at the knob may be only the filled part of the track, so the search continues above it.
    const bool is_long_enough = length(track) >= length(knob) * 2.5;
    const bool ends_at_knob = std::abs(track.right() - knob.centre().x) < 2 || std::abs(track.y - knob.centre().y) < 2;
    if (frame.short_side() > knob.short_side() * 3 ||
        (is_long_enough && !(ends_at_knob && frame.short_side() <= track.short_side() + 2))) {
      break;
    }
    track = frame;
  }
  return length(track) >= length(knob) * 2.5 ? track : knob;
}

}  // namespace tapsight
