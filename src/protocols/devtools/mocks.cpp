#include "protocols/devtools/mocks.hpp"

#include <re2/re2.h>

#include "base/base64.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

std::string whole_pattern(const Mock& mock) {
  return mock.pattern.find('*') == std::string::npos ? "*" + mock.pattern + "*" : mock.pattern;
}

bool is_mocked_by(const Mock& mock, const std::string& url) {
  std::string pattern = RE2::QuoteMeta(whole_pattern(mock));
  RE2::GlobalReplace(&pattern, R"(\\\*)", ".*");
  return RE2::FullMatch(url, pattern);
}

std::string request_header(const Json& request, const char* name) {
  for (const auto& header : member(request, "headers").items()) {
    if (fold(header.key()) == name) {
      return as_text(header.value());
    }
  }
  return {};
}

/// It allows whatever a page of another origin asks for, since the mocked server is not there to say.
Json mocked_headers(const Mock& mock, const Json& paused) {
  const Json& request = member(paused, "request");
  const std::string origin = request_header(request, "origin");
  const std::map<std::string, std::string> known_types = {{"Script", "text/javascript"}, {"Stylesheet", "text/css"}};
  const auto known = known_types.find(text_at(paused, "resourceType"));
  const std::string type = known != known_types.end()   ? known->second
                           : Json::accept(mock.body)    ? "application/json"
                           : mock.body.starts_with('<') ? "text/html"
                                                        : "text/plain";
  Json headers = Json::array();
  for (const auto& [name, value] : std::map<std::string, std::string>{
           {"Content-Type", type + "; charset=utf-8"},
           {"Cache-Control", "no-store"},
           {"Access-Control-Allow-Origin", origin},
           {"Access-Control-Allow-Credentials", origin.empty() ? "" : "true"},
           {"Access-Control-Allow-Methods", request_header(request, "access-control-request-method")},
           {"Access-Control-Allow-Headers", request_header(request, "access-control-request-headers")}}) {
    if (!value.empty()) {
      headers.push_back({{"name", name}, {"value", value}});
    }
  }
  return headers;
}

}  // namespace

std::string describe_mock(const Mock& mock) {
  std::string text = quote(cut(mock.pattern, 100));
  if (mock.fails) {
    text += " fails";
  } else {
    text += mock.status != 0 ? fmt::format(" answers {}", mock.status) : " goes on";
  }
  return mock.delay > 0ms ? fmt::format("{} after {:g}s", text, seconds(mock.delay)) : text;
}

Json mocks_json(const std::vector<Mock>& mocks) {
  Json saved = Json::array();
  for (const Mock& mock : mocks) {
    saved.push_back({{"pattern", mock.pattern},
                     {"status", mock.status},
                     {"body", mock.body},
                     {"delay", mock.delay.count()},
                     {"fails", mock.fails},
                     {"description", describe_mock(mock)}});
  }
  return saved;
}

std::vector<Mock> mocks_from(const Json& saved) {
  std::vector<Mock> mocks;
  for (const Json& one : saved) {
    mocks.push_back({text_at(one, "pattern"), rounded(number_at(one, "status")), text_at(one, "body"),
                     Millis(rounded(number_at(one, "delay"))), flag_at(one, "fails")});
  }
  return mocks;
}

int Mocks::post_patterns(Cdp& cdp, const std::string& session) const {
  Json patterns = Json::array();
  for (const Mock& mock : m_mocks) {
    std::string pattern = whole_pattern(mock);
    RE2::GlobalReplace(&pattern, R"([?\\])", R"(\\\0)");
    patterns.push_back({{"urlPattern", pattern}});
  }
  return m_mocks.empty() ? cdp.post(session, "Fetch.disable")
                         : cdp.post(session, "Fetch.enable", {{"patterns", patterns}});
}

void Mocks::answer(Cdp& cdp, const Json& paused, const std::string& session) {
  const Json& request = member(paused, "request");
  const auto mock = std::find_if(m_mocks.rbegin(), m_mocks.rend(),
                                 [&](const Mock& one) { return is_mocked_by(one, text_at(request, "url")); });
  Json params = {{"requestId", member(paused, "requestId")}};
  const bool is_preflight = !request_header(request, "access-control-request-method").empty();
  if (mock == m_mocks.rend() || (is_preflight && mock->status == 0)) {
    cdp.post(session, "Fetch.continueRequest", params);
    return;
  }
  if (mock->fails) {
    params["errorReason"] = "ConnectionRefused";
  } else if (mock->status != 0) {
    params.update({{"responseCode", is_preflight ? 204 : mock->status},
                   {"responsePhrase", "Mocked"},
                   {"responseHeaders", mocked_headers(*mock, paused)},
                   {"body", is_preflight ? "" : to_base64(mock->body)}});
  }
  mock->uses += is_preflight ? 0 : 1;
  cdp.post_later(after(is_preflight ? 0ms : mock->delay), session,
                 mock->fails         ? "Fetch.failRequest"
                 : mock->status != 0 ? "Fetch.fulfillRequest"
                                     : "Fetch.continueRequest",
                 std::move(params));
}

}  // namespace tapsight
