#include "platforms/android/adb/adb_server.hpp"

#include <re2/re2.h>

#include <charconv>

#include "base/net/tcp.hpp"
#include "base/net/unix_socket.hpp"
#include "base/os/install_command.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_adb_request_bytes = 0xffff;

Failure stream_error(Io io) {
  if (io == Io::cancelled) {
    return fail(Code::cancelled, "cancelled");
  }
  return fail(Code::device_unavailable,
              io == Io::timed_out ? "the device does not answer" : "the link to the device broke",
              "check the cable, then: tapsight devices");
}

}  // namespace

Result<std::string> AdbStream::read(size_t count, Instant deadline, const Cancel* cancel) {
  std::string bytes;
  const Io io = read_exactly(m_socket.get(), count, bytes, deadline, cancel);
  return io == Io::done ? Result<std::string>(std::move(bytes)) : stream_error(io);
}

Result<> AdbStream::write(std::string_view bytes, Instant deadline) {
  const Io io = write_all(m_socket.get(), bytes, deadline);
  return io == Io::done ? Result<>() : stream_error(io);
}

Result<std::string> AdbStream::read_length_prefixed(Instant deadline) {
  const std::string digits = TRY(read(4, deadline));
  size_t count = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), count, 16);
  return read(count, deadline);
}

Result<> AdbStream::request(std::string_view text, Instant deadline) {
  if (text.size() > k_max_adb_request_bytes) {
    return fail(Code::usage, "that is too long for adb to carry", "send less at a time");
  }
  TRY(write(fmt::format("{:04x}{}", text.size(), text), deadline));
  const std::string status = TRY(read(4, deadline));
  if (status == "OKAY") {
    return {};
  }
  // The protocol reports errors only as text, which is mapped to error codes here.
  const std::string message = status == "FAIL" ? escape(normalize_space(TRY(read_length_prefixed(deadline))))
                                               : "what answers is not an adb server";
  return as_transient(fail(message == "closed" ? Code::unsupported : Code::device_unavailable, message),
                      message.starts_with("device offline") || message.starts_with("device still"));
}

std::string AdbServer::address() const {
  if (std::string socket = variable("ADB_SERVER_SOCKET"); !socket.empty()) {
    return socket;
  }
  const std::string host = variable("ANDROID_ADB_SERVER_ADDRESS");
  const std::string port = variable("ANDROID_ADB_SERVER_PORT");
  const std::string prefix = host.empty() ? "tcp:" : "tcp:" + host + ":";
  return prefix + (port.empty() ? "5037" : port);
}

std::string sdk_folders(const Environment& environment, std::string_view subfolder) {
  const std::string home = value_in(environment, "HOME");
  std::vector<std::string> folders;
  for (const std::string& sdk : {value_in(environment, "ANDROID_HOME"), value_in(environment, "ANDROID_SDK_ROOT"),
                                 home + "/Android/Sdk", home + "/Library/Android/sdk"}) {
    if (!sdk.empty()) {
      folders.push_back(fmt::format("{}/{}", sdk, subfolder));
    }
  }
  return join(folders, ":");
}

Result<Path> AdbServer::program() const {
  const std::string configured = variable("TAPSIGHT_ADB");
  const std::string folders = variable("PATH") + ":" + sdk_folders(m_environment, "platform-tools");
  if (std::optional<Path> found = find_program(configured.empty() ? "adb" : configured, folders)) {
    return *found;
  }
  if (configured.empty()) {
    return fail(Code::no_device, "adb, which Android needs, is not installed", install_command(HelperProgram::adb));
  }
  return fail(Code::no_device, configured == "off" ? "TAPSIGHT_ADB is off" : "TAPSIGHT_ADB names no program",
              "for Android, set it to the path of adb, or unset it");
}

Result<Fd> AdbServer::open_socket() const {
  static const RE2 tcp(R"(tcp:(?:\[?(.+?)\]?:)?(\d{1,5}))");
  const std::string server_address = address();
  std::string host;
  std::string port;
  if (RE2::FullMatch(server_address, tcp, &host, &port)) {
    return connect_tcp(host.empty() ? "127.0.0.1" : host, port, after(3s));
  }
  if (server_address.starts_with("localfilesystem:")) {
    return connect_to(server_address.substr(server_address.find(':') + 1));
  }
  return fail(Code::usage, quote(server_address) + " is not an adb server's address",
              "set ADB_SERVER_SOCKET=tcp:HOST:PORT");
}

Result<AdbStream> AdbServer::connect() const {
  if (variable("TAPSIGHT_ADB") == "off") {
    return fail(Code::no_device, "Android is switched off", "unset TAPSIGHT_ADB");
  }
  Fd socket = TRY(open_socket());
  if (!socket && RE2::FullMatch(address(), R"(tcp:(localhost:|127\.0\.0\.1:)?\d+|localfilesystem:.*)")) {
    // Drop the host from the address, since adb refuses to start a server for an address that has one.
    std::string listen_address = address();
    RE2::Replace(&listen_address, "^tcp:.*:", "tcp:");
    wait_for_exit(TRY(spawn({{TRY(program()), "-L", listen_address, "start-server"}, {-1, -1, -1}})), after(20s));
    socket = TRY(open_socket());
  }
  if (!socket) {
    return fail(Code::device_unavailable, "no adb server listens at " + escape(address()),
                "see what it says: adb start-server");
  }
  return AdbStream(std::move(socket));
}

Result<std::string> AdbServer::ask(std::string_view request) const {
  AdbStream stream = TRY(connect());
  const Instant deadline = after(10s);
  TRY(stream.request(request, deadline));
  return stream.read_length_prefixed(deadline);
}

Result<std::vector<AdbDevice>> AdbServer::devices() const {
  return ask("host:devices-l").map(parse_device_list);
}

std::vector<AdbDevice> parse_device_list(std::string_view text) {
  // A serial may contain a space, when mDNS has added a suffix to make it unique.
  static const RE2 row(R"((.+?) +(device|offline|unauthorized|no permissions|[a-z]+)(?: .*?)?(?: model:(\S+).*)?)");
  std::vector<AdbDevice> devices;
  for (const std::string& line : split(text, '\n')) {
    if (AdbDevice device; !line.starts_with("(no serial number)") &&
                          RE2::FullMatch(line, row, &device.serial, &device.state, &device.model)) {
      std::ranges::replace(device.model, '_', ' ');
      devices.push_back(std::move(device));
    }
  }
  return devices;
}

}  // namespace tapsight
