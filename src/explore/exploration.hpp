#pragma once

#include <condition_variable>
#include <mutex>
#include <unordered_set>

#include "explore/app_map.hpp"
#include "inspect/accepted.hpp"

namespace tapsight {

/// A distinct fault, where it was first seen.
struct Finding {
  enum class Replay { not_yet, repeated, not_repeated };

  Json fault;  ///< As `check` gives it.
  std::string key;
  int screen = -1;
  std::set<int> other_screens;
  std::vector<Steps> ways;  ///< The steps that may reproduce it, the shortest first. After a replay, those that did.
  Replay replay = Replay::not_yet;
  bool is_claimed = false;  ///< A walker is replaying it, or has.

  bool is_advice() const { return flag_at(fault, "advice"); }
};

/// Identifies a fault on any screen, whatever its numbers.
std::string finding_key(const Json& fault, const Survey& survey);

/// What the walkers of one `explore` share. Each takes `mutex` for all but the constant members.
struct Exploration {
  const FaultFilter filter;
  const bool takes_pictures = false;
  const std::function<void(const std::string&)> progress;
  AppMap map;

  std::mutex mutex;
  std::condition_variable changed;
  int busy_walkers = 0;
  size_t tries = 0;
  int starts = 0;  ///< How often the app has been started, which took `start_time` in all.
  Millis start_time{};
  std::vector<Finding> findings;
  std::map<Steps, std::set<std::string>> replayed_ways;  ///< With the keys of the faults that each has shown.
  std::set<std::string> filtered_faults;
  std::unordered_set<uint64_t> checked_contents;
  std::set<int> unchecked_screens;
  size_t held_requests = 0;
  std::string first_held_request;
  size_t unjudged_faults = 0;  ///< Exceptions that came after a request was held back.
  size_t device_limits = 0;    ///< The actions that a built-in device could not follow.
  std::optional<Error> error;  ///< Why a device could not go on.

  void add_finding(const Json& fault, const Survey& survey, int screen, const std::vector<Steps>& ways);
  void note_held_requests(const Survey& survey);
  Millis estimate_replay_time() const;

  /// The findings that are printed: all that is broken, and then the first advice of each rule.
  std::vector<size_t> printed_findings() const;
};

}  // namespace tapsight
