"""Faults that users of other tools have reported, judged by what the page itself recorded."""

import json
import os
import re

import pytest

from harness import ref, until
from pages import feed


def test_a_ref_from_the_previous_screen_is_refused_and_says_what_is_there_now(phone):
    outline = phone.show("""<main id=m></main><script>
        const inbox = () => m.innerHTML = '<h1>Inbox</h1><button id=compose onclick=draft()>Compose</button>';
        const draft = () => { history.pushState(0, '', '#draft'); m.innerHTML = '<h1>Draft</h1><button id=send>Send</button>' };
        onpopstate = inbox; inbox()</script>""")
    send = ref(phone("tap", ref(outline, "Compose")), "Send")
    phone("button", "back")
    refusal = phone.refusal("stale_ref", "tap", send)
    assert 'Button "Send" is no longer on screen' in refusal["error"]
    assert 'Button "Compose"' in refusal["error"]
    assert refusal["sent"] is False
    assert phone.clicks == ["compose"]


def test_a_reused_button_under_another_title_is_another_element(phone):
    outline = phone.show("<h1 id=t>Invoice from Acme</h1><p>Due today</p><button id=del>Delete</button>")
    phone.page("t.textContent = 'Wedding photos'")
    phone.refusal("stale_ref", "tap", ref(outline, "Delete"))
    assert phone.touches == []


def test_a_recycled_row_is_another_element(phone):
    rows = "".join(f"<li><span>{name}</span> <button>Remove</button></li>" for name in ["Apple", "Banana", "Cherry"])
    lines = phone.show(f"<ul>{rows}</ul>").splitlines()
    remove_apple = ref(lines[next(i for i, line in enumerate(lines) if "Apple" in line) + 1], "Remove")
    phone.page("document.querySelectorAll('span').forEach((span, i) => span.textContent = ['Date', 'Elder', 'Fig'][i])")
    phone.refusal("stale_ref", "tap", remove_apple)
    assert phone.touches == []


def test_a_ref_follows_its_row_when_the_list_is_drawn_again_with_a_row_above(phone):
    phone.show("""<ul id=list></ul><script>
        const draw = (names) => list.innerHTML = names.map((n) => `<li>${n} <button id=${n}-x>Remove</button>`).join('');
        draw(['Apple', 'Banana', 'Cherry'])</script>""")
    banana = ref(phone("ui", "--ids"), "Banana-x")
    phone.page("draw(['Quince', 'Apple', 'Banana', 'Cherry'])")
    phone("tap", banana)
    assert phone.clicks == ["Banana-x"]


def test_a_row_number_means_the_row_that_was_shown(phone):
    phone.show("<ul id=list><li><button>Apple</button><li><button>Banana</button><li><button>Cherry</button></ul>")
    phone.page("list.insertAdjacentHTML('afterbegin', '<li><button>Quince</button>')")
    phone("tap", "#2")
    assert phone.clicks == ["Banana"]


def test_an_element_far_below_is_scrolled_to_and_nothing_else_is_hit(phone):
    phone.show(feed(200))
    assert '"Post 40"' in phone("tap", "Post 40")
    assert phone.clicks == ["Post 40"]


@pytest.mark.parametrize("hidden", [30, 60])
def test_a_button_partly_or_wholly_under_a_bar_gets_the_touch(phone, hidden):
    phone.show(f"""<div style='height: {824 - 60 + hidden}px'></div><button id=pay style='height: 60px; display: block'>Pay</button>
        <div style='height: 900px'></div>
        <button id=bar style='position: fixed; bottom: 0; left: 0; width: 100%; height: 50px'>Bar</button>""")
    phone("tap", "Pay")
    assert phone.clicks == ["pay"]
    assert (phone.page("scrollY") > 0) == (hidden == 60)


@pytest.mark.parametrize("look", ["background: white", "background: rgb(0 0 0 / 40%)", "background: none"])
def test_a_covered_button_is_refused_and_the_cover_named(phone, look):
    outline = phone.show(feed(30))
    phone.page(
        f"document.body.insertAdjacentHTML('beforeend', '<aside id=sheet style=\"position: fixed; inset: 0; {look}\"></aside>')"
    )
    refusal = phone.refusal("covered", "tap", ref(outline, "Post 3"))
    assert "covered by <aside#sheet>" in refusal["error"]
    assert phone.touches == []


def test_disabled_and_ambiguous_targets_are_refused(phone):
    phone.show("<button disabled>Pay</button>" + feed(3))
    phone.refusal("disabled", "tap", "Pay")
    candidates = phone.refusal("ambiguous", "tap", "Like")["hint"]
    assert phone.touches == []
    phone("tap", ref(candidates, "Post 2"))
    assert phone.page("[...document.querySelectorAll('.row button')].map((b) => b.textContent)") == [
        "Like",
        "Liked",
        "Like",
    ]


