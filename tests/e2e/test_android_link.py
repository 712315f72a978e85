"""The way to the device: the adb server, adbd and the agent, and what happens when each fails."""

import contextlib
import json
import socket

import adbutils
import pytest

from harness import until


def test_the_real_adb_program_reads_and_taps_the_test_device(android_device, android):
    assert android_device.adb("shell", "exit 7").returncode == 7
    android_device.adb("shell", "uiautomator dump /sdcard/screen.xml")
    dump = android_device.adb("exec-out", "cat /sdcard/screen.xml").stdout.decode()
    [like] = [
        entry for entry in android.data("ui", "--from", "-", input=dump)["entries"] if entry["label"] == "Like 10"
    ]
    android_device.adb("shell", "input", "tap", str(like["tap"]["x"]), str(like["tap"]["y"]))
    until(lambda: android.record()["clicks"] == ["post 100"])


def test_a_third_partys_client_reads_and_taps_the_test_device(android_device, android):
    device = adbutils.AdbClient("127.0.0.1", android_device.server_port).device(android_device.serial)
    assert 'text="Frost over the common"' in device.dump_hierarchy()
    width, height = device.window_size()
    assert device.screenshot(error_ok=False).size == (width, height)
    device.click(width - 50, height - 50)
    until(lambda: android.record()["tab"] == "settings")


def test_the_only_attached_device_is_chosen_and_a_typo_fails(android):
    del android.env["ANDROID_SERIAL"]
    assert f"{android.device.serial}  attached  Test device" in android("devices")
    assert android.data("ui")["platform"] == "android"
    assert "is not attached" in android.refusal("no_device", "ui", "--device", "emulator-5555", status=69)["error"]
    assert android.data("android", "info")["dpi"] == "420"
    assert "the agent answers" in android("doctor")


def test_a_server_on_another_host_is_used_and_never_started(android):
    port = android.env.pop("ANDROID_ADB_SERVER_PORT")
    android.env["TAPSIGHT_ADB"] = "/nonexistent"
    with socket.socket() as unused:
        unused.bind(("127.0.0.2", 0))
        elsewhere = {"ADB_SERVER_SOCKET": f"tcp:127.0.0.2:{unused.getsockname()[1]}"}
        assert "no adb server listens" in android.refusal("device_unavailable", "ui", status=69, env=elsewhere)["error"]
        android.env["ADB_SERVER_SOCKET"] = f"tcp:127.0.0.1:{port}"
        assert "Perch" in android("ui")
        assert "daemon stop" in android.refusal("usage", "ui", status=64, env=elsewhere)["hint"]


@pytest.mark.parametrize("state", ["unauthorized", "offline"])
def test_a_device_that_is_not_ready_says_why(android, state):
    android.device.plug_in(state)
    assert f"is {state}" in android.refusal("device_unavailable", "tap", "Home", status=69)["error"]
    android.device.plug_in()
    assert "Perch" in android("ui")


def test_unplugged_booting_and_rebooted(android):
    android("ui")
    android.device.reboot()
    android.lab("set", "booted", "0")
    assert "still starting" in android.refusal("device_unavailable", "ui", status=69)["error"]
    android.lab("unset", "booted")
    assert android("ui").endswith('! device "the device has restarted"')
    android.device.adbd.stop_listening()
    android.device.unplug()
    assert "unplugged" in android.refusal("no_device", "tap", "Home", status=69)["error"]


def test_a_locked_device_is_named_and_unlocked(android):
    assert "the screen is off" in android("button", "lock", "--settle-timeout", "300ms")
    refusal = android.refusal("device_unavailable", "tap", "Home", status=69)
    assert refusal["hint"] == "tapsight android unlock"
    android.lab("set", "lock", "pin")
    assert "PIN" in android.refusal("device_unavailable", "android", "unlock", status=69)["error"]
    assert android.data("android", "info")["screen"] == "locked"
    android.lab("unset", "lock")
    assert '"Like 10"' in android("android", "unlock")


def test_an_agent_that_cannot_start_is_explained_once(android):
    android.lab("set", "agent", "broken")
    first = android("ui")
    assert '"Like 10"' in first
    assert '! device "the agent cannot start: it said \\"Aborted\\"; using Android\'s stock commands' in first
    assert android("tap", "Like 10") == '~ @1 Button "Liked 11"'
    android.refusal("unsupported", "android", "init", status=69)
    android.lab("unset", "agent")
    assert "the agent answers" in android("android", "init")


