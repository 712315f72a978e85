#pragma once

#include <fmt/format.h>
#include <tl/expected.hpp>

#include <string>
#include <string_view>
#include <utility>

namespace tapsight {

/// Why a command failed. The names are public: they are the `code` of a JSON failure.
enum class Code {
  not_found,
  ambiguous,
  stale_ref,
  covered,
  disabled,
  moving,
  no_focus,
  text_mismatch,
  assertion_failed,
  timeout,
  app_crashed,
  open_failed,
  usage,  ///< An invalid command line. `is_screen_failure` is true of every code above this one.
  bad_input,
  no_device,
  device_unavailable,
  stale_simulator,
  unsupported,
  sandbox,
  system_error,
  cancelled,
  outcome_unknown,
  yielded,  ///< Never shown: a waiting command has released the device to other callers, and is to be run again.
};

/// Whether input reached the device.
enum class Sent { no, yes, unknown };

struct Error {
  Code code = Code::system_error;
  std::string message;
  std::string hint;  ///< The next step, as a command where there is one.
  Sent sent = Sent::no;
  std::string data;        ///< For a command of many steps, a JSON object that describes the completed ones.
  bool transient = false;  ///< Nothing was done, and a retry may succeed.
};

template <typename T = void>
using Result = tl::expected<T, Error>;
using Failure = tl::unexpected<Error>;

inline Failure fail(Code code, std::string message, std::string hint = {}, Sent sent = Sent::no) {
  return Failure(Error{code, std::move(message), std::move(hint), sent});
}

inline Failure as_transient(Failure failure, bool transient = true) {
  failure.value().transient = transient;
  return failure;
}

/// The error for a failed system call. Denied permission becomes `Code::sandbox`, so that callers can fall back.
Failure fail_errno(std::string_view action, int number);

std::string_view code_name(Code code);
Code code_named(std::string_view name);
int exit_status(Code code);

/// Whether the screen or the app caused the failure, as opposed to the device, the command line or tapsight itself.
bool is_screen_failure(Code code);

/// Whether the code is a screen failure other than a crash, so that waiting, retrying or going on makes sense.
bool is_nonfatal(Code code);

/// Calls `work`, and turns an exception into an error.
template <typename Work>
auto catch_exceptions(const Work& work, Sent sent = Sent::no) -> decltype(work()) {
  try {
    return work();
  } catch (const std::exception& exception) {
    return fail(Code::system_error, fmt::format("internal error: {}", exception.what()), "please report this", sent);
  }
}

template <typename T>
T unwrap(Result<T>&& result) {
  return *std::move(result);
}
inline void unwrap(Result<>&& /*result*/) {}

}  // namespace tapsight

/// The value of a `Result`, or an early return of its error. Keep it out of a braced list in which an earlier member
/// owns memory: GCC would not destroy that member.
#define TRY(...)                                            \
  __extension__({                                           \
    auto tried = (__VA_ARGS__);                             \
    if (!tried) {                                           \
      return ::tapsight::Failure(std::move(tried.error())); \
    }                                                       \
    ::tapsight::unwrap(std::move(tried));                   \
  })
