"""A share of `make census` and `make bench`: other people's UI kits and MiniWoB++ judge the outline."""

import os
import subprocess
import sys

import pytest

from harness import BINARY
from pages import ROOT


@pytest.mark.parametrize(
    "words",
    [
        "census vant/sheet",
        "wob book-flight-nodelay click-menu email-inbox-forward use-slider drag-shapes find-greatest --seeds 1",
        "tasks --tools tapsight --rounds 1 --tasks choose-list social-media quasar/calendar",
    ],
    ids=["kits", "tasks", "benchmark"],
)
def test_a_short_run(words):
    module, *rest = words.split()
    env = os.environ | {"PYTHONPATH": f"{ROOT / 'lab'}:{ROOT / 'bench'}"}
    done = subprocess.run([sys.executable, "-m", module, BINARY, *rest], env=env, text=True, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_flutter_describes_itself_unasked(phone):
    from census.flutter_app import FlutterApp  # It takes seconds to import.

    app = FlutterApp("form")
    phone("open", app.url)
    phone("tap", "Chipped", "--wait-timeout", "60s")
    phone("wait", "role=Checkbox")
    assert "opaque" not in phone("ui")
    assert app.notes == ["chipped"]
