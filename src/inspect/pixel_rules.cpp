#include <map>

#include "base/text.hpp"
#include "inspect/rules.hpp"

namespace tapsight {
namespace {

// These limits are from WCAG, in which large text is 18 pt, or 14 pt in bold.
constexpr double k_min_contrast = 4.5;
constexpr double k_min_large_text_contrast = 3;
constexpr double k_large_text_size = 24;
constexpr double k_large_bold_text_size = 18.66;

/// The average width of a font's letters is seldom less than this fraction of their height.
constexpr double k_min_letter_aspect = 0.48;
constexpr double k_min_line_height = 16;

double luminance(const Colour& colour) {
  static const std::array<double, 256> linear = [] {
    std::array<double, 256> table{};
    for (size_t i = 0; i < table.size(); ++i) {
      const double value = static_cast<double>(i) / 255;
      table[i] = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    }
    return table;
  }();
  return 0.2126 * linear[colour[0]] + 0.7152 * linear[colour[1]] + 0.0722 * linear[colour[2]];
}

double contrast(const Colour& a, const Colour& b) {
  const auto [dark, light] = std::minmax({luminance(a), luminance(b)});
  return (light + 0.05) / (dark + 0.05);
}

std::string hex(const Colour& colour) {
  return fmt::format("#{:02x}", fmt::join(colour, ""));
}

/// The pixels of a part of the screen.
struct Patch {
  const Image& image;
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
  std::vector<std::pair<int, Colour>> colours;  ///< With their counts, the commonest first.

  Patch(const Inspection& inspection, const Rect& part) : image(*inspection.picture) {
    const Rect box = part.scaled(image.size.width / inspection.tree.screen.width).intersect(image.bounds());
    std::tie(left, top, right, bottom) =
        std::tuple(rounded(box.x), rounded(box.y), rounded(box.right()), rounded(box.bottom()));
    std::map<Colour, int> counts;
    for (int y = top; y < bottom; ++y) {
      for (int x = left, run_start = left; x < right; ++x) {
        if (x + 1 == right || image.at(x + 1, y) != image.at(x, y)) {
          counts[image.at(x, y)] += x + 1 - run_start;
          run_start = x + 1;
        }
      }
    }
    for (const auto& [colour, count] : counts) {
      colours.emplace_back(count, colour);
    }
    std::ranges::sort(colours, std::greater());
  }

  int area() const { return (right - left) * (bottom - top); }
  const Colour& background() const { return colours[0].second; }

