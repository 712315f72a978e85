"""Checks, flows and answers that must not report success for what did not happen."""

import re

import pytest

from harness import RECORDER, lines, ref

CLAMPED = """<input aria-label=Amount onblur="value = Math.min(value, 100)"><input aria-label=Note>
    <button onclick="p.textContent = 'Sent'">Send</button><p id=p></p>"""
DEPENDENT = """<select aria-label=State id=state><option>-<option>ON</select>
    <select aria-label=Country onchange="state.value = '-'"><option>US<option>CA</select><button>Save</button>"""
POSTS = {"Ann": "Hi", "Bo": "Off to the coast", "Cy": "New bike"}


def run_flow(phone, tmp_path, body, *steps):
    (flow := tmp_path / "a.flow").write_text("\n".join([f"open {phone.site.add(RECORDER + body)}", *steps]))
    return phone.call("run", flow, "--device", "web")


@pytest.mark.parametrize(
    ("body", "steps"),
    [
        (CLAMPED, ["fill Amount 500", "fill Note a", "tap Send", "assert Sent"]),
        (CLAMPED, ["fill Amount 500", "tap Send", "assert Sent"]),
        (DEPENDENT, ["select State ON", "select Country CA", "tap Save"]),
    ],
    ids=["blur", "submit", "reset"],
)
def test_a_flow_fails_if_a_value_did_not_stick(phone, tmp_path, body, steps):
    done = run_flow(phone, tmp_path, body, *steps)
    assert done.returncode == 1
    assert "has not kept a value" in done.stdout + done.stderr


def test_a_flow_may_assert_that_a_value_was_corrected(phone, tmp_path):
    done = run_flow(phone, tmp_path, CLAMPED, "fill Amount 500", "fill Note a", "assert Amount --value 100", "tap Send")
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_check_of_another_field_does_not_excuse_a_lost_value(phone, tmp_path):
    done = run_flow(phone, tmp_path, CLAMPED, "fill Amount 500", "fill Note a", "assert Note --value a", "tap Send")
    assert "has not kept a value" in done.stdout + done.stderr


def test_a_batch_fails_if_its_submit_rewrites_a_value(phone):
    phone.show(CLAMPED)
    phone.refusal("text_mismatch", "batch", "fill Amount 500", "tap Send", "assert Sent")


def test_a_near_match_in_a_row_has_not_gone(phone):
    phone.show("""<ul><li><b>a.jpg</b><p>Uploading 40%</p><li><b>b.pdf (2 MB)</b><p><button>Cancel</button></p>
        <li><b>c.txt</b><p>Done</p></ul><textarea>line one\nline two</textarea>""")
    for target in ["a.jpg >> Uploading", "b.pdf >> Cancel", "line two"]:
        phone.refusal("assertion_failed", "assert", target, "--gone")
    phone("assert", "c.txt >> Uploading", "--gone")


def test_a_cell_that_spans_rows_names_each_of_them(phone):
    outline = phone.show("""<table><tr><th>Day<th>Time<th>Act
        <tr><td rowspan=2>Mon<td>9:00<td><button>Cancel</button><tr><td>10:00<td><button>Cancel</button>
        <tr><td rowspan=2>Tue<td>9:00<td>Free<tr><td>10:00<td>Booked
        <tr><td rowspan=2>Wed<td colspan=2>Closed<tr><td colspan=2>Open</table>""")
    assert lines(outline)[-3:] == ['^ | "10:00" | "Booked"', '"Wed" | "Closed" | <', '^ | "Open" | <']
    phone.refusal("ambiguous", "tap", "Mon >> Cancel")
    phone.refusal("assertion_failed", "assert", "Tue >> Booked", "--gone")
    phone("assert", "Mon >> Booked", "--gone")


def test_drawn_texts_outside_the_dom_are_printed(phone):
    outline = phone.show("""<style>h2::before { content: "Step " counter(s) ": " }</style><h2>Pack</h2>
        <input type=button value="Pay $90" aria-label=Submit><form><input required><button>Join</button></form>""")
    assert "Step 0:" in outline
    assert '"Pay $90"' in outline
    assert '! toast "Please fill' in phone("tap", "Join")


def test_a_swapped_picture_is_a_change(phone):
    phone.show("""<script>const svg = (fill) => `data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg"
        style="background: ${fill}"/>`</script><img id=photo width=300 height=200>
        <button onclick="photo.src = svg('blue')">Next</button><script>photo.src = svg('red')</script>""")
    assert "a picture has changed" in phone("tap", "Next")


def test_flutters_transparent_semantics_are_read(phone):
    assert '"Pets"' in phone.show("""<flt-semantics style="filter: opacity(0%); position: absolute; color: transparent">
        <flt-semantics style="display: block"><span>Pets</span></flt-semantics></flt-semantics>""")


