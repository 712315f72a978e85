"""Counts the round trips to the Android and iOS test devices, and times what tapsight adds to their own work."""

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from android.device import AndroidDevice
from ios.device import IosDevice
from limits import Rows, report

RUNS = 60
VISIT = [
    "Like 10",
    "Liked 11",
    "Dusk",
    "Close",
    "Notifications",
    "Settings",
    "Show times as dates",
    "Show times as dates",
]
VISIT += ["Sign out", "Cancel", "Edit profile", "Back", "Home"]


def on_android(binary: Path, device: AndroidDevice, environment: dict[str, str]) -> Rows:
    def run(*words: str) -> tuple[int, float]:
        """The round trips, and the milliseconds of the whole process less the agent's."""
        requests = device.adbd.requests
        device.services.agent_micros.clear()
        start = time.perf_counter()
        subprocess.run([binary, *words], env=environment, check=True, stdout=subprocess.DEVNULL)
        whole = (time.perf_counter() - start) * 1000
        return device.adbd.requests - requests, whole - sum(device.services.agent_micros) / 1000

    for _ in range(10):
        run("ui")
    looks = [run("ui") for _ in range(RUNS)]
    taps = [run("tap", "@2") for _ in range(RUNS // 6)]
    if len(device.record()["clicks"]) != len(taps):
        sys.exit("the taps did not reach the app")
    return [
        ("Android ui, round trips", max(trips for trips, _ in looks), 1),
        ("Android ui, ms added", statistics.median(added for _, added in looks), 5),
        ("Android tap, round trips", max(trips for trips, _ in taps), 3),
    ]


def on_ios(binary: Path, device: IosDevice, environment: dict[str, str]) -> Rows:
    """A visit to the sample app, made twice. The app has no animation of its own after these taps."""

    def run(*words: str) -> tuple[int, int, float]:
        """The tree reads, the hit tests and the seconds."""
        device.backstage.calls.clear()
        start = time.perf_counter()
        subprocess.run([binary, *words], env=environment, check=True, stdout=subprocess.DEVNULL)
        calls = Counter(device.backstage.calls)
        return calls["elements"], calls["hit test"], time.perf_counter() - start

    def medians(title: str, runs: list[tuple[int, int, float]], *limits: float) -> Rows:
        columns = zip(["tree reads", "hit tests", "seconds"], zip(*runs, strict=True), limits, strict=True)
        return [(f"iOS {title}, {name}", statistics.median(values), limit) for name, values, limit in columns]

    rows: Rows = []
    for profile, seconds in [("typical", 0.6), ("slow", math.inf)]:
        device.reset()
        run("daemon", "stop")
        run("button", "escape")  # The first input to a companion waits for its input service.
        device.simulator.faults["profile"] = profile
        rows += medians(f"{profile} ui", [run("ui") for _ in range(15)][5:], 1, 2, math.inf)
        first, again = ([run("tap", label) for label in VISIT] for _ in range(2))
        rows += medians(f"{profile} tap", first + again, 2, 8, seconds)
        rows += medians(f"{profile} tap, first visit alone", first, math.inf, math.inf, math.inf)
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    binary = parser.parse_args().binary.resolve()
    rows: Rows = []
    for kind in (AndroidDevice, IosDevice):
        with tempfile.TemporaryDirectory() as name:
            device = kind(Path(name))
            environment = {"PATH": os.environ["PATH"], "TAPSIGHT_HOME": f"{name}/home", **device.settings}
            try:
                if isinstance(device, AndroidDevice):
                    rows += on_android(binary, device, environment)
                else:
                    rows += on_ios(binary, device, environment | {"TAPSIGHT_ADB": "off"})
            finally:
                subprocess.run([binary, "daemon", "stop", "--all"], env=environment, stdout=subprocess.DEVNULL)
                device.stop()
    return report(rows, decimals=3)


if __name__ == "__main__":
    sys.exit(main())
