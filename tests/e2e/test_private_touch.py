"""The binary as the child of the experimental two-finger route. Unit tests cover the talk with its parent."""

import json
import subprocess
import sys

import pytest

from harness import BINARY


@pytest.mark.skipif(sys.platform == "darwin", reason="a Mac has the frameworks")
@pytest.mark.parametrize(
    ("job", "status", "cause"),
    [
        ('{"udid":"none","developer_folder":"/none","contacts":[]}', 69, "needs a Mac"),
        ("nonsense", 64, "started by the gesture"),
    ],
)
def test_the_child_says_why_it_cannot_play(job, status, cause):
    done = subprocess.run([BINARY, "--private-touch"], input=job + "\n", capture_output=True, text=True, timeout=60)
    assert done.returncode == status
    assert cause in json.loads(done.stdout)["error"]