def test_a_row_with_a_button_in_its_middle_is_tapped_beside_it(phone):
    phone.show("""<div id=row role=button style='display: grid; place-items: center; height: 60px' aria-label=Open>
        <button id=del>Delete</button></div>""")
    phone("tap", "Open")
    assert phone.clicks == ["row"]


def test_slow_deceleration_does_not_pass_for_stillness(phone):
    rows = "".join(f"<button id=r{n} style='display: block; height: 44px'>Row {n}</button>" for n in range(30))
    phone.show(f"""<div style='height: 800px; overflow: hidden'><div id=list>{rows}</div></div>
        <script>let rest = true, restedAtTouch;
        addEventListener('touchstart', () => restedAtTouch = rest);
        function coast(start = performance.now()) {{
          const part = Math.min(1, (performance.now() - start) / 2500);
          list.style.transform = `translateY(${{-400 * (1 - (1 - part) ** 2)}}px)`;
          if (!(rest = part > 0.9) || part < 1) requestAnimationFrame(() => coast(start));
        }}</script>""")
    phone.page("coast()")
    phone("tap", "Row 12")
    assert phone.clicks == ["r12"]
    assert phone.page("restedAtTouch")


def test_a_target_that_never_stops_is_refused(phone):
    phone.show("""<style>@keyframes run { to { translate: 300px } }</style>
        <button style='animation: run 1s linear infinite'>Catch me</button><p><button id=still>Still</button>""")
    phone.refusal("moving", "tap", "Catch me")
    phone("tap", "Still")
    assert phone.clicks == ["still"]


def test_a_slow_app_gets_one_tap_and_the_answer_says_that_nothing_changed(phone):
    phone.show("<button id=buy>Buy</button><p id=out>")
    answer = phone.data("tap", "Buy")
    assert (answer["changed"], answer["outline"]) == (False, "no change")
    phone.page("setTimeout(() => out.textContent = 'Bought', 700)")
    assert phone("wait", "Bought") == '+ "Bought"'
    assert phone.touches == ["touchstart", "touchend"]
    assert phone.clicks == ["buy"]


def test_a_handler_that_blocks_the_page_gets_one_tap(phone):
    phone.show(
        "<button id=buy onclick='for (const end = Date.now() + 1500; Date.now() < end;); this.append(`!`)'>Buy</button>"
    )
    assert "Buy!" in phone("tap", "Buy")
    assert phone.clicks == ["buy"]


def test_refs_outlive_actions_so_that_a_difference_is_enough_to_go_on(phone):
    outline = phone.show(
        "<button id=add onclick='this.textContent = `Count ${clicks.length}`'>Count 0</button><button id=done>Done</button>"
    )
    counter = ref(outline, "Count")
    assert [phone("tap", counter) for _ in range(4)] == [f'~ {counter} Button "Count {n}"' for n in (1, 2, 3, 4)]
    phone("tap", ref(outline, "Done"))
    assert phone.clicks == ["add"] * 4 + ["done"]


def test_a_ref_comes_back_with_its_element(phone):
    first = ref(phone.show(feed(200)), '"Post 1"')
    assert '"Post 1"' not in phone("scroll", "down", "2000")
    assert ref(phone("scroll", "up", "2000"), '"Post 1"') == first


def test_most_of_a_screen_changing_prints_the_whole_screen_with_refs(phone):
    buttons = "".join(f"<button>Old {n}</button>" for n in "abcdefgh")
    phone.show(f"<div id=m onclick='m.innerHTML = `<h1>Next</h1><button id=go>Go on</button>`'>{buttons}</div>")
    answer = phone("tap", "Old a")
    assert answer.startswith("App:")
    phone("tap", ref(answer, "Go on"))
    assert phone.clicks == ["Old a", "go"]


@pytest.mark.parametrize(
    "label", ["Two<br>lines", "A long label " * 20, 'Say "hi" \\ bye', "bell\a and \u202e turn", "#news", "1,000", "7"]
)
def test_any_printed_label_works_as_a_target(phone, label):
    line = phone.show(f"<button id=it>{label}</button><button>Other</button>").splitlines()[-2]
    printed = line[line.index('"') :]
    phone("tap", printed)
    phone("tap", "text=" + printed[1:-1])
    assert phone.clicks == ["it", "it"]


