"""Each tool as a program: how it is started on a phone-sized page, asked for a verdict, and stopped."""

import json
import math
import os
import platform
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from PIL import Image

from pages import ROOT, write_offline_browser

NAMES = ["tapsight", "agent-browser", "playwright-cli"]
PHONE = {"viewport": {"width": 402, "height": 874}, "deviceScaleFactor": 3, "isMobile": True, "hasTouch": True}

# Claude scales a picture down to this on its long side, and then pays a token for each square patch.
LONGEST_SIDE, PATCH = 1568, 28


@dataclass
class Tool:
    name: str
    program: str
    skill: str
    folder: str
    settings: dict[str, str]
    start: list[list[str]]
    evaluate: list[str]
    stop: list[str]

    def __enter__(self) -> Self:
        for words in self.start:
            self.run(*words).check_returncode()
        return self

    def __exit__(self, *_: object) -> None:
        self.run(*self.stop)

    def run(self, *words: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self.program, *words],
            env=os.environ | self.settings,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def has_solved(self, verdict: str) -> bool:
        return '"solved"' in self.run(*self.evaluate, verdict).stdout

    def picture_tokens(self, output: str) -> list[int]:
        """The price of each picture that the output names, at its real size."""
        paths = {Path(self.folder, name) for name in re.findall(r"[\w./-]+\.(?:png|jpe?g)\b", output)}
        sizes = [Image.open(path).size for path in paths if path.is_file()]
        return [
            math.prod(math.ceil(side * min(1, LONGEST_SIDE / max(size)) / PATCH) for side in size) for size in sizes
        ]


def count_tokens(texts: list[str]) -> list[int]:
    script = """const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
        const count = (text) => require("gpt-tokenizer").countTokens(text, { disallowedSpecial: new Set() });
        console.log(JSON.stringify(texts.map(count)))"""
    counts: list[int] = json.loads(
        subprocess.check_output(["node", "-e", script], input=json.dumps(texts).encode(), cwd=ROOT)
    )
    return counts


def prepare(name: str, ours: Path, folder: Path) -> Tool:
    """All of them get the same browser, and keep their files in the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    browser = str(write_offline_browser(folder, "--disable-gpu", *(["--no-sandbox"] if os.geteuid() == 0 else [])))
    blank = ["open", "about:blank"]
    if name == "agent-browser":
        # Its native binary, since its Node launcher would add 140 ms.
        package = ROOT / "node_modules/agent-browser"
        program = package / f"bin/agent-browser-{sys.platform}-{'x64' if platform.machine() == 'x86_64' else 'arm64'}"
        program.chmod(0o755)
        settings = {"SOCKET_DIR": str(folder), "EXECUTABLE_PATH": browser, "NO_VERSION_CHECK": "1"}
        return Tool(
            name,
            str(program),
            str(package / "skill-data/core/SKILL.md"),
            str(folder),
            {"HOME": str(folder)} | {f"AGENT_BROWSER_{key}": value for key, value in settings.items()},
            [blank, ["set", "device", "iPhone 16 Pro"]],
            ["eval"],
            ["close"],
        )
    if name == "playwright-cli":
        launch = {"executablePath": browser, "headless": True, "chromiumSandbox": False}
        config = {"browserName": "chromium", "isolated": True, "launchOptions": launch, "contextOptions": PHONE}
        (folder / ".playwright").mkdir(exist_ok=True)
        (folder / ".playwright/cli.config.json").write_text(json.dumps({"browser": config}))
        return Tool(
            name,
            str(ROOT / "bench/node_modules/.bin/playwright-cli"),
            str(ROOT / "bench/node_modules/@playwright/cli/skills/playwright-cli/SKILL.md"),
            str(folder),
            {"HOME": str(folder), "NO_UPDATE_NOTIFIER": "1"},
            [blank, ["run-code", "async page => page.setDefaultTimeout(5000)"]],
            ["--raw", "eval"],
            ["close"],
        )
    settings = {"HOME": str(folder / "home"), "BROWSER": browser, "ADB": "off", "XCRUN": "off"}
    return Tool(
        "tapsight",
        str(ours.resolve()),
        str(ROOT / "skills/tapsight/SKILL.md"),
        str(folder),
        {f"TAPSIGHT_{key}": value for key, value in settings.items()},
        [blank],
        ["web", "eval", "--quiet", "--no-wait"],
        ["daemon", "stop", "--all"],
    )
