"""Controls that have no role, and names for those that have no words."""

import pytest

from harness import lines, ref

DAYS = "".join(f"<span class=day data-n={n} style='display: inline-block; padding: 14px'>{n}</span>" for n in (7, 8, 9))
OPAQUE_LISTENER = (
    "<script>const handle = (event) => 0; document.addEventListener('click', (event) => handle(event))</script>"
)
SQUARE = "display: block; width: 30px; height: 30px"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "<p class=go>Go</p><p>Stay</p><script>addEventListener('click', (event) => { if (!event.target.closest('.go')) return })</script>",
            ['Button "Go"', '"Stay"'],
        ),
        (
            "<p class=menu>Menu</p><script>addEventListener('click', (event) => { if (!event.target.closest('.menu')) close() })</script>",
            ['"Menu"'],
        ),
        (
            "<p data-cmd-name=x>Run</p><script>document.onclick = (event) => event.target.dataset.cmdName</script>",
            ['Button "Run"'],
        ),
        ("<p><a>Edit</a></p><p><a name=top>Top</a></p>" + OPAQUE_LISTENER, ['Link "Edit"', '"Top"']),
        (
            "<style>.tile:active { color: red }</style><p class=tile>Tile<p>Text</p>" + OPAQUE_LISTENER,
            ['Button "Tile"', '"Text"'],
        ),
        ("<p tabindex=0>Stop</p><p tabindex=-1>Text</p>" + OPAQUE_LISTENER, ['Button "Stop"', '"Text"']),
        (f"<div onclick='event.target'>{DAYS}</div>", ['Button "7"', 'Button "8"', 'Button "9"']),
        (f"<div onclick='close()'>{DAYS}</div>", ['Button "7" "8" "9"']),
        (
            "<p id=a>Gone</p><script>const heard = () => 0; a.addEventListener('click', heard); a.removeEventListener('click', heard)</script>",
            ['"Gone"'],
        ),
        ("<p id=a>Svelte</p><script>a.__click = () => 0</script>", ['Button "Svelte"']),
        (
            "<div role=tab style='padding: 20px'>Notes <button aria-label=Close></button></div>",
            ['Tab "Notes"', 'Button "Close"'],
        ),
        (
            "<div style='position: fixed; inset: 0; background: #0006' onclick='close()'><p style='background: #fff'>Sheet</div>",
            ['"Sheet"', "Backdrop"],
        ),
        ("<svg width=200 height=90><text y=20>Sales</text></svg>", ['"Sales"']),
        ("<style>i::after { content: 'New' }</style><i></i>", ['"New"']),
        ("<button data-tippy-content=Archive></button>", ['Button "Archive"']),
        ("<span title=Print><button></button></span>", ['Button "Print"']),
        ("<button><svg width=20 height=20><title>Share</title></svg></button>", ['Button "Share"']),
        ("<button><img src=/img/ic_cart-4f9a2c1b.png width=20 height=20></button>", ["Button icon=cart"]),
        (f"<div class=modalCloseButton style='{SQUARE}' onclick='close()'></div>", ["Button icon=close"]),
        (f"<div style='{SQUARE}; background: #00f' onclick='close()'></div>", ["Button icon=blue"]),
        ("<div><span>Alerts</span><input type=checkbox></div>", ['Checkbox "Alerts" unchecked']),
        (
            "<div><input><div>Town</div></div><div><input><div>Street</div></div>",
            ['TextField "Town"', 'TextField "Street"'],
        ),
        (
            "<a href=#a class='tab is-active'>One</a> <a href=#b class='tab not-active'>Two</a>",
            ['Link "One" selected', 'Link "Two"'],
        ),
        ("<div role=menuitem aria-haspopup=menu>Share</div>", ['MenuItem "Share" submenu']),
        ("<ul><li><a href=#a>Shop</a><ul hidden><li>Hats</ul></ul>", ['Link "Shop" submenu']),
    ],
)
def test_outline(phone, body, expected):
    assert lines(phone.show(body)) == expected


def test_rows_of_one_listener_are_tapped_apart_though_all_has_a_pointer(phone):
    phone.show("""<style>html { cursor: pointer } li { padding: 14px }</style><ul id=fruit><li>Fig<li>Lime<li>Plum</ul>
        <script>fruit.onclick = (event) => document.title = event.target.textContent</script>""")
    phone("tap", "Plum")
    assert phone.clicks == ["Plum"]


