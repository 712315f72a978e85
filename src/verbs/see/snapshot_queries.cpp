#include "verbs/see/snapshot_queries.hpp"

#include "base/text.hpp"
#include "bundle/store.hpp"
#include "screen/query/target.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_listed_name_length = 100;

/// A bundle's nodes, which are in tree order.
struct Listing {
  StoredBundle bundle;
  Json nodes;

  int depth(size_t index) const { return std::clamp(rounded(number_at(nodes[index], "depth")), 0, 10000); }

  size_t subtree_end(size_t index) const {
    size_t end = index + 1;
    while (end < nodes.size() && depth(end) > depth(index)) {
      ++end;
    }
    return end;
  }

  Result<size_t> find(const std::string& spelling) const {
    const Target target = TRY(parse_target(spelling));
    std::vector<std::string> names;
    for (const Json& node : nodes) {
      names.push_back(text_at(node, "ref"));
      if (target.kind == Target::Kind::ref ? member(node, "at") == target.number : member(node, "ref") == target.text) {
        return names.size() - 1;
      }
    }
    const std::string suggestion = nearest_word(cut(target.text, 200), names);
    return fail(Code::not_found, "the snapshot has no ref " + quote(cut(spelling, 200)),
                suggestion.empty() ? "tapsight snapshot refs" : "did you mean " + escape(suggestion));
  }
};

/// With `accepts_id`, a first word that looks like a snapshot id selects the bundle.
Result<Listing> open_listing(Arguments& arguments, bool accepts_id) {
  std::string id = arguments.has("--snapshot") ? arguments.text("--snapshot") : "latest";
  if (accepts_id && !arguments.words.empty() && StoredBundle::is_id(arguments.words[0]) &&
      !arguments.has("--snapshot")) {
    const size_t colon = arguments.words[0].find(':');
    id = colon == std::string::npos ? arguments.take_word().value_or("") : arguments.words[0].substr(0, colon);
  }
  const StoredBundle bundle = TRY(StoredBundle::open(id));
  Json nodes = TRY(bundle.part("index.json", "nodes"));
  return Listing{bundle, nodes.is_array() ? std::move(nodes) : Json::array()};
}

std::string short_line(Json node, bool with_ref) {
  for (const char* key : {"name", "value"}) {
    if (node.contains(key)) {
      node[key] = cut(text_at(node, key), k_max_listed_name_length);
    }
  }
  return node_line(node, with_ref);
}

std::string listed_line(const Json& node) {
  const std::string ref = text_at(node, "ref");
  const std::string control = text_at(node, "action_target_ref");
  const std::string line = (ref.empty() ? "" : escape(ref) + ": ") + short_line(node, false);
  return control.empty() ? line : line + " in " + escape(control);
}

struct ListedNode {
  Json node;
  std::string line;
};

/// The nodes that pass `keep`, among those from index `first` up to `end`.
std::vector<ListedNode> list_nodes(const Listing& listing, const std::function<bool(const Json&)>& keep,
                                   size_t first = 0, size_t end = SIZE_MAX) {
  std::vector<ListedNode> items;
  for (size_t i = first; i < std::min(end, listing.nodes.size()); ++i) {
    if (keep(listing.nodes[i])) {
      items.push_back({listing.nodes[i], listed_line(listing.nodes[i])});
    }
  }
  return items;
}

bool has_named_ref(const Json& node) {
  return node.contains("ref");
}

/// Filters by `--role`, and returns the page that `--offset` and `--limit` ask for.
Result<Reply> paginate(const Arguments& arguments, std::vector<ListedNode> items, std::string empty_message) {
  TRY(arguments.expect_no_words());
  const auto offset = static_cast<size_t>(arguments.number("--offset"));
  const auto limit = static_cast<size_t>(arguments.number("--limit"));
  if (arguments.has("--role")) {
    const std::optional<std::string> role = bundle_role_named(arguments.text("--role"));
    if (!role) {
      return arguments.misuse(quote(arguments.text("--role")) +
                              " is not a role, such as button, textbox, switch or row");
    }
    std::erase_if(items, [&](const ListedNode& item) { return text_at(item.node, "role") != *role; });
    empty_message += " with that role";
  }
  if (offset >= items.size()) {
    return fail(Code::not_found, items.empty() ? empty_message : fmt::format("there are only {}", items.size()),
                "if the screen has changed: tapsight snapshot");
  }
  Reply reply{.data = {{"count", items.size()}}};
  const size_t end = std::min(items.size(), offset + limit);
  for (ListedNode& item : std::span(items).subspan(offset, end - offset)) {
    append_line(reply.text, item.line);
    reply.data["items"].push_back(std::move(item.node));
  }
  reply.text += end < items.size() ? fmt::format("\n{} {} more: --offset {}", k_ellipsis, items.size() - end, end) : "";
  return reply;
}

