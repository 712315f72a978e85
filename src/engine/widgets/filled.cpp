#include "engine/widgets/filled.hpp"

#include "base/text.hpp"
#include "engine/widgets/stepper.hpp"
#include "screen/query/purposes.hpp"

namespace tapsight {
namespace {

std::string held_value(const Screen& screen, const Entry& widget) {
  const Node& node = screen.node(widget);
  if (node.checked != Tristate::none) {
    return fmt::format("{} {}", widget.label, node.checked == Tristate::no ? "off" : "on");
  }
  if (!node.value.empty() || widget.role == Role::text_field) {
    return node.value;
  }
  const std::optional<Stepper> stepper = widget.role == Role::select ? std::nullopt : find_stepper(screen, widget);
  return stepper ? fmt::format("{}", stepper->value) : squash(wording_of(screen, widget));
}

}  // namespace

void check_filled_widgets(Session& session, const Screen& screen, bool has_changed) {
  StepFacts& facts = session.facts();
  const Entry* widget = screen.entry_with_uid(facts.widget);
  if (widget == nullptr) {
    return;
  }
  const Tristate checked = screen.node(*widget).checked;
  if (!has_changed && checked != Tristate::none && (widget->role != Role::radio || checked == Tristate::no)) {
    session.memory().journal.notify(
        {"field", fmt::format("it was tapped, and is still {}", held_value(screen, *widget))});
  }
  std::map<uint64_t, std::string> filled = session.record().filled;
  const auto is_out_of_view = [&](const auto& one) { return screen.entry_with_uid(one.first) == nullptr; };
  const Result<View> whole =
      screen.tree.conventions.is_document && screen.more.any() && std::ranges::any_of(filled, is_out_of_view)
          ? session.look({{.whole = true}, 0ms})
          : fail(Code::not_found, "");
  const Screen& now = whole ? whole->screen : screen;
  for (auto& [uid, text] : filled) {
    const Entry* other = now.entry_with_uid(uid);
    if (other == nullptr) {
      continue;
    }
    const std::string before = std::exchange(text, held_value(now, *other));
    // One box may turn others on or off, as a radio button does.
    const bool is_related = checked != Tristate::none && now.node(*other).checked != Tristate::none;
    if (uid != widget->uid && !facts.aimed_at.contains(uid) && !is_related) {
      session.memory().journal.check_field(before, text);
    }
  }
  if (!facts.typed_secret && !screen.node(*widget).password && facts.has_set_widget) {
    filled[widget->uid] = held_value(screen, *widget);
  }
  session.edit_record().filled = std::move(filled);
}

}  // namespace tapsight
