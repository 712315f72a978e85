#include "engine/widgets/slider.hpp"

#include "base/text.hpp"
#include "engine/values/slider_value.hpp"
#include "gesture/paths.hpp"
#include "screen/query/match.hpp"
#include "screen/query/quantities.hpp"

namespace tapsight {
namespace {

constexpr int k_max_slides = 16;
constexpr int k_max_arrow_keys = 60;

class SliderSearch {
 public:
  SliderSearch(Session& session, Found slider, std::string wanted)
      : m_session(session),
        m_slider(std::move(slider)),
        m_wanted(std::move(wanted)),
        m_number(sole_number(m_wanted)),
        m_track(slider_track(m_slider.view.screen.tree, m_slider.entry.node)),
        m_axis(m_track.width >= m_track.height ? Axis::x : Axis::y),
        m_unit(parse_slider_value(m_wanted).value_or(SliderValue()).unit),
        m_readout(choose_readout(m_slider.view.screen, m_slider.entry, m_unit)),
        m_range(m_slider.node().range),
        m_shown(readout_text(m_slider.view.screen, m_slider.entry, m_readout, m_unit)),
        m_reversed(m_range && m_range->reversed && m_axis == Axis::x) {
    if (m_readout != Readout::own_value && parse_number(m_slider.node().value)) {
      m_range.reset();  // It is in the units of the slider's own value.
    }
    if (!m_range && m_shown.ends_with('%')) {
      m_range = {0, 100};
    }
    if (const std::optional<SliderValue> shown = parse_slider_value(m_shown)) {
      if (shown->max && !m_range) {
        m_range = {0, *shown->max};
      }
      adopt_unit(shown->unit);
    }
  }

  Result<> run() {
    if (m_shown.empty()) {
      return fail(Code::unsupported, m_slider.name() + " shows no value, so none can be read back",
                  "drag it to a point along its frame: tapsight describe TARGET");
    }
    if (m_number && parse_slider_value(m_shown) && !value()) {
      return fail(Code::not_found,
                  fmt::format("{} shows {}, which cannot be compared with {}", m_slider.name(), quote(m_shown),
                              quote(cut(m_wanted, 40))),
                  "give the value in the unit that it shows");
    }
    if (m_number && m_range && (*m_number < m_range->min || *m_number > m_range->max)) {
      return fail(Code::not_found,
                  fmt::format("{} goes from {} to {}, and shows {}", m_slider.name(), m_range->min, m_range->max,
                              quote(m_shown)),
                  "give a value between them");
    }
    if (!m_number && parse_number(m_shown)) {
      return fail(Code::not_found, fmt::format("{} takes a number, not {}", m_slider.name(), quote(cut(m_wanted, 40))),
                  "it now shows " + m_shown);
    }
    if (is_set() && m_readout != Readout::own_value) {
      TRY(check_readout());
    }
    TRY(m_number && value() ? converge() : try_even_positions());
    TRY(use_arrow_keys());
    return expect_set("that is the closest value that dragging reached; it may move in larger steps");
  }

  Result<> expect_set(std::string hint) const {
    if (is_set()) {
      return {};
    }
    return fail(Code::text_mismatch,
                fmt::format("{} shows {}, not {}", m_slider.name(), quote(m_shown), quote(cut(m_wanted, 40))),
                std::move(hint));
  }

 private:
  /// `position` is a fraction of the track: 0 at the end with the minimum, and 1 at the other.
  struct Sample {
    double position = 0;
    double value = 0;
  };

  /// Converts the wanted number to the unit that the slider shows at first, in which its range is given.
  void adopt_unit(const std::string& shown_unit) {
    if (!m_number) {
      return;
    }
    const bool is_in_label = shown_unit.empty() && contains_words(m_slider.entry.label, m_unit);
    if (const std::optional<double> ratio = unit_ratio(m_unit, shown_unit)) {
      m_number = *m_number * *ratio;
      m_scale = *ratio;
    } else if (m_unit.empty() || is_in_label) {
      m_takes_any_unit = true;
    } else if (m_unit == "%" && m_range) {
      m_number = m_range->min + (m_range->max - m_range->min) * *m_number / 100;
      m_takes_any_unit = true;
    } else {
      return;
    }
    m_unit = shown_unit;
  }

  /// The number that the slider shows, in `m_unit`. Nullopt if it shows none, or one that cannot be converted.
  std::optional<double> value() const {
    const std::optional<SliderValue> shown = parse_slider_value(m_shown);
    if (!shown) {
      return std::nullopt;
    }
    if (const std::optional<double> ratio = unit_ratio(shown->unit, m_unit)) {
      return shown->number * *ratio;
    }
    return m_takes_any_unit || m_unit.empty() ? std::optional(shown->number) : std::nullopt;
  }

