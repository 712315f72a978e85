#include "protocols/devtools/page_reader.hpp"

#include "base/text.hpp"
#include "protocols/page_agent/agent_answer.hpp"

namespace tapsight {
namespace {

/// How long past the deadline a page may take to return its tree.
constexpr Millis k_read_extra_time = 5s;
constexpr Millis k_whole_read_extra_time = 15s;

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
struct PageReader::ReadState {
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
  // The argument is written as a JSON literal, so it cannot inject code.
  Json params = {{"expression", fmt::format("__tapsight.{}({})", function, json_line(argument))},
                 {"awaitPromise", true},
                 {"returnByValue", true},
                 {"silent", true}};
  params.update(options);
  if (context.id != 0) {
    params["contextId"] = context.id;
  }
  CdpReply reply = m_cdp.call(context.session, "Runtime.evaluate", params, wait);
  if (exception_text(reply).find("__tapsight is not defined") !=
      std::string::npos) {  // The agent is not installed yet.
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

void PageReader::add_frame(ReadState& state, const Json& frame_element, uint64_t handle, const FrameContext& context,
                           int parent, int depth) {
  if (!m_frame_ids.contains(handle)) {
    const CdpReply element =
        evaluate(context, "frameElement", member(frame_element, "handle"), {{"returnByValue", false}}, state.wait);
    const Json object = {{"objectId", text_at(member(element.result, "result"), "objectId")}};
    const CdpReply described = m_cdp.call(context.session, "DOM.describeNode", object, state.wait);
    m_cdp.post(context.session, "Runtime.releaseObject", object);
    const std::string frame = text_at(member(described.result, "node"), "frameId");
    if (frame.empty()) {
      return;
    }
    m_frame_ids[handle] = frame;
  }
  // A frame that cannot be read stays an empty WebView, which the outline calls opaque.
  for (int tries = 0; tries < 3; ++tries) {
    const auto loaded = [&] { return state.tab.contexts.contains(m_frame_ids[handle]); };
    m_cdp.listen(
        {.deadline = std::min(state.deadline, after(300ms)), .cancel = state.wait.cancel, .interrupt = loaded});
    if (!loaded()) {
      return;
    }
    const FrameContext frame_context = state.tab.contexts[m_frame_ids[handle]];
    const Json request = frame_request(state.request, frame_element, state.reading.tree.nodes[parent], state.deadline);
    const CdpReply reply =
        evaluate(frame_context, "read", request, Json::object(),
                 {std::max(state.deadline, Clock::now()) + (flag_at(request, "awaitPendingDraw") ? 2s : 1s),
                  state.wait.cancel, state.wait.interrupt});
    if (reply.status != CdpReply::Status::refused) {
      add_nodes(state, parsed_answer(reply), frame_context, parent, depth + 1);
      return;
    }
  }
}

void PageReader::add_nodes(ReadState& state, const Json& answer, const FrameContext& context, int parent, int depth) {
  add_answer(state.reading, m_reports, state.request, answer, parent, depth, [&](const Json& frame_element, int index) {
    add_frame(state, frame_element, state.reading.tree.nodes[index].handle, context, index, depth);
  });
}

Reading PageReader::assemble(ReadState& state, const Json& answer) {
  state.reading = begin_reading(answer);
  state.tab.zoom = number_at(answer, "scale", 1);
  if (m_frame_ids.size() > 1000) {
    m_frame_ids.clear();
  }
  add_nodes(state, answer, {state.tab.session}, -1, 0);
  state.reading.tree.finish();
  return std::move(state.reading);
}

Result<Reading> PageReader::read(const ReadRequest& request, bool after_input, Instant deadline, const Rect& screen,
                                 const Cancel& cancel) {
  using Status = CdpReply::Status;
  while (true) {
    Tab& tab = *TRY(m_tabs.front(cancel));
    // A large page takes seconds to lay out.
    const Instant hard_deadline =
        deadline + (request.whole || tab.unread ? k_whole_read_extra_time : k_read_extra_time);
    if (tab.crashed) {
      return crashed_page();
    }
    if (tab.dialog.is_open()) {
      return Reading{.tree = tab.dialog.tree(screen)};
    }
    ReadState state{tab,
                    agent_request(request, after_input, deadline),
                    {hard_deadline, &cancel, [&] { return m_tabs.is_blocked(tab); }},
                    deadline};
    state.request["secrets"] = true;
    const int finished_loads = tab.finished_loads;
    const CdpReply reply = evaluate({tab.session}, "read", state.request, Json::object(), state.wait);
    const Json answer = parsed_answer(reply);
    tab.hung = reply.status == Status::timed_out;
    if (flag_at(answer, "badSelector")) {
      return bad_selector(request);
    }
    const auto loading = [&] { return tab.navigating || (after_input && !tab.pending_loads.empty()); };
    const bool load_finished_meanwhile = after_input && tab.finished_loads != finished_loads;
    if (answer.is_object() && ((!loading() && !load_finished_meanwhile) || passed(deadline))) {
      Reading reading = assemble(state, answer);
      if (loading()) {
        reading.pending.push_back({Pending::Kind::loading, "the page is loading"});
      }
      tab.unread = false;
      tab.pending_loads.clear();  // Otherwise a load that never finishes would delay every read.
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
