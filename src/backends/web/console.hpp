#pragma once

#include "device/abilities.hpp"

namespace tapsight {

/// Keeps what DevTools events say that a page logged or threw.
class Console {
 public:
  void notice(const std::string& method, const Json& params);

  /// Those since the last call, and then the given toasts.
  std::vector<Report> take_reports(std::vector<std::string> toasts);

 private:
  std::vector<Report> m_reports;
};

}  // namespace tapsight
