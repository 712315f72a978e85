#include "backends/ios/private_child.hpp"

#include <unistd.h>

#include <csignal>
#include <optional>

#include "base/json.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace tapsight::private_touch {
namespace {

constexpr size_t k_longest_line = size_t{16} << 20U;
constexpr Millis k_time_to_open = 30s;
constexpr Millis k_time_to_lift = 5s;

Json job_json(const Job& job) {
  Json contacts = Json::array();
  for (const Contact& contact : job.contacts) {
    contacts.push_back({{"ms", contact.at.count()}, {"phase", contact.phase}, {"points", contact.points}});
  }
  return {{"udid", job.udid}, {"developer_folder", job.developer_folder}, {"contacts", contacts}};
}

std::optional<Job> job_from(const Json& message) {
  try {
    Job job{message.at("udid"), message.at("developer_folder"), {}};
    for (const Json& contact : message.at("contacts")) {
      job.contacts.push_back({Millis(contact.at("ms").get<int64_t>()), contact.at("phase"), contact.at("points")});
      if (job.contacts.back().points.empty()) {
        return std::nullopt;
      }
    }
    return job;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

/// The leading line break ends whatever a framework has half printed.
void report(const Json& message) {
  write_all(STDOUT_FILENO, "\n" + json_line(message) + "\n", after(1s));
}

Result<> play_job(const OpenDigitizer& open) {
  const Cancel& signalled = cancel_on_signals();
  MessageReader reader('\n', k_longest_line);
  std::string line;
  reader.read(STDIN_FILENO, line, after(k_time_to_open), &signalled);
  const std::optional<Job> job = job_from(parse_json(line));
  if (!job) {
    return fail(Code::usage, "this process is started by the gesture that needs it");
  }
  const std::unique_ptr<Digitizer> digitizer = TRY(open(*job));
  report({{"ready", true}});
  if (reader.read(STDIN_FILENO, line, after(k_time_to_open), &signalled) != Io::done) {
    return fail(Code::cancelled, "cancelled");
  }
  const Instant start = Clock::now();
  return play_contacts(job->contacts, *digitizer, [&](size_t index) {
    if (wait_readable(STDIN_FILENO, start + job->contacts[index].at, &signalled) != Io::timed_out) {
      return false;
    }
    report({{"at", index}});
    return true;
  });
}

/// What the parent learnt from one child.
struct Account {
  std::optional<Result<>> verdict;  ///< The child's own, if it lived to give one.
  bool released = false;            ///< Whether it was told to go.
  bool cancelled = false;
  size_t reached = 0;
  std::string printed;
  std::optional<int> status;  ///< Nothing if it had to be killed.

  void take(const std::string& line, const Json& message) {
    if (flag_at(message, "done")) {
      verdict = Result<>();
    } else if (member(message, "sent").is_number_integer()) {
      verdict = fail(code_named(text_at(message, "code")), text_at(message, "error"), {}, message["sent"]);
    } else if (member(message, "at").is_number_unsigned()) {
      reached = message["at"];
    } else if (!line.empty() && printed.find("uncaught exception") == std::string::npos) {
      printed = line;  // An exception's own line says more than the stack after it.
    }
  }
};

/// Gives how the last read ended.
Io follow_child(const Job& job, Fd& orders, const Fd& reports, const Cancel* cancel, Account& account) {
  Instant deadline = after(k_time_to_open);
  write_all(orders.get(), json_line(job_json(job)) + "\n", deadline);
  MessageReader reader('\n', k_longest_line);
  while (!account.verdict) {
    std::string line;
    const Io io = reader.read(reports.get(), line, deadline, account.cancelled ? nullptr : cancel);
    account.cancelled = account.cancelled || io == Io::cancelled;
    if (io == Io::cancelled && account.released) {
      orders.close();
      deadline = after(k_time_to_lift);
    } else if (io != Io::done) {
      return io;
    } else if (const Json message = parse_json(line); flag_at(message, "ready") && !account.released) {
      account.released = write_all(orders.get(), "go\n", deadline) == Io::done;
      deadline = after(job.contacts.back().at + k_time_to_lift);
    } else {
      account.take(line, message);
    }
  }
  return Io::done;
}

Result<Account> run_child(const Job& job, const StartChild& start, const Cancel* cancel) {
  Pipe orders = TRY(make_pipe());
  Pipe reports = TRY(make_pipe());
  const pid_t child = TRY(start({orders.read.get(), reports.write.get(), reports.write.get()}));
  orders.read.close();
  reports.write.close();
  orders.write.set_blocking(false);
  Account account;
  const Io io = follow_child(job, orders.write, reports.read, cancel, account);
  orders.write.close();
  // A child that is only late takes the end of its input as the order to lift.
  account.status = wait_for_exit(child, after(io == Io::cancelled ? 0s : 2s));
  if (!account.status) {
    kill(child, SIGKILL);
    wait_for_exit(child, after(1s));
  }
  return account;
}

std::string describe_loss(const Account& account) {
  const int status = account.status.value_or(0);
  const std::string end = !account.status ? "stopped answering"
                          : status > 128  ? fmt::format("was ended by signal {}", status - 128)
                                          : fmt::format("ended with status {}", status);
  return fmt::format("its process {}{}", end, account.printed.empty() ? "" : ": " + quote(cut(account.printed, 300)));
}

}  // namespace

Result<> run_in_child(const Job& job, const StartChild& start, const Cancel& cancel) {
  if (job.contacts.empty()) {
    return {};
  }
  const Account account = TRY(run_child(job, start, &cancel));
  if (account.verdict) {
    return *account.verdict;
  }
  if (!account.released) {
    return account.cancelled ? fail(Code::cancelled, "cancelled")
                             : fail(Code::device_unavailable, describe_loss(account));
  }
  const Contact lift{0ms, TouchEvent::Phase::up,
                     job.contacts[std::min(account.reached, job.contacts.size() - 1)].points};
  const Result<Account> second = run_child({job.udid, job.developer_folder, {lift}}, start, nullptr);
  const bool lifted = second && second->verdict && *second->verdict;
  return fail(Code::outcome_unknown, describe_loss(account) + (lifted ? "" : "; a finger may still be down"), {},
              Sent::unknown);
}

int serve_job(const OpenDigitizer& open) {
  const Result<> outcome = play_job(open);
  if (outcome) {
    report({{"done", true}});
    return 0;
  }
  const Error& error = outcome.error();
  report({{"code", code_name(error.code)}, {"error", error.message}, {"sent", error.sent}});
  return exit_status(error.code);
}

}  // namespace tapsight::private_touch
