
#include "dumps/json_dump.hpp"
#include "idb_proto.inc"
#include "platforms/ios/idb/companion_screen.hpp"
#include "platforms/ios/ios_device.hpp"
#include "platforms/ios/simctl/accessibility.hpp"
#include "platforms/ios/simctl/simulator_apps.hpp"
#include "platforms/ios/simctl/simulator_conditions.hpp"
#include "platforms/ios/simctl/simulator_log.hpp"
#include "platforms/ios/simulator_keyboard.hpp"
#include "platforms/ios/wda/own_runner.hpp"
#include "protocols/xcuitest/live_tree.hpp"

namespace tapsight {
namespace {

constexpr Millis k_boot_wait = 60s;
constexpr Millis k_foreground_timeout = 5s;
constexpr Millis k_tree_timeout = 7s;
constexpr Millis k_automation_check_interval = 10s;

/// Whether a quarter of the elements have no frame. That is idb's own sign of a tree that UIKit has cached.
bool seems_cached(const Json& application) {
  size_t total = 0;
  size_t frameless = 0;
  for (std::vector<const Json*> left{&application}; !left.empty(); ++total) {
    const Json& element = *left.back();
    left.pop_back();
    frameless += frame_of(element).empty() ? 1 : 0;
    for (const Json& child : member(element, "children")) {
      left.push_back(&child);
    }
  }
  return total >= 20 && frameless * 4 >= total;
}

class SimulatorDevice final : public IosDevice, public HitTester, public StateControl, public SimulatorControls {
 public:
  SimulatorDevice(IosContext device_context, const std::string& udid, std::optional<Runner> runner)
      : IosDevice(std::move(device_context)),
        m_simctl(Xcode(context().environment), udid),
        m_companion(m_simctl, context().environment, context().folder, context().sockets / "companion.sock",
                    [this](const Cancel& cancel) { return check_boot(cancel); }),
        m_screen(m_companion, value_in(context().environment, "TAPSIGHT_IOS_READER") == "bridge"),
        m_keyboard(m_simctl, m_companion, front_app),
        m_runner(std::move(runner)),
        m_own_runner(m_simctl, context().environment, context().folder),
        m_log(context().folder),
        m_springboard(rounded(number_at(saved, "boot"))) {
    read_member(saved, "watched", m_log.log_filter.watched);
    read_member(saved, "location", m_location);
    read_member(saved, "log_offset", m_log.offset);
  }

  Result<> ensure_connected(const Cancel& cancel) override {
    TRY(check_boot(cancel));
    if (!m_has_connected) {
      m_has_connected = true;
      m_companion.release_stuck_input();
    }
    return m_log.ensure_open(m_simctl);
  }

  void shut_down() override {
    stop_filming();
    if (process_exists(m_springboard)) {
      m_companion.release_stuck_input();
    }
    forget_boot();
    IosDevice::shut_down();
  }

  Result<std::optional<Node>> hit_test(Point point, const Cancel& cancel) override {
    return m_screen.hit_test(point, cancel);
  }

  Result<> touch(const TouchPath& path, const Cancel& cancel) override {
    const TouchPath panel_path = TRY(m_screen.to_panel_path(path, cancel));
    if (const std::optional<HidScript> script = one_finger_script(panel_path)) {
      return m_companion.play(*script, cancel);
    }
    // The companion pinches horizontally on the panel, which is vertical on a landscape screen.
    std::optional<Pinch> pinch = as_pinch(panel_path);
    if (const std::optional<Pinch> screen_pinch = as_pinch(path); !pinch && !m_runner && screen_pinch) {
      pinch = vertical_pinch(*screen_pinch, panel_path);
    }
    if (pinch) {
      return m_companion.play(hid_message(*pinch), pinch->duration, cancel);
    }
    return touch_by_runner(path, cancel);
  }

  void abandon_touch() override { m_companion.release_all(); }

  InputTraits traits() const override {
    InputTraits traits = k_ios_traits;
    traits.pastes_all_text = m_keyboard.pastes_all_text();
    traits.may_hide_focus = true;
    return traits;
  }

