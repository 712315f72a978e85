#pragma once

#include <unistd.h>

#include "daemon/perform.hpp"
#include "engine/session.hpp"
#include "trees.hpp"

namespace tapsight {

/// A device with no optional ability: a native list that gives no offsets and cannot tell when it is still.
class FakePhone : public Device {
 public:
  std::vector<std::string> names = contact_names(60);
  double offset = 0;
  double true_slop = 8;
  std::vector<double> coasting;  ///< What each further read adds to the offset.
  std::vector<std::string> tapped;
  std::vector<TouchPath> paths;

  InputTraits traits() const override { return {.touch_slop = 8}; }

  Result<Reading> read(const ReadRequest& /*request*/, const Cancel& /*cancel*/) override {
    if (!coasting.empty()) {
      offset += coasting.back();
      coasting.pop_back();
    }
    Tree tree = list_tree(names, offset);
    tree.finish();
    return Reading{std::move(tree)};
  }

  Result<> touch(const TouchPath& path, const Cancel& /*cancel*/) override {
    paths.push_back(path);
    const Point from = path.strokes[0].front().point;
    if (const double travel = from.y - path.strokes[0].back().point.y; travel != 0) {
      const double followed = std::copysign(std::max(0.0, std::abs(travel) - true_slop), travel);
      offset = std::clamp(offset + followed, 0.0, 80.0 * static_cast<double>(names.size()) - 560);
    } else {
      tapped.push_back(names.at(static_cast<size_t>((from.y - 120 + offset) / 80)) + (from.x >= 320 ? "/Delete" : ""));
    }
    return {};
  }

  void abandon_touch() override { tapped.emplace_back("abandoned"); }
  Result<> type(std::string_view /*text*/, const Cancel& /*cancel*/) override { return lost_link(); }
  Result<> press(Key /*key*/, const Cancel& /*cancel*/) override { return lost_link(); }
  Result<std::string> capture(bool /*full*/, const Cancel& /*cancel*/) override { return lost_link(); }
  bool idle(Instant /*until*/, const Cancel& /*wake*/) override { return true; }
  void shut_down() override {}
  void hand_over(Millis /*max_wait*/) override {}

 private:
  static Failure lost_link() { return fail(Code::outcome_unknown, "the link broke", "", Sent::unknown); }
};

/// Says that it is idle at every read.
class IdlePhone : public FakePhone, public IdleDetector {
 public:
  Result<Reading> read_when_idle(const ReadRequest& request, bool /*after_input*/, Instant /*deadline*/,
                                 const Cancel& cancel) override {
    return read(request, cancel);
  }
};

/// Runs commands from the table on a `FakePhone`, or on one that can do more.
template <typename Phone>
class OnPhone : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(m_folder); }
  void TearDown() override { remove_path(m_folder); }

  Phone& phone() { return dynamic_cast<Phone&>(m_state.device()); }

  Result<Reply> run(const Arguments& arguments, const std::string& caller = "") {
    return perform(arguments, TRY(plan_verb(arguments)), m_state, caller, m_cancel);
  }

  Cancel& cancel() { return m_cancel; }

  std::string said(const Arguments& arguments, const std::string& caller = "") {
    const Result<Reply> reply = run(arguments, caller);
    return reply ? reply->text : fmt::format("error: {}\nhint: {}", reply.error().message, reply.error().hint);
  }

 private:
  Path m_folder = Path(testing::TempDir()) / fmt::format("tapsight-fake-{}", getpid());
  Cancel m_cancel;
  DeviceState m_state{std::make_unique<Phone>(), m_folder, {}};
};

using OnFakePhone = OnPhone<FakePhone>;

}  // namespace tapsight
