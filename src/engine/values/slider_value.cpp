#include "engine/values/slider_value.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "screen/query/quantities.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_readout_length = 24;

/// The "$10" of "Loan: $10". Empty if the text has no number.
std::string without_caption(const std::string& text) {
  static const RE2 from_number(R"((?:^| )([^\pL\s]*\d.*))");
  std::string rest;
  return RE2::PartialMatch(text, from_number, &rest) ? rest : "";
}

bool is_in_unit(const std::string& text, const std::string& unit) {
  const std::optional<SliderValue> value = parse_slider_value(text);
  return value && !unit.empty() && unit_ratio(value->unit, unit);
}

/// A text in the wanted unit may be further away, as when it has wrapped to the next line.
std::string text_beside_slider(const Screen& screen, const Entry& slider, const std::string& unit) {
  const auto number_beside = [&](int node, ptrdiff_t step) -> std::string {
    const ptrdiff_t at = std::ranges::find(screen.entries, node, &Entry::node) - screen.entries.begin() + step;
    if (at < 0 || at >= std::ssize(screen.entries) || screen.entries[at].role == Role::slider) {
      return {};
    }
    const Entry& entry = screen.entries[at];
    const std::string& text = entry.role == Role::text ? entry.label : screen.node(entry).value;
    const bool near =
        screen.node(entry).frame.overlaps(slider_track(screen.tree, node).inset(-screen.tree.screen.short_side() / 6));
    return (near || is_in_unit(text, unit)) && sole_number(text) && count_characters(text) <= k_max_readout_length
               ? text
               : "";
  };
  // A number between two sliders is ambiguous, so use the side on which the first slider has its number.
  const bool is_before =
      !number_beside(std::ranges::find(screen.entries, Role::slider, &Entry::role)->node, -1).empty();
  const ptrdiff_t side = is_before ? -1 : 1;
  const std::string shown = number_beside(slider.node, side);
  return shown.empty() ? number_beside(slider.node, -side) : shown;
}

}  // namespace

Readout choose_readout(const Screen& screen, const Entry& slider, const std::string& unit) {
  for (const Readout readout : {Readout::own_value, Readout::label, Readout::text_beside}) {
    if (is_in_unit(readout_text(screen, slider, readout, unit), unit)) {
      return readout;
    }
  }
  return screen.node(slider).value.empty() ? Readout::text_beside : Readout::own_value;
}

std::string readout_text(const Screen& screen, const Entry& slider, Readout readout, const std::string& unit) {
  if (readout == Readout::label) {
    return without_caption(slider.label);
  }
  return readout == Readout::own_value ? screen.node(slider).value : text_beside_slider(screen, slider, unit);
}

std::optional<SliderValue> parse_slider_value(const std::string& text) {
  static const RE2 rating(R"((\d+(?:\.\d+)?) (?:(\pL+) )?out of (\d+))");
  SliderValue value;
  if (double max = 0; RE2::FullMatch(fold_case(text), rating, &value.number, &value.unit, &max)) {
    value.max = max;
    return value;
  }
  const std::optional<double> number = sole_number(text);
  if (!number) {
    return std::nullopt;
  }
  // Words before the number are its unit only if it has no other, as in "Level 3".
  const std::string unit = unit_in(without_caption(text));
  return SliderValue{*number, unit.empty() ? unit_in(text) : unit};
}

}  // namespace tapsight
