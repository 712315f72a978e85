#include "screen/layout/visibility.hpp"

#include "base/text.hpp"

namespace tapsight {
namespace {

/// A visible part thinner than this is too small to read or touch.
constexpr double k_min_visible_thickness = 2;

/// An occluder is a bar, keyboard, window or panel that covers other nodes. Real screens have only a few, and the limit
/// keeps a pathological tree from taking quadratic time.
constexpr size_t k_max_occluders = 32;

bool is_sliver(const Rect& part, const Rect& whole) {
  return part.empty() || (part.short_side() < k_min_visible_thickness && part != whole);
}

std::string occluder_name(const Node& node) {
  if (node.role == Role::keyboard) {
    return "the keyboard";
  }
  const std::string& name = node.label.empty() ? node.id : node.label;
  const std::string_view role = node.role == Role::group ? "panel" : role_name(node.role);
  return name.empty() ? fmt::format("a {}", role) : fmt::format("{} {}", role, quote(cut(name, 30)));
}

/// A bar occludes scrolling content regardless of tree order. Any other occluder hides only the nodes before it.
bool occludes_node(const Tree& tree, const std::vector<Place>& places, int occluder, int node) {
  if (tree.contains(occluder, node) || tree.contains(node, occluder)) {
    return false;
  }
  if (tree.nodes[occluder].role == Role::bar) {
    const int scroller = places[node].scroller;
    return scroller >= 0 && !tree.contains(scroller, occluder) &&
           tree.nodes[scroller].frame.area() > tree.nodes[occluder].frame.area();
  }
  return occluder > node;
}

void subtract_occluders(const Tree& tree, std::vector<Place>& places) {
  std::vector<int> occluders;
  for (int i = 0; i < tree.size() && occluders.size() < k_max_occluders; ++i) {
    if (tree.nodes[i].occludes && places[i].is_visible()) {
      occluders.push_back(i);
    }
  }
  for (int i = 0; i < tree.size(); ++i) {
    Place& place = places[i];
    if (!place.is_visible()) {
      continue;
    }
    std::vector<Rect> occluded_areas;
    int topmost = -1;
    for (const int occluder : occluders) {
      // A page's hit tests already account for its own overlays, but not for native windows over its WebView.
      const bool is_already_measured = tree.nodes[i].measured && tree.nodes[occluder].measured;
      if (!is_already_measured && tree.nodes[occluder].frame.overlaps(place.visible) &&
          occludes_node(tree, places, occluder, i)) {
        occluded_areas.push_back(tree.nodes[occluder].frame);
        topmost = occluder;
      }
    }
    if (topmost >= 0) {
      place.visible = largest_free_part(place.visible, occluded_areas);
      if (is_sliver(place.visible, tree.nodes[i].frame)) {
        place.visibility = Visibility::covered;
        place.cover = occluder_name(tree.nodes[topmost]);
        place.under_keyboard = tree.nodes[topmost].role == Role::keyboard;
      }
    }
  }
}

/// A large touchable panel intercepts touches meant for anything drawn before it. The tree does not say whether the
/// panel is transparent, so the elements beneath stay in the outline.
void mark_intercepted(const Tree& tree, std::vector<Place>& places) {
  size_t panels = 0;
  for (int panel = tree.size() - 1; panel >= 0 && panels < k_max_occluders; --panel) {
    const Node& node = tree.nodes[panel];
    const Rect area = places[panel].visible;
    if (!node.clickable || node.measured || places[panel].scroller >= 0 || area.area() < tree.screen.area() / 2) {
      continue;
    }
    ++panels;
    // Of the subtrees before the panel, only large ones are assumed to be beneath it. A single button may be drawn
    // above the panel by Android's elevation.
    for (int subtree = 0; subtree < panel; ++subtree) {
      const Rect& part = places[subtree].visible;
      if (tree.contains(subtree, panel)) {
        continue;
      }
      const int end = tree.nodes[subtree].end;
      for (int i = subtree; i < end && part.area() >= area.area() / 2; ++i) {
        if (places[i].is_visible() && area.intersect(places[i].visible) == places[i].visible) {
          places[i].cover = occluder_name(node);
        }
      }
      subtree = end - 1;
    }
  }
}

Place clip_node(const Node& node, const Rect& clip, int scroller) {
  Place place{.visible = node.measured ? node.measured->visible : node.frame.intersect(clip), .scroller = scroller};
  if (node.measured) {
    place.cover = node.measured->cover;
  }
  if (!node.hidden && !is_sliver(place.visible, node.frame)) {
    place.visibility = Visibility::visible;
    return place;
  }
  if (!place.cover.empty()) {
    place.visibility = Visibility::covered;
  } else if (is_sliver(place.visible, node.frame) && (scroller >= 0 || !node.frame.empty())) {
    place.visibility = Visibility::offscreen;
  }
  place.visible = {};
  return place;
}

}  // namespace

std::vector<Place> compute_places(const Tree& tree) {
  std::vector<Place> places(tree.nodes.size());
  std::vector<Rect> clips(tree.nodes.size());  // The clip rectangle for each node's children.
  for (int i = 0; i < tree.size(); ++i) {
    const Node& node = tree.nodes[i];
    const bool is_root = node.parent < 0;
    const Rect clip = is_root ? tree.screen : clips[node.parent];
    int scroller = -1;
    if (!is_root) {
      scroller = tree.nodes[node.parent].scrollable ? node.parent : places[node.parent].scroller;
    }
    places[i] = clip_node(node, clip, scroller);
    if (places[i].is_hidden() && !is_root && places[node.parent].is_offscreen()) {
      places[i].visibility = Visibility::offscreen;  // iOS reports false frames inside offscreen rows.
    }
    const bool clips_children = node.scrollable || node.role == Role::scroll || node.role == Role::web_view;
    clips[i] = clips_children && !node.frame.empty() ? clip.intersect(node.frame) : clip;
  }
  subtract_occluders(tree, places);
  mark_intercepted(tree, places);
  return places;
}

}  // namespace tapsight
