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

bool unscrolled(const Comparison& c) {
  return c.old.offset && c.now.offset ? (*c.old.offset - *c.now.offset).length() < 1 : !c.now.rides || same_frame(c);
}

/// Whether both have the same position in their scroller's content. True if an offset is unknown.
bool same_content_position(const Comparison& c) {
  return !c.old.offset || !c.now.offset ||
         (c.old.frame.centre() + *c.old.offset - c.now.frame.centre() - *c.now.offset).length() < 2;
}

/// "Count 0" and "Count 1"; "Follow" and "Following".
bool similar(const std::string& a, const std::string& b) {
  const std::string first = squash(without_digits(a));
  const std::string second = squash(without_digits(b));
  return first == second ||
         (!first.empty() && !second.empty() && (first.starts_with(second) || second.starts_with(first)));
}

bool neighbour_agrees(const Comparison& c) {
  return (c.now.before != 0 && c.old.before == c.now.before) || (c.now.after != 0 && c.old.after == c.now.after);
}

/// Whether both are on the same screen. A handle alone does not prove it, since apps reuse a screen's objects for the
/// next record: "Delete" under another title deletes something else.
bool same_screen(const Comparison& c) {
  const bool continuous = same_handle(c) && c.fresh;
  if (c.in_row || (continuous && c.now.focused) ||
      (c.now.navigation && (same_handle(c) || (c.fresh && same_frame(c))))) {
    return true;
  }
  const bool same_page = c.old.page == c.now.page;
  const auto agrees = [&](const std::string& old, const std::string& now) {
    return old == now || (same_page && same_handle(c) && similar(old, now));
  };
  const bool is_title = c.now.label == c.now.title && c.old.label == c.old.title && !c.now.title.empty();
  // A heading is missing, not different, once it has scrolled away.
  const bool heading_agrees = c.old.heading.empty() || c.now.heading.empty() || agrees(c.old.heading, c.now.heading);
  const bool title_agrees =
      is_title || agrees(c.old.title, c.now.title) || (same_handle(c) && (c.old.title.empty() || c.now.title.empty()));
  return heading_agrees && title_agrees && (same_page || (continuous && c.old.context == c.now.context));
}

// Rows. A row is identified by its content, since its platform object may have been recycled.

bool has_text(const Fingerprint& row, uint64_t exact) {
  return std::ranges::find(row.texts, exact, &RowText::exact) != row.texts.end();
}

bool keeps_title(const Fingerprint& from, const Fingerprint& to) {
  return from.title_text >= 0 && has_text(to, from.texts[from.title_text].exact);
}

bool keeps_title_stem(const Fingerprint& from, const Fingerprint& to) {
  if (from.title_text < 0 || to.title_text < 0) {
    return false;
  }
  const RowText& title = from.texts[from.title_text];
  const bool lone_number = from.list_size == 1 && title.length < 3;
  return title.stem == to.texts[to.title_text].stem && (title.distinctive_stem || lone_number);
}

/// The share of the row's distinctive text that the other still has.
double kept_share(const Fingerprint& from, const Fingerprint& to) {
  double total = 0;
  double kept = 0;
  for (const RowText& text : from.texts) {
    const double weight = text.distinctive ? text.length + 1 : 0;
    total += weight;
    kept += has_text(to, text.exact) ? weight : 0;
  }
  return total > 0 ? kept / total : 0;
}

/// Whether `part` is `whole` with some texts cut off by the scroller's edge, or not yet added.
bool is_part_of(const Fingerprint& part, const Fingerprint& whole) {
  return (part.clipped || part.title_text >= 0) &&
         std::ranges::all_of(part.texts, [&](const RowText& text) { return has_text(whole, text.exact); });
}

