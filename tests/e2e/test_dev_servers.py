"""Edits under real Vite and, with `make test-expo`, real Expo. No test pauses between an edit and its wait."""

import os
import re
import signal
import statistics
import time

import pytest

from dev_servers import Expo, Vite
from harness import THOROUGH

KINDS = [Vite, Expo] if os.environ.get("WITH_EXPO") else [Vite]
ROUNDS = 20 if THOROUGH or os.environ.get("WITH_EXPO") else 4


@pytest.fixture
def start(desk, tmp_path):
    """Starts a server and opens its app. The commands run outside the app's folder."""
    servers = []

    def start_server(kind, **options):
        servers.append(server := kind(tmp_path, **options))
        desk("open", server.url, "--quiet", "--no-wait")
        desk("wait", "Check out", "--timeout", "180s")
        return server

    yield start_server
    for server in servers:
        server.stop()


@pytest.fixture(params=KINDS)
def server(request, start):
    return start(request.param)


def edit_error(phone):
    answer = phone.refusal("app_crashed", "wait", "--edit")
    assert "\n" not in answer["error"]
    return answer["error"]


def test_each_round_shows_its_own_edit_and_keeps_the_state(phone, server):
    phone("tap", "Added 0")
    assert phone("wait", "--edit").endswith("\nno change")
    times = []
    for number in range(1, ROUNDS + 1):
        name, old, new = (server.component, r"Round \d+", f"Round {number}")
        if number % 4 == 0:
            name, old, new = ("title.js", '".*"', f'"Title {number}"')
        server.edit(name, old, new)
        began = time.monotonic()
        answer = phone("wait", "--edit")
        times.append(time.monotonic() - began)
        assert answer.startswith(f'loaded "{name}"\n')
        assert new.strip('"') in answer
        assert "Added 1" in phone("ui", "--no-wait")
    print(f"{ROUNDS} rounds: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")

    (server.folder / "notes.md").write_text("to do")
    assert phone("wait", "--edit").endswith('"notes.md" is newer, but is not one of the page\'s modules\nno change')
    server.edit(server.component, "Round", "Round")
    assert phone("wait", "--edit") == f'loaded "{server.component}"\nno change'
    assert "--edit" not in phone("history")
    assert "tapsight" not in phone("web", "network")

    # The entry point cannot be replaced, so the page loads again.
    entry = "index.js" if isinstance(server, Expo) else "main.jsx"
    server.edit(entry, r"\Z", 'document.title = "Second";\n')
    assert "Added 0" in phone("wait", "--edit")
    assert phone("ui", "--no-wait").startswith("App: Second")


def test_errors_give_their_file_and_line_and_their_fixes_load(phone, server):
    app = server.component
    thrown = f'! error "Error: No card at payment.js:{server.line_of("payment.js", "throw")}:9"'
    assert phone("tap", "Check out") == f"no change\n{thrown}"
    assert "at pay (payment.js:2:9)" in phone("logs", "--level", "error")

    line = server.edit(app, "Round 0", "Round 0 {)")
    assert edit_error(phone) == f'the last edit did not load: "Unexpected token at {app}:{line}"'
    assert phone("ui").endswith(f'\n! error "Unexpected token at {app}:{line}"')
    server.edit(app, r"Round 0 \{\)", "Round 0")
    assert "error" not in phone("wait", "--edit")
    assert "Unexpected" not in phone("ui", "--no-wait")

    line = server.edit(app, "./title", "./heading")
    assert "./heading" in (error := edit_error(phone))
    assert error.endswith(f' at {app}:{line}"')
    (server.folder / "heading.js").write_text('export const title = "A new file";\n')
    assert "A new file" in phone("wait", "--edit")

    server.edit("heading.js", '"A new file"', '"A new file')
    assert edit_error(phone).endswith(' at heading.js:1"')
    server.edit("heading.js", '"A new file', '"A newer file"')
    assert "A newer file" in phone("wait", "--edit")

    server.edit("heading.js", "export", '\nthrow new Error("At the top");\nexport')
    assert "Error: At the top at heading.js:2:" in edit_error(phone)
    server.edit("heading.js", "throw.*\n.*", 'export const title = "Mended";')
    assert "Mended" in phone("wait", "--edit")

    line = server.edit(app, r"  return \(", "  count.a.b;\n\n  return (")
    assert f"(reading 'b') at {app}:{line}:" in edit_error(phone)
    server.edit(app, "count.a.b;", "")
    phone("wait", "--edit")
    assert "Check out" in phone("ui", "--no-wait")
    phone.cwd = server.folder
    assert phone("describe", "Round 0").endswith(f"\nsource {app}:{server.line_of(app, 'Round 0')}")


