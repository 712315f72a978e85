"""Counts the round trips to the Android and iOS test devices, and times what tapsight adds to their own work."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from android.device import AndroidDevice
from ios.device import IosDevice

RUNS = 60


Rows = list[tuple[str, float, float]]  # Name, result and limit.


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
    """The stand-in's own time cannot be told apart here, so the overhead is the client's and the daemon's CPU time."""

    def run(*words: str) -> Counter[str]:
        device.backstage.calls.clear()
        subprocess.run([binary, *words], env=environment, check=True, stdout=subprocess.DEVNULL)
        return Counter(device.backstage.calls)

    def spent() -> float:
        return sum(daemon.cpu_times()[:2]) + sum(os.times()[2:4])

    for _ in range(3):
        run("ui")
    status = subprocess.check_output([binary, "daemon", "status", "--json"], env=environment)
    daemon = psutil.Process(json.loads(status)["data"]["daemons"][0]["pid"])
    before = spent()
    looks = [run("ui") for _ in range(RUNS)]
    each = (spent() - before) * 1000 / RUNS
    taps = [run("tap", "@1") for _ in range(RUNS // 6)]
    return [
        ("iOS ui, tree reads", statistics.median(calls["elements"] for calls in looks), 2),
        ("iOS ui, hit tests", statistics.median(calls["hit test"] for calls in looks), 15),
        ("iOS ui, ms of CPU", each, 20),
        ("iOS tap, tree reads", statistics.median(calls["elements"] for calls in taps), 8),
        ("iOS tap, hit tests", statistics.median(calls["hit test"] for calls in taps), 40),
    ]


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
    for title, result, limit in rows:
        print(f"{title:58}{result:7.3f}  {'ok' if result <= limit else 'OVER'} (at most {limit})")
    return int(any(result > limit for _, result, limit in rows))


if __name__ == "__main__":
    sys.exit(main())
