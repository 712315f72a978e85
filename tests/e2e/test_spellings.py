"""Every command and flag of sim-use and appium-cli, run as those tools spell it, and judged by its effect.

A table's row is a command line and a check. A check is a pattern for the output, a `Then` for the device's own state,
or the exit status of a refusal.
"""

import io
import re
import shlex
import struct
from dataclasses import dataclass

import pytest
from PIL import Image

from harness import ref
from ios.simulator import PERCH, UDID
from test_gestures import PAD


@dataclass
class Then:
    """Where there is a page, `what` is JavaScript. Otherwise it is a function of the device."""

    what: object
    value: object = True


def play(device, table, **names):
    faults = []
    for line, check in table:
        done = device.call(*shlex.split(line.format_map(names)))
        if done.returncode != (check if isinstance(check, int) else 0):
            faults.append(f"{line}: exit {done.returncode}, {done.stdout}{done.stderr}")
        elif isinstance(check, Then):
            found = device.page(check.what) if isinstance(check.what, str) else check.what(device)
            faults += [] if found == check.value else [f"{line}: {found}, not {check.value}"]
        elif isinstance(check, str) and not re.search(check, done.stdout, re.DOTALL):
            faults.append(f"{line}: {done.stdout}")
    if faults:
        pytest.fail("\n".join(fault[:600] for fault in faults))


def clicked(name):
    return Then("clicks.splice(0)", [name])


def stroke(*ends, within=1):
    """Each finger's first point, then each one's last."""
    return Then(
        "[frames[0], frames.splice(0).at(-1)].flatMap(({fingers}) => fingers.flat())", pytest.approx(ends, abs=within)
    )


def lasting(milliseconds, moves=None):
    count = "" if moves is None else ", moves"
    wanted = [milliseconds] + ([] if moves is None else [moves])
    return Then(f"[ended - frames[0].at{count}, ...(frames = [])]", pytest.approx(wanted, rel=0.1))


def picture(path, size):
    return Then(lambda device: Image.open(device.cwd / path).size, size)


PAGE = """<title>Shop</title><form id=order action=/buy><input id=who name=who aria-label=Name value=Bo><input type=date id=day>
    <input type=file id=doc style='width: 90px'><select id=size name=size><option value=s>Small<option value=l>Large</select></form>
    <div id=MainView><button id=login class=big>Login Button</button></div><button id=other class=small>Login Button</button>
    <button id=ask onclick='answer = prompt("Who?")'>Ask</button><a href=#top id=home>To the top</a>
    <ul id=fruit style='height: 200px; width: 300px; overflow: auto; margin: 0; padding: 0'></ul><p style='margin: 2000px 0' id=end>The end</p>
    <script>fruit.innerHTML = [...Array(30).keys()].map((n) => `<li style='width: 900px'><button id=f${n}>Fruit ${n}</button>`).join("");
      order.onsubmit = (event) => event.preventDefault(); const keys = []; addEventListener("keydown", ({key}) => keys.push(key))</script>"""

SIM_USE_ON_A_PAGE = [
    (
        "describe-ui --no-raw --max-probes 9 --min-cell-size 14 --seed-cell-width 160 --seed-cell-height 80",
        r'\n  @\d+  Button  "Ask"  #ask  \(',
    ),
    ("ui --device web --include-offscreen", '"The end" offscreen'),
    ("ui --udid web --point 20,10", '^@1 TextField "Name"'),
    ("ui --udid web --device web", 64),
    ("tap {ask_ref}", r"Who\?"),
    ("dialog_dismiss", Then("[answer, clicks.splice(0)]", [None, ["ask"]])),
    ("tap '#login' --duration 0.05 --pre-delay 0.01 --post-delay 0.01", clicked("login")),
    ("tap '#2'", clicked("f1")),
    ("tap --label 'Login Button' --container MainView", clicked("login")),
    ("tap --id other --wait-timeout 1 --poll-interval 0.25", clicked("other")),
    ("tap --label-contains 'Login B' --element-type Button --frame minY=0.07r", clicked("other")),
    ("tap --label-regex '^Fruit 0$'", clicked("f0")),
    ("tap --value Bo", clicked("who")),
    ("tap --x 20 --y 10 --coordinate-space ui", clicked("who")),
    ("tap --point 20,10 --coordinate-space native", 64),
    ("type 'hello world'", Then("who.value.replace('Bo', '')", "hello world")),
    ("type --clear --file text.txt", Then("who.value", "from a file")),
    ("paste 語 --replace --via-menu --target-id who", Then("who.value", "語")),
    ("paste 本 --target-x 20 --target-y 10", Then("who.value", "語本")),
    ("paste x --via-menu --menu-timeout 2", 64),
    ("paste x --long-press-duration 1", 64),
    ("keyboard-state", "^hidden"),
    ("screenshot --output shot.png", picture("shot.png", (402, 874))),
    (
        "record-video --output ./demo.mp4 --fps 5 --quality 50 --scale 0.5 --format mp4 --duration 0.4",
        r"demo.mp4 \d+ KB",
    ),
    ("stream-video --format h264", 64),
    ("app-state --reset", "^running"),
    ("devices --all --platform android", "^there is none"),
    ("daemon start --idle-timeout 0", "web  pid"),
    ("daemon status", "web  pid"),
    ("android tap '#login'", 69),
    ("key 40", 64),
    ("key-combo --modifiers 227 --key 4", 64),
    ("key-sequence --keycodes 4,5", 64),
]

