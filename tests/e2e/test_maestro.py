"""Maestro's flows, and the blocks of our own."""

import json
import signal
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from harness import RECORDER, THOROUGH, ref, until
from ios.simulator import PERCH
from pages import ROOT

PROFILE = ROOT / "tests/data/maestro/profile.yaml"


def write_flow(desk, page, commands, header=""):
    (desk.cwd / "a.yaml").write_text(f"url: {desk.site.add(RECORDER + page)}\n{header}\n---\n- launchApp\n{commands}")


@pytest.mark.parametrize("route", ["phone", "android", "simulator"])
def test_one_flow_passes_on_every_platform_and_fails_at_the_right_line(request, route, tmp_path):
    app = request.getfixturevalue(route)
    target = f"APP={app.site.url('/lab/sample-app/index.html?live=0') if route == 'phone' else PERCH}"
    app("run", PROFILE, "--var", target, "--junit", tmp_path / "a.xml")
    account = app.record()["account"] if route == "android" else app.page("byId('account').textContent")
    assert account == "Signed in as Bo O'Neil"
    platform = {"phone": "web", "simulator": "ios"}.get(route, route)
    assert f"on {platform}" in (tmp_path / "a.xml").read_text()
    if route != "phone":
        passed = app.record()["switches"]["seed"] if route == "android" else app.sim.settings["arguments"]
        assert passed == {"android": "7", "ios": "-seed 7"}[platform]

    # To the flow, an app that does not save the name is one that shows another than was expected.
    if route == "phone" or THOROUGH:
        words = ["--var", target, "--var", "EXPECTED=Bo O'Nil", "--var", "WAIT=200", "--junit", tmp_path / "a.xml"]
        [flow] = app.refusal("not_found", "run", PROFILE, *words)["data"]["flows"]
        assert (flow["lineIn"], flow["line"]) == (str(PROFILE.parent / "shared/rename.yaml"), 11)
        assert 'the nearest: "Signed in as Bo O\'Neil"' in flow["error"]
        assert f"on {platform}" in (tmp_path / "a.xml").read_text()


def test_selectors_choose_as_maestro_does(desk):
    page = """<h2>Add</h2><div data-testid=row-1><b>Tea</b> <button id=tea>Add</button></div>
      <div data-testid=row-2><b>Rice</b> <button id=rice>Add</button><button id=off disabled>Add</button></div>
      <p>Total: <b id=sum>$5 (net)</b></p><button id=price>Add all</button><button aria-label='Key A' id=key>A</button>
      <div style='height: 2000px'></div><button id=end>The end</button>"""
    selectors = {
        "add": "Add",
        "{text: Add, below: Tea, enabled: true, index: -1}": "rice",
        "{text: Add, childOf: {id: row-2}}": "rice",
        "{text: Add, rightOf: Rice, above: 'Total.*', index: 0}": "tea",
        "{id: 'row-.', containsDescendants: [Rice], point: '1%,50%'}": "Rice",
        "{css: '#price'}": "price",
        "{id: Key A, repeat: 2}": "key key",
        "'$5 (net)'": "sum",
    }
    commands = "".join(f"- tapOn: {selector}\n" for selector in selectors)
    rest = "- assertNotVisible: Add al\n- assertNotVisible: The end\n- scrollUntilVisible: {element: The end}\n- tapOn: The end"
    write_flow(desk, page, commands + rest)
    desk("run", "a.yaml")
    assert desk.clicks == [*" ".join(selectors.values()).split(), "end"]


def test_a_page_has_maestros_ids_options_and_launch_arguments(desk):
    page = """<input name=email placeholder=Mail><button id=node-7 flt-semantics-identifier=save title=Keep>Save</button>
      <select id=land><option>France<option>Japan</select><input type=date id=born aria-label=Born>"""
    commands = """- launchApp: {arguments: {seed: 7}}
- tapOn: {id: email}
- inputText: ann
- assertNotVisible: Mail
- tapOn: {id: save, text: Save}
- assertVisible: {id: Keep}
- tapOn: France
- tapOn: Japan
- assertNotVisible: France
- tapOn: Born
- inputText: '02111990'"""
    write_flow(desk, page, commands)
    desk("run", "a.yaml")
    values = desk.page("[document.querySelector('input').value, land.value, born.value, seed]")
    assert values == ["ann", "Japan", "1990-02-11", "7"]