def test_counters_read_as_the_browser_draws_them(phone):
    outline = phone.show("""<style>body { counter-reset: part 3 } h2::before { counter-increment: part; content:
        "Part " counter(part, upper-roman) } ol { counter-reset: n; list-style: none } li { counter-increment: n }
        ol li::before { content: counters(n, ".") ")" } ul li::marker { content: "No. " counter(list-item) }</style>
        <h2>Pack</h2><h2 hidden>Skip</h2><h2><span>Ship</span></h2>
        <ol><li>a<ol><li>b<li style="counter-set: n 7">c</ol><li>d</ol><ul><li>e<li>f</ul>""")
    snapshot = phone.devtools("DOMSnapshot.captureSnapshot", computedStyles=[])
    drawn = "".join(snapshot["strings"][index] for index in snapshot["documents"][0]["layout"]["text"] if index >= 0)
    for text in ["Part IV", "Part V", "1)", "1.1)", "1.7)", "2)", "No. 1", "No. 2"]:
        assert text in drawn
        assert f'"{text}"' in outline


def test_texts_that_the_browser_supplies_are_printed(phone):
    outline = phone.show("""<select size=4 aria-label=Food><optgroup label=Fruit><option>Pear</optgroup></select>
        <details><p>Ships in May</p></details><svg width=300 height=80><defs><text id=t y=30>Sold out</text></defs>
        <use href=#t /></svg>""")
    assert '"Fruit"' in outline
    assert '"Sold out"' in outline
    assert '"Ships in May"' in phone("tap", "Details")


def test_a_touch_beside_a_canvas_is_not_called_no_change(phone):
    phone.show("<canvas id=c></canvas><button onclick=\"c.getContext('2d').fillRect(0, 0, 99, 99)\">Draw</button>")
    assert phone("tap", "Draw") == "no text has changed; the opaque region needs a screenshot"


def test_a_frame_loop_that_a_tap_began_is_awaited(phone):
    phone.show("""<button onclick="start = performance.now(); frame()">Spin</button><p id=p>Ready</p><script>let start
        const frame = () => performance.now() - start > 1300 ? p.textContent = 'Lost' : requestAnimationFrame(frame)
        </script>""")
    assert '"Lost"' in phone("tap", "Spin")


def test_a_timer_that_may_replace_the_answer_is_reported(phone):
    phone.show("""<button onclick="p.textContent = 'Saved'; setTimeout(() => p.textContent = 'Failed', 4500)">Save</button>
        <button onclick="p.textContent = 'Scheduled'; setTimeout(() => p.textContent = 'Gone', 15000)">Delete</button>
        <button onclick="p.textContent = 'Feed'; setInterval(() => 0, 8000); setTimeout(() => stop.abort(), 9000)">Load</button>
        <p id=p></p><script>let idle; const stop = new AbortController;
        (onclick = () => { clearTimeout(idle); idle = setTimeout(() => 0, 12000) })()</script>""")
    assert phone("tap", "Save").endswith("! unsettled: a timer of 4.5 s is running")
    assert phone("tap", "Delete").endswith("! unsettled: a timer of 15 s is running")
    assert phone.data("tap", "Load")["settled"]


def test_a_menu_that_opens_under_the_finger_is_not_pressed_in_silence(phone):
    phone.show("""<button onpointerdown="show('click')">Press</button><button onmousedown="show('mouseup')">Mouse</button>
        <button ontouchend="show('click')">Lift</button><button onclick="show('click')">Twice</button>
        <button onpointerdown="outerHTML = outerHTML">Redrawn</button><button onmousedown="show('click')">Safe</button>
        <script>let deleted = 0; const show = (type) => document.body.insertAdjacentHTML('beforeend', `<div role=menuitem
        style="position: fixed; inset: 0 0 auto; height: 200px; background: white" on${type}="deleted++; this.remove()">Delete`)
        </script>""")
    assert 'MenuItem "Delete"' in phone.refusal("moving", "tap", "Press")["error"]
    assert phone.page("deleted") == 0
    phone("tap", "Delete")
    for command in [("tap", "Mouse"), ("tap", "Lift"), ("double-tap", "Twice")]:
        assert '"Delete" got a tap' in phone.refusal("moving", *command)["error"]
    phone("tap", "Redrawn")
    assert 'MenuItem "Delete"' in phone("tap", "Safe")
    assert phone.page("deleted") == 4


def test_a_file_input_has_the_texts_that_it_draws(phone):
    assert 'Button "Receipt" "Choose File" "No file chosen"' in phone.show("<label>Receipt <input type=file></label>")
    phone.refusal("assertion_failed", "assert", "No file chosen", "--gone")
    phone("web", "upload", "Receipt", __file__)
    phone("assert", "No file chosen", "--gone")


