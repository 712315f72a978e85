"""What the outline finds in a page, and that a touch reaches it."""

import pytest

from harness import RECORDER, lines, ref
from pages import bundled, feed


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>Read <b>the</b> <a href=/t>terms</a> now", ['"Read the"', 'Link "terms"', '"now"']),
        (
            "<h2>Plain <i>title</i></h2><img alt=Logo width=40 height=40 src=x>",
            ['Heading "Plain title"', 'Image "Logo"'],
        ),
        ("<button><span>Wi-Fi</span><div>Connected</div></button>", ['Button "Wi-Fi" "Connected"']),
        ("<button aria-label=Close><span aria-hidden=true>x</span></button>", ['Button "Close"']),
        ("<button><i style='font-family: \"Material Icons\"'>chevron_right</i> Next</button>", ['Button "Next"']),
        ("<button><i style='font-family: \"Material Icons\"'>search</i></button>", ["Button icon=search"]),
        (
            "<button><b style='position: absolute; width: 1px; height: 1px; overflow: hidden'>Menu</b></button>",
            ['Button "Menu"'],
        ),
        ("<label for=e>Email</label><input id=e placeholder=you>", ['TextField "Email" hint="you"']),
        ("<label class=toggle><input type=checkbox checked hidden>Dark</label>", ['Switch "Dark" on']),
        ("<details><summary>More</summary>Hidden<p>Too</details>", ['Button "More" collapsed']),
        (
            "<p hidden>a<p style='opacity: 0'>b<p style='visibility: hidden'>c<div style='height: 0; overflow: hidden'>d</div><p>e",
            ['"e"'],
        ),
        (
            "<div style='cursor: pointer'>Card</div><h3>Or</h3><div id=d style='width: 70px'>Tile</div><script>d.addEventListener('click', () => 0)</script>",
            ['Button "Card"', 'Heading "Or"', 'Button "Tile"'],
        ),
        ("<canvas width=300 height=300></canvas>", ["Canvas opaque: needs a screenshot"]),
        (
            "<canvas width=200 height=40></canvas><canvas width=16 height=16></canvas>",
            ["Canvas opaque: needs a screenshot"],
        ),
        (
            "<nav style='position: fixed; width: 200px; translate: -100%'><a href=/>Closed menu</a></nav><p>Open",
            ['"Open"'],
        ),
        (
            "<p>Behind</p><dialog id=d aria-label=Ask><button>Yes</button></dialog><script>d.showModal()</script>",
            ['Dialog "Ask"', 'Button "Yes"'],
        ),
        (
            "<p>Behind</p><div style='position: fixed; inset: 0; background: #fff'><p>Front</div><script>document.querySelector('p').inert = true</script>",
            ['"Front"'],
        ),
    ],
)
def test_outline(phone, body, expected):
    assert lines(phone.show(body)) == expected


@pytest.mark.parametrize(
    "body",
    [
        "<div id=host></div><script>host.attachShadow({mode: 'open'}).innerHTML = '<button id=it>Here</button>'</script>",
        "<div><template shadowrootmode=open><button id=it><slot style='pointer-events: none'></slot></button></template>Here</div>",
        "<div style='height: 5000px'></div><div><p>Far</p><button id=it style='position: fixed; top: 100px'>Here</button></div>",
        "<div style='overflow: hidden'><div style='display: flex; transform: translateX(-804px)'><p style='flex: 0 0 804px'>Gone</p><button id=it>Here</button></div></div>",
        "<div style='transform: translate(100px, 300px) scale(0.7) rotate(20deg)'><button id=it>Here</button></div>",
        "<div style='height: 10px; overflow: hidden'><button id=it style='position: absolute; top: 300px'>Here</button></div>",
        "<p style='width: 200px'>Some words that come first <a id=it href=#x>Here</a></p>",
    ],
    ids=["shadow", "slot", "fixed child of a far parent", "carousel", "transformed", "escaping a clip", "inline"],
)
def test_a_touch_reaches(phone, body):
    phone("tap", ref(phone.show(body), '"Here"'))
    assert phone.clicks in (["it"], ["Here"])


