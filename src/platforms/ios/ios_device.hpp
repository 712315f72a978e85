#pragma once

#include <optional>
#include <string>

#include "platforms/frame_poller.hpp"
#include "platforms/ios/ios.hpp"
#include "platforms/ios/wda/runner.hpp"
#include "platforms/saved_state.hpp"

namespace tapsight {

struct IosContext {
  Path folder;
  Path sockets;  ///< The same folder, by a path that is short enough for a socket's address.
  Environment environment;
  Environment persistent_settings;
};

SavedState ios_state(const Path& folder);

/// The folder itself or, if its path is too long for other programs' sockets, a link to it.
Result<Path> short_socket_path(const Path& folder);

/// What a simulator and a device behind WebDriverAgent have in common.
class IosDevice : public Device,
                  public SystemServices,
                  public IdleControl,
                  public Apps,
                  public LaunchArguments,
                  public KitLoader,
                  public IosControls {
 public:
  explicit IosDevice(IosContext context);

  virtual Result<> ensure_connected(const Cancel& cancel) = 0;

  InputTraits traits() const override { return k_ios_traits; }
  Result<Reading> read(const ReadRequest& request, const Cancel& cancel) override;

  bool idle(Instant until, const Cancel& wake) override;
  void shut_down() override;
  void hand_over(Millis max_wait) override;

  bool detects_idle(const Cancel& cancel) override;
  Result<Reading> read_when_idle(const ReadRequest& request, bool after_input, Instant deadline,
                                 const Cancel& cancel) override;
  Result<> open(const std::string& target, const Cancel& cancel) override;
  Result<> prepare_kit(const Cancel& cancel) override;
  void load_kit_on_open() override { m_next_launch_variables = m_kit_variables; }
  void set_launch_arguments(const Json& arguments) override;
  void forget_crash() override { crashed_app.clear(); }
  Result<> hold_updates(Millis duration, const Cancel& cancel) override;
  Result<> start_filming(FrameSink sink) override;
  void stop_filming() override { m_frame_poller.reset(); }

 protected:
  /// Returns the application element, and updates `front_app`.
  virtual Result<Json> read_application(const Cancel& cancel) = 0;
  virtual Result<Tree> tree_from(Json application, const Json& scrollers, const Cancel& cancel) = 0;

  virtual Result<> launch(const std::string& app, const Environment& variables,
                          const std::vector<std::string>& arguments, const Cancel& cancel) = 0;
  virtual Result<> open_url(const std::string& url, const Cancel& cancel) = 0;
  virtual Result<> check_kit_can_load(const Cancel& cancel) = 0;
  virtual Result<FramePoller::Capture> frame_source() = 0;
  /// Adds the subclass's members to `saved`.
  virtual void update_saved_state() {}

  const IosContext& context() const { return m_context; }
  const Rect& screen() const { return m_screen; }
  bool focus_is_password() const { return m_focus_is_password; }
  void save();
  /// Marks the device as lost after an error, so that the next command connects to it again.
  void mark_lost();

  Json saved;               ///< The state for the next process.
  std::string front_app;    ///< The bundle id of the app in front.
  std::string crashed_app;  ///< The app that crashed last, until another is opened.

 private:
  Json ask_kit(const Json& request, Millis max_wait, const Cancel& cancel) const;

  IosContext m_context;
  Rect m_screen;
  Environment m_kit_variables;
  Environment m_next_launch_variables;
  std::vector<std::string> m_next_launch_arguments;
  std::string m_kit_app;
  std::optional<FramePoller> m_frame_poller;
  bool m_focus_is_password = false;
  bool m_lost = false;
};

/// A simulator, through idb's companion and simctl. The runner, if there is one, plays two-finger gestures.
std::unique_ptr<IosDevice> simulator_device(IosContext context, const std::string& udid, std::optional<Runner> runner);

/// An iPhone or a simulator that is driven through WebDriverAgent alone.
std::unique_ptr<IosDevice> runner_device(IosContext context, Runner runner);

Failure not_installed(const std::string& app, const std::vector<std::string>& installed);

}  // namespace tapsight
