"""A command touches only what it names, and reports only what is so. Each page's own record is the judge."""

import pytest

from harness import ref, until

ASK = """<div id=layer></div><script>
  const sheet = (html) => layer.innerHTML = html && `<div style='position: fixed; inset: 0; background: #0008'>
    <div role=dialog style='margin: 200px 40px; padding: 20px; background: white'>${html}</div></div>`;
  const ask = (words) => sheet(`<p id=words>${words}</p><button id=no onclick=sheet('')>Cancel</button>
    <button id=ok onclick=sheet('')>OK</button>`);
</script>"""

DAYS = """<script>const days = (call) => '<h2>March 2031</h2><div style="display: grid; grid-template-columns: repeat(7, 40px)">'
  + Array.from({length: 31}, (_, i) => `<button style='min-width: 0' onclick=${call}(${i + 1})>${i + 1}</button>`).join('')
  + '</div>'</script>"""


def test_select_stops_at_a_question_and_prints_it(phone):
    phone.show(f"""{ASK}<button id=tier onclick=offer()>Tier: Gold</button><script>
        const offer = () => sheet(`<div role=option id=gold>Gold</div>
          <div role=option id=tin onclick="ask('You will lose your points. Go on?')">Tin</div>`)</script>""")
    refusal = phone.refusal("covered", "select", "Tier: Gold", "Tin")
    assert "You will lose your points. Go on?" in refusal["error"]
    assert phone.clicks == ["tier", "tin"]
    phone("tap", "OK")


def test_a_date_stops_at_a_question(phone):
    phone.show(f"""{ASK}{DAYS}<button id=d onclick="sheet(days('pick'))">Check-in date 2031-03-02</button>
        <script>const pick = () => ask('A new date costs 40 euros. Pay now?')</script>""")
    assert "40 euros" in phone.refusal("covered", "fill", "Check-in date 2031-03-02", "2031-03-17")["error"]
    assert phone.clicks == ["d", "17"]


@pytest.mark.parametrize(("shown", "right"), [("2031-03-17", True), ("04/17/2032", False)])
def test_a_date_is_read_back_whole_and_the_pages_confirm_is_left(phone, shown, right):
    phone.show(f"""{DAYS}<input id=d aria-label=Day readonly onclick="box.innerHTML = days('pick')"><div id=box></div>
        <script>const pick = () => {{ d.value = '{shown}'; box.innerHTML = '<button>Confirm</button>' }}</script>""")
    done = phone.call("fill", "Day", "2031-03-17")
    assert (done.returncode == 0, phone.clicks) == (right, ["d", "17"])
    assert 'Button "17"' in done.stdout + done.stderr


def test_back_does_not_trust_an_id_over_a_label(phone):
    phone.show("<button id=go-back>Return the parcel</button><h1>Parcel</h1>")
    assert "Return the parcel" in phone.refusal("not_found", "button", "back")["hint"]
    assert phone.touches == []


def test_an_ellipsis_matches_only_a_printed_cut(phone):
    long = "Remove " + "every single one of them and " * 6
    outline = phone.show(f"<button>Remove all</button><button id=long>{long}</button>")
    phone.refusal("not_found", "tap", "Remove…")
    phone("tap", outline.split('"')[3])
    assert phone.clicks == ["long"]


def test_a_file_goes_to_the_chooser_that_the_button_opens(desk):
    (desk.cwd / "scan.txt").write_text("x")
    desk.show("""<button onclick=second.click()>Attach scan</button>
        <input id=first type=file hidden><input id=second type=file hidden>""")
    desk("web", "upload", "Attach scan", "scan.txt")
    assert desk.page("[first.files.length, second.files.length]") == [0, 1]
    assert "! chooser" in desk("tap", "Attach scan")


def test_a_slider_in_a_right_to_left_page(phone):
    phone.show("<div dir=rtl><input id=s type=range aria-label=Bass value=20 style='width: 300px'></div>")
    phone("fill", "Bass", "70")
    assert phone.page("s.value") == "70"


@pytest.mark.parametrize("before", [[], ["wait", "OK", "--quiet"], ["assert", "OK"]])
def test_a_question_that_was_swapped_is_not_answered(phone, before):
    phone.show(f"""{ASK}<button id=go onclick="ask('Rename the album?')">Rename</button>""")
    phone("tap", "Rename")
    phone.page("words.textContent = 'Erase the library?'")
    if before:
        phone(*before)
    assert "Erase the library?" in phone.refusal("stale_ref", "tap", "OK")["error"]
    assert phone.clicks == ["go"]
    phone("tap", "OK")


