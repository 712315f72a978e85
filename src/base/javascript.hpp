#pragma once

#include <functional>
#include <string>

#include "base/interface.hpp"

// QuickJS, in the module src/javascript_module. It has no access to files, processes or the network.

namespace tapsight {

class JavaScript : public Interface {
 public:
  struct Hooks {
    std::function<std::string(const std::string&)> ask;  ///< What scripts call as `askHost(text)`.
    std::function<bool()> must_stop;
  };

  /// Sets `outcome` to the value as text. If the code throws, sets it to the exception and returns false.
  /// Globals are kept from call to call.
  virtual bool evaluate(const std::string& code, const Hooks& hooks, std::string& outcome) = 0;
};

/// The module's one function. The caller deletes the result.
extern "C" [[gnu::visibility("default")]] JavaScript* tapsight_new_javascript();

}  // namespace tapsight
