#include "protocols/chromium/browser.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "base/os/install_command.hpp"
#include "base/text.hpp"
#include "device/device.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_cdp_message = size_t{256} << 20U;

std::vector<std::string> browser_arguments(const Path& program, const Path& profile, bool headed) {
  std::vector<std::string> arguments = {
      program,
      "--remote-debugging-pipe",
      "--user-data-dir=" + profile.string(),
      // Resampling adds half of a drag's last step to the scroll. A page from the back-forward cache gets no
      // two-finger events. Overscroll navigation would turn a sideways drag into going back or forward.
      ("--disable-features=ResamplingScrollEvents,BackForwardCache,OverscrollHistoryNavigation,"
       // Preloading these parts of the browser's own interface takes half of its start-up.
       "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,"
       "WebUIReloadButton,"
       "TouchpadOverscrollHistoryNavigation,Translate,MediaRouter"),
      "--overscroll-history-navigation=0",
      "--touch-events=enabled",
      // Without this flag, a line's height depends on whether its font was first used before phone emulation began.
      "--disable-font-subpixel-positioning",
      "--no-first-run",
      "--no-default-browser-check",
      "--disable-background-networking",
      "--disable-backgrounding-occluded-windows",
      "--disable-component-update",
      "--disable-extensions",
      "--disable-sync",
      "--disable-dev-shm-usage",
      "--password-store=basic",
      "--use-mock-keychain",
      // These two flags keep the page's console, which may hold typed text, out of the log.
      "--enable-logging=stderr",
      "--log-level=3",
      "--window-size=500,1020",
  };
  if (!headed) {
    arguments.insert(arguments.end(), {"--headless", "--disable-gpu", "--mute-audio"});
  }
  if (geteuid() == 0) {
    arguments.emplace_back("--no-sandbox");  // Chromium refuses to run as root with its sandbox.
  }
  arguments.emplace_back("about:blank");
  return arguments;
}

Result<> make_named_pipe(const Path& path) {
  remove_path(path);
  return mkfifo(path.c_str(), 0600) == 0 ? Result<>() : fail_errno("create " + display_path(path), errno);
}

/// Fails unless some process has the pipe open for reading.
Fd open_writing_end(const Path& pipe) {
  return open_file(pipe, O_WRONLY | O_NONBLOCK);
}

/// Starts a shell that removes the profile once every holder of the returned descriptor has exited, even by a crash. A
/// profile with a `keep` file stays.
Result<Fd> remove_after_use(const Path& profile) {
  Pipe exit_pipe = TRY(make_pipe());
  // `rm` is tried twice, since the browser's last child processes may still be writing.
  const char* script = R"((read -r line <&3; [ -d "$0" ] && ! [ -e "$0/../keep" ] || exit; rm -f -- "$0/../cookies.json"
                           rm -rf -- "$0" || { sleep 1; rm -rf -- "$0"; }) &)";
  wait_for_exit(
      TRY(spawn({{"/bin/sh", "-c", script, profile}, {-1, -1, -1, exit_pipe.read.get()}, {{"PATH", "/bin:/usr/bin"}}})),
      after(5s));
  return std::move(exit_pipe.write);
}

/// Moves the profile that an idle browser left behind to `profile`. Returns false if there is none.
bool take_kept_profile(const Path& profile) {
  std::error_code error;
  if (!std::filesystem::exists(profile.parent_path() / "keep", error)) {
    return false;
  }
  for (const auto& kept : std::filesystem::directory_iterator(profile.parent_path(), error)) {
    if (kept.is_directory(error)) {
      std::filesystem::rename(kept.path(), profile, error);
      return !error;
    }
  }
  return false;
}

}  // namespace

Browser::Browser(Path folder, Fd commands, Fd answers, std::optional<pid_t> child)
    : m_folder(std::move(folder)),
      m_commands(std::move(commands)),
      m_answers(std::move(answers)),
      m_child(child),
      m_reader('\0', k_max_cdp_message) {}

Result<std::unique_ptr<Browser>> Browser::launch(const Path& folder, const BrowserSettings& settings,
                                                 const Cancel* cancel) {
  const Path preferred = TRY(find_browser(settings));
  Result<std::unique_ptr<Browser>> first = launch_program(preferred, folder, settings, cancel);
  if (first || !settings.program.empty()) {
    return first;
  }
  std::vector<Path> broken = {preferred};
  while (cancel == nullptr || !cancel->raised()) {
    const Result<Path> next = find_browser(settings, broken);
    if (!next) {
      break;
    }
    if (Result<std::unique_ptr<Browser>> browser = launch_program(*next, folder, settings, cancel)) {
      (*browser)->m_fallback_note = fmt::format("using {}, since {} failed: {}", display_path(*next),
                                                display_path(preferred), first.error().message);
      return browser;
    }
    broken.push_back(*next);
  }
  return first;
}

