"""Gestures, as measured by the page."""

import json
import math
import signal
from itertools import pairwise

import pytest

from harness import RECORDER, ref, until
from pages import feed

PAD = """<canvas id=pad aria-label=Pad style='position: fixed; inset: 0; width: 100%; height: 100%; touch-action: none'></canvas><script>
    let frames = [], ended, moves;
    for (const type of ['touchstart', 'touchmove']) addEventListener(type, (event) =>
      frames.push({at: event.timeStamp, fingers: [...event.touches].map((touch) => [touch.clientX, touch.clientY])}));
    // A busy browser merges moves into one event. Only a pointer event still has each of them.
    addEventListener('pointerdown', () => moves = 0);
    addEventListener('pointermove', (event) => moves += event.getCoalescedEvents().length);
    addEventListener('touchend', (event) => ended = event.timeStamp)</script>"""


def spans(phone):
    """The distance and the angle between the two fingers, for each event that the page got."""
    pairs = [frame["fingers"] for frame in phone.page("frames.splice(0)") if len(frame["fingers"]) == 2]
    return [(math.dist(a, b), math.degrees(math.atan2(b[1] - a[1], b[0] - a[0]))) for a, b in pairs]


def turned(measured):
    return sum((now[1] - before[1] + 180) % 360 - 180 for before, now in pairwise(measured))


def test_pinch_and_rotation_are_exact_also_after_navigations(phone):
    phone.show(f"{PAD}<a style='position: fixed' href='{phone.site.add(RECORDER + PAD)}'>Next</a>")
    for navigation in (["tap", "Next"], ["button", "back"], ["ui"]):
        phone("gesture", "pinch-out")
        pinch = spans(phone)
        assert pinch[0][0] == pytest.approx(160)
        assert pinch[-1][0] / pinch[0][0] == pytest.approx(2, abs=0.02)
        phone("gesture", "rotate-cw", "--angle", "180")
        duration = phone.page("frames.at(-1).at - frames[0].at")
        turn = spans(phone)
        assert turned(turn) == pytest.approx(180, abs=1)
        assert [distance for distance, _ in turn] == pytest.approx([160] * len(turn), rel=0.02)
        assert duration == pytest.approx(1000, abs=2)
        print(
            f"scale {pinch[-1][0] / pinch[0][0]:.4f}, turn {turned(turn):.3f}, distance {min(turn)[0]:.2f} to {max(turn)[0]:.2f}"
        )
        phone(*navigation)


def test_the_other_ways_round_and_on_a_point(phone):
    phone.show(PAD)
    phone("gesture", "pinch-in", "200,200", "--scale", "0.25", "--radius", "100")
    assert phone.page("frames[1].fingers") == [[100, 200], [300, 200]]
    assert spans(phone)[-1][0] == pytest.approx(50, abs=0.1)
    phone("gesture", "rotate-ccw")
    assert turned(spans(phone)) == pytest.approx(-90, abs=1)


@pytest.mark.parametrize(
    ("preset", "start", "end"),
    [
        ("scroll-up", (201, 546.25), (201, 327.75)),
        ("scroll-down", (201, 327.75), (201, 546.25)),
        ("scroll-left", (251.25, 437), (150.75, 437)),
        ("scroll-right", (150.75, 437), (251.25, 437)),
        ("swipe-from-left-edge", (20, 437), (382, 437)),
        ("swipe-from-right-edge", (382, 437), (20, 437)),
        ("swipe-from-top-edge", (201, 20), (201, 854)),
        ("swipe-from-bottom-edge", (201, 854), (201, 20)),
        ("fling-left", (301.5, 437), (100.5, 437)),
    ],
)
def test_one_finger_presets(phone, preset, start, end):
    phone.show(PAD)
    phone("gesture", preset)
    assert phone.page("[frames[0], frames.at(-1)].flatMap((frame) => frame.fingers[0])") == pytest.approx(
        [*start, *end], abs=0.1
    )


def test_a_fling_coasts(phone):
    phone.show(feed(200))
    phone("gesture", "fling-up")
    assert phone.page("scrollY") > 874


@pytest.mark.parametrize(
    ("words", "held"),
    [(["gesture", "two-finger-tap"], 50), (["gesture", "two-finger-long-press"], 800), (["tap", "--fingers", "2"], 50)],
)
def test_two_fingers_land_on_the_target(phone, words, held):
    phone.show(PAD + "<button id=b style='position: fixed; left: 100px; top: 100px; width: 60px'>Both</button>")
    phone(*words, "Both")
    assert phone.page("frames.at(-1).fingers.map((at) => document.elementFromPoint(...at).id)") == ["b", "b"]
    assert phone.page("ended - frames[0].at") == pytest.approx(held, abs=2)


def test_multi_touch_with_three_fingers(phone):
    phone.show(PAD)
    phone("multi-touch", "100,500", "100,300", "200,500", "200,300", "300,500", "350,300", "--duration", "100ms")
    assert phone.page("frames.at(-1).fingers") == [[100, 300], [200, 300], [350, 300]]


@pytest.mark.parametrize(
    "words",
    [
        ["gesture", "pinch-out", "--scale", "3"],
        ["gesture", "rotate-cw", "200,50"],
        ["multi-touch", "1,1", "1,900", "5,5", "6,6"],
        ["drag", "10,10", "410,10"],
        ["tap", "402,10"],
    ],
)
def test_a_path_that_leaves_the_screen_sends_nothing(phone, words):
    phone.show(PAD)
    assert "outside the 402x874 screen" in phone.refusal("usage", *words, status=64)["error"]
    assert phone.touches == []