  // The layout is read for each entry. It follows the Mac's, and a password cannot be read back.
  Result<> check_typing(std::string_view /*text*/, const Cancel& cancel) override {
    m_keyboard.forget_layout();
    return m_keyboard.layout(cancel).map([](KeyboardLayout) {});
  }

  Result<> type(std::string_view text, const Cancel& cancel) override {
    TRY(check_boot(cancel));
    return m_keyboard.type(text, cancel);
  }

  Result<> paste(std::string_view text, const Cancel& cancel) override {
    TRY(check_boot(cancel));
    return m_keyboard.paste(text, cancel);
  }

  void clear_clipboard() override { m_keyboard.clear_clipboard(); }

  Result<> press_chords(const std::vector<Chord>& chords, const Cancel& cancel) override {
    return m_keyboard.press_chords(chords, cancel);
  }

  Result<std::string> capture(bool /*full*/, const Cancel& cancel) override { return m_screen.capture(cancel); }

  Result<std::vector<std::string>> installed_apps(bool include_system, const Cancel& cancel) override {
    TRY(check_boot(cancel));
    return SimulatorApps(m_simctl, cancel).list(include_system);
  }

  Result<> add_media(const Path& file, const Cancel& cancel) override {
    TRY(check_boot(cancel));
    return SimulatorApps(m_simctl, cancel).add_media(file);
  }

  Result<> change_app(const AppChange& change, const Cancel& cancel) override {
    TRY(check_boot(cancel));
    m_log.catch_up();
    TRY(SimulatorApps(m_simctl, cancel).change(change));
    TRY(change_companion_permissions(change, cancel));
    // Do not report the app's exit. An installation ends the app that it replaces.
    std::erase_if(m_log.log_filter.watched, [&](const auto& app) {
      return change.kind == AppChange::Kind::install ? !process_exists(app.first) : app.second == change.app;
    });
    m_front_process = 0;
    return {};
  }

  std::string data_platform() const override { return "ios"; }

  Result<SavedData> save_data(const std::string& app, const Path& folder, const Cancel& cancel) override {
    return SimulatorApps(m_simctl, cancel).save(app.empty() ? TRY(foreground_app(cancel)).id : app, folder);
  }

  Result<> load_data(const std::string& app, const Path& folder, const Cancel& cancel) override {
    TRY(expect_app_to_stop(app, cancel));
    return SimulatorApps(m_simctl, cancel).load(app, folder);
  }

  Result<> roll_back_data(const std::string& app) override {
    const Cancel never;
    TRY(expect_app_to_stop(app, never));
    return SimulatorApps(m_simctl, never).roll_back(app);
  }

  std::string lasting_id() override { return m_simctl.udid(); }

  Result<ConditionState> read_condition(Condition condition, const std::string& /*wanted*/,
                                        const Cancel& cancel) override {
    return SimulatorConditions{m_simctl, m_location}.read(condition, cancel);
  }

  Result<> set_condition(Condition condition, const std::string& value, const Cancel& /*cancel*/) override {
    return SimulatorConditions{m_simctl, m_location}.set(condition, value);
  }

  Result<> restore_condition(Condition condition, const Json& undo) override {
    return SimulatorConditions{m_simctl, m_location}.restore(condition, undo);
  }

  Result<> push_notification(const std::string& app, const std::string& payload, const Cancel& cancel) override {
    return SimulatorApps(m_simctl, cancel).push(app, payload);
  }

  Result<> reset_keychain(const Cancel& cancel) override {
    TRY(m_simctl.run("keychain", {"reset"}, cancel));
    return {};
  }

  Result<> use_biometrics(Biometrics event, const Cancel& cancel) override {
    const std::string enrolment = "com.apple.BiometricKit.enrollmentChanged";
    if (event == Biometrics::enroll || event == Biometrics::unenroll) {
      const char* value = event == Biometrics::enroll ? "1" : "0";
      TRY(m_simctl.run("spawn", {"notifyutil", "-s", enrolment, value, "-p", enrolment}, cancel));
      return {};
    }
    // A simulator has either Face ID or Touch ID, and ignores the other's notification.
    const std::string prefix = "com.apple.BiometricKit_Sim.";
    const std::string result = event == Biometrics::match ? "match" : "nomatch";
    TRY(m_simctl.run("spawn", {"notifyutil", "-p", prefix + "pearl." + result, "-p", prefix + "fingerTouch." + result},
                     cancel));
    return {};
  }

