#include "platforms/ios/simctl/screen_recording.hpp"

#include <fcntl.h>

#include <csignal>

namespace tapsight {

Result<> record_simulator(const Simctl& simctl, const Path& output, const Path& log_path,
                          const std::function<void()>& on_start, const std::function<bool()>& keep_recording) {
  const Fd log = open_file(log_path, O_WRONLY | O_CREAT | O_TRUNC);
  const pid_t recorder = TRY(spawn({{TRY(simctl.xcode().xcrun()), "simctl", "io", simctl.udid(), "recordVideo",
                                     "--codec", "h264", "--mask", "ignored", "--force", output},
                                    {-1, log.get(), log.get()},
                                    simctl.xcode().tool_environment()}));
  const auto read_log = [&] { return read_file(log_path, size_t{1} << 20U).value_or(""); };
  std::optional<int> status;
  bool started = false;
  for (const Instant deadline = after(30s); !status && !started && !passed(deadline);) {
    status = wait_for_exit(recorder, after(10ms));
    started = read_log().find("Recording started") != std::string::npos;
  }
  if (started) {
    on_start();
  }
  while (started && !status && keep_recording()) {
    status = wait_for_exit(recorder, after(20ms));
  }
  if (!status) {
    kill(recorder, SIGINT);  // Any other signal loses the file, and blocks recording until the next boot.
    status = wait_for_exit(recorder, after(100s));
  }
  return started && status == 0
             ? Result<>()
             : fail(Code::device_unavailable,
                    "simctl could not record: " + error_output_of({status.value_or(-1), read_log()}));
}

}  // namespace tapsight
