#include "platforms/jvm/confinement.hpp"

#ifdef __linux__
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

namespace tapsight {

#ifdef __linux__
namespace {

// Landlock's interface is spelled out here, since the headers of an older system lack the parts that a kernel may have.
constexpr long k_create_ruleset = 444;
constexpr long k_add_rule = 445;
constexpr long k_restrict_self = 446;
constexpr long k_io_uring_setup = 425;

constexpr uint64_t k_execute = 1U << 0U;
constexpr uint64_t k_write_file = 1U << 1U;
constexpr uint64_t k_read_file = 1U << 2U;
constexpr uint64_t k_read_folder = 1U << 3U;
constexpr uint64_t k_remove = 3U << 4U;
constexpr uint64_t k_make_folder_or_file = 3U << 7U;
constexpr uint64_t k_move = 1U << 13U;
constexpr uint64_t k_truncate = 1U << 14U;
constexpr uint64_t k_read = k_read_file | k_read_folder;
constexpr uint64_t k_write = k_write_file | k_remove | k_make_folder_or_file | k_move | k_truncate;
constexpr uint64_t k_scope_sockets_and_signals = 3;

/// From this version on, a file can be moved between folders, as apps do, and truncating is restricted too.
constexpr long k_min_landlock_version = 2;
constexpr long k_truncate_version = 3;
constexpr long k_scope_version = 6;

struct Ruleset {
  uint64_t file_access = 0;
  uint64_t network_access = 0;
  uint64_t scope = 0;
};

struct __attribute__((packed)) PathRule {
  uint64_t access = 0;
  int32_t fd = 0;
};

long landlock_version() {
  return syscall(k_create_ruleset, nullptr, 0, 1);
}

uint64_t handled_access() {
  return (landlock_version() >= k_truncate_version ? k_truncate : k_move) * 2 - 1;
}

/// It is async-signal-safe.
void allow_path(int ruleset, const char* path, uint64_t access) {
  const Fd target(open(path, O_PATH | O_CLOEXEC));
  struct stat status = {};
  if (target && fstat(target.get(), &status) == 0) {
    const uint64_t for_files = k_execute | k_write_file | k_read_file | k_truncate;
    const PathRule rule{S_ISDIR(status.st_mode) ? access : access & for_files, target.get()};
    syscall(k_add_rule, ruleset, 1, &rule, 0);
  }
}

/// Landlock lets a process connect to any Unix socket, such as the daemon's or Docker's, so none may be made.
bool forbid_local_sockets() {
#ifdef __aarch64__
  constexpr uint32_t k_architecture = AUDIT_ARCH_AARCH64;
#else
  constexpr uint32_t k_architecture = AUDIT_ARCH_X86_64;
#endif
  constexpr uint32_t k_first_x32_call = 0x40000000;
  constexpr uint16_t k_load = BPF_LD | BPF_W | BPF_ABS;
  constexpr uint16_t k_if_equal = BPF_JMP | BPF_JEQ | BPF_K;
  // Each jump has the number of steps to skip if it is true, and then if it is false.
  auto filter = std::to_array<sock_filter>({{k_load, 0, 0, offsetof(seccomp_data, arch)},
                                            {k_if_equal, 0, 6, k_architecture},
                                            {k_load, 0, 0, offsetof(seccomp_data, nr)},
                                            {BPF_JMP | BPF_JGE | BPF_K, 4, 0, k_first_x32_call},
                                            {k_if_equal, 3, 0, k_io_uring_setup},
                                            {k_if_equal, 0, 3, SYS_socket},
                                            {k_load, 0, 0, offsetof(seccomp_data, args)},
                                            {k_if_equal, 0, 1, AF_UNIX},
                                            {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | EACCES},
                                            {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW}});
  const sock_fprog program{filter.size(), filter.data()};
  return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

}  // namespace

bool can_confine() {
  return landlock_version() >= k_min_landlock_version;
}

Result<Fd> confine(Launch& launch, const AllowedPaths& allowed) {
  const Ruleset handled{handled_access(), 0, landlock_version() >= k_scope_version ? k_scope_sockets_and_signals : 0};
  Fd ruleset(static_cast<int>(syscall(k_create_ruleset, &handled, sizeof handled, 0)));
  if (!ruleset) {
    return fail_errno("confine the app", errno);
  }
  for (const auto& [paths, access] : {std::pair{&allowed.programs, k_read | k_execute},
                                      {&allowed.readable, k_read},
                                      {&allowed.writable, k_read | k_write}}) {
    for (const Path& path : *paths) {
      allow_path(ruleset.get(), path.c_str(), access & handled.file_access);
    }
  }
  launch.before_exec = [in_child = static_cast<int>(launch.descriptors.size())] {
    allow_path(in_child, "/proc/self", k_read);
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(k_restrict_self, in_child, 0) == 0 &&
           close(in_child) == 0 && forbid_local_sockets();
  };
  launch.descriptors.push_back(ruleset.get());
  return ruleset;
}

#else

bool can_confine() {
  return false;
}

Result<Fd> confine(Launch& /*launch*/, const AllowedPaths& /*allowed*/) {
  return fail(Code::unsupported, "this system cannot confine an app");
}

#endif

}  // namespace tapsight
