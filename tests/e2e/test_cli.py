"""The command line: help, bad input, and dumps, none of which needs a device."""

import json
import re

import pytest

DUMP = """<?xml version='1.0' encoding='UTF-8'?>
<hierarchy rotation="0">
<node class="android.widget.FrameLayout" package="com.example" bounds="[0,0][1080,2400]">
<node class="android.widget.Switch" text="Größe" checkable="true" checked="false" clickable="true" bounds="[0,900][1080,1050]"/>
</node>
</hierarchy>
"""
OUTLINE = 'App: com.example 1080x2400\n@1 Switch "Größe" off'


@pytest.mark.parametrize(
    "saved",
    [
        DUMP.encode(),
        DUMP.encode("utf-8-sig"),
        DUMP.encode("utf-16"),
        DUMP.replace("\n", "\r\n").encode(),
        (DUMP + "UI hierchary dumped to: /dev/tty\n").encode(),
        ("* daemon started successfully\n" + DUMP).encode(),
    ],
    ids=["plain", "BOM", "UTF-16", "CRLF", "trailing message", "leading message"],
)
def test_a_dump_as_users_save_it(cold, tmp_path, saved):
    (tmp_path / "dump").write_bytes(saved)
    assert cold("ui", "--from", tmp_path / "dump") == OUTLINE
    assert not cold.home.exists()


def test_standard_input_diff_and_formats(cold, tmp_path):
    (tmp_path / "after").write_text(DUMP.replace('checked="false"', 'checked="true"'))
    assert cold("diff", "-", tmp_path / "after", input=DUMP) == '~ @1 Switch "Größe" on'
    data = cold.data("ui", "--from", "-", input=DUMP)
    assert (data["platform"], data["outline"], data["lists"]) == ("android", OUTLINE, [])
    [entry] = data["entries"]
    assert (entry["aliases"], entry["states"], entry["tap"]) == ({"at": 1}, ["off"], {"x": 540, "y": 975})
    assert '  @1  Switch  "Größe"  (0,900 1080x150)' in cold("ui", "--from", "-", "--format", "sim-use", input=DUMP)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "it is empty"),
        (lambda: DUMP[:200].encode(), "cut off"),
        (lambda: b'[{"type": "Application", "frame": {"x": 0', "cut off"),
        (lambda: b"ERROR: could not get idle state.", "not a screen dump"),
        (lambda: b"<html><body>Hello</body></html>", "not a screen dump"),
        (lambda: b'{"name": "package"}', "no screen elements"),
        (lambda: b"\x89PNG\r\n\x1a\n\0", "not UTF-8"),
        (lambda: b" " * (65 << 20), "limit of 64 MB"),
        (lambda: b"<hierarchy>" + b"<node>" * 100_000, "2000 levels"),
        (lambda: b'{"children": [' * 100_000, "2000 levels"),
    ],
)
def test_a_file_that_is_no_dump(cold, tmp_path, content, cause):
    (tmp_path / "dump").write_bytes(content())
    refusal = cold.refusal("bad_input", "ui", "--from", tmp_path / "dump", status=65)
    assert cause in refusal["error"]
    assert refusal["hint"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["tpa", "OK"], "tapsight tap"),
        (["ui", "--frame"], "--frames"),
        (["tap"], "quote it"),
        (["tap", "Sign", "in"], "quotes"),
        (["tap", "OK", "--id", "ok"], "1 more word"),
        (["tap", "--id", "a", "--label", "b"], "more than one way"),
        (["tap", "--label-regex", "("], "bad pattern"),
        (["tap", "@1", "--element-type", "Button"], "does not apply"),
        (["tap", "OK", "--duration", "soon"], "300ms"),
        (["scroll", "sideways"], "up, down, left, right"),
        (["scroll", "down", "-5"], "above 0"),
        (["fill", "Name"], "TEXT"),
        (["assert", "OK", "--state", "happy"], "checked"),
        (["ui", "--budget"], "--budget"),
        (["diff", "one"], "two dump files"),
    ],
)
def test_misuse_is_found_without_a_device(cold, words, said):
    done = cold.call(*words)
    assert (done.returncode, done.stdout) == (64, "")
    assert re.fullmatch(r"error: .+\nhint: .+\n", done.stderr)
    assert said in done.stderr
    assert json.loads(cold.call("--json", *words).stdout)["code"] == "usage"


def test_devices_that_are_not_there(cold):
    assert "tapsight open URL" in cold.refusal("no_device", "tap", "OK", status=69)["hint"]
    assert "tapsight devices" in cold.refusal("no_device", "open", "about:blank", "--device", "wbe", status=69)["hint"]
    assert cold.data("devices")["devices"][0]["state"] == "stopped"


def test_a_missing_or_broken_browser(cold, tmp_path):
    assert (
        "TAPSIGHT_BROWSER"
        in cold.refusal("device_unavailable", "open", "about:blank", status=69, env={"TAPSIGHT_BROWSER": "nowhere"})[
            "error"
        ]
    )
    broken = tmp_path / "broken"
    broken.write_text("#!/bin/sh\necho libnss3.so is missing >&2\n")
    broken.chmod(0o755)
    for words in (["open", "about:blank"], ["doctor"]):
        assert (
            "libnss3.so is missing"
            in cold.refusal("device_unavailable", *words, status=69, env={"TAPSIGHT_BROWSER": str(broken)})["error"]
        )


def test_a_page_that_does_not_open(phone):
    assert "ERR_NAME_NOT_RESOLVED" in phone.refusal("open_failed", "open", "nowhere.invalid")["error"]
    assert '"Fine"' in phone("open", phone.site.add("<p>Fine").removeprefix("http://"))


def test_every_listed_command_has_help(cold):
    overview = cold("--help")
    names = re.findall(r"^  (?!tapsight|also:)([a-z-]+)", overview, re.MULTILINE)
    names += " ".join(re.findall(r"^  (?:also: )?([a-z -]+)$", overview, re.MULTILINE)).split()
    assert {"ui", "tap", "scroll", "daemon"} <= set(names)
    for name in names:
        assert cold(name, "--help").startswith(f"tapsight {name}")
    assert cold("--version").startswith("tapsight ")


def test_doctor_leaves_nothing_running(cold):
    assert "takes a touch" in cold("doctor")
    assert cold("daemon", "stop", "--all") == "nothing was running"


def test_an_apps_id_is_not_looked_up_as_a_host(cold):
    assert "no phone or simulator" in cold.refusal("no_device", "open", "com.example.app", status=69)["error"]
