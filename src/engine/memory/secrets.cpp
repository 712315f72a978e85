#include "engine/memory/secrets.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <random>

#include "base/base64.hpp"
#include "base/escapes.hpp"
#include "base/secret_names.hpp"
#include "base/siphash.hpp"
#include "base/text.hpp"
#include "screen/identity/fingerprint.hpp"

namespace tapsight {
namespace {

constexpr int k_max_escape_layers = 3;
constexpr size_t k_min_base64_length = 6;
constexpr size_t k_max_fields = 2000;
constexpr size_t k_max_typed_secrets = 200;
constexpr size_t k_max_common_word_length = 7;

/// A digest can be brute-forced, so only a secret with at least this much entropy gets one.
constexpr double k_min_bits_to_store = 50;

/// Form encoding writes a space as a plus.
std::string with_spaces(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  return spaced;
}

/// Converts to Latin-1, as JavaScript's `btoa` and `escape` do. Other characters stay as they are.
std::string in_latin1(std::string_view text) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool pair = (text[at] == '\xC2' || text[at] == '\xC3') && at + 1 < text.size();
    const unsigned high = text[at] == '\xC3' ? 0x40U : 0;
    bytes += pair ? static_cast<char>(static_cast<unsigned char>(text[++at]) | high) : text[at];
  }
  return bytes;
}

double entropy_bits(std::string_view secret) {
  const auto has = [&](int (*passes)(int)) {
    return std::ranges::any_of(secret, [&](unsigned char c) { return passes(c) != 0; });
  };
  const bool has_other = std::ranges::any_of(secret, [](unsigned char c) { return std::isalnum(c) == 0; });
  int alphabet = has_other ? 32 : 0;
  alphabet += has(islower) ? 26 : 0;
  alphabet += has(isupper) ? 26 : 0;
  alphabet += has(isdigit) ? 10 : 0;
  return static_cast<double>(count_characters(secret)) * std::log2(alphabet);
}

/// Whether two bytes belong to one word or one number.
bool is_same_token(unsigned char first, unsigned char second) {
  const bool starts_capital = std::islower(first) != 0 && std::isupper(second) != 0;
  return (std::isdigit(first) != 0 && std::isdigit(second) != 0) ||
         (std::isalpha(first) != 0 && std::isalpha(second) != 0 && !starts_capital);
}

bool is_whole_token(std::string_view text, size_t begin, size_t end) {
  return (begin == 0 || !is_same_token(text[begin - 1], text[begin])) &&
         (end == text.size() || !is_same_token(text[end - 1], text[end]));
}

/// The plain text of a secret, and its encodings in Latin-1 and base64.
std::vector<std::string> encodings_of(std::string_view secret) {
  std::vector<std::string> forms = {std::string(secret), normalize_space(secret)};
  for (const std::string& bytes : {std::string(secret), in_latin1(secret)}) {
    forms.push_back(bytes);
    // Base64 encodes it in one of three ways, depending on its byte offset. Both ends depend on adjacent bytes.
    for (size_t before = 0; before < 3 && bytes.size() >= k_min_base64_length; ++before) {
      const size_t first = (before * 8 + 5) / 6;
      std::string form =
          to_base64(std::string(before, ' ') + bytes).substr(first, (before + bytes.size()) * 8 / 6 - first);
      forms.push_back(form);
      std::ranges::replace(form, '+', '-');  // Base64url, as in a URL or a token.
      std::ranges::replace(form, '/', '_');
      forms.push_back(form);
    }
  }
  std::ranges::transform(forms, forms.begin(), with_spaces);
  std::ranges::sort(forms);
  forms.erase(std::unique(forms.begin(), forms.end()), forms.end());
  return forms;
}

template <typename SomeTree, typename Visit>
void for_each_text(SomeTree& tree, Visit visit) {
  visit(tree.app);
  visit(tree.page);
  for (auto& node : tree.nodes) {
    for (auto* text : {&node.label, &node.text, &node.value, &node.hint, &node.id, &node.icon, &node.key,
                       &node.origin.id, &node.origin.name, &node.origin.text, &node.origin.css, &node.origin.xpath}) {
      visit(*text);
    }
  }
}

/// The keys that may survive a press of the field's Show button, which may well replace the field's object.
std::vector<uint64_t> field_keys(const Tree& tree, const Node& field) {
  const std::string name = field.id + field.label + field.hint;
  std::vector keys{hash_of(page_hash(tree),
                           name.empty() ? hash_of(rounded(field.frame.x), rounded(field.frame.y)) : hash_text(name))};
  for (const std::string* part : {&field.id, &field.label, &field.hint}) {
    if (!part->empty() && is_secret_name(*part)) {
      keys.push_back(hash_of(page_hash(tree), hash_text(*part)));
    }
  }
  return keys;
}

}  // namespace

