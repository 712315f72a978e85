#include "engine/secrets.hpp"

#include <algorithm>
#include <random>

#include "base/text.hpp"

namespace tapsight {
namespace {

/// As a form puts it in an address.
std::string form_encoded(std::string_view text) {
  std::string out = percent_encoded(text, " *-._");
  std::ranges::replace(out, ' ', '+');
  return out;
}

}  // namespace

void Secrets::add(std::string_view secret) {
  if (count_characters(squash(secret)) < k_shortest_secret) {
    return;
  }
  if (marks.empty()) {
    std::random_device source;
    salt = std::uniform_int_distribution<uint64_t>()(source);
  }
  const std::string in_json = json_line(secret);
  for (const std::string& form : {std::string(secret), squash(secret), form_encoded(secret),
                                  percent_encoded(secret, "-_.!~*'()"), in_json.substr(1, in_json.size() - 2)}) {
    marks.emplace(form.size(), hash_text(form, salt));
  }
}

size_t Secrets::length_at_start(std::string_view text) const {
  const auto found = std::find_if(marks.rbegin(), marks.rend(), [&](const auto& mark) {
    return mark.first <= text.size() && hash_text(text.substr(0, mark.first), salt) == mark.second;
  });
  return found == marks.rend() ? 0 : found->first;
}

std::string Secrets::redact(std::string_view text) const {
  std::string out;
  while (!text.empty() && !marks.empty()) {
    const size_t length = length_at_start(text);
    out += length == 0 ? std::string(1, text[0]) : bullets(count_characters(text.substr(0, length)));
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return out.append(text);
}

void Secrets::redact_tree(Tree& tree) const {
  if (marks.empty()) {
    return;
  }
  tree.app = redact(tree.app);
  tree.page = redact(tree.page);
  for (Node& node : tree.nodes) {
    for (std::string* text : {&node.label, &node.text, &node.value, &node.hint, &node.id, &node.icon, &node.origin.id,
                              &node.origin.name, &node.origin.text, &node.origin.css, &node.origin.xpath}) {
      *text = redact(*text);
    }
    for (std::string& option : node.options) {
      option = redact(option);
    }
    if (node.measured) {  // A cover's words are cut short, which could leave the start of a secret.
      node.measured->cover = node.measured->cover.substr(0, node.measured->cover.find(" \""));
    }
  }
}

void Secrets::redact_json(Json& value) const {
  if (value.is_structured()) {
    for (Json& part : value) {
      redact_json(part);
    }
  } else if (const std::string text = value.is_string() ? value.get<std::string>() : json_line(value);
             redact(text) != text) {
    value = redact(text);
  }
}

}  // namespace tapsight