Result<std::unique_ptr<Browser>> Browser::launch_program(const Path& program, const Path& folder,
                                                         const BrowserSettings& settings, const Cancel* cancel) {
  for (const char* name : {"commands", "answers", "handover"}) {
    TRY(make_named_pipe(folder / name));
  }
  Fd browser_commands = open_file(folder / "commands", O_RDONLY | O_NONBLOCK);
  Fd commands = open_writing_end(folder / "commands");
  Fd answers = open_file(folder / "answers", O_RDONLY | O_NONBLOCK);
  Fd browser_answers = open_file(folder / "answers", O_WRONLY);
  const Fd log = open_file(folder / "browser.log", O_WRONLY | O_CREAT | O_TRUNC);
  if (!browser_commands || !commands || !answers || !browser_answers || !log) {
    return fail_errno("open the browser's pipes in " + display_path(folder), errno);
  }
  browser_commands.set_blocking(true);
  // Use a new profile, in case the previous browser is still exiting.
  remove_path(folder / "leader");
  const Path profile = folder / k_profiles_folder / std::to_string(Clock::now().time_since_epoch().count());
  if (!take_kept_profile(profile)) {
    remove_path(profile.parent_path());
  }
  const Fd exit_pipe = TRY(remove_after_use(profile));
  Launch launch{browser_arguments(program, profile, settings.headed),
                {-1, log.get(), log.get(), browser_commands.get(), browser_answers.get(), exit_pipe.get()},
                settings.environment};
  launch.arguments.insert(launch.arguments.end() - 1, settings.extra_flags.begin(), settings.extra_flags.end());
  if (environment_value("TMPDIR").size() > 55) {
    launch.environment["TMPDIR"] = "";  // Chromium puts a socket there, whose path must be short.
  }
  TRY(write_file(folder / "mode", settings.headed ? "headed" : "headless"));
  const pid_t child = TRY(spawn(launch));
  std::ignore = write_file(folder / "leader", std::to_string(child));
  browser_commands.close();  // Otherwise the browser's exit would not show on the pipes.
  browser_answers.close();
  auto browser = std::make_unique<Browser>(folder, std::move(commands), std::move(answers), child);
  if (!Cdp(*browser).call("", "Browser.getVersion", Json::object(), {after(30s), cancel}).ok()) {
    browser->close();
    return browser->launch_failure();
  }
  browser->release_profile();  // Only now, so that a kept profile outlasts a browser that does not start.
  return browser;
}

std::unique_ptr<Browser> Browser::adopt(const Path& folder) {
  Fd commands = open_writing_end(folder / "commands");
  Fd answers = open_file(folder / "answers", O_RDONLY | O_NONBLOCK);
  const Fd pipe_holder = open_writing_end(folder / "handover");
  // If no process from `hold_open` holds the pipes, the browser has seen them close and is exiting.
  if (!commands || !answers || !pipe_holder || write_all(pipe_holder.get(), "!", after(1s)) != Io::done) {
    return nullptr;
  }
  return std::make_unique<Browser>(folder, std::move(commands), std::move(answers), std::nullopt);
}

bool Browser::is_running_in(const Path& folder) {
  return static_cast<bool>(open_writing_end(folder / "commands"));
}

bool Browser::is_headed(const Path& folder) {
  return read_file(folder / "mode", 100) == "headed";
}

Io Browser::send(std::string message) {
  message.push_back('\0');
  return write_all(m_commands.get(), message, after(10s));
}

Io Browser::receive(std::string& message, Instant deadline, const Cancel* cancel) {
  return m_reader.read(m_answers.get(), message, deadline, cancel);
}

Failure Browser::launch_failure() const {
  const std::string log = normalize_space(read_file(m_folder / "browser.log", size_t{1} << 20U).value_or(""));
  const std::string log_excerpt = log.empty() ? "" : ": " + escape(cut(log, 400));
  const bool lacks_own_sandbox = log.find("No usable sandbox") != std::string::npos;
  if (lacks_own_sandbox || log.find("Operation not permitted") != std::string::npos) {
    // Since 23.10, Ubuntu lets only an installed browser make its own sandbox.
    const std::string install_hint = ". If the browser is a downloaded one: " + install_command(HelperProgram::browser);
    return fail(
        Code::sandbox, "a sandbox keeps the browser from starting" + log_excerpt,
        "allow tapsight to run outside it, in the agent's sandbox settings" + (lacks_own_sandbox ? install_hint : ""));
  }
  return fail(Code::device_unavailable, "the browser did not start" + log_excerpt,
              "tapsight doctor; with --headed, a display is needed");
}

void Browser::close() {
  m_commands.close();
  std::string ignored;
  const Instant deadline = after(3s);
  while (receive(ignored, deadline, nullptr) == Io::done) {
  }
  if (m_child && !wait_for_exit(*m_child, deadline)) {
    // The child leads a process group. It has not been reaped, so its id cannot have been reused.
    kill(-*m_child, SIGKILL);
    wait_for_exit(*m_child, after(1s));
  }
  // An adopted browser is not our child. While it holds its pipe open, its process id cannot have been reused.
  const int group_leader = rounded(parse_number(read_file(m_folder / "leader", 100).value_or("")).value_or(0));
  if (!m_child && group_leader > 1 && passed(deadline) && is_running_in(m_folder)) {
    kill(-group_leader, SIGKILL);
  }
  remove_path(m_folder / "commands");
  if (std::error_code ignored; !std::filesystem::exists(m_folder / k_profiles_folder / "keep", ignored)) {
    remove_path(m_folder / k_profiles_folder);
  }
}

void Browser::keep_profile() {
  open_file(m_folder / k_profiles_folder / "keep", O_WRONLY | O_CREAT);
}

void Browser::release_profile() {
  remove_path(m_folder / k_profiles_folder / "keep");
}

void Browser::hold_open(Millis max_wait) {
  // Use a new pipe, since the process from the previous `hold_open` may still be reading the old one.
  std::ignore = make_named_pipe(m_folder / "handover");
  const Fd handover = open_file(m_folder / "handover", O_RDWR);
  const Instant deadline = after(max_wait);
  const Path keep_marker = m_folder / k_profiles_folder / "keep";
  std::ignore = fork_detached({handover.get(), m_commands.get(), m_answers.get()}, [deadline, &keep_marker] {
    wait_readable(STDIN_FILENO, deadline);
    if (passed(deadline)) {
      open(keep_marker.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    }
    return 0;
  });
}

}  // namespace tapsight
