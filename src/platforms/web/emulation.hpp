#pragma once

#include "device/conditions.hpp"
#include "protocols/devtools/tabs.hpp"

namespace tapsight {

/// Emulates a phone in the built-in browser's pages, under the conditions that have been set.
struct Emulation {
  std::string browser_version;
  Orientation orientation = Orientation::portrait;
  Conditions conditions;                       ///< Only those that have been set.
  std::map<std::string, std::string> scripts;  ///< The id of the script that adjusts new documents, by session.

  Rect screen() const;

  /// Sets up a page that has just been attached.
  void prepare(Cdp& cdp, const std::string& session);
  int post_metrics(Cdp& cdp, const std::string& session) const;

  /// Applies a condition to every page. An empty value resets it.
  Result<> set(Cdp& cdp, const Tabs& tabs, Condition condition, const std::string& value);

  /// Returns the value that the page sees or, if no script can read the condition, the value that was set.
  Result<ConditionState> read(Cdp& cdp, const Tab& tab, Condition condition, const Cancel& cancel) const;

 private:
  std::string value_of(Condition condition, const char* fallback = "") const;
  int post_user_agent(Cdp& cdp, const std::string& session) const;
  CdpReply apply(Cdp& cdp, const std::string& session, Condition condition);
  CdpReply adjust_documents(Cdp& cdp, const std::string& session);
};

}  // namespace tapsight