bool row_with_same_content(const Comparison& c) {
  const bool unique = c.old.twins == 1 && c.now.twins == 1;
  const bool pinned_by_key = c.now.key != 0 || (c.now.offset && same_content_position(c));
  // The row left by one edge and came back at that edge. A duplicate from further on would enter at the other edge.
  const bool back_again = c.mostly_same && std::abs(c.old.frame.y - c.now.frame.y) <=
                                               2.5 * std::max(c.old.frame.height, c.now.frame.height);
  return same_screen(c) &&
         (neighbour_agrees(c) ||
          (unique && (pinned_by_key || back_again || (c.fresh && (unscrolled(c) || c.rows_known || c.unmoved)))));
}

bool row_that_changed(const Comparison& c) {
  const bool titled = keeps_title(c.old, c.now) && keeps_title(c.now, c.old);
  const bool mostly_kept = kept_share(c.old, c.now) >= 0.6 && kept_share(c.now, c.old) >= 0.6;
  const bool in_place = c.fresh && unscrolled(c) && (same_handle(c) || same_frame(c));
  const bool between_same = c.old.before == c.now.before && c.old.after == c.now.after && neighbour_agrees(c);
  const bool anchored = neighbour_agrees(c) || (in_place && c.now.list_size <= 2);
  const bool same = (titled && (anchored || mostly_kept)) ||
                    (anchored && (is_part_of(c.old, c.now) || is_part_of(c.now, c.old))) ||
                    (between_same && mostly_kept && c.now.list_size > 2) ||
                    (anchored && in_place && keeps_title_stem(c.old, c.now) && keeps_title_stem(c.now, c.old));
  return same && same_screen(c);
}

/// The same object under the same name is the same row, however much else in it has changed.
bool live_row(const Comparison& c) {
  const bool titled = keeps_title(c.old, c.now) && keeps_title(c.now, c.old);
  const bool has_same_words = c.now.list_size > 1 && keeps_title_stem(c.old, c.now) && keeps_title_stem(c.now, c.old);
  return same_handle(c) && (titled || has_same_words) && same_screen(c);
}

constexpr auto k_rules_for_rows = std::to_array<IdentityRule>({
    // Prefer the previous read's row to an identical older one, which may have had the same recycled object.
    {"row_of_last_read", [](const Fingerprint& p) { return mix(p.content, p.key); },
     [](const Comparison& c) { return c.fresh && c.old.twins == 1 && c.now.twins == 1 && row_with_same_content(c); }},
    {"row_with_same_object", [](const Fingerprint& p) { return mix(p.content, p.key, p.handle); },
     [](const Comparison& c) { return same_handle(c) && same_screen(c); }},
    {"row_with_same_content", [](const Fingerprint& p) { return mix(p.content, p.key); }, row_with_same_content},
    // Identical rows are paired by position, as long as none is added or removed.
    {"identical_row_in_place",
     [](const Fingerprint& p) { return mix(p.content, p.key, p.twins, rounded(p.frame.x), rounded(p.frame.y)); },
     [](const Comparison& c) { return c.fresh && c.mostly_same && unscrolled(c) && same_screen(c); }},
    {"row_that_changed", [](const Fingerprint& p) { return mix(p.key); }, row_that_changed},
    {"live_row", [](const Fingerprint& p) { return mix(p.key, p.handle); }, live_row},
});

// Entries.

uint64_t base_key(const Fingerprint& p) {
  return mix(p.role, p.content, p.id, p.key);
}

bool entry_in_same_context(const Comparison& c) {
  const bool unique = c.old.twins == 1 && c.now.twins == 1;
  // A list may have the same line again further on.
  const bool stays_last = c.old.after == 0 && c.now.after == 0 && unscrolled(c);
  const bool placed = !c.now.on_line || c.in_row || neighbour_agrees(c) ||
                      (c.fresh && (c.all_known || c.unmoved || (c.mostly_same && (same_frame(c) || stays_last))));
  return placed && same_screen(c) && (c.in_row || unscrolled(c) || same_content_position(c)) &&
         (unique || c.now.context != 0);
}

