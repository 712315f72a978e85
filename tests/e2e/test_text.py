"""Typing, reading back, choosing, and keeping secrets."""

import pytest

from harness import ref

FIELD = "<label>Name <input id=f value=old></label>"


@pytest.mark.parametrize(
    "text",
    ["שלום עולם", "你好，世界", "Zoë 👩‍👩‍👧 ok", "a\"b'c\\d $(x) `y` <b>", "[a,b]", "-x", "x" * 3000, ""],
    ids=lambda text: ascii(text[:12]),
)
def test_any_text_arrives_whole(phone, text):
    phone.show(FIELD)
    assert phone.data("fill", "Name", "--", text)["readBack"] == "exact"
    assert phone.page("f.value") == text


def test_type_adds_by_real_keys_and_enter_submits(phone):
    phone.show(f"""<form onsubmit='out.textContent = `Sent ${{f.value}}`; f.value = ``; return false'>{FIELD}</form><p id=out></p>
        <script>const keys = []; onkeydown = (event) => keys.push(event.isTrusted && event.key)</script>""")
    assert phone.refusal("no_focus", "type", "x")["sent"] is False
    phone("tap", "Name")
    assert '"Sent oldHi"' in phone("type", "Hi", "--enter")
    assert phone.page("keys") == ["End", "H", "i", "Enter"]


def test_paste_goes_through_the_clipboard(phone):
    phone.show(
        FIELD
        + "<script>let pasted; f.onpaste = (event) => pasted = event.isTrusted && event.clipboardData.getData('text')</script>"
    )
    phone("paste", "größer", "--in", "Name", "--replace")
    assert phone.page("[pasted, f.value]") == ["größer", "größer"]


@pytest.mark.parametrize(
    "field", ["<textarea id=f aria-label=Note></textarea>", "<div id=f contenteditable aria-label=Note>old</div>"]
)
def test_lines_from_standard_input(phone, field):
    phone.show(field)
    phone("fill", "Note", "--stdin", input="one\r\ntwo\r\n")
    assert phone.page("f.value ?? f.innerText") == "one\ntwo"


def test_a_field_that_groups_digits_is_reported_and_left_alone(phone):
    phone.show("""<input id=f aria-label=Card oninput="inputs++; f.value = f.value.replace(/\\D/g, '').replace(/(.{4})(?=.)/g, '$1 ')">
        <script>let inputs = 0</script>""")
    assert phone.data("fill", "Card", "4242424242424242")["readBack"] == "reformatted"
    assert phone.page("[f.value, inputs]") == ["4242 4242 4242 4242", 16]


@pytest.mark.parametrize(("limit", "kept"), [("maxlength=3", "abc"), ("onbeforeinput='return false'", "")])
def test_lost_text_is_an_error_and_is_not_typed_again(phone, limit, kept):
    phone.show(f"<input id=f aria-label=Code {limit}><script>let keys = 0; onkeydown = () => void keys++</script>")
    assert phone.refusal("text_mismatch", "fill", "Code", "abcdef")["sent"] is True
    assert phone.page("[f.value, keys]") == [kept, 6]


def test_a_code_spread_over_boxes_is_not_lost(phone):
    phone.show(
        "".join(f"<input aria-label='Digit {n}' size=1 oninput='this.nextElementSibling?.focus()'>" for n in range(4))
    )
    phone("fill", "Digit 0", "4711")
    assert phone.page("[...document.querySelectorAll('input')].map((box) => box.value)") == list("4711")


def test_fill_refuses_what_is_not_a_field(phone):
    phone.show("<button>Delete</button><input aria-label=Fixed readonly>")
    phone.refusal("no_focus", "fill", "Delete", "x")
    phone.refusal("disabled", "fill", "Fixed", "x")
    assert phone.touches == []


@pytest.mark.parametrize("no_daemon", ["0", "1"])
def test_a_password_reaches_no_output_and_no_file(cold, no_daemon):
    secret = "hunter2 &Sésame"
    cold.env["TAPSIGHT_NO_DAEMON"] = no_daemon
    cold.show("""<input id=f type=password aria-label=Password><p id=out></p><button onclick="f.type = 'text';
        document.title = out.textContent = `You typed ${f.value}`; console.log(f.value);
        history.pushState(0, '', '?' + new URLSearchParams({p: f.value})); throw new Error(f.value)">Show</button>""")
    said = [
        cold("fill", "Password", secret, "--json"),
        cold("tap", "Show"),
        cold("ui", "--json"),
        cold("find", "typed"),
    ]
    said += [cold("describe", "Password"), cold.call("assert", "Password", "--value", secret + "x").stderr]
    assert cold.page("[f.value, f.type]") == [secret, "text"]
    assert '"readBack":"masked"' in said[0]
    assert "You typed •••" in said[1]
    stored = [path.read_text() for path in cold.folder.iterdir() if path.is_file()]
    assert not [text for text in said + stored if "hunter2" in text]


