// Preloaded to play a sandbox: the call that DENY_CALL names fails with the number in DENY_ERRNO.
// Only Unix sockets are denied, and only to the program under test.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): it is how RTLD_NEXT is asked for.
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>

static int denied(const char* call) {
  const char* chosen = getenv("DENY_CALL");
  const char* number = getenv("DENY_ERRNO");
  if (!chosen || !number || strcmp(chosen, call) != 0 || strcmp(program_invocation_short_name, "tapsight") != 0) {
    return 0;
  }
  errno = (int)strtol(number, NULL, 10);
  return 1;
}

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

int socket(int domain, int type, int protocol) {
  return denied("socket") ? -1 : REAL(socket)(domain, type, protocol);
}

int connect(int fd, __CONST_SOCKADDR_ARG addr, socklen_t len) {
  return denied("connect") ? -1 : REAL(connect)(fd, addr, len);
}

int bind(int fd, __CONST_SOCKADDR_ARG addr, socklen_t len) {
  return denied("bind") ? -1 : REAL(bind)(fd, addr, len);
}

int mkdir(const char* path, mode_t mode) {
  return denied("mkdir") ? -1 : REAL(mkdir)(path, mode);
}
