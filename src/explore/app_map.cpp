#include "explore/app_map.hpp"

#include "base/secret_names.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

using ChoiceKind = ScreenChoice::Kind;

constexpr size_t k_max_map_states = 3000;
constexpr size_t k_max_map_actions = 40'000;
constexpr int k_max_way_length = 20;

/// After this many tries in a row that found no screen, the rest of a group or of a route is left out.
constexpr int k_max_vain_tries_in_group = 10;
constexpr int k_max_vain_tries_of_route = 4;
/// A list is scrolled no further after this many pages.
constexpr int k_max_scrolls = 15;

/// The cost of a new start, in steps.
constexpr double k_page_start_cost = 2;

/// The chance that a choice leads to a new screen, before anything is known of the app. In the order of
/// `ScreenChoice::Kind`.
constexpr std::array k_first_guesses{0.9, 0.7, 0.7, 0.3, 0.25, 0.04, 0.03, 0.6};

std::string kind_key(const ScreenChoice& choice) {
  return fmt::format("kind {}", static_cast<int>(choice.kind));
}

/// The mean of a guess, which counts as `weight` tries, and of what the real tries have found.
double estimate(double guess, double weight, double found, int tries) {
  return (guess * weight + found) / (weight + tries);
}

}  // namespace

bool AppMap::is_full() const {
  return m_states.size() >= k_max_map_states || m_actions.size() >= k_max_map_actions;
}

int AppMap::identify(const Survey& survey) const {
  int best = -1;
  double best_match = 0;
  for (int i = 0; i < std::ssize(m_screens); ++i) {
    if (const double match = m_screens[i].likeness.match(survey); match > best_match) {
      best = i;
      best_match = match;
    }
  }
  return best;
}

std::string AppMap::group_key(const MapAction& action) const {
  return fmt::format("group {} {}", m_states[action.state].screen, action.choice.group);
}

std::string AppMap::source_key(const MapAction& action) const {
  return fmt::format("source {} {}", kind_key(action.choice), m_screens[m_states[action.state].screen].route);
}

/// Names the document that the action is in, whatever its fragment.
std::string AppMap::section_key(const MapAction& action) const {
  return "section " + split(m_screens[m_states[action.state].screen].route, '#')[0];
}

std::string AppMap::action_key(const ScreenChoice& choice, int screen) {
  return choice.kind == ChoiceKind::link ? choice.key : fmt::format("{} {}", screen, choice.key);
}

AppMap::Yield AppMap::yield_of(const std::string& key) const {
  const auto found = m_yields.find(key);
  return found == m_yields.end() ? Yield() : found->second;
}

/// The screen to which the previous row of a long list led, if this one differs from it only in its data. The same
/// holds for a button, such as "Next month", that is pressed again on the screen to which it led.
int AppMap::identify_row_target(const Survey& survey, const MapAction& action) const {
  const MapState& source = m_states[action.state];
  const bool is_repeated = source.action >= 0 && m_actions[source.action].choice.group == action.choice.group &&
                           action.choice.kind != ChoiceKind::row && !action.choice.is_data_row;
  const bool stays_on_route = !action.choice.route.empty() && action.choice.route == m_screens[source.screen].route;
  int screen = is_repeated || stays_on_route ? source.screen : -1;
  if (action.choice.is_data_row) {
    screen = yield_of(group_key(action)).last_screen;
  }
  return screen >= 0 && m_screens[screen].likeness.has_same_shape(survey) ? screen : -1;
}

int AppMap::add_state(const Survey& survey, const Move& move, int screen) {
  MapState state{screen, move.from, move.action, move.steps, "", survey.content};
  const bool is_address = survey.page.find("://") != std::string::npos && !survey.page.starts_with("chrome-error:") &&
                          survey.page.find(k_redacted) == std::string::npos;
  const auto has_address = [&](int other) { return m_states[other].address == survey.page; };
  if (is_address && (move.from < 0 || std::ranges::none_of(way_to(move.from), has_address))) {
    state.address = survey.page;
  }
  m_states.push_back(std::move(state));
  return static_cast<int>(m_states.size()) - 1;
}

