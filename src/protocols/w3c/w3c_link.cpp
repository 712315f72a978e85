#include "protocols/w3c/w3c_link.hpp"

#include "base/base64.hpp"
#include "base/net/http.hpp"
#include "base/net/tcp.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"

namespace tapsight {

W3cLink::W3cLink(ServerUrl url, std::string name, std::string hint, Credentials credentials, HttpsSettings https)
    : m_url(std::move(url)),
      m_name(std::move(name)),
      m_hint(std::move(hint)),
      m_credentials(std::move(credentials)),
      m_https(std::move(https)) {}

Result<W3cLink> W3cLink::to(const std::string& url, std::string name, std::string hint) {
  const std::optional<ServerUrl> parts = ServerUrl::parse(url);
  if (!parts || parts->secure || !parts->credentials.empty()) {
    return fail(Code::usage, fmt::format("{}'s address is not a plain http URL", name),
                "write it like http://127.0.0.1:8100");
  }
  return W3cLink(*parts, std::move(name), std::move(hint));
}

Result<W3cReply> W3cLink::call(const std::string& path, const Json& body, Millis max_wait, const Cancel& cancel) const {
  return exchange(
      {.method = body.is_null() ? "GET" : "POST", .path = path, .json = body.is_null() ? "" : json_line(body)},
      max_wait, cancel);
}

Result<W3cReply> W3cLink::remove(const std::string& path, Millis max_wait, const Cancel& cancel) const {
  return exchange({.method = "DELETE", .path = path}, max_wait, cancel);
}

// These two fail only if nothing was sent.

Result<Io> W3cLink::exchange_plain(const HttpRequest& request, HttpResponse& response, Millis max_wait,
                                   const Cancel& cancel) const {
  const Fd socket = TRY(connect_tcp(m_url.bare_host(), m_url.port, after(5s)));
  if (!socket) {
    return fail(Code::device_unavailable, fmt::format("{} does not listen at {}", m_name, m_url.place()), m_hint);
  }
  return http_exchange(socket, request, response, after(max_wait), &cancel);
}

Result<Io> W3cLink::exchange_secure(const HttpRequest& request, HttpResponse& response, Millis max_wait,
                                    const Cancel& cancel) const {
  using Fault = HttpsOutcome::Fault;
  HttpsOutcome outcome = TRY(https_exchange(request, m_https, max_wait, cancel));
  const Fault fault = outcome.fault;
  response = std::move(outcome.response);
  if (outcome.sent) {
    return fault == Fault::none        ? Io::done
           : fault == Fault::cancelled ? Io::cancelled
           : fault == Fault::timed_out ? Io::timed_out
                                       : Io::closed;
  }
  // libcurl repeats a proxy's URL that it cannot parse, and that may hold a password.
  const bool repeats_proxy =
      m_https.proxy.find('@') != std::string::npos && outcome.cause.find('@') != std::string::npos;
  const std::string cause = repeats_proxy ? "HTTPS_PROXY is not a URL" : escape(outcome.cause);
  return fault == Fault::cancelled ? fail(Code::cancelled, "cancelled")
         : fault == Fault::bad_authorities
             ? fail(Code::bad_input, "no certificate can be read from " + file_label(m_https.ca_file),
                    "set SSL_CERT_FILE to a PEM file, or unset it")
         : fault == Fault::refused_certificate
             ? fail(Code::device_unavailable, fmt::format("the certificate of {} is refused: {}", m_url.host, cause),
                    "check the URL's host; for a private authority, set SSL_CERT_FILE before session start")
             : fail(Code::device_unavailable,
                    fmt::format("{} cannot be reached at {}: {}", m_name, m_url.place(), cause),
                    m_https.proxy.empty() ? m_hint : "check its URL, HTTPS_PROXY and NO_PROXY");
}

Result<W3cReply> W3cLink::exchange(HttpRequest request, Millis max_wait, const Cancel& cancel) const {
  const std::string place = m_url.place();
  request.host = m_url.port == (m_url.secure ? "443" : "80") ? m_url.host : place;
  request.path.insert(0, m_url.prefix);
  request.authorization = m_credentials.authorization();
  HttpResponse response;
  const Io io = TRY(m_url.secure ? exchange_secure(request, response, max_wait, cancel)
                                 : exchange_plain(request, response, max_wait, cancel));
  if (io != Io::done) {
    return io == Io::cancelled
               ? fail(Code::cancelled, "cancelled", "", Sent::unknown)
               : fail(Code::device_unavailable,
                      io == Io::timed_out ? fmt::format("{} did not answer in {:g} s", m_name, seconds(max_wait))
                                          : fmt::format("{} gave an incomplete answer at {}", m_name, place),
                      m_hint, Sent::unknown);
  }
  return reply_in(response);
}

Result<W3cReply> W3cLink::reply_in(const HttpResponse& response) const {
  Json answer = parse_json(response.body);
  const bool understood = answer.is_object() && answer.contains("value");
  if (response.status == 401 || (response.status == 403 && !understood)) {
    return fail(Code::device_unavailable,
                fmt::format("{} at {} refuses access (status {})", m_name, m_url.place(), response.status),
                "check the user and the key in its URL");
  }
  if (!understood) {
    return fail(Code::device_unavailable,
                fmt::format("what answers at {} is not {} (status {})", m_url.place(), m_name, response.status), m_hint,
                Sent::unknown);
  }
  W3cReply reply{std::move(answer["value"]), text_at(answer, "sessionId")};
  // Some clouds still report a failure as the older protocol did: by a number beside the value.
  if (response.status >= 400 || number_at(answer, "status") != 0) {
    const std::string name = text_at(reply.value, "error");
    const bool standard =
        !name.empty() && name.size() < 40 && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz ") == std::string::npos;
    reply.error = standard ? name : number_at(answer, "status") == 6 ? "invalid session id" : "unknown error";
    reply.message =
        m_credentials.redacted((standard || name.empty() ? "" : name + " ") + text_at(reply.value, "message"));
  }
  return reply;
}

Result<> W3cLink::input_outcome(Result<W3cReply> reply) const {
  const Result<Json> value = reply ? value_of(*std::move(reply)) : Failure(reply.error());
  if (value) {
    return {};
  }
  return value.error().sent == Sent::unknown && value.error().code != Code::cancelled
             ? fail(Code::outcome_unknown, value.error().message, "see what it did: tapsight diff", Sent::unknown)
             : Failure(value.error());
}

std::string w3c_picture(const Json& value) {
  std::string text = as_text(value);
  std::erase_if(text, [](char c) { return c == '\r' || c == '\n'; });
  return from_base64(text);
}

Result<Json> W3cLink::value_of(W3cReply reply) const {
  if (reply.error.empty()) {
    return std::move(reply.value);
  }
  if (reply.message.find("is not running, possibly crashed") != std::string::npos) {  // WebDriverAgent's words.
    return fail(Code::app_crashed, "the app is not running, and may have crashed", "tapsight open APP");
  }
  const bool unable =
      reply.error == "unknown command" || reply.error == "unknown method" || reply.error == "unsupported operation";
  // Any other failure may have come in the middle of the work.
  const bool refused = unable || reply.error == "invalid argument" || reply.error == "invalid session id";
  return fail(unable ? Code::unsupported : Code::device_unavailable,
              fmt::format("{} said {}", m_name, quote(cut(squash(reply.error + ": " + reply.message), 300))),
              unable ? "update " + m_name : "tapsight ui", refused ? Sent::no : Sent::unknown);
}

}  // namespace tapsight
