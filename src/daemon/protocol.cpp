#include "daemon/protocol.hpp"

#include <sys/stat.h>

namespace tapsight {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Arguments, command, words, options, is_flow_step, avoids_dialogs, is_internal)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProcedureCall, name, input)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceSettings, may_start, headed, environment)

namespace {

Json sent_json(Sent sent) {
  return sent == Sent::unknown ? Json("unknown") : Json(sent == Sent::yes);
}

Sent sent_from(const Json& value) {
  if (value == "unknown") {
    return Sent::unknown;
  }
  return value == true ? Sent::yes : Sent::no;
}

}  // namespace

Json request_json(const Request& request) {
  return {{"op", "run"},
          {"build", build_identity()},
          {"arguments", request.arguments},
          {"procedure", request.procedure ? Json(*request.procedure) : Json()},
          {"caller", request.caller},
          {"settings", request.settings},
          {"idle_timeout", request.idle_timeout.value_or(-1ms).count()}};
}

std::optional<Request> request_from(const Json& message) {
  try {
    Request request{message.at("arguments"), message.at("caller"), message.at("settings")};
    if (const Millis idle_timeout(message.at("idle_timeout").get<int64_t>()); idle_timeout >= 0ms) {
      request.idle_timeout = idle_timeout;
    }
    if (const Json& procedure = member(message, "procedure"); !procedure.is_null()) {
      request.procedure = procedure.get<ProcedureCall>();
    }
    return request;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

Json envelope(const Result<Reply>& outcome) {
  if (outcome) {
    return {{"ok", true}, {"data", outcome->data}};
  }
  const Error& error = outcome.error();
  Json failure = {{"ok", false},
                  {"code", code_name(error.code)},
                  {"error", error.message},
                  {"hint", error.hint},
                  {"sent", sent_json(error.sent)}};
  if (!error.data.empty()) {
    failure["data"] = parse_json(error.data);
  }
  return failure;
}

Json outcome_json(const Result<Reply>& outcome) {
  Json message = envelope(outcome);
  if (outcome) {
    message.update(
        {{"text", outcome->text}, {"sent", sent_json(outcome->sent)}, {"typed_secret", outcome->typed_secret}});
  } else {
    message["transient"] = outcome.error().transient;
  }
  return message;
}

Result<Reply> outcome_from(Json message) {
  const Sent sent = sent_from(member(message, "sent"));
  if (flag_at(message, "ok")) {
    return Reply{text_at(message, "text"), std::move(message["data"]), false, sent, flag_at(message, "typed_secret")};
  }
  const Json& data = member(message, "data");
  return Failure(Error{code_named(text_at(message, "code")), text_at(message, "error"), text_at(message, "hint"), sent,
                       data.is_null() ? "" : json_line(data), flag_at(message, "transient")});
}

std::string installed_build_identity() {
  struct stat file {};
  stat(executable_path().c_str(), &file);
  return fmt::format("{:x}-{:x}-{:x}", file.st_ino, file.st_size, file.st_mtime);
}

const std::string& build_identity() {
  static const std::string identity = installed_build_identity();
  return identity;
}

}  // namespace tapsight
