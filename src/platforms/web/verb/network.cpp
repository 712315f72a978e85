#include <re2/re2.h>

#include "base/secret_names.hpp"
#include "base/text.hpp"
#include "engine/conditions/overrides.hpp"
#include "platforms/web/verb/parts.hpp"
#include "screen/query/target.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_mock_body_bytes = size_t{1} << 20U;

Result<NetworkAccess*> network_of(Session& session) {
  return ability<NetworkAccess>(session.device(), "see an app's requests", "add --device web or --device jvm");
}

std::string request_line(const PageRequest& request) {
  return fmt::format("{} {} {}", escape(request.outcome()), escape(request.method),
                     quote(cut(url_without_credentials(request.url), 200)));
}

Reply network_reply(const std::vector<PageRequest>& requests, const RE2& pattern, bool include_static, size_t limit) {
  std::vector<PageRequest> matches;
  for (PageRequest request : requests) {
    const bool succeeded = request.failure.empty() && request.status < 400;
    const bool is_asset = RE2::FullMatch(request.type, "Image|Script|Stylesheet|Font|Media|Manifest");
    request.url = url_without_credentials(request.url);
    const bool is_static = (is_asset && succeeded) || request.url.ends_with("/favicon.ico");
    if ((include_static || !is_static) && RE2::PartialMatch(request.url, pattern)) {
      matches.push_back(std::move(request));
    }
  }
  const size_t left_out = matches.size() - std::min(limit, matches.size());
  Json listed = Json::array();
  std::vector<std::string> lines;
  if (left_out > 0) {
    lines.push_back(fmt::format("{} {} earlier requests: use --grep or --limit", k_ellipsis, left_out));
  }
  for (const PageRequest& request : std::span(matches).subspan(left_out)) {
    listed.push_back({{"method", request.method},
                      {"url", request.url},
                      {"type", request.type},
                      {"status", request.status},
                      {"failure", request.failure}});
    lines.push_back(request_line(request));
  }
  return {lines.empty() ? "no requests" : join(lines, "\n"), {{"requests", listed}, {"leftOut", left_out}}};
}

Result<Work> plan_network(Arguments& arguments) {
  const auto limit = static_cast<size_t>(arguments.number("--limit"));
  if (arguments.has("--grep")) {
    TRY(make_target(Target::Kind::label_regex, arguments.text("--grep")));
  }
  return [limit, pattern = "(?i)" + arguments.text("--grep"),
          include_static = arguments.has("--static")](Session& session) -> Result<Reply> {
    notify_overrides(session);
    return network_reply(TRY(TRY(network_of(session))->requests(session.cancel())), pattern, include_static, limit);
  };
}

/// Escapes a body for printing, except for its quotes and backslashes, since JSON would then be hard to read.
std::string format_body(const std::string& body) {
  std::string text = escape(body);
  RE2::GlobalReplace(&text, R"(\\([\\"]))", R"(\1)");
  return text;
}

Result<Reply> print_bodies(Session& session, const std::string& pattern, size_t limit) {
  NetworkAccess& network = *TRY(network_of(session));
  const std::vector<PageRequest> requests = TRY(network.requests(session.cancel()));
  const RE2 wanted("(?i)" + pattern);
  const auto found = std::find_if(requests.rbegin(), requests.rend(), [&](const PageRequest& candidate) {
    return candidate.type != "Preflight" &&
           (pattern.empty() ? candidate.is_from_script() : RE2::PartialMatch(candidate.url, wanted));
  });
  if (found == requests.rend()) {
    return fail(Code::not_found, "no request matches", "tapsight web network");
  }
  const PageRequest& request = *found;
  const std::string url = url_without_credentials(request.url);
  Reply reply{request_line(request),
              {{"method", request.method}, {"url", url}, {"status", request.status}, {"failure", request.failure}}};
  const NetworkAccess::Bodies bodies = TRY(network.bodies_of(request, session.cancel()));
  for (const bool is_request : {true, false}) {
    const std::optional<std::string>& kept = is_request ? bodies.request : bodies.response;
    std::string body = kept.value_or("");
    const char* name = is_request ? "request" : "response";
    if (first_invalid_byte(body)) {
      reply.text += fmt::format("\n{}: {} bytes that are not text", name, body.size());
    } else if (kept) {
      body = redact_body(body);
      reply.data[name] = cut(body, limit);
      reply.text += fmt::format("\n{}: {}", name, format_body(cut(normalize_space(body), limit)));
    } else if (!is_request && request.status != 0) {
      reply.text += "\nresponse: empty, or not kept";
    }
  }
  return reply;
}

