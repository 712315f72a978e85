#pragma once

#include "base/os/files.hpp"
#include "protocols/devtools/page_tools.hpp"

// Saves and restores the built-in browser's site data: all cookies, and the storage of the current origin.

namespace tapsight {

Result<SavedData> save_site_data(const PageTools& page, const Path& folder);

/// `address` is the saved page's. A blank page is left open at it, so that the app's scripts cannot alter the data.
Result<> load_site_data(const PageTools& page, const std::string& address, const Path& folder);

Result<> clear_site_data(const PageTools& page, const std::string& address);

/// Saves the cookies for the next browser. A browser that exits drops those with no expiry, which most logins use.
void save_session_cookies(Cdp& cdp, const Path& profiles);
void restore_session_cookies(Cdp& cdp, const Path& profiles);

}  // namespace tapsight
