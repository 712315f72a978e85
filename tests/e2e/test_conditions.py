"""`conditions`, and `check --sweep`, which must leave the device as it found it."""

import os
import shutil
import signal

import pytest

from harness import count_tokens, until

PAGE = """<style>@media (prefers-color-scheme: dark) { .light { display: none } } @media (min-width: 700px) { .phone { display: none } }</style>
<p class=light>Light</p><p class=phone>Phone</p><p style='font-size: 20px'><span id=sized>Sized</span></p>"""

ALL = "appearance=dark font-scale=1.5 locale=ar-EG timezone=Asia/Tokyo location=35.68,139.77 size=820x1180 network=offline animations=off"

SEEN = """(async () => [
  matchMedia('(prefers-color-scheme: dark)').matches, Math.round(sized.offsetHeight / 11.7), navigator.language, document.dir,
  new Date(0).getHours(), innerWidth, navigator.onLine, matchMedia('(prefers-reduced-motion)').matches,
  (await navigator.permissions.query({name: 'geolocation'})).state == 'granted' &&
    await new Promise((done) => navigator.geolocation.getCurrentPosition(({coords}) => done(coords.longitude)))])()"""


def settings_of(phone):
    if hasattr(phone, "sim"):
        return phone.sim.settings
    return (
        phone.record()["settings"]
        if hasattr(phone, "record")
        else phone.page("innerWidth != 402 || document.dir || null") or {}
    )


def test_a_page_sees_each_condition_also_after_it_is_opened_again(cold):
    cold.show(PAGE)
    usual, printed = cold.page(SEEN), cold("conditions")
    answer = cold("conditions", *ALL.split())
    assert (answer.splitlines()[0], "Light" in answer.replace('- "Light"', "")) == (ALL, False)
    changed = [True, 3, "ar-EG", "rtl", 9, 820, False, True, 139.77]
    assert cold("conditions").replace(" (set)\n", " ") == ALL + " (set)"
    assert cold.page(SEEN) == changed
    cold("conditions", "network=online")
    cold("web", "tabs", "new", cold.page("location.href"))
    cold("web", "tabs", "close", "0")
    assert cold.page(SEEN) == [*changed[:6], True, *changed[7:]]
    assert '"Light"' in cold("conditions", "--reset")
    assert (cold.page(SEEN), cold("conditions")) == (usual, printed)
    assert [line for line in cold("history").splitlines() if line.startswith("conditions")] == [
        f"conditions {ALL}",
        "conditions network=online",
        "conditions --reset",
    ]


@pytest.mark.parametrize(
    "pair", ["dark", "theme=dark", "appearance=blue", "font-scale=9", "locale=de_DE;x", "timezone=Mars/Base", "location=139,35", "size=10x10"]
)  # fmt: skip
def test_a_bad_value_is_refused_before_any_device_is_used(cold, pair):
    cold.refusal("usage", "conditions", "network=offline", pair, status=64)
    assert cold("daemon", "status") == "no daemon is running"


def test_android_gets_back_what_it_had_when_the_daemon_stops(android):
    android.device.adb("shell", "settings put system font_scale 1.15; settings put global animator_duration_scale 0.5")
    had = settings_of(android)
    assert android("conditions", *ALL.split()).splitlines()[0] == ALL
    assert "820x1180" in android("ui").splitlines()[0]
    android("conditions", "font-scale=2", "--quiet")
    assert len(settings_of(android)) == 13
    android("daemon", "stop")
    assert settings_of(android) == had


def test_android_changes_all_or_nothing(android):
    android.lab("set", "refuse", "airplane")
    refusal = android.call("conditions", "timezone=Asia/Tokyo", "network=offline")
    assert "WRITE_SECURE_SETTINGS" in refusal.stderr
    assert "emu network speed" in android.refusal("unsupported", "conditions", "network=slow", status=69)["hint"]
    assert (settings_of(android), android.data("conditions")["toReset"]) == ({}, [])


def test_androids_location_is_repeated_on_every_provider_until_it_is_reset(android):
    def fixes():
        return [int(android.record()["switches"].get(f"fixes {name}", 0)) for name in ["gps", "network", "fused"]]

    def is_repeated():
        assert settings_of(android)["location gps"] == "35.68,139.77"
        return min(fixes()) >= earlier + 1

    android("conditions", "location=1,2", "--quiet")
    android("conditions", "location=35.68,139.77", "--quiet")
    earlier = max(fixes())
    until(is_repeated)
    android("conditions", "--reset", "--quiet")
    assert settings_of(android) == {}


def test_android_is_not_offline_while_it_has_a_network(android):
    android.lab("set", "wifi", "stays")
    android.device.adb("shell", "cmd connectivity airplane-mode enable")
    assert "network=online" in android("conditions")


