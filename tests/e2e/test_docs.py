"""Runs the examples in the README, the docs and the skill."""

import json
import os
import plistlib
import re
import subprocess

import pytest

from harness import BINARY
from ios.simulator import PERCH
from pages import ROOT
from webdriver.servers import APPIUM, appium_capabilities, chrome_capabilities, free_port

PAGES = [ROOT / "README.md", ROOT / "skills/tapsight/SKILL.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCKS = {
    page.name: re.findall(r"^```(sh|console|flow)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    for page in PAGES
}


def loosely(expected):
    """A pattern in which `...` is anything, and refs may have other numbers."""
    return (
        re.sub(r"@\d+", r"@\\d+", re.escape(expected.strip()))
        .replace(r"\.\.\." + "\\\n", ".*")
        .replace(r"\.\.\.", ".*")
    )


def prepare(request, name, folder):
    """The device that a page speaks of, and what its examples take for granted."""
    device = request.getfixturevalue(
        {"android.md": "android", "ios.md": "simulator", "recovery.md": "simulator"}.get(name, "cold")
    )
    app = {"android.md": "perch://home", "ios.md": PERCH}.get(
        name, device.site.url("/lab/sample-app/index.html?live=0")
    )
    device.env |= {
        "APP": app,
        "HOME": str(folder),
        "PATH": f"{BINARY.parent}:{os.environ['PATH']}",
        "PASSWORD": "hunter2hunter2",
        "SIMULATOR": "Test iPhone",
    }
    (bundle := folder / "build/Debug-iphonesimulator/Shop.app").mkdir(parents=True)
    (bundle / "Info.plist").write_bytes(plistlib.dumps({"CFBundleIdentifier": "com.example.shop"}))
    for agent in [".claude/projects", ".codex/sessions"]:
        (folder / agent).mkdir(parents=True)
    turn = {
        "type": "assistant",
        "message": {
            "id": "a",
            "content": [{"type": "tool_use", "id": "b", "name": "Bash", "input": {"command": "sleep 1"}}],
        },
    }
    (folder / ".claude/projects/one.jsonl").write_text(json.dumps(turn))
    if name == "webdriver.md":
        browser = request.getfixturevalue("remote").browser
        device.env |= {
            "TAPSIGHT_APPIUM": str(APPIUM),
            "PORT": str(free_port()),
            "GRID": request.getfixturevalue("grid").url,
        }
        (folder / "appium.json").write_text(json.dumps(appium_capabilities(browser)))
        (folder / "chrome.json").write_text(json.dumps(chrome_capabilities(browser)))
        (folder / "flows").mkdir()
        (folder / "flows/home.flow").write_text("open ${APP}\nassert Home")
    elif name not in ("android.md", "ios.md", "recovery.md"):
        device.sample()
    return device


@pytest.mark.parametrize(
    "name", [pytest.param(name, id=name.removesuffix(".md")) for name, blocks in BLOCKS.items() if blocks]
)
def test_the_examples_run(request, name, tmp_path):
    device = prepare(request, name, tmp_path)
    for kind, text in BLOCKS[name]:
        if kind == "flow":
            (tmp_path / "profile.flow").write_text(text)
        examples = re.findall(
            r"^\$ (.*)\n((?:(?!\$ ).*\n)*)" if kind == "console" else r"^(tapsight .*)()", text, re.MULTILINE
        )
        for line, expected in examples:
            done = subprocess.run(
                ["bash", "-c", line],
                env=device.env,
                cwd=tmp_path,
                text=True,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
            as_shown = not expected or bool(re.fullmatch(loosely(expected), done.stdout.strip(), re.DOTALL))
            assert (as_shown, done.returncode != 0) == (True, expected.startswith("error:")), f"{line}\n{done.stdout}"


def test_commands_in_running_text_exist_and_links_lead_somewhere(cold):
    for page in PAGES:
        text = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
        for command, rest in re.findall(r"`tapsight\s+([a-z][\w-]*)([^`]*)`", text):
            page_of_help = cold(command, "--help") if command != "help" else cold("help", *rest.split())
            assert [flag for flag in re.findall(r"--[a-z-]+", rest) if flag not in page_of_help + "--help"] == [], (
                page.name,
                command,
            )
        assert [
            link for link in re.findall(r"\]\((?!http|#)([^)#]+)", text) if not (page.parent / link).exists()
        ] == [], page.name


def test_the_reference_is_the_command_table(cold):
    assert (ROOT / "docs/commands.md").read_text() == cold("help", "reference") + "\n", "run make format"
