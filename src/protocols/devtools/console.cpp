#include "protocols/devtools/console.hpp"

#include "base/secret_names.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_most_reports = 1000;

Report::Level level_named(const std::string& name) {
  using Level = Report::Level;
  if (name == "error" || name == "assert") {
    return Level::error;
  }
  return name == "warning" ? Level::warning : name == "debug" || name == "verbose" ? Level::debug : Level::info;
}

/// A logged value, much as a console shows it.
std::string shown_value(const Json& object) {
  if (const Json& value = member(object, "value"); object.contains("value")) {
    return value.is_string() ? value.get<std::string>() : json_line(value);
  }
  const bool array = text_at(object, "subtype") == "array";
  if (!object.contains("preview") || (object.contains("subtype") && !array)) {
    return text_at(object, object.contains("description") ? "description" : "type");
  }
  std::string members;
  for (const Json& property : member(member(object, "preview"), "properties")) {
    const std::string name = text_at(property, "name");
    const bool is_secret = text_at(property, "type") == "string" && is_secret_name(name);
    members += fmt::format("{}{}{}", members.empty() ? "" : ", ", array ? "" : name + ": ",
                           is_secret ? std::string(k_redacted) : text_at(property, "value"));
  }
  return array ? "[" + members + "]" : "{" + members + "}";
}

std::optional<Report> report_from_event(const std::string& method, const Json& params) {
  if (method == "Runtime.consoleAPICalled") {
    std::string text;
    for (const Json& argument : member(params, "args")) {
      text += (text.empty() ? "" : " ") + shown_value(argument);
    }
    return Report{Report::Kind::log, level_named(text_at(params, "type")), text};
  }
  if (method == "Log.entryAdded") {
    const Json& entry = member(params, "entry");
    const std::string address = text_at(entry, "source") == "network" ? " " + text_at(entry, "url") : "";
    if (address.ends_with("/favicon.ico")) {  // The browser's own request, not the app's.
      return std::nullopt;
    }
    return Report{Report::Kind::log, level_named(text_at(entry, "level")), text_at(entry, "text") + address};
  }
  if (method == "Runtime.exceptionThrown") {
    const Json& details = member(params, "exceptionDetails");
    return Report{Report::Kind::uncaught, Report::Level::error,
                  details.contains("exception") ? shown_value(details["exception"]) : text_at(details, "text")};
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

void Console::notice(const std::string& method, const Json& params) {
  if (std::optional<Report> report = report_from_event(method, params)) {
    if (m_reports.size() >= k_most_reports) {
      const auto plain = std::ranges::find(m_reports, Report::Kind::log, &Report::kind);
      m_reports.erase(plain == m_reports.end() ? m_reports.begin() : plain);
    }
    report->text = cut(report->text, 2000);
    m_reports.push_back(*std::move(report));
  }
}

void Console::add_failed_request(const std::optional<std::string>& line) {
  if (line && m_reports.size() < k_most_reports) {
    m_reports.push_back({Report::Kind::request, Report::Level::error, *line});
  }
}

std::vector<Report> Console::take_reports(std::vector<Report> from_agent) {
  std::ranges::move(from_agent, std::back_inserter(m_reports));
  return std::exchange(m_reports, {});
}

}  // namespace tapsight
