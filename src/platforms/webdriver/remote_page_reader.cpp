#include "platforms/webdriver/remote_page_reader.hpp"

#include "base/text.hpp"
#include "protocols/page_agent/agent_answer.hpp"
#include "protocols/page_agent/agent_script.hpp"

namespace tapsight {
namespace {

/// How long past the deadline a page that is being replaced may take to give its tree.
constexpr Millis k_remote_read_extra_time = 3s;
/// This stays below the 30 s after which servers stop a script.
constexpr Millis k_max_script_wait = 25s;

/// Calls the agent. The result is null if a dialog interrupts the script.
constexpr std::string_view k_agent_call = R"(
const [name, argument, done] = arguments;
if (!window.__tapsight) done({ absent: true });
else new Promise((resolve) => resolve(window.__tapsight[name](argument)))
  .then((result) => done({ result }), (fault) => done({ thrown: String(fault) }));)";

Json parse_agent_answer(const W3cReply& reply) {
  return parse_json(text_at(reply.value, "result"));
}

}  // namespace

/// One read of a page and its frames.
struct RemotePageReader::ReadState {
  Json request;
  Instant deadline;
  const Cancel& cancel;
  Reading reading;
};

void RemotePageReader::preload_agent(const Cancel& cancel) {
  if (const std::string& devtools = m_session.info().devtools; !devtools.empty()) {
    std::ignore = m_session.attempt(
        devtools, {{"cmd", "Page.addScriptToEvaluateOnNewDocument"}, {"params", {{"source", agent_script()}}}}, cancel);
  }
}

Result<W3cReply> RemotePageReader::call_agent(std::string_view function, const Json& argument, const Cancel& cancel) {
  Json body = {{"script", k_agent_call}, {"args", Json::array({function, argument})}};
  Result<W3cReply> reply = m_session.attempt("/execute/async", body, cancel);
  if (reply && flag_at(reply->value, "absent")) {
    body["script"] = fmt::format("{};{}", agent_script(), k_agent_call);
    reply = m_session.attempt("/execute/async", body, cancel);
  }
  return reply;
}

Result<Json> RemotePageReader::ask_agent(std::string_view function, const Json& argument, const Cancel& cancel) {
  TRY(leave_frames(cancel));
  const Json answer = TRY(m_session.value_of(call_agent(function, argument, cancel)));
  if (answer.contains("thrown")) {
    return fail(Code::app_crashed, "the page threw " + quote(cut(text_at(answer, "thrown"), 300)), "tapsight ui");
  }
  return member(answer, "result");
}

Result<> RemotePageReader::find_dialog(const Cancel& cancel) {
  const W3cReply text = TRY(m_session.attempt("/alert/text", nullptr, cancel));
  const std::string message = as_text(text.value);
  if (!text.error.empty()) {
    m_dialog.kind.clear();
  } else if (!m_dialog.is_open() || m_dialog.message != message) {
    // WebDriver does not report a dialog's kind, so try to set its text, which only a prompt allows.
    const bool prompt = TRY(m_session.attempt("/alert/text", {{"text", ""}}, cancel)).error.empty();
    m_dialog = {.kind = prompt ? "prompt" : "confirm", .message = message, .serial = m_dialog.serial + 1};
  }
  return {};
}

// The newest window counts as in front. WebDriver lists windows in any order, so `m_windows` tracks their age.
Result<> RemotePageReader::switch_to_newest_window(bool window_closed, const Cancel& cancel) {
  const Json handles = TRY(m_session.attempt("/window/handles", nullptr, cancel)).value;
  const std::string front = m_windows.empty() ? "" : m_windows.back();
  std::erase_if(m_windows, [&](const std::string& handle) {
    return std::find(handles.begin(), handles.end(), handle) == handles.end();
  });
  bool is_new = false;
  for (const Json& handle : handles.is_array() ? handles : Json::array()) {
    if (handle.is_string() && std::ranges::count(m_windows, handle.get<std::string>()) == 0) {
      m_windows.push_back(handle.get<std::string>());
      is_new = true;
    }
  }
  const bool is_initial_window = front.empty() && m_windows.size() == 1;
  if (!m_windows.empty() && (window_closed || (m_windows.back() != front && !is_initial_window))) {
    TRY(m_session.attempt("/window", {{"handle", m_windows.back()}}, cancel));
    if (is_new) {
      preload_agent(cancel);
    }
  }
  return {};
}

