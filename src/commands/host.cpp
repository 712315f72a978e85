#include "commands/host.hpp"

#include <thread>

#include "backends/catalog.hpp"
#include "commands/acting.hpp"
#include "commands/help.hpp"
#include "commands/spelling/parse.hpp"
#include "commands/table.hpp"

namespace tapsight {

Result<Reply> Host::run(const std::vector<std::string>& words) {
  return run_parsed(TRY(parse(words)));
}

Result<Arguments> Host::parse(const std::vector<std::string>& words) {
  return parse_command_line(words, [&](const Arguments& given) -> Result<Platform> {
    const std::string id = TRY(chosen_device(given));
    return platform_shown(id, TRY(device_folder(id)));
  });
}

Result<Reply> Host::run_parsed(Arguments arguments) {
  if (arguments.command == "help" || arguments.command == "version") {
    const std::string text =
        arguments.command == "help" ? TRY(help_text(arguments.words[0])) : std::string(version_text());
    return Reply{text, {{"text", text}}};
  }
  const Millis before = TRY(arguments.duration("--pre-delay", 0ms, k_longest_wait));
  const Millis afterwards = TRY(arguments.duration("--post-delay", 0ms, k_longest_wait));
  std::this_thread::sleep_for(before);
  Reply reply = TRY(run_command(std::move(arguments), *this));
  std::this_thread::sleep_for(afterwards);
  return reply;
}

}  // namespace tapsight
