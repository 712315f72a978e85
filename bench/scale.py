"""Reads trees of 500, 5,000 and 50,000 nodes, and prints how time and memory grow with each tenfold."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from compare import daemon_megabytes, medians
from pages import Site
from tasks.tools import Tool, prepare

SIZES = [500, 5_000, 50_000]
NODES_IN_A_ROW = 4
# Ten times the nodes may cost this much more: sorting and caches add a little.
LIMIT = 15


def android_dump(rows: int) -> str:
    def node(kind: str, text: str, box: tuple[int, int, int, int], more: str = "", inside: str = "") -> str:
        bounds = "[{},{}][{},{}]".format(*box)
        return f'<node class="android.widget.{kind}" text="{text}" bounds="{bounds}" {more}>{inside}</node>'

    def row(number: int) -> str:
        top = number * 160
        parts = node("TextView", f"Person {number}", (0, top, 800, top + 80))
        parts += node("TextView", f"Wrote note {number}", (0, top + 80, 800, top + 160))
        parts += node("Button", "Like", (800, top, 1080, top + 160), 'clickable="true"')
        return node("LinearLayout", "", (0, top, 1080, top + 160), inside=parts)

    feed = node("ListView", "", (0, 0, 1080, 2400), 'scrollable="true"', "".join(map(row, range(rows))))
    return f"<hierarchy>{feed}</hierarchy>"


def ios_dump(rows: int) -> str:
    """Flat, as idb gives it."""

    def node(kind: str, label: str, *box: int) -> dict[str, object]:
        return {"type": kind, "AXLabel": label, "frame": dict(zip(["x", "y", "width", "height"], box, strict=True))}

    nodes = [node("Application", "Feed", 0, 0, 402, 874)]
    for number in range(rows):
        nodes.append(node("StaticText", f"Person {number}", 0, number * 60, 100, 60))
        nodes.append(node("StaticText", f"Wrote note {number}", 100, number * 60, 150, 60))
        nodes += [node("Button", label, x, number * 60, 70, 60) for label, x in [("Like", 260), ("Share", 330)]]
    return json.dumps(nodes)


def page(rows: int) -> str:
    return "".join(f"<div><p>Person {n}</p><p>Wrote note {n}</p><button>Like</button></div>" for n in range(rows))


def peak_megabytes(ours: Tool, command: list[str]) -> float:
    """By GNU time's small process, since a child's peak starts from its parent's size."""
    said = subprocess.run(
        [shutil.which("gtime") or "time", "-f", "%M", *command],
        env=os.environ | ours.settings,
        capture_output=True,
        text=True,
        check=True,
    )
    return int(said.stderr.split()[-1]) / 1000


def on_dump(
    ours: Tool, dump: Callable[[int], str], words: Callable[[str, str], list[str]]
) -> Callable[[int], tuple[float, float]]:
    def measure(rows: int) -> tuple[float, float]:
        before, now = Path(ours.folder, "before"), Path(ours.folder, "now")
        before.write_text(dump(rows))
        now.write_text(dump(rows).replace("Person 3", "Guest 3"))
        command = [ours.program, *words(str(before), str(now))]
        return medians([ours], [command], runs=2)[0], peak_megabytes(ours, command)

    return measure


def on_page(ours: Tool, site: Site, *words: str) -> Callable[[int], tuple[float, float]]:
    def measure(rows: int) -> tuple[float, float]:
        ours.run(*ours.stop)
        ours.run("open", site.add(page(rows))).check_returncode()
        [time] = medians([ours], [[ours.program, *words]], runs=2)
        return time, daemon_megabytes(ours)

    return measure


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    binary = parser.parse_args().binary.resolve()
    worst = 0.0
    with tempfile.TemporaryDirectory() as name:
        os.chdir(name)
        ours, site = prepare("tapsight", binary, Path(name)), Site()
        cases = {
            "Android dump, `ui --all`": on_dump(ours, android_dump, lambda a, _: ["ui", "--all", "--from", a]),
            "Android dump, `diff`": on_dump(ours, android_dump, lambda a, b: ["diff", a, b]),
            "Android dump, `snapshot`": on_dump(ours, android_dump, lambda a, _: ["snapshot", "--from", a]),
            "iOS dump, `diff`": on_dump(ours, ios_dump, lambda a, b: ["diff", a, b]),
            "iOS dump, `snapshot`": on_dump(ours, ios_dump, lambda a, _: ["snapshot", "--from", a]),
            "Page, `ui`": on_page(ours, site, "ui"),
            "Page, `find`": on_page(ours, site, "find", "Person 7"),
        }
        print(f"| ms / MB | {' | '.join(f'{size:,} nodes' for size in SIZES)} | Last tenfold |\n|---|--:|--:|--:|--:|")
        try:
            for title, measure in cases.items():
                costs = [measure(size // NODES_IN_A_ROW) for size in SIZES]
                growth = [large / small for small, large in zip(*costs[-2:], strict=True)]
                worst = max(worst, *growth)
                cells = [f"{time:,.0f} / {memory:.0f}" for time, memory in costs]
                print(f"| {title} | {' | '.join(cells)} | {growth[0]:.1f} / {growth[1]:.1f} |", flush=True)
        finally:
            ours.run(*ours.stop)
    return int(worst > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