def test_a_good_edit_does_not_hide_a_file_that_is_still_broken(phone, server):
    server.edit("title.js", '";', "")
    edit_error(phone)
    server.edit(server.component, "Round 0", "Round 1")
    assert edit_error(phone).endswith(' at title.js:1"')


def test_a_page_that_is_opened_broken_says_why_and_recovers(phone, server):
    line = server.edit(server.component, "Round 0", "Round 1 {)")
    edit_error(phone)
    assert f'! error "Unexpected token at {server.component}:{line}"' in phone("open", server.url)
    assert f"{server.component}:{line}" in edit_error(phone)
    server.edit(server.component, r" \{\)", "")
    assert "Round 1" in phone("wait", "--edit")

    (server.folder / "title.js").unlink()
    assert "title" in edit_error(phone)


def test_code_that_is_loaded_later_is_followed(phone, server):
    (server.folder / "later.js").write_text(
        '// Not in the first bundle.\n\nexport function fail() {\n  throw new Error("Late");\n}\n'
    )
    server.edit(server.component, "{pay}", '{() => import("./later").then((later) => later.fail())}')
    phone("wait", "--edit")
    assert '! error "Error: Late at later.js:4:9"' in phone("tap", "Check out", "--settle-timeout", "60s")
    server.edit("later.js", "Late", "Later")
    assert phone("wait", "--edit").startswith(("loaded", "the page's files are up to date\n"))
    assert '! error "Error: Later at later.js:4:9"' in phone("tap", "Check out", "--settle-timeout", "60s")


def test_the_wait_outlasts_a_server_that_is_slow_to_notice(phone, server):
    server.send(signal.SIGSTOP)
    server.edit(server.component, "Round 0", "Round 1")
    assert server.component in phone.refusal("timeout", "wait", "--edit", "--timeout", "1s")["error"]
    server.send(signal.SIGCONT)
    assert "Round 1" in phone("wait", "--edit")


@pytest.mark.parametrize("kind", KINDS)
def test_a_server_that_never_notices_fails_the_wait_even_after_a_new_load(phone, start, kind):
    server = start(kind, watches=False)
    server.edit(server.component, "Round 0", "Round 1")
    assert "Round 0" in phone("open", server.url)
    error = phone.refusal("timeout", "wait", "--edit", "--timeout", "3s" if kind is Expo else "1s")["error"]
    assert error.startswith(f'the page has not loaded the last edit of "{server.component}"')


def test_files_that_are_not_modules_are_followed(phone, start):
    server = start(Vite)
    server.edit("marks.css", "old", "new")
    assert "(new)" in (answer := phone("wait", "--edit"))
    assert answer.startswith('loaded "marks.css"\n')
    server.edit("index.html", "<div", "<p>In the shell</p><div")
    assert "In the shell" in phone("wait", "--edit")
    server.edit("title.js", '".*"', "import.meta.env.VITE_TITLE")
    phone("wait", "--edit")
    (server.folder / ".env").write_text("VITE_TITLE=Configured")
    assert "Configured" in phone("wait", "--edit")


@pytest.mark.parametrize(("app", "file"), [("vue", "Cart.vue"), ("svelte", "Cart.svelte")])
def test_a_single_file_component_is_followed_in_its_parts(phone, start, app, file):
    server = start(Vite, app=app, framework=app)
    phone.cwd = server.folder
    server.edit(file, "Your cart", "My cart")
    assert "My cart" in phone("wait", "--edit")
    server.edit(file, r"\Z", '<style>h1::after { content: " (1)" }</style>\n')
    assert "(1)" in phone("wait", "--edit")
    server.edit(file, r"\(1\)", "(2)")
    assert "(2)" in phone("wait", "--edit")
    if app == "vue":
        server.edit(file, "^", "<!-- Only a comment -->\n")
        assert phone("wait", "--edit") == f'loaded "{file}"\nno change'


@pytest.mark.parametrize(("app", "file", "use"), [("vue", "Cart.vue", "{{ a.b }}"), ("svelte", "Cart.svelte", "{a.b}")])
def test_a_template_that_throws_fails_the_wait_until_it_is_fixed(phone, start, app, file, use):
    server = start(Vite, app=app, framework=app)
    phone.cwd = server.folder
    server.edit("index.html", "<div", "<p>Never blank</p><div")
    phone("wait", "--edit")
    server.edit(file, "Your cart", use)
    assert file in edit_error(phone)
    server.edit(file, re.escape(use), "Mended")
    phone("wait", "--edit")
    assert "Mended" in phone("ui", "--no-wait")


