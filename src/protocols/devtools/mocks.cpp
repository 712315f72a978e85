#include "protocols/devtools/mocks.hpp"

#include <re2/re2.h>

#include "base/base64.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

std::string glob_pattern(const Mock& mock) {
  return mock.pattern.find('*') == std::string::npos ? "*" + mock.pattern + "*" : mock.pattern;
}

std::string request_header(const Json& request, const char* name) {
  for (const auto& header : member(request, "headers").items()) {
    if (fold_case(header.key()) == name) {
      return as_text(header.value());
    }
  }
  return {};
}

std::string mocked_content_type(const Mock& mock, const std::string& resource_type) {
  if (resource_type == "Script" || resource_type == "Stylesheet") {
    return resource_type == "Script" ? "text/javascript" : "text/css";
  }
  if (Json::accept(mock.body)) {
    return "application/json";
  }
  return mock.body.starts_with('<') ? "text/html" : "text/plain";
}

/// The CORS headers allow whatever the request asks for, since there is no real server to decide.
Json mocked_headers(const Mock& mock, const Json& paused_event) {
  const Json& request = member(paused_event, "request");
  const std::string origin = request_header(request, "origin");
  Json headers = Json::array();
  for (const auto& [name, value] : std::map<std::string, std::string>{
           {"Content-Type", mocked_content_type(mock, text_at(paused_event, "resourceType")) + "; charset=utf-8"},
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

std::string mock_regex(const Mock& mock) {
  std::string pattern = RE2::QuoteMeta(glob_pattern(mock));
  RE2::GlobalReplace(&pattern, R"(\\\*)", ".*");
  return pattern;
}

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
  for (const Json& entry : saved) {
    mocks.push_back({text_at(entry, "pattern"), rounded(number_at(entry, "status")), text_at(entry, "body"),
                     Millis(rounded(number_at(entry, "delay"))), flag_at(entry, "fails")});
  }
  return mocks;
}

int Mocks::post_patterns(Cdp& cdp, const std::string& session) const {
  Json patterns = Json::array();
  for (const Mock& mock : m_mocks) {
    std::string pattern = glob_pattern(mock);
    RE2::GlobalReplace(&pattern, R"([?\\])", R"(\\\0)");
    patterns.push_back({{"urlPattern", pattern}});
  }
  return m_mocks.empty() ? cdp.post(session, "Fetch.disable")
                         : cdp.post(session, "Fetch.enable", {{"patterns", patterns}});
}

void Mocks::answer(Cdp& cdp, const Json& paused_event, const std::string& session) {
  const Json& request = member(paused_event, "request");
  const auto mock = std::find_if(m_mocks.rbegin(), m_mocks.rend(), [&](const Mock& entry) {
    return RE2::FullMatch(text_at(request, "url"), mock_regex(entry));
  });
  Json params = {{"requestId", member(paused_event, "requestId")}};
  const bool is_preflight = !request_header(request, "access-control-request-method").empty();
  if (mock == m_mocks.rend() || (is_preflight && mock->status == 0)) {
    cdp.post(session, "Fetch.continueRequest", params);
    return;
  }
  const char* method = "Fetch.continueRequest";
  if (mock->fails) {
    method = "Fetch.failRequest";
    params["errorReason"] = "ConnectionRefused";
  } else if (mock->status != 0) {
    method = "Fetch.fulfillRequest";
    params.update({{"responsePhrase", "Mocked"}, {"responseHeaders", mocked_headers(*mock, paused_event)}});
    params["responseCode"] = is_preflight ? 204 : mock->status;
    params["body"] = is_preflight ? "" : to_base64(mock->body);
  }
  mock->uses += is_preflight ? 0 : 1;
  cdp.post_later(after(is_preflight ? 0ms : mock->delay), session, method, std::move(params));
}

}  // namespace tapsight
