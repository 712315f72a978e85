#include <unistd.h>

#include "base/os/process.hpp"
#include "base/text.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

Result<Path> find_sample_app() {
  const Path folder = executable_path().parent_path();
  for (const Path& prefix : {folder, folder.parent_path()}) {
    if (Path page = prefix / "share/tapsight/sample-app/index.html"; std::filesystem::exists(page)) {
      return page;
    }
  }
  return fail(Code::system_error, "the sample app is not in share/tapsight beside this program",
              "install a whole package: the program alone is not enough for the demo");
}

Result<Reply> play_demo(const Path& page, const std::string& device, bool headed, Host& host) {
  std::vector<std::vector<std::string>> steps = {
      {"open", page},
      {"scroll", "down", "300"},
      {"tap", "Settings"},
      {"tap", "Show times as dates"},
      {"tap", "Edit profile"},
      {"fill", "Display name", "Zoë 山田"},
      {"select", "Country", "Japan"},
      {"tap", "Save"},
      {"assert", "Signed in as Zoë 山田"},
  };
  if (headed) {
    steps[0].emplace_back("--headed");
  }
  Reply reply{"The task is done. Try your own page: tapsight open URL"};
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
  TRY(arguments.refuse({"--device"}, "to the demo, which starts a browser of its own"));
  const Path page = TRY(find_sample_app());
  const std::string device = fmt::format("web:demo-{}", getpid());
  Result<Reply> reply = play_demo(page, device, arguments.has("--headed"), host);
  std::ignore = host.stop(device);
  return reply;
}

const RegisterVerb demo_verb([] {
  return Verb{.name = "demo",
              .family = Family::setup,
              .summary = "Drive the sample app through a short task",
              .options = {{"--headed", "", "Show the browser's window"}},
              .traits = {Trait::needs_shell},
              .run_in_client = run_demo};
});

}  // namespace
}  // namespace tapsight
