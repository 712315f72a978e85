#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "picture/image.hpp"
#include "screen/model/screen.hpp"

// The faults that `check` finds on a screen: docs/checking.md.

namespace tapsight {

enum class Rule {
  contrast,
  clipped,
  overlap,
  overflow,
  under_bar,
  small_target,
  no_name,
  broken_image,
  leaked_value,
  covered,
  blank,
  error_page,
  exception,
};

inline constexpr auto k_rule_names = std::to_array<std::string_view>(
    {"contrast", "clipped", "overlap", "overflow", "under-bar", "small-target", "no-name", "broken-image",
     "leaked-value", "covered", "blank", "error-page", "exception"});

inline std::string_view rule_name(Rule rule) {
  return k_rule_names.at(static_cast<size_t>(rule));
}

struct Fault {
  Rule rule = Rule::contrast;
  int node = 0;
  std::string detail;      ///< What was measured, such as `16x16; needs 24x24`.
  bool is_advice = false;  ///< The screen works, but is less accessible than it should be.
};

/// `picture` is a screenshot of the whole screen. If it is null, the rules that read pixels are skipped.
std::vector<Fault> find_faults(const Screen& screen, const Image* picture);

/// Whether the screen scrolls to content that the platform does not describe in full.
bool has_unread_content(const Screen& screen);

/// Whether some text's extent can be found only from a picture.
bool needs_picture_for_layout(const Screen& screen);

/// The fault's `rule`, `label`, `detail` and `frame`, its `element` as the outline names it, and any `ref` and
/// `advice`.
Json fault_json(const Screen& screen, const Fault& fault);

/// The line that `check` prints for a result of `fault_json`.
std::string fault_line(const Json& fault);

/// Identifies a fault across reads, by its rule and its element.
std::string fault_key(const Json& fault);

}  // namespace tapsight
