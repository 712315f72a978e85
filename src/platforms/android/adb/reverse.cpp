#include "platforms/android/adb/reverse.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {

std::vector<int> local_ports(const std::string& link) {
  static const RE2 address(
      R"((?i)(?:^|=)[a-z][\w+.-]*://(?:[^/@]*@)?(?:localhost|127\.0\.0\.1):(\d{1,5})(?:[/?#&]|$))");
  const std::string decoded = percent_decoded(link);
  std::vector<int> ports;
  int port = 0;
  for (re2::StringPiece rest(decoded); RE2::FindAndConsume(&rest, address, &port);) {
    if (port > 0 && port <= 65535 && std::ranges::count(ports, port) == 0) {
      ports.push_back(port);
    }
  }
  return ports;
}

Result<std::vector<std::string>> reverse_local_ports(const Adb& adb, const std::string& link) {
  std::vector<std::string> notes;
  for (const int port : local_ports(link)) {
    AdbStream stream = TRY(adb.open(fmt::format("reverse:forward:norebind:tcp:{0};tcp:{0}", port)));
    const Instant deadline = after(5s);
    const std::string status = stream.socket() ? stream.read(4, deadline).value_or("") : "";
    const std::string cause = status == "FAIL" ? stream.read_length_prefixed(deadline).value_or("") : "it was refused";
    if (status == "OKAY") {
      notes.push_back(
          fmt::format("port {0} on the device now leads to this machine; to undo: adb reverse --remove tcp:{0}", port));
    } else if (cause.find("cannot rebind") == std::string::npos) {
      notes.push_back(fmt::format("adb reverse failed for port {}: {}", port, cut(cause, 100)));
    }
  }
  return notes;
}

}  // namespace tapsight
