#include "engine/widgets/slider.hpp"

#include "base/text.hpp"
#include "gesture/paths.hpp"
#include "screen/query/match.hpp"
#include "screen/query/quantities.hpp"

namespace tapsight {
namespace {

constexpr int k_most_slides = 16;
constexpr int k_most_arrow_keys = 60;
constexpr size_t k_longest_readout = 24;

/// A slider that declares no value often has it in a text nearby.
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
        screen.node(entry).frame.overlaps(track_of(screen.tree, node).inset(-screen.tree.screen.short_side() / 6));
    return near && sole_number(text) && count_characters(text) <= k_longest_readout ? text : "";
  };
  // A number between two sliders is ambiguous, so use the side on which the first slider has its number.
  const bool leads = !number_beside(std::ranges::find(screen.entries, Role::slider, &Entry::role)->node, -1).empty();
  const std::string shown = number_beside(slider.entry.node, leads ? -1 : 1);
  return shown.empty() ? number_beside(slider.entry.node, leads ? 1 : -1) : shown;
}

class SliderSearch {
 public:
  SliderSearch(Session& session, Found slider, std::string wanted)
      : m_session(session),
        m_slider(std::move(slider)),
        m_wanted(std::move(wanted)),
        m_goal(sole_number(m_wanted)),
        m_track(track_of(m_slider.view.screen.tree, m_slider.entry.node)),
        m_axis(m_track.width >= m_track.height ? Axis::x : Axis::y),
        m_range(m_slider.node().range),
        m_shown(displayed_value(m_slider)),
        m_reversed(m_range && m_range->reversed && m_axis == Axis::x) {
    if (!m_range && m_shown.ends_with('%')) {
      m_range = {0, 100};
    }
    if (m_goal && m_range && m_wanted.ends_with('%') && !m_shown.ends_with('%')) {
      m_goal = m_range->min + (m_range->max - m_range->min) * *m_goal / 100;
    }
  }

