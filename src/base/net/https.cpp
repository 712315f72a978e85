#include "base/net/https.hpp"

#include "base/os/module.hpp"
#include "base/os/process.hpp"

namespace tapsight {
namespace {

using Exchange = decltype(&tapsight_https_exchange);

std::string either_variable(const char* first, const char* second) {
  return environment_value(environment_value(first).empty() ? second : first);
}

}  // namespace

HttpsSettings HttpsSettings::from_environment() {
  const Path ca_file = environment_value("SSL_CERT_FILE");
  return {ca_file.empty() ? Path() : std::filesystem::absolute(ca_file), either_variable("https_proxy", "HTTPS_PROXY"),
          either_variable("no_proxy", "NO_PROXY")};
}

Result<HttpsOutcome> https_exchange(const HttpRequest& request, const HttpsSettings& settings, Millis max_wait,
                                    const Cancel& cancel) {
  static const Result<void*> exchange =
      module_function("https", "tapsight_https_exchange", "install all of tapsight, and libcurl");
  HttpsOutcome outcome;
  reinterpret_cast<Exchange>(TRY(exchange))(request, settings, max_wait, cancel.fd(), outcome);
  return outcome;
}

}  // namespace tapsight
