#include "base/text.hpp"
#include "engine/answer/answer.hpp"
#include "screen/query/match.hpp"
#include "screen/render/screen_json.hpp"
#include "verbs/common/scope.hpp"

namespace tapsight {
namespace {

Result<Work> plan_find(Arguments& arguments) {
  const std::string text = TRY(arguments.require_word("the TEXT to look for"));
  const auto limit = static_cast<size_t>(arguments.number("--limit"));
  std::vector<std::string> texts = arguments.texts("--or");
  texts.push_back(text);
  if (std::ranges::any_of(texts, [](const std::string& wanted) { return normalize_space(wanted).empty(); })) {
    return arguments.misuse("the TEXT to look for is empty");
  }
  const Scope scope = TRY(read_scope(arguments));
  if (scope.depth != 0) {
    return arguments.misuse("find has no depth; snapshot has");
  }
  return [text, texts, limit, scope](Session& session) -> Result<Reply> {
    const ScopedView scoped = TRY(look_in_scope(session, scope, false));
    const View& view = scoped.view;
    std::set<const Entry*> matches;
    for (const std::string& wanted : texts) {
      std::ranges::copy_if(search_entries(view.screen, wanted), std::inserter(matches, matches.end()),
                           [&](const Entry* entry) { return scoped.in_scope[entry->node]; });
    }
    std::vector<const Entry*> found(matches.begin(), matches.end());
    const auto is_closed = [&](const Entry* entry) { return view.screen.place(*entry).closed; };
    const size_t closed_count = std::ranges::all_of(found, is_closed) ? 0 : std::erase_if(found, is_closed);
    const bool has_recycling_list =
        std::ranges::any_of(view.screen.tree.nodes, [&](const Node& node) { return node.recycles; });
    const char* recycled_rows_note = "; find cannot see the rows that Android's lists recycle out of view";
    if (found.empty()) {
      return fail(Code::not_found,
                  fmt::format("nothing has {} in it{}", quote(text), has_recycling_list ? recycled_rows_note : ""),
                  "a long list may not have loaded it yet: tapsight scroll down --until TARGET");
    }
    std::stable_partition(found.begin(), found.end(), [&](const Entry* entry) { return view.screen.visible(*entry); });
    Reply reply{.data = {{"count", found.size()}}};
    std::vector<std::string> lines;
    std::vector<Entry> listed;
    for (const Entry* match : std::span(found).first(std::min(found.size(), limit))) {
      listed.push_back(*match);
      listed.back().row = 0;  // Row numbers belong to the outline that the caller was last shown.
    }
    session.record_shown(view.screen, listed);
    for (const Entry& entry : listed) {
      lines.push_back(entry_line(view.screen, entry, {.all = true}));
      reply.data["entries"].push_back(entry_json(view.screen, entry));
    }
    if (found.size() > limit) {
      lines.push_back(fmt::format("{} {} more: narrow the text, or raise --limit", k_ellipsis, found.size() - limit));
    }
    if (closed_count > 0) {
      lines.push_back(fmt::format("{} {} more in closed panels: ui --all --budget 0", k_ellipsis, closed_count));
    }
    if (has_recycling_list) {
      lines.push_back(fmt::format("{} there may be more{}", k_ellipsis, recycled_rows_note));
    }
    reply.text = fmt::format("{}{}", fmt::join(lines, "\n"), unsettled_lines(view));
    return reply;
  };
}

const RegisterVerb find_verb([] {
  return Verb{
      .name = "find",
      .family = Family::see,
      .help_order = 2,
      .words = {{"TEXT"}},
      .summary = "List the elements that contain a text, in view or not",
      .details = "Case does not matter. Each match gets a ref; acting on one that is out of view scrolls to it first.",
      .examples = {"find invoice --or receipt"},
      .options = {number_option("--limit", "COUNT", "Print at most this many ({})", {20, 1, 10000}),
                  repeated({"--or", "TEXT", "Look for this text too"}), scope_option()},
      .plan = plan_find};
});

}  // namespace
}  // namespace tapsight
