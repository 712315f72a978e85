#include "engine/widgets/slider.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "gesture/paths.hpp"
#include "screen/query/match.hpp"
#include "screen/query/quantities.hpp"

namespace tapsight {
namespace {

constexpr int k_max_slides = 16;
constexpr int k_max_arrow_keys = 60;
constexpr size_t k_max_readout_length = 24;

/// The slider's value, or else the number in a text beside it. Empty if it has neither.
std::string displayed_value(const Found& slider) {
  const Screen& screen = slider.view.screen;
  if (!slider.node().value.empty()) {
    return slider.node().value;
  }
  const auto number_beside = [&](int node, ptrdiff_t step) -> std::string {
    const ptrdiff_t at = std::ranges::find(screen.entries, node, &Entry::node) - screen.entries.begin() + step;
    if (at < 0 || at >= std::ssize(screen.entries) || screen.entries[at].role == Role::slider) {
      return {};
    }
    const Entry& entry = screen.entries[at];
    const std::string& text = entry.role == Role::text ? entry.label : screen.node(entry).value;
    const bool near =
        screen.node(entry).frame.overlaps(slider_track(screen.tree, node).inset(-screen.tree.screen.short_side() / 6));
    return near && sole_number(text) && count_characters(text) <= k_max_readout_length ? text : "";
  };
  // A number between two sliders is ambiguous, so use the side on which the first slider has its number.
  const bool is_before =
      !number_beside(std::ranges::find(screen.entries, Role::slider, &Entry::role)->node, -1).empty();
  const ptrdiff_t side = is_before ? -1 : 1;
  const std::string shown = number_beside(slider.entry.node, side);
  return shown.empty() ? number_beside(slider.entry.node, -side) : shown;
}

struct Score {
  double value = 0;
  double max = 0;
};

/// Parses a rating, such as "2.5 stars out of 5".
std::optional<Score> parse_score(const std::string& text) {
  Score score;
  return RE2::FullMatch(text, R"((\d+(?:\.\d+)?) (?:\pL+ )?out of (\d+))", &score.value, &score.max)
             ? std::optional(score)
             : std::nullopt;
}

class SliderSearch {
 public:
  SliderSearch(Session& session, Found slider, std::string wanted)
      : m_session(session),
        m_slider(std::move(slider)),
        m_wanted(std::move(wanted)),
        m_number(sole_number(m_wanted)),
        m_track(slider_track(m_slider.view.screen.tree, m_slider.entry.node)),
        m_axis(m_track.width >= m_track.height ? Axis::x : Axis::y),
        m_range(m_slider.node().range),
        m_shown(displayed_value(m_slider)),
        m_reversed(m_range && m_range->reversed && m_axis == Axis::x) {
    if (!m_range && m_shown.ends_with('%')) {
      m_range = {0, 100};
    }
    if (const std::optional<Score> score = parse_score(m_shown); score && !m_range) {
      m_range = {0, score->max};
    }
    if (m_number && m_range && m_wanted.ends_with('%') && !m_shown.ends_with('%')) {
      m_number = m_range->min + (m_range->max - m_range->min) * *m_number / 100;
    }
  }

  Result<> run() {
    if (m_shown.empty()) {
      return fail(Code::unsupported, m_slider.name() + " shows no value, so none can be read back",
                  "drag it to a point along its frame: tapsight describe TARGET");
    }
    if (m_number && m_range && (*m_number < m_range->min || *m_number > m_range->max)) {
      return fail(Code::not_found, fmt::format("{} goes from {} to {}", m_slider.name(), m_range->min, m_range->max),
                  "give a value between them");
    }
    if (!m_number && parse_number(m_shown)) {
      return fail(Code::not_found, fmt::format("{} takes a number, not {}", m_slider.name(), quote(cut(m_wanted, 40))),
                  "it now shows " + m_shown);
    }
    if (is_set() && m_slider.node().value.empty()) {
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

  std::optional<double> value() const {
    const std::optional<Score> score = parse_score(m_shown);
    return score ? score->value : sole_number(m_shown);
  }

  /// A continuous slider is set once its value rounds to the wanted one.
  bool is_set() const {
    const size_t point = m_wanted.find('.');
    const double decimals = point == std::string::npos ? 0 : static_cast<double>(m_wanted.size() - point - 1);
    const double span = m_range ? m_range->max - m_range->min : 100;
    return text_matches(m_wanted, m_shown, true) ||
           (m_number && value() &&
            std::abs(*value() - *m_number) < std::min(0.5 * std::pow(10, -decimals), span / 200));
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
    m_shown = displayed_value(m_slider);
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
  std::optional<double> m_number;  ///< The number in `m_wanted`, in the units that the slider shows.
  Rect m_track;
  Axis m_axis;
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