def test_the_fix_of_a_module_that_threw_loads(phone, start):
    server = start(Vite)
    server.edit("App.jsx", "^", "nope();")
    assert "nope" in edit_error(phone)
    server.edit("App.jsx", r"nope\(\);", "document.title = 'Mended';")
    phone("wait", "--edit")
    server.edit("App.jsx", "Round 0", "Round 1")
    assert "Round 1" in phone("wait", "--edit")


def test_an_error_does_not_outlive_its_fix_in_another_file(phone, start):
    server = start(Vite)
    (server.folder / "Card.jsx").write_text("export default function Card() { return <p>One</p> }")
    server.edit("App.jsx", "<p>Round 0</p>", "<Card />")
    assert "Card is not defined" in edit_error(phone)
    server.edit("App.jsx", "^", 'import Card from "./Card.jsx";')
    assert "One" in phone("wait", "--edit")
    server.edit("Card.jsx", "^", "nope();")
    edit_error(phone)
    server.edit("title.js", '".*"', '"Meanwhile"')
    assert "nope" in edit_error(phone)
    server.edit("Card.jsx", ".*", "export default function Card() { return <p>Two</p> }")
    phone("wait", "--edit")
    assert re.search("Meanwhile.*Two", phone("ui", "--no-wait"), re.DOTALL)


def test_a_worker_that_cannot_start_fails_the_wait(phone, start):
    server = start(Vite)
    (worker := server.folder / "work.js").write_text("postMessage(1);")
    server.edit("main.jsx", r"\Z", 'new Worker(new URL("./work.js", import.meta.url), { type: "module" });')
    phone("wait", "--edit")
    for broken in ["nope();", "const = 1;", "postMessage(1"]:
        worker.write_text(broken)
        assert "work.js" in edit_error(phone)
        worker.write_text("postMessage(2);")
        phone("wait", "--edit")


def test_a_vue_script_keeps_its_lines_when_the_text_above_it_grows(phone, start):
    server = start(Vite, app="vue", framework="vue")
    phone.cwd = server.folder
    (server.folder / "Cart.vue").write_text(
        '<template>\n<button @click="pay">Pay</button>\n</template>\n'
        '<script setup>\nfunction pay() {\n  throw new Error("No card");\n}\n</script>\n'
    )
    phone("wait", "--edit")
    for place, lines in [("<button", "<p>One</p>\n<p>Two</p>\n"), ("<template", "<!-- Only a comment -->\n")]:
        server.edit("Cart.vue", place, lines + place)
        assert phone("wait", "--edit").startswith('loaded "Cart.vue"')
        assert f"No card at Cart.vue:{server.line_of('Cart.vue', 'throw')}:" in phone("tap", "Pay")
    phone("open", server.url)
    assert "No card at Cart.vue:9:" in phone("tap", "Pay")


def test_a_missing_source_map_leaves_the_error_as_it_is(phone):
    phone.show("""<button onclick="pay()">Pay</button><script>function pay() { throw new Error("No card") }
        //# sourceMappingURL=missing.map</script>""")
    assert re.fullmatch(r'no change\n! error "Error: No card at \S+:\d+:\d+"', phone("tap", "Pay"))
    assert "missing.map" not in phone("logs") + phone("web", "network")


def test_other_pages_are_refused(phone):
    phone.show("<p>Plain</p>")
    assert "not from Vite or Metro" in phone.refusal("unsupported", "wait", "--edit", status=69)["error"]
    phone.refusal("usage", "wait", "--edit", "Plain", status=64)


def test_open_reverses_a_local_port_once(android, android_device):
    link, port = "perch://web?url=about:blank&metro=http%3A%2F%2Flocalhost%3A8082", 8082
    android_device.adb("reverse", "tcp:8081", "tcp:9000")
    assert f"adb reverse --remove tcp:{port}" in android("open", link)
    assert "adb reverse" not in android("open", link)
    assert "adb reverse" not in android("open", "perch://web?url=about:blank&metro=exp://127.0.0.1:8081")
    listed = android_device.adb("reverse", "--list").stdout.decode()
    assert f"tcp:{port} tcp:{port}" in listed
    assert "tcp:8081 tcp:9000" in listed
