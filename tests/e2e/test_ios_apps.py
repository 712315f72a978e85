"""Apps, logs, crashes and video on the iOS test device."""

import plistlib
import subprocess

import pytest

from harness import until
from ios.simulator import PERCH


def test_apps_are_installed_listed_permitted_cleared_and_removed(simulator, tmp_path):
    bundle = tmp_path / "My $(App).app"
    bundle.mkdir()
    assert "built for the simulator" in simulator.refusal("open_failed", "app", "install", bundle)["hint"]
    (bundle / "Info.plist").write_bytes(plistlib.dumps({"CFBundleIdentifier": "dev.tapsight.other"}))
    simulator("app", "install", bundle)
    assert simulator("app", "list") == f"dev.tapsight.other\n{PERCH}"
    assert "com.apple.Preferences" in simulator("app", "list", "--all")
    simulator("app", "uninstall", "dev.tapsight.other")
    assert "not installed" in simulator.refusal("open_failed", "app", "uninstall", "dev.tapsight.other")["error"]
    assert simulator.refusal("open_failed", "open", "dev.tapsight.prech")["hint"] == f"did you mean {PERCH}"
    simulator.refusal("open_failed", "open", "nobody://takes/this")
    simulator("app", "grant", PERCH, "photos")
    assert simulator.sim.permissions == {"photos"}
    assert "microphone" in simulator.refusal("open_failed", "app", "grant", PERCH, "x-ray")["hint"]
    note = simulator.sim.data / "Containers/Data/Application" / PERCH / "Documents/note"
    note.parent.mkdir(parents=True, exist_ok=True)
    note.touch()
    simulator("ui")
    assert simulator("app", "clear", PERCH) == f"ok clear {PERCH}"
    assert (note.exists(), note.parent.exists()) == (False, True)


def listen(phone):
    """Returns once the log stream is open."""
    until(lambda: phone.sim.say(PERCH, "ping") or "ping" in phone("logs"))


@pytest.mark.parametrize("env", [{}, {"TAPSIGHT_NO_DAEMON": "1"}])
def test_logs_are_kept_and_a_crash_is_reported_unasked(simulator, env):
    simulator.env |= env
    simulator("ui")
    simulator("app", "grant", PERCH, "photos")
    simulator("ui")
    listen(simulator)
    simulator.sim.say(PERCH, "The feed failed", "Error")
    assert until(lambda: simulator.data("logs", "--level", "error")["lines"]) == [
        {"level": "error", "text": "The feed failed"}
    ]
    simulator.sim.crash()
    error = simulator.refusal("app_crashed", "ui")["error"]
    assert f'! crash "{PERCH} crashed with SIGTRAP: Perch/Timeline.swift:41: Fatal error: Index out of range"' in error
    assert simulator.data("app-state") == {"app": PERCH, "state": "crashed", "inFront": "com.apple.springboard"}
    simulator.faults["crash-at-launch"] = True
    simulator.refusal("app_crashed", "open", PERCH)


def test_an_app_that_another_tool_ends_has_not_crashed(simulator):
    simulator("ui")
    listen(simulator)
    simulator.sim.end(PERCH)
    assert f'! device "{PERCH} has quit"' in simulator("ui")
    simulator("open", PERCH)
    assert "!" not in simulator("app", "restart", PERCH) + simulator("button", "home")


def test_the_runner_tells_a_crash_by_the_input_before_it(runner):
    runner("ui")
    runner.sim.end(PERCH)
    assert "has quit" in runner("ui")
    runner.faults["crash-at-launch"] = True
    assert "ended unexpectedly" in runner.refusal("app_crashed", "open", PERCH)["error"]


def size_of(video):
    command = ["ffprobe", "-v", "error", "-show_entries", "stream=width,height", "-of", "csv=p=0", video]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def test_simctl_records_and_is_stopped_by_sigint_alone(simulator, tmp_path):
    (tmp_path / "a.mp4").write_text("an older one. Written by tapsight")
    simulator("record-video", "start", "--output", tmp_path / "a.mp4")
    assert simulator.sim.recording
    simulator("record-video", "stop")
    simulator("record-video", "--duration", "100ms", "--output", tmp_path / "b.mp4")
    assert size_of(tmp_path / "a.mp4") == size_of(tmp_path / "b.mp4") == "402,874"
    simulator.sim.recording = True
    assert "already in progress" in simulator.refusal("device_unavailable", "record-video", "start", status=69)["error"]
    simulator.sim.shut_down()
    simulator.refusal("stale_simulator", "record-video", "start", status=69)


@pytest.mark.parametrize("route", ["simulator", "runner"])
def test_a_gif_is_made_of_upright_frames(request, route, tmp_path):
    phone = request.getfixturevalue(route)
    phone.sim.screen.turn("landscape-left")
    phone("record-video", "--duration", "200ms", "--output", tmp_path / "a.gif")
    assert size_of(tmp_path / "a.gif") == "874,402"