Result<> RemotePageReader::leave_frames(const Cancel& cancel) {
  if (m_may_be_in_frame) {
    m_may_be_in_frame = !TRY(m_session.attempt("/frame", {{"id", nullptr}}, cancel)).error.empty();
  }
  return {};
}

// A frame that cannot be read stays an empty WebView, which the outline calls opaque.
void RemotePageReader::add_frame(ReadState& state, const Json& frame_element, int parent, int depth) {
  const Json lookup = {{"script", "return window.__tapsight.frameElement(arguments[0])"},
                       {"args", Json::array({member(frame_element, "handle")})}};
  const Json element =
      m_may_be_in_frame ? Json() : m_session.ask("/execute/sync", lookup, state.cancel).value_or(Json());
  if (!element.is_object()) {
    return;
  }
  if (const Result<W3cReply> entered = m_session.attempt("/frame", {{"id", element}}, state.cancel);
      !entered || !entered->error.empty()) {
    m_may_be_in_frame = !entered;
    return;
  }
  const Json request = frame_request(state.request, frame_element, state.reading.tree.nodes[parent], state.deadline);
  if (const Result<W3cReply> reply = call_agent("read", request, state.cancel)) {
    add_nodes(state, parse_agent_answer(*reply), parent, depth + 1);
  }
  m_may_be_in_frame = !m_session.ask("/frame/parent", Json::object(), state.cancel) || m_may_be_in_frame;
}

void RemotePageReader::add_nodes(ReadState& state, const Json& answer, int parent, int depth) {
  add_answer(state.reading, m_reports, state.request, answer, parent, depth,
             [&](const Json& frame_element, int index) { add_frame(state, frame_element, index, depth); });
}

Reading RemotePageReader::assemble(ReadState& state, const Json& answer) {
  state.reading = begin_reading(answer);
  m_screen = state.reading.tree.screen;
  m_zoom = std::max(0.01, number_at(answer, "scale", 1));
  m_dialog.kind.clear();
  add_nodes(state, answer, -1, 0);
  state.reading.tree.finish();
  return std::move(state.reading);
}

Result<Reading> RemotePageReader::read(const ReadRequest& request, bool after_input, Instant deadline,
                                       const Cancel& cancel) {
  const Instant hard_deadline = deadline + k_remote_read_extra_time;
  for (int tries = 1;; ++tries) {
    if (m_windows.empty()) {
      TRY(switch_to_newest_window(false, cancel));
    }
    TRY(leave_frames(cancel));
    const Instant until = std::min(deadline, after(k_max_script_wait));
    ReadState state{agent_request(request, after_input, until), until, cancel};
    W3cReply reply = TRY(call_agent("read", state.request, cancel));
    const Json answer = parse_agent_answer(reply);
    if (flag_at(answer, "badSelector")) {
      return bad_selector(request);
    }
    if (reply.value.contains("thrown")) {
      return page_reader_failed(quote(cut(text_at(reply.value, "thrown"), 300)));
    }
    const std::vector<std::string> windows = m_windows;
    if (after_input || !answer.is_object()) {
      TRY(switch_to_newest_window(reply.error == "no such window", cancel));
    }
    if (answer.is_object() && (windows == m_windows || passed(hard_deadline))) {
      return assemble(state, answer);
    }
    TRY(find_dialog(cancel));
    if (m_dialog.is_open()) {
      return Reading{.tree = m_dialog.tree(m_screen)};
    }
    // Most often the document was unloaded during the call.
    if ((tries > 1 && passed(hard_deadline)) || !cancel.wait_until(after(50ms))) {
      TRY(m_session.value_of(std::move(reply)));
      return fail(Code::device_unavailable, "the page gives no answer", "tapsight screenshot");
    }
  }
}

}  // namespace tapsight
