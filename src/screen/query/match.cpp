#include "screen/query/match.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <functional>
#include <memory>

#include "base/text.hpp"
#include "screen/identity/names.hpp"
#include "screen/layout/folding.hpp"
#include "screen/layout/order.hpp"
#include "screen/query/cells.hpp"
#include "screen/render/page_source.hpp"

namespace tapsight {
namespace {

using TextTest = std::function<bool(const std::string&)>;

/// The text and, if `typed` ends in an ellipsis, the text as an outline or a message cuts it.
std::vector<std::string> printed_forms(std::string_view typed, const std::string& text) {
  std::vector forms{text};
  if (typed.find(k_ellipsis) != std::string_view::npos || typed.ends_with("...")) {
    for (const size_t length : {k_printed_length, size_t{60}, size_t{40}}) {
      forms.push_back(cut(text, length));
    }
  }
  return forms;
}

/// A caption may end in a colon, or in a star that marks a required field.
std::string without_caption_marks(std::string_view text) {
  return squash(text.substr(0, text.find_last_not_of(" *:") + 1));
}

std::string joined_texts(const Entry& entry) {
  std::string joined = entry.label;
  for (const std::string& text : entry.texts) {
    joined += " " + text;
  }
  return joined;
}

bool any_name(const Screen& screen, const Entry& entry, const TextTest& test) {
  const Node& node = screen.node(entry);
  const auto passes = [&](const std::string& text) { return !text.empty() && test(text); };
  return passes(entry.label) || std::ranges::any_of(entry.texts, passes) || passes(node.hint) ||
         (!entry.texts.empty() && passes(joined_texts(entry))) || (entry.label.empty() && passes(entry.icon));
}

TextTest text_test(const Target& target, bool loosely) {
  using Kind = Target::Kind;
  if (target.kind == Kind::label_regex || target.kind == Kind::value_regex) {
    return [pattern = std::make_shared<RE2>(target.text, RE2::Quiet)](const std::string& text) {
      return RE2::PartialMatch(text, *pattern);
    };
  }
  if (target.kind == Kind::label_contains || target.kind == Kind::value_contains) {
    return [loosely, part = loosely ? fold(target.text) : squash(target.text)](const std::string& text) {
      return (loosely ? fold(text) : text).find(part) != std::string::npos;
    };
  }
  return [loosely, typed = target.text](const std::string& text) { return text_matches(typed, text, loosely); };
}

bool lies_in(const Tree& tree, int index, const std::string& container) {
  for (int above = tree.nodes[index].parent; above >= 0; above = tree.nodes[above].parent) {
    if (text_matches(container, tree.nodes[above].label, true) ||
        text_matches(container, tree.nodes[above].id, false)) {
      return true;
    }
  }
  return false;
}

std::vector<Entry> match_nodes(const Screen& screen, const Target& target) {
  // Android's full ids, such as com.app:id/login, are kept by their short form.
  const size_t package_end = target.text.find(":id/");
  const std::string id = package_end == std::string::npos ? target.text : target.text.substr(package_end + 4);
  std::vector<const Entry*> entry_at(screen.tree.nodes.size());
  for (const Entry& entry : screen.entries) {
    entry_at[entry.node] = &entry;
  }
  std::vector<bool> selected(screen.tree.nodes.size());
  if (target.kind == Target::Kind::xpath && !screen.tree.conventions.is_document) {
    for (const int node : nodes_at_xpath(screen.tree, target.text)) {
      selected[node] = true;
    }
  }
  std::vector<Entry> found;
  for (int i = 0; i < screen.tree.size(); ++i) {
    const Node& node = screen.tree.nodes[i];
    const bool named = target.kind != Target::Kind::id ? node.css_match || selected[i]
                                                       : !node.id.empty() && text_matches(id, node.id, false);
    if (named && screen.places[i].sight != Sight::hidden) {
      found.push_back(
          entry_at[i] != nullptr
              ? *entry_at[i]
              : Entry{.node = i, .role = node.role, .label = node.label, .tap = screen.places[i].visible.centre()});
    }
  }
  return found;
}

/// Which of an entry's texts a target is compared with.
enum class Facet { names, value, icon, parts, caption };

bool facet_passes(const Screen& screen, const Entry& entry, Facet facet, const TextTest& test) {
  const Node& node = screen.node(entry);
  switch (facet) {
    case Facet::value:
      return !node.value.empty() && !node.password && test(node.value);
    case Facet::icon:
      return !entry.icon.empty() && test(entry.icon);
    case Facet::parts:
      return std::ranges::any_of(entry.parts, test);
    case Facet::caption:
      return (entry.role == Role::text_field || entry.role == Role::select) && !entry.label.empty() &&
             test(without_caption_marks(entry.label));
    case Facet::names:
      break;
  }
  return any_name(screen, entry, test);
}

std::vector<Entry> match_texts(const Screen& screen, const Target& target, bool loosely, Facet facet) {
  const TextTest test = text_test(target, loosely);
  std::vector<Entry> found;
  for (const Entry& entry : screen.entries) {
    if (facet_passes(screen, entry, facet, test)) {
      found.push_back(entry);
    }
  }
  return found;
}

/// `#general` may be one element's id and another's label. It then names both.
std::vector<Entry> with_same_label(const Screen& screen, const Target& target, std::vector<Entry> found) {
  if (target.kind == Target::Kind::id && target.may_be_label && !found.empty()) {
    for (Entry& entry : match_texts(screen, {.text = target.spelling}, false, Facet::names)) {
      if (!screen.tree.holds(found[0].node, entry.node) && !screen.tree.holds(entry.node, found[0].node)) {
        found.push_back(std::move(entry));
      }
    }
  }
  return found;
}

/// Whether the entry belongs to another text that resembles the anchor. The node `around` contains all three.
bool is_claimed(const Screen& screen, const Entry& anchor, const Entry& entry, int around) {
  const Tree& tree = screen.tree;
  int branch = entry.node;
  while (branch != around && tree.nodes[branch].parent != around) {
    branch = tree.nodes[branch].parent;
  }
  const Rect& own = screen.node(anchor).frame;
  const Rect& frame = screen.node(entry).frame;
  const bool level = frame.y < own.bottom() && frame.bottom() > own.y;
  const bool has_own_text =
      branch != around && std::ranges::any_of(screen.entries, [&](const Entry& other) {
        return other.role == anchor.role && other.node != entry.node && tree.holds(branch, other.node);
      });
  return std::ranges::any_of(screen.entries, [&](const Entry& other) {
    const Rect& place = screen.node(other).frame;
    const bool alike = other.role == anchor.role && other.node != anchor.node && other.node != entry.node &&
                       (place.x == own.x || place.y == own.y) && std::abs(place.height - own.height) <= 1 &&
                       (around < 0 || tree.holds(around, other.node));
    const bool between =
        other.node > anchor.node && other.node < entry.node && !(level && place.y == own.y && branch == entry.node);
    // A text that shares its line has a smaller box than one that has a line to itself, so it may not look alike. Its
    // row still lies between two that do.
    const bool row_between = has_own_text && !level && other.node > entry.node;
    return alike && branch != around &&
           (tree.holds(branch, other.node) || between || row_between || (entry.node < anchor.node && !level));
  });
}

/// Whether the entry is in a row of its own inside `around`, as a reply's button is in the comment that it answers. A
/// list that is only a bar of controls has no such rows.
bool is_in_inner_row(const Screen& screen, const Entry& anchor, const Entry& entry, int around) {
  const Tree& tree = screen.tree;
  for (int above = screen.node(entry).parent; above > around; above = tree.nodes[above].parent) {
    const auto is_its_text = [&](const Entry& other) {
      return (!is_control(other.role) || tree.holds(other.node, entry.node)) && other.node != entry.node &&
             !alphanumerics(without_digits(other.label)).empty() && tree.holds(above, other.node);
    };
    const Role role = tree.nodes[above].role;
    if ((role == Role::list || role == Role::option) && !tree.holds(above, anchor.node) &&
        std::ranges::any_of(screen.entries, is_its_text)) {
      return true;
    }
  }
  return false;
}

/// The `entries` that are in the anchor's row. In a tree with no row nodes, these come just after the anchor.
std::vector<Entry> next_to(const Screen& screen, const Entry& anchor, const std::vector<Entry>& entries) {
  const Tree& tree = screen.tree;
  const auto is_row = [&](int node) {
    const int parent = tree.nodes[node].parent;
    return screen.structure.rows[node] && (node != anchor.node || tree.nodes[parent].role == Role::list);
  };
  const auto is_wide = [&](int node) {
    return node < 0 || is_container(tree.nodes[node]) || tree.nodes[node].frame.height >= tree.screen.height * 0.7;
  };
  std::vector<Entry> found;
  int around = anchor.node;
  while (!is_wide(around) && !is_row(around) &&
         std::ranges::none_of(entries, [&](const Entry& entry) { return tree.holds(around, entry.node); })) {
    around = tree.nodes[around].parent;
  }
  const Rect& own = screen.node(anchor).frame;
  for (const Entry& entry : entries) {
    const Node& node = screen.node(entry);
    const bool near = !is_wide(around)
                          ? tree.holds(around, entry.node)
                          : node.parent == around && tree.nodes[anchor.node].parent == around &&
                                node.frame.bottom() > own.y && node.frame.y - own.bottom() <= band_height(tree.screen);
    if (near && !is_in_inner_row(screen, anchor, entry, around) &&
        ((!is_wide(around) && is_row(around)) || !is_claimed(screen, anchor, entry, around))) {
      found.push_back(entry);
    }
  }
  return found;
}

void keep_only(std::vector<Entry>& entries, const std::vector<Entry>& allowed) {
  std::erase_if(entries,
                [&](const Entry& entry) { return std::ranges::count(allowed, entry.node, &Entry::node) == 0; });
}

/// Filters the entries by `test`, unless that would leave none.
template <typename Test>
void narrow(std::vector<Entry>& entries, Test test) {
  if (std::ranges::any_of(entries, test)) {
    std::erase_if(entries, std::not_fn(test));
  }
}

}  // namespace

bool passes_filters(const Screen& screen, const Entry& entry, const Target& target) {
  if (!target.container.empty() && !lies_in(screen.tree, entry.node, target.container)) {
    return false;
  }
  const Node& node = screen.node(entry);
  if (target.role && entry.role != *target.role && node.role != *target.role) {
    return false;
  }
  return std::ranges::all_of(target.limits, [&](const FrameLimit& limit) {
    const double bound = limit.relative ? limit.value * screen.tree.screen.end(limit.axis) : limit.value;
    const double corner = rounded(node.frame.start(limit.axis));
    return limit.upper ? corner <= bound : corner >= bound;
  });
}

bool text_matches(std::string_view typed, std::string_view text, bool loosely) {
  const std::string wanted = squash(typed);
  const std::string actual = squash(text);
  const bool quoted = wanted.size() > 2 && wanted.starts_with('"') && wanted.ends_with('"');
  const std::string_view inner = quoted ? std::string_view(wanted).substr(1, wanted.size() - 2) : wanted;
  if (loosely) {
    return std::ranges::any_of(printed_forms(wanted, actual),
                               [folded = fold(wanted)](const std::string& form) { return fold(form) == folded; });
  }
  return std::ranges::count(printed_forms(wanted, actual), wanted) > 0 ||
         ((quoted || wanted.find('\\') != std::string::npos) &&
          std::ranges::count(printed_forms(wanted, std::string(text)), inner, escape) > 0);
}

std::vector<Entry> match_target(const Screen& screen, const Target& target) {
  using Kind = Target::Kind;
  std::vector<std::function<std::vector<Entry>()>> attempts;
  const auto by_text = [&](const Target& as, Facet facet) {
    for (const bool loosely : {false, true}) {
      attempts.emplace_back([&screen, as, loosely, facet] { return match_texts(screen, as, loosely, facet); });
    }
  };
  if (target.may_be_label && target.beside.empty()) {
    by_text({.text = target.spelling}, Facet::names);
  }
  if (target.kind == Kind::role) {
    attempts.emplace_back([&] { return screen.entries; });
  }
  std::vector<Entry> anchors;
  if (!target.beside.empty()) {
    if (std::vector<Entry> whole =
            match_target(screen, {.text = target.spelling.substr(target.spelling.starts_with("text=") ? 5 : 0),
                                  .container = target.container,
                                  .limits = target.limits});
        !whole.empty() && (!target.role || whole[0].role == target.role)) {
      return whole;
    }
    anchors = match_target(screen, target.beside[0]);
    if (std::vector<Entry> cells = cells_at(screen, anchors, target); !cells.empty()) {
      return cells;
    }
  }
  if (target.kind == Kind::id || target.kind == Kind::css || target.kind == Kind::xpath) {
    attempts.emplace(target.kind == Kind::id ? attempts.begin() : attempts.end(),
                     [&] { return with_same_label(screen, target, match_nodes(screen, target)); });
  }
  if (target.kind == Kind::label || target.kind == Kind::label_contains || target.kind == Kind::label_regex) {
    by_text(target, Facet::names);
  }
  if (target.kind == Kind::label || target.kind == Kind::value || target.kind == Kind::value_contains ||
      target.kind == Kind::value_regex) {
    by_text(target, Facet::value);
  }
  if (target.kind == Kind::label || target.kind == Kind::icon) {
    by_text(target, target.kind == Kind::icon ? Facet::icon : Facet::parts);
  }
  if (target.kind == Kind::label) {
    by_text(target, Facet::caption);
  }
  std::vector<Entry> out_of_sight;
  for (const auto& attempt : attempts) {
    std::vector<Entry> found = attempt();
    std::erase_if(found, [&](const Entry& entry) { return !passes_filters(screen, entry, target); });
    for (const Target& other : target.also) {
      keep_only(found, match_target(screen, other));
    }
    if (!target.beside.empty()) {
      std::vector<Entry> near;
      for (const Entry& anchor : anchors) {
        std::ranges::move(next_to(screen, anchor, found), std::back_inserter(near));
      }
      keep_only(found, near);
    }
    narrow(found, [&](const Entry& entry) { return screen.visible(entry); });
    if (!found.empty() && screen.visible(found[0])) {
      return found;
    }
    if (out_of_sight.empty()) {
      out_of_sight = std::move(found);
    }
  }
  return out_of_sight;
}

void prefer_controls(const Screen& screen, std::vector<Entry>& matches) {
  narrow(matches, [&](const Entry& entry) { return screen.place(entry).cover.empty(); });
  narrow(matches, [](const Entry& entry) { return !entry.label_in_parent; });
  narrow(matches, [](const Entry& entry) { return is_control(entry.role); });
}

std::vector<const Entry*> search_entries(const Screen& screen, std::string_view text) {
  const TextTest test = text_test({.kind = Target::Kind::label_contains, .text = std::string(text)}, true);
  std::vector<const Entry*> found;
  for (const Entry& entry : screen.entries) {
    const Node& node = screen.node(entry);
    if (any_name(screen, entry, test) || test(node.value) || test(node.id) ||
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

bool has_words(const std::string& text, const std::string& words) {
  // Chinese, Japanese and Thai put no space between words.
  constexpr std::string_view k_boundary = R"([^\pL\pN]|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}])";
  return RE2::PartialMatch(fold(text), fmt::format("(?:^|{0}){1}(?:$|{0})", k_boundary, RE2::QuoteMeta(fold(words))));
}

}  // namespace tapsight
