#include "protocols/devtools/requests.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "device/request_guard.hpp"
#include "protocols/devtools/scripts/running_scripts.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_requests = 500;
constexpr size_t k_max_request_url_length = 2000;

}  // namespace

std::optional<std::string> Requests::on_event(const std::string& method, const Json& params,
                                              const std::string& session) {
  if (method != "Network.requestWillBeSent" && method != "Network.responseReceived" &&
      method != "Network.loadingFailed") {
    return std::nullopt;
  }
  std::optional<std::string> failed;
  const std::string id = text_at(params, "requestId");
  // A redirect reuses the request's id, and carries the status of the previous hop.
  const auto existing = std::find_if(m_requests.rbegin(), m_requests.rend(),
                                     [&](const PageRequest& request) { return request.id == id; });
  if (existing != m_requests.rend()) {
    const Json& response = member(params, params.contains("response") ? "response" : "redirectResponse");
    existing->status = rounded(number_at(response, "status", existing->status));
    existing->failure = text_at(params, "errorText");
    const bool is_http_error = method == "Network.responseReceived" && existing->status >= 400;
    const bool is_code = existing->type == "Document" || existing->type == "Script" || existing->type == "Stylesheet";
    if ((existing->is_from_script() || is_code) &&
        (is_http_error || (!existing->failure.empty() && existing->status == 0 && !flag_at(params, "canceled")))) {
      failed = fmt::format("{} {}", existing->outcome(), describe_request(existing->method, existing->url));
    }
  }
  const Json& request = member(params, "request");
  if (const std::string url = text_at(request, "url");
      !url.empty() && !url.starts_with("data:") && text_at(request, "urlFragment") != k_own_request_mark) {
    // A CORS preflight starts as "Other", and may be reported before or after the request that it is for.
    const std::string type =
        text_at(member(params, "initiator"), "type") == "preflight" ? "Preflight" : text_at(params, "type");
    m_requests.push_back(
        {id, text_at(request, "method"), url.substr(0, k_max_request_url_length), type, 0, "", session});
  }
  if (m_requests.size() > k_max_requests) {
    m_requests.pop_front();
  }
  return failed;
}

}  // namespace tapsight