SIM_USE_ON_A_PAD = [
    ("swipe --from-x 200 --from-y 800 --to-x 200 --to-y 400", stroke(200, 800, 200, 400)),
    ("swipe --start-x 100 --start-y 300 --end-x 300 --end-y 300 --coordinate-space ui", stroke(100, 300, 300, 300)),
    ("swipe --from 100,300 --to 100,500 --duration 0.4 --delta 50", lasting(400, 4)),
    ("swipe 100,300 100,500 --pre-delay 0", stroke(100, 300, 100, 500)),
    ("swipe --from-x 200 --to 1,1", 64),
    ("touch -x 50 -y 60 --down --up --delay 0.2", lasting(200)),
    ("touch --x 50 --y 60 --down", Then("touches.at(-1)", "touchstart")),
    ("touch -x 50 -y 60 --up", Then("[touches.at(-1), ...(frames = [])]", ["touchend"])),
    ("long-press -x 100 -y 100", lasting(800)),
    ("tap -x 100 -y 100 --fingers 2 --finger-distance 70", Then("frames.splice(0).at(-1).fingers", [[100, 100], [170, 100]])),
    ("long-press -x 100 -y 100 --fingers 2 --x2 90 --y2 200 --duration 0.1", Then("frames.splice(0).at(-1).fingers", [[100, 100], [90, 200]])),
    ("tap 100,100 --fingers 2 --second-finger 90,200", Then("frames.splice(0).at(-1).fingers", [[100, 100], [90, 200]])),
    ("tap -x 1 -y 1 --finger-distance 70", 64),
    ("multi-touch --x1 100 --y1 300 --x2 200 --y2 300 --x1-end 100 --y1-end 500 --x2-end 300 --y2-end 500", Then("frames.splice(0).at(-1).fingers", [[100, 500], [300, 500]])),
    ("multi-touch 100,300 100,500 200,300 200,500 --steps 4 --step-ms 75", lasting(300)),
    ("gesture scroll-up", stroke(201, 546, 201, 328)),
    ("gesture scroll-down --screen-width 200 --screen-height 400", stroke(100, 150, 100, 250)),
    ("gesture scroll-left --duration 0.3 --delta 26", lasting(300, 4)),
    ("gesture scroll-right --steps 5 --step-ms 40", lasting(200)),
    ("gesture swipe-from-left-edge", stroke(20, 437, 382, 437)),
    ("gesture swipe-from-right-edge", stroke(382, 437, 20, 437)),
    ("gesture swipe-from-top-edge", stroke(201, 20, 201, 854)),
    ("gesture swipe-from-bottom-edge", stroke(201, 854, 201, 20)),
    *[
        (f"gesture {name} --center-x 200 --center-y 300 --radius 50 --duration 0.1", Then("frames.splice(0).at(-1).fingers.sort().flat()", pytest.approx(ends, abs=1)))
        for name, ends in [("pinch-out --scale 1.5", [125, 300, 275, 300]), ("pinch-in", [175, 300, 225, 300]),
                           ("rotate-cw --angle 30", [157, 275, 243, 325]), ("rotate-ccw --angle 30", [157, 325, 243, 275])]
    ],
    ("gesture scroll-up --scale 2", 64),
]  # fmt: skip