def test_android_refuses_offline_if_wifi_stays_on_in_airplane_mode(android):
    android.lab("set", "wifi", "stays")
    assert "Wi-Fi" in android.refusal("unsupported", "conditions", "network=offline", status=69)["hint"]
    assert settings_of(android) == {}


def test_a_night_mode_that_could_not_be_put_back_is_left_alone(android):
    android.device.adb("shell", "cmd uimode night unknown")
    assert "unknown" in android.refusal("unsupported", "conditions", "appearance=dark", status=69)["error"]
    assert settings_of(android) == {"night": "unknown"}


def test_a_simulator_takes_what_simctl_can_set(simulator):
    pairs = ["appearance=dark", "font-scale=1.5", "locale=de-DE", "location=35.68,139.77", "animations=off"]
    answer = simulator("conditions", *pairs)
    assert answer.splitlines()[0] == " ".join(pairs).replace("1.5", "1.65")
    assert "app restart" in answer
    assert simulator.sim.settings["content_size"] == "accessibility-medium"
    assert "ios boot" in simulator.refusal("unsupported", "conditions", "size=820x1180", status=69)["hint"]
    simulator("conditions", "--reset")
    assert settings_of(simulator) == {}


def test_a_sweep_prints_only_what_each_condition_adds(phone):
    phone.show("""<style>@media (prefers-color-scheme: dark) { body { background: #111; color: #eee } }</style>
      <p style='color: #222'>Total</p><p>undefined</p>
      <div style='width: 80px; overflow: hidden; white-space: nowrap'>Check out</div>""")
    done = phone.call("check", "--sweep")
    lines = done.stderr.splitlines()
    assert (done.returncode, [line.split(":")[0] for line in lines[1:3]]) == (
        1,
        ['appearance=dark contrast "Total"', 'font-scale=1.5 clipped "Check out"'],
    )
    assert (lines[0], "1 more" in lines[3]) == ("error: 2 faults", True)
    assert count_tokens(done.stderr)[0] < 300
    assert (phone.data("conditions")["toReset"], settings_of(phone), phone("diff")) == ([], {}, "no change")


@pytest.mark.parametrize("device", ["cold", "android", "simulator"])
def test_the_next_command_undoes_a_sweep_that_was_killed(request, device):
    phone = request.getfixturevalue(device)
    phone.sample()
    daemon = phone.daemon_pid
    with phone.start("check", "--sweep") as sweep:
        until(lambda: settings_of(phone), 60)
        os.kill(daemon, signal.SIGKILL)
        sweep.kill()
    answer = phone.sample() if device == "cold" else phone("ui")
    assert "put back what an interrupted command had changed" in answer
    assert settings_of(phone) == {}


def test_a_sweep_does_not_resize_a_phone(android):
    android.sample()
    done = android.call("check", "--sweep")
    assert (done.stdout + done.stderr).count("it can rearrange a phone's home screen") == 2


def test_an_emulators_changes_outlive_its_folder_and_stay_its_own(android):
    def start(emulator):
        """As after a restart of this machine, which empties the devices' folders."""
        os.kill(android.daemon_pid, signal.SIGKILL)
        for file in android.home.glob("*/id"):
            shutil.rmtree(file.parent)
        android.lab("set", "avd", emulator)

    android.lab("set", "avd", "Pixel_8")
    android("conditions", "animations=off", "--quiet")
    start("Tablet")
    assert android.data("conditions", "--reset")["reset"] == []
    start("Pixel_8")
    assert android.data("conditions", "--reset")["reset"] == ["animations"]
    assert settings_of(android) == {}


def test_permissions_push_and_biometrics_reach_a_simulator(simulator):
    simulator("app", "grant", "dev.tapsight.perch", "photos")
    simulator("app", "reset-permissions", "dev.tapsight.perch")
    simulator("ios", "push", "dev.tapsight.perch", 'Say "hi"', "--quiet", "--no-wait")
    simulator.refusal("usage", "ios", "push", "dev.tapsight.perch", '{"alert": 1}', status=64)
    simulator("ios", "biometrics", "fail", "--quiet", "--no-wait")
    assert (simulator.sim.permissions, simulator.sim.settings["push"]) == (set(), '{"aps":{"alert":"Say \\"hi\\""}}')
    assert "com.apple.BiometricKit_Sim.pearl.nomatch" in simulator.sim.settings["notifyutil"]


def test_androids_permissions_are_reset_and_a_fingerprint_needs_an_emulator(android):
    android("app", "grant", "dev.tapsight.perch", "camera")
    android("app", "reset-permissions", "dev.tapsight.perch")
    switches = android.record()["switches"]
    assert (switches["android.permission.CAMERA"], switches["flags"]) == ("revoke", "android.permission.CAMERA")
    assert "emulator" in android.refusal("unsupported", "android", "fingerprint", status=69)["hint"]
