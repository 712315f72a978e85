"""What a page shows must be in its outline: tables, drawn states, and the things that have no line of their own."""

import re

import pytest

from harness import lines

GAP = "<div style='height: 130px'></div>"
TICK = "<svg class=icon-check width=16 height=16><path d='M1 8l5 5 9-10' stroke=black /></svg>"
SWITCH = """<div class=switch onclick="this.firstChild.style.left = '22px'"
    style='position: relative; width: 44px; height: 24px; border-radius: 12px; background: grey'><div
    style='position: absolute; left: 2px; top: 2px; width: 20px; height: 20px; border-radius: 50%; background: white'
    ></div></div>"""


def test_a_table_has_a_line_for_each_row_and_a_target_for_each_cell(phone):
    outline = phone.show(f"""{GAP}<table width=100%><tr><th>Bike<th>Serviced<th>Hired
        <tr><td>Red<td>{TICK}<td><tr><td>Blue<td><td><button id=blue>3</button></table>""")
    assert lines(outline) == [
        'Table "Bike" | "Serviced" | "Hired"',
        '"Red" | icon=check | -',
        '"Blue" | - | Button "3"',
    ]
    phone("tap", "Blue >> Hired")
    assert phone.clicks == ["blue"]


def test_a_cell_of_a_row_that_is_one_control(phone):
    phone.show(f"""{GAP}<table width=100%><tr><th>Seed<th>Sown<th>Grown
        <tr onclick=""><td>Kale<td>4<td id=grown>4<tr onclick=""><td>Leek<td>7<td>0</table>""")
    phone("assert", "Leek >> Grown", "--value", "0")
    phone.refusal("assertion_failed", "assert", "Leek >> Grown", "--value", "7")
    phone("tap", "Kale >> Grown")
    assert phone.clicks == ["grown"]


def test_a_forecast_is_a_table(phone):
    cells = "".join(f"<div>{text}</div>" for text in ["9h", "10h", "11h", "4°", "", "6°", "1 mm", "2 mm", "3 mm"])
    outline = phone.show(f"{GAP}<div style='display: grid; grid-template-columns: repeat(3, 1fr)'>{cells}</div>")
    assert lines(outline) == ['Table "9h" | "10h" | "11h"', '"4°" | - | "6°"', '"1 mm" | "2 mm" | "3 mm"']


def test_a_column_of_amounts_is_read_with_its_captions(phone):
    amounts, captions = ("".join(f"<p>{one}</p>" for one in texts) for texts in ([5, 6, 7], ["Tax", "Tip", "Fee"]))
    outline = phone.show(f"{GAP}<div style='display: flex; gap: 20px'><div>{amounts}</div><div>{captions}</div></div>")
    assert lines(outline) == ['"5" "Tax"', '"6" "Tip"', '"7" "Fee"']


def test_a_band_does_not_part_a_heading_from_its_column(phone):
    outline = phone.show("""<h1>Trips</h1><div style='display: flex'>
        <section><h2>Booked</h2><p style='margin-top: 60px'>Rome</p></section><section><h2>Past</h2></section></div>""")
    assert 'Heading "Booked"\n"Rome"\nHeading "Past"' in outline


def test_a_drawn_switch_has_its_state(phone):
    assert lines(phone.show(f"{GAP}<div style='display: flex'><span>Sound</span>{SWITCH}</div>")) == [
        'Switch "Sound" off'
    ]
    assert phone("tap", "Sound").endswith('Switch "Sound" on')


@pytest.mark.parametrize(
    ("chosen", "mark"),
    [("style='background: gold'>Monthly", "highlighted"), (f">Monthly {TICK}", "icon=check")],
)
def test_a_chosen_row_with_no_role_is_marked(phone, chosen, mark):
    outline = phone.show(f"{GAP}<div onclick=''>Weekly</div><div onclick='' {chosen}</div><div onclick=''>Yearly</div>")
    assert [mark in line for line in lines(outline)] == [False, True, False]


def test_two_looping_wheels_each_have_a_ref_and_a_value(phone):
    outline = phone.show(f"""{GAP}<div style='display: flex'><div id=hours></div><div id=minutes></div></div><script>
      for (const [wheel, count] of [[hours, 24], [minutes, 60]]) {{
        let at = 0, from;
        wheel.style = 'position: relative; width: 120px; height: 200px; overflow: hidden; touch-action: none';
        const draw = () => wheel.innerHTML = [-3, -2, -1, 0, 1, 2, 3].map((step) => `<div style='position: absolute;
          height: 40px; width: 100%; top: ${{80 + (Math.round(at) + step - at) * 40}}px; pointer-events: none'
          >${{((Math.round(at) + step) % count + count) % count}}</div>`).join('');
        wheel.onpointerdown = (event) => from = at + event.y / 40;
        wheel.onpointermove = (event) => {{ at = from - event.y / 40; draw() }};
        wheel.onpointerup = () => {{ wheel.held = ((at = Math.round(at)) + count) % count; draw() }};
        draw();
      }}</script>""")
    wheels = [line for line in outline.splitlines() if "wheel" in line]
    assert [line.split(" ", 1)[1] for line in wheels] == ['Select value="0" wheel'] * 2
    phone("select", wheels[0].split()[0], "7")
    assert phone.page("[hours.held, minutes.held]") == [7, None]


