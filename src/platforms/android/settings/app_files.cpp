#include "platforms/android/settings/app_files.hpp"

#include <re2/re2.h>

#include <random>

#include "base/text.hpp"

namespace tapsight {
namespace {

/// Lists the app's files, except `lib`, which the system owns, and the caches, which have their own SELinux labels.
constexpr std::string_view k_list_app_files = "ls -A | grep -vxE \"cache|code_cache|lib|.tapsight-.*\"";
constexpr int k_max_app_kilobytes = 50'000;

/// Android's tar fails on a socket, so each is excluded by a pattern that matches only its own path.
constexpr const char* k_archive_app_files = R"sh(set -f; IFS='
'
tar cf - --exclude=./cache --exclude=./code_cache --exclude=./lib --exclude=./.tapsight-* \
  $(find . -type s 2>/dev/null | sed -e 's/[][*?\\]/\\&/g' -e 's/^/--exclude=/') .)sh";

/// The shell's version of `FolderSwap`, whose folders have the same names and meanings. A swap goes on if the
/// connection breaks, so a roll-back first waits for the process that wrote its id in `pid`.
constexpr std::string_view k_swap_functions = R"sh(work=.tapsight-swap
move_entries() { (cd "$1" && app_files) | while read -r name; do rm -rf "$2/$name"; mv "$1/$name" "$2/" || exit 1; done; }
finish() { rm -rf .tapsight-gone; [ ! -d $work ] || { sync; mv $work .tapsight-gone && rm -rf .tapsight-gone; }; }
roll_back() {
  if [ -d $work/old ]; then move_entries . $work/new && mv $work/old $work/moving || return 1; fi
  if [ -d $work/moving ]; then move_entries $work/moving . || return 1; fi
  finish
}
swap() {
  trap '' HUP
  echo $$ >$work/pid && mkdir $work/moving && move_entries . $work/moving && mv $work/moving $work/old &&
    move_entries $work/new . && finish
}
await_swap() {
  tries=0
  while [ $tries -lt 100 ] && kill -0 "$(cat $work/pid 2>/dev/null)" 2>/dev/null; do sleep 0.1; tries=$((tries + 1)); done
}
)sh";

/// The file names and keys of the libraries that encrypt preferences with a key in the Keystore.
constexpr const char* k_encrypted_stores =
    "__androidx_security_crypto_|FlutterSecure(Key)?Storage|shared_prefs/SecureStore[.]xml|RN_KEYCHAIN";

std::string run_as_command(const std::string& package, const std::string& script) {
  return fmt::format("run-as {} sh -c {}", shell_quote(package), shell_quote(script));
}

std::string swap_command(const std::string& package, std::string_view script) {
  return run_as_command(package,
                        fmt::format("app_files() {{ {}; }}\n{}{}", k_list_app_files, k_swap_functions, script));
}

Result<std::string> run_app_script(const Adb& adb, const std::string& script, const Cancel& cancel,
                                   bool has_effects = false) {
  ShellOutput output = TRY(adb.shell(script, {5min, &cancel, has_effects}));
  if (output.status == 0) {
    return std::move(output.out);
  }
  output.out = output.error.empty() ? output.out : "";
  return output.summary().find("run-as:") != std::string::npos
             ? fail(Code::unsupported, "the app's files cannot be reached: " + output.summary(),
                    "install a debuggable build of it, or name it with --app")
             : fail(Code::bad_input, "a command on the app's files failed: " + output.summary(),
                    "check that the device has room, or save the checkpoint again");
}

}  // namespace

Result<SavedData> save_app_files(const Adb& adb, const std::string& package, const Path& folder, const Cancel& cancel) {
  const std::string sizes = TRY(run_app_script(
      adb,
      run_as_command(package, fmt::format("{} | while read -r name; do du -sk \"./$name\"; done", k_list_app_files)),
      cancel));
  double kilobytes = 0;
  for (const std::string& line : split(sizes, '\n')) {
    kilobytes += parse_number(split(line, '\t')[0]).value_or(0);
  }
  if (kilobytes > k_max_app_kilobytes) {
    return fail(Code::unsupported, "the app keeps more than 50 MB, outside its caches",
                "save a checkpoint with less data");
  }
  const std::string archive = TRY(run_app_script(adb, run_as_command(package, k_archive_app_files), cancel));
  TRY(write_file(folder / "files.tar", archive));
  SavedData saved{package, fmt::format("{} kB of the files of {}", rounded(kilobytes), escape(package)),
                  "keys in the Keystore, accounts, permissions, or files in shared or device-protected storage"};
  if (RE2::PartialMatch(archive, RE2(k_encrypted_stores, RE2::Latin1))) {
    saved.left_out += "; its encrypted preferences work only on this device, until app clear or app uninstall";
  }
  return saved;
}

Result<bool> can_reach_app_files(const Adb& adb, const std::string& package, const Cancel& cancel) {
  return TRY(adb.shell(run_as_command(package, "true"), {.cancel = &cancel})).status == 0;
}

Result<> load_app_files(const Adb& adb, const std::string& package, const Path& folder, const Cancel& cancel) {
  TRY(run_app_script(adb, run_as_command(package, "true"), cancel));
  // The name is random, since another app that knew it could read the file.
  std::random_device random;
  const std::string device_path =
      fmt::format("/data/local/tmp/tapsight-{:08x}{:08x}{:08x}.tar", random(), random(), random());
  TRY(adb.push(device_path, [&](const auto& write) { return each_chunk(folder / "files.tar", write); }));
  TRY(run_app_script(adb,
                     fmt::format("cat {0} | {1}; status=$?; rm -f {0}; exit $status", device_path,
                                 swap_command(package, "roll_back && mkdir -p $work/new && tar xf - -C $work/new")),
                     cancel));
  TRY(run_app_script(adb, fmt::format("am force-stop {} && {}", shell_quote(package), swap_command(package, "swap")),
                     Cancel(), true));
  return {};
}

Result<> roll_back_app_files(const Adb& adb, const std::string& package) {
  const Cancel never;
  TRY(adb.shell("rm -f /data/local/tmp/tapsight-*.tar"));
  if (!TRY(can_reach_app_files(adb, package, never))) {
    return {};
  }
  // The app is stopped only if its files have been touched.
  TRY(run_app_script(adb,
                     fmt::format("{} && am force-stop {}; {}",
                                 swap_command(package, "await_swap; [ -d $work/moving ] || [ -d $work/old ]"),
                                 shell_quote(package), swap_command(package, "roll_back")),
                     never));
  return {};
}

Result<> delete_app_files(const Adb& adb, const std::string& package, const Cancel& cancel) {
  const std::string remove_files = fmt::format(
      R"({} | while read -r name; do rm -rf "./$name" || exit 1; done && rm -rf .tapsight-* cache/* cache/.[!.]* code_cache/*)",
      k_list_app_files);
  // An app may also have files for use before the first unlock, and a folder in shared storage.
  const std::string remove_protected_files = fmt::format(
      R"(cd "/data/user_de/$(($(id -u) / 100000))/"{} 2>/dev/null || exit 0; {})", shell_quote(package), remove_files);
  TRY(run_app_script(adb,
                     fmt::format("am force-stop {0} && {1} && {2} && {{ rm -rf /sdcard/Android/data/{0}/*; true; }}",
                                 shell_quote(package), run_as_command(package, remove_files),
                                 run_as_command(package, remove_protected_files)),
                     cancel, true));
  return {};
}

}  // namespace tapsight
