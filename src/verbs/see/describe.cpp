#include "base/text.hpp"
#include "engine/widgets/choose.hpp"
#include "screen/render/screen_json.hpp"
#include "verbs/common/targets.hpp"
#include "verbs/see/find_source.hpp"

namespace tapsight {
namespace {

Reply describe_element(const Found& found) {
  const Screen& screen = found.view.screen;
  const Node& node = found.node();
  Reply reply{entry_line(screen, found.entry, {.frames = true, .ids = true, .budget = 0}),
              entry_json(screen, found.entry)};
  if (const Rect& visible = found.place().visible; screen.visible(found.entry)) {
    reply.text += fmt::format("\ntap {},{}", rounded(found.entry.tap.x), rounded(found.entry.tap.y));
    reply.text += visible == node.frame ? "" : "\nvisible " + frame_text(visible);
    reply.data["visible"] = rounded_json(visible);
  }
  if (const std::string& cover = found.place().cover; !cover.empty()) {
    reply.text += "\ncovered by " + cover;
    reply.data["cover"] = cover;
  }
  if (const Entry* parent = screen.entry_of(found.entry.parent)) {
    reply.text += "\ninside " + entry_name(screen, *parent);
  }
  if (node.position) {
    reply.text +=
        fmt::format("\nscrolled {},{} of {},{}", rounded(node.position->offset.x), rounded(node.position->offset.y),
                    rounded(node.position->limit.x), rounded(node.position->limit.y));
    reply.data["offset"] = rounded_json(node.position->offset);
  }
  reply.text += node.options.empty() ? "" : "\noptions " + option_list(node);
  return reply;
}

/// The `clues` for `find_source`. Null for a web element whose page does not report a source file.
Json source_clues(Session& session, const Found& found) {
  const Node& node = found.node();
  auto* page = node.origin.web ? dynamic_cast<PageAccess*>(&session.device()) : nullptr;
  Json clues = page == nullptr ? Json::object()
                               : page->use_page_tool("source", {node.handle}, Json::object(), false, session.cancel())
                                     .value_or(Json::object());
  clues.update({{"id", node.id}, {"label", found.entry.label.empty() ? node.hint : found.entry.label}});
  return node.origin.web && !clues.contains("file") ? Json() : clues;
}

Result<Reply> run_describe(Arguments& arguments, Host& host) {
  Reply reply = TRY(host.on_device(arguments));
  const Json clues = member(reply.data, "source");
  reply.data.erase("source");
  std::error_code ignored;
  if (const auto place = clues.is_null() ? std::nullopt : find_source(clues, std::filesystem::current_path(ignored))) {
    size_t notices_start = reply.text.size();  // Each notice is one line at the end.
    for (size_t i = notices_in(reply.data).size(); i > 0; --i) {
      notices_start = reply.text.rfind('\n', notices_start - 1);
    }
    reply.text.insert(notices_start, fmt::format("\nsource {}:{}{}", escape(place->file), place->line,
                                                 place->guess.empty() ? "" : " (a guess, " + place->guess + ")"));
    reply.data["source"] = {{"file", place->file}, {"line", place->line}, {"guess", !place->guess.empty()}};
  }
  return reply;
}

Result<Work> plan_describe(Arguments& arguments) {
  const Target target = TRY(take_target(arguments));
  return [target](Session& session) -> Result<Reply> {
    Found found = TRY(expect_one_match(session, TRY(find_matches(session, target, k_settle_timeout)), target));
    session.record_shown(found.view.screen, {&found.entry, 1});
    Reply reply = describe_element(found);
    reply.data["source"] = source_clues(session, found);
    return reply;
  };
}

const RegisterVerb describe_verb([] {
  return Verb{.name = "describe",
              .family = Family::see,
              .words = {k_target_word},
              .summary = "Print all that is known of one element, and where in your code it is",
              .examples = {"describe @7"},
              .options = target_options(),
              .plan = plan_describe,
              .run_in_client = run_describe};
});

}  // namespace
}  // namespace tapsight
