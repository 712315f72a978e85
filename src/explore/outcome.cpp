#include "explore/outcome.hpp"

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_printed_differences = 12;

struct UntriedKind {
  ScreenChoice::Skip skip;
  const char* key;
  const char* words;
};

constexpr auto k_untried_kinds =
    std::to_array<UntriedKind>({{ScreenChoice::Skip::none, "left", "still to try"},
                                {ScreenChoice::Skip::alike, "alike", "like those tried"},
                                {ScreenChoice::Skip::outside, "outside", "leading outside the app"},
                                {ScreenChoice::Skip::signs_out, "signOut", "signing out"},
                                {ScreenChoice::Skip::avoided, "avoided", "avoided"},
                                {ScreenChoice::Skip::refused, "refused", "covered or ambiguous"},
                                {ScreenChoice::Skip::unreachable, "unreachable", "not found again"}});

size_t count_untried(const AppMap& map, ScreenChoice::Skip skip) {
  return static_cast<size_t>(std::ranges::count_if(map.actions(), [&](const MapAction& action) {
    return action.choice.skip == skip && (skip != ScreenChoice::Skip::none || !action.is_taken);
  }));
}

std::string steps_line(const Steps& steps) {
  return steps.empty() ? "" : "  " + batch_line(steps);
}

}  // namespace

Steps ExploreOutcome::steps_of(const Finding& finding) {
  if (finding.ways.empty()) {
    return {};
  }
  // Only a replay can show that opening an address is enough.
  const auto with_action = std::ranges::find_if(finding.ways, [](const Steps& way) { return way.size() > 1; });
  return with_action == finding.ways.end() ? finding.ways[0] : *with_action;
}

size_t ExploreOutcome::count_differences() const {
  if (!compared) {
    return 0;
  }
  const auto differs = [](const StepResult& result) { return !result.findings.empty(); };
  return static_cast<size_t>(std::ranges::count_if(compared->results, differs)) + exploration.map.screens().size() -
         first_new_screen;
}

std::string ExploreOutcome::heading() const {
  const size_t faults = exploration.findings.size();
  const auto advice = std::ranges::count_if(exploration.findings, &Finding::is_advice);
  std::string fault_count = faults == 0 ? "no faults" : counted(faults, "fault");
  fault_count += advice == 0 ? "" : fmt::format(" ({} of them advice)", advice);
  const std::string took =
      fmt::format("in {} s{}", rounded(seconds(time)), was_interrupted ? ", and was interrupted" : "");
  if (compared) {
    const size_t differences = count_differences();
    return fmt::format("{}{}; revisited {} {}",
                       differences == 0 ? "no differences" : "differences on " + counted(differences, "screen"),
                       faults == 0 ? "" : ", and " + fault_count, counted(compared->results.size(), "screen"), took);
  }
  return fmt::format("{} on {}; tried {} {}", fault_count, counted(exploration.map.screens().size(), "screen"),
                     counted(exploration.tries, "action"), took);
}

std::vector<std::string> ExploreOutcome::remarks() const {
  std::vector<std::string> untried;
  for (const auto& [skip, key, words] : k_untried_kinds) {
    if (const size_t count = count_untried(exploration.map, skip); count > 0) {
      untried.push_back(fmt::format("{} {}", count, words));
    }
  }
  std::vector<std::string> lines;
  const auto add_if = [&](bool applies, std::string line) {
    if (applies) {
      lines.push_back(std::move(line));
    }
  };
  add_if(!untried.empty(), "controls not tried: " + join(untried, ", "));
  add_if(exploration.map.is_full(), "the map is full; --avoid a part of the app to see the rest");
  add_if(exploration.held_requests > 0,
         fmt::format("held back {}, such as {}; what follows them needs --allow-writes",
                     counted(exploration.held_requests, "request"), escape(cut(exploration.first_held_request, 100))));
  add_if(exploration.unjudged_faults > 0,
         fmt::format("not judged: {} of a failed request", counted(exploration.unjudged_faults, "error")));
  add_if(!exploration.unchecked_screens.empty(),
         fmt::format("could not check {}", counted(exploration.unchecked_screens.size(), "screen")));
  add_if(exploration.device_limits > 0,
         fmt::format("{} met a limit of the device", counted(exploration.device_limits, "action")));
  add_if(!exploration.filtered_faults.empty(),
         fmt::format("skipped or accepted: {}", counted(exploration.filtered_faults.size(), "fault")));
  add_if(!has_restored, "the device could not save the app's data, so that was not put back");
  if (compared && compared->compared_coverage) {
    lines.push_back("compared " + compared->compared_coverage->text());
  }
  if (saved) {
    lines.push_back(fmt::format("saved {} in {}", saved->coverage.text(), display_path(saved->file)));
    add_if(saved->unrepeatable > 0,
           fmt::format("not saved: {} whose steps did not lead there again", counted(saved->unrepeatable, "screen")));
  }
  return lines;
}