  Result<std::string> run() {
    if (m_shown.empty()) {
      return fail(Code::unsupported, m_slider.name() + " shows no value, so none can be read back",
                  "drag it to a point along its frame: tapsight describe TARGET");
    }
    if (m_goal && m_range && (*m_goal < m_range->min || *m_goal > m_range->max)) {
      return fail(Code::not_found, fmt::format("{} goes from {} to {}", m_slider.name(), m_range->min, m_range->max),
                  "give a value between them");
    }
    if (!m_goal && parse_number(m_shown)) {
      return fail(Code::not_found, fmt::format("{} takes a number, not {}", m_slider.name(), quote(cut(m_wanted, 40))),
                  "it now shows " + m_shown);
    }
    if (is_set() && m_slider.node().value.empty()) {
      TRY(check_readout());
    }
    TRY(m_goal && value() ? converge() : sweep());
    TRY(use_arrow_keys());
    TRY(expect_set("that is the closest value that dragging reached; it may move in larger steps"));
    return m_shown;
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
  /// `place` is a fraction of the track: 0 at the end with the least value, and 1 at the other.
  struct Sample {
    double place = 0;
    double value = 0;
  };

  std::optional<double> value() const { return sole_number(m_shown); }

  /// A continuous slider is set once its value rounds to the wanted one.
  bool is_set() const {
    const size_t point = m_wanted.find('.');
    const double decimals = point == std::string::npos ? 0 : static_cast<double>(m_wanted.size() - point - 1);
    const double span = m_range ? m_range->max - m_range->min : 100;
    return text_matches(m_wanted, m_shown, true) ||
           (m_goal && value() && std::abs(*value() - *m_goal) < std::min(0.5 * std::pow(10, -decimals), span / 200));
  }

  bool has_knob() const {
    return m_slider.node().frame != m_track && m_slider.node().frame.extent(m_axis) < m_track.extent(m_axis) / 2;
  }

  bool shares_track() const {
    const Screen& screen = m_slider.view.screen;
    return std::ranges::count_if(screen.entries, [&](const Entry& entry) {
             return entry.role == Role::slider && track_of(screen.tree, entry.node) == m_track;
           }) > 1;
  }

  /// A knob that is drawn inside the track stops half its width from each end.
  double inset() const { return has_knob() ? 0 : std::min(m_track.short_side(), m_track.extent(m_axis) / 12) / 2; }

  Point point_at(double place) const {
    const double length = (m_track.extent(m_axis) - 2 * inset()) * ((m_axis == Axis::x) != m_reversed ? 1 : -1);
    const Point middle = m_track.centre() + on_axis(m_axis, (place - 0.5) * length);
    const Rect& screen = m_slider.view.screen.tree.screen;
    return {std::clamp(m_axis == Axis::x ? middle.x : m_slider.entry.tap.x, screen.x + 1, screen.right() - 1),
            std::clamp(m_axis == Axis::y ? middle.y : m_slider.entry.tap.y, screen.y + 1, screen.bottom() - 1)};
  }

  std::optional<double> knob_place() const {
    if (has_knob()) {
      const double share =
          (m_slider.node().frame.centre().along(m_axis) - m_track.start(m_axis)) / m_track.extent(m_axis);
      return (m_axis == Axis::x) != m_reversed ? share : 1 - share;
    }
    if (m_last_place || !m_range || !value() || m_range->max <= m_range->min) {
      return m_last_place;
    }
    return (*value() - m_range->min) / (m_range->max - m_range->min);
  }

  Result<> read() {
    std::optional<Found> same = follow_widget(TRY(m_session.look({.after_input = true})), m_slider);
    if (!same) {
      return fail(Code::stale_ref, m_slider.name() + " went away while it was being set", "tapsight ui");
    }
    m_slider = *std::move(same);
    m_track = track_of(m_slider.view.screen.tree, m_slider.entry.node);
    m_shown = displayed_value(m_slider);
    return {};
  }

  /// The finger first moves well past the touch slop, so that a short move is not taken for a tap.
  Result<> slide_to(double place) {
    const Point to = point_at(place);
    if (m_taps) {
      TRY(m_session.touch(press_path({to})));
    } else {
      const double start = knob_place().value_or(place);
      const double detour = (m_session.device().traits().touch_slop + 20) / m_track.extent(m_axis);
      const double turn =
          std::abs(place - start) >= detour ? (start + place) / 2 : start + (start < 0.5 ? detour : -detour);
      m_turned_about = std::exchange(m_set_off_up, turn > start) != (turn > start);
      TRY(m_session.touch(slide_path(point_at(start), point_at(turn), to)));
    }
    m_last_place = place;
    return read();
  }

  /// Interpolates between the nearest samples on both sides of the value, or extrapolates if all are on one side.
  double next_place(const std::vector<Sample>& samples) const {
    const auto miss = [&](const Sample& sample) { return std::abs(sample.value - *m_goal); };
    // Of two samples with the same value, the later is the nearer.
    const auto nearest_of = [&](const auto& passes) {
      std::optional<Sample> best;
      for (const Sample& sample : samples) {
        best = passes(sample) && (!best || miss(sample) <= miss(*best)) ? sample : best;
      }
      return best;
    };
    const std::optional<Sample> below = nearest_of([&](const Sample& sample) { return sample.value < *m_goal; });
    const std::optional<Sample> above = nearest_of([&](const Sample& sample) { return sample.value > *m_goal; });
    const std::optional<Sample> near = below ? below : above;
    if (!near) {
      return 0.5;
    }
    const std::optional<Sample> far =
        below && above ? above : nearest_of([&](const Sample& sample) { return sample.value != near->value; });
    if (!far && !m_range) {
      // On a range slider, a knob that is dragged past the other knob would push it along.
      const bool step_by_step = shares_track() && samples.size() < 3;
      return near->place + (step_by_step ? std::copysign(0.08, *m_goal - near->value) : near->place < 0.5 ? 0.4 : -0.4);
    }
    const double per_unit =
        far ? (far->place - near->place) / (far->value - near->value) : 1 / (m_range->max - m_range->min);
    return near->place + (*m_goal - near->value) * per_unit;
  }

  /// Whether the value is where a slide to the opposite place would have put it.
  bool has_run_backwards(double place) const {
    if (!m_range || m_range->max <= m_range->min || !value() || has_knob()) {
      return false;
    }
    const double share = (*value() - m_range->min) / (m_range->max - m_range->min);
    return std::abs(share - (1 - place)) < 0.1 && std::abs(share - place) > 0.2;
  }

  /// A number nearby may be a mark on the scale. Only one that moves with the knob is the slider's value.
  Result<> check_readout() {
    const std::string at_first = m_shown;
    const double place = knob_place().value_or(0);
    TRY(slide_to(place < 0.5 ? place + 0.4 : place - 0.4));
    if (m_shown == at_first) {
      TRY(slide_to(place < 0.5 ? place + 0.2 : place - 0.2));
    }
    if (m_shown == at_first) {
      TRY(slide_to(place));
      return fail(Code::unsupported,
                  fmt::format("{} shows no value: the {} beside it does not follow the knob, which may have moved",
                              m_slider.name(), quote(at_first)),
                  "drag it to a point along its frame: tapsight describe TARGET");
    }
    return {};
  }

  Result<> converge() {
    std::vector<Sample> samples;
    if (const std::optional<double> place = knob_place()) {
      samples.push_back({*place, value().value_or(0)});
    }
    const std::string at_first = m_shown;
    for (int slides = 0; slides < k_most_slides && !is_set() && value(); ++slides) {
      const double place = std::clamp(next_place(samples), m_taps ? 0.005 : -0.08, m_taps ? 0.995 : 1.08);
      if (m_last_place && (point_at(place) - point_at(*m_last_place)).length() < 0.02) {
        break;
      }
      TRY(slide_to(place));
      // A slider that handles only mouse events ignores drags, but gets a tap as a click.
      if (slides == 0 && m_shown == at_first && m_slider.node().origin.web) {
        m_taps = true;
        TRY(slide_to(std::clamp(place, 0.005, 0.995)));
        m_taps = m_shown != at_first;
      }
      if (slides == 0 && has_run_backwards(place) && m_shown != at_first) {
        m_reversed = !m_reversed;
        m_last_place = 1 - place;
        samples = {{1 - place, value().value_or(0)}};
        continue;
      }
      // Compose's knob trails the finger by the touch slop, on the side that the drag set off from.
      if (m_turned_about && m_range && !m_slider.node().origin.web) {
        samples.clear();
      }
      samples.push_back({place, value().value_or(0)});
    }
    return {};
  }

  /// For values that are words.
  Result<> sweep() {
    for (int step = 0; step <= k_most_slides && !is_set(); ++step) {
      TRY(slide_to(static_cast<double>(step) / k_most_slides));
    }
    return {};
  }

  /// For steps that are finer than a finger can place the knob.
  Result<> use_arrow_keys() {
    for (int keys = 0; keys < k_most_arrow_keys && !is_set() && m_goal && value() && m_slider.node().focused; ++keys) {
      const double missing = *m_goal - value().value_or(0);
      TRY(m_session.press(missing > 0 ? Key::up : Key::down));
      TRY(read());
      if (const double now = *m_goal - value().value_or(*m_goal); now == missing || now * missing < 0) {
        break;
      }
    }
    return {};
  }

  Session& m_session;
  Found m_slider;
  std::string m_wanted;
  std::optional<double> m_goal;
  Rect m_track;
  Axis m_axis;
  std::optional<ValueRange> m_range;
  std::string m_shown;
  bool m_reversed;  ///< The least value is at the right or at the top.
  std::optional<double> m_last_place;
  bool m_taps = false;
  bool m_set_off_up = true;     ///< The last drag began towards the greater values.
  bool m_turned_about = false;  ///< The drag before it began the other way.
};

}  // namespace

Result<std::string> set_slider(Session& session, Found slider, const std::string& value) {
  return SliderSearch(session, std::move(slider), value).run();
}

Result<> expect_slider_at(Session& session, Found slider, const std::string& value) {
  return SliderSearch(session, std::move(slider), value).expect_set("the app has changed it after it was set");
}

}  // namespace tapsight
