#include "platforms/web/emulation.hpp"

#include "protocols/page_agent/page_setup.hpp"

namespace tapsight {
namespace {

constexpr const char* k_phone_size = "402x874";
constexpr int k_phone_pixel_ratio = 3;

/// The values of DevTools' "Slow 4G" preset.
constexpr int k_slow_latency_ms = 560;
constexpr int k_slow_bytes_per_second = 180'000;

/// Imitates a WebView's text zoom and a native app's right-to-left mirroring, which a browser does not apply.
constexpr const char* k_adjust_document = R"js(((scale, rtl) => {
  const state = (window[Symbol.for("tapsight.conditions")] ??= { sheet: new CSSStyleSheet() });
  state.sheet.replaceSync(scale === 1 ? "" : `* { text-size-adjust: ${scale * 100}% !important }`);
  const apply = () => {
    const root = document.documentElement;
    if (!document.adoptedStyleSheets.includes(state.sheet)) document.adoptedStyleSheets.push(state.sheet);
    if (rtl && state.dir === undefined) [state.dir, root.dir] = [root.getAttribute("dir"), "rtl"];
    if (!rtl && state.dir === null) root.removeAttribute("dir");
    else if (!rtl && state.dir !== undefined) root.dir = state.dir;
    if (!rtl) state.dir = undefined;
  };
  if (document.readyState === "loading") document.addEventListener("readystatechange", apply, { once: true });
  else apply();
}))js";

/// For each `Condition`, the script that reads it. Empty if no script can.
constexpr std::array<const char*, 8> k_condition_scripts = {
    "matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light'",
    "",
    "navigator.language",
    "Intl.DateTimeFormat().resolvedOptions().timeZone",
    "",
    "screen.orientation.angle % 180 ? `${screen.height}x${screen.width}` : `${screen.width}x${screen.height}`",
    "navigator.onLine ? '' : 'offline'",
    "matchMedia('(prefers-reduced-motion: reduce)').matches ? 'off' : 'on'"};

}  // namespace

std::string Emulation::value_of(Condition condition, const char* fallback) const {
  return conditions.contains(condition) ? conditions.at(condition) : fallback;
}

Rect Emulation::screen() const {
  const Point size = number_pair(value_of(Condition::size, k_phone_size));
  return is_landscape(orientation) ? Rect{0, 0, size.y, size.x} : Rect{0, 0, size.x, size.y};
}

int Emulation::post_metrics(Cdp& cdp, const std::string& session) const {
  const Point size = number_pair(value_of(Condition::size, k_phone_size));
  const int pixel_ratio = std::min(size.x, size.y) < 600 ? k_phone_pixel_ratio : 2;
  return cdp.post(session, "Emulation.setDeviceMetricsOverride",
                  phone_metrics({0, 0, size.x, size.y}, pixel_ratio, orientation));
}

int Emulation::post_user_agent(Cdp& cdp, const std::string& session) const {
  return cdp.post(
      session, "Emulation.setUserAgentOverride",
      {{"userAgent", fmt::format("Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
                                 "Chrome/{} Mobile Safari/537.36",
                                 browser_version)},
       {"acceptLanguage", value_of(Condition::locale)}});
}

void Emulation::prepare(Cdp& cdp, const std::string& session) {
  post_metrics(cdp, session);
  cdp.post(session, "Emulation.setTouchEmulationEnabled", {{"enabled", true}, {"maxTouchPoints", 5}});
  cdp.post(session, "Emulation.setFocusEmulationEnabled", {{"enabled", true}});
  cdp.post(session, "Emulation.setScrollbarsHidden", {{"hidden", true}});
  post_user_agent(cdp, session);
  for (const auto& [condition, value] : conditions) {
    apply(cdp, session, condition);
  }
}

