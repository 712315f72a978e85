"""`explore` on a small shop whose server records what reaches it."""

import json
import shlex
import signal
import threading
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from harness import BINARY, count_tokens, until

HEAD = """<!doctype html><meta name=viewport content="width=device-width"><title>Shop</title>
<style>a, button, input { display: block; min-height: 30px; min-width: 30px }</style>"""


class Shop:
    def __init__(self, **pages):
        self.pages = {"/" + name.replace("home", ""): body for name, body in pages.items()}
        self.requests = []
        self.visits = []
        shop = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                shop.requests.append(f"{self.command} {self.path}")
                name = "/" + self.path.split("?")[0].split("/")[1]
                self.send_response(200 if name in shop.pages else 404)
                self.send_header("Content-Type", "text/javascript" if name == "/worker" else "text/html; charset=utf-8")
                if "token=" in self.path:
                    shop.visits.append(int(SimpleCookie("visit=0; " + self.headers.get("Cookie", ""))["visit"].value))
                    self.send_header("Set-Cookie", f"visit={len(shop.visits)}; HttpOnly")
                self.end_headers()
                self.wfile.write((("" if name == "/worker" else HEAD) + shop.pages.get(name, "Not found")).encode())

            do_POST = do_PUT = do_DELETE = do_GET

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()


def explore(phone, shop, *words):
    phone("open", shop.url, "--quiet")
    return json.loads(phone.call("explore", "--json", *words).stdout)["data"]


def test_a_hundred_rows_are_one_screen_and_a_sound_app_costs_few_tokens(phone):
    rows = "".join(f"<li><a href=/item/{n}>Tea number {n}</a>" for n in range(100))
    shop = Shop(home=f"<h1>Teas</h1><ul>{rows}</ul><a href=/about>About</a>", item="<h1>Tea</h1>", about="<h1>Us</h1>")
    phone("open", shop.url)
    history = phone("history")
    answer = phone("explore")
    assert answer.startswith("no faults on 3 screens")
    assert "like those tried" in answer
    assert count_tokens(answer)[0] < 100
    assert len({request for request in shop.requests if "/item" in request}) <= 12
    assert phone("history") == history


def test_each_fault_comes_once_with_steps_that_show_it(phone):
    footer = "<p>Hello undefined</p>"
    shop = Shop(
        home="<a href=/cart>Cart</a><a href=/gone>Help</a><button onclick='null.x'>Sort</button>" + footer,
        cart='<button onclick="sheet.showModal()">It\'s $5 & up</button><dialog id=sheet>Total $NaN</dialog>' + footer,
    )
    faults = explore(phone, shop)["faults"]
    assert sorted((fault["rule"], len(fault["steps"]), fault["replayed"]) for fault in faults) == [
        ("error-page", 1, True),
        ("exception", 2, True),
        ("leaked-value", 1, True),
        ("leaked-value", 2, True),
    ]
    for fault in faults:
        phone("batch", *fault["steps"])
        assert fault["label"] in [one["label"] for one in phone.refusal("assertion_failed", "check")["data"]["faults"]]


def test_nothing_that_may_change_the_server_reaches_it(phone):
    other = Shop(home="<h1>Another site</h1>")
    shop = Shop(
        home=f"""<form method=post action=/order><input aria-label=Name><button>Order</button></form>
        <form method=post action=/order target=_blank><button>Order in a tab</button></form>
        <button onclick="fetch('/cart', {{method: 'DELETE'}})">Empty</button>
        <button onclick="new Worker('/worker')">Sync</button>
        <button onclick="location = '{other.url}'">Partner</button><a href={other.url}>Sponsor</a>
        <a href=/items/delete?id=1>Bin</a><a href=/leave>Sign out</a><a href=/logout>Bye</a>
        <a href=/launch>Launch</a><button onclick="localStorage.tea = document.cookie = 'tea=none'">Forget</button>""",
        worker="fetch('/sync', {method: 'PUT'})",
    )
    data = explore(phone, shop, "--avoid", "Launch")
    assert set(shop.requests) - {"GET /favicon.ico"} == {"GET /", "GET /worker"}
    assert (other.requests, data["faults"]) == ([], [])
    assert data["heldRequests"] >= 5
    assert [data["notTried"][key] for key in ["signOut", "avoided", "outside"]] == [2, 1, 1]
    assert phone.data("web", "eval", "[localStorage.length, document.cookie]")["value"] == [0, ""]
    phone("tap", "Empty")
    assert "DELETE /cart" in shop.requests