def test_strikes_and_case_are_printed_as_drawn(phone):
    outline = phone.show("""<style>.line, .or, .or b { position: relative } .or b { background: white }
        .line::after, .or::before { content: ""; position: absolute; inset: 50% 0 auto; border-top: 1px solid }
        .slant::after { rotate: -8deg } .under::after { top: 100% } .closed::after { transform: scaleX(0) }
        .upper { text-transform: uppercase }</style>
        <p><span class=line>$20</span> $9<p><span class="line slant">slant</span><p><span class="line under">under</span>
        <p><span class="line closed">closed</span><p class=or><b>or</b><p><s><b>nested</b></s>
        <p><label><input type=checkbox><span class=line>Milk</span></label><p>Code <span class=upper>aB3x</span>
        <p><label class=upper>Mail <input value=ann></label>""")
    assert lines(outline) == [
        '"$20" struck "$9"',
        '"slant" struck',
        '"under"',
        '"closed"',
        '"or"',
        '"nested" struck',
        'Checkbox "Milk" struck unchecked',
        '"Code AB3X"',
        'TextField "MAIL" value="ann"',
    ]


def test_evenly_spaced_links_are_not_cells(phone):
    outline = phone.show("<div><a onclick=1>Privacy policy</a><br><a onclick=1>Terms of service</a></div>")
    assert lines(outline) == ['Link "Privacy policy"', 'Link "Terms of service"']


def test_a_slide_of_a_carousel_has_not_gone(phone):
    phone.show("""<div style="overflow: hidden"><div style="display: flex"><p style="flex: 0 0 100%">Boots</p>
        <p style="flex: 0 0 100%">Hats</p></div></div>
        <nav style="position: fixed; top: 0; width: 200px; translate: -100%">Log out</nav>""")
    assert "on another slide" in phone.refusal("assertion_failed", "assert", "Hats", "--gone")["error"]
    assert '"Hats" offscreen' in lines(phone("ui", "--all"))
    phone("assert", "Log out", "--gone")


@pytest.mark.parametrize(
    ("layer", "status"),
    [
        ("position: fixed; inset: 0; background: white", 0),
        ("position: absolute; inset: 0; background: white", 0),
        ("position: fixed; inset: 0; background: #0008", 1),
        ("position: fixed; inset: 0; background: black; opacity: 0.4", 1),
        ("position: absolute; inset: 0 0 auto; height: 200px; background: white", 1),
    ],
)
def test_a_covered_text_has_gone_only_behind_a_solid_screen(phone, layer, status):
    phone.show(f'<p>Card declined</p><p style="margin: 300px 0 900px">Basket</p><div style="{layer}">Next</div>')
    assert phone.call("assert", "Card declined", "--gone").returncode == status


def test_a_declared_password_is_masked_and_a_field_that_only_turns_autofill_off_is_not(phone):
    outline = phone.show("""<input aria-label=Key name=pw autocomplete=new-password value=hunter22>
        <input aria-label=Town name=town autocomplete=new-password value=Oslo>""")
    assert "hunter22" not in outline
    assert "Oslo" in outline


@pytest.mark.parametrize(("option", "path", "kept"), [("--junit", "a.flow", "a.flow"), ("--report", ".", "index.html")])
def test_a_report_does_not_replace_a_file_of_the_users(desk, option, path, kept):
    for name in ["a.flow", "b.flow", "index.html"]:
        (desk.cwd / name).write_text("assert Home")
    desk.refusal("usage", "run", option, path, "b.flow", status=64)
    assert (desk.cwd / kept).read_text() == "assert Home"


@pytest.mark.parametrize(
    "change", ["heart.setAttribute('fill', 'red')", "zip.style.borderColor = 'red'", "bar.style.width = '80%'"]
)
def test_a_restyled_element_away_from_the_touch_is_a_change(phone, change):
    phone.show(f"""<svg width=20 height=20><rect id=heart width=20 height=20 fill=black /></svg><input id=zip>
        <div id=bar style="width: 10%; height: 8px; background: blue"></div><p><button onclick="{change}">Go</button>
        <button onclick="document.body.className = 'seen'">Nothing</button>""")
    assert phone("tap", "Go").startswith("only a colour")
    assert phone("tap", "Nothing") == "no change"


def test_a_tap_on_a_checkbox_avoids_the_link_in_its_label(phone):
    outline = phone.show("""<label><input type=checkbox id=box hidden>I accept
        <span id=terms onclick="event.preventDefault()">the terms and conditions of use</span> fully</label>""")
    phone("tap", ref(outline, "Checkbox"))
    assert phone.page("box.checked")
    assert "terms" not in phone.clicks


def test_a_text_that_is_not_laid_out_yet_has_not_gone(phone):
    phone.show('<p style="height: 2500px">Account</p><p style="content-visibility: auto">Payment overdue</p>')
    phone.refusal("assertion_failed", "assert", "Payment overdue", "--gone")


