"""The viewer's page, in a second browser, and the guards of its server."""

import http.client
import json
from contextlib import contextmanager
from urllib.parse import urlsplit

import psutil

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


def test_it_shows_taps_and_copies_and_leaves_the_agents_news(phone, cold):
    phone.show(f"""<button id=odd>{LABEL.replace("<", "&lt;")}</button><canvas width=300 height=300></canvas>
        <button id=save onclick='this.textContent = "Saved"; setTimeout(() => {{ throw new Error("boom") }})'>Save</button>""")
    with viewer(phone) as (url, _):
        cold("open", url, "--no-wait")
        until(lambda: any(LABEL in line for line in lines(cold)))
        assert cold.page(
            "[document.title, document.images.length, document.querySelectorAll('#boxes .opaque').length]"
        ) == ["tapsight viewer", 1, 1]
        until(lambda: cold.page("picture.naturalWidth"))
        cold("tap", "css=#boxes .control:last-child", "--no-wait")
        until(lambda: cold.page("steps.firstChild.textContent") == "tap Save")
        assert phone.clicks == ["save"]
        until(lambda: any("Saved" in line for line in lines(cold)))
        cold.page(
            "navigator.clipboard.writeText = async (text) => window.copied = text; outline.firstChild.querySelector('button').click()"
        )
        assert cold.page("copied").startswith("'<script>document.title = '\\''ran")
        phone.page("setTimeout(() => { save.textContent = 'Later'; throw new Error('late') })")
        until(lambda: any("Later" in line for line in lines(cold)))
    news = phone("diff")
    assert '"Later"' in news
    assert "late" in news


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
        assert json.load(fetch(f"/api/tap?{address.query}", "POST"))["code"] == "unsupported"
        phone("open", url)
        assert until(lambda: lines(phone)) == ['@1 Button "<b>OK"']
    cold.refusal("bad_input", "viewer", tmp_path / "missing.xml", status=65)
