#include "screen/identity/context.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "base/text.hpp"
#include "screen/identity/fingerprint.hpp"
#include "screen/layout/order.hpp"

namespace tapsight {
namespace {

constexpr ptrdiff_t k_max_neighbours = 6;

bool is_plain_text(const Entry& entry) {
  return !entry.takes_ref() && !entry.label.empty();
}

bool has_text_or_state(const Screen& screen, const Entry& entry) {
  const Node& node = screen.node(entry);
  return !entry.label.empty() || !node.value.empty() || node.checked != Tristate::none;
}

/// Labels that differ only in their numbers, such as "Pay $5" and "Pay $7.50", have the same key.
uint64_t duplicate_key(const Entry& entry) {
  std::string label = without_digits(entry.label);
  std::erase_if(label, [](char c) { return c == '.' || c == ',' || c == ':'; });
  return hash_of(hash_text(label), entry.label.empty() ? hash_text(entry.icon) : 0, is_control(entry.role));
}

/// A status bar's clock is not part of any control's context, even if a page draws it.
bool is_status_clock(const Screen& screen, const Entry& entry) {
  static const RE2 time_of_day(R"((?i)\d{1,2}:\d\d(?: ?[ap]m)?)");
  return screen.node(entry).frame.centre().y < band_height(screen.tree.screen) / 3 &&
         RE2::FullMatch(entry.label, time_of_day);
}

auto first_entry_at_or_after(const std::vector<const Entry*>& entries, int node) {
  return std::ranges::lower_bound(entries, node, {}, &Entry::node);
}

std::span<const Entry* const> entries_within(const Context::Entries& entries, const Tree& tree, int node) {
  return {first_entry_at_or_after(entries, node), first_entry_at_or_after(entries, tree.nodes[node].end)};
}

std::span<const Entry* const> entries_near(const std::vector<const Entry*>& entries, int node) {
  const auto position = first_entry_at_or_after(entries, node);
  return {position - std::min(k_max_neighbours, position - entries.begin()),
          position + std::min(k_max_neighbours + 1, entries.end() - position)};
}

bool has_neighbours(const Context& context) {
  return !context.parts[Part::beside].empty() || !context.parts[Part::above].empty() ||
         !context.parts[Part::below].empty();
}

}  // namespace

std::string_view part_phrase(Part part) {
  constexpr ByPart<std::string_view> k_phrases = {"reads", "in a row with", "under the question", "beside",
                                                  "under", "above",         "by the heading",     "under the title"};
  return k_phrases[part];
}

std::string quoted_texts(const Screen& screen, const Context::Entries& entries) {
  std::string texts;
  for (const Entry* entry : entries) {
    const Line line = line_of(screen, *entry);
    for (const std::string& text : line.texts) {
      texts += " " + quote(cut(text, 100));
    }
    if (line.checked != Tristate::none) {
      texts += line.checked == Tristate::no ? " (unchecked)" : " (checked)";
    }
  }
  return texts.empty() ? " no text" : texts;
}

ContextFinder::ContextFinder(const Screen& screen)
    : m_screen(screen), m_tree(screen.tree), m_dialog_of_node(screen.structure.dialogs) {
  for (const Entry& entry : screen.entries) {
    if (!is_status_clock(screen, entry)) {
      m_entries.push_back(&entry);
    }
  }
  std::ranges::sort(m_entries, {}, &Entry::node);
  for (const Entry* entry : m_entries) {
    if (screen.visible(*entry)) {
      m_visible.push_back(entry);
    }
    if (is_plain_text(*entry) || entry->role == Role::link || entry->role == Role::text_field ||
        entry->role == Role::select || screen.node(*entry).checked != Tristate::none) {
      m_texts.push_back(entry);
    }
    if (!is_plain_text(*entry)) {
      m_duplicates[duplicate_key(*entry)].push_back(entry->node);
      continue;
    }
    if (entry->node == screen.structure.title && screen.visible(*entry)) {
      m_bar_title = entry;
    } else if (m_first_heading == nullptr && entry->role == Role::heading && screen.visible(*entry)) {
      m_first_heading = entry;
    }
    const int scroller = screen.place(*entry).scroller;
    if (m_top_text == nullptr && m_tree.conventions.is_web_page && screen.visible(*entry) &&
        screen.node(*entry).frame.y < band_height(m_tree.screen) / 2 &&
        (scroller < 0 || m_tree.nodes[scroller].scroll_offset().y == 0)) {
      m_top_text = entry;
    }
    if (entry->role == Role::heading) {
      m_headings.push_back(entry);
    }
  }
}

std::span<const Entry* const> ContextFinder::within(int node) const {
  return entries_within(m_entries, m_tree, node);
}

/// The other entries in a node's subtree, except those that a nested scroller has moved out of view.
Context::Entries ContextFinder::others_within(int node, const Entry& entry) const {
  Entries others;
  std::ranges::copy_if(within(node), std::back_inserter(others), [&](const Entry* other) {
    const int scroller = m_screen.place(*other).scroller;
    const bool is_scrolled_away =
        m_tree.contains(node, scroller) && !m_tree.contains(scroller, entry.node) && !m_screen.visible(*other);
    return other->node != entry.node && has_text_or_state(m_screen, *other) && !is_scrolled_away;
  });
  return others;
}

/// The nodes of the controls with the same text as this entry, including its own node.
std::span<const int> ContextFinder::duplicates_of(const Entry& entry) const {
  const auto found = is_plain_text(entry) ? m_duplicates.end() : m_duplicates.find(duplicate_key(entry));
  return found == m_duplicates.end() ? std::span<const int>() : found->second;
}

bool ContextFinder::contains_duplicate(int node, const Entry& entry) const {
  const std::span<const int> duplicates = duplicates_of(entry);
  return std::ranges::lower_bound(duplicates, m_tree.nodes[node].end) - std::ranges::lower_bound(duplicates, node) > 1;
}

int ContextFinder::frontmost_dialog() const {
  const auto last = std::find_if(m_visible.rbegin(), m_visible.rend(), [&](const Entry* entry) {
    return is_control(entry->role) && entry->role != Role::backdrop && m_screen.place(*entry).is_hittable() &&
           m_dialog_of_node[entry->node] >= 0;
  });
  return last == m_visible.rend() ? -1 : m_dialog_of_node[(*last)->node];
}

bool ContextFinder::is_too_large_for_row(int node) const {
  const Node& block = m_tree.nodes[node];
  return block.parent < 0 || block.role == Role::dialog || (block.scrollable && !block.horizontal) ||
         block.frame.height >= m_tree.screen.height;
}

/// Whether a node contains every entry of its page or scroller. Such a node is a wrapper, and not a card.
bool ContextFinder::is_whole_page(int node) const {
  const int outer = m_tree.closest(node, [&](int i) { return is_too_large_for_row(i); });
  return within(node).size() == within(outer).size();
}

/// Returns the nearest enclosing control or list row, or -1. `is_label_ambiguous` means that the entry's own text is
/// ambiguous. The row must then have other text, and the fallback is the largest ancestor that contains no duplicate of
/// the entry.
int ContextFinder::find_row(const Entry& entry, bool is_label_ambiguous) const {
  int largest = -1;
  for (int node = entry.node; !is_too_large_for_row(node) && (node == entry.parent || !contains_duplicate(node, entry));
       node = m_tree.nodes[node].parent) {
    if ((node == entry.parent || is_list_row(node)) && (!is_label_ambiguous || !others_within(node, entry).empty())) {
      return node;
    }
    largest = node;
  }
  const bool is_unique_in_parent = largest >= 0 && !contains_duplicate(m_tree.nodes[largest].parent, entry);
  return is_label_ambiguous && !is_unique_in_parent ? largest : -1;
}

/// The largest ancestor that is smaller than the page, and contains no list and no duplicate. -1 if there is none.
int ContextFinder::find_card(const Entry& entry) const {
  int card = -1;
  for (int node = entry.node; !is_too_large_for_row(node) && !is_whole_page(node); node = m_tree.nodes[node].parent) {
    const auto is_contained_list = [&](const List& list) {
      return m_tree.contains(node, list.container) && list.rows.size() > 2 &&
             std::ranges::any_of(within(list.container), is_control, &Entry::role);
    };
    if (contains_duplicate(node, entry) || std::ranges::any_of(m_screen.lists, is_contained_list)) {
      break;
    }
    card = node;
  }
  return card;
}

void ContextFinder::add_dialog(Context& context, const Entry& entry) const {
  const int dialog = m_dialog_of_node[entry.node];
  if (dialog < 0) {
    return;
  }
  // The other rows of the entry's list are alternatives to it, so they are left out of the dialog's text.
  const int row = m_tree.closest(entry.node, [&](int i) { return i == dialog || is_list_row(i); });
  const int list = row == dialog ? -1 : m_tree.nodes[row].parent;
  const int own_scroller = m_screen.place(entry).scroller;
  const bool among_choices = list >= 0 || entry.role == Role::option || entry.role == Role::menu_item;
  const Entries& candidates = m_screen.visible(entry) && !among_choices ? m_entries : m_visible;
  for (const Entry* other : entries_within(candidates, m_tree, dialog)) {
    const bool is_other_choice =
        among_choices && is_control(other->role) && (list < 0 || m_tree.contains(list, other->node));
    if (other->node != entry.node && has_text_or_state(m_screen, *other) && !is_other_choice) {
      context.parts[Part::dialog].push_back(other);
    }
  }
  int last_scroller = own_scroller;
  for (const Entry* other : context.parts[Part::dialog]) {
    const int scroller = m_screen.place(*other).scroller;
    if (scroller < 0 || !m_tree.contains(dialog, scroller) || !m_tree.nodes[scroller].position) {
      continue;
    }
    const ScrollPosition& position = *m_tree.nodes[scroller].position;
    context.dialog_has_more = context.dialog_has_more || (position.limit.y >= 1 && !among_choices);
    if (scroller != own_scroller && scroller != last_scroller) {
      last_scroller = scroller;
      context.placement.offset += position.offset.y;
    }
  }
}

Context::Entries ContextFinder::others_on_same_line(const Entry& entry) const {
  Entries line;
  for (const Entry* other : entries_near(m_entries, entry.node)) {
    if (other->node != entry.node && has_text_or_state(m_screen, *other) &&
        share_a_line(m_screen.node(entry).frame, m_screen.node(*other).frame) &&
        m_screen.place(*other).scroller == m_screen.place(entry).scroller) {
      line.push_back(other);
    }
  }
  return line;
}

/// Adds the texts around an entry, from the smallest ancestor that has any. Texts below the entry are added only if
/// that ancestor is less than half as tall as the screen.
void ContextFinder::add_neighbours(Context& context, const Entry& entry) const {
  const Rect& frame = m_screen.node(entry).frame;
  const Entries line = others_on_same_line(entry);
  const std::span<const int> duplicates = duplicates_of(entry);
  const auto own = std::ranges::lower_bound(duplicates, entry.node);
  const int previous_duplicate = own == duplicates.begin() ? -1 : *(own - 1);
  for (int block = m_screen.node(entry).parent; block >= 0; block = m_tree.nodes[block].parent) {
    // The other buttons of a bar say nothing about this one.
    std::ranges::copy_if(line, std::back_inserter(context.parts[Part::beside]), [&](const Entry* other) {
      return other->role != Role::button && m_tree.contains(block, other->node);
    });
    const bool is_small = m_tree.nodes[block].parent >= 0 && !contains_duplicate(block, entry) &&
                          m_tree.nodes[block].frame.height < m_tree.screen.height / 2;
    for (const Entry* text : entries_near(m_texts, entry.node)) {
      const Rect& other = m_screen.node(*text).frame;
      if (!m_tree.contains(block, text->node) || share_a_line(frame, other) ||
          m_screen.place(*text).scroller != m_screen.place(entry).scroller) {
        continue;
      }
      Entries& above = context.parts[Part::above];
      if (other.y < frame.y && text->node > previous_duplicate && frame.y - other.bottom() < m_tree.screen.height / 2) {
        above.insert(above.begin(), text);
      } else if (other.y > frame.y && is_small) {
        context.parts[Part::below].push_back(text);
      }
    }
    if (has_neighbours(context) || m_tree.nodes[block].role == Role::dialog) {
      break;
    }
  }
}

/// A bar of one or two buttons at the bottom acts on the content above it, as "Pay" does on a total.
void ContextFinder::add_content_above_bar(Context& context, const Entry& entry) const {
  constexpr size_t k_max_lines = 12;
  const Node& node = m_screen.node(entry);
  if (entry.role != Role::button || m_dialog_of_node[entry.node] >= 0 || node.frame.y < m_tree.screen.height * 2 / 3 ||
      std::ranges::count_if(others_on_same_line(entry), is_control, &Entry::role) > 1) {
    return;
  }
  Entries& above = context.parts[Part::above];
  for (auto text = m_texts.rbegin(); text != m_texts.rend() && above.size() < k_max_lines; ++text) {
    if (m_screen.visible(**text) && m_screen.node(**text).frame.y < node.frame.y) {
      above.push_back(*text);
    }
  }
  if (m_screen.main_scroller >= 0 && m_screen.place(entry).scroller != m_screen.main_scroller) {
    context.placement.offset += m_tree.nodes[m_screen.main_scroller].scroll_offset().y;
  }
}

void ContextFinder::add_titles(Context& context, const Entry& entry) const {
  const int scroller = m_screen.place(entry).scroller;
  const auto next = first_entry_at_or_after(m_headings, entry.node);
  const Entry* previous_heading = next == m_headings.begin() || *(next - 1) == m_bar_title ? nullptr : *(next - 1);
  // A toolbar acts on the content that is shown, as "Delete" does above an email.
  const bool in_bar = scroller < 0 || (m_tree.conventions.is_web_page && m_tree.nodes[scroller].scroll_offset().y == 0);
  if (previous_heading != nullptr && m_screen.place(*previous_heading).scroller == scroller) {
    context.parts[Part::heading] = {previous_heading};
  } else if (in_bar && m_first_heading != nullptr) {
    context.parts[Part::heading] = {m_first_heading};
  } else if (in_bar && !context.has_duplicates && entry.row == 0 && entry.texts.empty() && m_bar_title == nullptr &&
             m_top_text != nullptr && m_top_text->node < entry.node && m_dialog_of_node[entry.node] < 0) {
    context.parts[Part::heading] = {m_top_text};
  }
  if (m_bar_title != nullptr) {
    context.parts[Part::title] = {m_bar_title};
  }
}

void ContextFinder::add_placement(Context& context, const Entry& entry, int block) const {
  const Rect& frame = m_tree.nodes[block < 0 ? entry.node : block].frame;
  Placement& placement = context.placement;
  placement.frame = frame;
  if (const int index = m_screen.place(entry).scroller; index >= 0) {
    const Node& scroller = m_tree.nodes[index];
    placement.clipped =
        frame.y <= scroller.frame.y || frame.bottom() >= scroller.frame.bottom() || frame.x < scroller.frame.x ||
        frame.right() > scroller.frame.right() ||
        (scroller.horizontal && (frame.x <= scroller.frame.x || frame.right() >= scroller.frame.right()));
    placement.offset += scroller.scroll_offset().y;
  }
}

Context ContextFinder::of(const Entry& entry) const {
  const Node& node = m_screen.node(entry);
  Context context{.has_duplicates = duplicates_of(entry).size() > 1};
  context.parts[Part::self] = {&entry};
  // A key or a backdrop means the same on every screen.
  if (entry.role == Role::key || entry.role == Role::backdrop) {
    return context;
  }
  add_dialog(context, entry);
  if (!context.has_duplicates &&
      (entry.role == Role::tab || (node.in_navigation && m_screen.place(entry).scroller < 0))) {
    return context;
  }
  const bool is_label_ambiguous =
      is_control(entry.role) && (context.has_duplicates || m_screen.label_or_hint(entry).empty());
  const auto is_identifying = [&](const Entry* other) { return is_plain_text(*other) || other->node == entry.parent; };
  Entries& row = context.parts[Part::row];
  int block = find_row(entry, is_label_ambiguous);
  if (block >= 0) {
    row = others_within(block, entry);
  }
  const bool has_identifying_text = !entry.texts.empty() || std::ranges::any_of(row, is_identifying);
  // A row may lie in a card, such as an order with its items. The card then replaces the row, since it has more text.
  const int card = m_dialog_of_node[entry.node] < 0 || block >= 0 ? find_card(entry) : -1;
  if (card >= 0 && (block < 0 || (m_tree.contains(card, block) && !(has_identifying_text && is_list_row(block))))) {
    if (Entries lines = others_within(card, entry); std::ranges::any_of(lines, is_identifying)) {
      row = std::move(lines);
      block = card;
    }
  }
  add_placement(context, entry, block);
  add_titles(context, entry);
  if (has_identifying_text) {
    return context;
  }
  add_neighbours(context, entry);
  if (!has_neighbours(context) && row.empty()) {
    add_content_above_bar(context, entry);
  }
  if (is_label_ambiguous) {  // If rows have no node, the entry's line serves as its row.
    for (const Entry* other : others_on_same_line(entry)) {
      if (std::ranges::count(row, other) == 0) {
        row.push_back(other);
      }
    }
    if (!context.parts[Part::beside].empty()) {
      context.parts[Part::beside].clear();
      context.parts[Part::above].clear();
    }
  }
  return context;
}

std::string ContextFinder::describe(const Entry& entry) const {
  const Context context = of(entry);
  for (const Part part : k_parts) {
    if (part != Part::self && !context.parts[part].empty()) {
      return fmt::format(", {}{}", part_phrase(part), cut(quoted_texts(m_screen, context.parts[part]), 400));
    }
  }
  return {};
}

}  // namespace tapsight
