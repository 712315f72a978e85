#include "explore/survey/survey.hpp"

#include "base/text.hpp"
#include "explore/survey/addresses.hpp"
#include "explore/survey/choices.hpp"
#include "explore/survey/sample_values.hpp"
#include "flows/flow_text.hpp"
#include "inspect/fault.hpp"
#include "screen/identity/context.hpp"
#include "screen/query/durable.hpp"
#include "screen/query/purposes.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_menu_label_length = 40;

void add_to_structure(Survey& survey, const Screen& screen, const Entry& entry) {
  const Node& node = screen.node(entry);
  const std::string label = without_digits(entry.label);
  const std::string_view role = role_name(entry.role);
  const bool is_in_row = row_of(screen, entry) >= 0;
  if (entry.node == screen.structure.title || (entry.role == Role::heading && !is_in_row)) {
    survey.headings.insert(label);
  }
  if (!is_control(entry.role)) {
    return;
  }
  if (entry.role == Role::tab && node.selected && !contains_words(survey.layer, label)) {
    survey.layer += " " + label;
  }
  if (!is_in_row) {
    const std::string name =
        node.link.empty() ? fmt::format("{} {} {}", label, entry.icon, without_digits(node.id)) : route_of(node.link);
    survey.controls.insert(fmt::format("{} {}", role, name));
  } else if (entry.texts.empty() && !label.empty() && label.size() <= k_max_menu_label_length) {
    survey.menu.insert(label);
  } else {
    survey.controls.insert(fmt::format("{} in a row", role));
  }
}

std::string title_of(const Screen& screen, const std::vector<const Entry*>& entries, bool has_dialog) {
  const auto title = std::ranges::find_if(entries, [&](const Entry* entry) {
    return !entry->label.empty() &&
           (entry->node == screen.structure.title || entry->role == Role::heading || has_dialog);
  });
  return title == entries.end() ? "" : quote(cut((*title)->label, 40));
}

/// A target for a step. An entry with no name of its own is given by its point, if it is in view.
std::string target_word(const Screen& screen, const Entry& entry) {
  const std::string target = durable_target(screen, entry).spelling;
  if (!target.empty()) {
    return flow_word(target);
  }
  return screen.place(entry).is_hittable() ? fmt::format("{},{}", rounded(entry.tap.x), rounded(entry.tap.y)) : "";
}

}  // namespace

const ScreenChoice* Survey::choice(const std::string& key) const {
  const auto found = std::ranges::find(choices, key, &ScreenChoice::key);
  return found == choices.end() ? nullptr : &*found;
}

Survey survey_of(const Screen& screen, const std::string& activity, const std::vector<Target>& avoided) {
  const bool has_dialog = ContextFinder(screen).frontmost_dialog() >= 0;
  Survey survey{.page = screen.tree.page,
                .route = activity.empty() ? route_of(screen.tree.page) : activity,
                .layer = has_dialog ? "dialog" : "",
                .is_scrolled = screen.more.above && has_unread_content(screen)};
  const std::vector<const Entry*> entries = entries_in_reach(screen);
  survey.content = hash_text(survey.route);
  std::vector<Role> roles;
  for (const Entry* entry : entries) {
    add_to_structure(survey, screen, *entry);
    survey.content = hash_text(without_digits(full_text(screen, *entry)), survey.content);
    if (row_of(screen, *entry) < 0 && (roles.empty() || roles.back() != entry->role)) {
      roles.push_back(entry->role);
      survey.shape = hash_text(role_name(entry->role), survey.shape);
    }
  }
  const std::string place = activity.empty() ? survey.route : activity.substr(activity.rfind('.') + 1);
  survey.name = normalize_space(
      fmt::format("{} {} {}", escape(cut(place, 80)), escape(survey.layer), title_of(screen, entries, has_dialog)));
  for (Offer& offer : find_offers(screen, avoided)) {
    survey.choices.push_back(std::move(offer.choice));
  }
  return survey;
}

std::vector<std::string> steps_for(const Screen& screen, const std::string& key, const std::vector<Target>& avoided,
                                   bool has_scrolled) {
  const std::vector<Offer> offers = find_offers(screen, avoided);
  const auto offer = std::ranges::find(offers, key, [](const Offer& one) { return one.choice.key; });
  if (offer == offers.end() || offer->choice.skip != ScreenChoice::Skip::none) {
    return {};
  }
  if (offer->control == nullptr && offer->fields.empty()) {
    return {split(key, '\n')[0]};
  }
  std::vector<std::string> steps;
  const auto add_step = [&](std::string_view verb, const Entry& entry, const std::string& rest) {
    const std::string target = target_word(screen, entry);
    if (target.empty()) {
      return false;
    }
    if (has_scrolled && steps.empty()) {
      steps.push_back(fmt::format("{} --until {}", k_scroll_down_step, target));
    }
    steps.push_back(fmt::format("{} {}{}", verb, target, rest));
    return true;
  };
  for (const Entry* field : offer->fields) {
    add_step("fill", *field,
             " " + flow_word(sample_value(screen, *field)) + (offer->control == nullptr ? " --enter" : ""));
  }
  if (offer->control == nullptr) {
    return steps;
  }
  const bool is_named = offer->option.empty() ? add_step("tap", *offer->control, "")
                                              : add_step("select", *offer->control, " " + flow_word(offer->option));
  return is_named ? steps : std::vector<std::string>();
}

}  // namespace tapsight
