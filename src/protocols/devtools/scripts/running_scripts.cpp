#include "protocols/devtools/scripts/running_scripts.hpp"

#include <re2/re2.h>

#include "protocols/page_agent/page_setup.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_script_bytes = size_t{32} << 20U;
constexpr int k_max_script_rounds = 4;

/// By URL. A script that the browser no longer has, or that is too large, is empty.
Json script_texts(Cdp& cdp, Tab& tab, const std::string& session, const Json& urls, const CdpWait& wait) {
  // The debugger lists the scripts as it starts. It must not stop the page at a `debugger` statement.
  const int enabling = cdp.post(session, "Debugger.enable");
  cdp.post(session, "Debugger.setSkipAllPauses", {{"skip", true}});
  cdp.await(enabling, wait);
  const std::map<std::string, int> ids = std::exchange(tab.script_ids, {});
  Json texts = Json::object();
  for (const Json& url : urls) {
    std::string text;
    if (const auto id = ids.find(as_text(url)); id != ids.end()) {
      const Json script = {{"scriptId", std::to_string(id->second)}};
      text = text_at(cdp.call(session, "Debugger.getScriptSource", script, wait).result, "scriptSource");
    }
    texts[as_text(url)] = text.size() > k_max_script_bytes ? "" : std::move(text);
  }
  cdp.post(session, "Debugger.disable");
  return texts;
}

bool has_local_frame(const std::string& text) {
  static const RE2 frame(R"(\n\s*at .*?(https?://\S+):\d+:\d+)");
  std::string url;
  return RE2::PartialMatch(text, frame, &url) && is_served_locally(url);
}

}  // namespace

CdpReply evaluate_in(Cdp& cdp, const FrameContext& context, const std::string& expression, const CdpWait& wait,
                     bool as_user) {
  Json params = {{"expression", expression}, {"awaitPromise", true}, {"returnByValue", true}, {"userGesture", as_user}};
  if (context.id != 0) {
    params["contextId"] = context.id;
  }
  return cdp.call(context.session, "Runtime.evaluate", params, wait);
}

CdpReply call_with_scripts(Cdp& cdp, Tab& tab, const FrameContext& context, ToolCall call, const CdpWait& wait) {
  call.element["scripts"] = Json::object();
  for (int round = 1;; ++round) {
    const std::string script = fmt::format("globalThis.__tapsight ? __tapsight.useTool('{}', {}, {}) : false",
                                           call.tool, json_line(call.element), call.request);
    CdpReply reply = evaluate_in(cdp, context, script, wait, call.as_user);
    const std::string answer = as_text(reply.value());
    // A tool that changes the page is never run twice.
    if (call.as_user || round == k_max_script_rounds || !answer.starts_with(R"({"wantedScripts":)")) {
      return reply;
    }
    call.element["scripts"] =
        script_texts(cdp, tab, context.session, member(parse_json(answer), "wantedScripts"), wait);
  }
}

void follow_source_maps(Cdp& cdp, Tabs& tabs, std::vector<Report>& reports) {
  std::vector<std::string*> traces;
  Json texts = Json::array();
  for (auto report = reports.rbegin(); report != reports.rend() && report->kind != Report::Kind::new_page; ++report) {
    if (has_local_frame(report->text)) {
      traces.push_back(&report->text);
      texts.push_back(report->text);
    }
  }
  if (traces.empty() || tabs.page_sessions().empty()) {
    return;
  }
  const Cancel never;
  const Result<Tab*> front = tabs.front(never);
  if (!front) {
    return;
  }
  Tab& tab = **front;
  const CdpReply reply =
      call_with_scripts(cdp, tab, {tab.session}, {"mapStacks", Json::object(), json_line({{"texts", texts}})},
                        {.deadline = after(5s), .interrupt = [&] { return tab.navigating || tabs.is_blocked(tab); }});
  const Json mapped = member(parse_json(as_text(reply.value())), "texts");
  for (size_t i = 0; mapped.is_array() && mapped.size() == traces.size() && i < traces.size(); ++i) {
    *traces[i] = as_text(mapped[i]);
  }
}

}  // namespace tapsight
