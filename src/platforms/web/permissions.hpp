#pragma once

#include "protocols/devtools/cdp.hpp"

// A site's permissions in the built-in browser, which shows no prompt for them.

namespace tapsight {

/// Grants or denies one permission, or `all`. For a page that has no origin, such as a file, this affects every site.
Result<> set_site_permission(Cdp& cdp, const std::string& address, const std::string& permission, bool is_granted);

/// Makes the page's documents raise an event when they ask for a permission that they do not have.
void watch_permission_requests(Cdp& cdp, const std::string& session);

/// What to tell the caller about such an event. Empty for any other event.
std::string permission_request_note(const std::string& method, const Json& params);

}  // namespace tapsight
