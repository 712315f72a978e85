#pragma once

#include <memory>
#include <string>

#include "backends/http/http.hpp"

namespace tapsight {

/// Makes verified TLS connections. OpenSSL is loaded when the first client is made, so that no other call pays for it.
class TlsClient {
 public:
  /// It trusts the authorities in `ca_file`, or the system's if that is empty.
  static Result<TlsClient> trusting(const std::string& ca_file);

  /// Fails unless the certificate is trusted, and is for `host`: a name or a bare address. The socket must outlive
  /// the stream.
  Result<std::unique_ptr<ByteStream>> secure(const Fd& socket, const std::string& host, Instant deadline,
                                             const Cancel& cancel) const;

 private:
  std::shared_ptr<void> m_context;
};

}  // namespace tapsight
