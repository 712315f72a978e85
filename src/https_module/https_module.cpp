#include <curl/curl.h>
#include <strings.h>

#include <map>
#include <memory>

#include "base/net/https.hpp"

namespace tapsight {
namespace {

using ErrorKind = HttpsOutcome::ErrorKind;

size_t receive(const char* bytes, size_t /*item_size*/, size_t count, std::string* body) {
  return body->append(bytes, count).size() > k_max_http_message_bytes ? 0 : count;
}

int mark_sent(bool* sent, char* /*address*/, char* /*own_address*/, int /*port*/, int /*own_port*/) {
  *sent = true;
  return CURL_PREREQFUNC_OK;
}

/// Returns CURLE_ABORTED_BY_CALLBACK if the transfer was cancelled.
CURLcode transfer(CURL* easy, int cancel_fd) {
  // The multi handle is kept because it caches the certificate authorities, which take some 30 ms to read.
  thread_local const std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi(curl_multi_init(), curl_multi_cleanup);
  curl_multi_add_handle(multi.get(), easy);
  curl_waitfd cancel{cancel_fd, CURL_WAIT_POLLIN, 0};
  int running = 1;
  while (cancel.revents == 0 && curl_multi_perform(multi.get(), &running) == CURLM_OK && running > 0) {
    curl_multi_poll(multi.get(), &cancel, 1, 1000, nullptr);
  }
  const CURLMsg* done = curl_multi_info_read(multi.get(), &running);
  const CURLcode code = done == nullptr ? CURLE_ABORTED_BY_CALLBACK : done->data.result;
  curl_multi_remove_handle(multi.get(), easy);
  return code;
}

}  // namespace

void tapsight_https_exchange(const HttpRequest& request, const HttpsSettings& settings, Millis max_wait, int cancel_fd,
                             HttpsOutcome& outcome) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy(curl_easy_init(), curl_easy_cleanup);
  const auto set = [&](CURLoption option, auto value) { return curl_easy_setopt(easy.get(), option, value); };
  // libcurl omits a header that is given with no value, which turns off its own default for that header.
  curl_slist* list = curl_slist_append(nullptr, "Expect:");
  bool has_content_type = false;
  for (const std::string& header : request.headers) {
    list = curl_slist_append(list, header.c_str());
    has_content_type = has_content_type || strncasecmp(header.c_str(), "Content-Type:", 13) == 0;
  }
  if (!request.authorization.empty()) {
    list = curl_slist_append(list, ("Authorization: " + request.authorization).c_str());
  }
  if (!has_content_type) {
    list = curl_slist_append(list,
                             request.json.empty() ? "Content-Type:" : "Content-Type: application/json; charset=utf-8");
  }
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(list, curl_slist_free_all);
  std::string cause(CURL_ERROR_SIZE, '\0');
  set(CURLOPT_URL, ((request.plain ? "http://" : "https://") + request.host + request.path).c_str());
  set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
  set(CURLOPT_HTTPHEADER, headers.get());
  if (!request.json.empty()) {
    set(CURLOPT_POSTFIELDS, request.json.c_str());
  }
  if (!settings.ca_file.empty()) {
    set(CURLOPT_CAINFO, settings.ca_file.c_str());
    set(CURLOPT_CAPATH, nullptr);
  }
  set(CURLOPT_PROXY, settings.proxy.c_str());
  set(CURLOPT_NOPROXY, (settings.no_proxy == "*" ? "*" : "localhost,127.0.0.1,::1," + settings.no_proxy).c_str());
  set(CURLOPT_SSLVERSION, long{CURL_SSLVERSION_TLSv1_2});
  // These two options prevent a request from being sent twice. libcurl would retry if a reused connection is dead, or
  // if HTTP/2 refuses its stream.
  set(CURLOPT_FORBID_REUSE, 1L);
  set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, 20L);
  set(CURLOPT_TIMEOUT_MS, static_cast<long>(max_wait.count()));
  // Before 7.80, libcurl does not say when it starts to send, so any request may have gone out.
  outcome.sent = set(CURLOPT_PREREQFUNCTION, mark_sent) != CURLE_OK;
  set(CURLOPT_PREREQDATA, &outcome.sent);
  set(CURLOPT_WRITEFUNCTION, receive);
  set(CURLOPT_WRITEDATA, &outcome.response.body);
  set(CURLOPT_ERRORBUFFER, cause.data());

  const CURLcode code = transfer(easy.get(), cancel_fd);
  long status = 0;
  curl_easy_getinfo(easy.get(), CURLINFO_RESPONSE_CODE, &status);
  outcome.response.status = status;
  outcome.cause = cause[0] == '\0' ? curl_easy_strerror(code) : cause.substr(0, cause.find('\0'));
  const std::map<CURLcode, ErrorKind> error_kinds = {{CURLE_OK, ErrorKind::none},
                                                     {CURLE_ABORTED_BY_CALLBACK, ErrorKind::cancelled},
                                                     {CURLE_SSL_CACERT_BADFILE, ErrorKind::bad_ca_file},
                                                     {CURLE_PEER_FAILED_VERIFICATION, ErrorKind::refused_certificate},
                                                     {CURLE_OPERATION_TIMEDOUT, ErrorKind::timed_out}};
  outcome.error_kind = error_kinds.contains(code) ? error_kinds.at(code) : ErrorKind::other;
}

}  // namespace tapsight
