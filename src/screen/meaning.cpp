#include "screen/meaning.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "screen/fingerprint.hpp"
#include "screen/order.hpp"
#include "screen/outline.hpp"

namespace tapsight {
namespace {

constexpr size_t k_most_row_entries = 40;
constexpr size_t k_most_question_texts = 8;
constexpr size_t k_most_texts_above = 3;
constexpr ptrdiff_t k_neighbours_searched = 8;

uint64_t stem_hash(std::string text) {
  std::erase_if(text, [](char c) { return std::string_view("0123456789.,:+-").find(c) != std::string_view::npos; });
  return hash_text(text);
}

uint64_t likeness_of(const Entry& entry) {
  return mix(stem_hash(entry.label), entry.label.empty() ? hash_text(entry.icon) : 0, is_control(entry.role));
}

bool is_plain_text(const Entry& entry) {
  return !entry.takes_ref() && !entry.label.empty();
}

void add_phrase(Phrases& phrases, const std::string& text, bool ticking) {
  if (!text.empty()) {
    phrases.push_back({hash_text(text), stem_hash(text), ticking});
  }
}

Phrases phrases_of(const std::vector<const Entry*>& entries) {
  Phrases phrases;
  for (const Entry* entry : entries) {
    add_phrase(phrases, entry->label, entry->ticking);
    for (const std::string& text : entry->texts) {
      add_phrase(phrases, text, entry->ticking);
    }
  }
  return phrases;
}

std::string quoted_texts(const std::vector<const Entry*>& entries) {
  std::string texts;
  for (const Entry* entry : entries) {
    texts += entry->label.empty() ? "" : " " + quote(cut(entry->label, 100));
    for (const std::string& text : entry->texts) {
      texts += " " + quote(cut(text, 100));
    }
  }
  return texts.empty() ? " no text" : cut(texts, 400);
}

bool is_among(const Phrases& part, const Phrases& whole) {
  return std::ranges::all_of(
      part, [&](const Phrase& one) { return std::ranges::find(whole, one.exact, &Phrase::exact) != whole.end(); });
}

Rewording rewording_between(const Phrases& told, const Phrases& now) {
  Rewording change = told.size() == now.size() ? Rewording::none : Rewording::words;
  for (size_t i = 0; i < told.size() && change != Rewording::words; ++i) {
    change = std::max(change, told[i].exact == now[i].exact       ? Rewording::none
                              : told[i].stem != now[i].stem       ? Rewording::words
                              : told[i].ticking || now[i].ticking ? Rewording::ticked
                                                                  : Rewording::numbers);
  }
  return change;
}

/// For a part that scrolling can cut.
Rewording rewording_of_part(const Meaning& told, const Meaning& now, Phrases Meaning::*part) {
  const Phrases& before = told.*part;
  const Phrases& later = now.*part;
  if (before.size() == later.size() || told.frame == now.frame) {
    return rewording_between(before, later);
  }
  if (told.clipped && is_among(before, later)) {
    return Rewording::none;
  }
  if (now.clipped && is_among(later, before)) {
    return !later.empty() && later[0].exact == before[0].exact ? Rewording::none : Rewording::cut_off;
  }
  return Rewording::words;
}

/// For a part whose far end may be out of view, or not yet there.
Rewording rewording_of_start(Phrases told, Phrases now) {
  const size_t both = std::min(told.size(), now.size());
  told.resize(both);
  now.resize(both);
  return rewording_between(told, now);
}

bool share_a_line(const Rect& a, const Rect& b) {
  return std::min(a.bottom(), b.bottom()) - std::max(a.y, b.y) > std::min(a.height, b.height) / 2;
}

auto first_from(const std::vector<const Entry*>& entries, int node) {
  return std::ranges::lower_bound(entries, node, {}, &Entry::node);
}

std::span<const Entry* const> around(const std::vector<const Entry*>& entries,
                                     std::vector<const Entry*>::const_iterator place) {
  return {place - std::min(k_neighbours_searched, place - entries.begin()),
          place + std::min(k_neighbours_searched, entries.end() - place)};
}

}  // namespace

struct Meanings::Context {
  int row_node = -1;
  Entries row;
  Entries question;
  Entries beside;
  Entries above;
  Entries heading;
  Entries title;
};

Meanings::Meanings(const Screen& screen) : m_screen(screen), m_tree(screen.tree) {
  for (const Entry& entry : screen.entries) {
    m_entries.push_back(&entry);
  }
  std::ranges::sort(m_entries, {}, &Entry::node);
  const double band = band_height(m_tree.screen);
  const double status_bar = m_tree.platform == Platform::web ? 0 : band / 3;
  for (const Entry* entry : m_entries) {
    if (!is_plain_text(*entry)) {
      m_alike[likeness_of(*entry)].push_back(entry->node);
      continue;
    }
    m_texts.push_back(entry);
    if (entry->role == Role::heading) {
      m_headings.push_back(entry);
      m_first_heading = m_first_heading == nullptr && screen.visible(*entry) ? entry : m_first_heading;
    }
    const double middle = screen.node(*entry).frame.centre().y;
    if (m_bar_title == nullptr && screen.visible(*entry) && screen.place(*entry).scroller < 0 && middle >= status_bar &&
        middle < band && (m_tree.platform != Platform::web || entry->role == Role::heading)) {
      m_bar_title = entry;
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
    if (other->node != entry.node && !other->label.empty()) {
      others.push_back(other);
    }
  }
  return others;
}

bool Meanings::holds_twin(int node, const Entry& entry) const {
  const auto alike = m_alike.find(likeness_of(entry));
  return alike != m_alike.end() && !is_plain_text(entry) &&
         std::ranges::lower_bound(alike->second, m_tree.nodes[node].end) -
                 std::ranges::lower_bound(alike->second, node) >
             1;
}

/// Whether a node is more than any row can be.
bool Meanings::ends_climb(int node) const {
  const Node& around = m_tree.nodes[node];
  return around.parent < 0 || around.role == Role::dialog || (around.scrollable && !around.sideways) ||
         around.frame.height >= m_tree.screen.height;
}

/// The nearest control or list item around an entry that has more to read. One that `needs_row`, since its own words do
/// not say which it is, falls back on the most that holds no other like it. -1 if there is none.
int Meanings::row_of(const Entry& entry, bool needs_row) const {
  int widest = -1;
  for (int node = entry.node; !ends_climb(node) && (node == entry.parent || !holds_twin(node, entry));
       node = m_tree.nodes[node].parent) {
    const bool item = node == entry.parent || m_list_rows.contains(node) ||
                      m_tree.nodes[m_tree.nodes[node].parent].role == Role::list;
    if (item && (!needs_row || !others_within(node, entry).empty())) {
      return node;
    }
    widest = node;
  }
  const bool alone = widest >= 0 && !holds_twin(m_tree.nodes[widest].parent, entry);
  return needs_row && !alone ? widest : -1;
}

Meanings::Entries Meanings::dialog_texts(const Entry& entry) const {
  int dialog = m_screen.node(entry).parent;
  while (dialog >= 0 && m_tree.nodes[dialog].role != Role::dialog) {
    dialog = m_tree.nodes[dialog].parent;
  }
  Entries texts;
  for (const Entry* text : dialog < 0 ? std::span<const Entry* const>() : within(dialog)) {
    const int scroller = m_screen.place(*text).scroller;
    if (is_plain_text(*text) && (scroller < 0 || !m_tree.holds(dialog, scroller))) {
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
    const bool reachable = is_control(entry->role) && m_screen.visible(*entry) && m_screen.place(*entry).cover.empty();
    if (const Entries texts = reachable ? dialog_texts(*entry) : Entries(); !texts.empty()) {
      return phrases_of(texts);
    }
  }
  return {};
}

Meanings::Entries Meanings::line_of(const Entry& entry) const {
  Entries line;
  for (const Entry* other : around(m_entries, first_from(m_entries, entry.node))) {
    if (other->node != entry.node && !other->label.empty() &&
        share_a_line(m_screen.node(entry).frame, m_screen.node(*other).frame) &&
        m_screen.place(*other).scroller == m_screen.place(entry).scroller) {
      line.push_back(other);
    }
  }
  return line;
}

/// The texts on an entry's line and just above it, in the least part of the screen that has any.
void Meanings::add_neighbours(Context& context, const Entry& entry) const {
  const Rect& frame = m_screen.node(entry).frame;
  const Entries line = line_of(entry);
  const auto near = around(m_texts, first_from(m_texts, entry.node));
  const auto alike = m_alike.find(likeness_of(entry));
  int twin_before = -1;
  if (alike != m_alike.end() && !is_plain_text(entry)) {
    const auto own = std::ranges::lower_bound(alike->second, entry.node);
    twin_before = own == alike->second.begin() ? -1 : *(own - 1);
  }
  for (int block = m_screen.node(entry).parent; block >= 0 && context.beside.empty() && context.above.empty();
       block = m_tree.nodes[block].role == Role::dialog ? -1 : m_tree.nodes[block].parent) {
    // The other buttons of a bar say nothing about this one.
    std::ranges::copy_if(line, std::back_inserter(context.beside), [&](const Entry* other) {
      return other->role != Role::button && m_tree.holds(block, other->node);
    });
    for (const Entry* text : near) {
      const Rect& other = m_screen.node(*text).frame;
      if (m_tree.holds(block, text->node) && text->node > twin_before && other.y < frame.y &&
          !share_a_line(frame, other) && frame.y - other.bottom() < m_tree.screen.height / 2 &&
          m_screen.place(*text).scroller == m_screen.place(entry).scroller) {
        context.above.insert(context.above.begin(), text);
      }
    }
  }
  context.above.resize(std::min(context.above.size(), k_most_texts_above));
}

void Meanings::add_titles(Context& context, const Entry& entry) const {
  const int scroller = m_screen.place(entry).scroller;
  const auto next = first_from(m_headings, entry.node);
  if (next != m_headings.begin() && m_screen.place(**(next - 1)).scroller == scroller) {
    context.heading = {*(next - 1)};
  }
  if (m_bar_title != nullptr || (scroller < 0 && m_first_heading != nullptr)) {
    context.title = {m_bar_title != nullptr ? m_bar_title : m_first_heading};
  }
}

Meanings::Context Meanings::context_of(const Entry& entry) const {
  const Node& node = m_screen.node(entry);
  Context context{.question = dialog_texts(entry)};
  const bool tab = entry.role == Role::tab || (node.navigates && m_screen.place(entry).scroller < 0);
  if (tab || entry.role == Role::key || entry.role == Role::backdrop) {  // It means the same on every screen.
    return context;
  }
  const auto alike = m_alike.find(likeness_of(entry));
  const bool needs_row = is_control(entry.role) && ((entry.label.empty() && node.hint.empty()) ||
                                                    (alike != m_alike.end() && alike->second.size() > 1));
  context.row_node = row_of(entry, needs_row);
  context.row = context.row_node < 0 ? Entries() : others_within(context.row_node, entry);
  add_titles(context, entry);
  if (!entry.texts.empty() || std::ranges::any_of(context.row, [&](const Entry* other) {
        return is_plain_text(*other) || other->node == entry.parent;
      })) {
    return context;
  }
  add_neighbours(context, entry);
  if (needs_row) {  // Where rows have no node, a line is one.
    for (const Entry* other : line_of(entry)) {
      if (std::ranges::count(context.row, other) == 0) {
        context.row.push_back(other);
      }
    }
    context.above.resize(context.beside.empty() ? context.above.size() : 0);
    context.beside.clear();
  }
  return context;
}

Meaning Meanings::meaning_from(const Entry& entry, const Context& context) const {
  const Node& node = m_screen.node(entry);
  Meaning meaning{.own = phrases_of({&entry}),
                  .state = mix(node.checked, node.expanded, hash_text(entry.label.empty() ? entry.icon : "")),
                  .row = phrases_of(context.row),
                  .question = phrases_of(context.question),
                  .beside = phrases_of(context.beside),
                  .above = phrases_of(context.above),
                  .heading = phrases_of(context.heading),
                  .title = phrases_of(context.title),
                  .frame = m_tree.nodes[context.row_node < 0 ? entry.node : context.row_node].frame};
  add_phrase(meaning.own, entry.label.empty() ? node.hint : "", false);
  add_phrase(meaning.own, node.value, entry.ticking);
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

std::string Meanings::setting_of(const Entry& entry) const {
  const Context context = context_of(entry);
  for (const auto& [lead, texts] : {std::pair{", in a row with", &context.row},
                                    {", which answers", &context.question},
                                    {", beside", &context.beside},
                                    {", under", &context.above},
                                    {", under", &context.heading}}) {
    if (!texts->empty()) {
      return lead + quoted_texts(*texts);
    }
  }
  return {};
}

/// Which node is the row depends on what else the screen has, so any that reads exactly as it did will do.
bool Meanings::has_row_around(const Phrases& row, const Entry& entry) const {
  for (int node = entry.node; !ends_climb(node); node = m_tree.nodes[node].parent) {
    if (rewording_between(row, phrases_of(others_within(node, entry))) == Rewording::none) {
      return true;
    }
  }
  return false;
}

Discrepancy Meanings::compare(const Meaning& told, const Entry& entry) const {
  Context context = context_of(entry);
  if ((!told.beside.empty() || !told.above.empty()) && context.beside.empty() && context.above.empty()) {
    add_neighbours(context, entry);
  }
  const Meaning now = meaning_from(entry, context);
  Discrepancy found;
  const auto note = [&](Rewording& kind, Rewording change, const auto& describe) {
    found.now = change > found.worst() ? describe() : found.now;
    kind = std::max(kind, change);
  };
  const auto note_part = [&](Rewording& kind, Rewording change, std::string_view lead, const Entries& texts) {
    note(kind, change, [&] { return std::string(lead) + quoted_texts(texts); });
  };
  note(found.core, told.state == now.state ? rewording_of_part(told, now, &Meaning::own) : Rewording::words,
       [&] { return "now reads " + entry_body(m_screen, entry, {}); });
  const Rewording in_itself = found.core;
  const bool row_is_moot = told.row.empty() && (!told.beside.empty() || !told.above.empty());
  const Rewording in_row = row_is_moot ? Rewording::none : rewording_of_part(told, now, &Meaning::row);
  const bool found_again = in_row == Rewording::words && !told.row.empty() && has_row_around(told.row, entry);
  note_part(found.core, found_again ? Rewording::none : in_row, "is now in a row with", context.row);
  note_part(found.core, rewording_between(told.question, now.question), "now answers", context.question);

  note_part(found.nearby, told.beside.empty() ? Rewording::none : rewording_between(told.beside, now.beside),
            "is now beside", context.beside);
  note_part(found.nearby, rewording_of_start(told.above, now.above), "is now under", context.above);
  // A heading that has scrolled away may leave a sticky one as the nearest.
  note_part(found.nearby,
            told.scrolled == now.scrolled ? rewording_of_start(told.heading, now.heading) : Rewording::none,
            "is now under", context.heading);
  note_part(found.nearby, rewording_of_start(told.title, now.title), "is now under", context.title);
  found.own = in_itself == found.worst();
  return found;
}

}  // namespace tapsight
