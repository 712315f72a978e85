"""The ways to the iOS test device, as other people's clients find them, and as they fail."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import wda
from PIL import Image

from harness import ref, until
from ios.simulator import UDID
from pages import ROOT


def test_idbs_own_client_reads_and_taps_the_stand_in(simulator, tmp_path_factory):
    socket = tmp_path_factory.mktemp("idb") / "s"
    command = [simulator.env["TAPSIGHT_IDB_COMPANION"], "--udid", UDID, "--grpc-domain-sock", socket]

    def idb(*words):
        client = [Path(sys.executable).with_name("idb"), "--companion", socket, "ui", *map(str, words)]
        return subprocess.run(client, capture_output=True, text=True, check=True).stdout

    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"DEVELOPER_DIR": "/x"}) as companion:
        try:
            assert json.loads(companion.stdout.readline()) == {"grpc_path": str(socket)}
            labels = [element["AXLabel"] for element in json.loads(idb("describe-all"))]
            assert "Like 10" in labels
            assert "Notifications" not in labels
            assert json.loads(idb("describe-point", 201, 850))["AXLabel"] == "Notifications"
            idb("tap", 201, 850)
            until(lambda: simulator.page("app.tab") == "notifications")
        finally:
            companion.terminate()


def test_facebook_wda_reads_and_taps_the_stand_in(runner, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    client = wda.Client(runner.env["TAPSIGHT_WDA_URL"])
    assert client.window_size() == (402, 874)
    assert client.source(format="json")["children"][-1]["children"][1]["label"] == "Notifications"
    assert client.screenshot().size == (1206, 2622)
    client.click(201, 850)
    until(lambda: runner.page("app.tab") == "notifications")
    session = runner.device.runner.session
    runner("tap", "Settings")
    assert runner.device.runner.session == session


def test_a_reply_of_three_megabytes(simulator):
    simulator.faults["noisy-picture"] = True
    sent = bytes.fromhex(simulator.device.backstage.screenshot())
    assert len(sent) > 3_000_000
    picture = Image.open(simulator.data("screenshot", "--full", "--output", simulator.home.parent / "a.png")["path"])
    (simulator.home.parent / "sent.png").write_bytes(sent)
    assert picture.convert("L").tobytes() == Image.open(simulator.home.parent / "sent.png").tobytes()


def test_an_error_that_comes_as_headers_only(simulator):
    simulator.faults["refuse-screenshot"] = {"error": "100% of the café is \n closed"}
    assert '"100% of the café is closed"' in simulator.refusal("device_unavailable", "screenshot", status=69)["error"]
    simulator("ui")
    assert len(simulator.device.backstage.companions) == 1


def test_a_companion_that_dies_in_a_read_is_replaced_unseen(simulator):
    outline = simulator("ui")
    simulator.faults["die-in"] = ("elements", 1)
    assert simulator("ui") == outline
    companion = psutil.Process(simulator.device.backstage.companions[1])
    companion.kill()
    until(lambda: not companion.is_running() or companion.status() == psutil.STATUS_ZOMBIE)
    assert "Liked 11" in simulator("tap", ref(outline, "Like 10"))


@pytest.mark.parametrize("events", [0, 1])
def test_a_companion_that_dies_in_a_touch_has_its_finger_lifted_and_nothing_repeated(simulator, events):
    simulator.show('<button style="margin: 99px">Pay</button>')
    simulator("tap", "10,400")
    simulator.faults["die-in"] = ("input", events + 1)
    assert simulator.refusal("outcome_unknown", "tap", "Pay", status=75)["sent"] is not False
    assert simulator.touches == ["touchstart", "touchend"] * (1 + events)


def test_touches_do_not_vanish_after_a_reboot(simulator):
    """Report 7. This companion outlives the boot, goes on reading, and loses every touch."""
    simulator.faults |= {"outlives-boot": True, "slow-input-service": True}
    simulator("tap", "Settings")
    simulator.sim.shut_down()
    simulator.sim.boot(1.5)
    refusal = simulator.refusal("stale_simulator", "tap", "Perch", status=69)
    assert "has restarted" in refusal["error"]
    assert refusal["sent"] is False
    assert "Like 10" in simulator("tap", "Perch")
    assert not simulator.sim.wedged


@pytest.mark.parametrize("env", [{}, {"TAPSIGHT_NO_DAEMON": "1"}])
def test_a_simulator_that_is_shut_down_is_mended_by_the_hint(simulator, env):
    simulator.env |= env
    simulator("ui")
    simulator("ui")
    [companion] = simulator.device.backstage.companions
    simulator.sim.shut_down()
    refusal = simulator.refusal("stale_simulator", "ui", status=69)
    assert "shut down" in refusal["error"]
    simulator.sim.state = "Booting"
    assert "still starting" in simulator.refusal("stale_simulator", "ui", status=69)["error"]
    simulator.sim.state = "Shutdown"
    assert "is ready" in simulator(*refusal["hint"].split()[1:])
    assert "Perch" in simulator("ui")
    assert not simulator.sim.wedged
    until(lambda: not psutil.pid_exists(companion) or psutil.Process(companion).status() == psutil.STATUS_ZOMBIE)


@pytest.mark.parametrize(
    "text", ["as it is not booted", "SpringBoard is not running", "Mach port invalid, device disconnected"]
)
def test_the_companions_words_for_a_lost_boot_are_one_error(simulator, text):
    simulator.faults["refuse-elements"] = {"error": text}
    assert simulator.refusal("stale_simulator", "ui", status=69)["hint"] == f"tapsight ios boot {UDID}"


def test_a_reboot_that_was_asked_for_is_no_error_and_reuses_no_ref(simulator):
    simulator("ui")
    simulator("ios", "reboot")
    assert "@1 " not in simulator("ui")


def test_an_old_companion_may_read_but_not_touch(simulator):
    simulator.faults |= {"build-date": "Aug 12 2022", "first-read": 1}
    assert "Like 10" in simulator("ui")
    refusal = simulator.refusal("device_unavailable", "tap", "Settings", status=69)
    assert (refusal["sent"], refusal["hint"].split()[:2]) == (False, ["tapsight", "ios"])
    assert "FAIL idb_companion" in simulator.call("doctor").stderr


def test_missing_tools_are_named_with_their_remedy(simulator):
    missing = {"TAPSIGHT_IDB_COMPANION": "/nowhere/idb_companion", "TAPSIGHT_NO_DAEMON": "1"}
    assert "tapsight ios setup" in simulator.refusal("device_unavailable", "ui", status=69, env=missing)["hint"]
    simulator.faults["no-xcode"] = True
    assert "xcode-select" in simulator.refusal("device_unavailable", "ui", status=69)["hint"]


def test_devices_are_listed_and_chosen(simulator):
    del simulator.env["TAPSIGHT_DEVICE"]
    listed = simulator("devices")
    assert f"{UDID}  attached  Test iPhone, iOS 26.4\nwda  attached" in listed
    assert "Watch" not in listed
    simulator.faults["iphone"] = True
    assert "several devices" in simulator.refusal("usage", "ui", status=64)["error"]
    simulator.faults.clear()
    assert "idb_companion" in simulator("ios", "info")
    assert "WebDriverAgent" in simulator("ios", "info", "--device", "wda:" + simulator.env["TAPSIGHT_WDA_URL"])
    simulator.refusal("no_device", "ui", "--device", UDID.replace("AB", "00"), status=69)
    assert '"Test iPad"' in simulator.refusal("no_device", "ios", "boot", "Test iPod", status=69)["hint"]


def test_stopping_ends_the_companion_and_the_log_stream(simulator):
    simulator("ui")
    children = psutil.Process(simulator.daemon_pid).children()
    assert len(children) == 2
    simulator("daemon", "stop")
    assert not [child for child in children if child.is_running()]


def test_a_runner_whose_session_ends_or_whose_reply_is_lost(runner):
    runner("tap", "Notifications")
    runner.device.runner.session = None
    runner("tap", "Home")
    runner.faults["hang-up-after"] = "/actions"
    runner.refusal("outcome_unknown", "tap", "Like 10", status=75)
    assert "Liked 11" in runner("diff")
    assert (
        "not WebDriverAgent"
        in runner.refusal("device_unavailable", "ui", "--device", "wda:" + runner.site.url(""), status=69)["error"]
    )
    runner.refusal("usage", "ui", "--device", "wda:ftp://x", status=64)


def test_the_lab_starts_by_its_contract(cold):
    with subprocess.Popen([ROOT / "lab/run", "ios"], stdout=subprocess.PIPE, text=True) as lab:
        try:
            cold.env |= dict(line.rstrip("\n").split("=", 1) for line in iter(lab.stdout.readline, "ready\n"))
            assert "more below" in cold("ui")
        finally:
            lab.send_signal(signal.SIGTERM)
    assert lab.returncode == 0
