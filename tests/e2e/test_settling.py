"""An action's answer shows the screen after the change, whatever drives the change."""

import pytest

from harness import ref

CAUSES = {
    "at once": "done()",
    "a transition": "box.ontransitionend = done; box.style.translate = '200px'",
    "a script's animation": "const end = performance.now() + 400; (function step(now) { box.style.marginLeft = `${now % 50}px`; now < end ? requestAnimationFrame(step) : done() })(0)",
    "a timer": "setTimeout(done, 300)",
    "two timers": "setTimeout(() => setTimeout(done, 200), 150)",
    "a fetch": "fetch('/slow/400').then((reply) => reply.text()).then(done)",
    "a request": "const request = new XMLHttpRequest(); request.onload = done; request.open('GET', '/slow/400'); request.send()",
    "a script that is loaded": "document.body.append(Object.assign(document.createElement('script'), {src: '/slow/400', onload: done, onerror: done})); onerror = () => true",
    "a colour's transition": "box.style.transition = 'color 0.4s'; box.style.color = 'red'; box.getAnimations()[0].onfinish = done",
    "a colour's transition that is listened to": "clock.append('!'); box.style.transition = 'color 0.4s'; document.addEventListener('transitionend', done); box.style.color = 'red'",
    "a smooth scroll": "onscrollend = done; scrollTo({top: 3000, behavior: 'smooth'})",
    "a shadow root's animation": "const root = box.attachShadow({mode: 'open'}); root.innerHTML = '<p>In'; root.firstChild.animate({opacity: [0.5, 1]}, 400).onfinish = done",
}

ENDLESS = {
    "nothing else": "",
    "a spinner": "spin.animate({rotate: ['0deg', '360deg']}, {duration: 500, iterations: Infinity})",
    "a script's spinner": "(function turn(now) { spin.style.rotate = `${now}deg`; requestAnimationFrame(turn) })(0)",
    "a ticker": "setInterval(() => clock.textContent = `Time ${Date.now()}`, 20)",
    "a poll": "(async () => { for (;;) await fetch(`/slow/30?${Date.now()}`), await new Promise((go) => setTimeout(go, 100)) })()",
}


def page(cause, endless=""):
    return f"""<div style='position: fixed'><button onclick='go()'>Go</button><p id=out></p><p id=clock>Time 0</p>
        <div id=box style='transition: translate 0.4s'>Box</div><div id=spin style='width: 20px; height: 20px; background: red'></div></div>
        <div style='height: 5000px'></div>
        <script>const done = () => out.textContent = 'Finished'; function go() {{ {cause} }}; {endless}</script>"""


@pytest.mark.parametrize("cause", CAUSES)
def test_the_answer_waits_for(phone, cause):
    phone.show(page(CAUSES[cause]))
    answer = phone.data("tap", "Go")
    assert '"Finished"' in answer["outline"]
    assert answer["settled"]


@pytest.mark.parametrize("endless", ENDLESS)
def test_endless_motion_is_passed_over(phone, endless):
    assert "unsettled" not in phone.show(page(CAUSES["a timer"], ENDLESS[endless]))
    answer = phone.data("tap", "Go")
    assert (answer["outline"], answer["settled"]) == ('+ "Finished"', True)


def test_at_the_deadline_the_screen_comes_back_marked(phone):
    phone.show(page("done(); box.animate({opacity: [1, 0.5]}, 30000)"))
    answer = phone.data("tap", "Go", "--settle-timeout", "300ms")
    assert (answer["outline"], answer["settled"]) == ('+ "Finished"\n! unsettled: an animation is running', False)


def test_only_a_picture_waits_for_what_is_cosmetic(desk):
    desk.show("""<style>label { display: block; transition: color 50s } label::before { content: 'o'; display: inline-block; transition: translate 50s }
        :has(:checked) { color: red } label:has(:checked)::before { translate: 9px }</style><label><input type=checkbox> Agree</label>""")
    answer = desk.data("tap", "Agree")
    assert answer["settled"]
    assert answer["outline"].endswith(" checked")
    assert "an animation is running" in desk("screenshot", "--settle-timeout", "200ms")


def test_a_slow_navigation_is_waited_for(phone):
    phone.show("<a href=/slow/800>Onward</a>")
    assert '"It has arrived"' in phone("tap", "Onward")


def test_a_new_window_comes_to_the_front_and_back_closes_it(phone):
    phone.show(f"<a target=_blank href='{phone.site.add('<h1>Second window</h1>')}'>Pop</a>")
    outline = phone("tap", "Pop")
    assert '"Second window"' in outline
    assert "402x874" in phone("ui")
    assert '"Pop"' in phone("button", "back")


def test_a_toast_that_has_come_and_gone_is_reported(phone):
    phone.show("""<button onclick="document.body.insertAdjacentHTML('beforeend', '<p role=status id=t>Saved</p>');
        t.animate({opacity: [1, 0]}, 400).onfinish = () => t.remove()">Save</button>""")
    assert phone("tap", "Save") == 'no change\n! toast "Saved"'
    assert phone("diff") == "no change"


def test_each_caller_has_a_baseline_and_quiet_leaves_it(phone):
    phone.show(page("done()"))
    other = {"TAPSIGHT_CALLER": "other"}
    phone("ui", env=other)
    assert phone("tap", "Go", "--quiet") == ""
    assert phone("diff") == '+ "Finished"'
    assert phone("diff") == "no change"
    assert phone("diff", env=other) == '+ "Finished"'


def test_no_wait_answers_before_the_change(phone):
    phone.show(page("box.animate({opacity: [1, 0.5]}, 20000).onfinish = done"))
    answer = phone.data("tap", "Go", "--no-wait")
    assert not answer["settled"]
    assert "Finished" not in answer["outline"]


def test_wait_and_assert(phone):
    outline = phone.show(
        "<label><input type=checkbox id=c> Agree</label><input aria-label=Total value=42><p id=p>Loading</p>"
    )
    phone("assert", "Agree", "--state", "unchecked", "--state", "enabled")
    phone("assert", ref(outline, "Total"), "--value", "42")
    assert 'value="42"' in phone.refusal("assertion_failed", "assert", "Total", "--value", "4")["error"]
    phone.refusal("timeout", "wait", "Loading", "--gone", "--timeout", "100ms")
    phone.page("setTimeout(() => { p.remove(); c.checked = true }, 600)")
    assert '- "Loading"' in phone("wait", "Agree", "--state", "checked")
