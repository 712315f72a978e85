"""Screenshots and videos, read back with Pillow and ffprobe."""

import io
import json
import signal
import subprocess
from pathlib import Path

import pytest
from PIL import Image, ImageChops

from harness import ref, until
from pages import feed

SPOT = """<div style='height: 3000px'></div><button id=spot aria-label=Spot onclick='this.style.background = `#00f`'
    style='position: absolute; left: 250px; top: 1300px; min-width: 0; min-height: 0; width: 12px; height: 12px; padding: 0; border: 0; background: #f00'></button>"""


def box_of(colour, picture):
    """The bounds of the pixels near a colour."""
    image = Image.open(picture).convert("RGB")
    distance = ImageChops.difference(image, Image.new("RGB", image.size, colour))
    red, green, blue = distance.split()
    return ImageChops.lighter(red, ImageChops.lighter(green, blue)).point(lambda value: 255 * (value < 90)).getbbox()


def probe(path):
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", path]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    [stream] = json.loads(done.stdout)["streams"]
    return stream["codec_name"], stream["width"], stream["height"], int(stream["nb_read_frames"])


def frames_of(video, folder):
    subprocess.run(["ffmpeg", "-v", "error", "-i", video, folder / "%05d.bmp"], check=True)
    return sorted(folder.glob("*.bmp"))


def test_a_place_read_off_the_picture_can_be_tapped(phone):
    phone.show(SPOT)
    phone("scroll", "down", "1000")
    left, top, right, bottom = box_of("red", phone.data("screenshot")["path"])
    assert (left, top, right, bottom) == (250, 300, 262, 312)
    phone("tap", f"{(left + right) / 2},{(top + bottom) / 2}")
    assert phone.clicks == ["spot"]


def test_a_crop_and_a_full_picture_state_their_mapping(phone):
    phone.show(SPOT)
    assert "cropped at 250," in phone("screenshot", "Spot")
    frame = phone.data("describe", "Spot")["frame"]
    crop = phone.data("screenshot", "--region", "200,350,100x150")
    assert (crop["offset"], Image.open(crop["path"]).size) == ({"x": 200, "y": 350}, (100, 150))
    assert box_of("red", crop["path"])[:2] == (frame["x"] - 200, frame["y"] - 350)
    full = phone.data("screenshot", "--full")
    assert (Image.open(full["path"]).format, full["width"], full["height"], full["scale"]) == ("PNG", 1206, 2622, 3)
    assert box_of("red", full["path"])[:2] == (frame["x"] * 3, frame["y"] * 3)
    assert "3 pixels to a unit" in phone("screenshot", "--full")


def test_the_answer_is_a_path_and_the_picture_is_small(phone):
    phone.show(feed(2000))
    said = phone("screenshot")
    path = said.split()[0]
    assert said == f"{path} 402x874, about 480 tokens"
    assert (Image.open(path).format, Image.open(path).size) == ("JPEG", (402, 874))
    assert len(phone("screenshot", "--json", "--marks")) < 400
    assert "over 2000 pixels" in phone("screenshot", "--full")
    assert Path(path).exists()


def test_it_waits_for_stillness(phone):
    phone.show(
        "<button onclick='this.animate({background: [`#f00`, `#00f`]}, {duration: 700, fill: `forwards`})' style='border: 0; width: 99px; color: #00f'>Fade</button>"
    )
    phone("tap", "Fade", "--no-wait")
    assert Image.open(phone.data("screenshot", "Fade")["path"]).getpixel((9, 9)) == pytest.approx((0, 0, 255), abs=4)


def test_marks_are_drawn_on_their_elements(phone, tmp_path):
    phone.show("<button style='position: fixed; left: 100px; top: 200px; width: 150px; height: 50px'>Marked</button>")
    plain, marked = (
        Image.open(phone.data("screenshot", "--output", tmp_path / f"{len(flags)}.png", *flags)["path"])
        for flags in ([], ["--marks"])
    )
    assert ImageChops.difference(plain, marked).getbbox() == (100, 200, 250, 250)


@pytest.mark.parametrize("name", ["before.jpg", "before.png"])
def test_compare_gives_the_share_the_regions_and_a_picture(phone, tmp_path, name):
    phone.show(
        feed(20)
        + "<p id=a style='position: fixed; left: 40px; top: 200px; width: 96px; height: 48px; margin: 0'><p id=b style='position: fixed; left: 304px; top: 600px; width: 16px; height: 16px; margin: 0'>"
    )
    phone("screenshot", "--output", name, cwd=tmp_path)
    assert phone("screenshot", "--compare", tmp_path / name).endswith("\nno difference")
    phone.page("a.style.background = b.style.background = 'green'")
    result = phone.data("screenshot", "--compare", tmp_path / name)
    assert result["differs"] == pytest.approx((96 * 48 + 16 * 16) / (402 * 874), rel=0.05)
    assert result["regions"] == [
        {"x": 40, "y": 200, "width": 96, "height": 48},
        {"x": 304, "y": 600, "width": 16, "height": 16},
    ]
    assert box_of("red", result["diffPath"]) == (40, 200, 320, 616)


