"""The viewer's page, in a second browser, and the guards of its server."""

import http.client
import json
import re
from contextlib import contextmanager
from functools import partial
from itertools import combinations
from urllib.parse import urlsplit

import psutil
import pytest

from harness import Phone, until

LABEL = "<script>document.title = 'ran'</script><img src=x onerror=alert(1)>"


@contextmanager
def viewer(device, *words):
    with device.start("viewer", "--no-open", *words) as server:
        try:
            yield server.stdout.readline().strip(), server
        finally:
            server.terminate()
        assert server.wait(30) == 0


def lines(browser):
    return browser.page(
        "[...document.querySelectorAll('#outline li span:first-child')].map((line) => line.textContent)"
    )


def text_of(browser, element):
    return browser.page(f"document.getElementById('{element}').innerText")


def press(browser, button, line=""):
    """Clicks the first button with this text whose name has the line in it, once there is one."""
    script = """(() => {{
      const button = [...document.querySelectorAll("button")].find(
        ({{ textContent, ariaLabel }}) => textContent == {} && (ariaLabel ?? "").includes({}));
      button?.click();
      return Boolean(button);
    }})()"""
    until(lambda: browser.page(script.format(json.dumps(button), json.dumps(line))))


def search(browser, text):
    browser.page(f"search.value = {json.dumps(text)}; search.oninput()")


def send_keys(browser, *keys):
    for key in keys:
        event = f"new KeyboardEvent('keydown', {{key: {json.dumps(key)}}})"
        browser.page(f"document.getElementById('screen').dispatchEvent({event})")


def saved_flow(browser):
    press(browser, "Save what I did as a flow")
    [flow] = until(lambda: list(browser.home.parent.glob("viewer.flow")))
    until(flow.read_text)
    return flow


def steps_of(flow):
    return [line for line in flow.read_text().splitlines() if not line.startswith("#")]


@contextmanager
def viewer_page(device, browser):
    """Shows a viewer of the device in a browser that is as wide as a desk's."""
    with viewer(device) as (url, _):
        browser("conditions", "size=1400x900", "--quiet", "--no-wait")
        browser("open", url, "--no-wait", "--downloads", browser.home.parent)
        until(lambda: browser.page("picture.naturalWidth"))
        yield browser


@pytest.fixture
def second(tmp_path, browser, site):
    """A built-in browser beside the device under test."""
    (tmp_path / "second").mkdir()
    own = Phone(tmp_path / "second/home", browser, site)
    own("open", "about:blank", "--quiet", "--no-wait")
    yield own
    own.call("daemon", "stop", "--all")


@pytest.fixture
def watching(phone, second):
    """The page of a viewer of `phone`."""
    phone.show(f"""<button id=odd>{LABEL.replace("<", "&lt;")}</button><canvas width=300 height=100></canvas>
        <input type=range id=level aria-label=Level style='width: 380px; margin: 10px'><input id=note aria-label=Note>
        <button id=save onclick='this.textContent = "Saved"'>Save</button><button></button><button></button>
        <div style='height: 3000px'></div>""")
    with viewer_page(phone, second):
        yield second


def place(browser, phone, element, share=0.5):
    """Where the viewer draws a part of an element."""
    box = phone.page(f"{element}.getBoundingClientRect().toJSON()")
    screen = browser.page("picture.getBoundingClientRect().toJSON()")
    scale = screen["width"] / 402
    return round(screen["x"] + (box["x"] + box["width"] * share) * scale), round(
        screen["y"] + (box["y"] + box["height"] / 2) * scale
    )


def mouse(browser, kind, at, **more):
    browser.devtools("Input.dispatchMouseEvent", type=kind, x=at[0], y=at[1], **more)


def touch(browser, *words):
    browser(words[0], *(",".join(map(str, point)) for point in words[1:]), "--no-wait", "--quiet")


