#include "screen/render/diff.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"
#include "screen/render/outline.hpp"
#include "screen/render/runs.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_listed_lines = 3;

/// The members of a longest increasing subsequence of `old_order`. The other lines are reported as moved.
std::unordered_set<size_t> find_unmoved(const std::vector<size_t>& old_order) {
  std::vector<size_t> tails;
  std::unordered_map<size_t, size_t> previous;
  for (const size_t value : old_order) {
    const auto position = std::ranges::lower_bound(tails, value);
    previous[value] = position == tails.begin() ? value : *(position - 1);
    if (position == tails.end()) {
      tails.push_back(value);
    } else {
      *position = value;
    }
  }
  std::unordered_set<size_t> kept;
  for (size_t value = tails.empty() ? 0 : tails.back(); !tails.empty() && kept.insert(value).second;) {
    value = previous[value];
  }
  return kept;
}

bool only_ticking_digits_changed(const ShownPrintedLine& old, const ShownPrintedLine& now) {
  return old.ticking && now.ticking && without_digits(old.text) == without_digits(now.text);
}

int distance_scrolled(const Shown& before, const Shown& after) {
  return before.scroller == after.scroller ? rounded(after.offset.y - before.offset.y) : 0;
}

/// Formats refs as a suffix such as `: @1 @4..9`, or as nothing if there are none.
std::string format_ref_ranges(std::vector<int> refs) {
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

/// Maps a line's uid to its index in `before`. A new line without a ref also takes the index of a removed line that had
/// the same text and was between the same two lines.
std::unordered_map<uint64_t, size_t> find_old_indexes(const Shown& before, const Shown& after) {
  std::unordered_map<uint64_t, size_t> old_indexes;
  for (size_t i = 0; i < before.printed_lines.size(); ++i) {
    old_indexes[before.printed_lines[i].uid] = i;
  }
  std::vector<bool> kept(before.printed_lines.size());
  for (const ShownPrintedLine& line : after.printed_lines) {
    if (const auto old = old_indexes.find(line.uid); old != old_indexes.end()) {
      kept[old->second] = true;
    }
  }
  if (std::ranges::count(kept, true) * 2 < std::ssize(kept) || distance_scrolled(before, after) != 0) {
    return old_indexes;
  }
  size_t next = 0;
  for (const ShownPrintedLine& line : after.printed_lines) {
    for (size_t i = next; i < kept.size() && !kept[i] && !old_indexes.contains(line.uid); ++i) {
      if (before.printed_lines[i].text == line.text && line.refs.empty()) {
        old_indexes[line.uid] = i;
        kept[i] = true;
      }
    }
    if (const auto old = old_indexes.find(line.uid); old != old_indexes.end()) {
      next = old->second + 1;
    }
  }
  return old_indexes;
}

/// The suffix of a `~` line. It says if the element became enabled, and gives the old name if neither the ref nor the
/// start of the line identifies the element.
std::string change_note(const ShownPrintedLine& old, const ShownPrintedLine& now) {
  const bool same_ref = !old.refs.empty() && !now.refs.empty() && old.refs[0] == now.refs[0];
  const bool same_start = now.text.starts_with(old.name) && old.name.size() < old.text.size();
  const std::string note = old.disabled && !now.disabled ? " enabled" : "";
  return same_ref || same_start ? note : note + " was " + old.name;
}

/// If a long text changed only after the point where it is truncated, a suffix that quotes the changed words.
std::string truncated_change_note(const std::string& old, const std::string& now, const std::string& printed) {
  const auto mismatch = static_cast<size_t>(std::ranges::mismatch(old, now).in2 - now.begin());
  const size_t opening_quote = now.rfind('"', mismatch - 1);
  if (old == now || printed.find(k_ellipsis) == std::string::npos || opening_quote == std::string::npos ||
      count_characters(now.substr(opening_quote, mismatch - opening_quote)) < k_max_printed_length) {
    return {};
  }
  const size_t start = std::max(now.rfind(' ', mismatch) + 1, opening_quote + 1);
  return fmt::format(" changed at {}", quote(cut(now.substr(start, now.find('"', start) - start), 60)));
}

struct ChangedLines {
  std::vector<std::string> lines;
  size_t ticking_count = 0;  ///< How many of the lines changed only in the digits of a clock or a counter.
};

/// The `-` lines. After a scroll, or with `summarise_removals`, more than a few are replaced by a count.
std::vector<std::string> removed_lines(const Shown& before, const std::vector<size_t>& remaining_indexes, bool scrolled,
                                       bool summarise_removals) {
  std::vector<bool> remains(before.printed_lines.size());
  std::ranges::for_each(remaining_indexes, [&](size_t index) { remains[index] = true; });
  std::vector<std::string> removed;
  std::vector<int> refs;
  for (size_t i = 0; i < before.printed_lines.size(); ++i) {
    if (!remains[i]) {
      removed.push_back("- " + before.printed_lines[i].name);
      std::ranges::copy(before.printed_lines[i].refs, std::back_inserter(refs));
    }
  }
  if (removed.size() > k_max_listed_lines && (scrolled || summarise_removals)) {
    const char* reason = scrolled ? "now out of view" : "gone";
    return {fmt::format("- {} lines {}{}", removed.size(), reason, format_ref_ranges(refs))};
  }
  return removed;
}

ChangedLines changed_lines(const Shown& before, const Shown& after, const Screen& now, bool summarise_removals) {
  const std::unordered_map<uint64_t, size_t> old_indexes = find_old_indexes(before, after);
  std::vector<size_t> old_order;
  for (const ShownPrintedLine& line : after.printed_lines) {
    if (const auto old = old_indexes.find(line.uid); old != old_indexes.end()) {
      old_order.push_back(old->second);
    }
  }
  ChangedLines changed;
  std::vector<std::string>& lines = changed.lines;
  if (before.header != after.header) {
    lines.push_back("~ " + after.header);
  }
  if (before.more != after.more) {
    lines.push_back("~ [Content] " + (after.more.empty() ? "all in view" : after.more));
  }
  std::ranges::move(removed_lines(before, old_order, distance_scrolled(before, after) != 0, summarise_removals),
                    std::back_inserter(lines));
  const std::unordered_set<size_t> in_order = find_unmoved(old_order);
  std::unordered_map<std::string_view, int> old_text_counts;
  std::ranges::for_each(before.printed_lines, [&](const ShownPrintedLine& line) { ++old_text_counts[line.text]; });
  std::vector<PrintedLine> added_or_changed;
  const ShownPrintedLine* last_moved = nullptr;
  auto current = after.printed_lines.begin();
  for (PrintedLine& line : lay_out_lines(now, {})) {
    const ShownPrintedLine& shown = *current++;
    const auto found = old_indexes.find(shown.uid);
    if (found == old_indexes.end()) {
      line.sign = "+ ";
      added_or_changed.push_back(std::move(line));
      continue;
    }
    const ShownPrintedLine& old = before.printed_lines[found->second];
    const bool has_moved = !in_order.contains(found->second);
    if (old.text == shown.text && !has_moved) {
      continue;
    }
    changed.ticking_count += !has_moved && only_ticking_digits_changed(old, shown) ? 1 : 0;
    std::string note = has_moved ? " moved" : "";
    note += old.text == shown.text ? "" : change_note(old, shown);
    const bool is_one_of_several = shown.refs.empty() && old_text_counts[old.text] > 1;
    const bool follows_moved_line = last_moved != nullptr && last_moved + 1 == &shown;
    last_moved = has_moved ? &shown : nullptr;
    if (((has_moved && !follows_moved_line) || is_one_of_several) && &shown != after.printed_lines.data()) {
      note += " after " + (&shown - 1)->name;
    }
    note += truncated_change_note(old.text, shown.text, line.text);
    // A line with a note is given no entry, so that it is not folded into a run.
    added_or_changed.push_back({line.text + note, note.empty() ? line.entry : nullptr, "~ ", line.others});
  }
  fold_runs(now, added_or_changed);
  std::ranges::transform(added_or_changed, std::back_inserter(lines),
                         [](const PrintedLine& line) { return line.sign + line.text; });
  return changed;
}

/// The Top and Bottom bands, if unchanged. A band with one line is left out, since printing that line costs no more.
std::vector<Band> unchanged_bars(const Shown& before, const Shown& after) {
  const auto texts_in = [](const Shown& shown, Band band) {
    std::vector<std::string_view> texts;
    for (const ShownPrintedLine& line : shown.printed_lines) {
      if (line.band == band) {
        texts.push_back(line.text);
      }
    }
    return texts;
  };
  if (before.more.empty()) {  // An outline that does not scroll prints no bands.
    return {};
  }
  std::vector<Band> bands;
  for (const Band band : {Band::top, Band::bottom}) {
    if (const auto texts = texts_in(after, band); texts.size() > 1 && texts == texts_in(before, band)) {
      bands.push_back(band);
    }
  }
  return bands;
}

std::vector<ShownPrintedLine> shown_printed_lines(const Screen& screen) {
  std::vector<ShownPrintedLine> lines;
  std::unordered_map<std::string, int> name_counts;
  for (PrintedLine& line :
       lay_out_lines(screen, {.budget = 0, .row_numbers = false, .text_refs = false, .positions = false})) {
    const Entry& first = *line.entry;
    ShownPrintedLine shown{
        .uid = first.uid, .name = entry_name(screen, first), .text = std::move(line.text), .band = first.band};
    if (first.cell.table >= 0 && !shown.text.starts_with(shown.name)) {
      shown.name = cut(shown.text, k_max_printed_length);
    }
    line.others.push_back(&first);
    for (const Entry* entry : line.others) {
      shown.ticking = shown.ticking || entry->ticking;
      shown.disabled = shown.disabled || (is_control(entry->role) && screen.node(*entry).disabled);
      if (entry->ref != 0) {
        shown.refs.push_back(entry->ref);
      }
    }
    std::ranges::sort(shown.refs);
    ++name_counts[shown.name];
    lines.push_back(std::move(shown));
  }
  for (ShownPrintedLine& shown : lines) {
    if (name_counts[shown.name] > 1) {
      shown.name = cut(shown.text, k_max_printed_length);
    }
  }
  return lines;
}

}  // namespace

