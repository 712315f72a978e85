#include "protocols/devtools/tabs.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tapsight {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FrameContext, session, id)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScriptDialog, kind, message, typed, serial)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tab, target, session, contexts, dialog, zoom, navigating, crashed, hung)

CdpReply Tabs::discover(const CdpWait& wait) {
  return m_cdp.call("", "Target.setDiscoverTargets", {{"discover", true}}, wait);
}

int Tabs::set_up_session(const std::string& session) {
  m_cdp.post(session, "Page.enable");
  m_cdp.post(session, "Runtime.enable");
  m_cdp.post(session, "Log.enable");
  m_cdp.post(session, "Network.enable", network_options());
  if (is_own_browser()) {
    m_cdp.post(session, "Page.setInterceptFileChooserDialog", {{"enabled", true}});
  }
  if (!m_mocks.all().empty()) {
    m_mocks.post_patterns(m_cdp, session);
  }
  m_cdp.post(session, "Target.setAutoAttach",
             {{"autoAttach", true}, {"waitForDebuggerOnStart", true}, {"flatten", true}});
  const int script_call_id = m_cdp.post(session, "Page.addScriptToEvaluateOnNewDocument",
                                        {{"source", agent_script()}, {"runImmediately", true}});
  m_cdp.post(session, "Runtime.runIfWaitingForDebugger");
  return script_call_id;
}

Result<Tab*> Tabs::front(const Cancel& cancel) {
  m_cdp.listen({.deadline = Clock::now()});
  const bool front_was_closed = !m_tabs.empty() && m_tabs.back().target.empty();
  std::erase_if(m_tabs, [](const Tab& tab) { return tab.target.empty(); });
  if (m_tabs.empty()) {
    const auto appeared = [&] { return !m_tabs.empty(); };
    if (m_cdp.listen({.deadline = after(front_was_closed ? 0s : 10s), .cancel = &cancel, .interrupt = appeared}) !=
        CdpReply::Status::interrupted) {
      return replace(cancel);
    }
  }
  Tab& tab = m_tabs[front_index()];
  if (tab.session.empty()) {
    const CdpReply attached = m_cdp.call("", "Target.attachToTarget", {{"targetId", tab.target}, {"flatten", true}});
    TRY(attached.check("attach to the page"));
    tab.session = text_at(attached.result, "sessionId");
    m_cdp.post(tab.session, "Inspector.enable");
    if (m_prepare) {
      m_prepare(tab.session);
    }
    m_cdp.await(set_up_session(tab.session), {.cancel = &cancel, .interrupt = [&] { return is_blocked(tab); }});
  } else if (front_was_closed) {
    m_cdp.call("", "Target.activateTarget", {{"targetId", tab.target}});
  }
  return &tab;
}

Result<Tab*> Tabs::replace(const Cancel& cancel) {
  const CdpReply created = m_cdp.call("", "Target.createTarget", {{"url", "about:blank"}});
  TRY(created.check("open a page"));
  const std::string target = text_at(created.result, "targetId");
  for (const Tab& tab : m_tabs) {
    if (tab.target != target) {
      m_cdp.post("", "Target.closeTarget", {{"targetId", tab.target}});
    }
  }
  m_tabs.assign(1, Tab{.target = target});
  m_frame_sessions.clear();
  return front(cancel);
}

bool Tabs::is_blocked(const Tab& tab) const {
  return tab.dialog.is_open() || tab.crashed || tab.target.empty() || &tab != &m_tabs[front_index()];
}

/// A tab with a dialog counts as in front, since the dialog also stops other tabs in its process, such as its opener.
size_t Tabs::front_index() const {
  const auto with_dialog =
      std::ranges::find_if(m_tabs, [](const Tab& tab) { return tab.dialog.is_open() && !tab.target.empty(); });
  return with_dialog == m_tabs.end() ? m_tabs.size() - 1 : static_cast<size_t>(with_dialog - m_tabs.begin());
}

std::vector<std::string> Tabs::targets() const {
  std::vector<std::string> targets;
  std::ranges::transform(m_tabs, std::back_inserter(targets), &Tab::target);
  return targets;
}

std::vector<std::string> Tabs::page_sessions() const {
  std::vector<std::string> sessions;
  for (const Tab& tab : m_tabs) {
    if (!tab.session.empty() && !tab.target.empty() && !tab.crashed && !tab.hung && !shows_dialog()) {
      sessions.push_back(tab.session);
    }
  }
  return sessions;
}

void Tabs::set_mocks(std::vector<Mock> mocks) {
  m_mocks.replace(std::move(mocks));
  for (const auto& [frame, page] : m_frame_sessions) {
    m_mocks.post_patterns(m_cdp, frame);
  }
  for (const Tab& tab : std::deque(m_tabs)) {
    if (!tab.session.empty() && !tab.target.empty()) {
      m_cdp.await(m_mocks.post_patterns(m_cdp, tab.session), {.deadline = after(tab.dialog.is_open() ? 0s : 2s)});
    }
  }
}

void Tabs::bring_forward(const std::string& target) {
  std::stable_partition(m_tabs.begin(), m_tabs.end(), [&](const Tab& tab) { return tab.target != target; });
}

