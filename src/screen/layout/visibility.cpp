#include "screen/layout/visibility.hpp"

#include "base/text.hpp"

namespace tapsight {
namespace {

/// A visible part thinner than this is too small to read or touch.
constexpr double k_min_visible_thickness = 2;

/// Real screens have a handful of each kind of cover. The limit keeps a pathological tree from taking quadratic time.
constexpr size_t k_max_covers = 32;

bool is_sliver(const Rect& part, const Rect& whole) {
  return part.empty() || (part.short_side() < k_min_visible_thickness && part != whole);
}

std::string cover_name(const Node& node) {
  if (node.role == Role::keyboard) {
    return "the keyboard";
  }
  const std::string& name = node.label.empty() ? node.id : node.label;
  const std::string_view role = node.role == Role::group ? "panel" : role_name(node.role);
  return name.empty() ? fmt::format("a {}", role) : fmt::format("{} {}", role, quote(cut(name, 30)));
}

/// Bars cover scrolling content regardless of tree order. Other occluders cover the nodes before them.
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
  for (int i = 0; i < tree.size() && occluders.size() < k_max_covers; ++i) {
    if (tree.nodes[i].occludes && places[i].is_visible()) {
      occluders.push_back(i);
    }
  }
  for (int i = 0; i < tree.size(); ++i) {
    Place& place = places[i];
    if (!place.is_visible()) {
      continue;
    }
    std::vector<Rect> holes;
    int top = -1;
    for (const int occluder : occluders) {
      // A page's hit tests already account for its own overlays, but not for native windows over its WebView.
      const bool is_already_measured = tree.nodes[i].measured && tree.nodes[occluder].measured;
      if (!is_already_measured && tree.nodes[occluder].frame.overlaps(place.visible) &&
          occludes_node(tree, places, occluder, i)) {
        holes.push_back(tree.nodes[occluder].frame);
        top = occluder;
      }
    }
    if (top >= 0) {
      place.visible = largest_free_part(place.visible, holes);
      if (is_sliver(place.visible, tree.nodes[i].frame)) {
        place.visibility = Visibility::covered;
        place.cover = cover_name(tree.nodes[top]);
        place.under_keyboard = tree.nodes[top].role == Role::keyboard;
      }
    }
  }
}

/// A large touchable panel intercepts touches meant for anything drawn before it. The tree does not say whether the
/// panel is transparent, so the elements beneath stay in the outline.
void mark_intercepted(const Tree& tree, std::vector<Place>& places) {
  size_t panels = 0;
  for (int panel = tree.size() - 1; panel >= 0 && panels < k_max_covers; --panel) {
    const Node& node = tree.nodes[panel];
    const Rect area = places[panel].visible;
    if (!node.clickable || node.measured || places[panel].scroller >= 0 || area.area() < tree.screen.area() / 2) {
      continue;
    }
    ++panels;
    // Only large subtrees are assumed to be beneath the panel, since Android's elevation may raise a single button.
    for (int layer = 0; layer < panel; ++layer) {
      const Rect& part = places[layer].visible;
      if (tree.contains(layer, panel)) {
        continue;
      }
      const int end = tree.nodes[layer].end;
      for (int i = layer; i < end && part.area() >= area.area() / 2; ++i) {
        if (places[i].is_visible() && area.intersect(places[i].visible) == places[i].visible) {
          places[i].cover = cover_name(node);
        }
      }
      layer = end - 1;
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
    const bool root = node.parent < 0;
    const Rect clip = root ? tree.screen : clips[node.parent];
    int scroller = -1;
    if (!root) {
      scroller = tree.nodes[node.parent].scrollable ? node.parent : places[node.parent].scroller;
    }
    places[i] = clip_node(node, clip, scroller);
    if (places[i].is_hidden() && !root && places[node.parent].is_offscreen()) {
      places[i].visibility = Visibility::offscreen;  // iOS makes up the frames inside offscreen rows.
    }
    const bool clips_children = node.scrollable || node.role == Role::scroll || node.role == Role::web_view;
    clips[i] = clips_children && !node.frame.empty() ? clip.intersect(node.frame) : clip;
  }
  subtract_occluders(tree, places);
  mark_intercepted(tree, places);
  return places;
}

}  // namespace tapsight
