#include "base/text.hpp"
#include "engine/answer/app_values.hpp"
#include "verbs/common/acting.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_state_lines = 60;

Reply state_reply(Session& session, View& view, const std::string& prefix) {
  const AppState& app = view.app;
  Reply reply{
      .data = {{"values", Json::object()}, {"offsets", Json::object()}, {"busy", app.busy}, {"held", app.held}}};
  std::vector<std::string> lines;
  for (const ScrollOffset& offset : scroll_offsets(session, view)) {
    if (offset.name.starts_with(prefix)) {
      lines.push_back(fmt::format("{}={} of {}", offset.name, offset.offset, offset.limit));
      reply.data["offsets"][offset.name] = {{"offset", offset.offset}, {"limit", offset.limit}};
    }
  }
  for (const auto& [name, value] : flatten_values(app.values)) {
    if (name.starts_with(prefix)) {
      lines.push_back(value_line(name, value));
      reply.data["values"][name] = value;
    }
  }
  if (const size_t count = lines.size(); count > k_max_state_lines) {
    lines.resize(k_max_state_lines);
    lines.push_back(
        fmt::format("{} {} more: give the start of a name, or use --json", k_ellipsis, count - k_max_state_lines));
  }
  if (!app.fault.empty()) {
    lines.push_back("! the app's values could not be read: " + quote(cut(app.fault, 200)));
    reply.data["fault"] = app.fault;
  } else if (app.values.is_null() && prefix.empty()) {
    const bool can_load_kit = dynamic_cast<KitLoader*>(&session.device()) != nullptr && lines.empty();
    lines.emplace_back(can_load_kit
                           ? "(no values; this restarts the app with the state kit: tapsight app launch APP --state)"
                           : "(the app publishes no values: tapsight help app-protocol)");
  } else if (lines.empty()) {
    lines.push_back(prefix.empty() ? "(no values)" : "(no name starts with " + quote(prefix) + ")");
  }
  reply.text =
      fmt::format("{}{}{}", fmt::join(lines, "\n"), app.held ? "\n! updates are held" : "", unsettled_lines(view));
  return reply;
}

Result<Work> plan_state(Arguments& arguments) {
  const std::string prefix = arguments.take_word().value_or("");
  const AnswerOptions options = read_answer_options(arguments);
  return [prefix, options](Session& session) -> Result<Reply> {
    View view = TRY(session.look({.max_wait = options.wait ? options.max_wait : 0ms}));
    return state_reply(session, view, prefix);
  };
}

const RegisterVerb state_verb([] {
  return Verb{
      .name = "state",
      .family = Family::see,
      .words = {{"[NAME]"}},
      .summary = "Print scroll offsets, and the values that the app publishes",
      .details = "With a NAME, only those that start with it. For what an app adds, see tapsight help app-protocol.",
      .examples = {"state cart", "assert state=cart.items --value 3"},
      .options = waiting_options(),
      .plan = plan_state};
});

}  // namespace
}  // namespace tapsight