Result<Work> plan_request(Arguments& arguments) {
  const std::string pattern = arguments.take_word().value_or("");
  if (!pattern.empty()) {
    TRY(make_target(Target::Kind::label_regex, pattern));
  }
  return [pattern, limit = static_cast<size_t>(arguments.integer("--limit"))](Session& session) {
    return print_bodies(session, pattern, limit);
  };
}

Reply mocks_reply(const std::vector<Mock>& mocks) {
  Json listed = Json::array();
  std::vector<std::string> lines;
  for (const Mock& mock : mocks) {
    listed.push_back({{"pattern", mock.pattern},
                      {"status", mock.status},
                      {"fails", mock.fails},
                      {"delay", mock.delay.count()},
                      {"uses", mock.uses}});
    lines.push_back(fmt::format("{}, used {} times", describe_mock(mock), mock.uses));
  }
  return {lines.empty() ? "no mocks" : join(lines, "\n"), {{"mocks", listed}}};
}

Result<Work> plan_mock(Arguments& arguments) {
  const std::optional<std::string> pattern = arguments.take_word();
  const bool clears = arguments.has("--clear");
  const bool has_response = arguments.has("--status") || arguments.has("--body");
  if (clears || !pattern) {
    TRY(arguments.refuse({"--status", "--body", "--delay", "--fail"},
                         clears ? "together with --clear" : "without a PATTERN"));
  } else if (pattern->empty() || !(has_response || arguments.has("--delay") || arguments.has("--fail"))) {
    return arguments.misuse("give a PATTERN, and --status, --body, --delay or --fail");
  }
  if (arguments.has("--fail")) {
    TRY(arguments.refuse({"--status", "--body"}, "together with --fail"));
  }
  const Mock mock{pattern.value_or(""), has_response ? arguments.integer("--status") : 0, arguments.text("--body"),
                  arguments.time("--delay"), arguments.has("--fail")};
  return [mock, clears](Session& session) -> Result<Reply> {
    const auto edit = [&](std::vector<Mock>& mocks) {
      if (!clears && mock.pattern.empty()) {
        return false;
      }
      std::erase_if(mocks, [&](const Mock& other) { return mock.pattern.empty() || other.pattern == mock.pattern; });
      if (!clears) {
        mocks.push_back(mock);
      }
      return true;
    };
    return mocks_reply(TRY(TRY(network_of(session))->edit_mocks(edit, session.cancel())));
  };
}

Result<Reply> run_mock(Arguments& arguments, Host& host) {
  if (arguments.has("--body-file")) {
    TRY(arguments.refuse({"--body"}, "together with --body-file"));
    arguments.options["--body"] = {TRY(read_text_file(arguments.text("--body-file"), k_max_mock_body_bytes))};
    arguments.options.erase("--body-file");
  }
  if (!host.has_daemons()) {
    return fail(Code::unsupported, "a mock needs the daemon, which answers for it", "unset TAPSIGHT_NO_DAEMON");
  }
  return host.on_device(arguments);
}

}  // namespace

std::vector<Verb> network_subverbs() {
  return {
      {.name = "network",
       .summary = "List the latest requests, with their status",
       .options = {{"--grep", "PATTERN", "Only addresses that match"},
                   {"--static", "", "Also images, scripts, styles and fonts that loaded"},
                   number_option("--limit", "COUNT", "At most this many ({})", {30, 1, 500})},
       .plan = plan_network},
      {.name = "request",
       .words = {{"[PATTERN]"}},
       .summary = "Print the bodies of the latest request that matches, with secrets masked",
       .options = {number_option("--limit", "COUNT", "At most this many characters of each ({})", {2000, 1, 1e6})},
       .plan = plan_request},
      {.name = "mock",
       .words = {{"[PATTERN]"}},
       .summary = "Answer the requests whose address contains PATTERN; * is any text. With no PATTERN, list the mocks",
       .options = {number_option("--status", "STATUS", "The answer's status ({})", {200, 200, 599}),
                   {"--body", "TEXT", "The answer's body"},
                   {"--body-file", "FILE", "The answer's body, from a file"},
                   time_option("--delay", "Hold each request this long first"),
                   {"--fail", "", "Refuse the connection"},
                   {"--clear", "", "Remove that mock, or all"}},
       .traits = {Trait::recorded, Trait::read_only_without_words, Trait::starts_device, Trait::persists},
       .plan = plan_mock,
       .run_in_client = run_mock}};
}

}  // namespace tapsight
