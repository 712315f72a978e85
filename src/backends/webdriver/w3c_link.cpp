#include "backends/webdriver/w3c_link.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "backends/http/http.hpp"
#include "base/tcp.hpp"
#include "base/text.hpp"

namespace tapsight {

Result<W3cLink> W3cLink::to(const std::string& url, std::string name, std::string remedy) {
  static const RE2 shape(R"(http://([\w.-]+|\[[\da-fA-F:.]+\])(?::(\d{1,5}))?((?:/[\w.~%:-]+)*)/?)");
  W3cLink link;
  if (!RE2::FullMatch(url, shape, &link.m_host, &link.m_port, &link.m_prefix)) {
    return fail(Code::usage, fmt::format("{}'s address is not a plain http URL", name),
                "write it like http://127.0.0.1:8100");
  }
  link.m_port = link.m_port.empty() ? "80" : link.m_port;
  link.m_name = std::move(name);
  link.m_remedy = std::move(remedy);
  return link;
}

Result<W3cReply> W3cLink::call(const std::string& path, const Json& body, Millis patience, const Cancel& cancel) const {
  const std::string place = fmt::format("{}:{}", m_host, m_port);
  const Fd stream =
      TRY(connect_tcp(m_host.starts_with('[') ? m_host.substr(1, m_host.size() - 2) : m_host, m_port, after(5s)));
  if (!stream) {
    return fail(Code::device_unavailable, fmt::format("{} does not listen at {}", m_name, place), m_remedy);
  }
  HttpResponse response;
  const HttpRequest request{body.is_null() ? "GET" : "POST", place, m_prefix + path,
                            body.is_null() ? "" : json_line(body)};
  if (const Io io = http_exchange(stream, request, response, after(patience), &cancel); io != Io::done) {
    return io == Io::cancelled
               ? fail(Code::cancelled, "cancelled", "", Sent::unknown)
               : fail(Code::device_unavailable,
                      io == Io::timed_out ? fmt::format("{} did not answer in {:g} s", m_name, seconds(patience))
                                          : fmt::format("{} gave no whole answer at {}", m_name, place),
                      m_remedy, Sent::unknown);
  }
  Json answer = parse_json(response.body);
  if (!answer.is_object() || !answer.contains("value")) {
    return fail(Code::device_unavailable,
                fmt::format("what answers at {} is not {} (status {})", place, m_name, response.status), m_remedy,
                Sent::unknown);
  }
  W3cReply reply{std::move(answer["value"]), text_at(answer, "sessionId")};
  if (response.status >= 400) {
    reply.error = reply.value.contains("error") ? text_at(reply.value, "error") : "unknown error";
    reply.message = text_at(reply.value, "message");
  }
  return reply;
}

Result<Json> W3cLink::value_of(W3cReply reply) const {
  if (reply.error.empty()) {
    return std::move(reply.value);
  }
  const bool unable = reply.error == "unknown command" || reply.error == "unsupported operation";
  // Any other failure may have come in the middle of the work.
  const bool refused = unable || reply.error == "invalid argument" || reply.error == "invalid session id";
  return fail(unable ? Code::unsupported : Code::device_unavailable,
              fmt::format("{} said {}", m_name, quote(cut(squash(reply.error + ": " + reply.message), 300))),
              unable ? "update " + m_name : "tapsight ui", refused ? Sent::no : Sent::unknown);
}

}  // namespace tapsight
