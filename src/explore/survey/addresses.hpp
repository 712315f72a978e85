#pragma once

#include <string>

// What `explore` needs to know about a page's address.

namespace tapsight {

/// Such as `http://localhost:3000`. Local files all have the origin `file://`. Empty for a text that is no address.
std::string origin_of(const std::string& address);

/// The path, and a fragment that is a route. A part with a digit becomes `*`, so `/orders/7` and `/orders/8` are equal.
std::string route_of(const std::string& address);

/// Whether the address is a file's, or its host is this machine or is on a private network.
bool is_private_address(const std::string& address);

}  // namespace tapsight
