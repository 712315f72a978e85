#include "explore/visitor.hpp"

#include <re2/re2.h>

#include "base/base64.hpp"
#include "base/text.hpp"
#include "device/request_guard.hpp"
#include "engine/conditions/app_data.hpp"
#include "engine/inspect/inspection.hpp"
#include "explore/survey/addresses.hpp"
#include "explore/survey/sample_values.hpp"
#include "flows/flow_text.hpp"
#include "flows/screens/capture.hpp"

namespace tapsight {
namespace {

/// The action before it has waited already.
constexpr Millis k_survey_wait = 300ms;
constexpr Millis k_max_start_wait = 20s;
constexpr size_t k_max_splash_entries = 4;

struct StepsRequest {
  ExploreScope scope;
  std::string key;
  bool has_scrolled = false;
};

struct DataRequest {
  ExploreScope scope;
  Path data;
  std::string address;  ///< The page that is opened next.
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepsRequest, scope, key, has_scrolled)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DataRequest, scope, data, address)

Result<std::vector<Target>> avoided_targets(const ExploreScope& scope) {
  std::vector<Target> targets;
  targets.reserve(scope.avoided.size());
  for (const std::string& spelling : scope.avoided) {
    targets.push_back(TRY(parse_target(spelling)));
  }
  return targets;
}

Result<View> look_at_whole(Session& session, const std::vector<Target>& avoided) {
  std::vector<std::string> selectors;
  for (const Target& target : avoided) {
    if (target.kind == Target::Kind::css) {
      selectors.push_back(target.text);
    }
  }
  return session.look(
      {.request = {.whole = true, .css = join(selectors, ","), .css_is_guess = true}, .max_wait = k_survey_wait});
}

/// Each procedure does this first, since a new daemon does not know of the guard.
Result<> ensure_guard(Session& session, const ExploreScope& scope) {
  auto* guard = dynamic_cast<RequestGuard*>(&session.device());
  return guard == nullptr
             ? Result<>()
             : guard->guard_requests(GuardRules{origin_of(scope.app), scope.allows_writes}, session.cancel());
}

bool is_apps_page(const std::string& page, const ExploreScope& scope, bool is_built_in) {
  if (scope.is_page) {
    return origin_of(page) == origin_of(scope.app) || page.starts_with("dialog:") || page.starts_with("chrome-error:");
  }
  // Only a built-in device's permissions are put back with the app's data.
  return page == scope.app || (is_built_in && page.ends_with("permissioncontroller"));
}

Result<ExploreScope> describe_app(Session& session, const Nothing& /*input*/) {
  SystemServices& system = *TRY(ability<SystemServices>(session.device(), "be explored", "use another device"));
  std::ignore = session.look({});  // A page that is still loading has no address or storage yet.
  const RunningApp app = TRY(system.foreground_app(session.cancel()));
  ExploreScope scope{app.id, dynamic_cast<LocalBrowser*>(&session.device()) != nullptr || !origin_of(app.id).empty()};
  static const RE2 home_screen(R"((?i).*\.(?:\w*launcher\d*|springboard|home))");
  if (scope.is_page ? origin_of(app.id).empty() || app.id.starts_with("chrome")
                    : app.id.empty() || RE2::FullMatch(app.id, home_screen)) {
    return fail(Code::not_found, "no app is open", "open it first: tapsight open URL-OR-APP");
  }
  scope.encoded_app = to_base64(app.id);
  if (auto* apps = dynamic_cast<Apps*>(&session.device())) {
    scope.app_file = apps->installed_file(app.id);
  }
  if (auto* network = dynamic_cast<MockControl*>(&session.device())) {
    scope.mocks = network->mocks(session.cancel());
  }
  return scope;
}

Result<Path> begin_visit(Session& session, const ExploreScope& scope) {
  Path data = TRY(begin_exploration(session, scope.app, scope.is_page));
  TRY(ensure_guard(session, scope));
  return data;
}

Result<Nothing> end_visit(Session& session, const Nothing& /*input*/) {
  return end_exploration(session).map([] { return nullptr; });
}

Result<Nothing> prepare_start(Session& session, const DataRequest& request) {
  TRY(ensure_guard(session, request.scope));
  if (auto* network = dynamic_cast<MockControl*>(&session.device());
      network != nullptr && !request.scope.mocks.empty()) {
    network->restore_mocks(request.scope.mocks, session.cancel());
  }
  if (!request.data.empty()) {
    StateControl& device = *TRY(ability<StateControl>(session.device(), "keep an app's data", "use another device"));
    TRY(replace_app_data(session, device, request.address, request.data));
  }
  return nullptr;
}

/// Waits out a splash screen: one that has few texts and nothing to press, while something runs or turns.
Result<Nothing> await_start(Session& session, const Nothing& /*input*/) {
  for (const Instant deadline = after(k_max_start_wait); !passed(deadline); TRY(session.pause(100ms))) {
    const Result<View> view = session.look({.max_wait = k_survey_wait});
    const auto can_press = [&](const Entry& entry) {
      return is_control(entry.role) && view->screen.place(entry).is_hittable();
    };
    if (!view || view->pending.empty() || view->screen.entries.size() > k_max_splash_entries ||
        std::ranges::any_of(view->screen.entries, can_press)) {
      break;
    }
  }
  return nullptr;
}

Result<Survey> survey_device(Session& session, const ExploreScope& scope) {
  TRY(ensure_guard(session, scope));
  const std::vector<Target> avoided = TRY(avoided_targets(scope));
  const View view = TRY(look_at_whole(session, avoided));
  session.mark_shown(view);
  auto* guard = dynamic_cast<RequestGuard*>(&session.device());
  auto* apps = dynamic_cast<Apps*>(&session.device());
  Survey survey = survey_of(view.screen, apps == nullptr ? "" : apps->front_activity(session.cancel()), avoided);
  survey.is_outside = !is_apps_page(survey.page, scope, guard != nullptr) || view.screen.tree.app == k_held_page_title;
  Journal& journal = session.memory().journal;
  const uint64_t first_line = std::exchange(journal.read_up_to[k_explore_caller], journal.written);
  for (const Json& fault : screen_faults(view.screen, {}, journal.errors_after(first_line))) {
    if (!survey.is_outside || fault["rule"] == "exception") {
      survey.faults.push_back(fault);
    }
  }
  if (guard != nullptr) {
    survey.held_requests = guard->take_held_requests();
  }
  return survey;
}

Result<Steps> name_steps(Session& session, const StepsRequest& request) {
  const std::vector<Target> avoided = TRY(avoided_targets(request.scope));
  const View view = TRY(look_at_whole(session, avoided));
  session.mark_shown(view);
  return steps_for(view.screen, request.key, avoided, request.has_scrolled);
}

Result<Json> inspect_elements(Session& session, const Nothing& /*input*/) {
  Json faults = Json::array();
  std::ranges::copy_if(TRY(inspect_screen(session, {.max_wait = k_aim_timeout})).faults, std::back_inserter(faults),
                       [](const Json& fault) {
                         return fault["rule"] != "exception" && fault["rule"] != "blank" &&
                                fault["rule"] != "error-page";
                       });
  return faults;
}

const Procedure describe_app_call("explore-app", describe_app, {Trait::ignores_crash});
const Procedure begin_call("explore-begin", begin_visit, {Trait::ignores_crash});
const Procedure end_call("explore-end", end_visit, {Trait::ignores_crash});
const Procedure start_call("explore-start", prepare_start, {Trait::ignores_crash});
const Procedure await_call("explore-await", await_start);
const Procedure survey_call("explore-survey", survey_device, {Trait::ignores_crash});
const Procedure steps_call("explore-steps", name_steps, {Trait::ignores_crash});
const Procedure inspect_call("explore-inspect", inspect_elements, {Trait::ignores_crash});

}  // namespace

