#include "base/os/own_files.hpp"
#include "base/text.hpp"
#include "bundle/store.hpp"
#include "dumps/dump.hpp"
#include "engine/answer/answer.hpp"
#include "screen/query/match.hpp"
#include "verbs/common/scope.hpp"
#include "verbs/see/snapshot_queries.hpp"

namespace tapsight {
namespace {

BundleLimits read_limits(const Arguments& arguments, const Scope& scope) {
  return {.depth = rounded(arguments.given_number("--depth").value_or(scope.depth)),
          .nodes = static_cast<size_t>(arguments.integer("--max-nodes")),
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
  return [scope, limits = read_limits(arguments, scope)](Session& session) mutable -> Result<Reply> {
    ScopedView scoped = TRY(look_in_scope(session, scope, true));
    Memory& memory = session.memory();
    Screen& screen = scoped.view.screen;
    memory.identities.assign_refs(screen, {});
    session.edit_record().add_screen(screen, printed_entries(screen, {.all = true, .budget = 0}), false);
    limits.in_scope = std::move(scoped.in_scope);
    // Secrets are masked before labels become names such as wifi_switch, in which they could no longer be found.
    const Screen masked = memory.secrets.masked_copy(screen).value_or(screen);
    Reply reply = TRY(bundle_reply(masked, memory.names.assign(masked, memory.identities), limits));
    reply.text = unsettled_lines(scoped.view).erase(0, 1);
    reply.data["meta"]["settled"] = scoped.view.unsettled.empty();
    return reply;
  };
}

Result<Reply> snapshot_of_file(const Arguments& arguments) {
  TRY(arguments.refuse({"--device"}, "to a dump file"));
  const Scope scope = TRY(read_scope(arguments));
  BundleLimits limits = read_limits(arguments, scope);
  Identities identities;
  Screen screen = TRY(read_screen(arguments.text("--from"), identities));
  identities.assign_refs(screen, {});
  const std::vector<std::string> names = NamedRefs().assign(screen, identities);
  int anchor = -1;
  if (scope.target) {
    const auto named = std::ranges::find(names, scope.target->text);
    const std::vector<Entry> matches = match_target(screen, *scope.target);
    if (named != names.end() && !named->empty()) {
      anchor = static_cast<int>(named - names.begin());
    } else if (matches.size() == 1) {
      anchor = matches[0].node;
    } else {
      return fail(matches.empty() ? Code::not_found : Code::ambiguous,
                  fmt::format("{} names {} elements of the file", scope.target->name(), matches.size()),
                  "tapsight snapshot refs");
    }
  }
  limits.in_scope = nodes_in_scope(screen, scope, anchor);
  return bundle_reply(screen, names, limits);
}

/// The bundle's ids, counts and paths. It has no screen content, so it is short for any screen.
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
    TRY(arguments.refuse({"--scope"}, "together with a target"));
    arguments.options["--scope"] = {"ref:" + *word};
  }
  TRY(arguments.expect_no_words());
  TRY(check_replaceable(arguments.text("--output"), R"(\Ascreen: '.*'\nscreen_id: ')"));
  Reply capture = TRY(arguments.has("--from") ? snapshot_of_file(arguments) : host.on_device(arguments));
  Bundle bundle{std::move(capture.data["meta"]), std::move(capture.data["nodes"])};
  const auto has_ref = [](const Json& node) { return node.contains("ref"); };
  bundle.meta.update({{"scope", arguments.has("--scope") ? arguments.text("--scope") : "full"},
                      {"node_count", bundle.nodes.size()},
                      {"ref_count", std::count_if(bundle.nodes.begin(), bundle.nodes.end(), has_ref)}});
  TRY(store_bundle(bundle, arguments.has("--boxes")));
  Reply reply{bundle_summary(bundle.meta), bundle.meta};
  reply.data["path"] = Path(text_at(bundle.meta["artifacts"], "meta")).parent_path();
  if (arguments.has("--output") || arguments.has("--print")) {
    const std::string compact = TRY(TRY(StoredBundle::open(text_at(reply.data, "path"))).text(k_artifacts[0]));
    if (arguments.has("--output")) {
      TRY(write_file(arguments.text("--output"), compact));
    }
    if (arguments.has("--print")) {
      reply.data["text"] = reply.text = compact.substr(0, compact.size() - 1);
    }
  }
  append_line(reply.text, capture.text);
  if (capture.data.contains("notices")) {
    reply.data["notices"] = capture.data["notices"];
  }
  return reply;
}

static_assert(k_kept_bundles == 20, "the help says how many");

const RegisterVerb snapshot_verb([] {
  return Verb{.name = "snapshot",
              .family = Family::see,
              .help_order = 3,
              .words = {{"[VERB] | TARGET", Type::target}},
              .summary = "Save the whole screen as files, and search them",
              .details =
                  "It saves all of the screen, in view or not, in .tapsight/snapshots, where the latest 20 stay. Each "
                  "control gets a\nname, such as wifi_switch, that works as a target. The VERBs read the latest "
                  "bundle, and need no device.",
              .examples = {"snapshot", "snapshot search wifi --role switch"},
              .options = {{"--from", "FILE", "A dump file, as ui takes, in place of the device", Type::dump},
                          scope_option(),
                          {"--web", "", "Only what is in the app's web views"},
                          number_option("--depth", "LEVELS", "Leave out what is deeper", {0, 1, 1e6}),
                          number_option("--max-nodes", "COUNT", "Leave out what comes later", {0, 1, 1e9}),
                          {"--boxes", "", "Give bounds in compact.yml too"},
                          {"--output", "FILE", "Also save compact.yml there"},
                          {"--print", "", "Print compact.yml in place of the paths"}},
              .plan = plan_snapshot,
              .run_in_client = take_snapshot,
              .subverbs = snapshot_queries()};
});

}  // namespace
}  // namespace tapsight
