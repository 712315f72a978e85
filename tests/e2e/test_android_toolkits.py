"""Compose, RecyclerView and React Native as real libraries, and Flutter's trees from a stand-in."""

import json
import re

import pytest

from harness import THOROUGH, lines, ref


def clickables_without_a_ref(phone):
    """The toolkit says what can be clicked. Each such control must have a line of its own, at its own place."""
    frames = [entry["frame"] for entry in phone.data("ui", "--budget", "0")["entries"] if "at" in entry["aliases"]]
    places = json.loads(phone.lab("clickables"))
    assert len(places) >= 3
    missed = []
    for x, y, _ in sorted(places, key=lambda place: place[2]):
        near = [box for box in frames if 0 <= x - box["x"] <= box["width"] and 0 <= y - box["y"] <= box["height"]]
        if near:
            frames.remove(min(near, key=lambda box: box["width"] * box["height"]))
        else:
            missed.append((x, y))
    print(f"{len(places) - len(missed)} of {len(places)}")
    return missed


@pytest.mark.parametrize(
    ("toolkit", "link", "taps"),
    [
        ("compose", "gallery", ["Sort"]),
        ("compose", "gallery", ["When"]),
        ("compose", "home", ["Settings", "Edit profile", "Country"]),
        ("recycler", "gallery", []),
        ("recycler", "home", []),
        ("android", "react", []),
    ],
)
def test_all_that_the_toolkit_can_click_has_a_ref(request, toolkit, link, taps):
    phone = request.getfixturevalue(toolkit)
    phone("open", f"perch://{link}")
    assert clickables_without_a_ref(phone) == []
    for label in taps:
        phone("tap", label)
        assert clickables_without_a_ref(phone) == []


def test_merged_semantics_give_one_line_with_the_role(compose):
    shown = lines(compose("open", "perch://gallery"))
    wanted = ['Checkbox "Tag 2" checked', 'Tab "Near" selected', 'Radio "Slow" checked', 'Button "Share"']
    assert [line for line in wanted if line not in shown] == []
    compose("tap", "Remove")
    compose("scroll", "right", "--in", "Tag 1", "--until", "Tag 9")
    compose("tap", "Tag 9")
    assert '"Nearest"' in compose("tap", "Sort")
    compose("tap", "Shortest")
    assert '"Sort"' in compose("tap", "Close sheet")
    assert compose.record()["clicks"] == ["Remove", "Tag 9", "Shortest"]


def test_composes_widgets_are_set_by_value(compose):
    outline = compose("open", "perch://widgets")
    assert lines(outline)[2:9] == [
        'Slider "Volume" value="20"',
        'Slider "Steps" value="2"',
        '"Guests"',
        'Button "-"',
        '"2"',
        'Button "+"',
        'Select "Floor" value="3"',
    ]
    compose("fill", "Volume", "75")
    compose("fill", "Steps", "8")
    compose("fill", "Guests", "4")
    compose("select", "Floor", "21")
    assert compose.record()["widgets"] == {"volume": 75, "steps": 8, "guests": 4, "floor": 21}
    compose("open", "perch://gallery")
    compose("tap", "When")
    compose("fill", "Select date", "2030-05-09")
    compose("tap", "OK")
    assert compose.record()["clicks"] == ["2030-05-09"]


@pytest.mark.parametrize("toolkit", ["compose", "recycler"])
def test_a_pager_is_one_sideways_scroller(request, toolkit):
    phone = request.getfixturevalue(toolkit)
    outline = phone("open", "perch://gallery")
    assert re.findall(r"@\d+ \w+ more (\w+)", outline) == ["right", "right"]
    assert '"Summer walks"' in phone("swipe", "left", "--in", "Spring walks")
    phone("tap", "Summer walks")
    assert phone.record()["clicks"] == ["Summer walks"]


TALL = [("android", "tall"), ("compose", "tall"), ("recycler", "tall"), ("android", "flutter"), ("android", "react")]


@pytest.mark.parametrize(("toolkit", "link"), TALL)
def test_content_taller_than_the_screen_scrolls_without_a_false_end(request, toolkit, link):
    phone = request.getfixturevalue(toolkit)
    phone("open", f"perch://{link}?parts=2")
    assert phone("scroll", "down", "300", "--quiet") == "moved about 300"
    assert phone.record()["tallOffset"] == pytest.approx(300, abs=2)
    if THOROUGH or toolkit == "compose":
        assert '"Part B of the terms"' in phone("scroll", "down", "900")
        before = phone.record()["tallOffset"]
        assert phone("scroll", "down", "200", "--quiet") == "moved 200"  # Now an edge is in view.
        assert phone.record()["tallOffset"] - before == pytest.approx(200, abs=1)
        assert phone.data("scroll", "down", "--to-end")["end"]
        assert phone.record()["tallOffset"] > 2300


@pytest.mark.parametrize("toolkit", ["compose", "recycler"])
def test_a_tap_lands_after_a_list_was_pulled_past_its_end(request, toolkit):
    """While the list springs back, its tree is still, and a touch would only stop the spring."""
    phone = request.getfixturevalue(toolkit)
    like = ref(phone.sample(), '"Like 10"')
    phone("batch", "swipe down 600 --duration 100ms", f"tap {like}")
    assert phone.record()["clicks"] == ["post 100"]


def test_a_password_is_never_replaced_by_its_mask(compose):
    compose.form()
    compose("fill", "New password", "hunter2")
    assert compose.call("type", "é").returncode != 0
    assert compose.record()["form"]["New password"] == "hunter2"


def test_a_flutter_screen(android):
    assert lines(android("open", "perch://flutter"))[1:] == [
        '"Notes"',
        'Button "Delete"',
        "List more right",
        '"Spring is the time for long walks by the river."',
    ]
    assert '"Summer is' in android("swipe", "left")
    assert "covered" not in android("tap", "Delete")
    android("tap", "Dismiss")
    android("tap", "Delete")
    android("tap", "Discard")
    assert android.record()["clicks"] == ["Delete", "barrier", "Delete", "Discard"]


def test_react_natives_views(android):
    shown = lines(android("open", "perch://react"))
    assert shown[3:] == [
        'Button "Sign up"',
        'Link "Privacy"',
        'Button "Help"',
        'Checkbox "Remember me" checked',
        'Button "Pay" disabled',
    ]
    android("tap", "Log in")
    assert android.record()["clicks"] == ["Log in"]


def test_what_shows_beside_a_floating_keyboard_is_tapped(android):
    android.lab("set", "keyboard", "floating")
    android("tap", ref(android("open", "perch://faults"), "TextField"))
    assert android("ui").count("Keyboard") == 1
    android("tap", "Home")
    assert android.record()["tab"] == "home"
