#include "protocols/devtools/page_reader.hpp"

#include "base/text.hpp"
#include "protocols/page_agent/agent_answer.hpp"

namespace tapsight {
namespace {

/// How long past the deadline a page may take to return its tree.
constexpr Millis k_read_grace = 5s;
constexpr Millis k_whole_read_grace = 15s;

Json parsed_answer(const CdpReply& reply) {
  const Json& text = reply.value();
  return text.is_string() ? parse_json(text.get_ref<const std::string&>()) : Json();
}

std::string exception_text(const CdpReply& reply) {
  const Json& details = member(reply.result, "exceptionDetails");
  return details.is_null() ? "" : quote(cut(text_at(member(details, "exception"), "description"), 300));
}

}  // namespace

/// One read of a page and its frames.
struct PageReader::Pass {
  Tab& tab;
  Json request;
  CdpWait wait;
  Instant deadline;
  Reading reading;
};

Failure crashed_page() {
  return fail(Code::app_crashed, "the page has crashed", "load it again: tapsight open URL");
}

CdpReply PageReader::evaluate(const FrameContext& context, std::string_view function, const Json& argument,
                              const Json& options, const CdpWait& wait) {
  // JSON is a JavaScript literal, so the argument stays data.
  Json params = {{"expression", fmt::format("__tapsight.{}({})", function, json_line(argument))},
                 {"awaitPromise", true},
                 {"returnByValue", true},
                 {"silent", true}};
  params.update(options);
  if (context.id != 0) {
    params["contextId"] = context.id;
  }
  CdpReply reply = m_cdp.call(context.session, "Runtime.evaluate", params, wait);
  if (exception_text(reply).find("__tapsight is not defined") != std::string::npos) {  // No load installed the agent.
    params["expression"] = agent_script() + ";" + params["expression"].get<std::string>();
    reply = m_cdp.call(context.session, "Runtime.evaluate", params, wait);
  }
  return reply;
}

Result<Json> PageReader::ask_agent(std::string_view function, const Json& argument, const Cancel& cancel) {
  const Tab& tab = *TRY(m_tabs.front(cancel));
  if (tab.crashed) {
    return crashed_page();
  }
  const CdpReply reply =
      evaluate({tab.session}, function, argument, {{"userGesture", function == "copyText"}},
               {.deadline = after(5s), .cancel = &cancel, .interrupt = [&] { return m_tabs.is_blocked(tab); }});
  if (reply.status == CdpReply::Status::interrupted) {
    return blocked_by_dialog();
  }
  TRY(reply.check("reach the page"));
  if (const std::string thrown = exception_text(reply); !thrown.empty()) {
    return fail(Code::app_crashed, "the page threw " + thrown, "tapsight logs");
  }
  return reply.value();
}

void PageReader::add_frame(Pass& pass, const Json& owner, uint64_t handle, const FrameContext& context, int parent,
                           int depth) {
  if (!m_frame_ids.contains(handle)) {
    const CdpReply element =
        evaluate(context, "frameElement", member(owner, "handle"), {{"returnByValue", false}}, pass.wait);
    const Json object = {{"objectId", text_at(member(element.result, "result"), "objectId")}};
    const CdpReply described = m_cdp.call(context.session, "DOM.describeNode", object, pass.wait);
    m_cdp.post(context.session, "Runtime.releaseObject", object);
    const std::string frame = text_at(member(described.result, "node"), "frameId");
    if (frame.empty()) {
      return;
    }
    m_frame_ids[handle] = frame;
  }
  // A frame that cannot be read stays an empty WebView, which the outline calls opaque.
  for (int tries = 0; tries < 3; ++tries) {
    const auto loaded = [&] { return pass.tab.contexts.contains(m_frame_ids[handle]); };
    m_cdp.listen({.deadline = std::min(pass.deadline, after(300ms)), .cancel = pass.wait.cancel, .interrupt = loaded});
    if (!loaded()) {
      return;
    }
    const FrameContext inner = pass.tab.contexts[m_frame_ids[handle]];
    const Json request = frame_request(pass.request, owner, pass.reading.tree.nodes[parent], pass.deadline);
    const CdpReply reply =
        evaluate(inner, "read", request, Json::object(),
                 {std::max(pass.deadline, Clock::now()) + (flag_at(request, "awaitPendingDraw") ? 2s : 1s),
                  pass.wait.cancel, pass.wait.interrupt});
    if (reply.status != CdpReply::Status::refused) {
      add_nodes(pass, parsed_answer(reply), inner, parent, depth + 1);
      return;
    }
  }
}

void PageReader::add_nodes(Pass& pass, const Json& answer, const FrameContext& context, int parent, int depth) {
  add_answer(pass.reading, m_reports, pass.request, answer, parent, depth, [&](const Json& owner, int index) {
    add_frame(pass, owner, pass.reading.tree.nodes[index].handle, context, index, depth);
  });
}

Reading PageReader::assemble(Pass& pass, const Json& answer) {
  pass.reading = begin_reading(answer);
  pass.tab.zoom = number_at(answer, "scale", 1);
  if (m_frame_ids.size() > 1000) {
    m_frame_ids.clear();
  }
  add_nodes(pass, answer, {pass.tab.session}, -1, 0);
  pass.reading.tree.finish();
  return std::move(pass.reading);
}

Result<Reading> PageReader::read(const ReadRequest& request, bool after_input, Instant deadline, const Rect& screen,
                                 const Cancel& cancel) {
  using Status = CdpReply::Status;
  while (true) {
    Tab& tab = *TRY(m_tabs.front(cancel));
    // A large page takes seconds to lay out.
    const Instant hard_deadline = deadline + (request.whole || tab.unread ? k_whole_read_grace : k_read_grace);
    if (tab.crashed) {
      return crashed_page();
    }
    if (tab.dialog.is_open()) {
      return Reading{.tree = tab.dialog.tree(screen)};
    }
    Pass pass{tab,
              agent_request(request, after_input, deadline),
              {hard_deadline, &cancel, [&] { return m_tabs.is_blocked(tab); }},
              deadline};
    pass.request["secrets"] = true;
    const int finished_loads = tab.finished_loads;
    const CdpReply reply = evaluate({tab.session}, "read", pass.request, Json::object(), pass.wait);
    const Json answer = parsed_answer(reply);
    tab.hung = reply.status == Status::timed_out;
    if (flag_at(answer, "badSelector")) {
      return bad_selector(request);
    }
    const auto loading = [&] { return tab.navigating || (after_input && !tab.pending_loads.empty()); };
    const bool code_arrived = after_input && tab.finished_loads != finished_loads;
    if (answer.is_object() && ((!loading() && !code_arrived) || passed(deadline))) {
      Reading reading = assemble(pass, answer);
      if (loading()) {
        reading.pending.push_back({Pending::Kind::loading, "the page is loading"});
      }
      tab.unread = false;
      tab.pending_loads.clear();  // A hung request delays only one read.
      if (!m_tabs.is_blocked(tab)) {
        return reading;
      }
    } else if (tab.hung && tab.navigating) {
      return fail(Code::timeout, "the next page has not started to arrive", "check its server, then: tapsight ui");
    } else if (reply.ok() && !answer.is_object()) {
      return page_reader_failed(exception_text(reply));
    } else if (passed(hard_deadline) || reply.status == Status::timed_out || reply.status == Status::cancelled ||
               reply.status == Status::closed) {
      return cdp_failure(reply, "read the screen");
    }
    // The document was unloaded during the call, or is about to be.
    const auto arrived = [&] { return m_tabs.is_blocked(tab) || (reply.ok() && !loading()); };
    m_cdp.listen({reply.ok() ? deadline : after(10ms), &cancel, arrived});
  }
}

}  // namespace tapsight