def test_secret_hides_text_in_a_plain_field_even_when_it_is_respelt(phone):
    phone.show("""<input id=f aria-label=Token oninput="f.value = f.value.toUpperCase()">""")
    said = phone("fill", "Token", "tok-abc999", "--secret") + phone("ui")
    assert phone.page("f.value") == "TOK-ABC999"
    assert "abc999" not in said.lower()


def test_select_on_a_native_list(phone):
    phone.show("""<label>Size <select id=f onchange='changes.push(event.isTrusted)'><option>Small<option disabled>Medium
        <option selected>Large<optgroup label=More><option>Huge</optgroup></select></label><script>const changes = []</script>""")
    assert '"Small" "Large" "Huge"' in phone.refusal("not_found", "select", "Size", "Medium")["hint"]
    assert phone.touches == []
    assert 'value="Huge"' in phone("select", "Size", "huge")
    assert phone.page("[f.value, changes]") == ["Huge", [True]]


def test_select_on_a_custom_list_ignores_the_same_word_elsewhere(phone):
    options = "".join(f"<li role=option id=o{n} style='height: 44px'>Choice {n}</li>" for n in range(30))
    outline = phone.show(f"""<button id=decoy>Choice 20</button><button role=combobox id=pick onclick='list.hidden = false'>Pick</button>
        <ul id=list role=listbox hidden style='height: 200px; overflow: auto' onclick='list.hidden = true; pick.textContent = event.target.textContent'>{options}</ul>""")
    phone("select", ref(outline, "Pick"), "Choice 20")
    assert phone.clicks == ["pick", "o20"]


def test_select_types_into_a_field_that_suggests(phone):
    phone.show("""<input id=to aria-label=To><input id=note aria-label=Note value=Keep><div id=list></div><script>
        to.oninput = () => list.innerHTML = ['Oslo (OSL)', 'Osloer Strasse', 'Paris (CDG)', 'Paris (ORY)']
          .filter((place) => place.startsWith(to.value)).map((place) => `<button>${place}</button><br>`).join('');
        list.onclick = ({target}) => { to.value = target.textContent; list.innerHTML = '' }</script>""")
    assert "(ORY)" in phone.refusal("ambiguous", "select", "To", "Paris")["hint"]
    phone("fill", "To", "")
    phone("web", "eval", "list.innerHTML = ''")
    assert 'value="Oslo (OSL)"' in phone("select", "To", "Oslo")
    phone.refusal("not_found", "select", "Note", "Oslo")
    assert phone.page("note.value") == "Keep"


def test_a_choice_that_is_not_taken_and_a_fill_that_appends_are_errors(phone):
    phone.show("""<button role=combobox aria-label=Size onclick='list.hidden = false'>Small</button>
        <ul id=list role=listbox hidden onclick='list.hidden = true'><li role=option style='height: 44px'>Large</ul>
        <input aria-label=Name value=Robin onbeforeinput='this.selectionStart = this.value.length'>""")
    phone.refusal("text_mismatch", "select", "Size", "Large")
    assert '"RobinAda"' in phone.refusal("text_mismatch", "fill", "Name", "Ada")["error"]


def test_the_browsers_own_dialogs_are_screens_too(phone):
    phone.show(
        """<button onclick="out.textContent = confirm('Sure?') && prompt('Name?', 'nobody')">Ask</button><p id=out>"""
    )
    assert '"Sure?"' in phone("tap", "Ask")
    assert '"Name?"' in phone("tap", "OK")
    phone("fill", "Answer", "Ada")
    assert '"Ada"' in phone("tap", "OK")
    assert phone.page("out.textContent") == "Ada"


def test_a_browser_dialog_has_the_size_of_a_turned_screen(phone):
    phone.show("""<button onclick="out.textContent = confirm('Sure?')">Ask</button><p id=out>""")
    phone("orientation", "landscape")
    phone("tap", "Ask")
    screen = phone.data("ui")["screen"]
    phone("tap", "OK")
    phone("orientation", "portrait")
    assert (screen["width"], screen["height"]) == (874, 402)
    assert phone.page("out.textContent") == "true"


def test_every_character_reaches_the_key_handlers(phone):
    phone.show("""<input aria-label=Search onkeyup="seen = value">
        <input aria-label=Latin onkeypress="return /[a-z]/.test(event.key)">
        <script>let seen, composed; addEventListener('compositionend', (event) => composed = event.data)</script>""")
    phone("fill", "Search", "café 京都")
    assert phone.page("[seen, composed]") == ["café 京都", "京都"]
    assert '"caf"' in phone.refusal("text_mismatch", "fill", "Latin", "café")["error"]


def test_type_adds_after_the_last_line(phone):
    phone.show("<textarea id=f aria-label=Note rows=3>a long first line\na long second line\nend</textarea>")
    phone("type", "!", "--in", "Note")
    assert phone.page("f.value") == "a long first line\na long second line\nend!"
