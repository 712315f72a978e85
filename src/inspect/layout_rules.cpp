#include "base/text.hpp"
#include "inspect/rules.hpp"
#include "screen/render/outline.hpp"

namespace tapsight {
namespace {

/// WCAG's least. The 44 and 48 of Apple's and Google's guidelines are missed by most of their own apps.
constexpr double k_least_target = 24;
constexpr size_t k_most_compared_texts = 400;
constexpr size_t k_longest_badge = 3;

/// A line's box has room above and below its letters.
Rect letters_of(const Rect& line) {
  return {line.x, line.y + line.height * 0.2, line.width, line.height * 0.6};
}

void check_cut_text(Inspection& inspection, int index) {
  const Drawn& drawn = *inspection.tree.nodes[index].drawn;
  double across = 0;
  double down = 0;
  for (const Rect& line : drawn.lines) {
    const Rect letters = letters_of(line);
    across = std::max({across, drawn.cut->x - letters.x, letters.right() - drawn.cut->right()});
    down = std::max({down, drawn.cut->y - letters.y, letters.bottom() - drawn.cut->bottom()});
  }
  const Rect& screen = inspection.tree.screen;
  if (across > drawn.font_size / 4 && drawn.cut->x <= screen.x && drawn.cut->right() >= screen.right()) {
    inspection.report(Rule::overflow, index, fmt::format("it runs {} past the side of the screen", rounded(across)));
  } else if (across > drawn.font_size / 4 || down > 1) {
    inspection.report(
        Rule::clipped, index,
        fmt::format("{} of its {} is cut off", rounded(std::max(across, down)), across > down ? "width" : "height"));
  }
}

/// How deep two texts lie in one another; 0 if they do not, or if one is meant to lie on the other.
double overlap_of(const Inspection& inspection, int first, int second) {
  const Node& a = inspection.tree.nodes[first];
  const Node& b = inspection.tree.nodes[second];
  if (a.drawn && b.drawn) {
    double widest = 0;
    for (const Rect& one : a.drawn->surface == b.drawn->surface ? a.drawn->lines : std::vector<Rect>()) {
      for (const Rect& other : b.drawn->lines) {
        const Rect both =
            letters_of(one).intersect(letters_of(other)).intersect(a.drawn->shown).intersect(b.drawn->shown);
        widest = both.height > 1.5 ? std::max(widest, both.width) : widest;
      }
    }
    const auto [small, large] = std::minmax(a.drawn->font_size, b.drawn->font_size);
    const bool is_watermark = large > small * 4 && (a.drawn->decorative || b.drawn->decorative);
    return widest > small / 3 && !is_watermark ? widest : 0;
  }
  // A frame may be far larger than its text, as a title's is that spans a bar. So only frames alike in size are judged.
  const Rect both = a.frame.intersect(b.frame);
  const auto [smaller, larger] = std::minmax({a.frame.area(), b.frame.area()});
  const bool is_badge = std::min(count_characters(drawn_text(a)), count_characters(drawn_text(b))) <= k_longest_badge;
  return a.parent == b.parent && !a.touchable() && !b.touchable() && !is_badge && smaller * 3 > larger &&
                 both.height > std::min(a.frame.height, b.frame.height) * 0.45 && both.area() > smaller * 0.3
             ? both.width
             : 0;
}

void check_overlaps(Inspection& inspection) {
  const std::span texts = std::span(inspection.texts).first(std::min(inspection.texts.size(), k_most_compared_texts));
  for (const int first : texts) {
    for (const int second : texts) {
      const std::string& words = drawn_text(inspection.tree.nodes[first]);
      if (first >= second || inspection.tree.holds(first, second) ||
          words == drawn_text(inspection.tree.nodes[second])) {
        continue;
      }
      if (const double width = overlap_of(inspection, first, second); width > 0) {
        inspection.report(
            Rule::overlap, second,
            fmt::format("it lies on {} for {} of its width", quote(cut(words, 40)), rounded(width / inspection.unit)));
      }
    }
  }
}

/// How far a box passes a side of the screen.
double beyond_sides(const Rect& screen, const Rect& box) {
  return std::max(screen.x - box.x, box.right() - screen.right());
}

/// A text may run out of its own box.
Rect drawn_extent(const Node& node) {
  Rect extent = node.frame;
  for (const Rect& line : node.drawn && !node.drawn->cut ? node.drawn->lines : std::vector<Rect>()) {
    extent = extent.unite(line);
  }
  return extent;
}

/// The page or the main list moves sideways, which only a finger that strays finds out.
bool check_sideways_page(Inspection& inspection) {
  const Tree& tree = inspection.tree;
  for (int i = 0; i < tree.size(); ++i) {
    const Node& page = tree.nodes[i];
    const bool is_page =
        page.position && page.frame.width > tree.screen.width * 0.95 && page.frame.height > tree.screen.height * 0.6;
    // A pager is a whole number of screens wide.
    if (!is_page || page.position->limit.x <= 2 ||
        std::abs(std::remainder(page.position->limit.x, page.frame.width)) <= 2 ||
        inspection.screen.places[i].sight != Sight::visible) {
      continue;
    }
    int widest = i;
    for (int inner = i + 1; inner < page.end; ++inner) {
      const auto reach = [&](int node) { return beyond_sides(tree.screen, drawn_extent(tree.nodes[node])); };
      const bool is_named = !tree.nodes[inner].label.empty() || tree.nodes[inner].touchable();
      widest = is_named && inspection.screen.places[inner].scroller == i && reach(inner) > std::max(2.0, reach(widest))
                   ? inner
                   : widest;
    }
    inspection.report(Rule::overflow, widest,
                      fmt::format("the page scrolls sideways by {}", rounded(page.position->limit.x)));
    return true;
  }
  return false;
}

void check_overflow(Inspection& inspection) {
  const Tree& tree = inspection.tree;
  for (const int index : check_sideways_page(inspection) ? std::vector<int>() : inspection.texts) {
    const Node& node = tree.nodes[index];
    double beyond = node.drawn ? 0 : beyond_sides(tree.screen, node.frame);
    for (const Rect& line :
         node.drawn && !node.drawn->cut && !node.drawn->cut_is_meant ? node.drawn->lines : std::vector<Rect>()) {
      beyond = std::max(beyond, beyond_sides(tree.screen, line));
    }
    bool in_carousel = false;
    for (int outer = node.parent; outer >= 0; outer = tree.nodes[outer].parent) {
      const Node& around = tree.nodes[outer];
      // A native row that passes the side is a card of a carousel, or has been swiped.
      in_carousel =
          in_carousel ||
          (around.position ? around.position->limit.x > 0
                           : !node.drawn && (around.sideways || beyond_sides(tree.screen, around.frame) > 2 ||
                                             (around.scrollable && outer != inspection.screen.main_scroller)));
    }
    if (beyond > 4 * inspection.unit && !in_carousel) {
      inspection.report(Rule::overflow, index,
                        fmt::format("it runs {} past the side of the screen", rounded(beyond / inspection.unit)));
    }
  }
}

/// The status bar and the navigation bar, where the tree has them.
std::vector<int> system_bars(const Inspection& inspection) {
  const Tree& tree = inspection.tree;
  std::vector<int> bars;
  for (int i = 0; i < tree.size(); ++i) {
    const Node& node = tree.nodes[i];
    const bool at_edge = node.frame.y <= tree.screen.y || node.frame.bottom() >= tree.screen.bottom();
    if (((node.of_system && node.solid) || node.origin.type.ends_with("StatusBar")) && at_edge &&
        node.frame.width >= tree.screen.width * 0.9 && node.frame.height <= 64 * inspection.unit) {
      bars.push_back(i);
    }
  }
  return bars;
}

/// A page's own header or footer that is fixed over the node; -1 if there is none, or if more than bars cover the page.
int app_bar_over(const Inspection& inspection, int index) {
  const Tree& tree = inspection.tree;
  for (int i = 0; i < tree.size() && tree.nodes[index].drawn; ++i) {
    const Rect& frame = tree.nodes[i].frame;
    const bool at_edge = frame.y <= tree.screen.y || frame.bottom() >= tree.screen.bottom();
    if (tree.nodes[i].solid && at_edge && frame.width >= tree.screen.width * 0.9 && frame.height <= 100 &&
        inspection.screen.places[i].is_clear() && !tree.holds(i, index) && !tree.holds(index, i) &&
        frame.intersect(tree.nodes[index].frame).area() > tree.nodes[index].frame.area() * 0.9) {
      return i;
    }
  }
  return -1;
}

void check_control(Inspection& inspection, const Entry& entry, const std::vector<int>& bars) {
  const Node& node = inspection.screen.node(entry);
  const Place& place = inspection.screen.place(entry);
  for (const int bar : place.scroller < 0 ? bars : std::vector<int>()) {
    const Rect under = node.frame.intersect(inspection.tree.nodes[bar].frame);
    if (!inspection.tree.holds(bar, entry.node) && under.height > node.frame.height * 0.4 && !under.empty()) {
      inspection.report(
          Rule::under_bar, entry.node,
          fmt::format("{} of its {} in height is under the {} bar", rounded(under.height / inspection.unit),
                      rounded(node.frame.height / inspection.unit),
                      under.y < inspection.tree.screen.centre().y ? "status" : "navigation"));
    }
  }
  if (const int bar = place.sight == Sight::covered && place.scroller < 0 ? app_bar_over(inspection, entry.node) : -1;
      bar >= 0) {
    inspection.report(Rule::under_bar, entry.node, "a bar of the app hides it, and it does not scroll");
  }
  if (!place.is_clear()) {
    return;
  }
  if (node.drawn && node.drawn->cut && node.frame.intersect(*node.drawn->cut).area() < node.frame.area() * 0.6 &&
      node.frame.height < 100) {
    inspection.report(
        Rule::clipped, entry.node,
        fmt::format("{}% of it is cut off",
                    rounded(100 - 100 * node.frame.intersect(*node.drawn->cut).area() / node.frame.area())));
  }
  const Rect size = node.frame.scaled(1 / inspection.unit);
  const bool is_small =
      std::max(size.width, size.height) < k_least_target - 0.5 || size.short_side() < k_least_target / 2;
  const bool is_exempt = node.disabled || entry.role == Role::slider ||
                         (node.drawn ? node.drawn->reaches_further || node.drawn->is_inline : entry.role == Role::link);
  if (is_small && !is_exempt && (node.drawn || !inspection.is_at_scroller_edge(entry.node))) {
    inspection.report(
        Rule::small_target, entry.node,
        fmt::format("{}x{}; needs {}x{}", rounded(size.width), rounded(size.height), k_least_target, k_least_target));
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
  check_overflow(inspection);
  const std::vector<int> bars = system_bars(inspection);
  for (const Entry& entry : inspection.screen.entries) {
    if (const Sight sight = inspection.screen.place(entry).sight;
        entry.role < Role::key && (sight == Sight::visible || sight == Sight::covered)) {
      check_control(inspection, entry, bars);
    }
  }
}

}  // namespace tapsight
