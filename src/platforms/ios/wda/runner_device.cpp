
#include "base/text.hpp"
#include "dumps/json_dump.hpp"
#include "picture/codecs.hpp"
#include "platforms/ios/ios_device.hpp"
#include "platforms/ios/simctl/simctl.hpp"
#include "protocols/w3c/w3c_actions.hpp"
#include "protocols/xcuitest/runner_client.hpp"

namespace tapsight {
namespace {

/// The value of XCUIApplicationState.notRunning.
constexpr int k_app_not_running = 1;

Result<std::string> runner_screenshot(const Runner& runner, const Cancel& cancel) {
  return runner.get("/screenshot", cancel).map(decode_w3c_screenshot);
}

class RunnerDevice final : public IosDevice, RunnerClient {
 public:
  RunnerDevice(IosContext context, Runner runner) : IosDevice(std::move(context)), m_runner(std::move(runner)) {}

  Result<> ensure_connected(const Cancel& cancel) override {
    const Result<Json> display = m_runner.get("/wda/screen", cancel);
    if (!display) {
      mark_lost();
      return Failure(display.error());
    }
    m_scale = std::max(1.0, number_at(*display, "scale"));
    save();
    return {};
  }

  Result<> touch(const TouchPath& path, const Cancel& cancel) override {
    m_sent_input = true;
    return m_runner.touch(path, cancel);
  }

  void abandon_touch() override {}

  Result<> type(std::string_view text, const Cancel& cancel) override {
    m_sent_input = true;
    // /wda/keys writes the start of the text into XCTest's log, so it is not used for a password.
    return focus_is_password() ? m_runner.send("/actions", w3c_typing(text), cancel, text.size() * 50ms)
                               : m_runner.send("/wda/keys", {{"value", {text}}}, cancel, text.size() * 50ms);
  }

  Result<> paste(std::string_view text, const Cancel& cancel) override {
    report(Report::Kind::note, "WebDriverAgent cannot reach the pasteboard, so the text was typed");
    return type(text, cancel);
  }

  Result<> press_chords(const std::vector<Chord>& chords, const Cancel& cancel) override {
    if (!chords[0].modifiers.empty()) {
      return fail(Code::unsupported, "WebDriverAgent cannot hold one key while it presses another",
                  "use a simulator: tapsight devices");
    }
    for (const Chord& chord : chords) {
      const Json event = {{"page", k_keyboard_usage_page}, {"usage", chord.key}, {"duration", seconds(chord.hold)}};
      Result<> sent = m_runner.send("/wda/performIoHidEvent", event, cancel, chord.hold);
      if (sent && &chord != &chords.back() && !cancel.wait_until(after(chord.pause))) {
        return fail(Code::cancelled, "cancelled", "", Sent::yes);
      }
      if (!sent) {
        sent.error().sent = &chord == chords.data() ? sent.error().sent : Sent::yes;
        return sent;
      }
    }
    return {};
  }

  Result<std::string> capture(bool /*full*/, const Cancel& cancel) override {
    return runner_screenshot(m_runner, cancel);
  }

  Result<std::vector<std::string>> installed_apps(bool /*include_system*/, const Cancel& /*cancel*/) override {
    return fail(Code::unsupported, "WebDriverAgent cannot list the installed apps",
                "xcrun devicectl device info apps --device UDID");
  }

  Result<> change_app(const AppChange& change, const Cancel& cancel) override {
    if (change.kind != AppChange::Kind::stop) {
      return fail(Code::unsupported, "WebDriverAgent can only launch and stop apps",
                  "use xcrun devicectl for an iPhone, or name a simulator: tapsight devices");
    }
    m_watched_app = m_watched_app == change.app ? "" : m_watched_app;
    return m_runner.send("/wda/apps/terminate", {{"bundleId", change.app}}, cancel);
  }

  Result<RunningApp> foreground_app(const Cancel& cancel) override {
    TRY(update_front_app(cancel));
    return with_last_crash({front_app, "running"}, crashed_app);
  }

  Result<bool> is_running(const std::string& app, const Cancel& cancel) override {
    return TRY(m_runner.ask("/wda/apps/state", {{"bundleId", app}}, cancel)) > k_app_not_running;
  }

  Result<> hold_button(IosButton /*button*/, Millis /*duration*/, const Cancel& /*cancel*/) override {
    return fail(Code::unsupported, "WebDriverAgent cannot hold the device's buttons", "tapsight button home, or lock");
  }

  Result<Orientation> orientation() override {
    const double angle = number_at(TRY(m_runner.ask("/rotation", nullptr, Cancel())), "z");
    return static_cast<Orientation>((4 - rounded(angle / 90) % 4) % 4);
  }

  Result<> turn(Orientation wanted, const Cancel& cancel) override {
    const int clockwise_angle = (360 - 90 * static_cast<int>(wanted)) % 360;
    TRY(m_runner.attempt("/rotation", {{"x", 0}, {"y", 0}, {"z", clockwise_angle}}, cancel));
    return wait_for_orientation(wanted, cancel);
  }

