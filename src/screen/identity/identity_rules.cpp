#include "screen/identity/identity_rules.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tapsight {
namespace {

bool same_handle(const Comparison& c) {
  return c.now.handle != 0 && c.old.handle == c.now.handle;
}

bool same_frame(const Comparison& c) {
  return (c.old.frame.centre() - c.now.frame.centre()).length() < 1;
}

bool both_unique(const Comparison& c) {
  return c.old.identical_count == 1 && c.now.identical_count == 1;
}

bool unscrolled(const Comparison& c) {
  return c.old.offset && c.now.offset ? (*c.old.offset - *c.now.offset).length() < 1
                                      : !c.now.in_scroller || same_frame(c);
}

/// Whether both have the same position in their scroller's content. True if an offset is unknown.
bool same_content_position(const Comparison& c) {
  return !c.old.offset || !c.now.offset ||
         (c.old.frame.centre() + *c.old.offset - c.now.frame.centre() - *c.now.offset).length() < 2;
}

/// Whether two labels differ only in digits or an ending, as "Count 0" and "Count 1" or "Follow" and "Following" do.
bool similar_labels(const std::string& a, const std::string& b) {
  const std::string first = normalize_space(without_digits(a));
  const std::string second = normalize_space(without_digits(b));
  return first == second ||
         (!first.empty() && !second.empty() && (first.starts_with(second) || second.starts_with(first)));
}

bool neighbour_agrees(const Comparison& c) {
  return (c.now.before != 0 && c.old.before == c.now.before) || (c.now.after != 0 && c.old.after == c.now.after);
}

/// Whether both are on the same screen. A handle alone does not prove it, since apps reuse a screen's objects for the
/// next record: "Delete" under another title deletes something else.
bool same_screen(const Comparison& c) {
  const bool is_same_live_object = same_handle(c) && c.consecutive;
  if (c.in_same_row || (is_same_live_object && c.now.focused) ||
      (c.now.navigation && (same_handle(c) || (c.consecutive && same_frame(c))))) {
    return true;
  }
  const bool same_page = c.old.page == c.now.page;
  const auto agrees = [&](const std::string& old, const std::string& now) {
    return old == now || (same_page && same_handle(c) && similar_labels(old, now));
  };
  const bool is_title =
      !c.now.is_row && c.now.label == c.now.title && c.old.label == c.old.title && !c.now.title.empty();
  // A heading is missing, not different, once it has scrolled away.
  const bool heading_agrees = c.old.heading.empty() || c.now.heading.empty() || agrees(c.old.heading, c.now.heading);
  const bool title_agrees =
      is_title || agrees(c.old.title, c.now.title) || (same_handle(c) && (c.old.title.empty() || c.now.title.empty()));
  return heading_agrees && title_agrees && (same_page || (is_same_live_object && c.old.context == c.now.context));
}

// The rules for rows follow. A row is identified by its content, since its platform object may have been recycled.

bool row_has_text(const Fingerprint& row, uint64_t exact) {
  return std::ranges::find(row.texts, exact, &RowText::exact) != row.texts.end();
}

/// Whether each row contains the other's title.
bool same_row_title(const Comparison& c) {
  const auto has_title_of = [](const Fingerprint& row, const Fingerprint& other) {
    return other.title_text >= 0 && row_has_text(row, other.texts[other.title_text].exact);
  };
  return has_title_of(c.now, c.old) && has_title_of(c.old, c.now);
}

/// Whether the rows' titles differ only in their digits, and each still identifies its row without them.
bool same_row_title_but_for_digits(const Comparison& c) {
  const auto title = [](const Fingerprint& row) { return row.texts[row.title_text]; };
  const auto is_identified = [&](const Fingerprint& row) {
    return row.title_text >= 0 && (title(row).distinctive_stem || (row.list_size == 1 && title(row).length < 3));
  };
  return is_identified(c.old) && is_identified(c.now) && title(c.old).stem == title(c.now).stem;
}

/// The fraction of the distinctive text of `from` that `to` also has.
double kept_fraction(const Fingerprint& from, const Fingerprint& to) {
  double total = 0;
  double kept = 0;
  for (const RowText& text : from.texts) {
    const double weight = text.distinctive ? text.length + 1 : 0;
    total += weight;
    kept += row_has_text(to, text.exact) ? weight : 0;
  }
  return total > 0 ? kept / total : 0;
}

/// Whether `part` is `whole` with some texts cut off by the scroller's edge, or not yet added.
bool is_partial_copy_of(const Fingerprint& part, const Fingerprint& whole) {
  return (part.clipped || part.title_text >= 0) &&
         std::ranges::all_of(part.texts, [&](const RowText& text) { return row_has_text(whole, text.exact); });
}

bool row_with_same_content(const Comparison& c) {
  const bool same_key_or_position = c.now.key != 0 || (c.now.offset && same_content_position(c));
  // A row that scrolls out and back in returns near where it left. An identical row from further along the list would
  // enter at the opposite edge.
  const bool has_scrolled_back = c.read.mostly_same && std::abs(c.old.frame.y - c.now.frame.y) <=
                                                           2.5 * std::max(c.old.frame.height, c.now.frame.height);
  return same_screen(c) &&
         (neighbour_agrees(c) ||
          (both_unique(c) && (same_key_or_position || has_scrolled_back ||
                              (c.consecutive && (unscrolled(c) || c.read.no_new_rows || c.read.lines_unmoved)))));
}

bool row_that_changed(const Comparison& c) {
  const bool mostly_kept = kept_fraction(c.old, c.now) >= 0.6 && kept_fraction(c.now, c.old) >= 0.6;
  const bool in_place = c.consecutive && unscrolled(c) && (same_handle(c) || same_frame(c));
  const bool between_same_rows = c.old.before == c.now.before && c.old.after == c.now.after && neighbour_agrees(c);
  const bool position_agrees = neighbour_agrees(c) || (in_place && c.now.list_size <= 2);
  const bool is_same_row =
      (same_row_title(c) && (position_agrees || mostly_kept)) ||
      (position_agrees && (is_partial_copy_of(c.old, c.now) || is_partial_copy_of(c.now, c.old))) ||
      (between_same_rows && mostly_kept && c.now.list_size > 2) ||
      (position_agrees && in_place && same_row_title_but_for_digits(c));
  return is_same_row && same_screen(c);
}

/// Whether a count or an age has been added to a row's title, as in "Ann 5s ago", while another of its own texts stays.
bool row_title_has_grown(const Comparison& c) {
  const std::string& title = c.now.label;
  const auto is_kept = [&](const RowText& text) { return text.distinctive && row_has_text(c.now, text.exact); };
  return c.consecutive && !c.old.label.empty() && title.starts_with(c.old.label + " ") &&
         title.find_first_of("0123456789", c.old.label.size()) != std::string::npos &&
         std::ranges::any_of(c.old.texts, is_kept);
}

/// The same platform object with the same title is the same row, however much else in it has changed.
bool live_row(const Comparison& c) {
  const bool only_digits_changed = c.now.list_size > 1 && same_row_title_but_for_digits(c);
  return same_handle(c) && (same_row_title(c) || only_digits_changed || row_title_has_grown(c)) && same_screen(c);
}

constexpr auto k_rules_for_rows = std::to_array<IdentityRule>({
    // Prefer the previous read's row to an identical older one, which may have had the same recycled object.
    {"row_of_last_read", [](const Fingerprint& f) { return hash_of(f.content, f.key); },
     [](const Comparison& c) { return c.consecutive && both_unique(c) && row_with_same_content(c); }},
    {"row_with_same_object", [](const Fingerprint& f) { return hash_of(f.content, f.key, f.handle); },
     [](const Comparison& c) { return same_handle(c) && same_screen(c); }},
    {"row_with_same_content", [](const Fingerprint& f) { return hash_of(f.content, f.key); }, row_with_same_content},
    // Identical rows are paired by position, as long as none is added or removed.
    {"identical_row_in_place",
     [](const Fingerprint& f) {
       return hash_of(f.content, f.key, f.identical_count, rounded(f.frame.x), rounded(f.frame.y));
     },
     [](const Comparison& c) { return c.consecutive && c.read.mostly_same && unscrolled(c) && same_screen(c); }},
    {"row_that_changed", [](const Fingerprint& f) { return hash_of(f.key); }, row_that_changed},
    {"live_row", [](const Fingerprint& f) { return hash_of(f.key, f.handle); }, live_row},
});

uint64_t base_key(const Fingerprint& f) {
  return hash_of(f.role, f.content, f.id, f.key);
}

bool entry_in_same_context(const Comparison& c) {
  // A list whose rows have no node may repeat a line further on, so the position must agree too.
  const bool stays_last = c.old.after == 0 && c.now.after == 0 && unscrolled(c);
  const bool position_agrees = !c.now.in_flat_row || c.in_same_row || neighbour_agrees(c) ||
                               (c.consecutive && (c.read.no_new_lines || c.read.lines_unmoved ||
                                                  (c.read.mostly_same && (same_frame(c) || stays_last))));
  return position_agrees && same_screen(c) && (c.in_same_row || unscrolled(c) || same_content_position(c)) &&
         (both_unique(c) || c.now.context != 0);
}

bool entry_with_same_handle(const Comparison& c) {
  const bool same_label = c.old.content == c.now.content;
  // Duplicates are told apart by the text around them, even if the platform object is the same.
  const bool is_distinguished =
      c.in_same_row || both_unique(c) || c.old.context == c.now.context || (!c.now.in_flat_row && neighbour_agrees(c));
  const bool same_id = c.now.id != 0 && c.old.id == c.now.id;
  const bool is_recycled = !same_label && (c.old.key != c.now.key || c.old.id != c.now.id);
  return same_handle(c) && same_screen(c) && is_distinguished && !is_recycled &&
         (same_label || c.consecutive || same_id || similar_labels(c.old.label, c.now.label));
}

bool entry_relabelled_in_place(const Comparison& c) {
  const bool in_place =
      c.in_same_row || (c.consecutive && c.read.mostly_same && c.old.frame.overlaps(c.now.frame) && unscrolled(c));
  const bool is_unambiguous = c.in_same_row || both_unique(c);
  const bool look_related = c.now.id != 0 || (c.now.whole_row && c.old.whole_row) ||
                            (similar_labels(c.old.label, c.now.label) && !c.now.label.empty()) ||
                            (!is_control(c.now.role) && c.old.frame.overlaps(c.now.frame));
  return in_place && is_unambiguous && look_related && same_screen(c);
}

constexpr auto k_rules_for_entries = std::to_array<IdentityRule>({
    {"only_one_in_row", base_key, [](const Comparison& c) { return c.in_same_row && c.consecutive && both_unique(c); }},
    {"same_object_and_context", [](const Fingerprint& f) { return hash_of(base_key(f), f.context, f.handle); },
     [](const Comparison& c) { return same_handle(c) && same_screen(c); }},
    // "Like" has become "Liked" in its row. This takes priority over a "Liked" that the row had on an earlier visit.
    {"relabelled_in_row", [](const Fingerprint& f) { return hash_of(f.role, f.handle, f.id, f.key); },
     [](const Comparison& c) {
       return same_handle(c) && c.in_same_row && c.consecutive && c.old.label != c.now.label &&
              similar_labels(c.old.label, c.now.label);
     }},
    {"same_context", [](const Fingerprint& f) { return hash_of(base_key(f), f.context); }, entry_in_same_context},
    {"same_object", [](const Fingerprint& f) { return hash_of(f.role, f.handle); }, entry_with_same_handle},
    // This pairs a unique entry after a redraw has replaced its platform object.
    {"unique_after_redraw", base_key,
     [](const Comparison& c) {
       return both_unique(c) && same_screen(c) &&
              (c.in_same_row || (c.consecutive && c.read.mostly_same &&
                                 (unscrolled(c) || (same_content_position(c) && neighbour_agrees(c)))));
     }},
    {"identical_in_place",
     [](const Fingerprint& f) {
       return hash_of(base_key(f), f.context, f.identical_count, rounded(f.frame.x), rounded(f.frame.y));
     },
     [](const Comparison& c) {
       return c.consecutive && (c.in_same_row || c.read.mostly_same) && unscrolled(c) && same_screen(c);
     }},
    // This pairs duplicates inside one row by their x position, so that the row may have moved.
    {"identical_in_row",
     [](const Fingerprint& f) { return hash_of(base_key(f), f.identical_count, rounded(f.frame.x)); },
     [](const Comparison& c) { return c.in_same_row; }},
    {"relabelled_in_place", [](const Fingerprint& f) { return hash_of(f.role, f.id, f.key); },
     entry_relabelled_in_place},
    // "Like" has become "Liked" between the same texts, in a tree that has no row and no handle for it.
    {"relabelled_between_same_texts",
     [](const Fingerprint& f) { return hash_of(f.role, f.id, f.key, f.context, rounded(f.frame.y)); },
     [](const Comparison& c) {
       const bool resized = !c.now.offset && (std::abs(c.old.frame.x - c.now.frame.x) < 1 ||
                                              std::abs(c.old.frame.right() - c.now.frame.right()) < 1);
       return c.now.handle == 0 && c.now.context != 0 && c.consecutive && c.read.mostly_same &&
              c.old.frame.overlaps(c.now.frame) && (resized || unscrolled(c)) && !c.now.label.empty() &&
              similar_labels(c.old.label, c.now.label) && same_screen(c);
     }},
});

/// Whether both are outside any row, including rows that have no node.
bool both_outside_rows(const Comparison& c) {
  return c.count_in_rows == 0 && !c.old.in_flat_row && !c.now.in_flat_row;
}

constexpr auto k_rules_for_leftovers = std::to_array<IdentityRule>({
    // A tab keeps its identity while everything around it changes.
    {"tab", base_key,
     [](const Comparison& c) { return c.old.navigation && c.now.navigation && c.consecutive && same_frame(c); }},
    // A row's header keeps its identity when the row expands.
    {"header_of_expanded_row", [](const Fingerprint& f) { return hash_of(base_key(f), f.handle); },
     [](const Comparison& c) {
       return same_handle(c) && c.consecutive && (c.old.whole_row || c.now.whole_row) && !c.now.label.empty() &&
              c.read.mostly_same && unscrolled(c) && same_screen(c);
     }},
    // A checkbox or an icon keeps its identity when the text beside it changes, unless the two are in a row.
    {"textless_object", [](const Fingerprint& f) { return hash_of(f.role, f.id, f.key, f.handle); },
     [](const Comparison& c) {
       return c.old.textless && c.now.textless && both_outside_rows(c) && same_handle(c) && c.consecutive &&
              c.old.page == c.now.page && unscrolled(c) && (c.now.offset || !c.now.in_scroller || c.read.mostly_same);
     }},
    {"textless_in_place",
     [](const Fingerprint& f) { return hash_of(f.role, f.id, f.key, rounded(f.frame.x), rounded(f.frame.y)); },
     [](const Comparison& c) {
       // Icons in the top bar are excluded, since the next screen has its own back arrow in the same place.
       const bool in_bar = !c.now.in_scroller && c.now.frame.y < 100;
       return c.old.textless && c.now.textless && both_outside_rows(c) && !in_bar && c.consecutive &&
              c.read.mostly_same && unscrolled(c) && same_screen(c) &&
              (c.old.content == c.now.content || (!c.old.label.empty() && !c.now.label.empty()));
     }},
});

}  // namespace

