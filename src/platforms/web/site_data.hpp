#pragma once

#include "base/os/files.hpp"
#include "protocols/devtools/page_tools.hpp"

// Saves and restores the built-in browser's site data: all cookies, and the storage of the current origin.

namespace tapsight {

Result<SavedData> save_site_data(const PageTools& page, const Path& folder);

/// Leaves a blank page in the saved origin, so that no script of the app runs meanwhile. `address` is the saved page's.
Result<> load_site_data(const PageTools& page, const std::string& address, const Path& folder);

Result<> clear_site_data(const PageTools& page, const std::string& address);

/// A browser drops the cookies that have no expiry when it ends, and most logins are such cookies.
void save_session_cookies(Cdp& cdp, const Path& profiles);
void restore_session_cookies(Cdp& cdp, const Path& profiles);

}  // namespace tapsight