CdpReply Emulation::adjust_documents(Cdp& cdp, const std::string& session) {
  if (const auto old = scripts.extract(session)) {
    cdp.post(session, "Page.removeScriptToEvaluateOnNewDocument", {{"identifier", old.mapped()}});
  }
  const std::string script = fmt::format("{}({}, {})", k_adjust_document, value_of(Condition::font_scale, "1"),
                                         is_right_to_left(value_of(Condition::locale)));
  if (!conditions.contains(Condition::font_scale) && !conditions.contains(Condition::locale)) {
    return cdp.call(session, "Runtime.evaluate", {{"expression", script}});
  }
  CdpReply added =
      cdp.call(session, "Page.addScriptToEvaluateOnNewDocument", {{"source", script}, {"runImmediately", true}});
  scripts[session] = text_at(added.result, "identifier");
  return added;
}

CdpReply Emulation::apply(Cdp& cdp, const std::string& session, Condition condition) {
  const std::string value = value_of(condition);
  switch (condition) {
    case Condition::font_scale:
      return adjust_documents(cdp, session);
    case Condition::locale:
      post_user_agent(cdp, session);
      cdp.post(session, "Emulation.setLocaleOverride", {{"locale", value}});
      return adjust_documents(cdp, session);
    case Condition::timezone:
      return cdp.call(session, "Emulation.setTimezoneOverride", {{"timezoneId", value}});
    case Condition::location:
      cdp.post("", "Browser.setPermission",
               {{"permission", {{"name", "geolocation"}}}, {"setting", value.empty() ? "prompt" : "granted"}});
      return value.empty()
                 ? cdp.call(session, "Emulation.clearGeolocationOverride")
                 : cdp.call(
                       session, "Emulation.setGeolocationOverride",
                       {{"latitude", number_pair(value).x}, {"longitude", number_pair(value).y}, {"accuracy", 10}});
    case Condition::size:
      return cdp.await(post_metrics(cdp, session), {});
    case Condition::network: {
      const bool is_slow = value == "slow";
      const int download = is_slow ? k_slow_bytes_per_second : -1;
      const int upload = is_slow ? k_slow_bytes_per_second / 2 : -1;
      cdp.post(session, "Network.enable", network_options());
      return cdp.call(session, "Network.emulateNetworkConditions",
                      {{"offline", value == "offline"},
                       {"latency", is_slow ? k_slow_latency_ms : 0},
                       {"downloadThroughput", download},
                       {"uploadThroughput", upload}});
    }
    default:
      const std::string motion = value_of(Condition::animations);
      const char* preference = motion == "off" ? "reduce" : "no-preference";
      return cdp.call(session, "Emulation.setEmulatedMedia",
                      {{"features",
                        {{{"name", "prefers-color-scheme"}, {"value", value_of(Condition::appearance)}},
                         {{"name", "prefers-reduced-motion"}, {"value", motion.empty() ? "" : preference}}}}});
  }
}

Result<> Emulation::set(Cdp& cdp, const Tabs& tabs, Condition condition, const std::string& value) {
  conditions[condition] = value;
  std::erase_if(conditions, [](const auto& entry) { return entry.second.empty(); });
  for (const std::string& session : tabs.page_sessions()) {
    // Pages that share a process share its time zone, and only one of them may set it.
    if (const CdpReply reply = apply(cdp, session, condition);
        !reply.ok() && reply.error.find("already in effect") == std::string::npos) {
      return cdp_failure(reply, "set " + condition_name(condition));
    }
  }
  return {};
}

Result<ConditionState> Emulation::read(Cdp& cdp, const Tab& tab, Condition condition, const Cancel& cancel) const {
  ConditionState state{value_of(condition, condition == Condition::font_scale ? "1" : "none"), value_of(condition)};
  if (const std::string script = k_condition_scripts.at(static_cast<size_t>(condition)); !script.empty()) {
    const CdpReply reply = cdp.call(tab.session, "Runtime.evaluate", {{"expression", script}}, {.cancel = &cancel});
    TRY(reply.check("read " + condition_name(condition)));
    state.value = as_text(reply.value());
  }
  if (state.value.empty()) {
    state.value = value_of(condition) == "slow" ? "slow" : "online";
  }
  return state;
}

}  // namespace tapsight
