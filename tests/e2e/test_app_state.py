"""An app's own values, holds, logs and faults; and whole tasks on the sample app."""

from pathlib import Path

from PIL import Image

from harness import until
from pages import feed

FIRST_POSTS = "[...document.querySelectorAll('article')].slice(0, 3).map((post) => [post.dataset.id, post.getBoundingClientRect().y])"


def test_four_everyday_tasks_need_no_sleep_and_one_small_picture(cold):
    cold.sample()

    assert '"3 of 4"' in cold("tap", "Dusk")
    assert '"4 of 4"' in cold("swipe", "left")
    assert "viewer.picture" in cold("tap", "Close")
    assert cold.page("[viewer.index, byId('viewer').open]") == [3, False]

    cold("tap", "Settings")
    assert '"Show times as dates" on' in cold("tap", "Show times as dates")
    assert cold.page("document.querySelector('time').textContent") == "05-01 11:59"
    assert '"Show times as dates" off' in cold("tap", "Show times as dates")
    assert '"Finch 1m"' in cold("tap", "Home")

    assert cold("scroll", "down", "300").startswith("moved 300\n")
    assert cold.page("scrollY") == 300

    assert 'Image "Like icon"' in cold("tap", "Notifications")
    picture = cold.data("screenshot", "Like icon")
    assert (picture["width"], picture["height"], picture["tokens"]) in [(32, 32, 4), (32, 33, 4)]
    red, green, _ = Image.open(picture["path"]).getpixel((16, 16))
    assert red > 200 > 60 > green
    assert list((cold.folder / "out").iterdir()) == [Path(picture["path"])]


def test_the_viewer_reports_a_pinch_in_its_values(phone):
    phone.sample()
    phone("tap", "Dawn")
    assert phone("gesture", "pinch-out") == "~ state viewer.scale=2"
    assert phone("gesture", "rotate-ccw") == "~ state viewer.degrees=-90"


def test_a_hold_keeps_the_rows_still_and_the_release_shows_what_waited(phone):
    phone.sample(live=300)
    until(lambda: phone.page("timeline.posts.length") > 101)
    assert "held" in phone("updates", "hold")
    held = phone.page(FIRST_POSTS)
    until(lambda: phone.page("timeline.waiting.length") >= 3)
    assert phone.page(FIRST_POSTS) == held
    assert all(line.startswith("~ state timeline.waiting=") for line in phone("diff").splitlines())
    assert "updates are held" in phone("state")
    waited = phone.page("byId('live-posts').checked = false, timeline.waiting.map((post) => post.text)")
    released = phone("updates", "release")
    assert all(f'"{text}"' in released for text in waited[-3:])
    assert phone.page("timeline.waiting") == []


def test_a_hold_expires_in_the_page_itself(cold):
    cold.env["TAPSIGHT_NO_DAEMON"] = "1"
    cold.sample(live=100)
    cold("updates", "hold", "--expire", "2s", "--no-wait")
    until(lambda: cold.page("timeline.waiting.length"))
    until(lambda: cold.page("!timeline.held && !timeline.waiting.length"))
    assert not cold.data("state")["held"]


def test_settling_respects_busy(phone):
    phone.show("""<button onclick='working = true; setTimeout(() => { working = false; this.append(`d`) }, 1200)'>Save</button>
        <script>let working = false; window.tapsight = {busy: () => working}</script>""")
    assert '"Saved"' in phone("tap", "Save")
    phone.page("working = true")
    assert "the app says that it is busy" in phone("ui", "--settle-timeout", "200ms")
    assert phone.data("state", "--no-wait")["busy"]


def test_offsets_need_no_change_to_the_app(phone):
    phone.show("<div style='overflow: auto'><div style='width: 1402px; height: 99px'>Wide</div></div>" + feed(50))
    phone("scroll", "right", "120")
    phone("scroll", "down", "30")
    main, strip, note = phone("state").splitlines()
    assert main.startswith("scroll.y=30 of ")
    assert strip.endswith(".x=120 of 1000")
    assert "publishes no values" in note
    phone("assert", "state=scroll.y", "--value", "30")
    phone.refusal("unsupported", "updates", "hold", status=69)