def test_an_invisible_field_is_the_box_that_draws_it(phone):
    phone.show(f"""{GAP}<p>Tip</p><div style='width: 100px; height: 40px'><input id=tip inputmode=decimal
        style='position: absolute; width: 1px; height: 1px; opacity: 0' oninput='shown.textContent = value'
        ><div id=shown>0</div></div><script>tip.focus()</script>""")
    phone("fill", "Tip", "7.5")
    assert phone.page("tip.value") == "7.5"


def test_a_transparent_file_input_has_its_buttons_name(phone):
    outline = phone.show("""<div style='position: relative; width: 100px'><button>Add scan</button>
        <input type=file style='position: absolute; inset: 0; height: 100%; opacity: 0'></div>""")
    assert lines(outline) == ['Button "Add scan" file: use web upload']


def test_marks_that_draw_nothing_are_not_printed(phone):
    assert lines(phone.show("<p>long&#x200b;name &#x2068;Bo&#x2069;</p>")) == ['"longname Bo"']


def test_a_closed_drawer_is_counted_and_not_listed(phone):
    phone.show(
        "<p>Start here</p><nav style='position: fixed; left: -300px; width: 250px'><a href=#>Start over</a></nav>"
    )
    assert "Start over" not in phone("ui", "--all")
    assert phone("find", "Start").endswith('"Start here"\n… 1 more in closed panels: ui --all --budget 0')
    assert "Start over" in phone("ui", "--all", "--budget", "0")


def test_find_sees_the_part_of_a_control_that_is_out_of_view(phone):
    phone.show("""<div style='overflow-x: auto'><button style='width: 700px; display: flex; justify-content: space-between'
        ><span>3</span><span>In review</span></button></div>""")
    assert '"In review" (out of view)' in phone("find", "review")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<style>b::before { content: '-' } b::after { content: 'due' }</style><p><b>50</b>", ['"-50"', '"due"']),
        ("<p><i class='fe fe-arrow-up' style='padding: 0 8px'></i>9%", ["icon=arrow-up", '"9%"']),
        ("<p><del>$9</del> $4<sup>99</sup>", ['"$9" struck "$4^99"']),
        ("<div style='height: 20px; line-height: 20px; overflow: hidden'>One<br>Two</div>", ['"One"']),
        ("<p style='clip-path: inset(0 100% 0 0)'>Saved</p><meter value=0.5></meter>", ['Progress value="0.5 of 1"']),
        (
            "<div style='width: 8px; height: 8px; border-radius: 50%; background: red'></div>Down",
            ["icon=red-dot", '"Down"'],
        ),
        (
            "<table width=100%><tr><th>A<th>Q1<tr><td>x<td>1</table><table width=100%><tr><th>A<th>Q2<tr><td>y<td>2</table>",
            ['Table "A" | "Q1"', '"x" | "1"', 'Table "A" | "Q2"', '"y" | "2"'],
        ),
        (
            "<div style='display: grid; grid-template-columns: 1fr 1fr'><p>In<p>Out<p><p>20<p>30<p><p><p>40</div>",
            ['Table "In" | "Out"', '- | "20"', '"30" | -', '- | "40"'],
        ),
    ],
)
def test_what_is_drawn_is_what_is_printed(phone, body, expected):
    assert lines(phone.show(GAP + body)) == expected


def test_a_difference_says_where_a_change_is(phone):
    phone.show(f"<h2>Mail</h2><p>Up</p><h2>Web</h2><p id=web>Up</p><p>{'Very long. ' * 12}<span id=end>Yes</span></p>")
    phone.page("web.textContent = 'Down'; end.textContent = 'No'")
    first, second = phone("diff").splitlines()
    assert first == '~ "Down" was "Up" after Heading "Web"'
    assert second.endswith('changed at "No"')


@pytest.mark.parametrize(
    "field",
    [
        "<label id=caption for=name>Name *</label><input id=name aria-labelledby='caption caption'>",
        "<label id=caption for=name><span id=word>Name *</span></label><input id=name aria-labelledby='caption word'>",
        "<label for=name>Name *</label><input id=name><label for=name hidden>Name <b>*</b></label>",
    ],
)
def test_a_label_that_is_given_twice_is_printed_once(phone, field):
    assert lines(phone.show(GAP + field)) == ['TextField "Name *"']