bool entry_with_same_handle(const Comparison& c) {
  const bool same_label = c.old.content == c.now.content;
  // Duplicates are told apart by the text around them, even if the platform object is the same.
  const bool told_apart = c.in_row || (c.old.twins == 1 && c.now.twins == 1) || c.old.context == c.now.context ||
                          (!c.now.on_line && neighbour_agrees(c));
  const bool same_id = c.now.id != 0 && c.old.id == c.now.id;
  const bool reassigned = !same_label && (c.old.key != c.now.key || c.old.id != c.now.id);
  return same_handle(c) && same_screen(c) && told_apart && !reassigned &&
         (same_label || c.fresh || same_id || similar(c.old.label, c.now.label));
}

bool entry_relabelled_in_place(const Comparison& c) {
  const bool in_place = c.in_row || (c.fresh && c.mostly_same && c.old.frame.overlaps(c.now.frame) && unscrolled(c));
  const bool alone = c.in_row || (c.old.twins == 1 && c.now.twins == 1);
  const bool related = c.now.id != 0 || (c.now.whole_row && c.old.whole_row) ||
                       (similar(c.old.label, c.now.label) && !c.now.label.empty()) ||
                       (!is_control(c.now.role) && c.old.frame.overlaps(c.now.frame));
  return in_place && alone && related && same_screen(c);
}

constexpr auto k_rules_for_entries = std::to_array<IdentityRule>({
    {"only_one_in_row", base_key,
     [](const Comparison& c) { return c.in_row && c.fresh && c.old.twins == 1 && c.now.twins == 1; }},
    {"same_object_and_context", [](const Fingerprint& p) { return mix(base_key(p), p.context, p.handle); },
     [](const Comparison& c) { return same_handle(c) && same_screen(c); }},
    // "Like" has become "Liked" in its row. This takes priority over a "Liked" that the row had on an earlier visit.
    {"relabelled_in_row", [](const Fingerprint& p) { return mix(p.role, p.handle, p.id, p.key); },
     [](const Comparison& c) {
       return same_handle(c) && c.in_row && c.fresh && c.old.label != c.now.label && similar(c.old.label, c.now.label);
     }},
    {"same_context", [](const Fingerprint& p) { return mix(base_key(p), p.context); }, entry_in_same_context},
    {"same_object", [](const Fingerprint& p) { return mix(p.role, p.handle); }, entry_with_same_handle},
    // A unique entry on a screen that was redrawn.
    {"unique_after_redraw", base_key,
     [](const Comparison& c) {
       return c.old.twins == 1 && c.now.twins == 1 && same_screen(c) &&
              (c.in_row ||
               (c.fresh && c.mostly_same && (unscrolled(c) || (same_content_position(c) && neighbour_agrees(c)))));
     }},
    {"identical_in_place",
     [](const Fingerprint& p) { return mix(base_key(p), p.context, p.twins, rounded(p.frame.x), rounded(p.frame.y)); },
     [](const Comparison& c) { return c.fresh && (c.in_row || c.mostly_same) && unscrolled(c) && same_screen(c); }},
    // Duplicates inside one row, wherever the row has moved to.
    {"identical_in_row", [](const Fingerprint& p) { return mix(base_key(p), p.twins, rounded(p.frame.x)); },
     [](const Comparison& c) { return c.in_row; }},
    {"relabelled_in_place", [](const Fingerprint& p) { return mix(p.role, p.id, p.key); }, entry_relabelled_in_place},
    // With no row and no handle as evidence, "Like" has become "Liked" between the same texts.
    {"relabelled_between_same_texts",
     [](const Fingerprint& p) { return mix(p.role, p.id, p.key, p.context, rounded(p.frame.y)); },
     [](const Comparison& c) {
       const bool resized = !c.now.offset && (std::abs(c.old.frame.x - c.now.frame.x) < 1 ||
                                              std::abs(c.old.frame.right() - c.now.frame.right()) < 1);
       return c.now.handle == 0 && c.now.context != 0 && c.fresh && c.mostly_same &&
              c.old.frame.overlaps(c.now.frame) && (resized || unscrolled(c)) && !c.now.label.empty() &&
              similar(c.old.label, c.now.label) && same_screen(c);
     }},
});

