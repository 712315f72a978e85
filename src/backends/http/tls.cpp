#include "backends/http/tls.hpp"

#include <dlfcn.h>

#include <array>
#include <climits>

#include "base/files.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

// A Mac ends a process that loads libssl by a name with no version.
constexpr auto k_ssl_libraries = std::to_array({
#ifdef __APPLE__
    "/opt/homebrew/opt/openssl@3/lib/libssl.3.dylib", "/usr/local/opt/openssl@3/lib/libssl.3.dylib",
    "/opt/local/lib/libssl.3.dylib"
#else
    "libssl.so.3", "libssl.so.1.1"
#endif
});

// These are part of those libraries' binary interface.
constexpr int k_ssl_verify_peer = 1;
constexpr int k_ssl_want_read = 2;
constexpr int k_ssl_want_write = 3;
constexpr int k_ssl_set_server_name = 55;
constexpr int k_ssl_set_least_version = 123;
constexpr long k_tls_1_2 = 0x0303;

struct OpenSsl {
  template <typename Function>
  Function* find(const char* name) {
    void* found = library != nullptr ? dlsym(library, name) : nullptr;
    whole = whole && found != nullptr;
    return reinterpret_cast<Function*>(found);
  }

  static void* load() {
    for (const char* name : k_ssl_libraries) {
      if (void* loaded = dlopen(name, RTLD_NOW | RTLD_LOCAL)) {
        return loaded;
      }
    }
    return nullptr;
  }

  void* library = load();
  bool whole = true;

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are a name and a type.
#define TAPSIGHT_SSL(name, ...) std::add_pointer_t<__VA_ARGS__> name = find<__VA_ARGS__>(#name)
  // NOLINTBEGIN(readability-identifier-naming)
  TAPSIGHT_SSL(TLS_client_method, void*());
  TAPSIGHT_SSL(SSL_CTX_new, void*(void*));
  TAPSIGHT_SSL(SSL_CTX_free, void(void*));
  TAPSIGHT_SSL(SSL_CTX_ctrl, long(void*, int, long, void*));
  TAPSIGHT_SSL(SSL_CTX_set_verify, void(void*, int, void*));
  TAPSIGHT_SSL(SSL_CTX_set_default_verify_paths, int(void*));
  TAPSIGHT_SSL(SSL_CTX_load_verify_locations, int(void*, const char*, const char*));
  TAPSIGHT_SSL(SSL_new, void*(void*));
  TAPSIGHT_SSL(SSL_free, void(void*));
  TAPSIGHT_SSL(SSL_ctrl, long(void*, int, long, const void*));
  TAPSIGHT_SSL(SSL_set_fd, int(void*, int));
  TAPSIGHT_SSL(SSL_set1_host, int(void*, const char*));
  TAPSIGHT_SSL(SSL_get0_param, void*(void*));
  TAPSIGHT_SSL(SSL_connect, int(void*));
  TAPSIGHT_SSL(SSL_read, int(void*, void*, int));
  TAPSIGHT_SSL(SSL_write, int(void*, const void*, int));
  TAPSIGHT_SSL(SSL_get_error, int(void*, int));
  TAPSIGHT_SSL(SSL_get_verify_result, long(void*));
  TAPSIGHT_SSL(X509_VERIFY_PARAM_set1_ip_asc, int(void*, const char*));
  TAPSIGHT_SSL(X509_verify_cert_error_string, const char*(long));
  TAPSIGHT_SSL(ERR_clear_error, void());
  // NOLINTEND(readability-identifier-naming)
#undef TAPSIGHT_SSL
};

const OpenSsl& openssl() {
  static const OpenSsl loaded;
  return loaded;
}

class TlsStream final : public ByteStream {
 public:
  TlsStream(void* context, int socket) : m_ssl(openssl().SSL_new(context), openssl().SSL_free), m_socket(socket) {}

