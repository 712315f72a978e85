// An app through Appium's UiAutomator2 driver.

#include <re2/re2.h>
#include <pugixml.hpp>

#include "base/base64.hpp"
#include "platforms/webdriver/remote_device.hpp"
#include "protocols/uiautomator/uiautomator.hpp"

namespace tapsight {
namespace {

constexpr int k_keycode_a = 29;
constexpr int k_keycode_paste = 279;
constexpr int k_meta_control = 0x1000;

class RemoteAndroidApp final : public RemoteDevice, public Apps {
 public:
  using RemoteDevice::RemoteDevice;

  // Turns off the driver's wait for idle, which takes 10 s on an endless animation. The engine has its own wait.
  void prepare(const Cancel& cancel) override {
    std::ignore = session().attempt("/appium/settings", {{"settings", {{"waitForIdleTimeout", 0}}}}, cancel);
  }

  InputTraits traits() const override { return {.touch_slop = m_display.touch_slop(), .eased_drags = true}; }

  Result<Reading> read(const ReadRequest& /*request*/, const Cancel& cancel) override {
    TRY(fetch_display(cancel));
    const std::string xml = as_text(TRY(session().ask("/source", nullptr, cancel)));
    pugi::xml_document document;
    document.load_buffer(xml.data(), xml.size(), pugi::parse_default, pugi::encoding_utf8);
    const pugi::xml_node root = document.child("hierarchy");
    if (root.empty()) {
      return fail(Code::device_unavailable, "the session's page source is not UiAutomator2's",
                  "set appium:automationName to UiAutomator2, and leave out appium:autoWebview");
    }
    if (const int width = root.attribute("width").as_int();
        width > 0 && (width > root.attribute("height").as_int()) != (m_display.size.x > m_display.size.y)) {
      std::swap(m_display.size.x, m_display.size.y);
    }
    // The driver repeats a toast for some seconds.
    const std::string toast = root.child("android.widget.Toast").attribute("text").value();
    if (toast != m_last_toast && !toast.empty()) {
      report(Report::Kind::toast, toast);
    }
    m_last_toast = toast;
    return Reading{.tree = TRY(live_tree(xml, m_display))};
  }

  Result<> touch(const TouchPath& path, const Cancel& cancel) override {
    TRY(fetch_display(cancel));
    return play(path, m_display.density, cancel);
  }

  Result<> type(std::string_view text, const Cancel& cancel) override {
    return send_to_driver("type", {{"text", text}}, cancel, text.size() * 50ms);
  }

  Result<> paste(std::string_view text, const Cancel& cancel) override {
    TRY(query_driver("setClipboard", {{"content", to_base64(text)}, {"contentType", "plaintext"}}, cancel));
    m_has_copied = true;
    return send_to_driver("pressKey", {{"keycode", k_keycode_paste}}, cancel);
  }

  void clear_clipboard() override {
    if (m_has_copied) {
      m_has_copied = false;
      std::ignore = query_driver("setClipboard", {{"content", to_base64(" ")}, {"contentType", "plaintext"}}, Cancel());
    }
  }

  Result<> press(Key key, const Cancel& cancel) override {
    if (key == Key::select_all) {
      return send_to_driver("pressKey", {{"keycode", k_keycode_a}, {"metastate", k_meta_control}}, cancel);
    }
    return key_code(key) == 0 ? no_such_key() : send_to_driver("pressKey", {{"keycode", key_code(key)}}, cancel);
  }

  Result<> open(const std::string& target, const Cancel& cancel) override {
    return open_with_request(
        target, "/execute/sync",
        is_link(target) ? driver_call("deepLink", {{"url", target}}) : driver_call("activateApp", {{"appId", target}}),
        cancel);
  }

  Result<RunningApp> foreground_app(const Cancel& cancel) override {
    const Json package = TRY(query_driver("getCurrentPackage", nullptr, cancel));
    return package.is_string() ? RunningApp{package.get<std::string>(), "running"} : RunningApp{"", "loading"};
  }

  Result<std::vector<std::string>> installed_apps(bool include_system, const Cancel& cancel) override {
    if (!include_system) {
      report(Report::Kind::note, "the driver lists the system's apps too");
    }
    return app_names(TRY(query_driver("listApps", nullptr, cancel)));
  }

  Result<> change_app(const AppChange& change, const Cancel& cancel) override {
    if (change.kind != AppChange::Kind::grant && change.kind != AppChange::Kind::revoke) {
      return change_app_by_driver(change, "appId", "appPath", cancel);
    }
    const char* action = change.kind == AppChange::Kind::grant ? "grant" : "revoke";
    const Json options = {
        {"permissions", full_permission_name(change.permission)}, {"appPackage", change.app}, {"action", action}};
    return send_to_driver("changePermissions", options, cancel);
  }

 private:
  /// Asks once for the display's size and density. The size in the page source may leave out the system's bars.
  Result<> fetch_display(const Cancel& cancel) {
    if (m_display.size.x > 0) {
      return {};
    }
    const Json info = TRY(query_driver("deviceInfo", nullptr, cancel));
    AndroidDisplay display{.density = number_at(info, "displayDensity") / 160};
    if (!RE2::FullMatch(text_at(info, "realDisplaySize"), R"((\d+)x(\d+))", &display.size.x, &display.size.y) ||
        display.density <= 0) {
      return fail(Code::device_unavailable, "the driver does not give the screen's size and density",
                  "use a newer UiAutomator2 driver");
    }
    m_display = display;
    return {};
  }

  AndroidDisplay m_display;
  std::string m_last_toast;
  bool m_has_copied = false;
};

}  // namespace

std::unique_ptr<RemoteDevice> remote_android_app(RemoteSession session) {
  return std::make_unique<RemoteAndroidApp>(std::move(session));
}

}  // namespace tapsight
