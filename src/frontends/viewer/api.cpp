#include "frontends/viewer/api.hpp"

#include "base/base64.hpp"
#include "base/text.hpp"
#include "daemon/client.hpp"
#include "device/conditions.hpp"
#include "dumps/dump.hpp"
#include "engine/inspect/inspection.hpp"
#include "flows/history.hpp"
#include "picture/codecs.hpp"
#include "screen/query/durable.hpp"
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

Json viewer_screen_json(Screen& screen, Identities& identities) {
  identities.assign_refs(screen, {});
  Json entries = Json::array();
  for (const Entry& entry : screen.entries) {
    if (!screen.visible(entry)) {
      continue;
    }
    std::string target;
    if (entries.size() < k_max_durable_targets) {
      target = durable_target(screen, entry);
      target = target.empty() ? fmt::format("{},{}", rounded(entry.tap.x), rounded(entry.tap.y)) : target;
    }
    entries.emplace_back(entry_json(screen, entry))
        .update({{"line", entry_line(screen, entry)},
                 {"box", screen.place(entry).visible},
                 {"control", is_control(entry.role)},
                 {"target", target}});
  }
  return {{"header", header_line(screen)},
          {"more", more_text(screen.more)},
          {"screen", screen.tree.screen},
          {"entries", std::move(entries)}};
}

Json with_fault_lines(Json faults) {
  for (Json& fault : faults) {
    fault["line"] = fault_line(fault);
  }
  return faults;
}

Result<Json> read_viewer_screen(Session& session, const Nothing& /*input*/) {
  View view = TRY(session.look({.max_wait = 0ms}));
  Json data = viewer_screen_json(view.screen, session.memory().identities);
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
  static const std::set<std::string> verbs = {"tap",  "long-press", "drag",   "swipe",      "scroll",
                                              "type", "button",     "assert", "conditions", "orientation"};
  static const std::set<std::string> options = {"--in", "--hold", "--duration", "--reset", "--enter", "--quiet"};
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

Result<Json> read_viewer_dump(const Path& file) {
  Identities identities;
  Screen screen = TRY(read_screen(file, identities));
  Json data = viewer_screen_json(screen, identities);
  Json faults = Json::array();
  for (const Fault& fault : find_faults(screen, nullptr)) {
    faults.push_back(fault_json(screen, fault));
  }
  data.update({{"file", file.filename()}, {"faults", with_fault_lines(faults)}});
  return data;
}

DeviceClient ViewerApi::client_for(const ViewerRequest& request) const {
  return {host, request.device.empty() ? default_device : request.device, cancel, k_viewer_caller};
}

Result<Reply> ViewerApi::read(const Procedure<Nothing, Json>& procedure, const ViewerRequest& request) const {
  return Reply{"", dump.is_null() ? TRY(client_for(request).call(procedure)).output : dump};
}

Result<Reply> ViewerApi::devices(const ViewerRequest& /*request*/) const {
  return dump.is_null() ? DeviceClient(host, "", cancel).run({"devices"}) : Reply{"", {{"devices", Json::array()}}};
}

Result<Reply> ViewerApi::snapshot(const ViewerRequest& request) const {
  Reply reply = TRY(read(viewer_screen, request));
  if (dump.is_null()) {
    reply.data["picture"] = scaled_picture_url(text_at(reply.data, "png")).value_or("");
    reply.data.erase("png");
  }
  return reply;
}

Result<Reply> ViewerApi::faults(const ViewerRequest& request) const {
  return read(viewer_faults, request);
}

Result<Reply> ViewerApi::conditions(const ViewerRequest& request) const {
  return read(viewer_conditions, request);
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
  if (!dump.is_null()) {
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