  bool has_logs() const override { return true; }

  std::vector<Report> take_reports() override {
    std::ranges::move(update_log().take_reports(), std::back_inserter(pending_reports));
    return IosDevice::take_reports();
  }

  Result<RunningApp> foreground_app(const Cancel& cancel) override {
    TRY(read_application(cancel));
    update_log();
    return with_last_crash({front_app, "running"}, crashed_app);
  }

  Result<bool> is_running(const std::string& app, const Cancel& cancel) override {
    TRY(check_boot(cancel));
    return std::ranges::any_of(TRY(m_simctl.running_apps(cancel)),
                               [&](const auto& running) { return running.second == app; });
  }

  Result<> hold_button(IosButton button, Millis duration, const Cancel& cancel) override {
    const int code = static_cast<int>(button);
    return m_companion.play(
        {{0ms, HidEvent::Kind::button, true, code}, {duration, HidEvent::Kind::button, false, code}}, cancel);
  }

  Result<Orientation> orientation() override {
    const Cancel never;
    TRY(read({}, never));
    return m_screen.orientation(never);
  }

  Result<> turn(Orientation wanted, const Cancel& cancel) override {
    TRY(m_screen.request_turn(wanted, cancel));
    return wait_for_orientation(wanted, cancel);
  }

  Result<DeviceDetails> details(const Cancel& cancel) override {
    const SimulatorRow row = TRY(m_simctl.row(cancel));
    const Result<std::string> age = check_companion_age(TRY(find_companion(context().environment)), cancel);
    return DeviceDetails{{"model", row.name + " simulator"},
                         {"system", row.system},
                         {"driver", age ? "idb_companion, " + *age : age.error().message}};
  }

 private:
  Result<> change_companion_permissions(const AppChange& change, const Cancel& cancel) {
    if (change.kind != AppChange::Kind::grant && change.kind != AppChange::Kind::revoke) {
      return {};
    }
    const char* rpc =
        change.kind == AppChange::Kind::grant ? idb::CompanionService::approve : idb::CompanionService::revoke;
    for (const auto& [name, permission] : {std::pair{"camera", CompanionPermission::camera},
                                           std::pair{"notifications", CompanionPermission::notifications}}) {
      if (change.permission == name || change.permission == "all") {
        TRY(m_companion.call(rpc, permission_request(change.app, permission), cancel)
                .map_error([&, name = name](Error error) {
                  error.message = fmt::format("the permission {} was not changed: {}", name, error.message);
                  return error;
                }));
      }
    }
    return {};
  }

  /// Keeps the app's exit from being reported.
  Result<> expect_app_to_stop(const std::string& app, const Cancel& cancel) {
    TRY(check_boot(cancel));
    m_log.catch_up();
    std::erase_if(m_log.log_filter.watched, [&](const auto& watched) { return watched.second == app; });
    m_front_process = 0;
    return {};
  }

  void update_saved_state() override {
    saved["boot"] = m_springboard;
    saved["location"] = m_location;
    saved["watched"] = m_log.log_filter.watched;
    saved["log_offset"] = m_log.offset;
  }

  void forget_boot() {
    m_companion.stop();
    m_log.close();
    m_front_process = 0;
    m_springboard = 0;
    m_keyboard.forget_attachment();
    m_own_runner.stop();
  }

  /// Fails if the simulator has shut down or restarted, after which the old companion's touches would be lost. This is
  /// cheap, since SpringBoard is a process on this machine that lives as long as the boot.
  Result<> check_boot(const Cancel& cancel) {
    if (process_exists(m_springboard)) {
      return {};
    }
    const bool was_known = m_springboard != 0;
    forget_boot();
    const Result<pid_t> boot = m_simctl.wait_for_boot(k_boot_wait, cancel);
    if (!boot) {
      mark_lost();
      return Failure(boot.error());
    }
    m_springboard = *boot;
    crashed_app.clear();
    save();
    TRY(m_log.ensure_open(m_simctl));
    return was_known ? fail(Code::stale_simulator, "the simulator has restarted", "it is ready again: tapsight ui")
                     : Result<>();
  }

