#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "command_line/parse.hpp"
#include "daemon/protocol.hpp"
#include "daemon/server.hpp"
#include "frontends/cli/sandbox.hpp"
#include "frontends/cli/terminal_host.hpp"
#include "verbs/common/outputs.hpp"

namespace tapsight {
namespace {

/// If 0, 1 or 2 were closed, the next file opened would take that number and receive the program's output.
void open_standard_descriptors() {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; ++fd) {
    if (fcntl(fd, F_GETFD) < 0) {
      std::ignore = open("/dev/null", O_RDWR);
    }
  }
}

Result<Reply> run_command(TerminalHost& host, const std::vector<std::string>& words) {
  try {
    return host.run_parsed(TRY(host.parse(words)));
  } catch (const std::exception& exception) {
    return fail(Code::system_error, exception.what(), "tapsight doctor");
  }
}

int print_error(const Error& error) {
  print_line(STDERR_FILENO, "error: " + error.message + (error.hint.empty() ? "" : "\nhint: " + error.hint));
  return exit_status(error.code);
}

int run_program(const std::vector<std::string>& words) {
  if (words.size() == 2 && words[0] == k_serve_flag) {
    return serve_device(words[1]);
  }
  const bool json = has_flag(words, "--json");
  TerminalHost host(json ? TerminalHost::Output::json : TerminalHost::Output::text);
  const Result<Reply> outcome = run_command(host, words).map_error(blame_sandbox);
  if (!json && !outcome) {
    return print_error(outcome.error());
  }
  const std::string text = json ? json_line(envelope(outcome)) : outcome->text;
  int status = 0;
  if (outcome && outcome->raw) {
    print_line(STDERR_FILENO, text);
  } else if (const Result<> written = write_output(text.empty() ? "" : text + "\n"); !written) {
    status = print_error(written.error());
  }
  return outcome ? status : exit_status(outcome.error().code);
}

}  // namespace
}  // namespace tapsight

int main(int argc, char** argv) {
  tapsight::open_standard_descriptors();
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  const std::vector<std::string> words(argv + 1, argv + argc);
  // Any user can read a process's arguments, which may hold a password, so all but the first are erased.
  for (int i = 2; i < argc && words[0] != tapsight::k_serve_flag; ++i) {
    std::fill_n(argv[i], words[i - 1].size(), '\0');
  }
  return tapsight::run_program(words);
}