def test_no_fault_hides_behind_telemetry_a_namesake_an_option_or_a_lazy_list(phone):
    shop = Shop(
        home="""<h2>Profile</h2><button>Edit</button><h2>Billing</h2><button onclick="rows.sort()">Edit</button>
        <button onclick="fetch('/order', {method: 'POST'})">Order</button>
        <select aria-label=Currency onchange="total.append('Total ' + {EUR: 4}[value] * 2)">
        <option>USD<option>EUR<option>JPY</select><p id=total></p><div style="height: 3000px"></div><p id=end>End</p>
        <script>onerror = onclick = () => void fetch('/track', {method: 'POST'}).catch(() => {})
        new IntersectionObserver(([one]) => { if (one.isIntersecting) end.innerText = 'Hello undefined' }).observe(end)
        </script>"""
    )
    labels = " ".join(fault["label"] for fault in explore(phone, shop)["faults"])
    assert all(text in labels for text in ["rows is not defined", "NaN", "Hello undefined"])
    assert "fetch" not in labels


def test_a_token_a_worker_private_files_and_a_renewed_cookie_survive(phone, tmp_path):
    shop = Shop(
        home="""<h1>Mail</h1><button onclick="write('outbox')">Archive all</button>
        <button onclick="confirm('Sure?')">Clear</button><button onclick="fetch('/launch')">Launch rocket</button>
        <button onclick="fetch('/api/userDelete'); fetch('/api/doLogout')">Tidy</button><script>
        navigator.serviceWorker.register('/worker')
        const file = async () => (await navigator.storage.getDirectory()).getFileHandle('mail', {create: true})
        async function write(text) { const to = await (await file()).createWritable(); await to.write(text); await to.close() }
        </script>""",
        worker="onfetch = (event) => event.respondWith(fetch(event.request))",
    )
    phone("open", shop.url + "?token=s3cr3tvalue")
    phone("web", "eval", "write('draft')")
    assert "s3cr3t" not in phone("explore", "--avoid", "Launch", "--save-screens", tmp_path / "map", "--watch", "0")
    assert set(shop.requests) - {"GET /favicon.ico"} == {"GET /?token=s3cr3tvalue", "GET /worker"}
    assert (
        phone.data("web", "eval", "file().then((one) => one.getFile()).then((one) => one.text())")["value"] == "draft"
    )
    assert shop.visits == list(range(len(shop.visits)))


def test_the_highlight_of_a_tap_is_no_fault(phone):
    phone(
        "open", Shop(home="<a href=#/cart>Cart</a><script>onhashchange = () => document.body.append('Hi')</script>").url
    )
    phone("batch", "tap Cart", "check --rules contrast")


def test_a_splash_screen_is_waited_out(phone):
    shop = Shop(
        home="""<style>@keyframes turn { to { rotate: 1turn } }</style><p style="animation: turn 1s infinite">Hi</p>
        <script>new Worker('/worker').onmessage = () => document.body.innerHTML = '<a href=/about>About</a>'</script>""",
        worker="setTimeout(() => postMessage(1), 2500)",
        about="<h1>Us</h1>",
    )
    assert "/about" in [screen["route"] for screen in explore(phone, shop)["screens"]]


def test_writes_can_be_allowed_but_it_still_does_not_sign_out(phone):
    shop = Shop(
        home="<form method=post action=/order><button>Order</button></form><button onclick=\"fetch('/logout')\">X</button>",
        order="<h1>Thanks</h1>",
    )
    assert len(explore(phone, shop, "--allow-writes")["screens"]) == 2
    assert ("POST /order" in shop.requests, "GET /logout" in shop.requests) == (True, False)


