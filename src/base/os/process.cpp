#include "base/os/process.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "base/text.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it.

namespace tapsight {
namespace {

constexpr int k_descriptor_margin = 512;

/// The open descriptors. They are listed because the descriptor limit can be in the billions in a container.
std::vector<int> open_descriptors() {
  std::vector<int> open;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/dev/fd", ignored)) {
    open.push_back(static_cast<int>(parse_number(entry.path().filename().string()).value_or(-1)));
  }
  return open;
}

std::vector<char*> c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) {
    pointers.push_back(text.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const Environment& overrides) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (!overrides.contains(std::string(variable.substr(0, variable.find('='))))) {
      variables.emplace_back(variable);
    }
  }
  for (const auto& [name, value] : overrides) {
    if (!value.empty()) {
      variables.push_back(fmt::format("{}={}", name, value));
    }
  }
  return variables;
}

bool is_executable(const Path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

}  // namespace

Environment current_environment() {
  Environment variables;
  for (const std::string& variable : environment_with({})) {
    variables[variable.substr(0, variable.find('='))] = variable.substr(variable.find('=') + 1);
  }
  return variables;
}

std::string environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Result<pid_t> fork_detached(const std::vector<int>& descriptors, const std::function<int()>& run) {
  // The descriptors are first copied above their targets, so that no `dup2` overwrites the source of a later one.
  const int count = static_cast<int>(descriptors.size());
  Fd null = open_file("/dev/null", O_RDWR);
  std::vector<Fd> copies;
  copies.reserve(descriptors.size());
  for (const int fd : descriptors) {
    copies.emplace_back(fcntl(fd < 0 ? null.get() : fd, F_DUPFD_CLOEXEC, count));
  }
  null.close();
  // The child closes all below `end`. The margin is for descriptors that other threads open before the fork.
  const std::vector<int> open = open_descriptors();
  const int end = (open.empty() ? 0 : std::ranges::max(open)) + k_descriptor_margin;
  const pid_t child = fork();
  if (child != 0) {
    return child > 0 ? Result<pid_t>(child) : fail_errno("start a process", errno);
  }
  setsid();
  std::ignore = chdir("/");
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (int number = 1; number < NSIG; ++number) {
    std::ignore = std::signal(number, SIG_DFL);
  }
  for (int fd = 0; fd < count; ++fd) {
    dup2(copies[fd].get(), fd);
  }
  for (int fd = count; fd < end; ++fd) {
    close(fd);
  }
  _exit(run());
}

Result<pid_t> spawn(const Launch& launch) {
  std::vector<std::string> arguments = launch.arguments;
  std::vector<std::string> variables = environment_with(launch.environment);
  const std::vector<char*> argv = c_strings(arguments);
  const std::vector<char*> envp = c_strings(variables);
  return fork_detached(launch.descriptors, [&] {
    if (!launch.before_exec || launch.before_exec()) {
      execve(argv[0], argv.data(), envp.data());
    }
    write_all(STDERR_FILENO, "the program could not be executed\n", after(1s));
    return 127;
  });
}

std::optional<int> wait_for_exit(pid_t child, Instant deadline) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (passed(deadline)) {
      return std::nullopt;
    }
    std::this_thread::sleep_for(5ms);
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

std::optional<Path> find_program(const std::string& name, const std::string& search_path) {
  if (name.find('/') != std::string::npos) {
    return is_executable(name) ? std::optional(std::filesystem::absolute(name)) : std::nullopt;
  }
  for (const std::string& folder : split(search_path, ':')) {
    if (folder.starts_with('/') && is_executable(Path(folder) / name)) {
      return Path(folder) / name;
    }
  }
  return std::nullopt;
}

Path executable_path() {
  std::error_code ignored;
#ifdef __APPLE__
  std::array<char, 4096> path{};
  uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.data(), ignored);
#else
  return std::filesystem::read_symlink("/proc/self/exe", ignored);
#endif
}

Cancel& cancel_on_signals() {
  static Cancel signalled;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    std::ignore = std::signal(number, [](int) { signalled.raise(); });
  }
  return signalled;
}

}  // namespace tapsight
