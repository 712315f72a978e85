#pragma once

#include "device/abilities.hpp"
#include "protocols/devtools/mocks.hpp"
#include "protocols/devtools/requests.hpp"

namespace tapsight {

/// The requests of a page or of an app, for `web network`, `web request` and `web mock`.
class NetworkAccess : public MockControl {
 public:
  /// Each is empty if there was none, or if it was not kept.
  struct Bodies {
    std::optional<std::string> request;
    std::optional<std::string> response;
  };

  /// Changes the list in place, and returns whether it has.
  using MockEdit = std::function<bool(std::vector<Mock>&)>;

  /// The latest requests, oldest first.
  virtual Result<std::vector<PageRequest>> requests(const Cancel& cancel) = 0;
  virtual Result<Bodies> bodies_of(const PageRequest& request, const Cancel& cancel) = 0;

  /// Returns the mocks that are then active.
  virtual Result<std::vector<Mock>> edit_mocks(const MockEdit& edit, const Cancel& cancel) = 0;
};

}  // namespace tapsight
