#include "daemon/protocol.hpp"

#include <sys/stat.h>

#include "daemon/perform.hpp"

namespace tapsight {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Arguments, command, words, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceSettings, may_start, headed, environment)

bool has_yielded(const Result<Reply>& outcome) {
  return outcome && flag_at(outcome->data, k_yielded);
}

Json request_json(const Request& request) {
  return {{"op", "run"},
          {"build", build_identity()},
          {"arguments", request.arguments},
          {"caller", request.caller},
          {"settings", request.settings},
          {"idle_timeout", request.idle_timeout.value_or(-1ms).count()}};
}

std::optional<Request> request_from(const Json& message) {
  try {
    const Millis idle_timeout(message.at("idle_timeout").get<int64_t>());
    return Request{message.at("arguments"), message.at("caller"), message.at("settings"),
                   idle_timeout < 0ms ? std::nullopt : std::optional(idle_timeout)};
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
                  {"sent", error.sent == Sent::unknown ? Json("unknown") : Json(error.sent == Sent::yes)}};
  if (!error.data.empty()) {
    failure["data"] = parse_json(error.data);
  }
  return failure;
}

Json outcome_json(const Result<Reply>& outcome) {
  Json message = envelope(outcome);
  message["text"] = outcome ? outcome->text : "";
  message["passing"] = !outcome && outcome.error().passing;
  return message;
}

Result<Reply> outcome_from(Json message) {
  if (flag_at(message, "ok")) {
    return Reply{text_at(message, "text"), std::move(message["data"])};
  }
  const Sent sent = member(message, "sent").is_string() ? Sent::unknown
                    : flag_at(message, "sent")          ? Sent::yes
                                                        : Sent::no;
  Failure failure =
      as_passing(fail(code_named(text_at(message, "code")), text_at(message, "error"), text_at(message, "hint"), sent),
                 flag_at(message, "passing"));
  failure.value().data = message.contains("data") ? json_line(message["data"]) : "";
  return failure;
}

const std::string& build_identity() {
  static const std::string identity = [] {
    struct stat file {};
    stat(executable_path().c_str(), &file);
    return fmt::format("{:x}-{:x}-{:x}", file.st_ino, file.st_size, file.st_mtime);
  }();
  return identity;
}

}  // namespace tapsight
