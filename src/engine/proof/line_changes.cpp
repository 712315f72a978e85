#include "engine/proof/line_changes.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "screen/identity/fingerprint.hpp"

namespace tapsight {
namespace {

/// Bounds the table of the longest common subsequence. Beyond it, the lines that differ are one hunk.
constexpr size_t k_max_table_size = 1'000'000;

/// A run of lines that differ, as indexes into the old lines (`removed`) and the current lines (`added`).
struct Hunk {
  std::vector<size_t> removed;
  std::vector<size_t> added;
  size_t at = 0;  ///< The hunk's position among the current lines.
};

std::vector<Hunk> hunks_between(const std::vector<Line>& old, const std::vector<Line>& now) {
  size_t start = 0;
  size_t old_end = old.size();
  size_t now_end = now.size();
  while (start < old_end && start < now_end && old[start].has_same_content(now[start])) {
    ++start;
  }
  while (start < old_end && start < now_end && old[old_end - 1].has_same_content(now[now_end - 1])) {
    --old_end;
    --now_end;
  }
  const size_t width = now_end - start + 1;
  const size_t size = (old_end - start + 1) * width;
  std::vector<int> table(size <= k_max_table_size ? size : 0);
  const auto common_length = [&](size_t i, size_t j) -> int& { return table[(i - start) * width + j - start]; };
  for (size_t i = old_end; !table.empty() && i-- > start;) {
    for (size_t j = now_end; j-- > start;) {
      common_length(i, j) = old[i].has_same_content(now[j])
                                ? common_length(i + 1, j + 1) + 1
                                : std::max(common_length(i + 1, j), common_length(i, j + 1));
    }
  }
  std::vector<Hunk> hunks;
  bool in_hunk = false;
  for (size_t i = start, j = start; i < old_end || j < now_end;) {
    if (i < old_end && j < now_end && !table.empty() && old[i].has_same_content(now[j])) {
      in_hunk = false;
      ++i;
      ++j;
      continue;
    }
    if (!in_hunk) {
      in_hunk = true;
      hunks.push_back({.at = j});
    }
    if (j == now_end || (i < old_end && (table.empty() || common_length(i + 1, j) >= common_length(i, j + 1)))) {
      hunks.back().removed.push_back(i++);
    } else {
      hunks.back().added.push_back(j++);
    }
  }
  return hunks;
}

/// Compares one part of a context.
class PartComparison {
 public:
  PartComparison(Part part, const ExpectedLines& expected, const ComparisonInput& now, std::vector<LineChange>& changes)
      : m_part(part),
        m_input(now),
        m_was_clipped(expected.placement.clipped),
        m_has_moved(now.has_scrolled || expected.placement.frame != now.context.placement.frame ||
                    expected.placement.offset != now.context.placement.offset),
        m_has_scrolled(now.has_scrolled || expected.placement.offset != now.context.placement.offset),
        m_changes(changes) {
    for (const Line& line : expected.parts[part]) {
      m_old_lines.push_back(redacted(line, now.secrets));
    }
    for (const Entry* entry : now.context.parts[part]) {
      // What is out of view counts only if the caller has read it.
      if (part == Part::self || now.screen.visible(*entry) || now.record.find(entry->uid) != nullptr ||
          std::ranges::count(m_old_lines, entry->uid, &Line::uid) > 0) {
        m_entries.push_back(entry);
        m_new_lines.push_back(redacted(line_of(now.screen, *entry), now.secrets));
      }
    }
  }

  void run() {
    if (m_part == Part::self && !m_old_lines.empty() &&
        (m_old_lines[0].expanded != m_new_lines[0].expanded || m_old_lines[0].icon != m_new_lines[0].icon)) {
      m_changes.push_back({.identifies_target = true});
    }
    std::vector<Hunk> hunks = hunks_between(m_old_lines, m_new_lines);
    for (Hunk& hunk : hunks) {
      extract_changed_in_place(hunk);
    }
    const bool any_added = std::ranges::any_of(hunks, [](const Hunk& hunk) { return !hunk.added.empty(); });
    const bool any_removed = std::ranges::any_of(hunks, [](const Hunk& hunk) { return !hunk.removed.empty(); });
    for (const Hunk& hunk : hunks) {
      for (const size_t old : hunk.removed) {
        check_removed(old, hunk, any_added);
      }
      for (const size_t index : hunk.added) {
        check_added(index, hunk, any_removed);
      }
    }
  }

 private:
  bool is_title() const { return m_part == Part::heading || m_part == Part::title; }
  uint64_t line_key(size_t index) const { return hash_of(m_part, index); }
  uint64_t words_key(size_t index) const { return hash_of(line_key(index), 1); }

