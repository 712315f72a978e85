#include "platforms/ios/simctl/pasteboard.hpp"

namespace tapsight {

Result<> set_pasteboard(const Simctl& simctl, std::string_view text, const Cancel& cancel) {
  TRY(simctl.run("pbcopy", {}, cancel, 60s, text));
  if (TRY(simctl.run("pbpaste", {}, cancel)) == text) {
    return {};
  }
  // From Xcode 27, pbcopy succeeds and does nothing.
  TRY(simctl.xcode().run({"devicectl", "device", "pasteboard", "copy", "--device", simctl.udid()}, cancel, 60s, text));
  if (TRY(simctl.run("pbpaste", {}, cancel)) == text) {
    return {};
  }
  return fail(Code::device_unavailable, "the simulator's pasteboard did not take the text",
              "try again, or type it in ASCII; if the pasteboard syncs with the Mac's, turn that off");
}

}  // namespace tapsight
