"""Reading and touching the iOS test device. The page's own record is the judge."""

import pytest
from PIL import Image

from harness import ref, until
from ios.simulator import PERCH

both = pytest.mark.parametrize("route", ["simulator", "runner"])
ROTATIONS = ["landscape-left", "portrait-upside-down", "landscape-right", "portrait"]
CORNERS = """<style>button { position: fixed; width: 70px; height: 70px; border: 0 }</style>
<button style="left: 10px; top: 70px; background: red">A</button><button style="right: 10px; top: 70px">B</button>
<button style="left: 10px; bottom: 10px">C</button><button style="right: 10px; bottom: 10px">D</button>"""


def test_a_childless_tab_bar_and_a_hidden_button_are_ordinary_targets(simulator):
    """Report 19."""
    assert "Notifications" not in simulator("ui", "--max-probes", "0")
    screen = simulator.data("ui", "--max-probes", "300")
    assert [entry["label"] for entry in screen["entries"] if entry.get("recovered")] == [
        "Home",
        "Notifications",
        "Settings",
    ]
    assert "9:41" not in screen["outline"]
    assert simulator.data("ui")["probes"] < screen["probes"]
    assert '"Settings" selected' in simulator("tap", ref(screen["outline"], '"Settings"'))
    back = ref(simulator("tap", "Edit profile"), '"Back"')
    simulator("tap", back)
    simulator("assert", back, "--gone")
    assert simulator.page("document.querySelector('.panel.open')") is None


@pytest.mark.parametrize("fault", ["none", "rotating-companion", "mini"])
def test_touches_and_pictures_follow_a_turn_by_hand(simulator, fault):
    """Report 8. A half turn leaves the tree as it was."""
    simulator.faults[fault] = True
    simulator.show(CORNERS)
    for name, corner in zip(
        ["landscape-left", "landscape-right", "portrait", "portrait-upside-down"], "ABCD", strict=True
    ):
        simulator.sim.screen.turn(name)
        tapped = simulator.data("tap", corner, "--no-wait", "--quiet")
        assert simulator.page("touchRecord.at(-1)") == ["touchend", tapped["x"], tapped["y"]]
        assert simulator("orientation") == name
        red, green, _ = Image.open(simulator.data("screenshot")["path"]).getpixel((20, 80))
        assert red > 200 > 60 > green
    assert simulator.clicks == list("ABCD")


def test_a_rotating_companion_is_turned_by_its_own_call(simulator):
    simulator.faults["rotating-companion"] = True
    for name in ROTATIONS:
        simulator("orientation", name, "--quiet", "--no-wait")
        assert simulator.sim.screen.orientation == name


def test_a_turn_is_never_guessed_on_a_screen_with_no_elements(simulator):
    simulator.show("<canvas></canvas>")
    simulator.sim.screen.turn("landscape-right")
    assert simulator.refusal("unsupported", "tap", "100,50", status=69)["sent"] is False
    simulator("orientation", "landscape-right")
    simulator("tap", "100,50")
    assert simulator.page("touchRecord") == [["touchstart", 100, 50], ["touchend", 100, 50]]


@both
def test_an_app_that_does_not_turn_is_an_error(request, route):
    phone = request.getfixturevalue(route)
    phone.faults["portrait-only"] = True
    assert "did not turn" in phone.refusal("unsupported", "orientation", "landscape", status=69)["error"]


@both
def test_scrolling_is_exact_without_the_kit(request, route):
    phone = request.getfixturevalue(route)
    assert phone.data("scroll", "down", "300")["moved"]["y"] == pytest.approx(300, abs=1)
    assert phone.page("scrollY") == pytest.approx(300, abs=1)
    assert "--state" in phone.refusal("unsupported", "updates", "hold", status=69)["hint"]
    phone.sample()
    phone("scroll", "down", "120")
    assert phone("state").startswith("scroll.y=120 of ")


def test_a_drag_on_what_may_not_scroll_starts_clear_of_its_buttons(simulator):
    simulator.show(
        '<button style="position: fixed; inset: 50% 0 0; width: 100%; height: 50%">Pay</button><p style="margin: 99px">Total</p>'
    )
    simulator.call("scroll", "down", "20")
    assert simulator.page("touchRecord[0][2]") < 437


@both
def test_the_keyboard_is_one_line_and_covers_what_is_under_it(request, route):
    phone = request.getfixturevalue(route)
    phone.show(
        '<input aria-label="Name" style="margin: 99px"><button style="position: fixed; bottom: 9px">Send</button>'
    )
    phone("tap", "Name")
    phone.page("showKeyboard()")
    outline = phone("ui")
    assert "Keyboard" in outline
    assert '"Q"' not in outline
    assert phone("keyboard-state").startswith("soft\nthe focus is in @")
    assert "button enter" in phone.refusal("covered", "tap", "Send")["hint"]


def test_ascii_goes_by_keys_and_the_rest_by_paste(simulator):
    simulator.show('<textarea aria-label="Note" style="margin: 99px"></textarea>')
    every = "".join(map(chr, range(32, 127)))
    assert simulator.data("fill", "Note", "--", every)["readBack"] == "exact"
    assert simulator.sim.pasteboard == ""
    assert simulator.data("fill", "Note", "Zoë 山田")["readBack"] == "exact"
    assert simulator.device.backstage.keys[-2:] == [[4, 227], [25, 227]]


