#pragma once

#include <sys/types.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "backends/ios/private_contacts.hpp"
#include "base/fd.hpp"

// Both ends of the talk with the child process that holds a digitizer. Each message is a line.
//
//   parent   the job, as JSON
//   child    {"ready":true}, once it has the digitizer
//   parent   go                  Before this line, nothing can have been sent.
//   child    {"at":INDEX}, ahead of each contact
//   child    {"done":true}, or {"code","error","sent"} at any point
//
// The end of the child's input cancels the job, so the fingers also lift if the parent dies. Any other line from the
// child is what Apple's frameworks print, and is kept to explain a crash.

namespace tapsight::private_touch {

struct Job {
  std::string udid;
  std::string developer_folder;
  std::vector<Contact> contacts;
};

/// Starts a child with these as its descriptors 0, 1 and 2.
using StartChild = std::function<Result<pid_t>(const std::vector<int>&)>;

/// The parent's end. If the child is lost with fingers down, a second one lifts them.
Result<> run_in_child(const Job& job, const StartChild& start, const Cancel& cancel);

using OpenDigitizer = std::function<Result<std::unique_ptr<Digitizer>>(const Job&)>;

/// The child's end, on standard input and output. Gives the exit status.
int serve_job(const OpenDigitizer& open);

}  // namespace tapsight::private_touch
