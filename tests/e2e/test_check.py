"""`check`."""

import json
import os
import re
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from harness import BINARY
from pages import ROOT

FAULTY = """<p style='color: #fff'>Hidden words</p>
<button style='width: 60px; overflow: hidden; white-space: nowrap'>Proceed to checkout</button>
<p><span style='position: absolute'>Sold out</span>Green tea</p>
<button style='min-width: 0; min-height: 0; width: 14px; height: 14px; padding: 0' aria-label=Close></button>
<p><button id=more></button> <img src=/missing.png alt=Logo width=40 height=40></p><p>Total: $NaN</p>
<p style='white-space: nowrap'>Reference 8888888888888888888888888888888888888888888888888888</p>"""

FINE = """<p style='width: 90px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis'>A title that is too long</p>
<p style='width: 90px; display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 1; overflow: hidden'>Two lines of words</p>
<button style='position: relative'>Inbox<b style='position: absolute; right: 4px; top: 8px; background: #a00; color: #fff'>12</b></button>
<div style='height: 30px; overflow: auto'><p>First row</p><p>Second row</p></div>
<div style='overflow-x: auto; white-space: nowrap'>One chip, two chips, three chips, four chips, five chips, six chips, seven</div>
<div style='overflow: hidden'><div style='display: flex; transform: translateX(-20px)'><p style='flex: 0 0 390px'>First slide<p>Second</div></div>
<p>In C, dereferencing a null pointer is undefined behaviour, says <a href=#a>it</a> at www.example.org</p>
<h2 style='background: linear-gradient(90deg, #00a, #a00); background-clip: text; color: transparent'>Gradient title</h2>
<div style='height: 24px; width: 90px; overflow: hidden'>A long story in a few lines</div><button style='min-height: 30px'>Read more</button><pre>x = null</pre>
<button disabled style='color: #ccc'>Later</button><label><input type=checkbox> Agree</label>"""


def faults_of(phone, *words):
    return [
        (fault["rule"], fault["label"])
        for fault in json.loads(phone.call("--json", "check", *words).stdout)["data"]["faults"]
    ]


def test_each_fault_has_a_line_and_can_be_chosen_or_accepted(desk):
    desk.show(FAULTY)
    assert sorted(faults_of(desk)) == [
        ("broken-image", "Logo"),
        ("clipped", "Proceed to checkout"),
        ("contrast", "Hidden words"),
        ("leaked-value", "Total: $NaN"),
        ("no-name", "more"),
        ("overflow", "Reference " + "8" * 52),
        ("overlap", "Green tea"),
        ("small-target", "Close"),
    ]
    done = desk.call("check")
    assert 'contrast "Hidden words": 1.0:1, #ffffff on #ffffff; needs 4.5' in done.stderr
    desk("tap", re.search(r"no-name (@\d+)", done.stderr)[1])
    assert (done.returncode, desk.clicks) == (1, ["more"])
    assert faults_of(desk, "--rules", "overlap,no-name", "--skip", "no-name") == [("overlap", "Green tea")]
    assert {"no-name", "small-target"}.isdisjoint(rule for rule, _ in faults_of(desk, "--skip", "accessibility"))
    for encoding in ["utf-8", "utf-8-sig", "utf-16"]:
        (desk.cwd / "known").write_bytes(done.stderr.replace("\n", "\r\n").encode(encoding))
        assert desk("check", "--accept", "known") == "no faults, and 8 accepted"
    (desk.cwd / "known").write_text('contrast\noverlap "Other"\ncolour "Green tea"')
    assert "known:3" in desk.refusal("bad_input", "check", "--accept", "known", status=65)["error"]


def test_what_is_meant_is_no_fault(phone):
    phone.show(FINE)
    assert phone("check") == "no faults"


def test_the_whole_page_is_checked_and_advice_comes_last(phone):
    phone.show("""<p style='color: #888'>Grey one</p><p style='color: #858585'>Grey two</p><div style='height: 2000px'></div>
      <p>Price: $NaN</p><p style='color: #eee'>Faint</p><img src=/missing.png alt=Logo width=40 height=40>
      <div style='position: relative'><h3>User account management</h3>
        <button style='position: absolute; left: 120px; top: -8px; background: #036; color: #fff'>Create</button></div>
      <div style='position: relative'><canvas style='background: #000' height=60></canvas>
        <b style='position: absolute; left: 9px; top: 9px; color: #fff'>On a picture</b></div>
      <div style='height: 0; overflow: hidden'>undefined</div>""")
    lines = phone.call("check").stderr.splitlines()
    rules = ["error:", "leaked-value", "contrast", "broken-image", "covered", "advice,", "contrast", "hint:"]
    assert [line.split()[0] for line in lines] == rules, lines
    assert lines[-2].endswith("(and 1 more)")


