#include "protocols/devtools/page_tools.hpp"

#include "base/base64.hpp"
#include "base/text.hpp"
#include "protocols/devtools/scripts/running_scripts.hpp"
#include "protocols/page_agent/page_setup.hpp"
#include "protocols/page_agent/wire_node.hpp"

namespace tapsight {
namespace {

/// An element's handle is its document's handle plus a number below this.
constexpr uint64_t k_handles_per_document = uint64_t{1} << 31U;

Result<Tab*> unblocked_tab(const PageTools& page) {
  Tab* tab = TRY(page.tabs.front(page.cancel));
  if (tab->dialog.is_open()) {
    return blocked_by_dialog("web dialog");
  }
  return tab->crashed ? crashed_page() : Result<Tab*>(tab);
}

CdpWait wait_until_blocked(const PageTools& page, const Tab& tab, Millis max_wait) {
  return {after(max_wait), &page.cancel, [&page, &tab] { return page.tabs.is_blocked(tab); }};
}

/// The frame that holds an element, and the handle or selector by which that frame's agent finds it.
Result<std::pair<FrameContext, Json>> locate_element(const PageTools& page, const Tab& tab,
                                                     const PageElement& element) {
  if (element.handle == 0) {
    return std::pair(FrameContext{tab.session}, Json{{"handle", 0}, {"css", element.css}});
  }
  for (const auto& [frame, context] : std::map(tab.contexts)) {
    const std::string name =
        as_text(evaluate_in(page.cdp, context, "__tapsight.documentName()", wait_until_blocked(page, tab, 2s)).value());
    if (const uint64_t local_handle = element.handle - document_handle(name); local_handle < k_handles_per_document) {
      return std::pair(context, Json{{"handle", local_handle}, {"css", ""}});
    }
  }
  return fail(Code::not_found, "that element is not in this page", "see which page is meant: tapsight web contexts");
}

/// Runs a tool of agents/web/tools.js on the element. `request` is JavaScript source for the tool's argument.
Result<Json> call_tool(const PageTools& page, std::string_view tool, const PageElement& element,
                       const std::string& request, bool changes_page, Millis max_wait) {
  Tab& tab = *TRY(unblocked_tab(page));
  const auto [context, query] = TRY(locate_element(page, tab, element));
  const ToolCall call{std::string(tool), query, request, changes_page};
  const auto run = [&, frame = context] {
    return call_with_scripts(page.cdp, tab, frame, call, wait_until_blocked(page, tab, max_wait));
  };
  // A tool that only reads is tried at once. Before a change, a page that hangs must fail with nothing sent.
  CdpReply reply = changes_page ? CdpReply() : run();
  if (changes_page || reply.value() == false) {
    TRY(page.reader.ask_agent("documentName", nullptr, page.cancel));  // Installs the agent if it is missing.
    reply = run();
  }
  // The tool has opened a dialog, or navigated away.
  if (changes_page &&
      (reply.status == CdpReply::Status::interrupted || reply.error.find("navigated") != std::string::npos ||
       reply.error.find("destroyed") != std::string::npos)) {
    return Json::object();
  }
  if (reply.status == CdpReply::Status::timed_out) {
    page.cdp.post(context.session, "Runtime.terminateExecution");
  }
  TRY(reply.check("run a script in the page", changes_page ? Sent::unknown : Sent::no));
  Json answer = parse_json(as_text(reply.value()));
  if (!answer.is_object()) {
    return fail(Code::device_unavailable, "the page's scripts broke the tool", "tapsight logs");
  }
  const std::string thrown = text_at(answer, "thrown");
  if (thrown.find("not a valid selector") != std::string::npos && tool != "script") {
    return fail(Code::usage, "that is not a CSS selector", "for example: .price");
  }
  if (!thrown.empty()) {
    return fail(Code::assertion_failed, "the script threw " + quote(cut(thrown, 400)),
                "fix the script, but first see what it changed: tapsight diff", changes_page ? Sent::yes : Sent::no);
  }
  if (const std::string refusal = text_at(answer, "refusal"); !refusal.empty()) {
    return fail(Code::not_found, "the target cannot be used: " + escape(refusal), "tapsight web query CSS");
  }
  return answer;
}

Result<> check_input_reply(const CdpReply& reply, std::string_view action) {
  if (reply.status == CdpReply::Status::interrupted) {
    return {};
  }
  return reply.check(action, reply.status == CdpReply::Status::refused ? Sent::no : Sent::unknown);
}

std::string hint_for_load_error(const std::string& error) {
  if (error.find("ERR_INVALID_AUTH_CREDENTIALS") != std::string::npos) {
    return "the server wants a login (HTTP 401): put USER:PASSWORD@ before the host in the address";
  }
  if (error.find("ERR_CERT_") != std::string::npos) {
    return "the browser does not trust the server's certificate: use its http:// address, or have this machine trust "
           "the certificate's authority, as mkcert -install does";
  }
  return "check the address, and that its server is running";
}

}  // namespace

Result<> PageTools::navigate(const std::string& address) const {
  const Tab& tab = *TRY(unblocked_tab(*this));
  const std::string url = page_address(address);
  // Bypass the cache for a development server, whose files change often and may have no Cache-Control header.
  cdp.post(tab.session, "Network.setCacheDisabled", {{"cacheDisabled", is_served_locally(url)}});
  const CdpReply reply = cdp.call(tab.session, "Page.navigate", {{"url", url}}, wait_until_blocked(*this, tab, 20s));
  std::string problem = reply.ok() ? text_at(reply.result, "errorText") : reply.error;
  if (reply.status == CdpReply::Status::timed_out) {
    problem = "no answer within 20 s";
  }
  if (!problem.empty() && !flag_at(reply.result, "isDownload")) {
    cdp.post(tab.session, "Page.stopLoading");
    return fail(Code::open_failed, fmt::format("could not open {}: {}", quote(cut(url, 200)), escape(problem)),
                hint_for_load_error(problem));
  }
  return reply.ok() || reply.status == CdpReply::Status::interrupted ? Result<>() : cdp_failure(reply, "open the page");
}

Result<> PageTools::step_history(int steps) const {
  const Tab& tab = *TRY(unblocked_tab(*this));
  if (steps == 0) {
    return check_input_reply(cdp.call(tab.session, "Page.reload", Json::object(), wait_until_blocked(*this, tab, 20s)),
                             "reload");
  }
  const CdpReply history = cdp.call(tab.session, "Page.getNavigationHistory");
  TRY(history.check("read the history"));
  const Json& entries = member(history.result, "entries");
  const int index = rounded(number_at(history.result, "currentIndex")) + steps;
  if (index < 0 || index >= std::ssize(entries) || text_at(entries[index], "url") == "about:blank") {
    return fail(Code::not_found,
                steps < 0 ? "there is no earlier page to go back to" : "there is no later page to go forward to",
                "use the app's own buttons: tapsight ui");
  }
  return check_input_reply(cdp.call(tab.session, "Page.navigateToHistoryEntry",
                                    {{"entryId", member(entries[index], "id")}}, wait_until_blocked(*this, tab, 5s)),
                           "go through the history");
}

Result<std::vector<TabInfo>> PageTools::list_tabs() const {
  const std::string front = TRY(tabs.front(cancel))->target;
  const CdpReply reply = cdp.call("", "Target.getTargets");
  TRY(reply.check("list the tabs"));
  std::map<std::string, TabInfo> open;
  for (const Json& info : member(reply.result, "targetInfos")) {
    if (const std::string target = text_at(info, "targetId"); text_at(info, "type") == "page") {
      open[target] = {target, text_at(info, "title"), text_at(info, "url"), target == front};
    }
  }
  std::ranges::copy(tabs.targets(), std::back_inserter(tab_order));
  std::ranges::transform(open, std::back_inserter(tab_order), [](const auto& tab) { return tab.first; });
  std::vector<TabInfo> listed;
  for (const std::string& target : std::exchange(tab_order, {})) {
    if (auto tab = open.extract(target)) {
      tab_order.push_back(target);
      listed.push_back(std::move(tab.mapped()));
    }
  }
  return listed;
}

Result<> PageTools::show_tab(const TabInfo& tab) const {
  tabs.bring_forward(tab.target);
  return check_input_reply(cdp.call("", "Target.activateTarget", {{"targetId", tab.target}}), "show the tab");
}

Result<> PageTools::open_tab(const std::string& address) const {
  // In our own browser, phone emulation must be set up before the page loads.
  const bool is_built_in = tabs.is_own_browser();
  const std::string url = is_built_in || address.empty() ? "about:blank" : page_address(address);
  TRY(check_input_reply(cdp.call("", "Target.createTarget", {{"url", url}}), "open a tab"));
  return is_built_in && !address.empty() ? navigate(address) : Result<>();
}

Result<> PageTools::close_tab(const TabInfo& tab) const {
  TRY(check_input_reply(cdp.call("", "Target.closeTarget", {{"targetId", tab.target}}), "close the tab"));
  const auto is_gone = [&] {
    return std::ranges::count(list_tabs().value_or(std::vector<TabInfo>()), tab.target, &TabInfo::target) == 0;
  };
  for (const Instant deadline = after(3s); !is_gone() && !passed(deadline);) {
    cdp.listen({after(20ms), &cancel});
  }
  return {};
}

Result<> PageTools::hover(Point point) const {
  const Tab& tab = *TRY(unblocked_tab(*this));
  const Json event = {{"type", "mouseMoved"}, {"x", point.x / tab.zoom}, {"y", point.y / tab.zoom}};
  return check_input_reply(cdp.call(tab.session, "Input.dispatchMouseEvent", event, wait_until_blocked(*this, tab, 5s)),
                           "move the mouse");
}

Result<ScriptDialog> PageTools::dialog() const {
  const ScriptDialog& open = TRY(tabs.front(cancel))->dialog;
  return open.is_open() ? Result<ScriptDialog>(open)
                        : fail(Code::not_found, "no alert, confirm or prompt is open",
                               "a page's own dialog is part of the screen: tapsight ui");
}

Result<> PageTools::answer_dialog(bool accept, const std::string& text) const {
  const CdpReply reply = cdp.call(TRY(tabs.front(cancel))->session, "Page.handleJavaScriptDialog",
                                  {{"accept", accept}, {"promptText", text}});
  return reply.check("answer the dialog", Sent::unknown);
}

Result<bool> PageTools::give_to_chooser(const Json& files, const std::function<Result<>()>& open) const {
  Tab* tab = TRY(unblocked_tab(*this));
  const std::string session = tab->session;
  tab->chooser = {};
  cdp.call(session, "Page.setInterceptFileChooserDialog", {{"enabled", true}});
  const Result<> opened = open();
  tab = TRY(unblocked_tab(*this));
  cdp.listen({after(opened ? 2s : 0s), &cancel, [&] { return tab->chooser.node != 0; }});
  // Give a phone its native chooser back. The built-in browser has no visible chooser, so it keeps intercepting.
  cdp.post(session, "Page.setInterceptFileChooserDialog", {{"enabled", tabs.is_own_browser()}});
  TRY(Result<>(opened));
  const FileChooser chooser = std::exchange(tab->chooser, {});
  if (chooser.node == 0) {
    return false;
  }
  const CdpReply input = cdp.call(chooser.session, "DOM.resolveNode", {{"backendNodeId", chooser.node}});
  const CdpReply delivery =
      cdp.call(chooser.session, "Runtime.callFunctionOn",
               {{"objectId", text_at(member(input.result, "object"), "objectId")},
                {"functionDeclaration", "function (files) { return __tapsight.giveFiles(this, files) }"},
                {"arguments", Json::array({{{"value", files}}})},
                {"returnByValue", true}},
               wait_until_blocked(*this, *tab, 10s));
  TRY(check_input_reply(delivery, "give the files to the page"));
  if (const std::string refusal = text_at(delivery.value(), "refusal"); !refusal.empty()) {
    return fail(Code::not_found, "the chooser cannot be used: " + escape(refusal), "give it one file");
  }
  return true;
}

Result<Json> PageTools::run_tool(std::string_view tool, const PageElement& element, const Json& request,
                                 bool changes_page, Millis max_wait) const {
  return call_tool(*this, tool, element, json_line(request), changes_page, max_wait);
}

Result<std::string> PageTools::run_script(const std::string& script, const PageElement& element,
                                          Millis max_wait) const {
  const Tab& tab = *TRY(unblocked_tab(*this));
  std::string syntax_error;
  const std::string expression = script.substr(0, script.find_last_not_of("; \t\r\n") + 1);
  for (const std::string& body : {fmt::format("return ({}\n)", expression), script + "\n"}) {
    const std::string function = fmt::format("(async function (element) {{ {} }})", body);
    const CdpReply compiled = cdp.call(tab.session, "Runtime.compileScript",
                                       {{"expression", function}, {"sourceURL", ""}, {"persistScript", false}},
                                       wait_until_blocked(*this, tab, 5s));
    TRY(compiled.check("reach the page"));
    if (!compiled.result.contains("exceptionDetails")) {
      return text_at(TRY(call_tool(*this, "script", element, "{run: " + function + "}", true, max_wait)), "json");
    }
    syntax_error = text_at(member(compiled.result["exceptionDetails"], "exception"), "description");
  }
  return fail(Code::usage, "the script does not parse: " + quote(cut(syntax_error, 200)),
              "give an expression, or statements with a return");
}

Result<std::vector<PageRequest>> WebContentAccess::requests(const Cancel& cancel) {
  const PageTools page = TRY(page_tools(cancel));
  page.cdp.listen({.deadline = Clock::now()});
  return std::vector(page.requests.all().begin(), page.requests.all().end());
}

Result<NetworkAccess::Bodies> WebContentAccess::bodies_of(const PageRequest& request, const Cancel& cancel) {
  const PageTools page = TRY(last_page_tools(cancel));
  const auto fetch = [&](const char* method, const char* key) -> std::optional<std::string> {
    const CdpReply reply = page.cdp.call(request.session, method, {{"requestId", request.id}}, {.cancel = &cancel});
    if (!reply.ok()) {
      return std::nullopt;
    }
    return flag_at(reply.result, "base64Encoded") ? from_base64(text_at(reply.result, key))
                                                  : text_at(reply.result, key);
  };
  return Bodies{fetch("Network.getRequestPostData", "postData"), fetch("Network.getResponseBody", "body")};
}

Result<std::vector<Mock>> WebContentAccess::edit_mocks(const MockEdit& edit, const Cancel& cancel) {
  const PageTools page = TRY(page_tools(cancel));
  TRY(page.tabs.front(cancel));
  std::vector<Mock> mocks = page.tabs.mocks().all();
  if (edit(mocks)) {
    page.tabs.set_mocks(mocks);
  }
  return mocks;
}

}  // namespace tapsight
