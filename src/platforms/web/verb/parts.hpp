#pragma once

#include "protocols/devtools/page_tools.hpp"
#include "verbs/common/acting.hpp"

// The parts of the `web` verb. It works wherever DevTools does, so on Android's Chrome and WebViews too.

namespace tapsight {

std::vector<Verb> browsing_subverbs();
std::vector<Verb> network_subverbs();
std::vector<Verb> page_subverbs();

/// A sub-verb that may change the screen, and so answers as an action does.
Verb web_action(Verb verb);

Result<WebContentAccess*> web_pages(Session& session);
Result<PageTools> page_tools(Session& session);

/// Removes the user name and password from a URL, for printing.
std::string url_without_credentials(std::string url);

}  // namespace tapsight
