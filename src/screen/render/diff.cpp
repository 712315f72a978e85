#include "screen/render/diff.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"
#include "screen/render/day_runs.hpp"
#include "screen/render/outline.hpp"

namespace tapsight {
namespace {

constexpr size_t k_most_named = 3;

/// The members of a longest increasing subsequence of `order`. All the others have moved.
std::unordered_set<size_t> unmoved(const std::vector<size_t>& order) {
  std::vector<size_t> tails;
  std::unordered_map<size_t, size_t> previous;
  for (const size_t value : order) {
    const auto place = std::ranges::lower_bound(tails, value);
    previous[value] = place == tails.begin() ? value : *(place - 1);
    if (place == tails.end()) {
      tails.push_back(value);
    } else {
      *place = value;
    }
  }
  std::unordered_set<size_t> kept;
  for (size_t value = tails.empty() ? 0 : tails.back(); !tails.empty() && kept.insert(value).second;) {
    value = previous[value];
  }
  return kept;
}

bool reads_differently(const ShownLine& old, const ShownLine& now) {
  return old.body != now.body && !(old.ticking && now.ticking && without_digits(old.body) == without_digits(now.body));
}

int distance_scrolled(const Shown& before, const Shown& after) {
  return before.scroller == after.scroller ? rounded(after.offset.y - before.offset.y) : 0;
}

/// For lines that the caller has already seen, their refs are enough: `: @1 @4..9`.
std::string refs_of(const std::vector<std::string>& names) {
  std::vector<int> refs;
  for (const std::string& name : names) {
    if (name.starts_with('@')) {
      refs.push_back(rounded(parse_number(name.substr(1, name.find(' ') - 1)).value_or(0)));
    }
  }
  std::ranges::sort(refs);
  std::string text = refs.empty() ? "" : ":";
  for (size_t first = 0, end = 1; first < refs.size(); first = end++) {
    while (end < refs.size() && refs[end] == refs[end - 1] + 1) {
      ++end;
    }
    text += fmt::format(" @{}{}", refs[first], end - first > 1 ? fmt::format("..{}", refs[end - 1]) : "");
  }
  return text;
}

/// Each line's old index, by uid. A text without a ref is unchanged if the same text was between the same two lines.
std::unordered_map<uint64_t, size_t> old_places(const Shown& before, const Shown& after) {
  std::unordered_map<uint64_t, size_t> old_at;
  for (size_t i = 0; i < before.lines.size(); ++i) {
    old_at[before.lines[i].uid] = i;
  }
  std::vector<bool> kept(before.lines.size());
  for (const ShownLine& line : after.lines) {
    if (const auto old = old_at.find(line.uid); old != old_at.end()) {
      kept[old->second] = true;
    }
  }
  if (std::ranges::count(kept, true) * 2 < std::ssize(kept) || distance_scrolled(before, after) != 0) {
    return old_at;
  }
  size_t next = 0;
  for (const ShownLine& line : after.lines) {
    for (size_t i = next; i < kept.size() && !kept[i] && !old_at.contains(line.uid); ++i) {
      const ShownLine& old = before.lines[i];
      if (old.body == line.body && !old.name.starts_with('@') && !line.name.starts_with('@')) {
        old_at[line.uid] = i;
        kept[i] = true;
      }
    }
    if (const auto old = old_at.find(line.uid); old != old_at.end()) {
      next = old->second + 1;
    }
  }
  return old_at;
}

/// `brief` counts the lines that have gone, instead of naming each.
std::vector<std::string> changed_lines(const Shown& before, const Shown& after, const Screen& now, bool brief) {
  const std::unordered_map<uint64_t, size_t> old_at = old_places(before, after);
  std::vector<size_t> order;
  for (const ShownLine& line : after.lines) {
    if (const auto old = old_at.find(line.uid); old != old_at.end()) {
      order.push_back(old->second);
    }
  }
  std::vector<std::string> lines;
  if (before.header != after.header) {
    lines.push_back("~ " + after.header);
  }
  if (before.more != after.more) {
    lines.push_back("~ [Content] " + (after.more.empty() ? "all in view" : after.more));
  }
  const std::unordered_set<size_t> remaining(order.begin(), order.end());
  std::vector<std::string> gone;
  for (size_t i = 0; i < before.lines.size(); ++i) {
    if (!remaining.contains(i)) {
      gone.push_back(before.lines[i].name);
    }
  }
  if (const bool scrolled = distance_scrolled(before, after) != 0; gone.size() > k_most_named && (scrolled || brief)) {
    gone = {fmt::format("{} lines {}{}", gone.size(), scrolled ? "now out of view" : "gone", refs_of(gone))};
  }
  std::ranges::transform(gone, std::back_inserter(lines), [](const std::string& name) { return "- " + name; });
  const std::unordered_set<size_t> in_order = unmoved(order);
  std::vector<PrintedLine> present;
  auto line = after.lines.begin();
  for (const Entry& entry : now.entries) {
    if (!now.visible(entry)) {
      continue;
    }
    const ShownLine& current = *line++;
    if (const auto old = old_at.find(entry.uid); old == old_at.end()) {
      present.push_back({entry_line(now, entry), &entry, "+ "});
    } else if (!in_order.contains(old->second)) {
      present.push_back({entry_line(now, entry) + " moved", nullptr, "~ "});
    } else if (reads_differently(before.lines[old->second], current)) {
      present.push_back({entry_line(now, entry), &entry, "~ "});
    }
  }
  fold_days(now, present);
  std::ranges::transform(present, std::back_inserter(lines),
                         [](const PrintedLine& one) { return one.sign + one.text; });
  return lines;
}

}  // namespace

Shown remember_shown(const Screen& screen) {
  Shown shown{.header = header_line(screen), .more = more_text(screen.more)};
  for (const Entry& entry : screen.entries) {
    if (screen.visible(entry)) {
      shown.lines.push_back({entry.uid, entry_name(screen, entry), entry_body(screen, entry, {.budget = 0}), entry.list,
                             entry.row, entry.ticking, screen.node(entry).frame.centre(), entry.takes_ref()});
    }
  }
  if (screen.main_scroller >= 0) {
    const Node& scroller = screen.tree.nodes[screen.main_scroller];
    shown.scroller = scroller.handle;
    shown.offset = scroller.position.value_or(ScrollPosition{}).offset;
  }
  return shown;
}

Difference describe_change(const Shown& before, const Screen& now) {
  const Shown after = remember_shown(now);
  const std::vector<std::string> lines = changed_lines(before, after, now, false);
  if (lines.empty()) {
    const int scrolled = distance_scrolled(before, after);
    if (scrolled == 0) {
      return {false, "no change"};
    }
    return {true, fmt::format("~ [Content] the same lines, scrolled {} {}", scrolled > 0 ? "down" : "up",
                              std::abs(scrolled))};
  }
  std::string difference = join(lines, "\n");
  std::string whole = render_outline(now);
  // A few lines always come as a difference, which also says what went away.
  const int cost = estimate_tokens(difference);
  const int cost_of_whole = estimate_tokens(whole);
  if ((lines.size() <= 2 && cost <= k_default_budget) || cost < cost_of_whole) {
    return {true, std::move(difference)};
  }
  // Much has gone. If little has come, most of the whole outline would be a repeat.
  difference = join(changed_lines(before, after, now, true), "\n");
  return {true, std::move(estimate_tokens(difference) * 2 < cost_of_whole ? difference : whole)};
}

std::vector<std::string> transient_texts(const Shown& before, const Screen& between, const Screen& now) {
  const auto has = [](const Shown& shown, const std::string& body) {
    return std::ranges::find(shown.lines, body, &ShownLine::body) != shown.lines.end();
  };
  const Shown middle = remember_shown(between);
  const Shown after = remember_shown(now);
  std::vector<std::string> texts;
  if (std::ranges::all_of(after.lines, [&](const ShownLine& line) {
        return line.ticking || has(before, line.body) || has(middle, line.body);
      })) {
    for (const ShownLine& line : middle.lines) {
      const Entry* entry = between.entry_with_uid(line.uid);
      const auto named = [&](const ShownLine& other) { return other.uid == line.uid && other.name == line.name; };
      if (entry != nullptr && !entry->label.empty() && !line.ticking && entry->role != Role::progress &&
          !has(before, line.body) && !has(after, line.body) && std::ranges::none_of(after.lines, named)) {
        texts.push_back(entry->label);
      }
    }
  }
  return texts;
}

Difference describe_motion(const Shown& before, const Screen& now) {
  std::vector<std::string> lines;
  for (const ShownLine& old : before.lines) {
    const Entry* entry = old.ticking ? nullptr : now.entry_with_uid(old.uid);
    if (entry != nullptr && entry->role != Role::progress &&
        (now.node(*entry).frame.centre() - old.centre).length() > 2) {
      lines.push_back("~ " + entry_line(now, *entry) + " moved");
    }
  }
  return {!lines.empty(),
          lines.size() > k_most_named ? fmt::format("~ {} lines moved", lines.size()) : join(lines, "\n")};
}

}  // namespace tapsight
