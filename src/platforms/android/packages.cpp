#include "platforms/android/packages.hpp"

#include <re2/re2.h>

#include "platforms/native_apps.hpp"
#include "protocols/uiautomator/uiautomator.hpp"

namespace tapsight {
namespace {

constexpr std::string_view k_launcher_intent = "-a android.intent.action.MAIN -c android.intent.category.LAUNCHER";

/// This permission is an "app op", which `pm` cannot change.
constexpr std::string_view k_all_files_permission = "android.permission.MANAGE_EXTERNAL_STORAGE";

std::string all_files_command(const std::string& package, AppChange::Kind kind) {
  using Kind = AppChange::Kind;
  static const std::map<Kind, std::string> modes = {
      {Kind::grant, "allow"}, {Kind::revoke, "deny"}, {Kind::reset_permissions, "default"}};
  return fmt::format("appops set --uid {} MANAGE_EXTERNAL_STORAGE {}", package, modes.at(kind));
}

bool is_package_name(const std::string& text) {
  return RE2::FullMatch(text, R"([A-Za-z]\w*(\.\w+)*)");
}

Failure shell_error(std::string_view action, const ShellOutput& output, std::string hint) {
  // In a Java stack trace, only the line with the exception is useful.
  std::string cause;
  RE2::PartialMatch(output.out + "\n" + output.error, R"((?m)^(?:java\.[\w.]+: |Error: )(.*))", &cause);
  return fail(Code::open_failed,
              fmt::format("could not {}: {}", action, cause.empty() ? output.summary() : quote(cut(cause, 300))),
              std::move(hint));
}

/// Uninstalling deletes the app's data, so it is advised only where nothing else helps.
std::string install_hint(const std::string& failure) {
  if (RE2::PartialMatch(failure, "UPDATE_INCOMPATIBLE|VERSION_DOWNGRADE")) {
    return "the installed app has another signature or a later version; app uninstall makes room, and deletes its data";
  }
  if (RE2::PartialMatch(failure, "USER_RESTRICTED|ABORTED|VERIFICATION_FAILURE")) {
    return "the phone blocked it: allow installs over USB in its developer options, and accept its prompt";
  }
  return "it takes one whole APK that suits the device, and room for it";
}

/// The option of `am start` for an extra of this value's type.
const char* extra_option(const Json& value) {
  if (value.is_boolean()) {
    return "--ez";
  }
  if (value.is_string()) {
    return "--es";
  }
  if (value.is_number_float()) {
    return "--ef";
  }
  return value.is_number_integer() && std::abs(value.get<double>()) > INT32_MAX ? "--el" : "--ei";
}

}  // namespace

Result<ShellOutput> Packages::run_with_side_effects(const std::string& script, Millis timeout) const {
  return m_adb.shell(script, {timeout, &m_cancel, true});
}

Result<std::vector<std::string>> Packages::list(bool include_system) const {
  std::vector<std::string> names;
  // With no user named, the command fails on a phone with a profile that the shell may not read, such as Secure Folder.
  const ShellOutput output =
      TRY(m_adb.shell(fmt::format("pm list packages --user $(am get-current-user){}", include_system ? "" : " -3")));
  if (output.status != 0) {
    return shell_error("list the apps", output, "tapsight doctor");
  }
  for (const std::string& line : split(output.out, '\n')) {
    if (line.starts_with("package:")) {
      names.push_back(normalize_space(line.substr(line.find(':') + 1)));
    }
  }
  std::ranges::sort(names);
  return names;
}

Result<> Packages::check_installed(const std::string& package) const {
  if (is_package_name(package) && TRY(m_adb.shell("pm path " + package)).out.starts_with("package:")) {
    return {};
  }
  const std::vector<std::string> installed = TRY(list(true));
  const auto suffix_match = std::ranges::find_if(
      installed, [&](const std::string& name) { return fold_case(name).ends_with("." + fold_case(package)); });
  const std::string suggestion = suffix_match == installed.end() ? nearest_word(package, installed) : *suffix_match;
  return fail(Code::not_found, fmt::format("no app {} is installed", quote(cut(package, 100))),
              suggestion.empty() ? "name its package (tapsight app list), or a link with its scheme"
                                 : "did you mean " + escape(suggestion));
}

/// Avoids `resolve-activity`, which returns the system's chooser if an app has two launcher icons, as with LeakCanary.
Result<std::string> Packages::launcher_activity(const std::string& package) const {
  const std::string listed =
      TRY(m_adb.shell(fmt::format("cmd package query-activities --brief {} {}", k_launcher_intent, package))).out;
  for (const std::string& word : split(normalize_space(listed), ' ')) {
    if (word.starts_with(package + "/") && word.find("leakcanary") == std::string::npos) {
      return word;
    }
  }
  return fail(Code::open_failed, package + " has no launcher activity", "name one: PACKAGE/.ACTIVITY");
}

Result<std::string> Packages::open(const std::string& target, const Json& extras,
                                   const std::string& link_handler) const {
  if (target.starts_with("file:")) {
    return local_file_unsupported();
  }
  std::string intent = "-a android.intent.action.VIEW -d " + shell_quote(target);
  if (target.find(':') == std::string::npos) {
    const std::string package = split(target, '/')[0];
    TRY(check_installed(package));
    const std::string activity = target == package ? TRY(launcher_activity(package)) : target;
    // These are the launcher's flags, so a running app resumes where it was.
    intent = fmt::format("{} -f 0x10200000 -n {}", k_launcher_intent, shell_quote(activity));
  } else if (!link_handler.empty()) {
    TRY(check_installed(link_handler));
    intent += " -p " + link_handler;
  }
  for (const auto& [name, value] : extras.items()) {
    intent += fmt::format(" {} {} {}", extra_option(value), shell_quote(name),
                          shell_quote(value.is_string() ? as_text(value) : value.dump()));
  }
  const ShellOutput output = TRY(run_with_side_effects("am start -W " + intent));
  if (output.status != 0 ||
      RE2::PartialMatch(output.out + "\n" + output.error, "(?m)^(Error|Exception|Security exception)")) {
    return shell_error("open " + quote(cut(target, 200)), output,
                       "check that an installed app takes it: tapsight app list");
  }
  std::string package;
  RE2::PartialMatch(output.out, R"(Activity: ([\w.]+)/)", &package);
  return package;
}

Result<> Packages::request_kill(const std::string& package) const {
  TRY(check_installed(package));
  TRY(run_with_side_effects("am kill " + package));
  return {};
}

Result<> Packages::push_file(const Path& file, const std::string& device_path) const {
  return m_adb.push(device_path, [&](const auto& write) {
    return each_chunk(file, [&](std::string_view chunk) {
      return m_cancel.raised() ? Result<>(fail(Code::cancelled, "cancelled")) : write(chunk);
    });
  });
}

/// Android's media store takes both pictures and videos in the Pictures folder.
Result<> Packages::add_media(const Path& file) const {
  const std::string device_path = "/sdcard/Pictures/" + file.filename().string();
  TRY(push_file(file, device_path));
  const ShellOutput output =
      TRY(run_with_side_effects("am broadcast -a android.intent.action.MEDIA_SCANNER_SCAN_FILE -d " +
                                shell_quote("file://" + percent_encoded(device_path, "/._-"))));
  if (output.out.find("Broadcast completed") == std::string::npos) {
    return shell_error("add " + display_path(file) + " to the gallery", output, "the file is in /sdcard/Pictures");
  }
  return {};
}

Result<> Packages::install(const Path& file) const {
  const std::string device_path = fmt::format("/data/local/tmp/tapsight-{:016x}.apk", hash_text(file.string()));
  TRY(push_file(file, device_path));
  const ShellOutput output =
      TRY(run_with_side_effects(fmt::format("pm install -r -t {0}; rm -f {0}", device_path), 10min));
  return output.out.find("Success") != std::string::npos
             ? Result<>()
             : shell_error("install " + display_path(file), output, install_hint(output.out + output.error));
}

Result<std::map<std::string, Packages::Permission>> Packages::runtime_permissions(const std::string& package) const {
  static const RE2 state_row(R"(\s+([\w.]+): granted=(true|false)(?:, flags=\[(.*)\])?.*)");
  static const RE2 requested_row(R"(\s+(\w+\.[\w.]+)(?:: restricted=\w+)?\s*)");
  const std::string dump = TRY(m_adb.shell("dumpsys package " + package)).out;
  // A permission has a state only once it has been asked for, so the manifest's requests are read too.
  const std::string dangerous = normalize_space(TRY(m_adb.shell("pm list permissions -d -g")).out) + " ";
  std::map<std::string, Permission> permissions;
  std::string heading;
  for (const std::string& line : split(dump, '\n')) {
    std::string name;
    std::string granted;
    std::string flags;
    if (line.ends_with(':')) {
      heading = normalize_space(line);
    } else if (heading == "requested permissions:" && RE2::FullMatch(line, requested_row, &name) &&
               (name == k_all_files_permission || dangerous.find("permission:" + name + " ") != std::string::npos)) {
      permissions[name];
    } else if (heading == "runtime permissions:" && RE2::FullMatch(line, state_row, &name, &granted, &flags)) {
      permissions[name] = {granted == "true", flags};
    } else if (!permissions.empty() && heading == "runtime permissions:") {
      break;  // The other users' follow.
    }
  }
  std::erase_if(permissions, [](const auto& permission) {
    return RE2::PartialMatch(permission.second.flags, "SYSTEM_FIXED|POLICY_FIXED|APPLY_RESTRICTION");
  });
  return permissions;
}

/// `pm reset-permissions` is not used, since it affects every app. Skips permissions that the system has fixed.
Result<> Packages::change_all_permissions(const std::string& package, AppChange::Kind kind) const {
  const bool grants = kind == AppChange::Kind::grant;
  std::string script;
  for (const auto& [name, permission] : TRY(runtime_permissions(package))) {
    if (name == k_all_files_permission) {
      script += all_files_command(package, kind) + "; ";  // It fails before Android 11, which has no such permission.
    } else if (permission.is_granted != grants) {
      script += fmt::format("pm {} {} {}; ", grants ? "grant" : "revoke", package, name);
    }
    if (kind == AppChange::Kind::reset_permissions && RE2::PartialMatch(permission.flags, "USER_SET|USER_FIXED")) {
      script += fmt::format("pm clear-permission-flags {} {} user-set user-fixed; ", package, name);
    }
  }
  if (script.empty()) {
    return {};
  }
  const ShellOutput output = TRY(run_with_side_effects(script));
  for (const auto& [name, permission] : TRY(runtime_permissions(package))) {
    const bool is_denied_for_good =
        kind == AppChange::Kind::reset_permissions && permission.flags.find("USER_FIXED") != std::string::npos;
    if (name != k_all_files_permission && (permission.is_granted != grants || is_denied_for_good)) {
      return shell_error(fmt::format("{} {}", grants ? "grant" : "reset", name), output,
                         grants ? "some makers have a developer option that lets adb grant permissions"
                                : "app clear resets them too, with all of the app's data");
    }
  }
  return {};
}

Result<> Packages::change(const AppChange& change) const {
  using Kind = AppChange::Kind;
  if (change.kind == Kind::install) {
    return install(change.app);
  }
  TRY(check_installed(change.app));
  if (change.kind == Kind::reset_permissions || change.permission == "all") {
    return change_all_permissions(change.app, change.kind);
  }
  static const std::map<Kind, std::string> verbs = {{Kind::stop, "force-stop"},
                                                    {Kind::uninstall, "uninstall"},
                                                    {Kind::clear, "clear"},
                                                    {Kind::grant, "grant"},
                                                    {Kind::revoke, "revoke"}};
  const std::string& verb = verbs.at(change.kind);
  std::string command = fmt::format("{} {} {} ", change.kind == Kind::stop ? "am" : "pm", verb, change.app);
  const bool has_permission = change.kind == Kind::grant || change.kind == Kind::revoke;
  const std::string permission = full_permission_name(change.permission);
  if (has_permission) {
    command = permission == k_all_files_permission ? all_files_command(change.app, change.kind)
                                                   : command + shell_quote(permission);
  }
  const ShellOutput output = TRY(run_with_side_effects(command));
  if (output.status == 0 && !RE2::PartialMatch(output.out + output.error, "Fail|Exception|Error")) {
    return {};
  }
  if (has_permission) {
    return shell_error(verb + " " + escape(permission), output,
                       "it must be a runtime permission in the app's manifest");
  }
  return shell_error(verb + " " + change.app, output, "the device may protect this app");
}

}  // namespace tapsight
