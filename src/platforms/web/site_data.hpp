#pragma once

#include "base/os/files.hpp"
#include "protocols/devtools/page_tools.hpp"

// Saves and restores the built-in browser's site data: all cookies, and the storage of the current origin.

namespace tapsight {

Result<SavedData> save_site_data(const PageTools& page, const Path& folder);

/// `address` is the saved page's. A blank page is left open at it, so that the app's scripts cannot alter the data.
/// Until the new data is in place, the old storage has a copy in the browser, and the rest is in the file `backup`.
Result<> load_site_data(const PageTools& page, const std::string& address, const Path& folder, const Path& backup);

/// Undoes a `load_site_data` that has left its `backup` behind, and loads the page.
Result<> roll_back_site_data(const PageTools& page, const std::string& address, const Path& backup);

Result<> clear_site_data(const PageTools& page, const std::string& address);

/// Saves the cookies for the next browser. A browser that exits drops those with no expiry, which most logins use.
void save_session_cookies(Cdp& cdp, const Path& profiles);
void restore_session_cookies(Cdp& cdp, const Path& profiles);

}  // namespace tapsight