def test_the_slot_is_given_up_when_asked_and_when_idle(android):
    """Report 17."""
    android.env["TAPSIGHT_ANDROID_AGENT"] = "2s"
    dump = lambda: android.device.adb("shell", "uiautomator dump").returncode  # noqa: E731
    android("ui")
    android("android", "stop")
    assert dump() == 0
    android.refusal("device_unavailable", "android", "ping", status=69)
    android("ui")
    assert android.record()["agent"]
    until(lambda: dump() == 0)
    assert android("tap", "Like 10") == '~ @1 Button "Liked 11"'
    android("daemon", "stop")
    assert not android.record()["agent"]


@pytest.mark.parametrize("route", ["android", "stock"])
def test_another_tool_in_the_slot_is_named(request, route):
    """Report 17."""
    phone = request.getfixturevalue(route)
    phone.lab("set", "slot", "taken")
    assert "Appium" in phone.refusal("device_unavailable", "ui", status=69)["hint"]
    phone.lab("unset", "slot")
    assert "!" not in phone("ui")


def test_an_agent_that_another_home_left_is_replaced(android, tmp_path):
    android("ui", env={"TAPSIGHT_HOME": str(tmp_path / "other"), "TAPSIGHT_NO_DAEMON": "1"})
    assert "!" not in android("ui")


def test_nothing_on_the_device_is_changed(android):
    """Report 23. The test device has no `ime` program, and notes every setting that is put."""
    android.form()
    android("fill", "City", "東京")
    android("daemon", "stop")
    assert android.record()["form"]["City"] == "東京"
    assert android.record()["switches"] == {}
    assert {path.suffix for path in android.device.root.glob("data/local/tmp/tapsight*")} == {".jar"}


def test_the_agent_serves_only_adbd(android):
    android("ui")
    [name] = [path.name for path in android.device.root.glob("sockets/tapsight_agent_*")]
    device = adbutils.AdbClient("127.0.0.1", android.device.server_port).device(android.device.serial)
    for uid, served in [(10123, False), (2000, True)]:
        android.lab("set", "peer-uid", uid)
        with device.create_connection(adbutils.Network.LOCAL_ABSTRACT, name) as link:
            link.sendall(b'{"op":"ping"}\n')
            with contextlib.suppress(ConnectionResetError):
                assert bool(link.recv(100)) == served


@pytest.mark.parametrize("route", ["android", "stock"])
def test_a_device_that_forbids_input_gets_the_way_out(request, route):
    phone = request.getfixturevalue(route)
    phone.lab("set", "inject", "forbidden")
    assert "Security settings" in phone.refusal("unsupported", "tap", "Home", status=69)["hint"]
    assert "Security settings" in phone.refusal("device_unavailable", "doctor", status=69)["hint"]


@pytest.mark.parametrize("moment", ["DOWN", "UP"])
@pytest.mark.parametrize("victim", ["agent", "adbd", "server"])
def test_a_death_in_mid_tap_never_taps_twice(android, victim, moment):
    android("ui")
    android.lab("set", "stall", f"ACTION_{moment}")
    with android.start("--json", "tap", "Like 10") as tap:
        until(lambda: moment.lower() in android.record()["touches"])
        {
            "agent": lambda: android.lab("kill-agent"),
            "adbd": android.device.adbd.drop_links,
            "server": android.device.kill_server,
        }[victim]()
        answer = json.loads(tap.communicate()[0])
    assert (tap.returncode, answer["code"]) == (75, "outcome_unknown")
    android.lab("unset", "stall")
    assert ('"Liked 11"' if moment == "UP" else '"Like 10"') in android("ui")
    assert android.record()["touches"] == ["down", "up" if moment == "UP" else "cancel"]
    android("tap", "Like 3")
    assert android.record()["clicks"] == (["post 100"] if moment == "UP" else []) + ["post 99"]


def test_a_cancelled_command_lifts_its_finger(android):
    with android.start("long-press", "Like 10", "--duration", "30s") as press:
        until(lambda: android.record()["touches"])
        press.terminate()
    until(lambda: android.record()["touches"] == ["down", "cancel"])
