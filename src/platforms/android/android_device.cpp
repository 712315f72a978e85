#include "platforms/android/android_device.hpp"

#include <re2/re2.h>

#include "base/base64.hpp"
#include "base/text.hpp"
#include "picture/codecs.hpp"
#include "platforms/android/adb/reverse.hpp"
#include "platforms/android/devtools_sockets.hpp"
#include "platforms/android/emulator.hpp"
#include "platforms/android/logcat.hpp"
#include "platforms/android/packages.hpp"
#include "platforms/android/routes/agent_route.hpp"
#include "platforms/android/routes/stock_route.hpp"
#include "platforms/android/settings/app_files.hpp"
#include "platforms/android/settings/conditions.hpp"
#include "platforms/android/system.hpp"
#include "platforms/frame_poller.hpp"
#include "platforms/saved_state.hpp"
#include "protocols/page_agent/agent_answer.hpp"
#include "protocols/webview/web_views.hpp"

namespace tapsight {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LogFilter::Progress, since, last_time, packages, processes, crashed)

namespace {

constexpr int k_min_agent_api_level = 26;
constexpr Millis k_default_agent_idle_timeout = 60s;

SavedState android_state(const Path& folder) {
  return {folder / "android.json", 1};
}

/// Returns the environment variables that must not change while the device is in use.
Environment persistent_settings(const Environment& environment) {
  return {{"ADB_SERVER_SOCKET", AdbServer(environment).address()},
          {"TAPSIGHT_ANDROID_AGENT", value_in(environment, "TAPSIGHT_ANDROID_AGENT")}};
}

/// Polls for screenshots, since screenrecord has a time limit and leaves a file on the device. Falls back to screencap
/// if no agent listens at `agent_socket`.
FramePoller::Capture android_frames(Adb adb, const std::string& agent_socket, double scale) {
  const auto link = std::make_shared<AgentLink>(
      agent_socket.empty() ? AgentLink() : open_agent_link(adb, agent_socket).value_or(AgentLink()));
  return [adb = std::move(adb), link, scale](const Cancel& stop) -> Result<std::string> {
    if (std::string frame = agent_frame(*link, scale, stop); !frame.empty()) {
      return frame;
    }
    return scaled_jpeg(TRY(decode_image(TRY(screencap(adb, stop)))), scale);
  };
}

class AndroidDevice final : public WebViewDevice,
                            public SystemServices,
                            public IdleControl,
                            public Apps,
                            public LaunchArguments,
                            public StateControl,
                            public AndroidControls {
 public:
  /// An `agent_idle_timeout` of 0 means that the agent is never used.
  AndroidDevice(Path folder, const std::string& serial, const Environment& environment, Millis agent_idle_timeout)
      : m_folder(std::move(folder)),
        m_settings(persistent_settings(environment)),
        m_adb(AdbServer(environment), serial),
        m_agent(m_adb, agent_idle_timeout),
        m_stock(m_adb),
        m_devtools(m_adb),
        m_web(m_devtools),
        m_agent_is_off(agent_idle_timeout == 0ms) {
    const Json saved = android_state(m_folder).load();
    read_member(saved, "agent_socket", m_agent.socket);
    read_member(saved, "agent_failed", m_agent_failed);
    read_member(saved, "boot", m_boot_id);
    read_member(saved, "location", m_location.fix_script);
    m_user_rotation = member(saved, "rotation");
    read_member(saved, "log", m_log.log_filter.progress);
  }

  /// Rechecks the device whenever the log stream has closed, which is the sign of a lost connection.
  Result<> ensure_connected() {
    if (m_log.is_connected()) {
      return {};
    }
    const BootInfo boot = TRY(fetch_boot_info());
    if (!boot.booted) {
      return fail(Code::device_unavailable, m_adb.serial() + " is still starting", "try again in a moment");
    }
    if (boot.boot_id != m_boot_id) {
      if (!m_boot_id.empty()) {
        report(Report::Kind::note, "the device has restarted");
      }
      m_boot_id = boot.boot_id;
      m_agent_failed = false;
      m_location.fix_script.clear();
      m_log.log_filter = {};
      m_log.log_filter.progress.since = boot.time;
    }
    m_stock.api_level = boot.api_level;
    m_emulator_name = boot.emulator_name;
    TRY(m_location.resume(m_adb));
    TRY(m_log.open(m_adb));
    watch_package(TRY(focused_app(m_adb, boot.api_level)).id);
    m_log.await_first_line();
    save();
    return {};
  }

  InputTraits traits() const override {
    return {.touch_slop = m_display.touch_slop(),
            .min_travel = uses_agent() ? 1 : m_stock.min_travel(),
            .eased_drags = true,
            .guards_typing = uses_agent() || m_web.focused() != nullptr};
  }

  bool idle(Instant until, const Cancel& wake) override {
    m_log.listen(until, &wake);
    return !m_unplugged;
  }

  void hand_over(Millis /*max_wait*/) override {
    stop_filming();
    if (m_unplugged) {
      shut_down();
    } else {
      save();
    }
  }

  void shut_down() override {
    stop_filming();
    restore_rotation();
    android_state(m_folder).remove();
    if (m_agent.ping(Cancel()).value_or(false)) {
      std::ignore = stop_agents(m_adb);
    }
  }

  Result<Reading> read(const ReadRequest& request, const Cancel& cancel) override {
    return read_when_idle(request, false, Clock::now(), cancel);
  }

  Result<Reading> read_when_idle(const ReadRequest& request, bool after_input, Instant deadline,
                                 const Cancel& cancel) override {
    Result<NativeReading> attempt = TRY(route(cancel))->read(request, after_input, deadline, cancel);
    if (!attempt && !m_unplugged && !m_log.is_connected()) {  // The connection broke, so reconnect and read again.
      attempt = TRY(route(cancel))->read(request, after_input, deadline, cancel);
    }
    NativeReading native = TRY(std::move(attempt));
    Reading& reading = native.reading;
    m_display = native.display;
    m_front_app = reading.tree.page;
    for (std::string& toast : native.toasts) {
      report(Report::Kind::toast, std::move(toast));
    }
    if (m_front_app.empty() || m_front_app == "com.android.systemui") {
      TRY(check_screen_lock(reading, after_input));
    }
    watch_package(m_front_app);
    TRY(m_web.merge_into_tree(reading, request, after_input, deadline, cancel));
    return std::move(reading);
  }

  Result<> touch(const TouchPath& path, const Cancel& cancel) override {
    m_touch_route = TRY(route(cancel));
    return m_touch_route->touch(m_display.in_pixels(path), cancel);
  }

  void abandon_touch() override {
    if (m_touch_route != nullptr) {
      m_touch_route->abandon_touch();
    }
  }

  // A page's field gets its text through DevTools, which accepts any Unicode even without the agent.
  Result<> type(std::string_view text, const Cancel& cancel) override {
    if (RemotePage* page = m_web.focused()) {
      return TRY(page->input(cancel)).type(text);
    }
    return TRY(route(cancel))->type(text, cancel);
  }

  Result<> press(Key key, const Cancel& cancel) override {
    if (m_web.focused() != nullptr && (key == Key::select_all || key == Key::text_end || key == Key::backspace)) {
      return TRY(m_web.focused()->input(cancel)).press(key);
    }
    return TRY(route(cancel))->press(key, cancel);
  }

  Result<> check_typing(std::string_view text, const Cancel& cancel) override {
    if (m_web.focused() == nullptr && TRY(route(cancel)) == &m_stock) {
      TRY(typing_script(text));
    }
    return {};
  }

  Result<> paste(std::string_view text, const Cancel& cancel) override {
    m_has_copied = true;
    return TRY(route(cancel))->paste(text, cancel);
  }

  Result<> check_pasting(const Cancel& cancel) override {
    return TRY(route(cancel)) == &m_stock ? m_stock.paste("", cancel) : Result<>();
  }

  void clear_clipboard() override {
    if (m_has_copied && uses_agent()) {
      m_agent.clear_clipboard();
    }
    m_has_copied = false;
  }

  Result<std::string> capture(bool full, const Cancel& cancel) override {
    Result<std::string> picture = TRY(route(cancel))->capture(full ? 1 : 1 / m_display.density, cancel);
    return !picture && picture.error().code == Code::unsupported ? screencap(m_adb, cancel) : picture;
  }

  Result<> open(const std::string& target, const Cancel& cancel) override {
    const Json extras = std::exchange(m_next_intent_extras, {});
    const std::string link_handler = std::exchange(m_next_link_handler, {});
    TRY(ensure_connected());
    if (target.find(':') == std::string::npos) {
      watch_package(split(target, '/')[0]);  // The app may crash before the first read.
    }
    m_log.log_filter.progress.crashed.clear();
    m_web.forget_requests();
    for (std::string& note : TRY(reverse_local_ports(m_adb, target))) {
      report(Report::Kind::note, std::move(note));
    }
    watch_package(TRY(Packages(m_adb, cancel).open(target, extras, link_handler)));
    return {};
  }

  void set_launch_arguments(const Json& arguments) override { m_next_intent_extras = arguments; }

  Result<std::vector<std::string>> installed_apps(bool include_system, const Cancel& cancel) override {
    TRY(ensure_connected());
    return Packages(m_adb, cancel).list(include_system);
  }

  Result<> change_app(const AppChange& change, const Cancel& cancel) override {
    TRY(ensure_connected());
    m_stock.forget_kits();
    return Packages(m_adb, cancel).change(change);
  }

  Result<> kill_app(const std::string& app, const Cancel& cancel) override {
    if (TRY(foreground_app(cancel)).id == app) {
      TRY(press(Key::home, cancel));
    }
    m_stock.forget_kits();
    // Android ignores the request until the app has saved its state and gone to the background.
    const bool has_ended = TRY(poll_until(10s, 200ms, cancel, [&]() -> Result<bool> {
      TRY(Packages(m_adb, cancel).request_kill(app));
      return !TRY(is_running(app, cancel));
    }));
    if (!has_ended) {
      return fail(Code::timeout, "Android keeps " + app + " running, as it does for a foreground service",
                  "tapsight app stop " + app, Sent::yes);
    }
    return {};
  }

  Result<> open_next_link_with(const std::string& app) override {
    m_next_link_handler = app;
    return {};
  }

  Result<> add_media(const Path& file, const Cancel& cancel) override {
    TRY(ensure_connected());
    return Packages(m_adb, cancel).add_media(file);
  }

  std::string data_platform() const override { return "android"; }

  Result<SavedData> save_data(const std::string& app, const Path& folder, const Cancel& cancel) override {
    return save_app_files(m_adb, app.empty() ? TRY(foreground_app(cancel)).id : app, folder, cancel);
  }

  Result<> load_data(const std::string& app, const Path& folder, const Cancel& cancel) override {
    TRY(ensure_connected());
    m_stock.forget_kits();
    return load_app_files(m_adb, app, folder, cancel);
  }

  Result<> roll_back_data(const std::string& app) override {
    TRY(ensure_connected());
    return roll_back_app_files(m_adb, app);
  }

  Result<> delete_app_data(const std::string& app, const Cancel& cancel) override {
    TRY(ensure_connected());
    if (!TRY(can_reach_app_files(m_adb, app, cancel))) {  // Such an app cannot have a checkpoint.
      return change_app({AppChange::Kind::clear, app}, cancel);
    }
    TRY(delete_app_files(m_adb, app, cancel));
    // An old Android can revoke permissions, but cannot forget that the user has answered.
    std::ignore = change_app({AppChange::Kind::revoke, app, "all"}, cancel);
    if (const Result<> reset = change_app({AppChange::Kind::reset_permissions, app}, cancel); !reset) {
      report(Report::Kind::note, reset.error().message + "; " + reset.error().hint);
    }
    return {};
  }

  std::string lasting_id() override {
    if (!m_unplugged) {
      std::ignore = ensure_connected();  // Another emulator may have taken this serial.
    }
    return m_emulator_name.empty() ? m_adb.serial() : "avd-" + m_emulator_name;
  }

  Result<ConditionState> read_condition(Condition condition, const std::string& wanted,
                                        const Cancel& /*cancel*/) override {
    TRY(ensure_connected());
    if (condition == Condition::locale) {
      m_locale_package = TRY(focused_app(m_adb, m_stock.api_level)).id;
    }
    ConditionState state = TRY(conditions().read(condition, wanted));
    if (condition == Condition::size && m_emulator_name.empty() && !m_adb.serial().starts_with("emulator-")) {
      state.lasting_harm = "it can rearrange a phone's home screen; to try it, set it with conditions";
    }
    return state;
  }

  Result<> set_condition(Condition condition, const std::string& value, const Cancel& cancel) override {
    return conditions().set(condition, value, cancel).map([&] { save(); });
  }

  Result<> restore_condition(Condition condition, const Json& undo) override {
    return conditions().restore(condition, undo).map([&] { save(); });
  }

  Result<bool> is_running(const std::string& app, const Cancel& /*cancel*/) override {
    TRY(ensure_connected());
    return !TRY(processes_of(m_adb, app)).empty();
  }

  bool has_logs() const override { return true; }
  void forget_crash() override { m_log.log_filter.progress.crashed.clear(); }

  std::vector<Report> take_reports() override {
    m_log.listen(Clock::now(), nullptr);
    std::ranges::move(m_log.log_filter.take_reports(), std::back_inserter(pending_reports));
    std::ranges::move(m_web.take_reports(), std::back_inserter(pending_reports));
    return std::exchange(pending_reports, {});
  }

  Result<RunningApp> foreground_app(const Cancel& /*cancel*/) override {
    TRY(ensure_connected());
    std::ranges::move(m_log.log_filter.take_reports(), std::back_inserter(pending_reports));
    return with_last_crash(TRY(focused_app(m_adb, m_stock.api_level)), m_log.log_filter.progress.crashed);
  }

  Result<> hold_updates(Millis duration, const Cancel& cancel) override {
    const char* method = duration > 0ms ? "hold" : "release";
    const Json kit = TRY(TRY(route(cancel))->call_kit(m_front_app, method, std::to_string(duration.count()), cancel));
    TRY(check_kit_response(kit));
    RemotePage* page = m_web.first();
    if (flag_at(kit, "holds") || (page != nullptr && TRY(page->connection().reader.ask_agent(
                                                         hold_function(duration), duration.count(), cancel)) == true)) {
      return {};
    }
    return cannot_hold_updates();
  }

  Result<Orientation> orientation() override {
    TRY(read({}, Cancel()));
    return static_cast<Orientation>((m_display.rotation + m_display.natural_turns()) % 4);
  }

  Result<> turn(Orientation wanted, const Cancel& cancel) override {
    TRY(read({}, cancel));
    if (m_user_rotation.is_null()) {
      m_user_rotation = TRY(rotation_settings(m_adb));
      m_user_rotation["shown"] = m_display.rotation;
      save();
    }
    const int turns = (static_cast<int>(wanted) + 4 - m_display.natural_turns()) % 4;
    TRY(lock_rotation(m_adb, m_stock.api_level, turns));
    Result<> turned = wait_for_orientation(wanted, cancel);
    if (!turned || m_user_rotation["shown"] == turns) {
      restore_rotation();
      save();
    }
    return turned;
  }

  Result<> start_filming(FrameSink sink) override {
    TRY(read({}, Cancel()));
    m_frame_poller.emplace(android_frames(m_adb, uses_agent() ? m_agent.socket : "", 1 / m_display.density),
                           std::move(sink));
    return {};
  }

  void stop_filming() override { m_frame_poller.reset(); }

  Result<> press_code(int code, const Cancel& cancel) override {
    TRY(ensure_connected());
    return m_stock.run_input(fmt::format("input keyevent {}", code), 0ms, cancel);
  }

  Result<> start_agent(const Cancel& cancel) override {
    TRY(ensure_connected());
    if (m_agent_is_off) {
      return fail(Code::unsupported, "the agent is switched off",
                  "tapsight daemon stop, and unset TAPSIGHT_ANDROID_AGENT");
    }
    return connect_agent(cancel).map_error([](Error error) {
      error.hint = error.hint.empty() ? "the other commands work without it, more slowly" : error.hint;
      return error;
    });
  }

  Result<bool> is_agent_running(const Cancel& cancel) override {
    TRY(ensure_connected());
    return m_agent.ping(cancel);
  }

  Result<> touch_fingerprint(int finger, const Cancel& cancel) override {
    return send_fingerprint(m_adb, finger, cancel);
  }

  Result<bool> stop_agent() override { return stop_agents(m_adb); }
  Result<DeviceDetails> details() override { return device_details(m_adb); }
  Result<bool> is_locked() override { return TRY(lock_state(m_adb)) != LockState::unlocked; }
  Result<> unlock(const Cancel& cancel) override { return wake_and_unlock(m_adb, cancel); }

 private:
  bool uses_agent() const { return !m_agent_is_off && !m_agent_failed; }

  AndroidConditions conditions() { return {m_adb, m_location, m_stock.api_level, m_locale_package}; }

  WebViews& web_views() override { return m_web; }

  void restore_rotation() {
    if (!m_user_rotation.is_null() && restore_rotation_settings(m_adb, m_user_rotation)) {
      m_user_rotation = nullptr;
    }
  }

  void save() {
    android_state(m_folder).save({{"agent_socket", m_agent.socket},
                                  {"agent_failed", m_agent_failed},
                                  {"boot", m_boot_id},
                                  {"location", m_location.fix_script},
                                  {"rotation", m_user_rotation},
                                  {"log", m_log.log_filter.progress}},
                                 m_settings);
  }

  Result<BootInfo> fetch_boot_info() {
    Result<BootInfo> boot = read_boot_info(m_adb);
    const auto is_missing = [&] { return !boot && boot.error().code == Code::no_device; };
    if (m_boot_id.empty() || !is_missing()) {
      return boot;
    }
    // An adb server that has restarted has forgotten its network devices, and takes a moment to find the others.
    if (RE2::FullMatch(m_adb.serial(), R"(.+:\d+)")) {
      std::ignore = m_adb.server().ask("host:connect:" + m_adb.serial());
    }
    m_unplugged = !TRY(poll_until(2s, 100ms, Cancel(), [&]() -> Result<bool> {
      boot = read_boot_info(m_adb);
      return !is_missing();
    }));
    if (m_unplugged) {
      android_state(m_folder).remove();
      boot.error().message = m_adb.serial() + " has been unplugged or shut down";
    }
    return boot;
  }

  void watch_package(const std::string& package) {
    if (!package.empty() && !m_log.log_filter.progress.packages.contains(package)) {
      m_log.log_filter.watch(package, processes_of(m_adb, package).value_or(std::vector<int>()));
    }
  }

  Result<> connect_agent(const Cancel& cancel) {
    const std::string old_socket = m_agent.socket;
    Result<> connected = m_stock.api_level < k_min_agent_api_level
                             ? fail(Code::unsupported, "it needs Android 8 or later")
                             : m_agent.connect(cancel);
    const bool failed = !connected && connected.error().code == Code::unsupported;
    if (failed) {
      connected.error().message.insert(0, "the agent cannot start: ");
    }
    if (failed != m_agent_failed || old_socket != m_agent.socket) {
      m_agent_failed = failed;
      save();
    }
    return connected;
  }

  Result<Route*> route(const Cancel& cancel) {
    TRY(ensure_connected());
    if (!uses_agent()) {
      return &m_stock;
    }
    const Result<> connected = connect_agent(cancel);
    if (m_agent_failed) {
      report(Report::Kind::note,
             connected.error().message + "; using Android's stock commands, which are slower and can do less");
      return &m_stock;
    }
    return connected.map([&]() -> Route* { return &m_agent; });
  }

  /// Fails if the screen is locked or off. After input, which may have locked the screen, it only adds a notice.
  Result<> check_screen_lock(Reading& reading, bool after_input) {
    const LockState lock = TRY(lock_state(m_adb));
    if (lock == LockState::unlocked) {
      return {};
    }
    const std::string state = lock == LockState::asleep ? "the screen is off" : "the device is locked";
    if (!after_input) {
      return fail(Code::device_unavailable, state, "tapsight android unlock");
    }
    reading.pending.clear();
    reading.screen_is_off = true;
    report(Report::Kind::note, state + ": tapsight android unlock");
    return {};
  }

  Path m_folder;
  Environment m_settings;
  Adb m_adb;
  AgentRoute m_agent;
  StockRoute m_stock;
  DevToolsSockets m_devtools;
  WebViews m_web;
  Logcat m_log;
  MockLocation m_location;
  std::optional<FramePoller> m_frame_poller;
  AndroidDisplay m_display;
  std::string m_front_app;
  std::string m_locale_package;  ///< The app whose locale was last read.
  std::string m_boot_id;
  std::string m_emulator_name;
  Route* m_touch_route = nullptr;
  bool m_agent_is_off;
  bool m_agent_failed = false;
  bool m_unplugged = false;
  bool m_has_copied = false;
  Json m_next_intent_extras;
  std::string m_next_link_handler;
  Json m_user_rotation;  ///< The user's rotation settings, while tapsight overrides them. Otherwise null.
};

}  // namespace

bool android_is_in_use(const Path& folder) {
  return android_state(folder).exists();
}

Result<> check_android_settings(const Path& folder, const Environment& environment) {
  return android_state(folder).check(persistent_settings(environment));
}

Result<std::unique_ptr<Device>> open_android_device(const std::string& serial, const Path& folder,
                                                    const Environment& environment) {
  if (environment.empty()) {
    return std::make_unique<AndroidDevice>(folder, serial, TRY(android_state(folder).settings()), 0ms);
  }
  const std::string setting = value_in(environment, "TAPSIGHT_ANDROID_AGENT");
  std::optional<Millis> idle_timeout = k_default_agent_idle_timeout;
  if (!setting.empty()) {
    idle_timeout = setting == "off" ? 0ms : parse_duration(setting);
  }
  if (!idle_timeout) {
    return fail(Code::usage, fmt::format("TAPSIGHT_ANDROID_AGENT is {}", quote(setting)),
                "set it to off, or to an idle time like 60s");
  }
  auto device = std::make_unique<AndroidDevice>(folder, serial, environment, *idle_timeout);
  TRY(device->ensure_connected());
  return device;
}

}  // namespace tapsight