APPIUM_CLI_ON_A_PAGE = [
    ("--version", r"^tapsight \d"),
    ("devices --platform all", "web  running"),
    ("session start --allow-adb-shell --enable-network-log", "driven directly"),
    ("session status", "is running"),
    ("install --skills --target project", Then(lambda device: (device.cwd / ".agents/skills/tapsight/SKILL.md").exists())),
    ("server stop --no-chromedriver-autodownload", "^nothing was running"),
    ("get_device_info", "web is running"),
    ("snapshot --context native --depth 2 --boxes --filename tree.yml", Then(lambda device: re.findall(r"\n    - |ref:web_order\] bounds", (device.cwd / "tree.yml").read_text()), ["ref:web_order] bounds"])),
    ("snapshot --scope inputs --max-nodes 2", "2 nodes.*truncated: true"),
    ("--raw snapshot web_order", r"tree:\n- form \[ref:web_order\]:\n( +- [^\n]*\n){5}\nalerts"),
    ("--raw web_snapshot --scope near:web_f3,depth:1", r"tree:\n- list \[ref:web_fruit\] \[scrollable:vertical\]\ntruncated"),
    ("web_snapshot --scope ref:web_login", "1 nodes, 1 refs"),
    ("snapshot --context webview --scope full --json", '"source":"web"'),
    ("snapshot_show latest --artifact index", '"ref_count": 4'),
    ("snapshot_show --ref=web_login", r'^- button "Login Button" \[ref:web_login\] bounds=\('),
    ("snapshot_search 'the end' --or-text ASK --snapshot latest", r"^web_ask: button.*\nweb_end: text"),
    ("snapshot_search e --role link", r'^web_home: link "To the top"\n$'),
    ("snapshot_refs latest --role=textbox", r'^web_who: textbox "Name" value="Bo"\n'),
    ("web_refs --role button --limit 1 --offset 2", r"^web_other: button[^\n]*\n… \d+ more: --offset 3"),
    ("web_refs latest web_ask", '^- button "Ask"'),
    ("snapshot_actionable_tree", r'- list \[ref:web_fruit\][^\n]*\n  - \w+ "Fruit 0"'),
    ("describe web_size", 'options "Small" "Large"'),
    ("find_by_text 'fruit 29' --or-text 'Login' --scope ref:web_fruit", r'^@\d+ \w+ "Fruit 29" offscreen\n$'),
    ("generate_locator web_home", "^css selector: #home\nlink text: To the top\nxpath: "),
    ("--raw generate_locator ref:web_home", "^#home\n$"),
    ("screenshot --region full --filename page.png", picture("page.png", (402, 874))),
    ("get_page_source --raw", '<Button name="login"'),
    ("get_page_source --context webview", '<button id="login" class="big">'),
    ("list_containers", "web_order: form holds 4.*web_fruit: list"),
    ("find_container 'Fruit 7' --role-hint list", r'^web_fruit: list \[scrollable:vertical\] holds 30: "Fruit 7"'),
    ("within_container web_order --role textbox --position left_most", "^web_who: "),
    ("within_container web_fruit --position last", "^web_f29: "),
    ("assert_visible --text 'Login B'", "^ok"),
    ("assert_visible --ref web_end", 1),
    ("tap web_login", clicked("login")),
    ("click '[ref:web_other]'", clicked("other")),
    ("click css:.big", clicked("login")),
    ("click .small", clicked("other")),
    ("click '#MainView > button'", clicked("login")),
    ("click '[id=f1]'", clicked("f1")),
    ("type_text web_who Ann --submit", Then("[who.value, keys.at(-1)]", ["Ann", "Enter"])),
    ("fill web_who Cy --slowly", Then("who.value", "Cy")),
    *[
        (f"press_key {name}", Then("keys.at(-1)", key))
        for name, key in {"x": "x", "space": " ", "backspace": "Backspace", "home": "Home", "delete": "Delete", "end": "End", "escape": "Escape", "enter": "Enter",
                          "arrowleft": "ArrowLeft", "arrowright": "ArrowRight", "arrowdown": "ArrowDown", "arrowup": "ArrowUp", "pagedown": "PageDown", "pageup": "PageUp", "tab": "Tab"}.items()
    ],
    ("web_eval 'scrollTo(0, 0); clicks.length = 0; return document.title' --no-lint", '^"Shop"'),
    ("web_eval 'return arguments[0].id' web_ask", '^"ask"'),
    ("web_eval 'return arguments[0].id' --ref web_home", '^"home"'),
    ("wait 0.2", "^paused 0.2 s"),
    ("wait", 64),
    ("wait_for --text Login --timeout 1 --poll 0.1", "^ok"),
    ("wait_for --gone Login --timeout 0.1", 1),
    ("wait_for --ref web_ask", "^ok"),
    ("wait_short_loading 1", "^no change"),
    ("scroll_down web_fruit", Then("fruit.scrollTop", 160)),
    ("scroll_up web_fruit --percent 0.5", Then("fruit.scrollTop", 60)),
    ("scroll_right web_fruit --percent 0.5", Then("fruit.scrollLeft", 150)),
    ("scroll_left web_fruit", Then("fruit.scrollLeft", 0)),
    ("scroll down --ref web_fruit --percent 0.2", Then("fruit.scrollTop", 100)),
    ("scroll web_fruit down", 64),
    ("scroll_element id fruit", Then("fruit.scrollTop > 150")),
    ("scroll_to_element xpath '//*[@id=\"f25\"]' --scrollable-by id --scrollable-value fruit", '"Fruit 25"'),
    ("find_element accessibility_id Name", '^@1 TextField "Name"'),
    ("get_text link_text 'To the top'", 'Link "To the top"'),
    ("find_element id nothing", 1),
    ("click_element class_name big", clicked("login")),
    ("double_tap --by css_selector --value .small", Then("clicks.splice(0)", ["other", "other"])),
    ("web_eval 'who.value = \"\"'", Then("who.value", "")),
    ("send_keys name who A", Then("who.value", "A")),
    ("send_keys name who B", Then("who.value", "AB")),
    ("select web_size l", Then("size.value", "l")),
    ("select web_size 0 --by index", Then("size.value", "s")),
    ("select_option web_size Large --exact --timeout 1", Then("size.value", "l")),
    ("select_option web_size mal --no-exact", Then("size.value", "s")),
    ("set_date web_day '15 May 1990'", Then("day.value", "1990-05-15")),
    ("file_upload web_doc text.txt", Then("doc.files[0].name", "text.txt")),
    ("web_query button --attrs class --limit 1", r'^@\d+ <button> "Login Button" class="big"\n… 32 more'),
    ("web_text --selector '#end' --offset 4 --limit 2", '^"en"\n… there is more: --offset 6'),
    ("web_form_url web_who --max-fields 1 --max-value-length 9", '/buy"\n"who"="AB"\n… 1 more'),
    ("web_form_url form --names-only", '\n"who"\n"size"\n'),
    ("click web_ask", r"Who\?"),
    ("dialog_text", r'^prompt "Who\?"'),
    ("dialog_accept Di", Then("answer", "Di")),
    ("web_eval 'console.info(\"fine\"); console.warn(\"odd\"); await fetch(\"/slow/1?a+b\")'", ""),
    ("console_messages --level warning", '^warning "odd"'),
    ("console_messages --level all", 'info "fine"'),
    ("network_requests --filter 1?a+b --no-static", r'^200 GET "[^\n]*"\n$'),
    ("network_requests --static", "/page/"),
    ("list_contexts", "^NATIVE_APP\nCHROMIUM current"),
    ("native_switch", "^NATIVE_APP"),
    ("get_context", "^NATIVE_APP"),
    ("webview_switch", "^CHROMIUM"),
    ("switch_context WEBVIEW_other", 1),
    ("switch_context CHROMIUM", "^CHROMIUM"),
    ("webview_status", "CHROMIUM current"),
    ("goto {other}", Then("document.title", "Other")),
    ("go_back", Then("document.title", "Shop")),
    ("go_forward", Then("window.mark = document.title", "Other")),
    ("reload", Then("window.mark", None)),
    ("webview_title", "^Other\n"),
    ("webview_url", r"^http://127.0.0.1:\d+/page/\d+\n"),
    ("get_current_app", '^running "http'),
    ("set_orientation LANDSCAPE", Then("innerWidth", 874)),
    ("get_orientation", "^landscape"),
    ("tabs new --url data:text/html,Third", '"Third"'),
    ("tabs switch --index 0", "App: Other"),
    ("tabs close --index 1", ""),
    ("tabs list", r'^0 "Other"[^\n]* current\n$'),
    ("session stop", "^stopped web"),
]  # fmt: skip

