#pragma once

#include "protocols/devtools/tabs.hpp"

// Gives the page agent the text of scripts as the page ran them, which it needs in order to follow source maps.

namespace tapsight {

/// Ends the URL of a request that the page agent makes for itself.
inline constexpr std::string_view k_own_request_mark = "#tapsight";

/// A call of one of the tools in agents/web/tools.js.
struct ToolCall {
  std::string tool;
  Json element;
  std::string request;  ///< JavaScript source for the tool's argument.
  bool as_user = false;
};

CdpReply evaluate_in(Cdp& cdp, const FrameContext& context, const std::string& expression, const CdpWait& wait,
                     bool as_user = false);

/// Runs the tool, and again with the scripts that it asks for. The reply's value is false if the page has no agent.
CdpReply call_with_scripts(Cdp& cdp, Tab& tab, const FrameContext& context, ToolCall call, const CdpWait& wait);

/// Rewrites the stack traces in which the present page names a local server's scripts, so that they name the sources.
void follow_source_maps(Cdp& cdp, Tabs& tabs, std::vector<Report>& reports);

}  // namespace tapsight
