"""Size, depth, damaged state, failed output and other callers."""

import json

import pytest

from harness import THOROUGH, ref, until_busy

NO_DAEMON = {"TAPSIGHT_NO_DAEMON": "1"}


def rows(count):
    return f"""<div id=list></div><script>list.innerHTML = Array.from({{length: {count}}},
        (_, n) => `<button style="display: block; height: 44px">Row ${{n}}</button>`).join('')</script>"""


def nested(depth):
    return f"""<p>Top</p><script>let at = document.body;
        for (let n = 0; n < {depth}; n++) at = at.appendChild(document.createElement('div'));
        at.innerHTML = '<button id=deep><b>Deep</b> down</button>'</script>"""


def test_the_end_of_a_long_list_is_reached(phone):
    count = 10000 if THOROUGH else 4200
    phone.show(rows(count))
    phone("tap", f"Row {count - 1}", "--quiet")
    assert phone.clicks == [f"Row {count - 1}"]


def test_a_page_over_the_limit_of_size_opens_and_says_what_it_cannot_reach(phone):
    assert '"Row 3"' in phone.show(rows(100000) if THOROUGH else rows(61000).replace("button", "div"))
    assert "too large" in phone.refusal("not_found", "tap", "Row 60999")["error"]
    assert phone.touches == []
    phone.show("<p>Small again</p>")


def test_depth_works_below_its_limit_and_is_named_above_it(phone):
    phone("tap", ref(phone.show(nested(950)), '"Deep down"'))
    assert phone.clicks == ["deep"]
    for depth in (1500, 2000):
        outline = phone.show(nested(depth))
        assert '"Top"' in outline
        assert "1,000 levels" in outline


@pytest.mark.parametrize("name", ["memory.json", "browser.json", "secrets.json"])
@pytest.mark.parametrize("damage", ["cut", "emptied", "mistyped"])
def test_a_damaged_file_of_state_aborts_nothing(cold, name, damage):
    cold.env |= NO_DAEMON
    old = ref(cold.show("<button>One</button><input type=password>"), "One")
    text = (cold.folder / name).read_text()
    saved = json.loads(text)
    mistyped = {key: value if key == "version" else [{"x": "y"}] for key, value in saved.items()}
    damaged = {"cut": text[: len(text) // 2], "emptied": json.dumps({"version": saved["version"]})}
    (cold.folder / name).write_text(damaged.get(damage, json.dumps(mistyped)))
    del cold.env["TAPSIGHT_NO_DAEMON"]
    if name == "memory.json":
        assert ref(cold("ui"), "One") != old
    assert '"Two"' in cold.show("<button>Two</button>")


@pytest.mark.parametrize("words", [["ui"], ["ui", "--json"], ["screenshot", "--output", "-"], ["stream-video"]])
def test_a_failed_write_to_standard_output_is_an_error(phone, words):
    phone.show("<p>Something</p>")
    with open("/dev/full", "w") as full:
        done = phone.call(*words, stdout=full)
    assert done.returncode == 69
    assert "cannot write to standard output" in done.stderr


@pytest.mark.parametrize("words", [["wait", "Done", "--timeout"], ["tap", "Done", "--wait-timeout"]])
def test_a_caller_that_waits_does_not_hold_up_another(phone, words):
    phone.show(
        """<button onclick="this.after(Object.assign(document.createElement('button'), {textContent: 'Done'}))">Go</button>"""
    )
    with phone.start(*words, "20s", env={"TAPSIGHT_CALLER": "other"}) as waiting:
        until_busy(phone)
        phone("tap", "Go")
        assert waiting.wait(30) == 0


def test_an_alert_that_a_popup_raises_in_its_opener_can_be_answered(phone):
    popup = phone.site.add("<h1>Popup</h1><button onclick='opener.alert(`From the popup`)'>Tell</button>")
    phone.show(f"<button onclick='window.open(`{popup}`)'>Open</button>")
    phone("tap", "Open")
    assert "From the popup" in phone("tap", "Tell") + phone("ui")
    assert '"Popup"' in phone("web", "dialog", "accept")


def test_a_hold_of_no_length_is_refused(phone):
    phone.sample()
    phone.refusal("usage", "updates", "hold", "--expire", "0s", status=64)
