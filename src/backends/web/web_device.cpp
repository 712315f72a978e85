#include "backends/web/web_device.hpp"

#include "backends/web/console.hpp"
#include "backends/web/page_input.hpp"
#include "backends/web/page_reader.hpp"
#include "base/base64.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr Rect k_phone{0, 0, 402, 874};
constexpr int k_phone_pixels = 3;
constexpr double k_chromium_slop = 15;
constexpr int k_handover_version = 1;

class WebDevice final : public Device,
                        public Stillness,
                        public Opener,
                        public Clipboard,
                        public Health,
                        public UpdateControl,
                        public Turnable,
                        public Camera {
 public:
  WebDevice(Path folder, std::unique_ptr<Browser> browser)
      : m_folder(std::move(folder)),
        m_browser(std::move(browser)),
        m_cdp(*m_browser),
        m_tabs(m_cdp, [this](const std::string& session) { emulate_phone(session); }),
        m_reader(m_cdp, m_tabs) {
    m_cdp.set_listener([this](const std::string& method, const Json& params, const std::string& session) {
      notice(method, params, session);
    });
  }

  Result<> start() {
    const CdpWait wait{.deadline = after(30s)};
    const CdpReply version = m_cdp.call("", "Browser.getVersion", Json::object(), wait);
    if (!version.ok() || !m_tabs.discover(wait).ok()) {
      m_browser->close();
      return m_browser->launch_failure();
    }
    m_version = split(text_at(version.result, "product"), '/').back();
    return {};
  }

  /// Carries on from `hand_over`. False if that was done by a release that saved something else.
  bool resume() {
    const Json saved = parse_json(read_file(m_folder / "browser.json", size_t{16} << 20U).value_or(""));
    if (member(saved, "version") != k_handover_version) {
      return false;
    }
    m_cdp.count_from(saved.at("last_id"));
    m_tabs.restore(saved.at("tabs"));
    saved.at("orientation").get_to(m_orientation);
    saved.at("browser").get_to(m_version);
    return true;
  }

  void hand_over(Millis patience) override {
    stop_filming();
    const Json saved = {{"version", k_handover_version},
                        {"last_id", m_cdp.last_id()},
                        {"tabs", m_tabs.save()},
                        {"orientation", m_orientation},
                        {"browser", m_version}};
    if (!m_cdp.closed() && write_file(m_folder / "browser.json", json_line(saved))) {
      m_browser->leave(patience);
    } else {
      shut_down();
    }
  }

  void shut_down() override {
    m_cdp.post("", "Browser.close");
    m_browser->close();
    remove_path(m_folder / "browser.json");
  }

  Traits traits() const override { return {.touch_slop = k_chromium_slop}; }

  bool idle(Instant until, const Cancel& wake) override {
    return m_cdp.listen({until, &wake}) != CdpReply::Status::closed;
  }

  Result<Reading> read(const ReadRequest& request, const Cancel& cancel) override {
    return read_when_still(request, false, Clock::now(), cancel);
  }

  Result<Reading> read_when_still(const ReadRequest& request, bool after_input, Instant deadline,
                                  const Cancel& cancel) override {
    return m_reader.read(request, after_input, deadline, screen(), cancel);
  }

  Result<> touch(const TouchPath& path, const Cancel& cancel) override {
    Tab& tab = *TRY(live_tab(cancel));
    if (!tab.dialog.is_open()) {
      return PageInput(m_cdp, m_tabs, tab, cancel).touch(path);
    }
    const std::optional<bool> answer = tab.dialog.answer_at(screen(), path.strokes[0].back().point);
    return answer ? answer_dialog(tab, *answer) : Result<>();
  }

  void abandon_touch() override {
    if (const Result<Tab*> tab = m_tabs.front(m_never)) {
      cancel_touches(m_cdp, **tab);
    }
  }

  Result<> type(std::string_view text, const Cancel& cancel) override {
    Tab& tab = *TRY(live_tab(cancel));
    if (tab.dialog.is_open()) {
      tab.dialog.typed += text;
      return {};
    }
    return PageInput(m_cdp, m_tabs, tab, cancel).type(text);
  }

  Result<> press(Key key, const Cancel& cancel) override {
    Tab& tab = *TRY(live_tab(cancel));
    if (!tab.dialog.is_open()) {
      return PageInput(m_cdp, m_tabs, tab, cancel).press(key);
    }
    if (key == Key::select_all || key == Key::backspace) {  // A prompt's text starts out selected.
      tab.dialog.typed.clear();
    }
    return key == Key::enter || key == Key::escape || key == Key::back ? answer_dialog(tab, key == Key::enter)
                                                                       : Result<>();
  }

  Result<> paste(std::string_view text, const Cancel& cancel) override {
    if (TRY(m_reader.ask_agent("copyText", text, cancel)) != true) {
      return fail(Code::unsupported, "the browser would not put the text on its clipboard", "tapsight type TEXT");
    }
    return PageInput(m_cdp, m_tabs, *TRY(live_tab(cancel)), cancel).paste_clipboard();
  }

  Result<std::string> capture(bool /*full*/, const Cancel& cancel) override {
    const Tab& tab = *TRY(live_tab(cancel));
    if (tab.dialog.is_open()) {
      return fail(Code::covered, "a browser dialog is open, which is drawn outside the page",
                  "read it as text: tapsight ui");
    }
    const CdpReply reply = m_cdp.call(tab.session, "Page.captureScreenshot",
                                      {{"format", "png"}, {"optimizeForSpeed", true}}, {.cancel = &cancel});
    return reply.ok() ? Result<std::string>(from_base64(text_at(reply.result, "data")))
                      : cdp_failure(reply, "take a picture");
  }

  Result<> open(const std::string& typed, const Cancel& cancel) override {
    const bool complete =
        typed.find("://") != std::string::npos || typed.starts_with("about:") || typed.starts_with("data:");
    const std::string what = complete ? typed : "http://" + typed;
    Tab* tab = TRY(m_tabs.front(cancel));
    // A page that is stuck, or that is already at the address, would not load afresh.
    const bool same_document =
        what.find('#') != std::string::npos && split(what, '#')[0] == split(address_of(*tab), '#')[0];
    if (tab->crashed || tab->hung || tab->dialog.is_open() || m_tabs.has_page_behind() || same_document) {
      tab = TRY(m_tabs.replace(cancel));
    }
    const CdpReply reply = m_cdp.call(tab->session, "Page.navigate", {{"url", what}},
                                      {after(20s), &cancel, [&] { return m_tabs.is_blocked(*tab); }});
    const std::string problem = reply.status == CdpReply::Status::timed_out ? "no answer within 20 s"
                                : reply.ok()                                ? text_at(reply.result, "errorText")
                                                                            : reply.error;
    if (!problem.empty()) {
      m_cdp.post(tab->session, "Page.stopLoading");
      return fail(Code::open_failed, fmt::format("could not open {}: {}", quote(cut(what, 200)), escape(problem)),
                  "check the address, and that its server is running");
    }
    return reply.ok() || reply.status == CdpReply::Status::interrupted ? Result<>()
                                                                       : cdp_failure(reply, "open the page");
  }

  std::vector<Report> take_reports() override { return m_console.take_reports(m_reader.take_toasts()); }

  Result<RunningApp> foreground_app(const Cancel& cancel) override {
    Tab& tab = *TRY(m_tabs.front(cancel));
    const auto stopped = [&] { return tab.navigating || m_tabs.is_blocked(tab); };
    tab.hung =
        m_cdp.call(tab.session, "Runtime.evaluate", {{"expression", "0"}}, {after(2s), &cancel, stopped}).status ==
        CdpReply::Status::timed_out;
    return RunningApp{address_of(tab), tab.crashed      ? "crashed"
                                       : tab.hung       ? "not responding"
                                       : tab.navigating ? "loading"
                                                        : "running"};
  }

  Result<> hold_updates(Millis duration, const Cancel& cancel) override {
    return control_updates("holdUpdates", duration, cancel);
  }
  Result<> release_updates(const Cancel& cancel) override { return control_updates("releaseUpdates", 0ms, cancel); }

  Result<Orientation> orientation() override { return m_orientation; }

  Result<> turn(Orientation orientation, const Cancel& cancel) override {
    const Tab& tab = *TRY(live_tab(cancel));
    m_orientation = orientation;
    const CdpReply reply = m_cdp.await(post_metrics(tab.session), {.cancel = &cancel});
    return reply.ok() ? Result<>() : cdp_failure(reply, "turn the screen");
  }

  Result<> start_filming(FrameSink sink) override {
    m_frame_sink = std::move(sink);
    const CdpReply reply = m_cdp.await(post_screencast(TRY(live_tab(m_never))->session), {});
    return reply.ok() ? Result<>() : cdp_failure(reply, "film the screen");
  }

  void stop_filming() override {
    m_frame_sink = nullptr;
    for (const std::string& session : std::exchange(m_filmed, {})) {
      m_cdp.post(session, "Page.stopScreencast");
    }
  }

 private:
  Rect screen() const {
    const bool sideways = m_orientation == Orientation::landscape_left || m_orientation == Orientation::landscape_right;
    return sideways ? Rect{0, 0, k_phone.height, k_phone.width} : k_phone;
  }

  /// Asked for each time and never kept, since an address can hold a secret.
  std::string address_of(const Tab& tab) {
    return text_at(member(m_cdp.call("", "Target.getTargetInfo", {{"targetId", tab.target}}).result, "targetInfo"),
                   "url");
  }

  Result<Tab*> live_tab(const Cancel& cancel) {
    Tab* tab = TRY(m_tabs.front(cancel));
    if (m_cdp.closed()) {
      return cdp_failure({}, "reach the page");
    }
    return tab->crashed ? crashed_page() : Result<Tab*>(tab);
  }

  int post_metrics(const std::string& session) {
    constexpr std::array k_names{"portraitPrimary", "landscapePrimary", "portraitSecondary", "landscapeSecondary"};
    const int turns = static_cast<int>(m_orientation);
    const int width = rounded(screen().width);
    const int height = rounded(screen().height);
    return m_cdp.post(session, "Emulation.setDeviceMetricsOverride",
                      {{"width", width},
                       {"height", height},
                       {"screenWidth", width},
                       {"screenHeight", height},
                       {"deviceScaleFactor", k_phone_pixels},
                       {"mobile", true},
                       {"screenOrientation", {{"type", k_names.at(turns)}, {"angle", turns * 90}}}});
  }

  int post_screencast(const std::string& session) {
    m_filmed.push_back(session);
    return m_cdp.post(session, "Page.startScreencast",
                      {{"format", "jpeg"}, {"quality", 85}, {"maxWidth", 874}, {"maxHeight", 874}});
  }

  void emulate_phone(const std::string& session) {
    post_metrics(session);
    m_cdp.post(session, "Emulation.setTouchEmulationEnabled", {{"enabled", true}, {"maxTouchPoints", 5}});
    m_cdp.post(session, "Emulation.setFocusEmulationEnabled", {{"enabled", true}});
    m_cdp.post(session, "Emulation.setScrollbarsHidden", {{"hidden", true}});
    m_cdp.post(session, "Emulation.setUserAgentOverride",
               {{"userAgent", fmt::format("Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
                                          "Chrome/{} Mobile Safari/537.36",
                                          m_version)}});
    if (m_frame_sink) {
      post_screencast(session);
    }
  }

  void notice(const std::string& method, const Json& params, const std::string& session) {
    m_tabs.notice(method, params, session);
    if (method == "Page.screencastFrame") {
      m_cdp.post(session, "Page.screencastFrameAck", {{"sessionId", member(params, "sessionId")}});
      if (m_frame_sink) {
        m_frame_sink(from_base64(text_at(params, "data")));
      }
    }
    m_console.notice(method, params);
  }

  Result<> answer_dialog(Tab& tab, bool accept) {
    const CdpReply reply =
        m_cdp.call(tab.session, "Page.handleJavaScriptDialog", {{"accept", accept}, {"promptText", tab.dialog.typed}});
    return reply.ok() ? Result<>() : cdp_failure(reply, "answer the dialog", Sent::unknown);
  }

  Result<> control_updates(std::string_view function, Millis duration, const Cancel& cancel) {
    if (TRY(m_reader.ask_agent(function, duration.count(), cancel)) != true) {
      return fail(Code::unsupported, "this page cannot hold its updates",
                  "have it set window.tapsight = {hold, release}: tapsight help app-protocol");
    }
    return {};
  }

  Path m_folder;
  std::unique_ptr<Browser> m_browser;
  Cdp m_cdp;
  Tabs m_tabs;
  PageReader m_reader;
  Cancel m_never;
  std::string m_version;
  Orientation m_orientation = Orientation::portrait;
  Console m_console;
  FrameSink m_frame_sink;
  std::vector<std::string> m_filmed;
};

}  // namespace

Result<std::unique_ptr<Device>> open_web_device(const Path& folder, const BrowserSettings& settings, bool may_start) {
  if (std::unique_ptr<Browser> left = Browser::adopt(folder)) {
    auto device = std::make_unique<WebDevice>(folder, std::move(left));
    if (device->resume()) {
      return device;
    }
    device->shut_down();
  }
  if (!may_start) {
    return fail(Code::no_device, "the built-in browser is not running", "start it on a page: tapsight open URL");
  }
  auto device = std::make_unique<WebDevice>(folder, TRY(Browser::launch(folder, settings)));
  TRY(device->start());
  return device;
}

}  // namespace tapsight
