#include "verbs/setup/selftest.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <functional>

#include "base/os/own_files.hpp"
#include "base/text.hpp"
#include "command_line/help.hpp"
#include "platforms/registry.hpp"
#include "verbs/setup/samples.hpp"

namespace tapsight {
namespace {

/// A page with what the checks need from a Settings app: a search field, and a long list whose rows open a page.
constexpr std::string_view k_settings_page = R"(<meta name=viewport content=width=device-width><title>Settings</title>
<style>body{margin:0}a{display:block;padding:24px}input{padding:16px}</style><body><script>
(onpopstate = () => document.body.innerHTML = history.state ? "<h1>Details</h1>" :
  "<input id=search aria-label=Search>" + Array.from({length: 40}, (_, n) =>
    `<a role=link onclick="history.pushState(1, ''); onpopstate();">Topic ${n}</a>`).join(""))()
</script>)";

constexpr const char* k_report_hint = "please report it, with the file that --report FILE writes";

/// Whether a check has passed. The detail of a failure never quotes the screen, so it is safe for a bug report.
struct Verdict {
  std::string detail;
  bool passed = true;
};

/// An error means that one of the commands that the check ran has failed.
using CheckResult = Result<Verdict>;

Verdict check_failed(std::string detail) {
  return {std::move(detail), false};
}

/// Each check starts on the screen that the previous check left.
class Selftest {
 public:
  Selftest(std::string device, std::string start_target, bool rows_are_buttons, Host& host)
      : m_device(std::move(device)),
        m_start_target(std::move(start_target)),
        m_rows_are_buttons(rows_are_buttons),
        m_host(host) {}

  Result<Reply> run(std::vector<std::string> words) {
    words.insert(words.end(), {"--device", m_device, "--json"});
    return m_host.run(words);
  }

  CheckResult open() {
    TRY(reopen());
    const Json screen = TRY(run({"ui"})).data;
    m_screen = screen.at("screen");
    const size_t lines = screen.at("entries").size();
    return lines >= 4 ? Verdict{fmt::format("{} lines on {}x{}", lines, m_screen.width, m_screen.height)}
                      : check_failed(fmt::format("only {} lines", lines));
  }

  CheckResult read_twice() {
    const std::string first = without_digits(TRY(run({"ui"})).text);  // The clock may tick.
    return first == without_digits(TRY(run({"ui"})).text) ? Verdict{"the same text"} : check_failed("the text differs");
  }

  CheckResult screenshot() {
    const Json picture = TRY(run({"screenshot"})).data;
    remove_path(text_at(picture, "path"));
    const std::string size = fmt::format("{}x{}", number_at(picture, "width"), number_at(picture, "height"));
    return std::abs(number_at(picture, "width") - m_screen.width) <= 1 ? Verdict{size} : check_failed("it is " + size);
  }

  CheckResult scroll() {
    // Scroll well past the first 52 points, in which an iOS large title snaps open or shut.
    const Json scrolled = TRY(run({"scroll", "down", "100"})).data;
    const double down = scrolled.at("moved").at("y");
    const double precision = scrolled.at("precision");
    const double up = TRY(run({"scroll", "up", "30"})).data.at("moved").at("y");
    TRY(run({"scroll", "up", "70"}));
    const std::string moved = fmt::format("100 moved {}, and -30 moved {}", down, up);
    return Verdict{moved, std::abs(down - 100) <= precision && std::abs(up + 30) <= precision};
  }