def test_options_for_another_gesture_are_refused(cold):
    for words in (
        ["rotate-cw", "--scale", "2"],
        ["pinch-in", "--angle", "9"],
        ["pinch-in", "--scale", "2"],
        ["fling-up", "--radius", "9"],
    ):
        cold.refusal("usage", "gesture", *words, status=64)


def test_drag_holds_first_and_reorders_a_third_partys_list(phone):
    items = "".join(
        f"<li class=item-content><div class=item-inner>{name}</div></li>"
        for name in ["Apple", "Banana", "Cherry", "Date"]
    )
    phone.show(f"""<link rel=stylesheet href=/node_modules/framework7/framework7-bundle.min.css>
        <div id=app><div class=page><div class=page-content><div class='list sortable sortable-tap-hold'><ul id=list>{items}</ul></div></div></div></div>
        <script src=/node_modules/framework7/framework7-bundle.min.js></script>
        <script>new Framework7({{el: '#app', touch: {{tapHold: true, tapHoldDelay: 400}}}})</script>""")
    assert '"Apple" moved' in phone("drag", "Apple", "Cherry")
    assert phone.page("list.innerText.split(/\\s+/).join()") == "Banana,Cherry,Apple,Date"


def test_a_finger_stays_down_across_commands(phone):
    phone.show(PAD)
    phone.refusal("not_found", "touch", "--up")
    assert phone("touch", "100,100", "--down").startswith("finger down at 100,100")
    phone("ui")
    phone("touch", "100,300")
    assert phone.touches == ["touchstart"]
    phone("touch", "300,300", "--up")
    assert phone.touches == ["touchstart", "touchend"]
    assert phone.page("frames.at(-1).fingers") == [[300, 300]]


def test_a_held_finger_expires_without_a_click_and_keeps_the_daemon_until_then(cold):
    cold.show("<button id=b>Hold</button>")
    cold("touch", "Hold", "--down", "--expire", "300ms")
    until(lambda: cold.touches == ["touchstart", "touchcancel"])
    assert "held finger was taken away" in cold("diff")
    assert cold.clicks == []
    cold("touch", "Hold", "--down", env={"TAPSIGHT_IDLE_TIMEOUT": "1ms"})
    assert "no change" in cold("touch", "--up", env={"TAPSIGHT_IDLE_TIMEOUT": "600s"})
    assert cold.clicks == ["b"]


def test_a_cancelled_pinch_lifts_both_fingers(phone):
    phone.show(
        PAD
        + "<script>let down; for (const type of ['touchstart', 'touchcancel']) addEventListener(type, (event) => down = event.touches.length)</script>"
    )
    with phone.start("gesture", "pinch-out", "--duration", "60s") as pinching:
        until(lambda: phone.page("down") == 2)
        pinching.send_signal(signal.SIGKILL)
    until(lambda: phone.page("down") == 0)


def test_every_target_is_right_in_every_orientation(cold):
    corners = {"a": "left: 0; top: 0", "b": "right: 0; top: 0", "c": "left: 0; bottom: 0", "d": "right: 0; bottom: 0"}
    buttons = "".join(
        f"<button id={name} style='position: fixed; {place}'>Corner {name}</button>" for name, place in corners.items()
    )
    outline = cold.show(buttons + "<div style='height: 9000px'></div>")
    for count, (name, size) in enumerate(
        [
            ("landscape-left", [874, 402]),
            ("portrait-upside-down", [402, 874]),
            ("landscape-right", [874, 402]),
            ("portrait", [402, 874]),
        ],
        1,
    ):
        assert "{}x{}".format(*size) in cold("orientation", name)
        assert cold("orientation") == name
        assert cold.page("[innerWidth, innerHeight, screen.orientation.angle]") == [*size, count * 90 % 360]
        for corner in corners:
            cold("tap", ref(outline, f"Corner {corner}"))
        assert cold.clicks == list(corners) * count
        cold("scroll", "down", "300")
        assert cold.page("scrollY") == 300 * count
        picture = cold.data("screenshot")
        assert [picture["width"], picture["height"]] == size


@pytest.mark.parametrize("action", ["none", "pan-y"])
def test_a_tap_after_a_swipe_that_scrolled_nothing_is_not_swallowed(phone, action):
    phone.show(f"<button>Close</button><div style='height: 700px; touch-action: {action}'></div>")
    phone("batch", "swipe left --duration 100ms", "tap Close")
    assert phone.clicks == ["Close"]


def test_the_last_finger_lifts_with_no_points_as_the_protocol_says(cold, browser, tmp_path):
    spy = tmp_path / "spy"
    spy.write_text(f'#!/bin/bash\nexec "{browser}" "$@" 3< <(tee "{tmp_path}/sent" <&3 2>/dev/null 4>&-)\n')
    spy.chmod(0o755)
    cold.env["TAPSIGHT_BROWSER"] = str(spy)
    cold.show("<button>Go</button>")
    cold("tap", "Go")
    cold("ui")
    sent = [json.loads(message) for message in (tmp_path / "sent").read_text().split("\0")[:-1]]
    touches = [one["params"] for one in sent if one["method"] == "Input.dispatchTouchEvent"]
    assert [(touch["type"], len(touch["touchPoints"])) for touch in touches[-2:]] == [
        ("touchStart", 1),
        ("touchEnd", 0),
    ]
    assert cold.clicks == ["Go"]