Shown make_shown(const Screen& screen) {
  Shown shown{
      .header = header_line(screen), .more = more_text(screen.more), .printed_lines = shown_printed_lines(screen)};
  for (const Entry& entry : screen.entries) {
    if (screen.visible(entry)) {
      shown.lines.push_back({entry.uid, entry_name(screen, entry), entry_body(screen, entry, {.budget = 0}), entry.list,
                             entry.row, entry.ticking, screen.node(entry).frame.centre(), entry.takes_ref()});
    }
  }
  if (screen.main_scroller >= 0) {
    const Node& scroller = screen.tree.nodes[screen.main_scroller];
    shown.scroller = scroller.handle;
    shown.offset = scroller.scroll_offset();
  }
  return shown;
}

Difference describe_change(const Shown& before, const Screen& now) {
  const Shown after = make_shown(now);
  const ChangedLines changed = changed_lines(before, after, now, false);
  std::string difference = join(changed.lines, "\n");
  if (changed.lines.size() == changed.ticking_count) {
    const int scrolled = distance_scrolled(before, after);
    if (scrolled == 0) {
      return {false, no_change_text(difference), difference};
    }
    const std::string line =
        fmt::format("~ [Content] the same lines, scrolled {} {}", scrolled > 0 ? "down" : "up", std::abs(scrolled));
    return {true, difference.empty() ? line : line + "\n" + difference};
  }
  // One or two changed lines are always printed as a difference, which also says what was removed.
  const int cost = estimate_tokens(difference);
  if (changed.lines.size() <= 2 && cost <= k_default_budget) {
    return {true, std::move(difference)};
  }
  std::string whole = render_outline(now, {}, unchanged_bars(before, after));
  const int cost_of_whole = estimate_tokens(whole);
  if (cost >= cost_of_whole) {
    // Removed lines may be most of the cost, so the difference is tried again with only a count of them.
    difference = join(changed_lines(before, after, now, true).lines, "\n");
    if (estimate_tokens(difference) * 2 >= cost_of_whole) {
      return {true, std::move(whole)};
    }
  }
  return {true, std::move(difference)};
}