def test_every_line_of_a_dialog_is_compared(phone):
    phone.show(ASK)
    phone.page("ask([...'abcdefghijk'].map((name) => `<div id=${name}>Term ${name}</div>`).join(''))")
    ok = ref(phone("ui"), '"OK"')
    phone.page("k.textContent = 'You give up your deposit'")
    phone.refusal("stale_ref", "tap", ok)
    assert phone.touches == []


def test_a_label_has_the_proof_of_its_ref(phone):
    phone.show("<div><p id=who>Lend 3 books to Ida</p><button>Agree</button></div>")
    phone.page("who.textContent = 'Give 300 books to Max'")
    phone.refusal("stale_ref", "tap", "Agree")
    assert phone.touches == []


def test_a_control_in_a_live_row_takes_two_calls_at_most(phone):
    rows = "".join(f"<li>{name} <i>10 bids</i> <button id={name}>Bid</button></li>" for name in ["Lamp", "Vase", "Rug"])
    outline = phone.show(f"""<ul>{rows}</ul><script>let n = 10;
        setInterval(() => {{ n++; document.querySelectorAll('i').forEach((i) => i.textContent = n + ' bids') }}, 700)</script>""")
    vase = [line.split()[0] for line in outline.splitlines() if '"Bid"' in line][1]
    phone.page("new Promise((done) => setTimeout(done, 800))")
    assert phone.call("tap", vase).returncode == 0 or phone("tap", vase)
    assert phone.clicks == ["Vase"]


def test_an_opaque_layer_that_takes_no_touches_is_a_cover(phone):
    outline = phone.show("""<button>Wipe</button>
        <div style='position: fixed; inset: 0; background: white; pointer-events: none'>One moment</div>""")
    assert "Wipe" not in outline
    phone.refusal("covered", "tap", "Wipe")


def test_an_ambiguous_date_is_refused(phone):
    phone.show("<input id=d type=date aria-label=Due>")
    phone.refusal("ambiguous", "fill", "Due", "05/06/2031")
    phone("fill", "Due", "25/06/2031")
    assert phone.page("d.value") == "2031-06-25"


def test_an_editor_that_continues_lists_gets_the_exact_text(phone):
    phone.show("""<textarea id=t aria-label=Plan onkeydown="if (event.key == 'Enter') {
        event.preventDefault(); t.setRangeText('\\n* ', t.selectionStart, t.selectionEnd, 'end') }"></textarea>""")
    phone("fill", "Plan", "* eggs\n* milk")
    assert phone.page("t.value") == "* eggs\n* milk"


def test_gone_does_not_pass_beside_a_near_match(phone):
    phone.show("<h1>Mail</h1><p>Syncing…</p>")
    assert "Syncing…" in phone.refusal("assertion_failed", "assert", "Syncing", "--gone")["error"]


def test_a_blank_page_is_not_settled(phone):
    assert '"Ready"' in phone.show("<script>setTimeout(() => document.body.append('Ready'), 900)</script>")
    assert not phone.data("open", phone.site.add("<div></div>"), "--settle-timeout", "300ms")["settled"]


def test_the_end_is_not_reached_while_rows_load(phone):
    phone.show("""<div id=list></div><script>let n = 0, busy;
        const more = () => { for (let i = 0; i < 25; i++) list.insertAdjacentHTML('beforeend', `<p>Song ${++n}x</p>`); busy = 0 };
        onscroll = () => { if (scrollY + innerHeight > document.body.scrollHeight - 5) busy ||= setTimeout(more, 900) };
        more(); more()</script>""")
    assert '"Song 70x"' in phone("scroll", "down", "--until", "Song 70x")


def test_open_leaves_a_page_that_asks_and_says_so(phone):
    phone.show("<input aria-label=Note><script>onbeforeunload = (event) => event.preventDefault()</script>")
    phone("fill", "Note", "x")
    answer = phone.show("<h1>Next page</h1>")
    assert "Next page" in answer
    assert "Leave this page?" in answer


def test_open_names_a_script_that_failed(phone):
    assert "missing.js" in phone.show("<h1>Shell</h1><script src=/missing.js></script>")


def test_undo_can_be_tapped_before_its_toast_ends(phone):
    phone.show("""<style>@keyframes bar { to { width: 0 } }</style><h1>Notes</h1><button onclick=bin()>Bin</button>
        <script>const bin = () => document.body.insertAdjacentHTML('beforeend', `<div id=t role=alert style='position: fixed; bottom: 9px'>
          Binned <button id=undo>Undo</button><div style='height: 4px; width: 99px; background: red; animation: bar 4s'
          onanimationend=t.remove()></div></div>`)</script>""")
    phone("batch", "tap Bin", "tap Undo")
    assert phone.clicks == ["Bin", "undo"]


