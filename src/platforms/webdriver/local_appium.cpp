#include "platforms/webdriver/local_appium.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "base/net/tcp.hpp"
#include "base/text.hpp"
#include "protocols/w3c/w3c_link.hpp"

namespace tapsight {
namespace {

constexpr const char* k_loopback = "127.0.0.1";
constexpr Millis k_appium_timeout = 90s;

Path appium_folder(const Path& home) {
  return home / "appium";
}

Result<Path> appium_program() {
  const std::string configured = environment_value("TAPSIGHT_APPIUM");
  if (const std::optional<Path> found =
          find_program(configured.empty() ? "appium" : configured, environment_value("PATH"))) {
    return *found;
  }
  return fail(Code::device_unavailable,
              configured.empty() ? "Appium is not on PATH" : "TAPSIGHT_APPIUM is not a program: " + quote(configured),
              "npm install -g appium && appium driver install uiautomator2");
}

/// Sets APPIUM_HOME. An Appium in node_modules would otherwise look for drivers in its working directory, which is `/`.
Environment appium_environment(const Path& program) {
  if (const Path home = environment_value("APPIUM_HOME"); !home.empty()) {
    return {{"APPIUM_HOME", std::filesystem::absolute(home)}};
  }
  const Path modules = program.parent_path().parent_path();
  return {{"APPIUM_HOME", modules.filename() == "node_modules" ? modules.parent_path() : Path()}};
}

Result<std::string> output_of_tool(const std::vector<std::string>& words, std::string hint) {
  const ProcessResult result =
      TRY(run_process(words, appium_environment(words[0]), "", after(k_appium_timeout), Cancel()));
  if (result.status != 0) {
    return fail(Code::device_unavailable,
                fmt::format("{} failed: {}", display_path(words[0]),
                            quote(cut(normalize_space(result.error + result.out), 300))),
                std::move(hint));
  }
  return result.out;
}

}  // namespace

LocalAppium::LocalAppium(const Path& home, int port)
    : m_folder(appium_folder(home)), m_port(port), m_process(file("lock")) {}

Path LocalAppium::file(std::string_view kind) const {
  return m_folder / fmt::format("{}.{}", m_port, kind);
}

std::string LocalAppium::url() const {
  return fmt::format("http://{}:{}", k_loopback, m_port);
}

bool LocalAppium::was_ever_started(const Path& home) {
  return std::filesystem::exists(appium_folder(home));
}

std::vector<LocalAppium> LocalAppium::running(const Path& home) {
  std::vector<LocalAppium> servers;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(appium_folder(home), ignored)) {
    LocalAppium server(home, rounded(parse_number(entry.path().stem().string()).value_or(0)));
    if (entry.path() == server.file("lock") && server.is_ours()) {
      servers.push_back(std::move(server));
    }
  }
  std::ranges::sort(servers, {}, &LocalAppium::port);
  return servers;
}

std::vector<std::string> LocalAppium::features() const {
  const Json saved = parse_json(read_file(file("json"), 65536).value_or(""));
  return saved.is_array() ? saved.get<std::vector<std::string>>() : std::vector<std::string>();
}

Result<std::string> LocalAppium::version(const Cancel& cancel) const {
  const WebDriverClient link =
      TRY(WebDriverClient::to(url(), "Appium", fmt::format("tapsight server start --port {}", m_port)));
  const Json status = TRY(link.result_of_query(link.call("/status", nullptr, 10s, cancel)));
  return cut(text_at(member(status, "build"), "version"), 40);
}

Result<> LocalAppium::start(const std::vector<std::string>& features, const Cancel& cancel) {
  TRY(ensure_private_directory(m_folder, geteuid(), 0077));
  const Path program = TRY(appium_program());
  if (TRY(connect_tcp(k_loopback, std::to_string(m_port), after(5s)))) {
    return fail(Code::device_unavailable, fmt::format("another program listens on port {}", m_port),
                fmt::format("choose another --port; if it is Appium: tapsight session start --port {}", m_port));
  }
  // At a more verbose level, Appium logs each request, including typed text.
  std::vector<std::string> arguments = {program,       "server", "--address",
                                        k_loopback,    "--port", std::to_string(m_port),
                                        "--log-level", "error",  "--log-no-colors"};
  if (!features.empty()) {
    arguments.push_back(fmt::format("--allow-insecure=*:{}", fmt::join(features, ",*:")));
  }
  const Fd output = open_file(log(), O_WRONLY | O_CREAT | O_TRUNC);
  if (!output) {
    return fail_errno("write " + display_path(log()), errno);
  }
  TRY(write_file(file("json"), json_line(features)));
  TRY(m_process.start({arguments, {-1, output.get(), output.get()}, appium_environment(program)}));
  for (const Instant deadline = after(k_appium_timeout); !version(cancel);) {
    if (!is_ours() || passed(deadline) || !cancel.wait_until(after(50ms))) {
      stop();
      const std::string log_text = normalize_space(read_file(log(), size_t{1} << 20U).value_or(""));
      return cancel.raised() ? fail(Code::cancelled, "cancelled")
                             : fail(Code::device_unavailable, "Appium did not start: " + quote(cut(log_text, 400)),
                                    "tapsight doctor");
    }
  }
  return {};
}

void LocalAppium::stop() {
  m_process.stop();
  remove_path(file("json"));
}

Result<std::string> check_node() {
  constexpr const char* k_hint = "install Node.js 20.19 or newer";
  const std::optional<Path> node = find_program("node", environment_value("PATH"));
  if (!node) {
    return fail(Code::device_unavailable, "Node.js is not on PATH", k_hint);
  }
  return escape(normalize_space(TRY(output_of_tool({*node, "--version"}, k_hint))));
}

Result<std::string> check_appium() {
  const Path program = TRY(appium_program());
  const std::string version =
      TRY(output_of_tool({program, "--version"}, "check Node's version, or install Appium again"));
  return fmt::format("{} at {}", escape(normalize_space(version)), display_path(program));
}

Result<std::string> check_appium_drivers() {
  constexpr const char* k_hint = "appium driver install uiautomator2, xcuitest or chromium";
  const Json installed =
      parse_json(TRY(output_of_tool({TRY(appium_program()), "driver", "list", "--installed", "--json"}, k_hint)));
  if (!installed.is_object() || installed.empty()) {
    return fail(Code::device_unavailable, "Appium has no driver", k_hint);
  }
  std::vector<std::string> names;
  for (const auto& driver : installed.items()) {
    names.push_back(escape(driver.key() + " " + text_at(driver.value(), "version")));
  }
  return join(names, ", ");
}

}  // namespace tapsight
