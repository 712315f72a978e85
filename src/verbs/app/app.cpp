#include "base/text.hpp"
#include "engine/conditions/overrides.hpp"
#include "verbs/common/acting.hpp"
#include "verbs/common/install.hpp"

namespace tapsight {
namespace {

Result<Apps*> apps_of(Session& session) {
  return ability<Apps>(session.device(), "manage apps", "tapsight open URL");
}

Result<Work> plan_app_list(Arguments& arguments) {
  return [all = arguments.has("--all")](Session& session) -> Result<Reply> {
    const std::vector<std::string> apps = TRY(TRY(apps_of(session))->installed_apps(all, session.cancel()));
    std::vector<std::string> lines;
    std::ranges::transform(apps, std::back_inserter(lines), escape);
    return Reply{apps.empty() ? "the user has installed no apps; try --all" : join(lines, "\n"), {{"apps", apps}}};
  };
}

Result<Reply> run_app_install(Arguments& arguments, Host& host) {
  if (!arguments.words.empty()) {
    arguments.words[0] = TRY(prepare_install(arguments, host));
  }
  return host.on_device(arguments);
}

Result<Reply> launch_app(Session& session, const std::string& app, bool restart, bool with_kit, const Json& extras) {
  Apps& apps = *TRY(apps_of(session));
  LaunchArguments* launcher = nullptr;
  if (!extras.empty()) {
    launcher = TRY(ability<LaunchArguments>(session.device(), "pass arguments to an app",
                                            "put them in the session's capabilities"));
  }
  KitLoader* loader = nullptr;
  if (with_kit) {
    loader = TRY(ability<KitLoader>(session.device(), "load the state kit into an app",
                                    "build it in: tapsight help app-protocol"));
    TRY(loader->prepare_kit(session.cancel()));
  }
  if (restart || with_kit) {
    TRY(apps.change_app({AppChange::Kind::stop, split(app, '/')[0]}, session.cancel()));
  }
  if (loader != nullptr) {
    loader->load_kit_on_open();
  }
  if (launcher != nullptr) {
    launcher->set_launch_arguments(extras);
  }
  TRY(session.open(app));
  notify_overrides(session);
  return Reply{};
}

Result<Work> plan_app_launch(Arguments& arguments) {
  Json extras = Json::object();  // An Android intent's extras, or launch arguments on iOS.
  for (const std::string& pair : arguments.texts("--arg")) {
    const size_t equals = pair.find('=');
    if (equals == std::string::npos || equals == 0) {
      return arguments.misuse("--arg takes NAME=VALUE");
    }
    const Json parsed = parse_shallow_json(pair.substr(equals + 1), 1);
    extras[pair.substr(0, equals)] =
        parsed.is_boolean() || parsed.is_number() || parsed.is_string() ? parsed : Json(pair.substr(equals + 1));
  }
  return action(arguments, [app = TRY(arguments.require_word("an APP")), restart = arguments.verb->name == "restart",
                            kit = arguments.has("--state"),
                            extras](Session& session) { return launch_app(session, app, restart, kit, extras); });
}

template <AppChange::Kind Kind>
Result<Work> plan_app_change(Arguments& arguments) {
  AppChange change{Kind, TRY(arguments.require_word(Kind == AppChange::Kind::install ? "a FILE" : "an APP"))};
  if (arguments.verb->words.size() > 1) {
    change.permission = TRY(arguments.require_word("a PERMISSION"));
  }
  return [change, name = arguments.verb->name](Session& session) -> Result<Reply> {
    auto* browser = dynamic_cast<LocalBrowser*>(&session.device());
    if (browser != nullptr && (!change.permission.empty() || Kind == AppChange::Kind::reset_permissions)) {
      TRY(browser->change_site_permission(change));
    } else {
      TRY(TRY(apps_of(session))->change_app(change, session.cancel()));
    }
    return Reply{fmt::format("ok {} {}", name, escape(change.permission.empty() ? change.app : change.permission))};
  };
}

Result<Work> plan_app_kill(Arguments& arguments) {
  return [app = TRY(arguments.require_word("an APP"))](Session& session) -> Result<Reply> {
    TRY(TRY(apps_of(session))->kill_app(app, session.cancel()));
    return Reply{"ok kill " + escape(app)};
  };
}

Result<Reply> run_add_media(Arguments& arguments, Host& host) {
  for (std::string& word : arguments.words) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(word, ignored)) {
      return fail(Code::bad_input, "there is no file " + display_path(word), "give a picture or a video");
    }
    word = std::filesystem::absolute(word, ignored);
  }
  return host.on_device(arguments);
}

