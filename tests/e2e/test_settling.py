"""An action's answer shows the screen after the change, whatever drives the change."""

import pytest

from harness import ref, until

CAUSES = {
    "at once": "done()",
    "a transition": "box.ontransitionend = done; box.style.translate = '200px'",
    "a script's animation": "const end = performance.now() + 400; (function step(now) { box.style.marginLeft = `${now % 50}px`; now < end ? requestAnimationFrame(step) : done() })(0)",
    "a timer": "setTimeout(done, 300)",
    "two timers": "setTimeout(() => setTimeout(done, 200), 150)",
    "a long timer": "setTimeout(done, 1500)",
    "a slow debounce": "setTimeout(() => fetch('/slow/300').then(() => setTimeout(done, 600)), 700)",
    "an interval": "let left = 6; const timer = setInterval(() => --left || (clearInterval(timer), done()), 200)",
    "a poll for a job": "(async () => { for (let n = 0; n < 5; n++) await fetch('/slow/50'), await new Promise((go) => setTimeout(go, 200)); done() })()",
    "a worker": "later(900, done)",
    "a spinner": "spin.role = 'progressbar'; unseen(900, () => { spin.remove(); done() })",
    "a spinner with no role": "const turn = spin.animate({rotate: ['0deg', '360deg']}, {duration: 500, iterations: Infinity}); unseen(900, () => { turn.cancel(); done() })",
    "a lazy module": "import(URL.createObjectURL(new Blob([''], {type: 'text/javascript'}))).then(() => setTimeout(done, 600))",
    "a frame's navigation": "const frame = Object.assign(document.createElement('iframe'), {name: 'f'}); box.append(frame); frame.onload = done; Object.assign(box.appendChild(document.createElement('a')), {href: '/slow/600', target: 'f'}).click()",
    "a route that takes over a navigation": "navigation.onnavigate = (event) => event.intercept({handler: () => new Promise((go) => unseen(600, go)).then(done)}); location = '?next'",
    "a stream": "fetch('/slow/300').then((reply) => reply.body.getReader().read()).then(() => setTimeout(done, 600))",
    "a database": "indexedDB.open('any').onsuccess = () => setTimeout(done, 600)",
    "a delayed task": "scheduler.postTask(done, {delay: 600})",
    "a picture with no size": "box.append(Object.assign(new Image(), {src: '/slow/400', onerror: done}))",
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
        <script>const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = ({{data}}) => setTimeout(() => postMessage(0), data)'])));
        const later = (delay, then) => {{ worker.onmessage = then; worker.postMessage(delay) }};
        const unseen = (delay, then) => AbortSignal.timeout(delay).onabort = window.keep = then;
        const done = () => out.textContent = 'Finished'; function go() {{ {cause} }}; {endless}</script>"""


@pytest.mark.parametrize("cause", CAUSES)
def test_the_answer_waits_for(phone, cause):
    phone.show(page(CAUSES[cause]))
    answer = phone.data("tap", "Go")
    assert '"Finished"' in answer["outline"]
    assert answer["settled"]


@pytest.mark.parametrize("endless", ENDLESS)
def test_endless_motion_is_passed_over(phone, endless):
    assert "unsettled" not in phone.show(page(CAUSES["a timer"], ENDLESS[endless]))
    if endless == "a ticker":
        # A text counts as a ticker from its third change. Before that, its change is news.
        readings = set()
        until(lambda: readings.add(phone.page("clock.textContent")) or len(readings) > 4)
        phone("ui")
    answer = phone.data("tap", "Go")
    assert (answer["outline"].splitlines()[0], answer["settled"]) == ('+ "Finished"', True)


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


def test_a_debounce_that_each_key_restarts_is_waited_for(phone):
    phone.show("""<input aria-label=Search oninput="clearTimeout(this.t); this.t = setTimeout(() => out.append('Found ' + value), 700)">
        <p id=out>""")
    assert '"Found green tea"' in phone("fill", "Search", "green tea")


@pytest.mark.parametrize(
    ("cause", "pending"),
    [
        ("setTimeout(done, 4000)", "a timer of 4 s is running"),
        ("fetch('/slow/2500')", "a request is open"),
    ],
)
def test_no_change_is_not_said_while_something_is_under_way(phone, cause, pending):
    phone.show(page(cause))
    answer = phone.data("tap", "Go", "--settle-timeout", "400ms")
    assert (answer["outline"], answer["settled"]) == (f"nothing has changed yet\n! unsettled: {pending}", False)


def test_what_was_running_before_is_neither_waited_for_nor_named(phone):
    slow = "setInterval(() => 0, 1000); (function poll() { fetch('/slow/1500'); setTimeout(poll, 900) })()"
    phone.show(page("", f"spin.role = 'progressbar'; {ENDLESS['a spinner']}; {ENDLESS['a poll']}; {slow}"))
    for _ in range(3):
        assert phone("tap", "Go", "--settle-timeout", "1s") == "no change"


def test_a_request_that_outlasts_the_wait_is_named_although_the_screen_changed(phone):
    phone.show(
        page("out.append('Loading'); (async () => { for (let n = 0; n < 5; n++) await fetch(`/slow/900?${n}`) })()")
    )
    assert phone("tap", "Go") == '+ "Loading"\n! unsettled: a request is open'


def test_an_idle_timer_is_not_the_taps_work(phone):
    phone.show(page("", "onpointerdown = () => { clearTimeout(window.idle); window.idle = setTimeout(done, 2000) }"))
    assert phone("tap", "Go") == "no change"


def test_a_message_that_a_timer_takes_back_is_reported(phone):
    phone.show(
        """<button onclick="textContent = 'Copied'; setTimeout(() => textContent = 'Copy', 900)">Copy</button>"""
    )
    assert phone("tap", "Copy") == 'no change\n! toast "Copied"'


def test_a_tap_that_closes_what_a_quiet_one_opened_says_so(phone):
    phone.show("<button onclick='menu.hidden ^= 1'>Menu</button><p id=menu hidden>Settings</p>")
    phone("tap", "Menu", "--quiet")
    assert phone("tap", "Menu") == '- "Settings"'


def test_a_drag_that_only_moves_a_knob_says_so(phone):
    outline = phone.show("""<div style='position: relative; margin: 200px 20px; height: 30px; touch-action: none'
        onpointermove="firstChild.style.left = event.x - 35 + 'px'"><div role=slider aria-label=Heat
        style='position: absolute; width: 30px; height: 30px; background: red'></div></div>""")
    knob = ref(outline, "Heat")
    assert phone("drag", knob, "300,215") == f'~ {knob} Slider "Heat" moved'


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
    for _ in range(10):  # The first read may come before or after the toast's first frame.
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
