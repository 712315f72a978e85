"""Runs the examples in the README, the docs and the skill."""

import json
import os
import plistlib
import re
import shutil
import subprocess

import pytest

from harness import BINARY
from ios.simulator import PERCH
from pages import HEAD, ROOT
from webdriver.servers import APPIUM, appium_capabilities, chrome_capabilities, free_port

PAGES = [ROOT / "README.md", ROOT / "skills/tapsight/SKILL.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCKS = {
    page.name: re.findall(r"^```(sh|console|flow)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    for page in PAGES
}

# The README and the tutorial drive this app, which stands for the reader's own.
GROCERY_PAGES = ("README.md", "tutorial.md")
GROCERY_APP = """<title>Groceries</title>
<style>
  body { font: 16px sans-serif } ul { padding: 0 } input, button { height: 40px }
  li { display: flex; justify-content: space-between; align-items: center; height: 48px }
</style>
<h1>Groceries</h1>
<form><input aria-label="New item"> <button>Add</button></form>
<ul></ul>
<p style="color: #aaa"></p>
<script>
  const [form, field, list, count] = ["form", "input", "ul", "p"].map((tag) => document.querySelector(tag));
  const recount = () => (count.textContent = `${list.children.length} items`);
  function add(name) {
    const row = list.appendChild(document.createElement("li"));
    row.append(name, Object.assign(document.createElement("button"), { textContent: "Remove" }));
    row.lastChild.onclick = () => (row.remove(), recount());
    recount();
  }
  form.onsubmit = (event) => {
    event.preventDefault();
    add(field.value);
    form.reset();
  };
  ["Bread", "Milk", "Tea"].forEach(add);
</script>"""


def output_pattern(expected):
    """A pattern in which `...` is anything, and refs and durations may have other numbers."""
    pattern = re.sub(r"@\d+", r"@\\d+", re.escape(expected.strip()))
    pattern = re.sub(r"\d+\\\.\d\\ s\b", r"[\\d.]+ s", pattern)
    return pattern.replace(r"\.\.\." + "\\\n", ".*").replace(r"\.\.\.", ".*")


def serve_grocery_app(device, heading):
    """Returns the app's address without its scheme, as the pages write it."""
    page = HEAD + GROCERY_APP.replace("<h1>Groceries", f"<h1>{heading}")
    return device.site.add_at("/groceries", page).removeprefix("http://")


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def prepare(request, name, folder):
    """Returns the device for a page, with the files and variables that its examples assume."""
    device = request.getfixturevalue({"android.md": "android", "ios.md": "simulator"}.get(name, "cold"))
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
    device.env["XDG_CACHE_HOME"] = str(ROOT / "build/cache")
    shutil.copy(BINARY.parent / "share/tapsight/sample.apk", folder / "app-debug.apk")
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
    elif name not in ("android.md", "ios.md", "jvm.md", *GROCERY_PAGES):
        device.sample()
    return device


@pytest.mark.parametrize(
    "name", [pytest.param(name, id=name.removesuffix(".md")) for name, blocks in BLOCKS.items() if blocks]
)
def test_the_examples_run(request, name, tmp_path):
    device = prepare(request, name, tmp_path)
    for kind, text in BLOCKS[name]:
        if name in GROCERY_PAGES:
            # The tutorial has the reader edit the app before comparing it with the saved screens.
            address = serve_grocery_app(device, "Shopping list" if "--against" in text else "Groceries")
            text = text.replace("localhost:3000", address)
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
            as_shown = not expected or bool(re.fullmatch(output_pattern(expected), done.stdout.strip(), re.DOTALL))
            should_fail = bool(re.search(r"^error:", expected, re.MULTILINE))
            assert (as_shown, done.returncode != 0) == (True, should_fail), f"{line}\n{done.stdout}"


def test_commands_in_running_text_exist(cold):
    for page in PAGES:
        for command, rest in re.findall(r"`tapsight\s+([a-z][\w-]*)([^`]*)`", prose(page)):
            page_of_help = cold(command, "--help") if command != "help" else cold("help", *rest.split())
            assert [flag for flag in re.findall(r"--[a-z-]+", rest) if flag not in page_of_help + "--help"] == [], (
                page.name,
                command,
            )


def test_links_lead_to_files_and_headings():
    for page in [*PAGES, ROOT / "ARCHITECTURE.md", ROOT / "CONTRIBUTING.md"]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            assert not anchor or anchor in anchors(target), (page.name, path, anchor)


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in readme] == []


def test_the_reference_is_the_command_table(cold):
    assert (ROOT / "docs/commands.md").read_text() == cold("help", "reference") + "\n", "run make format"
