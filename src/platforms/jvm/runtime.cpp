#include "platforms/jvm/runtime.hpp"

#include <re2/re2.h>

#include <csignal>

#include "base/os/install_command.hpp"
#include "base/os/state_folders.hpp"
#include "base/os/subprocess.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr int k_min_java_version = 17;

std::vector<std::string> java_candidates(const Environment& environment) {
  const std::string java_home = value_in(environment, "JAVA_HOME");
  return {java_home.empty() ? "java" : java_home + "/bin/java",
          "java",
          "/Applications/Android Studio.app/Contents/jbr/Contents/Home/bin/java",
          "/opt/android-studio/jbr/bin/java",
          value_in(environment, "HOME") + "/android-studio/jbr/bin/java",
          "/opt/homebrew/opt/openjdk/bin/java",
          "/usr/local/opt/openjdk/bin/java"};
}

/// Asks the program itself, which may be a version manager's script. The version is 0 if it does not answer.
JavaInstall inspect_java(const Path& program) {
  const std::string settings =
      run_process({program, "-XX:TieredStopAtLevel=1", "-XshowSettings:properties", "-version"}, {}, "", after(30s),
                  Cancel())
          .value_or(ProcessResult())
          .error;
  JavaInstall java;
  std::string home;
  RE2::PartialMatch(settings, R"(java\.home = (.*))", &home);
  RE2::PartialMatch(settings, R"(java\.specification\.version = (?:1\.)?(\d+))", &java.version);
  java.home = home;
  return java;
}

/// Keeps the newest of the others, so that two versions of tapsight can be used in turn.
void remove_old_runtimes(const Path& current) {
  std::multimap<std::filesystem::file_time_type, Path> others;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(current.parent_path(), ignored)) {
    if (entry.path().filename().string().starts_with("runtime-") && entry.path() != current) {
      others.emplace(entry.last_write_time(ignored), entry.path());
    }
  }
  for (; others.size() > 1; others.erase(others.begin())) {
    remove_path(others.begin()->second);
  }
}

Result<> run_installer(const JavaInstall& java, const Path& folder, const Fd& lock,
                       const std::function<void(std::string_view)>& progress, const Cancel& cancel) {
  Pipe output = TRY(make_pipe());
  // The installer holds the lock too, in case it outlives this process.
  const pid_t child =
      TRY(spawn({{java.program(), "-Duser.home=" + environment_value("HOME"), "-cp", folder / "device.jar",
                  "dev.tapsight.jvm.install.Installer", folder.parent_path() / "jars", folder},
                 {-1, output.write.get(), output.write.get(), lock.get()}}));
  output.write.close();
  MessageReader reader('\n', size_t{1} << 20U);
  std::string last_line;
  for (std::string line; reader.read(output.read.get(), line, after(1h), &cancel) == Io::done; last_line = line) {
    progress(line);
  }
  if (!wait_for_exit(child, after(cancel.raised() ? 0s : 5s))) {
    kill(-child, SIGKILL);
    wait_for_exit(child, after(1s));
  }
  if (is_runtime_installed(folder)) {
    return {};
  }
  if (cancel.raised()) {
    return fail(Code::cancelled, "cancelled; the download resumes next time");
  }
  return fail(Code::device_unavailable,
              "the built-in Android device could not be set up: " + escape(cut(last_line, 400)),
              "run it again to resume; a mirror goes in ~/.m2/settings.xml or TAPSIGHT_MAVEN_MIRROR");
}

}  // namespace

Result<JavaInstall> find_java(const Environment& environment) {
  std::string found_older;
  for (const std::string& name : java_candidates(environment)) {
    const std::optional<Path> program = find_program(name, value_in(environment, "PATH"));
    JavaInstall java = program ? inspect_java(*program) : JavaInstall();
    if (java.version >= k_min_java_version) {
      return java;
    }
    found_older = java.version > 0 ? fmt::format(", and {} is {}", display_path(java.home), java.version) : found_older;
  }
  return fail(Code::no_device, "the built-in Android device needs Java 17 or later" + found_older,
              install_command(HelperProgram::java));
}

Result<Path> jvm_runtime_folder(const Environment& environment) {
  if (device_jar().empty()) {
    return fail(Code::unsupported, "this tapsight was built without a JDK, so it has no built-in Android device",
                "attach a device, or install a released package");
  }
  return TRY(user_cache_folder(environment)) / "jvm" / fmt::format("runtime-{:016x}", hash_text(device_jar()));
}

bool is_runtime_installed(const Path& folder) {
  std::error_code ignored;
  const std::vector<std::string> jars = split(read_file(folder / "classpath", size_t{1} << 16U).value_or(""), ':');
  return !jars.empty() &&
         std::ranges::all_of(jars, [&](const std::string& jar) { return std::filesystem::exists(jar, ignored); });
}

Result<Path> install_jvm_runtime(const Environment& environment, const std::function<void(std::string_view)>& progress,
                                 const Cancel& cancel) {
  Path folder = TRY(jvm_runtime_folder(environment));
  if (is_runtime_installed(folder)) {
    return folder;
  }
  const JavaInstall java = TRY(find_java(environment));
  std::error_code error;
  std::filesystem::create_directories(folder.parent_path() / "jars", error);
  const Path lock_path = folder.parent_path() / "install.lock";
  if (error || !open_file(lock_path, O_RDWR | O_CREAT)) {
    return fail_errno("write to " + display_path(folder.parent_path()), error ? error.value() : errno);
  }
  Fd lock = try_lock_file(lock_path);
  for (; !lock; lock = try_lock_file(lock_path)) {
    progress("Waiting for another tapsight to set up Android");
    TRY(cancel.sleep(200ms));
  }
  if (!is_runtime_installed(folder)) {
    remove_path(folder);
    remove_old_runtimes(folder);
    std::filesystem::create_directory(folder, error);
    TRY(write_file(folder / "device.jar", device_jar()));
    TRY(run_installer(java, folder, lock, progress, cancel));
  }
  return folder;
}

}  // namespace tapsight
