#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "picture/image.hpp"
#include "screen/model/screen.hpp"

// The faults that `check` finds on a screen: docs/checking.md.

namespace tapsight {

enum class Rule { contrast, clipped, overlap, overflow, under_bar, small_target, no_name, broken_image, leaked_value };

inline constexpr std::array<std::string_view, 9> k_rule_names = {"contrast", "clipped",      "overlap",
                                                                 "overflow", "under-bar",    "small-target",
                                                                 "no-name",  "broken-image", "leaked-value"};

struct Fault {
  Rule rule = Rule::contrast;
  int node = 0;
  std::string detail;  ///< What was measured, such as `16x16; needs 24x24`.
};

/// `picture` is a screenshot of the whole screen. If it is null, the rules that read pixels are skipped.
std::vector<Fault> find_faults(const Screen& screen, const Image* picture);

/// Whether some text's extent can be found only from a picture.
bool needs_picture_for_layout(const Screen& screen);

/// The fault's `rule`, `label`, `detail` and `frame`, its `element` as the outline names it, and any `ref`.
Json fault_json(const Screen& screen, const Fault& fault);

/// The line that `check` prints for a result of `fault_json`.
std::string fault_line(const Json& fault);

/// Identifies a fault across reads, by its rule and its element.
std::string fault_key(const Json& fault);

}  // namespace tapsight
