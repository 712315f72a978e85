#pragma once

#include <string>
#include <vector>

#include "device/device.hpp"
#include "platforms/webdriver/remote_session.hpp"
#include "protocols/devtools/script_dialog.hpp"

namespace tapsight {

/// Asks the web agent in a session's page, and in each of its frames, and joins their answers into one tree.
class RemotePageReader {
 public:
  explicit RemotePageReader(RemoteSession& session) : m_session(session) {}

  /// Where the browser allows it, starts the agent before a page's own scripts, so that it sees the listeners they add.
  void preload_agent(const Cancel& cancel);

  /// Reads the page once it is idle, or at the deadline.
  Result<Reading> read(const ReadRequest& request, bool after_input, Instant deadline, const Cancel& cancel);

  /// Calls one of the agent's functions in the main frame.
  Result<Json> ask_agent(std::string_view function, const Json& argument, const Cancel& cancel);

  /// Asks the server whether a dialog is open, and updates `dialog`.
  Result<> find_dialog(const Cancel& cancel);

  std::vector<Report> take_reports() { return std::exchange(m_reports, {}); }

  // As of the last read.
  ScriptDialog& dialog() { return m_dialog; }
  const Rect& screen() const { return m_screen; }
  double zoom() const { return m_zoom; }

 private:
  struct ReadState;

  Result<W3cReply> call_agent(std::string_view function, const Json& argument, const Cancel& cancel);
  Result<> switch_to_newest_window(bool window_closed, const Cancel& cancel);
  Result<> leave_frames(const Cancel& cancel);
  Reading assemble(ReadState& state, const Json& answer);
  void add_nodes(ReadState& state, const Json& answer, int parent, int depth);
  void add_frame(ReadState& state, const Json& frame_element, int parent, int depth);

  RemoteSession& m_session;
  std::vector<std::string> m_windows;  ///< Oldest first.
  std::vector<Report> m_reports;
  ScriptDialog m_dialog;
  Rect m_screen{0, 0, 402, 874};  ///< A phone's size, for a dialog before the first read.
  double m_zoom = 1;
  bool m_may_be_in_frame = true;
};

}  // namespace tapsight