  /// The text's colour. Anti-aliasing blends the edges, so this is the colour with the most contrast to the
  /// background, ignoring the top 2% of pixels as specks.
  Colour ink() const {
    std::vector<std::pair<double, size_t>> ranked;
    for (size_t i = 1; i < colours.size(); ++i) {
      ranked.emplace_back(contrast(colours[i].second, background()), i);
    }
    std::ranges::sort(ranked, std::greater());
    int counted = 0;
    for (const auto& [ratio, i] : ranked) {
      if (counted += colours[i].first; counted * 50 >= area() - colours[0].first) {
        return colours[i].second;
      }
    }
    return background();
  }
};

void check_contrast(Inspection& inspection, int index, const Patch& patch) {
  const Node& node = inspection.tree.nodes[index];
  Colour background_colour = patch.background();
  Colour ink = patch.ink();
  const bool has_declared_colour = node.drawn && node.drawn->opacity > 0;
  const auto blended = [&](const Colour& behind) {
    Colour mixed{};
    for (size_t i = 0; i < mixed.size(); ++i) {
      mixed.at(i) = static_cast<uint8_t>(
          rounded(node.drawn->colour.at(i) * node.drawn->opacity + behind.at(i) * (1 - node.drawn->opacity)));
    }
    return mixed;
  };
  if (has_declared_colour && patch.colours.size() > 1 &&
      contrast(blended(background_colour), background_colour) < 1.02 && patch.colours[0].first < patch.area() * 0.7) {
    background_colour = patch.colours[1].second;  // On a gradient, the commonest colour is the text's own.
  }
  ink = has_declared_colour ? blended(background_colour) : ink;
  if (!has_declared_colour && patch.colours[0].first * 4 < patch.area()) {
    return;  // On a photograph, the text's colour cannot be told from the background.
  }
  // A native tree has no font size, so the text counts as large if its box is tall enough for that.
  bool is_large = node.frame.height > 21 * inspection.unit;
  if (node.drawn) {
    is_large = node.drawn->font_size >= (node.drawn->bold ? k_large_bold_text_size : k_large_text_size);
  }
  const double required = is_large ? k_min_large_text_contrast : k_min_contrast;
  if (const double ratio = contrast(ink, background_colour); ratio < required - 0.01) {
    inspection.report(Rule::contrast, index,
                      fmt::format("{:.1f}:1, {} on {}; needs {:g}", std::floor(ratio * 10) / 10, hex(ink),
                                  hex(background_colour), required));
  }
}

/// Finds clipped text by the ink at the edge of its box. Unclipped text has none there, except for a few descenders.
void check_cut_ink(Inspection& inspection, int index, const Patch& patch) {
  const double ink_threshold = (1 + contrast(patch.ink(), patch.background())) / 2;
  const auto is_ink = [&](int x, int y) { return contrast(patch.image.at(x, y), patch.background()) >= ink_threshold; };
  std::vector<int> ink_per_row(patch.bottom - patch.top);
  int64_t ink_in_last_column = 0;
  for (int y = patch.top; y < patch.bottom && ink_threshold > 1.2; ++y) {
    for (int x = patch.left; x < patch.right; ++x) {
      ink_per_row[y - patch.top] += is_ink(x, y) ? 1 : 0;
    }
    ink_in_last_column += is_ink(patch.right - 1, y) ? 1 : 0;
  }
  const int max_in_row = std::ranges::max(ink_per_row);
  const auto rows = std::ranges::count_if(ink_per_row, [](int count) { return count > 0; });
  // A border or a divider fills a whole row or column.
  if (max_in_row == 0 || max_in_row > (patch.right - patch.left) * 0.9 ||
      ink_in_last_column * 10 > std::ssize(ink_per_row) * 9) {
    return;
  }
  // The last letter also touches a box that fits tightly, so the box must be too narrow for the text as well.
  const size_t letters = count_characters(drawn_text(inspection.tree.nodes[index]));
  const bool lacks_room = patch.right - patch.left < k_min_letter_aspect * static_cast<double>(rows * letters);
  if (ink_per_row.back() > max_in_row * 0.3) {
    inspection.report(Rule::clipped, index, "its letters run into the bottom of its box");
  } else if (ink_in_last_column * 6 > rows && letters > 3 && lacks_room) {
    inspection.report(Rule::clipped, index, "its letters run into the side of its box");
  }
}

/// The box of the first line that is in view. Lines of other colours, such as links, are nodes of their own.
Rect text_area(const Node& node, const Place& place) {
  if (!node.drawn || node.drawn->lines.empty()) {
    return place.visible;
  }
  for (const Rect& line : node.drawn->lines) {
    if (line.intersect(place.visible).height > line.height / 2) {
      return line.intersect(place.visible);
    }
  }
  return {};
}

}  // namespace

void check_pixels(Inspection& inspection) {
  const Tree& tree = inspection.tree;
  for (const int index : inspection.texts) {
    const Node& node = tree.nodes[index];
    const Place& place = inspection.screen.places[index];
    const bool is_unclipped = node.drawn || !inspection.is_at_scroller_edge(index);
    // What is left of a box that is cut off may hold none of the letters.
    const bool shows_letters = is_unclipped || place.visible.height >= k_min_line_height * inspection.unit;
    const bool is_disabled = tree.closest(index, [&](int i) { return tree.nodes[i].disabled; }) >= 0;
    if (const Patch patch(inspection, text_area(node, place)); patch.area() > 0 && place.cover.empty()) {
      if (shows_letters && !is_disabled && !(node.drawn && node.drawn->decorative) &&
          (is_unclipped || patch.colours.size() > 2)) {
        check_contrast(inspection, index, patch);
      }
      if (is_unclipped && !node.drawn && node.role != Role::text_field) {
        check_cut_ink(inspection, index, patch);
      }
    }
  }
  for (int i = 0; i < tree.size(); ++i) {
    const Node& node = tree.nodes[i];
    if (const Place& place = inspection.screen.places[i];
        node.role == Role::image && !node.drawn && !node.label.empty() && place.is_hittable() &&
        place.visible.short_side() >= 20 * inspection.unit && !inspection.is_at_scroller_edge(i) &&
        Patch(inspection, place.visible.inset(-inspection.unit)).colours.size() == 1) {
      inspection.report(Rule::broken_image, i, "it draws nothing");
    }
  }
}

}  // namespace tapsight
