#include "protocols/devtools/requests.hpp"

#include <algorithm>

namespace tapsight {
namespace {

constexpr size_t k_most_requests = 500;
constexpr size_t k_longest_request_url = 2000;

}  // namespace

void Requests::notice(const std::string& method, const Json& params) {
  if (method != "Network.requestWillBeSent" && method != "Network.responseReceived" &&
      method != "Network.loadingFailed") {
    return;
  }
  const std::string id = text_at(params, "requestId");
  // A redirect keeps its id, and tells the status of the step before it.
  const auto earlier =
      std::find_if(m_requests.rbegin(), m_requests.rend(), [&](const PageRequest& one) { return one.id == id; });
  if (earlier != m_requests.rend()) {
    const Json& response = member(params, params.contains("response") ? "response" : "redirectResponse");
    earlier->status = rounded(number_at(response, "status", earlier->status));
    earlier->failure = text_at(params, "errorText");
  }
  const Json& request = member(params, "request");
  if (const std::string url = text_at(request, "url"); !url.empty() && !url.starts_with("data:")) {
    m_requests.push_back(
        {id, text_at(request, "method"), url.substr(0, k_longest_request_url), text_at(params, "type")});
  }
  if (m_requests.size() > k_most_requests) {
    m_requests.pop_front();
  }
}

}  // namespace tapsight