bool mentions(const Json& node, const std::vector<std::string>& texts) {
  const std::string fields = fold_case(fmt::format("{} | {} | {} | {}", text_at(node, "ref"), text_at(node, "role"),
                                                   text_at(node, "name"), text_at(node, "value")));
  return std::ranges::any_of(texts, [&](const std::string& text) { return fields.find(text) != std::string::npos; });
}

Result<Reply> show_ref(const Arguments& arguments, const Listing& listing, const std::string& name) {
  const size_t first = TRY(listing.find(name));
  std::vector<ListedNode> items;
  for (size_t i = first, end = listing.subtree_end(first); i < end; ++i) {
    const std::string indent(2 * static_cast<size_t>(listing.depth(i) - listing.depth(first)), ' ');
    items.push_back({listing.nodes[i], indent + "- " + node_line(listing.nodes[i], true, i == first)});
  }
  return paginate(arguments, std::move(items), "");
}

Result<Reply> query_show(Arguments& arguments, Host& /*host*/) {
  const Listing listing = TRY(open_listing(arguments, true));
  if (const std::optional<std::string> name = arguments.take_word()) {
    TRY(arguments.refuse({"--artifact"}, "to one ref"));
    return show_ref(arguments, listing, *name);
  }
  TRY(arguments.refuse({"--limit", "--offset"}, "to a whole file"));
  const size_t index = arguments.choice("--artifact");
  std::string text = TRY(listing.bundle.text(k_artifacts.at(index)));
  std::erase(text, '\r');
  text.erase(text.find_last_not_of('\n') + 1);
  return Reply{text, {{"text", text}}};
}

Result<Reply> query_search(Arguments& arguments, Host& /*host*/) {
  std::vector<std::string> texts = arguments.texts("--or");
  texts.push_back(TRY(arguments.require_word("the TEXT to look for")));
  std::ranges::transform(texts, texts.begin(), fold_case);
  const Listing listing = TRY(open_listing(arguments, false));
  const Json refs = TRY(listing.bundle.part("refs.json", "refs"));
  // Only id locators are searched: a path or a point would match by chance.
  const auto matches_locator = [&](const Json& node) {
    const Json& strategies = member(member(refs, text_at(node, "ref").c_str()), "strategies");
    return std::any_of(strategies.begin(), strategies.end(), [&](const Json& locator) {
      return text_at(locator, "by").ends_with("id") && mentions({{"name", member(locator, "value")}}, texts);
    });
  };
  const std::vector<ListedNode> items = list_nodes(listing, [&](const Json& node) { return mentions(node, texts); });
  return paginate(arguments, items.empty() ? list_nodes(listing, matches_locator) : items,
                  "the snapshot has nothing that matches");
}

Result<Reply> query_refs(Arguments& arguments, Host& /*host*/) {
  const Listing listing = TRY(open_listing(arguments, true));
  if (const std::optional<std::string> name = arguments.take_word()) {
    return show_ref(arguments, listing, *name);
  }
  return paginate(arguments, list_nodes(listing, has_named_ref), "the snapshot has no refs");
}

Result<Reply> query_tree(Arguments& arguments, Host& /*host*/) {
  const Listing listing = TRY(open_listing(arguments, true));
  std::vector<ListedNode> items;
  for (size_t i = 0; i < listing.nodes.size(); ++i) {
    const auto first = listing.nodes.begin() + static_cast<ptrdiff_t>(i);
    if (std::any_of(first, first + static_cast<ptrdiff_t>(listing.subtree_end(i) - i),
                    [](const Json& node) { return flag_at(node, "actionable"); })) {
      items.push_back({*first, fmt::format("{:{}}- {}", "", 2 * listing.depth(i), short_line(*first, true))});
    }
  }
  return paginate(arguments, std::move(items), "the snapshot has no controls");
}

Result<Reply> query_containers(Arguments& arguments, Host& /*host*/) {
  constexpr size_t k_max_samples = 5;
  const std::vector<std::string> texts = {fold_case(arguments.take_word().value_or(""))};
  const Listing listing = TRY(open_listing(arguments, false));
  std::vector<ListedNode> items;
  for (size_t i = 0; i < listing.nodes.size(); ++i) {
    if (!listing.nodes[i].contains("container_kind")) {
      continue;
    }
    Json item = listing.nodes[i];
    std::vector<std::string> samples;
    size_t children = 0;
    for (size_t inner = i + 1, end = listing.subtree_end(i); inner < end; ++inner) {
      children += listing.depth(inner) == listing.depth(i) + 1 ? 1 : 0;
      if (const std::string name = text_at(listing.nodes[inner], "name");
          !name.empty() && samples.size() < k_max_samples && mentions(listing.nodes[inner], texts)) {
        samples.push_back(quote(cut(name, 30)));
      }
    }
    if (!samples.empty() || mentions(item, texts)) {
      item["child_count"] = children;
      items.push_back({item, fmt::format("{} holds {}: {}", listed_line(item), children, fmt::join(samples, " "))});
    }
  }
  return paginate(arguments, std::move(items),
                  texts[0].empty() ? "the snapshot has no container" : "that text is in no container");
}