def test_animations_and_timers_keep_their_time(phone):
    phone.show("""<div id=d style='transition: margin .6s'>Card</div><button onclick=go()>Go</button><script>const took = {};
        const go = () => { const start = performance.now(), note = (what) => took[what] = performance.now() - start;
          d.style.marginLeft = '90px'; d.ontransitionend = () => note('animation'); setTimeout(note, 620, 'timer') }</script>""")
    phone("tap", "Go")
    took = phone.page("took")
    assert took["animation"] > 550
    assert took["timer"] > 600


def test_a_finger_is_not_held_for_the_apps_timer(phone):
    phone.show("""<button onpointerdown='hold = setTimeout(() => fired = true, 2000)' onpointerup=clearTimeout(hold)>Hold</button>
        <script>let hold, fired = false</script>""")
    phone("batch", "touch Hold --down", "touch --up")
    assert phone.page("fired") is False


def test_a_wrapped_function_keeps_its_receiver(phone):
    phone.show("<h1>Page</h1>")
    assert "Illegal invocation" in phone.page("({get: fetch}).get('/').catch((error) => error.message)")


def test_a_common_password_breaks_no_match(phone):
    phone.show("<input type=password aria-label=Key><p>A greatest hit</p><button>test</button>")
    phone("fill", "Key", "test")
    assert "A greatest hit" in phone("assert", "A greatest hit")
    assert "test" not in phone("tap", "test")
    assert phone.clicks[-1] == "test"
    assert not any("test" in path.read_text() for path in phone.folder.glob("secrets.json"))


def test_a_token_in_an_address_is_masked(phone):
    phone.show("<h1>Page</h1><script>fetch('/data?access_token=q7Zr81LmWx')</script>")
    assert "q7Zr81LmWx" not in phone("web", "network") + phone("logs")
    assert "access_token=[REDACTED]" in phone("web", "network")


def test_a_flow_leaves_what_it_did_not_set(cold, tmp_path):
    url = cold.site.add("<h1>Page</h1>")
    cold("open", url)
    cold("conditions", "appearance=dark")
    cold("web", "mock", "/kept", "--status", "418")
    (flow := tmp_path / "a.flow").write_text(
        f"open {url}\nconditions appearance=light font-scale=1.5\nweb mock /own --status 500\n"
    )
    assert "/kept" in cold("run", flow)
    notice = cold("open", url)
    assert "appearance=dark" in notice
    assert "/kept" in notice
    assert "font-scale" not in notice
    assert "/own" not in notice
    assert "/kept" in cold("web", "network")


@pytest.mark.parametrize("words", [["4321", "--enter"], ["4321 8765"], ["4321 8765", "--slowly"]])
def test_keys_do_not_answer_a_dialog_that_typing_brings_up(phone, words):
    phone.show("""<input aria-label=Code oninput="value.length == 4 && d.showModal()">
        <dialog id=d><p>Remember this phone?</p><button>Yes</button></dialog>""")
    done = phone.call("fill", "Code", *words)
    assert done.returncode == 1
    assert "Remember this phone?" in done.stderr
    assert "Yes" not in phone.clicks


@pytest.mark.parametrize(
    ("opening", "words"),
    [("d.showModal()", "button enter"), ("setTimeout(() => confirm('Sure?'))", "web dialog accept")],
)
def test_a_key_does_not_answer_an_unseen_dialog(phone, opening, words):
    phone.show("<h1>Page</h1><dialog id=d><p>Sure?</p><form method=dialog><button>Yes</button></form></dialog>")
    phone.page(opening)
    assert "Sure?" in phone.refusal("stale_ref", *words.split())["error"]
    phone(*words.split())
    assert "Sure?" not in phone("ui")


def test_a_batch_names_the_question_that_it_answered(phone):
    phone.show(f"""{ASK}<button onclick="ask('Drop the old copies too?')">Store</button>""")
    assert '! answered "Drop the old copies too?"' in phone("batch", "tap Store", "tap OK")


def test_a_popups_ok_is_not_pressed_beside_a_question(phone):
    phone.show(f"""{ASK}<button id=tier onclick=offer()>Tier</button><script>const offer = () => sheet(`
        <p>A change costs 5 euros.</p><label><input type=radio name=t>Gold</label><label><input type=radio name=t>Tin</label>
        <button id=ok>OK</button>`)</script>""")
    assert "costs 5 euros" in phone.refusal("covered", "select", "Tier", "Tin")["error"]
    assert "ok" not in phone.clicks


