#include "screen/render/diff.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"
#include "screen/layout/folding.hpp"
#include "screen/render/outline.hpp"
#include "screen/render/runs.hpp"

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

bool only_ticks(const ShownText& old, const ShownText& now) {
  return old.ticking && now.ticking && without_digits(old.text) == without_digits(now.text);
}

int distance_scrolled(const Shown& before, const Shown& after) {
  return before.scroller == after.scroller ? rounded(after.offset.y - before.offset.y) : 0;
}

/// For lines that the caller has already seen, their refs are enough: `: @1 @4..9`.
std::string refs_of(std::vector<int> refs) {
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
  for (size_t i = 0; i < before.texts.size(); ++i) {
    old_at[before.texts[i].uid] = i;
  }
  std::vector<bool> kept(before.texts.size());
  for (const ShownText& line : after.texts) {
    if (const auto old = old_at.find(line.uid); old != old_at.end()) {
      kept[old->second] = true;
    }
  }
  if (std::ranges::count(kept, true) * 2 < std::ssize(kept) || distance_scrolled(before, after) != 0) {
    return old_at;
  }
  size_t next = 0;
  for (const ShownText& line : after.texts) {
    for (size_t i = next; i < kept.size() && !kept[i] && !old_at.contains(line.uid); ++i) {
      if (before.texts[i].text == line.text && line.refs.empty()) {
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

/// What tells the reader which line a `~` replaces, and what has become of it.
std::string change_note(const ShownText& old, const ShownText& now) {
  const bool same_ref = !old.refs.empty() && !now.refs.empty() && old.refs[0] == now.refs[0];
  const bool same_start = now.text.starts_with(old.name) && old.name.size() < old.text.size();
  return fmt::format("{}{}", old.disabled && !now.disabled ? " enabled" : "",
                     same_ref || same_start ? "" : " was " + old.name);
}

/// The words from the first change on, if that lies past the place where a long text is cut.
std::string cut_off_change(const std::string& old, const std::string& now, const std::string& printed) {
  const auto same = static_cast<size_t>(std::ranges::mismatch(old, now).in2 - now.begin());
  const size_t opening = now.rfind('"', same - 1);
  if (old == now || printed.find(k_ellipsis) == std::string::npos || opening == std::string::npos ||
      count_characters(std::string_view(now).substr(opening, same - opening)) < k_printed_length) {
    return {};
  }
  const size_t start = std::max(now.rfind(' ', same) + 1, opening + 1);
  return fmt::format(" changed at {}", quote(cut(now.substr(start, now.find('"', start) - start), 60)));
}

struct ChangedLines {
  std::vector<std::string> lines;
  size_t ticks = 0;  ///< How many of them are only a clock's or a counter's digits.
};

/// With `brief`, many lines that have gone are counted, and not named.
std::vector<std::string> gone_lines(const Shown& before, const std::vector<size_t>& remaining, bool scrolled,
                                    bool brief) {
  std::vector<bool> remains(before.texts.size());
  std::ranges::for_each(remaining, [&](size_t index) { remains[index] = true; });
  std::vector<std::string> gone;
  std::vector<int> refs;
  for (size_t i = 0; i < before.texts.size(); ++i) {
    if (!remains[i]) {
      gone.push_back("- " + before.texts[i].name);
      std::ranges::copy(before.texts[i].refs, std::back_inserter(refs));
    }
  }
  if (gone.size() > k_most_named && (scrolled || brief)) {
    return {fmt::format("- {} lines {}{}", gone.size(), scrolled ? "now out of view" : "gone", refs_of(refs))};
  }
  return gone;
}

ChangedLines changed_lines(const Shown& before, const Shown& after, const Screen& now, bool brief) {
  const std::unordered_map<uint64_t, size_t> old_at = old_places(before, after);
  std::vector<size_t> order;
  for (const ShownText& line : after.texts) {
    if (const auto old = old_at.find(line.uid); old != old_at.end()) {
      order.push_back(old->second);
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
  std::ranges::move(gone_lines(before, order, distance_scrolled(before, after) != 0, brief), std::back_inserter(lines));
  const std::unordered_set<size_t> in_order = unmoved(order);
  std::unordered_map<std::string_view, int> old_uses;
  std::ranges::for_each(before.texts, [&](const ShownText& line) { ++old_uses[line.text]; });
  std::vector<PrintedLine> present;
  const ShownText* last_moved = nullptr;
  auto current = after.texts.begin();
  for (PrintedLine& line : lay_out_lines(now, {})) {
    const ShownText& text = *current++;
    const auto found = old_at.find(text.uid);
    if (found == old_at.end()) {
      line.sign = "+ ";
      present.push_back(std::move(line));
      continue;
    }
    const ShownText& old = before.texts[found->second];
    const bool has_moved = !in_order.contains(found->second);
    if (old.text == text.text && !has_moved) {
      continue;
    }
    changed.ticks += !has_moved && only_ticks(old, text) ? 1 : 0;
    std::string note =
        fmt::format("{}{}", has_moved ? " moved" : "", old.text == text.text ? "" : change_note(old, text));
    const bool is_one_of_several = text.refs.empty() && old_uses[old.text] > 1;
    const bool follows_moved_line = last_moved != nullptr && last_moved + 1 == &text;
    last_moved = has_moved ? &text : nullptr;
    if (((has_moved && !follows_moved_line) || is_one_of_several) && &text != after.texts.data()) {
      note += " after " + (&text - 1)->name;
    }
    note += cut_off_change(old.text, text.text, line.text);
    // A line with a note is no part of a run.
    present.push_back({line.text + note, note.empty() ? line.entry : nullptr, "~ ", line.others});
  }
  fold_runs(now, present);
  std::ranges::transform(present, std::back_inserter(lines),
                         [](const PrintedLine& one) { return one.sign + one.text; });
  return changed;
}

/// The bars that read exactly as they did. One line is no longer than the note that would stand for it.
std::vector<Band> unchanged_bars(const Shown& before, const Shown& after) {
  const auto texts_in = [](const Shown& shown, Band band) {
    std::vector<std::string_view> texts;
    for (const ShownText& line : shown.texts) {
      if (line.band == band) {
        texts.push_back(line.text);
      }
    }
    return texts;
  };
  std::vector<Band> bands;
  if (before.more.empty()) {  // The caller was shown no bands.
    return bands;
  }
  for (const Band band : {Band::top, Band::bottom}) {
    if (const auto texts = texts_in(after, band); texts.size() > 1 && texts == texts_in(before, band)) {
      bands.push_back(band);
    }
  }
  return bands;
}

std::vector<ShownText> shown_texts(const Screen& screen) {
  std::vector<ShownText> texts;
  std::unordered_map<std::string, int> name_uses;
  for (PrintedLine& line :
       lay_out_lines(screen, {.budget = 0, .row_numbers = false, .text_refs = false, .positions = false})) {
    const Entry& first = *line.entry;
    ShownText text{
        .uid = first.uid, .name = entry_name(screen, first), .text = std::move(line.text), .band = first.band};
    if (first.spot.table >= 0 && !text.text.starts_with(text.name)) {
      text.name = cut(text.text, k_printed_length);
    }
    line.others.push_back(&first);
    for (const Entry* entry : line.others) {
      text.ticking = text.ticking || entry->ticking;
      text.disabled = text.disabled || (is_control(entry->role) && screen.node(*entry).disabled);
      if (entry->ref != 0) {
        text.refs.push_back(entry->ref);
      }
    }
    std::ranges::sort(text.refs);
    ++name_uses[text.name];
    texts.push_back(std::move(text));
  }
  for (ShownText& text : texts) {
    text.name = name_uses[text.name] > 1 ? cut(text.text, k_printed_length) : text.name;
  }
  return texts;
}

}  // namespace

Shown remember_shown(const Screen& screen) {
  Shown shown{.header = header_line(screen), .more = more_text(screen.more), .texts = shown_texts(screen)};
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
  const ChangedLines changed = changed_lines(before, after, now, false);
  std::string difference = join(changed.lines, "\n");
  if (changed.lines.size() == changed.ticks) {
    const int scrolled = distance_scrolled(before, after);
    if (scrolled == 0) {
      return {false, no_change_text(difference), difference};
    }
    return {true, fmt::format("~ [Content] the same lines, scrolled {} {}{}", scrolled > 0 ? "down" : "up",
                              std::abs(scrolled), difference.empty() ? "" : "\n" + difference)};
  }
  // A few lines always come as a difference, which also says what went away.
  const int cost = estimate_tokens(difference);
  if (changed.lines.size() <= 2 && cost <= k_default_budget) {
    return {true, std::move(difference)};
  }
  std::string whole = render_outline(now, {}, unchanged_bars(before, after));
  const int cost_of_whole = estimate_tokens(whole);
  if (cost >= cost_of_whole) {  // Much has gone. If little has come, most of the whole outline would be a repeat.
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