/// Look-alikes in a tree with no row nodes are rows too.
bool is_in_no_row(const Comparison& c) {
  return c.rows_involved == 0 && !c.old.on_line && !c.now.on_line;
}

constexpr auto k_rules_for_leftovers = std::to_array<IdentityRule>({
    // A tab keeps its identity while everything around it changes.
    {"tab", base_key,
     [](const Comparison& c) { return c.old.navigation && c.now.navigation && c.fresh && same_frame(c); }},
    // A row's header keeps its identity when the row expands.
    {"header_of_expanded_row", [](const Fingerprint& p) { return mix(base_key(p), p.handle); },
     [](const Comparison& c) {
       return same_handle(c) && c.fresh && (c.old.whole_row || c.now.whole_row) && !c.now.label.empty() &&
              c.mostly_same && unscrolled(c) && same_screen(c);
     }},
    // A checkbox or an icon keeps its identity when the text beside it changes, unless that is its row's.
    {"wordless_object", [](const Fingerprint& p) { return mix(p.role, p.id, p.key, p.handle); },
     [](const Comparison& c) {
       return c.old.wordless && c.now.wordless && is_in_no_row(c) && same_handle(c) && c.fresh &&
              c.old.page == c.now.page && unscrolled(c) && (c.now.offset || !c.now.rides || c.mostly_same);
     }},
    {"wordless_in_place",
     [](const Fingerprint& p) { return mix(p.role, p.id, p.key, rounded(p.frame.x), rounded(p.frame.y)); },
     [](const Comparison& c) {
       const bool in_bar = !c.now.rides && c.now.frame.y < 100;  // The next screen has its back arrow there too.
       return c.old.wordless && c.now.wordless && is_in_no_row(c) && !in_bar && c.fresh && c.mostly_same &&
              unscrolled(c) && same_screen(c) &&
              (c.old.content == c.now.content || (!c.old.label.empty() && !c.now.label.empty()));
     }},
});

}  // namespace

const std::span<const IdentityRule> k_row_rules = k_rules_for_rows;
const std::span<const IdentityRule> k_entry_rules = k_rules_for_entries;
const std::span<const IdentityRule> k_leftover_rules = k_rules_for_leftovers;

const IdentityRule k_live_object_rule{
    "live_object", [](const Fingerprint& p) { return mix(base_key(p), p.handle); },
    [](const Comparison& c) {
      // A row's objects may be recycled. A field is the exception, since a form's parts start and stop looking like
      // rows.
      const bool own =
          c.rows_involved == 0 || (c.rows_involved == 1 && c.now.role == Role::text_field && !c.now.label.empty());
      return own && c.old.twins == 1 && c.now.twins == 1 && same_handle(c) && same_screen(c);
    }};

bool in_different_regions(const Comparison& c) {
  // The same words in a dialog of another start of the app are another question.
  if (c.old.dialog != c.now.dialog && !same_handle(c) && (!c.fresh || (c.old.dialog != 0 && c.now.dialog != 0))) {
    return true;
  }
  return c.old.region != c.now.region && !c.in_row && !same_handle(c) &&
         !(c.fresh && c.mostly_same && c.old.frame.overlaps(c.now.frame));
}

const IdentityRule k_regrouping_rule{
    "regrouped", base_key, [](const Comparison& c) {
      const bool own_name =
          same_handle(c) && c.old.twins == 1 && c.now.twins == 1 &&
          (c.old.whole_row || c.now.whole_row || (c.now.role == Role::text_field && same_screen(c))) &&
          !c.now.label.empty();
      return c.old.page == c.now.page && (c.fresh || same_handle(c)) &&
             (own_name || (c.old.context == c.now.context && (c.now.context != 0 || same_handle(c))));
    }};

}  // namespace tapsight