def test_a_choice_that_the_app_rejects_fails(phone):
    phone.show(f"""{ASK}<button role=combobox aria-label=Size onclick=offer()>Any</button><p id=p></p><script>
        const offer = () => sheet(`<div role=option onclick="sheet(''); p.textContent = 'Tall is gone'">Tall</div>`)</script>""")
    phone.refusal("text_mismatch", "select", "Size", "Tall")


@pytest.mark.parametrize(("typed", "offered"), [("Guinea", "Guinea-Bissau"), ("C", "C++"), ("a@b.co", "a@b.co.uk")])
def test_a_suggestion_for_something_else_is_not_taken(phone, typed, offered):
    phone.show(f"<input aria-label=To oninput='o.hidden = false'><div role=option id=o hidden>{offered}</div>")
    phone.refusal("not_found", "select", "To", typed)
    assert "o" not in phone.clicks


@pytest.mark.parametrize(
    ("first", "second"),
    [("onchange='value = Math.min(value, 9)'", ""), ("", "oninput='a.value = 9'")],
    ids=["as it is left", "by another field"],
)
def test_a_batch_stops_when_the_app_rewrites_a_field(phone, first, second):
    phone.show(f"<input id=a aria-label=Count {first}><input aria-label=Note {second}><button>Order</button>")
    refusal = phone.refusal("text_mismatch", "batch", "fill Count 30", "fill Note x", "tap Order")
    assert "30 was entered, and has become 9" in refusal["error"]
    assert "Order" not in phone.clicks


@pytest.mark.parametrize("layout", ["row", "column"])
def test_a_caption_between_two_nameless_fields_names_neither(phone, layout):
    phone.show(f"""<div style='display: flex; flex-direction: {layout}'>
        <input size=3><span>feet</span><input id=b size=3><span>inches</span></div>""")
    phone.call("fill", "feet", "5")
    assert phone.page("b.value") == ""


def test_a_bottom_bars_button_depends_on_the_content(phone):
    phone.show("""<h1>Basket</h1><p id=sum>Sum 4 euros</p><div style='height: 2000px'></div>
        <div style='position: fixed; bottom: 0'><button>Buy</button></div>""")
    phone.page("sum.textContent = 'Sum 400 euros'")
    assert "400 euros" in phone.refusal("stale_ref", "tap", "Buy")["error"]


def test_a_brief_text_is_reported(phone):
    phone.show("""<button onclick="p.textContent = 'Card refused'; setTimeout(() => p.textContent = '', 400)">Pay</button>
        <p id=p></p>""")
    assert "Card refused" in phone("tap", "Pay")


def test_the_far_side_of_a_card_is_not_on_screen(phone):
    face = "position: absolute; backface-visibility: hidden"
    outline = phone.show(f"""<div style='transform-style: preserve-3d; transform: rotateY(180deg)'>
        <p style='{face}'>Riddle</p><p style='{face}; transform: rotateY(180deg)'>Solution</p></div>""")
    assert ("Riddle" in outline, "Solution" in outline) == (False, True)


def test_secrets_in_a_log_or_behind_a_css_mask_are_hidden(phone):
    phone.show("""<input aria-label=PIN style='-webkit-text-security: disc'><script>
        console.log({apiKey: 'zzk-41'}); console.log('sent ' + JSON.stringify({password: 'zzp-42'}))</script>""")
    said = phone("fill", "PIN", "739154") + phone("logs") + phone("history")
    assert "apiKey" in said
    assert "zz" not in said
    assert "739154" not in said


def test_paste_into_a_password_field(phone):
    phone.show("<input id=p type=password aria-label=Key>")
    phone("paste", "--in", "Key", "pasted-7")
    assert phone.page("p.value") == "pasted-7"


def test_a_stepper_does_not_go_on_in_the_row_that_takes_its_place(phone):
    phone.show("""<div id=list></div><script>let rows = [['Figs', 2], ['Nuts', 3], ['Oats', 1]];
        list.innerHTML = rows.map((_, i) => `<div><b></b> <button onclick=less(${i})>−</button> <i></i> <button>+</button></div>`).join('');
        const draw = () => [...list.children].forEach((row, i) => rows[i]
          ? [row.children[0].textContent, row.children[2].textContent] = rows[i] : row.remove());
        const less = (i) => { rows[i][1]--; rows = rows.filter((row) => row[1]); draw() }; draw()</script>""")
    phone("fill", "Figs", "0")
    assert phone.page("rows") == [["Nuts", 3], ["Oats", 1]]


def test_select_by_a_caption_presses_no_action_button(phone):
    phone.show("<span>Account</span> <button>Delete</button>")
    phone.refusal("not_found", "select", "Account", "Work")
    assert phone.touches == []


