#include "base/text.hpp"
#include "inspect/patch.hpp"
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

void check_contrast(Inspection& inspection, int index, const Colour& ink, const Colour& background) {
  const Node& node = inspection.tree.nodes[index];
  // A native tree has no font size, so the text counts as large if its box is tall enough for that.
  bool is_large = node.frame.height > 21 * inspection.unit;
  if (node.drawn) {
    is_large = node.drawn->font_size >= (node.drawn->bold ? k_large_bold_text_size : k_large_text_size);
  }
  const double required = is_large ? k_min_large_text_contrast : k_min_contrast;
  if (const double ratio = contrast(ink, background); ratio < required - 0.01) {
    inspection.report(Rule::contrast, index,
                      fmt::format("{:.1f}:1, {} on {}; needs {:g}", std::floor(ratio * 10) / 10, hex(ink),
                                  hex(background), required));
    inspection.faults.back().is_advice = ratio >= k_min_large_text_contrast;
  }
}

void check_seen_contrast(Inspection& inspection, int index, const Patch& patch) {
  const std::optional<Drawn>& drawn = inspection.tree.nodes[index].drawn;
  Colour background = patch.background();
  if (drawn && drawn->opacity > 0) {
    if (patch.colours.size() > 1 && contrast(blend(drawn->colour, drawn->opacity, background), background) < 1.02 &&
        patch.colours[0].first < patch.area() * 0.7) {
      background = patch.colours[1].second;  // On a gradient, the commonest colour is the text's own.
    }
    check_contrast(inspection, index, blend(drawn->colour, drawn->opacity, background), background);
  } else if (patch.colours[0].first * 4 >= patch.area()) {  // On a photograph, the text's colour cannot be found.
    check_contrast(inspection, index, patch.ink(), background);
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
    const bool must_be_legible = !is_disabled && !(node.drawn && node.drawn->decorative);
    if (!place.is_visible()) {
      if (const std::optional<Drawn>& drawn = node.drawn;
          drawn && must_be_legible && drawn->background_is_plain && drawn->opacity > 0) {
        check_contrast(inspection, index, blend(drawn->colour, drawn->opacity, drawn->background), drawn->background);
      }
    } else if (const Patch patch(*inspection.picture, tree.screen, text_area(node, place));
               patch.area() > 0 && place.cover.empty()) {
      if (shows_letters && must_be_legible && (is_unclipped || patch.colours.size() > 2)) {
        check_seen_contrast(inspection, index, patch);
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
        Patch(*inspection.picture, tree.screen, place.visible.inset(-inspection.unit)).colours.size() == 1) {
      inspection.report(Rule::broken_image, i, "it draws nothing");
    }
  }
}

}  // namespace tapsight
