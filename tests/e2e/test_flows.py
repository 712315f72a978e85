"""batch, history and run."""

import json
import os
import pty
import signal

import pytest
from lxml import etree

from harness import THOROUGH, ref, until
from pages import ROOT
from webdriver.servers import ask, chrome_capabilities

PROFILE = ROOT / "tests/data/profile-1.flow"
REPLAYS = 20 if THOROUGH else 1


@pytest.fixture
def project(cold, tmp_path):
    cold.cwd = tmp_path
    cold.app = cold.site.url("/lab/sample-app/index.html?live=0")
    cold.write = lambda name, text: (tmp_path / name).write_text(text)
    return cold


def test_a_batch_prints_one_difference(phone):
    phone.show(
        "<input id=a aria-label=A><button onclick='this.textContent += `!`'>Go</button>" + "<p>Filler text</p>" * 9
    )
    said = phone(
        "batch", "fill A 'one two'", "tap --label-contains Go", "tap Go!", "sleep 0.01", "assert #a --value 'one two'"
    )
    assert [line.split(" @")[0] for line in said.splitlines()] == ["ran 5 steps", "ok", "~", "~"]
    assert said.endswith('Button "Go!!"')


def test_a_batch_is_checked_first_and_stops_at_a_failure(phone):
    phone.show("<button onclick='this.textContent = `Done`'>One</button><button>Two</button>")
    for bad in [
        "tpa Two",
        "scroll sideways",
        "tap Two --device web",
        "fill Two",
        "screenshot --region 1",
        "batch x",
        "fill Two --file /dev/stdin",
        "tap Two --pre-delay soon",
    ]:
        assert phone.refusal("usage", "batch", "tap One", bad, status=64)["error"].startswith("step 2: ")
    phone.refusal("usage", "batch", "type a\ntap One", status=64)
    phone.refusal("bad_input", "batch", "tap One", "web upload Two missing.txt", status=65)
    assert phone.clicks == []
    refusal = phone.refusal("not_found", "batch", "--stdin", input="# Try\r\ntap One\r\ntap Three\r\ntap Two\r\n")
    assert (refusal["sent"], refusal["data"]["stepsExecuted"], phone.clicks) == (True, 1, ["One"])
    assert all(text in refusal["error"] for text in ["step 2 of 3", "step 1 ran", '"Done"'])
    phone.refusal("not_found", "batch", "tap Three", "tap Two", "--continue-on-error")
    assert phone.clicks == ["One", "Two"]


@pytest.mark.parametrize("route", ["phone", "android", "simulator"] if THOROUGH else ["phone", "android"])
def test_one_flow_runs_on_every_platform(request, route):
    app = request.getfixturevalue(route)
    link = app.site.url("/lab/sample-app/index.html?live=0") if route == "phone" else "perch://home"
    assert app("run", PROFILE, "--var", f"APP={link}", env={"PASSWORD": "-hunter2"}).endswith("1 of 1 passed")
    account = app.record()["account"] if route == "android" else app.page("byId('account').textContent")
    assert account == "Signed in as Bo O'Neil"


def test_what_was_done_replays_on_fresh_devices(project):
    project("open", "about:blank")
    project("tap", ref(project("open", project.app), '"Like 10"'))
    project.refusal("not_found", "tap", "Nothing")
    project("tap", "Settings")
    project("tap", "#2")
    form = project("tap", "Edit profile")
    project("fill", ref(form, "Display name"), "--", '-${HOME} "it\'s" # \\n')
    project("fill", ref(form, "New password"), "--stdin", input="hunter2hunter2")
    project("fill", ref(form, "New password"), "123")
    project("batch", f"tap {ref(form, 'Save')}", f"wait {ref(form, 'Save')} --gone")
    project("assert", 'Signed in as -${HOME} "it\'s" # \\n')
    assert "saved 11 steps" in project("history", "--save", "saved.flow")
    flow = (project.cwd / "saved.flow").read_text()
    assert flow.startswith("# tapsight flow 1\n# dialogs are marked\nopen ")
    assert not any(text in flow for text in ["@", "#2", "hunter2", " 123", "about:blank", "Nothing"])
    project.refusal("usage", "history", "--save", "saved.flow", status=64)
    assert "saved.flow:9: PASSWORD is not set" in project.refusal("bad_input", "run", "saved.flow", status=65)["error"]
    secrets = {"PASSWORD": "hunter2hunter2", "PASSWORD_2": "123"}
    assert f"{REPLAYS} of {REPLAYS} passed" in project("run", *["saved.flow"] * REPLAYS, "--jobs", "2", env=secrets)
    project("run", "saved.flow", "--report", "out", "--junit", "out/junit.xml", env=secrets)
    assert not any("hunter2" in path.read_text() for path in (project.cwd / "out").iterdir())
    assert [device["deviceId"] for device in project.data("devices")["devices"]] == ["web"]


