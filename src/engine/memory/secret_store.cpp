#include "engine/memory/secret_store.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/process.hpp"

namespace tapsight {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Secrets::Durable, key, digests, fields)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Secrets::Typed, texts, variables)

namespace {

constexpr int k_secrets_version = 2;

/// The capacity of a pipe on every supported system is at least this.
constexpr size_t k_pipe_capacity = 8192;

Fd new_named_pipe(const Path& path) {
  remove_path(path);
  return mkfifo(path.c_str(), 0600) == 0 ? open_file(path, O_RDWR | O_NONBLOCK) : Fd();
}

Secrets::Durable load_durable(const Path& path) {
  std::error_code missing;
  const auto written = std::filesystem::last_write_time(path, missing);
  if (missing) {
    return {};
  }
  const Json saved = parse_json(read_file(path, size_t{16} << 20U).value_or(""));
  Secrets::Durable durable;
  if (std::filesystem::file_time_type::clock::now() - written > 24h || member(saved, "version") != k_secrets_version ||
      !read_member(saved, "secrets", durable)) {
    remove_path(path);
  }
  return durable;
}

Secrets::Typed take_typed(const Path& folder) {
  Secrets::Typed typed;
  if (const Fd pipe = open_file(folder / "secrets.pipe", O_RDONLY | O_NONBLOCK)) {
    std::string text(k_pipe_capacity, '\0');
    text.resize(std::max<ssize_t>(0, read(pipe.get(), text.data(), text.size())));
    read_member(parse_json(text), "typed", typed);
    if (const Fd holder = open_file(folder / "secrets.release", O_WRONLY | O_NONBLOCK)) {
      write_all(holder.get(), "!", after(1s));
    }
    remove_path(folder / "secrets.pipe");
    remove_path(folder / "secrets.release");
  }
  return typed;
}

}  // namespace

void save_secrets(const Path& folder, const Secrets& secrets) {
  std::ignore =
      write_file(folder / "secrets.json", json_line({{"version", k_secrets_version}, {"secrets", secrets.durable()}}));
}

void hand_over_secrets(const Path& folder, const Secrets& secrets, Millis max_wait) {
  Secrets::Typed typed = secrets.typed();
  if (typed.texts.empty() && typed.variables.empty()) {
    return;
  }
  // If they do not fit, the longest secrets are dropped first, since their digests still find them.
  std::ranges::stable_sort(typed.texts, {}, &std::string::size);
  while (json_line({{"typed", typed}}).size() > k_pipe_capacity) {
    if (typed.texts.empty()) {
      typed.variables.clear();
    } else {
      typed.variables.erase(typed.texts.back());
      typed.texts.pop_back();
    }
  }
  const Fd pipe = new_named_pipe(folder / "secrets.pipe");
  const Fd release = new_named_pipe(folder / "secrets.release");
  if (pipe && release && write_all(pipe.get(), json_line({{"typed", typed}}), after(1s)) == Io::done) {
    const Instant deadline = after(max_wait);
    std::ignore = fork_detached({release.get(), pipe.get()}, [deadline] {
      wait_readable(STDIN_FILENO, deadline);
      return 0;
    });
  }
}

Secrets take_secrets(const Path& folder) {
  Secrets::Durable durable = load_durable(folder / "secrets.json");
  return {std::move(durable), take_typed(folder)};
}

}  // namespace tapsight
