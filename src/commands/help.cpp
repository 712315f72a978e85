#include "commands/help.hpp"
#include "base/text.hpp"

#include <array>

#include "commands/manuals.hpp"
#include "commands/spelling/aliases.hpp"
#include "commands/table.hpp"

namespace tapsight {
namespace {

constexpr std::string_view k_introduction =
    R"(tapsight reads an app's screen as text, acts on it by real touches, and prints what changed.

  tapsight open com.example.app          start an app or a URL, and print the outline
  tapsight tap @3                        act on a ref, or on a label: tap "Sign in"
  tapsight fill Email a@example.com

Every action waits until the screen is still, then prints + - ~ lines, a new outline, or "no change".
There is no need to sleep or to look again. Lines with ! are toasts, errors and other news.
)";

constexpr std::string_view k_closing = R"(
Every command takes --device ID, --json and --help.
More: tapsight help targets | errors | settings | app-protocol | sim-use | appium-cli)";

/// The overview describes these, and only names the rest.
constexpr auto k_everyday_commands = std::to_array<std::string_view>(
    {"ui",     "find",  "snapshot", "screenshot", "logs",   "tap",  "button", "type",  "fill",    "select",
     "scroll", "swipe", "gesture",  "wait",       "assert", "open", "app",    "batch", "devices", "doctor"});

struct Topic {
  std::string_view name;
  std::string_view text;
};

constexpr auto k_topics = std::to_array<Topic>({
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
  --element-type ROLE   Such as Button.
  --container TEXT      The label or id of something around it.
  --frame LIMITS        On its top-left corner: minY=400,maxX=0.5r (r is a share of the screen).)"},
    {"errors", R"(An error gives its cause, a hint, and whether input was sent. With --json it has a code.
Exit 1, the screen said no:
  not_found ambiguous stale_ref covered disabled moving no_focus text_mismatch
  assertion_failed timeout app_crashed open_failed
Exit 64, wrong usage: usage
Exit 65, a file cannot be read: bad_input
Exit 69, the device or the ability is not there: no_device device_unavailable stale_simulator unsupported sandbox system_error cancelled
Exit 75, input may have been sent: outcome_unknown. Look at the screen before you try again.)"},
    {"app-protocol", R"(An app can tell tapsight what the screen does not. In a web page, each of these is optional:
  window.tapsight = {
    state: () => ({ cart: { items: 3 } }),   // Printed by state, and in an action's answer when it changes.
    busy: () => saving,                      // While this is true, the screen does not count as still.
    hold: () => { paused = true },           // For updates hold: keep live updates waiting.
    release: () => { paused = false; showWaiting() },
  };
An Android app adds kits/android to its debug build, and calls Tapsight.state, Tapsight.busy and Tapsight.updates.
In an iOS simulator, tapsight app launch APP --state gives scroll offsets and exact waits with no change to the app.
For values and holds, it answers the notifications in kits/ios/README.md.
Then: tapsight assert state=cart.items --value 3)"},
    {"settings", R"(TAPSIGHT_DEVICE        The device to use.
TAPSIGHT_BROWSER       The path of Chromium, Chrome or Edge, if it is not on PATH.
TAPSIGHT_ADB           The path of adb, or off. ANDROID_SERIAL and ADB_SERVER_SOCKET work as they do for adb.
TAPSIGHT_ANDROID_AGENT How long the idle agent keeps a device's UiAutomation connection (60s), or off.
TAPSIGHT_XCRUN         The path of xcrun, or off. DEVELOPER_DIR works as it does for xcrun.
TAPSIGHT_IDB_COMPANION The path of idb_companion, if it is not on PATH.
TAPSIGHT_IOS_READER    bridge reads from inside the simulator: slower, but it sees Safari's pages.
TAPSIGHT_WDA_URL       A WebDriverAgent: the way to an iPhone, and to a simulator's two-finger gestures.
TAPSIGHT_APPIUM        The path of appium, for server start, if it is not on PATH.
APPIUM_SERVER_URL      The server for session start. SSL_CERT_FILE names the authorities to trust for https.
TAPSIGHT_HOME          The folder for all state. Agents with different ones stay apart.
TAPSIGHT_CALLER        A name for this agent, when several share a device. Each gets its own differences.
TAPSIGHT_IDLE_TIMEOUT  How long an unused device is kept (600s).
TAPSIGHT_NO_DAEMON     1 runs each command in its own process.)"},
});

std::string overview() {
  std::string text(k_introduction);
  for (const Family& family : command_families()) {
    std::string others;
    std::string lines;
    for (const Command& command : family.commands) {
      if (std::ranges::count(k_everyday_commands, command.name) == 0) {
        others += fmt::format(" {}", command.name);
      } else {
        const std::string_view synopsis = command.synopsis.substr(0, command.synopsis.find(" | "));
        lines += fmt::format("  {:29}{}\n", fmt::format("{} {}", command.name, synopsis), command.summary);
      }
    }
    text += fmt::format("\n{}\n{}", family.name, lines);
    text += others.empty() ? "" : fmt::format("  {}{}\n", lines.empty() ? "" : "also: ", others.substr(1));
  }
  return text.append(k_closing);
}

}  // namespace

std::string command_help(const Command& command, bool alone) {
  std::string text = fmt::format("tapsight {}{}{}\n{}.\n", command.name, command.synopsis.empty() ? "" : " ",
                                 command.synopsis, command.summary);
  text += command.details.empty() ? "" : fmt::format("\n{}\n", command.details);
  bool takes_targets = false;
  bool has_device = false;
  for (const Option& option : joined({command.options, alone ? common_options() : Options()})) {
    if (option.name == "--device" && std::exchange(has_device, true)) {
      continue;
    }
    takes_targets = takes_targets || (option.help.empty() && !option.unlisted) || option.value == "TARGET";
    text += option.help.empty()
                ? ""
                : fmt::format("\n  {:24}{}", fmt::format("{} {}", option.name, option.value), option.help);
  }
  return text + (takes_targets && alone
                     ? "\n\nTargets: @7, \"Label\", id=login, row=3, css=.price, 120,300. More: tapsight help targets"
                     : "");
}

Result<std::string> help_text(std::string_view name) {
  if (name.empty()) {
    return overview();
  }
  if (const auto* topic = std::ranges::find(k_topics, name, &Topic::name); topic != k_topics.end()) {
    return std::string(topic->text);
  }
  if (std::optional<std::string> manual = manual_named(name)) {
    return *std::move(manual);
  }
  const Result<const Command*> command = find_command(name);
  const std::string respelt = command ? "" : alias_help(std::string(name));
  if (is_alias(std::string(name)) && !command) {
    return respelt + "\n\n" + TRY(help_text(split(aliases_for(std::string(name))[0]->becomes, ' ')[0]));
  }
  return respelt.empty() ? command_help(*TRY(command), true) : respelt;
}

std::string_view version_text() {
  return "tapsight " TAPSIGHT_VERSION;
}

}  // namespace tapsight
