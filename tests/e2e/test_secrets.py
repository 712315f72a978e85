"""A typed password is in no output and in no file, whatever the app does with it."""

import base64
import html
import json
import os
import random
import re
from urllib.parse import quote, quote_plus

import psutil
import pytest

from harness import RECORDER, THOROUGH, until

ECHOING_PAGE = """<form><input id=pw name=pw type=password aria-label=Password></form>
    <button onclick="pw.type = 'text'">Show</button><button onclick="leak(pw.value)">Send</button><p id=out></p><p role=status id=toast></p>
    <script>function leak(word) {
      out.textContent = out.title = document.title = toast.textContent = `Hello ${word}`;
      pw.setAttribute('value', word);
      const address = `/slow/0?${new URLSearchParams({word})}&again=${encodeURIComponent(encodeURIComponent(word))}`;
      fetch(address); history.replaceState(0, '', `?${encodeURI(word)}`);
      console.log(address, JSON.stringify({word}), btoa(unescape(encodeURIComponent(`ann:${word}`))), out.outerHTML);
      window.tapsight = {state: () => ({[word]: word})};
      setTimeout(() => { throw new Error(word) });
    }</script>"""

PRINTING_VERBS = [
    ["ui", "--all", "--ids"],
    ["ui", "--format", "xml"],
    ["ui", "--format", "sim-use"],
    ["diff"],
    ["find", "Hello"],
    ["describe", "id=out"],
    ["describe", "id=pw"],
    ["state"],
    ["logs", "--all"],
    ["app-state"],
    ["history"],
    ["snapshot"],
    ["snapshot", "refs"],
    ["assert", "id=out", "--value", "Bye"],
    ["tap", "Hello"],
    ["web", "url"],
    ["web", "title"],
    ["web", "tabs"],
    ["web", "network"],
    ["web", "text", "body", "--html"],
    ["web", "query", "input, p", "--attrs", "title,value"],
    ["web", "form", "id=pw"],
    ["web", "eval", "[pw.value, document.body.outerHTML, location.href, {[pw.value]: JSON.stringify(pw.value)}]"],
    ["web", "eval", "throw new Error(encodeURIComponent(pw.value))"],
    ["daemon", "status"],
]


def generated(seed):
    """A password of awkward characters, between two marks that no encoding but base64 changes."""
    chance = random.Random(seed)
    marks = ["".join(chance.choices("BCDFGHJKLMNPQRSTVWXZ", k=5)) for _ in range(2)]
    return marks[0] + "".join(chance.choices([*"&<>\"'\\/+%=?# é€😀", "%41", "&lt;"], k=6)) + marks[1], marks


def forms_of(word):
    escaped = [html.escape(word), quote(word, safe=""), quote_plus(word), json.dumps(word)[1:-1]]
    return [word, *escaped, base64.b64encode(f"ann:{word}".encode()).decode()[8:-4]]


def stored_text(*folders):
    """But for the running browser's profile, which has its own test."""
    files = [
        path for folder in folders for path in folder.rglob("*") if path.is_file() and "profiles" not in path.parts
    ]
    return "\n".join(path.read_bytes().decode(errors="replace") for path in files)


@pytest.mark.parametrize("seed", range(8 if THOROUGH else 2))
def test_no_verb_prints_or_writes_it(cold, tmp_path, seed):
    word, marks = generated(seed)
    (work := tmp_path / "work").mkdir()
    cold.cwd = work
    if seed % 2:
        cold.env["TAPSIGHT_NO_DAEMON"] = "1"
    cold.show(ECHOING_PAGE)
    said = [cold("fill", "Password", word), cold("button", "backspace"), cold("web", "eval", "pw.value")]
    said += [cold("type", word[-1]), cold("tap", "Show"), cold("tap", "Send")]
    for words in PRINTING_VERBS:
        for done in (cold.call(*words), cold.call("--json", *words)):
            assert done.returncode != 64, done
            said += [done.stdout, done.stderr]
    said.append(cold("history", "--save", "saved.flow"))
    spelt = json.dumps(word, ensure_ascii=False)
    steps = [f"open {cold.site.add(RECORDER + ECHOING_PAGE)}", f"fill Password {spelt}", "tap Send"]
    steps += [f'assert id=out --value "Hello {spelt[1:]}', f"assert Password --value {spelt}"]
    (flow := tmp_path / "login.flow").write_text("\n".join(steps))
    run = cold.call("run", flow, "--report", "report", "--junit", "junit.xml")
    assert "is a password" in run.stdout + run.stderr
    everything = "\n".join([*said, run.stdout, run.stderr, stored_text(work, cold.home)])
    assert "Hello ••••" in everything
    for form in [*marks, *forms_of(word)]:
        assert form not in everything, everything[max(0, everything.find(form) - 300) :][:600]


def test_a_short_one_stays_masked_in_its_field_when_shown(phone):
    phone.show(ECHOING_PAGE)
    phone("fill", "Password", "913")
    said = [phone("tap", "Show"), phone("ui"), phone("web", "query", "input")]
    assert "913" not in re.sub(r":\d{5}\b", "", "".join(said))  # The site's port may have those digits.


def test_it_is_remembered_after_the_daemon_has_gone(cold):
    cold.show(ECHOING_PAGE)
    cold("fill", "Password", "hunter2000")
    cold("daemon", "stop", "--all")
    assert '"Hello ••••••••••"' in cold.show("<p>Hello hunter2000</p>")


def test_the_browsers_profile_goes_when_the_daemon_is_killed(cold):
    cold.show("<p>Private</p>")
    assert list(cold.folder.glob("profiles/*/Default"))
    psutil.Process(cold.daemon_pid).kill()
    until(lambda: not os.listdir(cold.folder / "profiles"))


def test_a_prefilled_one_stays_masked_wherever_it_is_shown(phone):
    phone.show(
        """<input id=f type=password value="Prefilled#77"><button onclick="f.outerHTML = f.value">Show</button>"""
    )
    assert "Prefilled" not in phone("tap", "Show")
