#pragma once

#include "device/abilities.hpp"

namespace tapsight {

/// Keeps what DevTools events say that a page logged or threw.
class Console {
 public:
  void notice(const std::string& method, const Json& params);
  void add_failed_request(const std::optional<std::string>& line);

  /// The reports since the last call, followed by those of the page agent.
  std::vector<Report> take_reports(std::vector<Report> from_agent);

 private:
  std::vector<Report> m_reports;
};

}  // namespace tapsight