def test_one_of_many_alike_is_recorded_by_its_row(project):
    def page(*names):
        return "<ul>" + "".join(
            f"<li style='height: 60px'><span>{name}</span> <input type=checkbox onclick=\"done.push('{name}')\">"
            + ("" if name == "Figs" else f"<button onclick=\"done.push('no {name}')\">Delete</button>") for name in names
        ) + "</ul><script>done = []</script>"  # fmt: skip

    lines = project.show(page("Apples", "Pears", "Plums")).splitlines()
    for line in lines[next(n for n, line in enumerate(lines) if "Pears" in line) :][:2]:
        project("tap", line.split()[0])
    steps = project.data("history")["steps"][1:]
    assert steps == ["tap Pears", 'tap "Pears >> Delete"']
    project.show(page("Pears", "Figs"))
    project("batch", *steps, 'tap "Pears >> role=Checkbox"')
    assert project.page("done") == ["Pears", "no Pears", "Pears"]
    assert project.refusal("not_found", "tap", "Figs >> Delete")["sent"] is False


@pytest.mark.parametrize(
    ("text", "cause"),
    [("tap 'open", "2: a ' is not closed"), ("tap @3", "2: a ref means nothing"), ("scroll down --in ref=3", "2: a ref"), ("\n\nwait", "4: wait needs"),
     ("tap ${1}", "2: a variable"), ("# tapsight flow 4", "format 4"), ("tap\u00a0OK", "2: there is a no-break"), ("set A B", "2: set takes"), ("run a.flow", "cannot be a step")],
)  # fmt: skip
def test_a_flow_is_checked_before_its_first_step(project, text, cause):
    project.write("a.flow", f"open {project.app}\n{text}")
    assert cause in project.refusal("bad_input", "run", "a.flow", status=65)["error"]
    assert project.data("daemon", "status")["daemons"] == []


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_a_flow_is_read_as_editors_save_it(project, encoding, ending):
    (project.cwd / "a.flow").write_bytes(PROFILE.read_text().replace("\n", ending).encode(encoding))
    assert "nothing is wrong" in project("run", ".", "--check", "--var", "APP=x", "--var", "PASSWORD=y")


def test_the_reports_show_a_failure_and_keep_a_label_as_text(project):
    label = "<script>document.title = 'ran'</script><img src=x onerror=alert(1)>]]>"
    url = project.site.add(f"<button>{label.replace('<', '&lt;')}</button>")
    project.write("good.flow", f"open {url}")
    project.write("<b>.flow", f'open {url}\ntap "{label}"\nassert Missing\ntap Never')
    terminal, follower = pty.openpty()
    with project.start(
        "run", "good.flow", "<b>.flow", "--report", "out", "--junit", "junit.xml", stderr=follower
    ) as run:
        assert run.wait() == 1
    shown = os.read(terminal, 65536).decode()
    assert "[1/2] <b>.flow:3 assert Missing" in shown
    assert "1 of 2 passed" in shown
    suite = etree.parse(project.cwd / "junit.xml").getroot()
    assert [suite.get(name) for name in ["tests", "failures", "errors"]] == ["2", "1", "0"]
    assert label in suite.find(".//testcase[@name='<b>.flow']/failure").text
    project("open", project.cwd / "out/index.html")
    assert project.page("[document.title, document.scripts.length]") == ["tapsight: 1 of 2 flows passed", 0]
    assert project.page("[...document.querySelectorAll('details[open] li')].map((step) => step.className)") == [
        "passed",
        "passed",
        "failed",
        "skipped",
    ]
    assert project.page("[...document.images].map((image) => image.naturalWidth)") == [402] * 4
    assert label in project.page("document.querySelector('li.failed').textContent")