def test_keys_combinations_and_sequences(simulator):
    simulator.show('<input id="field" aria-label="Name" style="margin: 99px">')
    simulator("tap", "Name")
    simulator("ios", "key-sequence", "--keycodes", "11,12", "--delay", "0.01")
    assert '"hi!"' in simulator("ios", "key-combo", "--modifiers", "225", "--key", "30")
    simulator("ios", "key", "42", "--duration", "0.05")
    assert simulator.page("field.value") == "hi"
    simulator("ios", "key-combo", "cmd+a")
    simulator("ios", "key", "x")
    assert simulator.page("field.value") == "x"
    assert not simulator.device.backstage.keys_down


def test_misused_keys_need_no_device(cold):
    for verb in ["key", "key-combo", "key-sequence"]:
        assert f"tapsight ios {verb}" in cold.refusal("usage", verb, "--key", "40", status=64)["hint"]
    for words in [
        ["key", "256"],
        ["key", "1.5"],
        ["key"],
        ["key", "4", "5"],
        ["key-combo", "4"],
        ["key", "4", "--delay", "1"],
    ]:
        cold.refusal("usage", "ios", *words, status=64)


def test_a_pinch_needs_only_the_companion_and_an_arc_says_what_it_needs(simulator, tmp_path):
    simulator.env["XDG_CACHE_HOME"] = str(tmp_path)
    del simulator.env["TAPSIGHT_WDA_URL"]
    simulator("tap", "Dawn")
    simulator("gesture", "pinch-out")
    assert simulator.page("viewer.scale") == pytest.approx(2, abs=0.02)
    simulator("orientation", "landscape")
    simulator("gesture", "pinch-in")
    assert simulator.page("viewer.scale") == pytest.approx(1, abs=0.02)
    refusal = simulator.refusal("unsupported", "gesture", "rotate-cw", status=69)
    assert refusal["sent"] is False
    assert refusal["hint"] == "tapsight ios setup"
    simulator.page("touchRecord.length = 0")
    simulator("gesture", "two-finger-tap")
    assert [kind for kind, *_ in simulator.page("touchRecord")] == ["touchstart"] * 2 + ["touchend"] * 2


def test_two_fingers_never_go_to_another_devices_runner(simulator):
    simulator.faults["iphone"] = True
    assert simulator.refusal("device_unavailable", "gesture", "rotate-cw", status=69)["sent"] is False
    assert simulator.page("touchRecord") == []


@both
def test_a_double_tap_and_a_long_press_keep_their_timing(request, route):
    phone = request.getfixturevalue(route)
    phone.show("""<button style="margin: 99px">Hold</button><script>const times = [];
      for (const type of ["touchstart", "touchend"]) addEventListener(type, (event) => times.push(event.timeStamp))</script>""")
    phone("double-tap", "Hold", "--no-wait")
    phone("long-press", "Hold", "--no-wait")
    times = phone.page("times")
    assert [time - times[0] for time in times[:4]] == pytest.approx([0, 40, 110, 150], abs=1)
    assert times[5] - times[4] == pytest.approx(800, abs=1)


def test_a_finger_is_held_across_commands_and_slides_off_when_cancelled(simulator):
    simulator.show('<button style="margin: 99px">Pay</button>')
    simulator("touch", "Pay", "--down")
    assert simulator.touches == ["touchstart"]
    simulator("touch", "--up")
    with simulator.start("long-press", "Pay", "--duration", "30s") as press:
        until(lambda: len(simulator.touches) == 3)
        press.terminate()
    until(lambda: len(simulator.touches) == 4)
    (_, _, start), (_, _, end) = simulator.page("touchRecord.slice(-2)")
    assert abs(end - start) >= 100


def test_what_an_iphone_cannot_do_names_the_way_out(runner):
    runner.faults["iphone"] = True
    for words in [
        ["logs"],
        ["app", "list"],
        ["app", "launch", PERCH, "--state"],
        ["touch", "Home", "--down"],
        ["button", "recents"],
    ]:
        assert runner.refusal("unsupported", *words, status=69)["hint"]
    assert runner.sim.front == PERCH


def test_the_bridge_reader_is_a_setting(simulator):
    simulator("ui", env={"TAPSIGHT_IOS_READER": "bridge"})
    assert simulator.device.backstage.backends == {"AXBRIDGE_PERSISTENT"}
    assert "daemon stop" in simulator.refusal("usage", "ui", status=64)["hint"]


@both
def test_a_password_stays_off_the_pasteboard_and_out_of_the_runners_log(request, route):
    phone = request.getfixturevalue(route)
    phone.show('<input id="word" type="password" aria-label="Word" style="margin: 99px">')
    assert phone.data("fill", "Word", "sésame")["readBack"] == "masked"
    assert phone.page("word.value") == "sésame"
    assert "sésame" not in phone.sim.pasteboard + phone.device.runner.logged


def test_back_is_refused_where_there_is_no_way_back(simulator):
    assert simulator.refusal("not_found", "button", "back")["sent"] is False


def test_work_that_shows_late_is_waited_for_without_the_kit(simulator):
    simulator.show('<button style="margin: 99px" onclick="setTimeout(() => this.append(\'d\'), 700)">Save</button>')
    assert '"Saved"' in simulator("tap", "Save")


def test_a_button_keeps_its_ref_when_its_label_grows(simulator):
    like = ref(simulator("ui"), "Like 10")
    assert simulator("tap", like) == f'~ {like} Button "Liked 11"'