Tab* Tabs::owner_of(const std::string& session) {
  const auto frame = m_frame_sessions.find(session);
  const auto tab = std::ranges::find(m_tabs, frame == m_frame_sessions.end() ? session : frame->second, &Tab::session);
  return session.empty() || tab == m_tabs.end() ? nullptr : &*tab;
}

void Tabs::on_target_event(const std::string& method, const Json& params, const std::string& session) {
  const Json& info = member(params, "targetInfo");
  const std::string target = info.is_null() ? text_at(params, "targetId") : text_at(info, "targetId");
  const auto tab = std::ranges::find(m_tabs, target, &Tab::target);
  if (method == "Target.targetCreated" && text_at(info, "type") == "page" && tab == m_tabs.end()) {
    m_tabs.push_back({.target = target});
  } else if (method == "Target.targetDestroyed" && tab != m_tabs.end()) {
    tab->target.clear();
  } else if (method == "Target.attachedToTarget" && !session.empty()) {
    const std::string child = text_at(params, "sessionId");
    const Tab* owner = owner_of(session);
    if (owner != nullptr && text_at(info, "type") == "iframe") {
      m_frame_sessions[child] = owner->session;
      set_up_session(child);
    } else {
      m_cdp.post(child, "Runtime.runIfWaitingForDebugger");
    }
  } else if (method == "Target.detachedFromTarget") {
    m_frame_sessions.erase(text_at(params, "sessionId"));
  }
}

void Tabs::on_event(const std::string& method, const Json& params, const std::string& session) {
  if (method.starts_with("Target.")) {
    on_target_event(method, params, session);
  }
  if (method == "Fetch.requestPaused" && (!session.empty() || !is_own_browser())) {
    m_mocks.answer(m_cdp, params, session);
  }
  if (method == "Inspector.targetReloadedAfterCrash") {  // A service worker waits again each time that it starts.
    m_cdp.post(session, "Runtime.runIfWaitingForDebugger");
  }
  Tab* tab = owner_of(session);
  if (tab == nullptr) {
    return;
  }
  const bool main_frame =
      text_at(params, "frameId") == tab->target || text_at(member(params, "frame"), "id") == tab->target;
  if (method == "Runtime.executionContextCreated") {
    const Json& context = member(params, "context");
    if (const Json& aux_data = member(context, "auxData"); flag_at(aux_data, "isDefault")) {
      tab->contexts[text_at(aux_data, "frameId")] = {session, rounded(number_at(context, "id"))};
    }
  } else if (method == "Runtime.executionContextDestroyed" || method == "Runtime.executionContextsCleared") {
    const Json& id = member(params, "executionContextId");
    std::erase_if(tab->contexts, [&](const auto& frame) {
      return frame.second.session == session && (id.is_null() || id == frame.second.id);
    });
  } else if (main_frame && method == "Page.frameStartedLoading") {
    tab->navigating = true;
  } else if (main_frame && (method == "Page.frameNavigated" || method == "Page.navigatedWithinDocument" ||
                            method == "Page.frameStoppedLoading")) {
    tab->navigating = false;
  } else if (method == "Page.frameRequestedNavigation" && !main_frame &&
             member(params, "disposition") == "currentTab" && member(params, "reason") != "initialFrameNavigation" &&
             text_at(params, "url").starts_with("http")) {
    tab->pending_loads.insert(text_at(params, "frameId"));
  } else if (method == "Page.frameStoppedLoading" || method == "Page.frameDetached" ||
             method == "Page.navigatedWithinDocument") {
    tab->finished_loads += static_cast<int>(tab->pending_loads.erase(text_at(params, "frameId")));
  } else if (method == "Network.requestWillBeSent" &&
             (member(params, "type") == "Script" || member(params, "type") == "Stylesheet") &&
             !text_at(params, "loaderId").empty()) {
    // A worker's script, which has no loader id, is left out because its end is reported in another session.
    tab->pending_loads.insert(text_at(params, "requestId"));
  } else if (method == "Network.loadingFinished" || method == "Network.loadingFailed") {
    tab->finished_loads += static_cast<int>(tab->pending_loads.erase(text_at(params, "requestId")));
  } else if (method == "Debugger.scriptParsed") {
    // A script from `eval` may have no URL. It then goes by its map's, without the query.
    const std::string url = text_at(params, "url");
    int& newest = tab->script_ids[url.empty() ? split(text_at(params, "sourceMapURL"), '?')[0] : url];
    newest = std::max(newest, rounded(parse_number(text_at(params, "scriptId")).value_or(0)));
  } else if (method == "Page.javascriptDialogOpening") {
    tab->dialog = {text_at(params, "type"), text_at(params, "message"), text_at(params, "defaultPrompt"),
                   tab->dialog.serial + 1};
  } else if (method == "Page.fileChooserOpened") {
    tab->chooser = {session, rounded(number_at(params, "backendNodeId"))};
  } else if (method == "Page.javascriptDialogClosed") {
    tab->dialog.kind.clear();
  } else if (method == "Inspector.targetCrashed" && session == tab->session) {
    tab->crashed = true;
  }
}

Json Tabs::save() const {
  return {{"tabs", m_tabs}, {"frames", m_frame_sessions}};
}

bool Tabs::restore(const Json& saved) {
  return read_member(saved, "tabs", m_tabs) && read_member(saved, "frames", m_frame_sessions);
}

}  // namespace tapsight
