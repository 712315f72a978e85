"""`run --save-screens` and `--against`."""

import re
from datetime import datetime, timedelta
from urllib.parse import quote

import pytest

from harness import THOROUGH

REGRESSIONS = {
    "price.textContent = 'Green tea, $125.00'": '~ "Green tea, $125.00", was "Green tea, $12.50"',
    "noLikes = true": '- Button "Like" in each live row',
    "stock.style.color = '#fff'": '"14 in stock" is #ffffff 16px on #ffffff, was',
    "add.onclick = () => { cart.textContent = '1 item, $12.50'; console.error('no stock') }": '! error "no stock"',
    "add.style.width = '220px'": '~ Button "Add to cart" is 220x38',
    "stock.textContent = '15 in stock'": '"15 in stock", was',
    "title.textContent = 'Corner store'": '"Corner store", was',
    "document.querySelector('header').style.cssText = 'border-color: red !important'": "+ colour #ff0000",
    "terms.remove()": '- Link "Terms"',
    "terms.after(Object.assign(terms.cloneNode(), {textContent: 'Debug'}))": '+ Link "Debug"',
    "gift.checked = true": '~ Checkbox "Gift wrap" checked, was',
    "note.disabled = true": "disabled, was",
    "note.value = ''": 'was TextField "Note" value="No bag"',
    "add.onclick = null": '"Your cart is empty", was "1 item, $12.50"',
    "add.onclick = () => cart.textContent = `1 item, $${0 / 0}`": "! fault leaked-value",
    "add.onclick = () => { cart.textContent = '1 item, $12.50'; null.x }": '! error "TypeError',
    "price.style.marginLeft = '40px'": '"Green tea, $12.50" moved 40 right',
    "document.querySelector('main').style.marginTop = '30px'": "moved 30 down",
    "price.before(stock)": "moved 40 up",
    "news.remove()": '- Heading "Just sold"',
    "price.insertAdjacentHTML('beforeend', '<img src=/gone.png width=16 height=16>')": "! fault broken-image",
}


@pytest.fixture
def shop(desk):
    """Runs a flow on the shop, with a change to its page."""
    (desk.cwd / "buy.flow").write_text('open ${APP}\ntap "Add to cart"\nassert "Gift wrap"')
    every = 1700 if THOROUGH else 200
    app = desk.site.url(f"/lab/widgets/shop.html?every={every}&change=")

    def run(*words, change=""):
        return desk.call("run", "buy.flow", "--var", f"APP={app}{quote(change)}", *words)

    assert run("--save-screens", "screens", "--watch", "5s" if THOROUGH else "1s").returncode == 0
    return run


def test_an_unchanged_app_with_a_clock_and_a_feed_has_no_differences(shop, desk):
    saved = desk.cwd / "screens/buy.screens"
    assert '# tapsight screens 2\n\n$ open ${APP}\nApp: Shop 402x874\nHeading "Corner shop" (' in saved.read_text()
    assert '"<n> here' in saved.read_text()
    saved.write_bytes(saved.read_text().replace("\n", "\r\n").encode("utf-16"))
    for _ in range(20 if THOROUGH else 1):
        done = shop("--against", "screens")
        assert re.search(
            r"compared \d+ lines of 2 screens; left out: \d+ changing parts, \d+ feed lines", done.stdout
        ), done
    saved.write_text("# tapsight screens 3\n")
    assert "newer tapsight" in shop("--against", "screens").stderr


def test_each_regression_is_reported_once_with_both_pictures(shop, desk):
    quick = list(REGRESSIONS)[:5]
    for changes in [[change] for change in REGRESSIONS] if THOROUGH else [quick]:
        done = shop(
            "--against",
            "screens",
            "--report",
            "out",
            "--watch",
            "200ms",
            change=";".join(changes),
        )
        assert (done.returncode, [done.stderr.count(REGRESSIONS[change]) for change in changes]) == (
            1,
            [1] * len(changes),
        ), (changes, done.stderr)
        assert " bought " not in done.stderr
        assert "<figcaption>Before</figcaption><img" in (desk.cwd / "out/index.html").read_text()


FORMAT_1 = """# tapsight screens 1

$ open ${APP}
App: Till 402x874
"Open at <time>" (0,0 402x20)
"7 waiting" (0,20 402x20)
"Total $42" (0,40 402x20)
"""


def test_format_1_is_compared_for_what_it_holds(desk):
    (desk.cwd / "a.flow").write_text("open ${APP}")
    (desk.cwd / "a.screens").write_text(FORMAT_1)

    def against(total):
        page = f"""<title>Till</title><style>body, p {{ margin: 0; padding: 0; line-height: 20px }}</style>
          <p>Open at 9:15<p id=queue>1 waiting<p>Total {total}<p style='margin-top: 2000px'>Out of view</p>
          <script>n = 100; setInterval(() => queue.textContent = `${{n++}} waiting`, 100)</script>"""
        return desk.call("run", "a.flow", "--var", f"APP={desk.site.add(page)}", "--against", ".", "--watch", "1s")

    done = against("$42")
    assert (done.returncode, "format 1" in done.stdout) == (0, True), done
    assert '~ "Total $0", was "Total $42"' in against("$0").stderr


