"""What the docs promise keeps working: commands, flags, JSON fields, exit codes, MCP tools and stored files.

The expectations are written here and in tests/data/released. Nothing generates them from a build.
"""

import json
import shlex
import shutil
import socket

import pytest

from pages import ROOT

DATA = ROOT / "tests/data/released"
DUMP = '<hierarchy><node class="android.widget.Button" text="OK" clickable="true" bounds="[0,0][99,99]"/></hierarchy>'

FLAG_GROUPS = {
    "ACTION": "--no-wait, --quiet, --settle-timeout 1s",
    "FILTER": "--container a, --element-type button, --frame minY=1",
    "TARGET": "--id a, --label a, --label-contains a, --label-regex a, --value a, --value-contains a, --value-regex a, "
    "--point 1,1",
}

ACTION = ["data.changed bool", "data.settled bool", "data.outline str"]
FAILURE = ["code str", "error str", "hint str", "sent bool"]
ENTRY = ["aliases.at number", "role str", "label str", "states list", "frame.width number", "tap.x number"]
UI = ["data.platform str", "data.outline str", "data.screen.width number", "data.lists list"]
UI += [f"data.entries[].{field}" for field in ENTRY]

# One visit to the sample app. Each step has its exit status, its error code, and the fields that it must have.
VISIT = [
    ("ui", 0, None, UI),
    ("diff", 0, None, ACTION),
    ("screenshot", 0, None, ["data.path str"]),
    ("scroll down 300", 0, None, [*ACTION, "data.moved.y number", "data.end bool"]),
    ("tap Settings", 0, None, ACTION),
    ("tap Nothing", 1, "not_found", FAILURE),
    ("tap 'Export posts'", 1, "disabled", FAILURE),
    ("assert Nothing", 1, "assertion_failed", FAILURE),
    ("wait Nothing --timeout 1ms", 1, "timeout", FAILURE),
    ("batch \"tap 'Edit profile'\"", 0, None, ACTION),
    ("fill 'Display name' Bo", 0, None, [*ACTION, "data.readBack str"]),
    ("type x", 0, None, [*ACTION, "data.readBack str"]),
    ("select Country Japan", 0, None, ACTION),
    ("history --save visit.flow", 0, None, ["data.path str"]),
    ("app list", 69, "unsupported", FAILURE),
    ("tap", 64, "usage", FAILURE),
    ("ui --from missing", 65, "bad_input", FAILURE),
    ("ui --from dump", 0, None, UI),
    ("daemon stop", 0, None, []),
    ("ui", 69, "no_device", FAILURE),
]

# Each tool's arguments, with their types, and those that are required.
COMMAND_TOOL = ({"command": "string", "args": "array"}, ["command"])
MCP_TOOLS = {
    "see": COMMAND_TOOL,
    "act": COMMAND_TOOL,
    "manage": COMMAND_TOOL,
    "batch": ({"steps": "array"}, ["steps"]),
    "screenshot": ({"args": "array"}, []),
    "help": ({"topic": "string"}, []),
}


@pytest.fixture
def tool(cold, tmp_path):
    (folder := tmp_path / "work").mkdir()
    (folder / "dump").write_text(DUMP)
    cold.cwd = folder
    return cold


def command_lines():
    """Each command of flags.txt with each of its flags, or alone if it has none."""
    for line in (DATA / "flags.txt").read_text().splitlines():
        if not line.startswith("#"):
            command, _, flags = line.partition(" | ")
            for flag in flags.split(", "):
                yield from (f"{command} {one}".split() for one in FLAG_GROUPS.get(flag, flag).split(", "))


def fields(value, path=""):
    """The path and the type of each value in a JSON document."""
    if isinstance(value, dict):
        return set().union(*(fields(inner, f"{path}.{key}".lstrip(".")) for key, inner in value.items()))
    if isinstance(value, list):
        return {f"{path} list"}.union(*(fields(inner, path + "[]") for inner in value))
    return {f"{path} {'number' if type(value) in (int, float) else type(value).__name__}"}


def test_only_documented_flags_are_pinned():
    documented = set((ROOT / "docs/commands.md").read_text().replace(",", " ").split())
    assert {word for words in command_lines() for word in words if word.startswith("--")} - documented <= {
        "--json",
        "--device",
    }


def test_every_command_still_takes_its_flags(tool):
    """No device, browser or server is there, so a command either is refused as misuse or fails later."""
    (tool.cwd / "flow").write_text("ui")
    tool.env |= {"TAPSIGHT_BROWSER": "missing", "TAPSIGHT_APPIUM": "missing", "HOME": str(tool.cwd)}
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = str(closed.getsockname()[1])
        lines = [[word.replace("PORT", port) for word in words] for words in command_lines()]
        assert len(lines) > 400
        assert [words for words in lines if tool.call(*words).returncode == 64] == []


def test_answers_keep_their_exit_codes_and_json_fields(tool):
    tool("open", tool.site.url("/lab/sample-app/index.html?live=0"))
    for line, status, code, expected in VISIT:
        done = tool.call("--json", *shlex.split(line))
        answer = json.loads(done.stdout)
        assert (done.returncode, answer["ok"], answer.get("code")) == (status, status == 0, code), line
        assert set(expected) - fields(answer) == set(), line


def test_mcp_tools_keep_their_arguments(tool):
    requests = [{"jsonrpc": "2.0", "id": 1, "method": method} for method in ("initialize", "tools/list")]
    listed = json.loads(tool("mcp", input="".join(json.dumps(request) + "\n" for request in requests)).splitlines()[1])
    schemas = {one["name"]: one["inputSchema"] for one in listed["result"]["tools"]}
    for name, (types, required) in MCP_TOOLS.items():
        assert {argument: schemas[name]["properties"][argument]["type"] for argument in types} == types, name
        assert schemas[name].get("required", []) == required, name


def test_a_flow_that_an_earlier_release_recorded_runs(tool):
    flow = (DATA / "recorded.flow").read_text().replace("http://127.0.0.1:8000", tool.site.url(""))
    (tool.cwd / "recorded.flow").write_text(flow)
    assert "1 of 1 passed" in tool("run", "recorded.flow", "--var", "PASSWORD=hunter2hunter2")
    assert tool.page("byId('account').textContent") == "Signed in as Bo O'Neil"


def test_a_bundle_that_an_earlier_release_wrote_reads_the_same(tool):
    shutil.copytree(DATA / "bundle", tool.cwd / "bundle")
    queries = ["refs", "tree", "containers", "search times", "show", "locators web_edit_profile"]
    answers = [tool("snapshot", *query.split(), "--snapshot", "./bundle") for query in queries]
    assert answers == json.loads((DATA / "bundle-answers.json").read_text())
