#include "protocols/devtools/requests.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

namespace tapsight {
namespace {

constexpr size_t k_most_requests = 500;
constexpr size_t k_longest_request_url = 2000;

}  // namespace

std::optional<std::string> Requests::notice(const std::string& method, const Json& params, const std::string& session) {
  if (method != "Network.requestWillBeSent" && method != "Network.responseReceived" &&
      method != "Network.loadingFailed") {
    return std::nullopt;
  }
  std::optional<std::string> failed;
  const std::string id = text_at(params, "requestId");
  // A redirect keeps its id, and tells the status of the step before it.
  const auto earlier =
      std::find_if(m_requests.rbegin(), m_requests.rend(), [&](const PageRequest& one) { return one.id == id; });
  if (earlier != m_requests.rend()) {
    const Json& response = member(params, params.contains("response") ? "response" : "redirectResponse");
    earlier->status = rounded(number_at(response, "status", earlier->status));
    earlier->failure = text_at(params, "errorText");
    const bool is_refused = method == "Network.responseReceived" && earlier->status >= 400;
    const bool is_code = earlier->type == "Document" || earlier->type == "Script" || earlier->type == "Stylesheet";
    if ((earlier->is_from_script() || is_code) &&
        (is_refused || (!earlier->failure.empty() && earlier->status == 0 && !flag_at(params, "canceled")))) {
      std::string address = earlier->url;
      RE2::Replace(&address, R"(^\w+://(?:[^/@]*@)?([^?#]*).*)", R"(\1)");  // A query may hold a token.
      failed = fmt::format("{} {} {}", earlier->outcome(), earlier->method, address);
    }
  }
  const Json& request = member(params, "request");
  if (const std::string url = text_at(request, "url"); !url.empty() && !url.starts_with("data:")) {
    // A CORS preflight starts as "Other", and may be reported before or after the request that it is for.
    const std::string type =
        text_at(member(params, "initiator"), "type") == "preflight" ? "Preflight" : text_at(params, "type");
    m_requests.push_back({id, text_at(request, "method"), url.substr(0, k_longest_request_url), type, 0, "", session});
  }
  if (m_requests.size() > k_most_requests) {
    m_requests.pop_front();
  }
  return failed;
}

}  // namespace tapsight
