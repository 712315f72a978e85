#include "platforms/ios/idb/grpc.hpp"

#include <nghttp2/nghttp2.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <optional>

#include "base/geometry.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr int32_t k_grpc_window_bytes = 1 << 20;
constexpr size_t k_max_grpc_reply_bytes = size_t{128} << 20U;
/// Each message starts with one byte that says whether it is compressed, and four for its length.
constexpr size_t k_grpc_prefix_bytes = 5;

std::string_view as_chars(const uint8_t* bytes, size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

nghttp2_nv grpc_header(std::string_view name, std::string_view value) {
  const auto bytes = [](std::string_view text) { return reinterpret_cast<uint8_t*>(const_cast<char*>(text.data())); };
  return {bytes(name), bytes(value), name.size(), value.size(), NGHTTP2_NV_FLAG_NONE};
}

}  // namespace

/// The current call's state, and the nghttp2 callbacks that update it.
struct GrpcChannel::Call {
  int32_t stream = 0;
  std::string outgoing;
  bool sent_all = true;
  bool ended = true;
  std::optional<int> status;
  std::string error_text;
  std::string incoming;

  static Call& of(void* self) { return *static_cast<Call*>(self); }

  static ssize_t read_body(nghttp2_session* /*session*/, int32_t /*stream*/, uint8_t* buffer, size_t capacity,
                           uint32_t* flags, nghttp2_data_source* /*source*/, void* self) {
    Call& call = of(self);
    const size_t count = call.outgoing.copy(reinterpret_cast<char*>(buffer), capacity);
    call.outgoing.erase(0, count);
    if (call.outgoing.empty() && call.sent_all) {
      *flags |= NGHTTP2_DATA_FLAG_EOF;
    } else if (count == 0) {
      return NGHTTP2_ERR_DEFERRED;
    }
    return static_cast<ssize_t>(count);
  }

  // The status comes in the trailers, or in the headers if the reply has no message.
  static int on_header(nghttp2_session* /*session*/, const nghttp2_frame* frame, const uint8_t* name, size_t name_size,
                       const uint8_t* value, size_t value_size, uint8_t /*flags*/, void* self) {
    if (frame->hd.stream_id != of(self).stream) {
      return 0;
    }
    if (as_chars(name, name_size) == "grpc-status") {
      of(self).status = rounded(parse_number(as_chars(value, value_size)).value_or(-1));
    } else if (as_chars(name, name_size) == "grpc-message") {
      of(self).error_text = percent_decoded(as_chars(value, value_size));
    }
    return 0;
  }

  static int on_data(nghttp2_session* /*session*/, uint8_t /*flags*/, int32_t stream, const uint8_t* bytes, size_t size,
                     void* self) {
    of(self).incoming.append(as_chars(bytes, stream == of(self).stream ? size : 0));
    return 0;
  }

  static int on_frame(nghttp2_session* /*session*/, const nghttp2_frame* frame, void* self) {
    const bool last = frame->hd.type <= NGHTTP2_HEADERS && (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) != 0;
    of(self).ended = of(self).ended || (last && frame->hd.stream_id == of(self).stream);
    return 0;
  }

  static int on_close(nghttp2_session* /*session*/, int32_t stream, uint32_t /*error*/, void* self) {
    of(self).ended = of(self).ended || stream == of(self).stream;
    return 0;
  }
};

void GrpcChannel::Deleter::operator()(nghttp2_session* session) const {
  nghttp2_session_del(session);
}

GrpcChannel::GrpcChannel(Fd socket) : m_socket(std::move(socket)), m_call(std::make_shared<Call>()) {
  nghttp2_session_callbacks* callbacks = nullptr;
  nghttp2_session_callbacks_new(&callbacks);
  nghttp2_session_callbacks_set_on_header_callback(callbacks, Call::on_header);
  nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, Call::on_data);
  nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, Call::on_frame);
  nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, Call::on_close);
  nghttp2_session* session = nullptr;
  nghttp2_session_client_new(&session, callbacks, m_call.get());
  nghttp2_session_callbacks_del(callbacks);
  m_session.reset(session);

  const nghttp2_settings_entry window{NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, k_grpc_window_bytes};
  nghttp2_submit_settings(session, NGHTTP2_FLAG_NONE, &window, 1);
  nghttp2_session_set_local_window_size(session, NGHTTP2_FLAG_NONE, 0, k_grpc_window_bytes);
}

void GrpcChannel::start(const std::string& path) {
  const std::array headers{grpc_header(":method", "POST"), grpc_header(":scheme", "http"),
                           grpc_header(":path", path),     grpc_header(":authority", "localhost"),
                           grpc_header("te", "trailers"),  grpc_header("content-type", "application/grpc")};
  const nghttp2_data_provider body{{}, Call::read_body};
  *m_call = {.sent_all = false, .ended = false};
  m_call->stream = nghttp2_submit_request(m_session.get(), nullptr, headers.data(), headers.size(), &body, nullptr);
  m_call->ended = m_call->stream < 0;
}

void GrpcChannel::send(std::string_view message) {
  for (const unsigned shift : {32U, 24U, 16U, 8U, 0U}) {
    m_call->outgoing.push_back(static_cast<char>(uint64_t{message.size()} >> shift));
  }
  m_call->outgoing.append(message);
  nghttp2_session_resume_data(m_session.get(), m_call->stream);
}

void GrpcChannel::end_sending() {
  m_call->sent_all = true;
  nghttp2_session_resume_data(m_session.get(), m_call->stream);
}

Io GrpcChannel::flush() {
  std::string frames;
  const uint8_t* bytes = nullptr;
  while (const ssize_t size = nghttp2_session_mem_send(m_session.get(), &bytes)) {
    if (size < 0) {
      return Io::closed;
    }
    frames.append(as_chars(bytes, size));
  }
  return write_all(m_socket.get(), frames, after(10s)) == Io::done ? Io::done : Io::closed;
}

Io GrpcChannel::receive(Instant until, const Cancel* cancel) {
  if (const Io io = wait_readable(m_socket.get(), until, cancel); io != Io::done) {
    return io;
  }
  std::array<uint8_t, 65536> chunk;
  const ssize_t count = read(m_socket.get(), chunk.data(), chunk.size());
  if (count < 0) {
    return errno == EAGAIN || errno == EINTR ? Io::done : Io::closed;
  }
  if (count == 0 || nghttp2_session_mem_recv(m_session.get(), chunk.data(), count) < 0) {
    return Io::closed;
  }
  return m_call->incoming.size() > k_max_grpc_reply_bytes ? Io::too_large : Io::done;
}

Io GrpcChannel::pump(Instant until, const Cancel* cancel) {
  Io io = Io::done;
  while (io == Io::done && !m_call->ended) {
    io = flush();
    io = io == Io::done ? receive(until, cancel) : io;
  }
  return io == Io::done && !m_call->status ? Io::closed : io;
}

GrpcReply GrpcChannel::take_reply() {
  m_call->incoming.erase(0, k_grpc_prefix_bytes);
  return {m_call->status.value_or(GrpcReply::k_unavailable), std::move(m_call->error_text),
          std::move(m_call->incoming)};
}

bool GrpcChannel::is_ready() {
  Io io = Io::done;
  while (io == Io::done) {
    io = receive(Clock::now(), nullptr);
  }
  return io == Io::timed_out && m_call->ended && m_call->sent_all && m_call->outgoing.empty() &&
         nghttp2_session_check_request_allowed(m_session.get()) != 0;
}

}  // namespace tapsight
