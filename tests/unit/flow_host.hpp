#pragma once

#include <mutex>

#include "base/text.hpp"
#include "command_line/parse.hpp"
#include "daemon/protocol.hpp"
#include "form_phone.hpp"

namespace tapsight {

/// What all the hosts of one test share.
struct FlowBench {
  Path folder;
  DeviceState& state;
  std::vector<std::string> commands;  ///< Each command that a client ran, without its `--device`.
  std::vector<std::string> shown;

  /// Answers for the commands that the fake phone cannot run, by the command's name.
  std::map<std::string, std::function<Result<Reply>(const Arguments&)>> stubs;
  std::recursive_mutex mutex;
};

/// Runs commands on a fake phone, with no daemon. Every device id means that phone.
class FlowHost final : public Host {
 public:
  FlowHost(FlowBench& bench, const Cancel& cancel, bool is_client)
      : Host(&cancel), m_bench(bench), m_is_client(is_client) {}

  Result<Reply> on_device(const Arguments& arguments) override {
    return perform_to_end(arguments, TRY(plan_verb(arguments)));
  }

  Result<Reply> call_procedure(const std::string& /*device*/, const ProcedureCall& call) override {
    Arguments arguments;
    const Work work = TRY(plan_procedure(call, arguments));
    return m_bench.stubs.contains(call.name) ? m_bench.stubs.at(call.name)(arguments) : perform_to_end(arguments, work);
  }

  Result<Arguments> parse(const std::vector<std::string>& words) override {
    return parse_command_line(words, [](const Arguments&) { return "web"; });
  }

  Result<Reply> run_parsed(Arguments arguments) override {
    TRY(resolve(arguments));
    std::unique_lock lock(m_bench.mutex, std::defer_lock);
    if (m_is_client) {
      lock.lock();
      m_bench.commands.push_back(command_text(arguments));
    }
    if (!m_bench.stubs.contains(arguments.command)) {
      return dispatch(arguments);
    }
    if (arguments.verb->plan != nullptr) {
      TRY(plan_verb(arguments));
    }
    return m_bench.stubs.at(arguments.command)(arguments);
  }

  std::unique_ptr<Host> client_host(const Cancel& cancel, const std::string& /*caller*/) override {
    return std::make_unique<FlowHost>(m_bench, cancel, true);
  }

  Result<std::string> chosen_device(const Arguments& arguments) override {
    return arguments.has("--device") ? arguments.text("--device") : "web";
  }

  Result<Path> device_folder(const std::string& id) override {
    std::filesystem::create_directories(m_bench.folder / "devices" / id);
    return m_bench.folder / "devices" / id;
  }

  Result<Reply> serve(const Arguments& /*arguments*/) override { return fail(Code::unsupported, "no server"); }
  Result<Path> state_folder() override { return m_bench.folder / "devices"; }
  Result<std::vector<DeviceStatus>> devices() override { return {}; }
  Result<bool> stop(const std::string& /*id*/) override { return true; }
  bool has_daemons() const override { return true; }
  bool owns_streams() const override { return false; }
  void show(std::string_view text) override { m_bench.shown.emplace_back(text); }

 private:
  static std::string command_text(const Arguments& arguments) {
    std::string text = arguments.command;
    for (const std::string& word : arguments.words) {
      text += " " + word;
    }
    for (const auto& [name, values] : arguments.options) {
      if (name != "--device") {
        text += " " + name + (values.empty() ? "" : " " + join(values, " "));
      }
    }
    return text;
  }

  /// The outcome takes the same round trip through JSON as a daemon's does.
  Result<Reply> perform_to_end(const Arguments& arguments, const Work& work) {
    const std::scoped_lock lock(m_bench.mutex);
    const Instant start = Clock::now();
    Result<Reply> outcome = perform(arguments, work, m_bench.state, "", cancel());
    while (has_yielded(outcome)) {
      outcome = perform(arguments, work, m_bench.state, "", cancel(), std::chrono::ceil<Millis>(Clock::now() - start));
    }
    return outcome_from(outcome_json(outcome));
  }

  FlowBench& m_bench;
  bool m_is_client;
};

/// Writes flow files to a folder of its own, and runs them on a `Phone`.
template <typename Phone>
class FlowsOn : public testing::Test {
 protected:
  using Lines = std::vector<std::string>;

  void SetUp() override { std::filesystem::create_directories(m_folder); }
  void TearDown() override { remove_path(m_folder); }

  Phone& phone() { return dynamic_cast<Phone&>(m_state.device()); }
  FlowBench& bench() { return m_bench; }
  Cancel& cancel() { return m_cancel; }
  std::string path(const std::string& name) const { return m_folder / name; }
  std::string read(const std::string& name) const { return read_file(path(name), size_t{1} << 24U).value(); }

  std::string write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories(Path(path(name)).parent_path());
    EXPECT_TRUE(write_file(path(name), text));
    return path(name);
  }

  /// Makes these commands succeed with no answer.
  void stub(const Lines& commands) {
    for (const std::string& command : commands) {
      m_bench.stubs[command] = [](const Arguments&) { return Reply(); };
    }
  }

  void stub(const std::string& command, const Result<Reply>& outcome) {
    m_bench.stubs[command] = [outcome](const Arguments&) { return outcome; };
  }

  Result<Reply> run(const Lines& words) { return FlowHost(m_bench, m_cancel, false).run(words); }

  /// The answer, or the error's code and message. The test's folder is left out of any path in them.
  std::string text_of(const Result<Reply>& outcome) const {
    std::string text =
        outcome ? outcome->text : fmt::format("{}: {}", code_name(outcome.error().code), outcome.error().message);
    const std::string prefix = m_folder.string() + "/";
    for (size_t at = text.find(prefix); at != std::string::npos; at = text.find(prefix)) {
      text.erase(at, prefix.size());
    }
    return text;
  }

  /// Writes one flow and runs it.
  std::string play(const std::string& name, const std::string& text, Lines options = {}) {
    m_bench.commands.clear();
    options.insert(options.begin(), {"run", write(name, text)});
    return text_of(run(options));
  }

 private:
  Path m_folder = Path(testing::TempDir()) / fmt::format("tapsight-flows-{}", getpid());
  Cancel m_cancel;
  DeviceState m_state{std::make_unique<Phone>(), m_folder, {}};
  FlowBench m_bench{m_folder, m_state};
};

using FlowOnList = FlowsOn<IdlePhone>;
using FlowOnForm = FlowsOn<FormPhone>;

inline constexpr const char* k_flow_passed = "1 of 1 passed";

}  // namespace tapsight
