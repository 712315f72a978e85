#include "inspect/screen_changes.hpp"

#include <map>

#include "base/text.hpp"

namespace tapsight {
namespace {

/// Smaller moves come from rounding and font hinting.
constexpr double k_min_move = 3;
constexpr int k_min_feed_rows = 3;
constexpr size_t k_max_printed_line = 120;

struct Pairing {
  std::vector<std::pair<SavedLine, SavedLine>> same;
  std::vector<std::pair<SavedLine, SavedLine>> changed;
  std::vector<SavedLine> removed;
  std::vector<SavedLine> added;
};

double distance(const Rect& a, const Rect& b) {
  return (a.origin() - b.origin()).length();
}

std::string role_and_label_of(const std::string& text) {
  const size_t open = text.find('"');
  return text.substr(0, open == std::string::npos ? text.find(' ') : text.find('"', open + 1));
}

std::string role_of(const std::string& text) {
  return text.substr(0, text.find_first_of(" \""));
}

/// Moves matching lines from `removed` and `added` into `pairs`, the nearest first.
template <typename Matches>
void take_pairs(Pairing& pairing, std::vector<std::pair<SavedLine, SavedLine>>& pairs, Matches matches) {
  std::vector<std::tuple<double, size_t, size_t>> candidates;
  for (size_t i = 0; i < pairing.removed.size(); ++i) {
    for (size_t k = 0; k < pairing.added.size(); ++k) {
      if (matches(pairing.removed[i], pairing.added[k])) {
        candidates.emplace_back(distance(pairing.removed[i].frame, pairing.added[k].frame), i, k);
      }
    }
  }
  std::ranges::sort(candidates);
  for (const auto& [gap, i, k] : candidates) {
    if (!pairing.removed[i].text.empty() && !pairing.added[k].text.empty()) {
      pairs.emplace_back(std::exchange(pairing.removed[i], {}), std::exchange(pairing.added[k], {}));
    }
  }
  for (std::vector<SavedLine>* rest : {&pairing.removed, &pairing.added}) {
    std::erase_if(*rest, [](const SavedLine& line) { return line.text.empty(); });
  }
  std::ranges::stable_sort(pairs, {}, [](const auto& pair) { return pair.second.frame.y; });
}

Pairing pair_lines(std::vector<SavedLine> before, std::vector<SavedLine> current) {
  Pairing pairing{.removed = std::move(before), .added = std::move(current)};
  take_pairs(pairing, pairing.same, [](const SavedLine& a, const SavedLine& b) { return a.text == b.text; });
  take_pairs(pairing, pairing.changed, [](const SavedLine& a, const SavedLine& b) {
    return role_and_label_of(a.text) == role_and_label_of(b.text);
  });
  take_pairs(pairing, pairing.changed, [](const SavedLine& a, const SavedLine& b) {
    return role_of(a.text) == role_of(b.text) &&
           (a.frame == b.frame || a.frame.intersect(b.frame).area() > std::min(a.frame.area(), b.frame.area()) / 2);
  });
  return pairing;
}

bool is_resized(const Rect& a, const Rect& b) {
  return std::max(std::abs(a.width - b.width), std::abs(a.height - b.height)) >= k_min_move;
}

std::string shortened(const SavedLine& line) {
  return cut(line.text, k_max_printed_line);
}

/// Reports lines that were resized or moved. Lines that moved by the same amount are reported together.
void add_layout_changes(std::vector<std::string>& changes, const Pairing& pairing, const LiveParts& live) {
  // A text whose length varies shifts its neighbours on the same line, so their horizontal moves are ignored.
  std::vector<Rect> reflowed = live.areas;
  for (const auto& [previous, line] : pairing.same) {
    if (has_placeholders(line.text)) {
      reflowed.push_back(line.frame);
    }
  }
  std::map<std::pair<int, int>, std::vector<const SavedLine*>> moves;
  for (const auto& pair : pairing.same) {
    const Rect& previous = pair.first.frame;
    Rect frame = pair.second.frame;
    if (std::ranges::any_of(reflowed, [&](const Rect& text) { return overlap_vertically(text, frame); })) {
      frame = {previous.x, frame.y, previous.width, frame.height};
    }
    if (std::ranges::count(live.moved, pair.second.text) > 0) {
      continue;
    }
    if (is_resized(previous, frame)) {
      changes.push_back(fmt::format("~ {} is {}x{}, was {}x{}", shortened(pair.second), pair.second.frame.width,
                                    frame.height, previous.width, previous.height));
    } else if (distance(previous, frame) >= k_min_move) {
      moves[{rounded((frame.x - previous.x) / 2) * 2, rounded((frame.y - previous.y) / 2) * 2}].push_back(&pair.second);
    }
  }
  for (const auto& [shift, lines] : moves) {
    const auto describe_shift = [](int amount, const char* less, const char* more) {
      const char* direction = amount < 0 ? less : more;
      return amount == 0 ? "" : fmt::format(" {} {}", std::abs(amount), direction);
    };
    changes.push_back(fmt::format(
        "~ {}{} moved{}{}", shortened(*lines[0]), lines.size() > 1 ? fmt::format(" and {} more", lines.size() - 1) : "",
        describe_shift(shift.first, "left", "right"), describe_shift(shift.second, "up", "down")));
  }
}

bool is_in_area(const Rect& area, const SavedLine& line) {
  return area == line.frame ||
         (!line.frame.empty() && area.intersect(line.frame).area() >= std::min(area.area(), line.frame.area()) / 2 &&
          area.overlaps(line.frame) && line.frame.height < area.height * 2);
}

/// A feed is a list whose rows keep changing. When a line above a feed is removed, the feed moves up, and its live area
/// would hide the removal. This takes such lines out of `before` and returns them. They are recognised by a role that
/// none of the feed's rows has.
std::vector<SavedLine> take_lines_above_feeds(std::vector<SavedLine>& before, const std::vector<SavedLine>& current,
                                              const LiveParts& live) {
  std::vector<SavedLine> taken;
  for (const Rect& area : live.areas) {
    const auto inside = [&](const SavedLine& line) { return is_in_area(area, line); };
    const auto first = std::ranges::find_if(before, inside);
    const auto has_same_role = [&](const SavedLine& line) {
      return inside(line) && role_of(line.text) == role_of(first->text);
    };
    if (first != before.end() && std::ranges::count_if(current, inside) >= k_min_feed_rows &&
        std::ranges::none_of(current, has_same_role) && std::ranges::count_if(before, has_same_role) == 1) {
      taken.push_back(*first);
      before.erase(first);
    }
  }
  return taken;
}

/// Takes out the lines that are in live areas, and counts the controls among them by role and label.
std::map<std::string, int> take_live_lines(std::vector<SavedLine>& lines, const LiveParts& live) {
  std::map<std::string, int> controls;
  std::erase_if(lines, [&](const SavedLine& line) {
    const bool is_live = std::ranges::any_of(live.areas, [&](const Rect& area) { return is_in_area(area, line); });
    controls[without_digits(role_and_label_of(line.text))] += is_live && !role_of(line.text).empty() ? 1 : 0;
    return is_live;
  });
  return controls;
}

/// A change above a live area shifts the area. This extends each area to where it was in the saved screen, which is
/// found from the nearest unchanged line above it.
LiveParts shifted_to_saved(LiveParts live, const Pairing& pairing) {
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
  std::vector<SavedLine> rows = pairing.removed;
  rows.insert(rows.end(), pairing.added.begin(), pairing.added.end());
  bool has_shifted = false;
  for (const auto& [previous, line] : pairing.same) {
    if (distance(previous.frame, line.frame) >= k_min_move || is_resized(previous.frame, line.frame)) {
      moved.push_back(line.text);
      has_shifted = has_shifted || std::abs(previous.frame.y - line.frame.y) >= k_min_move;
    }
  }
  for (const auto& [previous, line] : pairing.changed) {
    areas.push_back(previous.frame == line.frame ? line.frame : previous.frame.unite(line.frame));
    if (has_shifted && !line.list.empty()) {
      rows.push_back(line);
    }
  }
  // A feed adds rows at one end and drops them at the other, so all of it will differ in the next run.
  Rect feed;
  for (const SavedLine& row : rows) {
    feed = feed.unite(row.frame).unite(row.list);
  }
  if (!feed.empty()) {
    areas.push_back(feed);
  }
}

std::vector<std::string> screen_changes(SavedScreen before, SavedScreen current, const LiveParts& live) {
  std::vector<std::string> changes;
  const std::vector<SavedLine> above_feeds = take_lines_above_feeds(before.lines, current.lines, live);
  std::map<std::string, int> current_controls = take_live_lines(current.lines, live);
  const LiveParts live_before = shifted_to_saved(live, pair_lines(before.lines, current.lines));
  for (const auto& [control, count] : take_live_lines(before.lines, live_before)) {
    if (count >= k_min_feed_rows && current_controls[control] == 0) {
      changes.push_back(fmt::format("- {}{} in each live row", normalize_space(control),
                                    control.find('"') == std::string::npos ? "" : "\""));
    }
  }
  before.lines.insert(before.lines.end(), above_feeds.begin(), above_feeds.end());
  const Pairing pairing = pair_lines(std::move(before.lines), std::move(current.lines));
  for (const SavedLine& line : pairing.removed) {
    changes.push_back("- " + shortened(line));
  }
  for (const SavedLine& line : pairing.added) {
    changes.push_back("+ " + shortened(line));
  }
  for (const auto& [previous, line] : pairing.changed) {
    changes.push_back(fmt::format("~ {}, was {}", shortened(line), shortened(previous)));
  }
  add_layout_changes(changes, pairing, live);

  // A fault does not count as new if only its detail differs, or if it has moved to another row of a feed.
  const auto name_of = [](const SavedLine& fault) { return fault.text.substr(0, fault.text.rfind(": ")); };
  const auto is_live = [&](const SavedLine& fault) {
    return std::ranges::any_of(live.areas, [&](const Rect& area) { return area.contains(fault.frame.centre()); });
  };
  for (const SavedLine& fault : current.faults) {
    if (std::ranges::none_of(before.faults, [&](const SavedLine& previous) {
          return name_of(previous) == name_of(fault) ||
                 (role_of(previous.text) == role_of(fault.text) &&
                  (previous.frame == fault.frame || (is_live(previous) && is_live(fault))));
        })) {
      changes.push_back("! fault " + fault.text);
    }
  }
  for (const std::string& error : current.errors) {
    if (std::ranges::none_of(before.errors, [&](const std::string& previous) {
          return without_digits(previous) == without_digits(error);
        })) {
      changes.push_back("! error " + error);
    }
  }
  return changes;
}

}  // namespace tapsight
