#include "backends/webdriver/w3c_link.hpp"

#include <fmt/format.h>

#include "backends/http/http.hpp"
#include "base/base64.hpp"
#include "base/tcp.hpp"
#include "base/text.hpp"

namespace tapsight {

W3cLink::W3cLink(ServerUrl url, std::string name, std::string remedy, Credentials credentials, std::string ca_file)
    : m_url(std::move(url)),
      m_name(std::move(name)),
      m_remedy(std::move(remedy)),
      m_credentials(std::move(credentials)),
      m_ca_file(std::move(ca_file)) {}

Result<W3cLink> W3cLink::to(const std::string& url, std::string name, std::string remedy) {
  const std::optional<ServerUrl> parts = ServerUrl::parse(url);
  if (!parts || parts->secure || !parts->credentials.empty()) {
    return fail(Code::usage, fmt::format("{}'s address is not a plain http URL", name),
                "write it like http://127.0.0.1:8100");
  }
  return W3cLink(*parts, std::move(name), std::move(remedy));
}

Result<W3cReply> W3cLink::call(const std::string& path, const Json& body, Millis patience, const Cancel& cancel) const {
  return exchange(
      {.method = body.is_null() ? "GET" : "POST", .path = path, .json = body.is_null() ? "" : json_line(body)},
      patience, cancel);
}

Result<W3cReply> W3cLink::remove(const std::string& path, Millis patience, const Cancel& cancel) const {
  return exchange({.method = "DELETE", .path = path}, patience, cancel);
}

Result<W3cReply> W3cLink::exchange(HttpRequest request, Millis patience, const Cancel& cancel) const {
  const std::string place = m_url.place();
  if (m_url.secure && !m_tls) {
    m_tls = TRY(TlsClient::trusting(m_ca_file));
  }
  const Fd socket = TRY(connect_tcp(m_url.bare_host(), m_url.port, after(5s)));
  if (!socket) {
    return fail(Code::device_unavailable, fmt::format("{} does not listen at {}", m_name, place), m_remedy);
  }
  const std::unique_ptr<ByteStream> secure =
      m_tls ? TRY(m_tls->secure(socket, m_url.bare_host(), after(15s), cancel)) : nullptr;
  request.host = m_url.port == (m_url.secure ? "443" : "80") ? m_url.host : place;
  request.path.insert(0, m_url.prefix);
  request.authorization = m_credentials.authorization();
  HttpResponse response;
  const Io io = secure ? http_exchange(*secure, request, response, after(patience), &cancel)
                       : http_exchange(socket, request, response, after(patience), &cancel);
  if (io != Io::done) {
    return io == Io::cancelled
               ? fail(Code::cancelled, "cancelled", "", Sent::unknown)
               : fail(Code::device_unavailable,
                      io == Io::timed_out ? fmt::format("{} did not answer in {:g} s", m_name, seconds(patience))
                                          : fmt::format("{} gave no whole answer at {}", m_name, place),
                      m_remedy, Sent::unknown);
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
                fmt::format("what answers at {} is not {} (status {})", m_url.place(), m_name, response.status),
                m_remedy, Sent::unknown);
  }
  W3cReply reply{std::move(answer["value"]), text_at(answer, "sessionId")};
  // Some clouds still report a failure as the older protocol did: by a number beside the value.
  if (response.status >= 400 || number_at(answer, "status") != 0) {
    const std::string name = text_at(reply.value, "error");
    const bool standard =
        !name.empty() && name.size() < 40 && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz ") == std::string::npos;
    reply.error = standard ? name : number_at(answer, "status") == 6 ? "invalid session id" : "unknown error";
    reply.message =
        m_credentials.hidden_in((standard || name.empty() ? "" : name + " ") + text_at(reply.value, "message"));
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
  std::string text = value.is_string() ? value.get<std::string>() : "";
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
