#include "protocols/page_agent/agent_script.hpp"

namespace tapsight {

const std::string& agent_script() {
  static const std::string script = std::string("(() => { 'use strict'; if ('__tapsight' in window) return;\n") +
#include "web_agent.inc"
                                    +"})()";
  return script;
}

}  // namespace tapsight
