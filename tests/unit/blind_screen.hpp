#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include "dumps/ios.hpp"
#include "engine/recover/recovery.hpp"

namespace tapsight {

/// What a hit test gives at a point where there is no element.
enum class Blank { nothing, container, application };

/// A screen whose tree leaves out some of what its hit tests find.
struct BlindScreen {
  explicit BlindScreen(Screen truth, Blank blank = Blank::nothing)
      : whole(std::move(truth)), blank(blank), missing(whole.tree.nodes.size()) {}

  Screen whole;
  Blank blank;
  std::vector<bool> missing;  ///< For each node.

  void remove(int node) { std::fill(missing.begin() + node, missing.begin() + whole.tree.nodes[node].end, true); }

  void empty(int container) {
    std::ranges::for_each(whole.tree.children(container), [&](int child) { remove(child); });
  }

  /// Empties each bar with a chance of 1 in 2 and each other container around several lines with 1 in 10, and removes
  /// each control with 1 in 7.
  void hide_at_random(std::mt19937& random) {
    for (int i = 1; i < whole.tree.size(); ++i) {
      const Node& node = whole.tree.nodes[i];
      const Entry* entry = whole.entry_of(i);
      if (entry != nullptr && is_control(entry->role)) {
        if (random() % 7 == 0) {
          remove(i);
        }
      } else if (node.role == Role::bar ? random() % 2 == 0 : whole.tree.children(i).size() > 1 && random() % 10 == 0) {
        empty(i);
      }
    }
  }

  Tree tree() const {
    Tree cut = whole.tree;
    cut.nodes.clear();
    std::vector<int> now(missing.size(), -1);
    for (int i = 0; i < whole.tree.size(); ++i) {
      if (Node node = whole.tree.nodes[i]; !missing[i]) {
        const int parent = node.parent < 0 ? -1 : now[node.parent];
        node.end = 0;
        now[i] = cut.add(std::move(node), parent);
      }
    }
    cut.finish();
    return cut;
  }

  /// The smallest control there, or else the smallest other thing that has a line.
  const Entry* entry_at(Point point) const {
    const auto rank = [&](const Entry& entry) {
      return std::pair(!is_control(entry.role), whole.node(entry).frame.area());
    };
    const Entry* best = nullptr;
    for (const Entry& entry : whole.entries) {
      if (whole.visible(entry) && whole.place(entry).cover.empty() && whole.place(entry).visible.contains(point) &&
          (best == nullptr || rank(entry) <= rank(*best))) {
        best = &entry;
      }
    }
    return best;
  }

  /// Its frame is off by a third of a point, as a real one may be.
  std::optional<Node> hit(Point point) const {
    const Entry* entry = entry_at(point);
    if (entry == nullptr && blank == Blank::nothing) {
      return std::nullopt;
    }
    int index = entry == nullptr ? 0 : entry->node;
    for (int i = 0; entry == nullptr && blank == Blank::container && i < whole.tree.size(); ++i) {
      const Node& node = whole.tree.nodes[i];
      if (!missing[i] && node.role >= Role::list && whole.places[i].visible.contains(point) &&
          node.frame.area() <= whole.tree.nodes[index].frame.area()) {
        index = i;
      }
    }
    Node node = whole.tree.nodes[index];
    node.frame = node.frame.moved({1.0 / 3, -1.0 / 3});
    return node;
  }

  HitTest hit_test() const {
    return [this](Point point) -> Result<std::optional<Node>> { return hit(point); };
  }

  /// The controls that the tree lacks, of which a touch can reach 14 units each way.
  std::vector<const Node*> hidden_controls() const {
    std::vector<const Node*> hidden;
    for (const Entry& entry : whole.entries) {
      if (missing[entry.node] && is_control(entry.role) && whole.place(entry).visible.short_side() >= 14 &&
          entry_at(entry.tap) == &entry) {
        hidden.push_back(&whole.node(entry));
      }
    }
    return hidden;
  }
};

/// Two bars around a list of rows, rows with a switch, and lines of tiles.
inline Tree generated_tree(std::mt19937& random) {
  Tree tree{.conventions = k_ios_conventions, .app = "Test", .screen = {0, 0, 402, 874}};
  const auto between = [&](int least, int most) { return least + static_cast<int>(random() % (most - least + 1)); };
  const auto add = [&](Role role, const Rect& frame, int parent) {
    return tree.add({.role = role, .frame = frame, .label = "Item " + std::to_string(tree.size())}, parent);
  };
  const auto add_line = [&](Role role, const Rect& line, int count, double gap, int parent) {
    for (int i = 0; i < count; ++i) {
      add(role, {line.x + line.width / count * i + gap / 2, line.y, line.width / count - gap, line.height}, parent);
    }
  };
  tree.add({.role = Role::window, .frame = tree.screen}, -1);
  const int top = tree.add({.role = Role::bar, .frame = {0, 62, 402, 56}, .occludes = true}, 0);
  add(Role::button, {8, 72, static_cast<double>(between(30, 70)), 36}, top);
  add(Role::heading, {161, 80, 80, 20}, top);
  add_line(Role::button, {306, 72, 88, 36}, between(1, 2), 8, top);
  const int list = tree.add({.role = Role::list, .frame = {0, 118, 402, 673}, .scrollable = true}, 0);
  for (int y = 118 + between(0, 30); y < 720;) {
    const Rect line{16, static_cast<double>(y), 370, static_cast<double>(between(44, 70))};
    if (const int kind = between(0, 3); kind == 0) {
      add_line(Role::button, line, between(2, 6), between(0, 16), list);
    } else if (const int row = add(Role::cell, line, list); kind == 1) {
      add(Role::switch_, {315, line.centre().y - 15, 51, 31}, row);
    }
    y += rounded(line.height) + (between(0, 2) == 0 ? between(8, 40) : 0);
  }
  const int tabs = tree.add({.role = Role::bar, .frame = {0, 791, 402, 83}, .occludes = true}, 0);
  add_line(Role::tab, {0, 792, 402, 48}, between(2, 5), 4, tabs);
  tree.finish();
  return tree;
}

inline int copies_in(const std::vector<Node>& nodes, const Node& wanted) {
  return static_cast<int>(std::ranges::count_if(nodes, [&](const Node& node) {
    return node.role == wanted.role && node.label == wanted.label &&
           (node.frame.origin() - wanted.frame.origin()).length() < 1 &&
           std::abs(node.frame.width - wanted.frame.width) + std::abs(node.frame.height - wanted.frame.height) < 1;
  }));
}

/// How many recovered nodes repeat another node.
inline int duplicates_in(const std::vector<Node>& nodes) {
  return static_cast<int>(
      std::ranges::count_if(nodes, [&](const Node& node) { return node.recovered && copies_in(nodes, node) > 1; }));
}

}  // namespace tapsight
