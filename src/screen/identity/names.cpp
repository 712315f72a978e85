#include "screen/identity/names.hpp"

#include <re2/re2.h>

#include <set>
#include <unordered_map>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_slug_length = 128;

std::string slug(const std::string& text) {
  static const RE2 separators(R"([^\pL\pN\pM]+)");
  static const RE2 outer_underscores("^_|_$");
  std::string word = cut(fold_case(text), k_max_slug_length);
  RE2::GlobalReplace(&word, separators, "_");
  RE2::GlobalReplace(&word, outer_underscores, "");
  return word;
}

std::string name_prefix(Role role, bool web) {
  static const std::map<Role, std::pair<const char*, const char*>> prefixes = {
      {Role::button, {"btn", "btn"}},       {Role::link, {"link", "link"}},
      {Role::cell, {"row", "el"}},          {Role::switch_, {"sw", "chk"}},
      {Role::toggle, {"sw", "btn"}},        {Role::checkbox, {"chk", "chk"}},
      {Role::radio, {"radio", "radio"}},    {Role::text_field, {"input", "input"}},
      {Role::slider, {"slider", "slider"}}, {Role::select, {"sel", "select"}},
      {Role::tab, {"tab", "tab"}},          {Role::menu_item, {"btn", "menuitem"}},
      {Role::option, {"option", "option"}}, {Role::key, {"key", "key"}},
      {Role::text, {"txt", "el"}},          {Role::heading, {"txt", "heading"}},
      {Role::image, {"img", "img"}},        {Role::list, {"list", "list"}},
      {Role::scroll, {"list", "list"}},     {Role::dialog, {"ovl", "dialog"}},
      {Role::bar, {"bar", "bar"}}};
  const auto found = prefixes.find(role);
  const auto [native_prefix, web_prefix] = found == prefixes.end() ? std::pair("grp", "el") : found->second;
  return web ? web_prefix : native_prefix;
}

/// A node that needs a name.
struct NameRequest {
  int node = 0;
  NamedElement named;
  std::string name;
  bool descriptive = true;  ///< The name says more than its role.
};

void choose_name(const Screen& screen, const Entry* entry, NameRequest& request) {
  const Node& node = screen.tree.nodes[request.node];
  const bool web = node.origin.web;
  const Role container_role = node.scrollable ? Role::scroll : node.role;
  const Role role = entry != nullptr ? entry->role : container_role;
  const std::string prefix = name_prefix(role, web);
  // An entry with no text is named after the control around it.
  const Entry* source =
      entry != nullptr && screen.label_or_hint(*entry).empty() ? screen.entry_of(entry->parent) : entry;
  std::string words = slug(source != nullptr ? source->label : node.label);
  if (words.empty()) {
    words = slug(node.hint.empty() && entry != nullptr ? entry->icon : node.hint);
  }
  const std::string id = web && node.checked != Tristate::none && !words.empty() ? "" : slug(node.id);
  const std::string description = screen.tree.conventions.name_is_label ? "" : slug(node.origin.name);
  std::string name = words.empty() ? prefix : fmt::format("{}_{}", prefix, words);
  if (!id.empty()) {
    name = id;
  } else if (!description.empty()) {
    name = web ? description : fmt::format("{}_{}", description, fold_case(role_name(role)));
  }
  request.descriptive = name != prefix || entry == nullptr;
  if (web || without_digits(name).empty()) {
    name = fmt::format("{}_{}", web ? "web" : prefix, name);
  }
  request.name = name;
}

/// A key for each node. Containers are told apart by a unique id, or else by handle, or else by position.
std::vector<uint64_t> container_keys(const Tree& tree) {
  std::unordered_map<std::string_view, int> id_counts;
  for (const Node& node : tree.nodes) {
    ++id_counts[node.id];
  }
  const uint64_t page = page_hash(tree);
  std::vector<uint64_t> keys;
  for (const Node& node : tree.nodes) {
    uint64_t identity = !node.id.empty() && id_counts[node.id] == 1 ? hash_text(node.id) : node.handle;
    if (identity == 0) {
      identity = hash_of(rounded(node.frame.x), rounded(node.frame.y), rounded(node.frame.width), node.scrollable);
    }
    keys.push_back(hash_of(page, node.role, hash_text(node.label), identity));
  }
  return keys;
}

