"""The built-in Android device runs real APKs. The probe app shows on its screen what it has seen."""

import re
import shutil
from urllib.parse import quote

import psutil
import pytest
from PIL import Image

from apidemos import APK as API_DEMOS
from harness import BINARY, lines, until

PROBE = "dev.tapsight.probe"
SAMPLE = BINARY.parent / "share/tapsight/sample.apk"


def trial(device, name, argument=""):
    """Runs one of lab/probe's trials, and returns the text that it shows."""
    device("open", f"probe://{name}?with={quote(str(argument), safe='')}", "--quiet")
    return result(device)


def result(device):
    def shown():
        label = device.data("ui")["entries"][-1]["label"]
        return label != "Working" and label

    return until(shown)


def java_processes(device):
    found = psutil.process_iter(["cmdline", "status"])
    return [one for one in found if str(device.home) in " ".join(one.info["cmdline"] or []) and one.name() == "java"]


def test_api_demos_opens_and_can_be_used(jvm):
    assert lines(jvm("open", API_DEMOS))[:3] == ['"API Demos"', 'Cell "Access\'ibility"', 'Cell "Accessibility"']
    jvm("batch", "tap App", 'tap "Alert Dialogs"', 'tap "Single choice list"')
    assert 'Radio "Satellite" checked' in jvm("tap", "Satellite")
    jvm("open", "io.appium.android.apis/.view.RatingBar1")
    jvm("fill", "id=ratingbar2", "4")
    jvm("assert", "Rating: 4.0/5")
    jvm("open", "io.appium.android.apis/.view.Spinner1")
    assert "Spinner1: position=3" in jvm("select", "Color:", "green")
    jvm("open", "io.appium.android.apis/.view.Tabs3")
    assert "[1]" not in jvm("tap", "PHOTO LIST")
    assert "no fault of the app" in jvm("open", "io.appium.android.apis/.graphics.TriangleActivity")


def open_demo(device, activity):
    return device("open", f"io.appium.android.apis/.{activity}")


def test_the_outline_has_what_is_drawn(jvm):
    jvm("open", API_DEMOS)
    open_demo(jvm, "app.CustomTitle")
    jvm("batch", "fill id=left_text_edit Hello", 'tap "Change Left"', "fill id=left_text_edit Other")
    assert "Hello" in jvm("ui")
    assert jvm.call("assert", "Hello", "--gone").returncode != 0
    assert "Hello, World!" not in open_demo(jvm, "app.FragmentStack")
    jvm("assert", "Fragment #1")
    assert open_demo(jvm, "view.SecureView").count("Button \"Don't click!") == 3
    assert open_demo(jvm, "view.CustomView1").count("opaque") == 3
    assert jvm.call("assert", "Red", "--gone").returncode != 0
    open_demo(jvm, "view.List17")
    assert '"Abertam" selected' in jvm("tap", "Abertam")
    open_demo(jvm, "view.DragAndDropDemo")
    assert '+ "Dropped!"' in jvm("drag", "id=drag_dot_1", "id=drag_dot_2")
    assert "no text-to-speech engine" in open_demo(jvm, "app.TextToSpeechActivity")


def test_an_app_saves_its_data_when_another_opens(jvm, probe_apk):
    jvm("open", API_DEMOS)
    open_demo(jvm, "app.PersistentState")
    jvm("fill", "id=saved", "Kept")
    jvm("open", probe_apk)
    assert 'value="Kept"' in open_demo(jvm, "app.PersistentState")


def test_the_demo_and_the_selftest_pass(jvm):
    assert "Signed in as Zoë 山田" in jvm("demo", "--android")
    assert not re.search("^FAIL", jvm("doctor", "--selftest", "--device", "jvm"), re.MULTILINE)


