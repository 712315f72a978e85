#include "platforms/android/packages.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr std::string_view k_launcher = "-a android.intent.action.MAIN -c android.intent.category.LAUNCHER";

bool is_package_name(const std::string& text) {
  return RE2::FullMatch(text, R"([A-Za-z]\w*(\.\w+)*)");
}

Failure refused(std::string_view action, const ShellOutput& output, std::string hint) {
  // In a Java stack trace, only the line with the exception is useful.
  std::string cause;
  RE2::PartialMatch(output.out + "\n" + output.error, R"((?m)^(?:java\.[\w.]+: |Error: )(.*))", &cause);
  return fail(Code::open_failed,
              fmt::format("could not {}: {}", action, cause.empty() ? output.said() : quote(cut(cause, 300))),
              std::move(hint));
}

}  // namespace

Result<ShellOutput> Packages::act(const std::string& script, Millis limit) const {
  return m_adb.shell(script, {limit, &m_cancel, true});
}

Result<std::vector<std::string>> Packages::list(bool system_too) const {
  std::vector<std::string> names;
  for (const std::string& line :
       split(TRY(m_adb.shell(system_too ? "pm list packages" : "pm list packages -3")).out, '\n')) {
    if (line.starts_with("package:")) {
      names.push_back(squash(line.substr(line.find(':') + 1)));
    }
  }
  std::ranges::sort(names);
  return names;
}

Result<> Packages::expect_installed(const std::string& package) const {
  if (is_package_name(package) && TRY(m_adb.shell("pm path " + package)).out.starts_with("package:")) {
    return {};
  }
  const std::vector<std::string> installed = TRY(list(true));
  const auto named = std::ranges::find_if(
      installed, [&](const std::string& name) { return fold(name).ends_with("." + fold(package)); });
  const std::string near = named == installed.end() ? nearest_word(package, installed) : *named;
  return fail(Code::not_found, fmt::format("no app {} is installed", quote(cut(package, 100))),
              near.empty() ? "name its package (tapsight app list), or a link with its scheme"
                           : "did you mean " + escape(near));
}

/// Resolving would give the system's chooser if the app has two launcher activities, as with LeakCanary.
Result<std::string> Packages::launcher_activity(const std::string& package) const {
  const std::string listed =
      TRY(m_adb.shell(fmt::format("cmd package query-activities --brief {} {}", k_launcher, package))).out;
  for (const std::string& word : split(squash(listed), ' ')) {
    if (word.starts_with(package + "/") && word.find("leakcanary") == std::string::npos) {
      return word;
    }
  }
  return fail(Code::open_failed, package + " has no launcher activity", "name one: PACKAGE/.ACTIVITY");
}

Result<std::string> Packages::open(const std::string& what, const Json& extras) const {
  if (what.starts_with("file:")) {
    return fail(Code::unsupported, "the device cannot see this machine's files", "serve it, or add --device web");
  }
  std::string intent = "-a android.intent.action.VIEW -d " + shell_word(what);
  if (what.find(':') == std::string::npos) {
    const std::string package = split(what, '/')[0];
    TRY(expect_installed(package));
    const std::string activity = what == package ? TRY(launcher_activity(package)) : what;
    // As the launcher does it, so that a running app comes back as it was.
    intent = fmt::format("{} -f 0x10200000 -n {}", k_launcher, shell_word(activity));
  }
  for (const auto& [name, value] : extras.items()) {
    const bool is_long = value.is_number_integer() && std::abs(value.get<double>()) > INT32_MAX;
    const char type = value.is_boolean()        ? 'z'
                      : value.is_string()       ? 's'
                      : value.is_number_float() ? 'f'
                      : is_long                 ? 'l'
                                                : 'i';
    intent += fmt::format(" --e{} {} {}", type, shell_word(name),
                          shell_word(value.is_string() ? as_text(value) : value.dump()));
  }
  const ShellOutput output = TRY(act("am start -W " + intent));
  if (output.status != 0 ||
      RE2::PartialMatch(output.out + "\n" + output.error, "(?m)^(Error|Exception|Security exception)")) {
    return refused("open " + quote(cut(what, 200)), output, "check that an installed app takes it: tapsight app list");
  }
  std::string package;
  RE2::PartialMatch(output.out, R"(Activity: ([\w.]+)/)", &package);
  return package;
}