def test_a_batch_stops_when_a_step_resets_a_choice_out_of_view(phone):
    phone.show("""<select id=town aria-label=Town><option>None<option>Bath</select><div style='height: 1800px'></div>
        <input aria-label=Postcode oninput='town.selectedIndex = 0'><button>Send</button>""")
    refusal = phone.refusal("text_mismatch", "batch", "select Town Bath", "fill Postcode 1", "tap Send")
    assert "Bath was entered, and has become None" in refusal["error"]
    assert "Send" not in phone.clicks


@pytest.mark.parametrize("steps", [["tap Store", "button enter"], ["tap Store", "web dialog accept"]])
def test_a_batch_names_the_question_that_a_key_answered(phone, steps):
    phone.show("""<button onclick="confirm('Drop the old copies too?')">Store</button>""")
    assert '! answered "Drop the old copies too?"' in phone("batch", *steps)


@pytest.mark.parametrize("words", [["tap", "Send"], ["type", "hi", "--enter"]])
def test_a_message_does_not_go_to_another_recipient(phone, words):
    phone.show("""<header id=to>Ida</header><div style='height: 600px'></div>
        <div><input id=m aria-label=Message></div><div><button>Send</button></div><script>m.focus()</script>""")
    phone.page("to.textContent = 'Max'")
    assert "Max" in phone.refusal("stale_ref", *words)["error"]
    phone(*words)


def test_a_row_does_not_lend_the_control_of_a_row_inside_it(phone):
    phone.show("<ul><li><b>Ida</b><p>Nice</p><ul><li><b>Me</b> <button>Delete</button></ul></ul>")
    phone.refusal("not_found", "tap", "Ida >> Delete")
    phone("tap", "Me >> Delete")


@pytest.mark.parametrize(
    "body",
    [
        "<p>Sending your <a href=#>photo</a> now</p>",
        "<p>Sending your photo now</p><dialog id=d>Stop?<button>No</button></dialog><script>d.showModal()</script>",
    ],
    ids=["in parts", "under a dialog"],
)
def test_a_text_that_is_still_there_is_not_gone(phone, body):
    phone.show(body)
    phone.refusal("assertion_failed", "assert", "Sending your photo now", "--gone")


def test_an_element_keeps_its_ref_when_it_comes_to_read_like_one_of_an_earlier_load(phone):
    url = phone.site.add("<button id=b>Copying 10%</button>")
    for _ in range(2):
        button = ref(phone("open", url), "Copying")
        phone.page("b.textContent = 'Copying 60%'")
        phone.refusal("assertion_failed", "assert", button, "--gone")


def test_text_with_no_ink_is_not_on_screen(phone):
    outline = phone.show("""<p style='color: transparent'>Clear</p><p style='clip-path: inset(100%)'>Clipped</p>
        <p style='color: transparent; background: linear-gradient(red, blue) text'><b>Shaded</b></p>""")
    assert [word for word in ("Clear", "Clipped", "Shaded") if word in outline] == ["Shaded"]


def test_a_plain_field_named_password_is_secret(phone):
    phone.show("<label>New password <input></label>")
    assert "Olive77" not in phone("fill", "New password", "Olive77") + phone("history")


@pytest.mark.parametrize(
    ("box", "steps"),
    [
        ("onchange='n.value = 1'", ["fill Count 7", "tap Wrap"]),
        ("onclick='setTimeout(() => checked = false, 100)'", ["tap Wrap"]),
        ("", ["tap Wrap", "tap Count", "type 9"]),
    ],
)
def test_a_batch_stops_when_a_box_undoes_a_value_or_is_undone(phone, box, steps):
    phone.show(f"""<input id=n aria-label=Count oninput='w.checked &&= value != 9'>
        <label><input id=w type=checkbox {box}>Wrap</label><button>Order</button>""")
    assert "! field" in phone.refusal("text_mismatch", "batch", *steps, "tap Order")["error"]
    assert "Order" not in phone.clicks


def test_a_log_of_each_key_does_not_give_a_password_away(phone):
    phone.show("<input type=password aria-label=Key oninput=\"console.log('now', value)\">")
    phone("fill", "Key", "Wren5oak77")
    assert "Wre" not in phone("logs")


def test_a_button_out_of_view_is_refused_under_another_heading(phone):
    phone.show("<h2 id=who>Ida</h2><div style='height: 1500px'></div><button>Remove</button>")
    phone.page("who.textContent = 'Max'")
    assert "Max" in phone.refusal("stale_ref", "tap", "Remove")["error"]
    phone("tap", "Remove")


