#include "base/result.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace tapsight {
namespace {

struct CodeRow {
  Code code;
  std::string_view name;
  int exit_status;
};

constexpr auto k_codes = std::to_array<CodeRow>({
    {Code::not_found, "not_found", 1},
    {Code::ambiguous, "ambiguous", 1},
    {Code::stale_ref, "stale_ref", 1},
    {Code::covered, "covered", 1},
    {Code::disabled, "disabled", 1},
    {Code::moving, "moving", 1},
    {Code::no_focus, "no_focus", 1},
    {Code::text_mismatch, "text_mismatch", 1},
    {Code::assertion_failed, "assertion_failed", 1},
    {Code::timeout, "timeout", 1},
    {Code::app_crashed, "app_crashed", 1},
    {Code::open_failed, "open_failed", 1},
    {Code::usage, "usage", 64},
    {Code::bad_input, "bad_input", 65},
    {Code::no_device, "no_device", 69},
    {Code::device_unavailable, "device_unavailable", 69},
    {Code::stale_simulator, "stale_simulator", 69},
    {Code::unsupported, "unsupported", 69},
    {Code::sandbox, "sandbox", 69},
    {Code::system_error, "system_error", 69},
    {Code::cancelled, "cancelled", 69},
    {Code::outcome_unknown, "outcome_unknown", 75},
    {Code::yielded, "yielded", 69},
});

const CodeRow& row_of(Code code) {
  return *std::ranges::find(k_codes, code, &CodeRow::code);
}

}  // namespace

Failure fail_errno(std::string_view action, int number) {
  std::string message = fmt::format("cannot {}: {}", action, std::generic_category().message(number));
  if (number == EPERM || number == EACCES || number == EROFS) {
    return fail(Code::sandbox, message + " (a sandbox or file permissions deny it)",
                "allow that in the sandbox's settings, or set TAPSIGHT_HOME to a folder that it may write");
  }
  return fail(Code::system_error, std::move(message), "tapsight doctor");
}

std::string_view code_name(Code code) {
  return row_of(code).name;
}

Code code_named(std::string_view name) {
  const auto* row = std::ranges::find(k_codes, name, &CodeRow::name);
  return row == k_codes.end() ? Code::system_error : row->code;
}

int exit_status(Code code) {
  return row_of(code).exit_status;
}

bool is_screen_failure(Code code) {
  return code < Code::usage;
}

bool is_nonfatal(Code code) {
  return is_screen_failure(code) && code != Code::app_crashed;
}

}  // namespace tapsight
