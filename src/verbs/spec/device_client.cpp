#include "verbs/spec/device_client.hpp"

#include <sys/wait.h>

#include <mutex>
#include <shared_mutex>

namespace tapsight {
namespace {

void reap_children(int flags) {
  while (waitpid(-1, nullptr, WNOHANG | flags) > 0) {
  }
}

}  // namespace

Result<Arguments> DeviceClient::parse(std::vector<std::string> words) const {
  if (!m_device.empty()) {
    words.insert(words.begin(), {"--device", m_device});
  }
  return catch_exceptions([&] { return m_host->parse(words); });
}

Result<Reply> DeviceClient::run(Arguments command) const {
  if (!m_device.empty()) {
    command.options["--device"] = {m_device};
  }
  return execute([&] { return m_host->run_parsed(std::move(command)); });
}

Result<std::string> DeviceClient::device() const {
  return TRY(execute([&]() -> Result<Reply> { return Reply{TRY(chosen_device())}; })).text;
}

Result<std::string> DeviceClient::chosen_device() const {
  Arguments arguments;
  if (!m_device.empty()) {
    arguments.options["--device"] = {m_device};
  }
  return m_host->chosen_device(arguments);
}

Result<Reply> DeviceClient::execute(const std::function<Result<Reply>()>& work) const {
  if (cancel().raised()) {
    return fail(Code::cancelled, "cancelled");
  }
  static std::shared_mutex commands_mutex;
  std::shared_lock running(commands_mutex);
  Result<Reply> reply = catch_exceptions(work);
  running.unlock();
  // This process outlives the daemons that its commands start, which would stay as zombies. Another thread's command
  // may be waiting for a child's exit status, so other threads' children are reaped only while no command is running.
#ifdef __WNOTHREAD
  reap_children(__WNOTHREAD);
#endif
  if (const std::unique_lock idle(commands_mutex, std::try_to_lock); idle) {
    reap_children(0);
  }
  return reply;
}

}  // namespace tapsight
