#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "dumps/android.hpp"
#include "dumps/ios.hpp"
#include "screen/identity/identities.hpp"
#include "screen/render/outline.hpp"

namespace tapsight {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

inline constexpr Rect k_test_screen{0, 0, 400, 800};

inline Tree blank_tree(const Conventions& conventions = k_ios_conventions) {
  Tree tree{.conventions = conventions, .app = "Test", .screen = k_test_screen};
  tree.add({.frame = k_test_screen}, -1);
  return tree;
}

inline Screen screen_of(Tree tree) {
  tree.finish();
  return build_screen(std::move(tree));
}

inline Screen identified(Tree tree, Identities& identities) {
  Screen screen = screen_of(std::move(tree));
  identities.identify(screen);
  identities.assign_refs(screen, {});
  return screen;
}

inline std::string outline_of(Tree tree, const OutlineOptions& options = {}) {
  Identities identities;
  return render_outline(identified(std::move(tree), identities), options);
}

/// A native list that shows only the rows in view, each with a name and a button. Row objects are recycled by their
/// place on screen, and the tree gives no offset.
inline Tree list_tree(const std::vector<std::string>& names, double offset) {
  Tree tree = blank_tree(k_android_conventions);
  tree.pixels_per_unit = 2;
  tree.conventions.in_pixels = false;
  const int list =
      tree.add({.role = Role::list, .frame = {0, 120, 400, 560}, .handle = 1, .scrollable = true, .recycles = true}, 0);
  uint64_t handle = 10;
  for (size_t i = 0; i < names.size(); ++i) {
    const Rect whole{0, 120 + 80 * static_cast<double>(i) - offset, 400, 80};
    if (const Rect frame = whole.intersect(tree.nodes[list].frame); !frame.empty()) {
      const int row = tree.add({.frame = frame, .handle = ++handle, .clickable = true}, list);
      tree.add({.role = Role::text, .frame = {10, frame.y, 200, frame.height}, .label = names[i], .handle = ++handle},
               row);
      tree.add({.role = Role::button, .frame = {320, frame.y, 70, frame.height}, .label = "Delete", .handle = ++handle},
               row);
    }
  }
  return tree;
}

inline std::vector<std::string> contact_names(int count) {
  std::vector<std::string> names;
  names.reserve(count);
  for (int i = 0; i < count; ++i) {
    names.push_back("Contact " + std::to_string(i));
  }
  return names;
}

}  // namespace tapsight
