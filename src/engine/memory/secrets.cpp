#include "engine/memory/secrets.hpp"

#include <algorithm>
#include <random>

#include "base/base64.hpp"
#include "base/escapes.hpp"
#include "base/siphash.hpp"
#include "base/text.hpp"
#include "screen/identity/fingerprint.hpp"

namespace tapsight {
namespace {

constexpr int k_secrets_version = 1;
constexpr int k_most_layers = 3;
constexpr size_t k_shortest_in_base64 = 6;
constexpr size_t k_most_fields = 2000;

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

/// Calls `found` with the start and length of each part of the text that has one of the marks.
template <typename Hash, typename Found>
void search_marks(const Secrets::Marks& marks, std::string_view text, Hash hash, Found found) {
  for (auto mark = marks.begin(); mark != marks.end(); mark = marks.lower_bound({mark->first + 1, 0})) {
    const size_t length = mark->first;
    for (size_t at = 0; length > 0 && at + length <= text.size(); ++at) {
      if (marks.contains({length, hash(text.substr(at, length))})) {
        found(at, length);
      }
    }
  }
}

std::vector<Secrets::Span> spans_in(const Secrets& secrets, std::string_view text, int layers) {
  std::vector<Secrets::Span> spans;
  const auto found = [&](size_t at, size_t length) {
    spans.push_back({at, at + length, count_characters(text.substr(at, length))});
  };
  search_marks(
      secrets.digests, with_spaces(text), [&](std::string_view part) { return secrets.digest(part); }, found);
  search_marks(
      secrets.marks, text, [&](std::string_view part) { return hash_text(part, secrets.salt); }, found);
  for (const Escaping escaping : {Escaping::percent, Escaping::markup, Escaping::backslash}) {
    if (const Unescaped plain = layers > 0 ? unescape(text, escaping) : Unescaped(); !plain.text.empty()) {
      for (const Secrets::Span& inner : spans_in(secrets, plain.text, layers - 1)) {
        spans.push_back({plain.origins[inner.begin], plain.origins[inner.end], inner.characters});
      }
    }
  }
  return spans;
}

/// A key that survives a press of the field's Show button, which may well replace the field's object.
uint64_t field_key(const Tree& tree, const Node& field) {
  const std::string name = field.id + field.label + field.hint;
  return mix(page_hash(tree), name.empty() ? mix(rounded(field.frame.x), rounded(field.frame.y)) : hash_text(name));
}

}  // namespace

uint64_t Secrets::digest(std::string_view text) const {
  return siphash(key, text) >> 32U;
}

void Secrets::add(std::string_view secret) {
  if (count_characters(squash(secret)) < k_shortest_secret) {
    return;
  }
  if (digests.empty()) {
    std::random_device source;
    std::ranges::generate(key, [&] { return std::uniform_int_distribution<uint64_t>()(source); });
  }
  std::vector<std::string> forms = {std::string(secret), squash(secret)};
  for (const std::string& bytes : {std::string(secret), in_latin1(secret)}) {
    forms.push_back(bytes);
    // Base64 encodes it in one of three ways, depending on its byte offset. Both ends depend on adjacent bytes.
    for (size_t before = 0; before < 3 && bytes.size() >= k_shortest_in_base64; ++before) {
      const size_t first = (before * 8 + 5) / 6;
      std::string form =
          to_base64(std::string(before, ' ') + bytes).substr(first, (before + bytes.size()) * 8 / 6 - first);
      forms.push_back(form);
      std::ranges::replace(form, '+', '-');  // Base64url, as in a URL or a token.
      std::ranges::replace(form, '/', '_');
      forms.push_back(form);
    }
  }
  for (const std::string& form : forms) {
    digests.emplace(form.size(), digest(with_spaces(form)));
  }
}

std::vector<Secrets::Span> Secrets::find(std::string_view text) const {
  std::vector<Span> spans = empty() ? std::vector<Span>() : spans_in(*this, text, k_most_layers);
  std::ranges::sort(spans, [](const Span& a, const Span& b) {
    return std::tie(a.begin, b.end, a.characters) < std::tie(b.begin, a.end, b.characters);
  });
  std::vector<Span> apart;
  for (const Span& span : spans) {
    if (apart.empty() || span.begin >= apart.back().end) {
      apart.push_back(span);
    } else if (Span& last = apart.back(); span.end > last.end) {
      last.characters += count_characters(text.substr(last.end, span.end - last.end));
      last.end = span.end;
    }
  }
  return apart;
}

std::string Secrets::redact(std::string_view text) const {
  std::string out;
  size_t done = 0;
  for (const Span& span : find(text)) {
    out.append(text.substr(done, span.begin - done)).append(bullets(span.characters));
    done = span.end;
  }
  return out.append(text.substr(done));
}

void Secrets::redact_tree(Tree& tree) {
  if (fields.size() > k_most_fields) {
    fields.erase(fields.begin());
  }
  for (Node& node : tree.nodes) {
    if (node.role == Role::text_field && node.password) {
      fields.insert(field_key(tree, node));
    } else if (node.role == Role::text_field && fields.contains(field_key(tree, node))) {
      node.password = true;
      node.secret = std::exchange(node.value, bullets(count_characters(node.value)));
    }
    // Editing makes a secret that was never typed whole. A prefilled value, such as "password", is not added.
    if (const std::string held = std::exchange(node.secret, ""); !digests.empty() && !held.starts_with(bullets(1))) {
      add(node.focused ? held : "");
    }
  }
  if (empty()) {
    return;
  }
  tree.app = redact(tree.app);
  tree.page = redact(tree.page);
  for (Node& node : tree.nodes) {
    for (std::string* text : {&node.label, &node.text, &node.value, &node.hint, &node.id, &node.icon, &node.origin.id,
                              &node.origin.name, &node.origin.text, &node.origin.css, &node.origin.xpath}) {
      *text = redact(*text);
    }
    if (node.drawn) {
      node.drawn->caption = redact(node.drawn->caption);
    }
    for (std::string& option : node.options) {
      option = redact(option);
    }
    if (node.measured) {  // The covering element's text is truncated, which could leave the start of a secret.
      node.measured->cover = node.measured->cover.substr(0, node.measured->cover.find(" \""));
    }
  }
}

void Secrets::redact_json(Json& value) const {
  if (empty()) {
    return;
  }
  if (value.is_object()) {
    Json hidden = Json::object();
    for (const auto& [name, part] : value.items()) {
      redact_json(part);
      hidden[redact(name)] = std::move(part);
    }
    value = std::move(hidden);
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
  } else if (data.is_structured() && !empty()) {
    for (const auto& [name, part] : data.items()) {
      if (name != "png" && name != "path") {
        redact_answer(part);
      }
    }
  }
}

void save_secrets(const Path& folder, const Secrets& secrets) {
  const Json saved = {
      {"version", k_secrets_version}, {"key", secrets.key}, {"digests", secrets.digests}, {"fields", secrets.fields}};
  std::ignore = write_file(folder / "secrets.json", json_line(saved));
}

Secrets load_secrets(const Path& folder) {
  const Path path = folder / "secrets.json";
  std::error_code missing;
  const auto written = std::filesystem::last_write_time(path, missing);
  if (missing || std::filesystem::file_time_type::clock::now() - written > 24h) {
    remove_path(path);
    return {};
  }
  const Json saved = parse_json(read_file(path, size_t{16} << 20U).value_or(""));
  Secrets secrets;
  const bool whole = member(saved, "version") == k_secrets_version && read_member(saved, "key", secrets.key) &&
                     read_member(saved, "digests", secrets.digests) && read_member(saved, "fields", secrets.fields);
  return whole ? secrets : Secrets();
}

}  // namespace tapsight