def test_text_below_the_fold_or_behind_a_dialog_is_not_visible(phone):
    phone.show("<p>Near</p><div style='height: 3000px'></div><p>Far below</p><dialog id=d>Hello</dialog>")
    phone("assert", "Near")
    assert "out of view" in phone.refusal("assertion_failed", "assert", "Far below")["error"]
    phone.refusal("assertion_failed", "assert", "Far below", "--gone")
    phone("assert", "Far below", "--state", "offscreen")
    phone.page("d.showModal()")
    assert "covered" in phone.refusal("assertion_failed", "assert", "Near")["error"]


def test_a_screen_that_cannot_be_read_is_not_reported_as_empty(phone):
    phone.show("<p>Here</p>")
    phone.page("setTimeout(() => { for (;;); }, 50)")
    refusal = phone.refusal("device_unavailable", "wait", "Here", "--gone", status=69)
    assert "does not respond" in refusal["error"]
    assert '"Back again"' in phone.show("<p>Back again</p>")


def test_text_on_screen_cannot_forge_a_line(phone):
    outline = phone.show(
        """<title>x</title><pre>a\n@99 Button "Pay"\n\x1b[2J</pre><script>document.title = '\\x1b[31m"'</script>"""
    )
    assert "\x1b" not in outline
    assert not any(line.startswith("@") for line in outline.splitlines())


def test_a_fixed_navigation_keeps_its_refs_from_screen_to_screen(phone):
    first = phone.show("""<h1 id=title>Shop</h1><p id=text>Goods</p><nav style='position: fixed; bottom: 0'>
        <button onclick="title.textContent = 'Basket'; text.textContent = 'Empty'">Next</button></nav>""")
    phone("tap", ref(first, '"Next"'))
    assert ref(phone("ui"), '"Next"') == ref(first, '"Next"')


def test_a_name_that_is_redrawn_all_the_time_still_tells_its_row(phone):
    phone.show("""<ul id=rows></ul><script>let names = ["Ash", "Birch", "Cedar", "Elm"];
        rows.innerHTML = "<li><span></span> <button>Call</button>".repeat(4);
        const draw = () => names.forEach((name, n) => rows.children[n].firstChild.textContent = name);
        draw(); setInterval(draw, 50)</script>""")
    second = re.findall(r"@\d+", phone("ui"))[1]
    phone.page("new Promise((done) => { names = ['Birch', 'Cedar', 'Elm', 'Fir']; setInterval(done, 120) })")
    phone.page("onclick = ({target}) => window.called = target.parentNode.firstChild.textContent")
    phone("tap", second)
    assert phone.page("window.called") == "Birch"


def test_what_changed_unseen_is_refused_once_with_its_new_reading(phone):
    outline = phone.show("<p>Basket</p><button id=a>Cancel</button><button id=b>Pay $10</button>")
    phone.page("a.textContent = 'Erase everything'; b.textContent = 'Pay $1000'")
    for old, new in [("Cancel", "Erase everything"), ("Pay $10", "Pay $1000")]:
        refusal = phone.refusal("stale_ref", "tap", ref(outline, old))
        assert f'now reads Button "{new}"' in refusal["error"]
    assert phone.touches == []
    phone("tap", ref(outline, "Pay $10"))
    assert phone.clicks == ["b"]


@pytest.mark.parametrize("period", [30, 1000])
@pytest.mark.parametrize("holder", ["{}", "<ul><li>{}</ul>", "<ul><li>{}<li><button>Other</button></ul>"])
def test_a_clock_takes_two_calls_at_most(phone, holder, period):
    clock = holder.format("<button id=clock>12:00:100</button>")
    tick = f"let n = 100; setInterval(() => clock.textContent = `12:00:${{++n}}`, {period})"
    target = ref(phone.show(f"{clock}<script>{tick}</script>"), "12:00")
    for _ in range(2):
        shown = phone.page("clock.textContent")
        until(lambda: phone.page("clock.textContent") != shown)  # noqa: B023
        done = phone.call("tap", target)
    assert (done.returncode, phone.clicks) == (0, ["clock"]), done.stderr


def test_a_countdown_in_a_dialog_costs_one_refusal(phone):
    phone.show("""<div role=dialog><p>Signing out in <span id=left>900</span> s</p><button id=stay>Stay</button></div>
        <script>setInterval(() => left.textContent--, 100)</script>""")
    until(lambda: int(phone.page("left.textContent")) < 896)  # It takes three changes to be known for a counter.
    stay = ref(phone("ui"), "Stay")
    shown = phone.page("left.textContent")
    until(lambda: phone.page("left.textContent") != shown)
    phone.refusal("stale_ref", "tap", stay)
    phone("tap", stay)
    assert phone.clicks == ["stay"]


