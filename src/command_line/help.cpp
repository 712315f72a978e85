#include "command_line/help.hpp"

#include <set>

#include "base/text.hpp"
#include "compat/aliases.hpp"
#include "platforms/registry.hpp"

namespace tapsight {
namespace {

constexpr std::string_view k_introduction =
    R"(tapsight reads an app's screen as text, acts on it by real touches, and prints what changed.

  tapsight open com.example.app          start an app or a URL, and print the outline
  tapsight tap @3                        act on a ref, or on a label: tap "Sign in"
  tapsight fill Email a@example.com

Every action waits until the screen is idle, then prints + - ~ lines, a new outline, or "no change".
Do not sleep or look again. Lines with ! are toasts, errors and other notices.
)";

constexpr std::string_view k_closing = R"(
Every command takes --device ID, --json and --help.
More: tapsight help targets | errors | settings | app-protocol | sim-use | appium-cli | maestro)";

/// Each topic's name and text.
constexpr auto k_topics = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"targets", R"(A TARGET is one of:
  @7        ref=7       A ref. It stays with its element, and never means another.
  '#3'      row=3       A row of the main list, as last printed; '#3@2' or row=3@2 in the second list.
  '#login'  id=login    An identifier.
  "Sign in" text=7      A whole label, text, placeholder or value, as printed. A bare 7 is a label.
  icon=trash            A control by its icon. hint="Email", value="5" and Button "Save" work as printed too.
  role=Switch           By its role; role=Button:Save adds a label.
  'Wi-Fi >> role=Switch'  The one in the row that has this label or id.
  wifi_switch           A named ref from tapsight snapshot; also ref=wifi_switch.
  css=.price            A CSS selector, in web content.
  xpath=//*[@text='OK'] An XPath, in the page or in ui --format xml.
  120,300               A point, in the outline's units; 360,900px in device pixels.
A shell drops an unquoted #, so quote it or use the second spelling.

Or name it by one flag:
  --id, --label, --label-contains, --label-regex, --value, --value-contains, --value-regex,
  --point X,Y, or -x X -y Y
and narrow it with:
  --match-all           Allow several of those flags, which must all match.
  --element-type ROLE   Such as Button.
  --container TEXT      The label or id of something around it.
  --frame LIMITS        On its top-left corner: minY=400,maxX=0.5r (r is a share of the screen).)"},
    {"errors", R"(An error gives its cause, a hint, and whether input was sent. With --json it has a code.
Exit 1, the screen was not as expected:
  not_found ambiguous stale_ref covered disabled moving no_focus text_mismatch
  assertion_failed timeout app_crashed open_failed
Exit 64, wrong usage: usage
Exit 65, a file cannot be read: bad_input
Exit 69, the device or the ability is not there: no_device device_unavailable stale_simulator unsupported sandbox system_error cancelled
Exit 75, input may have been sent: outcome_unknown. Look at the screen before you try again.)"},
    {"app-protocol", R"(An app can tell tapsight what the screen does not. In a web page, each of these is optional:
  window.tapsight = {
    state: () => ({ cart: { items: 3 } }),   // Printed by state, and in an action's answer when it changes.
    busy: () => saving,                      // While this is true, the screen does not count as idle.
    hold: () => { paused = true },           // For updates hold: keep live updates waiting.
    release: () => { paused = false; showWaiting() },
  };
An Android app adds kits/android to its debug build, and calls Tapsight.state, Tapsight.busy and Tapsight.updates.
In an iOS simulator, tapsight app launch APP --state gives scroll offsets and exact waits with no change to the app.
For values and holds, it answers the notifications in kits/ios/README.md.
Then: tapsight assert state=cart.items --value 3)"},
});

constexpr auto k_general_variables = std::to_array<Variable>({
    {"TAPSIGHT_DEVICE", "The device to use."},
    {"TAPSIGHT_HOME", "The folder for all state. Agents with different ones stay apart."},
    {"TAPSIGHT_CALLER", "A name for this agent, when several share a device. Each gets its own differences."},
    {"TAPSIGHT_IDLE_TIMEOUT", "How long an unused device is kept (600s)."},
    {"TAPSIGHT_NO_DAEMON", "1 runs each command in its own process."},
});

