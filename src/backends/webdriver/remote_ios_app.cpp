// An app through Appium's XCUITest driver.

#include <map>

#include "backends/ios/hid.hpp"
#include "backends/ios/live_tree.hpp"
#include "backends/ios/runner.hpp"
#include "backends/webdriver/remote_device.hpp"
#include "base/text.hpp"
#include "dumps/json_dump.hpp"

namespace tapsight {
namespace {

class RemoteIosApp final : public RemoteDevice, public Apps {
 public:
  using RemoteDevice::RemoteDevice;

  void prepare(const Cancel& cancel) override {
    std::ignore = session().attempt("/appium/settings", runner_settings(), cancel);
  }

  Traits traits() const override { return k_ios_traits; }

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
    Tree tree = TRY(runner_tree(std::move(application), nullptr));
    tree.pixels_per_unit = m_scale;
    tree.page = tree.app;
    const bool has_fields = std::ranges::count(tree.nodes, Role::text_field, &Node::role) > 0;
    const std::string active = has_fields ? TRY(active_element(cancel)) : "";
    mark_focus(tree, active.empty() ? Json() : TRY(look_up(active + "/rect", cancel)));
    return Reading{.tree = std::move(tree)};
  }

  Result<> touch(const TouchPath& path, const Cancel& cancel) override { return play(path, 1, cancel); }
  Result<> type(std::string_view text, const Cancel& cancel) override { return type_keys(text, cancel); }

  Result<> press(Key key, const Cancel& cancel) override {
    if (const std::string_view typed = character_for_key(key); !typed.empty()) {
      return type(typed, cancel);
    }
    if (key == Key::select_all) {  // What follows would replace the selection, so to clear the field does as well.
      const std::string active = TRY(active_element(cancel));
      return active.empty() ? fail(Code::no_focus, "no text field has the focus", "tapsight ui")
                            : session().send(active + "/clear", Json::object(), cancel);
    }
    if (key == Key::home || key == Key::lock) {
      return key == Key::home ? tell_driver("pressButton", {{"name", "home"}}, cancel)
                              : tell_driver("lock", nullptr, cancel);
    }
    const std::optional<Chord> chord = chord_for_key(key);
    if (!chord || !chord->modifiers.empty()) {
      return no_such_key();
    }
    return tell_driver(
        "performIoHidEvent",
        {{"page", k_keyboard_usage_page}, {"usage", chord->key}, {"durationSeconds", seconds(chord->hold)}}, cancel);
  }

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
  /// Null if the driver refuses, as it does when there is no such element.
  Result<Json> look_up(const std::string& path, const Cancel& cancel) {
    Result<W3cReply> reply = session().attempt(path, nullptr, cancel);
    return reply && !reply->error.empty() ? Json() : session().value_of(std::move(reply));
  }

  /// The path of the element that has the keyboard's focus, or nothing.
  Result<std::string> active_element(const Cancel& cancel) {
    const std::string id = text_at(TRY(look_up("/element/active", cancel)), k_element_key);
    return id.empty() ? id : "/element/" + percent_encoded(id, "-");
  }

  double m_scale = 0;
};

}  // namespace

std::unique_ptr<RemoteDevice> remote_ios_app(RemoteSession session) {
  return std::make_unique<RemoteIosApp>(std::move(session));
}

}  // namespace tapsight
