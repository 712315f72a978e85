#include "verbs/spec/verb.hpp"

#include "base/text.hpp"
#include "verbs/spec/filmed_work.hpp"

namespace tapsight {
namespace {

/// The function that describes each verb, and the path of its source file.
auto& registered_verbs() {
  static std::vector<std::pair<Verb (*)(), std::string_view>> registered;
  return registered;
}

Verb with_inherited_options(Verb verb) {
  for (Verb& subverb : verb.subverbs) {
    if (!verb.has_handler()) {
      subverb.options.insert(subverb.options.end(), verb.options.begin(), verb.options.end());
    }
    subverb = with_inherited_options(std::move(subverb));
  }
  return verb;
}

/// Whether the next word must be a sub-verb.
bool expects_subverb(const Verb& verb, const std::vector<std::string>& words) {
  return !verb.subverbs.empty() &&
         (!verb.has_handler() ||
          (!words.empty() && (verb.words.empty() || std::ranges::count(verb.subverbs, words[0], &Verb::name) > 0)));
}

}  // namespace

bool Verb::has(Trait trait) const {
  return std::ranges::count(traits, trait) > 0;
}

std::string Verb::synopsis() const {
  std::string text(name);
  for (const Word& word : words) {
    text += fmt::format(" {}", word.name);
  }
  if (words.empty() && !subverbs.empty()) {
    const std::string names = subverbs.size() > 3 ? "VERB" : join(item_names(subverbs), "|");
    text += has_handler() ? " [" + names + "]" : " " + names;
  }
  return text;
}

Options Verb::all_options() const {
  Options all = options;
  for (const Verb& subverb : subverbs) {
    std::ranges::move(subverb.all_options(), std::back_inserter(all));
  }
  return all;
}

RegisterVerb::RegisterVerb(Verb (*describe)(), const char* file) {
  registered_verbs().emplace_back(describe, file);
}

const std::vector<Verb>& all_verbs() {
  static const std::vector<Verb> verbs = [] {
    std::vector<Verb> all;
    for (const auto& [describe, file] : registered_verbs()) {
      all.push_back(with_inherited_options(describe()));
    }
    std::ranges::sort(all, {}, [](const Verb& verb) {
      return std::tuple(verb.family, verb.help_order == 0, verb.help_order, verb.name);
    });
    return all;
  }();
  return verbs;
}

std::string_view family_name(Family family) {
  return std::array{"See", "Act", "Check", "App", "Repeat", "Set up"}.at(static_cast<size_t>(family));
}

Result<const Verb*> find_verb(std::string_view name) {
  // Most calls need only one verb, which is in the file named after it. Building all verbs would slow start-up by 10%.
  static const Verb first_requested = [file = fmt::format("/{}.cpp", name)] {
    const auto found = std::ranges::find_if(registered_verbs(), [&](auto verb) { return verb.second.ends_with(file); });
    return found == registered_verbs().end() ? Verb() : with_inherited_options(found->first());
  }();
  if (!name.empty() && name == first_requested.name) {
    return &first_requested;
  }
  if (const auto found = std::ranges::find(all_verbs(), name, &Verb::name); found != all_verbs().end()) {
    return &*found;
  }
  static const std::map<std::string_view, std::string> common_mistakes = {
      {"back", "button back"},   {"home", "button home"},        {"launch", "app launch"},
      {"rotate", "orientation"}, {"reboot", "ios reboot"},       {"boot", "ios boot"},
      {"key", "ios key"},        {"key-combo", "ios key-combo"}, {"key-sequence", "ios key-sequence"}};
  const std::string suggestion =
      common_mistakes.contains(name) ? common_mistakes.at(name) : nearest_word(name, item_names(all_verbs()));
  return fail(Code::usage, "there is no command " + quote(cut(name, 40)),
              suggestion.empty() ? "tapsight --help" : "did you mean: tapsight " + suggestion);
}

const Options& common_options() {
  static const Options options = {omitted_from_history({"--device", "ID", "The device to use; see tapsight devices"}),
                                  omitted_from_history({"--json", "", "Print one line of JSON"})};
  return options;
}

Result<> resolve(Arguments& arguments) {
  const std::vector<std::string> command_words = split(arguments.command, ' ');
  const Verb* verb = TRY(find_verb(command_words[0]));
  arguments.command = command_words[0];
  arguments.words.insert(arguments.words.begin(), command_words.begin() + 1, command_words.end());
  while (expects_subverb(*verb, arguments.words)) {
    verb = &verb->subverbs[TRY(arguments.require_choice("a VERB", item_names(verb->subverbs)))];
    arguments.command += fmt::format(" {}", verb->name);
  }
  arguments.verb = verb;
  for (const auto& [name, values] : arguments.options) {
    const Option* verb_option = option_named(verb->options, name);
    const Option* option = verb_option != nullptr ? verb_option : option_named(common_options(), name);
    if (option == nullptr) {
      return arguments.misuse(fmt::format("{} does not apply to {}", name, arguments.command));
    }
    TRY(arguments.check(*option));
  }
  return verb->words.empty() ? arguments.expect_no_words() : Result<>();
}

Result<Reply> Host::dispatch(Arguments arguments) {
  TRY(resolve(arguments));
  return arguments.verb->run_in_client != nullptr ? arguments.verb->run_in_client(arguments, *this)
                                                  : on_device(arguments);
}

Result<Work> plan_verb(Arguments arguments) {
  TRY(resolve(arguments));
  if (arguments.verb->plan == nullptr) {
    return arguments.misuse(arguments.command + " does not run on a device");
  }
  Work work = TRY(arguments.verb->plan(arguments));
  TRY(arguments.expect_no_words());
  if (arguments.has("--strip")) {
    return with_strip(std::move(work), !arguments.has("--no-wait"));
  }
  return work;
}

}  // namespace tapsight
