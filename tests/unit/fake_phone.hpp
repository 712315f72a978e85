#pragma once

#include <unistd.h>

#include "daemon/perform.hpp"
#include "device/conditions.hpp"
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
class IdlePhone : public FakePhone, public IdleControl {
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
  const Path& device_folder() const { return m_folder; }

  /// Saves and loads the memory, as when one process hands the device to the next. `between` may damage the files.
  void hand_over(const std::function<void()>& between = [] {}) {
    save_memory(m_folder, m_state.memory(), 10s);
    between();
    m_state.memory() = load_memory(m_folder);
  }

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

/// Adds settings, logs, a clipboard, page scripts and the opening of apps, and records how they were used.
class EquippedPhone : public IdlePhone, public StateControl, public SystemServices, public PageAccess {
 public:
  /// A condition that is missing here is unsupported.
  Conditions settings = {{Condition::appearance, "light"},
                         {Condition::font_scale, "1"},
                         {Condition::size, "400x800"},
                         {Condition::locale, "en-US"}};
  std::optional<Condition> ignored_setting;
  std::optional<Condition> restart_setting;  ///< An app notices a change to it only when it starts.
  bool fails_to_restore = false;
  std::vector<Report> reports;
  std::string clipboard;
  std::function<Json(std::string_view tool, const Json& request)> page_tool;

  Result<ConditionState> read_condition(Condition condition, const std::string& /*wanted*/,
                                        const Cancel& /*cancel*/) override {
    if (!settings.contains(condition)) {
      return fail(Code::unsupported, "the fake has no such setting");
    }
    return ConditionState{settings[condition], settings[condition], "", condition == restart_setting};
  }

  Result<> set_condition(Condition condition, const std::string& value, const Cancel& /*cancel*/) override {
    if (condition != ignored_setting) {
      settings[condition] = value;
    }
    return {};
  }

  Result<> restore_condition(Condition condition, const Json& undo) override {
    if (fails_to_restore) {
      return fail(Code::device_unavailable, "the link broke");
    }
    settings[condition] = undo.get<std::string>();
    return {};
  }

  std::vector<Report> take_reports() override { return std::exchange(reports, {}); }
  bool has_logs() const override { return true; }
  Result<RunningApp> foreground_app(const Cancel& /*cancel*/) override { return RunningApp{"test", "running"}; }
  Result<> open(const std::string& /*what*/, const Cancel& /*cancel*/) override { return {}; }

  Result<> paste(std::string_view text, const Cancel& cancel) override {
    clipboard = text;
    return type(text, cancel);
  }

  void clear_clipboard() override { clipboard.clear(); }

  Result<Json> use_page_tool(std::string_view tool, const PageElement& /*element*/, const Json& request, bool /*acts*/,
                             const Cancel& /*cancel*/) override {
    if (!page_tool) {
      return fail(Code::unsupported, "no page is in front");
    }
    return page_tool(tool, request);
  }
};

}  // namespace tapsight
