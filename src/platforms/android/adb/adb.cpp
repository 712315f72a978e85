#include "platforms/android/adb/adb.hpp"

#include <ctime>

#include "base/text.hpp"

namespace tapsight {
namespace {

// The ids of the shell protocol's frames.
constexpr char k_shell_stdout = 1;
constexpr char k_shell_exit = 3;

constexpr size_t k_sync_chunk_bytes = size_t{64} << 10U;
constexpr size_t k_max_shell_output_bytes = size_t{128} << 20U;

/// How long to wait for an offline device. A device is briefly offline when it is plugged in or its adbd restarts.
constexpr Millis k_offline_timeout = 3s;

std::string little_endian(uint32_t value) {
  return {static_cast<char>(value), static_cast<char>(value >> 8U), static_cast<char>(value >> 16U),
          static_cast<char>(value >> 24U)};
}

uint32_t from_little_endian(std::string_view bytes) {
  uint32_t value = 0;
  for (size_t i = 0; i < 4; ++i) {
    value |= uint32_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  }
  return value;
}

std::string sync_frame(std::string_view id, std::string_view data) {
  return fmt::format("{}{}{}", id, little_endian(data.size()), data);
}

Failure transport_error(const std::string& serial, const Error& refusal) {
  const auto contains = [&](std::string_view words) { return refusal.message.find(words) != std::string::npos; };
  if (contains("not found")) {
    return fail(Code::no_device, fmt::format("{} is not attached", serial),
                "plug it in or start it; see tapsight devices");
  }
  if (contains("unauthorized") || contains("authorizing")) {
    return fail(Code::device_unavailable, fmt::format("{} is unauthorized", serial),
                "unlock it and allow USB debugging for this computer");
  }
  if (refusal.transient) {
    return fail(Code::device_unavailable, fmt::format("{} is offline", serial),
                "wait if it is starting; else plug it in again, or: adb reconnect offline");
  }
  return fail(
      Code::device_unavailable, fmt::format("cannot reach {}: {}", serial, cut(refusal.message, 300)),
      contains("permissions") ? "give your user the USB device: join plugdev, or add a udev rule" : "tapsight devices");
}

}  // namespace

std::string ShellOutput::summary() const {
  return quote(cut(normalize_space(out + " " + error), 300));
}

Result<ShellOutput> read_shell_output(AdbStream& stream, Instant deadline, const Cancel* cancel,
                                      const std::function<bool(const ShellOutput&)>& is_complete) {
  ShellOutput output;
  while (!is_complete(output)) {
    const std::string header = TRY(stream.read(5, deadline, cancel));
    const size_t size = from_little_endian(std::string_view(header).substr(1));
    if (size + output.out.size() + output.error.size() > k_max_shell_output_bytes) {
      return fail(Code::device_unavailable, "a command on the device printed more than 128 MB");
    }
    const std::string data = TRY(stream.read(size, deadline, cancel));
    if (header[0] == k_shell_exit) {
      output.status = static_cast<unsigned char>(data[0]);
      break;
    }
    if (header[0] == k_shell_stdout) {
      output.out += data;
    } else {
      output.error += data;
    }
  }
  return output;
}

Result<AdbStream> Adb::connect_to_device() const {
  const Instant deadline = after(k_offline_timeout);
  while (true) {
    AdbStream stream = TRY(m_server.connect());
    const Result<> selected = stream.request("host:transport:" + m_serial, after(5s));
    if (selected) {
      return stream;
    }
    if (!selected.error().transient || passed(deadline)) {
      return transport_error(m_serial, selected.error());
    }
    Cancel().wait_until(after(50ms));
  }
}

Result<AdbStream> Adb::open(std::string_view service) const {
  AdbStream stream = TRY(connect_to_device());
  Result<> opened = stream.request(service, after(10s));
  if (!opened && opened.error().code == Code::unsupported) {
    return AdbStream();
  }
  TRY(std::move(opened));
  return stream;
}

Result<ShellOutput> Adb::shell(std::string_view script, const ShellOptions& options) const {
  return shell_until(script, options, [](const ShellOutput&) { return false; });
}

Result<ShellOutput> Adb::shell_until(std::string_view script, const ShellOptions& options,
                                     const std::function<bool(const ShellOutput&)>& is_complete) const {
  AdbStream stream = TRY(connect_to_device());
  const Instant deadline = after(options.timeout);
  const auto run = [&]() -> Result<ShellOutput> {
    TRY(stream.request(fmt::format("shell,v2,raw:{}", script), deadline));
    return read_shell_output(stream, deadline, options.cancel, is_complete);
  };
  Result<ShellOutput> output = run();
  if (!output && options.has_effects && output.error().code != Code::usage) {
    return input_lost(output.error());
  }
  return output;
}

Result<> Adb::push(const std::string& path, const ByteSource& source) const {
  AdbStream stream = TRY(connect_to_device());
  TRY(stream.request("sync:", after(10s)));
  // Android 14 refuses to run code from a file that can be written.
  TRY(stream.write(sync_frame("SEND", fmt::format("{},{}", path, 0100444)), after(10s)));
  TRY(source([&](std::string_view bytes) -> Result<> {
    for (size_t at = 0; at < bytes.size(); at += k_sync_chunk_bytes) {
      TRY(stream.write(sync_frame("DATA", bytes.substr(at, k_sync_chunk_bytes)), after(30s)));
    }
    return {};
  }));
  const Instant deadline = after(60s);
  TRY(stream.write("DONE" + little_endian(std::time(nullptr)), deadline));
  const std::string answer = TRY(stream.read(8, deadline));
  if (!answer.starts_with("OKAY")) {
    const std::string cause = TRY(stream.read(std::min(from_little_endian(answer.substr(4)), 1024U), deadline));
    return fail(Code::unsupported, fmt::format("could not write {} on the device: {}", path, quote(cause)),
                "check its free space");
  }
  return stream.write(sync_frame("QUIT", ""), deadline);
}

}  // namespace tapsight
