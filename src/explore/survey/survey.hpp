#pragma once

#include <set>

#include "base/json.hpp"
#include "screen/query/target.hpp"

// One look at a screen, reduced to its structure and to what can be done on it.

namespace tapsight {

/// Something that `explore` can do on a screen.
struct ScreenChoice {
  enum class Kind { link, row, navigation, button, form, toggle, leave, scroll };

  /// Why a choice is not tried.
  enum class Skip { none, avoided, signs_out, outside, alike, refused, unreachable, known };

  std::string key;    ///< Tells it from the screen's other choices. A link's is the same on every screen.
  std::string group;  ///< Choices of one group, such as the rows of a list, tend to lead to the same screen.
  std::string route;  ///< Where a link leads.
  std::string label;
  Kind kind = Kind::button;
  Skip skip = Skip::none;
  bool is_data_row = false;  ///< It is in a row of a long list.
};

struct Survey {
  std::string page;  ///< The address, or the app's id.
  std::string name;
  std::string route;               ///< The page's route, or the activity. Empty if the platform tells neither.
  std::string layer;               ///< Names the selected tabs, and says whether a dialog is in front.
  std::set<std::string> controls;  ///< Without the rows' texts, and without digits.
  std::set<std::string> menu;      ///< The rows that are only a few words.
  std::set<std::string> headings;
  uint64_t shape = 0;    ///< A hash of the order of the roles.
  uint64_t content = 0;  ///< A hash of all texts, without their digits.
  std::vector<ScreenChoice> choices;
  bool is_scrolled = false;  ///< A native list is not at its top.
  bool is_outside = false;   ///< It is not the app's screen.

  // Since the previous survey.
  Json faults = Json::array();  ///< Exceptions, and those of the screen as a whole.
  std::vector<std::string> held_requests;

  const ScreenChoice* choice(const std::string& key) const;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScreenChoice, key, group, route, label, kind, skip, is_data_row)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Survey, page, name, route, layer, controls, menu, headings, shape, content, choices,
                                   is_scrolled, is_outside, faults, held_requests)

inline constexpr const char* k_scroll_down_step = "scroll down";

/// The screen must have been read whole. `activity` is empty unless it is known.
Survey survey_of(const Screen& screen, const std::string& activity, const std::vector<Target>& avoided);

/// The steps that make the choice with this key, as lines of a flow. Empty if the screen does not offer it, or if it
/// has no name. With `has_scrolled`, the first step scrolls to it.
std::vector<std::string> steps_for(const Screen& screen, const std::string& key, const std::vector<Target>& avoided,
                                   bool has_scrolled);

}  // namespace tapsight