def test_a_site_gets_a_permission_from_a_flow_and_a_request_for_one_is_reported(desk):
    ask = "Notification.requestPermission().then((answer) => (out.textContent = answer))"
    page = f'<button onclick="{ask}">Ask</button><p id=out>'
    desk.show(page)
    origin = desk.page("location.origin")
    assert f"tapsight app grant {origin} notifications" in desk("tap", "Ask")
    write_flow(desk, page, "- launchApp: {permissions: {all: allow}}\n- tapOn: Ask\n- assertVisible: granted")
    desk("run", "a.yaml")
    desk("app", "reset-permissions", origin)
    assert desk.page("navigator.permissions.query({name: 'notifications'}).then((found) => found.state)") != "granted"


def test_android_takes_keys_media_links_and_a_kill(android, tmp_path):
    (tmp_path / "a b.png").write_bytes(b"picture")
    (tmp_path / "a.yaml").write_text(f"""appId: {PERCH}
---
- addMedia: [a b.png]
- openLink: {{link: 'perch://faults', autoVerify: true}}""")
    android("run", tmp_path / "a.yaml")
    android("tap", ref(android("ui"), "TextField"))
    (tmp_path / "a.yaml").write_text(f"appId: {PERCH}\n---\n- tapOn: Done\n- killApp")
    android("run", tmp_path / "a.yaml")
    record = android.record()
    assert "key Done" in record["touches"]
    assert (record["switches"]["handler"], record["switches"]["killed"]) == (PERCH, PERCH)
    assert record["switches"]["broadcast"].endswith("/sdcard/Pictures/a%20b.png")
    assert android.device.adb("shell", "cat '/sdcard/Pictures/a b.png'").stdout == b"picture"


def test_ios_takes_keys_and_media(simulator, tmp_path):
    simulator.show("<p>Here")
    simulator.page("showKeyboard(), keyboard.onclick = (event) => (window.key = event.target.textContent)")
    (tmp_path / "a.png").write_bytes(b"picture")
    (tmp_path / "a.yaml").write_text(f"appId: {PERCH}\n---\n- addMedia: [a.png]\n- tapOn: Q")
    simulator("run", tmp_path / "a.yaml")
    assert (simulator.page("key"), simulator.sim.settings["media"]) == ("Q", str(tmp_path / "a.png"))