def test_a_batch_does_not_untick_a_box_that_an_earlier_step_has_ticked(phone):
    phone.show("""<select aria-label=Wrap onchange='card.checked = true'><option>None<option>Paper</select>
        <label><input id=card type=checkbox>Card</label>""")
    phone.refusal("stale_ref", "batch", "select Wrap Paper", "tap Card")
    assert phone.page("card.checked")


def test_open_starts_a_new_history(phone):
    phone.show("<h1>First</h1>")
    phone.show("<h1>Second</h1>")
    assert phone.page("history.length") == 1


def test_a_countdown_is_not_waited_out(phone):
    phone.show("""<button onclick=count()>Post</button><p id=bar hidden>Posting in <b id=n style='display: inline-block'></b>
        <button id=stop>Stop</button></p><script>async function count() { bar.hidden = false;
        for (let i = 9; i; i--) { n.textContent = i; await n.animate({scale: [2, 1]}, 1000).finished } }</script>""")
    answer = phone("tap", "Post", "--settle-timeout", "20s")
    assert 'Button "Stop"' in answer
    assert int(phone.page("n.textContent")) > 4


def test_a_change_of_style_alone_is_not_no_change(phone):
    phone.show("""<style>button:hover { color: red } .done { background: gold }</style>
        <button onclick="className = 'done'">Eggs</button><button>Rice</button>""")
    assert (phone("tap", "Eggs"), phone("tap", "Rice")) == (
        "only a colour, a style or a picture has changed",
        "no change",
    )


def test_a_line_that_has_gone_from_above_a_button_stops_the_tap(phone):
    phone.show("<h2>Basket</h2><p id=off>Half price</p><button>Buy</button>")
    phone.page("off.remove()")
    phone.refusal("stale_ref", "tap", "Buy")
    phone("tap", "Buy")


def test_a_check_of_the_button_does_not_show_the_question(phone):
    phone.show(f"{ASK}<h1>Home</h1>")
    phone.page("ask('Wipe the card?')")
    phone("assert", "OK")
    assert "Wipe the card?" in phone.refusal("stale_ref", "tap", "OK")["error"]
    phone("tap", "OK")


def test_select_adds_to_a_list_that_takes_several(phone):
    phone.show("<label>Tags <select id=s multiple><option>Ash<option>Elm</select></label>")
    phone("select", "Tags", "Elm")
    assert phone.page("s.value") == "Elm"


@pytest.mark.parametrize("own", [True, False])
def test_a_calendar_after_a_field_is_used_only_if_the_field_opens_none(phone, own):
    phone.show(f"""{ASK}{DAYS}<input id=d aria-label=Start readonly onclick="{"sheet(days('popup'))" if own else ""}">
        <div id=box></div><script>let used; box.innerHTML = days('inline');
        const take = (name, day) => {{ used = name; d.value = '2031-03-' + day; sheet('') }};
        const popup = (day) => take('popup', day), inline = (day) => take('inline', day)</script>""")
    phone("fill", "Start", "2031-03-17")
    assert phone.page("used") == ("popup" if own else "inline")


def test_a_change_that_takes_several_frames_to_begin_is_awaited(phone):
    phone.show("""<button onclick="later(6)">Show</button><p id=out></p><script>
        const later = (frames) => frames ? requestAnimationFrame(() => later(frames - 1)) : out.append('Shown')</script>""")
    assert phone("tap", "Show") == '+ "Shown"'


def test_a_wait_timeout_excuses_nothing_if_the_target_was_ready(phone):
    phone.show("<p id=total>Total $10</p><button>Pay</button>")
    phone.page("total.textContent = 'Fee and total $990'")
    phone.refusal("stale_ref", "tap", "Pay", "--wait-timeout", "2s")
    assert phone.clicks == []


def test_words_that_rotate_over_a_button_are_not_live(phone):
    phone.show("""<p id=deal>Lamp</p><button onclick="window.bought = deal.textContent">Buy</button><script>
        let n = 0; const rotate = () => setInterval(() => deal.textContent = 'Sofa' + 'a'.repeat(++n), 150)
        </script>""")
    phone.page("rotate()")
    for _ in range(2):
        shown = phone.page("n")
        until(lambda shown=shown: phone.page("n") > shown)
        phone.refusal("stale_ref", "tap", "Buy")


def test_a_menu_is_not_used_once_its_row_is_another(phone):
    row = "<li><span id={0}>{0}</span> <button onclick='menu.hidden = false'>More</button></li>"
    phone.show(f"""<ul>{row.format("Ann")}{row.format("Bob")}</ul>
        <div id=menu role=menu hidden><button role=menuitem>Delete</button></div>""")
    phone("tap", "Ann >> More")
    phone.page("Ann.textContent = 'Cyd'")
    assert "Cyd" in phone.refusal("stale_ref", "tap", "Delete")["error"]
    assert phone.clicks == ["More"]


