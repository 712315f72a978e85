"""Counts the round trips to the Android test device, and times what tapsight adds to the agent's own work."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from android.device import AndroidDevice

RUNS = 60


def measure(binary: Path, device: AndroidDevice, environment: dict[str, str]) -> list[tuple[str, float, float]]:
    """Rows of name, result and limit."""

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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    binary = parser.parse_args().binary.resolve()
    with tempfile.TemporaryDirectory() as name:
        device = AndroidDevice(Path(name))
        environment = {"PATH": os.environ["PATH"], "TAPSIGHT_HOME": f"{name}/home", **device.settings}
        try:
            rows = measure(binary, device, environment)
        finally:
            subprocess.run([binary, "daemon", "stop", "--all"], env=environment, stdout=subprocess.DEVNULL)
            device.stop()
    for title, result, limit in rows:
        print(f"{title:58}{result:7.3f}  {'ok' if result <= limit else 'OVER'} (at most {limit})")
    return int(any(result > limit for _, result, limit in rows))


if __name__ == "__main__":
    sys.exit(main())