APPIUM_CLI_ON_A_PAD = [
    ("snapshot", "1 refs"),
    ("long_press web_pad", lasting(500)),
    ("long_press web_pad --duration 200", lasting(200)),
    ("double_tap web_pad", Then("frames.splice(0).length", 2)),
    ("drag web_pad 201 637 --speed 2000", stroke(201, 437, 201, 637)),
    ("swipe_up", stroke(201, 752, 201, 122)),
    ("swipe_down web_pad --percent 5", stroke(201, 44, 201, 830)),
    ("swipe_left --percent 0.5", stroke(291, 437, 111, 437)),
    ("swipe_right", stroke(56, 437, 346, 437)),
    ("swipe left --ref web_pad --percent 0.5", stroke(291, 437, 111, 437)),
    ("fling_down", stroke(201, 656, 201, 219)),
    ("fling_up web_pad --speed 2000", lasting(218)),
    ("fling_left", stroke(101, 437, 302, 437)),
    ("fling_right", stroke(302, 437, 101, 437)),
    ("fling up --ref web_pad", stroke(201, 219, 201, 656)),
    ("scroll_element id pad --direction=down", stroke(201, 240, 201, 634)),
    (
        "pinch_open web_pad --percent 0.25",
        Then("frames.splice(0).at(-1).fingers.map(([x]) => x).sort((a, b) => a - b)", [81, 321]),
    ),
    ("pinch_close web_pad --speed 400", Then("frames.at(-1).at - frames[0].at", pytest.approx(100, abs=5))),
]