void AppMap::add_actions(const Survey& survey, int state, int scrolls) {
  const int depth = static_cast<int>(way_to(state).size());
  for (const ScreenChoice& choice : survey.choices) {
    const std::string key = action_key(choice, m_states[state].screen);
    if (const auto [known, is_new] = m_action_keys.emplace(key, m_actions.size()); !is_new) {
      if (MapAction& action = m_actions[known->second];
          choice.kind == ChoiceKind::link && !action.is_taken && depth < action.depth) {
        action.state = state;
        action.depth = depth;
      }
      continue;
    }
    m_choice_keys.insert(choice.key);
    MapAction& action = m_actions.emplace_back(MapAction{choice, state, scrolls, depth});
    action.lot = hash_text(std::to_string(m_seed), hash_text(choice.group + choice.label, m_seed));
    if (depth > k_max_way_length || (choice.kind == ChoiceKind::scroll && scrolls >= k_max_scrolls)) {
      action.choice.skip = ScreenChoice::Skip::alike;
    }
  }
}

int AppMap::record(const Survey& survey, const Move& move) {
  int screen = move.scrolls > 0 ? m_states[move.from].screen : identify(survey);
  if (move.is_return) {
    return screen < 0 ? -1 : m_screens[screen].state;
  }
  if (screen < 0 && move.action >= 0) {
    screen = identify_row_target(survey, m_actions[move.action]);
  }
  const bool is_new = screen < 0;
  if (is_new) {
    screen = static_cast<int>(m_screens.size());
    m_screens.push_back({.name = survey.name, .route = survey.route, .state = static_cast<int>(m_states.size())});
  }
  m_screens[screen].likeness.add(survey);
  const bool has_new_choices = std::ranges::any_of(survey.choices, [&](const ScreenChoice& choice) {
    return choice.kind != ChoiceKind::scroll && !m_action_keys.contains(action_key(choice, screen));
  });
  int state = m_screens[screen].state;
  if (move.scrolls > 0) {
    state = move.from;
  } else if (is_new || has_new_choices) {
    state = add_state(survey, move, screen);
  } else if (MapState& known = m_states[state];
             move.from >= 0 && move.action >= 0 && known.content == survey.content &&
             steps_to(move.from).size() + move.steps.size() < steps_to(state).size()) {
    known.parent = move.from;
    known.action = move.action;
    known.steps = move.steps;
  }
  // A menu that every page has is no find on the second page.
  const bool is_novel = move.from < 0 || survey.route != m_screens[m_states[move.from].screen].route ||
                        std::ranges::any_of(survey.choices, [&](const ScreenChoice& choice) {
                          return !m_choice_keys.contains(choice.key);
                        });
  add_actions(survey, state, move.scrolls);
  if (move.is_trial) {
    // A dialog, or a menu that opens on the same screen, is a smaller find than a page.
    const bool is_page = is_new && is_novel && !survey.layer.starts_with("dialog");
    const bool has_opened = is_new || (has_new_choices && (move.scrolls > 0 || screen == m_states[move.from].screen));
    const double lesser_find = move.scrolls > 0 ? 1 : 0.3;
    learn(m_actions[move.action], is_page ? 1 : lesser_find * static_cast<double>(has_opened));
    m_yields[group_key(m_actions[move.action])].last_screen = screen;
  }
  return state;
}

void AppMap::learn(const MapAction& action, double found) {
  const ScreenChoice& choice = action.choice;
  std::vector<std::string> keys = {source_key(action), group_key(action), "name " + choice.key, "route " + choice.route,
                                   section_key(action)};
  // What is expected of a new route is learnt from the first tries on each, and not from the few that have most.
  if (yield_of(keys[0]).tries < 2) {
    keys.push_back(kind_key(choice));
  }
  for (const std::string& key : keys) {
    Yield& yield = m_yields[key];
    yield.found += found;
    ++yield.tries;
    yield.tries_since_find = found >= 1 ? 0 : yield.tries_since_find + 1;
  }
}

void AppMap::record_failure(int action, ScreenChoice::Skip reason) {
  MapAction& failed = m_actions[action];
  failed.is_taken = false;
  if (++failed.failures > 1) {
    failed.choice.skip = reason;
  }
  learn(failed, 0);
}

bool AppMap::is_like_those_tried(const MapAction& action) const {
  const ScreenChoice& choice = action.choice;
  if (choice.kind == ChoiceKind::scroll) {
    const auto is_spent_list = [&](const auto& yield) {
      return yield.first.starts_with(fmt::format("group {} row ", m_states[action.state].screen)) &&
             yield.second.tries_since_find >= k_max_vain_tries_in_group;
    };
    return std::ranges::any_of(m_yields, is_spent_list);
  }
  if (choice.kind == ChoiceKind::link && !choice.is_data_row) {
    return yield_of("route " + choice.route).tries_since_find >= k_max_vain_tries_of_route;
  }
  const bool is_new_route = choice.kind == ChoiceKind::link && !m_yields.contains("route " + choice.route);
  return yield_of(group_key(action)).tries_since_find >= k_max_vain_tries_in_group ||
         (choice.kind == ChoiceKind::link && !is_new_route &&
          yield_of("route " + choice.route).tries_since_find >= k_max_vain_tries_in_group);
}

