#include <unistd.h>

#include <csignal>
#include <thread>

#include "backends/ios/private_child.hpp"
#include "backends/ios/private_simulator.hpp"
#include "backends/ios/private_touch.hpp"
#include "base/process.hpp"
#include "gesture/paths.hpp"
#include "trees.hpp"

namespace tapsight::private_touch {
namespace {

using Phase = TouchEvent::Phase;

std::string contact_text(const Contact& contact) {
  std::string text = contact.phase == Phase::down ? "down" : contact.phase == Phase::up ? "up" : "move";
  for (const Point point : contact.points) {
    text += fmt::format(" {},{}", point.x, point.y);
  }
  return text;
}

/// Two fingers part in two steps.
TouchPath spread(Millis duration = 2ms) {
  return lines_path({{{0.5, 0.5}, {0, 0.5}}, {{0.5, 0.25}, {1, 0.25}}}, duration, 2);
}

struct ScriptedDigitizer final : Digitizer {
  explicit ScriptedDigitizer(std::function<Result<>(const Contact&)> on_send) : on_send(std::move(on_send)) {}
  Result<> send(const Contact& contact) override { return on_send(contact); }
  Result<> drain() override { return drained; }

  std::function<Result<>(const Contact&)> on_send;
  Result<> drained;
};

struct PrivateContacts : testing::Test {
  Result<> play(size_t cancelled_at = SIZE_MAX) {
    return play_contacts(contacts_of(spread()).value(), digitizer, [&](size_t i) { return i != cancelled_at; });
  }

  std::vector<std::string> heard;
  std::map<size_t, Sent> faults;  ///< By the number of sends before.
  ScriptedDigitizer digitizer{[this](const Contact& contact) -> Result<> {
    const auto fault = faults.find(heard.size());
    heard.push_back(contact_text(contact));
    return fault == faults.end() ? Result<>() : fail(Code::device_unavailable, "refused", {}, fault->second);
  }};
};

TEST_F(PrivateContacts, BothFingersAreInEveryMessage) {
  EXPECT_TRUE(play());
  EXPECT_THAT(heard,
              ElementsAre("down 0.5,0.5 0.5,0.25", "move 0.25,0.5 0.75,0.25", "move 0,0.5 1,0.25", "up 0,0.5 1,0.25"));
}

TEST_F(PrivateContacts, CancelLiftsTheFingersWhereTheyAre) {
  EXPECT_EQ(play(0).error().sent, Sent::no);
  EXPECT_TRUE(heard.empty());
  const Error error = play(2).error();
  EXPECT_EQ(error.code, Code::cancelled);
  EXPECT_EQ(error.sent, Sent::yes);
  EXPECT_THAT(heard, ElementsAre("down 0.5,0.5 0.5,0.25", "move 0.25,0.5 0.75,0.25", "up 0.25,0.5 0.75,0.25"));
}

TEST_F(PrivateContacts, ARefusedLandingSendsNothingMore) {
  faults = {{0, Sent::no}};
  EXPECT_EQ(play().error().sent, Sent::no);
  EXPECT_EQ(heard.size(), 1U);
}

TEST_F(PrivateContacts, AnUnconfirmedLandingIsLiftedAndNotRepeated) {
  faults = {{0, Sent::unknown}};
  EXPECT_EQ(play().error().sent, Sent::unknown);
  EXPECT_THAT(heard, ElementsAre("down 0.5,0.5 0.5,0.25", "up 0.5,0.5 0.5,0.25"));
}

TEST_F(PrivateContacts, ADigitizerThatLeftMakesTheOutcomeUnknown) {
  digitizer.drained = fail(Code::outcome_unknown, "left");
  EXPECT_EQ(play().error().sent, Sent::unknown);
}

TEST(PrivateTouch, PathsThatASimulatorCannotPlayAreRefusedWithTheWayOut) {
  TouchPath late_landing = spread();
  late_landing.strokes[1].erase(late_landing.strokes[1].begin());
  TouchPath early_lift = spread();
  early_lift.strokes[1].pop_back();
  TouchPath held = spread();
  held.lifts = false;
  for (const TouchPath& path : {late_landing, early_lift, held, press_path({{0, 0}, {0, 1}, {1, 1}}, 1ms)}) {
    ASSERT_FALSE(contacts_of(path));
    const Error error = play_private_touch("udid", "/developer", path, Cancel()).error();
    EXPECT_EQ(error.code, Code::unsupported);
    EXPECT_EQ(error.sent, Sent::no);
    EXPECT_THAT(error.hint, HasSubstr("TAPSIGHT_WDA_URL"));
  }
  EXPECT_EQ(contacts_of(double_tap_path({0.5, 0.5})).value().size(), 4U);
}

TEST(PrivateTouch, VersionsCompareByNumber) {
  for (const char* version : {"1155.4", "1155.4.1", "1155.10", "1156", "10000.0"}) {
    EXPECT_TRUE(has_input_service(version)) << version;
  }
  for (const char* version : {"1155.3.9", "1155", "1051.17.7", "993.7", "", "unknown"}) {
    EXPECT_FALSE(has_input_service(version)) << version;
  }
}

/// Runs the real child's end in a forked process, over a digitizer that writes each contact to a pipe.
struct PrivateChild : testing::Test {
  static constexpr int k_record = 3;

