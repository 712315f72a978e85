#include "protocols/devtools/remote_page.hpp"

namespace tapsight {

RemotePage::RemotePage(std::unique_ptr<WebSocket> socket, std::string target)
    : m_socket(std::move(socket)), m_cdp(*this), m_tabs(m_cdp, [](const std::string&) {}), m_reader(m_cdp, m_tabs) {
  m_tabs.follow(std::move(target));
  m_cdp.set_listener([this](const std::string& method, const Json& params, const std::string& session) {
    m_tabs.notice(method, params, session);
    m_console.notice(method, params);
    m_console.add_failed_request(m_requests.notice(method, params, session));
  });
}

Result<Reading> RemotePage::read(const ReadRequest& request, bool after_input, Instant deadline, const Cancel& cancel) {
  const Tab& tab = *TRY(m_tabs.front(cancel));
  const CdpReply reply = m_cdp.call(tab.session, "Runtime.evaluate", {{"expression", "document.visibilityState"}},
                                    {after(2s), &cancel, [&] { return m_tabs.is_blocked(tab); }});
  // A refusal means that the page is between two documents, which the reader waits out.
  if (reply.status != CdpReply::Status::refused && text_at(member(reply.result, "result"), "value") != "visible") {
    return fail(Code::device_unavailable, reply.ok() ? "its page is in the background" : "its page does not respond");
  }
  Reading reading = TRY(m_reader.read(request, after_input, deadline, {}, cancel));
  return tab.dialog.is_open() ? fail(Code::covered, "its page shows a dialog") : Result<Reading>(std::move(reading));
}

Result<PageInput> RemotePage::input(const Cancel& cancel) {
  Tab& tab = *TRY(m_tabs.front(cancel));
  return PageInput(m_cdp, m_tabs, tab, cancel);
}

std::vector<Report> RemotePage::take_reports() {
  m_cdp.listen({.deadline = Clock::now()});
  return m_console.take_reports(m_reader.take_reports());
}

}  // namespace tapsight