def test_a_person_works_the_device_and_saves_a_flow(phone, watching):
    assert any(LABEL in line for line in lines(watching))
    assert watching.page("[document.title, document.images.length, boxes.querySelectorAll('.opaque').length]") == [
        "tapsight viewer",
        1,
        1,
    ]
    touch(watching, "tap", place(watching, phone, "level", 0.9))
    until(lambda: int(phone.page("level.value")) > 85)
    touch(watching, "drag", place(watching, phone, "level", 0.9), place(watching, phone, "level", 0.1))
    until(lambda: int(phone.page("level.value")) < 15)
    touch(watching, "tap", place(watching, phone, "note"))
    watching("type", "hi", "--blind", "--no-wait", "--quiet")
    watching("button", "backspace", "--no-wait", "--quiet")
    until(lambda: "button backspace" in watching.page("steps.textContent") and phone.page("note.value") == "h")

    # The boxes are drawn again between the finger's down and its up.
    watching("touch", at := ",".join(map(str, place(watching, phone, "save"))), "--down", "--no-wait", "--quiet")
    watching.page("boxes.replaceChildren()")
    watching("touch", at, "--up", "--no-wait", "--quiet")
    until(lambda: phone.clicks[-1] == "save")
    assert '"Saved"' in phone("diff")

    until(lambda: any("Saved" in line for line in lines(watching)))
    copy = "navigator.clipboard.writeText = async (text) => window.copied = text; [...outline.querySelectorAll('.copy')].at({}).click(); copied"
    assert watching.page(copy.format(0)).startswith("'<script>document.title = '\\''ran")
    assert re.fullmatch(r"\d+,\d+", watching.page(copy.format(-1)))
    watching.page("addEventListener('wheel', (event) => window.turned = event.deltaY)")
    mouse(watching, "mouseWheel", place(watching, phone, "save"), deltaX=0, deltaY=300)
    turned = until(lambda: watching.page("window.turned"))
    until(lambda: abs(phone.page("scrollY") - turned) < 2)
    watching("ui")
    watching("tap", "Save what I did as a flow", "--no-wait", "--quiet")
    [flow] = until(lambda: list(watching.home.parent.glob("viewer.flow")))
    steps = [line.split()[0] for line in steps_of(flow)]
    assert (steps[:5], steps[-2] in ("tap", "long-press"), steps[-1]) == (
        ["open", "tap", "drag", "tap", "type"],
        True,
        "scroll",
    )
    phone("run", flow, "--check")


def test_a_saved_flow_has_the_agents_steps_real_assertions_and_one_password(phone, second):
    phone.show("""<h1 id=title>Account</h1><button>Account</button><label><input type=checkbox>Alerts</label>
        <select aria-label=Plan><option>Free<option>Pro</select><input id=pin type=password aria-label=Pin>
        <button onclick="this.textContent = confirm('Erase it all?') ? 'Erased' : 'Kept'">Erase</button>
        <p style='margin-top: 2000px'>The small print</p>""")
    phone("tap", "Alerts")
    with viewer_page(phone, second) as page:
        assert page.page("home.hidden")
        press(page, "Assert", "Heading")
        press(page, "Assert", "Alerts")
        press(page, "Choose", "Plan")
        press(page, "Pro")
        press(page, "Tap", "Pin")
        until(lambda: page.page("text.type") == "password")
        for key, count in [("a", 1), ("b", 2), ("Backspace", 1)]:
            send_keys(page, key)
            until(lambda: text_of(page, "latest").count("•") == count)  # noqa: B023
        send_keys(page, *"-secret")
        press(page, "Tap", "Erase")
        until(lambda: "Erase it all?" in text_of(page, "boxes"))
        box = page.page(
            "[...boxes.children].find((box) => box.innerText.includes('OK')).getBoundingClientRect().toJSON()"
        )
        touch(page, "tap", (round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)))
        press(page, "Assert", "Erased")
        until(lambda: "assert Erased" in text_of(page, "steps"))
        assert phone.page("pin.value") == "a-secret"
        search(page, "small print")
        assert lines(page) == ['"The small print" offscreen']
        phone("open", "about:blank")
        flow = saved_flow(page)
    assert steps_of(flow)[1:] == [
        "tap Alerts",
        "assert id=title --value Account",
        "assert Alerts --state checked",
        "select Plan Pro",
        "tap Pin",
        "type ${PASSWORD}",
        "tap Erase",
        "tap OK  # in dialog",
        "assert Erased",
    ]
    phone("run", flow, "--var", "PASSWORD=a-secret")


