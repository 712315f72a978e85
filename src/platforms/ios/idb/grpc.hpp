#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/os/fd.hpp"

struct nghttp2_session;

namespace tapsight {

struct GrpcReply {
  static constexpr int k_unimplemented = 12;
  static constexpr int k_unavailable = 14;

  int status = 0;
  std::string error_text;  ///< The text of a status other than 0.
  std::string message;
};

/// A cleartext gRPC connection. It makes one call at a time, which may send many messages and gets one response.
class GrpcChannel {
 public:
  explicit GrpcChannel(Fd socket);

  void start(const std::string& path);
  void send(std::string_view message);
  void end_sending();

  /// Sends and receives until the call has ended. After a time-out or a cancel it can be called again.
  Io pump(Instant until, const Cancel* cancel);
  GrpcReply take_reply();

  /// Whether a new call can start: the last one completed, and the peer is still connected.
  bool is_ready();

 private:
  struct Call;
  struct Deleter {
    void operator()(nghttp2_session* session) const;
  };

  Io flush();
  Io receive(Instant until, const Cancel* cancel);

  Fd m_socket;
  std::shared_ptr<Call> m_call;
  std::unique_ptr<nghttp2_session, Deleter> m_session;
};

}  // namespace tapsight
