#include <unistd.h>

#include "base/os/process.hpp"
#include "base/text.hpp"
#include "platforms/registry.hpp"
#include "verbs/setup/samples.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

using DemoSteps = std::vector<std::vector<std::string>>;

DemoSteps web_steps(const Path& page) {
  return {{"open", page},
          {"scroll", "down", "300"},
          {"tap", "Settings"},
          {"tap", "Show times as dates"},
          {"tap", "Edit profile"},
          {"fill", "Display name", "Zoë 山田"},
          {"select", "Country", "Japan"},
          {"tap", "Save"},
          {"assert", "Signed in as Zoë 山田"}};
}

DemoSteps android_steps(const Path& apk) {
  return {{"open", apk},
          {"tap", "Edit profile"},
          {"fill", "Display name", "Zoë 山田"},
          {"select", "Country", "Japan"},
          {"tap", "Private account"},
          {"tap", "Save"},
          {"assert", "Signed in as Zoë 山田"}};
}

Result<Reply> play_demo(DemoSteps steps, const std::string& device, Host& host) {
  Reply reply{"The task is done. Try your own app: " + start_command(device)};
  for (std::vector<std::string>& step : steps) {
    std::string line = "tapsight";
    for (const std::string& word : step) {
      line += " " + shell_quote(word);
    }
    host.show("$ " + line);
    step.insert(step.end(), {"--device", device});
    const std::string text = TRY(host.run(step)).text;
    host.show(text + "\n");
    reply.data["steps"].push_back({{"command", line}, {"answer", text}});
  }
  return reply;
}

Result<Reply> run_demo(Arguments& arguments, Host& host) {
  TRY(arguments.refuse({"--device"}, "to the demo, which starts a device of its own"));
  const bool is_android = arguments.has("--android");
  if (is_android) {
    TRY(arguments.refuse({"--headed"}, "together with --android"));
  }
  DemoSteps steps =
      is_android ? android_steps(TRY(find_sample("sample.apk"))) : web_steps(TRY(find_sample("sample-app/index.html")));
  if (arguments.has("--headed")) {
    steps[0].emplace_back("--headed");
  }
  const std::string device =
      fmt::format("{}:demo-{}", is_android ? k_built_in_android_device : k_built_in_device, getpid());
  Result<Reply> reply = play_demo(std::move(steps), device, host);
  std::ignore = host.stop(device);
  return reply;
}

const RegisterVerb demo_verb([] {
  return Verb{.name = "demo",
              .family = Family::setup,
              .summary = "Drive the sample app through a short task",
              .options = {{"--android", "", "Drive a native app on the built-in Android device"},
                          {"--headed", "", "Show the browser's window"}},
              .traits = {Trait::needs_shell},
              .run_in_client = run_demo};
});

}  // namespace
}  // namespace tapsight
