#include <re2/re2.h>

#include "base/text.hpp"
#include "engine/session.hpp"
#include "screen/query/target.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

const std::vector<std::string>& level_names() {
  static const std::vector<std::string> names = {"debug", "info", "warning", "error"};
  return names;
}

struct LogQuery {
  size_t min_level = 0;
  std::string pattern;
  size_t limit = 0;
  bool all = false;

  bool has_filter() const { return min_level > 0 || !pattern.empty(); }
};

Reply read_logs(Session& session, const LogQuery& query) {
  session.collect_reports();
  Journal& journal = session.memory().journal;
  uint64_t& read_up_to = journal.read_up_to[session.caller()];
  const uint64_t unread = journal.written - (query.all ? 0 : read_up_to);
  const RE2 pattern("(?i)" + query.pattern);
  std::vector<const Report*> found;
  for (auto line = journal.lines.end() - static_cast<ptrdiff_t>(std::min<uint64_t>(unread, journal.lines.size()));
       line != journal.lines.end(); ++line) {
    if (static_cast<size_t>(line->level) >= query.min_level && RE2::PartialMatch(line->text, pattern)) {
      found.push_back(&*line);
    }
  }
  const size_t over_limit = found.size() - std::min(found.size(), query.limit);
  const uint64_t evicted = unread - std::min<uint64_t>(unread, journal.lines.size());
  Reply reply{.data = {{"lines", Json::array()}, {"leftOut", over_limit + evicted}}};
  if (over_limit + evicted > 0) {
    reply.text = fmt::format("{} {} earlier lines left out: use --all with --grep or --limit, for the last {}",
                             k_ellipsis, over_limit + evicted, k_max_log_lines);
  }
  for (const Report* report : std::span(found).subspan(over_limit)) {
    const std::string& level = level_names()[static_cast<size_t>(report->level)];
    append_line(reply.text, level + " " + quote(cut(normalize_space(report->text), 300)));
    reply.data["lines"].push_back({{"level", level}, {"text", report->text}});
  }
  // A filtered call must not mark the lines that it skipped as read.
  if (!query.has_filter()) {
    read_up_to = journal.written;
    std::erase_if(journal.notices, [](const Notice& notice) { return notice.kind == Notice::Kind::error; });
  }
  if (reply.text.empty()) {
    const char* no_match = query.all ? "no line matches" : "no new line matches; --all includes those read before";
    reply.text = query.has_filter() ? no_match : "no new lines";
  }
  return reply;
}

Result<Work> plan_logs(Arguments& arguments) {
  const LogQuery query{arguments.choice("--level"), arguments.text("--grep"),
                       static_cast<size_t>(arguments.integer("--limit")), arguments.has("--all")};
  if (arguments.has("--grep")) {
    TRY(make_target(Target::Kind::label_regex, query.pattern));
  }
  return [query](Session& session) -> Result<Reply> {
    const auto* services = dynamic_cast<SystemServices*>(&session.device());
    if (services == nullptr || !services->has_logs()) {
      return fail(Code::unsupported, "this device cannot give logs", "read them with the platform's own tools");
    }
    return read_logs(session, query);
  };
}

const RegisterVerb logs_verb([] {
  return Verb{
      .name = "logs",
      .family = Family::see,
      .help_order = 5,
      .summary = "Print what the app has logged since the last call",
      .details = "A call with a filter leaves the lines unread, for the next call.",
      .examples = {"logs --level error"},
      .options = {choice_option("--level", "LEVEL", "The lowest level: debug, info, warning or error", level_names()),
                  {"--grep", "PATTERN", "Only lines that match, in any case"},
                  number_option("--limit", "COUNT", "Only this many of the newest ({})", {30, 1, k_max_log_lines}),
                  {"--all", "", "Also those that were read before"}},
      .traits = {Trait::ignores_crash},
      .plan = plan_logs};
});

}  // namespace
}  // namespace tapsight