std::string ExploreOutcome::finding_line(const Finding& finding) const {
  std::vector<std::string> notes;
  const auto is_like_it = [&](const Finding& other) {
    return other.is_advice() && other.fault["rule"] == finding.fault["rule"];
  };
  if (const auto like_it = finding.is_advice() ? std::ranges::count_if(exploration.findings, is_like_it) : 0;
      like_it > 1) {
    notes.push_back(fmt::format("and {} more", like_it - 1));
  } else if (!finding.other_screens.empty()) {
    notes.push_back("also on " + counted(finding.other_screens.size(), "other screen"));
  }
  if (finding.replay != Finding::Replay::repeated) {
    notes.emplace_back(finding.replay == Finding::Replay::not_yet ? "not replayed"
                                                                  : "seen once; a replay did not show it");
  }
  return fault_line(finding.fault) + (notes.empty() ? "" : " (" + join(notes, "; ") + ")");
}

std::string ExploreOutcome::text() const {
  std::string text = heading();
  for (const StepResult& result : compared ? compared->results : std::vector<StepResult>()) {
    append_line(text, result.findings.empty() ? "" : result.step.source);
    for (size_t i = 0; i < std::min(result.findings.size(), k_max_printed_differences); ++i) {
      append_line(text, "  " + result.findings[i]);
    }
    if (result.findings.size() > k_max_printed_differences) {
      append_line(text, fmt::format("  {} {} more: see --json or --report", k_ellipsis,
                                    result.findings.size() - k_max_printed_differences));
    }
  }
  const AppMap& map = exploration.map;
  for (const MapScreen& screen : std::span(map.screens()).subspan(compared ? first_new_screen : map.screens().size())) {
    append_line(text, fmt::format("{}\n  + new screen {}", batch_line(map.steps_to(screen.state)), screen.name));
  }
  // Faults with the same steps share them.
  std::vector<size_t> printed = exploration.printed_findings();
  bool has_named_advice = false;
  while (!printed.empty()) {
    const Finding& first = exploration.findings[printed[0]];
    if (first.is_advice() && !std::exchange(has_named_advice, true)) {
      append_line(text, "advice, which --skip accessibility drops:");
    }
    std::erase_if(printed, [&](size_t index) {
      const Finding& finding = exploration.findings[index];
      const bool is_beside_first = finding.is_advice() == first.is_advice() && steps_of(finding) == steps_of(first);
      append_line(text, is_beside_first ? finding_line(finding) : "");
      return is_beside_first;
    });
    append_line(text, steps_line(steps_of(first)));
  }
  append_line(text, join(remarks(), "\n"));
  return text;
}

Json ExploreOutcome::json() const {
  const AppMap& map = exploration.map;
  Json data = {{"screens", Json::array()},       {"faults", Json::array()},
               {"actions", exploration.tries},   {"heldRequests", exploration.held_requests},
               {"interrupted", was_interrupted}, {"remarks", remarks()}};
  for (const MapScreen& screen : map.screens()) {
    data["screens"].push_back({{"name", screen.name}, {"route", screen.route}, {"steps", map.steps_to(screen.state)}});
    if (compared && data["screens"].size() > first_new_screen) {
      data["screens"].back()["new"] = true;
    }
  }
  for (const Finding& finding : exploration.findings) {
    Json fault = finding.fault;
    fault.update({{"steps", steps_of(finding)},
                  {"replayed", finding.replay == Finding::Replay::repeated},
                  {"screen", finding.screen},
                  {"otherScreens", finding.other_screens}});
    data["faults"].push_back(std::move(fault));
  }
  for (const auto& [skip, key, words] : k_untried_kinds) {
    data["notTried"][key] = count_untried(map, skip);
  }
  if (saved) {
    data["path"] = saved->file;
  }
  if (compared) {
    data["differences"] = Json::array();
    for (const StepResult& result : compared->results) {
      if (!result.findings.empty()) {
        data["differences"].push_back(
            {{"steps", tapsight::steps_of({result.step.source}).value_or(Steps())}, {"changes", result.findings}});
      }
    }
  }
  return data;
}

}  // namespace tapsight