  CheckResult tap_and_back() {
    const Json entries = TRY(run({"ui"})).data.at("entries");
    // Rows with a switch are skipped, since a tap could change a setting. So is the first, which is often an account.
    std::vector<std::string> rows;
    for (auto entry = entries.begin(); entry + 1 < entries.end(); ++entry) {
      const std::string role = text_at(*entry, "role");
      const bool wide_button =
          role == "Button" && number_at(member(*entry, "frame"), "width") > m_screen.short_side() * 0.7;
      if ((role == "Cell" || role == "Link" || (wide_button && m_rows_are_buttons)) &&
          text_at(*(entry + 1), "role") != "Switch" && !text_at(*entry, "label").empty()) {
        rows.push_back(ref_of(*entry));
      }
    }
    if (rows.size() < 2) {
      return check_failed("no list was found");
    }
    const std::string before = TRY(run({"assert", rows[1]})).text;
    if (!flag_at(TRY(run({"tap", rows[1]})).data, "changed")) {
      return check_failed("the tap changed nothing");
    }
    Result<Reply> back = run({"button", "back"});
    if (!back && back.error().code == Code::not_found) {
      back = run({"gesture", "swipe-from-left-edge"});
    }
    TRY(back);
    const std::string row = TRY(run({"assert", rows[1]})).text;
    return row == before ? Verdict{"its ref held"} : check_failed("its ref now names another row");
  }

  CheckResult type(const std::string& text) {
    if (!m_is_search_focused) {
      TRY(reopen());
      const Json entries = TRY(run({"ui"})).data.at("entries");
      auto search =
          std::ranges::find_if(entries, [](const Json& entry) { return text_at(entry, "role") == "TextField"; });
      search = search != entries.end() ? search : std::ranges::find_if(entries, [](const Json& entry) {
        return member(entry, "aliases").contains("at") &&
               fold_case(text_at(entry, "uniqueId") + text_at(entry, "label")).find("search") != std::string::npos;
      });
      if (search == entries.end()) {
        return fail(Code::unsupported, "this screen has no search field");
      }
      TRY(run({"tap", ref_of(*search)}));
      m_is_search_focused = true;
    }
    const std::string verdict = text_at(TRY(run({"type", text})).data, "readBack");
    return verdict == "exact" ? Verdict{"read back"} : check_failed("it was " + verdict);
  }

  CheckResult first_line_of(const char* line) {
    return Verdict{cut(split(TRY(run(split(line, ' '))).text, '\n')[0], 60)};
  }

 private:
  /// Reopens the first screen at its top, wherever the last check left it.
  Result<Reply> reopen() {
    return m_start_target.starts_with('/') || m_start_target.starts_with("data:")
               ? run({"open", m_start_target})
               : run({"app", "restart", m_start_target});
  }

  static std::string ref_of(const Json& entry) { return fmt::format("@{}", number_at(member(entry, "aliases"), "at")); }

  std::string m_device;
  std::string m_start_target;  ///< The Settings app's id, or the test page.
  bool m_rows_are_buttons;
  Host& m_host;
  Rect m_screen;
  bool m_is_search_focused = false;
};

/// A check's row in the bug report. Answers and screen failures may quote the screen, so their text is left out.
Json report_row(std::string_view name, std::string_view result, int64_t time, const CheckResult& outcome) {
  Json row{{"name", name}, {"result", result}, {"milliseconds", time}};
  if (outcome && !outcome->passed) {
    row.update({{"code", code_name(Code::assertion_failed)}, {"cause", outcome->detail}});
  } else if (!outcome) {
    row["code"] = code_name(outcome.error().code);
    if (!is_screen_failure(outcome.error().code)) {
      row["cause"] = split(outcome.error().message, '\n').at(0);
    }
  }
  return row;
}

Result<Reply> run_checks(std::string heading, Json& report,
                         const std::vector<std::pair<const char*, std::function<CheckResult()>>>& checks) {
  Reply reply{std::move(heading)};
  bool failed = false;
  for (const auto& [name, check] : checks) {
    const Instant start = Clock::now();
    const CheckResult outcome = check();
    const auto time = std::chrono::ceil<Millis>(Clock::now() - start).count();
    const bool has_failed = outcome ? !outcome->passed : outcome.error().code != Code::unsupported;
    const char* result = outcome ? "ok" : "n/a";
    result = has_failed ? "FAIL" : result;
    const std::string detail = normalize_space(outcome ? outcome->detail : outcome.error().message);
    reply.text += fmt::format("\n{:4} {:14} {:5} ms  {}", result, name, time, detail);
    reply.data["checks"].push_back({{"name", name}, {"result", result}, {"milliseconds", time}, {"detail", detail}});
    report["checks"].push_back(report_row(name, result, time, outcome));
    failed = failed || has_failed;
    if (has_failed && std::string_view(name) == "open") {
      break;  // The app did not open, so the other checks would touch whatever else is on screen.
    }
  }
  return failed ? fail(Code::assertion_failed, "the selftest failed\n" + reply.text, k_report_hint)
                : Result<Reply>(reply);
}

}  // namespace