Result<Work> plan_add_media(Arguments& arguments) {
  if (arguments.words.empty()) {
    return arguments.misuse("app add-media needs a FILE");
  }
  return [files = std::exchange(arguments.words, {})](Session& session) -> Result<Reply> {
    Apps& apps = *TRY(ability<Apps>(session.device(), "add to a gallery", "tapsight web upload TARGET FILE"));
    for (const std::string& file : files) {
      TRY(apps.add_media(file, session.cancel()));
    }
    return Reply{fmt::format("added {} to the gallery", files.size()), {{"added", files.size()}}};
  };
}

template <AppChange::Kind Kind>
Verb change_verb(std::string_view name, const std::vector<Word>& words, std::string_view summary) {
  return {
      .name = name, .words = words, .summary = summary, .traits = {Trait::sends_input}, .plan = plan_app_change<Kind>};
}

Verb launch_verb(std::string_view name, std::string_view summary) {
  return {.name = name,
          .words = {{"APP"}},
          .summary = summary,
          .options = {{"--state", "", "Start a simulator's app afresh, with the state kit in it"},
                      repeated(
                          {"--arg", "NAME=VALUE",
                           "An intent's extra, or a launch argument on iOS; true, false and numbers keep their type"})},
          .traits = {Trait::sends_input, Trait::opens_app},
          .plan = plan_app_launch};
}

std::vector<Verb> app_subverbs() {
  using Kind = AppChange::Kind;
  return {
      {.name = "list",
       .summary = "The apps that the user has installed",
       .options = {{"--all", "", "The system's apps too"}},
       .plan = plan_app_list},
      {.name = "current",
       .summary = "The app in front, as app-state prints it",
       .traits = {Trait::ignores_crash},
       .plan = [](Arguments& arguments) -> Result<Work> { return TRY(find_verb("app-state"))->plan(arguments); }},
      launch_verb("launch", "Start it, and print its outline"),
      launch_verb("restart", "Stop it, and launch it"),
      change_verb<Kind::stop>("stop", {{"APP"}}, "End it"),
      {.name = "kill",
       .words = {{"APP"}},
       .summary = "End its process as the system does, so that a launch restores its screens",
       .traits = {Trait::sends_input},
       .plan = plan_app_kill},
      {.name = "install",
       .words = {{"FILE"}},
       .summary = "Install an .apk or an .app",
       .traits = {Trait::sends_input, Trait::starts_device},
       .plan = plan_app_change<Kind::install>,
       .run_in_client = run_app_install},
      {.name = "add-media",
       .words = {{"FILE..."}},
       .summary = "Add pictures or videos to the device's gallery",
       .traits = {Trait::sends_input},
       .plan = plan_add_media,
       .run_in_client = run_add_media},
      change_verb<Kind::uninstall>("uninstall", {{"APP"}}, "Remove it"),
      change_verb<Kind::clear>("clear", {{"APP"}}, "Delete its data"),
      change_verb<Kind::grant>("grant", {{"APP"}, {"PERMISSION"}},
                               "Give it, or a site, a permission such as camera, or all"),
      change_verb<Kind::revoke>("revoke", {{"APP"}, {"PERMISSION"}}, "Take a permission away"),
      change_verb<Kind::reset_permissions>("reset-permissions", {{"APP"}}, "Make it ask for each permission again"),
  };
}

const RegisterVerb app_verb([] {
  return Verb{.name = "app",
              .family = Family::app,
              .help_order = 2,
              .summary = "List, launch, stop, install or reset a phone's apps",
              .examples = {"app restart com.example.shop"},
              .options = answer_options(),
              .subverbs = app_subverbs()};
});

}  // namespace
}  // namespace tapsight