def recorded(name, value):
    return Then(lambda device: device.record()[name], value)


ON_ANDROID = [
    ("session start --udid {serial} --no-allow-adb-shell", "driven directly"),
    ("android devices", r"^\S+  attached[^\n]*\n$"),
    ("android init", "the agent answers"),
    ("android init --apk-path bridge.apk", 64),
    ("android ping", "the agent answers"),
    ("ios ui", 69),
    ("android describe-ui", r"^App: \S+  411x914"),
    ("android scroll --direction down --center 200,400 --distance 300 --duration 400", recorded("listOffset", pytest.approx(300, abs=1))),
    ("android scroll --direction up", recorded("listOffset", 0)),
    ("snapshot --context auto", "source: native"),
    ("web_snapshot", 69),
    ("get_page_source", r"^<hierarchy>\n <android\."),
    ("scroll_down", Then(lambda device: device.record()["listOffset"] > 500)),
    ("click_element xpath '//*[@text=\"Settings\" or @content-desc=\"Settings\"]'", recorded("tab", "settings")),
    ("android tap --label-contains Edit --label-regex 'profile$'", '"Display name"'),
    ("fill 'Display name' Bob", 'value="Bob"'),
    ("android tap --value-contains Bo --value-regex b$", ""),
    ("android type Ann --clear", 'value="Ann"'),
    ("press_key delete", 'value="An"'),
    ("press_keycode 67", 'value="A"'),
    ("keyboard-state", "^soft"),
    ("android press back", Then(lambda device: device.data("keyboard-state")["visible"], False)),
    ("press_key back", '"Edit profile"'),
    ("get_device_info", "api: 34"),
    ("is_locked", "^unlocked"),
    ("list_apps", "perch"),
    ("app-state --bundle-id {app}", "^running"),
    ("terminate_app {app}", Then(lambda device: "perch" in device("get_current_app"), False)),
    ("app-state --bundle-id {app}", "^not_running"),
    ("activate_app {app}", '"Like 10"'),
    ("restart_app {app} --wait-seconds 3", '"Like 10"'),
    ("press_key home", Then(lambda device: "perch" in device("get_current_app"), False)),
    ("button siri", 69),
    ("button lock", Then(lambda device: device("is_locked"), "locked")),
    ("daemon stop --device {serial} --timeout 2", "^stopped"),
]  # fmt: skip

