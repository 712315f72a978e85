#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "base/json.hpp"
#include "screen/screen.hpp"

namespace tapsight {

/// How Appium or Selenium would find a node. A locator that fits a second node is never given.
class Locators {
 public:
  explicit Locators(const Screen& screen);

  /// `{by, value}` objects, best first. `tap` is where a touch should go.
  Json of(int node, Point tap) const;

 private:
  std::vector<std::string> paths_to(const Node& node) const;
  std::string xpath_of(int node) const;
  bool is_alone(const std::string& key) const;

  const Screen& m_screen;
  std::unordered_map<std::string, int> m_uses;  ///< Of each path, id, accessibility id and link text.
  std::vector<int> m_places;                    ///< By node: its place, from 1, among those on its narrowest path.
};

}  // namespace tapsight
