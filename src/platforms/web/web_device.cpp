#include "platforms/web/web_device.hpp"

#include "base/base64.hpp"
#include "base/text.hpp"
#include "platforms/web/downloads.hpp"
#include "platforms/web/emulation.hpp"
#include "platforms/web/guard.hpp"
#include "platforms/web/permissions.hpp"
#include "platforms/web/site_data.hpp"
#include "protocols/devtools/connection.hpp"
#include "protocols/page_agent/agent_answer.hpp"
#include "protocols/page_agent/page_setup.hpp"

namespace tapsight {
namespace {

constexpr int k_handover_version = 1;

class WebDevice final : public Device,
                        public SystemServices,
                        public IdleControl,
                        public StateControl,
                        public LocalBrowser,
                        public RequestGuard,
                        public WebContentAccess {
 public:
  WebDevice(Path folder, std::unique_ptr<Browser> browser)
      : m_folder(std::move(folder)),
        m_browser(std::move(browser)),
        m_connection(
            *m_browser, [this](const std::string& session) { emulate_phone(session); },
            std::bind_front(&WebDevice::on_event, this)) {}

  Result<> start() {
    const CdpWait wait{.deadline = after(30s)};
    const CdpReply version = m_cdp.call("", "Browser.getVersion", Json::object(), wait);
    if (!version.ok() || !m_tabs.discover(wait).ok()) {
      m_browser->close();
      return m_browser->launch_failure();
    }
    if (!m_browser->fallback_note().empty()) {
      report(Report::Kind::note, m_browser->fallback_note());
    }
    m_emulation.browser_version = split(text_at(version.result, "product"), '/').back();
    restore_session_cookies(m_cdp, m_folder / k_profiles_folder);
    return download_to(m_folder / "downloads");
  }

  /// Restores the state that `hand_over` saved. Returns false if that is damaged, or has another version.
  bool resume() {
    const Json saved = parse_json(read_file(m_folder / "browser.json", size_t{16} << 20U).value_or(""));
    int last_id = 0;
    if (member(saved, "version") != k_handover_version || !read_member(saved, "last_id", last_id) ||
        !m_tabs.restore(member(saved, "tabs"))) {
      return false;
    }
    m_cdp.set_last_id(last_id);
    std::string downloads = m_folder / "downloads";
    read_member(saved, "orientation", m_emulation.orientation);
    read_member(saved, "browser", m_emulation.browser_version);
    read_member(saved, "conditions", m_emulation.conditions);
    read_member(saved, "scripts", m_emulation.scripts);
    read_member(saved, "tab_order", m_tab_order);
    read_member(saved, "opened_entry", m_first_entry_id);
    read_member(saved, "downloads", downloads);
    return download_to(downloads).has_value();
  }

  void hand_over(Millis max_wait) override {
    stop_filming();
    if (!m_tabs.mocks().all().empty()) {  // Mocked requests would hang until the next process takes over.
      m_tabs.set_mocks({});
    }
    const Json saved = {{"version", k_handover_version},
                        {"last_id", m_cdp.last_id()},
                        {"tabs", m_tabs.save()},
                        {"orientation", m_emulation.orientation},
                        {"conditions", m_emulation.conditions},
                        {"scripts", m_emulation.scripts},
                        {"browser", m_emulation.browser_version},
                        {"tab_order", m_tab_order},
                        {"opened_entry", m_first_entry_id},
                        {"downloads", m_downloads.folder()}};
    save_session_cookies(m_cdp, m_folder / k_profiles_folder);
    if (!m_cdp.closed() && write_file(m_folder / "browser.json", json_line(saved))) {
      m_browser->hold_open(max_wait);
    } else {
      shut_down();
    }
  }

  void shut_down() override {
    m_cdp.post("", "Browser.close");
    m_browser->close();
    remove_path(m_folder / "browser.json");
  }

  void suspend() override {
    if (!m_cdp.closed()) {
      save_session_cookies(m_cdp, m_folder / k_profiles_folder);
      m_browser->keep_profile();
    }
    shut_down();
  }

  InputTraits traits() const override { return {.touch_slop = k_chromium_slop, .guards_typing = true}; }

  bool idle(Instant until, const Cancel& wake) override {
    // A page may hang, and is then replaced. A browser that does not even answer getVersion is lost.
    if (m_cdp.is_unresponsive() && !m_cdp.call("", "Browser.getVersion", Json::object(), {after(8s)}).ok()) {
      return false;
    }
    return m_cdp.listen({until, &wake}) != CdpReply::Status::closed;
  }

  Result<Reading> read(const ReadRequest& request, const Cancel& cancel) override {
    return read_when_idle(request, false, Clock::now(), cancel);
  }

  Result<Reading> read_when_idle(const ReadRequest& request, bool after_input, Instant deadline,
                                 const Cancel& cancel) override {
    Reading reading = TRY(m_connection.reader.read(request, after_input, deadline, screen(), cancel));
    if (m_first_entry_id == 0) {
      m_first_entry_id = history_entry_id(cancel);
    }
    if (!m_downloads.finish(m_cdp, reading.downloads, deadline, cancel)) {
      reading.pending.push_back({Pending::Kind::loading, "a download is running"});
    }
    return reading;
  }

  Result<> touch(const TouchPath& path, const Cancel& cancel) override {
    Tab& tab = *TRY(working_tab(cancel));
    if (!tab.dialog.is_open()) {
      return PageInput(m_cdp, m_tabs, tab, cancel).touch(path);
    }
    const std::optional<bool> answer = tab.dialog.answer_at(screen(), path.strokes[0].back().point);
    return answer ? answer_dialog(tab, *answer) : Result<>();
  }

  void abandon_touch() override {
    if (const Result<Tab*> tab = m_tabs.front(m_no_cancel)) {
      cancel_touches(m_cdp, **tab);
    }
  }

  Result<> type(std::string_view text, const Cancel& cancel) override {
    Tab& tab = *TRY(working_tab(cancel));
    if (tab.dialog.is_open()) {
      tab.dialog.typed += text;
      return {};
    }
    return PageInput(m_cdp, m_tabs, tab, cancel).type(text);
  }

  Result<> press(Key key, const Cancel& cancel) override {
    Tab& tab = *TRY(working_tab(cancel));
    if (!tab.dialog.is_open()) {
      return key == Key::back ? go_back(tab, cancel) : PageInput(m_cdp, m_tabs, tab, cancel).press(key);
    }
    const std::optional<bool> answer = tab.dialog.press(key);
    return answer ? answer_dialog(tab, *answer) : Result<>();
  }

  Result<> paste(std::string_view text, const Cancel& cancel) override {
    if (TRY(m_connection.reader.ask_agent("copyText", text, cancel)) != true) {
      // Nothing can be copied while a password field has the focus.
      return insert_text(text, cancel).map([](bool /*inserted*/) {});
    }
    m_has_copied = true;
    return PageInput(m_cdp, m_tabs, *TRY(working_tab(cancel)), cancel).paste_clipboard();
  }

  void clear_clipboard() override {
    if (m_has_copied) {
      m_has_copied = false;
      std::ignore = m_connection.reader.ask_agent("copyText", " ", m_no_cancel);  // An empty text cannot be copied.
    }
  }

  Result<bool> insert_text(std::string_view text, const Cancel& cancel) override {
    TRY(PageInput(m_cdp, m_tabs, *TRY(working_tab(cancel)), cancel).insert(text));
    return true;
  }

  Result<std::string> capture(bool /*full*/, const Cancel& cancel) override {
    const Tab& tab = *TRY(working_tab(cancel));
    if (tab.dialog.is_open()) {
      return dialog_has_no_picture();
    }
    const CdpReply reply = m_cdp.call(tab.session, "Page.captureScreenshot",
                                      {{"format", "png"}, {"optimizeForSpeed", true}}, {.cancel = &cancel});
    return reply.ok() ? Result<std::string>(from_base64(text_at(reply.result, "data")))
                      : cdp_failure(reply, "take a picture");
  }

  Result<> open(const std::string& target, const Cancel& cancel) override {
    const std::string address = page_address(target);
    const Tab* tab = TRY(m_tabs.front(cancel));
    if (m_reload_on_open) {
      m_reload_on_open = false;
      m_connection.requests.clear();
      m_first_entry_id = 0;
      return tools(cancel).step_history(0);
    }
    // Use a new tab if this one is stuck, or if only the #fragment would change, which loads nothing.
    const bool same_document =
        address.find('#') != std::string::npos && split(address, '#')[0] == split(address_of(*tab), '#')[0];
    const bool is_stuck = tab->crashed || tab->hung || tab->dialog.is_open();
    if (is_stuck || m_tabs.has_page_behind() || same_document) {
      TRY(m_tabs.replace(cancel));
    }
    m_connection.requests.clear();
    m_first_entry_id = 0;
    TRY(m_tabs.front(cancel))->unread = true;
    TRY(tools(cancel).navigate(address));
    if (TRY(m_tabs.front(cancel))->dialog.kind == "beforeunload") {
      report(Report::Kind::note,
             "the last page asked \"Leave this page?\", and was left; what it had not saved is lost");
      TRY(m_tabs.replace(cancel))->unread = true;
      TRY(tools(cancel).navigate(address));
    }
    // Clear the history, so that the app's `history.back()` cannot return to a page that was opened before. This is
    // retried, since the browser refuses until the new page has been committed.
    const std::string session = TRY(m_tabs.front(cancel))->session;
    for (const Instant deadline = after(1s); !passed(deadline) && !cancel.raised();
         m_cdp.listen({after(5ms), &cancel})) {
      if (m_cdp.call(session, "Page.resetNavigationHistory", Json::object(), {deadline, &cancel}).status !=
          CdpReply::Status::refused) {
        break;
      }
    }
    return {};
  }

  bool is_at_first_page(const Cancel& cancel) override {
    return history_entry_id(cancel) == m_first_entry_id && !m_tabs.shows_dialog() && !m_tabs.has_page_behind();
  }

  Result<> download_to(const std::string& folder) override { return m_downloads.send_to(m_cdp, folder); }

  Result<WebContexts> web_contexts(const Cancel& /*cancel*/) override {
    return WebContexts{{std::string(k_native_context), "CHROMIUM"}, m_context};
  }

  void choose_context(const std::string& name) override { m_context = name; }

  Result<PageTools> page_tools(const Cancel& cancel) override { return tools(cancel); }

  bool has_logs() const override { return true; }

  std::vector<Report> take_reports() override {
    std::vector<Report> reports = m_connection.take_reports();
    std::ranges::move(SystemServices::take_reports(), std::back_inserter(reports));
    std::ranges::move(m_downloads.take_reports(), std::back_inserter(reports));
    return reports;
  }

  Result<RunningApp> foreground_app(const Cancel& cancel) override {
    Tab& tab = *TRY(m_tabs.front(cancel));
    const auto stopped = [&] { return tab.navigating || m_tabs.is_blocked(tab); };
    tab.hung =
        m_cdp.call(tab.session, "Runtime.evaluate", {{"expression", "0"}}, {after(2s), &cancel, stopped}).status ==
        CdpReply::Status::timed_out;
    const std::string address = address_of(tab);
    if (tab.crashed || tab.hung) {
      return RunningApp{address, tab.crashed ? "crashed" : "not responding"};
    }
    return RunningApp{address, tab.navigating ? "loading" : "running"};
  }

  Result<> hold_updates(Millis duration, const Cancel& cancel) override {
    return check_hold_response(TRY(m_connection.reader.ask_agent(hold_function(duration), duration.count(), cancel)));
  }

  Result<Orientation> orientation() override { return m_emulation.orientation; }

  Result<> turn(Orientation orientation, const Cancel& cancel) override {
    const Tab& tab = *TRY(working_tab(cancel));
    m_emulation.orientation = orientation;
    return m_cdp.await(m_emulation.post_metrics(m_cdp, tab.session), {.cancel = &cancel}).check("turn the screen");
  }

  Result<ConditionState> read_condition(Condition condition, const std::string& /*wanted*/,
                                        const Cancel& cancel) override {
    const Tab& tab = *TRY(working_tab(cancel));
    return tab.dialog.is_open() ? blocked_by_dialog() : m_emulation.read(m_cdp, tab, condition, cancel);
  }

  Result<> set_condition(Condition condition, const std::string& value, const Cancel& /*cancel*/) override {
    return m_emulation.set(m_cdp, m_tabs, condition, value);
  }

  Result<> restore_condition(Condition condition, const Json& undo) override {
    // Conditions end with the browser, so a closed browser needs no restoring.
    const Result<> restored = m_emulation.set(m_cdp, m_tabs, condition, as_text(undo));
    return m_cdp.closed() ? Result<>() : restored;
  }

  std::string data_platform() const override { return "web"; }

  Result<SavedData> save_data(const std::string& app, const Path& folder, const Cancel& cancel) override {
    return app.empty() ? save_site_data(tools(cancel), folder)
                       : fail(Code::usage, "--app is for native apps", "open the site, and save with no --app");
  }

  Result<> load_data(const std::string& app, const Path& folder, const Cancel& cancel) override {
    m_browser->keep_profile();  // The old data must outlive a browser that dies now.
    TRY(load_site_data(tools(cancel), app, folder, m_folder / k_site_backup_file));
    m_browser->release_profile();
    m_reload_on_open = true;
    return {};
  }

  Result<> roll_back_data(const std::string& app) override {
    m_browser->keep_profile();
    TRY(roll_back_site_data(tools(m_no_cancel), app, m_folder / k_site_backup_file));
    m_browser->release_profile();
    return {};
  }

  Result<> close_pages(const Cancel& cancel) override {
    return m_tabs.replace(cancel).map([](Tab*) {});
  }

  Result<> guard_requests(const std::optional<GuardRules>& rules, const Cancel& /*cancel*/) override {
    if (rules && rules == m_guard.rules()) {
      return {};
    }
    TRY(m_guard.set_rules(rules));
    return rules ? m_cdp.call("", "Browser.setDownloadBehavior", {{"behavior", "deny"}}).check("refuse downloads")
                 : download_to(m_downloads.folder());
  }

  std::vector<std::string> take_held_requests() override { return m_guard.take_held(); }

  Result<> clear_site(const std::string& address, const Cancel& cancel) override {
    return clear_site_data(tools(cancel), page_address(address));
  }

  Result<> change_site_permission(const AppChange& change) override {
    if (change.kind != AppChange::Kind::reset_permissions) {
      return set_site_permission(m_cdp, page_address(change.app), change.permission,
                                 change.kind == AppChange::Kind::grant);
    }
    TRY(m_cdp.call("", "Browser.resetPermissions").check("reset the permissions"));
    const auto location = m_emulation.conditions.find(Condition::location);  // This condition needs its permission.
    return location == m_emulation.conditions.end()
               ? Result<>()
               : m_emulation.set(m_cdp, m_tabs, Condition::location, std::string(location->second));
  }

  Result<> start_filming(FrameSink sink) override {
    const Tab& tab = *TRY(working_tab(m_no_cancel));  // First, since a new tab starts its own screencast for a sink.
    m_frame_sink = std::move(sink);
    Result<> started = m_cdp.await(post_screencast(tab.session), {}).check("film the screen");
    if (!started) {
      stop_filming();
    }
    return started;
  }

  void stop_filming() override {
    m_frame_sink = nullptr;
    for (const std::string& session : std::exchange(m_screencast_sessions, {})) {
      m_cdp.post(session, "Page.stopScreencast");
    }
  }

 private:
  PageTools tools(const Cancel& cancel) { return m_connection.tools(m_tab_order, cancel); }

  /// Going back from a window's first page closes the window.
  Result<> go_back(const Tab& tab, const Cancel& cancel) {
    const std::string target = tab.target;
    Result<> result = tools(cancel).step_history(-1);
    if (!result && result.error().code == Code::not_found && m_tabs.has_page_behind()) {
      return tools(cancel).close_tab({target});
    }
    return result;
  }

  /// The id of the front page's current history entry.
  int history_entry_id(const Cancel& cancel) {
    const Result<Tab*> tab = m_tabs.front(cancel);
    const Json history = tab ? m_cdp.call((*tab)->session, "Page.getNavigationHistory").result : Json();
    const Json& entries = member(history, "entries");
    const size_t index = rounded(number_at(history, "currentIndex"));
    return index < entries.size() ? rounded(number_at(entries[index], "id")) : -1;
  }

  Rect screen() const { return m_emulation.screen(); }

  /// The address is never cached, since it can hold a secret.
  std::string address_of(const Tab& tab) {
    return text_at(member(m_cdp.call("", "Target.getTargetInfo", {{"targetId", tab.target}}).result, "targetInfo"),
                   "url");
  }

  Result<Tab*> working_tab(const Cancel& cancel) {
    Tab* tab = TRY(m_tabs.front(cancel));
    if (m_cdp.closed()) {
      return cdp_failure({}, "reach the page");
    }
    return tab->crashed ? crashed_page() : Result<Tab*>(tab);
  }

  int post_screencast(const std::string& session) {
    m_screencast_sessions.push_back(session);
    return m_cdp.post(session, "Page.startScreencast",
                      {{"format", "jpeg"}, {"quality", 85}, {"maxWidth", 874}, {"maxHeight", 874}});
  }

  void emulate_phone(const std::string& session) {
    m_emulation.prepare(m_cdp, session);
    watch_permission_requests(m_cdp, session);
    m_guard.prepare(session);
    if (m_frame_sink) {
      post_screencast(session);
    }
  }

  void on_event(const std::string& method, const Json& params, const std::string& session) {
    if (method == "Fetch.requestPaused" && session.empty()) {
      m_guard.answer(params);
    }
    if (method == "Page.screencastFrame") {
      m_cdp.post(session, "Page.screencastFrameAck", {{"sessionId", member(params, "sessionId")}});
      if (m_frame_sink) {
        m_frame_sink(from_base64(text_at(params, "data")));
      }
    }
    if (const std::string note = permission_request_note(method, params); !note.empty()) {
      report(Report::Kind::note, note);
    }
    m_downloads.on_event(method, params);
  }

  Result<> answer_dialog(const Tab& tab, bool accept) {
    return tools(m_no_cancel).answer_dialog(accept, std::string(tab.dialog.typed));
  }

  Path m_folder;
  std::unique_ptr<Browser> m_browser;
  DevToolsConnection m_connection;
  Cdp& m_cdp = m_connection.cdp;
  Tabs& m_tabs = m_connection.tabs;
  BrowserGuard m_guard{m_cdp, m_tabs};
  Cancel m_no_cancel;
  Emulation m_emulation;
  Downloads m_downloads;
  int m_first_entry_id = 0;       ///< The id of the history entry that `open` made. 0 until the next read.
  bool m_reload_on_open = false;  ///< `load_data` has filled this tab's session storage, so `open` must reload the tab.
  bool m_has_copied = false;
  std::vector<std::string> m_tab_order;
  std::string m_context = "CHROMIUM";
  FrameSink m_frame_sink;
  std::vector<std::string> m_screencast_sessions;
};

}  // namespace

Result<std::unique_ptr<Device>> open_web_device(const Path& folder, const BrowserSettings& settings, bool may_start) {
  if (std::unique_ptr<Browser> adopted = Browser::adopt(folder)) {
    auto device = std::make_unique<WebDevice>(folder, std::move(adopted));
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
