#include "protocols/w3c/credentials.hpp"

#include <re2/re2.h>

#include "base/base64.hpp"
#include "base/secret_names.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_min_path_token_length = 16;
constexpr int k_max_capability_depth = 32;

/// Whether a capability holds a secret. A user name counts, since some device clouds take an API key as the user name.
bool is_credential_name(const std::string& name) {
  static const RE2 login("(?i)key$|user(name)?$");
  return is_secret_name(name) || RE2::PartialMatch(name, login);
}

}  // namespace

Credentials::Credentials(const ServerUrl& url, const Json& capabilities) {
  if (!url.credentials.empty()) {
    const std::string token =
        to_base64(percent_decoded(url.credentials) + (url.credentials.find(':') == std::string::npos ? ":" : ""));
    m_authorization = "Basic " + token;
    add(token);
    add_userinfo(url.credentials);
  }
  for (const std::string& segment : split(url.prefix, '/')) {
    add(segment.size() >= k_min_path_token_length ? segment : "");
  }
  collect(capabilities, false, 0);
}

void Credentials::add(const std::string& secret) {
  if (!secret.empty()) {
    const std::string quoted = json_line(secret);
    m_secrets.insert(m_secrets.end(), {secret, quoted.substr(1, quoted.size() - 2), percent_encoded(secret, "-._~")});
  }
}

void Credentials::add_userinfo(const std::string& credentials) {
  const size_t colon = credentials.find(':');
  for (const std::string& part :
       {credentials.substr(0, colon), colon == std::string::npos ? "" : credentials.substr(colon + 1)}) {
    add(part);
    add(percent_decoded(part));
  }
}

void Credentials::collect(const Json& value, bool secret, int depth) {
  if (value.is_structured() && depth < k_max_capability_depth) {
    for (const auto& item : value.items()) {
      collect(item.value(), secret || is_credential_name(item.key()), depth + 1);
    }
  } else if (value.is_string()) {
    const auto& text = value.get_ref<const std::string&>();
    add(secret ? text : "");
    // An app or a proxy may be given by a URL with a password or a signed query.
    if (std::string part; RE2::PartialMatch(text, R"(://([^/\s]+)@)", &part)) {
      add_userinfo(part);
    }
    if (std::string part; RE2::PartialMatch(text, R"(://[^?\s]+\?(\S{8,}))", &part)) {
      add(part);
    }
  } else if (secret && value.is_number() && json_line(value).size() >= 4) {
    add(json_line(value));
  }
}

std::string Credentials::redacted(const std::string& text) const {
  // All are marked before any is replaced, since one may overlap another.
  std::vector<bool> marked(text.size());
  for (const std::string& secret : m_secrets) {
    for (size_t at = text.find(secret); at != std::string::npos; at = text.find(secret, at + 1)) {
      std::fill_n(marked.begin() + static_cast<ptrdiff_t>(at), secret.size(), true);
    }
  }
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    if (!marked[i]) {
      result += text[i];
    } else if (i == 0 || !marked[i - 1]) {
      result += "***";
    }
  }
  return result;
}

}  // namespace tapsight
