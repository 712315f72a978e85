"""Widgets that are set by value: sliders, steppers, wheels, calendars, long lists, code boxes and editors."""

import pytest

from census.apps import address

NUMBERED_ROWS = """<div id=list role=listbox style='height: 600px; overflow: auto'><div style='position: relative; height: 300000px'></div></div>
    <script>(list.onscroll = () => { const first = Math.floor(list.scrollTop / 50);
      list.firstChild.innerHTML = Array.from({length: 14}, (_, i) => first + i).filter((n) => n < 6000).map((n) =>
        `<div role=option style='position: absolute; top: ${n * 50}px; height: 50px; width: 100%'>Item ${n + 1}</div>`).join('') })()</script>"""


@pytest.mark.parametrize("device", ["phone", "simulator"])
def test_a_slider_is_dragged_to_its_value(request, device):
    app = request.getfixturevalue(device)
    app.show(
        "<p style='height: 200px'></p><input id=it type=range aria-label=Heat min=10 max=50 value=12 style='width: 300px'>"
    )
    for value in (41, 10, 11, 50):
        app("fill", "Heat", value)
        assert app.page("it.value") == str(value)


def test_select_closes_a_sheet_that_has_taken_its_choice(phone):
    phone("open", address(phone.site, "framework7", "form"))
    answer = phone("select", "Fat", "Butter")
    assert ('"Fat" "Butter"' in answer, "Radio" in answer) == (True, False)


def test_a_slider_refuses_what_it_cannot_show(phone):
    phone.show("<input type=range aria-label=Heat step=10 style='width: 300px'>")
    assert phone.refusal("not_found", "fill", "Heat", "101")["sent"] is False
    assert phone.refusal("text_mismatch", "fill", "Heat", "73")["sent"] is True


def test_androids_own_widgets(android):
    android("open", "perch://widgets")
    android("fill", "Volume", "75")
    android("fill", "Guests", "4")
    android("select", "Floor", "12")
    assert android.record()["widgets"] == {"volume": 75, "guests": "4", "floor": 12}


def test_a_far_row_of_androids_list(android):
    android("open", "perch://rows")
    assert "recycle" in android.refusal("not_found", "find", "Row 200")["error"]
    assert '"Row 200"' in android("scroll", "down", "--until", "Row 200")


@pytest.mark.parametrize(
    ("screen", "steps", "shown"),
    [
        (
            "framework7/form",
            [("fill", "Heat", 80), ("fill", "Servings", 6)],
            ['"Heat" value="80"', '"Servings" value="6"'],
        ),
        ("framework7/calendar", [("fill", "March", "2031-02-04")], ['"February"', '"2031"', '"4" selected']),
        ("vant/calendar", [("select", "08:00", "16:00")], ['value="16:00"']),
        ("vant/form", [("fill", "Strength", 66)], ['"Strength" value="66"']),
        (
            "ionic/form",
            [("select", "Soil", "Sand"), ("fill", "Input 1 of 4", 4821)],
            ["Soil, Sand", '4 of 4" value="1"'],
        ),
    ],
)
def test_other_peoples_widgets(phone, screen, steps, shown):
    phone("open", address(phone.site, *screen.split("/")))
    for step in steps:
        phone(*step, "--wait-timeout", "10s")
    outline = phone("ui")
    assert [part for part in shown if part not in outline] == []


def test_a_stepper_stops_at_its_end(phone):
    phone.show(
        "<p>Bags <button onclick='n.value--'>−</button><output id=n>1</output><button onclick='n.value = Math.min(3, +n.value + 1)'>+</button>"
    )
    assert "shows 3, not 5" in phone.refusal("text_mismatch", "fill", "Bags", "5")["error"]


def test_a_date_is_set_on_wheels_and_confirmed(phone):
    phone.show("""<style>.wheel { width: 30%; height: 200px; padding: 80px 0; box-sizing: border-box; overflow: auto; scroll-snap-type: y mandatory }
        .wheel p { height: 40px; margin: 0; scroll-snap-align: center }</style>
        <input id=born aria-label=Born readonly onclick='sheet.hidden = false'>
        <div id=sheet hidden><button id=done>Done</button><div style='display: flex'></div></div><script>
        const count = (from, length) => Array.from({length}, (_, index) => from + index);
        const columns = [count(1, 31), 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' '), count(1970, 50)];
        sheet.lastChild.innerHTML = columns.map((rows) => `<div class=wheel><p>${rows.join('<p>')}</div>`).join('');
        done.onclick = () => { born.value = [...sheet.lastChild.children].map((wheel, index) => columns[index][Math.round(wheel.scrollTop / 40)]).join(' ');
          sheet.hidden = true }</script>""")
    phone("fill", "Born", "1988-09-23")
    assert phone.page("born.value") == "23 Sep 1988"


def test_a_virtual_list_is_searched_by_its_numbers(phone):
    phone.show(NUMBERED_ROWS)
    assert '"Item 5000"' in phone("scroll", "down", "--until", "Item 5000")
    assert '"Item 4800"' in phone("scroll", "up", "--until", "Item 4800")
    assert "reached the end" in phone("scroll", "down", "--to-end")
    assert phone.page("list.scrollTop") == 299400


def test_select_finds_an_option_that_is_not_drawn_yet(phone):
    phone.show(
        f"<button role=combobox id=pick aria-label=Pick onclick='box.hidden = false; list.onscroll()'>None</button>"
        f"<div id=box hidden onclick='pick.textContent = event.target.textContent'>{NUMBERED_ROWS}</div>"
    )
    phone("select", "Pick", "Item 900")
    assert phone.clicks == ["pick", "Item 900"]


def test_code_boxes_that_pass_the_focus_late(phone):
    phone.show(
        """<div id=code>"""
        + "<input aria-label=Box maxlength=1 value=0 style='width: 30px'>" * 4
        + """</div>
        <script>code.oninput = ({target}) => setTimeout(() => target.nextSibling?.focus(), 30)</script>"""
    )
    first = phone.data("ui")["entries"][0]["aliases"]["at"]
    assert phone.data("fill", f"@{first}", "4821")["readBack"] == "exact"
    assert phone.page("[...code.children].map((box) => box.value).join('')") == "4821"


def test_an_editor_with_a_hidden_field(phone):
    outline = phone.show("""<div style='position: relative; height: 90px' onclick='keys.focus()'>
        <div style='height: 0; overflow: hidden'><textarea id=keys></textarea></div><div class=gutter>1</div><pre id=shown>let a</pre></div>
        <script>keys.value = shown.textContent; keys.oninput = () => shown.textContent = keys.value</script>""")
    assert 'TextField value="let a"' in outline
    phone("fill", "let a", "const b")
    assert phone.page("shown.textContent") == "const b"


def test_a_rich_editor_after_a_tap_on_its_toolbar(phone):
    phone.show(
        """<button onclick='note.append(`\\ufeff`)'>Bold</button><div id=note aria-label=Note contenteditable><p>Old</p></div>"""
    )
    phone("batch", "tap Note", "tap Bold", "fill Note New")
    assert phone.page("note.textContent") == "New"
