"""Apps, logs, crashes and the state kit on the Android test device."""

import zipfile

import pytest

from harness import until

PERCH = "dev.tapsight.perch"


def test_apps_are_listed_launched_and_stopped(android):
    assert android("app", "list") == PERCH
    assert "com.android.settings" in android.data("app", "list", "--all")["apps"]
    assert android("app", "current") == f'running "{PERCH}"'
    pid = android.record()["pid"]
    assert android("app", "launch", PERCH).startswith("App: Perch")
    assert android.record()["pid"] == pid
    android("app", "restart", PERCH)
    assert android.record()["pid"] > pid
    android("app", "stop", PERCH)
    assert android("ui").startswith("App: Launcher")
    assert android("open", PERCH).startswith("App: Perch")
    assert android("button", "home").startswith("App: Launcher")
    for guess in ("dev.tapsight.prech", "Perch"):
        assert PERCH in android.refusal("not_found", "open", guess)["hint"]


def test_apps_are_installed_reset_and_removed(android, tmp_path):
    with zipfile.ZipFile(apk := tmp_path / "it's an app.apk", "w") as archive:
        archive.writestr("package", "com.example.new")
        archive.writestr("filler", bytes(range(256)) * 2000)
    android("app", "install", apk.name, cwd=tmp_path)
    assert "com.example.new" in android("app", "list")
    android("app", "grant", "com.example.new", "camera")
    assert android.record()["switches"]["android.permission.CAMERA"] == "grant"
    android("app", "revoke", "com.example.new", "android.permission.CAMERA")
    assert "has not requested" in android.refusal("open_failed", "app", "grant", PERCH, "read-sms")["error"]
    android("app", "clear", "com.example.new")
    assert android.record()["switches"]["cleared"] == "com.example.new"
    android("app", "uninstall", "com.example.new")
    assert android("app", "list") == PERCH
    apk.write_text("no archive")
    assert "NOT_APK" in android.refusal("open_failed", "app", "install", apk)["error"]
    android.refusal("bad_input", "app", "install", tmp_path / "none.apk", status=65)
    assert not list(android.device.root.glob("data/local/tmp/*.apk"))


def test_only_a_conflict_with_the_installed_app_suggests_uninstalling(android, tmp_path):
    (apk := tmp_path / "app.apk").write_text("any")
    for failure, advice in [
        ("UPDATE_INCOMPATIBLE", "uninstall"),
        ("USER_RESTRICTED", "USB"),
        ("NO_MATCHING_ABIS", "suits"),
    ]:
        android.lab("set", "install", f"INSTALL_FAILED_{failure}")
        hint = android.refusal("open_failed", "app", "install", apk)["hint"]
        assert (advice in hint, "uninstall" in hint) == (True, advice == "uninstall")


def test_words_stay_words_in_the_devices_shell(android):
    link = "perch://home?a=1&b='; touch made; $(touch made) `touch made` \"*"
    android("open", link)
    assert android.record()["switches"]["link"] == link
    android.refusal("not_found", "app", "stop", "x; touch made")
    android.refusal("open_failed", "app", "grant", PERCH, "a.b; touch made")
    assert "unable to resolve" in android.refusal("open_failed", "open", "nobody://home")["error"]
    assert not (android.device.root / "made").exists()


@pytest.mark.parametrize(
    "mode", [{}, {"TAPSIGHT_NO_DAEMON": "1"}, {"TAPSIGHT_ANDROID_AGENT": "off"}], ids=["daemon", "none", "commands"]
)
def test_a_crash_is_in_the_answer_once_with_its_root_cause(android, mode):
    android.env |= mode
    android("open", "perch://faults")
    answer = android.refusal("app_crashed", "tap", "Crash")
    assert f'! crash "{PERCH} crashed: java.lang.ArithmeticException: divide by zero at Perch.java:' in answer["error"]
    assert ('"Apps"' in answer["error"], answer["sent"]) == (True, True)
    assert "crash" not in android("ui")
    assert "could not save" in android("logs", "--grep", "IllegalState")
    assert "AndroidRuntime: at android." not in android("logs", "--limit", "1000")
    assert android("app-state") == f'crashed "{PERCH}"\nin front is "com.android.launcher3"'
    android("tap", "Perch")
    assert android("app-state") == f'running "{PERCH}"'


def test_an_anr_between_commands_is_reported_and_a_strangers_crash_is_not(android):
    android("ui")
    android.lab("log", 77, "AndroidRuntime", "FATAL EXCEPTION: main\nProcess: com.other, PID: 77\njava.lang.Error: no")
    assert android("tap", "Like 10") == '~ @1 Button "Liked 11"'
    android.lab(
        "log", 600, "ActivityManager", f"ANR in {PERCH} ({PERCH}/.Main)\nPID: 1\nReason: Input dispatching timed out"
    )
    android.lab("set", "anr", "shown")
    assert (
        "is not responding: Input dispatching timed out" in android.refusal("app_crashed", "tap", "Liked 11")["error"]
    )
    assert android.data("app-state")["state"] == "not responding"


def test_logs_are_the_apps_own_from_before_the_first_command_on(android):
    assert android("logs").endswith('info "Perch: opened home"')
    android("open", "perch://faults")
    android.lab("log", 77, "Other", "noise")
    android("tap", "Warn")
    assert android("logs").splitlines() == ['info "Perch: opened faults"', 'warning "Perch: careful now"']


def test_the_kit_answers_only_the_shell(android):
    assert "timeline.posts=100" in android("state")
    android.lab("caller", 10123)
    state = android("state")
    assert ("timeline.posts" in state, "answers only the shell" in state) == (False, True)


def test_a_hold_expires_in_the_app_itself(android):
    android.sample(live=300)
    android("updates", "hold", "--expire", "1500ms")
    android("daemon", "stop")
    posts = android.record()["timeline"]["posts"]
    until(lambda: android.record()["timeline"]["posts"] > posts)


def test_all_permissions_are_granted_before_any_was_asked_for_and_read_back(android):
    android.device.lab("set", "refuse", "grant")
    assert (
        "could not grant android.permission.CAMERA"
        in android.refusal("open_failed", "app", "grant", PERCH, "all")["error"]
    )
    android.device.lab("set", "refuse", "nothing")
    android("app", "grant", PERCH, "all")
    assert android.record()["switches"]["android.permission.CAMERA"] == "grant"
