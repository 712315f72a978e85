"""A new simulator on a new Mac, and the ways in which one Mac differs from another."""

import hashlib
import plistlib
import re
import shlex
import tarfile
from pathlib import Path

import pytest

from ios.simulator import PERCH, UDID
from pages import ROOT

PINNED = re.findall(r'"https://\S+/([^/"]+)",\s+"(\w{64})"', (ROOT / "src/platforms/ios/pinned_tools.hpp").read_text())
FORM = """<p style="margin-top: 99px"><input id=mail aria-label=Mail value=old></p>
<p><input id=word type=password aria-label=Password></p>"""


def write_script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


@pytest.fixture
def new_mac(simulator, tmp_path):
    """Has no companion. Its `curl` serves two made-up archives, and its `shasum` gives those the pinned checksums."""
    companion = simulator.env.pop("TAPSIGHT_IDB_COMPANION")
    del simulator.env["TAPSIGHT_WDA_URL"]
    write_script(tmp_path / "0/idb_companion", f'exec {shlex.quote(companion)} "$@"')
    server = '  [self initScreenshotsBroadcaster];\n  [server setDefaultHeader:@"Access-Control-Allow-Origin"];'
    write_script(tmp_path / "1/package/WebDriverAgentLib/Routing/FBWebServer.m", server)
    write_script(
        tmp_path / "1/package/WebDriverAgentRunner/UITestingUITests.m", "[a configureDefaultKeyboardPreferences];"
    )
    (tmp_path / "1/package/WebDriverAgent.xcodeproj").mkdir()
    swaps = []
    for index, (name, checksum) in enumerate(PINNED):
        with tarfile.open(tmp_path / name, "w:gz") as archive:
            archive.add(tmp_path / str(index), ".")
        swaps.append(f"s/{hashlib.sha256((tmp_path / name).read_bytes()).hexdigest()}/{checksum}/")
    write_script(tmp_path / "bin/curl", f'while [ $# -gt 2 ]; do shift; done; cp {tmp_path}/"${{2##*/}}" "$1"')
    write_script(tmp_path / "bin/shasum", f"sha256sum \"$3\" | sed '{';'.join(swaps)}'")
    simulator.env |= {"PATH": f"{tmp_path}/bin:/usr/bin:/bin", "XDG_CACHE_HOME": str(tmp_path / "cache")}
    return simulator


def test_the_first_command_offers_setup_which_can_be_undone(new_mac, tmp_path):
    new_mac.sim.preferences = {"AccessibilityEnabled": "0"}
    assert new_mac.refusal("device_unavailable", "ui", status=69)["hint"] == "tapsight ios setup"
    assert new_mac.data("ios", "setup")["twoFingers"]
    assert set(new_mac.sim.preferences.values()) == {"1"}
    [server] = (tmp_path / "cache").rglob("FBWebServer.m")
    assert ";" not in server.read_text()
    new_mac("tap", "Dawn")
    new_mac("gesture", "rotate-cw")
    assert new_mac.page("viewer.degrees") == pytest.approx(90, abs=3)
    new_mac("ios", "setup", "--undo")
    assert new_mac.sim.preferences == {"AccessibilityEnabled": "0"}
    assert not (tmp_path / "cache/tapsight/ios").exists()


def test_a_download_that_is_not_the_pinned_one_is_not_kept(new_mac, tmp_path):
    with (tmp_path / PINNED[0][0]).open("ab") as archive:
        archive.write(b"\0")
    assert "wrong checksum" in new_mac.refusal("device_unavailable", "ios", "setup", status=69)["error"]
    assert not list((tmp_path / "cache/tapsight/ios").iterdir())


def test_setup_goes_on_without_a_runner_that_does_not_build(new_mac):
    new_mac.faults["failing-build"] = True
    assert re.search("can only tap and pinch.*unknown type name", new_mac("ios", "setup"))
    assert new_mac.refusal("unsupported", "gesture", "rotate-cw", status=69)["sent"] is False


