#include "base/net/https.hpp"

#include <dlfcn.h>

#include "base/os/process.hpp"

namespace tapsight {
namespace {

using Exchange = decltype(&tapsight_https_exchange);

/// The module is beside the program in a build's folder, and in lib/tapsight once it is installed.
Result<Exchange> load_https_module() {
  const Path folder = executable_path().parent_path();
  const Path beside = folder / "tapsight-https.so";
  const Path path =
      std::filesystem::exists(beside) ? beside : folder.parent_path() / "lib/tapsight" / beside.filename();
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (module == nullptr) {
    return fail(Code::unsupported, fmt::format("https needs a module that cannot be loaded: {}", dlerror()),
                "install all of tapsight, and libcurl");
  }
  return reinterpret_cast<Exchange>(dlsym(module, "tapsight_https_exchange"));
}

std::string either_variable(const char* first, const char* second) {
  return environment_value(environment_value(first).empty() ? second : first);
}

}  // namespace

HttpsSettings HttpsSettings::from_environment() {
  const Path authorities = environment_value("SSL_CERT_FILE");
  return {authorities.empty() ? Path() : std::filesystem::absolute(authorities),
          either_variable("https_proxy", "HTTPS_PROXY"), either_variable("no_proxy", "NO_PROXY")};
}

Result<HttpsOutcome> https_exchange(const HttpRequest& request, const HttpsSettings& settings, Millis max_wait,
                                    const Cancel& cancel) {
  static const Result<Exchange> exchange = load_https_module();
  HttpsOutcome outcome;
  TRY(exchange)(request, settings, max_wait, cancel.fd(), outcome);
  return outcome;
}

}  // namespace tapsight