def test_a_closed_shadow_root_is_read_and_worked(phone):
    outline = phone.show("""<div id=host><b>Total</b></div><script>const root = host.attachShadow({mode: 'closed'});
        root.innerHTML = '<p><slot></slot></p><input aria-label=Code>'</script>""")
    assert lines(outline) == ['"Total"', 'TextField "Code"']
    phone("fill", "Code", "7")
    assert phone.page("root.lastChild.value") == "7"


def test_whatever_is_printed_is_a_target(phone):
    phone.show("""<button id=bin><i class='fa fa-trash' style='pointer-events: none; display: block; height: 20px'></i></button>
        <button id=tab aria-label='Photos, not selected'>Photos</button><input id=mail placeholder=Email>""")
    for target in ["icon=trash", "Photos", 'Button "Photos, not selected"', 'hint="Email"']:
        phone("tap", target)
    assert phone.clicks == ["bin", "tab", "tab", "mail"]


def test_two_commands_on_one_spot_are_no_double_tap(phone):
    phone.show(
        "<button id=it>Add</button><script>const counts = []; it.onclick = (event) => counts.push(event.detail)</script>"
    )
    phone("batch", "tap Add", "tap Add", "tap Add")
    assert phone.page("counts") == [1, 1, 1]


def test_hover_opens_a_menu(phone):
    phone.show(
        "<style>li ul { display: none } li:hover ul { display: block }</style><ul><li><a href=#a>Shop</a><ul><li><a href=#b>Hats</a></ul></ul>"
    )
    assert "Hats" in phone("hover", "Shop")
    assert phone.clicks == []


def test_twins_are_told_apart_by_row_and_section(phone):
    row = "<div><button>Delete</button><span>{}</span></div>"
    phone.show(
        "".join(
            f"<h2>{name}</h2>{row.format('Milk')}{row.format(other)}"
            for name, other in [("Home", "Tea"), ("Work", "Jam")]
        )
    )
    hint = phone.refusal("ambiguous", "tap", "Delete")["hint"]
    assert [line.split('"Delete" ')[1] for line in hint.splitlines()[1:]] == [
        'before "Milk" under "Home"',
        'before "Tea"',
        'before "Milk" under "Work"',
        'before "Jam"',
    ]


def test_a_miss_suggests_near_labels_but_none_that_is_covered(phone):
    phone.show("""<button>Save the draft</button><dialog id=d><button>Save all drafts</button><button>Cancel</button></dialog>
        <script>d.showModal()</script>""")
    hint = phone.refusal("not_found", "tap", "Save draft")["hint"]
    assert ("Save all drafts" in hint, "Save the draft" in hint, "Cancel" in hint) == (True, False, False)


@pytest.mark.parametrize(
    "button", ["<button id=it>Zurück</button>", "<button><i class=icon-chevron-left id=it>&nbsp;</i></button>"]
)
def test_back_taps_the_screens_own_control_and_stays_in_the_app(phone, button):
    phone.show("<p>Another app")
    phone.show(button)
    phone("button", "back")
    assert phone.clicks == ["it"]


def test_back_lists_the_likely_controls(cold):
    outline = cold.show("<button>Inbox</button>")
    assert ref(outline, "Inbox") in cold.refusal("not_found", "button", "back")["hint"]


def test_a_download_is_reported_and_replaces_nothing(cold, tmp_path):
    page = "<a download=list.csv href='data:text/csv,7'>Export</a>"
    cold.show(page)
    paths = [cold.data("tap", "Export")["notices"][0]["text"] for _ in range(2)]
    assert paths == [str(cold.folder / "downloads" / name) for name in ("list.csv", "list-2.csv")]
    cold("open", cold.site.add(page), "--downloads", tmp_path / "out")
    assert f'! download "{tmp_path}/out/list.csv"' in cold("tap", "Export")
    assert (tmp_path / "out/list.csv").read_text() == "7"
    assert cold.call("open", "data:application/zip,8").returncode == 0


def test_logs_and_requests_start_at_the_last_open(phone):
    for name in ("first", "second"):
        phone.show(f"<script>console.log('{name}'); fetch('/slow/0?{name}')</script>")
    said = phone("logs", "--all") + phone("web", "network")
    assert (said.count("first"), said.count("second")) == (0, 2)