Result<> Packages::install(const Path& file) const {
  const std::string copy = fmt::format("/data/local/tmp/tapsight-{:016x}.apk", hash_text(file.string()));
  TRY(m_adb.push(copy, [&](const auto& take) {
    return each_chunk(file, [&](std::string_view chunk) {
      return m_cancel.raised() ? Result<>(fail(Code::cancelled, "cancelled")) : take(chunk);
    });
  }));
  const ShellOutput output = TRY(act(fmt::format("pm install -r -t {0}; rm -f {0}", copy), 10min));
  return output.out.find("Success") != std::string::npos
             ? Result<>()
             : refused("install " + file_label(file), output,
                       "it takes one APK; if its signature has changed, uninstall the app first");
}

/// `pm reset-permissions` would do it to every app. Those that the system has fixed cannot be changed.
Result<> Packages::change_all_permissions(const std::string& package, AppChange::Kind kind) const {
  const bool grants = kind == AppChange::Kind::grant;
  static const RE2 runtime(R"(\s+([\w.]+): granted=(true|false), flags=\[(.*)\].*)");
  const std::string said = TRY(m_adb.shell("dumpsys package " + package)).out;
  std::string script;
  for (const std::string& line : split(said.substr(std::min(said.find("runtime permissions:"), said.size())), '\n')) {
    if (std::array<std::string, 3> part; RE2::FullMatch(line, runtime, part.data(), &part[1], &part[2]) &&
                                         !RE2::PartialMatch(part[2], "SYSTEM_FIXED|POLICY_FIXED")) {
      // A restricted permission cannot be granted, which must not keep the others from it.
      script += grants              ? fmt::format("pm grant {} {}; ", package, part[0])
                : part[1] == "true" ? fmt::format("pm revoke {} {} && ", package, part[0])
                                    : "";
      script += kind == AppChange::Kind::reset_permissions && RE2::PartialMatch(part[2], "USER_SET|USER_FIXED")
                    ? fmt::format("pm clear-permission-flags {} {} user-set user-fixed && ", package, part[0])
                    : "";
    }
  }
  const ShellOutput output = TRY(act(script + "true"));
  return output.status == 0 ? Result<>()
                            : refused("reset the permissions of " + package, output,
                                      "app clear resets them too, with all of the app's data");
}

Result<> Packages::change(const AppChange& change) const {
  using Kind = AppChange::Kind;
  if (change.kind == Kind::install) {
    return install(change.app);
  }
  TRY(expect_installed(change.app));
  if (change.kind == Kind::reset_permissions || change.permission == "all") {
    return change_all_permissions(change.app, change.kind);
  }
  std::string permission = change.permission;
  if (permission.find('.') == std::string::npos) {
    std::ranges::transform(permission, permission.begin(),
                           [](unsigned char c) { return c == '-' ? '_' : std::toupper(c); });
    permission.insert(0, "android.permission.");
  }
  const bool permits = change.kind == Kind::grant || change.kind == Kind::revoke;
  const std::string verb = change.kind == Kind::stop        ? "force-stop"
                           : change.kind == Kind::uninstall ? "uninstall"
                           : change.kind == Kind::clear     ? "clear"
                           : change.kind == Kind::grant     ? "grant"
                                                            : "revoke";
  const ShellOutput output = TRY(act(fmt::format("{} {} {} {}", change.kind == Kind::stop ? "am" : "pm", verb,
                                                 change.app, permits ? shell_word(permission) : "")));
  if (output.status != 0 || RE2::PartialMatch(output.out + output.error, "Fail|Exception|Error")) {
    return refused(
        fmt::format("{} {}", verb, permits ? escape(permission) : change.app), output,
        permits ? "it must be a runtime permission in the app's manifest" : "the device may protect this app");
  }
  return {};
}

}  // namespace tapsight
