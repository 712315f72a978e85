"""What commit 2030b5a released keeps working: its interface, and the files that it wrote."""

import json
import os
import shutil

import pytest

import released
from pages import ROOT

DATA = ROOT / "tests/data/released"


@pytest.fixture
def tool(cold, tmp_path):
    (folder := tmp_path / "work").mkdir()
    (folder / "dump").write_text(released.DUMP)
    cold.cwd = folder
    return cold


def pinned(name, describe):
    """What the release had. With PIN=1, the build under test becomes the release."""
    path = DATA / f"{name}.json"
    if os.environ.get("PIN"):
        path.write_text("[\n" + ",\n".join(json.dumps(one, default=sorted) for one in describe()) + "\n]\n")
    return json.loads(path.read_text())


def test_every_command_still_takes_its_flags(tool):
    lines = pinned("flags", lambda: released.accepted(tool, list(released.flag_lines(tool))))
    assert len(lines) > 800
    assert set(lines) - set(released.accepted(tool, lines)) == set()


def test_answers_keep_their_exit_codes_and_json_fields(tool, whole_browser):
    tool.env["TAPSIGHT_BROWSER"] = str(whole_browser)  # Its request for a favicon gives `logs` a line.
    now = released.outcomes(tool)
    for old, new in zip(pinned("answers", lambda: now), now, strict=True):
        assert old | {"fields": set(old["fields"]) - new["fields"]} == new | {"fields": set()}


def test_mcp_tools_keep_their_schemas(tool):
    now = released.mcp_schemas(tool)
    old = set(pinned("mcp", lambda: sorted(now)))
    assert old - now == set()
    assert [
        fact
        for fact in now - old
        if ".required " in fact and any(one.startswith(fact.split(".")[0] + ".") for one in old)
    ] == []


def test_a_flow_that_it_recorded_runs(tool):
    flow = (DATA / "recorded.flow").read_text().replace("http://127.0.0.1:8000", tool.site.url(""))
    (tool.cwd / "recorded.flow").write_text(flow)
    assert "1 of 1 passed" in tool("run", "recorded.flow", "--var", "PASSWORD=hunter2hunter2")
    assert tool.page("byId('account').textContent") == "Signed in as Bo O'Neil"


def test_a_bundle_that_it_wrote_reads_the_same(tool):
    shutil.copytree(DATA / "bundle", tool.cwd / "bundle")
    queries = ["refs", "tree", "containers", "search times", "show", "locators web_edit_profile"]
    now = [tool("snapshot", *query.split(), "--snapshot", "./bundle") for query in queries]
    assert now == pinned("bundle-answers", lambda: now)