Secrets::Secrets(Durable durable, Typed typed)
    : m_durable(std::move(durable)), m_typed{.variables = std::move(typed.variables)} {
  const size_t stored_count = m_durable.digests.size();
  const auto digests = std::exchange(m_durable.digests, {});
  for (const std::string& secret : typed.texts) {
    add(secret);
  }
  m_has_inherited_digests = m_durable.digests.size() < stored_count;
  m_durable.digests.insert(digests.begin(), digests.end());
}

uint64_t Secrets::digest(std::string_view text) const {
  return siphash(m_durable.key, text) >> 32U;
}

void Secrets::add(std::string_view secret) {
  const size_t length = count_characters(normalize_space(secret));
  if (length >= k_min_secret_length) {
    m_latest = secret;
  }
  if (length < k_min_secret_length || std::ranges::count(m_typed.texts, secret) > 0) {
    return;
  }
  if (m_typed.texts.size() == k_max_typed_secrets) {
    Typed kept = std::exchange(m_typed, {});
    kept.texts.erase(kept.texts.begin(), kept.texts.begin() + k_max_typed_secrets / 2);
    const size_t revision = m_revision;
    *this = Secrets(m_durable, std::move(kept));
    m_revision = revision;
  }
  m_typed.texts.emplace_back(secret);
  ++m_revision;
  if (m_durable.key == std::array<uint64_t, 2>{}) {
    std::random_device source;
    std::ranges::generate(m_durable.key, [&] { return std::uniform_int_distribution<uint64_t>()(source); });
  }
  const auto is_all = [&](int (*passes)(int)) {
    return std::ranges::all_of(secret, [&](unsigned char c) { return passes(c) != 0; });
  };
  const bool is_common = length <= k_max_common_word_length && (is_all(isalpha) || is_all(isdigit));
  for (std::string& form : encodings_of(secret)) {
    if (entropy_bits(secret) >= k_min_bits_to_store) {
      m_durable.digests.emplace(form.size(), digest(form));
    }
    const bool whole_word = is_common && form == secret;
    m_forms.push_back({std::move(form), whole_word});
  }
}

std::vector<Secrets::Span> Secrets::find_by_digest(std::string_view text) const {
  std::vector<Span> spans;
  const auto& digests = m_durable.digests;
  for (auto one = digests.begin(); m_has_inherited_digests && one != digests.end();
       one = digests.lower_bound({one->first + 1, 0})) {
    const size_t length = one->first;
    for (size_t at = 0; length > 0 && at + length <= text.size(); ++at) {
      if (digests.contains({length, digest(text.substr(at, length))})) {
        spans.push_back({at, at + length, count_characters(text.substr(at, length))});
      }
    }
  }
  return spans;
}

std::vector<Secrets::Span> Secrets::find_typed(std::string_view text, int layers) const {
  const std::string spaced = with_spaces(text);
  std::vector<Span> spans = find_by_digest(spaced);
  const auto add_span = [&](size_t begin, size_t end) {
    spans.push_back({begin, end, count_characters(text.substr(begin, end - begin))});
  };
  for (const auto& [form, whole_word] : m_forms) {
    for (size_t at = spaced.find(form); at != std::string::npos; at = spaced.find(form, at + 1)) {
      if (!whole_word || is_whole_token(spaced, at, at + form.size())) {
        add_span(at, at + form.size());
      }
    }
    // A text that was cut to fit may end in the start of a secret, and in half an escape.
    for (size_t end = spaced.find(k_ellipsis); end != std::string::npos; end = spaced.find(k_ellipsis, end + 1)) {
      const size_t escape = spaced.find_last_of("%&\\", end);
      for (const size_t last : {end, escape != std::string::npos && end - escape <= 6 ? escape : end}) {
        for (size_t length = std::min(last, form.size()); length >= k_min_secret_length; --length) {
          if (spaced.compare(last - length, length, form, 0, length) == 0 &&
              (!whole_word || is_whole_token(spaced, last - length, last))) {
            add_span(last - length, end);
            break;
          }
        }
      }
    }
  }
  for (const Escaping escaping : {Escaping::percent, Escaping::markup, Escaping::backslash}) {
    if (const Unescaped plain = layers > 0 ? unescape(text, escaping) : Unescaped(); !plain.text.empty()) {
      for (const Span& inner : find_typed(plain.text, layers - 1)) {
        spans.push_back({plain.origins[inner.begin], plain.origins[inner.end], inner.characters});
      }
    }
  }
  return spans;
}

