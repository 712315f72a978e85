#include "commands/host.hpp"

#include "backends/catalog.hpp"
#include "commands/acting.hpp"
#include "commands/help.hpp"
#include "commands/spelling/parse.hpp"
#include "commands/table.hpp"

namespace tapsight {

Result<Reply> Host::run(const std::vector<std::string>& words) {
  const auto platform = [&](const Arguments& given) -> Result<Platform> {
    const std::string id = TRY(chosen_device(given));
    return platform_shown(id, TRY(device_folder(id)));
  };
  Arguments arguments = TRY(parse_command_line(words, platform));
  if (arguments.command == "help" || arguments.command == "version") {
    const std::string text = arguments.command == "help" ? TRY(help_text(arguments.words[0])) : std::string(version_text());
    return Reply{text, {{"text", text}}};
  }
  const Millis before = TRY(arguments.duration("--pre-delay", 0ms, k_longest_wait));
  const Millis afterwards = TRY(arguments.duration("--post-delay", 0ms, k_longest_wait));
  TRY(pause(before));
  Reply reply = TRY(run_command(std::move(arguments), *this));
  std::ignore = pause(afterwards);
  return reply;
}

Result<> Host::pause(Millis duration) const {
  const Cancel* flag = cancel();
  const bool whole = duration == 0ms || (flag != nullptr ? flag->wait_until(after(duration)) : Cancel().wait_until(after(duration)));
  return whole && (flag == nullptr || !flag->raised()) ? Result<>() : fail(Code::cancelled, "cancelled");
}

}  // namespace tapsight
