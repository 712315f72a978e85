"""Runs six whole tasks with each tool, lets the page judge them, and prints what they cost."""

import argparse
import json
import math
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from PIL import Image

import task_scripts as scripts
from compare import agent_browser, peer_settings
from pages import ROOT, Site, bundled

TOKENS_OF_A_WHOLE_SCREEN = 2500
CONFIRMED = "Name Taro Yamada Email t@example.com Gender Male Mobile 0901234567 Born Tue May 15 1990 Subjects Computer Science Hobbies Sports Picture Address Tokyo Place Kanto Tokyo"

# By task: what the page must say of itself afterwards, and what the calls must have shown.
TASKS = {
    "Image viewer": ("viewer.index == 3 && !byId('viewer').open", ""),
    "Setting": ("changes.join() == 'true,false'", ""),
    "Exact scroll": ("scrollY == 300", ""),
    "Notification's icon": ("app.tab == 'notifications'", ""),
    "Issue list": ("location.search == '?issue=498'", "user-14"),
    "Ten-field form": (
        f"document.querySelector('[role=dialog]').innerText.split(/\\s+/).join(' ').trim() == '{CONFIRMED}'",
        "May 15 1990",
    ),
}


@dataclass
class Tool:
    name: str
    program: Path
    scripts: Sequence[scripts.Script]
    start: list[list[str]]
    evaluate: list[str]
    stop: list[str]


@dataclass
class Cost:
    calls: float
    tokens: float
    seconds: float


def count_tokens(text: str) -> int:
    script = "console.log(require('gpt-tokenizer').countTokens(require('fs').readFileSync(0, 'utf8')))"
    return int(subprocess.check_output(["node", "-e", script], input=text.encode(), cwd=ROOT))


def shell_word(word: str) -> str:
    """In whichever quotes are shorter, as an agent would write it."""
    return min(shlex.quote(word), f'"{word}"' if not set(word) & set('"$`\\') else shlex.quote(word), key=len)


class Runner:
    def __init__(self, tool: Tool, folder: Path, env: dict[str, str]) -> None:
        self.tool, self.folder, self.env = tool, folder, env | {"BENCH_TOOL": f"{folder}/{tool.name}"}

    def run(self, *words: str) -> str:
        done = subprocess.run(
            [self.tool.program, *words], env=self.env, cwd=self.folder, capture_output=True, text=True
        )
        if done.returncode != 0:
            sys.exit(f"{self.tool.name} {shlex.join(words)}\n{done.stdout}{done.stderr}")
        return done.stdout + done.stderr

    def play(self, task: int, url: str, verbose: bool) -> Cost:
        log: list[str] = []

        def call(*words: str) -> str:
            said = self.run(*words)
            log.append(f"{self.tool.program.name.split('-linux')[0]} {' '.join(map(shell_word, words))}\n{said}")
            return said

        start = time.monotonic()
        self.tool.scripts[task](call, url)
        seconds = time.monotonic() - start
        text = "".join(log).replace(f"{self.folder}/", "")
        print(text if verbose else "", end="")
        by_pictures = self.tool.scripts is scripts.SCREENSHOTS
        condition, shown = list(TASKS.values())[task]
        if '"done"' not in self.run(*self.tool.evaluate, f"{condition} ? 'do' + 'ne' : 0") or not (
            by_pictures or shown in text
        ):
            sys.exit(f"{self.tool.name} did not do {list(TASKS)[task]}:\n{text}")
        # An image is read by a call of its own.
        images = [TOKENS_OF_A_WHOLE_SCREEN] * len(log) if by_pictures else []
        for path in self.folder.glob("icon.png"):
            images.append(math.prod(math.ceil(side / 28) for side in Image.open(path).size))
            path.unlink()
        return Cost(len(log) + len(images), count_tokens(text) + sum(images), seconds)

    def megabytes(self) -> float:
        """Of the processes that stay between calls, without the browser."""
        total = 0
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("BENCH_TOOL") == self.env["BENCH_TOOL"] and "chrom" not in process.name():
                    total += process.memory_info().rss
        return total / 1e6


