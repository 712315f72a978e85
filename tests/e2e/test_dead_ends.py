"""Pages on which a user can go on, and so must a command."""

import re

import pytest

MESSAGES = "".join(f"<p onclick='clicks.push({n})' style='padding: 20px'>Message {n}</p>" for n in range(40, 0, -1))


@pytest.mark.parametrize("flip", ["transform: scaleY(-1)", "scale: 1 -1", "rotate: 180deg"])
def test_a_list_that_is_drawn_upside_down_scrolls_the_way_it_looks(phone, flip):
    style = f"<style>div {{ height: 800px; overflow: auto }} div, p {{ {flip} }}</style>"
    assert "more above" in phone.show(f"{style}<div>{MESSAGES}</div>")
    assert phone.data("scroll", "up", 300)["moved"]["y"] == -300
    phone("tap", "Message 5")
    assert 5 in phone.page("clicks")


def test_a_scroll_starts_beside_an_editor_that_keeps_every_touch(phone):
    phone.show("<div style='margin: 16px; height: 1500px; touch-action: none'>An editor</div><button>Commit</button>")
    phone("tap", "Commit")
    assert phone.page("clicks") == ["Commit"]


def test_a_draggable_card_is_dropped_only_after_a_long_press(phone):
    phone.show(
        """<p id=card draggable=true style='padding: 30px' ondragstart="event.dataTransfer.setData('text', 'fence')">Fence</p>
        <h2 style='padding: 90px' ondragover='event.preventDefault()' ondrop="clicks.push(event.dataTransfer.getData('text'))">Done</h2>"""
    )
    phone("drag", "Fence", "Done", "--hold", "0s", "--duration", "100ms")
    assert phone.page("clicks") == []
    phone("drag", "Fence", "Done")
    assert phone.page("clicks") == ["fence"]


def test_options_with_one_label_are_told_apart(phone):
    phone.show(
        """<label>Town <select id=town><option>Any<optgroup label=Oregon><option value=or>Portland</optgroup>
        <optgroup label=Maine><option value=me>Portland</optgroup></select></label>"""
    )
    assert '"Portland (Oregon)" "Portland (Maine)"' in phone.refusal("ambiguous", "select", "Town", "Portland")["hint"]
    for words, value in [(["me", "--by", "value"], "me"), ([1, "--by", "index"], "or"), (["Portland (Maine)"], "me")]:
        phone("select", "Town", *words)
        assert phone.page("town.value") == value


def test_a_far_option_takes_few_keys_and_sends_one_change(phone):
    options = "".join(f"<option {'disabled' if n == 998 else ''}>City {n}" for n in range(1000))
    phone.show(f"<label>City <select onchange='clicks.push([this.value, event.isTrusted])'>{options}</select></label>")
    for city in ["City 999", "City 500", "City 501", "City 3"]:
        phone.page("clicks.length = 0")
        phone("select", "City", city)
        assert [click for click in phone.page("clicks") if isinstance(click, list)] == [[city, True]]


def test_fill_takes_the_field_and_not_a_link_of_its_name(phone):
    field = "<label>Date <input id=date></label>"
    phone.show(f"<a href=#date aria-label=Date>§</a>{field}")
    phone("fill", "Date", "x")
    assert phone.page("date.value") == "x"
    phone.show(f"<label>Date <input readonly></label>{field}")
    phone.refusal("ambiguous", "fill", "Date", "x")


def test_a_find_with_no_match_does_not_end_a_batch(phone):
    phone.show("<button>Next</button>")
    assert "the other steps ran" in phone.refusal("not_found", "batch", "find Invoice", "tap Next")["error"]
    assert phone.page("clicks") == ["Next"]


RECYCLED = """<div id=list style='height: 800px; overflow: auto'><div id=rows style='height: 6000px; position: relative'></div></div>
<script>(list.onscroll = () => {
  const first = Math.floor(list.scrollTop / 50);
  for (let n = first; n < Math.min(120, first + 18); n++) {
    const row = rows.children[n % 18] ?? rows.appendChild(document.createElement('div'));
    row.style = `position: absolute; top: ${n * 50}px; height: 50px; width: 100%`;
    const html = `<span>Order ${n}</span> <button>${n % 40 ? 'Paid' : 'Due'}</button>`;
    if (row.innerHTML != html) row.innerHTML = html;
  }
})()</script>"""


def test_one_call_reads_every_recycled_row_once(phone):
    phone.show(RECYCLED)
    assert re.findall(r"Order (\d+)", " ".join(phone.data("scroll", "down", "--read")["rows"])) == list(
        map(str, range(120))
    )
    answer = phone("scroll", "up", "--matching", "due")
    assert answer.startswith('read 120 lines, reached the end; 3 with "due"')
    assert re.findall(r"Order (\d+)", answer) == ["0", "40", "80"]


def drop_zones(on_pickup):
    return f"""<style>div {{ padding: 14px; background: white }}</style>
        <div draggable=true ondragstart="setTimeout(() => {{ {on_pickup} }})">Card</div>
        <div id=trash hidden>Trash</div><div id=done>Done</div>
        <script>for (const zone of [trash, done]) {{
          zone.ondragover = (event) => event.preventDefault();
          zone.ondrop = () => clicks.push(zone.id);
        }}</script>"""


def test_a_drop_follows_a_target_that_the_pickup_moves(phone):
    phone.show(drop_zones("trash.hidden = false"))
    phone("drag", "Card", "Done", "--duration", "100ms")
    assert phone.page("clicks") == ["done"]


@pytest.mark.parametrize("change", ["done.hidden = true", "trash.style = 'position: fixed; width: 100%'"])
def test_nothing_is_dropped_on_what_takes_the_place_of_the_target(phone, change):
    phone.show(drop_zones(f"trash.hidden = false; {change}"))
    phone.refusal("moving", "drag", "Card", "Done", "--duration", "100ms")
    assert phone.page("clicks") == []


def test_a_drop_does_not_chase_a_row_that_makes_room(phone):
    rows = "".join(f"<p draggable=true style='padding: 14px; margin: 0'>{name}</p>" for name in "ABCD")
    phone.show(
        f"""<div id=rows ondragstart="held = event.target" ondragover="event.preventDefault()" ondrop="clicks.push(1)"
        ondragenter="event.target[held.offsetTop < event.target.offsetTop ? 'after' : 'before'](held)">{rows}</div>"""
    )
    phone("drag", "A", "C", "--duration", "200ms")
    assert phone.page("[rows.textContent, clicks]") == ["BCAD", [1]]


def test_options_that_the_list_hides_are_not_counted(phone):
    hidden = """<option style='display: none'>Gone<optgroup hidden label=Old><option>Older</optgroup>
        <optgroup style='display: none' label=Past><option>Oldest</optgroup>"""
    options = "".join(f"<option>Item {n}" for n in range(40))
    phone.show(f"<label>Size <select id=size><option>Pick{hidden}{options}</select></label>")
    for item in ["Item 2", "Item 35"]:
        phone("select", "Size", item)
        assert phone.page("size.value") == item
    phone.refusal("not_found", "select", "Size", "Older")
