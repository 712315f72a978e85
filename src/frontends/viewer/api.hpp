#pragma once

#include "verbs/spec/device_client.hpp"

namespace tapsight {

struct ViewerRequest {
  std::string device;  ///< The device that is chosen on the page; empty for the default.
  Json body;
};

/// The routes that the viewer's page calls.
struct ViewerApi {
  Host& host;
  const Cancel& cancel;
  std::string default_device;
  Json dump;  ///< The snapshot of a dump file, or null when a device is shown.

  Result<Reply> devices(const ViewerRequest& request) const;
  Result<Reply> snapshot(const ViewerRequest& request) const;
  Result<Reply> faults(const ViewerRequest& request) const;
  Result<Reply> conditions(const ViewerRequest& request) const;

  /// The daemon's latest commands. This never waits for the device.
  Result<Reply> timeline(const ViewerRequest& request) const;

  /// Runs the body's `verb` with its `words` and `options`, unless the agent is using the device.
  Result<Reply> act(const ViewerRequest& request) const;

  /// As `act`, for a tap on the body's `target`.
  Result<Reply> tap(const ViewerRequest& request) const;

 private:
  DeviceClient client_for(const ViewerRequest& request) const;
  Result<Reply> read(const Procedure<Nothing, Json>& procedure, const ViewerRequest& request) const;
};

/// A dump file as a snapshot for the page, with the dump's faults.
Result<Json> read_viewer_dump(const Path& file);

}  // namespace tapsight