  AppLogFilter& update_log() {
    if (process_exists(m_springboard)) {  // Do not report apps that ended with the simulator.
      m_log.catch_up();
    }
    if (!m_log.log_filter.crashed.empty()) {
      crashed_app = std::exchange(m_log.log_filter.crashed, "");
    }
    return m_log.log_filter;
  }

  /// Waits for a tree that has a size. A tree has none while its app is starting, or if accessibility is off.
  Result<Json> read_screen(const Cancel& cancel) {
    Json application = TRY(m_screen.read(k_tree_timeout, cancel));
    if (application.is_null() && TRY(enable_accessibility(m_simctl, cancel))) {
      return fail(Code::device_unavailable, "the app shows no elements. Accessibility was off, and is now on",
                  "an app notices that when it starts: tapsight app restart APP");
    }
    if (application.is_null()) {
      return fail(Code::stale_simulator, "the simulator's accessibility service gives no screen",
                  "restart the app; if that does not help: tapsight ios reboot");
    }
    // iOS turns the mode off again when an accessibility client exits.
    if (passed(m_next_automation_check) && seems_cached(application)) {
      m_next_automation_check = after(k_automation_check_interval);
      if (TRY(enable_automation_mode(m_simctl, cancel))) {
        note_preference("automation mode");
        return read_screen(cancel);
      }
    }
    return application;
  }

  /// A read can clear a preference, which is then turned on at each launch. It is said only once.
  void note_preference(const std::string& name) {
    if (!flag_at(saved, name.c_str())) {
      saved[name] = true;
      report(Report::Kind::note,
             fmt::format("turned on {} in the simulator; to undo: tapsight ios setup --undo", name));
    }
  }

  Result<Json> read_application(const Cancel& cancel) override {
    Json application = TRY(read_screen(cancel));
    if (const pid_t process = m_screen.app_process(); process != m_front_process) {
      std::map<pid_t, std::string>& watched = m_log.log_filter.watched;
      if (process == m_springboard) {
        front_app = k_springboard;
      } else {
        front_app = watched.contains(process) ? watched[process] : TRY(m_simctl.running_apps(cancel))[process];
        if (!front_app.empty()) {
          watched[process] = front_app;
        }
      }
      m_front_process = process;
      m_checked_accessibility = process == m_launched_process;
      TRY(m_log.ensure_open(m_simctl));
    }
    if (member(application, "children").empty() && !m_checked_accessibility) {
      m_checked_accessibility = true;  // A game never has elements, so check only once for each launch.
      if (TRY(enable_accessibility(m_simctl, cancel))) {
        report(Report::Kind::note, "accessibility was off, and is now on; if the app shows no elements, restart it");
      }
    }
    return application;
  }

  Result<Tree> tree_from(Json application, const Json& scrollers, const Cancel& cancel) override {
    Tree tree = TRY(tree_from_idb(std::move(application), scrollers));
    TRY(m_screen.remember_tree(tree, cancel));
    return tree;
  }

  Result<> press(Key key, const Cancel& cancel) override {
    const std::optional<HidScript> button = button_script(key);
    return button ? m_companion.play(*button, cancel) : m_keyboard.press(key, cancel);
  }

  /// Waits until `arrived` accepts the foreground process. A timeout is no error, since an alert may be in front.
  template <typename Arrived>
  Result<> wait_for_front(Millis max_wait, const Cancel& cancel, Arrived arrived) {
    TRY(poll_until(max_wait, 20ms, cancel, [&]() -> Result<bool> {
      TRY(read_screen(cancel));
      return arrived(m_screen.app_process());
    }));
    return {};
  }

  Result<> prepare_launch(const Cancel& cancel) {
    TRY(ensure_connected(cancel));
    update_log();
    if (TRY(enable_accessibility(m_simctl, cancel))) {
      note_preference("accessibility");
    }
    return {};
  }

