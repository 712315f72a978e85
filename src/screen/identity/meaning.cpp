#include "screen/identity/meaning.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "screen/identity/fingerprint.hpp"
#include "screen/layout/order.hpp"
#include "screen/render/outline.hpp"

namespace tapsight {
namespace {

constexpr size_t k_most_row_entries = 40;
constexpr size_t k_most_question_texts = 8;
constexpr size_t k_most_entries_of_a_prompt = 12;
constexpr ptrdiff_t k_most_neighbours = 6;

/// How a part is introduced in a message.
constexpr std::array<std::string_view, Meaning::part_count> k_part_words = {
    "reads", "in a row with", "under the question", "beside", "under", "above", "by the heading", "under the title"};

bool is_plain_text(const Entry& entry) {
  return !entry.takes_ref() && !entry.label.empty();
}

uint64_t duplicate_key(const Entry& entry) {
  return mix(phrase_of(entry.label).stem, entry.label.empty() ? hash_text(entry.icon) : 0, is_control(entry.role));
}

/// Compares a part that a scroller's edge may have clipped.
PhraseChange change_of_part(const Meaning& shown, const Meaning& now, Meaning::Part part) {
  const Phrases& before = shown.parts[part];
  const Phrases& later = now.parts[part];
  if (before.size() == later.size() || shown.frame == now.frame) {
    return change_between(before, later);
  }
  if (shown.clipped && is_subset_of(before, later)) {
    return {};
  }
  if (now.clipped && is_subset_of(later, before)) {
    return {!later.empty() && later[0].exact == before[0].exact ? Rewording::none : Rewording::cut_off};
  }
  return {Rewording::words};
}

bool share_a_line(const Rect& a, const Rect& b) {
  return std::min(a.bottom(), b.bottom()) - std::max(a.y, b.y) > std::min(a.height, b.height) / 2;
}

auto first_from(const std::vector<const Entry*>& entries, int node) {
  return std::ranges::lower_bound(entries, node, {}, &Entry::node);
}

std::span<const Entry* const> around(const std::vector<const Entry*>& entries, int node) {
  const auto place = first_from(entries, node);
  return {place - std::min(k_most_neighbours, place - entries.begin()),
          place + std::min(k_most_neighbours + 1, entries.end() - place)};
}

}  // namespace

struct Meanings::Context {
  int row_node = -1;
  std::array<Entries, Meaning::part_count> parts;