def test_what_no_scrolling_frees_from_a_bar_is_a_fault(phone):
    bar = "<nav style='position: fixed; inset: auto 0 0; height: 90px; background: #eee'>Home</nav>"
    for padding, faults in [(0, [("under-bar", "Pay")]), (100, [])]:
        phone.show(f"<div style='padding: 2000px 0 {padding}px'><button style='height: 40px'>Pay</button></div>{bar}")
        assert faults_of(phone) == faults


def test_a_blank_page_an_error_page_and_an_exception_are_faults(phone):
    phone("open", phone.site.add("<script src=/missing.js></script>"), "--settle-timeout", "200ms")
    assert re.search(r"blank screen: .*missing.js", phone.call("check").stderr)
    phone.call("open", phone.site.url("/missing.html"))
    assert "error-page screen: HTTP 404" in phone.call("check").stderr
    phone.show("<button style='min-height: 40px' onclick='null.x'>Save</button>")
    phone("tap", "Save")
    assert re.search(r'exception "TypeError: .*": uncaught at .*:\d+', phone.call("check").stderr)
    phone("web", "reload")
    assert phone("check") == "no faults"


def test_labels_choices_and_controls_under_a_bar_are_checked(phone):
    phone.show("""<label style='color: #eee'><input type=checkbox> Agree</label>
      <select aria-label=Size style='color: #eee; background: #fff; height: 30px'><option>Large</select>
      <button style='position: absolute; left: 9px; bottom: 8px'>Pay</button>
      <nav style='position: fixed; inset: auto 0 0; height: 60px; background: #eee'>Home</nav>""")
    assert sorted(faults_of(phone)) == [("contrast", "Agree"), ("contrast", "Large"), ("under-bar", "Pay")]


def test_a_page_is_laid_out_the_same_each_time(phone):
    heights = set()
    for _ in range(12):
        phone.sample()
        heights.add(phone.page("document.querySelector('article, li').offsetHeight"))
    assert len(heights) == 1


def test_an_edited_style_sheet_is_not_taken_from_the_cache(desk):
    (desk.cwd / "a.html").write_text("<link rel=stylesheet href=a.css><b id=shop>Shop</b>")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=desk.cwd)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for size in [10, 20]:
            (desk.cwd / "a.css").write_text(f"b {{ font-size: {size}px }}")
            os.utime(desk.cwd / "a.css", (size, size))
            desk("open", f"127.0.0.1:{server.server_port}/a.html", "--quiet")
            assert desk.page("getComputedStyle(shop).fontSize") == f"{size}px"
        server.shutdown()


def test_a_dump_is_checked_by_its_tree(cold, tmp_path):
    def window(kind, bounds, inner=""):
        return f'<window type="TYPE_{kind}" active="{kind == "APPLICATION"}" bounds="{bounds}"><hierarchy>{inner}</hierarchy></window>'

    def button(text, bounds):
        return f'<node class="android.widget.Button" text="{text}" clickable="true" bounds="{bounds}"/>'

    app = (
        button("Back", "[0,10][200,110]")
        + button("x", "[0,300][40,340]")
        + button("settings.title.main", "[0,500][900,640]")
    )
    windows = window("SYSTEM", "[0,0][1080,80]") + window("APPLICATION", "[0,0][1080,2400]", app)
    (tmp_path / "dump.xml").write_text(f"<displays><display>{windows}</display></displays>")
    found = faults_of(cold, "--from", tmp_path / "dump.xml")
    assert found == [("under-bar", "Back"), ("leaked-value", "settings.title.main"), ("small-target", "x")]


def test_native_text_is_judged_by_its_pixels(compose):
    assert compose("open", "perch://settings", "--quiet") + compose("check") == "no faults"
    for fault, rule in [("contrast", "contrast"), ("clipped-down", "clipped")]:
        compose("open", f"perch://settings?fault={fault}&on=Edit%20profile", "--quiet")
        assert faults_of(compose) == [(rule, "Edit profile")]


def test_a_short_run_on_a_kit_beside_axe():
    done = subprocess.run(
        [sys.executable, "-m", "faults", BINARY, "mui/form"], cwd=ROOT / "lab", text=True, capture_output=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"All \| 4 of 4 \| \d\d of", done.stdout), done.stdout


def test_a_sweep_along_a_flow_names_the_step(desk):
    page = "<style>@media (prefers-color-scheme: dark) { #late { color: #fff } }</style><button style='min-height: 40px' onclick='late.hidden = false'>Go</button><p id=late hidden>Done</p>"
    (desk.cwd / "go.flow").write_text(f"open {desk.site.add(page)}\ntap Go")
    assert (
        'line 2: tap Go\n    ! fault appearance=dark contrast "Done"' in desk.call("run", "go.flow", "--sweep").stderr
    )


def test_a_caption_under_a_side_panel_is_not_faint(phone):
    phone.show(
        """<label style='display: block; margin-top: 99px'><input type=checkbox> Editors</label>
        <nav style='position: fixed; inset: 0 50% 0 0; background: #112; color: #fff'>Menu</nav>"""
    )
    assert phone("check", "--rules", "contrast").startswith("no faults")
