#include "flows/history.hpp"

#include "base/text.hpp"
#include "engine/session.hpp"
#include "flows/flow_text.hpp"
#include "screen/query/target.hpp"

namespace tapsight {
namespace {

constexpr size_t k_kept_steps = 1000;
constexpr size_t k_longest_kept_step = 20000;

class StepWriter {
 public:
  explicit StepWriter(Session& session) : m_memory(session.memory()), m_facts(session.facts()) {}

  std::string text(const std::string& word, bool typed) {
    if (typed && m_facts.typed_secret && !word.empty()) {
      return m_memory.secrets.variable_for(word, false);
    }
    return with_variables(m_memory.secrets, word, flow_word);
  }

  std::string target(const std::string& word) {
    const auto found = m_facts.targets.find(word);
    if (found == m_facts.targets.end()) {
      caveat = parse_point(word) ? "by its place, which holds only on a screen of this size" : caveat;
      return text(word, false);
    }
    const StepFacts::Meaning& meaning = found->second;
    if (meaning.durable.empty()) {
      caveat = meaning.point.empty() ? "left out, since its target has no name of its own"
                                     : "by its place, since its target has no name of its own";
    }
    return flow_word(!meaning.durable.empty() ? meaning.durable : !meaning.point.empty() ? meaning.point : word);
  }

  std::string caveat;

 private:
  Memory& m_memory;
  const StepFacts& m_facts;
};

}  // namespace

void remember_step(Session& session, Arguments arguments, bool succeeded) {
  std::erase_if(arguments.options, [&](const auto& given) {
    const Option* option = option_named(arguments.verb->options, given.first);
    return !(option == nullptr ? option_named(common_options(), given.first) : option)->recorded;
  });
  const std::string& command = session.facts().recorded_as.empty() ? arguments.command : session.facts().recorded_as;
  if (command != arguments.command) {
    arguments.options.clear();
  }
  StepWriter writer(session);
  std::string words;
  bool dashed = false;
  for (size_t i = 0; i < arguments.words.size(); ++i) {
    const Type type = arguments.type_of_word(i);
    const std::string written = type == Type::target ? writer.target(arguments.words[i])
                                : type != Type::secret || succeeded
                                    ? writer.text(arguments.words[i], type == Type::secret)
                                    : std::string(k_ellipsis);
    dashed = dashed || written.starts_with('-') || written.starts_with("\"-");
    words += " " + written;
  }
  std::string options;
  for (const auto& [name, values] : arguments.options) {
    options += values.empty() ? " " + name : "";
    for (const std::string& value : values) {
      options += fmt::format(
          " {} {}", name, arguments.type_of(name) == Type::target ? writer.target(value) : writer.text(value, false));
    }
  }
  PastStep step{command + (dashed ? options + " --" + words : words + options),
                succeeded ? writer.caveat : "left out, since it failed after it had sent input",
                succeeded && arguments.verb->has(Trait::opens_app)};
  if (step.line.size() > k_longest_kept_step) {
    step = {command, "left out, since it is too long"};
  }
  std::deque<PastStep>& steps = session.memory().history.steps;
  steps.push_back(std::move(step));
  if (steps.size() > k_kept_steps) {
    steps.pop_front();
  }
}

}  // namespace tapsight