  bool has_neighbours() const {
    return !parts[Meaning::beside].empty() || !parts[Meaning::above].empty() || !parts[Meaning::below].empty();
  }
};

Meanings::Meanings(const Screen& screen) : m_screen(screen), m_tree(screen.tree) {
  for (const Entry& entry : screen.entries) {
    m_entries.push_back(&entry);
    m_uncovered_count += screen.place(entry).is_clear() ? 1 : 0;
    m_any_covered = m_any_covered || !screen.place(entry).cover.empty();
  }
  std::ranges::sort(m_entries, {}, &Entry::node);
  for (const Entry* entry : m_entries) {
    if (is_plain_text(*entry) || entry->role == Role::link || entry->role == Role::text_field ||
        entry->role == Role::select) {
      m_texts.push_back(entry);
    }
    if (!is_plain_text(*entry)) {
      m_duplicates[duplicate_key(*entry)].push_back(entry->node);
      continue;
    }
    if ((m_bar_title == nullptr || outranks_as_title(m_tree, screen.node(*entry), screen.node(*m_bar_title))) &&
        screen.visible(*entry) && screen.place(*entry).scroller < 0 &&
        may_be_title(m_tree, screen.node(*entry), entry->role)) {
      m_bar_title = entry;
    } else if (m_first_heading == nullptr && entry->role == Role::heading && screen.visible(*entry)) {
      m_first_heading = entry;
    }
    if (entry->role == Role::heading) {
      m_headings.push_back(entry);
    }
  }
  for (const List& list : screen.lists) {
    m_list_rows.insert(list.rows.begin(), list.rows.end());
  }
}

std::span<const Entry* const> Meanings::within(int node) const {
  return {first_from(m_entries, node), first_from(m_entries, m_tree.nodes[node].end)};
}

Meanings::Entries Meanings::others_within(int node, const Entry& entry) const {
  Entries others;
  for (const Entry* other : within(node)) {
    if (others.size() == k_most_row_entries) {
      break;
    }
    if (other->node != entry.node && !(other->label.empty() && m_screen.node(*other).value.empty())) {
      others.push_back(other);
    }
  }
  return others;
}

/// The nodes of the controls with the same text as this entry, including its own node.
std::span<const int> Meanings::duplicates_of(const Entry& entry) const {
  const auto alike = is_plain_text(entry) ? m_duplicates.end() : m_duplicates.find(duplicate_key(entry));
  return alike == m_duplicates.end() ? std::span<const int>() : alike->second;
}

bool Meanings::contains_duplicate(int node, const Entry& entry) const {
  const std::span<const int> duplicates = duplicates_of(entry);
  return std::ranges::lower_bound(duplicates, m_tree.nodes[node].end) - std::ranges::lower_bound(duplicates, node) > 1;
}

/// A node without the dialog role also counts if it is a small layer that covers everything else.
bool Meanings::is_dialog(int node) const {
  if (m_tree.nodes[node].role == Role::dialog || !m_tree.nodes[node].solid || !m_any_covered) {
    return m_tree.nodes[node].role == Role::dialog;
  }
  const std::span<const Entry* const> inside = within(node);
  const auto reachable = [&](const Entry* entry) { return m_screen.place(*entry).is_clear(); };
  const size_t backdrop = 1;
  return inside.size() <= k_most_entries_of_a_prompt &&
         std::ranges::count_if(inside, reachable) + backdrop >= m_uncovered_count;
}

/// Whether a node is too large to be a row, which ends the search up the tree.
bool Meanings::is_too_large_for_row(int node) const {
  const Node& around = m_tree.nodes[node];
  return around.parent < 0 || around.role == Role::dialog || (around.scrollable && !around.sideways) ||
         around.frame.height >= m_tree.screen.height;
}

/// The nearest enclosing control or list item that has more text. With `needs_row` (the entry's own text is ambiguous),
/// falls back to the largest ancestor that contains no duplicate of the entry. -1 if there is none.
int Meanings::row_of(const Entry& entry, bool needs_row) const {
  int widest = -1;
  for (int node = entry.node; !is_too_large_for_row(node) && (node == entry.parent || !contains_duplicate(node, entry));
       node = m_tree.nodes[node].parent) {
    const bool item = node == entry.parent || m_list_rows.contains(node) ||
                      m_tree.nodes[m_tree.nodes[node].parent].role == Role::list;
    if (item && (!needs_row || !others_within(node, entry).empty())) {
      return node;
    }
    widest = node;
  }
  const bool alone = widest >= 0 && !contains_duplicate(m_tree.nodes[widest].parent, entry);
  return needs_row && !alone ? widest : -1;
}

Meanings::Entries Meanings::dialog_texts(const Entry& entry) const {
  int dialog = m_screen.node(entry).parent;
  while (dialog >= 0 && !is_dialog(dialog)) {
    dialog = m_tree.nodes[dialog].parent;
  }
  Entries texts;
  for (const Entry* text : dialog < 0 ? std::span<const Entry* const>() : within(dialog)) {
    const int scroller = m_screen.place(*text).scroller;
    if ((is_plain_text(*text) || text->role == Role::link) && (scroller < 0 || !m_tree.holds(dialog, scroller))) {
      texts.push_back(text);
    }
    if (texts.size() == k_most_question_texts) {
      break;
    }
  }
  return texts;
}

Phrases Meanings::open_question() const {
  for (const Entry* entry : m_entries) {
    const bool reachable = is_control(entry->role) && m_screen.place(*entry).is_clear();
    if (const Entries texts = reachable ? dialog_texts(*entry) : Entries(); !texts.empty()) {
      return phrases_of(m_screen, texts);
    }
  }
  return {};
}

Meanings::Entries Meanings::line_of(const Entry& entry) const {
  Entries line;
  for (const Entry* other : around(m_entries, entry.node)) {
    if (other->node != entry.node && !(other->label.empty() && m_screen.node(*other).value.empty()) &&
        share_a_line(m_screen.node(entry).frame, m_screen.node(*other).frame) &&
        m_screen.place(*other).scroller == m_screen.place(entry).scroller) {
      line.push_back(other);
    }
  }
  return line;
}

/// Adds the texts around an entry, from the smallest ancestor that has any. Texts below it count only in a card.
void Meanings::add_neighbours(Context& context, const Entry& entry) const {
  const Rect& frame = m_screen.node(entry).frame;
  const Entries line = line_of(entry);
  const std::span<const int> duplicates = duplicates_of(entry);
  const auto own = std::ranges::lower_bound(duplicates, entry.node);
  const int previous_duplicate = own == duplicates.begin() ? -1 : *(own - 1);
  for (int block = m_screen.node(entry).parent; block >= 0 && !context.has_neighbours();
       block = m_tree.nodes[block].role == Role::dialog ? -1 : m_tree.nodes[block].parent) {
    // The other buttons of a bar say nothing about this one.
    std::ranges::copy_if(line, std::back_inserter(context.parts[Meaning::beside]), [&](const Entry* other) {
      return other->role != Role::button && m_tree.holds(block, other->node);
    });
    const bool card = within(block).size() < m_entries.size() && !contains_duplicate(block, entry) &&
                      m_tree.nodes[block].frame.height < m_tree.screen.height / 2;
    for (const Entry* text : around(m_texts, entry.node)) {
      const Rect& other = m_screen.node(*text).frame;
      if (!m_tree.holds(block, text->node) || share_a_line(frame, other) ||
          m_screen.place(*text).scroller != m_screen.place(entry).scroller) {
        continue;
      }
      Entries& above = context.parts[Meaning::above];
      if (other.y < frame.y && text->node > previous_duplicate && frame.y - other.bottom() < m_tree.screen.height / 2) {
        above.insert(above.begin(), text);
      } else if (other.y > frame.y && card) {
        context.parts[Meaning::below].push_back(text);
      }
    }
  }
}

void Meanings::add_titles(Context& context, const Entry& entry) const {
  const int scroller = m_screen.place(entry).scroller;
  const auto next = first_from(m_headings, entry.node);
  const Entry* before = next == m_headings.begin() || *(next - 1) == m_bar_title ? nullptr : *(next - 1);
  // A toolbar acts on the content that is shown, as "Delete" does above an email.
  const bool in_bar = scroller < 0 || (m_tree.conventions.is_document &&
                                       m_tree.nodes[scroller].position.value_or(ScrollPosition{}).offset.y == 0);
  if (before != nullptr && m_screen.place(*before).scroller == scroller) {
    context.parts[Meaning::heading] = {before};
  } else if (in_bar && m_first_heading != nullptr) {
    context.parts[Meaning::heading] = {m_first_heading};
  }
  if (m_bar_title != nullptr) {
    context.parts[Meaning::title] = {m_bar_title};
  }
}

Meanings::Context Meanings::context_of(const Entry& entry) const {
  const Node& node = m_screen.node(entry);
  Context context;
  context.parts[Meaning::own] = {&entry};
  context.parts[Meaning::question] = dialog_texts(entry);
  const bool ambiguous = duplicates_of(entry).size() > 1;
  const bool tab = !ambiguous && (entry.role == Role::tab || (node.navigates && m_screen.place(entry).scroller < 0));
  if (tab || entry.role == Role::key || entry.role == Role::backdrop) {  // It means the same on every screen.
    return context;
  }
  const bool needs_row = is_control(entry.role) && (ambiguous || (entry.label.empty() && node.hint.empty()));
  Entries& row = context.parts[Meaning::row];
  context.row_node = row_of(entry, needs_row);
  row = context.row_node < 0 ? Entries() : others_within(context.row_node, entry);
  add_titles(context, entry);
  const auto names_it = [&](const Entry* other) { return is_plain_text(*other) || other->node == entry.parent; };
  if (!entry.texts.empty() || std::ranges::any_of(row, names_it)) {
    return context;
  }
  add_neighbours(context, entry);
  if (needs_row) {  // If rows have no node, the entry's line serves as its row.
    for (const Entry* other : line_of(entry)) {
      if (std::ranges::count(row, other) == 0) {
        row.push_back(other);
      }
    }
    if (!std::exchange(context.parts[Meaning::beside], {}).empty()) {
      context.parts[Meaning::above].clear();
    }
  }
  return context;
}

Meaning Meanings::meaning_from(const Entry& entry, const Context& context) const {
  const Node& node = m_screen.node(entry);
  Meaning meaning{.state = mix(node.checked, node.expanded, hash_text(entry.label.empty() ? entry.icon : "")),
                  .frame = m_tree.nodes[context.row_node < 0 ? entry.node : context.row_node].frame};
  std::ranges::transform(context.parts, meaning.parts.begin(),
                         [&](const Entries& part) { return phrases_of(m_screen, part); });
  if (const int index = m_screen.place(entry).scroller; index >= 0) {
    const Node& scroller = m_tree.nodes[index];
    meaning.clipped =
        meaning.frame.y <= scroller.frame.y || meaning.frame.bottom() >= scroller.frame.bottom() ||
        (scroller.sideways && (meaning.frame.x <= scroller.frame.x || meaning.frame.right() >= scroller.frame.right()));
    meaning.scrolled = scroller.position.value_or(ScrollPosition{}).offset.y;
  }
  return meaning;
}

Meaning Meanings::of(const Entry& entry) const {
  return meaning_from(entry, context_of(entry));
}

std::string Meanings::quoted(const Entries& entries) const {
  std::string texts;
  for (const Entry* entry : entries) {
    for (const std::string& text : texts_of(m_screen, *entry)) {
      texts += " " + quote(cut(text, 100));
    }
  }
  return texts.empty() ? " no text" : cut(texts, 400);
}

std::string Meanings::describe_context(const Entry& entry) const {
  const Context context = context_of(entry);
  for (size_t part = Meaning::row; part < Meaning::part_count; ++part) {
    if (!context.parts.at(part).empty()) {
      return fmt::format(", {}{}", k_part_words.at(part), quoted(context.parts.at(part)));
    }
  }
  return {};
}

/// Which node counts as the row depends on the rest of the screen, so accept any ancestor with exactly the old text.
bool Meanings::has_row_around(const Phrases& row, const Entry& entry) const {
  for (int node = entry.node; !is_too_large_for_row(node); node = m_tree.nodes[node].parent) {
    if (change_between(row, phrases_of(m_screen, others_within(node, entry))).kind == Rewording::none) {
      return true;
    }
  }
  return false;
}

Discrepancy Meanings::compare(const Meaning& shown, const Entry& entry) const {
  Context context = context_of(entry);
  const bool had_neighbours = !shown.parts[Meaning::beside].empty() || !shown.parts[Meaning::above].empty() ||
                              !shown.parts[Meaning::below].empty();
  if (had_neighbours && !context.has_neighbours()) {
    add_neighbours(context, entry);
  }
  const Meaning now = meaning_from(entry, context);
  std::array<PhraseChange, Meaning::part_count> changes;
  changes[Meaning::own] =
      shown.state == now.state ? change_of_part(shown, now, Meaning::own) : PhraseChange{Rewording::words};
  changes[Meaning::row] =
      shown.parts[Meaning::row].empty() && had_neighbours ? PhraseChange() : change_of_part(shown, now, Meaning::row);
  const Rewording row_change = changes[Meaning::row].kind;
  if ((row_change == Rewording::words || row_change == Rewording::cut_off) && !shown.parts[Meaning::row].empty() &&
      has_row_around(shown.parts[Meaning::row], entry)) {
    changes[Meaning::row] = {};
  }
  changes[Meaning::question] = change_between(shown.parts[Meaning::question], now.parts[Meaning::question]);
  changes[Meaning::beside] = shown.parts[Meaning::beside].empty()
                                 ? PhraseChange()
                                 : change_between(shown.parts[Meaning::beside], now.parts[Meaning::beside]);
  for (const Meaning::Part part : {Meaning::above, Meaning::below, Meaning::heading, Meaning::title}) {
    // Scrolling changes which headings are in the tree.
    const bool comparable = part != Meaning::heading || shown.scrolled == now.scrolled;
    changes[part] = comparable ? change_of_prefix(shown.parts[part], now.parts[part]) : PhraseChange();
  }

  Discrepancy found{.own = changes[Meaning::own].kind != Rewording::none};
  for (uint8_t index = 0; index < Meaning::part_count; ++index) {
    const auto part = static_cast<Meaning::Part>(index);
    const PhraseChange& change = changes[part];
    Rewording& kind = part < Meaning::beside ? found.core : found.nearby;
    kind = std::max(kind, change.kind);
    for (const int number : change.kind > Rewording::numbers ? std::vector{-1} : change.numbers) {
      found.spots.emplace(part, number);
    }
    if (change.kind > (part < Meaning::beside ? Rewording::none : Rewording::ticked)) {
      found.now += part == Meaning::own ? "now reads " + entry_body(m_screen, entry, {})
                                        : fmt::format("{} {}{}", found.now.empty() ? "is now" : ",", k_part_words[part],
                                                      quoted(context.parts[part]));
    }
  }
  return found;
}

}  // namespace tapsight
