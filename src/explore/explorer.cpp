#include "explore/explorer.hpp"

#include <unistd.h>

#include <list>

#include "base/os/thread.hpp"
#include "explore/replays.hpp"
#include "explore/walker.hpp"
#include "platforms/registry.hpp"

namespace tapsight {
namespace {

/// How long after the time limit the faults may still be replayed.
constexpr Millis k_replay_overtime = 20s;

void keep_error(Exploration& exploration, const Result<>& result) {
  const std::scoped_lock lock(exploration.mutex);
  if (!result && result.error().code != Code::cancelled && !exploration.error) {
    exploration.error = result.error();
  }
}

/// Runs the work for each visitor at once.
void on_each(std::list<Visitor>& visitors, Exploration& exploration, const std::function<Result<>(Visitor&)>& work) {
  std::list<Thread> threads;
  for (Visitor& visitor : visitors) {
    threads.emplace_back([&] { keep_error(exploration, catch_exceptions([&] { return work(visitor); })); });
  }
}

Result<> explore_with(ExploreOutcome& outcome, Exploration& exploration, std::list<Visitor>& visitors, Host& host,
                      const ExploreOptions& options) {
  Visitor& first = visitors.front();
  Instant deadline = after(options.time_limit);
  const Path data = TRY(first.begin());
  outcome.has_restored = !data.empty();
  Walker first_walker(exploration, first);
  if (outcome.compared) {
    const Result<> compared = compare_map(exploration, first, *outcome.compared, options.against, options.watch);
    outcome.first_new_screen = exploration.map.screens().size();
    TRY(Result<>(compared));
    deadline = after(options.time_limit);
  } else {
    TRY(first_walker.start());
  }
  for (size_t job = 2; job <= options.jobs; ++job) {
    const std::string_view built_in = first.scope().is_page ? k_built_in_device : k_built_in_android_device;
    visitors.emplace_back(host, fmt::format("{}:explore-{}-{}", built_in, getpid(), job), first.scope());
  }
  on_each(visitors, exploration, [&](Visitor& visitor) -> Result<> {
    if (&visitor == &first) {
      return first_walker.walk(deadline);
    }
    TRY(visitor.begin_as_copy(data));
    return Walker(exploration, visitor).walk(deadline);
  });
  on_each(visitors, exploration, [&](Visitor& visitor) {
    return exploration.error ? Result<>() : replay_findings(exploration, visitor, deadline + k_replay_overtime);
  });
  if (!options.save_to.empty() && !exploration.error) {
    outcome.saved = TRY(save_map(exploration, first, options.save_to, options.watch));
  }
  return {};
}

}  // namespace

Result<ExploreOutcome> explore_app(Exploration& exploration, Host& host, const std::string& device,
                                   const ExploreScope& scope, const ExploreOptions& options) {
  const Instant start = Clock::now();
  ExploreOutcome outcome{exploration};
  if (!options.against.empty()) {
    outcome.compared = TRY(load_map(options.against));
  }
  std::list<Visitor> visitors;
  visitors.emplace_back(host, device, scope);
  keep_error(exploration,
             catch_exceptions([&] { return explore_with(outcome, exploration, visitors, host, options); }));
  outcome.was_interrupted = host.cancel().raised();
  exploration.progress("putting the app's data back");
  on_each(visitors, exploration, [](Visitor& visitor) { return visitor.end(); });
  outcome.time = std::chrono::ceil<Millis>(Clock::now() - start);
  return outcome;
}

}  // namespace tapsight