def test_text_for_a_field_that_is_named_as_a_token_is_masked(phone):
    phone.show("<input aria-label='API token'>")
    assert "51Habc9" not in phone("fill", "API token", "sk_live_51Habc9") + phone("history")


def test_a_frame_without_scripts_is_read_at_once(phone):
    assert '"Payment failed"' in phone.show('<h1>Mail</h1><iframe sandbox srcdoc="<p>Payment failed"></iframe>')


def test_a_box_that_ignores_its_tap_stops_a_batch_whatever_else_changes(phone):
    phone.show(
        "<input aria-label=Age><label><input type=checkbox onclick='return false'>Notify</label><button>Save</button>"
    )
    phone.refusal("text_mismatch", "batch", "fill Age 30", "tap Notify", "tap Save")
    assert "Save" not in phone.clicks


def test_a_date_that_is_rewritten_against_its_hint_stops_a_batch(phone):
    phone.show("""<input aria-label=Due placeholder=DD/MM/YYYY onblur="value = '03/04/2030'"><input aria-label=Note>""")
    phone.refusal("text_mismatch", "batch", "fill Due 2030-03-04", "fill Note a", "assert Note")


def test_a_swapped_icon_is_a_change(phone):
    phone.show("""<button aria-label=Play onclick="innerHTML = '<svg width=20 height=20><circle r=9 /></svg>'"
        ><svg width=20 height=20><rect width=9 height=9 /></svg></button>""")
    assert phone("tap", "Play") != "no change"


@pytest.mark.parametrize(("title", "lands"), [("Ann 5s ago", True), ("Ann Lee", False)])
def test_a_row_keeps_its_refs_when_an_age_is_added_to_its_name(phone, title, lands):
    rows = "".join(f"<li><b id={name}>{name}</b><p>{post}</p><button>Like</button>" for name, post in POSTS.items())
    like = re.search(r'(@\d+) Button "Like"', phone.show(f"<ul>{rows}</ul>"))[1]
    phone.page(f"Ann.textContent = '{title}'")
    phone.refusal("stale_ref", "tap", like)
    assert (phone.call("tap", like).returncode == 0) == lands


def test_a_failed_step_names_the_exception_before_it(desk):
    page = desk.site.add("<button onclick='this.remove(); null.x'>Cart</button><p>Shop</p>")
    (desk.cwd / "a.flow").write_text(f"open {page}\ntap Cart\nassert Shop\nassert Order")
    done = desk.call("run", "a.flow", "--junit", "out.xml", "--report", "out")
    cause = r"! error .*TypeError: .* at \S+:\d+:\d+.* after line 2"
    assert re.search(f"a.flow:4: assert Order\n *{cause}\n", done.stderr), done.stderr
    assert re.search(f'message="{cause}"', (desk.cwd / "out.xml").read_text())
    assert re.search(f"class=fault>{cause}", (desk.cwd / "out/index.html").read_text())


def test_a_run_in_which_no_step_ran_fails(desk):
    desk.show("<p>Shop</p>")
    (desk.cwd / "a.flow").write_text("if platform ios\n  tap Pay\nend\nrepeat 0\n  tap Pay\nend\noptional assert Pay")
    assert "no step ran" in desk.refusal("assertion_failed", "run", "a.flow")["error"]


def test_a_picture_that_differs_fails_a_flow(desk):
    desk.show("<h1>Shop</h1>")
    desk("screenshot", "--output", "before.png")
    (desk.cwd / "a.flow").write_text("screenshot --compare before.png")
    desk("run", "a.flow")
    desk.show("<h1>Store</h1>")
    assert "differs" in desk.refusal("assertion_failed", "run", "a.flow")["error"]
    assert "differs" in desk("screenshot", "--compare", "before.png", "--max-diff", "5")


def test_a_blinking_text_has_not_gone(phone):
    phone.show("""<style>@keyframes blink { 20%, to { opacity: 0 } }</style><h1>Call</h1><p id=live>Live</p>
        <p style="animation: blink .4s steps(1) infinite">Recording</p>
        <script>setInterval(() => live.hidden = !live.hidden, 200)</script>""")
    for text in ["Recording", "Live"]:
        phone.refusal("timeout", "wait", text, "--gone", "--timeout", "500ms")


def test_a_switch_that_declares_no_state_is_not_taken_for_off(phone):
    phone.show("""<div role=switch aria-label=Drawn style="width: 50px; height: 28px; border-radius: 14px; background: green">
        <div style="margin-left: 26px; width: 24px; height: 24px; border-radius: 12px; background: white"></div></div>
        <div role=switch>Plain</div>""")
    phone("assert", "Drawn", "--state", "on")
    phone.refusal("assertion_failed", "assert", "Plain", "--state", "off")