  void SetUp() override { std::ignore = std::signal(SIGPIPE, SIG_IGN); }

  Result<> run(const TouchPath& path, const std::function<int()>& child) const {
    const auto start = [&](std::vector<int> descriptors) {
      descriptors.push_back(record.write.get());
      return fork_detached(descriptors, child);
    };
    return run_in_child({"udid", "/developer", contacts_of(path).value()}, start, cancel);
  }

  static int serve_recording(const std::function<void(const Contact&)>& then = [](const Contact&) {}) {
    return serve_job([&](const Job&) -> Result<std::unique_ptr<Digitizer>> {
      return std::make_unique<ScriptedDigitizer>([&](const Contact& contact) {
        write_all(k_record, contact_text(contact) + "\n", after(10s));
        then(contact);
        return Result<>();
      });
    });
  }

  static void die(std::string_view last_words) {
    write_all(STDERR_FILENO, last_words, after(10s));
    kill(getpid(), SIGKILL);
  }

  std::string next_heard() {
    std::string line;
    reader.read(record.read.get(), line, after(10s));
    return line;
  }

  std::vector<std::string> heard() {
    record.write.close();
    std::vector<std::string> lines;
    for (std::string line = next_heard(); !line.empty(); line = next_heard()) {
      lines.push_back(line);
    }
    return lines;
  }

  Pipe record = make_pipe().value();
  MessageReader reader{'\n', 4096};
  Cancel cancel;
};

TEST_F(PrivateChild, PlaysThePathWhateverTheFrameworksPrint) {
  EXPECT_TRUE(run(spread(), [] {
    return serve_recording([](const Contact&) { write_all(STDOUT_FILENO, "half a line", after(10s)); });
  }));
  EXPECT_THAT(heard(),
              ElementsAre("down 0.5,0.5 0.5,0.25", "move 0.25,0.5 0.75,0.25", "move 0,0.5 1,0.25", "up 0,0.5 1,0.25"));
}

TEST_F(PrivateChild, ADeathWhileOpeningSentNothing) {
  const Error error = run(spread(), [] {
                        die("loading\n*** Terminating app due to uncaught exception 'NSRange'\n0 CoreFoundation\n");
                        return 0;
                      }).error();
  EXPECT_EQ(error.code, Code::device_unavailable);
  EXPECT_EQ(error.sent, Sent::no);
  EXPECT_THAT(error.message, testing::AllOf(HasSubstr("signal 9"), HasSubstr("NSRange")));
}

TEST_F(PrivateChild, AfterADeathInMidGestureAnotherChildLifts) {
  const Error error = run(spread(), [] {
                        return serve_recording([](const Contact& contact) {
                          if (contact.phase == Phase::move) {
                            die("");
                          }
                        });
                      }).error();
  EXPECT_EQ(error.code, Code::outcome_unknown);
  EXPECT_EQ(error.sent, Sent::unknown);
  EXPECT_THAT(error.message, Not(HasSubstr("still be down")));
  EXPECT_THAT(heard(), ElementsAre("down 0.5,0.5 0.5,0.25", "move 0.25,0.5 0.75,0.25", "up 0.25,0.5 0.75,0.25"));
}

TEST_F(PrivateChild, SaysSoIfTheFingersCouldNotBeLifted) {
  const Result<> outcome = run(spread(), [] { return serve_recording([](const Contact&) { die(""); }); });
  EXPECT_THAT(outcome.error().message, HasSubstr("a finger may still be down"));
}

TEST_F(PrivateChild, CancelReachesTheChildAndItLifts) {
  // The thread starts after the fork, which is not safe beside one.
  std::thread canceller;
  const auto start = [&](std::vector<int> descriptors) {
    descriptors.push_back(record.write.get());
    Result<pid_t> child = fork_detached(descriptors, [] { return serve_recording(); });
    canceller = std::thread([&] {
      wait_readable(record.read.get(), after(10s));
      cancel.raise();
    });
    return child;
  };
  const Error error = run_in_child({"udid", "/developer", contacts_of(spread(1h)).value()}, start, cancel).error();
  canceller.join();
  EXPECT_EQ(error.code, Code::cancelled);
  EXPECT_EQ(error.sent, Sent::yes);
  EXPECT_THAT(heard(), ElementsAre("down 0.5,0.5 0.5,0.25", "up 0.5,0.5 0.5,0.25"));
}

TEST_F(PrivateChild, CancelBeforeTheStartSendsNothing) {
  cancel.raise();
  const Error error = run(spread(), [] { return serve_recording(); }).error();
  EXPECT_EQ(error.code, Code::cancelled);
  EXPECT_EQ(error.sent, Sent::no);
  EXPECT_TRUE(heard().empty());
}

#ifndef __APPLE__
TEST_F(PrivateChild, TheRealOneNeedsAMac) {
  const Error error = run(spread(), &serve_private_touch).error();
  EXPECT_EQ(error.code, Code::unsupported);
  EXPECT_EQ(error.sent, Sent::no);
  EXPECT_THAT(error.message, HasSubstr("needs a Mac"));
}
#endif

}  // namespace
}  // namespace tapsight::private_touch