ON_IOS = [
    ("list-simulators", UDID),
    ("ios devices", UDID),
    ("ios describe-ui", r"^App: .* 402x874"),
    ("ios tap --label Name", Then("document.activeElement.id", "field")),
    ("ios type a", Then("field.value", "a")),
    ("ios key 5 --duration 0.05", Then("field.value", "ab")),
    ("ios key-sequence --keycodes 6,7 --delay 0.01", Then("field.value", "abcd")),
    ("ios key-combo --modifiers 225 --key 8", Then("field.value", "abcdE")),
    ("ios batch --step 'type f' --step 'sleep 0.01' --step 'key 10' --ax-cache none --poll-interval 1 --wait-timeout 1", Then("field.value", "abcdEfg")),
    ("ios batch --step 'tap Nothing' --step 'type h' --continue-on-error --type-submission composite --type-chunk-size 9", 1),
    ("ios batch --step 'key-combo --modifiers 225 --key 12' --verbose", 'value="abcdEfghI"'),
    ("android ui", 64),
    ("get_device_info", "iPhone"),
    ("ios rotate landscape", Then("innerWidth > innerHeight")),
    (f"app-state --bundle-id {PERCH}", "^running"),
    ("button home --duration 0.1", Then(lambda device: device.sim.front != PERCH)),
    *[(f"button {name}", Then(lambda device: device.device.backstage.buttons[-1], name.upper().replace("-", "_"))) for name in ["side-button", "siri", "apple-pay"]],
    ("daemon stop --all", "^stopped"),
]  # fmt: skip


@pytest.fixture
def shop(cold, tmp_path):
    cold.cwd = tmp_path
    (tmp_path / "text.txt").write_text("from a file\n")
    return cold


@pytest.mark.parametrize("table", [SIM_USE_ON_A_PAGE, APPIUM_CLI_ON_A_PAGE], ids=["sim-use", "appium-cli"])
def test_on_a_page(shop, table):
    play(shop, table, ask_ref=ref(shop.show(PAGE), '"Ask"'), other=shop.site.add("<title>Other</title>Hello"))


@pytest.mark.parametrize("table", [SIM_USE_ON_A_PAD, APPIUM_CLI_ON_A_PAD], ids=["sim-use", "appium-cli"])
def test_gestures(shop, table):
    shop.show(PAD)
    play(shop, table)


def test_on_android(android, tmp_path):
    android.cwd = tmp_path
    play(
        android,
        ON_ANDROID,
        serial=android.data("devices", "--platform", "android")["devices"][0]["deviceId"],
        app=android.data("app-state")["app"],
    )


def test_on_ios(simulator):
    simulator.show('<input id="field" aria-label="Name" style="margin: 99px">')
    play(simulator, ON_IOS)


def test_bytes_on_standard_output_and_sim_uses_variables(cold):
    def output(line):
        return cold.start(*line.split(), text=False).communicate()[0]

    cold.show("<body style='background: #00f'><input id=field aria-label=Name>")
    assert Image.open(io.BytesIO(output("screenshot --output -"))).size == (402, 874)
    counted = output("stream-video --format raw --scale 0.5 --quality 10 --fps 10 --duration 0.1")
    assert struct.unpack(">I", counted[:4]) == (len(counted) - 4,)
    assert Image.open(io.BytesIO(counted[4:])).size == (201, 437)
    assert output("stream-video --format ffmpeg --duration 0.1")[:2] == b"\xff\xd8"
    pixels = output("stream-video --format bgra --scale 0.5 --duration 0.1")
    assert (len(pixels), list(pixels[-4:])) == (201 * 437 * 4, pytest.approx([255, 0, 0, 255], abs=3))
    cold("tap", "Name")
    cold("type", "--stdin", input="piped", env={"SIM_USE_NO_DAEMON": "1"})
    assert (cold.page("field.value"), cold.data("daemon", "status")["daemons"]) == ("piped", [])
    for name in ["SIM_USE_DEVICE", "SIM_USE_UDID"]:
        assert "web:absent" in cold.refusal("no_device", "ui", status=69, env={name: "web:absent"})["error"]


def test_the_tables_leave_out_no_alias(cold):
    tables = [value for name, value in globals().items() if "ON_" in name]
    tried = " | ".join(line for table in tables for line, _ in table)
    pages = cold("help", "sim-use") + "\n" + cold("help", "appium-cli")
    names = re.findall(r"^([a-z][\w-]*(?: [a-z]+\b(?![-|]))?).* -> ", pages, re.MULTILINE)
    assert len(names) > 70
    assert [
        word for word in names + re.findall(r"(?:^ +|, )(--[\w-]+)", pages, re.MULTILINE) if word not in tried
    ] == []
    assert not re.search("_|describe-ui|click", cold("--help"))
    assert cold("scroll_down", "--help").startswith("scroll_down [REF] -> scroll down")
