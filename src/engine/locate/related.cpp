#include "engine/locate/related.hpp"

#include "base/text.hpp"
#include "screen/layout/captions.hpp"
#include "screen/query/dates.hpp"

namespace tapsight {

std::optional<Entry> related_control(const Screen& screen, const Entry& entry,
                                     const std::function<bool(const Entry&)>& is_wanted) {
  if (is_wanted(entry)) {
    return entry;
  }
  if (const Entry* parent = screen.entry_of(entry.parent);
      parent != nullptr && screen.node(*parent).wheel && is_wanted(*parent)) {
    return *parent;
  }
  std::vector<Entry> inside;
  std::ranges::copy_if(screen.entries, std::back_inserter(inside), [&](const Entry& other) {
    return screen.tree.contains(entry.node, other.node) && is_wanted(other);
  });
  if (!inside.empty()) {
    return inside.size() == 1 ? std::optional(inside[0]) : std::nullopt;
  }
  const Entry* next = control_after_caption(screen, entry);
  const bool has_other_label = next != nullptr && !next->label.empty() && next->label != entry.label;
  // A text above a search box is usually not its caption.
  const auto mentions_search = [](const std::string& text) {
    return fold_case(text).find("search") != std::string::npos;
  };
  const bool is_search_box = next != nullptr && next->role == Role::text_field &&
                             mentions_search(screen.node(*next).hint) &&
                             screen.node(*next).expanded == Tristate::none && !mentions_search(entry.label);
  return next != nullptr && !has_other_label && !is_search_box && is_wanted(*next) ? std::optional(*next)
                                                                                   : std::nullopt;
}

const Entry* control_after_caption(const Screen& screen, const Entry& caption) {
  constexpr double k_max_gap = 40;
  const auto position = std::ranges::find(screen.entries, caption.node, &Entry::node);
  if (is_control(caption.role) || position == screen.entries.end() || position + 1 == screen.entries.end() ||
      !is_control((position + 1)->role) || screen.node(*(position + 1)).after_divider ||
      is_date_or_time(caption.label)) {
    return nullptr;
  }
  const Rect& text_box = screen.node(caption).frame;
  const auto frame_of = [&](const Entry& control) {
    return control.role == Role::slider ? slider_track(screen.tree, control.node) : screen.node(control).frame;
  };
  const auto is_beside = [&](const Rect& frame) {
    return frame.y < text_box.bottom() - 1 && frame.bottom() > text_box.y + 1;
  };
  const Rect next = frame_of(*(position + 1));
  const bool is_below = next.y >= text_box.bottom() - 2 && next.y - text_box.bottom() < k_max_gap &&
                        next.x < text_box.right() + k_max_gap && next.right() > text_box.x - k_max_gap;
  // A text that shares its line with a nameless control before it may be that control's caption.
  const bool follows_control = position != screen.entries.begin() && is_control((position - 1)->role) &&
                               is_beside(frame_of(*(position - 1))) && ((position - 1)->label.empty() || is_below);
  return (is_beside(next) || is_below) && !follows_control &&
                 !may_caption_previous(screen, position - screen.entries.begin())
             ? &*(position + 1)
             : nullptr;
}

std::optional<Found> follow_widget(View view, const Found& widget) {
  const Screen& screen = view.screen;
  const auto same = std::ranges::find_if(screen.entries, [&](const Entry& entry) {
    const Node& node = screen.node(entry);
    return entry.uid == widget.entry.uid ||
           (entry.role == widget.entry.role && entry.label == widget.entry.label &&
            node.handle == widget.node().handle &&
            slider_track(screen.tree, entry.node) == slider_track(widget.view.screen.tree, widget.entry.node));
  });
  if (same == screen.entries.end() || !screen.place(*same).is_hittable()) {
    return std::nullopt;
  }
  Entry entry = *same;
  return Found{std::move(view), std::move(entry)};
}

}  // namespace tapsight