Result<Reply> query_within(Arguments& arguments, Host& /*host*/) {
  const Listing listing = TRY(open_listing(arguments, true));
  const size_t container = TRY(listing.find(TRY(arguments.require_word("a container's NAME"))));
  enum class Position { first, last, left_most, right_most };
  const auto position = static_cast<Position>(arguments.choice("--position"));
  std::vector<ListedNode> items = list_nodes(listing, has_named_ref, container + 1, listing.subtree_end(container));
  const auto left_edge = [](const ListedNode& item) {
    const Json& box = member(item.node, "bounds");
    return box.is_array() && box.size() == 4 && box[0].is_number() ? box[0].get<double>() : 0;
  };
  if (position == Position::last) {
    std::ranges::reverse(items);
  } else if (position == Position::left_most) {
    std::ranges::stable_sort(items, std::less(), left_edge);
  } else if (position == Position::right_most) {
    std::ranges::stable_sort(items, std::greater(), left_edge);
  }
  if (position != Position::first) {
    arguments.options.try_emplace("--limit", std::vector<std::string>{"1"});
  }
  Reply reply = TRY(paginate(arguments, std::move(items), "it holds no ref"));
  reply.text = position != Position::first && reply.data["items"].size() == 1 ? split(reply.text, '\n')[0] : reply.text;
  return reply;
}

Result<Reply> query_locators(Arguments& arguments, Host& /*host*/) {
  const Listing listing = TRY(open_listing(arguments, true));
  const std::string name =
      text_at(listing.nodes[TRY(listing.find(TRY(arguments.require_word("a ref's NAME"))))], "ref");
  TRY(arguments.expect_no_words());
  const Json strategies = member(member(TRY(listing.bundle.part("refs.json", "refs")), name.c_str()), "strategies");
  if (!strategies.is_array() || strategies.empty()) {
    return fail(Code::not_found, escape(name) + " has no locator, since it is out of view in a frame or a shadow root",
                "use it as a target");
  }
  std::vector<std::string> lines;
  for (const Json& locator : strategies) {
    lines.push_back(fmt::format("{}: {}", escape(text_at(locator, "by")), text_at(locator, "value")));
  }
  return Reply{arguments.has("--best") ? text_at(strategies[0], "value") : join(lines, "\n"),
               {{"ref", name}, {"best", strategies[0]}, {"strategies", strategies}}};
}

}  // namespace

std::vector<Verb> snapshot_queries() {
  const Option bundle{"--snapshot", "ID", "Read this bundle, by its id or its folder"};
  const Option role{"--role", "ROLE", "List only these, such as switch"};
  const Options paged = {bundle, number_option("--limit", "COUNT", "List at most this many ({})", {50, 1, 1e9}),
                         number_option("--offset", "COUNT", "Skip this many", {0, 0, 1e9})};
  const auto with_paging = [&](const Options& options) { return joined({options, paged}); };
  return {
      {.name = "search",
       .words = {{"TEXT"}},
       .summary = "What has this in its name, text or value",
       .options = with_paging({role, repeated({"--or", "TEXT", "Or this text"})}),
       .run_in_client = query_search},
      {.name = "refs",
       .words = {{"[NAME]", Type::target}},
       .summary = "Everything that has a name",
       .options = with_paging({role}),
       .run_in_client = query_refs},
      {.name = "show",
       .words = {{"[NAME]", Type::target}},
       .summary = "One element and its parts, or else a whole file",
       .options = with_paging({choice_option("--artifact", "NAME", "compact, full, refs, index or meta",
                                             {"compact", "full", "refs", "index", "meta"})}),
       .run_in_client = query_show},
      {.name = "tree",
       .words = {{"[ID]"}},
       .summary = "The controls, under their containers",
       .options = paged,
       .run_in_client = query_tree},
      {.name = "containers",
       .words = {{"[TEXT]"}},
       .summary = "Lists, bars, dialogs and forms, or those that hold a text",
       .options = with_paging({role}),
       .run_in_client = query_containers},
      {.name = "within",
       .words = {{"NAME", Type::target}},
       .summary = "What a container holds",
       .options = with_paging({role, choice_option("--position", "WHICH", "Only the last, left_most or right_most",
                                                   {"first", "last", "left_most", "right_most"})}),
       .run_in_client = query_within},
      {.name = "locators",
       .words = {{"NAME", Type::target}},
       .summary = "How Appium or Selenium would find it",
       .options = {bundle, {"--best", "", "Only the first one's value"}},
       .run_in_client = query_locators},
  };
}

}  // namespace tapsight