  Result<DeviceDetails> details(const Cancel& cancel) override {
    const Json status = TRY(m_runner.get("/status", cancel));
    const Json device = TRY(m_runner.get("/wda/device/info", cancel));
    return DeviceDetails{{"model", text_at(device, "model") + (flag_at(device, "isSimulator") ? " simulator" : "")},
                         {"system", "iOS " + text_at(member(status, "os"), "version")},
                         {"driver", normalize_space("WebDriverAgent " + text_at(member(status, "build"), "version"))}};
  }

 private:
  // The `visible` attribute is slow to fetch, but is not excluded, since nothing else tells what a sheet has covered.
  Result<Json> read_application(const Cancel& cancel) override {
    Json application = TRY(m_runner.get("/source?format=json&excluded_attributes=accessible", cancel));
    if (frame_of(application).empty()) {
      return fail(Code::device_unavailable, "WebDriverAgent gives no screen",
                  "unlock the device, or restart the runner");
    }
    if (const std::string name = text_at(application, "label"); name != m_front_app_label || front_app.empty()) {
      TRY(update_front_app(cancel));
      m_front_app_label = name;
    }
    return application;
  }

  Result<Tree> tree_from(Json application, const Json& scrollers, const Cancel& cancel) override {
    return tree_with_focus(std::move(application), scrollers, m_scale, cancel);
  }

  /// WebDriverAgent has no log, so an app that exits just after our input is assumed to have crashed.
  Result<> update_front_app(const Cancel& cancel) {
    front_app = text_at(TRY(m_runner.get("/wda/activeAppInfo", cancel)), "bundleId");
    const std::string previous = std::exchange(m_watched_app, front_app == k_springboard ? "" : front_app);
    if (!previous.empty() && previous != front_app &&
        TRY(m_runner.ask("/wda/apps/state", {{"bundleId", previous}}, cancel)) == k_app_not_running) {
      if (m_sent_input) {
        crashed_app = previous;
        report(Report::Kind::crash, previous + " has ended unexpectedly");
      } else {
        report(Report::Kind::note, previous + " has quit");
      }
    }
    return {};
  }

  std::vector<Report> take_reports() override {
    m_sent_input = false;
    return IosDevice::take_reports();
  }

  Result<> press(Key key, const Cancel& cancel) override { return press_key(key, cancel); }

  Result<W3cReply> get_in_session(const std::string& path, const Cancel& cancel) override {
    return m_runner.attempt(path, nullptr, cancel);
  }

  Result<> send_in_session(const std::string& path, const Cancel& cancel) override {
    return m_runner.send(path, Json::object(), cancel);
  }

  Result<> press_home_or_lock(Key key, const Cancel& cancel) override {
    return m_runner.send_without_session(key == Key::home ? "/wda/homescreen" : "/wda/lock", cancel);
  }

  Result<> press_chord(const std::optional<Chord>& chord, const Cancel& cancel) override {
    return chord ? press_chords({*chord}, cancel)
                 : fail(Code::unsupported, "WebDriverAgent cannot open the app switcher", "tapsight open APP");
  }

  Result<> send_open_request(const std::string& target, const std::string& path, const Json& body,
                             const Cancel& cancel) {
    const W3cReply reply = TRY(m_runner.attempt(path, body, cancel));
    m_front_app_label.reset();
    m_sent_input = true;
    return reply.error.empty() ? Result<>()
                               : fail(Code::open_failed,
                                      fmt::format("cannot open {}: {}", quote(cut(target, 200)),
                                                  quote(cut(normalize_space(reply.message), 300))),
                                      "check that an installed app has that bundle id, or takes that link");
  }

  Result<> launch(const std::string& app, const Environment& variables, const std::vector<std::string>& arguments,
                  const Cancel& cancel) override {
    TRY(send_open_request(app, "/wda/apps/launch",
                          {{"bundleId", app}, {"environment", variables}, {"arguments", arguments}}, cancel));
    m_watched_app = app;
    return {};
  }

  Result<> open_url(const std::string& url, const Cancel& cancel) override {
    return send_open_request(url, "/url", {{"url", url}}, cancel);
  }

  Result<> check_kit_can_load(const Cancel& cancel) override {
    return flag_at(TRY(m_runner.get("/wda/device/info", cancel)), "isSimulator")
               ? Result<>()
               : fail(Code::unsupported, "the state kit loads only in a simulator", "leave out --state");
  }

  Result<FramePoller::Capture> frame_source() override {
    return [runner = m_runner, scale = 1 / m_scale](const Cancel& stop) -> Result<std::string> {
      return scaled_jpeg(TRY(decode_image(TRY(runner_screenshot(runner, stop)))), scale);
    };
  }

  Runner m_runner;
  double m_scale = 1;
  std::optional<std::string> m_front_app_label;
  std::string m_watched_app;
  bool m_sent_input = false;
};

}  // namespace

std::unique_ptr<IosDevice> runner_device(IosContext context, Runner runner) {
  return std::make_unique<RunnerDevice>(std::move(context), std::move(runner));
}

}  // namespace tapsight
