#include "explore/replays.hpp"

namespace tapsight {
namespace {

constexpr int k_max_shortening_replays = 12;

/// The keys of the faults that the steps lead to.
Result<std::set<std::string>> faults_after(Visitor& visitor, const Steps& steps) {
  std::set<std::string> keys;
  if (const Result<> played = visitor.replay(steps); !played && played.error().code != Code::app_crashed) {
    return played.error().code == Code::cancelled ? Failure(played.error()) : Result<std::set<std::string>>(keys);
  }
  const Survey survey = visitor.survey().value_or(Survey());
  for (const Json& faults : {survey.faults, visitor.inspect().value_or(Json::array())}) {
    for (const Json& fault : faults) {
      keys.insert(finding_key(fault, survey));
    }
  }
  return keys;
}

/// Replays each way only once.
Result<std::set<std::string>> faults_of_way(Exploration& exploration, Visitor& visitor, const Steps& way) {
  std::unique_lock lock(exploration.mutex);
  if (!exploration.replayed_ways.contains(way)) {
    lock.unlock();
    std::set<std::string> keys = TRY(faults_after(visitor, way));
    lock.lock();
    exploration.replayed_ways[way] = std::move(keys);
  }
  return exploration.replayed_ways[way];
}

/// Leaves out ever smaller runs of steps, as long as the fault still shows. The first step and the last one stay.
Result<Steps> shortened(Visitor& visitor, Steps steps, const std::string& key, Instant deadline) {
  int replays = 0;
  for (ptrdiff_t run = (std::ssize(steps) - 1) / 2; run > 0; run /= 2) {
    for (ptrdiff_t first = 1; first + run < std::ssize(steps);) {
      if (++replays > k_max_shortening_replays || passed(deadline)) {
        return steps;
      }
      Steps fewer = steps;
      fewer.erase(fewer.begin() + first, fewer.begin() + first + run);
      if (TRY(faults_after(visitor, fewer)).contains(key)) {
        steps = std::move(fewer);
      } else {
        first += run;
      }
    }
  }
  return steps;
}

std::optional<size_t> claim_finding(Exploration& exploration) {
  const std::scoped_lock lock(exploration.mutex);
  for (const size_t index : exploration.printed_findings()) {
    if (!std::exchange(exploration.findings[index].is_claimed, true)) {
      exploration.progress("replaying " + fault_key(exploration.findings[index].fault));
      return index;
    }
  }
  return std::nullopt;
}

/// One replay also settles the other findings that it shows, unless they may have a shorter way.
void note_repeats(Exploration& exploration, size_t index, const Steps& way, const std::set<std::string>& keys) {
  const std::scoped_lock lock(exploration.mutex);
  for (Finding& finding : exploration.findings) {
    const bool is_as_short = !finding.is_claimed && (finding.ways.empty() || way.size() <= finding.ways[0].size());
    if (&finding == &exploration.findings[index] || (is_as_short && keys.contains(finding.key))) {
      finding.ways = {way};
      finding.replay = Finding::Replay::repeated;
      finding.is_claimed = true;
    }
  }
}

Result<> replay_finding(Exploration& exploration, Visitor& visitor, size_t index, Instant deadline) {
  const Finding& finding = exploration.findings[index];  // No other thread touches one that is claimed.
  for (const Steps& way : std::vector(finding.ways)) {
    if (passed(deadline)) {
      return {};
    }
    const std::set<std::string> keys = TRY(faults_of_way(exploration, visitor, way));
    if (!keys.contains(finding.key)) {
      continue;
    }
    if (way == finding.ways.back() && way != finding.ways[0]) {
      note_repeats(exploration, index, TRY(shortened(visitor, way, finding.key, deadline)), {});
    } else {
      note_repeats(exploration, index, way, keys);
    }
    return {};
  }
  const std::scoped_lock lock(exploration.mutex);
  exploration.findings[index].replay = Finding::Replay::not_repeated;
  return {};
}

}  // namespace

Result<> replay_findings(Exploration& exploration, Visitor& visitor, Instant deadline) {
  while (const std::optional<size_t> index = passed(deadline) ? std::nullopt : claim_finding(exploration)) {
    TRY(replay_finding(exploration, visitor, *index, deadline));
  }
  return {};
}

}  // namespace tapsight
