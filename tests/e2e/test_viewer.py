"""The viewer's page, in a second browser, and the guards of its server."""

import http.client
import json
import re
from contextlib import contextmanager
from itertools import combinations
from urllib.parse import urlsplit

import psutil
import pytest

from harness import until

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


@pytest.fixture
def watching(phone, cold):
    """The page of a viewer of `phone`, in a browser that is as wide as a desk's."""
    phone.show(f"""<button id=odd>{LABEL.replace("<", "&lt;")}</button><canvas width=300 height=100></canvas>
        <input type=range id=level aria-label=Level style='width: 380px; margin: 10px'><input id=note aria-label=Note>
        <button id=save onclick='this.textContent = "Saved"'>Save</button><button></button><button></button>
        <div style='height: 3000px'></div>""")
    with viewer(phone) as (url, _):
        cold("conditions", "size=1400x900", "--quiet")
        cold("open", url, "--no-wait", "--downloads", cold.home.parent)
        until(lambda: cold.page("picture.naturalWidth"))
        yield cold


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
    steps = [line.split()[0] for line in flow.read_text().splitlines()[1:]]
    assert (steps[:5], steps[-2] in ("tap", "long-press"), steps[-1]) == (
        ["open", "tap", "drag", "tap", "type"],
        True,
        "scroll",
    )
    phone("run", flow, "--check")


def test_it_follows_the_agent_and_never_waits_for_it(phone, watching):
    def text(element):
        return watching.page(f"document.getElementById('{element}').innerText")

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
        '<hierarchy><node class="Button" text="&lt;b&gt;OK" clickable="true" bounds="[0,0][99,99]"/></hierarchy>'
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
        assert until(lambda: lines(phone)) == ['@1 Button "<b>OK"']
        assert "dump.xml" in phone("fill", "Search the outline", "Cancel") + phone("ui")
        assert lines(phone) == []
    cold.refusal("bad_input", "viewer", tmp_path / "missing.xml", status=65)
