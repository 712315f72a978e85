#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "base/json.hpp"
#include "screen/model/screen.hpp"

namespace tapsight {

/// How Appium or Selenium would find a node. Only locators that match exactly one node are returned.
class Locators {
 public:
  explicit Locators(const Screen& screen);

  /// The node's locators as `{by, value}` objects, in order of preference. One of them is `tap_point`.
  Json of(int node, Point tap_point) const;

 private:
  std::vector<std::string> candidate_xpaths(const Node& node) const;
  std::string xpath_of(int node) const;
  bool is_unique(const std::string& key) const;

  const Screen& m_screen;
  std::unordered_map<std::string, int> m_match_counts;  ///< Matches per path, id, accessibility id and link text.
  std::vector<int> m_match_indexes;  ///< For each node, its 1-based position among the matches of its XPath.
};

}  // namespace tapsight
