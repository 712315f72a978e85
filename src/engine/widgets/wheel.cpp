#include "engine/widgets/wheel.hpp"

#include <set>

#include "base/text.hpp"
#include "engine/widgets/choose.hpp"
#include "gesture/paths.hpp"
#include "screen/query/dates.hpp"
#include "screen/query/match.hpp"
#include "screen/query/quantities.hpp"

namespace tapsight {
namespace {

constexpr Millis k_wheel_timeout = 30s;

/// The row height of UIKit's pickers, which do not list their rows.
constexpr double k_default_row_height = 32;

/// A row's position in a natural order: its month number, or the number in its label.
std::optional<double> rank_of(const std::string& label) {
  const std::optional<int> month = month_in(label);
  return month ? std::optional<double>(*month) : sole_number(label);
}

std::vector<const Entry*> rows_inside(const Screen& screen, const Entry& wheel) {
  std::vector<const Entry*> rows;
  for (const Entry& entry : screen.entries) {
    if (entry.node != wheel.node && screen.tree.contains(wheel.node, entry.node)) {
      rows.push_back(&entry);
    }
  }
  std::ranges::sort(rows, {}, &Entry::node);
  return rows;
}

double row_height(const Screen& screen, const Entry& wheel) {
  const std::vector<const Entry*> rows = rows_inside(screen, wheel);
  const double middle = screen.node(wheel).frame.centre().y;
  const auto row = std::ranges::min_element(
      rows, {}, [&](const Entry* one) { return std::abs(screen.node(*one).frame.centre().y - middle); });
  return row == rows.end() ? k_default_row_height : screen.node(**row).frame.height;
}

/// Whether the wheel may be a looping one, which draws only enough rows to fill its frame from edge to edge.
bool may_recycle_rows(const Found& wheel) {
  Rect rows;
  for (const Entry* row : rows_inside(wheel.view.screen, wheel.entry)) {
    rows = rows.unite(wheel.view.screen.node(*row).frame);
  }
  const Rect& frame = wheel.node().frame;
  return !wheel.node().scrollable && rows.y <= frame.y + 1 && rows.bottom() >= frame.bottom() - 1 &&
         rows.height < frame.height * 2;
}

/// A drag by `rows` rows, or by as many as the screen has room for.
TouchPath turning_path(const Found& wheel, double rows, const InputTraits& traits) {
  const Rect& visible = wheel.place().visible;
  const Rect screen = wheel.view.screen.tree.screen.inset(4);
  const double height = row_height(wheel.view.screen, wheel.entry);
  // A wheel that is moved by a script has no touch slop.
  const double slop = wheel.node().origin.web && !wheel.node().scrollable ? 0 : traits.touch_slop;
  const Point from = visible.centre() + Point{0, std::copysign(visible.height * 0.3, rows)};
  const double room = (rows > 0 ? from.y - screen.y : screen.bottom() - from.y) - slop;
  const double length = std::min(std::abs(rows), std::max(1.0, std::floor(room / height))) * height + slop;
  const Point to = from - Point{0, std::copysign(std::min(length, room + slop), rows)};
  return traits.eased_drags ? eased_scroll_path(from, to, traits.touch_slop) : drag_path(from, to, 0ms, 100ms);
}

/// The search for a row that is not in the tree: by its rank, or else one row at a time in both directions.
struct WheelSearch {
  double rank_per_row = 1;
  double direction = 1;
  bool by_rank = true;
  int ends_reached = 0;  ///< How often the search has reached an end of the wheel.
  std::set<std::string> seen;

