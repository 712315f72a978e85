"""`android boot`, with a script in place of the SDK's emulator. The test device is what it starts."""

import pytest

EMULATOR = """#!/bin/sh
if [ "$1" = -list-avds ]; then printf 'INFO    | Storing crashdata\\nPixel_8\\nBroken\\n'; exit; fi
echo "$@" >>"$0.calls"
if [ "$2" = Broken ]; then printf 'ERROR   | x86_64 emulation requires hardware acceleration\\nINFO    | Bye\\n'; exit 1; fi
"""


@pytest.fixture
def calls(android, tmp_path):
    """The file in which the emulator lists how it was started."""
    emulator = tmp_path / "user/Android/Sdk/emulator/emulator"
    emulator.parent.mkdir(parents=True)
    port = android.device.services.environment["LAB_COMMANDS"]
    emulator.write_text(f'{EMULATOR}LAB_COMMANDS={port} "{android.device.root}/bin/lab" set avd "$2"\n')
    emulator.chmod(0o755)
    android.env |= {"HOME": str(tmp_path / "user"), "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    return emulator.with_suffix(".calls")


def test_an_emulator_is_started_once_and_is_ready_only_when_android_has_booted(android, calls):
    android.lab("set", "booted", "0")
    assert "left running" in android.refusal("timeout", "android", "boot", "pixel 8", "--timeout", "1s")["hint"]
    android.lab("set", "booted", "1")
    assert android("android", "boot", "Pixel_8") == f"{android.device.serial} is ready: Pixel_8"
    assert calls.read_text() == "-avd Pixel_8 -no-boot-anim -no-metrics -no-window\n"


def test_one_that_cannot_start_says_why(android, calls):
    assert android.refusal("usage", "android", "boot", status=64)["hint"] == "there are Pixel_8 Broken"
    assert android.refusal("no_device", "android", "boot", "Pixel 9", status=69)["hint"] == "there are Pixel_8 Broken"
    assert not calls.exists()
    refusal = android.refusal("device_unavailable", "android", "boot", "Broken", status=69)
    assert refusal["error"].endswith("requires hardware acceleration")
