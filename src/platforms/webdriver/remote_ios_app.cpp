// An app through Appium's XCUITest driver.

#include "dumps/json_dump.hpp"
#include "platforms/webdriver/remote_device.hpp"
#include "protocols/xcuitest/hid.hpp"
#include "protocols/xcuitest/live_tree.hpp"
#include "protocols/xcuitest/runner_client.hpp"

namespace tapsight {
namespace {

class RemoteIosApp final : public RemoteDevice, public Apps, RunnerClient {
 public:
  using RemoteDevice::RemoteDevice;

  void prepare(const Cancel& cancel) override {
    std::ignore = session().attempt("/appium/settings", runner_settings(), cancel);
  }

  InputTraits traits() const override { return k_ios_traits; }

  Result<Reading> read(const ReadRequest& request, const Cancel& cancel) override {
    if (!request.css.empty() && !request.css_is_guess) {
      return no_css_on_ios();
    }
    if (m_scale == 0) {
      m_scale = std::max(1.0, number_at(TRY(ask_driver("deviceScreenInfo", nullptr, cancel)), "scale"));
    }
    Json application = TRY(ask_driver("source", {{"format", "json"}, {"excludedAttributes", "accessible"}}, cancel));
    if (frame_of(application).empty()) {
      return fail(Code::device_unavailable, "the driver gives no screen", "unlock the device");
    }
    Tree tree = TRY(focused_tree(std::move(application), nullptr, m_scale, cancel));
    tree.page = tree.app;
    return Reading{.tree = std::move(tree)};
  }

  Result<> touch(const TouchPath& path, const Cancel& cancel) override { return play(path, 1, cancel); }
  Result<> type(std::string_view text, const Cancel& cancel) override { return type_keys(text, cancel); }

  Result<> press(Key key, const Cancel& cancel) override { return press_key(key, cancel); }

  Result<> open(const std::string& what, const Cancel& cancel) override {
    return is_link(what) ? open_by(what, "/url", {{"url", what}}, cancel)
                         : open_by(what, "/execute/sync", driver_call("launchApp", {{"bundleId", what}}), cancel);
  }

  Result<RunningApp> foreground_app(const Cancel& cancel) override {
    return RunningApp{text_at(TRY(ask_driver("activeAppInfo", nullptr, cancel)), "bundleId"), "running"};
  }

  Result<std::vector<std::string>> installed_apps(bool system_too, const Cancel& cancel) override {
    Json listed = TRY(ask_driver("listApps", {{"applicationType", "User"}}, cancel));
    const Json system = system_too ? TRY(ask_driver("listApps", {{"applicationType", "System"}}, cancel)) : Json();
    if (listed.is_object() && system.is_object()) {
      listed.update(system);
    }
    return app_names(listed);
  }

  Result<> change_app(const AppChange& change, const Cancel& cancel) override {
    using Kind = AppChange::Kind;
    if (change.kind == Kind::reset_permissions) {
      return fail(Code::unsupported, "this device cannot reset permissions",
                  "install the app again, or use app revoke");
    }
    if (change.kind == Kind::install) {
      return tell_driver("installApp", {{"app", change.app}}, cancel, 5min);
    }
    if (change.kind == Kind::grant || change.kind == Kind::revoke) {
      const Json access = {{change.permission, change.kind == Kind::grant ? "yes" : "no"}};
      return tell_driver("setPermission", {{"bundleId", change.app}, {"access", access}}, cancel);
    }
    return tell_driver(change.kind == Kind::stop    ? "terminateApp"
                       : change.kind == Kind::clear ? "clearApp"
                                                    : "removeApp",
                       {{"bundleId", change.app}}, cancel);
  }

 private:
  Result<W3cReply> get_in_session(const std::string& path, const Cancel& cancel) override {
    return session().attempt(path, nullptr, cancel);
  }

  Result<> send_in_session(const std::string& path, const Cancel& cancel) override {
    return session().send(path, Json::object(), cancel);
  }

  Result<> type_character(std::string_view character, const Cancel& cancel) override { return type(character, cancel); }

  Result<> press_home_or_lock(Key key, const Cancel& cancel) override {
    return key == Key::home ? tell_driver("pressButton", {{"name", "home"}}, cancel)
                            : tell_driver("lock", nullptr, cancel);
  }

  Result<> press_chord(const std::optional<Chord>& chord, const Cancel& cancel) override {
    if (!chord || !chord->modifiers.empty()) {
      return no_such_key();
    }
    return tell_driver(
        "performIoHidEvent",
        {{"page", k_keyboard_usage_page}, {"usage", chord->key}, {"durationSeconds", seconds(chord->hold)}}, cancel);
  }

  double m_scale = 0;
};

}  // namespace

std::unique_ptr<RemoteDevice> remote_ios_app(RemoteSession session) {
  return std::make_unique<RemoteIosApp>(std::move(session));
}

}  // namespace tapsight
