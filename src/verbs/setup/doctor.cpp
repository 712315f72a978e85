#include "base/text.hpp"
#include "picture/encoder.hpp"
#include "platforms/registry.hpp"
#include "verbs/setup/selftest.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

Result<Reply> run_doctor(Arguments& arguments, Host& host) {
  if (arguments.has("--selftest")) {
    TRY(arguments.refuse({"--download"}, "together with --selftest"));
    return run_selftest(TRY(host.chosen_device(arguments)), arguments.text("--report"), host);
  }
  TRY(arguments.refuse({"--report"}, "without --selftest"));
  Reply reply;
  std::optional<Error> first_failure;
  const auto report = [&](const std::string& name, const Result<std::string>& outcome, bool required = true) {
    const std::string detail = outcome ? *outcome : outcome.error().message;
    const char* failure_mark = required ? "FAIL" : "-";
    append_line(reply.text, fmt::format("{:4} {}: {}", outcome ? "ok" : failure_mark, name, detail));
    reply.data["checks"].push_back({{"name", name}, {"ok", outcome.has_value()}, {"detail", detail}});
    if (!outcome && !outcome.error().hint.empty()) {
      append_line(reply.text, "     to fix it: " + outcome.error().hint);
      reply.data["checks"].back()["hint"] = outcome.error().hint;
    }
    if (!outcome && required && !first_failure) {
      first_failure = outcome.error();
    }
  };
  report("state", host.device_folder(std::string(k_built_in_device)).map([](const Path& folder) {
    return display_path(folder.parent_path());
  }));
  const Environment environment = device_environment();
  const DoctorContext context{host, environment, attached_devices(environment).devices, arguments.has("--download"),
                              report};
  for (const Backend& backend : all_backends()) {
    if (backend.doctor != nullptr) {
      backend.doctor(context);
    }
  }
  report("video", find_ffmpeg().map(display_path), false);
  return first_failure ? fail(Code::device_unavailable, "a check failed\n" + reply.text, first_failure->hint)
                       : Result<Reply>(reply);
}

const RegisterVerb doctor_verb([] {
  return Verb{.name = "doctor",
              .family = Family::setup,
              .help_order = 2,
              .summary = "Check that everything needed is there and works",
              .details = "--selftest drives a phone's Settings app, or a sample of its own, and changes no setting.",
              .options = {{"--download", "", "Download what the built-in Android device needs, for use offline"},
                          {"--selftest", "", "Try every ability on the device, and print a table"},
                          {"--report", "FILE",
                           "With --selftest, save versions, timings and failures for a bug report; no screen text"}},
              .run_in_client = run_doctor};
});

}  // namespace
}  // namespace tapsight
