#include "engine/widgets/filled.hpp"

#include "base/text.hpp"
#include "engine/widgets/stepper.hpp"
#include "screen/query/purposes.hpp"

namespace tapsight {
namespace {

std::string held_value(const Screen& screen, const Entry& widget) {
  const std::string& value = screen.node(widget).value;
  if (!value.empty() || widget.role == Role::text_field) {
    return value;
  }
  const std::optional<Stepper> stepper = widget.role == Role::select ? std::nullopt : find_stepper(screen, widget);
  return stepper ? fmt::format("{}", stepper->value) : squash(wording_of(screen, widget));
}

}  // namespace

Result<> check_filled_widgets(Session& session, const Entered& entered) {
  const Screen& screen = entered.view.screen;
  std::map<uint64_t, std::string> filled = session.record().filled;
  std::erase_if(filled, [&](const auto& one) {
    return one.first == entered.widget || session.facts().aimed_at.contains(one.first);
  });
  const auto is_out_of_view = [&](const auto& one) { return screen.entry_with_uid(one.first) == nullptr; };
  const Screen whole =
      screen.tree.conventions.is_document && screen.more.any() && std::ranges::any_of(filled, is_out_of_view)
          ? TRY(session.look({{.whole = true}, 0ms})).screen
          : screen;
  for (auto& [uid, text] : filled) {
    if (const Entry* widget = whole.entry_with_uid(uid)) {
      const std::string now = held_value(whole, *widget);
      session.memory().journal.check_field(std::exchange(text, now), now);
    }
  }
  if (const Entry* widget = screen.entry_with_uid(entered.widget); widget != nullptr && !session.facts().typed_secret) {
    filled[widget->uid] = held_value(screen, *widget);
  }
  session.edit_record().filled = std::move(filled);
  session.facts().sets_field = true;
  return {};
}

}  // namespace tapsight