def test_values_are_in_answers_and_checks_and_stay_text(phone):
    phone.show("""<button onclick='cart.items++; cart.note = `a\\n@1 Button`; delete cart.empty'>Add</button>
        <script>const cart = {items: 0, empty: true, tags: ['x']}; window.tapsight = {state: () => ({cart})}</script>""")
    assert phone("state") == 'cart.empty=true\ncart.items=0\ncart.tags=["x"]'
    answer = phone.data("tap", "Add")
    assert answer["outline"] == '~ state cart.items=1\n+ state cart.note="a\\n@1 Button"\n- state cart.empty'
    assert answer["changed"]
    phone("assert", "state=cart.items", "--value", "1")
    phone("assert", "state=cart.empty", "--gone")
    assert "cart.items=1" in phone.refusal("assertion_failed", "assert", "state=cart.items", "--value", "2")["error"]


def test_a_faulty_kit_is_named_and_does_not_stop_the_screen(phone):
    for kit, cause in [
        ("state() { throw new Error('oops') }", "oops"),
        ("state: async () => ({})", "plain object"),
        ("version: 2", "version 2"),
        ("state: () => ({big: 'x'.repeat(1e5)})", "limit"),
    ]:
        assert '"Fine"' in phone.show(f"<p>Fine</p><script>window.tapsight = {{ {kit} }}</script>")
        assert cause in phone("state")
    phone.refusal("device_unavailable", "assert", "state=big", "--gone", status=69)


def test_logs_are_bounded_filtered_and_since_the_last_call(cold):
    cold.show(
        "<script>console.log('one', 2, {three: 3}); console.warn('careful\\n\\x1b[2J'); console.error('bad'); new Image().src = '/missing.png'</script>"
    )
    until(lambda: "missing.png" in cold("logs", "--level", "error"))
    assert cold("logs", "--level", "warning", "--grep", "CARE") == 'warning "careful \\u{1b}[2J"'
    lines = cold("logs").splitlines()
    assert lines[0] == 'info "one 2 {three: 3}"'
    assert "missing.png" in lines[3]
    assert cold("logs") == "no new lines"
    cold.page("for (let n = 1; n <= 3000; n++) console.log('line', n)")
    cold("ui")
    lines = cold("logs").splitlines()
    assert (len(lines), lines[-1]) == (31, 'info "line 3000"')
    assert "earlier lines left out" in lines[0]
    assert cold("logs", "--all", "--grep", "line 2500$").endswith('info "line 2500"')


def test_an_uncaught_error_is_in_the_next_answer_once(phone):
    phone.show(
        "<button onclick='missing.call()'>Break</button><button onclick='Promise.reject(new Error(`later`))'>Reject</button>"
    )
    assert '\n! error "ReferenceError: missing is not defined at ' in phone("tap", "Break")
    assert phone("diff") == "no change"
    [notice] = phone.data("tap", "Reject")["notices"]
    assert notice["text"].startswith("Error: later")
    phone.page("new Promise((done) => setTimeout(() => { setTimeout(done, 50); throw new Error('between calls') }))")
    assert "between calls" in phone.refusal("not_found", "tap", "Nothing")["error"]


def test_a_crashed_tab_is_reported_and_open_recovers(cold):
    url = cold.site.add("<input aria-label=Name>")
    cold("open", url)
    cold("tap", "Name")
    assert cold("app-state") == f'running "{url}"'
    assert cold("keyboard-state") == 'hidden\nthe focus is in @1 TextField "Name"'
    cold.devtools("Page.crash")
    assert "! crash" in cold.refusal("app_crashed", "tap", "Name")["error"]
    assert cold.data("app-state")["state"] == "crashed"
    assert '"Name"' in cold("open", url)
