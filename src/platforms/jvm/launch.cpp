#include "platforms/jvm/launch.hpp"

#include "base/text.hpp"

namespace tapsight {
namespace {

// A dex file has none of the type information that the verifier wants, and R8 writes code that only Android accepts.
// The quick compiler and the serial collector start soonest.
constexpr std::string_view k_jvm_options =
    "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -XX:TieredStopAtLevel=1 -XX:+UseSerialGC "
    "-XX:ReservedCodeCacheSize=256m -Xms128m -Xmx768m -Xss8m -XX:-UsePerfData -XX:-CreateCoredumpOnCrash "
    "-XX:+ErrorFileToStderr -Dfile.encoding=UTF-8 -Djava.awt.headless=true --enable-native-access=ALL-UNNAMED";

/// The parts of Java that Android's code reaches into.
constexpr std::string_view k_opened_packages =
    "java.lang java.lang.reflect java.io java.net java.nio java.security java.text java.util java.util.concurrent "
    "jdk.internal.access sun.net.www.protocol.https";

constexpr std::string_view k_system_libraries = "/lib /lib64 /usr/lib /usr/lib64 /nix/store";

/// For the limits of memory and processors, names, certificates and time zones.
constexpr std::string_view k_system_files =
    "/dev/random /dev/urandom /proc/cgroups /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu "
    "/sys/fs/cgroup /etc/ld.so.cache /etc/hosts /etc/host.conf /etc/gai.conf /etc/nsswitch.conf /etc/resolv.conf "
    "/etc/ssl/certs /etc/pki/ca-trust /etc/crypto-policies /usr/share/crypto-policies /usr/share/zoneinfo";

void add_paths(std::vector<Path>& paths, std::string_view list) {
  std::ranges::copy(split(list, ' '), std::back_inserter(paths));
}

}  // namespace

Result<Launch> jvm_launch(const JvmFolders& folders) {
  const Path temporary = folders.app / "data/tmp";
  remove_path(temporary);
  for (const Path& folder : {temporary, folders.class_cache()}) {
    if (std::error_code error; !std::filesystem::create_directories(folder, error) && error) {
      return fail_errno("create " + display_path(folder), error.value());
    }
  }
  Launch launch{split(k_jvm_options, ' ')};
  launch.arguments.insert(launch.arguments.begin(), folders.java.program());
  for (const std::string& package : split(k_opened_packages, ' ')) {
    launch.arguments.push_back(fmt::format("--add-opens=java.base/{}=ALL-UNNAMED", package));
  }
  launch.arguments.insert(launch.arguments.end(),
                          {"-Djava.io.tmpdir=" + temporary.string(), "-Duser.home=" + temporary.string(), "-cp",
                           TRY(read_file(folders.runtime / "classpath", size_t{1} << 16U)), "dev.tapsight.jvm.Main",
                           folders.runtime, folders.app, folders.class_cache()});
  for (const auto& [name, value] : current_environment()) {
    launch.environment[name] = "";
  }
  launch.environment["LC_ALL"] = "C.UTF-8";  // Java encodes the names of files by the locale.
  return launch;
}

AllowedPaths jvm_paths(const JvmFolders& folders) {
  const Path& home = folders.java.home;
  AllowedPaths allowed{{home},
                       {folders.runtime.parent_path() / "jars", folders.app},
                       {folders.app / "data", folders.class_cache(), "/dev/null"}};
  add_paths(allowed.programs, k_system_libraries);
  add_paths(allowed.readable, k_system_files);
  if (home.filename() == "jvm") {  // Conda keeps Java's libraries beside it.
    allowed.readable.push_back(home.parent_path());
  }
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folders.runtime, ignored)) {
    if (entry.path() != folders.class_cache().parent_path()) {
      allowed.readable.push_back(entry.path());
    }
  }
  // A distribution's Java has links to its settings and certificates in /etc.
  for (const char* name : {"conf", "lib"}) {
    allowed.readable.push_back(home / name);
    for (const auto& entry : std::filesystem::recursive_directory_iterator(
             home / name, std::filesystem::directory_options::skip_permission_denied, ignored)) {
      if (entry.is_symlink(ignored)) {
        allowed.readable.push_back(entry.path());
      }
    }
  }
  return allowed;
}

}  // namespace tapsight
