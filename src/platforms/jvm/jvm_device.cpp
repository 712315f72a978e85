#include "platforms/jvm/jvm_device.hpp"

#include <re2/re2.h>

#include "base/base64.hpp"
#include "base/text.hpp"
#include "device/request_guard.hpp"
#include "picture/codecs.hpp"
#include "platforms/frame_poller.hpp"
#include "platforms/jvm/app_process.hpp"
#include "platforms/jvm/app_store.hpp"
#include "platforms/jvm/browser_relay.hpp"
#include "platforms/native_apps.hpp"
#include "platforms/saved_state.hpp"
#include "protocols/devtools/network_access.hpp"
#include "protocols/webview/web_views.hpp"

namespace tapsight {
namespace {

constexpr double k_jvm_density = 2.625;
constexpr const char* k_home_package = "com.android.launcher3";

SavedState jvm_state(const Path& folder) {
  return {folder / "jvm.json", 1};
}

/// The size is that of a Pixel 8: 1080 by 2400 pixels.
Json default_jvm_conditions() {
  return {{"appearance", "light"}, {"font-scale", "1"},   {"locale", "en-US"},  {"timezone", "UTC"}, {"location", ""},
          {"size", "411.4x914.3"}, {"network", "online"}, {"animations", "on"}, {"rotation", "0"}};
}

class JvmDevice final : public WebViewDevice,
                        public SystemServices,
                        public IdleControl,
                        public Apps,
                        public LaunchArguments,
                        public RequestGuard,
                        public StateControl {
 public:
  JvmDevice(Path folder, Environment environment)
      : m_folder(std::move(folder)), m_environment(std::move(environment)), m_store(m_folder), m_process(m_folder) {
    const Json saved = jvm_state(m_folder).load();
    read_member(saved, "app", m_app);
    read_member(saved, "crashed", m_has_crashed);
    read_member(saved, "conditions", m_conditions);
    read_member(saved, "guard", m_guard);
    m_mocks = mocks_from(member(saved, "mocks"));
    if (text_at(saved, "build") == build_id()) {
      m_process.take_over();
    }
    if (m_process.runs()) {
      start_relay();
    } else {
      m_process.stop();
      if (flag_at(saved, "running")) {
        report(Report::Kind::note, "the app's process has ended; its data is kept: tapsight open " + m_app);
      }
    }
    save();
  }

  InputTraits traits() const override {
    return {.touch_slop = m_display.touch_slop(), .eased_drags = true, .guards_typing = true};
  }

  bool idle(Instant until, const Cancel& wake) override {
    do {
      m_process.wait(until, wake);
    } while (!passed(until) && !wake.raised());
    return true;
  }

  void hand_over(Millis max_wait) override {
    stop_filming();
    stop_relay();
    save();
    m_process.hand_over(max_wait);
  }

  void shut_down() override {
    stop_filming();
    m_process.stop();
    stop_relay();
    jvm_state(m_folder).remove();
  }

  Result<Reading> read(const ReadRequest& request, const Cancel& cancel) override {
    return read_when_idle(request, false, Clock::now(), cancel);
  }

  Result<Reading> read_when_idle(const ReadRequest& request, bool after_input, Instant deadline,
                                 const Cancel& cancel) override {
    if (m_process.runs()) {
      Result<NativeReading> native = m_process.read(request, after_input, deadline, cancel);
      if (native || m_process.runs()) {
        TRY(native);
        m_display = native->display;
        TRY(m_web.merge_into_tree(native->reading, request, after_input, deadline, cancel));
        return std::move(native->reading);
      }
    }
    TRY(check_ending());
    Reading empty = TRY(read_empty_screen());
    TRY(m_web.merge_into_tree(empty, request, after_input, deadline, cancel));
    return empty;
  }

  Result<> touch(const TouchPath& path, const Cancel& cancel) override {
    return TRY(running_app())->touch(m_display.in_pixels(path), cancel);
  }

  void abandon_touch() override { m_process.abandon_touch(); }
  Result<> type(std::string_view text, const Cancel& cancel) override {
    if (RemotePage* page = m_web.focused()) {
      return TRY(page->input(cancel)).type(text);
    }
    return TRY(running_app())->type(text, cancel);
  }

  Result<> press(Key key, const Cancel& cancel) override {
    if (m_web.first() != nullptr && is_page_key(key) && m_relay.has_focus()) {
      return TRY((m_web.focused() == nullptr ? m_web.first() : m_web.focused())->input(cancel)).press(key);
    }
    return TRY(running_app())->press(key, cancel);
  }

  void clear_clipboard() override { m_process.clear_clipboard(); }

  Result<> paste(std::string_view text, const Cancel& cancel) override {
    if (TRY(insert_text(text, cancel))) {
      return {};
    }
    return TRY(running_app())->paste(text, cancel);
  }

  Result<std::string> capture(bool full, const Cancel& cancel) override {
    return TRY(running_app())->capture(full ? 1 : 1 / k_jvm_density, cancel);
  }

  Result<> start_filming(FrameSink sink) override {
    if (!m_process.runs()) {  // With no app, the screen is black.
      const Point size = number_pair(text_at(m_conditions, "size"));
      sink(TRY(encode_image(Image({rounded(size.x), rounded(size.y)}), ImageFormat::jpeg)));
    }
    // The link is made anew whenever the app has restarted. Meanwhile the last frame stays.
    m_frame_poller.emplace(
        [this, link = std::make_shared<AgentLink>()](const Cancel& stop) -> Result<std::string> {
          if (!link->is_open()) {
            *link = m_process.new_link();
          }
          std::string frame = agent_frame(*link, 1 / k_jvm_density, stop);
          return frame.empty() ? Result<std::string>(fail(Code::device_unavailable, "no app is running")) : frame;
        },
        std::move(sink));
    return {};
  }

  void stop_filming() override { m_frame_poller.reset(); }

  Result<> open(const std::string& target, const Cancel& cancel) override {
    const Json extras = std::exchange(m_next_intent_extras, {});
    const bool is_link = target.find(':') != std::string::npos;
    const std::string package = is_link ? m_app : split(target, '/')[0];
    if (target.starts_with("file:") || package.empty()) {
      return fail(Code::unsupported, "the built-in Android device has no browser", "add --device web");
    }
    TRY(m_store.check_installed(package));
    std::ignore = check_ending();
    if (package != m_app || !m_process.runs()) {
      TRY(start(package, cancel));
    }
    const Result<AgentReply> reply =
        m_process.query({{"op", "open"}, {"target", target}, {"extras", extras}}, 0ms, cancel);
    if (!m_process.runs()) {
      return check_ending();
    }
    const std::string refusal = text_at(TRY(reply).header, "refusal");
    if (refusal.empty()) {
      return {};
    }
    return fail(Code::open_failed, fmt::format("could not open {}: {}", quote(cut(target, 200)), escape(refusal)),
                is_link ? "for a web page, add --device web" : "name an activity: PACKAGE/.ACTIVITY");
  }

  void set_launch_arguments(const Json& arguments) override { m_next_intent_extras = arguments; }

  Result<std::vector<std::string>> installed_apps(bool /*include_system*/, const Cancel& /*cancel*/) override {
    return m_store.packages();
  }

  Result<> change_app(const AppChange& change, const Cancel& /*cancel*/) override {
    if (change.kind == AppChange::Kind::install) {
      const std::string package = TRY(read_runnable_apk(change.app)).package;
      stop_app(package);
      m_app = m_app.empty() ? package : m_app;
      return m_store.install(change.app, package);
    }
    TRY(m_store.check_installed(change.app));
    const bool is_about_permissions = !change.permission.empty();
    if (!is_about_permissions) {
      stop_app(change.app);
    }
    TRY(m_store.change(change));
    if (change.kind == AppChange::Kind::revoke) {  // Android ends a process that loses a permission.
      stop_app(change.app);
    }
    return {};
  }

  Result<> kill_app(const std::string& app, const Cancel& cancel) override {
    TRY(m_store.check_installed(app));
    if (app == m_app && m_process.runs()) {
      TRY(send_to_background(cancel));
      stop_app(app);
    }
    return {};
  }

  Result<bool> is_running(const std::string& app, const Cancel& /*cancel*/) override {
    m_process.collect();
    return app == m_app && m_process.runs();
  }

  Result<RunningApp> foreground_app(const Cancel& cancel) override {
    m_process.collect();
    TRY(check_ending());
    const bool in_front = m_process.runs() && flag_at(TRY(ask({{"op", "state"}}, cancel)), "inFront");
    return with_last_crash({in_front ? m_app : k_home_package, "running"}, m_has_crashed ? m_app : "");
  }

  void forget_crash() override { m_has_crashed = false; }
  bool has_logs() const override { return true; }

  std::vector<Report> take_reports() override {
    m_process.collect();
    note_ending();
    std::ranges::move(m_web.take_reports(), std::back_inserter(pending_reports));
    return std::exchange(pending_reports, {});
  }

  Result<> hold_updates(Millis duration, const Cancel& cancel) override {
    const char* method = duration > 0ms ? "hold" : "release";
    const Json kit = TRY(TRY(running_app())->call_kit(m_app, method, std::to_string(duration.count()), cancel));
    TRY(check_kit_response(kit));
    return flag_at(kit, "holds") ? Result<>() : cannot_hold_updates();
  }

  Result<Orientation> orientation() override {
    TRY(read({}, Cancel()));
    return static_cast<Orientation>((m_display.rotation + m_display.natural_turns()) % 4);
  }

  Result<> turn(Orientation wanted, const Cancel& cancel) override {
    TRY(read({}, cancel));
    const std::string before = text_at(m_conditions, "rotation");
    TRY(configure("rotation", std::to_string((static_cast<int>(wanted) + 4 - m_display.natural_turns()) % 4), cancel));
    Result<> turned = wait_for_orientation(wanted, cancel, 0ms);
    if (!turned) {
      std::ignore = configure("rotation", before, Cancel());
    }
    return turned;
  }

  Result<ConditionState> read_condition(Condition condition, const std::string& /*wanted*/,
                                        const Cancel& /*cancel*/) override {
    const std::string value = text_at(m_conditions, condition_name(condition).c_str());
    const Point size = number_pair(value);
    return ConditionState{condition == Condition::size ? fmt::format("{}x{}", rounded(size.x), rounded(size.y)) : value,
                          value};
  }

  Result<> set_condition(Condition condition, const std::string& value, const Cancel& cancel) override {
    return configure(condition_name(condition), value, cancel);
  }

  Result<> restore_condition(Condition condition, const Json& undo) override {
    return configure(condition_name(condition), as_text(undo), Cancel());
  }

  std::string data_platform() const override { return "jvm"; }

  Result<SavedData> save_data(const std::string& app, const Path& folder, const Cancel& /*cancel*/) override {
    const std::string package = app.empty() ? m_app : app;
    TRY(m_store.check_installed(package));
    return m_store.save_data(package, folder);
  }

  Result<> load_data(const std::string& app, const Path& folder, const Cancel& /*cancel*/) override {
    TRY(m_store.check_installed(app));
    stop_app(app);
    return m_store.load_data(app, folder);
  }

  Result<> roll_back_data(const std::string& app) override {
    return m_store.check_installed(app) ? m_store.roll_back_data(app) : Result<>();
  }

  Result<> guard_requests(const std::optional<GuardRules>& rules, const Cancel& cancel) override {
    const std::string guard = rules ? guarded_requests(rules->allows_writes) : "";
    return std::exchange(m_guard, guard) == guard ? Result<>() : send_mocks(cancel);
  }

  std::vector<std::string> take_held_requests() override { return std::exchange(m_held_requests, {}); }

  std::string front_activity(const Cancel& cancel) override {
    return m_process.runs() ? text_at(ask({{"op", "state"}}, cancel).value_or(Json()), "activity") : "";
  }

  Path installed_file(const std::string& app) override { return m_store.folder_of(app) / "base.apk"; }

  Json mocks(const Cancel& /*cancel*/) override { return mocks_json(m_mocks); }

  void restore_mocks(const Json& mocks, const Cancel& cancel) override {
    m_mocks = mocks_from(mocks);
    std::ignore = send_mocks(cancel);
  }

  Result<std::vector<Mock>> edit_mocks(const MockEdit& edit, const Cancel& cancel) override {
    if (m_process.runs()) {
      const Json used = member(TRY(ask({{"op", "network"}}, cancel)), "mocks");
      for (size_t i = 0; i < std::min(used.size(), m_mocks.size()); ++i) {
        m_mocks[i].uses = rounded(number_at(used[i], "uses"));
      }
    }
    if (edit(m_mocks)) {
      TRY(send_mocks(cancel));
    }
    return m_mocks;
  }

  Result<std::vector<PageRequest>> requests(const Cancel& cancel) override {
    const Json listed = member(TRY(ask({{"op", "network"}}, cancel)), "requests");
    std::vector<PageRequest> all;
    for (const Json& request : listed) {
      all.push_back({text_at(request, "id"), text_at(request, "method"), text_at(request, "url"),
                     text_at(request, "type"), rounded(number_at(request, "status")), text_at(request, "failure")});
    }
    return all;
  }

  Result<Bodies> bodies_of(const PageRequest& request, const Cancel& cancel) override {
    const Json listed = member(TRY(ask({{"op", "network"}, {"bodiesOf", request.id}}, cancel)), "requests");
    Bodies bodies;
    for (const Json& entry : listed) {
      if (entry.contains("request")) {
        bodies.request = from_base64(text_at(entry, "request"));
      }
      if (entry.contains("response")) {
        bodies.response = from_base64(text_at(entry, "response"));
      }
    }
    return bodies;
  }

 private:
  static std::string build_id() { return std::to_string(hash_text(device_jar())); }

  WebViews& web_views() override { return m_web; }

  void start_relay() {
    m_relay.start(m_store.browser_folder_of(m_app),
                  {value_in(m_environment, "TAPSIGHT_BROWSER"), false, m_environment});
  }

  void stop_relay() {
    m_web.disconnect();
    m_relay.stop();
  }

  void save() {
    jvm_state(m_folder).save({{"build", build_id()},
                              {"app", m_app},
                              {"running", m_process.runs()},
                              {"crashed", m_has_crashed},
                              {"conditions", m_conditions},
                              {"guard", m_guard},
                              {"mocks", mocks_json(m_mocks)}},
                             {});
  }

  Result<> start(const std::string& package, const Cancel& cancel) {
    const Path runtime = TRY(install_jvm_runtime(
        m_environment, [](std::string_view) {}, cancel));
    if (!m_java) {
      m_java = TRY(find_java(m_environment));
    }
    // An app that fails on its way out must not keep the next one from starting.
    if (const Result<> left = send_to_background(cancel); cancel.raised()) {
      TRY(left);
    }
    stop_app(m_app);
    m_app = package;
    m_has_crashed = false;
    Json settings = m_conditions;
    settings.update({{"mocks", mocks_for_agent()}, {"guard", m_guard}});
    TRY(m_process.start({*m_java, runtime, m_store.folder_of(package)}, settings));
    start_relay();
    if (!can_confine()) {
      report(Report::Kind::note, "this system cannot confine the app, so it can read and write whatever you can");
    }
    save();
    return {};
  }

  /// The app saves its state on its way to the background.
  Result<> send_to_background(const Cancel& cancel) {
    if (m_process.runs()) {
      TRY(m_process.press(Key::home, cancel));
      TRY(read_when_idle({}, true, after(5s), cancel));
    }
    if (m_process.runs()) {
      TRY(ask({{"op", "flush"}}, cancel));
    }
    return {};
  }

  void stop_app(const std::string& package) {
    if (package == m_app) {
      m_process.collect();
      m_process.stop();
      stop_relay();
      note_ending();
      m_has_crashed = false;
      m_limit.reset();
      save();
    }
  }

  /// Turns the app's reports, and how it has ended, into the device's.
  void note_ending() {
    using Kind = AppProcess::Ending::Kind;
    for (Report& report : m_process.take_reports()) {
      if (std::string method, url; report.kind == Report::Kind::request &&
                                   RE2::FullMatch(report.text, R"(held back (\w+) (.*))", &method, &url)) {
        m_held_requests.push_back(describe_request(method, url));
      }
      pending_reports.push_back(std::move(report));
    }
    const std::optional<AppProcess::Ending> ending = m_process.take_ending();
    if (!ending) {
      return;
    }
    if (ending->kind == Kind::crash) {
      m_has_crashed = true;
      report(Report::Kind::crash, ending->text);
    } else if (ending->kind == Kind::limit) {
      m_limit = split(ending->text, '\n').at(0);
    } else {
      report(Report::Kind::note, "the app has ended: " + ending->text);
    }
    m_store.forget_screens(m_app);
    save();
  }

  /// Fails, once, if the app has ended through a limit of the device.
  Result<> check_ending() {
    note_ending();
    if (const std::optional<std::string> limit = std::exchange(m_limit, std::nullopt)) {
      return fail(
          Code::unsupported,
          "the built-in device has met a limit of its own, which is no fault of the app: " + escape(cut(*limit, 400)),
          "check this part on an emulator or a phone; to go on here: tapsight open " + m_app);
    }
    return {};
  }

  Result<AppProcess*> running_app() {
    m_process.wait(Clock::now(), Cancel());
    TRY(check_ending());
    if (!m_process.runs()) {
      return fail(m_has_crashed ? Code::app_crashed : Code::not_found, "no app is running",
                  "tapsight open " + (m_app.empty() ? "FILE.apk" : m_app));
    }
    return &m_process;
  }

  Result<Json> ask(const Json& request, const Cancel& cancel) {
    return TRY(TRY(running_app())->query(request, 0ms, cancel)).header;
  }

  Result<Reading> read_empty_screen() {
    const Point size = number_pair(text_at(m_conditions, "size")) * k_jvm_density;
    m_display = {size, k_jvm_density};
    const std::string xml = fmt::format(
        R"(<hierarchy><node class="android.widget.FrameLayout" package="{0}" bounds="[0,0][{1},{2}]">)"
        R"(<node class="android.widget.TextView" text="No app is running" bounds="[0,{3}][{1},{4}]"/></node></hierarchy>)",
        k_home_package, rounded(size.x), rounded(size.y), rounded(size.y / 2), rounded(size.y / 2) + 100);
    Reading reading{TRY(live_tree(xml, m_display))};
    reading.tree.page = k_home_package;
    reading.tree.app = "Home";
    return reading;
  }

  Result<> configure(const std::string& name, const std::string& value, const Cancel& cancel) {
    m_conditions[name] = value;
    save();
    if (!m_process.runs()) {
      return {};
    }
    const Result<AgentReply> reply = m_process.query({{"op", "configure"}, {"conditions", m_conditions}}, 0ms, cancel);
    return reply || !m_process.runs() ? Result<>() : Failure(reply.error());
  }

  Json mocks_for_agent() const {
    Json listed = mocks_json(m_mocks);
    for (size_t i = 0; i < m_mocks.size(); ++i) {
      listed[i].update({{"regex", mock_regex(m_mocks[i])}, {"uses", m_mocks[i].uses}});
    }
    return listed;
  }

  Result<> send_mocks(const Cancel& cancel) {
    save();
    if (m_process.runs()) {
      TRY(ask({{"op", "network"}, {"mocks", mocks_for_agent()}, {"guard", m_guard}}, cancel));
    }
    return {};
  }

  Path m_folder;
  Environment m_environment;
  AppStore m_store;
  AppProcess m_process;
  BrowserRelay m_relay{m_process};
  WebViews m_web{m_relay};
  std::optional<FramePoller> m_frame_poller;
  std::optional<JavaInstall> m_java;
  std::string m_app;  ///< The app that runs, or that ran last.
  bool m_has_crashed = false;
  std::optional<std::string> m_limit;  ///< The limit that has ended the app, until the caller has been told.
  Json m_conditions = default_jvm_conditions();
  std::vector<Mock> m_mocks;
  std::string m_guard;  ///< From `guarded_requests`; empty if no request is held back.
  std::vector<std::string> m_held_requests;
  AndroidDisplay m_display;
  Json m_next_intent_extras;
};

}  // namespace

bool jvm_is_in_use(const Path& folder) {
  return jvm_state(folder).exists();
}

Result<std::unique_ptr<Device>> open_jvm_device(const Path& folder, const Environment& environment, bool may_start) {
  if (!may_start && !jvm_is_in_use(folder)) {
    return fail(Code::no_device, "the built-in Android device is not running", "tapsight open FILE.apk");
  }
  return std::make_unique<JvmDevice>(folder, environment);
}

}  // namespace tapsight