  Result<> shake_hands(const std::string& host, Instant deadline, const Cancel& cancel) {
    const OpenSsl& api = openssl();
    void* ssl = m_ssl.get();
    const bool ready =
        ssl != nullptr && api.SSL_set_fd(ssl, m_socket) == 1 &&
        (api.X509_VERIFY_PARAM_set1_ip_asc(api.SSL_get0_param(ssl), host.c_str()) == 1 ||
         (api.SSL_set1_host(ssl, host.c_str()) == 1 && api.SSL_ctrl(ssl, k_ssl_set_server_name, 0, host.c_str()) == 1));
    if (!ready) {
      return fail(Code::system_error, "OpenSSL could not prepare a connection to " + host);
    }
    size_t ignored = 0;
    const Io io = pursue([&] { return api.SSL_connect(ssl); }, ignored, deadline, &cancel);
    if (const long verdict = api.SSL_get_verify_result(ssl); verdict != 0) {
      return fail(Code::device_unavailable,
                  fmt::format("the certificate of {} is refused: {}", host, api.X509_verify_cert_error_string(verdict)),
                  "check the URL's host; for a private authority, set SSL_CERT_FILE before session start");
    }
    return io == Io::done        ? Result<>()
           : io == Io::cancelled ? fail(Code::cancelled, "cancelled")
                                 : fail(Code::device_unavailable, host + " did not complete a TLS handshake",
                                        "check the port, and whether the server speaks https or http");
  }

  Io write(std::string_view bytes, Instant deadline) override {
    Io io = Io::done;
    for (size_t count = 0; !bytes.empty() && io == Io::done; bytes.remove_prefix(count)) {
      io = pursue([&] { return openssl().SSL_write(m_ssl.get(), bytes.data(), as_int(bytes.size())); }, count, deadline,
                  nullptr);
    }
    return io;
  }

  Io read(std::span<char> room, size_t& count, Instant deadline, const Cancel* cancel) override {
    return pursue([&] { return openssl().SSL_read(m_ssl.get(), room.data(), as_int(room.size())); }, count, deadline,
                  cancel);
  }

 private:
  static int as_int(size_t size) { return static_cast<int>(std::min<size_t>(size, INT_MAX)); }

  /// Repeats a step for as long as it only waits for the socket.
  template <typename Step>
  Io pursue(const Step& step, size_t& count, Instant deadline, const Cancel* cancel) {
    count = 0;
    while (true) {
      openssl().ERR_clear_error();
      const int outcome = step();
      if (outcome > 0) {
        count = outcome;
        return Io::done;
      }
      const int want = openssl().SSL_get_error(m_ssl.get(), outcome);
      const Io io = want == k_ssl_want_read    ? wait_readable(m_socket, deadline, cancel)
                    : want == k_ssl_want_write ? wait_writable(m_socket, deadline)
                                               : Io::closed;
      if (io != Io::done) {
        return io;
      }
    }
  }

  std::unique_ptr<void, void (*)(void*)> m_ssl;
  int m_socket;
};

}  // namespace

Result<TlsClient> TlsClient::trusting(const std::string& ca_file) {
  const OpenSsl& api = openssl();
  if (!api.whole) {
    return fail(Code::unsupported, "https needs OpenSSL, which is not installed",
                "apt install libssl3, or brew install openssl@3");
  }
  TlsClient client;
  client.m_context = std::shared_ptr<void>(api.SSL_CTX_new(api.TLS_client_method()), api.SSL_CTX_free);
  void* context = client.m_context.get();
  if (context == nullptr || api.SSL_CTX_ctrl(context, k_ssl_set_least_version, k_tls_1_2, nullptr) != 1) {
    return fail(Code::system_error, "OpenSSL could not be set up", "check its configuration");
  }
  api.SSL_CTX_set_verify(context, k_ssl_verify_peer, nullptr);
  if (ca_file.empty()) {
    api.SSL_CTX_set_default_verify_paths(context);  // If this fails, nobody is trusted.
  } else if (api.SSL_CTX_load_verify_locations(context, ca_file.c_str(), nullptr) != 1) {
    return fail(Code::bad_input, "no certificate can be read from " + file_label(ca_file),
                "set SSL_CERT_FILE to a PEM file, or unset it");
  }
  return client;
}

Result<std::unique_ptr<ByteStream>> TlsClient::secure(const Fd& socket, const std::string& host, Instant deadline,
                                                      const Cancel& cancel) const {
  auto stream = std::make_unique<TlsStream>(m_context.get(), socket.get());
  TRY(stream->shake_hands(host, deadline, cancel));
  return stream;
}

}  // namespace tapsight