Result<Reply> run_selftest(const std::string& device, const std::string& report_file, Host& host) {
  TRY(check_replaceable(report_file, R"((?s)\A\{\s*"checks": .*"tapsight": "[^"]*",\s*"version": \d+\s*\})"));
  const Backend& backend = *TRY(backend_of(device));
  const std::string platform = TRY(effective_platform(device, TRY(host.device_folder(device))));
  const SettingsApp& settings = std::ranges::find(all_backends(), platform, &Backend::platform)->settings_app;
  const bool is_external = !is_built_in(device);
  const std::string test_device = is_external ? device : fmt::format("{}:selftest-{}", backend.name, getpid());
  std::string heading = fmt::format("{} on {}", version_text(), device);
  // Without a Settings app, the test page is used. A remote browser cannot read local files, so it gets a data URL.
  std::string start_target(settings.id);
  const bool uses_sample_apk = !is_external && platform == "android";
  if (uses_sample_apk) {
    start_target = TRY(find_sample("sample.apk"));
  } else if (start_target.empty()) {
    start_target = is_external ? "data:text/html;charset=utf-8," + percent_encoded(k_settings_page, "")
                               : (TRY(host.device_folder(test_device)) / "selftest.html").string();
  }
  Selftest test(test_device, start_target, settings.rows_are_buttons, host);
  std::string app_before;
  utsname system{};
  uname(&system);
  Json report{{"version", 1},
              {"tapsight", version_text()},
              {"platform", platform},
              {"host", fmt::format("{} {} {}", std::data(system.sysname), std::data(system.release),
                                   std::data(system.machine))}};
  // If the device cannot be reached, the first check says why.
  if (is_external) {
    const std::string details = backend.details == nullptr ? "" : backend.details(device, host).value_or("");
    heading += details.empty() ? "" : ": " + details;
    report["device"] = details;
    const Json state = test.run({"app-state"}).value_or(Reply()).data;
    app_before = text_at(state, state.contains("inFront") ? "inFront" : "app");
  } else if (!uses_sample_apk) {
    TRY(write_file(start_target, k_settings_page));
  }
  Result<Reply> table = run_checks(heading, report,
                                   {{"open", [&] { return test.open(); }},
                                    {"read twice", [&] { return test.read_twice(); }},
                                    {"screenshot", [&] { return test.screenshot(); }},
                                    {"exact scroll", [&] { return test.scroll(); }},
                                    {"tap and back", [&] { return test.tap_and_back(); }},
                                    {"type ASCII", [&] { return test.type("Qzx19%s"); }},
                                    {"type Unicode", [&] { return test.type("é語😀"); }},
                                    {"keyboard", [&] { return test.first_line_of("keyboard-state"); }},
                                    {"two fingers", [&] { return test.first_line_of("gesture pinch-out"); }},
                                    {"app state", [&] { return test.first_line_of("app-state"); }}});
  if (!is_external) {
    std::ignore = host.stop(test_device);
    remove_path(TRY(host.device_folder(test_device)) / "selftest.html");
  } else if (settings.id.empty()) {
    std::ignore = test.run({"open", app_before, "--quiet"});
  } else if (test.run({"app", "stop", start_target}) && !app_before.empty() && app_before != start_target &&
             app_before != settings.home_screen) {
    std::ignore = test.run({"app", "launch", app_before, "--quiet"});
  }
  if (!report_file.empty()) {
    TRY(write_file(report_file, json_document(report)));
    std::string& text = table ? table->text : table.error().message;
    text += "\nreport: " + display_path(report_file);
  }
  return table;
}

}  // namespace tapsight