def test_the_system_starts_the_apps_parts(probe):
    expected = {
        "service": "Service started",
        "bind": "Service bound",
        "broadcast": "Received ping",
        "alarm": "Received alarm",
        "job": "Job 7",
        "provider": "Type text/x-note",
        "stream": "Streamed Milk",
        "keys": "New keys [4, 2] true",
        "nothing": "[{}, [], [], 0, [], []]",
        "network": "WIFI CONNECTED, mobile DISCONNECTED",
        "volume": "Volume mounted",
        "equalizer": "Levels [0, 0, 1500, 0, 0], captures 1024",
        "xml": "Parsed rate 1.25",
        "speech": "Languages []",
    }
    assert {name: trial(probe, name) for name in expected} == expected

    assert re.match(
        "(?s)App: Permission controller .*Allow Probe to take pictures", probe("open", "probe://permission")
    )
    assert '"Denied"' in probe("tap", "Don’t allow")
    assert "Allow Probe to manage all files?" in probe("open", "probe://files")
    probe("tap", "Allow")
    assert trial(probe, "files") == "Manages all files"
    probe("open", "probe://result")
    assert '"Faded"' in probe("tap", "Fade")
    assert '"Result Zoë"' in probe("batch", "fill Name Zoë", "tap Done")

    probe("app", "grant", PROBE, "POST_NOTIFICATIONS")
    assert "Order shipped: It arrives on Monday" in probe("open", "probe://notification")
    probe("button", "home")
    assert '"Type text/x-note"' in probe("tap", "Order shipped: It arrives on Monday")