def test_bad_files_lose_nothing(phone, tmp_path):
    phone.show("<p>Text")
    good = Path(phone.data("screenshot", "--output", tmp_path)["path"])
    original = good.read_bytes()
    (tmp_path / "cut.jpg").write_bytes(original[:2000])
    (tmp_path / "text.jpg").write_text("hello")
    Image.new("RGB", (10, 10)).save(tmp_path / "small.png")
    for name, cause in [
        ("cut.jpg", "cut off"),
        ("text.jpg", "not a PNG"),
        ("small.png", "10x10"),
        ("none.png", "No such file"),
    ]:
        assert (
            cause
            in phone.refusal("bad_input", "screenshot", "--compare", tmp_path / name, "--output", good, status=65)[
                "error"
            ]
        )
    for output in (good, tmp_path / "nowhere/x.jpg", tmp_path / "notes.txt"):
        phone.refusal("usage", "screenshot", "--compare", good, "--output", output, status=64)
    assert good.read_bytes() == original


@pytest.mark.parametrize(("name", "expected"), [("a b.mp4", ("h264", 402, 874, 30)), ("-a.gif", ("gif", 402, 874, 10))])
def test_a_recording_of_a_set_length(phone, tmp_path, name, expected):
    phone.show("<p>Nothing moves")
    assert probe(phone.data("record-video", "--duration", "1s", f"--output={name}", cwd=tmp_path)["path"]) == expected


def test_start_and_stop_record_the_commands_between(cold, tmp_path):
    outline = cold.show(
        "<button onclick='document.body.style.background = `#00f`'>Blue</button><style>body { background: #f00 }</style>"
    )
    cold.refusal("not_found", "record-video", "stop")
    path = cold.data("record-video", "start", "--fps", "10", "--scale", "0.5", env={"TAPSIGHT_IDLE_TIMEOUT": "1ms"})[
        "path"
    ]
    cold.refusal("usage", "record-video", "start", status=64)
    cold("tap", ref(outline, "Blue"))
    cold("orientation", "landscape")
    cold("long-press", "400,200", env={"TAPSIGHT_IDLE_TIMEOUT": "600s"})
    assert cold.data("record-video", "stop")["path"] == path
    assert probe(path)[:3] == ("h264", 200, 436)
    first, *_, last = (Image.open(frame).getpixel((100, 218)) for frame in frames_of(path, tmp_path))
    assert (*first, *last) == pytest.approx((255, 0, 0, 0, 0, 255), abs=25)
    until(lambda: not (cold.folder / "frame.jpg").exists())


def test_a_video_that_is_stopped_between_frames_ends_on_the_last_screen(phone, tmp_path):
    phone.show("<button onclick='document.body.style.background = `#00f`'>Blue</button>")
    phone("record-video", "start", "--fps", "1", "--output", tmp_path / "out.mp4")
    phone("tap", "Blue")
    until(lambda: Image.open(phone.folder / "frame.jpg").getpixel((200, 400))[0] < 60)
    phone("record-video", "stop")
    *_, last = frames_of(tmp_path / "out.mp4", tmp_path)
    assert Image.open(last).getpixel((200, 400)) == pytest.approx((0, 0, 255), abs=25)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("name", ["out.mp4", "out.gif"])
def test_a_signal_leaves_a_playable_file(phone, tmp_path, ending, name):
    phone.show("<p>Nothing moves")
    with phone.start("record-video", "--output", tmp_path / name) as recorder:
        until((tmp_path / name).exists)
        phone("long-press", "100,400")
        recorder.send_signal(ending)
        assert recorder.wait() == (-ending if ending == signal.SIGKILL else 0)
    if ending == signal.SIGKILL:
        phone("record-video", "stop")
    assert probe(tmp_path / name)[3] > 3


def test_the_stream_is_mjpeg_and_ends_with_its_reader(phone, tmp_path):
    phone.show("<style>body { background: #f00 }</style>")
    stream = phone.call("stream-video", "--duration", "500ms", text=False).stdout
    (tmp_path / "stream.mjpeg").write_bytes(stream)
    assert probe(tmp_path / "stream.mjpeg") == ("mjpeg", 402, 874, 5)
    assert Image.open(io.BytesIO(stream)).getpixel((200, 400)) == pytest.approx((255, 0, 0), abs=5)
    with phone.start("stream-video", text=False) as streaming:
        streaming.stdout.read(10)
        streaming.stdout.close()
        assert streaming.wait(30) == 0


def test_video_without_ffmpeg_names_it(phone):
    phone.show("<p>Text")
    assert phone.refusal("unsupported", "record-video", status=69, env={"PATH": "/nowhere"})["hint"].endswith(" ffmpeg")
