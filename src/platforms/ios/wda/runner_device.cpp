#include "platforms/ios/wda/runner_device.hpp"

#include "base/text.hpp"
#include "dumps/json_dump.hpp"
#include "picture/codecs.hpp"
#include "platforms/ios/simctl/simctl.hpp"
#include "protocols/w3c/w3c_actions.hpp"
#include "protocols/xcuitest/runner_client.hpp"

namespace tapsight {
namespace {

/// XCUIApplicationState.
constexpr int k_app_not_running = 1;

Result<std::string> runner_screenshot(const Runner& runner, const Cancel& cancel) {
  return runner.get("/screenshot", cancel).map(w3c_picture);
}

/// WebDriverAgent measures the angle clockwise.
int runner_angle(Orientation orientation) {
  return (360 - 90 * static_cast<int>(orientation)) % 360;
}

class RunnerDevice final : public IosDevice, RunnerClient {
 public:
  RunnerDevice(IosContext place, Runner runner) : IosDevice(std::move(place)), m_runner(std::move(runner)) {}

  Result<> ensure_connected(const Cancel& cancel) override {
    const Result<Json> display = m_runner.get("/wda/screen", cancel);
    if (!display) {
      lose_device();
      return Failure(display.error());
    }
    m_scale = std::max(1.0, number_at(*display, "scale"));
    save();
    return {};
  }

  Result<> touch(const TouchPath& path, const Cancel& cancel) override {
    m_has_acted = true;
    return m_runner.touch(path, cancel);
  }

  void abandon_touch() override {}

