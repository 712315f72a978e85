#include "screen/query/match.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <set>

#include "base/text.hpp"
#include "screen/identity/names.hpp"
#include "screen/layout/order.hpp"
#include "screen/render/page_source.hpp"

namespace tapsight {
namespace {

using TextTest = std::function<bool(const std::string&)>;

/// The forms of `text` that a user may have copied: the text itself and, if `typed` has an ellipsis, the text cut to
/// each length that outlines and messages use.
std::vector<std::string> printed_forms(std::string_view typed, const std::string& text) {
  std::vector forms{text};
  if (typed.find(k_ellipsis) != std::string_view::npos || typed.ends_with("...")) {
    for (const size_t length : {k_max_printed_length, size_t{60}, size_t{40}}) {
      forms.push_back(cut(text, length));
    }
  }
  return forms;
}

/// A caption may end in a colon, or in a star that marks a required field.
std::string without_caption_marks(std::string_view text) {
  return normalize_space(text.substr(0, text.find_last_not_of(" *:") + 1));
}

bool any_name_passes(const Screen& screen, const Entry& entry, const TextTest& test) {
  const Node& node = screen.node(entry);
  const auto passes = [&](const std::string& text) { return !text.empty() && test(text); };
  for (size_t i = 0; i <= entry.texts.size(); ++i) {
    const std::string& drawn = screen.drawn_text(entry, i);
    if (passes(drawn) || (drawn != entry.nth_text(i) && passes(entry.nth_text(i)))) {
      return true;
    }
  }
  return passes(node.hint) || (!entry.texts.empty() && passes(entry.label + " " + join(entry.texts, " "))) ||
         (entry.label.empty() && passes(entry.icon));
}

TextTest text_test(const Target& target, bool loosely) {
  using Kind = Target::Kind;
  if (target.kind == Kind::label_regex || target.kind == Kind::value_regex) {
    return [pattern = std::make_shared<RE2>(target.text, RE2::Quiet)](const std::string& text) {
      return RE2::PartialMatch(text, *pattern);
    };
  }
  if (target.kind == Kind::label_contains || target.kind == Kind::value_contains) {
    return [loosely, part = loosely ? fold_case(target.text) : normalize_space(target.text)](const std::string& text) {
      return (loosely ? fold_case(text) : text).find(part) != std::string::npos;
    };
  }
  return [loosely, typed = target.text](const std::string& text) { return text_matches(typed, text, loosely); };
}

bool is_in_container(const Tree& tree, int index, const std::string& name) {
  const auto has_name = [&](int i) {
    return text_matches(name, tree.nodes[i].label, true) || text_matches(name, tree.nodes[i].id, false);
  };
  return tree.closest(tree.nodes[index].parent, has_name) >= 0;
}

std::vector<Entry> match_nodes(const Screen& screen, const Target& target) {
  // Android's full ids, such as com.app:id/login, are stored without the package.
  const size_t package_end = target.text.find(":id/");
  const std::string id = package_end == std::string::npos ? target.text : target.text.substr(package_end + 4);
  const std::vector<int> entry_at = screen.entry_indexes();
  std::vector<bool> selected(screen.tree.nodes.size());
  if (target.kind == Target::Kind::xpath && !screen.tree.conventions.is_web_page) {
    for (const int node : nodes_at_xpath(screen.tree, target.text)) {
      selected[node] = true;
    }
  }
  std::vector<Entry> found;
  for (int i = 0; i < screen.tree.size(); ++i) {
    const Node& node = screen.tree.nodes[i];
    const bool matches = target.kind == Target::Kind::id ? !node.id.empty() && text_matches(id, node.id, false)
                                                         : node.css_match || selected[i];
    if (matches && !screen.places[i].is_hidden()) {
      found.push_back(entry_at[i] >= 0 ? screen.entries[entry_at[i]] : screen.synthetic_entry(i));
    }
  }
  return found;
}

/// Which of an entry's texts a target is compared with.
enum class TextSource { names, value, icon, absorbed_texts, caption };

bool source_passes(const Screen& screen, const Entry& entry, TextSource source, const TextTest& test) {
  const Node& node = screen.node(entry);
  switch (source) {
    case TextSource::value:
      return !node.value.empty() && !node.password && test(node.value);
    case TextSource::icon:
      return !entry.icon.empty() && test(entry.icon);
    case TextSource::absorbed_texts:
      return std::ranges::any_of(entry.absorbed_texts, test);
    case TextSource::caption:
      return (entry.role == Role::text_field || entry.role == Role::select) && !entry.label.empty() &&
             test(without_caption_marks(entry.label));
    case TextSource::names:
      break;
  }
  return any_name_passes(screen, entry, test);
}

std::vector<Entry> match_texts(const Screen& screen, const Target& target, bool loosely, TextSource source) {
  const TextTest test = text_test(target, loosely);
  std::vector<Entry> found;
  std::ranges::copy_if(screen.entries, std::back_inserter(found),
                       [&](const Entry& entry) { return source_passes(screen, entry, source, test); });
  return found;
}

/// Adds the entries whose label is the target's spelling, since `#general` may be one element's id and another's label.
std::vector<Entry> add_label_matches(const Screen& screen, const Target& target, std::vector<Entry> found) {
  if (target.kind == Target::Kind::id && target.may_be_label && !found.empty()) {
    for (Entry& entry : match_texts(screen, {.text = target.spelling}, false, TextSource::names)) {
      if (!screen.tree.contains(found[0].node, entry.node) && !screen.tree.contains(entry.node, found[0].node)) {
        found.push_back(std::move(entry));
      }
    }
  }
  return found;
}

/// In `Pears >> Delete`, the anchor is "Pears". Returns whether the entry belongs instead to another text that is laid
/// out like the anchor, such as the title of the next row. The node `container` contains both texts and the entry.
bool belongs_to_other_text(const Screen& screen, const Entry& anchor, const Entry& entry, int container) {
  const Tree& tree = screen.tree;
  const int branch =
      tree.closest(entry.node, [&](int i) { return i == container || tree.nodes[i].parent == container; });
  const Rect& anchor_frame = screen.node(anchor).frame;
  const bool is_level_with_anchor = overlap_vertically(screen.node(entry).frame, anchor_frame);
  const bool has_own_text =
      branch != container && std::ranges::any_of(screen.entries, [&](const Entry& other) {
        return other.role == anchor.role && other.node != entry.node && tree.contains(branch, other.node);
      });
  return std::ranges::any_of(screen.entries, [&](const Entry& other) {
    const Rect& other_frame = screen.node(other).frame;
    const bool resembles_anchor = other.role == anchor.role && other.node != anchor.node && other.node != entry.node &&
                                  (other_frame.x == anchor_frame.x || other_frame.y == anchor_frame.y) &&
                                  std::abs(other_frame.height - anchor_frame.height) <= 1 &&
                                  (container < 0 || tree.contains(container, other.node));
    const bool is_between = other.node > anchor.node && other.node < entry.node &&
                            !(is_level_with_anchor && other_frame.y == anchor_frame.y && branch == entry.node);
    // The title of the entry's own row may not resemble the anchor. The entry is still in another row if its subtree
    // has a text of its own, and a text that resembles the anchor comes later.
    const bool is_in_row_between = has_own_text && !is_level_with_anchor && other.node > entry.node;
    return resembles_anchor && branch != container &&
           (tree.contains(branch, other.node) || is_between || is_in_row_between ||
            (entry.node < anchor.node && !is_level_with_anchor));
  });
}

/// Whether the entry is in a nested row inside `container`, as a reply's button is inside the parent comment. A list
/// that has only controls is a toolbar, and does not count.
bool is_in_inner_row(const Screen& screen, const Entry& anchor, const Entry& entry, int container) {
  const Tree& tree = screen.tree;
  for (int ancestor = screen.node(entry).parent; ancestor > container; ancestor = tree.nodes[ancestor].parent) {
    const auto is_row_text = [&](const Entry& other) {
      return (!is_control(other.role) || tree.contains(other.node, entry.node)) && other.node != entry.node &&
             !alphanumerics(without_digits(other.label)).empty() && tree.contains(ancestor, other.node);
    };
    const Role role = tree.nodes[ancestor].role;
    if ((role == Role::list || role == Role::option) && !tree.contains(ancestor, anchor.node) &&
        std::ranges::any_of(screen.entries, is_row_text)) {
      return true;
    }
  }
  return false;
}

/// Whether the upper entry's table cell reaches down into the lower entry's row, as a cell with a `rowspan` does.
bool reaches_row(const Screen& screen, const Entry& upper, const Entry& lower) {
  if (upper.cell.table < 0 || lower.cell.table != upper.cell.table || lower.cell.row <= upper.cell.row) {
    return false;
  }
  const Table& table = screen.structure.tables[upper.cell.table];
  return table.origin_of({lower.cell.row, upper.cell.columns[0]}).row == upper.cell.row;
}

/// The `entries` that are in the anchor's row. In a tree with no row nodes, these come just after the anchor.
std::vector<Entry> entries_in_anchor_row(const Screen& screen, const Entry& anchor, const std::vector<Entry>& entries) {
  const Tree& tree = screen.tree;
  const auto is_row = [&](int node) {
    const int parent = tree.nodes[node].parent;
    return screen.structure.is_row[node] && (node != anchor.node || tree.nodes[parent].role == Role::list);
  };
  const auto is_larger_than_row = [&](int node) {
    return node < 0 || is_container(tree.nodes[node]) || tree.nodes[node].frame.height >= tree.screen.height * 0.7;
  };
  std::vector<Entry> found;
  const int container = tree.closest(anchor.node, [&](int node) {
    return is_larger_than_row(node) || is_row(node) ||
           std::ranges::any_of(entries, [&](const Entry& entry) { return tree.contains(node, entry.node); });
  });
  const Rect& anchor_frame = screen.node(anchor).frame;
  for (const Entry& entry : entries) {
    const Node& node = screen.node(entry);
    const bool is_sibling_just_below = node.parent == container && screen.node(anchor).parent == container &&
                                       node.frame.bottom() > anchor_frame.y &&
                                       node.frame.y - anchor_frame.bottom() <= band_height(tree.screen);
    const bool in_anchor_row =
        is_larger_than_row(container) ? is_sibling_just_below : tree.contains(container, entry.node);
    if (reaches_row(screen, anchor, entry) || reaches_row(screen, entry, anchor) ||
        (in_anchor_row && !is_in_inner_row(screen, anchor, entry, container) &&
         ((!is_larger_than_row(container) && is_row(container)) ||
          !belongs_to_other_text(screen, anchor, entry, container)))) {
      found.push_back(entry);
    }
  }
  return found;
}

/// Appends the entries of the cell that begins at this place.
void add_cells(const Screen& screen, int table, const CellAddress& place, std::vector<Entry>& found) {
  for (const Entry& entry : screen.entries) {
    const std::vector<int>& columns = entry.cell.columns;
    for (size_t i = 0; entry.cell.table == table && entry.cell.row == place.row && i < columns.size(); ++i) {
      if (columns[i] != place.column) {
        continue;
      }
      Entry& cell = found.emplace_back(entry);
      if (columns.size() > 1) {  // The row is one control, so only the tap point changes.
        const Rect& visible = screen.places[entry.text_nodes[i]].visible;
        cell.tap = visible.empty() ? entry.tap : visible.centre();
        cell.cell_node = entry.text_nodes[i];
      }
    }
  }
}

/// All the places of the cell that begins at `origin`.
std::vector<CellAddress> places_of(const Table& table, const CellAddress& origin) {
  std::vector places{origin};
  for (const auto& [place, begins_at] : table.spanned) {
    if (begins_at == origin) {
      places.push_back(place);
    }
  }
  return places;
}

/// The columns under the headers that have this label.
std::set<int> columns_named(const Screen& screen, int table, const std::string& label) {
  std::set<int> columns;
  for (const Entry& header : screen.entries) {
    const TablePosition& position = header.cell;
    for (size_t i = 0; position.table == table && position.row == 0 && i < position.columns.size(); ++i) {
      if (text_matches(label, header.nth_text(i), true) || text_matches(label, screen.drawn_text(header, i), false)) {
        for (const CellAddress& place : places_of(screen.structure.tables[table], {0, position.columns[i]})) {
          columns.insert(place.column);
        }
      }
    }
  }
  return columns;
}

/// For `Row >> Column`: the cells of the anchors' table rows that are under the header with this label.
std::vector<Entry> find_cells(const Screen& screen, const std::vector<Entry>& anchors, const std::string& label) {
  std::set<std::pair<int, CellAddress>> cells;  // By table.
  for (const Entry& anchor : anchors) {
    const TablePosition& position = anchor.cell;
    if (position.row == 0) {
      continue;
    }
    const Table& table = screen.structure.tables[position.table];
    for (const int column : columns_named(screen, position.table, label)) {
      for (const CellAddress& place : places_of(table, {position.row, position.columns[0]})) {
        cells.emplace(position.table, table.origin_of({place.row, column}));
      }
    }
  }
  std::vector<Entry> found;
  for (const auto& [table, place] : cells) {
    add_cells(screen, table, place, found);
  }
  return found;
}

void keep_only(std::vector<Entry>& entries, const std::vector<Entry>& allowed) {
  std::erase_if(entries,
                [&](const Entry& entry) { return std::ranges::count(allowed, entry.node, &Entry::node) == 0; });
}

/// Filters the entries by `test`, unless that would leave none.
template <typename Test>
void prefer_entries(std::vector<Entry>& entries, Test test) {
  if (std::ranges::any_of(entries, test)) {
    std::erase_if(entries, std::not_fn(test));
  }
}

}  // namespace

bool passes_filters(const Screen& screen, const Entry& entry, const Target& target) {
  if (!target.container.empty() && !is_in_container(screen.tree, entry.node, target.container)) {
    return false;
  }
  const Node& node = screen.node(entry);
  if (target.role && entry.role != *target.role && node.role != *target.role) {
    return false;
  }
  return std::ranges::all_of(target.limits, [&](const FrameLimit& limit) {
    const double bound = limit.relative ? limit.value * screen.tree.screen.end(limit.axis) : limit.value;
    const double corner = rounded(node.frame.start(limit.axis));
    return limit.is_max ? corner <= bound : corner >= bound;
  });
}

bool text_matches(std::string_view typed, std::string_view text, bool loosely) {
  const std::string wanted = normalize_space(typed);
  const std::string actual = normalize_space(text);
  const bool quoted = wanted.size() > 2 && wanted.starts_with('"') && wanted.ends_with('"');
  const std::string_view inner = quoted ? std::string_view(wanted).substr(1, wanted.size() - 2) : wanted;
  if (loosely) {
    return std::ranges::any_of(printed_forms(wanted, actual), [folded = fold_case(wanted)](const std::string& form) {
      return fold_case(form) == folded;
    });
  }
  return std::ranges::count(printed_forms(wanted, actual), wanted) > 0 ||
         ((quoted || wanted.find('\\') != std::string::npos) &&
          std::ranges::count(printed_forms(wanted, std::string(text)), inner, escape) > 0);
}

bool field_text_matches(std::string_view typed, std::string_view text) {
  // A no-break space, as in a formatted amount, looks like a space and is typed as one.
  const auto with_plain_spaces = [](std::string_view original) {
    static const RE2 no_break_space(R"([\x{A0}\x{202F}])");
    std::string plain(original);
    RE2::GlobalReplace(&plain, no_break_space, " ");
    return plain;
  };
  const std::string wanted = with_plain_spaces(typed);
  return std::ranges::any_of(printed_forms(wanted, with_plain_spaces(text)), [&](const std::string& form) {
    return form == wanted || escape(form) == wanted || quote(form) == wanted;
  });
}

std::vector<Entry> match_target(const Screen& screen, const Target& target) {
  using Kind = Target::Kind;
  std::vector<std::function<std::vector<Entry>()>> attempts;  // In order of priority.
  const auto add_text_attempts = [&](const Target& wanted, TextSource source) {
    for (const bool loosely : {false, true}) {
      attempts.emplace_back(
          [&screen, wanted, loosely, source] { return match_texts(screen, wanted, loosely, source); });
    }
  };
  if (target.may_be_label && target.beside.empty()) {
    add_text_attempts({.text = target.spelling}, TextSource::names);
  }
  if (target.kind == Kind::role) {
    attempts.emplace_back([&] { return screen.entries; });
  }
  std::vector<Entry> anchors;
  if (!target.beside.empty()) {
    // A label may itself contain " >> ".
    if (std::vector<Entry> literal_matches =
            match_target(screen, {.text = target.spelling.substr(target.spelling.starts_with("text=") ? 5 : 0),
                                  .container = target.container,
                                  .limits = target.limits});
        !literal_matches.empty() && (!target.role || literal_matches[0].role == target.role)) {
      return literal_matches;
    }
    anchors = match_target(screen, target.beside[0]);
    if (std::vector<Entry> cells = find_cells(screen, anchors, target.text);
        !cells.empty() && target.kind == Kind::label && !target.role) {
      return cells;
    }
  }
  if (target.kind == Kind::id || target.kind == Kind::css || target.kind == Kind::xpath) {
    attempts.emplace(target.kind == Kind::id ? attempts.begin() : attempts.end(),
                     [&] { return add_label_matches(screen, target, match_nodes(screen, target)); });
  }
  if (target.kind == Kind::label || target.kind == Kind::label_contains || target.kind == Kind::label_regex) {
    add_text_attempts(target, TextSource::names);
  }
  if (target.kind == Kind::label || target.kind == Kind::value || target.kind == Kind::value_contains ||
      target.kind == Kind::value_regex) {
    add_text_attempts(target, TextSource::value);
  }
  if (target.kind == Kind::icon) {
    add_text_attempts(target, TextSource::icon);
  }
  if (target.kind == Kind::label) {
    add_text_attempts(target, TextSource::absorbed_texts);
    add_text_attempts(target, TextSource::caption);
    attempts.emplace_back([&] {  // "Name" also names the field whose caption is "Name:".
      std::vector<Entry> fields = match_texts(screen, {.text = target.text + ":"}, true, TextSource::names);
      std::erase_if(fields, [](const Entry& entry) { return entry.role != Role::text_field; });
      return fields;
    });
  }
  std::vector<Entry> invisible_matches;
  for (const auto& attempt : attempts) {
    std::vector<Entry> found = attempt();
    std::erase_if(found, [&](const Entry& entry) { return !passes_filters(screen, entry, target); });
    for (const Target& other : target.also) {
      keep_only(found, match_target(screen, other));
    }
    if (!target.beside.empty()) {
      std::vector<Entry> in_anchor_row;
      for (const Entry& anchor : anchors) {
        std::ranges::move(entries_in_anchor_row(screen, anchor, found), std::back_inserter(in_anchor_row));
      }
      keep_only(found, in_anchor_row);
    }
    prefer_entries(found, [&](const Entry& entry) { return screen.visible(entry); });
    if (!found.empty() && screen.visible(found[0])) {
      return found;
    }
    if (invisible_matches.empty()) {
      invisible_matches = std::move(found);
    }
  }
  return invisible_matches;
}

void prefer_controls(const Screen& screen, std::vector<Entry>& matches) {
  prefer_entries(matches, [&](const Entry& entry) { return screen.place(entry).cover.empty(); });
  prefer_entries(matches, [](const Entry& entry) { return !entry.label_in_parent; });
  prefer_entries(matches, [](const Entry& entry) { return is_control(entry.role); });
}

std::vector<const Entry*> search_entries(const Screen& screen, std::string_view text) {
  const TextTest test = text_test({.kind = Target::Kind::label_contains, .text = std::string(text)}, true);
  std::vector<const Entry*> found;
  for (const Entry& entry : screen.entries) {
    const Node& node = screen.node(entry);
    if (any_name_passes(screen, entry, test) || test(node.value) || test(node.id) ||
        std::ranges::any_of(entry.clipped, test)) {
      found.push_back(&entry);
    }
  }
  return found;
}

const Entry* entry_at_point(const Screen& screen, Point point) {
  const Entry* best = nullptr;
  for (const Entry& entry : screen.entries) {
    const Rect& visible = screen.place(entry).visible;
    if (screen.visible(entry) && visible.contains(point) &&
        (best == nullptr || visible.area() <= screen.place(*best).visible.area())) {
      best = &entry;
    }
  }
  return best;
}

bool contains_words(const std::string& text, const std::string& words) {
  // Chinese, Japanese and Thai put no space between words.
  constexpr std::string_view k_boundary = R"([^\pL\pN]|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}])";
  return RE2::PartialMatch(fold_case(text),
                           fmt::format("(?:^|{0}){1}(?:$|{0})", k_boundary, RE2::QuoteMeta(fold_case(words))));
}

}  // namespace tapsight