def test_a_hidden_input_is_switched_through_its_label(phone):
    outline = phone.show(
        "<label class=switch><input id=it type=checkbox style='display: none'><b style='padding: 20px'>Alerts</b></label>"
    )
    assert phone("tap", "id=it") == f'~ {ref(outline, "Alerts")} Switch "Alerts" on'
    assert phone.page("it.checked")


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"], ids=["same origin", "another site"])
def test_frames_are_part_of_the_outline(phone, host):
    inner = phone.site.add(
        RECORDER
        + """<input aria-label=Card oninput='top.postMessage(this.value, `*`)'><div style='height: 900px'></div>
        <button onclick='top.postMessage(`paid`, `*`); this.append(` done`)'>Pay</button>""",
        host,
    )
    middle = phone.site.add(f"<iframe src='{inner}' style='height: 250px; border: 7px solid; padding: 5px'></iframe>")
    outline = phone.show(f"""<h1>Shop</h1><iframe src='{middle}' style='margin: 30px; width: 340px; height: 300px'></iframe>
        <script>const heard = []; onmessage = (event) => heard.push(event.data)</script>""")
    phone("fill", ref(outline, "Card"), "42")
    assert '"Pay done"' in phone("tap", "Pay")
    assert phone.page("heard") == ["4", "42", "paid"]


def test_a_page_made_for_desktops_is_in_screen_units(phone):
    body = "<button id=it style='position: absolute; left: 800px; top: 1500px; width: 150px; height: 100px'>Far corner</button>"
    phone("open", phone.site.add(RECORDER + body + "<div style='height: 9000px'></div>", head="<!doctype html>"))
    assert phone.data("describe", "Far corner")["tap"] == pytest.approx(
        {"x": 875 * 402 / 980, "y": 1550 * 402 / 980}, abs=1
    )
    phone("tap", "Far corner")
    assert phone.clicks == ["it"]
    phone("scroll", "down", "300")
    assert phone.page("visualViewport.pageTop * visualViewport.scale") == pytest.approx(300, abs=1)


def test_the_outline_costs_the_same_however_long_the_page(phone):
    short = lines(phone.show(feed(200)))
    assert lines(phone.show(feed(2000))) == short
    assert phone("ui") == phone("ui")
    assert "lines left out" in phone("ui", "--all")
    assert '"Post 1999" offscreen' in phone("find", "post 1999")


def test_every_spelling_of_a_target(phone):
    outline = phone.show(
        "<ul><li><button>First</button><li><button id=go class=buy>Sign in</button></ul><p>It costs <span class=price>$5</span></p>"
    )
    number = ref(outline, "Sign in")[1:]
    tap = phone.data("describe", "Sign in")["tap"]
    spellings = [
        *[
            [one]
            for one in [
                f"@{number}",
                f"ref={number}",
                "#2",
                "row=2",
                "row=2@1",
                "#go",
                "id=go",
                "text=Sign in",
                "sign IN",
                "css=.buy",
            ]
        ],
        [f"{tap['x']},{tap['y']}"],
        [f"{tap['x'] * 3},{tap['y'] * 3}px"],
        ["-x", tap["x"], "-y", tap["y"]],
        ["--id", "go"],
        ["--label", "Sign in"],
        ["--label-contains", "gn i", "--element-type", "Button"],
        ["--label-regex", "i", "--element-type", "Button", "--frame", f"minY={tap['y'] - 25}"],
    ]
    for words in spellings:
        phone("tap", *words)
    assert phone.clicks == ["go"] * len(spellings)
    phone("assert", "css=.price", "--value", "$5")
    assert f"@{number}" in phone.refusal("not_found", "tap", number)["hint"]
    phone.refusal("usage", "tap", "css=[[", status=64)


def test_double_tap_and_long_press(phone):
    phone.show("""<button id=it ondblclick='this.append(` twice`)'>Press</button><script>let held;
        it.ontouchstart = (event) => held = -event.timeStamp; it.ontouchend = (event) => { held += event.timeStamp }</script>""")
    assert "Press twice" in phone("double-tap", "id=it")
    phone("long-press", "id=it", "--duration", "600ms")
    assert phone.page("held") == pytest.approx(600, abs=2)


def test_a_page_past_the_limit_says_so(phone):
    phone.show(f"<p>Top</p><div style='margin-top: 2000px; height: 9px'>{'<div></div>' * 60_000}</div><p>End</p>")
    assert "too large to read to its end" in phone.refusal("not_found", "find", "End")["error"]


def test_a_field_keeps_its_ref_although_an_earlier_load_had_its_like(phone):
    address = phone.site.add(bundled("enrolment.mjs"))
    for _ in range(2):
        region = ref(phone("open", address), "region")
        phone("select", "subjects", "Computer Science")
        assert ref(phone("ui"), "region") == region
