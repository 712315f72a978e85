#pragma once

#include <memory>
#include <optional>

#include "platforms/web/find_browser.hpp"
#include "protocols/devtools/cdp.hpp"

namespace tapsight {

/// A local Chromium, and the pipes to it.
///
/// DevTools runs over two named pipes in a private folder, since any local user could reach a debugging port. The
/// browser ends when nobody holds the pipe to it, so a killed daemon leaves none behind.
class Browser final : public CdpLink {
 public:
  static Result<std::unique_ptr<Browser>> launch(const Path& folder, const BrowserSettings& settings);

  /// Takes over the browser that another process left in the folder. Null if there is none.
  static std::unique_ptr<Browser> adopt(const Path& folder);

  static bool runs_in(const Path& folder);
  static bool is_headed(const Path& folder);

  Browser(Path folder, Fd commands, Fd answers, std::optional<pid_t> child);

  Io send(std::string message) override;
  Io receive(std::string& message, Instant deadline, const Cancel* cancel) override;

  /// Why a browser that has just been launched does not answer.
  Failure launch_failure() const;

  /// Closes the pipe, waits for the browser to end, and removes its profile.
  void close();

  /// Has the profile outlast the browser, for the next one that is launched in this folder.
  void keep_profile();

  /// Leaves a small process that holds the pipes until the next `adopt`, or until the time is up.
  void leave(Millis max_wait);

 private:
  Path m_folder;
  Fd m_commands;
  Fd m_answers;
  std::optional<pid_t> m_child;
  MessageReader m_reader;
};

}  // namespace tapsight
