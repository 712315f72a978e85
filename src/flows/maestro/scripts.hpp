#pragma once

#include "base/javascript.hpp"
#include "flows/player.hpp"

namespace tapsight {

/// The variables and the JavaScript engine of one run of a Maestro flow. The engine is loaded only when a `${...}`
/// holds more than a variable's name, or a script is run.
class MaestroScripts {
 public:
  Variables variables;
  std::string copied_text;

  Result<std::string> run(Player& player, const std::string& script);

  /// Replaces each `${...}` in every string of the value.
  Result<Json> expand(Player& player, const Json& value);

  /// What scripts have logged since the last call.
  std::string take_log() { return std::exchange(m_log, ""); }

 private:
  Result<std::string> expand_text(Player& player, const std::string& text);
  Json handle_request(const Json& call, const Cancel& cancel);

  std::unique_ptr<JavaScript> m_engine;
  std::string m_log;
};

}  // namespace tapsight
