#include "inspect/screen_changes.hpp"

#include <map>

#include "base/text.hpp"

namespace tapsight {
namespace {

/// Rounding, and a font's hinting, move things by less.
constexpr double k_least_move = 3;
constexpr int k_fewest_rows = 3;  ///< Of a feed.
constexpr size_t k_longest_printed_line = 120;

struct Pairing {
  std::vector<std::pair<SavedLine, SavedLine>> same;
  std::vector<std::pair<SavedLine, SavedLine>> changed;
  std::vector<SavedLine> went;
  std::vector<SavedLine> came;
};

double distance(const Rect& a, const Rect& b) {
  return (a.origin() - b.origin()).length();
}

/// What a line says before its states: its role and its first text.
std::string subject_of(const std::string& text) {
  const size_t open = text.find('"');
  return text.substr(0, open == std::string::npos ? text.find(' ') : text.find('"', open + 1));
}

std::string role_of(const std::string& text) {
  return text.substr(0, text.find_first_of(" \""));
}

/// Moves the pairs that fit out of `went` and `came`, the nearest first.
template <typename Fits>
void take_pairs(Pairing& pairing, std::vector<std::pair<SavedLine, SavedLine>>& pairs, Fits fits) {
  std::vector<std::tuple<double, size_t, size_t>> candidates;
  for (size_t i = 0; i < pairing.went.size(); ++i) {
    for (size_t k = 0; k < pairing.came.size(); ++k) {
      if (fits(pairing.went[i], pairing.came[k])) {
        candidates.emplace_back(distance(pairing.went[i].frame, pairing.came[k].frame), i, k);
      }
    }
  }
  std::ranges::sort(candidates);
  for (const auto& [apart, i, k] : candidates) {
    if (!pairing.went[i].text.empty() && !pairing.came[k].text.empty()) {
      pairs.emplace_back(std::exchange(pairing.went[i], {}), std::exchange(pairing.came[k], {}));
    }
  }
  for (std::vector<SavedLine>* rest : {&pairing.went, &pairing.came}) {
    std::erase_if(*rest, [](const SavedLine& line) { return line.text.empty(); });
  }
  std::ranges::stable_sort(pairs, {}, [](const auto& pair) { return pair.second.frame.y; });
}

Pairing pair_lines(std::vector<SavedLine> before, std::vector<SavedLine> now) {
  Pairing pairing{.went = std::move(before), .came = std::move(now)};
  take_pairs(pairing, pairing.same, [](const SavedLine& a, const SavedLine& b) { return a.text == b.text; });
  take_pairs(pairing, pairing.changed,
             [](const SavedLine& a, const SavedLine& b) { return subject_of(a.text) == subject_of(b.text); });
  take_pairs(pairing, pairing.changed, [](const SavedLine& a, const SavedLine& b) {
    return role_of(a.text) == role_of(b.text) &&
           (a.frame == b.frame || a.frame.intersect(b.frame).area() > std::min(a.frame.area(), b.frame.area()) / 2);
  });
  return pairing;
}

bool is_resized(const Rect& a, const Rect& b) {
  return std::max(std::abs(a.width - b.width), std::abs(a.height - b.height)) >= k_least_move;
}

std::string shortened(const SavedLine& line) {
  return cut(line.text, k_longest_printed_line);
}

/// Lines that have moved alike share one line.
void add_layout_changes(std::vector<std::string>& changes, const Pairing& pairing, const LiveParts& live) {
  // A text of another length moves the others on its line.
  std::vector<Rect> reflowed = live.areas;
  for (const auto& [old, line] : pairing.same) {
    reflowed.insert(reflowed.end(), has_blanks(line.text) ? 1 : 0, line.frame);
  }
  std::map<std::pair<int, int>, std::vector<const SavedLine*>> moves;
  for (const auto& pair : pairing.same) {
    const Rect& old = pair.first.frame;
    Rect frame = pair.second.frame;
    if (std::ranges::any_of(reflowed,
                            [&](const Rect& text) { return text.y < frame.bottom() && text.bottom() > frame.y; })) {
      frame = {old.x, frame.y, old.width, frame.height};
    }
    if (std::ranges::count(live.moved, pair.second.text) > 0) {
      continue;
    }
    if (is_resized(old, frame)) {
      changes.push_back(fmt::format("~ {} is {}x{}, was {}x{}", shortened(pair.second), pair.second.frame.width,
                                    frame.height, old.width, old.height));
    } else if (distance(old, frame) >= k_least_move) {
      moves[{rounded((frame.x - old.x) / 2) * 2, rounded((frame.y - old.y) / 2) * 2}].push_back(&pair.second);
    }
  }
  for (const auto& [by, lines] : moves) {
    const auto way = [](int amount, const char* less, const char* more) {
      return amount == 0 ? "" : fmt::format(" {} {}", std::abs(amount), amount < 0 ? less : more);
    };
    changes.push_back(fmt::format("~ {}{} moved{}{}", shortened(*lines[0]),
                                  lines.size() > 1 ? fmt::format(" and {} more", lines.size() - 1) : "",
                                  way(by.first, "left", "right"), way(by.second, "up", "down")));
  }
}

bool is_in(const Rect& area, const SavedLine& line) {
  return area == line.frame ||
         (!line.frame.empty() && area.intersect(line.frame).area() >= std::min(area.area(), line.frame.area()) / 2 &&
          area.overlaps(line.frame) && line.frame.height < area.height * 2);
}

/// A feed moves up into the place of a line that has gone. Such a line has a role that none of the feed's rows has.
std::vector<SavedLine> take_lines_above_feeds(std::vector<SavedLine>& before, const std::vector<SavedLine>& now,
                                              const LiveParts& live) {
  std::vector<SavedLine> taken;
  for (const Rect& area : live.areas) {
    const auto inside = [&](const SavedLine& line) { return is_in(area, line); };
    const auto first = std::ranges::find_if(before, inside);
    const auto alike = [&](const SavedLine& line) {
      return inside(line) && role_of(line.text) == role_of(first->text);
    };
    if (first != before.end() && std::ranges::count_if(now, inside) >= k_fewest_rows &&
        std::ranges::none_of(now, alike) && std::ranges::count_if(before, alike) == 1) {
      taken.push_back(*first);
      before.erase(first);
    }
  }
  return taken;
}

/// Takes out the lines that are in live areas, and counts the controls among them by their words.
std::map<std::string, int> take_live_lines(std::vector<SavedLine>& lines, const LiveParts& live) {
  std::map<std::string, int> controls;
  std::erase_if(lines, [&](const SavedLine& line) {
    const bool is_live = std::ranges::any_of(live.areas, [&](const Rect& area) { return is_in(area, line); });
    controls[without_digits(subject_of(line.text))] += is_live && !role_of(line.text).empty() ? 1 : 0;
    return is_live;
  });
  return controls;
}

/// A change above a live area moves it, so in the saved screen it is as far from the line above it as it is now.
LiveParts as_saved(LiveParts live, const Pairing& pairing) {
  for (Rect& area : live.areas) {
    const std::pair<SavedLine, SavedLine>* above = nullptr;
    for (const auto& pair : pairing.same) {
      above = pair.second.frame.bottom() <= area.y ? &pair : above;
    }
    if (above != nullptr) {
      area = area.unite({area.x, area.y + above->first.frame.y - above->second.frame.y, area.width, area.height});
    }
  }
  return live;
}

}  // namespace

void LiveParts::add(const SavedScreen& first, const SavedScreen& second) {
  const Pairing pairing = pair_lines(first.lines, second.lines);
  std::vector<SavedLine> rows = pairing.went;
  rows.insert(rows.end(), pairing.came.begin(), pairing.came.end());
  bool has_shifted = false;
  for (const auto& [old, line] : pairing.same) {
    if (distance(old.frame, line.frame) >= k_least_move || is_resized(old.frame, line.frame)) {
      moved.push_back(line.text);
      has_shifted = has_shifted || std::abs(old.frame.y - line.frame.y) >= k_least_move;
    }
  }
  for (const auto& [old, line] : pairing.changed) {
    areas.push_back(old.frame == line.frame ? line.frame : old.frame.unite(line.frame));
    rows.insert(rows.end(), has_shifted && !line.list.empty() ? 1 : 0, line);
  }
  // A feed's rows come at one end and go at the other, and none between them will be the same in the next run.
  Rect feed;
  for (const SavedLine& row : rows) {
    feed = feed.unite(row.frame).unite(row.list);
  }
  areas.insert(areas.end(), feed.empty() ? 0 : 1, feed);
}

std::vector<std::string> screen_changes(SavedScreen before, SavedScreen now, const LiveParts& live) {
  std::vector<std::string> changes;
  const std::vector<SavedLine> above_feeds = take_lines_above_feeds(before.lines, now.lines, live);
  std::map<std::string, int> controls_now = take_live_lines(now.lines, live);
  const LiveParts live_before = as_saved(live, pair_lines(before.lines, now.lines));
  for (const auto& [control, count] : take_live_lines(before.lines, live_before)) {
    if (count >= k_fewest_rows && controls_now[control] == 0) {
      changes.push_back(
          fmt::format("- {}{} in each live row", squash(control), control.find('"') == std::string::npos ? "" : "\""));
    }
  }
  before.lines.insert(before.lines.end(), above_feeds.begin(), above_feeds.end());
  const Pairing pairing = pair_lines(std::move(before.lines), std::move(now.lines));
  for (const SavedLine& line : pairing.went) {
    changes.push_back("- " + shortened(line));
  }
  for (const SavedLine& line : pairing.came) {
    changes.push_back("+ " + shortened(line));
  }
  for (const auto& [old, line] : pairing.changed) {
    changes.push_back(fmt::format("~ {}, was {}", shortened(line), shortened(old)));
  }
  add_layout_changes(changes, pairing, live);

  // A fault is not new for having another measure, or for being in another row of a feed.
  const auto name_of = [](const SavedLine& fault) { return fault.text.substr(0, fault.text.rfind(": ")); };
  const auto is_live = [&](const SavedLine& fault) {
    return std::ranges::any_of(live.areas, [&](const Rect& area) { return area.contains(fault.frame.centre()); });
  };
  for (const SavedLine& fault : now.faults) {
    if (std::ranges::none_of(before.faults, [&](const SavedLine& old) {
          return name_of(old) == name_of(fault) || (role_of(old.text) == role_of(fault.text) &&
                                                    (old.frame == fault.frame || (is_live(old) && is_live(fault))));
        })) {
      changes.push_back("! fault " + fault.text);
    }
  }
  for (const std::string& error : now.errors) {
    if (std::ranges::none_of(before.errors,
                             [&](const std::string& old) { return without_digits(old) == without_digits(error); })) {
      changes.push_back("! error " + error);
    }
  }
  return changes;
}

}  // namespace tapsight