def test_a_batch_names_a_question_that_is_in_no_dialog(phone):
    phone.show("""<button onclick='ask.hidden = false'>Delete</button>
        <div id=ask hidden><p>Delete 37 projects?</p><button onclick='ask.hidden = true'>Yes</button></div>""")
    assert '! answered "Delete 37 projects?"' in phone("batch", "tap Delete", "tap Yes")


def test_a_value_that_changes_after_a_button_stops_the_next_step(phone):
    phone.show(
        "<input id=amount aria-label=Amount><div style='height: 500px'></div><p>End</p><button>Check</button><button>Send</button>"
    )
    phone("fill", "Amount", "50", "--quiet")
    phone("tap", "Check", "--quiet")
    phone.page("amount.value = '5000'")
    assert "5000" in phone.refusal("stale_ref", "tap", "Send")["error"]
    phone("tap", "Send")


def test_a_caption_does_not_reach_past_a_divider(phone):
    phone.show("<div>Nickname</div><hr><input id=other>")
    phone.refusal("no_focus", "fill", "Nickname", "Bo")
    assert phone.page("other.value") == ""


def test_gone_is_not_proved_behind_an_alert(phone):
    phone.show("<p>Draft</p><button onclick=\"alert('Not allowed')\">Delete</button>")
    phone("tap", "Delete")
    phone.refusal("assertion_failed", "assert", "Draft", "--gone")
    phone("assert", "Something else", "--gone")
    phone("tap", "OK")


def test_gone_takes_words_that_were_never_a_line_for_a_part_of_one(phone):
    phone.show("<p>Error: card declined</p><button onclick=\"this.outerHTML = '<p>Milk deleted</p>'\">Milk</button>")
    phone.refusal("assertion_failed", "assert", "Error", "--gone")
    phone("tap", "Milk")
    phone("assert", "Milk", "--gone")


def test_a_server_error_page_proves_nothing(desk):
    desk.show("<p>Start</p>")
    desk("web", "mock", "/broken", "--status", "500", "--body", "Oops")
    try:
        (desk.cwd / "a.flow").write_text(f"open {desk.site.url('/broken')}\n")
        done = desk.call("run", "a.flow")
        assert done.returncode == 1
        assert "HTTP 500" in done.stdout + done.stderr
        desk.refusal("assertion_failed", "assert", "Sign in", "--gone")
        (desk.cwd / "a.flow").write_text(f"open {desk.site.url('/broken')}\nassert Oops\n")
        desk("run", "a.flow")
    finally:
        desk("web", "mock", "--clear")


def test_a_choice_with_another_word_is_not_the_choice(phone):
    phone.show("""<button id=size onclick='list.hidden = false'>Size: Small</button>
        <div id=list role=listbox hidden onclick="size.textContent = 'Size: Extra Large'; this.hidden = true">
        <div role=option>Small</div><div role=option>Large</div></div>""")
    phone.refusal("text_mismatch", "select", "Size: Small", "Large")


def test_type_adds_to_a_field_that_selects_all_on_focus(phone):
    phone.show("<input id=note aria-label=Note value=Call onclick=this.select()>")
    phone("type", "--in", "Note", " Ann")
    assert phone.page("note.value") == "Call Ann"
    phone("tap", "Note")
    assert "! replaced" in phone("type", "Bob")


def test_quick_taps_are_single_and_carry_the_real_time(phone):
    phone.show("""<button onclick="seen.push([event.detail, performance.now() >= event.timeStamp])">More</button>
        <script>const seen = []</script>""")
    phone("batch", *["tap More"] * 5)
    assert phone.page("seen") == [[1, True]] * 5


def test_a_tap_is_cancelled_if_its_target_moves_before_the_finger_lifts(phone):
    phone.show("""<div id=help style='height: 40px'>Help</div><div><button>Save</button></div><button>Delete</button>
        <script>addEventListener('pointerdown', () => document.getElementById('help')?.remove())</script>""")
    phone.refusal("moving", "tap", "Save")
    assert phone.clicks == []
    phone("tap", "Save")
    assert phone.clicks == ["Save"]


def test_a_tap_that_leaving_a_field_makes_miss_is_an_error(phone):
    phone.show("""<input aria-label=Mail onblur="note.textContent = 'Looks good'">
        <div id=note style='line-height: 40px'></div><button id=save>Save</button>""")
    phone("fill", "Mail", "a@example.com")
    assert phone.refusal("moving", "tap", "Save")["sent"] is True
    assert "save" not in phone.clicks