CHECKOUT = """<p>Took <b id=took></b>ms<p>Leaves at {time}</p><button onclick='pay()'>Pay</button><p id=toast role=alert></p>
<p style='margin-top: 2000px'>Total {total}</p><script>took.textContent = Math.floor(Math.random() * 1e6)
function pay() {{ toast.textContent = '{toast}'; setTimeout(() => toast.textContent = '', 4000) }}</script>"""


def test_toasts_times_and_what_is_below_the_fold_are_compared(desk):
    (desk.cwd / "a.flow").write_text("open ${APP}\ntap Pay")
    later = datetime.now() + timedelta(minutes=127)
    good = {"time": f"{later:%H:%M}", "total": "$42", "toast": "Payment received"}

    def run(option, **changes):
        app = desk.site.add(CHECKOUT.format(**good | changes))
        return desk.call("run", "a.flow", "--var", f"APP={app}", option, ".", "--watch", "100ms")

    assert run("--save-screens").returncode == 0
    assert (done := run("--against")).returncode == 0, done.stderr
    bad = {"time": f"{later + timedelta(minutes=30):%H:%M}", "total": "$0", "toast": "Payment failed"}
    report = run("--against", **bad).stderr
    assert all(re.search(f"{re.escape(bad[key])}.*, was .*{re.escape(good[key])}", report) for key in bad), report
    saved = desk.cwd / "a.screens"
    saved.write_text(saved.read_text().replace("\n", '\nignore "Total <any>"\n', 1))
    done = run("--against", total="$0")
    assert (done.returncode, "2 ignored lines" in done.stdout) == (0, True), done


def test_a_screen_is_saved_and_compared_once_it_has_loaded(desk):
    (desk.cwd / "a.flow").write_text("open ${APP} --no-wait")

    def run(option, text):
        page = f"<p id=p>Fetching your orders…</p><script>setTimeout(() => p.textContent = '{text}', 600)</script>"
        return desk.call("run", "a.flow", "--var", f"APP={desk.site.add(page)}", option, ".", "--watch", "2s").stderr

    assert run("--save-screens", "Tea") == run("--against", "Tea") == ""
    assert '~ "Rice", was "Tea"' in run("--against", "Rice")


STYLED = """<style>.on::after { content: ''; display: block; height: 2px; background: red }</style>
<h1 style='text-align: center'>Title</h1><p>It is <b style='color: green'>paid</b></p><p id=small>Terms</p>
<button class=on>One</button><button class=off>Two</button><input type=password aria-label=Key value=hunter22>
<select aria-label=Size><option>S<option>L</select><div style='width: 200px; height: 4px; background: blue'></div>
<label for=town>Town</label><input id=town>
<section style='margin-top: 2000px; opacity: 0'>Only $12</section>"""
RESTYLINGS = {
    ("center", "right"): '"Title" moved',
    ("green", "red"): '"It is paid" is #000000 16px #ff0000',
    ("id=small", "style='font-size: 5px; height: 19px'"): '"Terms" is #000000 5px',
    ("class=off", "class=on"): 'Button "Two" is',
    (">One<", "><span style='position: relative; top: 7px'>One</span><"): 'Button "One" is',
    ("for=town", "for=town style='color: red'"): 'TextField "Town" is #ff0000',
    ("type=password", ""): 'TextField "Key"',
    ("<option>L", ""): 'options="S"',
    ("$12", "$99"): '"Only $99"',
}


def test_styles_options_and_sections_that_fade_in_are_compared(desk):
    (desk.cwd / "a.flow").write_text("open ${APP}")

    def run(option, *changes):
        page = STYLED
        for change in changes:
            page = page.replace(*change)
        return desk.call("run", "a.flow", "--var", f"APP={desk.site.add(page)}", option, ".", "--watch", "0").stderr

    assert run("--save-screens") == run("--against") == ""
    report = run("--against", *RESTYLINGS)
    assert [line for line in RESTYLINGS.values() if line not in report] == [], report
    assert "+ colour #0000ff:20x4" in run("--against", ("200px; height", "20px; height"))


def test_an_error_with_another_status_is_new_but_not_one_on_another_line(desk):
    (desk.cwd / "a.flow").write_text("open ${APP}")

    def run(option, error):
        app = desk.site.add(f"<p>Shop</p><script>console.error('{error}')</script>")
        return desk.call("run", "a.flow", "--var", f"APP={app}", option, ".", "--watch", "0s").returncode

    assert run("--save-screens", "404 at /order/17 in app.js:12") == 0
    assert run("--against", "404 at /order/18 in app.js:30") == 0
    assert run("--against", "500 at /order/17 in app.js:12") == 1