double AppMap::promise_of(const MapAction& action) const {
  const ScreenChoice& choice = action.choice;
  const Yield group = yield_of(group_key(action));
  const Yield kind = yield_of(kind_key(choice));
  const double first_guess = k_first_guesses.at(static_cast<size_t>(choice.kind));
  const bool is_judged_alone = choice.kind == ChoiceKind::link || choice.kind == ChoiceKind::scroll;
  const Yield source = yield_of(source_key(action));
  double promise = first_guess;
  if (!is_judged_alone) {
    promise = estimate(estimate(first_guess, 6, kind.found, kind.tries), 3, source.found, source.tries);
  }
  // One page with hundreds of links must not take all the time.
  promise /= m_is_page ? 1 + yield_of(section_key(action)).tries / 3.0 : 1;
  promise /= 1 + action.depth / 5.0;
  if (choice.kind != ChoiceKind::link || choice.is_data_row) {
    promise = estimate(promise, 1.5, group.found, group.tries) / (1 + std::max(0, group.tries_since_find - 2));
  }
  // A route that has been seen, or a control that every screen has, is unlikely to show anything new.
  const Yield same = yield_of(choice.kind == ChoiceKind::link ? "route " + choice.route : "name " + choice.key);
  const bool is_known_route = choice.kind == ChoiceKind::link && same.tries > 0;
  return promise / (1 + 3 * same.tries_since_find) / (is_known_route ? 8 : 1) / (1 + 9 * action.failures);
}

/// An estimate of the steps from the end of `own_way` to the state.
double AppMap::distance(const std::vector<int>& own_way, int state) const {
  const std::vector<int> way = way_to(state);
  const auto [own_rest, rest] = std::ranges::mismatch(own_way, way);
  if (!m_is_page || own_rest == own_way.end()) {
    return static_cast<double>((own_way.end() - own_rest) + (way.end() - rest));
  }
  const auto opened =
      std::ranges::find_if(way.rbegin(), way.rend(), [&](int one) { return !m_states[one].address.empty(); });
  return k_page_start_cost + static_cast<double>(opened - way.rbegin());
}

bool AppMap::offers(const Position& position, const MapAction& action) const {
  return position.state >= 0 && position.survey.choice(action.choice.key) != nullptr &&
         (action.choice.kind == ChoiceKind::link || m_states[position.state].screen == m_states[action.state].screen);
}

int AppMap::take_action(const Position& position) {
  const std::vector<int> own_way = way_to(position.state);
  std::set<std::string> offered;
  for (const ScreenChoice& choice : position.state < 0 ? std::vector<ScreenChoice>() : position.survey.choices) {
    offered.insert(action_key(choice, m_states[position.state].screen));
  }
  std::map<int, double> distances;
  int best = -1;
  std::pair<double, uint64_t> best_score;
  for (int i = 0; i < std::ssize(m_actions); ++i) {
    MapAction& action = m_actions[i];
    if (action.is_taken || action.choice.skip != ScreenChoice::Skip::none) {
      continue;
    }
    if (is_like_those_tried(action)) {
      action.choice.skip = ScreenChoice::Skip::alike;
      continue;
    }
    double cost = 0;
    if (action.failures > 0 || !offered.contains(action_key(action.choice, m_states[action.state].screen))) {
      if (!distances.contains(action.state)) {
        distances[action.state] = distance(own_way, action.state);
      }
      cost = std::max(1.0, distances[action.state]);
    }
    // What is in view is tried before it is scrolled away.
    cost += action.choice.kind == ChoiceKind::scroll ? 1 : 0;
    if (const std::pair score{promise_of(action) / (2 + cost), action.lot}; best < 0 || score > best_score) {
      best = i;
      best_score = score;
    }
  }
  if (best >= 0) {
    m_actions[best].is_taken = true;
  }
  return best;
}

std::vector<int> AppMap::way_to(int state) const {
  std::vector<int> way;
  for (; state >= 0; state = m_states[state].parent) {
    way.insert(way.begin(), state);
  }
  return way;
}

Steps AppMap::steps_to(int state) const {
  Steps steps;
  for (const int one : way_to(state)) {
    steps.insert(steps.end(), m_states[one].steps.begin(), m_states[one].steps.end());
  }
  return steps;
}

}  // namespace tapsight
