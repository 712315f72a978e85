#pragma once

#include "verbs/spec/host.hpp"

namespace tapsight {

/// The `TAPSIGHT_CALLER` of the viewer's commands, which keeps the agent's differences whole.
inline constexpr const char* k_viewer_caller = "viewer";

/// What the viewer's page can ask for. `asked` is the device that the page has chosen, if any.
struct ViewerApi {
  Host& host;
  const Cancel& cancel;
  std::string device;
  Json dump;  ///< Null for a live screen.

  Result<Reply> devices() const;

  /// `part` is `screen`, `faults` or `conditions`.
  Result<Reply> look(const std::string& part, const std::string& asked) const;

  /// Never waits for the device.
  Result<Reply> timeline(const std::string& asked) const;

  /// Runs the order's `verb` with its `words` and `options`, unless the agent is using the device.
  Result<Reply> act(const Json& order) const;

  /// The same for a tap on the order's `target`.
  Result<Reply> tap(const Json& order) const;

 private:
  Result<Reply> call(std::vector<std::string> words, const std::string& asked) const;
};

}  // namespace tapsight