@pytest.mark.parametrize("style", ["margin-top: 2000px", "position: fixed; bottom: 0"])
def test_what_is_only_out_of_sight_has_not_gone(phone, style):
    phone.show(f"""<p>Files</p><p style='{style}'>Uploading</p>
        <div style='position: fixed; inset: auto 0 0; height: 80px; background: white'>Cookies</div>""")
    assert "still there" in phone.refusal("assertion_failed", "assert", "Uploading", "--gone")["error"]


def test_a_tree_item_does_not_lend_the_control_of_an_item_inside_it(phone):
    phone.show("""<ul role=tree><li role=treeitem><div>Docs</div><ul role=group>
        <li role=treeitem>cv.pdf <button>Delete</button></li></ul></li></ul>""")
    phone.refusal("not_found", "tap", "Docs >> Delete")


@pytest.mark.parametrize(
    "line", ["${value} (new tag)", "${value} (neu anlegen)", "<p>Luo uusi</p><p>${value}, tagi</p>"]
)
def test_a_suggestion_that_repeats_what_was_typed_is_not_chosen(phone, line):
    phone.show(f"""<input role=combobox aria-label=Tag oninput="tags.innerHTML = `<li role=option id=o>{line}`">
        <ul id=tags role=listbox></ul>""")
    assert "offers no option" in phone.refusal("not_found", "select", "Tag", "bug")["error"]
    assert "o" not in phone.clicks


def test_a_real_suggestion_is_chosen_beside_one_that_repeats_what_was_typed(phone):
    phone.show("""<input id=city role=combobox aria-label=City oninput="tags.innerHTML =
            `<li role=option>${value} (neu anlegen)<li role=option>Oslo (OSL)`">
        <ul id=tags role=listbox onclick="city.value = event.target.textContent; innerHTML = ''"></ul>""")
    assert 'value="Oslo (OSL)"' in phone("select", "City", "Oslo")


SHADOWED = """<button id=save onclick=d.showModal()>Save</button><button onclick=d.showModal()>Archive</button>
    <dialog id=d><p>Overwrite all 37 projects?</p><button id=overwrite onclick=d.close()>Save</button></dialog>"""


def test_a_label_in_a_batch_does_not_pass_to_a_dialog_that_another_control_raised(phone):
    phone.show(SHADOWED)
    assert "Overwrite all 37" in phone.refusal("stale_ref", "batch", "tap Archive", "tap Save")["error"]
    assert "overwrite" not in phone.clicks


def test_a_batch_confirms_with_the_label_that_it_has_just_pressed(phone):
    phone.show(SHADOWED)
    assert "Overwrite all 37" in phone("batch", "tap Save", "tap Save")
    assert phone.clicks == ["save", "overwrite"]


@pytest.mark.parametrize(("way", "style"), [("down", "height: 3000px"), ("right", "width: 3000px; height: 800px")])
def test_a_text_that_was_scrolled_away_has_not_gone(phone, way, style):
    phone.show(f"<div style='overflow: auto; height: 820px'><div style='{style}'>Unpaid <p align=right>x</div></div>")
    phone("scroll", way, "600")
    assert "out of view" in phone.refusal("assertion_failed", "assert", "Unpaid", "--gone")["error"]


def test_enter_fails_if_the_app_takes_another_value(phone):
    phone.show(
        """<form onsubmit='return false'><input aria-label=Count onchange='value = Math.min(value, 10)'></form>"""
    )
    phone.refusal("text_mismatch", "fill", "Count", "50", "--enter")


def test_no_change_is_not_said_before_a_polls_next_round(phone):
    phone.show("""<button onclick='wanted = true'>Go</button><p id=out></p>
        <script>let wanted = false; setInterval(() => wanted && (out.textContent = 'Gone'), 900)</script>""")
    assert phone("tap", "Go") == '+ "Gone"'


def test_a_batch_says_which_way_a_box_went_before_the_form_was_sent(phone):
    phone.show("""<form id=f><label><input type=checkbox checked>Ida</label><label><input type=checkbox>Max</label>
        <button type=button onclick="f.innerHTML = 'Saved'">Save</button></form>""")
    lines = phone("batch", "tap Ida", "tap Max", "tap Save").splitlines()
    assert lines[:3] == ["ran 3 steps", 'set "Ida off"', 'set "Max on"']


def test_select_does_not_tap_a_caption_that_two_controls_share(phone):
    phone.show("""<div contenteditable style='height: 40px; border: 1px solid'></div><div>Plan</div>
        <div id=plan role=combobox tabindex=0 style='height: 40px; border: 1px solid'></div>""")
    assert phone.refusal("ambiguous", "select", "Plan", "Free")["sent"] is False