  /// A continuous slider is set once its value rounds to the wanted one.
  bool is_set() const {
    const std::optional<double> now = value();
    if (!m_number || !now) {
      return text_matches(m_wanted, m_shown, true);
    }
    const size_t point = std::min(m_wanted.find('.'), m_wanted.size() - 1);
    const size_t decimals = std::min(m_wanted.find_first_not_of("0123456789", point + 1), m_wanted.size()) - point - 1;
    const double half_digit = 0.5 * std::pow(10, -static_cast<double>(decimals)) * std::min(m_scale, 1.0);
    const double span = m_range ? m_range->max - m_range->min : 2 * std::max(std::abs(*m_number), 1.0);
    return *now == *m_number || std::abs(*now - *m_number) < std::min(half_digit, span / 200);
  }

  /// Whether the value grows with the screen coordinate.
  bool runs_forward() const { return (m_axis == Axis::x) != m_reversed; }

  bool has_knob() const {
    return m_slider.node().frame != m_track && m_slider.node().frame.extent(m_axis) < m_track.extent(m_axis) / 2;
  }

  bool shares_track() const {
    const Screen& screen = m_slider.view.screen;
    return std::ranges::count_if(screen.entries, [&](const Entry& entry) {
             return entry.role == Role::slider && slider_track(screen.tree, entry.node) == m_track;
           }) > 1;
  }

  /// How far the knob's centre stops from each end of the track: half its width, if it is drawn inside the track.
  double inset() const { return has_knob() ? 0 : std::min(m_track.short_side(), m_track.extent(m_axis) / 12) / 2; }

  Point point_at(double position) const {
    const double length = (m_track.extent(m_axis) - 2 * inset()) * (runs_forward() ? 1 : -1);
    const Point middle = m_track.centre() + on_axis(m_axis, (position - 0.5) * length);
    const Rect& screen = m_slider.view.screen.tree.screen;
    const Point point =
        m_axis == Axis::x ? Point{middle.x, m_slider.entry.tap.y} : Point{m_slider.entry.tap.x, middle.y};
    return {std::clamp(point.x, screen.x + 1, screen.right() - 1),
            std::clamp(point.y, screen.y + 1, screen.bottom() - 1)};
  }

  std::optional<double> knob_position() const {
    if (has_knob()) {
      const double share =
          (m_slider.node().frame.centre().along(m_axis) - m_track.start(m_axis)) / m_track.extent(m_axis);
      return runs_forward() ? share : 1 - share;
    }
    if (m_last_position || !m_range || !value() || m_range->max <= m_range->min) {
      return m_last_position;
    }
    return (*value() - m_range->min) / (m_range->max - m_range->min);
  }

  Result<> read() {
    std::optional<Found> same = follow_widget(TRY(m_session.look({.after_input = true})), m_slider);
    if (!same) {
      return fail(Code::stale_ref, m_slider.name() + " went away while it was being set", "tapsight ui");
    }
    m_slider = *std::move(same);
    m_track = slider_track(m_slider.view.screen.tree, m_slider.entry.node);
    m_shown = readout_text(m_slider.view.screen, m_slider.entry, m_readout, m_unit);
    return {};
  }

  /// Drags or taps at the position. A drag first goes well past the touch slop, so that it is not taken for a tap.
  Result<> slide_to(double position) {
    const Point to = point_at(position);
    if (m_uses_taps) {
      TRY(m_session.touch(press_path({to})));
    } else {
      const double start = knob_position().value_or(position);
      const double detour = (m_session.device().traits().touch_slop + 20) / m_track.extent(m_axis);
      double turning_point = (start + position) / 2;
      if (std::abs(position - start) < detour) {
        turning_point = start < 0.5 ? start + detour : start - detour;
      }
      m_changed_direction = m_started_upwards != (turning_point > start);
      m_started_upwards = turning_point > start;
      TRY(m_session.touch(slide_path(point_at(start), point_at(turning_point), to)));
    }
    m_last_position = position;
    return read();
  }

  /// Interpolates between the nearest samples on both sides of the value, or extrapolates if all are on one side.
  double next_position(const std::vector<Sample>& samples) const {
    const auto error = [&](const Sample& sample) { return std::abs(sample.value - *m_number); };
    // Of two samples with the same value, the later one is preferred.
    const auto nearest_of = [&](const auto& passes) {
      std::optional<Sample> best;
      for (const Sample& sample : samples) {
        if (passes(sample) && (!best || error(sample) <= error(*best))) {
          best = sample;
        }
      }
      return best;
    };
    const std::optional<Sample> below = nearest_of([&](const Sample& sample) { return sample.value < *m_number; });
    const std::optional<Sample> above = nearest_of([&](const Sample& sample) { return sample.value > *m_number; });
    const std::optional<Sample> near = below ? below : above;
    if (!near) {
      return 0.5;
    }
    const std::optional<Sample> far =
        below && above ? above : nearest_of([&](const Sample& sample) { return sample.value != near->value; });
    if (!far && !m_range) {
      // On a range slider, a knob that is dragged past the other knob would push it along.
      if (shares_track() && samples.size() < 3) {
        return near->position + std::copysign(0.08, *m_number - near->value);
      }
      return near->position + (near->position < 0.5 ? 0.4 : -0.4);
    }
    const double per_unit =
        far ? (far->position - near->position) / (far->value - near->value) : 1 / (m_range->max - m_range->min);
    return near->position + (*m_number - near->value) * per_unit;
  }

