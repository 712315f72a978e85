#include "drawn_app.hpp"
#include "flow_host.hpp"
#include "picture/codecs.hpp"
#include "verbs/spec/procedure.hpp"

namespace tapsight {
namespace {

constexpr const char* k_maestro_android = "emulator-5554";
constexpr const char* k_maestro_ios = "0A1B2C3D-1111-2222-3333-444455556666";

template <typename Phone>
class MaestroOn : public FlowsOn<Phone> {
 protected:
  std::string maestro(const std::string& commands, const std::string& device = "web") {
    return this->play("a.yaml", "appId: com.example\n---\n" + commands, {"--device", device});
  }

  /// The commands that a passing flow ran.
  std::vector<std::string> commands_of(const std::string& commands, const std::string& device = "web") {
    EXPECT_EQ(maestro(commands, device), k_flow_passed) << commands;
    return this->bench().commands;
  }
};

using MaestroOnList = MaestroOn<IdlePhone>;
using MaestroOnForm = MaestroOn<FormPhone>;
using MaestroOnDrawn = MaestroOn<DrawnPhone>;

TEST_F(MaestroOnList, TapsWhatASelectorChooses) {
  EXPECT_EQ(maestro("- tapOn: contact 1\n- tapOn: {text: Delete, index: 2}\n- tapOn: {point: '10%,55%'}\n"
                    "- tapOn: {text: Contact 3, repeat: 2, delay: 1}\n- assertVisible: Contact .\n- assertNotVisible: "
                    "Contact 50"),
            k_flow_passed);
  EXPECT_THAT(phone().tapped, ElementsAre("Contact 1", "Contact 2/Delete", "Contact 4", "Contact 3", "Contact 3"));
}

TEST_F(MaestroOnList, TurnsGesturesIntoCommands) {
  stub({"tap", "double-tap", "long-press", "swipe", "scroll"});
  EXPECT_THAT(
      commands_of(
          "- doubleTapOn: {point: '5,6'}\n- longPressOn: {point: '100%,0%'}\n"
          "- tapOn: {point: '1,2', waitToSettleTimeoutMs: 90_000}\n- scroll\n- swipe: {direction: LEFT}\n"
          "- swipe: {start: '1,2', end: '3,4', duration: 50}\n- swipe: {from: {text: Delete}, direction: DOWN}"),
      ElementsAre("double-tap 5,6", "long-press 399,0 --duration 3s", "tap 1,2 --settle-timeout 30000ms",
                  "scroll down 50%", "swipe 360,400 40,400 --duration 400ms", "swipe 1,2 3,4 --duration 50ms",
                  "swipe 355,160 355,720 --duration 400ms"));
  EXPECT_THAT(commands_of("- tapOn: {point: '5,6'}", k_maestro_android), ElementsAre("tap 5,6px"));
  EXPECT_THAT(commands_of("- swipe: {direction: UP}", k_maestro_ios),
              ElementsAre("swipe 200,720 200,80 --duration 400ms"));
  EXPECT_THAT(commands_of("- swipe: {direction: UP}"), ElementsAre("swipe 200,400 200,80 --duration 400ms"));
}

TEST_F(MaestroOnList, ScrollsUntilAnElementIsVisible) {
  EXPECT_EQ(maestro("- scrollUntilVisible: {element: Contact 9}\n- tapOn: Contact 9"), k_flow_passed);
  EXPECT_THAT(phone().tapped, ElementsAre("Contact 9"));
  EXPECT_THAT(maestro("- scrollUntilVisible: {element: Nobody, timeout: 0}"),
              HasSubstr("nothing in view matches \"Nobody\""));
}

TEST_F(MaestroOnList, SaysWhyAnAssertionFails) {
  EXPECT_THAT(maestro("- extendedWaitUntil: {visible: {text: Contact, label: why}, timeout: 0}"),
              HasSubstr(R"(nothing in view matches {"text":"Contact"}; the nearest: )"));
  EXPECT_THAT(maestro("- extendedWaitUntil: {notVisible: Contact 1, timeout: 0}"),
              HasSubstr("\"Contact 1\" is still in view: "));
  EXPECT_EQ(maestro("- assertTrue: 0"),
            "assertion_failed: 0 of 1 passed\na.yaml:3: assertTrue: 0\n  the condition is \"0\"");
  EXPECT_EQ(maestro("- assertTrue: {condition: false, optional: true}"), k_flow_passed);
}

TEST_F(MaestroOnForm, TypesErasesCopiesAndPastes) {
  EXPECT_EQ(maestro("- tapOn: Amount\n- inputText: abcde\n- eraseText: 2\n- copyTextFrom: Book.*\n- pasteText"),
            k_flow_passed);
  EXPECT_EQ(phone().amount, "abcBooking");
  EXPECT_EQ(maestro("- eraseText\n- setClipboard: x\n- pasteText\n- inputRandomNumber: 3\n- inputRandomPersonName"),
            k_flow_passed);
  EXPECT_THAT(phone().amount, testing::MatchesRegex("x[1-9]{3}[A-Z][a-z]{4} [A-Z][a-z]{6}"));
}

TEST_F(MaestroOnForm, TypesWithoutAFieldAndAcceptsARewrittenText) {
  EXPECT_THAT(commands_of("- inputText: --12"), ElementsAre("type --12", "type --12 --blind"));
  phone().mask = [](const std::string&) { return "other"; };
  EXPECT_EQ(maestro("- tapOn: Amount\n- inputText: abc"), k_flow_passed);
  EXPECT_EQ(phone().amount, "other");
}

TEST_F(MaestroOnList, PressesKeysAndHidesTheKeyboard) {
  stub({"button", "android key", "swipe", "diff"});
  stub("is-picture-still", Reply{.data = {{k_procedure_output, true}}});
  EXPECT_THAT(commands_of("- back\n- pressKey: Volume Up\n- pressKey: Home", k_maestro_ios),
              ElementsAre("button home"));
  EXPECT_THAT(
      commands_of("- pressKey: enter\n- pressKey: Volume Up\n- action: back\n- waitForAnimationToEnd\n- hideKeyboard"),
      ElementsAre("button enter", "android key 24", "button back", "diff --settle-timeout 15000ms", "keyboard-state"));
  stub("keyboard-state", Reply{.data = {{"visible", true}}});
  EXPECT_THAT(maestro("- hideKeyboard", k_maestro_android), HasSubstr("the keyboard is still there"));
  EXPECT_EQ(bench().commands.at(1), "button back");
  maestro("- hide keyboard", k_maestro_ios);
  EXPECT_THAT(bench().commands, ElementsAre("keyboard-state", "swipe 200,400 200,376 --duration 50ms", "keyboard-state",
                                            "swipe 200,400 188,400 --duration 50ms", "keyboard-state", "swipe down 30",
                                            "keyboard-state", "ui --no-wait"));
}

TEST_F(MaestroOnList, LaunchesAnAppAsEachPlatformNeeds) {
  stub({"open", "app clear", "app restart", "app launch", "app stop", "app revoke", "app reset-permissions",
        "ios reset-keychain"});
  stub("app grant", fail(Code::unsupported, "the app has no such permission"));
  stub({"app kill"});
  EXPECT_THAT(commands_of("- launchApp: {url: 'http://a.invalid', clearState: true}\n- stopApp\n- clearState: "
                          "about:blank\n- openLink: about:blank"),
              ElementsAre("open http://a.invalid --fresh", "open about:blank --fresh --quiet",
                          "app reset-permissions about:blank", "open about:blank"));
  EXPECT_THAT(
      commands_of(
          "- launchApp: {clearState: true, permissions: {contacts: deny}, arguments: {n: 1}}\n- killApp: other.app",
          k_maestro_android),
      ElementsAre("app clear com.example", "app revoke com.example read-contacts",
                  "app revoke com.example write-contacts", "app restart com.example --arg n=1", "app kill other.app"));
  EXPECT_THAT(commands_of("- launchApp: {stopApp: false, clearKeychain: true}\n- setPermissions: {permissions: "
                          "{location: always}}\n- clearState",
                          k_maestro_ios),
              ElementsAre("ios reset-keychain --quiet", "app grant com.example all", "app launch com.example",
                          "app grant com.example location-always", "app clear com.example",
                          "app reset-permissions com.example"));
}

TEST_F(MaestroOnList, PassesOverAnAppThatIsNotInstalled) {
  for (const char* command :
       {"app clear", "app stop", "app kill", "app reset-permissions", "app grant", "app restart"}) {
    stub(command, fail(Code::not_found, "no such app"));
  }
  EXPECT_EQ(maestro("- clearState\n- stopApp\n- killApp", k_maestro_android), k_flow_passed);
  EXPECT_THAT(maestro("- launchApp", k_maestro_android), HasSubstr("no such app"));
}

TEST_F(MaestroOnList, ChoosesTheAppForALink) {
  bench().stubs["open"] = [](const Arguments& open) -> Result<Reply> {
    return open.text("--with") == "com.android.chrome" ? fail(Code::not_found, "no such app") : Result<Reply>();
  };
  const std::string flow = "- openLink: {link: 'a://b', browser: true}\n- openLink: {link: 'a://c', autoVerify: true}";
  EXPECT_THAT(commands_of(flow, k_maestro_android),
              ElementsAre("open a://b --with com.android.chrome", "open a://b --with org.mozilla.firefox",
                          "open a://c --with com.example"));
  EXPECT_THAT(commands_of(flow, k_maestro_ios), ElementsAre("open a://b", "open a://c"));
}

TEST_F(MaestroOnList, AddsMediaFromBesideTheFlow) {
  stub({"app add-media"});
  const std::string command = "app add-media " + write("media/a.png", "picture");
  EXPECT_THAT(commands_of("- addMedia: [./media/a.png]\n- addMedia: {files: [media/a.png]}", k_maestro_ios),
              ElementsAre(command, command));
}

TEST_F(MaestroOnList, TakesOptionalInsideASelectorAndInAnySpelling) {
  EXPECT_EQ(maestro("- extendedWaitUntil: {visible: {text: X, optional: true}, timeout: 0}\n"
                    "- extendedWaitUntil: {notVisible: {text: Delete, optional: True}, timeout: 0}\n"
                    "- scrollUntilVisible: {element: {text: X, optional: 'true'}, timeout: 0}"),
            k_flow_passed);
}

TEST_F(MaestroOnList, CountsRepeatsAndRetriesAsMaestroDoes) {
  stub({"type"});
  EXPECT_THAT(commands_of("- repeat: {times: 2.5, commands: [inputText: a]}\n- evalScript: ${output.n = 0}\n"
                          "- repeat: {times: '${N}', while: {true: '${output.n++ < 3}'}, commands: [inputText: b]}\n"
                          "- retry: {maxRetries: '${N}', optional: true, commands: [inputText: c, assertTrue: 0]}"),
              ElementsAre("type a", "type a", "type b", "type b", "type b", "type c", "ui --no-wait", "type c",
                          "ui --no-wait"));
}

TEST_F(MaestroOnList, SaysThatAThirdDocumentIsNotRun) {
  EXPECT_EQ(play("a.yaml", "appId: x\n---\n- assertTrue: 1\n---\n- assertTrue: 0", {"--junit", path("a.xml")}),
            k_flow_passed);
  EXPECT_THAT(read("a.xml"), HasSubstr("what follows a second --- is never run"));
}

TEST_F(MaestroOnList, FormatsDatesAndNumbersOrThrows) {
  stub({"type"});
  write("format.js", R"(const date = new Date(2030, 2, 4, 15, 6);
    output.all = [date.toLocaleDateString("en-US", {weekday: "short", month: "long", day: "numeric", year: "numeric"}),
      new Intl.DateTimeFormat("en-GB").format(date), date.toLocaleTimeString([], {timeStyle: "short"}),
      (1234.5).toLocaleString("en-US", {style: "currency", currency: "USD"})].join("|"))");
  EXPECT_THAT(commands_of("- runScript: format.js\n- inputText: ${output.all}"),
              ElementsAre("type Mon, March 4, 2030|04/03/2030|3:06 PM|$1,234.50"));
  EXPECT_THAT(maestro("- evalScript: ${new Date().toLocaleDateString('de')}"),
              HasSubstr("cannot format with the locale de"));
}

TEST_F(MaestroOnDrawn, StartsTheTimeoutsAgainAfterASubflow) {
  // The label comes a look after the sub-flow, whose own wait has used up the next step's timeout.
  int looks_left = -1;
  phone().draw = [&] {
    phone().add(Role::button, {0, 100, 200, 50}, "Go", [] {});
    phone().add(Role::text, {0, 200, 200, 50}, looks_left == 0 ? "Late" : "Early");
    looks_left -= looks_left > 0 ? 1 : 0;
  };
  bench().stubs["app grant"] = [&](const Arguments&) {
    looks_left = 3;
    return Reply();
  };
  EXPECT_EQ(
      maestro("- runFlow: {commands: [tapOn: Go, assertNotVisible: Late, assertNotVisible: Late]}\n"
              "- setPermissions: {permissions: {camera: allow}}\n- extendedWaitUntil: {visible: Late, timeout: 900}"),
      k_flow_passed);
}

TEST_F(MaestroOnDrawn, SeesAnErrorThatComesJustAfterTheFirstLook) {
  int looks = 0;
  phone().draw = [&] { phone().add(Role::text, {0, 200, 200, 50}, ++looks > 3 ? "Error" : "Fine"); };
  EXPECT_THAT(maestro("- extendedWaitUntil: {notVisible: Error, timeout: 0}"), HasSubstr("is still in view"));
}

TEST_F(MaestroOnDrawn, ErasesAcrossTheBoxesOfACode) {
  std::array<std::string, 4> boxes = {"1", "2", "3", ""};
  phone().focus = &boxes[3];
  phone().draw = [&] {
    for (size_t i = 0; i < boxes.size(); ++i) {
      Node& box = phone().add(Role::text_field, {60.0 * static_cast<double>(i), 100, 50, 50}, "Digit");
      box.value = boxes.at(i);
      box.focused = phone().focus == &boxes.at(i);
    }
  };
  phone().on_key = [&](Key /*backspace*/) {
    phone().focus -= phone().focus->empty() && phone().focus != boxes.data() ? 1 : 0;
    phone().focus->clear();
  };
  EXPECT_EQ(maestro("- eraseText: 2"), k_flow_passed);
  EXPECT_THAT(boxes, ElementsAre("1", "", "", ""));
  EXPECT_EQ(maestro("- eraseText"), k_flow_passed);
  EXPECT_THAT(boxes, ElementsAre("", "", "", ""));
  EXPECT_EQ(phone().keys.size(), 4);
}

TEST_F(MaestroOnDrawn, CopiesRawTextOrAHint) {
  stub({"type"});
  phone().draw = [&] {
    phone().add(Role::text, {0, 100, 200, 50}, "Order\n42").origin.text = "Order\n42";
    phone().add(Role::text_field, {0, 200, 200, 50}, "Name").hint = "Your name";
  };
  EXPECT_THAT(commands_of("- copyTextFrom: Order 42\n- pasteText\n- copyTextFrom: Name\n- pasteText"),
              ElementsAre("type Order\n42", "type Your name"));
}

TEST_F(MaestroOnDrawn, TakesAPointInAnElementInPixelsOnAndroid) {
  stub({"tap"});
  phone().draw = [&] {
    phone().reading.tree.pixels_per_unit = 2;
    phone().add(Role::button, {10, 100, 100, 50}, "Go", [] {});
  };
  EXPECT_THAT(commands_of("- tapOn: {text: Go, point: '180,20'}", k_maestro_android), ElementsAre("tap 100,110"));
  EXPECT_THAT(maestro("- tapOn: {text: Go, point: '180,20'}", k_maestro_ios), HasSubstr("is outside the element"));
}

TEST_F(MaestroOnDrawn, NeedsTheWholeElementAfterScrolling) {
  phone().is_page = true;
  phone().draw = [&] { phone().add(Role::text, {0, 760, 400, 100}, "Terms"); };
  EXPECT_THAT(maestro("- scrollUntilVisible: {element: Terms, timeout: 0}"),
              HasSubstr("only 40% of \"Terms\" is on the screen"));
  EXPECT_EQ(maestro("- scrollUntilVisible: {element: Terms, visibilityPercentage: 60}"), k_flow_passed);
}

TEST_F(MaestroOnDrawn, AnswersTheNotificationPromptAsThePermissionsSay) {
  stub({"app grant", "app revoke", "app restart"});
  bool asks = true;
  phone().draw = [&] {
    phone().add(Role::text, {0, 300, 400, 50}, asks ? "“Shop” Would Like to Send You Notifications" : "Welcome");
    if (asks) {
      phone().add(Role::button, {0, 400, 200, 50}, "Don’t Allow", [&] { asks = false; });
      phone().add(Role::button, {200, 400, 200, 50}, "Allow", [&] { asks = false; });
    }
  };
  for (const char* permissions : {"{all: allow}", "{all: allow, notifications: deny}"}) {
    EXPECT_EQ(
        maestro(fmt::format("- launchApp: {{permissions: {}}}\n- assertVisible: Welcome", permissions), k_maestro_ios),
        k_flow_passed);
    asks = true;
  }
  EXPECT_EQ(maestro("- launchApp: {permissions: {notifications: unset}}\n- assertVisible: Allow", k_maestro_ios),
            k_flow_passed);
  EXPECT_THAT(phone().pressed, ElementsAre("Allow", "Don’t Allow"));
}

TEST_F(MaestroOnDrawn, WaitsForStillPixels) {
  int pictures = 0;
  phone().draw = [&] { phone().add(Role::text, {0, 100, 200, 50}, "Loading"); };
  phone().screenshot = [&] {
    Image image({4, 8});
    image.at(0, 0)[0] = static_cast<uint8_t>(50 * std::min(++pictures, 4));
    return encode_image(image, ImageFormat::png).value();
  };
  EXPECT_EQ(maestro("- waitForAnimationToEnd"), k_flow_passed);
  EXPECT_EQ(pictures, 6);
}

TEST_F(MaestroOnList, SetsAndChecksConditions) {
  stub({"orientation"});
  stub("conditions", Reply{.data = {{"conditions", {{"appearance", "dark"}}}}});
  EXPECT_THAT(
      commands_of(
          "- setAirplaneMode: enabled\n- toggleDarkMode\n- setLocation: {latitude: 1.5, longitude: 2}\n"
          "- travel: {points: ['3,4', '3,4.0001'], speed: 9000}\n- setOrientation: UPSIDE_DOWN\n- assertDarkMode"),
      ElementsAre("conditions network=offline", "conditions", "conditions appearance=light",
                  "conditions location=1.5,2", "conditions location=3,4", "conditions location=3,4.0001",
                  "orientation portrait-upside-down", "conditions"));
  EXPECT_THAT(commands_of("- toggleAirplaneMode", k_maestro_ios), ElementsAre());
  EXPECT_THAT(maestro("- assertLightMode"), HasSubstr("the appearance is not light"));
}

TEST_F(MaestroOnList, TakesPicturesAndStopsARecordingAtTheEnd) {
  stub(Lines{"record-video start", "record-video stop"});
  stub("screenshot", Reply{"compared", {{"differs", 0.1}}});
  const std::string file = path("out/x");
  EXPECT_THAT(commands_of(fmt::format("- startRecording: {0}\n- takeScreenshot: {{path: {0}, cropOn: Delete}}\n"
                                      "- assertScreenshot: {{path: {0}, thresholdPercentage: 80}}",
                                      file)),
              ElementsAre("record-video start --output " + file + ".mp4",
                          "screenshot --full --output " + file + ".png --region 320,120,70x80",
                          "screenshot --compare " + file + ".png --full --output " + file + "_actual.png",
                          "record-video stop"));
  EXPECT_THAT(maestro("- assertScreenshot: " + file), HasSubstr("90.0% is alike, and 95% must be\n  compared"));
}

TEST_F(MaestroOnList, RunsSubflowsConditionsLoopsAndHooks) {
  write("parts/pick.yaml", "appId: x\n---\n- tapOn: Contact ${N}");
  EXPECT_THAT(play("a.yaml",
                   "appId: x\nenv: {N: 1}\nonFlowStart: [tapOn: Contact 0]\nonFlowComplete: [tapOn: Contact 6]\n---\n"
                   "- runFlow: {file: parts/pick.yaml, env: {N: 2}}\n- repeat: {times: 2, commands: [runFlow: "
                   "parts/pick.yaml]}\n"
                   "- runFlow: {when: {platform: iOS}, commands: [tapOn: Contact 3]}\n"
                   "- runFlow: {when: {visible: Delete}, commands: [tapOn: Contact 4]}\n"
                   "- retry: {maxRetries: 1, commands: [tapOn: Contact 5, assertTrue: false]}\n- tapOn: Contact 3"),
              HasSubstr("a.yaml:10: assertTrue: false"));
  EXPECT_THAT(phone().tapped, ElementsAre("Contact 0", "Contact 2", "Contact 1", "Contact 1", "Contact 4", "Contact 5",
                                          "Contact 5", "Contact 6"));
}

TEST_F(MaestroOnList, RunsJavaScript) {
  stub({"type"});
  write("count.js", "output.n = Number(FROM); console.log('from', FROM)");
  EXPECT_EQ(play("a.yaml",
                 "appId: x\n---\n- runScript: {file: count.js, env: {FROM: 1}, when: {true: '${1 < 2}'}}\n"
                 "- repeat:\n    while: {true: '${output.n < 3}'}\n    commands:\n      - evalScript: ${output.n++}\n"
                 "- inputText: ${output.n} ${maestro.platform} ${UNSET || 'none'} \\${kept} ${MAESTRO_FILENAME}",
                 {"--junit", path("a.xml")}),
            k_flow_passed);
  EXPECT_THAT(bench().commands, ElementsAre("type 3 web none ${kept} a"));
  EXPECT_THAT(read("a.xml"), HasSubstr("\n\"from 1\""));
  EXPECT_EQ(maestro("- assertTrue: ${[]}"), k_flow_passed);
  EXPECT_THAT(maestro("- evalScript: ${http.get('nowhere')}"), HasSubstr("is not an http or https address"));
}

TEST_F(MaestroOnList, ChecksAValueWithAVariableOnlyWhenItsStepRuns) {
  stub({"button"});
  const std::string flow = "appId: x\n---\n- pressKey: ${KEY}";
  EXPECT_EQ(play("a.yaml", flow, {"--var", "KEY=Home"}), k_flow_passed);
  EXPECT_THAT(bench().commands, ElementsAre("button home"));
  EXPECT_THAT(play("a.yaml", flow, {"--var", "KEY=Any"}),
              HasSubstr("0 of 1 passed\na.yaml:3: pressKey: \"${KEY}\"\n  key cannot be \"Any\""));
}

TEST_F(MaestroOnList, RefusesWhatCannotRunAndNamesItsLine) {
  write("b.yaml", "appId: x\n---\n- runFlow: a.yaml");
  const std::map<std::string, std::string> errors = {
      {"- tapON: A", "a.yaml:3: Maestro has no command \"tapON\""},
      {"- assertWithAI: Fine", "a.yaml:3: assertWithAI cannot be run: it needs Maestro's AI service"},
      {"- addMedia: [a]", "a.yaml:3: there is no file a"},
      {"[]", "a.yaml has no step"},
      {"- runFlow: {commands: []}", "a.yaml has no step"},
      {"- tapOn:\n  text: A", R"(a.yaml:3: "text" is not indented under "tapOn")"},
      {"- [back]", "a.yaml:3: this is not a command"},
      {"- back: now", "a.yaml:3: back takes keys, not \"now\""},
      {"- swipe: {way: up}", "a.yaml:3: swipe has no key \"way\""},
      {"- tapOn: {txet: '${A}'}", "a.yaml:3: a selector has no \"txet\""},
      {"- tapOn: {point: '200%,0%'}", "a.yaml:3: \"200%,0%\" is not a point"},
      {"- eraseText: -1", "a.yaml:3: charactersToErase is \"-1\", which is not a count"},
      {"- inputText", "a.yaml:3: inputText needs a text"},
      {"- inputText: ${faker.name()}", "a.yaml:3: a script uses faker, which is a Java library"},
      {"- repeat: {times: 2}", "a.yaml:3: repeat needs commands"},
      {"- repeat: {commands: back}", "a.yaml:3: commands are a list, with a dash before each"},
      {"- runFlow: {commands: [back], when: {seen: A}}", "a.yaml:3: a condition has no key \"seen\""},
      {"- retry:\n    commands:\n      - nothing", "a.yaml:5: Maestro has no command \"nothing\""},
      {"- runFlow: b.yaml", "b.yaml:3: a.yaml calls itself"},
      {"back", "a.yaml:3: a Maestro flow is a header with appId or url, then ---, then a list of commands"},
      {"- tapOn:\n\ttext: A", "a.yaml:4: this is not YAML: it is indented with a tab, at \"text: A\""},
      {"- tapOn: *A", "a.yaml:3: there is no anchor \"A\""},
      {"- " + std::string(100, '['), "a.yaml:3: it is nested more than 64 deep"}};
  for (const auto& [commands, message] : errors) {
    EXPECT_EQ(maestro(commands), "bad_input: " + message);
  }
  EXPECT_EQ(play("a.yaml", "name: A\n---\n- back"), "bad_input: a.yaml:1: the header has no appId or url");
}

TEST_F(MaestroOnList, ChoosesAFoldersFlowsByItsConfigAndTags) {
  const auto chosen = [&](Lines options) {
    options.insert(options.begin(), {"run", path("suite")});
    const Reply reply = run(options).value();
    Lines names;
    for (const Json& flow : reply.data["flows"]) {
      names.push_back(Path(text_at(flow, "file")).stem());
    }
    return names;
  };
  for (const auto& [name, tags] : {std::pair{"a", "smoke"}, {"b", "[smoke, slow]"}, {"sub/c", "[]"}, {"sub/d", "[]"}}) {
    write(fmt::format("suite/{}.yaml", name),
          fmt::format("appId: x\ntags: {}\n---\n- &check {{assertTrue: 1}}\n- *check", tags));
  }
  write("suite/lint.yaml", "rules: []");
  EXPECT_THAT(chosen({}), ElementsAre("a", "b"));
  EXPECT_THAT(chosen({"--include-tags", "smoke", "--exclude-tags", "slow, other"}), ElementsAre("a"));
  write("suite/config.yaml",
        "flows: ['**', '!sub/{d,e}.yaml']\nexcludeTags: [slow]\nexecutionOrder: {flowsOrder: [c]}");
  EXPECT_THAT(chosen({}), ElementsAre("c", "a"));
  EXPECT_THAT(chosen({"--config", write("suite/other.yaml", "flows: sub/*")}), ElementsAre("c", "d"));
  EXPECT_EQ(text_of(run({"run", path("suite/a.yaml"), "--include-tags", "other"})), k_flow_passed);
}

TEST_F(MaestroOnList, NeverSkipsADamagedFlowOrANameThatMatchesNothing) {
  write("suite/good.yaml", "appId: x\ntags: [smoke]\n---\n- assertTrue: 1");
  for (const char* damaged : {"appid: x\n---\n- back", "url: x\n- back", "url: x", "", "- back", "appId: x\n---\n"}) {
    write("suite/bad.yaml", damaged);
    EXPECT_THAT(text_of(run({"run", path("suite"), "--include-tags", "smoke"})),
                HasSubstr("bad_input: suite/bad.yaml:"))
        << damaged;
  }
  write("suite/worse.yaml", "url: x");
  EXPECT_THAT(text_of(run({"run", path("suite")})), testing::ContainsRegex("bad.yaml:.*\nsuite/worse.yaml:"));
  remove_path(path("suite/bad.yaml"));
  remove_path(path("suite/worse.yaml"));
  write("suite/config.yaml", "flows: ['*', 'smoek/*']");
  EXPECT_THAT(text_of(run({"run", path("suite")})), HasSubstr("\"smoek/*\" matches no flow"));
  write("suite/config.yaml", "executionOrder: {flowsOrder: [god]}");
  EXPECT_THAT(text_of(run({"run", path("suite")})), HasSubstr("flowsOrder has \"god\", and no flow has that name"));
}

TEST_F(MaestroOnList, StopsASequenceAtAFailureIfTheConfigSaysSo) {
  stub({"type"});
  for (const char* name : {"a", "b", "c"}) {
    write(fmt::format("suite/{}.yaml", name),
          "appId: x\n---\n- inputText: ${MAESTRO_FILENAME}\n- assertTrue: ${MAESTRO_FILENAME != 'c'}");
  }
  write("suite/config.yaml", "executionOrder: {flowsOrder: [c, b], continueOnFailure: false}");
  EXPECT_THAT(text_of(run({"run", path("suite")})), HasSubstr("not run, because suite/c.yaml failed before it"));
  EXPECT_THAT(bench().commands, testing::AllOf(testing::Contains("type a"), testing::Not(testing::Contains("type b"))));
  EXPECT_THAT(text_of(run({"run", path("suite"), "--jobs", "2"})), HasSubstr("flowsOrder is a sequence on one device"));
  write("suite/config.yaml", "executionOrder: {flowsOrder: [c, b]}");
  EXPECT_THAT(text_of(run({"run", path("suite")})), HasSubstr("2 of 3 passed"));
}

TEST_F(MaestroOnList, TakesMaestrosCommandLine) {
  stub({"type"});
  write("suite/a.yaml", "appId: x\n---\n- inputText: ${A}${B}${C}");
  write("suite/b.yaml", "appId: x\n---\n- assertTrue: 1");
  EXPECT_EQ(
      text_of(run({"test", "-e", "A=1", "-e", "B=2", "--env=C=3", "--format", "JUNIT", "--output", path("out.xml"),
                   "--headless", "--device", "web:a,web:b,web:c", "--shard-split", "2", path("suite")})),
      "2 of 2 passed");
  EXPECT_THAT(bench().commands, ElementsAre("type 123"));
  EXPECT_THAT(read("out.xml"), testing::AllOf(HasSubstr("tests=\"2\""), testing::Not(HasSubstr("web:c"))));
  EXPECT_TRUE(run({"run", path("suite/b.yaml"), "--format", "html", "--output", path("out.html")}));
  EXPECT_THAT(read("out.html"), HasSubstr("<title>tapsight: "));
  EXPECT_THAT(text_of(run({"test", path("suite"), "--device", "web", "--shard-split", "2"})),
              HasSubstr("needs as many devices, and has 1"));
}

}  // namespace
}  // namespace tapsight
