#include "frontends/viewer/api.hpp"

#include "base/base64.hpp"
#include "base/text.hpp"
#include "daemon/client.hpp"
#include "device/conditions.hpp"
#include "dumps/dump.hpp"
#include "engine/inspect/inspection.hpp"
#include "engine/locate/locate.hpp"
#include "flows/history.hpp"
#include "picture/codecs.hpp"
#include "screen/query/durable.hpp"
#include "screen/query/match.hpp"
#include "screen/render/outline.hpp"
#include "screen/render/screen_json.hpp"

namespace tapsight {
namespace {

/// The viewer is a caller of its own, so that its reads do not move the agent's baseline.
constexpr const char* k_viewer_caller = "viewer";

/// How long a person's input may wait for the agent's command. After that the screen has probably changed.
constexpr Millis k_max_input_delay = 300ms;

constexpr size_t k_max_viewer_steps = 30;

/// Only this many entries get a durable target, since finding each takes time in proportion to the screen's size.
constexpr size_t k_max_durable_targets = 150;

constexpr size_t k_max_search_results = 500;

/// The entries in view or, if there is a search, those that `find` would list or that have the text in their line.
std::vector<const Entry*> viewer_entries(const Screen& screen, const std::string& search) {
  const std::string wanted = fold_case(search);
  const std::vector<const Entry*> found = wanted.empty() ? std::vector<const Entry*>() : search_entries(screen, search);
  const std::set<const Entry*> matches(found.begin(), found.end());
  std::vector<const Entry*> entries;
  for (const Entry& entry : screen.entries) {
    if (matches.contains(&entry) ||
        (screen.visible(entry) &&
         (wanted.empty() || fold_case(entry_line(screen, entry)).find(wanted) != std::string::npos))) {
      entries.push_back(&entry);
    }
  }
  return entries;
}

Json viewer_screen_json(const Screen& screen, const std::string& search, const std::set<std::string>& out_of_view) {
  std::vector<const Entry*> listed = viewer_entries(screen, search);
  const size_t count = listed.size();
  OutlineOptions options;
  if (!search.empty()) {
    options = {.all = true, .budget = 0};
    listed.resize(std::min(count, k_max_search_results));
  }
  Json entries = Json::array();
  for (const Entry* entry : listed) {
    DurableTarget target;
    if (entries.size() < k_max_durable_targets) {
      target = durable_target(screen, *entry, out_of_view);
      if (target.spelling.empty() && screen.visible(*entry)) {
        target.spelling = fmt::format("{},{}", rounded(entry->tap.x), rounded(entry->tap.y));
      }
    }
    entries.emplace_back(entry_json(screen, *entry))
        .update({{"line", entry_line(screen, *entry, options)},
                 {"box", screen.place(*entry).visible},
                 {"control", is_control(entry->role)},
                 {"target", target.spelling},
                 {"isRepeated", target.is_repeated}});
  }
  return {{"header", header_line(screen)},
          {"platform", screen.tree.conventions.platform},
          {"more", more_text(screen.more)},
          {"screen", screen.tree.screen},
          {"count", count},
          {"entries", std::move(entries)}};
}

/// The screen's entries in view, with the search's results in `found`.
Json viewer_snapshot(const Screen& screen, const std::string& search, const std::set<std::string>& out_of_view) {
  Json data = viewer_screen_json(screen, "", out_of_view);
  if (!normalize_space(search).empty()) {
    data["found"] = viewer_screen_json(screen, search, out_of_view);
  }
  return data;
}

Json with_fault_lines(Json faults) {
  for (Json& fault : faults) {
    fault["line"] = fault_line(fault);
  }
  return faults;
}

Result<Json> read_viewer_screen(Session& session, const std::string& search) {
  const bool is_whole = !search.empty();
  View view = TRY(session.look({.request = {.whole = is_whole}, .max_wait = 0ms}));
  session.memory().identities.assign_refs(view.screen, {});
  Json data = viewer_snapshot(view.screen, search,
                              is_whole ? std::set<std::string>() : names_repeated_out_of_view(session, view.screen));
  session.mark_shown(view);
  const std::deque<PastStep>& steps = session.memory().history.steps;
  data["steps"] = Json::array();
  for (auto step = steps.rbegin(); step != steps.rend() && data["steps"].size() < k_max_viewer_steps; ++step) {
    data["steps"].push_back({{"line", cut(step->line, 300)}, {"caveat", caveat_text(step->caveat)}});
  }
  data["png"] = to_base64(session.device().capture(false, session.cancel()).value_or(""));
  return data;
}

Result<Json> read_viewer_faults(Session& session, const Nothing& /*input*/) {
  const Json faults = TRY(inspect_screen(session, {.max_wait = 500ms})).faults;
  return Json{{"faults", with_fault_lines(faults)}};
}

Result<Json> read_viewer_conditions(Session& session, const Nothing& /*input*/) {
  Json values = Json::object();
  auto* device = dynamic_cast<StateControl*>(&session.device());
  for (size_t i = 0; device != nullptr && i < k_condition_names.size(); ++i) {
    if (const Result<ConditionState> state = device->read_condition(static_cast<Condition>(i), "", session.cancel())) {
      values[k_condition_names.at(i)] = state->value;
    }
  }
  return Json{{"conditions", values}};
}

/// Everyone's steps are needed, since the viewer's may depend on them. They run from the `open` before the viewer's
/// last step to the next `open`.
Result<Json> read_viewer_flow(Session& session, const Nothing& /*input*/) {
  const History& history = session.memory().history;
  const auto is_own = [](const PastStep& step) { return step.caller == k_viewer_caller; };
  const auto last_own = std::find_if(history.steps.rbegin(), history.steps.rend(), is_own);
  if (last_own == history.steps.rend()) {
    return fail(Code::not_found, "you have done nothing here yet", "to save the agent's steps, use tapsight history");
  }
  const auto first = last_open_before(history, last_own.base());
  const auto end = std::find_if(last_own.base(), history.steps.end(), [](const PastStep& step) { return step.opens; });
  const RecordedFlow flow = recorded_flow(first, end, session.memory().secrets);
  std::string summary = flow.summary("viewer.flow");
  if (!first->opens) {
    append_line(summary, "it starts on whatever screen is there: add an open command");
  }
  if (std::any_of(history.steps.begin(), first, is_own)) {
    append_line(summary, "what you did before its open is not in it: tapsight history --all");
  }
  return Json{{"flow", flow.text + "\n"}, {"summary", summary}};
}

const Procedure viewer_flow("viewer-flow", read_viewer_flow, {Trait::leaves_notices_queued});
const Procedure viewer_screen("viewer-screen", read_viewer_screen, {Trait::leaves_notices_queued});
const Procedure viewer_faults("viewer-faults", read_viewer_faults, {Trait::leaves_notices_queued});
const Procedure viewer_conditions("viewer-conditions", read_viewer_conditions, {Trait::leaves_notices_queued});

/// The screenshot as a data URL, scaled down because the page shows it at a fraction of its size.
Result<std::string> scaled_picture_url(const std::string& png_base64) {
  const Image image = TRY(decode_image(from_base64(png_base64)));
  const double scale = std::min(1.0, 1200.0 / std::max(image.size.width, image.size.height));
  const Size size{std::max(1, rounded(image.size.width * scale)), std::max(1, rounded(image.size.height * scale))};
  return "data:image/jpeg;base64," +
         to_base64(TRY(encode_image(resample(image, image.bounds(), size), ImageFormat::jpeg)));
}

/// The page may control the device, but must not read or write files, so only these verbs and options are allowed.
Result<Arguments> read_viewer_command(const Json& body) {
  static const std::set<std::string> verbs = {"tap",    "long-press", "drag",   "swipe",      "scroll",     "type",
                                              "select", "button",     "assert", "conditions", "orientation"};
  static const std::set<std::string> options = {"--in",    "--hold",  "--duration", "--reset",
                                                "--enter", "--quiet", "--value",    "--state"};
  Arguments command{text_at(body, "verb")};
  if ((!member(body, "words").is_null() && !read_member(body, "words", command.words)) ||
      (!member(body, "options").is_null() && !read_member(body, "options", command.options)) ||
      !verbs.contains(command.command) ||
      !std::ranges::all_of(command.options, [](const auto& option) { return options.contains(option.first); })) {
    return fail(Code::usage, "the viewer does not run that");
  }
  return command;
}

}  // namespace

Result<ViewerDump> read_viewer_dump(const Path& file) {
  Identities identities;
  Screen screen = TRY(read_screen(file, identities));
  identities.assign_refs(screen, {});
  Json faults = Json::array();
  for (const Fault& fault : find_faults(screen, nullptr)) {
    faults.push_back(fault_json(screen, fault));
  }
  return ViewerDump{file.filename(), std::move(screen), with_fault_lines(faults)};
}

DeviceClient ViewerApi::client_for(const ViewerRequest& request) const {
  return {host, request.device.empty() ? default_device : request.device, cancel, k_viewer_caller};
}

Result<Reply> ViewerApi::devices(const ViewerRequest& /*request*/) const {
  return dump ? Reply{"", {{"devices", Json::array()}}} : DeviceClient(host, "", cancel).run({"devices"});
}

Result<Reply> ViewerApi::snapshot(const ViewerRequest& request) const {
  if (first_invalid_byte(request.search)) {
    return fail(Code::usage, "the search is not UTF-8 text");
  }
  if (dump) {
    Json data = viewer_snapshot(dump->screen, request.search, {});
    data.update({{"file", dump->file_name}, {"faults", dump->faults}});
    return Reply{"", std::move(data)};
  }
  Json data = TRY(client_for(request).call(viewer_screen, request.search)).output;
  data["picture"] = scaled_picture_url(text_at(data, "png")).value_or("");
  data.erase("png");
  return Reply{"", std::move(data)};
}

Result<Reply> ViewerApi::faults(const ViewerRequest& request) const {
  return Reply{"", dump ? Json{{"faults", dump->faults}} : TRY(client_for(request).call(viewer_faults)).output};
}

Result<Reply> ViewerApi::conditions(const ViewerRequest& request) const {
  return Reply{"", dump ? Json::object() : TRY(client_for(request).call(viewer_conditions)).output};
}

Result<Reply> ViewerApi::flow(const ViewerRequest& request) const {
  if (dump) {
    return fail(Code::unsupported, "a dump file has no steps");
  }
  return Reply{"", TRY(client_for(request).call(viewer_flow)).output};
}

Result<Reply> ViewerApi::timeline(const ViewerRequest& request) const {
  const std::string device = TRY(client_for(request).device());
  const Json answer = query_daemon(TRY(prepare_device_folder(device)), "timeline");
  return Reply{"", {{"device", device}, {"commands", member(answer, "commands")}}};
}

Result<Reply> ViewerApi::tap(const ViewerRequest& request) const {
  return act(
      {request.device,
       {{"verb", "tap"}, {"words", {text_at(request.body, "target")}}, {"options", {{"--quiet", Json::array()}}}}});
}

Result<Reply> ViewerApi::act(const ViewerRequest& request) const {
  if (dump) {
    return fail(Code::unsupported, "a dump file takes no input");
  }
  const Arguments command = TRY(read_viewer_command(request.body));
  for (const Instant deadline = after(k_max_input_delay);; TRY(cancel.sleep(20ms))) {
    const Json entries = TRY(timeline(request)).data["commands"];
    const auto busy = std::find_if(entries.begin(), entries.end(), [](const Json& entry) {
      return entry["state"] == "running" && entry["caller"] != k_viewer_caller;
    });
    if (busy == entries.end()) {
      return client_for(request).run(command);
    }
    if (passed(deadline)) {
      return fail(Code::moving, fmt::format("the agent is running {}; nothing was sent", text_at(*busy, "line")));
    }
  }
}

}  // namespace tapsight
