#include <re2/re2.h>

#include "platforms/web/verb/parts.hpp"

namespace tapsight {
namespace {

const RegisterVerb web_verb([] {
  Verb verb{.name = "web",
            .summary = "Inside a page: goto, tabs, query, text, eval, network, mock, dialog, upload, hover and more",
            .details =
                "They work in the built-in browser, and in Android's Chrome and WebViews. For the console, use logs; "
                "for\nany drop-down, select; for a box that suggests as you type, fill --slowly.",
            .examples = {"web query .price", "web network --grep /api/", "web mock /api/cart --status 500"},
            .subverbs = browsing_subverbs()};
  std::ranges::move(network_subverbs(), std::back_inserter(verb.subverbs));
  std::ranges::move(page_subverbs(), std::back_inserter(verb.subverbs));
  return verb;
});

}  // namespace

Verb web_action(Verb verb) {
  verb.options = joined({verb.options, answer_options()});
  verb.traits = {Trait::sends_input};
  return verb;
}

Result<WebContentAccess*> web_pages(Session& session) {
  return ability<WebContentAccess>(session.device(), "reach inside a page",
                                   "use ui, tap and fill; or add --device web");
}

Result<PageTools> page_tools(Session& session) {
  return TRY(web_pages(session))->page_tools(session.cancel());
}

std::string url_without_credentials(std::string url) {
  static const RE2 user(R"(^(\w+://)[^/@]*@)");
  RE2::Replace(&url, user, "\\1");
  return url;
}

}  // namespace tapsight