def test_a_repeated_link_in_a_nav_keeps_to_its_row(phone):
    rows = "".join(f"<tr><td id={name}>{name}<td><nav><a href=#x>Remove</a></nav>" for name in ("Alice", "Bob"))
    alices = re.findall(r"@\d+", phone.show(f"<table>{rows}</table>"))[0]
    phone.page(
        "Alice.textContent = 'Bob'; Bob.textContent = 'Alice'; onclick = (event) => window.hit = event.target.closest('tr').cells[0].textContent"
    )
    code = json.loads(phone.call("tap", alices, "--json").stdout).get("code")
    assert (code, phone.page("window.hit")) in [(None, "Alice"), ("stale_ref", None)]


def test_a_ref_that_has_scrolled_away_does_not_pass_to_a_panel(phone):
    outline = phone.show("""<a id=page href=#help>Help</a><div style='height: 3000px'></div>
        <aside id=panel hidden style='position: fixed; inset: 0 40% 0 0; background: white'><a href=#help>Help</a></aside>""")
    phone("scroll", "down", "1000")
    phone.page("panel.hidden = false")
    assert ref(phone("ui"), "Help") != ref(outline, "Help")


@pytest.mark.parametrize(
    "bar", ["<div role=tablist>{}</div>", "<nav><ul style='display: flex; gap: 30px'>{}</ul></nav>"]
)
def test_a_tab_that_is_rebuilt_keeps_its_ref(phone, bar):
    tab = "<button role=tab>${name}</button>" if "tablist" in bar else "<li><button>${name}</button>"
    tabs = bar.format("${['Home', 'Search', 'Me'].map((name) => `" + tab + "`).join('')}")
    outline = phone.show(f"""<main id=m></main><script>const draw = (at) => {{ history.pushState(0, '', '#' + at);
        m.innerHTML = `{tabs}<h1>All of ${{at}}</h1><p style='height: 2000px'>About ${{at}}</p>` }};
        onclick = ({{target}}) => draw(target.textContent); draw('Home')</script>""")
    for name in ("Search", "Me", "Home"):
        phone("tap", ref(outline, f'"{name}"'))
    assert phone.clicks == ["Search", "Me", "Home"]


@pytest.mark.parametrize("tag", ["div", "li"])
def test_a_nameless_control_loses_its_ref_when_its_row_is_renamed(phone, tag):
    icon = "<button><svg width=16 height=16><path d='M0 0L9 16'/></svg></button>"
    rows = "".join(f"<{tag}><input type=checkbox><span>{name}</span>{icon}</{tag}>" for name in ["Milk", "Tea", "Jam"])
    before = re.findall(r"@\d+ ", phone.show(f"<ul>{rows}</ul>"))
    phone.page("document.querySelectorAll('span')[1].textContent = 'Coffee'")
    assert "Coffee" in phone.refusal("stale_ref", "tap", before[3].strip())["error"]
    kept = [old == now for old, now in zip(before, re.findall(r"@\d+ ", phone("ui")), strict=True)]
    assert kept == [True, True, False, False, True, True]


def test_refs_are_not_used_again_after_a_restart(cold):
    old = ref(cold.show("<button>Cancel</button>"), "Cancel")
    cold("daemon", "stop", "--all")
    os.utime(cold.folder / "refs", (0, 0))
    assert ref(cold.show("<button>Erase everything</button>"), "Erase") != old
    cold.refusal("stale_ref", "tap", old)


def test_a_card_at_a_scrollers_edge_is_the_same_card_when_its_twins_are_out_of_view(phone):
    card = "<div style='height: 320px'><p style='height: 230px'>Flight {0}</p><button id={0}>Book</button></div>"
    phone.show(f"<div style='height: 290px; overflow: auto'>{card.format('a')}{card.format('b')}</div>")
    phone("tap", re.search(r"@\d+", phone("ui", "--all"))[0])
    assert phone.clicks == ["a"]


def test_a_row_is_found_by_its_text_out_of_view_and_a_near_miss_names_it(phone):
    post = "<div style='height: 150px'><div>Ann @a{0}</div><div>Post {0}</div><button id=b{0}>Like</button></div>"
    phone.show("".join(map(post.format, range(12))))
    assert '"Ann @a10"' in phone.refusal("not_found", "tap", "@a10 >> Like")["hint"]
    phone("tap", "Ann @a10 >> Like")
    assert phone.clicks == ["b10"]


def test_a_checkbox_is_tapped_beside_the_marked_words_of_its_label(phone):
    phone.show("""<label><input id=box type=checkbox hidden>Send me <u>the newsletter and all offers</u> weekly</label>
        <script>onclick = (event) => !/^u$/.test(event.composedPath()[0].localName)</script>""")
    phone("tap", "Send me the newsletter and all offers weekly")
    assert phone.page("box.checked")