def test_two_runs_take_turns_and_a_signal_ends_one(project):
    project.show("<button>First</button><button>Second</button><button>Never</button>")
    project.write("first.flow", "tap First\nlong-press Never --duration 50s\ntap Never")
    project.write("second.flow", "tap Second")
    first = project.start("run", "first.flow", "--junit", "first.xml")
    until(lambda: len(project.touches) == 3)
    second = project.start("run", "second.flow")
    assert "waiting for another run" in second.stdout.readline()
    first.send_signal(signal.SIGINT)
    assert (first.wait(30), second.wait(30), project.clicks) == (69, 0, ["First", "Second"])
    assert 'type="cancelled"' in (project.cwd / "first.xml").read_text()


def test_a_lost_device_leaves_its_flows_to_the_others(project):
    project.write("a.flow", f"open {project.app}\nsleep 0.2\nassert Home")
    done = project.refusal(
        "no_device", "run", *["a.flow"] * 3, "--device", "web", "--device", "webdriver:gone", status=69
    )["data"]
    assert sorted((flow["device"], flow["ok"]) for flow in done["flows"]) == [
        ("web", True),
        ("web", True),
        ("webdriver:gone", False),
    ]


def test_eight_flows_outlive_one_of_a_grids_two_nodes(project, browser, grid):
    project.write("caps.json", json.dumps(chrome_capabilities(browser)))
    for n in range(8):
        project.write(f"{n}.flow", f"open {project.app}\ntap Settings\nassert 'Signed in as Robin'")
    run = project.start("run", ".", "--grid", grid.url, "--caps", "caps.json", "--json")
    assert run.stderr.readline().startswith("ok ")
    until(lambda: ask(f"{grid.nodes[0].url}/status")["node"]["slots"][0]["session"], 60)
    grid.nodes[0].stop()
    flows = json.loads(run.communicate(timeout=240)[0])["data"]["flows"]
    print([(flow["seconds"], flow.get("error")) for flow in flows])
    assert len(flows) == 8
    assert sum(not flow["ok"] for flow in flows) <= 1
    assert [device["deviceId"] for device in project.data("devices")["devices"]] == ["web"]


@pytest.mark.parametrize(
    "row",
    ["<div><span>{0}</span>{1}</div>", "<div style='line-height: 2'><span>{0}</span>{1}</div>", "<div><h3>{0}</h3><p>{1}</div>", "<div>{1}<span style='position: absolute; left: 99px'>{0}</span>&nbsp;</div>",
     "<span style='display: inline-block; width: 300px'>{0}</span>{1}<br>"],
)  # fmt: skip
def test_a_row_without_the_control_never_borrows_its_neighbours(phone, row):
    people = [("Ann", ""), ("Bob", "<button id=bob>Delete</button>"), ("Cy", "")]
    phone.show("<section>" + "".join(row.format(*person) for person in people) + "</section>")
    for name in ["Ann", "Cy"]:
        phone.refusal("not_found", "tap", f"{name} >> Delete")
    phone("tap", "Bob >> Delete")
    assert phone.clicks == ["bob"]


def test_a_label_may_have_the_signs_of_a_pair(phone):
    phone.show("<button id=a>Next >> Page</button><button id=b>Total >> 1,200</button>")
    phone("batch", "tap 'text=Next >> Page'", "tap 'Total >> 1,200'")
    phone.refusal("not_found", "tap", "Next >> Page", "--element-type", "Link")
    assert phone.clicks == ["a", "b"]


def test_no_password_reaches_a_history_or_a_report(project):
    page = "<input aria-label=User><input type=password aria-label=Word><input type=password aria-label=Locked onfocus='this.blur()'>"
    url = project.site.add(page)
    project("open", url.replace("//", "//bo:secret-1@"))
    project("fill", "User", "a secret-2!")
    project("fill", "Word", "secret-2")
    project("type", "--blind", "secret-3")
    project.refusal("no_focus", "fill", "Locked", "secret-4")
    flow = project("history")
    assert "secret-" not in flow
    assert 'fill User "a ${PASSWORD}!"\nfill Word ${PASSWORD}\n' in flow
    project.write("a.flow", f"open {url}\nfill User Bo\nfill Word secret-5\nfill Locked secret-6\nfill Word secret-7")
    done = project.call("run", "a.flow", "--report", ".", "--junit", "a.xml")
    said = done.stdout + done.stderr + (project.cwd / "index.html").read_text() + (project.cwd / "a.xml").read_text()
    assert ("secret-" in said, "fill User Bo" in said) == (False, True)
    project.write("b.flow", "assert User\nassert Nothing")
    assert project.refusal("assertion_failed", "run", "b.flow")["sent"] is False
