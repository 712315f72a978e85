#include "protocols/w3c/w3c_actions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace tapsight {
namespace {

/// A server spreads a move over its whole duration, which would turn a hold before a drag into a slow drag.
constexpr Millis k_max_move_time = 32ms;

struct PointerSource {
  Json actions = Json::array();
  Millis last_lift_time = 0ms;

  void pause(Millis duration) {
    if (duration > 0ms) {
      actions.push_back({{"type", "pause"}, {"duration", duration.count()}});
    }
  }

  void move(Point to, Millis duration) {
    actions.push_back(
        {{"type", "pointerMove"}, {"duration", duration.count()}, {"x", rounded(to.x)}, {"y", rounded(to.y)}});
  }

  void add(const Stroke& stroke) {
    // The first stroke gets no pause, since WebDriverAgent requires a move as the first action.
    if (!actions.empty()) {
      pause(stroke[0].at - last_lift_time);
    }
    move(stroke[0].point, 0ms);
    actions.push_back({{"type", "pointerDown"}, {"button", 0}});
    for (size_t i = 1; i < stroke.size(); ++i) {
      const Millis time = stroke[i].at - stroke[i - 1].at;
      const bool is_still = stroke[i].point == stroke[i - 1].point;
      pause(is_still ? time : time - k_max_move_time);
      if (!is_still) {
        move(stroke[i].point, std::min(time, k_max_move_time));
      }
    }
    actions.push_back({{"type", "pointerUp"}, {"button", 0}});
    last_lift_time = stroke.back().at;
  }
};

Json keyboard_actions(const Json& presses) {
  return {{"actions", Json::array({{{"type", "key"}, {"id", "keyboard"}, {"actions", presses}}})}};
}

}  // namespace

Json w3c_actions(const TouchPath& path) {
  // WebDriver runs the nth action of all sources together, so strokes that do not overlap in time share one source.
  std::vector<PointerSource> sources;
  for (const Stroke& stroke : path.strokes) {
    const auto idle = std::ranges::find_if(
        sources, [&](const PointerSource& source) { return source.last_lift_time < stroke[0].at; });
    (idle != sources.end() ? *idle : sources.emplace_back()).add(stroke);
  }
  Json fingers = Json::array();
  for (const PointerSource& source : sources) {
    fingers.push_back({{"type", "pointer"},
                       {"id", fmt::format("finger{}", fingers.size() + 1)},
                       {"parameters", {{"pointerType", "touch"}}},
                       {"actions", source.actions}});
  }
  return {{"actions", fingers}};
}

Json w3c_typing(std::string_view text) {
  Json presses = Json::array();
  while (!text.empty()) {
    const size_t size = std::max(1, std::countl_one(static_cast<unsigned char>(text[0])));
    for (const char* type : {"keyDown", "keyUp"}) {
      presses.push_back({{"type", type}, {"value", text.substr(0, size)}});
    }
    text.remove_prefix(std::min(size, text.size()));
  }
  return keyboard_actions(presses);
}

Json w3c_chord(const std::vector<std::string>& keys) {
  Json presses = Json::array();
  for (const std::string& key : keys) {
    presses.push_back({{"type", "keyDown"}, {"value", key}});
  }
  std::for_each(keys.rbegin(), keys.rend(), [&](const std::string& key) {
    presses.push_back({{"type", "keyUp"}, {"value", key}});
  });
  return keyboard_actions(presses);
}

}  // namespace tapsight
