#pragma once

#include "protocols/devtools/tabs.hpp"

namespace tapsight {

/// Asks the agent in a page, and in each of its frames, and joins their answers into one tree.
class PageReader {
 public:
  PageReader(Cdp& cdp, Tabs& tabs) : m_cdp(cdp), m_tabs(tabs) {}

  /// Reads the page once it is idle, or at the deadline. `screen` is the size to assume if a dialog blocks the page.
  Result<Reading> read(const ReadRequest& request, bool after_input, Instant deadline, const Rect& screen,
                       const Cancel& cancel);

  /// The toasts and rewrites that reads have found since the last call.
  std::vector<Report> take_reports() { return std::exchange(m_reports, {}); }

  /// Calls one of the agent's functions in the page's main frame.
  Result<Json> ask_agent(std::string_view function, const Json& argument, const Cancel& cancel);

 private:
  struct ReadState;

  CdpReply evaluate(const FrameContext& context, std::string_view function, const Json& argument, const Json& options,
                    const CdpWait& wait);
  void add_nodes(ReadState& state, const Json& answer, const FrameContext& context, int parent, int depth);
  void add_frame(ReadState& state, const Json& frame_element, uint64_t handle, const FrameContext& context, int parent,
                 int depth);
  Reading assemble(ReadState& state, const Json& answer);

  Cdp& m_cdp;
  Tabs& m_tabs;
  std::map<uint64_t, std::string> m_frame_ids;  ///< By the handle of the frame's element.
  std::vector<Report> m_reports;
};

Failure crashed_page();

}  // namespace tapsight
