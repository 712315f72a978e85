#include "protocols/devtools/connection.hpp"

#include "base/secret_names.hpp"
#include "base/text.hpp"
#include "protocols/devtools/scripts/running_scripts.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_reports = 1000;

Report::Level console_level(const std::string& name) {
  using Level = Report::Level;
  if (name == "error" || name == "assert") {
    return Level::error;
  }
  if (name == "warning") {
    return Level::warning;
  }
  return name == "debug" || name == "verbose" ? Level::debug : Level::info;
}

/// A logged value, much as a console shows it.
std::string format_remote_object(const Json& object) {
  if (const Json& value = member(object, "value"); object.contains("value")) {
    return value.is_string() ? value.get<std::string>() : json_line(value);
  }
  const bool array = text_at(object, "subtype") == "array";
  if (!object.contains("preview") || (object.contains("subtype") && !array)) {
    return text_at(object, object.contains("description") ? "description" : "type");
  }
  std::vector<std::string> members;
  for (const Json& property : member(member(object, "preview"), "properties")) {
    const std::string name = text_at(property, "name");
    const bool is_secret = text_at(property, "type") == "string" && is_secret_name(name);
    const std::string value = is_secret ? std::string(k_redacted) : text_at(property, "value");
    members.push_back(array ? value : fmt::format("{}: {}", name, value));
  }
  return array ? "[" + join(members, ", ") + "]" : "{" + join(members, ", ") + "}";
}

std::optional<Report> report_from_event(const std::string& method, const Json& params) {
  if (method == "Runtime.consoleAPICalled") {
    std::string text;
    for (const Json& argument : member(params, "args")) {
      text += (text.empty() ? "" : " ") + format_remote_object(argument);
    }
    return Report{Report::Kind::log, console_level(text_at(params, "type")), text};
  }
  if (method == "Log.entryAdded") {
    const Json& entry = member(params, "entry");
    const std::string address = text_at(entry, "source") == "network" ? " " + text_at(entry, "url") : "";
    if (address.ends_with("/favicon.ico") || address.ends_with(k_own_request_mark)) {  // Neither is the app's request.
      return std::nullopt;
    }
    return Report{Report::Kind::log, console_level(text_at(entry, "level")), text_at(entry, "text") + address};
  }
  if (method == "Runtime.exceptionThrown") {
    const Json& details = member(params, "exceptionDetails");
    // Expo throws each build error, which the page agent reports with its file and line.
    const bool is_build_error = text_at(member(details, "exception"), "className") == "HMRMetroBuildError";
    return Report{
        is_build_error ? Report::Kind::log : Report::Kind::uncaught, Report::Level::error,
        details.contains("exception") ? format_remote_object(details["exception"]) : text_at(details, "text")};
  }
  if (method == "Page.frameNavigated" && !member(params, "frame").contains("parentId")) {
    return Report{Report::Kind::new_page};
  }
  if (method == "Page.fileChooserOpened") {
    return Report{Report::Kind::chooser, Report::Level::info, "a file chooser opened: tapsight web upload TARGET FILE"};
  }
  if (method == "Inspector.targetCrashed") {
    return Report{Report::Kind::crash, Report::Level::error, "the page's process ended"};
  }
  return std::nullopt;
}

}  // namespace

DevToolsConnection::DevToolsConnection(CdpLink& link, Tabs::Preparer prepare, Cdp::Listener listener)
    : cdp(link), tabs(cdp, std::move(prepare)), m_listener(std::move(listener)) {
  cdp.set_listener(std::bind_front(&DevToolsConnection::on_event, this));
}

void DevToolsConnection::on_event(const std::string& method, const Json& params, const std::string& session) {
  tabs.on_event(method, params, session);
  const bool is_stopped_worker = method == "Inspector.targetCrashed" && tabs.owner_of(session) == nullptr;
  if (std::optional<Report> report = report_from_event(method, params); report && !is_stopped_worker) {
    if (m_reports.size() >= k_max_reports) {
      const auto oldest_log = std::ranges::find(m_reports, Report::Kind::log, &Report::kind);
      m_reports.erase(oldest_log == m_reports.end() ? m_reports.begin() : oldest_log);
    }
    report->text = cut(report->text, 2000);
    m_reports.push_back(*std::move(report));
  }
  if (const auto failure = requests.on_event(method, params, session); failure && m_reports.size() < k_max_reports) {
    m_reports.push_back({Report::Kind::request, Report::Level::error, *failure});
  }
  if (m_listener) {
    m_listener(method, params, session);
  }
}

std::vector<Report> DevToolsConnection::take_reports() {
  std::vector<Report> reports = std::exchange(m_reports, {});
  follow_source_maps(cdp, tabs, reports);
  std::ranges::move(reader.take_reports(), std::back_inserter(reports));
  return reports;
}

}  // namespace tapsight