  /// A row is identified by its lines up to the first with words, and a dialog by all of its lines.
  bool identifies_target(size_t index) const {
    const auto contains_words = [](const Entry* entry) {
      return !is_control(entry->role) && !alphanumerics(without_digits(entry->label)).empty();
    };
    const auto name = std::ranges::find_if(m_entries, contains_words);
    const size_t name_index = name == m_entries.end() ? 0 : name - m_entries.begin();
    return m_part == Part::dialog || m_part == Part::self || (m_part == Part::row && index <= name_index);
  }

  /// Pairs the removed and added lines that are one line changed in place, and takes them out of the hunk.
  void extract_changed_in_place(Hunk& hunk) {
    const bool by_position = hunk.removed.size() == hunk.added.size() &&
                             (!m_has_scrolled || m_part == Part::self || m_part == Part::title ||
                              (m_part == Part::row && !m_was_clipped && !m_input.context.placement.clipped));
    for (size_t i = hunk.removed.size(); i-- > 0;) {
      const Line& old = m_old_lines[hunk.removed[i]];
      const auto same = by_position
                            ? hunk.added.begin() + static_cast<ptrdiff_t>(i)
                            : std::ranges::find(hunk.added, old.uid, [&](size_t at) { return m_new_lines[at].uid; });
      if (same != hunk.added.end()) {
        add_change(old, *same);
        hunk.added.erase(same);
        hunk.removed.erase(hunk.removed.begin() + static_cast<ptrdiff_t>(i));
      }
    }
  }

  void add_change(const Line& old, size_t index) {
    const Line& now = m_new_lines[index];
    if (old.has_same_content(now) || (m_part == Part::self && is_only_clipped(old, now))) {
      return;
    }
    const WordsAndNumbers before = split_numbers(old);
    const WordsAndNumbers after = split_numbers(now);
    LineChange change{.part = m_part,
                      .only_numbers = before.words == after.words && old.checked == now.checked,
                      .ticking = (old.ticking || now.ticking) && after.numbers.size() == 1,
                      .line_key = line_key(index)};
    for (size_t i = 0; change.only_numbers && i < after.numbers.size(); ++i) {
      if (before.numbers[i] != after.numbers[i]) {
        change.keys.push_back(hash_of(change.line_key, hash_text(after.words), i));
      }
    }
    if (!change.only_numbers) {
      // A row that is one control has its name first, and may have a live text after it.
      const bool keeps_name = m_part == Part::self && old.checked == now.checked && old.texts.size() > 1 &&
                              !now.texts.empty() && old.texts[0] == now.texts[0] &&
                              m_input.screen.node(*m_entries[index]).value.empty();
      change.identifies_target = identifies_target(index) && !keeps_name;
      change.keys = {words_key(index)};
    }
    m_changes.push_back(std::move(change));
  }

  /// Whether a row that is one control has only lost or gained the texts that its scroller's edge cuts off.
  bool is_only_clipped(const Line& old, const Line& now) const {
    const auto is_within = [](const Line& part, const Line& whole) {
      return !part.texts.empty() && std::ranges::all_of(part.texts, [&](const std::string& text) {
        return std::ranges::count(whole.texts, text) > 0;
      });
    };
    return m_has_moved && old.checked == now.checked &&
           ((m_was_clipped && is_within(old, now)) ||
            (m_input.context.placement.clipped && is_within(now, old) && now.texts[0] == old.texts[0]));
  }

  bool may_have_scrolled_out() const {
    if (m_part == Part::row) {
      return m_input.context.placement.clipped && m_has_moved;
    }
    const bool is_page_text = m_input.screen.tree.conventions.is_web_page && !m_input.context.has_duplicates;
    return m_part == Part::dialog || is_page_text ? m_has_scrolled : m_has_moved;
  }

  void check_removed(size_t old_index, const Hunk& hunk, bool any_added) {
    const Line& old = m_old_lines[old_index];
    const Entry* same = m_input.screen.entry_with_uid(old.uid);
    const bool is_unchanged =
        same != nullptr && redacted(line_of(m_input.screen, *same), m_input.secrets).has_same_content(old);
    // Which node counts as the row depends on the rest of the screen, so a line may leave it and still be there.
    if (is_unchanged && !(m_part == Part::row && any_added)) {
      return;
    }
    const bool may_be_out_of_view = same == nullptr && may_have_scrolled_out();
    const bool is_row_name = m_part == Part::row && old_index == 0 && m_input.context.has_duplicates;
    if ((may_be_out_of_view && !is_row_name) || (is_title() && same == nullptr)) {
      return;
    }
    m_changes.push_back({.part = m_part,
                         .identifies_target = m_part == Part::dialog || (m_part == Part::row && old_index == 0),
                         .cut_off = may_be_out_of_view,
                         .line_key = line_key(hunk.at),
                         .keys = {words_key(hunk.at)}});
  }