std::string no_change_text(const std::string& live_text) {
  return live_text.empty() ? "no change" : "no change, except live text:\n" + live_text;
}

std::vector<std::string> transient_texts(const Shown& before, const Screen& between, const Screen& now) {
  const auto contains_body = [](const Shown& shown, const std::string& body) {
    return std::ranges::find(shown.lines, body, &ShownLine::body) != shown.lines.end();
  };
  const Shown middle = make_shown(between);
  const Shown after = make_shown(now);
  std::vector<std::string> texts;
  const auto is_new = [&](const ShownLine& line) {
    return !line.ticking && !contains_body(before, line.body) && !contains_body(middle, line.body);
  };
  if (std::ranges::any_of(after.lines, is_new)) {
    return texts;
  }
  for (const ShownLine& line : middle.lines) {
    const Entry* entry = between.entry_with_uid(line.uid);
    const auto is_same = [&](const ShownLine& other) { return other.uid == line.uid && other.name == line.name; };
    if (entry != nullptr && !entry->label.empty() && !line.ticking && entry->role != Role::progress &&
        !contains_body(before, line.body) && !contains_body(after, line.body) &&
        std::ranges::none_of(after.lines, is_same)) {
      texts.push_back(entry->label);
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
          lines.size() > k_max_listed_lines ? fmt::format("~ {} lines moved", lines.size()) : join(lines, "\n")};
}

}  // namespace tapsight