std::vector<Secrets::Span> Secrets::find(std::string_view text) const {
  std::vector<Span> spans =
      m_forms.empty() && !m_has_inherited_digests ? std::vector<Span>() : find_typed(text, k_max_escape_layers);
  for (const auto& [begin, end] : find_token_ranges(text)) {
    if (std::ranges::none_of(spans, [&](const Span& span) { return span.begin == begin && span.end == end; })) {
      spans.push_back({begin, end, 0});
    }
  }
  std::ranges::sort(spans, [](const Span& a, const Span& b) {
    return std::tie(a.begin, b.end, a.characters) < std::tie(b.begin, a.end, b.characters);
  });
  std::vector<Span> merged;
  for (const Span& span : spans) {
    if (merged.empty() || span.begin >= merged.back().end) {
      merged.push_back(span);
    } else if (Span& last = merged.back(); span.end > last.end) {
      last.characters += last.characters == 0 ? 0 : count_characters(text.substr(last.end, span.end - last.end));
      last.end = span.end;
    }
  }
  return merged;
}

std::string Secrets::redact(std::string_view text) const {
  std::string out;
  size_t done = 0;
  for (const Span& span : find(text)) {
    out.append(text.substr(done, span.begin - done))
        .append(span.characters == 0 ? k_redacted : bullets(span.characters));
    done = span.end;
  }
  return out.append(text.substr(done));
}

std::optional<Screen> Secrets::masked_copy(const Screen& screen) const {
  bool has_secret = false;
  if (!m_forms.empty() || m_has_inherited_digests) {
    for_each_text(screen.tree, [&](const std::string& text) {
      has_secret = has_secret || (text.size() >= k_min_secret_length && !find_typed(text, k_max_escape_layers).empty());
    });
  }
  if (!has_secret) {
    return std::nullopt;
  }
  Screen masked = screen;
  const auto mask = [&](std::string& text) { text = redact(text); };
  for_each_text(masked.tree, mask);
  for (Entry& entry : masked.entries) {
    mask(entry.label);
    std::ranges::for_each(entry.texts, mask);
    std::ranges::for_each(entry.absorbed_texts, mask);
  }
  return masked;
}

void Secrets::track_password_fields(Tree& tree) {
  std::set<uint64_t>& fields = m_durable.fields;
  if (fields.size() > k_max_fields) {
    fields.erase(fields.begin());
  }
  const auto is_known = [&](uint64_t key) { return fields.contains(key); };
  for (Node& node : tree.nodes) {
    if (node.role != Role::text_field || (!node.password && fields.empty())) {
      continue;
    }
    const std::vector<uint64_t> keys = field_keys(tree, node);
    if (node.password) {
      const size_t known_count = fields.size();
      fields.insert(keys.begin(), keys.end());
      m_revision += fields.size() - known_count;
      add(node.secret);  // A prefilled or edited password may never have been typed in one piece.
    } else if (fields.contains(keys[0]) || (!node.value.empty() && std::ranges::any_of(keys, is_known))) {
      node.password = true;
      node.secret = std::exchange(node.value, bullets(count_characters(node.value)));
      // A prefilled value, such as "password", does not become a secret.
      add(node.focused && !m_forms.empty() && !node.secret.starts_with(bullets(1)) ? node.secret : "");
    }
  }
  // A digest matches only a whole secret, so learn its text now, before the outline cuts a line.
  if (m_has_inherited_digests) {
    for_each_text(tree, [&](const std::string& text) {
      for (const Span& span : find_by_digest(with_spaces(text))) {
        add(text.substr(span.begin, span.end - span.begin));
      }
    });
  }
}

std::string Secrets::variable_for(const std::string& secret, bool is_token) {
  const std::string stem = is_token ? "TOKEN" : "PASSWORD";
  const auto count_with_stem =
      std::ranges::count_if(m_typed.variables, [&](const auto& one) { return one.second.starts_with(stem); });
  const std::string name = count_with_stem == 0 ? stem : fmt::format("{}_{}", stem, count_with_stem + 1);
  return fmt::format("${{{}}}", m_typed.variables.try_emplace(secret, name).first->second);
}

void Secrets::redact_json(Json& value) const {
  if (value.is_object()) {
    Json redacted_object = Json::object();
    for (const auto& [name, part] : value.items()) {
      redact_json(part);
      redacted_object[redact(name)] = std::move(part);
    }
    value = std::move(redacted_object);
  } else if (value.is_array()) {
    std::for_each(value.begin(), value.end(), [&](Json& part) { redact_json(part); });
  } else if (const std::string text = value.is_string() ? value.get<std::string>() : json_line(value);
             !find(text).empty()) {
    value = redact(text);
  }
}

void Secrets::redact_answer(Json& data) const {
  if (data.is_string()) {
    data = redact(data.get_ref<const std::string&>());
  } else if (data.is_structured()) {
    for (const auto& [name, part] : data.items()) {
      if (name == "values") {  // The keys of an app's values are the app's data too.
        redact_json(part);
      } else if (name != "png" && name != "path" && name != "role" && name != "states") {
        redact_answer(part);
      }
    }
  }
}

}  // namespace tapsight
