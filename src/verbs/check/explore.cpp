#include "base/text.hpp"
#include "explore/explorer.hpp"
#include "explore/survey/addresses.hpp"
#include "flows/reports/report_parts.hpp"
#include "platforms/registry.hpp"
#include "verbs/check/fault_options.hpp"

namespace tapsight {
namespace {

Result<> check_explore_options(const Arguments& arguments) {
  TRY(arguments.expect_no_words());
  TRY(arguments.refuse_with("--against", {"--save-screens", "--jobs"}));
  if (!arguments.has("--against") && !arguments.has("--save-screens")) {
    TRY(arguments.refuse({"--watch"}, "without --save-screens or --against"));
  }
  if (arguments.time("--time-limit") == 0ms) {
    return arguments.misuse("--time-limit must be more than 0");
  }
  for (const std::string& spelling : arguments.texts("--avoid")) {
    const Target::Kind kind = TRY(parse_target(spelling)).kind;
    if (kind == Target::Kind::ref || kind == Target::Kind::row || kind == Target::Kind::point ||
        kind == Target::Kind::xpath) {
      return arguments.misuse("--avoid takes a label, an id, an icon or css=, since it must hold on every screen");
    }
  }
  if (arguments.has("--save-screens")) {
    TRY(check_map_replaceable(arguments.text("--save-screens")));
  }
  return arguments.has("--report") ? check_report_replaceable(arguments.text("--report")) : Result<>();
}

Result<> check_harmless(const Arguments& arguments, const std::string& device, const ExploreScope& scope) {
  if (!is_built_in(device)) {
    TRY(arguments.refuse({"--jobs"}, "to a device that is not built in"));
  }
  if (scope.allows_writes) {
    return {};
  }
  const char* hint = "add --allow-writes if the app and its server hold nothing of value";
  if (!is_built_in(device)) {
    return fail(Code::usage,
                "explore presses every button, and on this device it cannot hold back what the app then sends", hint);
  }
  if (scope.is_page && !is_private_address(scope.app)) {
    return fail(Code::usage,
                fmt::format("explore presses every button, and {} is not a local or private address",
                            quote(origin_of(scope.app))),
                hint);
  }
  return {};
}

Result<Reply> explore_reply(const ExploreOutcome& outcome, const Arguments& arguments) {
  const Exploration& exploration = outcome.exploration;
  Reply reply{outcome.text(), outcome.json()};
  if (arguments.has("--report")) {
    const Path file = TRY(write_report(arguments.text("--report"), outcome.html()));
    append_line(reply.text, "report: " + display_path(file));
    reply.data["report"] = file;
  }
  const bool has_seen_anything =
      !exploration.map.screens().empty() || !exploration.findings.empty() || outcome.count_differences() > 0;
  const bool is_unfinished = outcome.was_interrupted && (!has_seen_anything || outcome.compared ||
                                                         (arguments.has("--save-screens") && !outcome.saved));
  Error error{Code::assertion_failed, reply.text, "", Sent::yes, json_line(reply.data)};
  if (exploration.error) {
    error.code = exploration.error->code;
    error.message = exploration.error->message + (has_seen_anything ? "\nuntil then: " + reply.text : "");
    error.hint = exploration.error->hint;
  } else if (outcome.count_differences() > 0) {
    error.hint = "if that is intended, save the map again with --save-screens";
  } else if (!exploration.findings.empty()) {
    error.hint = "tapsight batch, with a fault's steps, goes to it; --accept FILE ignores the lines in that file";
  } else if (is_unfinished) {
    error.code = Code::cancelled;
  } else {
    return reply;
  }
  return Failure(std::move(error));
}

Result<Reply> run_explore(Arguments& arguments, Host& host) {
  TRY(check_explore_options(arguments));
  FaultFilter filter = TRY(read_fault_filter(arguments));
  if (!host.has_daemons()) {
    return fail(Code::unsupported, "explore needs the daemon, which holds back requests between its steps",
                "unset TAPSIGHT_NO_DAEMON");
  }
  const std::string device = TRY(host.chosen_device(arguments));
  ExploreScope scope = TRY(find_app(DeviceClient(host, device, host.cancel(), k_explore_caller)));
  scope.allows_writes = arguments.has("--allow-writes");
  scope.avoided = arguments.texts("--avoid");
  TRY(check_harmless(arguments, device, scope));
  Exploration exploration{.filter = std::move(filter),
                          .takes_pictures = arguments.has("--report"),
                          .progress = [&](const std::string& text) { host.progress(text); },
                          .map = AppMap(scope.is_page, static_cast<uint64_t>(arguments.integer("--seed")))};
  const ExploreOptions options{arguments.time("--time-limit"), arguments.time("--watch"),
                               static_cast<size_t>(arguments.integer("--jobs")), arguments.text("--save-screens"),
                               arguments.text("--against")};
  return explore_reply(TRY(explore_app(exploration, host, device, scope, options)), arguments);
}

const RegisterVerb explore_verb([] {
  return Verb{
      .name = "explore",
      .family = Family::check,
      .summary = "Visit every screen of the open app, and list what is broken",
      .details =
          "It taps, scrolls and fills in forms, checks each screen, and prints each fault with the steps that lead to "
          "it.\n"
          "It holds back requests that may change a server's data, does not sign out, and puts the app's data back.",
      .examples = {"explore", "explore --skip accessibility --save-screens map", "explore --against map"},
      .options = joined(
          {{time_option("--time-limit", "How long to look for screens ({})", 2min, 24h),
            repeated({"--avoid", "TARGET", "Never touch this"}),
            {"--allow-writes", "", "Let requests change a server's data; a phone or a public address needs it"},
            {"--save-screens", "DIR", "Save each screen as text, with the steps that reach it"},
            {"--against", "DIR", "Revisit those screens, and exit 1 if any differs, is gone or is new"},
            time_option("--watch", "The most time to watch a screen for what changes by itself ({})", 2s),
            {"--report", "DIR", "Write DIR/index.html, or a FILE.html, with a map of pictures"},
            number_option("--jobs", "COUNT", "Use this many built-in devices ({})", {1, 1, 16}),
            number_option("--seed", "NUMBER", "With one device, the same seed gives the same walk ({})", {1, 0, 1e9})},
           fault_options()}),
      .traits = {Trait::runs_steps},
      .run_in_client = run_explore};
});

}  // namespace
}  // namespace tapsight