def test_an_app_reaches_only_its_own_folder(jvm, probe_apk, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("the user's own")
    jvm("open", probe_apk, env={"API_TOKEN": "the user's own"})
    [folder] = jvm.home.glob(f"*/profiles/apps/{PROBE}")
    assert trial(jvm, "write", "note.txt") == "Wrote note.txt"
    assert trial(jvm, "read", folder / "start.json").startswith("Read {")

    for name, argument in [
        ("read", secret),
        ("list", jvm.home),
        ("write", tmp_path / "new"),
        ("write", folder / "base.apk"),
        ("link", secret),
    ]:
        assert trial(jvm, name, argument).startswith("Failed with java.nio.file.AccessDeniedException"), name
    assert "Permission denied" in trial(jvm, "cat", secret)
    assert "Permission denied" in trial(jvm, "socket")
    assert trial(jvm, "variable", "API_TOKEN") == "Variable null"
    assert not (tmp_path / "new").exists()


def test_data_outlives_a_rebuild_and_a_kill(probe, probe_apk):
    assert [trial(probe, "count") for _ in range(2)] == ["Stored 1, static 1", "Stored 2, static 2"]
    probe("checkpoint", "save", "two", cwd=probe.home.parent)
    probe("open", probe_apk)
    assert trial(probe, "count") == "Stored 3, static 1"

    [java] = java_processes(probe)
    java.kill()
    probe.refusal("unsupported", "ui", status=69)
    assert trial(probe, "count") == "Stored 4, static 1"

    psutil.Process(probe.daemon_pid).kill()
    until(lambda: not java_processes(probe))
    assert trial(probe, "count") == "Stored 5, static 1"

    probe("checkpoint", "restore", "two", cwd=probe.home.parent)
    assert trial(probe, "count") == "Stored 3, static 1"
    probe("open", probe_apk, "--fresh")
    assert trial(probe, "count") == "Stored 1, static 1"
    probe("daemon", "stop")
    assert not java_processes(probe)


def test_the_screen_outlives_a_change_of_conditions_and_the_process(probe):
    probe("conditions", "appearance=dark", "font-scale=1.5", "locale=de-DE", "timezone=Asia/Tokyo")
    probe("orientation", "landscape-left")
    assert trial(probe, "configuration") == "de-DE 1.5 914 dark Asia/Tokyo"
    probe("orientation", "portrait")
    probe("open", "probe://result")
    probe("fill", "Name", "Ana")
    [before] = java_processes(probe)
    probe("app", "kill", PROBE)
    assert 'value="Ana"' in probe("open", PROBE)
    assert java_processes(probe) != [before]
    assert '"Result Ana"' in probe("tap", "Done")


def test_the_apps_faults_are_told_from_the_devices(probe):
    probe("open", "probe://result")
    crash = probe.refusal("app_crashed", "tap", "Crash")["error"]
    assert re.search(r"the button is broken.*Screens\.java:\d+", crash + probe("logs", "--level", "error"), re.DOTALL)
    limit = probe.refusal("unsupported", "open", "probe://library", status=69)["error"]
    assert re.search("no fault of the app.*sqlcipher", limit)


def test_scrolling_is_exact(probe):
    def top_of(label):
        return probe.data("describe", label)["frame"]["y"]

    probe("open", f"{PROBE}/.Screens$Rows")
    start = top_of("Row 12")
    probe("scroll", "down", "300")
    assert top_of("Row 12") == pytest.approx(start - 300, abs=1)
    probe("scroll", "up", "123")
    assert top_of("Row 12") == pytest.approx(start - 177, abs=1)
    assert "Row 300" in probe("scroll", "down", "--to-end")
    assert '"Chose Row 299"' in probe("tap", "Row 299")


def test_the_apps_requests_are_listed_and_mocked(probe, site):
    url = site.add_at("/jvm/stock", "12 left")
    assert trial(probe, "get", url) == "Got 12 left"
    probe("web", "mock", "/jvm/order", "--body", "accepted")
    assert trial(probe, "post", site.url("/jvm/order")) == "Posted accepted"
    assert re.search(r"GET .*/jvm/stock.*\n.*POST .*/jvm/order", probe("web", "network"))
    bodies = probe("web", "request", "/jvm/order")
    assert '"item":7' in bodies.replace(" ", "")
    assert "hunter2" not in bodies
    probe("conditions", "network=offline")
    assert trial(probe, "get", url).startswith("Failed with java.net.")


def test_flows_run_side_by_side_on_fresh_devices(jvm, tmp_path):
    shutil.copy(SAMPLE, tmp_path / "app.apk")
    steps = (
        "assert 'Signed in as Guest'\ntap 'Edit profile'\nfill 'Display name' Bo\ntap Save\nassert 'Signed in as Bo'"
    )
    (tmp_path / "own.flow").write_text(f"open dev.tapsight.sample\n{steps}")
    (tmp_path / "maestro.yaml").write_text(
        "appId: dev.tapsight.sample\n---\n- launchApp\n- assertVisible: Signed in as Guest\n- tapOn: Account\n- back"
    )
    printed = jvm("run", "own.flow", "maestro.yaml", "own.flow", "--jobs", "2", "--app", "app.apk", cwd=tmp_path)
    assert printed.endswith("3 of 3 passed")
    assert not java_processes(jvm)


def test_a_web_view_shows_its_page_and_talks_to_the_app(probe, site, tmp_path):
    def show(url):
        return probe("open", f"probe://page?with={quote(url, safe='')}")

    second = site.add("<title>Second</title>The second page")
    url = site.add(
        f"""<title>First</title><input aria-label=Name id=who> <select aria-label=Size><option>S<option>M</select>
        <button onclick="out.textContent = app.greet(who.value, 2)">Greet</button> <p id=out>Nothing yet</p>
        <button onclick="out.textContent = confirm('Sure?')">Ask</button>
        <p><a href=/blocked>Blocked</a><p><a href="{second}" target=_blank>Next</a><script>out.append(", says a script")</script>"""
    )
    assert '"Loaded First 42"' in show(url)
    assert "Hello Zoë 2" in probe("batch", "fill Name Zoë", "select Size M", "tap Greet")
    assert '"Sure?"' in probe("tap", "Ask")
    assert '"true"' in probe("tap", "OK")
    assert "Asked about blocked" in probe("tap", "Blocked")
    assert "The second page" in probe("tap", "Next")
    assert "Loaded First 42" in probe("button", "back")
    probe("screenshot", "Greet", "--output", tmp_path / "button.png")
    assert len(Image.open(tmp_path / "button.png").getcolors(10_000)) > 2
    probe("button", "back")

    assert '"Nothing yet"' in show(url + "?plain")
    probe("button", "back")
    (secret := tmp_path / "secret.html").write_text("the user's own")
    for address in (secret.as_uri(), f"view-source:{secret.as_uri()}"):
        assert "the user's own" not in show(address)
        probe("button", "back")