const std::span<const IdentityRule> k_row_rules = k_rules_for_rows;
const std::span<const IdentityRule> k_entry_rules = k_rules_for_entries;
const std::span<const IdentityRule> k_leftover_rules = k_rules_for_leftovers;

const IdentityRule k_live_object_rule{
    "live_object", [](const Fingerprint& f) { return hash_of(base_key(f), f.handle); },
    [](const Comparison& c) {
      // Objects in rows may be recycled. A field is exempt, since a form may look like rows in only one read.
      const bool cannot_be_recycled =
          c.count_in_rows == 0 || (c.count_in_rows == 1 && c.now.role == Role::text_field && !c.now.label.empty());
      return cannot_be_recycled && both_unique(c) && same_handle(c) && same_screen(c);
    }};

bool in_different_regions(const Comparison& c) {
  // A dialog from another launch of the app is a different dialog, even if it has the same text.
  if (c.old.dialog != c.now.dialog && !same_handle(c) && (!c.consecutive || (c.old.dialog != 0 && c.now.dialog != 0))) {
    return true;
  }
  return c.old.region != c.now.region && !c.in_same_row && !same_handle(c) &&
         !(c.consecutive && c.read.mostly_same && c.old.frame.overlaps(c.now.frame));
}

const IdentityRule k_regrouping_rule{
    "regrouped", base_key, [](const Comparison& c) {
      const bool is_identified_by_label =
          same_handle(c) && both_unique(c) &&
          (c.old.whole_row || c.now.whole_row || (c.now.role == Role::text_field && same_screen(c))) &&
          !c.now.label.empty();
      return c.old.page == c.now.page && (c.consecutive || same_handle(c)) &&
             (is_identified_by_label || (c.old.context == c.now.context && (c.now.context != 0 || same_handle(c))));
    }};

}  // namespace tapsight
