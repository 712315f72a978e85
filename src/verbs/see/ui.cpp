#include "dumps/dump.hpp"
#include "screen/render/page_source.hpp"
#include "screen/render/screen_json.hpp"
#include "screen/render/sim_use_outline.hpp"
#include "verbs/common/acting.hpp"

namespace tapsight {
namespace {

struct PrintOptions {
  OutlineOptions outline;
  bool sim_use = false;
  bool json = false;
  bool xml = false;
};

Result<PrintOptions> read_print_options(const Arguments& arguments) {
  const std::string format = arguments.text("--format");
  if (format == "xml") {
    TRY(arguments.refuse({"--budget", "--frames", "--ids"}, "to XML"));
  }
  return PrintOptions{
      {arguments.has("--frames"), arguments.has("--ids"), arguments.has("--all"), arguments.integer("--budget")},
      format == "sim-use",
      arguments.has("--json"),
      format == "xml"};
}

Reply outline_reply(Screen& screen, Identities& identities, const PrintOptions& print) {
  if (print.xml) {
    const std::string source = page_source(screen.tree);
    return {source, {{"source", source}}};
  }
  identities.assign_refs(screen, print.outline, print.sim_use);
  Reply reply{print.sim_use ? render_sim_use_outline(screen, print.outline) : render_outline(screen, print.outline)};
  if (print.json) {
    reply.data = screen_json(screen, print.outline);
    reply.data["outline"] = reply.text;
  }
  return reply;
}

/// The settings for hit tests. One whose option was not given keeps its `old` value.
ProbeTuning read_probe_tuning(const Arguments& arguments, const ProbeTuning& old) {
  return {rounded(arguments.given_number("--max-probes").value_or(old.max_probes)),
          arguments.given_number("--min-cell-size").value_or(old.min_cell),
          arguments.given_number("--seed-cell-width").value_or(old.seed_width),
          arguments.given_number("--seed-cell-height").value_or(old.seed_height)};
}

Result<Work> plan_ui(Arguments& arguments) {
  const PrintOptions print = TRY(read_print_options(arguments));
  const AnswerOptions options = read_answer_options(arguments);
  return [print, options, arguments](Session& session) -> Result<Reply> {
    session.memory().tuning = read_probe_tuning(arguments, session.memory().tuning);
    View view = TRY(session.look({{.whole = print.outline.all}, options.wait ? options.max_wait : 0ms}));
    Reply reply = outline_reply(view.screen, session.memory().identities, print);
    if (!print.xml) {
      OutlineOptions printed = print.outline;
      printed.budget = print.json || print.sim_use ? 0 : printed.budget;
      session.mark_shown(view, printed);
      reply.text += unsettled_lines(view);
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
  TRY(arguments.refuse({"--device", "--no-wait", "--settle-timeout", "--max-probes", "--min-cell-size",
                        "--seed-cell-width", "--seed-cell-height"},
                       "to a dump file"));
  const PrintOptions print = TRY(read_print_options(arguments));
  Identities identities;
  Screen screen = TRY(read_screen(arguments.text("--from"), identities));
  return outline_reply(screen, identities, print);
}

Options probe_options() {
  const ProbeTuning defaults;
  return {
      number_option("--max-probes", "COUNT", "Hit tests per read for what a tree omits ({}), from now on; 0 is off",
                    {static_cast<double>(defaults.max_probes), 0, 10000}),
      number_option("--min-cell-size", "SIZE", "The narrowest gap that they search ({})", {defaults.min_cell, 4, 1000}),
      number_option("--seed-cell-width", "SIZE", "How far apart they start in open space, across ({})",
                    {defaults.seed_width, 4, 10000}),
      number_option("--seed-cell-height", "SIZE", "The same, downwards ({})", {defaults.seed_height, 4, 10000})};
}

const RegisterVerb ui_verb([] {
  return Verb{
      .name = "ui",
      .family = Family::see,
      .help_order = 1,
      .summary = "Print the screen as an outline",
      .details =
          "Each line is something that can be seen or touched. @7 is a ref, which stays with its element. #3 "
          "is a row\nof the main list, and #3@2 of the second. A control without a name shows its id, its icon "
          "or its place.",
      .examples = {"ui", "ui --all --ids"},
      .options = joined(
          {{{"--from", "FILE",
             "Read a uiautomator, Appium, WebDriverAgent, idb, AXe or Maestro dump; - is standard input", Type::dump},
            {"--all", "", "Also what is scrolled away or covered"},
            {"--frames", "", "Add each element's position and size"},
            {"--ids", "", "Add each element's id"},
            number_option("--budget", "TOKENS", "Leave out lines past this estimate ({}); 0 prints everything, uncut",
                          {k_default_budget, 0, 1e7}),
            choice_option("--format", "NAME",
                          "sim-use prints that tool's grammar, and xml the tree that xpath= searches",
                          {"tapsight", "sim-use", "xml"})},
           probe_options(),
           waiting_options()}),
      .plan = plan_ui,
      .run_in_client = run_ui};
});

}  // namespace
}  // namespace tapsight