def test_no_text_fault_or_refusal_goes_unseen(phone, watching, tmp_path):
    text = partial(text_of, watching)
    phone("tap", "Note")
    with phone.start("web", "eval", "new Promise((done) => window.release = done)") as busy:
        until(lambda: "web eval" in text("busy"))
        send_keys(watching, *"one ")
        until(lambda: "Your text is in the box" in text("notices"))
        phone.page("release()")
        busy.wait(30)
    send_keys(watching, *"two")
    until(lambda: watching.page("text.value") == "one two")
    press(watching, "Type")
    until(lambda: phone.page("note.value") == "one two")
    assert "nothing was sent" in text("notices")

    (flow := tmp_path / "a.flow").write_text("assert Save")
    phone("run", flow, "--report", tmp_path / "report")
    phone.refusal("usage", "fill", "Note", "hunter2", "--nonsense", status=64)
    hint = phone.refusal("usage", "scroll", "sideways", status=64)["hint"]
    until(lambda: re.search(r"^scroll sideways\n.* failed", text("steps")))
    assert f"hint: {hint}" in text("steps")
    assert re.findall("fill …|hunter2|screenshot", text("steps")) == ["fill …"]
    for size in ["960x700", "600x700"]:
        watching("conditions", f"size={size}", "--quiet", "--no-wait")
        assert watching.page("document.querySelector('#steps .failed').getBoundingClientRect().bottom < innerHeight")

    phone.page(
        """document.head.innerHTML += `<style>@media (prefers-color-scheme: dark) { #save { color: #eee; background: #fff } }</style>`"""
    )
    press(watching, "Check this screen")
    until(lambda: "no-name" in text("faults"))
    assert "contrast" not in text("faults")
    try:
        phone("conditions", "appearance=dark", "--quiet")
        until(lambda: "contrast" in text("faults"))
    finally:
        phone("conditions", "--reset", "--quiet")


def test_a_page_says_that_its_viewer_was_restarted(phone, second):
    phone.show("<p>Here</p>")
    with viewer_page(phone, second) as page:
        port = page.page("location.port")
    with viewer(phone, "--port", port):
        until(lambda: "open the address that it printed" in text_of(page, "status"))


@pytest.mark.parametrize("device", ["android", "simulator"])
def test_a_person_records_a_flow_on_a_native_app(request, device, second):
    phone = request.getfixturevalue(device)
    phone.sample()
    phone("tap", "Settings")
    with viewer_page(phone, second) as page:
        assert not page.page("home.hidden")
        press(page, "Tap", "Show times as dates")
        until(lambda: any(re.search("Show times as dates.* on", line) for line in lines(page)))
        press(page, "Assert", "Show times as dates")
        press(page, "Tap", "Show times as dates")
        press(page, "Check this screen")
        until(lambda: " at " in text_of(page, "checked"))
        flow = saved_flow(page)
    assert [step.split()[0] for step in steps_of(flow)[1:]] == ["tap", "tap", "assert", "tap"]
    assert "--state on" in flow.read_text()
    phone("run", flow)


def test_it_follows_the_agent_and_never_waits_for_it(phone, watching):
    text = partial(text_of, watching)

    phone.refusal("not_found", "tap", "Nothing")
    until(lambda: re.search(r"tap Nothing\n.* · agent · failed, \d+ ms\n+nothing", text("steps")))
    with phone.start("wait", "Saved") as waiting:
        until(lambda: "The agent is running: wait Saved" in text("busy"))
        touch(watching, "tap", place(watching, phone, "save"))
        assert waiting.wait(30) == 0
    with phone.start("web", "eval", "new Promise((done) => window.release = done)") as busy:
        until(lambda: "web eval" in text("busy"))
        touch(watching, "tap", place(watching, phone, "odd"))
        until(lambda: "nothing was sent" in text("status"))
        phone.page("release(); setTimeout(() => { save.textContent = 'Later'; throw new Error('late') })")
        busy.wait(30)
    send = (
        "fetch('/api/{}' + location.search, {{method: 'POST', body: JSON.stringify({})}}).then((reply) => reply.json())"
    )
    assert watching.page(send.format("act", "{verb: 'type', options: ['--file=/etc/hostname']}"))["code"] == "usage"
    assert watching.page(send.format("tap", "{target: 'id=odd'}"))["ok"]
    assert phone.clicks == ["save", "odd"]

    watching("select", "Appearance", "dark", "--no-wait", "--quiet")
    until(lambda: phone.page("matchMedia('(prefers-color-scheme: dark)').matches"))
    watching("ui")
    watching("tap", "Reset", "--no-wait", "--quiet")
    until(lambda: watching.page("document.querySelector('[name=appearance]').value") == "light")
    watching("tap", "Check this screen", "--no-wait", "--quiet")
    until(lambda: "no-name" in text("faults"))
    assert phone.data("conditions")["toReset"] == []
    phone("open", "about:blank", "--device", "web:second")
    until(lambda: "web:second" in watching.page("device.textContent"))
    phone("daemon", "stop", "--device", "web:second")
    assert not re.search("cancelled|stopped", text("status"))


