#include <re2/re2.h>

#include "backends/catalog.hpp"
#include "base/text.hpp"
#include "commands/acting.hpp"
#include "commands/table.hpp"
#include "commands/web_verbs.hpp"
#include "engine/locate.hpp"

namespace tapsight {
namespace {

const std::vector<WebVerb>& web_verbs() {
  static const std::vector<WebVerb> verbs = [] {
    std::vector<WebVerb> all = browsing_verbs();
    std::ranges::copy(page_verbs(), std::back_inserter(all));
    return all;
  }();
  return verbs;
}

Options web_options() {
  return {{"--limit", "COUNT", "query, network, form: at most this many (20, 30, 50). text: characters (6000)"},
          {"--offset", "COUNT", "text: skip this many characters"},
          {"--html", "", "text: the markup in its place"},
          {"--attrs", "NAMES", "query: the attributes to print, with commas (id,href,name,type,aria-label)"},
          {"--on", "TARGET", "eval: give this to the script, as element and arguments[0]"},
          {"--timeout", "TIME", "eval: stop the script after this long (10s)"},
          {"--grep", "PATTERN", "network: only addresses that match"},
          {"--static", "", "network: also images, scripts, styles and fonts that loaded"},
          {"--length", "COUNT", "form: cut each value to this many characters (200); 0 prints names only"}};
}

Result<Work> plan_web(Arguments& arguments) {
  std::vector<std::string> names;
  std::ranges::transform(web_verbs(), std::back_inserter(names),
                         [](const WebVerb& verb) { return std::string(verb.name); });
  const WebVerb& verb = web_verbs()[TRY(arguments.need_choice("a VERB", names))];
  TRY(arguments.refuse_but(verb.answers ? web_options() : joined({web_options(), answer_options()}), verb.options,
                           fmt::format("to web {}", verb.name)));
  return verb.plan(arguments);
}

Result<Reply> run_web(Arguments& arguments, Host& host) {
  std::vector<std::string>& words = arguments.words;
  for (size_t i = 2; i < words.size() && words[0] == "upload"; ++i) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(words[i], ignored)) {
      return fail(Code::bad_input, "there is no file " + quote(words[i]), "give the path of a file on this machine");
    }
    words[i] = std::filesystem::absolute(words[i]);
  }
  if (words.size() == 2 && words[0] == "goto") {
    TRY(plan_command(arguments));
    const std::string device = TRY(host.chosen_device(arguments));
    if (is_webdriver(device) || (is_built_in(device) && !is_in_use(device, TRY(host.device_folder(device))))) {
      return run_command({"open", {words[1]}, arguments.options}, host);
    }
  }
  return host.on_device(arguments);
}

bool web_answers(const Arguments& arguments) {
  const auto verb = std::ranges::find(web_verbs(), arguments.verb(), &WebVerb::name);
  const bool only_asks = (arguments.verb() == "tabs" || arguments.verb() == "dialog") &&
                         (arguments.words.size() == 1 || arguments.words[1] == "list");
  return verb != web_verbs().end() && verb->answers && !only_asks;
}

std::string web_details() {
  std::string text;
  for (const WebVerb& verb : web_verbs()) {
    text += fmt::format("  {:33} {}\n", fmt::format("{} {}", verb.name, verb.synopsis), verb.summary);
  }
  return text +
         "They work in the built-in browser, and in Android's Chrome and WebViews. For the console, use logs; for\n"
         "any drop-down, select; for a box that suggests as you type, fill --slowly.";
}

}  // namespace

Result<WebPages*> web_pages(Session& session) {
  return ability<WebPages>(session.device(), "reach inside a page", "use ui, tap and fill; or add --device web");
}

Result<PageTools> page_tools(Session& session) {
  return TRY(web_pages(session))->page_tools(session.cancel());
}

Result<PageElement> page_element(Session& session, const Target& target) {
  if (target.kind == Target::Kind::css) {
    return PageElement{.css = target.text};
  }
  const Found found = TRY(only_match(session, TRY(find_matches(session, target, k_aiming_time)), target));
  if (!found.node().measured || found.node().handle == 0) {
    return fail(Code::not_found, found.name() + " is not part of a web page", "tapsight ui");
  }
  return PageElement{found.node().handle};
}

std::string shown_address(Session& session, const std::string& url) {
  std::string shown = url;
  static const RE2 user(R"(^(\w+://)[^/@]*@)");
  RE2::Replace(&shown, user, "\\1");
  return session.memory().secrets.redact(shown);
}

std::vector<Command> web_commands() {
  static const std::string details = web_details();
  return {{.name = "web",
           .synopsis = "VERB",
           .summary = "Inside a page: goto, tabs, query, text, eval, network, dialog, upload, hover and more",
           .details = details,
           .options = joined({web_options(), answer_options()}),
           .plan = plan_web,
           .local = run_web,
           .answers = web_answers,
           .acts = true}};
}

}  // namespace tapsight
