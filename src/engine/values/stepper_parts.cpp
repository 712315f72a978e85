#include "engine/values/stepper_parts.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "screen/query/purposes.hpp"
#include "screen/query/quantities.hpp"

namespace tapsight {
namespace {

bool on_one_line(const Rect& a, const Rect& b) {
  return std::min(a.bottom(), b.bottom()) - std::max(a.y, b.y) > std::min(a.height, b.height) / 4;
}

bool is_caption(const Screen& screen, const Entry& entry) {
  return !is_control(entry.role) && !count_shown(screen, entry) && !alphanumerics(without_digits(entry.label)).empty();
}

using Entries = std::vector<const Entry*>;

Entries entries_on_line(const Screen& screen, const Rect& line) {
  Entries found;
  for (const Entry& entry : screen.entries) {
    if (screen.visible(entry) && on_one_line(screen.node(entry).frame, line) &&
        screen.node(entry).frame.height < line.height * 6) {
      found.push_back(&entry);
    }
  }
  std::ranges::stable_sort(found, {}, [&](const Entry* entry) { return entry->node; });
  return found;
}

/// The lines that may belong to an entry's stepper: those of the smallest part of the tree around it that has both
/// buttons, and that lie between it and the next caption.
Entries stepper_parts(const Screen& screen, const Entry& entry) {
  const auto is_increase = [&](const Entry* one) { return has_purpose(screen, *one, Purpose::increase); };
  const auto is_other_caption = [&](const Entry* one) { return one->node != entry.node && is_caption(screen, *one); };
  Entries line = entries_on_line(screen, screen.node(entry).frame);
  if (std::ranges::none_of(line, is_increase)) {  // The entry may be a caption above a stepper that has no other.
    const auto position = std::ranges::find(screen.entries, entry.node, &Entry::node);
    if (is_control(entry.role) || position == screen.entries.end() || position + 1 == screen.entries.end() ||
        screen.node(*(position + 1)).frame.y - screen.node(entry).frame.bottom() >
            screen.node(entry).frame.height * 1.5) {
      return {};
    }
    line = entries_on_line(screen, screen.node(*(position + 1)).frame);
    const auto starts_own_row = [&](const Entry* one) {
      return is_other_caption(one) && screen.node(*one).parent != screen.node(entry).parent;
    };
    const bool is_list = std::ranges::any_of(line, is_other_caption) &&
                         screen.node(*(position + 1)).frame.height >= screen.node(entry).frame.height;
    if (is_list || std::ranges::any_of(line, starts_own_row)) {
      return {};
    }
  }
  for (int ancestor = entry.node; ancestor >= 0; ancestor = screen.tree.nodes[ancestor].parent) {
    Entries inside;
    std::ranges::copy_if(line, std::back_inserter(inside),
                         [&](const Entry* one) { return screen.tree.contains(ancestor, one->node); });
    if (std::ranges::any_of(inside, is_increase)) {
      line = std::move(inside);
      break;
    }
  }
  // Of two steppers on one line, each follows its caption.
  if (std::ranges::count_if(line, is_increase) > 1) {
    const auto position = std::ranges::lower_bound(line, entry.node, {}, &Entry::node);
    const auto first = is_caption(screen, entry)
                           ? position
                           : std::find_if(std::make_reverse_iterator(position), line.rend(), is_other_caption).base();
    line = Entries(first, std::find_if(position, line.end(), is_other_caption));
  }
  return line;
}

/// The one control with this purpose. A sign or an icon is preferred to a word such as "More".
const Entry* only_button(const Screen& screen, const Entries& parts, Purpose purpose) {
  Entries found;
  std::ranges::copy_if(parts, std::back_inserter(found),
                       [&](const Entry* one) { return has_purpose(screen, *one, purpose); });
  if (found.size() > 1) {
    std::erase_if(found,
                  [](const Entry* one) { return fold_case(one->label) == "more" || fold_case(one->label) == "less"; });
  }
  return found.size() == 1 ? found[0] : nullptr;
}

}  // namespace

std::optional<double> count_shown(const Screen& screen, const Entry& entry) {
  static const RE2 currency(R"(\p{Sc})");
  const std::string& value = screen.node(entry).value;
  const std::string text = value.empty() ? full_text(screen, entry) : value;
  return RE2::PartialMatch(text, currency) ? std::nullopt : sole_number(text);
}

std::optional<Stepper> find_stepper(const Screen& screen, const Entry& entry) {
  const Entries parts = stepper_parts(screen, entry);
  const Entry* increase = only_button(screen, parts, Purpose::increase);
  const Entry* decrease = only_button(screen, parts, Purpose::decrease);
  if (increase == nullptr || decrease == nullptr) {
    return std::nullopt;
  }
  Entries counts;
  std::ranges::copy_if(parts, std::back_inserter(counts), [&](const Entry* one) {
    return one != increase && one != decrease && count_shown(screen, *one);
  });
  const auto is_outside = [&](const Entry* one) {
    return (one->tap.x - increase->tap.x) * (one->tap.x - decrease->tap.x) >= 0;
  };
  if (!std::ranges::all_of(counts, is_outside)) {
    std::erase_if(counts, is_outside);
  }
  if (counts.size() != 1) {
    return std::nullopt;
  }
  return Stepper{*decrease, *increase, count_shown(screen, *counts[0]).value_or(0)};
}

}  // namespace tapsight
