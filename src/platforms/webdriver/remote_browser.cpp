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

class RemoteBrowser final : public RemoteDevice, public IdleDetector, public UpdateControl {
 public:
  using RemoteDevice::RemoteDevice;

  void prepare(const Cancel& cancel) override {
    // Otherwise a page that never loads holds every command for 5 minutes, and Appium gives a script no time at all.
    if (requested_capability(session().plan().capabilities, "timeouts").is_null()) {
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
    return m_reader.read(request, after_input, deadline, cancel).map_error(as_not_sent);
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
    std::string keys(text);  // Only ChromeDriver takes these characters for their keys.
    RE2::GlobalReplace(&keys, "\n", "\uE006");
    RE2::GlobalReplace(&keys, "\t", "\uE004");
    return type_keys(keys, cancel);
  }

  Result<> press(Key key, const Cancel& cancel) override {
    static const std::map<Key, const char*> codes = {
        {Key::backspace, "\uE003"},     {Key::tab, "\uE004"},  {Key::enter, "\uE006"},   {Key::escape, "\uE00C"},
        {Key::first, "\uE011"},         {Key::left, "\uE012"}, {Key::up, "\uE013"},      {Key::right, "\uE014"},
        {Key::down, "\uE015"},          {Key::last, "\uE010"}, {Key::page_up, "\uE00E"}, {Key::page_down, "\uE00F"},
        {Key::delete_forward, "\uE017"}};
    if (ScriptDialog& dialog = m_reader.dialog(); dialog.is_open()) {
      const std::optional<bool> answer = dialog.press(key);
      return answer ? answer_dialog(*answer, cancel) : Result<>();
    }
    if (key == Key::back) {
      return session().send("/back", Json::object(), cancel);
    }
    if (key == Key::select_all) {
      const std::string& system = session().facts().system;
      const bool apple = system.starts_with("mac") || system == "ios";
      return session().act(w3c_chord({apple ? "\uE03D" : "\uE009", "a"}), cancel, 0ms);
    }
    return codes.contains(key) ? session().act(w3c_chord({codes.at(key)}), cancel, 0ms) : no_such_key();
  }

  Result<std::string> capture(bool full, const Cancel& cancel) override {
    return m_reader.dialog().is_open() ? dialog_has_no_picture() : RemoteDevice::capture(full, cancel);
  }

  Result<> open(const std::string& typed, const Cancel& cancel) override {
    const std::string what = page_address(typed);
    TRY(m_reader.find_dialog(cancel).map_error(as_not_sent));
    TRY(m_reader.dialog().is_open() ? answer_dialog(false, cancel) : Result<>());
    // A page that is already at the address would not load afresh.
    if (what.find('#') != std::string::npos && split(what, '#')[0] == split(TRY(foreground_app(cancel)).id, '#')[0]) {
      TRY(open_by(what, "/url", {{"url", "about:blank"}}, cancel));
    }
    return open_by(what, "/url", {{"url", what}}, cancel);
  }

  std::vector<Report> take_reports() override {
    for (Report& one : m_reader.take_reports()) {
      report(one.kind, std::move(one.text));
    }
    return RemoteDevice::take_reports();
  }

  Result<RunningApp> foreground_app(const Cancel& cancel) override {
    const Json address = TRY(session().ask("/url", nullptr, cancel));
    return RunningApp{as_text(address), "running"};
  }

  Result<> hold_updates(Millis duration, const Cancel& cancel) override {
    const char* function = duration > 0ms ? "holdUpdates" : "releaseUpdates";
    return TRY(m_reader.ask_agent(function, duration.count(), cancel)) == true ? Result<>() : cannot_hold();
  }

  Result<Orientation> orientation() override {
    if (is_on_phone()) {
      return RemoteDevice::orientation();
    }
    return static_cast<Orientation>(std::abs(rounded(number_at(TRY(display(Cancel())), "angle") / 90)) % 4);
  }

  Result<> turn(Orientation wanted, const Cancel& cancel) override {
    if (is_on_phone()) {
      return RemoteDevice::turn(wanted, cancel);
    }
    const Json now = TRY(display(cancel));
    if (session().facts().devtools.empty() || !flag_at(now, "touch")) {
      return fail(Code::unsupported, "a desktop browser cannot be turned",
                  "set mobileEmulation in the session's goog:chromeOptions");
    }
    const Rect size{0, 0, number_at(now, "width"), number_at(now, "height")};
    const Rect upright{0, 0, size.short_side(), std::max(size.width, size.height)};
    const Json command = {{"cmd", "Emulation.setDeviceMetricsOverride"},
                          {"params", phone_metrics(upright, number_at(now, "pixels", 1), wanted)}};
    TRY(session().ask(session().facts().devtools, command, cancel));
    return {};
  }

 private:
  bool is_on_phone() { return session().facts().system == "android" || session().facts().system == "ios"; }

  Result<Json> display(const Cancel& cancel) {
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
