#pragma once

#include "base/javascript.hpp"
#include "flows/player.hpp"

namespace tapsight {

/// The variables of one run of a Maestro flow, and its JavaScript, which is loaded when more than a name is asked for.
class MaestroScripts {
 public:
  Variables variables;
  std::string copied_text;

  Result<std::string> run(Player& player, const std::string& script);

  /// Replaces each `${...}` in each text of the value.
  Result<Json> expand(Player& player, const Json& value);

  /// What scripts have logged since the last call.
  std::string take_log() { return std::exchange(m_log, ""); }

 private:
  Result<std::string> expand_text(Player& player, const std::string& text);
  Json answer(const Json& question, const Cancel& cancel);

  std::unique_ptr<JavaScript> m_engine;
  std::string m_log;
};

}  // namespace tapsight
