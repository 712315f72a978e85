"""Snapshot bundles, read by PyYAML and lxml, and their named refs on live screens."""

import json
import random
import re
import shutil
import subprocess
from pathlib import Path
from xml.sax.saxutils import quoteattr

import pytest
import yaml
from lxml import etree

from harness import count_tokens, ref
from pages import ROOT, feed

LABELS = ["It's \"both\"", "a: b", "x #y", "- z", "ends:", "[a]{b}&*!|>%@`", "back\\slash", "two\nlines", "日本語 😀", "No", "\u2028\x85\ufeff!", "long " * 300, "Same", "Same", ""]  # fmt: skip


def android_dump(seed):
    chance = random.Random(seed)

    def node(depth, top):
        kind = chance.choice(
            ["Button", "TextView", "EditText", "Switch"] if depth == 2 else ["LinearLayout", "ListView"]
        )
        inner = "".join(node(depth + 1, top + 60 * n * (4 if depth == 0 else 1)) for n in range(4)) if depth < 2 else ""
        facts = {
            "class": f"android.widget.{kind}", "text": "" if inner else chance.choice(LABELS), "content-desc": chance.choice(["", "", *LABELS[:3]]),
            "resource-id": chance.choice(["", "app:id/item", "app:id/item_2", f"app:id/n{top}"]), "clickable": chance.choice(["true", "false"]),
            "scrollable": str(kind == "ListView").lower(), "bounds": f"[0,{top}][400,{top + [960, 240, 60][depth]}]",
        }  # fmt: skip
        return f"<node {' '.join(f'{name}={quoteattr(value)}' for name, value in facts.items())}>{inner}</node>"

    return f"<hierarchy>{node(0, 0)}</hierarchy>"


def ios_dump(_):
    rows = "".join(
        f'<XCUIElementTypeButton name={quoteattr(label)} label={quoteattr(label)} x="0" y="{50 * n}" width="300" height="50"/>'
        for n, label in enumerate(LABELS)
    )
    return f'<AppiumAUT><XCUIElementTypeApplication label="No" x="0" y="0" width="402" height="874">{rows}</XCUIElementTypeApplication></AppiumAUT>'


def lines_of(tree):
    for item in tree:
        yield from [item] if isinstance(item, str) else [*item, *lines_of(*item.values())]


def bounds_of(element):
    if element.get("bounds"):
        left, top, right, bottom = map(int, re.findall(r"-?\d+", element.get("bounds")))
        return [left, top, max(left, right), max(top, bottom)]
    x, y, width, height = (float(element.get(name)) for name in ["x", "y", "width", "height"])
    return [x, y, x + width, y + height]


def check_bundle(tool, dump):
    """Gives how many XPaths it has tried. They run on the dump itself, if that is XML."""
    files = {
        name: (tool.cwd / path).read_text() for name, path in tool.data("snapshot", "--from", dump)["artifacts"].items()
    }
    refs, index = json.loads(files["refs"])["refs"], json.loads(files["index"])
    assert json.loads(files["meta"])["version"] == 1
    for name in ["compact", "full"]:
        document = yaml.safe_load(files[name])
        lines = list(lines_of(document["tree"]))
        assert isinstance(document["screen"], str)
        assert len(lines) == index["node_count"]
        assert all(
            f"[ref:{node['ref']}]" in line for line, node in zip(lines, index["nodes"], strict=True) if "ref" in node
        )
    assert len(refs) == index["ref_count"]
    text = dump.read_bytes()
    sources = [tool("ui", "--from", dump, "--format", "xml").encode()]
    sources += [text[: text.rindex(b">") + 1]] if text.lstrip().startswith(b"<") else []
    for source in map(etree.fromstring, sources):
        chosen = set()
        for element in refs.values():
            [xpath] = [locator["value"] for locator in element["strategies"] if locator["by"] == "xpath"]
            [found] = source.xpath(xpath)
            assert bounds_of(found) == pytest.approx(element["expected_bounds"], abs=1), xpath
            chosen.add(found)
        assert len(chosen) == len(refs)
    return len(refs)


@pytest.fixture
def tool(cold, tmp_path):
    cold.cwd = tmp_path
    (tmp_path / "dump.xml").write_text(android_dump(1))
    return cold


def test_every_file_parses_and_every_xpath_selects_its_own_node(tool, request):
    for seed, make in enumerate([ios_dump, *[android_dump] * 12]):
        (dump := tool.cwd / "made.xml").write_text(make(seed))
        assert check_bundle(tool, dump) > 5
    if folder := request.config.getoption("--dumps"):
        dumps = [
            path
            for path in Path(folder).resolve().rglob("*")
            if path.is_file() and tool.call("ui", "--from", path).returncode == 0
        ]
        print(f"{sum(check_bundle(tool, dump) for dump in dumps)} XPaths in {len(dumps)} dumps")


def test_what_is_printed_is_small_whatever_the_screen(desk):
    desk.show(feed(2000))
    said = desk("snapshot")
    assert int(re.search(r"(\d+) refs", said)[1]) > 4000
    assert max(count_tokens(said, desk("snapshot", "--max-nodes", "9"))) < 150
    assert count_tokens(desk("--help"))[0] < 600


def test_bundles_are_ignored_pruned_and_written_together(tool):
    subprocess.run(["git", "init", "-q"], cwd=tool.cwd, check=True)
    runs = [tool.start("snapshot", "--from", "dump.xml") for _ in range(24)]
    assert len({run.communicate()[0].splitlines()[0] for run in runs}) == 24
    kept = sorted((tool.cwd / ".tapsight/snapshots").glob("*/"))
    assert {path.name for path in kept} == {f"native-{n}" for n in range(5, 25)}
    assert all(len(list(path.iterdir())) == 5 for path in kept)
    assert b".tapsight" not in subprocess.check_output(["git", "status", "--porcelain"], cwd=tool.cwd)