  Result<> type(std::string_view text, const Cancel& cancel) override {
    m_has_acted = true;
    // The usual route writes the start of the text into XCTest's log.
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

  Result<std::vector<std::string>> installed_apps(bool /*system_too*/, const Cancel& /*cancel*/) override {
    return fail(Code::unsupported, "WebDriverAgent cannot list the installed apps",
                "xcrun devicectl device info apps --device UDID");
  }

  Result<> change_app(const AppChange& change, const Cancel& cancel) override {
    if (change.kind != AppChange::Kind::stop) {
      return fail(Code::unsupported, "WebDriverAgent can only launch and stop apps",
                  "use xcrun devicectl for an iPhone, or name a simulator: tapsight devices");
    }
    m_watched = m_watched == change.app ? "" : m_watched;
    return m_runner.send("/wda/apps/terminate", {{"bundleId", change.app}}, cancel);
  }

  bool has_logs() const override { return false; }

  Result<RunningApp> foreground_app(const Cancel& cancel) override {
    TRY(find_front(cancel));
    return crashed.empty() || crashed == front ? RunningApp{front, "running"} : RunningApp{crashed, "crashed", front};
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
    TRY(m_runner.attempt("/rotation", {{"x", 0}, {"y", 0}, {"z", runner_angle(wanted)}}, cancel));
    return await_turn(wanted, cancel);
  }

  Result<std::vector<std::pair<std::string, std::string>>> details(const Cancel& cancel) override {
    const Json status = TRY(m_runner.get("/status", cancel));
    const Json device = TRY(m_runner.get("/wda/device/info", cancel));
    return std::vector<std::pair<std::string, std::string>>{
        {"model", text_at(device, "model") + (flag_at(device, "isSimulator") ? " simulator" : "")},
        {"system", "iOS " + text_at(member(status, "os"), "version")},
        {"driver", squash("WebDriverAgent " + text_at(member(status, "build"), "version"))}};
  }

 private:
  // Whether an element is visible is the costly attribute, but nothing else tells what a sheet has covered.
  Result<Json> read_application(const Cancel& cancel) override {
    Json application = TRY(m_runner.get("/source?format=json&excluded_attributes=accessible", cancel));
    if (frame_of(application).empty()) {
      return fail(Code::device_unavailable, "WebDriverAgent gives no screen",
                  "unlock the device, or restart the runner");
    }
    if (const std::string name = text_at(application, "label"); name != m_front_name || front.empty()) {
      TRY(find_front(cancel));
      m_front_name = name;
    }
    return application;
  }

  Result<Tree> tree_from(Json application, const Json& scrollers, const Cancel& cancel) override {
    return focused_tree(std::move(application), scrollers, m_scale, cancel);
  }

  /// WebDriverAgent has no log, so an app that exits just after our input is assumed to have crashed.
  Result<> find_front(const Cancel& cancel) {
    front = text_at(TRY(m_runner.get("/wda/activeAppInfo", cancel)), "bundleId");
    const std::string last = std::exchange(m_watched, front == k_springboard ? "" : front);
    if (!last.empty() && last != front &&
        TRY(m_runner.ask("/wda/apps/state", {{"bundleId", last}}, cancel)) == k_app_not_running) {
      crashed = m_has_acted ? last : crashed;
      m_has_acted ? report(Report::Kind::crash, last + " has ended unexpectedly")
                  : report(Report::Kind::note, last + " has quit");
    }
    return {};
  }

  std::vector<Report> take_reports() override {
    m_has_acted = false;
    return IosDevice::take_reports();
  }

  Result<> press(Key key, const Cancel& cancel) override { return press_key(key, cancel); }

  Result<W3cReply> get_in_session(const std::string& path, const Cancel& cancel) override {
    return m_runner.attempt(path, nullptr, cancel);
  }

  Result<> send_in_session(const std::string& path, const Cancel& cancel) override {
    return m_runner.send(path, Json::object(), cancel);
  }

  Result<> type_character(std::string_view character, const Cancel& cancel) override { return type(character, cancel); }

  Result<> press_home_or_lock(Key key, const Cancel& cancel) override {
    return m_runner.send_without_session(key == Key::home ? "/wda/homescreen" : "/wda/lock", cancel);
  }

  Result<> press_chord(const std::optional<Chord>& chord, const Cancel& cancel) override {
    return chord ? press_chords({*chord}, cancel)
                 : fail(Code::unsupported, "WebDriverAgent cannot open the app switcher", "tapsight open APP");
  }

  Result<> opened(const std::string& what, const std::string& path, const Json& body, const Cancel& cancel) {
    const W3cReply reply = TRY(m_runner.attempt(path, body, cancel));
    m_front_name.reset();
    m_has_acted = true;
    return reply.error.empty()
               ? Result<>()
               : fail(Code::open_failed,
                      fmt::format("cannot open {}: {}", quote(cut(what, 200)), quote(cut(squash(reply.message), 300))),
                      "check that an installed app has that bundle id, or takes that link");
  }

  Result<> launch(const std::string& app, const Environment& variables, const std::vector<std::string>& arguments,
                  const Cancel& cancel) override {
    TRY(opened(app, "/wda/apps/launch", {{"bundleId", app}, {"environment", variables}, {"arguments", arguments}},
               cancel));
    m_watched = app;
    return {};
  }

  Result<> open_url(const std::string& url, const Cancel& cancel) override {
    return opened(url, "/url", {{"url", url}}, cancel);
  }

  Result<> check_kit_can_load(const Cancel& cancel) override {
    return flag_at(TRY(m_runner.get("/wda/device/info", cancel)), "isSimulator")
               ? Result<>()
               : fail(Code::unsupported, "the state kit loads only in a simulator", "leave out --state");
  }

  Result<Filming::Take> frame_source() override {
    return [runner = m_runner, scale = 1 / m_scale](const Cancel& stop) -> Result<std::string> {
      return scaled_jpeg(TRY(decode_image(TRY(runner_screenshot(runner, stop)))), scale);
    };
  }

  Runner m_runner;
  double m_scale = 1;
  std::optional<std::string> m_front_name;
  std::string m_watched;
  bool m_has_acted = false;
};

}  // namespace

std::unique_ptr<IosDevice> runner_device(IosContext place, Runner runner) {
  return std::make_unique<RunnerDevice>(std::move(place), std::move(runner));
}

}  // namespace tapsight