def chart(totals: dict[str, Cost]) -> str:
    parts = []
    for column, (field, title) in enumerate([("tokens", "Tokens"), ("calls", "Calls"), ("seconds", "Seconds")]):
        left = 130 + column * 220
        parts.append(f'<text x="{left}" y="24" font-weight="bold">{title}</text>')
        for row, (name, cost) in enumerate(totals.items()):
            top, value = 38 + row * 30, getattr(cost, field)
            width = 150 * value / max(getattr(other, field) for other in totals.values())
            parts.append(
                f'<rect x="{left}" y="{top}" width="{width:.1f}" height="20" fill="{"#8c959f" if row else "#0969da"}"/>'
            )
            parts.append(f'<text x="{left + width + 6:.0f}" y="{top + 15}">{value:,.{int(field == "seconds")}f}</text>')
            parts += [f'<text x="12" y="{top + 15}">{name}</text>'] if column == 0 else []
    head = '<svg xmlns="http://www.w3.org/2000/svg" width="790" height="166" font-family="sans-serif" font-size="13">'
    return "\n".join([head, '<rect width="790" height="166" fill="white"/>', *parts, "</svg>\n"])


def tools_in(folder: Path, ours: Path, env: dict[str, str]) -> list[Tool]:
    phone = {"viewport": {"width": 402, "height": 874}, "deviceScaleFactor": 3, "isMobile": True, "hasTouch": True}
    launch = {"executablePath": env["TAPSIGHT_BROWSER"], "headless": True, "chromiumSandbox": False}
    (folder / ".playwright").mkdir()
    config = {
        "browser": {"browserName": "chromium", "isolated": True, "launchOptions": launch, "contextOptions": phone}
    }
    (folder / ".playwright/cli.config.json").write_text(json.dumps(config))
    blank = ["open", "about:blank"]
    own = ([blank], ["web", "eval"], ["daemon", "stop", "--all"])
    return [
        Tool("tapsight", ours, scripts.TAPSIGHT, *own),
        Tool(
            "agent-browser",
            agent_browser(),
            scripts.AGENT_BROWSER,
            [blank, ["set", "device", "iPhone 16 Pro"]],
            ["eval"],
            ["close"],
        ),
        Tool(
            "playwright-cli",
            ROOT / "bench/node_modules/.bin/playwright-cli",
            scripts.PLAYWRIGHT,
            [blank],
            ["--raw", "eval"],
            ["close"],
        ),
        Tool("screenshots", ours, scripts.SCREENSHOTS, *own),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--chart", type=Path)
    parser.add_argument("--show", metavar="TOOL", help="run only this one, and print its calls")
    options = parser.parse_args()
    site = Site()
    recorder = "<script>const changes = []; onchange = ({target}) => changes.push(target.checked); history.scrollRestoration = 'manual'</script>"
    app = (
        (ROOT / "lab/sample-app/index.html")
        .read_text()
        .replace("<head>", f'<head><base href="/lab/sample-app/">{recorder}')
    )
    urls = [site.add(app, head="") + "?live=0"] * 4 + [
        site.url("/lab/widgets/issues.html"),
        site.add(bundled("enrolment.mjs")),
    ]
    costs: dict[str, list[Cost]] = {}
    memory = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        env = os.environ | peer_settings(folder) | {"NO_UPDATE_NOTIFIER": "1", "HOME": name}
        for tool in tools_in(folder, options.binary.resolve(), env):
            if options.show not in (None, tool.name):
                continue
            runner = Runner(tool, folder, env)
            try:
                for words in tool.start:
                    runner.run(*words)
                rounds = [
                    [runner.play(task, url, bool(options.show)) for task, url in enumerate(urls)]
                    for _ in range(options.rounds)
                ]
                memory[tool.name] = runner.megabytes()
            finally:
                runner.run(*tool.stop)
            costs[tool.name] = [
                Cost(*(statistics.median(getattr(one, field) for one in same) for field in Cost.__annotations__))
                for same in zip(*rounds, strict=True)
            ]
    totals = {
        name: Cost(*(sum(getattr(one, field) for one in own) for field in Cost.__annotations__))
        for name, own in costs.items()
    }
    print(f"| Calls / tokens / seconds | {' | '.join(costs)} |\n|---|{'--:|' * len(costs)}")
    for title, row in [
        *zip(TASKS, zip(*costs.values(), strict=True), strict=True),
        ("**All six**", tuple(totals.values())),
    ]:
        print(f"| {title} | {' | '.join(f'{one.calls:.0f} / {one.tokens:,.0f} / {one.seconds:.1f}' for one in row)} |")
    print(f"| Resident MB, without the browser | {' | '.join(f'{size:.0f}' for size in memory.values())} |")
    if options.chart:
        options.chart.write_text(chart(totals))


if __name__ == "__main__":
    main()