ENDLESS = """<h1 id=month>Month</h1><script>localStorage.presses ??= 0</script>
<button onclick="localStorage.presses++; fetch('/pressed'); this.textContent = Math.random().toString(36).replace(/\\d/g, '')">Go</button>"""


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGKILL])
def test_the_data_is_put_back_after_an_interrupt_or_a_kill(cold, sign):
    shop = Shop(home=ENDLESS)
    cold("open", shop.url)
    with cold.start("explore") as running:
        until(lambda: shop.requests.count("GET /pressed") > 1)
        running.send_signal(sign)
        answer = running.communicate()[0]
    assert ("was interrupted" in answer) == (sign == signal.SIGINT)
    assert cold.data("web", "eval", "localStorage.presses")["value"] == "0"


def test_an_endless_calendar_is_no_trap(phone):
    shop = Shop(
        home="""<h1 id=title></h1><a id=next>Next month</a><a href=/about>About</a><script>
        const month = +new URLSearchParams(location.search).get('month')
        title.textContent = new Date(2030, month).toLocaleString('en', {month: 'long'}); next.href = `?month=${month + 1}`</script>""",
        about="<h1>Us</h1>",
    )
    data = explore(phone, shop)
    assert (len(data["screens"]), data["notTried"]["left"]) == (2, 0)


def test_a_saved_map_shows_what_an_edit_changed_anywhere(phone, tmp_path):
    shop = Shop(
        home="<a href=/cart>Cart</a><a href=/about>About</a>",
        cart="<h1>Cart</h1><p>Total $42</p>",
        about="<h1>Us</h1>",
        jobs="<h1>Jobs</h1>",
    )
    options = [tmp_path, "--watch", "0s"]
    explore(phone, shop, "--save-screens", *options)
    steps = [line[2:] for line in (tmp_path / "app-map.screens").read_text().splitlines() if line.startswith("$ ")]
    assert "Total $42" in phone(*shlex.split(next(step for step in steps if "Cart" in step)))
    assert phone("explore", "--against", *options).startswith("no differences; revisited 3 screens")
    (tmp_path / "a.flow").write_text(f"open {shop.url}\ntap Cart")
    answer = phone("run", tmp_path / "a.flow", "--map", tmp_path)
    assert ("visit 2 of" in answer, "'tap About'" in answer, "'tap Cart'" in answer) == (True, True, False)

    shop.pages |= {"/": "<a href=/cart>Cart</a><a href=/jobs>Jobs</a>", "/cart": "<h1>Cart</h1><p>Total $0</p>"}
    answer = phone.refusal("assertion_failed", "explore", "--against", *options, "--report", tmp_path)["error"]
    assert '~ "Total $0", was "Total $42"' in answer
    assert "'tap About'\n  ! it can no longer be reached" in answer
    assert "'tap Jobs'\n  + new screen /jobs" in answer
    assert (tmp_path / "index.html").read_text().count("<img") >= 5

    saved = tmp_path / "app-map.screens"
    saved.write_text(saved.read_text().replace("'tap Cart'", "'web eval 1'"))
    phone.refusal("bad_input", "explore", "--against", tmp_path, status=65)


def test_the_same_seed_gives_the_same_walk_and_jobs_find_the_same_screens(phone):
    names = ["tea", "rice", "jam", "oats"]
    shop = Shop(home="".join(f"<a href=/{name}>{name}</a>" for name in names), **{name: name for name in names})

    def walk(*words):
        return [screen["route"] for screen in explore(phone, shop, *words)["screens"]]

    first = walk("--seed", 7)
    assert walk("--seed", 7) == first != walk("--seed", 8)
    assert sorted(walk("--jobs", 2)) == sorted(first)


def test_a_phone_needs_allow_writes(android):
    assert "--allow-writes" in android.refusal("usage", "explore", status=64)["hint"]


def test_an_apk_is_explored(jvm):
    jvm("open", BINARY.parent / "share/tapsight/sample.apk")
    data = json.loads(jvm.call("explore", "--json", "--time-limit", "20s").stdout)["data"]
    assert len({screen["route"] for screen in data["screens"]}) >= 3
