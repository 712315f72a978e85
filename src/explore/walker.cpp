#include "explore/walker.hpp"

#include <re2/re2.h>

#include "base/secret_names.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_trail_length = 60;
constexpr int k_max_backs = 6;
constexpr const char* k_back_step = "button back";

Steps followed_by(Steps steps, const Steps& more) {
  steps.insert(steps.end(), more.begin(), more.end());
  return steps;
}

/// Whether the walk can go on after the error, from a new start if need be.
bool is_setback(const Error& error) {
  return is_screen_failure(error.code) || error.code == Code::unsupported || error.code == Code::usage ||
         error.code == Code::outcome_unknown || error.code == Code::device_unavailable;
}

/// Whether the fault is what a browser or an HTTP library says of a request that was held back.
bool is_failed_request(const Json& fault) {
  static const RE2 words(
      "(?i)failed to fetch|network ?error|network request failed|blocked_by_client|held back|execute 'send'");
  return RE2::PartialMatch(text_at(fault, "label") + text_at(fault, "detail"), words);
}

}  // namespace

bool Walker::offers(const MapAction& action) {
  const Lock lock(m_shared.mutex);
  return m_map.offers(m_position, action);
}

bool Walker::is_on_screen_of(int state) {
  const Lock lock(m_shared.mutex);
  return m_position.state >= 0 && m_map.states()[m_position.state].screen == m_map.states()[state].screen;
}

/// Call it with the lock.
std::vector<Steps> Walker::ways_here(const Move& move) const {
  const Steps last = move.scrolls > 0 ? Steps(move.scrolls, k_scroll_down_step) : move.steps;
  const int from = move.is_return ? m_position.state : move.from;
  std::vector<Steps> ways{followed_by(m_map.steps_to(from), last)};
  Steps rest = last;
  for (int state = from; state >= 0; state = m_map.states()[state].parent) {
    if (const std::string& address = m_map.states()[state].address; !address.empty()) {
      ways.push_back(followed_by({m_visitor.scope().opening_step(address)}, rest));
      break;
    }
    rest = followed_by(m_map.states()[state].steps, rest);
  }
  if (m_visitor.scope().is_page && m_position.state >= 0 && m_position.survey.page.starts_with("http") &&
      m_position.survey.page.find(k_redacted) == std::string::npos) {
    ways.push_back({m_visitor.scope().opening_step(m_position.survey.page)});
  }
  std::erase(ways, Steps());
  std::ranges::stable_sort(ways, {}, &Steps::size);
  if (!m_trail.empty()) {
    ways.push_back(m_trail);
  }
  ways.erase(std::ranges::unique(ways).begin(), ways.end());
  return ways;
}

Result<> Walker::arrive(const Move& move) {
  Result<Survey> surveyed = m_visitor.survey();
  if (!surveyed && !is_setback(surveyed.error())) {
    return Failure(surveyed.error());
  }
  m_position = {-1, surveyed.value_or(Survey{.is_outside = true})};
  const Survey& survey = m_position.survey;
  Lock lock(m_shared.mutex);
  m_shared.note_held_requests(survey);
  const size_t known_screens = m_map.screens().size();
  if (!survey.is_outside) {
    m_position.state = m_map.record(survey, move);
  } else if (move.is_trial) {
    m_map.record_dead_end(move.action);
  }
  const int place = m_position.state >= 0 ? m_position.state : move.from;
  const int screen = place < 0 ? -1 : m_map.states()[place].screen;
  const bool is_new_screen = m_map.screens().size() > known_screens;
  const bool is_unchecked = m_position.state >= 0 && m_shared.checked_contents.insert(survey.content).second;
  Json faults = Json::array();
  std::ranges::copy_if(survey.faults, std::back_inserter(faults),
                       [&](const Json& fault) { return m_shared.held_requests == 0 || !is_failed_request(fault); });
  m_shared.unjudged_faults += survey.faults.size() - faults.size();
  lock.unlock();

  if (is_unchecked) {
    const Result<Json> inspected = m_visitor.inspect();
    if (inspected) {
      faults.insert(faults.end(), inspected->begin(), inspected->end());
    } else {
      lock.lock();
      m_shared.checked_contents.erase(survey.content);
      m_shared.unchecked_screens.insert(screen);
      lock.unlock();
    }
  }
  const std::string jpeg = is_new_screen && m_shared.takes_pictures ? m_visitor.picture() : "";
  lock.lock();
  if (!jpeg.empty()) {
    m_map.set_picture(screen, jpeg);
  }
  const std::vector<Steps> ways = faults.empty() ? std::vector<Steps>() : ways_here(move);
  for (const Json& fault : faults) {
    m_shared.add_finding(fault, survey, screen, ways);
  }
  m_shared.changed.notify_all();
  return {};
}

