#include "platforms/android/settings/app_files.hpp"

#include <random>

#include "base/text.hpp"

namespace tapsight {
namespace {

/// Lists the app's files, except `lib`, which the system owns, and the caches, which have their own SELinux labels.
constexpr std::string_view k_list_app_files = "ls -A | grep -vxE \"cache|code_cache|lib|.tapsight-.*\"";
constexpr int k_max_app_kilobytes = 50'000;

std::string run_as_command(const std::string& package, const std::string& script) {
  return fmt::format("run-as {} sh -c {}", shell_quote(package), shell_quote(script));
}

Result<std::string> run_app_script(const Adb& adb, const std::string& script, const Cancel& cancel) {
  ShellOutput output = TRY(adb.shell(script, {5min, &cancel}));
  if (output.status == 0) {
    return std::move(output.out);
  }
  output.out = output.error.empty() ? output.out : "";
  return output.summary().find("run-as:") != std::string::npos
             ? fail(Code::unsupported, "the app's files cannot be reached: " + output.summary(),
                    "install a debuggable build of it, or name it with --app")
             : fail(Code::bad_input, "the app's files were left as they were: " + output.summary(),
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
  const std::string archive = TRY(run_app_script(
      adb,
      run_as_command(package,
                     "tar cf - --exclude=./cache --exclude=./code_cache --exclude=./lib --exclude=./.tapsight-* ."),
      cancel));
  TRY(write_file(folder / "files.tar", archive));
  return SavedData{package, fmt::format("{} kB of the files of {}", rounded(kilobytes), escape(package)),
                   "keys in the Keystore, accounts, permissions or files in shared storage"};
}

Result<> load_app_files(const Adb& adb, const std::string& package, const Path& folder, const Cancel& cancel) {
  TRY(run_app_script(adb, run_as_command(package, "true"), cancel));
  // The name is random, since another app that knew it could read the file.
  std::random_device random;
  const std::string device_path =
      fmt::format("/data/local/tmp/tapsight-{:08x}{:08x}{:08x}.tar", random(), random(), random());
  TRY(adb.push(device_path, [&](const auto& write) { return each_chunk(folder / "files.tar", write); }));
  const std::string unpack =
      "rm -rf .tapsight-new; mkdir .tapsight-new && tar xf - -C .tapsight-new || "
      "{ rm -rf .tapsight-new; exit 1; }";
  const std::string swap = fmt::format(
      "trap '' HUP; {0} | while read -r name; do rm -rf \"./$name\"; done; cd .tapsight-new && "
      "{0} | while read -r name; do mv \"./$name\" .. || exit 1; done && cd .. && rm -rf .tapsight-new",
      k_list_app_files);
  TRY(run_app_script(
      adb,
      fmt::format("cat {0} | {1}; status=$?; rm -f {0}; [ $status = 0 ] && am force-stop {2} && {3}", device_path,
                  run_as_command(package, unpack), shell_quote(package), run_as_command(package, swap)),
      Cancel()));
  return {};
}

}  // namespace tapsight
