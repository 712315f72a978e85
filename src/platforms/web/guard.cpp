#include "platforms/web/guard.hpp"

#include <re2/re2.h>

#include "base/base64.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_held_requests = 1000;

/// DevTools cannot pause a socket's messages. Each becomes a beacon, which is then held back and counted.
constexpr const char* k_mute_sockets =
    "WebSocket.prototype.send = function () { navigator.sendBeacon(location.origin + '/(WebSocket)'); };";

/// GraphQL sends its reads as POSTs too.
bool is_graphql_read(const Json& request) {
  const std::string body = text_at(request, "postData");
  const std::string query = text_at(parse_shallow_json(body, 50), "query");
  return RE2::PartialMatch(query, R"(^\s*(?:query\b[^{]*)?\{\s*\w)") && !RE2::PartialMatch(body, "mutation") &&
         RE2::PartialMatch(text_at(request, "url"), "(?i)graphql|/gql");
}

}  // namespace

Result<> BrowserGuard::set_rules(const std::optional<GuardRules>& rules) {
  m_rules = rules;
  m_held.clear();
  if (!rules) {
    m_cdp.call("", "Fetch.disable");
    return {};
  }
  m_guarded = std::make_shared<const RE2>(guarded_requests(rules->allows_writes));
  for (const std::string& session : m_tabs.page_sessions()) {
    prepare(session);
  }
  return m_cdp.call("", "Fetch.enable", {{"patterns", {{{"urlPattern", "http*"}}}}}).check("hold back requests");
}

void BrowserGuard::prepare(const std::string& session) {
  if (m_rules && !m_rules->allows_writes) {
    m_cdp.post(session, "Page.addScriptToEvaluateOnNewDocument",
               {{"source", k_mute_sockets}, {"runImmediately", true}});
  }
}

void BrowserGuard::answer(const Json& paused_event) {
  if (!m_rules) {
    return;  // An earlier process has set the guard. The request waits until that is renewed or lifted.
  }
  const Json& request = member(paused_event, "request");
  const std::string method = text_at(request, "method");
  const std::string url = text_at(request, "url");
  const std::string type = text_at(paused_event, "resourceType");
  const bool is_asset = method == "GET" && (type == "Script" || type == "Stylesheet" || type == "Font");
  const bool is_own = url.starts_with(m_rules->origin + "/");
  const bool leaves =
      type == "Document" && !is_own && std::ranges::count(m_tabs.targets(), text_at(paused_event, "frameId")) > 0;
  const bool is_held = !is_asset && RE2::FullMatch(method + " " + url, *m_guarded) && !is_graphql_read(request);
  Json params = {{"requestId", member(paused_event, "requestId")}};
  if (is_held && m_held.size() < k_max_held_requests) {
    m_held.push_back(describe_request(method, url));
  }
  if (!is_held && !leaves) {
    m_cdp.post("", "Fetch.continueRequest", std::move(params));
  } else if (type == "Document") {
    // With 204, the browser stays on its page. A form would wait there for ever, so that gets a page of its own.
    params["responseCode"] = is_held ? 200 : 204;
    params["responseHeaders"] = Json::array({{{"name", "Content-Type"}, {"value", "text/html"}}});
    params["body"] = to_base64(fmt::format("<title>{0}</title>{0}", k_held_page_title));
    m_cdp.post("", "Fetch.fulfillRequest", std::move(params));
  } else {
    params["errorReason"] = "BlockedByClient";
    m_cdp.post("", "Fetch.failRequest", std::move(params));
  }
}

}  // namespace tapsight