def test_a_bundle_of_the_first_format_opens(tool):
    stored = shutil.copytree(ROOT / "tests/data/bundle-1", tool.cwd / ".tapsight/snapshots/native-1")
    for path in stored.iterdir():
        path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert tool("snapshot", "refs", "--role", "switch") == 'wifi_switch: switch "Wi-Fi" [off]'
    assert tool("snapshot", "search", "connected") == 'text "Connected" in wifi'
    assert tool("snapshot", "locators", "search_button", "--best") == "Search"
    assert tool("snapshot", "containers", "Display").startswith("settings_list: list [scrollable:vertical] holds 2")
    assert tool("snapshot", "within", "settings_list", "--position", "last") == 'row_display: row "Display"'
    assert yaml.safe_load(tool("snapshot", "show", "native-1"))["screen"] == "com.example.settings"
    assert "wifi_switch" in tool.refusal("not_found", "snapshot", "show", "wifi_swich")["hint"]


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [("meta.json", '{"version": 2}', "format 2"), ("index.json", '{"nodes": [', "index.json"), ("index.json", '{"nodes": [1]}', "index.json"),
     ("index.json", '{"nodes": [{"a": ' + "[" * 99999 + "]" * 99999 + "}]}", "index.json")],
    ids=["newer", "cut", "odd", "deep"],
)  # fmt: skip
def test_a_bundle_that_cannot_be_read_says_why(tool, file, text, cause):
    tool.refusal("bad_input", "snapshot", "refs", status=65)
    (tool.cwd / tool.data("snapshot", "--from", "dump.xml")["path"] / file).write_text(text)
    assert cause in tool.refusal("bad_input", "snapshot", "refs", status=65)["error"]


def test_web_names_and_locators(cold, tmp_path):
    cold.cwd = tmp_path
    cold.show("""<form id=login-form><input type=password aria-label=Search><button data-testid=submit-btn>Go</button></form>
        <a href=#a>It's "so"</a><a href=#b aria-label='a&apos;b"c'>b</a><ul><li><button id=twin>A</button><li><button id=twin>B</button></ul>
        <p style='margin-top: 3000px'><button>保存</button>""")
    cold("fill", "Search", "hunter2hunter2")
    folder = tmp_path / cold.data("snapshot")["path"]
    assert not any("hunter2" in path.read_text() for path in folder.iterdir())
    refs = json.loads((folder / "refs.json").read_text())["refs"]
    assert {
        "web_login_form",
        "web_search",
        "web_submit_btn",
        "web_link_it_s_so",
        "web_twin",
        "web_twin_2",
        "web_btn_保存",
    } <= set(refs)
    for element in refs.values():
        by = {locator["by"]: json.dumps(locator["value"]) for locator in element["strategies"]}
        counts = cold.page(f"""(() => {{ const css = document.querySelectorAll({by["css selector"]}), path = document.evaluate({by["xpath"]}, document, null, 7);
            return [css.length, path.snapshotLength, css[0] == path.snapshotItem(0), Math.round(css[0].getBoundingClientRect().x)] }})()""")
        assert counts == [1, 1, True, element["expected_bounds"][0]]
    cold("tap", "web_btn_保存")
    cold("tap", "xpath=" + refs["web_twin_2"]["strategies"][1]["value"])
    assert cold.clicks[-2:] == ["保存", "twin"]


def test_a_name_never_passes_to_another_element(cold, tmp_path):
    cold.cwd = tmp_path
    cold.show("""<ul id=rows></ul><button id=go>Keep</button><script>let gone = [];
        const draw = (...names) => rows.innerHTML = names.map((name) => `<li><span>${name}</span> <button onclick="gone.push('${name}')">Delete</button>`).join("");
        draw("Apples", "Pears", "Plums")</script>""")
    cold("snapshot")
    cold.page("draw('Kiwis', 'Apples', 'Plums'); go.outerHTML = '<a href=#x id=go>Erase all</a>'")
    for _ in range(2):
        for name in ["web_btn_delete_2", "ref=web_go", "[ref:web_go]", "web-1:web_go"]:
            assert cold.refusal("stale_ref", "tap", name)["sent"] is False
        cold("tap", "web_btn_delete")
        cold("snapshot")
    cold("tap", "ref:web_btn_delete_4")
    assert cold.page("gone") == ["Apples", "Apples", "Kiwis"]
    cold.page("document.body.insertAdjacentHTML('beforeend', '<button>Undo</button><button>web_go_2</button>')")
    cold("tap", "web_btn_undo")
    cold.refusal("ambiguous", "tap", "web_go_2")
    cold.refusal("not_found", "tap", "web_btn_undo", "--element-type", "Link")
    cold.show("<button>Undo</button>")
    cold.refusal("not_found", "tap", "ref=web_nothing")
    cold.refusal("stale_ref", "tap", "web_btn_undo")


@pytest.mark.parametrize("route", ["android", "simulator"])
def test_native_names_and_xpaths_are_targets(request, route, tmp_path):
    app = request.getfixturevalue(route)
    app.cwd = tmp_path
    like = ref(app.sample(), '"Like 10"')
    app("snapshot")
    name = app.data("snapshot", "locators", like)["ref"]
    [xpath] = [one["value"] for one in app.data("snapshot", "locators", name)["strategies"] if one["by"] == "xpath"]
    assert app("describe", f"xpath={xpath}").startswith(like + " ")
    assert app("tap", name) == f'~ {like} Button "Liked 11"'
    app("tap", "Settings")
    app.refusal("stale_ref", "tap", name)
