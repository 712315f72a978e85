#pragma once

#include <memory>
#include <optional>

#include "protocols/chromium/find_browser.hpp"
#include "protocols/devtools/cdp.hpp"

namespace tapsight {

/// A local Chromium, and the pipes to it.
///
/// DevTools runs over two named pipes in a private folder, since any local user could reach a debugging port. The
/// browser ends when nobody holds the pipe to it, so a killed daemon leaves none behind.
class Browser final : public CdpLink {
 public:
  /// Returns once a browser answers. Unless the settings name one, each that is installed is tried in turn.
  static Result<std::unique_ptr<Browser>> launch(const Path& folder, const BrowserSettings& settings,
                                                 const Cancel* cancel = nullptr);

  /// Takes over the browser that another process left in the folder. Null if there is none.
  static std::unique_ptr<Browser> adopt(const Path& folder);

  static bool is_running_in(const Path& folder);
  static bool is_headed(const Path& folder);

  Browser(Path folder, Fd commands, Fd answers, std::optional<pid_t> child);

  Io send(std::string message) override;
  Io receive(std::string& message, Instant deadline, const Cancel* cancel) override;

  /// The error for a newly launched browser that does not respond, with the cause from its log.
  Failure launch_failure() const;

  /// For the user, if `launch` passed over a browser: which one, and why.
  const std::string& fallback_note() const { return m_fallback_note; }

  /// Closes the pipe, waits for the browser to end, and removes its profile.
  void close();

  /// Keeps the profile after the browser exits, for the next browser that is launched in this folder.
  void keep_profile();

  /// Undoes `keep_profile`.
  void release_profile();

  /// Keeps the browser alive after this process exits: a small process holds the pipes until `adopt` or the timeout.
  void hold_open(Millis max_wait);

 private:
  static Result<std::unique_ptr<Browser>> launch_program(const Path& program, const Path& folder,
                                                         const BrowserSettings& settings, const Cancel* cancel);

  Path m_folder;
  Fd m_commands;
  Fd m_answers;
  std::optional<pid_t> m_child;
  MessageReader m_reader;
  std::string m_fallback_note;
};

}  // namespace tapsight
