#include "base/net/https.hpp"

#include "base/os/module.hpp"
#include "base/os/process.hpp"

namespace tapsight {
namespace {

std::string variable_or_fallback(const char* name, const char* fallback_name) {
  return environment_value(environment_value(name).empty() ? fallback_name : name);
}

}  // namespace

HttpsSettings HttpsSettings::from_environment() {
  const Path ca_file = environment_value("SSL_CERT_FILE");
  return {ca_file.empty() ? Path() : std::filesystem::absolute(ca_file),
          variable_or_fallback("https_proxy", "HTTPS_PROXY"), variable_or_fallback("no_proxy", "NO_PROXY")};
}

Result<HttpsOutcome> https_exchange(const HttpRequest& request, const HttpsSettings& settings, Millis max_wait,
                                    const Cancel& cancel) {
  static const Result<void*> exchange =
      load_module_symbol("https", "tapsight_https_exchange", "install all of tapsight, and libcurl");
  HttpsOutcome outcome;
  reinterpret_cast<decltype(&tapsight_https_exchange)>(TRY(exchange))(request, settings, max_wait, cancel.fd(),
                                                                      outcome);
  return outcome;
}

}  // namespace tapsight