def test_check_finds_nothing_on_it(cold):
    cold("open", cold.site.url("/lab/sample-app/index.html?live=0"), "--device", "web:app")
    cold.refusal("not_found", "tap", "Nothing")
    cold.env["TAPSIGHT_DEVICE"] = "web"
    with viewer(cold, "--device", "web:app") as (url, _):
        cold("open", url, "--no-wait")
        until(lambda: cold.page("picture.naturalWidth && conditions.children.length"))
        for pairs in ["size=600x1600 appearance=dark", "size=1400x900 appearance=light"]:
            cold("conditions", *pairs.split(), "--quiet")
            assert cold("check").startswith("no faults")
            panes = cold.page(
                "[...document.querySelectorAll('section')].map((pane) => pane.getBoundingClientRect().toJSON())"
            )
            assert all(a["right"] <= b["left"] or a["bottom"] <= b["top"] for a, b in combinations(panes, 2))


def test_it_marks_what_hit_tests_found(simulator, phone):
    with viewer(simulator) as (url, _):
        phone("open", url, "--no-wait")
        until(lambda: phone.page("document.querySelectorAll('#boxes .recovered').length") == 3)
        phone("open", "about:blank")


def test_a_dump_is_shown_only_to_its_own_page_with_the_token(cold, phone, tmp_path):
    (dump := tmp_path / "dump.xml").write_text(
        f"""<hierarchy><node class="FrameLayout" bounds="[0,0][400,800]">
        <node class="Button" text="&lt;b&gt;OK" clickable="true" bounds="[0,0][99,99]"/>
        <node class="TextView" text="Wi\u2011Fi {"goes on " * 20}to the end" bounds="[0,200][400,400]"/></node></hierarchy>"""
    )
    with viewer(cold, dump) as (url, server):
        address = urlsplit(url)

        def fetch(path, method="GET", **headers):
            link = http.client.HTTPConnection(address.netloc, timeout=30)
            link.request(method, path, headers=headers)
            return link.getresponse()

        assert [link.laddr.ip for link in psutil.Process(server.pid).net_connections()] == ["127.0.0.1"]
        for path in ["/", "/api/snapshot", "/api/devices?token=", f"/?{address.query}0", "/?&=&"]:
            assert fetch(path).status == 401
        assert fetch("/api/tap", "POST").status == 401
        own = f"/api/snapshot?{address.query}"
        for headers in [
            {"Host": f"rebound.example:{address.port}"},
            {"Origin": "http://other.example"},
            {"Origin": "null"},
        ]:
            assert fetch(own, **headers).status == 403
        assert fetch(own, Origin=f"http://{address.netloc}").status == 200
        for route in ["tap", "act"]:
            assert json.load(fetch(f"/api/{route}?{address.query}", "POST"))["code"] == "unsupported"
        phone("open", url)
        assert until(lambda: lines(phone))[0] == '@1 Button "<b>OK"'
        assert "dump.xml" in phone("ui")
        for text, count in [
            ("Cancel", "No matches"),
            ("wi-fi", "1 match"),
            ("the end", "1 match"),
            ("button", "1 match"),
        ]:
            search(phone, text)
            assert (text_of(phone, "matches"), len(lines(phone))) == (count, int(count == "1 match"))
    cold.refusal("bad_input", "viewer", tmp_path / "missing.xml", status=65)
