#include "flows/maestro/scripts.hpp"

#include <re2/re2.h>

#include "base/net/https.hpp"
#include "base/os/module.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr std::string_view k_maestro_globals =
#include "maestro_globals.inc"
    ;

constexpr Millis k_script_timeout = 5min;
constexpr size_t k_max_script_log_length = 4000;

}  // namespace

Json MaestroScripts::handle_request(const Json& call, const Cancel& cancel) {
  if (text_at(call, "kind") == "log") {
    append_line(m_log, quote(text_at(call, "text")));
    m_log = cut(m_log, k_max_script_log_length);
    return Json::object();
  }
  HttpRequest request{.method = text_at(call, "method"), .json = text_at(call, "body")};
  std::string scheme;
  if (!RE2::FullMatch(text_at(call, "url"), R"((https?)://([^/?#]+)(.*))", &scheme, &request.host, &request.path) ||
      !read_member(call, "headers", request.headers)) {
    return {{"error", quote(cut(text_at(call, "url"), 80)) + " is not an http or https address"}};
  }
  request.plain = scheme == "http";
  const Result<HttpsOutcome> outcome = https_exchange(
      request, request.plain ? HttpsSettings() : HttpsSettings::from_environment(), k_script_timeout, cancel);
  if (!outcome || outcome->error_kind != HttpsOutcome::ErrorKind::none) {
    return {{"error", outcome ? outcome->cause : outcome.error().message}};
  }
  return {{"status", outcome->response.status}, {"body", outcome->response.body}};
}

Result<std::string> MaestroScripts::run(Player& player, const std::string& script) {
  const Instant deadline = after(k_script_timeout);
  const JavaScript::Hooks hooks{
      [&](const std::string& call) { return json_line(handle_request(parse_shallow_json(call, 3), player.cancel())); },
      [&] { return player.cancel().raised() || passed(deadline); }};
  std::string result_text;
  if (!m_engine) {
    void* create = TRY(load_module_symbol("javascript", "tapsight_new_javascript", "install all of tapsight"));
    m_engine.reset(reinterpret_cast<decltype(&tapsight_new_javascript)>(create)());
    m_engine->evaluate(fmt::format("(() => {{ {} }})()", k_maestro_globals), hooks, result_text);
  }
  const Json task = {
      {"script", script}, {"variables", variables}, {"platform", TRY(player.platform())}, {"copiedText", copied_text}};
  if (m_engine->evaluate("runScript(" + json_line(task) + ")", hooks, result_text)) {
    return result_text;
  }
  if (player.cancel().raised()) {
    return fail(Code::cancelled, "cancelled");
  }
  return fail(Code::bad_input,
              passed(deadline) ? "the script ran for 5 minutes" : "the script threw " + quote(cut(result_text, 300)));
}

Result<std::string> MaestroScripts::expand_text(Player& player, const std::string& text) {
  static const RE2 placeholder(R"((?s)(.*?)(\\?)\$\{([^$]*)\})");
  std::string expanded;
  re2::StringPiece rest(text);
  for (std::string before, backslash, script; RE2::Consume(&rest, placeholder, &before, &backslash, &script);) {
    expanded += before;
    if (!backslash.empty()) {
      expanded += "${" + script + "}";
    } else if (variables.contains(script)) {
      expanded += variables[script];
    } else if (!normalize_space(script).empty()) {
      expanded += TRY(run(player, script));
    }
  }
  return expanded + std::string(rest);
}

Result<Json> MaestroScripts::expand(Player& player, const Json& value) {
  if (value.is_string()) {
    return Json(TRY(expand_text(player, as_text(value))));
  }
  Json expanded = value;
  if (value.is_object()) {
    expanded.clear();
    for (const auto& [key, child] : value.items()) {
      const std::string name = TRY(expand_text(player, key));
      expanded[name] = TRY(expand(player, child));
    }
  }
  for (size_t i = 0; value.is_array() && i < value.size(); ++i) {
    expanded[i] = TRY(expand(player, value[i]));
  }
  return expanded;
}

}  // namespace tapsight
