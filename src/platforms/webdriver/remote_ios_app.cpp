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
      m_scale = std::max(1.0, number_at(TRY(query_driver("deviceScreenInfo", nullptr, cancel)), "scale"));
    }
    Json application = TRY(query_driver("source", {{"format", "json"}, {"excludedAttributes", "accessible"}}, cancel));
    if (frame_of(application).empty()) {
      return fail(Code::device_unavailable, "the driver gives no screen", "unlock the device");
    }
    Tree tree = TRY(tree_with_focus(std::move(application), nullptr, m_scale, cancel));
    tree.page = tree.app;
    return Reading{.tree = std::move(tree)};
  }

  Result<> touch(const TouchPath& path, const Cancel& cancel) override { return play(path, 1, cancel); }
  Result<> type(std::string_view text, const Cancel& cancel) override { return type_keys(text, cancel); }

  Result<> press(Key key, const Cancel& cancel) override { return press_key(key, cancel); }

  Result<> open(const std::string& target, const Cancel& cancel) override {
    return is_link(target)
               ? open_with_request(target, "/url", {{"url", target}}, cancel)
               : open_with_request(target, "/execute/sync", driver_call("launchApp", {{"bundleId", target}}), cancel);
  }

  Result<RunningApp> foreground_app(const Cancel& cancel) override {
    return RunningApp{text_at(TRY(query_driver("activeAppInfo", nullptr, cancel)), "bundleId"), "running"};
  }

  Result<std::vector<std::string>> installed_apps(bool include_system, const Cancel& cancel) override {
    Json listed = TRY(query_driver("listApps", {{"applicationType", "User"}}, cancel));
    const Json system =
        include_system ? TRY(query_driver("listApps", {{"applicationType", "System"}}, cancel)) : Json();
    if (listed.is_object() && system.is_object()) {
      listed.update(system);
    }
    return app_names(listed);
  }

  Result<> change_app(const AppChange& change, const Cancel& cancel) override {
    if (change.kind != AppChange::Kind::grant && change.kind != AppChange::Kind::revoke) {
      return change_app_by_driver(change, "bundleId", "app", cancel);
    }
    const Json access = {{change.permission, change.kind == AppChange::Kind::grant ? "yes" : "no"}};
    return send_to_driver("setPermission", {{"bundleId", change.app}, {"access", access}}, cancel);
  }

 private:
  Result<W3cReply> get_in_session(const std::string& path, const Cancel& cancel) override {
    return session().attempt(path, nullptr, cancel);
  }

  Result<> send_in_session(const std::string& path, const Cancel& cancel) override {
    return session().send(path, Json::object(), cancel);
  }

  Result<> press_home_or_lock(Key key, const Cancel& cancel) override {
    return key == Key::home ? send_to_driver("pressButton", {{"name", "home"}}, cancel)
                            : send_to_driver("lock", nullptr, cancel);
  }

  Result<> press_chord(const std::optional<Chord>& chord, const Cancel& cancel) override {
    if (!chord || !chord->modifiers.empty()) {
      return no_such_key();
    }
    return send_to_driver(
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
