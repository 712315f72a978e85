#include "protocols/w3c/w3c_link.hpp"

#include "base/base64.hpp"
#include "base/net/http.hpp"
#include "base/net/tcp.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"

namespace tapsight {

WebDriverClient::WebDriverClient(ServerUrl url, std::string name, std::string hint, Credentials credentials,
                                 HttpsSettings https)
    : m_url(std::move(url)),
      m_name(std::move(name)),
      m_hint(std::move(hint)),
      m_credentials(std::move(credentials)),
      m_https(std::move(https)) {}

Result<WebDriverClient> WebDriverClient::to(const std::string& url, std::string name, std::string hint) {
  const std::optional<ServerUrl> parts = ServerUrl::parse(url);
  if (!parts || parts->secure || !parts->credentials.empty()) {
    return fail(Code::usage, fmt::format("{}'s address is not a plain http URL", name),
                "write it like http://127.0.0.1:8100");
  }
  return WebDriverClient(*parts, std::move(name), std::move(hint));
}

Result<W3cReply> WebDriverClient::call(const std::string& path, const Json& body, Millis max_wait,
                                       const Cancel& cancel) const {
  if (body.is_null()) {
    return exchange({.method = "GET", .path = path}, max_wait, cancel);
  }
  return exchange({.method = "POST", .path = path, .json = json_line(body)}, max_wait, cancel);
}

Result<W3cReply> WebDriverClient::remove(const std::string& path, Millis max_wait, const Cancel& cancel) const {
  return exchange({.method = "DELETE", .path = path}, max_wait, cancel);
}

// `exchange_plain` and `exchange_secure` fail only if nothing was sent.

Result<Io> WebDriverClient::exchange_plain(const HttpRequest& request, HttpResponse& response, Millis max_wait,
                                           const Cancel& cancel) const {
  const Fd socket = TRY(connect_tcp(m_url.bare_host(), m_url.port, after(5s)));
  if (!socket) {
    return fail(Code::device_unavailable, fmt::format("{} does not listen at {}", m_name, m_url.host_and_port()),
                m_hint);
  }
  return http_exchange(socket, request, response, after(max_wait), &cancel);
}

Result<Io> WebDriverClient::exchange_secure(const HttpRequest& request, HttpResponse& response, Millis max_wait,
                                            const Cancel& cancel) const {
  using ErrorKind = HttpsOutcome::ErrorKind;
  HttpsOutcome outcome = TRY(https_exchange(request, m_https, max_wait, cancel));
  const ErrorKind error_kind = outcome.error_kind;
  response = std::move(outcome.response);
  if (outcome.sent) {
    static const std::map<ErrorKind, Io> io_by_error = {
        {ErrorKind::none, Io::done}, {ErrorKind::cancelled, Io::cancelled}, {ErrorKind::timed_out, Io::timed_out}};
    return io_by_error.contains(error_kind) ? io_by_error.at(error_kind) : Io::closed;
  }
  // libcurl repeats a proxy's URL that it cannot parse, and that may hold a password.
  const bool repeats_proxy =
      m_https.proxy.find('@') != std::string::npos && outcome.cause.find('@') != std::string::npos;
  const std::string cause = repeats_proxy ? "HTTPS_PROXY is not a URL" : escape(outcome.cause);
  switch (error_kind) {
    case ErrorKind::cancelled:
      return fail(Code::cancelled, "cancelled");
    case ErrorKind::bad_ca_file:
      return fail(Code::bad_input, "no certificate can be read from " + display_path(m_https.ca_file),
                  "set SSL_CERT_FILE to a PEM file, or unset it");
    case ErrorKind::refused_certificate:
      return fail(Code::device_unavailable, fmt::format("the certificate of {} is refused: {}", m_url.host, cause),
                  "check the URL's host; for a private authority, set SSL_CERT_FILE before session start");
    default:
      return fail(Code::device_unavailable,
                  fmt::format("{} cannot be reached at {}: {}", m_name, m_url.host_and_port(), cause),
                  m_https.proxy.empty() ? m_hint : "check its URL, HTTPS_PROXY and NO_PROXY");
  }
}

Result<W3cReply> WebDriverClient::exchange(HttpRequest request, Millis max_wait, const Cancel& cancel) const {
  const char* default_port = m_url.secure ? "443" : "80";
  request.host = m_url.port == default_port ? m_url.host : m_url.host_and_port();
  request.path.insert(0, m_url.prefix);
  request.authorization = m_credentials.authorization();
  HttpResponse response;
  const Io io = TRY(m_url.secure ? exchange_secure(request, response, max_wait, cancel)
                                 : exchange_plain(request, response, max_wait, cancel));
  if (io == Io::cancelled) {
    return fail(Code::cancelled, "cancelled", "", Sent::unknown);
  }
  if (io != Io::done) {
    const std::string message = io == Io::timed_out
                                    ? fmt::format("{} did not answer in {:g} s", m_name, seconds(max_wait))
                                    : fmt::format("{} gave an incomplete answer at {}", m_name, m_url.host_and_port());
    return fail(Code::device_unavailable, message, m_hint, Sent::unknown);
  }
  return parse_reply(response);
}

Result<W3cReply> WebDriverClient::parse_reply(const HttpResponse& response) const {
  Json answer = parse_json(response.body);
  const bool is_w3c = answer.is_object() && answer.contains("value");
  if (response.status == 401 || (response.status == 403 && !is_w3c)) {
    return fail(Code::device_unavailable,
                fmt::format("{} at {} refuses access (status {})", m_name, m_url.host_and_port(), response.status),
                "check the user and the key in its URL");
  }
  if (!is_w3c) {
    return fail(Code::device_unavailable,
                fmt::format("what answers at {} is not {} (status {})", m_url.host_and_port(), m_name, response.status),
                m_hint, Sent::unknown);
  }
  W3cReply reply{std::move(answer["value"]), text_at(answer, "sessionId")};
  // Some clouds still report a failure as the older protocol did: by a number beside the value.
  if (response.status >= 400 || number_at(answer, "status") != 0) {
    const std::string name = text_at(reply.value, "error");
    const bool is_w3c_error_name =
        !name.empty() && name.size() < 40 && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz ") == std::string::npos;
    const char* legacy_name = number_at(answer, "status") == 6 ? "invalid session id" : "unknown error";
    reply.error = is_w3c_error_name ? name : legacy_name;
    reply.message =
        m_credentials.redacted((is_w3c_error_name || name.empty() ? "" : name + " ") + text_at(reply.value, "message"));
  }
  return reply;
}

Result<Json> WebDriverClient::result_of_query(Result<W3cReply> reply) const {
  return (reply ? value_of(*std::move(reply)) : Failure(reply.error())).map_error(mark_no_input_sent);
}

Result<> WebDriverClient::result_of_input(Result<W3cReply> reply) const {
  const Result<Json> value = reply ? value_of(*std::move(reply)) : Failure(reply.error());
  if (value) {
    return {};
  }
  return value.error().sent == Sent::unknown && value.error().code != Code::cancelled
             ? fail(Code::outcome_unknown, value.error().message, "see what it did: tapsight diff", Sent::unknown)
             : Failure(value.error());
}

std::string decode_w3c_screenshot(const Json& value) {
  std::string text = as_text(value);
  std::erase_if(text, [](char c) { return c == '\r' || c == '\n'; });
  return from_base64(text);
}

Result<Json> WebDriverClient::value_of(W3cReply reply) const {
  if (reply.error.empty()) {
    return std::move(reply.value);
  }
  if (reply.message.find("is not running, possibly crashed") != std::string::npos) {  // WebDriverAgent's words.
    return fail(Code::app_crashed, "the app is not running, and may have crashed", "tapsight open APP");
  }
  const bool is_unsupported =
      reply.error == "unknown command" || reply.error == "unknown method" || reply.error == "unsupported operation";
  // These errors mean that nothing was done. Any other may have come in the middle of the work.
  const bool refused = reply.error == "invalid argument" || reply.error == "invalid session id";
  const std::string message =
      fmt::format("{} said {}", m_name, quote(cut(normalize_space(reply.error + ": " + reply.message), 300)));
  if (is_unsupported) {
    return fail(Code::unsupported, message, "update " + m_name);
  }
  return fail(Code::device_unavailable, message, "tapsight ui", refused ? Sent::no : Sent::unknown);
}

}  // namespace tapsight
