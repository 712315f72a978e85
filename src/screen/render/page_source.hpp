#pragma once

#include <string>
#include <vector>

#include "base/result.hpp"
#include "screen/model/tree.hpp"

// Writes a tree as Appium's page source XML, and evaluates XPath against that XML.

namespace tapsight {

std::string page_source(const Tree& tree);

Result<> check_xpath(const std::string& xpath);

/// The native nodes that a validated XPath selects. A web page evaluates XPath itself: see `Node::css_match`.
std::vector<int> nodes_at_xpath(const Tree& tree, const std::string& xpath);

/// Quotes a text for XPath. XPath has no escapes, so a text with both kinds of quote becomes a `concat` call.
std::string xpath_literal(std::string_view text);

/// Sorts nodes into the order that they had in the platform's own tree.
std::vector<int> source_order(const Tree& tree, std::vector<int> nodes);

}  // namespace tapsight
