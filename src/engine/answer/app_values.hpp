#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/session.hpp"

namespace tapsight {

/// An app's values by name. The members of a nested object have dotted names.
std::map<std::string, Json> flatten_values(const Json& values);

/// `name=value`, safe to print.
std::string value_line(const std::string& name, const Json& value);

/// The `+`, `-` and `~` lines for the values that differ.
std::vector<std::string> changed_values(const Json& before, const Json& now);

struct ScrollOffset {
  std::string name;  ///< `scroll.y` for the main scroller, `scroll@7.x` for another.
  int offset = 0;
  int limit = 0;
};

/// The offsets of the scrollers in view, where the platform gives them. Scrollers get refs as needed.
std::vector<ScrollOffset> scroll_offsets(Session& session, View& view);

}  // namespace tapsight