std::vector<NameRequest> name_requests(const Screen& screen, const Identities& identities) {
  const std::vector<int> entry_at = screen.entry_indexes();
  std::vector<bool> contains_entry(screen.tree.nodes.size());
  for (const Entry& entry : screen.entries) {
    for (int ancestor = screen.node(entry).parent; ancestor >= 0 && !contains_entry[ancestor];
         ancestor = screen.tree.nodes[ancestor].parent) {
      contains_entry[ancestor] = true;
    }
  }
  const std::vector<uint64_t> keys = container_keys(screen.tree);
  std::vector<NameRequest> requests;
  for (int i = 0; i < screen.tree.size(); ++i) {
    const Node& node = screen.tree.nodes[i];
    const Entry* entry = entry_at[i] < 0 ? nullptr : &screen.entries[entry_at[i]];
    NameRequest request{i};
    if (is_container(node) && (entry == nullptr ? contains_entry[i] : !is_control(entry->role))) {
      entry = nullptr;
      request.named = {.container = keys[i],
                       .signature = hash_of(node.role, hash_text(node.id), hash_text(node.label))};
    } else if (entry != nullptr && entry->uid != 0 && (entry->takes_ref() || !node.id.empty())) {
      const KnownElement* known = identities.find_by_uid(entry->uid);
      const KnownElement* row = known == nullptr ? nullptr : identities.find_by_uid(known->owner);
      request.named = {.uid = entry->uid,
                       .signature = hash_of(entry->role, hash_text(node.id), hash_text(entry->label),
                                            hash_text(node.hint), row == nullptr ? 0 : row->fingerprint.content)};
    } else {
      continue;
    }
    choose_name(screen, entry, request);
    requests.push_back(std::move(request));
  }
  return requests;
}

}  // namespace

bool is_container(const Node& node) {
  return (node.scrollable && node.origin.type != "html") || node.role == Role::list || node.role == Role::scroll ||
         node.role == Role::dialog || node.role == Role::bar || node.role == Role::web_view ||
         (node.origin.web && node.origin.type == "form");
}

std::vector<Entry> containers_with_key(const Screen& screen, uint64_t key) {
  const std::vector<uint64_t> keys = container_keys(screen.tree);
  if (std::ranges::count(keys, key) != 1) {
    return {};
  }
  return {screen.synthetic_entry(static_cast<int>(std::ranges::find(keys, key) - keys.begin()))};
}

const NamedElement* NamedRefs::find(const std::string& name) const {
  const auto found = given.find(name);
  return found == given.end() ? nullptr : &found->second;
}

std::vector<std::string> NamedRefs::assign(const Screen& screen, const Identities& identities, bool reuse_names) {
  // The names of evicted elements are forgotten, except those in `last_suffixes`, which must not be reused.
  std::erase_if(given, [&](const auto& item) {
    return item.second.uid != 0 && !last_suffixes.contains(item.first) &&
           identities.find_by_uid(item.second.uid) == nullptr;
  });
  std::map<std::pair<uint64_t, uint64_t>, std::string> existing_names;
  for (const auto& [name, named] : given) {
    existing_names[{named.uid, named.container}] = name;
  }
  const std::vector<NameRequest> requests = name_requests(screen, identities);
  std::vector<std::string> names(screen.tree.nodes.size());
  std::set<std::string> in_use;
  std::unordered_map<std::string, int> request_counts;
  for (const NameRequest& request : requests) {
    ++request_counts[request.name];
    if (auto existing = existing_names.extract({request.named.uid, request.named.container})) {
      names[request.node] = existing.mapped();
      in_use.insert(existing.mapped());
    }
  }
  for (const NameRequest& request : requests) {
    std::string& name = names[request.node];
    if (!name.empty()) {
      continue;
    }
    name = request.name;
    const NamedElement* holder = find(name);
    const bool inherits_name = reuse_names && holder != nullptr && holder->signature == request.named.signature &&
                               request.descriptive && request_counts[name] == 1 && !in_use.contains(name);
    int& suffix = last_suffixes.try_emplace(name, 1).first->second;
    while (!inherits_name && given.contains(name)) {
      name = fmt::format("{}_{}", request.name, ++suffix);
    }
    given[name] = request.named;
    in_use.insert(name);
  }
  return names;
}

}  // namespace tapsight