std::string batch_line(const Steps& steps) {
  std::string line = "batch";
  for (const std::string& step : steps) {
    line += " " + shell_quote(step);
  }
  return line;
}

std::string ExploreScope::opening_step(const std::string& address) const {
  return is_page ? "open " + flow_word(address.empty() ? app : address) : "app restart " + flow_word(app);
}

Result<ExploreScope> find_app(const DeviceClient& client) {
  return TRY(client.call(describe_app_call)).output;
}

Visitor::Visitor(Host& host, std::string device, ExploreScope scope)
    : m_host(host),
      m_device(std::move(device)),
      m_scope(std::move(scope)),
      m_client(host, m_device, host.cancel(), k_explore_caller) {}

Result<Path> Visitor::begin() {
  m_lock = try_lock_file(exploration_lock(TRY(m_host.device_folder(m_device))));
  if (!m_lock) {
    return fail(Code::device_unavailable, "another explore is running on this device",
                "wait for it, or use another --device");
  }
  m_data = TRY(m_client.call(begin_call, m_scope)).output;
  return m_data;
}

Result<> Visitor::begin_as_copy(const Path& data) {
  m_is_copy = true;
  m_data = data;
  // The app must not run before its requests are guarded.
  const Arguments start = m_scope.is_page ? Arguments{"open", {"about:blank"}, {{"--no-wait", {}}}}
                                          : Arguments{"app install", {m_scope.app_file}};
  return m_client.run(start).map([](const Reply&) {});
}

Result<> Visitor::end() {
  const Cancel never_cancelled;
  const DeviceClient client(m_host, m_device, never_cancelled, k_explore_caller);
  if (m_is_copy) {
    return client.run({"daemon stop"}).map([](const Reply&) {});
  }
  Result<> ended = m_lock ? client.call(end_call).map([](const auto&) {}) : Result<>();
  m_lock.close();
  return ended;
}

Result<> Visitor::replay(const Steps& steps, bool restores) {
  const std::string opening =
      steps.at(0) == m_scope.opening_step() ? m_scope.opening_step(from_base64(m_scope.encoded_app)) : steps[0];
  const std::string address = TRY(parse_flow(opening, {}, "")).at(0).words.back();
  TRY(m_client.call(start_call, {m_scope, restores ? m_data : Path(), address}));
  TRY(play({opening}));
  TRY(m_client.call(await_call));
  return steps.size() > 1 ? play(Steps(steps.begin() + 1, steps.end())) : Result<>();
}

Result<> Visitor::play(const Steps& steps) {
  return m_client.run({"batch", steps, {{"--quiet", {}}}}).map([](const Reply&) {});
}

Result<Survey> Visitor::survey() {
  return TRY(m_client.call(survey_call, m_scope)).output;
}

Result<Steps> Visitor::steps_for(const std::string& key, bool has_scrolled) {
  Steps steps = TRY(m_client.call(steps_call, {m_scope, key, has_scrolled})).output;
  for (std::string& step : steps) {
    RE2::Replace(&step, k_password_placeholder, k_sample_password);
  }
  return steps;
}

Result<Json> Visitor::inspect() {
  return TRY(m_client.call(inspect_call)).output;
}

std::string Visitor::picture() {
  return m_host.device_folder(m_device)
      .and_then([&](const Path& folder) { return take_screenshot(m_client, folder); })
      .value_or("");
}

}  // namespace tapsight