  void check_added(size_t index, const Hunk& hunk, bool any_removed) {
    const Line& line = m_new_lines[index];
    if (const KnownLine* known = m_input.record.find(line.uid); known != nullptr && known->current) {
      const Line old = redacted(known->line, m_input.secrets);
      if (!old.has_same_content(line) || !(m_part == Part::row && any_removed)) {
        add_change(old, index);
        return;
      }
    }
    const bool may_have_come_into_view = m_part == Part::row ? m_was_clipped && m_has_moved : m_has_scrolled;
    const bool matters = encloses(m_part) || (!is_title() && hunk.at == 0 && !m_old_lines.empty());
    if (matters && !may_have_come_into_view) {
      m_changes.push_back({.part = m_part,
                           .identifies_target = m_part == Part::dialog,
                           .line_key = line_key(index),
                           .keys = {line_key(index)}});
    }
  }

  Part m_part;
  const ComparisonInput& m_input;
  bool m_was_clipped;
  bool m_has_moved;
  bool m_has_scrolled;
  std::vector<LineChange>& m_changes;
  std::vector<Line> m_old_lines;
  std::vector<Line> m_new_lines;
  Context::Entries m_entries;  ///< One for each of `m_new_lines`.
};

/// Whether the text nearest to a button has left the screen. For a button that is in no row and beside no field, that
/// text says what the button acts on. Text that has only moved, as in a chat, does not count.
bool has_lost_nearest_text(const ExpectedLines& expected, const ComparisonInput& now) {
  const Role role = now.context.parts[Part::self][0]->role;
  const auto is_field = [](const Entry* entry) { return entry->role == Role::text_field; };
  if (!expected.parts[Part::row].empty() || (role != Role::button && role != Role::link) ||
      std::ranges::any_of(now.context.parts[Part::beside], is_field)) {
    return false;
  }
  for (const Part part : {Part::beside, Part::above}) {
    for (const Line& line : expected.parts[part]) {
      const std::string words = split_numbers(redacted(line, now.secrets)).words;
      const auto has_same_words = [&](const Entry& entry) {
        return split_numbers(redacted(line_of(now.screen, entry), now.secrets)).words == words;
      };
      if (!alphanumerics(words).empty()) {
        return std::ranges::none_of(now.screen.entries, has_same_words);
      }
    }
  }
  return false;
}

}  // namespace

ExpectedLines expected_from(const Record& record, const KnownLine& known) {
  ExpectedLines expected{.placement = known.placement};
  expected.parts[Part::self] = {known.line};
  for (const Part part : std::span(k_parts).subspan(1)) {
    for (const uint64_t uid : known.context[part]) {
      if (const auto other = record.lines.find(uid); other != record.lines.end() && !other->second.removed) {
        expected.parts[part].push_back(other->second.line);
      }
    }
  }
  return expected;
}

ExpectedLines expected_from(const Screen& screen, const Context& context) {
  ExpectedLines expected{.placement = context.placement};
  for (const Part part : k_parts) {
    for (const Entry* entry : context.parts[part]) {
      expected.parts[part].push_back(line_of(screen, *entry));
    }
  }
  return expected;
}

std::vector<LineChange> changes_since(ExpectedLines expected, const ComparisonInput& input) {
  // In a tree with no row nodes, the texts beside a control count as its row only while another control has the same
  // name. They may thus have switched between `row` and `beside` without any change.
  Context context = input.context;
  if (expected.parts[Part::row].empty() && !context.parts[Part::row].empty() && context.parts[Part::beside].empty()) {
    std::swap(expected.parts[Part::row], expected.parts[Part::beside]);
  } else if (!expected.parts[Part::row].empty() && expected.parts[Part::beside].empty() &&
             context.parts[Part::row].empty()) {
    std::swap(context.parts[Part::row], context.parts[Part::beside]);
  }
  const ComparisonInput now{input.screen, context, input.record, input.secrets, input.has_scrolled};
  std::vector<LineChange> changes;
  for (const Part part : k_parts) {
    // Scrolling changes which heading is the first in view.
    if (part != Part::heading || expected.placement.offset == now.context.placement.offset) {
      PartComparison(part, expected, now, changes).run();
    }
  }
  const auto is_nearby_words = [](const LineChange& change) {
    return (change.part == Part::beside || change.part == Part::above) && !change.only_numbers;
  };
  if (const auto change = std::ranges::find_if(changes, is_nearby_words); change != changes.end()) {
    change->identifies_target = has_lost_nearest_text(expected, now);
  }
  return changes;
}

}  // namespace tapsight