std::string settings_help() {
  std::vector<Variable> variables(k_general_variables.begin(), k_general_variables.end());
  for (const Backend& backend : all_backends()) {
    std::ranges::copy(backend.variables, std::back_inserter(variables));
  }
  std::string text;
  for (const Variable& variable : variables) {
    text += variable.help.empty() ? "" : fmt::format("\n{:23}{}", variable.name, variable.help);
  }
  return text.substr(1);
}

std::string overview() {
  std::string text(k_introduction);
  const Verb* previous = nullptr;
  for (const Verb& verb : all_verbs()) {
    const bool starts_family = previous == nullptr || previous->family != verb.family;
    if (starts_family) {
      text += fmt::format("{}\n{}", previous == nullptr ? "" : "\n", family_name(verb.family));
    }
    if (verb.help_order > 0) {
      const std::string synopsis = verb.synopsis();
      text += fmt::format("\n  {:29}{}", synopsis.substr(0, synopsis.find(" | ")), verb.summary);
    } else if (starts_family) {
      text += fmt::format("\n  {}", verb.name);
    } else {
      text += fmt::format("{} {}", previous->help_order > 0 ? "\n  also:" : "", verb.name);
    }
    previous = &verb;
  }
  return text.append("\n").append(k_closing);
}

std::string option_line(const Option& option, size_t indent) {
  return option.help.empty() ? ""
                             : fmt::format("\n{:{}}{:23} {}", "", indent,
                                           fmt::format("{} {}", option.name, option.value), option.help_text());
}

/// Returns a line for each sub-verb, and for each option that it alone has. Those options are removed from `options`.
std::string subverb_lines(const Verb& verb, const std::string& parent_names, Options& options) {
  std::string text;
  for (const Verb& subverb : verb.subverbs) {
    const std::string synopsis = subverb.subverbs.empty() ? subverb.synopsis() : std::string(subverb.name);
    text += fmt::format("\n  {:27} {}", parent_names + synopsis, subverb.summary);
    for (const Option& option : subverb.options) {
      const auto is_same = [&](const Option& other) { return other.name == option.name && other.help == option.help; };
      if (std::ranges::count_if(options, is_same) == 1) {
        text += option_line(option, 6);
        std::erase_if(options, is_same);
      }
    }
    text += subverb_lines(subverb, fmt::format("{}{} ", parent_names, subverb.name), options);
  }
  return text;
}

bool takes_target(const Verb& verb) {
  return std::ranges::count(verb.words, Type::target, &Word::type) > 0 ||
         std::ranges::count(verb.options, Type::target, &Option::type) > 0 ||
         std::ranges::any_of(verb.subverbs, takes_target);
}

}  // namespace

std::string verb_help(const Verb& verb, bool standalone) {
  Options options = joined({verb.all_options(), standalone ? common_options() : Options()});
  const std::string subverbs = subverb_lines(verb, "", options);
  std::string option_lines;
  std::set<std::string_view> listed;
  for (const Option& option : options) {
    option_lines += listed.insert(option.name).second ? option_line(option, 2) : "";
  }
  std::string text = fmt::format("tapsight {}\n{}.", verb.synopsis(), verb.summary);
  const std::string details = verb.details.empty() ? "" : fmt::format("\n{}", verb.details);
  for (const std::string& section : {details, subverbs, option_lines}) {
    append_line(text, section);
  }
  if (!verb.examples.empty()) {
    text += "\n\nFor example:\n  tapsight " + join(verb.examples, "\n  tapsight ");
  }
  if (standalone && takes_target(verb)) {
    text += "\n\nTargets: @7, \"Label\", id=login, row=3, css=.price, 120,300. More: tapsight help targets";
  }
  return text;
}

Result<std::string> help_text(std::string_view name) {
  if (name.empty() || name == "settings") {
    return name.empty() ? overview() : settings_help();
  }
  for (const auto& [topic, text] : k_topics) {
    if (name == topic) {
      return std::string(text);
    }
  }
  if (std::optional<std::string> manual = manual_named(name)) {
    return *std::move(manual);
  }
  const Result<const Verb*> verb = find_verb(name);
  const std::string alias_text = verb ? "" : alias_help(std::string(name));
  if (is_alias(std::string(name)) && !verb) {
    return alias_text + "\n\n" + TRY(help_text(split(aliases_for(std::string(name))[0]->becomes, ' ')[0]));
  }
  return alias_text.empty() ? verb_help(*TRY(verb), true) : alias_text;
}

std::string_view version_text() {
  return "tapsight " TAPSIGHT_VERSION;
}

}  // namespace tapsight
