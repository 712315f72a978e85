
#include "base/text.hpp"
#include "engine/conditions/overrides.hpp"
#include "verbs/common/acting.hpp"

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

Result<Reply> run_app_current(Arguments& arguments, Host& host) {
  std::erase_if(arguments.options,
                [](const auto& given) { return option_named(common_options(), given.first) == nullptr; });
  return run_verb({"app-state", {}, arguments.options}, host);
}

Result<Reply> run_app_install(Arguments& arguments, Host& host) {
  if (std::error_code ignored; !arguments.words.empty()) {
    if (!std::filesystem::exists(arguments.words[0], ignored)) {
      return fail(Code::bad_input, "there is no file " + quote(arguments.words[0]), "give the app's built file");
    }
    arguments.words[0] = std::filesystem::absolute(arguments.words[0]);
  }
  return host.on_device(arguments);
}

Result<Reply> launch_app(Session& session, const std::string& app, bool restart, bool with_kit, const Json& passed) {
  Apps& apps = *TRY(apps_of(session));
  LaunchArguments* taker = passed.empty() ? nullptr
                                          : TRY(ability<LaunchArguments>(session.device(), "pass arguments to an app",
                                                                         "put them in the session's capabilities"));
  KitLoader* loader = with_kit ? TRY(ability<KitLoader>(session.device(), "load the state kit into an app",
                                                        "build it in: tapsight help app-protocol"))
                               : nullptr;
  TRY(with_kit ? loader->prepare_kit(session.cancel()) : Result<>());
  TRY(restart || with_kit ? apps.change_app({AppChange::Kind::stop, split(app, '/')[0]}, session.cancel())
                          : Result<>());
  if (with_kit) {
    loader->load_kit_on_open();
  }
  if (taker != nullptr) {
    taker->pass_on_open(passed);
  }
  TRY(session.open(app));
  notify_overrides(session);
  return Reply{};
}

Result<Work> plan_app_launch(Arguments& arguments) {
  Json passed = Json::object();
  for (const std::string& pair : arguments.texts("--arg")) {
    const size_t equals = pair.find('=');
    if (equals == std::string::npos || equals == 0) {
      return arguments.misuse("--arg takes NAME=VALUE");
    }
    const Json typed = parse_shallow_json(pair.substr(equals + 1), 1);
    passed[pair.substr(0, equals)] =
        typed.is_boolean() || typed.is_number() || typed.is_string() ? typed : Json(pair.substr(equals + 1));
  }
  return action(arguments, [app = TRY(arguments.need_word("an APP")), restart = arguments.verb->name == "restart",
                            kit = arguments.has("--state"),
                            passed](Session& session) { return launch_app(session, app, restart, kit, passed); });
}

template <AppChange::Kind Kind>
Result<Work> plan_app_change(Arguments& arguments) {
  AppChange change{Kind, TRY(arguments.need_word(Kind == AppChange::Kind::install ? "a FILE" : "an APP"))};
  if (arguments.verb->words.size() > 1) {
    change.permission = TRY(arguments.need_word("a PERMISSION"));
  }
  return [change, name = arguments.verb->name](Session& session) -> Result<Reply> {
    TRY(TRY(apps_of(session))->change_app(change, session.cancel()));
    return Reply{fmt::format("ok {} {}", name, escape(change.permission.empty() ? change.app : change.permission))};
  };
}

std::vector<Verb> app_subverbs() {
  using Kind = AppChange::Kind;
  const std::vector<Word> app = {{"APP"}};
  const std::vector<Word> permission = {{"APP"}, {"PERMISSION"}};
  const std::vector<Trait> changes = {Trait::sends_input};
  const std::vector<Trait> opens = {Trait::sends_input, Trait::opens_app};
  const Options kit = {
      {"--state", "", "Start a simulator's app afresh, with the state kit in it"},
      repeated({"--arg", "NAME=VALUE",
                "An intent's extra, or a launch argument on iOS; true, false and numbers keep their type"})};
  return {
      {.name = "list",
       .summary = "The apps that the user has installed",
       .options = {{"--all", "", "The system's apps too"}},
       .plan = plan_app_list},
      {.name = "current",
       .summary = "The app in front, as app-state prints it",
       .options = {unlisted({"--all", "", "No effect"}), unlisted({"--state", "", "No effect"})},
       .local = run_app_current},
      {.name = "launch",
       .words = app,
       .summary = "Start it, and print its outline",
       .options = kit,
       .traits = opens,
       .plan = plan_app_launch},
      {.name = "restart",
       .words = app,
       .summary = "Stop it, and launch it",
       .options = kit,
       .traits = opens,
       .plan = plan_app_launch},
      {.name = "stop", .words = app, .summary = "End it", .traits = changes, .plan = plan_app_change<Kind::stop>},
      {.name = "install",
       .words = {{"FILE"}},
       .summary = "Install an .apk or an .app",
       .traits = changes,
       .plan = plan_app_change<Kind::install>,
       .local = run_app_install},
      {.name = "uninstall",
       .words = app,
       .summary = "Remove it",
       .traits = changes,
       .plan = plan_app_change<Kind::uninstall>},
      {.name = "clear",
       .words = app,
       .summary = "Delete its data",
       .traits = changes,
       .plan = plan_app_change<Kind::clear>},
      {.name = "grant",
       .words = permission,
       .summary = "Give it a permission, such as camera, or all",
       .traits = changes,
       .plan = plan_app_change<Kind::grant>},
      {.name = "revoke",
       .words = permission,
       .summary = "Take one away",
       .traits = changes,
       .plan = plan_app_change<Kind::revoke>},
      {.name = "reset-permissions",
       .words = app,
       .summary = "Have it ask for each again",
       .traits = changes,
       .plan = plan_app_change<Kind::reset_permissions>},
  };
}

const RegisterVerb app_verb([] {
  return Verb{.name = "app",
              .family = Family::app,
              .rank = 2,
              .summary = "List, launch, stop, install or reset a phone's apps",
              .examples = {"app restart com.example.shop"},
              .options = answer_options(),
              .subverbs = app_subverbs()};
});

}  // namespace
}  // namespace tapsight
