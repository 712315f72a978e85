#pragma once

#include <string>

#include "base/json.hpp"
#include "base/net/https.hpp"
#include "base/os/fd.hpp"
#include "base/result.hpp"
#include "protocols/w3c/credentials.hpp"

namespace tapsight {

/// The member that holds an element's id.
inline constexpr const char* k_element_key = "element-6066-11e4-a52e-4f735466cecf";

struct W3cReply {
  Json value;
  std::string session;  ///< The session's id, if the server sends it beside the value, as WebDriverAgent does.
  std::string error;    ///< The protocol's name for a failure, such as "no such element". Empty on success.
  std::string message;  ///< Credentials are redacted.
};

/// Marks an error as having sent no input, for a request that only reads.
inline Error mark_no_input_sent(Error error) {
  error.sent = Sent::no;
  return error;
}

/// Decodes the PNG in a reply to /screenshot.
std::string decode_w3c_screenshot(const Json& value);

/// A server that speaks W3C WebDriver's JSON over HTTP. Each request has a connection of its own and is never
/// retried, so that an error always tells whether the request was sent.
class WebDriverClient {
 public:
  /// `name` stands for the server in messages, and `hint` is the hint for one that cannot be reached.
  WebDriverClient(ServerUrl url, std::string name, std::string hint, Credentials credentials = {},
                  HttpsSettings https = {});

  /// Makes a link from a URL, which must be plain http with no user name, and so is safe to print.
  static Result<WebDriverClient> to(const std::string& url, std::string name, std::string hint);

  const ServerUrl& url() const { return m_url; }
  const Credentials& credentials() const { return m_credentials; }

  /// A GET if `body` is null, and otherwise a POST. It fails only if no reply came, and then `Error::sent` says
  /// whether the request was sent.
  Result<W3cReply> call(const std::string& path, const Json& body, Millis max_wait, const Cancel& cancel) const;

  /// Like `call`, but sends a DELETE.
  Result<W3cReply> remove(const std::string& path, Millis max_wait, const Cancel& cancel) const;

  /// Returns the reply's value, or converts its W3C error to an `Error`.
  Result<Json> value_of(W3cReply reply) const;

  /// Like `value_of`, for a request that sends no input.
  Result<Json> result_of_query(Result<W3cReply> reply) const;

  /// Like `value_of`, for input. A failure that may have come after the input was sent is `Code::outcome_unknown`.
  Result<> result_of_input(Result<W3cReply> reply) const;

 private:
  Result<W3cReply> exchange(HttpRequest request, Millis max_wait, const Cancel& cancel) const;
  Result<Io> exchange_plain(const HttpRequest& request, HttpResponse& response, Millis max_wait,
                            const Cancel& cancel) const;
  Result<Io> exchange_secure(const HttpRequest& request, HttpResponse& response, Millis max_wait,
                             const Cancel& cancel) const;
  Result<W3cReply> parse_reply(const HttpResponse& response) const;

  ServerUrl m_url;
  std::string m_name;
  std::string m_hint;
  Credentials m_credentials;
  HttpsSettings m_https;
};

}  // namespace tapsight
