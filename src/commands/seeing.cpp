#include <fmt/ranges.h>

#include "base/text.hpp"
#include "commands/acting.hpp"
#include "commands/scope.hpp"
#include "commands/table.hpp"
#include "commands/targets.hpp"
#include "dumps/dump.hpp"
#include "engine/choose.hpp"
#include "screen/match.hpp"
#include "screen/page_source.hpp"
#include "screen/screen_json.hpp"
#include "screen/sim_use_outline.hpp"

namespace tapsight {
namespace {

struct Printing {
  OutlineOptions outline;
  bool sim_use = false;
  bool json = false;
  bool xml = false;
};

Result<Printing> read_printing(const Arguments& arguments) {
  const std::string format = arguments.text("--format");
  if (arguments.has("--format") && format != "sim-use" && format != "tapsight" && format != "xml") {
    return arguments.misuse("--format takes tapsight, sim-use or xml, not " + quote(format));
  }
  TRY(format == "xml" ? arguments.refuse({"--budget", "--frames", "--ids"}, "to XML") : Result<>());
  const int budget = rounded(TRY(arguments.number("--budget", k_default_budget, 0, 1e7)));
  return Printing{{arguments.has("--frames"), arguments.has("--ids"), arguments.has("--all"), budget},
                  format == "sim-use",
                  arguments.has("--json"),
                  format == "xml"};
}

Reply outline_reply(Screen& screen, Identities& identities, const Printing& printing) {
  if (printing.xml) {
    const std::string source = page_source(screen.tree);
    return {source, {{"source", source}}};
  }
  identities.number_listed(screen, printing.outline, printing.sim_use);
  Reply reply{printing.sim_use ? render_sim_use_outline(screen, printing.outline)
                               : render_outline(screen, printing.outline)};
  if (printing.json) {
    reply.data = screen_json(screen, printing.outline);
    reply.data["outline"] = reply.text;
  }
  return reply;
}

Result<Screen> screen_from(const std::string& file, Identities& identities) {
  Screen screen = build_screen(TRY(read_dump(file)));
  identities.identify(screen);
  return screen;
}

/// What the flags do not name stays as it was.
Result<ProbeTuning> read_probe_tuning(const Arguments& arguments, const ProbeTuning& old) {
  return ProbeTuning{rounded(TRY(arguments.number("--max-probes", old.max_probes, 0, 10000))),
                     TRY(arguments.number("--min-cell-size", old.min_cell, 4, 1000)),
                     TRY(arguments.number("--seed-cell-width", old.seed_width, 4, 10000)),
                     TRY(arguments.number("--seed-cell-height", old.seed_height, 4, 10000))};
}

Result<Work> plan_ui(Arguments& arguments) {
  const Printing printing = TRY(read_printing(arguments));
  const AnswerOptions options = TRY(read_answer_options(arguments));
  TRY(read_probe_tuning(arguments, {}));
  return [printing, options, arguments](Session& session) -> Result<Reply> {
    session.memory().tuning = TRY(read_probe_tuning(arguments, session.memory().tuning));
    View view = TRY(session.look({{.whole = printing.outline.all}, options.wait ? options.patience : 0ms}));
    Reply reply = outline_reply(view.screen, session.memory().identities, printing);
    if (!printing.xml) {
      session.mark_shown(view);
      if (printing.outline.all) {
        session.tell_all(view.screen);
      }
      reply.text += unsettled_line(view);
    }
    reply.data["settled"] = options.wait && view.unsettled.empty();
    if (view.probed) {
      reply.data["probes"] = view.probed->probes;
    }
    return reply;
  };
}

Result<Reply> run_ui(Arguments& arguments, Host& host) {
  if (!arguments.has("--from")) {
    return host.on_device(arguments);
  }
  TRY(arguments.expect_no_words());
  TRY(arguments.refuse({"--device", "--no-wait", "--settle-timeout", "--max-probes", "--min-cell-size",
                        "--seed-cell-width", "--seed-cell-height"},
                       "to a dump file"));
  const Printing printing = TRY(read_printing(arguments));
  Identities identities;
  Screen screen = TRY(screen_from(arguments.text("--from"), identities));
  return outline_reply(screen, identities, printing);
}

Result<Work> plan_diff(Arguments& arguments) {
  return [patience = TRY(read_answer_options(arguments)).patience](Session& session) -> Result<Reply> {
    View view = TRY(session.look({.patience = patience}));
    return action_reply(answer_with(session, view, {}), {});
  };
}

Result<Reply> run_diff(Arguments& arguments, Host& host) {
  if (arguments.words.empty()) {
    return host.on_device(arguments);
  }
  TRY(arguments.refuse({"--settle-timeout"}, "to dump files"));
  if (arguments.words.size() != 2) {
    return arguments.misuse("diff takes two dump files, or none");
  }
  Identities identities;
  Screen before = TRY(screen_from(arguments.words[0], identities));
  identities.number_listed(before, {});
  Screen now = TRY(screen_from(arguments.words[1], identities));
  identities.number_listed(now, {});
  const Difference difference = describe_change(remember_shown(before), now);
  return Reply{difference.text, {{"changed", difference.changed}, {"outline", difference.text}}};
}

Result<Work> plan_find(Arguments& arguments) {
  const std::string text = TRY(arguments.need_word("the TEXT to look for"));
  const auto limit = static_cast<size_t>(TRY(arguments.number("--limit", 20, 1, 10000)));
  std::vector<std::string> texts = arguments.texts("--or");
  texts.push_back(text);
  if (std::ranges::any_of(texts, [](const std::string& one) { return squash(one).empty(); })) {
    return arguments.misuse("the TEXT to look for is empty");
  }
  const Scope scope = TRY(read_scope(arguments));
  if (scope.depth != 0) {
    return arguments.misuse("find has no depth; snapshot has");
  }
  return [text, texts, limit, scope](Session& session) -> Result<Reply> {
    const Scoped scoped = TRY(look_in_scope(session, scope, false));
    const View& view = scoped.view;
    std::set<const Entry*> matches;
    for (const std::string& one : texts) {
      std::ranges::copy_if(search_entries(view.screen, one), std::inserter(matches, matches.end()),
                           [&](const Entry* entry) { return scoped.nodes[entry->node]; });
    }
    std::vector<const Entry*> found(matches.begin(), matches.end());
    const bool recycles = std::ranges::any_of(view.screen.tree.nodes, [&](const Node& node) {
      return node.scrollable && !node.origin.web && view.screen.tree.platform == Platform::android &&
             !node.origin.type.ends_with("ScrollView");
    });
    const char* unseen_rows = "; find cannot see the rows that Android's lists recycle out of view";
    if (found.empty()) {
      return fail(Code::not_found, fmt::format("nothing has {} in it{}", quote(text), recycles ? unseen_rows : ""),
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
    session.tell(view.screen, listed);
    for (const Entry& entry : listed) {
      lines.push_back(entry_line(view.screen, entry));
      reply.data["entries"].push_back(entry_json(view.screen, entry));
    }
    if (found.size() > limit) {
      lines.push_back(fmt::format("{} {} more: narrow the text, or raise --limit", k_ellipsis, found.size() - limit));
    }
    if (recycles) {
      lines.push_back(fmt::format("{} there may be more{}", k_ellipsis, unseen_rows));
    }
    reply.text = fmt::format("{}{}", fmt::join(lines, "\n"), unsettled_line(view));
    return reply;
  };
}

Reply description(const Found& found) {
  const Screen& screen = found.view.screen;
  const Node& node = found.node();
  Reply reply{entry_line(screen, found.entry, {.frames = true, .ids = true, .budget = 0}),
              entry_json(screen, found.entry)};
  if (const Rect& part = found.place().visible; screen.visible(found.entry)) {
    reply.text += fmt::format("\ntap {},{}", rounded(found.entry.tap.x), rounded(found.entry.tap.y));
    reply.text += part == node.frame ? ""
                                     : fmt::format("\nvisible ({},{} {}x{})", rounded(part.x), rounded(part.y),
                                                   rounded(part.width), rounded(part.height));
    reply.data["visible"] = rounded_json(part);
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

Result<Work> plan_describe(Arguments& arguments) {
  const Target target = TRY(take_target(arguments));
  return [target](Session& session) -> Result<Reply> {
    Found found = TRY(only_match(session, TRY(find_matches(session, target, k_settle_time)), target));
    session.tell(found.view.screen, {&found.entry, 1});
    return description(found);
  };
}

}  // namespace

std::vector<Command> seeing_commands() {
  return {
      {.name = "ui",
       .summary = "Print the screen as an outline",
       .details = "Each line is something that can be seen or touched. @7 is a ref, which stays with its element. #3 "
                  "is a row\nof the main list, and #3@2 of the second. A control without a name shows its id, its icon "
                  "or its place.",
       .options = {{"--from", "FILE",
                    "Read a uiautomator, Appium, WebDriverAgent, idb or AXe dump; - is standard input"},
                   {"--all", "", "Also what is scrolled away or covered"},
                   {"--frames", "", "Add each element's position and size"},
                   {"--ids", "", "Add each element's id"},
                   {"--budget", "TOKENS", "Leave out lines past this estimate (1500); 0 prints everything, uncut"},
                   {"--format", "NAME", "sim-use prints that tool's grammar, and xml the tree that xpath= searches"},
                   {"--max-probes", "COUNT", "Hit tests per read for what a tree omits (300), from now on; 0 is off"},
                   {"--min-cell-size", "SIZE", "The narrowest gap that they search (14)"},
                   {"--seed-cell-width", "SIZE", "How far apart they start in open space, across (160)"},
                   {"--seed-cell-height", "SIZE", "The same, downwards (80)"},
                   answer_options()[0],
                   answer_options()[2]},
       .plan = plan_ui,
       .local = run_ui},
      {.name = "diff",
       .synopsis = "[FILE FILE]",
       .summary = "Print what changed since the last answer, or between two dumps",
       .options = {answer_options()[2]},
       .plan = plan_diff,
       .local = run_diff},
      {.name = "find",
       .synopsis = "TEXT",
       .summary = "List the elements that contain a text, in view or not",
       .details = "Case does not matter. Each match gets a ref; acting on one that is out of view scrolls to it first.",
       .options = {{"--limit", "COUNT", "Print at most this many (20)"},
                   {"--or", "TEXT", "Or this text", true},
                   k_scope_option},
       .plan = plan_find},
      {.name = "describe",
       .synopsis = "TARGET",
       .summary = "Print all that is known of one element",
       .options = target_options(),
       .plan = plan_describe},
  };
}

}  // namespace tapsight
