"""Checks, flows and answers that must not report success for what did not happen."""

import pytest

from harness import RECORDER

CLAMPED = """<input aria-label=Amount onblur="value = Math.min(value, 100)"><input aria-label=Note>
    <button onclick="p.textContent = 'Sent'">Send</button><p id=p></p>"""
DEPENDENT = """<select aria-label=State id=state><option>-<option>ON</select>
    <select aria-label=Country onchange="state.value = '-'"><option>US<option>CA</select><button>Save</button>"""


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
    phone.show("""<table><tr><th>Day<th>Time<th>Act
        <tr><td rowspan=2>Mon<td>9:00<td><button>Cancel</button><tr><td>10:00<td><button>Cancel</button>
        <tr><td rowspan=2>Tue<td>9:00<td>Free<tr><td>10:00<td>Booked</table>""")
    phone.refusal("ambiguous", "tap", "Mon >> Cancel")
    phone.refusal("assertion_failed", "assert", "Tue >> Booked", "--gone")
    phone("assert", "Mon >> Booked", "--gone")


def test_drawn_texts_outside_the_dom_are_printed(phone):
    outline = phone.show("""<style>h2::before { content: "Step " counter(s) ": " }</style><h2>Pack</h2>
        <input type=button value="Pay $90" aria-label=Submit><form><input required><button>Join</button></form>""")
    assert "Step {counter}:" in outline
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
