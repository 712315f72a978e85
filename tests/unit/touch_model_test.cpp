#include "base/os/process.hpp"
#include "changing_app.hpp"

namespace tapsight {
namespace {

/// A caller who looks, is overtaken by changes, and taps by refs of any age. The app itself judges each touch.
class ModelRun {
 public:
  ModelRun(unsigned seed, const Path& folder, std::map<std::string, int>& tally)
      : m_state(std::make_unique<ChangingApp>(seed), folder, {}),
        m_app(dynamic_cast<ChangingApp&>(m_state.device())),
        m_tally(tally) {}

  /// What went wrong in one more case; mostly empty.
  std::string next_case() {
    if (m_shown.empty() || m_app.pick(3) > 0) {
      look();
    }
    for (size_t changes = 1 + m_app.pick(2); changes > 0; --changes) {
      m_story += fmt::format("[{}]\n", m_app.change());
    }
    if (m_shown.empty()) {
      return {};
    }
    const int ref = m_app.pick(6) > 0
                        ? m_shown[m_app.pick(m_shown.size())]
                        : std::next(m_deeds.begin(), static_cast<ptrdiff_t>(m_app.pick(m_deeds.size())))->first;
    const Result<Reply> reply = tap(ref);
    if (reply) {
      ++m_tally["touched"];
      return m_app.touched.size() == 1 && m_app.touched[0].deed == m_deeds[ref] && m_app.touched[0].usable
                 ? ""
                 : fault("it meant " + m_deeds[ref]);
    }
    ++m_tally[is_within_reach(m_deeds[ref]) ? "refused needlessly" : "refused"];
    if (!m_app.touched.empty()) {
      return fault("it was refused");
    }
    return reply.error().hint.ends_with("the same command again") ? repeat_knowingly(ref) : "";
  }

 private:
  Result<Reply> run(const Arguments& arguments) {
    Result<Reply> reply = perform(arguments, TRY(plan_verb(arguments)), m_state, "", m_cancel);
    m_story += fmt::format("$ {} {}\n{}\n", arguments.command, arguments.words.empty() ? "" : arguments.words[0],
                           reply ? reply->text : reply.error().message);
    return reply;
  }

  void look() {
    m_shown.clear();
    run({"ui"});
    for (const ShownLine& line : m_state.memory().records[""].baseline->shown.lines) {
      const auto control = std::ranges::find(m_app.controls, line.centre, &ChangingApp::Control::centre);
      if (line.name.starts_with('@') && control != m_app.controls.end()) {
        m_shown.push_back(std::stoi(line.name.substr(1)));
        m_deeds[m_shown.back()] = control->deed;
      }
    }
  }

  Result<Reply> tap(int ref) {
    m_app.touched.clear();
    return run({"tap", {fmt::format("@{}", ref)}, {{"--quiet", {}}}});
  }

  std::string repeat_knowingly(int ref) {
    if (!tap(ref) || m_app.touched.size() != 1 || !m_app.touched[0].usable) {
      return fault("the same command did not work again");
    }
    m_deeds[ref] = m_app.touched[0].deed;
    return {};
  }

  bool is_within_reach(const std::string& deed) const {
    return std::ranges::count(m_app.controls, deed, &ChangingApp::Control::deed) == 1 &&
           std::ranges::any_of(m_app.controls, [&](const ChangingApp::Control& control) {
             return control.deed == deed && control.usable && !control.frame.empty() &&
                    m_app.controls.back().deed != "the cover" &&
                    m_app.control_at(control.frame.origin() + Point{1, 1}) == &control;
           });
  }

  std::string fault(const std::string& what) const {
    return fmt::format("{}{}, and the app got {}", m_story, what,
                       m_app.touched.empty() ? "nothing" : m_app.touched[0].deed);
  }

  Cancel m_cancel;
  DeviceState m_state;
  ChangingApp& m_app;
  std::map<std::string, int>& m_tally;
  std::map<int, std::string> m_deeds;  ///< What the caller takes each ref for.
  std::vector<int> m_shown;
  std::string m_story;
};

TEST(TouchModel, NoTouchIsWrongWhateverChangesBeforeIt) {
  constexpr int k_cases_a_seed = 8;
  const int cases = rounded(parse_number(environment_value("MODEL_CASES")).value_or(3000));
  const int first = rounded(parse_number(environment_value("MODEL_SEED")).value_or(0));
  std::map<std::string, int> tally;
  for (int seed = first; seed < first + cases / k_cases_a_seed; ++seed) {
    ModelRun model(seed, "/dev/null", tally);
    for (int step = 0; step < k_cases_a_seed; ++step) {
      const std::string fault = model.next_case();
      ASSERT_TRUE(fault.empty()) << fault << "\nwith MODEL_SEED=" << seed;
    }
  }
  for (const auto& [outcome, count] : tally) {
    fmt::print("{}: {}\n", outcome, count);
  }
  EXPECT_GT(tally["touched"], cases / 3);
}

}  // namespace
}  // namespace tapsight
