#pragma once

#include "verbs/spec/host.hpp"

namespace tapsight {

/// Serves the viewer's page on loopback, until a signal comes.
Result<Reply> serve_viewer(const Arguments& arguments, Host& host);

}  // namespace tapsight
