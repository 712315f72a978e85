"""`--strip`, on every kind of device that can be filmed."""

import base64
import io
import json

import pytest
from PIL import Image

from harness import BINARY, until
from pages import feed
from test_mcp import request as mcp_request

SLIDE = """<button onclick="$('box').style.translate = '300px'">Go</button>
<div id=box style="position: fixed; top: 400px; left: 0; width: 100px; height: 100px; background: red; transition: translate 1s linear"></div>"""


def box_positions(picture, count):
    """Where the red box begins in each frame, as a share of the frame's width."""
    image = Image.open(picture)
    width = image.width // count
    is_red = [red > 200 and green < 80 for red, green, _ in (image.getpixel((x, 310)) for x in range(image.width))]
    return [is_red[width * n :].index(True) / width for n in range(count)]


@pytest.mark.parametrize("daemon", ["0", "1"], ids=["daemon", "no daemon"])
def test_a_strip_shows_an_animation_from_its_start_to_its_end(cold, daemon):
    cold.env["TAPSIGHT_NO_DAEMON"] = daemon
    cold.show(SLIDE)
    answer = cold.data("tap", "Go", "--strip")
    strip, times = answer["strip"]["path"], answer["strip"]["milliseconds"]
    assert (len(times), times[0], times == sorted(times), times[-1] > 900) == (6, 0, True, True)
    positions = box_positions(strip, 6)
    assert positions == sorted(set(positions))
    assert (positions[0], positions[-1]) == pytest.approx((0.03, 0.73), abs=0.04)
    assert (strip in answer["outline"], cold.clicks, "--strip" in cold("history")) == (True, ["Go"], False)


def test_what_changes_while_only_the_strip_waits_is_not_taken_as_seen(phone):
    phone.show(SLIDE.replace("1s", "60s") + "<p><button id=pay>Pay 5</button></p>")
    with phone.start("tap", "Go", "--strip") as tap:
        until(lambda: phone.page("$('box').getBoundingClientRect().x > 12"))
        phone.page("$('pay').textContent = 'Pay 500'; $('box').getAnimations()[0].finish()")
        printed = tap.communicate()[0]
    # On a slow machine the answer itself may still have been waiting.
    assert "Pay 500" in printed or phone.refusal("stale_ref", "tap", "id=pay")["sent"] is False


def test_the_command_that_starts_the_browser_is_filmed_and_so_is_a_scroll(cold):
    for command in [["open", cold.site.add(feed(40))], ["scroll", "down", "100"]]:
        assert len(cold.data(*command, "--strip")["strip"]["milliseconds"]) > 1


def test_mcp_returns_the_strip_of_an_action_and_of_a_step(phone):
    phone.show("<button onclick=\"textContent += '!'\" id=go>Go</button>")
    calls = mcp_request(1, "tools/call", name="act", arguments={"command": "tap", "args": ["id=go", "--strip"]})
    calls += mcp_request(2, "tools/call", name="batch", arguments={"steps": ["tap id=go --strip", "tap id=go"]})
    replies = [json.loads(line)["result"]["content"] for line in phone("mcp", input=calls).splitlines()]
    assert len(replies) == 2
    for text, image in replies:
        assert "frames at 0, " in text["text"]
        assert Image.open(io.BytesIO(base64.b64decode(image["data"]))).width > 500


@pytest.mark.parametrize("device", ["android", "stock", "simulator", "runner"])
def test_a_native_strip_begins_before_the_action_and_ends_after_it(request, device):
    phone = request.getfixturevalue(device)
    phone.sample()
    strip = phone.data("tap", "Night", "--strip")["strip"]
    image = Image.open(strip["path"]).convert("L")
    half_frame = image.width // len(strip["milliseconds"]) // 2
    first, last = (
        image.crop((x - 50, 150, x + 50, 450)).resize((1, 1)) for x in [half_frame, image.width - half_frame]
    )
    assert first.getpixel((0, 0)) > 150 > last.getpixel((0, 0))


def test_the_built_in_android_device_is_filmed_from_before_its_first_app(jvm):
    strip = jvm.data("open", BINARY.parent / "share/tapsight/sample.apk", "--strip")["strip"]
    image = Image.open(strip["path"]).convert("L")
    assert image.getpixel((100, 300)) < 20 < image.getpixel((image.width - 20, 300))