def test_accessibility_is_turned_on_for_each_launch_and_that_is_said_once(simulator):
    simulator.sim.preferences.clear()
    simulator.faults |= {"consumed-preference": True, "slow-launch": 1.2}
    first, second = (simulator("app", "restart", PERCH) for _ in range(2))
    assert "Like 10" in first
    assert "Like 10" in second
    assert ("turned on accessibility" in first, "turned on" in second) == (True, False)
    checks = {check["name"]: check["ok"] for check in simulator.data("doctor")["checks"]}
    assert [checks[name] for name in ["xcode", "idb_companion", UDID, "wda"]] == [True] * 4


def test_an_app_that_started_without_accessibility_needs_only_a_restart(simulator):
    simulator.sim.preferences.clear()
    simulator.sim.accessible = False
    assert "app restart" in simulator.refusal("device_unavailable", "ui", status=69)["hint"]
    assert set(simulator.sim.preferences.values()) == {"1"}


def test_a_cached_tree_is_read_again_in_automation_mode(simulator):
    simulator.faults["cached-tree"] = True
    outline = simulator("ui")
    assert "Like 10" in outline
    assert "turned on automation mode" in outline


def test_a_companion_that_pauses_after_each_call_gets_the_whole_gesture(simulator):
    simulator.faults["pausing-call"] = True
    simulator.show(
        "<script>times = []; ontouchstart = ontouchend = (event) => times.push(event.timeStamp)</script><p>Swipe</p>"
    )
    simulator("swipe", "up", "200", "--duration", "800ms")
    assert simulator.page("times[1] - times[0]") == pytest.approx(800, abs=120)


def test_text_and_passwords_arrive_whole_with_a_french_keyboard(simulator):
    simulator.faults["french-keyboard"] = True
    simulator.show(FORM)
    simulator("fill", "Mail", "maz a1@example.com")
    simulator.sim.pasteboard = "the user's"
    simulator.page("word.onkeydown = (event) => clicks.push(event.key)")
    simulator("fill", "Password", "qwam@12.z", "--enter")
    assert "Enter" in simulator.page("clicks")
    assert simulator.page("[mail.value, word.value]") == ["maz a1@example.com", "qwam@12.z"]
    assert simulator.sim.pasteboard == "the user's"


def test_a_field_is_filled_with_no_sign_of_the_focus(simulator):
    simulator.faults["no-focus-sign"] = True
    simulator.show(FORM)
    assert simulator.data("fill", "Mail", "A new text")["readBack"] == "exact"
    assert simulator.page("mail.value") == "A new text"


def test_a_hidden_focus_in_another_field_gets_no_password(simulator):
    simulator.faults["no-focus-sign"] = True
    simulator.show(FORM + "<script>word.onfocus = () => mail.focus()</script>")
    simulator.refusal("no_focus", "fill", "Password", "hunter2")
    assert simulator.page("[mail.value, word.value]") == ["old", ""]


def test_a_tap_that_turns_the_screen_has_arrived_but_a_swipe_may_not_have(simulator):
    simulator.faults["display-changes"] = True
    assert "Liked 11" in simulator("tap", "Like 10")
    simulator.refusal("outcome_unknown", "swipe", "up", status=75)


def test_a_read_is_repeated_while_the_screen_turns(simulator):
    simulator.faults["turning-reads"] = 2
    assert "Like 10" in simulator("ui")


def test_notifications_and_the_camera_can_be_granted(simulator):
    simulator("app", "grant", PERCH, "all")
    assert simulator.sim.permissions == {"all", "camera", "notification"}
    simulator("app", "revoke", PERCH, "notifications")
    assert simulator.sim.permissions == {"all", "camera"}


def test_a_checkpoint_has_the_preferences_that_are_not_on_the_disk_yet(simulator):
    simulator("open", PERCH, "--fresh", "--quiet")
    simulator.sim.domains[PERCH] = {"token": "new"}
    simulator("checkpoint", "save", "in")
    [saved] = Path(simulator.home).rglob(f"{PERCH}.plist")
    assert plistlib.loads(saved.read_bytes()) == {"token": "new"}
