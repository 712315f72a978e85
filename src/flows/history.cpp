#include "flows/history.hpp"

#include <re2/re2.h>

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
      caveat = target.is_repeated && caveat == Caveat::none ? Caveat::repeated_target : caveat;
      return flow_word(target.durable);
    }
    caveat = target.point.empty() ? Caveat::unnamed_target : Caveat::point_for_unnamed_target;
    return flow_word(target.point.empty() ? word : target.point);
  }

  Memory& m_memory;
  const CommandEffects& m_effects;
};

/// Numbers the variables of one flow from the start. The history's own numbers count every secret of the device.
class VariableNames {
 public:
  std::string renamed_in(std::string_view line) {
    // An escaped character is matched too, so that the text `\${PASSWORD}` is not taken for a variable.
    static const RE2 variable(R"((?s)((?:\\.|[^\\])*?)\$\{((PASSWORD|TOKEN)(?:_\d+)?)\})");
    re2::StringPiece rest(line.data(), line.size());
    std::string renamed;
    std::string before;
    std::string old_name;
    std::string stem;
    while (RE2::Consume(&rest, variable, &before, &old_name, &stem)) {
      if (!m_new_names.contains(old_name)) {
        const int number = ++m_counts[stem];
        names.push_back(number == 1 ? stem : fmt::format("{}_{}", stem, number));
        m_new_names[old_name] = names.back();
      }
      renamed += fmt::format("{}${{{}}}", before, m_new_names[old_name]);
    }
    return renamed.append(rest.data(), rest.size());
  }

  std::vector<std::string> names;

 private:
  std::map<std::string, std::string> m_new_names;
  std::map<std::string, int> m_counts;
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
  step.caller = session.caller();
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
                                  "left out, since it is too long",
                                  "its target is unique only among what was in view"};
  return k_texts.at(static_cast<size_t>(caveat));
}

std::string RecordedFlow::summary(const std::string& path) const {
  std::string said = fmt::format("saved {} steps; repeat them with: tapsight run {}", steps.size(), shell_quote(path));
  if (!variables.empty()) {
    said += fmt::format("\nits ${{{}}} {} from the environment or --var", join(variables, "} and ${"),
                        variables.size() == 1 ? "comes" : "come");
  }
  if (std::ranges::any_of(caveats, [](Caveat caveat) { return PastStep{.caveat = caveat}.is_omitted(); })) {
    said += "\nsome steps were left out, so the flow is incomplete: see its comments";
  } else if (caveats.contains(Caveat::given_point) || caveats.contains(Caveat::point_for_unnamed_target)) {
    said += "\nsome steps use a position on the screen: see its comments";
  } else if (caveats.contains(Caveat::repeated_target)) {
    said += "\nsome steps depend on what is scrolled into view: see its comments";
  }
  return said;
}

StepPosition last_open_before(const History& history, const StepPosition& end) {
  const auto found = std::find_if(std::make_reverse_iterator(end), history.steps.rend(),
                                  [](const PastStep& step) { return step.opens; });
  return found == history.steps.rend() ? history.steps.begin() : found.base() - 1;
}

RecordedFlow recorded_flow(const StepPosition& first, const StepPosition& end, Secrets& secrets) {
  RecordedFlow flow{"# tapsight flow 1"};  // A recording has only plain commands, so format 1 is enough.
  if (std::all_of(first, end, [](const PastStep& step) { return step.in_dialog.has_value(); })) {
    append_line(flow.text, k_dialogs_header);
  }
  if (std::none_of(first, end, [](const PastStep& step) { return step.opens; })) {
    append_line(flow.text, "# It starts on whatever screen is there. Add an open command first.");
  }
  VariableNames variables;
  for (auto step = first; step != end; ++step) {
    // A later step may have made a part of this one a secret.
    const std::string line = variables.renamed_in(replace_secrets_with_variables(secrets, step->line));
    flow.text += (step->is_omitted() ? "\n# " : "\n") + line;
    flow.text += step->caveat == Caveat::none ? "" : fmt::format("  # {}", caveat_text(step->caveat));
    flow.text += step->in_dialog.value_or(false) ? fmt::format("  {}", k_dialog_mark) : "";
    flow.caveats.insert(step->caveat);
    if (!step->is_omitted()) {
      flow.steps.push_back(line);
    }
  }
  flow.variables = std::move(variables.names);
  return flow;
}

}  // namespace tapsight