  /// Whether the value is where a slide to the opposite place would have put it.
  bool is_reversed_at(double position) const {
    if (!m_range || m_range->max <= m_range->min || !value() || has_knob()) {
      return false;
    }
    const double share = (*value() - m_range->min) / (m_range->max - m_range->min);
    return std::abs(share - (1 - position)) < 0.1 && std::abs(share - position) > 0.2;
  }

  /// A number nearby may be a mark on the scale. Only one that moves with the knob is the slider's value.
  Result<> check_readout() {
    const std::string initial = m_shown;
    const double position = knob_position().value_or(0);
    TRY(slide_to(position < 0.5 ? position + 0.4 : position - 0.4));
    if (m_shown == initial) {
      m_uses_taps = m_slider.node().origin.web;  // A slider that handles only mouse events ignores drags.
      TRY(slide_to(position < 0.5 ? position + 0.2 : position - 0.2));
    }
    if (m_shown == initial) {
      TRY(slide_to(position));
      return fail(Code::unsupported,
                  fmt::format("{} shows no value: the {} beside it does not follow the knob, which may have moved",
                              m_slider.name(), quote(initial)),
                  "drag it to a point along its frame: tapsight describe TARGET");
    }
    return {};
  }

  Result<> converge() {
    std::vector<Sample> samples;
    if (const std::optional<double> position = knob_position()) {
      samples.push_back({*position, value().value_or(0)});
    }
    const std::string initial = m_shown;
    for (int slides = 0; slides < k_max_slides && !is_set() && value(); ++slides) {
      // A drag may end past the track, but a tap must land on it.
      const double overshoot = m_uses_taps ? -0.005 : 0.08;
      const double position = std::clamp(next_position(samples), -overshoot, 1 + overshoot);
      if (m_last_position && (point_at(position) - point_at(*m_last_position)).length() < 0.02) {
        break;
      }
      TRY(slide_to(position));
      // A slider that handles only mouse events ignores drags, but gets a tap as a click.
      if (slides == 0 && m_shown == initial && m_slider.node().origin.web) {
        m_uses_taps = true;
        TRY(slide_to(std::clamp(position, 0.005, 0.995)));
        m_uses_taps = m_shown != initial;
      }
      if (slides == 0 && is_reversed_at(position) && m_shown != initial) {
        m_reversed = !m_reversed;
        m_last_position = 1 - position;
        samples = {{1 - position, value().value_or(0)}};
        continue;
      }
      // Compose's knob trails the finger by the touch slop, on the side where the drag started.
      if (m_changed_direction && m_range && !m_slider.node().origin.web) {
        samples.clear();
      }
      // Without a knob, the first sample's position was only computed from the range, and may be off.
      if (slides == 2 && !has_knob() && m_range && samples.size() == 3) {
        samples.erase(samples.begin());
      }
      samples.push_back({position, value().value_or(0)});
    }
    return {};
  }

  /// Tries evenly spaced positions, for a slider whose values are words.
  Result<> try_even_positions() {
    for (int step = 0; step <= k_max_slides && !is_set(); ++step) {
      TRY(slide_to(static_cast<double>(step) / k_max_slides));
    }
    return {};
  }

  /// Finishes with the arrow keys, for steps that are finer than a finger can place the knob.
  Result<> use_arrow_keys() {
    for (int keys = 0; keys < k_max_arrow_keys && !is_set() && m_number && value() && m_slider.node().focused; ++keys) {
      const double remaining = *m_number - value().value_or(0);
      TRY(m_session.press(remaining > 0 ? Key::up : Key::down));
      TRY(read());
      if (const double now = *m_number - value().value_or(*m_number); now == remaining || now * remaining < 0) {
        break;
      }
    }
    return {};
  }

  Session& m_session;
  Found m_slider;
  std::string m_wanted;
  std::optional<double> m_number;  ///< The number in `m_wanted`, in `m_unit`.
  Rect m_track;
  Axis m_axis;
  std::string m_unit;
  double m_scale = 1;             ///< How many of `m_unit` make one of the caller's unit.
  bool m_takes_any_unit = false;  ///< The caller gave no unit, so words beside the number may change with it.
  Readout m_readout;
  std::optional<ValueRange> m_range;
  std::string m_shown;
  bool m_reversed;  ///< The minimum is at the right or at the top.
  std::optional<double> m_last_position;
  bool m_uses_taps = false;
  bool m_started_upwards = true;     ///< The last drag began towards the greater values.
  bool m_changed_direction = false;  ///< The drag before it began the other way.
};

}  // namespace

Result<> set_slider(Session& session, Found slider, const std::string& value) {
  return SliderSearch(session, std::move(slider), value).run();
}

Result<> expect_slider_at(Session& session, Found slider, const std::string& value) {
  return SliderSearch(session, std::move(slider), value).expect_set("the app has changed it after it was set");
}

}  // namespace tapsight
