"""Reading and touching the Android test device, judged by the views' own state."""

import json
import subprocess

import pytest
from PIL import Image

from harness import THOROUGH, ref, until

both_routes = pytest.mark.parametrize("route", ["android", "stock"])


@pytest.mark.parametrize("offset", ["listOffset", "formOffset"])
def test_300_is_300_in_every_run_while_a_swipe_flings(android, offset):
    if offset == "formOffset":
        android.form()
    moves = []
    for run in range(20 if THOROUGH else 4):
        if run % 4 == 0 and offset == "formOffset":  # The form has room for four.
            android("scroll", "up", "1300")
        before = android.record()[offset]
        android("scroll", "down", "300", "--quiet")
        moves.append(android.record()[offset] - before)
    print(f"{offset}: {min(moves):.2f} to {max(moves):.2f}")
    assert moves == pytest.approx([300] * len(moves), abs=1)
    assert android.record()["clicks"] in ([], ["Settings", "Edit profile"])
    before = android.record()[offset]
    android("swipe", "down", "300", "--duration", "150ms")
    assert before - android.record()[offset] > 450


def test_a_scroll_views_offset_is_in_the_state_and_a_target_below_is_brought_up(android):
    android.form()
    android("scroll", "down", "120")
    assert android("state").startswith("scroll.y=120 of ")
    assert '"Follow topic Z" checked' in android("tap", "Follow topic Z")
    assert android.record()["clicks"][2:] == ["Follow topic Z"]


@both_routes
def test_what_the_keyboard_covers_is_never_tapped_through_it(request, route):
    """Report 3. The keyboard has a key with the tab's own label."""
    phone = request.getfixturevalue(route)
    settings = ref(phone("open", "perch://faults"), '"Settings"')
    assert "+ Keyboard" in phone("tap", ref(phone("ui"), "TextField"))
    assert phone("keyboard-state").startswith("soft")
    for target in (settings, "Settings"):
        refusal = phone.refusal("covered", "tap", target)
        assert ("the keyboard" in refusal["error"], refusal["hint"].endswith("button back")) == (True, True)
    assert phone.record()["touches"] == ["down", "up"]
    phone("button", "back")
    phone("tap", settings)
    assert phone.record()["tab"] == "settings"


def test_a_foldables_warning_stays_out_of_the_picture(stock):
    """Report 11."""
    stock.lab("set", "displays", "2")
    picture = Image.open(stock.data("screenshot", "--full")["path"])
    assert picture.width > 1000
    assert picture.convert("RGB").getpixel((1000, 1200)) == (255, 255, 255)


@both_routes
def test_a_tree_without_the_app_is_not_shown_as_whole(request, route):
    """Report 16."""
    phone = request.getfixturevalue(route)
    phone.lab("set", "app-window", "missing")
    phone.lab("set", "api", "29")  # Its uiautomator has no --windows.
    assert "the app's window is missing" in phone("ui", "--settle-timeout", "300ms")
    with phone.start("ui", "--settle-timeout", "20s") as waiting:
        phone.lab("unset", "app-window")
        assert '"Like 10"' in waiting.communicate()[0]


def test_an_endless_animation_costs_one_wait(android):
    android("open", "perch://faults")
    assert not android.data("tap", "Drift")["settled"]
    assert android.data("tap", "Warn")["settled"]
    android.refusal("moving", "tap", "Drifting")


@both_routes
def test_a_held_finger_is_lifted_without_a_click(request, route):
    phone = request.getfixturevalue(route)
    phone("touch", "Like 10", "--down")
    phone("daemon", "stop")
    assert (phone.record()["touches"], phone.record()["clicks"]) == (["down", "cancel"], [])


def test_what_the_stock_commands_cannot_do_is_refused(stock):
    stock("open", "perch://faults")
    stock("tap", ref(stock("ui"), "TextField"))
    for words in (["gesture", "pinch-out"], ["type", "é"], ["paste", "a"]):
        refusal = stock.refusal("unsupported", *words, status=69)
        assert ("without the agent" in refusal["error"], refusal["sent"]) == (True, False)
    assert stock.record()["touches"] == ["down", "up"]


def test_the_stock_commands_of_an_older_android(stock):
    stock.lab("set", "api", "28")
    stock.form()
    stock("fill", "Display name", "Ada")
    assert stock.record()["form"]["Display name"] == "Ada"
    stock("button", "back")
    moved = stock.data("scroll", "down", "200")["moved"]["y"]
    assert moved == pytest.approx(stock.record()["formOffset"], abs=1)
    assert moved == pytest.approx(200, abs=16)
    stock("orientation", "landscape")
    assert stock.record()["switches"]["changed"] == "put system user_rotation 1"


@both_routes
def test_video_shows_what_happened(request, route, tmp_path):
    phone = request.getfixturevalue(route)
    video = tmp_path / "film.mp4"
    phone("record-video", "start", "--output", video, "--fps", "10")
    phone("tap", "Night")
    [frame] = phone.home.glob("*/frame.jpg")
    until(lambda: Image.open(frame).getpixel((200, 450))[0] < 60)
    phone("ui")
    phone("record-video", "stop")
    probe = subprocess.run(
        ["ffprobe", "-v", "error", "-show_streams", "-of", "json", video], capture_output=True, check=True
    )
    [stream] = json.loads(probe.stdout)["streams"]
    assert (stream["width"], stream["height"]) == pytest.approx((411, 914), abs=1)
    subprocess.run(["ffmpeg", "-v", "error", "-i", video, "-update", "1", tmp_path / "last.png"], check=True)
    assert Image.open(tmp_path / "last.png").getpixel((200, 450))[0] < 60


def test_a_link_inside_a_text_is_a_target(android):
    assert 'Link "house rules"' in android("open", "perch://links")
    android("tap", "cookies")
    android("tap", "house rules")
    assert android.record()["clicks"] == ["cookies", "house rules"]