/// Returns whether the steps were played, or have crashed the app.
Result<bool> Walker::play(const Steps& steps) {
  const Result<> played = m_visitor.play(steps);
  if (!played && !is_setback(played.error())) {
    return Failure(played.error());
  }
  if (!played && played.error().code == Code::unsupported) {
    const Lock lock(m_shared.mutex);
    ++m_shared.device_limits;
  }
  const bool was_played = played || played.error().code == Code::app_crashed;
  if (was_played && !m_trail.empty()) {
    m_trail = m_trail.size() < k_max_trail_length ? followed_by(m_trail, steps) : Steps();
  }
  return was_played;
}

Result<> Walker::start_at(const Steps& steps, bool is_shortcut) {
  const Instant start = Clock::now();
  const bool restores = std::exchange(m_may_have_changed, steps.size() > 1) || !m_visitor.scope().is_page;
  Result<> started = m_visitor.replay(steps, restores);
  if (!started && !is_screen_failure(started.error().code) && started.error().code != Code::unsupported) {
    return started;
  }
  m_trail = steps;
  {
    const Lock lock(m_shared.mutex);
    ++m_shared.starts;
    m_shared.start_time += std::chrono::ceil<Millis>(Clock::now() - start);
  }
  return arrive(is_shortcut ? Move{.is_return = true} : Move{.steps = steps});
}

Result<> Walker::start() {
  TRY(start_at({m_visitor.scope().opening_step()}));
  const Lock lock(m_shared.mutex);
  if (m_position.state < 0 && m_shared.findings.empty()) {
    return fail(Code::open_failed, "the app showed no screen of its own after a new start",
                "tapsight logs --level error");
  }
  return {};
}

/// If the action is on the screen that is showing, scrolls a native list to it. Returns whether it is then offered.
Result<bool> Walker::scroll_to(const MapAction& action) {
  const auto needs_scroll = [&] { return !offers(action) && is_on_screen_of(action.state); };
  const auto scroll = [&](const std::string& step) {
    return play({step}).and_then([&](bool /*was_played*/) { return arrive({.is_return = true}); });
  };
  if (needs_scroll() && m_position.survey.is_scrolled) {
    TRY(scroll("scroll up --to-end"));
  }
  for (int page = 0; page < action.scrolls && needs_scroll(); ++page) {
    TRY(scroll(k_scroll_down_step));
  }
  return offers(action);
}

/// Goes on along the way from the last of its states that is showing. Returns whether the action is then offered.
Result<bool> Walker::follow(const std::vector<int>& way, const MapAction& action) {
  for (size_t done = 0; !TRY(scroll_to(action)) && !passed(m_deadline);) {
    Lock lock(m_shared.mutex);
    const auto can_enter = [&](int index) {
      const MapState& state = m_map.states()[index];
      if (state.parent < 0 || m_position.state < 0) {
        return false;
      }
      const MapAction& entrance = m_map.actions()[state.action];
      const bool is_on_parent = m_map.states()[m_position.state].screen == m_map.states()[state.parent].screen;
      return m_map.offers(m_position, entrance) ||
             (is_on_parent && (entrance.scrolls > 0 || m_position.survey.is_scrolled));
    };
    const auto next = std::find_if(way.rbegin(), way.rend() - static_cast<ptrdiff_t>(done), can_enter);
    if (next == way.rend() - static_cast<ptrdiff_t>(done)) {
      return false;
    }
    const MapState state = m_map.states()[*next];
    done = static_cast<size_t>(way.rend() - next);
    m_may_have_changed = m_may_have_changed || state.address.empty();
    const MapAction entrance = m_map.actions()[state.action];
    lock.unlock();
    if (!TRY(scroll_to(entrance))) {
      return false;
    }
    const bool was_played = TRY(play(state.steps));
    TRY(arrive(was_played ? Move{state.parent, state.action, state.steps} : Move{.is_return = true}));
  }
  return offers(action);
}