  /// Learns from a turn by `rows_turned` rows. `is_in_tree` says whether the wanted row is in the tree.
  void learn(const std::string& before, double rows_turned, const std::string& value, bool is_in_tree) {
    const std::optional<double> rank = rank_of(value);
    const std::optional<double> last_rank = rank_of(before);
    if (rank && last_rank && rank != last_rank && (std::abs(rows_turned) == 1 || seen.size() == 1)) {
      const double measured = (*rank - *last_rank) / rows_turned;
      rank_per_row = std::copysign(std::max(1.0, std::round(std::abs(measured))), measured);
    }
    const bool stuck = rows_turned != 0 && value == before;
    if (stuck || (by_rank && seen.contains(value))) {
      ends_reached +=
          stuck && by_rank && !is_in_tree ? 2 : 1;  // The numbers ended before the wanted row, so it is absent.
      direction = rows_turned > 0 ? -1 : 1;
      by_rank = false;
    }
  }
};

}  // namespace

std::vector<std::string> wheel_rows(const Screen& screen, const Entry& wheel) {
  std::vector<std::string> labels;
  for (const Entry* row : rows_inside(screen, wheel)) {
    labels.push_back(row->role == Role::text_field ? screen.node(*row).value : row->label);
  }
  return labels;
}

bool is_wanted_row(const WheelRow& wanted, const std::string& label) {
  if (wanted.rank) {
    return rank_of(label) == wanted.rank;
  }
  if (wanted.partial) {
    return fold_case(label).find(fold_case(wanted.label)) != std::string::npos;
  }
  const std::optional<double> number = parse_number(wanted.label);
  return text_matches(wanted.label, label, true) || (number && sole_number(label) == number);
}

Result<std::string> turn_wheel(Session& session, Found found, const WheelRow& wanted) {
  const InputTraits traits = session.device().traits();
  const std::optional<double> wanted_rank = wanted.rank ? wanted.rank : rank_of(wanted.label);
  WheelSearch search;
  std::string before;
  double rows_turned = 0;
  for (const Instant deadline = after(k_wheel_timeout);;) {
    std::optional<Found> same =
        follow_widget(TRY(session.look({.request = {.whole = true}, .after_input = rows_turned != 0})), found);
    if (!same) {
      return fail(Code::stale_ref, found.name() + " went away while it was being turned", "tapsight ui");
    }
    found = *std::move(same);
    const std::string& value = found.node().value;
    if (is_wanted_row(wanted, value)) {
      return value;
    }
    const std::vector<std::string> labels = wheel_rows(found.view.screen, found.entry);
    const auto row =
        std::ranges::find_if(labels, [&](const std::string& label) { return is_wanted_row(wanted, label); });
    const auto middle = std::ranges::find(labels, value);
    const bool is_in_tree = row != labels.end() && middle != labels.end();
    const std::optional<double> rank = rank_of(value);
    search.learn(before, rows_turned, value, is_in_tree);
    const bool all_listed = found.node().origin.web && row == labels.end() && !may_recycle_rows(found);
    if (all_listed || search.ends_reached > 2 || (search.ends_reached > 1 && !is_in_tree) || passed(deadline)) {
      const char* problem = is_in_tree ? "does not turn to" : "has no row";
      const std::string hint = all_listed ? "it offers " + option_list({.options = labels}) : "tapsight ui";
      return fail(rows_turned == 0 || !is_in_tree ? Code::not_found : Code::text_mismatch,
                  fmt::format("{} {} {}, and shows {}", found.name(), problem, quote(wanted.label), quote(value)),
                  hint);
    }
    search.seen.insert(value);
    const double by_rank = wanted_rank && rank ? std::round((*wanted_rank - *rank) / search.rank_per_row) : 0;
    search.by_rank = search.by_rank && (is_in_tree || by_rank != 0);
    rows_turned = search.by_rank ? by_rank : search.direction;
    if (is_in_tree) {
      rows_turned = static_cast<double>(row - middle);
    } else if (before.empty()) {
      rows_turned = std::copysign(1, rows_turned);  // The first turn measures how much one row changes the value.
    }
    before = value;
    TRY(session.touch(turning_path(found, rows_turned, traits)));
  }
}

}  // namespace tapsight
