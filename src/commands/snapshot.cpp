#include "commands/snapshot.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "bundle/store.hpp"
#include "commands/scope.hpp"
#include "commands/table.hpp"
#include "dumps/dump.hpp"
#include "engine/answer.hpp"
#include "screen/match.hpp"

namespace tapsight {
namespace {

Options taking_options() {
  return {{"--from", "FILE", "A dump file, as ui takes, in place of the device"},
          k_scope_option,
          {"--web", "", "Only what is in the app's web views"},
          {"--depth", "LEVELS", "Leave out what is deeper"},
          {"--max-nodes", "COUNT", "Leave out what comes later"},
          {"--boxes", "", "Give bounds in compact.yml too"},
          {"--output", "FILE", "Also save compact.yml there"},
          {"--print", "", "Print compact.yml in place of the paths"}};
}

Result<BundleLimits> read_limits(const Arguments& arguments, const Scope& scope) {
  return BundleLimits{.depth = rounded(TRY(arguments.number("--depth", scope.depth, 1, 1e6))),
                      .nodes = static_cast<size_t>(TRY(arguments.number("--max-nodes", 0, 1, 1e9))),
                      .web_only = arguments.has("--web")};
}

Result<Reply> bundle_reply(const Screen& screen, const std::vector<std::string>& names, const BundleLimits& limits) {
  if (limits.web_only && std::ranges::none_of(screen.tree.nodes, [](const Node& node) { return node.origin.web; })) {
    return fail(Code::unsupported, "no web content on this screen can be reached",
                "tapsight snapshot takes all that is there");
  }
  Bundle bundle = bundle_of(screen, names, limits);
  return Reply{"", {{"meta", std::move(bundle.meta)}, {"nodes", std::move(bundle.nodes)}}};
}

Result<Work> plan_snapshot(Arguments& arguments) {
  const Scope scope = TRY(read_scope(arguments));
  return [scope, limits = TRY(read_limits(arguments, scope))](Session& session) mutable -> Result<Reply> {
    Scoped scoped = TRY(look_in_scope(session, scope, true));
    Memory& memory = session.memory();
    Screen& screen = scoped.view.screen;
    memory.identities.number_listed(screen, {});
    session.tell_all(screen);
    limits.in_scope = std::move(scoped.nodes);
    Reply reply = TRY(bundle_reply(screen, memory.names.assign(screen, memory.identities), limits));
    reply.text = unsettled_line(scoped.view).erase(0, 1);
    reply.data["meta"]["settled"] = scoped.view.unsettled.empty();
    return reply;
  };
}

Result<Reply> snapshot_of_file(const Arguments& arguments) {
  TRY(arguments.refuse({"--device"}, "to a dump file"));
  const Scope scope = TRY(read_scope(arguments));
  BundleLimits limits = TRY(read_limits(arguments, scope));
  Screen screen = build_screen(TRY(read_dump(arguments.text("--from"))));
  Identities identities;
  identities.identify(screen);
  identities.number_listed(screen, {});
  const std::vector<std::string> names = Names().assign(screen, identities);
  int anchor = -1;
  if (scope.target) {
    const auto named = std::ranges::find(names, scope.target->text);
    const std::vector<Entry> matches = match_target(screen, *scope.target);
    if ((named == names.end() || named->empty()) && matches.size() != 1) {
      return fail(matches.empty() ? Code::not_found : Code::ambiguous,
                  fmt::format("{} names {} elements of the file", scope.target->name(), matches.size()),
                  "tapsight snapshot refs");
    }
    anchor = named == names.end() || named->empty() ? matches[0].node : static_cast<int>(named - names.begin());
  }
  limits.in_scope = nodes_in_scope(screen, scope, anchor);
  return bundle_reply(screen, names, limits);
}

/// Nothing from the screen is in it, so its size is fixed.
std::string bundle_summary(const Json& meta) {
  std::string text;
  for (const char* key : {"snapshot_id", "source", "screen_id"}) {
    text += fmt::format("{}: {}\n", key, text_at(meta, key));
  }
  text += fmt::format("stats: {} nodes, {} refs\n{}artifacts:", number_at(meta, "node_count"),
                      number_at(meta, "ref_count"), flag_at(meta, "truncated") ? "truncated: true\n" : "");
  for (const Artifact& artifact : k_artifacts) {
    text += fmt::format("\n  {}: {}", artifact.name, text_at(meta["artifacts"], artifact.name));
  }
  return text;
}

Result<Reply> take_snapshot(Arguments& arguments, Host& host) {
  if (const std::optional<std::string> word = arguments.take_word()) {
    TRY(arguments.refuse({"--scope"}, "beside a target"));
    arguments.options["--scope"] = {"ref:" + *word};
  }
  TRY(arguments.expect_no_words());
  Reply taken = TRY(arguments.has("--from") ? snapshot_of_file(arguments) : host.on_device(arguments));
  Bundle bundle{std::move(taken.data["meta"]), std::move(taken.data["nodes"])};
  const auto has_ref = [](const Json& node) { return node.contains("ref"); };
  bundle.meta.update({{"scope", arguments.has("--scope") ? arguments.text("--scope") : "full"},
                      {"node_count", bundle.nodes.size()},
                      {"ref_count", std::count_if(bundle.nodes.begin(), bundle.nodes.end(), has_ref)}});
  TRY(store_bundle(bundle, arguments.has("--boxes")));
  Reply reply{bundle_summary(bundle.meta), bundle.meta};
  reply.data["path"] = Path(text_at(bundle.meta["artifacts"], "meta")).parent_path();
  if (arguments.has("--output") || arguments.has("--print")) {
    const std::string compact = TRY(TRY(StoredBundle::open(text_at(reply.data, "path"))).text(k_artifacts[0]));
    TRY(arguments.has("--output") ? write_file(arguments.text("--output"), compact) : Result<>());
    if (arguments.has("--print")) {
      reply.data["text"] = reply.text = compact.substr(0, compact.size() - 1);
    }
  }
  reply.text += taken.text.empty() ? "" : "\n" + taken.text;
  if (taken.data.contains("notices")) {
    reply.data["notices"] = taken.data["notices"];
  }
  return reply;
}

Result<Reply> run_snapshot(Arguments& arguments, Host& host) {
  const auto query =
      std::ranges::find(bundle_queries(), arguments.words.empty() ? "" : arguments.words[0], &BundleQuery::name);
  if (query == bundle_queries().end()) {
    TRY(arguments.refuse_but(bundle_query_options(), {}, "to taking a snapshot"));
    return take_snapshot(arguments, host);
  }
  arguments.take_word();
  TRY(arguments.refuse_but(joined({taking_options(), bundle_query_options()}), query->options,
                           fmt::format("to snapshot {}", query->name)));
  return query->run(arguments);
}

std::string snapshot_details() {
  std::string text = fmt::format(
      "It takes all of the screen, in view or not, into .tapsight/snapshots, where the latest {} stay. Each control "
      "gets a\n"
      "name, such as wifi_switch, that works as a target. These read the latest bundle, and need no device:",
      k_kept_bundles);
  for (const BundleQuery& query : bundle_queries()) {
    text += fmt::format("\n  {:20}{}", fmt::format("{} {}", query.name, query.synopsis), query.summary);
  }
  return text;
}

}  // namespace

std::vector<Command> snapshot_commands() {
  static const std::string details = snapshot_details();
  return {{.name = "snapshot",
           .synopsis = "[VERB]",
           .summary = "Save the whole screen as files, and search them",
           .details = details,
           .options = joined({taking_options(), bundle_query_options()}),
           .plan = plan_snapshot,
           .local = run_snapshot}};
}

}  // namespace tapsight
