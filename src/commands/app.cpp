#include <fmt/ranges.h>

#include "base/text.hpp"
#include "commands/acting.hpp"
#include "commands/table.hpp"

namespace tapsight {
namespace {

Result<Reply> run_open(Arguments& arguments, Host& host) {
  std::error_code ignored;
  if (!arguments.words.empty() && std::filesystem::is_regular_file(arguments.words[0], ignored)) {
    arguments.words[0] = file_address(arguments.words[0]);
  } else if (!arguments.words.empty() && (arguments.words[0].starts_with('/') || arguments.words[0].starts_with('.'))) {
    return fail(Code::bad_input, "there is no file " + quote(arguments.words[0]), "give a page's file, or a URL");
  }
  if (arguments.has("--downloads")) {
    const Path folder = std::filesystem::absolute(arguments.text("--downloads"), ignored);
    if (folder.empty() ||
        (std::filesystem::exists(folder, ignored) && !std::filesystem::is_directory(folder, ignored))) {
      return fail(Code::bad_input, quote(arguments.text("--downloads")) + " is not a folder",
                  "give a folder, which need not exist yet");
    }
    arguments.options["--downloads"] = {folder};
  }
  return host.on_device(arguments);
}

Result<Work> plan_open(Arguments& arguments) {
  const std::string what = TRY(arguments.need_word("a URL or an APP"));
  if (squash(what).empty()) {
    return arguments.misuse("the URL or APP is empty");
  }
  return action(arguments, [what, downloads = arguments.text("--downloads")](Session& session) -> Result<Reply> {
    if (!downloads.empty()) {
      TRY(TRY(ability<Downloader>(session.device(), "download to this machine", "add --device web"))
              ->download_to(downloads));
    }
    TRY(session.open(what));
    return Reply{};
  });
}

const std::vector<std::string>& app_verbs() {
  // The first are in the order of AppChange::Kind.
  static const std::vector<std::string> verbs = {"stop",   "install", "uninstall", "clear", "grant",
                                                 "revoke", "launch",  "restart",   "list",  "current"};
  return verbs;
}

Result<Apps*> apps_of(Session& session) {
  return ability<Apps>(session.device(), "manage apps", "tapsight open URL");
}

Result<Reply> run_app(Arguments& arguments, Host& host) {
  std::vector<std::string>& words = arguments.words;
  if (words == std::vector<std::string>{"current"}) {
    return host.on_device({"app-state", {}, arguments.options});
  }
  if (std::error_code ignored; words.size() > 1 && words[0] == "install") {
    if (!std::filesystem::exists(words[1], ignored)) {
      return fail(Code::bad_input, "there is no file " + quote(words[1]), "give the app's built file");
    }
    words[1] = std::filesystem::absolute(words[1]);
  }
  return host.on_device(arguments);
}

Result<Reply> launch_app(Session& session, const std::string& app, bool restart, bool with_kit) {
  Apps& apps = *TRY(apps_of(session));
  KitLoader* loader = with_kit ? TRY(ability<KitLoader>(session.device(), "load the state kit into an app",
                                                        "build it in: tapsight help app-protocol"))
                               : nullptr;
  TRY(with_kit ? loader->prepare_kit(session.cancel()) : Result<>());
  TRY(restart || with_kit ? apps.change_app({AppChange::Kind::stop, split(app, '/')[0]}, session.cancel())
                          : Result<>());
  if (with_kit) {
    loader->load_kit_on_open();
  }
  TRY(session.open(app));
  return Reply{};
}

Result<Work> plan_app(Arguments& arguments) {
  const size_t index = TRY(arguments.need_choice("a VERB", app_verbs()));
  const std::string& verb = app_verbs()[index];
  TRY(verb == "list" ? Result<>() : arguments.refuse({"--all"}, "to anything but list"));
  TRY(verb == "launch" || verb == "restart" ? Result<>() : arguments.refuse({"--state"}, "to anything but launch"));
  if (verb == "list" || verb == "current") {
    return [all = arguments.has("--all")](Session& session) -> Result<Reply> {
      const std::vector<std::string> apps = TRY(TRY(apps_of(session))->installed_apps(all, session.cancel()));
      std::vector<std::string> lines;
      std::ranges::transform(apps, std::back_inserter(lines), escape);
      return Reply{
          apps.empty() ? "the user has installed no apps; try --all" : fmt::format("{}", fmt::join(lines, "\n")),
          {{"apps", apps}}};
    };
  }
  AppChange change{.app = TRY(arguments.need_word(verb == "install" ? "a FILE" : "an APP"))};
  if (verb == "launch" || verb == "restart") {
    return action(arguments, [app = change.app, restart = verb == "restart", kit = arguments.has("--state")](
                                 Session& session) { return launch_app(session, app, restart, kit); });
  }
  change.kind = static_cast<AppChange::Kind>(index);
  if (verb == "grant" || verb == "revoke") {
    change.permission = TRY(arguments.need_word("a PERMISSION"));
  }
  return [change, verb](Session& session) -> Result<Reply> {
    TRY(TRY(apps_of(session))->change_app(change, session.cancel()));
    return Reply{fmt::format("ok {} {}", verb, escape(change.permission.empty() ? change.app : change.permission))};
  };
}

}  // namespace

std::vector<Command> app_commands() {
  return {
      {.name = "open",
       .synopsis = "URL|APP",
       .summary = "Open a page, a deep link or an app, and print its outline",
       .details =
           "With no device attached, this starts the built-in one: a local Chromium with a 402x874 touch screen.",
       .options = joined({{{"--headed", "", "Show the built-in browser's window, when it starts"},
                           {"--downloads", "FOLDER", "Where the built-in browser puts its downloads from now on"}},
                          answer_options()}),
       .plan = plan_open,
       .local = run_open,
       .acts = true,
       .starts_device = true},
      {.name = "app",
       .synopsis = "VERB [APP]",
       .summary = "List, launch, stop, install or reset a phone's apps",
       .details = "  list, current\n  launch APP, restart APP    Print the outline once it is up\n  stop APP, "
                  "uninstall APP\n  clear APP                  Delete its data\n  install FILE               An .apk "
                  "or an .app\n  grant APP "
                  "PERMISSION, revoke APP PERMISSION    Such as camera",
       .options = joined({{{"--all", "", "List the system's apps too"},
                           {"--state", "", "Restart a simulator's app with the state kit in it"}},
                          answer_options()}),
       .plan = plan_app,
       .local = run_app,
       .answers =
           [](const Arguments& arguments) { return arguments.verb() != "list" && arguments.verb() != "current"; },
       .acts = true},
  };
}

}  // namespace tapsight
