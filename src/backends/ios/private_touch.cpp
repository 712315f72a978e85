#include "backends/ios/private_touch.hpp"

#include "backends/ios/private_child.hpp"
#include "backends/ios/private_simulator.hpp"
#include "base/process.hpp"

namespace tapsight {

Result<void> play_private_touch(const std::string& udid, const std::string& developer_folder, const TouchPath& path,
                                const Cancel& cancel) {
  const auto start = [](const std::vector<int>& descriptors) {
    return spawn({{own_executable().string(), std::string(k_private_touch_flag)}, descriptors});
  };
  const auto play = [&](const std::vector<private_touch::Contact>& contacts) {
    return private_touch::run_in_child({udid, developer_folder, contacts}, start, cancel);
  };
  Result<> outcome = private_touch::contacts_of(path).and_then(play);
  if (outcome || outcome.error().code == Code::cancelled) {
    return outcome;
  }
  const Error& error = outcome.error();
  return fail(error.sent == Sent::no ? error.code : Code::outcome_unknown,
              "the experimental two-finger route failed: " + error.message,
              "set TAPSIGHT_WDA_URL to a WebDriverAgent, which then plays such gestures", error.sent);
}

int serve_private_touch() {
  return private_touch::serve_job(
      [](const private_touch::Job& job) { return private_touch::open_digitizer(job.udid, job.developer_folder); });
}

}  // namespace tapsight
