#include <re2/re2.h>

#include "base/text.hpp"
#include "engine/conditions/overrides.hpp"
#include "platforms/registry.hpp"
#include "protocols/apk/apk.hpp"
#include "verbs/common/acting.hpp"
#include "verbs/common/install.hpp"

namespace tapsight {
namespace {

Result<Reply> run_open(Arguments& arguments, Host& host) {
  std::error_code ignored;
  if (!arguments.words.empty() && is_android_package_file(arguments.words[0])) {
    const Path file = TRY(prepare_install(arguments, host));
    arguments.words[0] = file_url(file);
  } else if (!arguments.words.empty() && std::filesystem::is_regular_file(arguments.words[0], ignored)) {
    arguments.words[0] = file_url(arguments.words[0]);
  } else if (!arguments.words.empty() && RE2::FullMatch(arguments.words[0], R"([/.].*|[\w -]+(?:/[^:]*)?\.html?)")) {
    return fail(Code::bad_input, "there is no file " + quote(arguments.words[0]), "give a page's file, or a URL");
  }
  // An app's id is a domain name backwards.
  static const RE2 app_id(R"((?:com|org|net|io|dev|edu)(?:\.[A-Za-z]\w*){2,}(?:/[\w.$]+)?)");
  static const RE2 host_name(R"([^/]*\.(?:com|org|net|test|local|localhost|internal|[a-z]{2})(?:/.*)?)");
  if (!arguments.words.empty() && RE2::FullMatch(arguments.words[0], app_id) &&
      !RE2::FullMatch(arguments.words[0], host_name) && TRY(host.chosen_device(arguments)) == k_built_in_device) {
    return fail(Code::no_device,
                quote(arguments.words[0]) + " looks like an app's id, and no phone or simulator is in use",
                "attach one (tapsight devices), or open its APK; for a site, begin with http://");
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

Result<> clear_data(Session& session, const std::string& address) {
  if (auto* browser = dynamic_cast<LocalBrowser*>(&session.device())) {
    return browser->clear_site(address, session.cancel());
  }
  Apps& apps = *TRY(ability<Apps>(session.device(), "clear an app's data", "start a new session"));
  if (address.find(':') != std::string::npos) {
    return fail(Code::unsupported, "a link does not say whose data to clear",
                "tapsight app clear APP, and then open the link");
  }
  return apps.delete_app_data(split(address, '/')[0], session.cancel());
}

/// Returns the app's package.
Result<std::string> install_apk(Session& session, const Path& file) {
  Apps& apps = *TRY(ability<Apps>(session.device(), "install an app", "add --device jvm"));
  std::string package = TRY(read_apk(file)).package;
  TRY(apps.change_app({AppChange::Kind::install, file}, session.cancel()));
  return package;
}

Result<Work> plan_open(Arguments& arguments) {
  const std::string address = TRY(arguments.require_word("a URL or an APP"));
  if (normalize_space(address).empty()) {
    return arguments.misuse("the URL or APP is empty");
  }
  const std::string downloads = arguments.text("--downloads");
  const std::string link_handler = arguments.text("--with");
  if (address.find(':') == std::string::npos) {
    TRY(arguments.refuse({"--with"}, "to anything but a link"));
  }
  return action(
      arguments,
      [address, downloads, link_handler, fresh = arguments.has("--fresh")](Session& session) -> Result<Reply> {
        const std::string target = address.starts_with("file:") && is_android_package_file(address)
                                       ? TRY(install_apk(session, path_of_file(address)))
                                       : address;
        if (!downloads.empty()) {
          TRY(TRY(ability<LocalBrowser>(session.device(), "download to this machine", "add --device web"))
                  ->download_to(downloads));
        }
        if (fresh) {
          TRY(clear_data(session, target));
        }
        if (!link_handler.empty()) {
          TRY(TRY(ability<Apps>(session.device(), "choose the app for a link", "leave out --with"))
                  ->open_next_link_with(link_handler));
        }
        TRY(session.open(target));
        notify_overrides(session);
        return Reply{};
      });
}

const RegisterVerb open_verb([] {
  return Verb{
      .name = "open",
      .family = Family::app,
      .help_order = 1,
      .words = {{"URL|APP|FILE.apk"}},
      .summary = "Open a page, a deep link or an app, and print its outline",
      .details =
          "With no device attached, this starts a built-in one: for a page, a local Chromium with a 402x874 touch "
          "screen;\n"
          "for an APK, Android on this machine's Java. An APK is installed first, and its app keeps its data.",
      .examples = {"open localhost:3000", "open com.example.shop"},
      .options = joined({{omitted_from_history({"--headed", "", "Show the built-in browser's window, when it starts"}),
                          {"--fresh", "", "Delete the app's data first, or the site's storage and all cookies"},
                          {"--with", "APP", "Give the link to this Android app, with no chooser"},
                          {"--downloads", "FOLDER", "Where the built-in browser puts its downloads from now on"}},
                         answer_options()}),
      .traits = {Trait::sends_input, Trait::opens_app, Trait::starts_device},
      .plan = plan_open,
      .run_in_client = run_open};
});

}  // namespace
}  // namespace tapsight
