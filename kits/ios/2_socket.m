// A Unix socket on which each connection carries one line of JSON in, and one out.

#import <Foundation/Foundation.h>

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

/// Runs on a background thread. The request is nil unless the line was a JSON object.
typedef NSDictionary *(*Responder)(NSDictionary *request);

static NSDictionary *ReadRequest(int connection) {
  char line[1024];
  size_t length = 0;
  while (length < sizeof line && memchr(line, '\n', length) == NULL) {
    const ssize_t count = read(connection, line + length, sizeof line - length);
    if (count > 0) {
      length += (size_t)count;
    } else if (count == 0 || errno != EINTR) {
      break;
    }
  }
  id request = [NSJSONSerialization JSONObjectWithData:[NSData dataWithBytes:line length:length] options:0 error:NULL];
  return [request isKindOfClass:[NSDictionary class]] ? request : nil;
}

static void WriteReply(int connection, NSDictionary *reply) {
  NSData *json = [NSJSONSerialization isValidJSONObject:reply]
                     ? [NSJSONSerialization dataWithJSONObject:reply options:0 error:NULL]
                     : nil;
  // Without the attribute, ARC may free the data while its bytes are being written.
  NS_VALID_UNTIL_END_OF_SCOPE NSMutableData *line =
      [(json ?: [@"{\"fault\":\"the reply is not JSON\"}" dataUsingEncoding:NSUTF8StringEncoding]) mutableCopy];
  [line appendBytes:"\n" length:1];
  for (size_t written = 0; written < line.length;) {
    const ssize_t count = write(connection, (const char *)line.bytes + written, line.length - written);
    if (count > 0) {
      written += (size_t)count;
    } else if (count == 0 || errno != EINTR) {
      return;
    }
  }
}

/// False for another user, and for a peer that has disconnected: writing to that would raise SIGPIPE in the app.
static BOOL AdmitConnection(int connection) {
  const int on = 1;
  const struct timeval patience = {.tv_sec = 5};
  uid_t user = 0;
  gid_t group = 0;
  return fcntl(connection, F_SETFD, FD_CLOEXEC) == 0 &&
         setsockopt(connection, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on) == 0 &&
         setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0 &&
         setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 &&
         getpeereid(connection, &user, &group) == 0 && user == geteuid();
}

/// Gives the descriptor, or -1 with errno set. The socket of an earlier launch is replaced.
static int ListenAt(const char *path) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  if (strlcpy(address.sun_path, path, sizeof address.sun_path) >= sizeof address.sun_path) {
    errno = ENAMETOOLONG;
    return -1;
  }
  struct stat earlier;
  if (lstat(path, &earlier) == 0 && S_ISSOCK(earlier.st_mode)) {
    unlink(path);
  }
  const int listener = socket(AF_UNIX, SOCK_STREAM, 0);
  if (listener >= 0 &&
      (fcntl(listener, F_SETFD, FD_CLOEXEC) != 0 ||
       bind(listener, (const struct sockaddr *)&address, sizeof address) != 0 || listen(listener, SOMAXCONN) != 0)) {
    const int cause = errno;
    close(listener);
    errno = cause;
    return -1;
  }
  return listener;
}

/// Connections are answered side by side, so that a long wait holds up no other request.
static void Serve(int listener, Responder respond) {
  [NSThread detachNewThreadWithBlock:^{
    while (YES) {
      const int connection = accept(listener, NULL, NULL);
      if (connection >= 0) {
        dispatch_async(dispatch_get_global_queue(QOS_CLASS_USER_INITIATED, 0), ^{
          @autoreleasepool {
            if (AdmitConnection(connection)) {
              WriteReply(connection, respond(ReadRequest(connection)));
            }
            close(connection);
          }
        });
      } else if (errno == EBADF || errno == ENOTSOCK) {
        return;
      } else {
        usleep(50000);  // The app may be out of descriptors for a while.
      }
    }
  }];
}
