#include <re2/re2.h>

#include "base/text.hpp"
#include "inspect/rules.hpp"

namespace tapsight {
namespace {

/// WCAG's minimum. Apple's and Google's guidelines ask for 44 and 48, but most of their own apps miss those.
constexpr double k_min_target_size = 24;
/// Each text is compared with at most this many of those that begin below its top and above its bottom.
constexpr size_t k_max_compared_texts = 400;
constexpr size_t k_max_badge_length = 3;

/// A line's box without the spacing above and below its letters.
Rect letter_box(const Rect& line) {
  return {line.x, line.y + line.height * 0.2, line.width, line.height * 0.6};
}

/// Whether a control that shows the rest of a text, such as "Read more", comes just below the cut.
bool has_more_button(const Screen& screen, const Rect& cut) {
  constexpr double k_max_gap = 60;
  static const RE2 more(R"((?i)\PL*(?:(?:read|show|see|view) )?more\PL*)");
  return std::ranges::any_of(screen.entries, [&](const Entry& entry) {
    const Node& node = screen.node(entry);
    return is_control(entry.role) && std::abs(node.frame.y - cut.bottom()) < k_max_gap && node.frame.x < cut.right() &&
           node.frame.right() > cut.x && entry.role != Role::select &&
           (node.expanded == Tristate::no || RE2::FullMatch(entry.label, more));
  });
}

void check_cut_text(Inspection& inspection, int index) {
  const Drawn& drawn = *inspection.tree.nodes[index].drawn;
  double cut_width = 0;
  double cut_height = 0;
  for (const Rect& line : drawn.lines) {
    const Rect letters = letter_box(line);
    cut_width = std::max({cut_width, drawn.cut->x - letters.x, letters.right() - drawn.cut->right()});
    cut_height = std::max({cut_height, drawn.cut->y - letters.y, letters.bottom() - drawn.cut->bottom()});
  }
  const Rect& screen = inspection.tree.screen;
  if (cut_width > drawn.font_size / 4 && drawn.cut->x <= screen.x && drawn.cut->right() >= screen.right()) {
    inspection.report(Rule::overflow, index, fmt::format("it runs {} past the side of the screen", rounded(cut_width)));
  } else if (cut_width > drawn.font_size / 4 || (cut_height > 1 && !has_more_button(inspection.screen, *drawn.cut))) {
    inspection.report(Rule::clipped, index,
                      fmt::format("{} of its {} is cut off", rounded(std::max(cut_width, cut_height)),
                                  cut_width > cut_height ? "width" : "height"));
  }
}

/// How far two of a page's texts overlap; 0 if they do not, or if the overlap is intended.
double overlap_width(const Drawn& a, const Drawn& b) {
  const auto [small, large] = std::minmax(a.font_size, b.font_size);
  const bool is_watermark = large > small * 4 && (a.decorative || b.decorative);
  double widest = 0;
  for (const Rect& line_a : a.lines) {
    for (const Rect& line_b : b.lines) {
      const Rect overlap = letter_box(line_a).intersect(letter_box(line_b)).intersect(a.shown).intersect(b.shown);
      widest = overlap.height > 1.5 ? std::max(widest, overlap.width) : widest;
    }
  }
  return a.surface == b.surface && widest > small / 3 && !is_watermark ? widest : 0;
}

double overlap_width(const Node& a, const Node& b) {
  if (a.drawn && b.drawn) {
    return overlap_width(*a.drawn, *b.drawn);
  }
  // A native frame may be far larger than its text, like a title that spans a bar, so only similar frames are compared.
  const Rect overlap = a.frame.intersect(b.frame);
  const auto [smaller, larger] = std::minmax({a.frame.area(), b.frame.area()});
  const bool is_badge =
      std::min(count_characters(drawn_text(a)), count_characters(drawn_text(b))) <= k_max_badge_length;
  const bool comparable = a.parent == b.parent && !a.touchable() && !b.touchable() && !is_badge && smaller * 3 > larger;
  const bool overlaps =
      overlap.height > std::min(a.frame.height, b.frame.height) * 0.45 && overlap.area() > smaller * 0.3;
  return comparable && overlaps ? overlap.width : 0;
}

/// The node's frame, extended by any text that overflows it.
Rect drawn_extent(const Node& node) {
  Rect extent = node.frame;
  for (const Rect& line : node.drawn && !node.drawn->cut ? node.drawn->lines : std::vector<Rect>()) {
    extent = extent.unite(line);
  }
  return extent;
}

void check_overlaps(Inspection& inspection) {
  const Tree& tree = inspection.tree;
  std::vector<std::pair<Rect, int>> texts;
  texts.reserve(inspection.texts.size());
  for (const int index : inspection.texts) {
    texts.emplace_back(drawn_extent(tree.nodes[index]), index);
  }
  std::ranges::stable_sort(texts, {}, [](const auto& text) { return text.first.y; });
  for (size_t i = 0; i < texts.size(); ++i) {
    const size_t end = std::min(texts.size(), i + k_max_compared_texts);
    for (size_t k = i + 1; k < end && texts[k].first.y < texts[i].first.bottom(); ++k) {
      const auto [first, second] = std::minmax(texts[i].second, texts[k].second);
      const std::string& words = drawn_text(tree.nodes[first]);
      if (tree.contains(first, second) || words == drawn_text(tree.nodes[second])) {
        continue;
      }
      if (const double width = overlap_width(tree.nodes[first], tree.nodes[second]); width > 0) {
        inspection.report(
            Rule::overlap, second,
            fmt::format("it lies on {} for {} of its width", quote(cut(words, 40)), rounded(width / inspection.unit)));
      }
    }
  }
}

void check_hidden_texts(Inspection& inspection) {
  for (int i = 0; i < inspection.tree.size(); ++i) {
    const Node& node = inspection.tree.nodes[i];
    const bool is_covered = inspection.screen.places[i].visibility == Visibility::covered;
    if (node.drawn && node.drawn->hidden_width > 0 && !node.drawn->decorative &&
        (inspection.is_reachable[i] || (is_covered && !node.measured->is_behind_screen)) &&
        !alphanumerics(drawn_text(node)).empty()) {
      inspection.report(Rule::covered, i,
                        fmt::format("{} of its width is under something opaque", rounded(node.drawn->hidden_width)));
    }
  }
}

/// How far a box extends past the left or right side of the screen.
double side_overhang(const Rect& screen, const Rect& box) {
  return std::max(screen.x - box.x, box.right() - screen.right());
}

/// Reports a page or a main list that scrolls sideways, which is seldom intended. Returns whether there is one.
bool check_sideways_page(Inspection& inspection) {
  const Tree& tree = inspection.tree;
  for (int i = 0; i < tree.size(); ++i) {
    const Node& page = tree.nodes[i];
    const bool is_page =
        page.position && page.frame.width > tree.screen.width * 0.95 && page.frame.height > tree.screen.height * 0.6;
    // A pager scrolls sideways on purpose. It is recognised by being a whole number of screens wide.
    if (!is_page || page.position->limit.x <= 2 ||
        std::abs(std::remainder(page.position->limit.x, page.frame.width)) <= 2 ||
        !inspection.screen.places[i].is_visible()) {
      continue;
    }
    int widest = i;
    for (int inner = i + 1; inner < page.end; ++inner) {
      const auto overhang_of = [&](int node) { return side_overhang(tree.screen, drawn_extent(tree.nodes[node])); };
      const bool is_named = !tree.nodes[inner].label.empty() || tree.nodes[inner].touchable();
      if (is_named && inspection.screen.places[inner].scroller == i &&
          overhang_of(inner) > std::max(2.0, overhang_of(widest))) {
        widest = inner;
      }
    }
    inspection.report(Rule::overflow, widest,
                      fmt::format("the page scrolls sideways by {}", rounded(page.position->limit.x)));
    return true;
  }
  return false;
}

/// Whether the node is meant to extend past the screen's side, as a carousel's card or a swiped row does.
bool is_in_carousel(const Screen& screen, int index) {
  const Tree& tree = screen.tree;
  const auto is_carousel = [&](int outer) {
    const Node& ancestor = tree.nodes[outer];
    const bool may_scroll_sideways = ancestor.horizontal || side_overhang(tree.screen, ancestor.frame) > 2 ||
                                     (ancestor.scrollable && outer != screen.main_scroller);
    return ancestor.position ? ancestor.position->limit.x > 0 : !tree.nodes[index].drawn && may_scroll_sideways;
  };
  return tree.closest(tree.nodes[index].parent, is_carousel) >= 0;
}

void check_overflow(Inspection& inspection) {
  const Tree& tree = inspection.tree;
  for (const int index : inspection.texts) {
    const Node& node = tree.nodes[index];
    double overhang = node.drawn ? 0 : side_overhang(tree.screen, node.frame);
    if (node.drawn && !node.drawn->cut && !node.drawn->cut_is_intended) {
      for (const Rect& line : node.drawn->lines) {
        overhang = std::max(overhang, side_overhang(tree.screen, line));
      }
    }
    if (overhang > 4 * inspection.unit && !is_in_carousel(inspection.screen, index)) {
      inspection.report(Rule::overflow, index,
                        fmt::format("it runs {} past the side of the screen", rounded(overhang / inspection.unit)));
    }
  }
}

bool is_shaped_like_bar(const Rect& frame, const Rect& screen, double max_height) {
  const bool at_edge = frame.y <= screen.y || frame.bottom() >= screen.bottom();
  return at_edge && frame.width >= screen.width * 0.9 && frame.height <= max_height;
}

/// The status bar and the navigation bar, where the tree has them.
std::vector<int> system_bars(const Inspection& inspection) {
  const Tree& tree = inspection.tree;
  std::vector<int> bars;
  for (int i = 0; i < tree.size(); ++i) {
    const Node& node = tree.nodes[i];
    const bool is_system = (node.is_system_window && node.occludes) || node.origin.type.ends_with("StatusBar");
    if (is_system && is_shaped_like_bar(node.frame, tree.screen, 64 * inspection.unit)) {
      bars.push_back(i);
    }
  }
  return bars;
}

/// A page's fixed headers and footers. A bar that is itself covered does not count.
std::vector<int> app_bars(const Inspection& inspection) {
  const Tree& tree = inspection.tree;
  std::vector<int> bars;
  for (int i = 0; i < tree.size(); ++i) {
    if (tree.nodes[i].occludes && is_shaped_like_bar(tree.nodes[i].frame, tree.screen, tree.screen.height / 4) &&
        inspection.screen.places[i].is_hittable()) {
      bars.push_back(i);
    }
  }
  return bars;
}

/// Whether the node stays under the bar, however far its page is scrolled.
bool stays_under_bar(const Inspection& inspection, int index, int bar) {
  const Tree& tree = inspection.tree;
  const std::vector<Place>& places = inspection.screen.places;
  const Rect& cover = tree.nodes[bar].frame;
  Rect frame = tree.nodes[index].frame;
  if (tree.contains(bar, index) || tree.contains(index, bar)) {
    return false;
  }
  for (int scroller = places[index].scroller; scroller >= 0; scroller = places[scroller].scroller) {
    if (tree.contains(scroller, bar)) {
      return false;  // The bar is sticky, and has a place of its own in the page.
    }
    const ScrollPosition position = tree.nodes[scroller].position.value_or(ScrollPosition());
    frame.y += cover.y <= tree.screen.y ? position.offset.y : position.offset.y - position.limit.y;
  }
  return frame.intersect(cover).area() > frame.area() * 0.9;
}

void check_app_bars(Inspection& inspection) {
  const std::vector<int> bars = app_bars(inspection);
  for (const Entry& entry : inspection.screen.entries) {
    const Place& place = inspection.screen.place(entry);
    // A text under a bar that is out of view may show through it.
    const bool is_hidden = place.visibility == Visibility::covered ||
                           (entry.role < Role::key && place.is_offscreen() && inspection.is_reachable[entry.node]);
    if (is_hidden && inspection.screen.node(entry).drawn && (entry.role < Role::key || !entry.label.empty()) &&
        std::ranges::any_of(bars, [&](int bar) { return stays_under_bar(inspection, entry.node, bar); })) {
      inspection.report(Rule::under_bar, entry.node, "a bar of the app hides it, and no scrolling frees it");
    }
  }
}

void check_control(Inspection& inspection, const Entry& entry, const std::vector<int>& bars) {
  const Node& node = inspection.screen.node(entry);
  const Place& place = inspection.screen.place(entry);
  const bool is_fixed = place.scroller < 0;
  for (const int bar : bars) {
    const Rect under = node.frame.intersect(inspection.tree.nodes[bar].frame);
    if (is_fixed && !inspection.tree.contains(bar, entry.node) && under.height > node.frame.height * 0.4 &&
        !under.empty()) {
      inspection.report(
          Rule::under_bar, entry.node,
          fmt::format("{} of its {} in height is under the {} bar", rounded(under.height / inspection.unit),
                      rounded(node.frame.height / inspection.unit),
                      under.y < inspection.tree.screen.centre().y ? "status" : "navigation"));
    }
  }
  if (!inspection.is_reachable[entry.node] || !place.cover.empty()) {
    return;
  }
  if (node.drawn && node.drawn->cut && node.frame.height < 100) {
    if (const double shown = node.frame.intersect(*node.drawn->cut).area() / node.frame.area(); shown < 0.6) {
      inspection.report(Rule::clipped, entry.node, fmt::format("{}% of it is cut off", rounded(100 - 100 * shown)));
    }
  }
  const Rect size = node.frame.scaled(1 / inspection.unit);
  const bool is_small =
      std::max(size.width, size.height) < k_min_target_size - 0.5 || size.short_side() < k_min_target_size / 2;
  const bool is_exempt =
      node.disabled || entry.role == Role::slider ||
      (node.drawn ? node.drawn->has_larger_hit_area || node.drawn->is_inline : entry.role == Role::link);
  // Whether a touch beside a control also reaches it can be tried only in view.
  if (is_small && !is_exempt && place.is_visible() && (node.drawn || !inspection.is_at_scroller_edge(entry.node))) {
    inspection.report(Rule::small_target, entry.node,
                      fmt::format("{}x{}; needs {}x{}", rounded(size.width), rounded(size.height), k_min_target_size,
                                  k_min_target_size));
  }
}

}  // namespace

void check_layout(Inspection& inspection) {
  for (const int index : inspection.texts) {
    if (const std::optional<Drawn>& drawn = inspection.tree.nodes[index].drawn;
        drawn && drawn->cut && !drawn->decorative) {
      check_cut_text(inspection, index);
    }
  }
  check_overlaps(inspection);
  check_hidden_texts(inspection);
  check_app_bars(inspection);
  if (!check_sideways_page(inspection)) {
    check_overflow(inspection);
  }
  const std::vector<int> bars = system_bars(inspection);
  for (const Entry& entry : inspection.screen.entries) {
    const bool is_covered = inspection.screen.place(entry).visibility == Visibility::covered;
    if (entry.role < Role::key && (is_covered || inspection.is_reachable[entry.node])) {
      check_control(inspection, entry, bars);
    }
  }
}

}  // namespace tapsight
