#include "protocols/webview/remote_page.hpp"

namespace tapsight {

RemotePage::RemotePage(std::unique_ptr<CdpLink> link, std::string target)
    : m_link(std::move(link)), m_connection(*m_link) {
  m_connection.tabs.follow(std::move(target));
}

Result<Reading> RemotePage::read(const ReadRequest& request, bool after_input, Instant deadline, const Cancel& cancel) {
  const Tab& tab = *TRY(m_connection.tabs.front(cancel));
  const CdpReply reply =
      m_connection.cdp.call(tab.session, "Runtime.evaluate", {{"expression", "document.visibilityState"}},
                            {after(2s), &cancel, [&] { return m_connection.tabs.is_blocked(tab); }});
  // The browser refuses the call while the page navigates. That is no error, since the reader waits for the new page.
  if (reply.status != CdpReply::Status::refused && reply.value() != "visible") {
    return fail(Code::device_unavailable, reply.ok() ? "its page is in the background" : "its page does not respond");
  }
  Reading reading = TRY(m_connection.reader.read(request, after_input, deadline, {}, cancel));
  return tab.dialog.is_open() ? fail(Code::covered, "its page shows a dialog") : Result<Reading>(std::move(reading));
}

Result<PageInput> RemotePage::input(const Cancel& cancel) {
  Tab& tab = *TRY(m_connection.tabs.front(cancel));
  return PageInput(m_connection.cdp, m_connection.tabs, tab, cancel);
}

std::vector<Report> RemotePage::take_reports() {
  m_connection.cdp.listen({.deadline = Clock::now()});
  return m_connection.take_reports();
}

}  // namespace tapsight
