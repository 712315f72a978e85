"""Times tapsight beside agent-browser, whole process against whole process, and prints the ratios."""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from pages import Site, feed
from tasks.tools import Tool, prepare

ROUNDS = 4
COLD_STARTS = 9
Command = list[str]


def medians(tools: list[Tool], commands: list[Command], runs: int) -> list[float]:
    """Milliseconds for each command. They take turns, so that a change in load falls on all alike."""
    times: list[list[float]] = [[] for _ in commands]
    report = Path(tools[0].folder, "times.json")
    hyperfine = ["hyperfine", "-N", "--warmup=1", f"--runs={runs}", f"--export-json={report}"]
    env = os.environ | {name: value for tool in tools for name, value in tool.settings.items()}
    for _ in range(ROUNDS):
        subprocess.run([*hyperfine, *map(shlex.join, commands)], env=env, check=True, capture_output=True)
        for kept, result in zip(times, json.loads(report.read_text())["results"], strict=True):
            kept += result["times"]
    return [statistics.median(kept) * 1000 for kept in times]


def cold_opens(tools: list[Tool], url: str) -> list[float]:
    """With no daemon and no browser. Ours also prints the outline."""
    times: list[list[float]] = [[] for _ in tools]
    for _ in range(COLD_STARTS):
        for kept, tool in zip(times, tools, strict=True):
            start = time.monotonic()
            tool.run("open", url).check_returncode()
            kept.append(time.monotonic() - start)
            helpers = started_by(tool)
            tool.run(*tool.stop)
            psutil.wait_procs(helpers, timeout=10)
    return [statistics.median(kept) * 1000 for kept in times]


def daemon_megabytes(ours: Tool) -> float:
    [daemon] = json.loads(ours.run("daemon", "status", "--json").stdout)["data"]["daemons"]
    return float(psutil.Process(daemon["pid"]).memory_info().rss / 1e6)


def started_by(tool: Tool) -> list[psutil.Process]:
    """Its daemon and its browser, which may outlast the command that stops them."""
    processes = psutil.process_iter(["environ"])
    return [one for one in processes if tool.settings.items() <= (one.info["environ"] or {}).items()]


def first_like(listing: str) -> str:
    return next(line for line in listing.splitlines() if '"Like"' in line)


def measure(ours: Tool, peer: Tool) -> list[tuple[str, str, float, float]]:
    """Rows of name, the figures behind it, the result and its limit."""
    site, both = Site(), [ours, peer]
    look, snapshot = [ours.program, "ui"], [peer.program, "snapshot"]

    def show(rows: int) -> None:
        for tool in both:
            tool.run("open", site.add(feed(rows))).check_returncode()

    cold, peer_cold = cold_opens(both, site.add(feed(200)))
    with ours, peer:
        show(200)
        tap = [ours.program, "tap", first_like(ours.run("ui").stdout).split()[0]]
        click = [peer.program, "click", "@" + first_like(peer.run("snapshot").stdout).split("ref=")[1].split("]")[0]]
        if '"Liked"' not in ours.run(*tap[1:]).stdout:
            sys.exit("the tap did not answer with its change")
        ui_200, snapshot_200, tap_200, click_200 = medians(both, [look, snapshot, tap, click], runs=9)

        idle, peer_idle = medians(both, [[ours.program, "web", "url"], [peer.program, "get", "url"]], runs=40)

        show(2000)
        ui_2000, snapshot_2000 = medians(both, [look, snapshot], runs=4)
        memory = daemon_megabytes(ours)
        [whole_2000] = medians(both, [[*look, "--all", "--budget", "0"]], runs=2)
    return [
        ("ui / snapshot, 200 rows", f"{ui_200:.1f} / {snapshot_200:.0f} ms", ui_200 / snapshot_200, 0.15),
        ("ui / snapshot, 2,000 rows", f"{ui_2000:.1f} / {snapshot_2000:.0f} ms", ui_2000 / snapshot_2000, 0.02),
        ("ui --all / snapshot, the same", f"{whole_2000:.0f} / {snapshot_2000:.0f} ms", whole_2000 / snapshot_2000, 1),
        (
            "tap / (click + snapshot)",
            f"{tap_200:.1f} / ({click_200:.0f} + {snapshot_200:.0f}) ms",
            tap_200 / (click_200 + snapshot_200),
            0.3,
        ),
        ("cold open", f"{cold:.0f} / {peer_cold:.0f} ms", cold / peer_cold, 0.6),
        ("web url / get url", f"{idle:.1f} / {peer_idle:.1f} ms", idle / peer_idle, 0.5),
        ("daemon, MB", "resident, after both feeds", memory, 20),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    binary = parser.parse_args().binary
    with tempfile.TemporaryDirectory() as folder:
        rows = measure(*(prepare(name, binary, Path(folder, name)) for name in ("tapsight", "agent-browser")))
    for title, figures, result, limit in rows:
        print(f"{title:32}{figures:30}{result:7.3f}  {'ok' if result <= limit else 'MISSED'} (at most {limit})")
    return int(any(result > limit for _, _, result, limit in rows))


if __name__ == "__main__":
    sys.exit(main())
