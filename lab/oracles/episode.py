"""One seeded visit to one page: the commands that a source gives, and what the page saw of each."""

import json
from pathlib import Path
from random import Random
from typing import Any

from oracles.browsers import Browsers, Page
from oracles.steps import Intent, Step, contains
from pages import HEAD, Site

PAGES = Path(__file__).parent / "pages"
RECORDER = f"<script>{(PAGES / 'recorder.js').read_text()}</script>"

Entry = dict[str, Any]


def ref_of(entry: Entry) -> str:
    return f"@{entry['aliases']['at']}"


class Episode:
    page: Page

    def __init__(self, browsers: Browsers, site: Site, seed: int) -> None:
        self.browsers = browsers
        self.site = site
        self.seed = seed
        self.random = Random(seed)
        self.steps: list[Step] = []
        # Every command in order, with the looks and the changes from outside.
        self.history: list[str] = []
        # How many calls each tap on an untouched element of a live row took.
        self.live_calls: list[int] = []
        self.title = self.url = self.ready = ""

    def open(self, title: str, url: str, ready: str) -> None:
        self.title, self.url, self.ready = title, url, ready
        self.page = self.browsers.open(url)
        self.page.wait_for(ready)

    def open_generated(self, plan: dict[str, Any], *scripts: str) -> None:
        code = "".join(f"<script>{(PAGES / name).read_text()}</script>" for name in ("app.js", *scripts))
        style = f"<style>{(PAGES / 'app.css').read_text()}</style>"
        text = f"{HEAD}<title>Shop</title>{style}{RECORDER}<script>const plan = {json.dumps(plan)}</script>{code}"
        self.open(json.dumps(plan), self.site.add_at(f"/generated/{self.seed}", text), "document.body?.firstChild")

    def happen(self, name: str, *details: object) -> None:
        self.history.append(f"(the page: {name} {json.dumps(details)})")
        self.page.recorder("happen", name, *details)

    def look(self) -> list[Entry]:
        """The printed elements that have a ref."""
        self.history.append("ui")
        entries = self.browsers.product.data("ui", "--budget", "0")["entries"]
        return [entry for entry in entries if entry["aliases"].get("at")]

    def look_for(self, element: str) -> str | None:
        """Looks, and gives the smallest ref over the middle of the element that an expression finds."""
        entries = self.look()
        x, y, width, height = self.page.read(f"Object.values({element}.getBoundingClientRect().toJSON())")[:4]
        over = [entry for entry in entries if contains(entry["frame"], [x + width / 2, y + height / 2])]
        return ref_of(min(over, key=lambda entry: entry["frame"]["width"] * entry["frame"]["height"])) if over else None

    def run(self, intent: Intent, *words: object, patient: bool = True) -> Step:
        """`patient` lets the work that the command began come to its end before the page is read."""
        before = self.page.read("window.app?.model ?? {}")
        done = self.browsers.product.call("--json", *words)
        if patient:
            self.page.wait_for("!window.app?.pending")
        model, question, news = self.page.read("[window.app?.model ?? {}, window.app?.question ?? [], recorder.take()]")
        step = Step([str(word) for word in words], intent, done.returncode, json.loads(done.stdout), **news)
        step.model_before, step.model, step.question = before, model, question
        step.value = self.page.read(intent.reading) if intent.reading else None
        self.steps.append(step)
        self.history.append(step.command)
        step.history_length = len(self.history)
        return step
