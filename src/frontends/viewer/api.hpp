#pragma once

#include "screen/model/screen.hpp"
#include "verbs/spec/device_client.hpp"

namespace tapsight {

struct ViewerRequest {
  std::string device;  ///< The device that is chosen on the page; empty for the default.
  Json body;
  std::string search;  ///< The text in the page's search box.
};

struct ViewerDump {
  std::string file_name;
  Screen screen;
  Json faults;
};

/// The routes that the viewer's page calls.
struct ViewerApi {
  Host& host;
  const Cancel& cancel;
  std::string default_device;
  std::optional<ViewerDump> dump;  ///< Empty when a device is shown.

  Result<Reply> devices(const ViewerRequest& request) const;
  Result<Reply> snapshot(const ViewerRequest& request) const;
  Result<Reply> faults(const ViewerRequest& request) const;
  Result<Reply> conditions(const ViewerRequest& request) const;

  /// The steps around what was last done in the viewer, as a flow.
  Result<Reply> flow(const ViewerRequest& request) const;

  /// The daemon's latest commands. This never waits for the device.
  Result<Reply> timeline(const ViewerRequest& request) const;

  /// Runs the body's `verb` with its `words` and `options`, unless the agent is using the device.
  Result<Reply> act(const ViewerRequest& request) const;

  /// As `act`, for a tap on the body's `target`.
  Result<Reply> tap(const ViewerRequest& request) const;

 private:
  DeviceClient client_for(const ViewerRequest& request) const;
};

Result<ViewerDump> read_viewer_dump(const Path& file);

}  // namespace tapsight
