#include "platforms/android/settings/app_files.hpp"

#include <random>

#include "base/text.hpp"

namespace tapsight {
namespace {

/// The system owns the link to the libraries, and labels the caches.
constexpr std::string_view k_list_own_files = "ls -A | grep -vxE \"cache|code_cache|lib|.tapsight-.*\"";
constexpr int k_most_kilobytes = 50'000;

std::string as_app(const std::string& package, const std::string& script) {
  return fmt::format("run-as {} sh -c {}", shell_word(package), shell_word(script));
}

Result<std::string> run_as_app(const Adb& adb, const std::string& script, const Cancel& cancel) {
  ShellOutput output = TRY(adb.shell(script, {5min, &cancel}));
  if (output.status == 0) {
    return std::move(output.out);
  }
  output.out = output.error.empty() ? output.out : "";
  return output.said().find("run-as:") != std::string::npos
             ? fail(Code::unsupported, "the app's files cannot be reached: " + output.said(),
                    "install a debuggable build of it, or name it with --app")
             : fail(Code::bad_input, "the app's files were left as they were: " + output.said(),
                    "check that the device has room, or save the checkpoint again");
}

}  // namespace

Result<SavedData> save_app_files(const Adb& adb, const std::string& package, const Path& folder, const Cancel& cancel) {
  const std::string sizes = TRY(run_as_app(
      adb, as_app(package, fmt::format("{} | while read -r name; do du -sk \"./$name\"; done", k_list_own_files)),
      cancel));
  double kilobytes = 0;
  for (const std::string& line : split(sizes, '\n')) {
    kilobytes += parse_number(split(line, '\t')[0]).value_or(0);
  }
  if (kilobytes > k_most_kilobytes) {
    return fail(Code::unsupported, "the app keeps more than 50 MB, outside its caches",
                "save a checkpoint with less data");
  }
  const std::string archive = TRY(run_as_app(
      adb,
      as_app(package, "tar cf - --exclude=./cache --exclude=./code_cache --exclude=./lib --exclude=./.tapsight-* ."),
      cancel));
  TRY(write_file(folder / "files.tar", archive));
  return SavedData{package, fmt::format("{} kB of the files of {}", rounded(kilobytes), escape(package)),
                   "keys in the Keystore, accounts, permissions or files in shared storage"};
}

Result<> load_app_files(const Adb& adb, const std::string& package, const Path& folder, const Cancel& cancel) {
  TRY(run_as_app(adb, as_app(package, "true"), cancel));
  // Other apps may read a file in that folder, but only if they know its name.
  std::random_device random;
  const std::string copy = fmt::format("/data/local/tmp/tapsight-{:08x}{:08x}{:08x}.tar", random(), random(), random());
  TRY(adb.push(copy, [&](const auto& take) { return each_chunk(folder / "files.tar", take); }));
  const std::string unpack =
      "rm -rf .tapsight-new; mkdir .tapsight-new && tar xf - -C .tapsight-new || "
      "{ rm -rf .tapsight-new; exit 1; }";
  const std::string swap = fmt::format(
      "trap '' HUP; {0} | while read -r name; do rm -rf \"./$name\"; done; cd .tapsight-new && "
      "{0} | while read -r name; do mv \"./$name\" .. || exit 1; done && cd .. && rm -rf .tapsight-new",
      k_list_own_files);
  TRY(run_as_app(adb,
                 fmt::format("cat {0} | {1}; status=$?; rm -f {0}; [ $status = 0 ] && am force-stop {2} && {3}", copy,
                             as_app(package, unpack), shell_word(package), as_app(package, swap)),
                 Cancel()));
  return {};
}

}  // namespace tapsight
