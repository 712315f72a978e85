#include "base/text.hpp"
#include "explore/outcome.hpp"
#include "flows/reports/report_parts.hpp"

namespace tapsight {
namespace {

/// For each screen, those that its controls lead to first. The screens that the app starts on are under -1.
std::map<int, std::vector<int>> screen_children(const AppMap& map) {
  std::map<int, std::vector<int>> children;
  for (int screen = 0; screen < std::ssize(map.screens()); ++screen) {
    int parent = -1;
    for (const int state : map.way_to(map.screens()[screen].state)) {
      const int other = map.states()[state].screen;
      parent = other < screen ? other : parent;
    }
    children[parent].push_back(screen);
  }
  return children;
}

std::string screen_html(const ExploreOutcome& outcome, const std::map<int, std::vector<int>>& children, int index) {
  const Exploration& exploration = outcome.exploration;
  const MapScreen& screen = exploration.map.screens()[index];
  const Steps steps = exploration.map.steps_to(screen.state);
  const auto faults = std::ranges::count_if(exploration.findings, [&](const Finding& finding) {
    return !finding.is_advice() && (finding.screen == index || finding.other_screens.contains(index));
  });
  std::string html = fmt::format(
      R"(<div class=branch><div id=screen-{} class="card{}">{}<p>{}</p><p class=time title="{}">{}</p>{}</div><div class=children>)",
      index, faults > 0 ? " broken" : "", picture_html(screen.jpeg, screen.name), markup_text(screen.name),
      markup_text(batch_line(steps)), markup_text(cut(steps.back(), 60)),
      faults > 0 ? fmt::format("<b class=failed>{}</b>", counted(static_cast<size_t>(faults), "fault")) : "");
  for (const int child : children.contains(index) ? children.at(index) : std::vector<int>()) {
    html += screen_html(outcome, children, child);
  }
  return html + "</div></div>\n";
}

std::string problem_html(const std::string& lines, const std::string& command, const std::string& pictures) {
  return fmt::format("<li class=failed><div>{}<code>{}</code></div>{}</li>\n", lines, markup_text(command), pictures);
}

}  // namespace

std::string ExploreOutcome::html() const {
  std::string problems;
  for (const StepResult& result : compared ? compared->results : std::vector<StepResult>()) {
    if (!result.findings.empty()) {
      problems += problem_html(
          answer_html(join(result.findings, "\n")), result.step.source,
          picture_html(result.saved_jpeg, result.answer, "Before") + picture_html(result.jpeg, result.answer, "Now"));
    }
  }
  for (const size_t index : exploration.printed_findings()) {
    const Finding& finding = exploration.findings[index];
    const std::string line =
        fmt::format("<p><a href=#screen-{}>{}</a></p>", finding.screen, markup_text(finding_line(finding)));
    problems += problem_html(line, batch_line(steps_of(finding)), "");
  }
  std::string tree;
  std::map<int, std::vector<int>> children = screen_children(exploration.map);
  for (const int screen : children[-1]) {
    tree += screen_html(*this, children, screen);
  }
  return report_page(heading(), "",
                     fmt::format("{}<ol>{}</ol><h2>Map</h2><div class=\"map children\">{}</div>",
                                 answer_html(join(remarks(), "\n")), problems, tree));
}

}  // namespace tapsight
