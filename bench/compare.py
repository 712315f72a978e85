"""Times tapsight beside agent-browser, whole process against whole process, and prints the ratios."""

import argparse
import json
import os
import platform
import shlex
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import psutil

from pages import ROOT, Site, feed, write_offline_browser

ROUNDS = 4
Command = list[str]


@dataclass
class Bench:
    ours: str
    peer: str
    folder: Path
    env: dict[str, str]

    def run(self, command: Command) -> str:
        return subprocess.run(command, env=self.env, check=True, capture_output=True, text=True).stdout

    def medians(self, commands: list[Command], runs: int) -> list[float]:
        """Milliseconds for each command. They take turns, so that a change in load falls on all alike."""
        times: list[list[float]] = [[] for _ in commands]
        report = self.folder / "times.json"
        for _ in range(ROUNDS):
            self.run(
                [
                    "hyperfine",
                    "-N",
                    "--warmup=1",
                    f"--runs={runs}",
                    f"--export-json={report}",
                    *map(shlex.join, commands),
                ]
            )
            for kept, result in zip(times, json.loads(report.read_text())["results"], strict=True):
                kept += result["times"]
        return [statistics.median(kept) * 1000 for kept in times]

    def open(self, url: str) -> None:
        self.run([self.ours, "open", url])
        self.run([self.peer, "open", url])
        self.run([self.peer, "set", "device", "iPhone 16 Pro"])


def first_like(listing: str) -> str:
    return next(line for line in listing.splitlines() if '"Like"' in line)


def measure(bench: Bench) -> list[tuple[str, str, float, float]]:
    """Rows of name, the figures behind it, the result and its limit."""
    site = Site()
    look, snapshot = [bench.ours, "ui"], [bench.peer, "snapshot"]

    bench.open(site.add(feed(200)))
    tap = [bench.ours, "tap", first_like(bench.run(look)).split()[0]]
    click = [bench.peer, "click", "@" + first_like(bench.run(snapshot)).split("ref=")[1].split("]")[0]]
    if '"Liked"' not in bench.run(tap):
        sys.exit("the tap did not answer with its change")
    ui_200, snapshot_200, tap_200, click_200 = bench.medians([look, snapshot, tap, click], runs=9)

    idle, peer_idle = bench.medians([[bench.ours, "web", "url"], [bench.peer, "get", "url"]], runs=40)

    bench.open(site.add(feed(2000)))
    ui_2000, snapshot_2000 = bench.medians([look, snapshot], runs=4)
    [daemon] = json.loads(bench.run([bench.ours, "daemon", "status", "--json"]))["data"]["daemons"]
    memory = psutil.Process(daemon["pid"]).memory_info().rss / 1e6
    return [
        ("ui / snapshot, 200 rows", f"{ui_200:.1f} / {snapshot_200:.0f} ms", ui_200 / snapshot_200, 0.15),
        ("ui / snapshot, 2,000 rows", f"{ui_2000:.1f} / {snapshot_2000:.0f} ms", ui_2000 / snapshot_2000, 0.02),
        (
            "tap / (click + snapshot)",
            f"{tap_200:.1f} / ({click_200:.0f} + {snapshot_200:.0f}) ms",
            tap_200 / (click_200 + snapshot_200),
            0.7,
        ),
        ("web url / get url", f"{idle:.1f} / {peer_idle:.1f} ms", idle / peer_idle, 1),
        ("daemon, MB", "resident, after both feeds", memory, 20),
    ]


def agent_browser() -> Path:
    """Its native binary, since its Node launcher would add 140 ms."""
    system = f"{sys.platform}-{'x64' if platform.machine() == 'x86_64' else 'arm64'}"
    peer = ROOT / f"node_modules/agent-browser/bin/agent-browser-{system}"
    peer.chmod(0o755)
    return peer


def peer_settings(folder: Path) -> dict[str, str]:
    browser = str(write_offline_browser(folder, "--disable-gpu", *(["--no-sandbox"] if os.geteuid() == 0 else [])))
    return {
        "TAPSIGHT_HOME": str(folder / "ours"),
        "TAPSIGHT_BROWSER": browser,
        "TAPSIGHT_ADB": "off",
        "TAPSIGHT_XCRUN": "off",
        "AGENT_BROWSER_SOCKET_DIR": str(folder / "peer"),
        "AGENT_BROWSER_EXECUTABLE_PATH": browser,
        "AGENT_BROWSER_NO_VERSION_CHECK": "1",
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        env = os.environ | peer_settings(folder)
        bench = Bench(str(parser.parse_args().binary.resolve()), str(agent_browser()), folder, env)
        try:
            rows = measure(bench)
        finally:
            bench.run([bench.ours, "daemon", "stop", "--all"])
            bench.run([bench.peer, "close"])
    for title, figures, result, limit in rows:
        print(f"{title:28}{figures:30}{result:7.3f}  {'ok' if result <= limit else 'OVER'} (at most {limit})")
    return int(any(result > limit for _, _, result, limit in rows))


if __name__ == "__main__":
    sys.exit(main())
