#include "base/secret_names.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace tapsight {
namespace {

/// A shorter `code` or `key` in a URL is more likely a product code or a country code.
constexpr size_t k_min_code_length = 16;

/// How the tokens of well-known services begin.
constexpr auto k_token_prefixes =
    std::to_array<std::string_view>({"ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "sk-", "sk_live_",
                                     "sk_test_", "xoxb-", "xoxp-", "AKIA", "AIza"});

/// The parts of a URL's path that a one-time token follows.
constexpr auto k_token_paths =
    std::to_array<std::string_view>({"/reset", "/verify", "/confirm", "/invite", "/magic", "/token"});

/// Whether a URL's parameter is a key or a one-time code. `key=price` only says how to sort.
bool is_key_parameter(re2::StringPiece name, re2::StringPiece value) {
  static const RE2 key_name("(?i:(?:.*[_.-])?key)|.*[a-z]Key");
  static const RE2 generated(R"(.*\d.*\d.*)");
  constexpr size_t k_min_key_length = 8;
  if (value.size() >= k_min_code_length && (name == "code" || name == "key")) {
    return true;
  }
  return value.size() >= k_min_key_length && RE2::FullMatch(name, key_name) && RE2::FullMatch(value, generated);
}

size_t offset_in(std::string_view text, re2::StringPiece part) {
  return static_cast<size_t>(part.data() - text.data());
}

/// The end of the JSON value that starts at `at`, or of the text if the value is cut off.
size_t end_of_json_value(std::string_view text, size_t at) {
  int depth = 0;
  bool in_string = false;
  for (; at < text.size(); ++at) {
    const char c = text[at];
    if (in_string) {
      at += c == '\\' ? 1 : 0;
      in_string = c != '"';
    } else if (c == '"') {
      in_string = true;
    } else if (c == '[' || c == '{') {
      ++depth;
    } else if (depth == 0 && (c == ',' || c == ']' || c == '}')) {
      return at;
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
  return text.size();
}

std::string redact_json_members(std::string_view body) {
  static const RE2 key(R"re("((?:[^"\\]|\\.){1,100})"\s*:\s*)re");
  static const RE2 boolean_or_null(R"((?:true|false|null)\b)");
  std::string out;
  size_t copied = 0;
  re2::StringPiece rest(body.data(), body.size());
  for (re2::StringPiece name; RE2::FindAndConsume(&rest, key, &name);) {
    if (re2::StringPiece value = rest;
        is_secret_name({name.data(), name.size()}) && !RE2::Consume(&value, boolean_or_null)) {
      const size_t start = offset_in(body, rest);
      out.append(body.substr(copied, start - copied)).append(fmt::format("\"{}\"", k_redacted));
      copied = end_of_json_value(body, start);
      rest.remove_prefix(copied - start);
    }
  }
  return out.append(body.substr(copied));
}

/// Redacts each value that has a secret name. `pattern` must capture a name, and then its value.
std::string redact_secret_values(std::string_view text, const RE2& pattern) {
  std::string out;
  size_t copied = 0;
  re2::StringPiece rest(text.data(), text.size());
  for (re2::StringPiece name, value; RE2::FindAndConsume(&rest, pattern, &name, &value);) {
    if (is_secret_name(percent_decoded({name.data(), name.size()}))) {
      out.append(text.substr(copied, offset_in(text, value) - copied)).append(k_redacted);
      copied = offset_in(text, value) + value.size();
    }
  }
  return out.append(text.substr(copied));
}

}  // namespace

bool is_secret_name(std::string_view name) {
  static const RE2 word_start(R"(([a-z\d])([A-Z]))");
  static const RE2 separators(R"([^a-z]+)");
  static const RE2 secret(
      " (?:[a-z]*(?:password|passwd|token|secret)s?|pass|passcode|passphrase|pwd|csrf|xsrf|auth|authorization|otp|totp|"
      "pin|cvv|cvc|ssn|cookies?|credentials?|signature|jwt|bearer|sid|[a-z]*sessid|j?sessionid|"
      "(?:api|access|private|secret|auth|client|license) ?keys?|session (?:id|key)|card ?(?:number|no|num)|"
      "cc (?:number|csc)|one time code) |^ (?:card|session|sig) $");
  std::string words(name);
  RE2::GlobalReplace(&words, word_start, R"(\1 \2)");
  words = " " + fold_case(words) + " ";
  RE2::GlobalReplace(&words, separators, " ");
  return RE2::PartialMatch(words, secret);
}

bool is_password_prompt(std::string_view text) {
  static const RE2 password(
      R"(\b(?:pass(?:word|phrase|code)|(?:api|access|auth|bearer|private|secret)[ _-]?(?:token|key)|)"
      R"((?:api|app|client|webhook)[ _-]?secret)[\s*:?.]*$)");
  return RE2::PartialMatch(fold_case(text), password);
}

std::vector<std::pair<size_t, size_t>> find_token_ranges(std::string_view text) {
  std::vector<std::pair<size_t, size_t>> found;
  const auto add = [&](re2::StringPiece part) {
    // A flow's variable and an existing mask are not secrets themselves.
    if (!part.starts_with("${") && !part.starts_with({k_redacted.data(), k_redacted.size()}) &&
        !part.starts_with("•")) {
      found.emplace_back(offset_in(text, part), offset_in(text, part) + part.size());
    }
  };
  const auto add_all = [&](const RE2& pattern) {
    re2::StringPiece rest(text.data(), text.size());
    for (re2::StringPiece part; RE2::FindAndConsume(&rest, pattern, &part);) {
      add(part);
    }
  };
  // The cheap `find` tests come first, so that most commands never compile these patterns.
  if (text.find("eyJ") != std::string_view::npos || text.find("Bearer ") != std::string_view::npos) {
    static const RE2 web_token(R"((eyJ[\w-]{5,}(?:\.[\w-]+\.[\w-]*|[\w.-]{20,}…)))");
    static const RE2 bearer(R"(Bearer ([\w.~+/-]*\d[\w.~+/-]{6,}=*))");
    add_all(web_token);
    add_all(bearer);
  }
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  if (std::ranges::any_of(k_token_prefixes, has)) {
    static const RE2 service_token(
        fmt::format(R"(\b((?:{})[\w-]*?[A-Za-z\d]{{16}}[\w-]*))", join(k_token_prefixes, "|")));
    add_all(service_token);
  }
  if (std::ranges::any_of(k_token_paths, has)) {
    static const RE2 in_path(fmt::format(R"((?:{})[\w-]*/([\w-]*[A-Za-z\d]{{20}}[\w-]*))", join(k_token_paths, "|")));
    add_all(in_path);
  }
  if (text.find("://") != std::string_view::npos && text.find('@') != std::string_view::npos) {
    static const RE2 login(R"(\w://[^/@:\s"]*:([^/@\s"]+)@)");
    add_all(login);
  }
  if (text.find_first_of("?&") != std::string_view::npos || text.find("://") != std::string_view::npos) {
    static const RE2 parameter(R"((?:[?&;]|\S#)([\w.%\[\]-]{1,60})=([^&#\s"'<>\\)]+))");
    re2::StringPiece rest(text.data(), text.size());
    for (re2::StringPiece name, value; RE2::FindAndConsume(&rest, parameter, &name, &value);) {
      if (is_key_parameter(name, value) || is_secret_name(percent_decoded({name.data(), name.size()}))) {
        add(value);
      }
    }
  }
  return found;
}

std::string redact_body(std::string_view body) {
  static const RE2 in_form(R"((?:^|[?&])([^=&"\s]+)=([^&"\s]+))");
  static const RE2 in_multipart(R"re(name="([^"]*)"[^\r\n]*\r\n(?:[^\r\n]+\r\n)*\r\n([^\r]+))re");
  static const RE2 in_markup(R"(<([\w:.-]+)>([^<]+)</)");
  static const RE2 in_field(R"re(name="([^"]*)"[^<>]*? (?:value|content)="([^"]+)")re");
  static const RE2 in_header(R"(([\w-]+): (?:(?:Basic|Bearer|Digest|Token) )?([\w.~+/-]{12,}=*))");
  std::string text = redact_json_members(body);
  for (const RE2* pattern : {&in_header, &in_form, &in_multipart, &in_markup, &in_field}) {
    text = redact_secret_values(text, *pattern);
  }
  return text;
}

}  // namespace tapsight
