#include "flows/flow_file.hpp"

#include "base/text.hpp"
#include "flows/steps.hpp"

namespace tapsight {
namespace {

constexpr int k_deepest_block = 30;
constexpr int k_most_repeats = 10'000;

/// The step without its first word.
FlowStep rest_of(FlowStep step) {
  step.words.erase(step.words.begin());
  return step;
}

Result<Reply> play_command(Player& player, const FlowStep& step) {
  const std::optional<Millis> sleep = sleep_of(step);
  return sleep ? player.cancel().sleep(*sleep).map([] { return Reply(); }) : player.call(step.words);
}

class FlowFile {
 public:
  FlowFile(Path file, Variables given, SubflowLimits& limits)
      : m_file(std::move(file)), m_given(std::move(given)), m_limits(limits) {}

  Result<Statements> read(const std::string& named_at) {
    return m_limits.read(m_file, named_at, [&]() -> Result<Statements> {
      m_steps = TRY(parse_flow(TRY(read_text_file(m_file, k_largest_flow)), m_given, escape(m_file.string()) + ":"));
      Statements statements = TRY(read_block(0));
      if (m_next < m_steps.size()) {
        return refusal(m_steps[m_next], m_steps[m_next].words[0] + " belongs to no if, repeat or retry");
      }
      if (statements.empty()) {
        return fail(Code::bad_input, file_label(m_file) + " has no steps", "write one command on each line");
      }
      return statements;
    });
  }

 private:
  std::string place(const FlowStep& step) const { return fmt::format("{}:{}: ", escape(m_file.string()), step.line); }

  Failure refusal(const FlowStep& step, const std::string& cause) const {
    return fail(Code::bad_input, place(step) + cause + "; no step was run", "tapsight run --help");
  }

  bool is_next(std::string_view word) const {
    return m_next < m_steps.size() && m_steps[m_next].words.size() == 1 && m_steps[m_next].words[0] == word;
  }

  Result<Statements> read_block(int depth) {
    Statements statements;
    while (m_next < m_steps.size() && !is_next("end") && !is_next("else")) {
      FlowStep step = m_steps[m_next++];
      step.file = m_file;
      TRY(m_limits.count_statement(place(step)));
      if (depth > k_deepest_block) {
        return refusal(step, fmt::format("blocks are nested more than {} deep", k_deepest_block));
      }
      const bool optional = step.words[0] == "optional" && step.words.size() > 1;
      statements.push_back(TRY(read_statement(optional ? rest_of(step) : step, depth)));
      statements.back().optional = optional;
    }
    return statements;
  }

  Result<> read_end(const FlowStep& opening) {
    if (!is_next("end")) {
      return refusal(opening, opening.words[0] + " has no end");
    }
    ++m_next;
    return {};
  }

  Result<Statement> read_command(const FlowStep& step) const {
    if (const Result<> checked = check_step(step, true, escape(m_file.string()) + ":"); !checked) {
      return fail(Code::bad_input, checked.error().message, checked.error().hint);
    }
    return Statement{step, guarded_source(step), false, [step](Player& player) { return play_command(player, step); }};
  }

  Result<Statement> read_include(const FlowStep& step) {
    Variables given = m_given;
    for (const std::string& pair : std::span(step.words).subspan(2)) {
      if (pair.find('=') == std::string::npos) {
        return refusal(step, "include takes a FILE, and then NAME=VALUE pairs");
      }
      given[pair.substr(0, pair.find('='))] = pair.substr(pair.find('=') + 1);
    }
    Statements body =
        TRY(FlowFile((m_file.parent_path() / step.words[1]).lexically_normal(), given, m_limits).read(place(step)));
    return Statement{.step = step,
                     .guarded = "include " + flow_word(step.words[1]),
                     .block = [body = std::move(body)](Player& player) { return player.play(body); }};
  }

  Result<Statement> read_if(FlowStep step, int depth) {
    const bool is_negated = step.words[1] == "not" && step.words.size() > 2;
    const FlowStep test = is_negated ? rest_of(rest_of(step)) : rest_of(step);
    const bool asks_platform = test.words[0] == "platform";
    if (asks_platform
            ? test.words.size() != 2 || !std::set<std::string>{"android", "ios", "web"}.contains(test.words[1])
            : !only_checks(test)) {
      return refusal(step, "if takes an assert, a wait, a check, or platform android, ios or web");
    }
    step.source = asks_platform ? step.source : TRY(read_command(test)).guarded;
    const Statements then = TRY(read_block(depth + 1));
    const bool has_else = is_next("else");
    m_next += has_else ? 1 : 0;
    const Statements otherwise = has_else ? TRY(read_block(depth + 1)) : Statements();
    TRY(read_end(step));
    return Statement{
        .step = step, .guarded = step.source, .block = [=](Player& player) -> Result<> {
          const bool holds = TRY(player.decide(step, [&]() -> Result<bool> {
            if (asks_platform) {
              return (TRY(player.platform()) == test.words[1]) != is_negated;
            }
            const Result<Reply> reply = player.call(test.words);
            if (!reply && (exit_status(reply.error().code) != 1 || reply.error().code == Code::app_crashed)) {
              return Failure(reply.error());
            }
            return reply.has_value() != is_negated;
          }));
          return player.play(holds ? then : otherwise);
        }};
  }

  Result<Statement> read_loop(const FlowStep& step, int depth) {
    const double count = step.words.size() == 2 ? parse_number(step.words[1]).value_or(-1) : -1;
    if (count < 0 || count > k_most_repeats || count != std::floor(count)) {
      return refusal(step, fmt::format("{} takes a count of up to {}", step.words[0], k_most_repeats));
    }
    const Statements body = TRY(read_block(depth + 1));
    TRY(read_end(step));
    return Statement{
        .step = step,
        .guarded = step.source,
        .block = [body, times = rounded(count), retries = step.words[0] == "retry"](Player& player) -> Result<> {
          for (int i = 0; i < times && !retries; ++i) {
            TRY(player.play(body));
          }
          return retries ? player.retry(times, [&] { return player.play(body); }) : Result<>();
        }};
  }

  Result<Statement> read_statement(const FlowStep& step, int depth) {
    const std::string& word = step.words[0];
    if ((word == "include" || word == "if" || word == "optional") && step.words.size() == 1) {
      return refusal(step, word + " needs something after it");
    }
    return word == "include"                     ? read_include(step)
           : word == "if"                        ? read_if(step, depth)
           : word == "repeat" || word == "retry" ? read_loop(step, depth)
                                                 : read_command(step);
  }

  Path m_file;
  Variables m_given;
  SubflowLimits& m_limits;
  std::vector<FlowStep> m_steps;
  size_t m_next = 0;
};

}  // namespace

Result<Statements> read_flow_file(const Path& file, const Variables& given) {
  SubflowLimits limits;
  return FlowFile(file, given, limits).read("");
}

}  // namespace tapsight
