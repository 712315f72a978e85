#pragma once

#include <memory>

#include "protocols/devtools/cdp.hpp"

namespace tapsight {

/// A page that may be the one in a WebView.
struct PageCandidate {
  std::string socket;
  std::string target;
  Json view;  ///< The position that a WebView reports. Null for Chrome.
};

/// Where a device has the DevTools pages of its apps.
class PageSource : public Interface {
 public:
  virtual std::vector<PageCandidate> candidates(const std::string& package) = 0;
  virtual Result<std::unique_ptr<CdpLink>> connect(const PageCandidate& candidate) = 0;
  /// The likely cause, if a WebView has no candidate.
  virtual std::string why_none() const = 0;
  virtual bool shows_selects_as_dialogs() const = 0;
};

}  // namespace tapsight