  Result<> launch(const std::string& app, const Environment& variables, const std::vector<std::string>& arguments,
                  const Cancel& cancel) override {
    TRY(prepare_launch(cancel));
    const pid_t process = TRY(SimulatorApps(m_simctl, cancel).launch(app, variables, arguments));
    m_launched_process = m_log.log_filter.watched.contains(process) ? m_launched_process : process;
    m_log.log_filter.watched[process] = app;  // The app may crash before the first read.
    return wait_for_front(k_foreground_timeout, cancel,
                          [&](pid_t foreground) { return foreground == process || !process_exists(process); });
  }

  Result<> open_url(const std::string& url, const Cancel& cancel) override {
    TRY(prepare_launch(cancel));
    TRY(SimulatorApps(m_simctl, cancel).open_url(url));
    return wait_for_front(k_foreground_timeout / 2, cancel,
                          [&](pid_t foreground) { return foreground != m_springboard; });
  }

  Result<> check_kit_can_load(const Cancel& cancel) override { return check_boot(cancel); }

  Result<FramePoller::Capture> frame_source() override {
    TRY(read({}, Cancel()));
    return m_screen.frame_source();
  }

  /// The same pinch with one finger above the other, if there is room for that.
  std::optional<Pinch> vertical_pinch(Pinch pinch, const TouchPath& panel_path) {
    const double reach = pinch.radius * std::max(1.0, pinch.scale);
    if (pinch.centre.y < reach || pinch.centre.y + reach >= screen().height) {
      return std::nullopt;
    }
    pinch.centre = (panel_path.strokes[0][0].point + panel_path.strokes[1][0].point) * 0.5;
    return pinch;
  }

  /// Starts tapsight's own WebDriverAgent and returns to the app. Fails if the screen is then not the one that was
  /// aimed at.
  Result<Runner> start_own_runner(const Cancel& cancel) {
    const Json before = TRY(read_screen(cancel));
    m_keyboard.forget_attachment();
    Runner runner = TRY(m_own_runner.start(cancel));
    if (front_app != k_springboard) {
      TRY(launch(front_app, {}, {}, cancel));
    }
    if (!TRY(poll_until(k_foreground_timeout, 100ms, cancel,
                        [&]() -> Result<bool> { return TRY(read_screen(cancel)) == before; }))) {
      return fail(Code::stale_ref, "the screen changed while WebDriverAgent started",
                  "look again, and repeat the gesture");
    }
    return runner;
  }

  Result<> touch_by_runner(const TouchPath& path, const Cancel& cancel) {
    if (!m_runner) {
      std::optional<Runner> running = m_own_runner.find();
      Runner runner = running ? *std::move(running) : TRY(start_own_runner(cancel));
      return runner.touch(path, cancel);
    }
    if (number_at(TRY(m_runner->get("/wda/activeAppInfo", cancel)), "pid") != m_screen.app_process()) {
      return fail(Code::device_unavailable, "the WebDriverAgent at TAPSIGHT_WDA_URL runs on another device",
                  "run one on this simulator; or unset it, and run: tapsight daemon stop");
    }
    return m_runner->touch(path, cancel);
  }

  Simctl m_simctl;
  Companion m_companion;
  CompanionScreen m_screen;
  SimulatorKeyboard m_keyboard;
  std::optional<Runner> m_runner;  ///< The one at TAPSIGHT_WDA_URL.
  OwnRunner m_own_runner;
  SimulatorLog m_log;
  pid_t m_springboard;  ///< SpringBoard's process id, which identifies the boot.
  pid_t m_front_process = 0;
  pid_t m_launched_process = 0;
  std::string m_location;
  bool m_checked_accessibility = false;
  bool m_has_connected = false;
  Instant m_next_automation_check;
};

}  // namespace

std::unique_ptr<IosDevice> simulator_device(IosContext context, const std::string& udid, std::optional<Runner> runner) {
  return std::make_unique<SimulatorDevice>(std::move(context), udid, std::move(runner));
}

}  // namespace tapsight