@pytest.mark.parametrize(("others", "is_highlighted"), [("button", False), ("submit", True)])
def test_the_only_submit_button_of_a_form_is_not_highlighted(phone, others, is_highlighted):
    outline = phone.show(f"""{GAP}<form><button type={others}>Small</button><button type={others}>Medium</button>
        <button style='background: gold'>Large</button></form>""")
    assert ["highlighted" in line for line in lines(outline)] == [False, False, is_highlighted]


@pytest.mark.parametrize(
    ("markup", "numbers"),
    [
        ("<ol start=3><li>Mix<li hidden>Rest<li>Bake</ol>", ["3.", "4."]),
        ("<ol reversed type=I><li value=10>Mix<li>Bake</ol>", ["X.", "IX."]),
        ("<ol start=26 style='list-style: lower-alpha inside'><li>Mix<li>Bake</ol>", ["z.", "aa."]),
        ("<ol style='list-style: none'><li>Mix<li>Bake</ol>", []),
        ("<ol style='padding: 0; overflow: hidden'><li>Mix<li>Bake</ol>", []),
        ("<ol style='counter-reset: list-item 6'><li>Mix<li>Bake</ol>", ["7.", "8."]),
    ],
)
def test_the_numbers_of_an_ordered_list_are_printed(phone, markup, numbers):
    assert [text for text in re.findall('"(.*?)"', phone.show(GAP + markup)) if text.endswith(".")] == numbers


def test_a_numbered_link_is_still_a_target_by_its_text_and_its_row(phone):
    outline = phone.show(f"""{GAP}<ol><li><a id=mix href=#1>Mix</a><li><a id=rest href=#2>Rest</a>
        <li><a id=bake href=#3>Bake</a></ol><h2>Bake</h2>""")
    assert 'Link "Rest" "2."' in outline
    phone("tap", "#2")
    phone("tap", "Bake")
    assert phone.clicks == ["rest", "bake"]


@pytest.mark.parametrize(
    ("markup", "texts"),
    [
        (
            '<p style="display: flex"><b style="order: 2">Leeds</b><i>to</i><b style="order: -1">York</b>',
            "York to Leeds",
        ),
        ('<p style="display: flex; flex-direction: row-reverse"><b>Leeds</b><i>to</i><b>York</b>', "York to Leeds"),
        ('<div style="display: flex; flex-direction: column-reverse"><p>Newer<p>Older</div>', "Older Newer"),
        ('<p><b style="float: right">$5</b><b style="float: right">$9</b>Tea', "Tea $9 $5"),
        ('<p>$31<span style="font-size: 10px; position: relative; top: -5px">50</span>', "$31^50"),
        ('<style>b::before { content: "−" } i::after { content: "%" }</style><p><b>$40</b><p><i>7</i>', "−$40 7%"),
        ("<math><msqrt><mn>16</mn></msqrt><mo>+</mo><mfrac><mn>1</mn><mi>x</mi></mfrac></math>", "√(16) + 1/x"),
        (
            '<p style="display: grid; grid: auto auto / auto-flow"><b>Plan</b><b>Seats</b><b>Pro</b><b>10</b>',
            "Plan Pro Seats 10",
        ),
        (
            '<p style="position: relative">$120<b style="position: absolute; inset: 0; background: grey">Hidden</b>',
            "Hidden",
        ),
        ('<p>Balance <span style="filter: blur(6px)">$9,120</span><p style="clip-path: circle(0)">Sold', "Balance"),
    ],
)
def test_texts_are_printed_as_they_are_drawn(phone, markup, texts):
    assert " ".join(re.findall('"(.*?)"', phone.show(GAP + markup))) == texts


def test_a_choice_and_a_rating_are_highlighted(phone):
    outline = phone.show(f"""{GAP}<style>.on {{ color: orange }} span {{ color: grey; cursor: pointer }}</style>
        <p><button class="">S</button><button class=on>M</button><button>L</button>
        <p style="font-size: 30px">{"<span class=on>★</span>" * 4}<span>★</span>""")
    highlighted = [entry for entry in lines(outline) if "highlighted" in entry]
    assert highlighted == ['Button "M" highlighted'] + ['Button "★" highlighted'] * 4


def test_text_is_left_out_only_where_a_layer_hides_it(phone):
    picture = (
        """<img alt="" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' style='background: {}'/>" """
    )
    layers = {
        "Fade": "<div style='background: linear-gradient(transparent 60%, white)'",
        "Tint": "<div style='background: rgb(0 0 0 / .2)'",
        "Clear": picture.format("none"),
        "Hidden by a fade": "<div style='background: linear-gradient(to top, transparent, white 40%)'",
        "Hidden by a picture": picture.format("red"),
    }
    outline = phone.show(
        "<style>section { position: relative; height: 80px } .layer { position: absolute; inset: 0; width: 100%; height: 100% }</style>"
        + "".join(f"<section><div>{text}</div>{layer} class=layer></section>" for text, layer in layers.items())
    )
    assert [text for text in layers if f'"{text}"' in outline] == ["Fade", "Tint", "Clear"]
