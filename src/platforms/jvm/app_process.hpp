#pragma once

#include "base/os/subprocess.hpp"
#include "device/abilities.hpp"
#include "platforms/jvm/launch.hpp"
#include "protocols/uiautomator/agent_client.hpp"

namespace tapsight {

/// The JVM that runs an app, and the agent in it. The JVM ends by itself when this process lets go of its lifeline.
class AppProcess final : public AgentClient {
 public:
  /// How the app has ended, if it was not stopped.
  struct Ending {
    enum class Kind { crash, limit, exit };
    Kind kind = Kind::limit;
    std::string text;
  };

  explicit AppProcess(Path folder) : m_folder(std::move(folder)), m_process(m_folder / "jvm.lock") {}

  /// `settings` has the conditions and the mocks.
  Result<> start(const JvmFolders& folders, const Json& settings);

  /// Connects to a JVM that another process has handed over, if there is one.
  void take_over();
  void hand_over(Millis max_wait);
  void stop();
  bool runs() const { return static_cast<bool>(m_lifeline); }

  /// Waits until the time, or until the app has ended.
  void wait(Instant until, const Cancel& wake);

  /// Fetches the app's reports, and stops the JVM if the app has ended.
  void collect();
  std::vector<Report> take_reports() { return std::exchange(m_reports, {}); }
  std::optional<Ending> take_ending() { return std::exchange(m_ending, std::nullopt); }

  /// Another link to the agent, for another thread.
  AgentLink new_link() const { return AgentLink(connect_as('A')); }

  /// The connection on which the app makes the DevTools calls of its WebViews.
  Fd new_browser_link() const { return connect_as('B'); }

  /// If the app ends meanwhile, this fails, and `runs` is then false.
  Result<AgentReply> query(const Json& request, Millis duration, const Cancel& cancel) override;

 private:
  Result<> send_input(const Json& request, Millis duration, const Cancel& cancel) override;
  Result<AgentReply> call(const Json& request, Millis timeout, const Cancel* cancel);
  Fd connect_as(char kind) const;
  std::string log_hint() const;

  Path m_folder;
  BackgroundProcess m_process;
  Fd m_lifeline;
  std::vector<Report> m_reports;
  std::optional<Ending> m_ending;
};

}  // namespace tapsight
