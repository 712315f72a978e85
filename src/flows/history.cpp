#include "flows/history.hpp"

#include "base/text.hpp"
#include "engine/session.hpp"
#include "flows/flow_text.hpp"
#include "screen/query/target.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_history_steps = 1000;
constexpr size_t k_max_step_length = 20000;

class StepWriter {
 public:
  explicit StepWriter(Session& session) : m_memory(session.memory()), m_effects(session.effects()) {}

  std::string format(const std::string& word, Type type) {
    if (type == Type::target) {
      return format_target(word);
    }
    if (type == Type::secret && m_effects.typed_secret && !word.empty()) {
      return m_memory.secrets.variable_for(word, false);
    }
    return replace_secrets_with_variables(m_memory.secrets, word, flow_word);
  }

  Caveat caveat = Caveat::none;

 private:
  std::string format_target(const std::string& word) {
    const auto found = m_effects.targets.find(word);
    if (found == m_effects.targets.end()) {
      caveat = parse_point(word) ? Caveat::given_point : caveat;
      return format(word, Type::text);
    }
    const CommandEffects::ResolvedTarget& target = found->second;
    if (!target.durable.empty()) {
      return flow_word(target.durable);
    }
    caveat = target.point.empty() ? Caveat::unnamed_target : Caveat::point_for_unnamed_target;
    return flow_word(target.point.empty() ? word : target.point);
  }

  Memory& m_memory;
  const CommandEffects& m_effects;
};

}  // namespace

void record_step(Session& session, Arguments arguments, bool succeeded) {
  std::erase_if(arguments.options, [&](const auto& used_option) {
    const Option* option = option_named(arguments.verb->options, used_option.first);
    return !(option == nullptr ? option_named(common_options(), used_option.first) : option)->recorded;
  });
  const CommandEffects& effects = session.effects();
  if (!effects.recorded_as.empty()) {
    arguments.command = effects.recorded_as;
    arguments.options.clear();
  }
  if (!effects.recorded_words.empty()) {
    arguments.words = effects.recorded_words;
  }
  StepWriter writer(session);
  std::string words;
  bool has_dash_word = false;
  for (size_t i = 0; i < arguments.words.size(); ++i) {
    const Type type = arguments.type_of_word(i);
    // After a failure it is not known whether the text was a password.
    const std::string formatted =
        type == Type::secret && !succeeded ? std::string(k_ellipsis) : writer.format(arguments.words[i], type);
    has_dash_word = has_dash_word || formatted.starts_with('-') || formatted.starts_with("\"-");
    words += " " + formatted;
  }
  std::string options;
  for (const auto& [name, values] : arguments.options) {
    options += values.empty() ? " " + name : "";
    for (const std::string& value : values) {
      const Type type = arguments.type_of(name) == Type::target ? Type::target : Type::text;
      options += fmt::format(" {} {}", name, writer.format(value, type));
    }
  }
  PastStep step{arguments.command + (has_dash_word ? options + " --" + words : words + options)};
  step.caveat = succeeded ? writer.caveat : Caveat::failed;
  step.opens = succeeded && arguments.verb->has(Trait::opens_app);
  if (step.line.size() > k_max_step_length) {
    step = {arguments.command, Caveat::too_long};
  }
  step.in_dialog = effects.in_dialog;
  std::deque<PastStep>& steps = session.memory().history.steps;
  steps.push_back(std::move(step));
  if (steps.size() > k_max_history_steps) {
    steps.pop_front();
  }
}

std::string_view caveat_text(Caveat caveat) {
  constexpr std::array k_texts = {"",
                                  "by its place, which holds only on a screen of this size",
                                  "by its place, since its target has no name of its own",
                                  "left out, since its target has no name of its own",
                                  "left out, since it failed after it had sent input",
                                  "left out, since it is too long"};
  return k_texts.at(static_cast<size_t>(caveat));
}

}  // namespace tapsight
