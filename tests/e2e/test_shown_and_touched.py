"""What is printed is what a page draws, and a finger changes only what was named."""

SLIDER = "<input type=range value=10 style='display: block; width: 100%; height: 32px; margin: 0' oninput='moved++'>"


def test_a_scroll_changes_no_slider(phone):
    rows = "".join(f"<label style='display: block; padding: 9px'>Room {i}{SLIDER}</label>" for i in range(30))
    phone.show(f"<script>moved = 0</script><div style='height: 1700px'>Lights</div>{rows}<button id=b>Save</button>")
    phone("tap", "Save")
    phone("scroll", "up", "300")
    assert (phone.page("moved"), phone.clicks) == (0, ["b"])


def test_a_scroll_with_no_safe_start_is_refused(phone):
    phone.show(f"<script>moved = 0</script><body style='margin: 0'>{SLIDER * 40}")
    assert phone.refusal("covered", "scroll", "down", "300")["sent"] is False


def test_texts_are_printed_as_they_are_drawn(phone):
    dots = "style='-webkit-text-security: disc'"
    mask = "mask: linear-gradient(#000, #000)"
    outline = phone.show(f"""<p><label>Rate <output>$120</output></label></p>
        <p><label for=o>Fee</label> <output id=o>$8</output></p>
        <p id=n>Other</p><label>Town <input aria-labelledby=n></label>
        <p>Key <code {dots}>hush1</code></p><textarea {dots}>hush2</textarea><div contenteditable {dots}>hush3</div>
        <label>Code <b {dots}>hush4</b><input></label><div contenteditable>a <b {dots}>hush5</b></div>
        <p style='{mask} 0 0 / 0% 100% no-repeat'>hush6</p><p style='{mask} -50px 0 / 50px 100% no-repeat'>hush7</p>
        <p style='mask: linear-gradient(#0000, #0000)'>hush8</p><p style='{mask} 0 0 / 90% 100% no-repeat'>Half</p>""")
    assert "hush" not in outline
    for text in ["Rate", "$120", "Fee", "$8", "Town", "Key •••••", "Half"]:
        assert f'"{text}"' in outline
    phone.refusal("assertion_failed", "assert", "$120", "--gone")


def test_only_a_chosen_option_is_a_lists_value(phone):
    phone.show("""<label for=a>Size</label><select id=a size=2><option selected>S<option>L</select>
        <label for=b>Extras</label><select id=b multiple><option selected>Ham<option>Egg</select>""")
    for name, chosen, offered in [("Size", "S", "L"), ("Extras", "Ham", "Egg")]:
        phone("assert", name, "--value", chosen)
        phone.refusal("assertion_failed", "assert", name, "--value", offered)


def test_a_tap_does_not_reach_a_control_beside_the_finger(phone):
    chip = """<p><span role=button onclick="got.push('chip')" style='display: inline-flex; padding: {}px'>{}<svg
        onclick="event.stopPropagation(); got.push('remove')" width=28 height=24><path d='M2 2L22 22' /></svg></span>"""
    phone.show("<script>got = []</script>" + chip.format(8, "A") + chip.format(0, "I"))
    phone("tap", "A")
    phone.refusal("moving", "tap", "I")
    assert phone.page("got") == ["chip"]


def test_a_batch_fails_if_leaving_a_field_rewrites_another_later(phone):
    form = """<input id=a aria-label=Name onchange="setTimeout(() => {}, 50)"><input id=b aria-label=Slug>
        <button onclick="setTimeout(() => b.value = '', 150)">Save</button>"""
    steps = ["batch", "fill Slug mine", "fill Name Bob", "tap Save"]
    phone.show(form.format("b.value = a.value"))
    phone.refusal("text_mismatch", *steps)
    phone.show(form.format("0"))
    phone(*steps)


def test_a_batch_calls_a_nameless_box_by_its_role(phone):
    phone.show("<input type=checkbox><hr><button>Save</button>")
    assert 'set "Checkbox on"' in phone("batch", "tap role=Checkbox", "tap Save")