def test_scripts_loops_and_hooks(desk):
    class Api(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.dumps(
                {"said": self.rfile.read(int(self.headers["Content-Length"])).decode(), "key": self.headers["X-Key"]}
            )
            self.wfile.write(f"HTTP/1.0 201 Made\r\n\r\n{body}".encode())

    (desk.cwd / "ask.js").write_text("""const shout = (text) => `${text}!`;
      function ask() { return http.post(API, {headers: {"X-Key": KEY}, body: shout(maestro.copiedText)}) }
      const reply = ask();
      output.reply = {...json(reply.body), status: reply.status, unset: NOTHING ?? "unset"};""")
    commands = """- repeat: {times: "${1 + 1}", commands: [tapOn: More]}
- repeat: {while: {true: "${output.n < 2}"}, commands: [evalScript: "${output.n++}", tapOn: More]}
- retry: {maxRetries: 3, commands: [tapOn: More, extendedWaitUntil: {visible: "6", timeout: 0}]}
- extendedWaitUntil: {visible: Never, timeout: 0, optional: true}
- copyTextFrom: {id: count}
- runScript: {file: ask.js, env: {KEY: k}}
- tapOn: Note
- inputText: ${Object.values(output.reply).join()} ${KEY} \\${x} ${MAESTRO_FILENAME}
- setDarkMode: enabled
- assertDarkMode
- takeScreenshot: shots/end
- assertScreenshot: shots/end
- assertTrue: ${output.missing.part}
- tapOn: More"""
    page = "<button onclick='count.textContent++'>More</button><p id=count>0</p><input id=note placeholder=Note>"
    write_flow(desk, page, commands, "onFlowStart:\n  - evalScript: ${output.n = 0}")
    with HTTPServer(("127.0.0.1", 0), Api) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        said = desk.call("run", "a.yaml", "--var", f"API=http://127.0.0.1:{server.server_port}/x").stderr
    assert 'a.yaml:18: assertTrue: "${output.missing.part}"\n  the script threw "TypeError' in said
    assert desk.page("[count.textContent, note.value]") == ["6", "6!,k,201,unset undefined ${x} a"]
    assert desk.data("conditions")["toReset"] == []


@pytest.mark.parametrize(
    ("commands", "cause"),
    [("- assertWithAI: It is fine", "a.yaml:4: assertWithAI cannot be run"), ("- tapON: A", "did you mean tapOn?"),
     ("- tapOn:\n  text: A", 'a.yaml:4: "text" is not indented'), ("- tapOn: {txet: A}", "did you mean text?"),
     ("- tapOn: (?!A).*", "a lookaround"), ("- runFlow: b.yaml", "b.yaml:3: a.yaml calls itself"),
     ("- tapOn: {below: {css: b}}", "css cannot be inside"), ("- runFlow: c.yaml", "a.yaml:4: there is no file c.yaml"), ("- pressKey: Any", 'key cannot be "Any"'),
     ("- tapOn:\n\ttext: A", "a.yaml:5: this is not YAML: it is indented with a tab"), ("- inputText: ${faker.name().firstName()}", "faker"),
     ("- " + "[" * 100_000, "nested more than 64 deep"), ("#" * 5_000_000, "the limit of 4 MB"),
     ("- &a0 [x, x]\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "too many values")],
    ids=range(14),
)  # fmt: skip
def test_what_cannot_run_is_refused_before_the_first_step(cold, tmp_path, commands, cause):
    cold.cwd = tmp_path
    (tmp_path / "a.yaml").write_text(f"appId: x\n---\n- launchApp\n{commands}")
    (tmp_path / "b.yaml").write_text("appId: x\n---\n- runFlow: a.yaml")
    (tmp_path / "index.html").write_text("<!doctype html><title>tapsight: 1 of 1 flow passed</title>")
    (tmp_path / "a.xml").write_text('<?xml version="1.0"?><testsuites name="tapsight" tests="1" errors="0"/>')
    done = cold.call("run", "a.yaml", "--report", ".", "--junit", "a.xml")
    assert (done.returncode, cause in done.stderr) == (65, True), done.stderr
    assert "No flow was run" in (tmp_path / "index.html").read_text()
    assert 'errors="1"' in (tmp_path / "a.xml").read_text()
    assert cold.data("daemon", "status")["daemons"] == []


def test_a_password_is_hidden_and_still_matches(cold, tmp_path):
    cold.cwd = tmp_path
    commands = """- evalScript: ${output.read = () => "unused-secret" && WHERE}
- tapOn: {id: swordfish-input}
- inputText: ${PW || "swordfish"}
- runFlow: {env: {WHERE: inner}, commands: [assertTrue: "${output.read() == 'inner'}"]}
- tapOn: {id: swordfish-input}
- extendedWaitUntil: {notVisible: Wrong swordfish, timeout: 0}
- inputText: ${PW || "unreached-secret"}"""
    write_flow(cold, "<input type=password id=swordfish-input aria-label=Word><p>Wrong swordfish", commands)
    done = cold.call("run", "a.yaml", "--report", ".", "--junit", "a.xml")
    assert "a.yaml:10: extendedWaitUntil" in done.stderr
    said = done.stderr + (tmp_path / "index.html").read_text() + (tmp_path / "a.xml").read_text()
    assert ("swordfish" in said, "-secret" in said) == (False, False)


def test_an_interrupted_run_passes_no_later_flow(desk):
    write_flow(desk, "<p>Here", "- assertVisible: Never")
    (desk.cwd / "b.yaml").write_text("appId: x\n---\n- runFlow: a.yaml")
    with desk.start("--json", "run", "a.yaml", "b.yaml") as run:
        until(lambda: "Here" in desk.call("ui").stdout)
        run.send_signal(signal.SIGINT)
        assert json.load(run.stdout)["data"]["passed"] == 0


def test_a_folder_is_chosen_from_as_maestro_does(cold, tmp_path):
    cold.cwd = tmp_path
    for name, tags in {"a": "smoke", "b": "slow", "deep/c": "smoke", "deep/skip/d": "smoke"}.items():
        (file := tmp_path / f"flows/{name}.yaml").parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(f"appId: x\r\ntags: [{tags}]\r\n---\r\n- evalScript: ${{1}}".encode("utf-16"))
    (tmp_path / "flows/lint.yaml").write_text("rules: none")

    def chosen(*words):
        return [flow["file"][6:-5] for flow in cold.data("run", "flows", "--device", "web", *words)["flows"]]

    assert (chosen(), chosen("--exclude-tags", "slow")) == (["a", "b"], ["a"])
    config = "flows: ['**', '!deep/skip/*']\nincludeTags: smoke\nexecutionOrder: {flowsOrder: [c]}"
    (tmp_path / "flows/config.yaml").write_text(config)
    assert chosen() == ["deep/c", "a"]
    (tmp_path / "own").mkdir()
    (tmp_path / "own/a.flow").write_text("tap A")
    (tmp_path / "own/config.yaml").write_text("{{ not: [YAML")
    cold("run", "own", "--check")


def test_our_own_flows_have_sub_flows_conditions_and_loops(desk):
    page = desk.site.add(
        RECORDER + "<button>A</button><button>B</button><button onclick='n.textContent++'>C</button><p id=n>0"
    )
    (desk.cwd / "parts").mkdir()
    (desk.cwd / "parts/tap.flow").write_text("set WHAT=A\ntap ${WHAT}")
    (desk.cwd / "a.flow").write_text(f"""# tapsight flow 2
        open {page}
        optional tap Never
        if platform web
          if not assert A
            tap C
          else
            include parts/tap.flow
          end
        end
        repeat 2
          include parts/tap.flow WHAT=B
        end
        retry 5
          tap C
          assert text=2
        end
        web mock /api --status 500
        include parts/tap.flow WHAT=D""")
    assert "parts/tap.flow:2: tap ${WHAT} (in a.flow)" in desk.call("run", "a.flow").stderr
    assert (desk.clicks, desk("web", "mock")) == (list("ABBCC"), "no mocks")
    for text, cause in {
        "if assert A": "1: if has no end",
        "tap A\nend": "2: end belongs to no",
        "if tap A\nend": "if takes",
        "include a.flow": "calls itself",
    }.items():
        (desk.cwd / "a.flow").write_text(text)
        assert cause in desk.refusal("bad_input", "run", "a.flow", status=65)["error"]


def test_a_report_opens_on_the_failure(desk):
    page = desk.site.add("<button style='min-height: 40px'>Save the changes</button>")
    (desk.cwd / "a.flow").write_text(f"open {page}\nrepeat 8\nassert role=Button\nend\nassert 'Save changes'\ntap Next")
    assert "Save the changes" in desk.call("run", "a.flow", "--report", "out").stderr
    outline = desk("open", desk.cwd / "out/index.html")
    for text in [
        "UTC, on web, tapsight 0.",
        "9 steps passed",
        "assert 'Save changes'",
        "Save the changes",
        "The screen after line 5",
    ]:
        assert text in outline
    assert ("role=Button" in outline, desk("check")) == (False, "no faults")