Result<bool> Walker::go_to(const MapAction& action) {
  Lock lock(m_shared.mutex);
  const std::vector<int> way = m_map.way_to(action.state);
  const Steps first_steps = m_map.states()[way[0]].steps;
  const int first_screen = m_map.states()[way[0]].screen;
  lock.unlock();
  // An action that has failed may have been covered by what an earlier one left open.
  if (action.failures == 0 && TRY(follow(way, action))) {
    return true;
  }
  const bool is_page = m_visitor.scope().is_page;
  for (int backs = 0; !is_page && backs < k_max_backs && !passed(m_deadline); ++backs) {
    lock.lock();
    const bool is_at_start = m_position.state >= 0 && m_map.states()[m_position.state].screen == first_screen;
    lock.unlock();
    if (is_at_start || !TRY(play({k_back_step}))) {
      break;
    }
    const uint64_t before = m_position.survey.content;
    TRY(arrive({.is_return = true}));
    if (m_position.survey.is_outside && m_position.survey.content == before) {
      break;
    }
    if (TRY(follow(way, action))) {
      return true;
    }
  }
  for (auto state = way.rbegin(); is_page && state + 1 != way.rend() && !passed(m_deadline); ++state) {
    lock.lock();
    const std::string address = m_map.states()[*state].address;
    lock.unlock();
    if (address.empty()) {
      continue;
    }
    TRY(start_at({m_visitor.scope().opening_step(address)}, true));
    if (TRY(follow(way, action))) {
      return true;
    }
    if (!is_on_screen_of(*state)) {
      lock.lock();
      m_map.forget_address(*state);
      lock.unlock();
    }
    break;
  }
  if (passed(m_deadline)) {
    return false;
  }
  TRY(start_at(first_steps));
  return follow(way, action);
}

Result<> Walker::try_action(int index) {
  Lock lock(m_shared.mutex);
  const MapAction action = m_map.actions()[index];
  lock.unlock();
  const ScreenChoice& choice = action.choice;
  const bool is_reached = TRY(go_to(action));
  const Steps planned = is_reached ? m_visitor.steps_for(choice.key, action.scrolls > 0).value_or(Steps()) : Steps();
  if (planned.empty()) {
    lock.lock();
    if (passed(m_deadline) || m_visitor.client().cancel().raised()) {
      m_map.give_back(index);
    } else {
      m_map.skip(index, is_reached ? ScreenChoice::Skip::refused : ScreenChoice::Skip::unreachable);
    }
    return {};
  }
  m_may_have_changed =
      m_may_have_changed || choice.kind != ScreenChoice::Kind::link || choice.key.find('?') != std::string::npos;
  // A field that refuses its value does not keep the form from being sent.
  Steps played;
  bool has_ended = false;
  for (const std::string& step : planned) {
    const bool is_in_view_already = planned.size() > 1 && step.starts_with(k_scroll_down_step);
    has_ended = is_in_view_already || TRY(play({step}));
    if (has_ended) {
      played.push_back(step);
    }
  }
  if (!has_ended) {
    lock.lock();
    m_map.record_failure(index, ScreenChoice::Skip::refused);
    lock.unlock();
    return arrive({.is_return = true});
  }
  lock.lock();
  ++m_shared.tries;
  lock.unlock();
  const int scrolls = choice.kind == ScreenChoice::Kind::scroll ? action.scrolls + 1 : 0;
  return arrive({action.state, index, played, scrolls, true});
}

/// Waits while nothing is left to try and another walker may still find something.
int Walker::take_action(Instant deadline, Millis max_reserve) {
  Lock lock(m_shared.mutex);
  while (!m_visitor.client().cancel().raised() && !m_map.is_full() && !m_shared.error) {
    m_deadline = deadline - std::min(max_reserve, m_shared.estimate_replay_time());
    if (passed(m_deadline)) {
      break;
    }
    if (const int action = m_map.take_action(m_position); action >= 0) {
      ++m_shared.busy_walkers;
      m_shared.progress(fmt::format("{} screens, {} faults, {} s left", m_map.screens().size(),
                                    m_shared.findings.size(), rounded(seconds(time_left(deadline)))));
      return action;
    }
    if (m_shared.busy_walkers == 0) {
      break;
    }
    m_shared.changed.wait_for(lock, 200ms);
  }
  return -1;
}

Result<> Walker::walk(Instant deadline) {
  const Millis max_reserve = time_left(deadline) / 5;
  for (int action = take_action(deadline, max_reserve); action >= 0; action = take_action(deadline, max_reserve)) {
    Result<> tried = try_action(action);
    const Lock lock(m_shared.mutex);
    --m_shared.busy_walkers;
    m_shared.changed.notify_all();
    if (!tried) {
      m_map.give_back(action);
      return tried;
    }
  }
  return {};
}

}  // namespace tapsight
