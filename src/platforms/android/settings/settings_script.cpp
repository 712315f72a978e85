#include "platforms/android/settings/settings_script.hpp"

#include <re2/re2.h>

namespace tapsight {

Result<std::string> run_settings_script(const Adb& adb, const std::string& script) {
  const ShellOutput output = TRY(adb.shell(script));
  if (output.status != 0 || RE2::PartialMatch(output.out + output.error, "Exception|Unknown command|Error")) {
    return fail(Code::unsupported, "the device refused: " + output.summary(),
                "change it in the device's own settings; some makers have a developer option that lets adb do it");
  }
  return output.out;
}

}  // namespace tapsight
