// A browser through any W3C server.

#include <re2/re2.h>

#include <map>

#include "base/text.hpp"
#include "platforms/webdriver/remote_device.hpp"
#include "platforms/webdriver/remote_page_reader.hpp"
#include "protocols/page_agent/agent_answer.hpp"
#include "protocols/page_agent/page_setup.hpp"
#include "protocols/w3c/capabilities.hpp"
#include "protocols/w3c/w3c_actions.hpp"

namespace tapsight {
namespace {

class RemoteBrowser final : public RemoteDevice, public IdleControl {
 public:
  using RemoteDevice::RemoteDevice;

  void prepare(const Cancel& cancel) override {
    // By default, a page that never loads blocks commands for 5 minutes, and Appium's script timeout is 0.
    if (requested_capability(session().config().capabilities, "timeouts").is_null()) {
      std::ignore = session().attempt("/timeouts", {{"script", 30000}}, cancel);
      std::ignore = session().attempt("/timeouts", {{"pageLoad", 20000}}, cancel);
    }
    m_reader.preload_agent(cancel);
  }

  InputTraits traits() const override { return {.touch_slop = k_chromium_slop}; }

  Result<Reading> read(const ReadRequest& request, const Cancel& cancel) override {
    return read_when_idle(request, false, Clock::now(), cancel);
  }

  Result<Reading> read_when_idle(const ReadRequest& request, bool after_input, Instant deadline,
                                 const Cancel& cancel) override {
    return m_reader.read(request, after_input, deadline, cancel).map_error(mark_no_input_sent);
  }

  Result<> touch(const TouchPath& path, const Cancel& cancel) override {
    if (!m_reader.dialog().is_open()) {
      return play(path, 1 / m_reader.zoom(), cancel);
    }
    const std::optional<bool> answer = m_reader.dialog().answer_at(m_reader.screen(), path.strokes[0].back().point);
    return answer ? answer_dialog(*answer, cancel) : Result<>();
  }

  Result<> type(std::string_view text, const Cancel& cancel) override {
    if (m_reader.dialog().is_open()) {
      m_reader.dialog().typed += text;
      return {};
    }
    std::string keys(text);  // Use WebDriver's codes for Enter and Tab, since only ChromeDriver accepts \n and \t.
    RE2::GlobalReplace(&keys, "\n", "\uE006");
    RE2::GlobalReplace(&keys, "\t", "\uE004");
    return type_keys(keys, cancel);
  }

  Result<> press(Key key, const Cancel& cancel) override {
    static const std::map<Key, const char*> codes = {
        {Key::backspace, "\uE003"},     {Key::tab, "\uE004"},      {Key::enter, "\uE006"},   {Key::escape, "\uE00C"},
        {Key::move_home, "\uE011"},     {Key::left, "\uE012"},     {Key::up, "\uE013"},      {Key::right, "\uE014"},
        {Key::down, "\uE015"},          {Key::move_end, "\uE010"}, {Key::page_up, "\uE00E"}, {Key::page_down, "\uE00F"},
        {Key::delete_forward, "\uE017"}};
    if (ScriptDialog& dialog = m_reader.dialog(); dialog.is_open()) {
      const std::optional<bool> answer = dialog.press(key);
      return answer ? answer_dialog(*answer, cancel) : Result<>();
    }
    if (key == Key::back) {
      return session().send("/back", Json::object(), cancel);
    }
    const std::string& system = session().info().system;
    const bool uses_command_key = system.starts_with("mac") || system == "ios";
    const char* modifier = uses_command_key ? "\uE03D" : "\uE009";
    if (key == Key::select_all) {
      return session().act(w3c_chord({modifier, "a"}), cancel, 0ms);
    }
    if (key == Key::text_end) {
      return session().act(w3c_chord({modifier, codes.at(uses_command_key ? Key::down : Key::move_end)}), cancel, 0ms);
    }
    return codes.contains(key) ? session().act(w3c_chord({codes.at(key)}), cancel, 0ms) : no_such_key();
  }

  Result<std::string> capture(bool full, const Cancel& cancel) override {
    return m_reader.dialog().is_open() ? dialog_has_no_picture() : RemoteDevice::capture(full, cancel);
  }

  Result<> open(const std::string& target, const Cancel& cancel) override {
    const std::string url = page_address(target);
    TRY(m_reader.find_dialog(cancel).map_error(mark_no_input_sent));
    if (m_reader.dialog().is_open()) {
      TRY(answer_dialog(false, cancel));
    }
    // Go through a blank page if only the #fragment would change, which loads nothing.
    if (url.find('#') != std::string::npos && split(url, '#')[0] == split(TRY(foreground_app(cancel)).id, '#')[0]) {
      TRY(open_with_request(url, "/url", {{"url", "about:blank"}}, cancel));
    }
    return open_with_request(url, "/url", {{"url", url}}, cancel);
  }

  std::vector<Report> take_reports() override {
    std::ranges::move(m_reader.take_reports(), std::back_inserter(pending_reports));
    return RemoteDevice::take_reports();
  }

  Result<RunningApp> foreground_app(const Cancel& cancel) override {
    return RunningApp{as_text(TRY(session().ask("/url", nullptr, cancel))), "running"};
  }

  Result<> hold_updates(Millis duration, const Cancel& cancel) override {
    return check_hold_response(TRY(m_reader.ask_agent(hold_function(duration), duration.count(), cancel)));
  }

  Result<Orientation> orientation() override {
    if (is_on_phone()) {
      return RemoteDevice::orientation();
    }
    return static_cast<Orientation>(std::abs(rounded(number_at(TRY(screen_metrics(Cancel())), "angle") / 90)) % 4);
  }

  Result<> turn(Orientation wanted, const Cancel& cancel) override {
    if (is_on_phone()) {
      return RemoteDevice::turn(wanted, cancel);
    }
    const Json current = TRY(screen_metrics(cancel));
    if (session().info().devtools.empty() || !flag_at(current, "touch")) {
      return fail(Code::unsupported, "a desktop browser cannot be turned",
                  "set mobileEmulation in the session's goog:chromeOptions");
    }
    const Rect size{0, 0, number_at(current, "width"), number_at(current, "height")};
    const Rect portrait{0, 0, size.short_side(), std::max(size.width, size.height)};
    const Json command = {{"cmd", "Emulation.setDeviceMetricsOverride"},
                          {"params", phone_metrics(portrait, number_at(current, "pixels", 1), wanted)}};
    TRY(session().ask(session().info().devtools, command, cancel));
    return {};
  }

 private:
  bool is_on_phone() { return session().info().system == "android" || session().info().system == "ios"; }

  Result<Json> screen_metrics(const Cancel& cancel) {
    constexpr const char* k_script =
        "return {width: screen.width, height: screen.height, pixels: devicePixelRatio, "
        "angle: screen.orientation.angle, touch: navigator.maxTouchPoints > 0}";
    return session().ask("/execute/sync", {{"script", k_script}, {"args", Json::array()}}, cancel);
  }

  Result<> answer_dialog(bool accept, const Cancel& cancel) {
    ScriptDialog& dialog = m_reader.dialog();
    if (accept && dialog.kind == "prompt") {
      TRY(session().ask("/alert/text", {{"text", dialog.typed}}, cancel));
    }
    dialog.kind.clear();
    return session().send(accept ? "/alert/accept" : "/alert/dismiss", Json::object(), cancel);
  }

  RemotePageReader m_reader{session()};
};

}  // namespace

std::unique_ptr<RemoteDevice> remote_browser(RemoteSession session) {
  return std::make_unique<RemoteBrowser>(std::move(session));
}

}  // namespace tapsight
