"""Each tool's shortest way to say a script's steps, and a reader for its answers."""

import json
import re
from abc import abstractmethod
from collections import Counter
from datetime import date

from tasks.page import FIELDS, TEXTS, Line, Page, shell_word

HOLDERS = ("tabpanel", "row", "cell", "dialog")
QUOTED = r'"(?:[^"\\]|\\.)*"'


def unquoted(text: str) -> str:
    return str(json.loads(text, strict=False)) if text.startswith('"') else text


def step(*words: str) -> str:
    return " ".join(map(shell_word, words))


class Tapsight(Page):
    def send(self, *options: str) -> str:
        return self.call("batch", *self.steps, *options) if len(self.steps) > 1 else self.call(*self.last, *options)

    def add(self, *words: str) -> None:
        self.last = words
        self.steps.append(step(*words))

    def read(self, answer: str) -> None:
        fresh, gone = [], set()
        for row in answer.splitlines():
            parts = re.match(rf"([-+~] )?(@\d+)? ?(?:#\d\S* )?([A-Z]\w+\b)?((?: ?{QUOTED})*)(.*)", row)
            assert parts
            sign, ref, role, texts, rest = parts.groups("")
            text = " ".join(map(unquoted, re.findall(QUOTED, texts)))
            words = {key: unquoted(value) for key, value in re.findall(rf"(\w+)=({QUOTED}|\S+)", rest)}
            gone.add(ref or text)
            if sign != "- " and (ref or text):
                name = text or words.get("hint") or words.get("icon", "")
                fresh.append(Line(role.lower(), name, ref or text, words.get("value", "")))
        self.lines = fresh + [line for line in self.lines if line.target not in gone and "App: " not in answer]

    def open(self, address: str) -> None:
        self.add("open", address)

    def look(self) -> None:
        self.read(self.send())

    def look_at_all(self) -> None:
        self.add("ui", "--all")
        self.read(self.send(*["--quiet"] * (len(self.steps) > 1)))

    def finish(self) -> None:
        self.send("--quiet")

    def hover(self, line: Line) -> None:
        self.add("hover", line.target)

    def tap(self, line: Line) -> None:
        self.add("tap", line.target)

    def fill(self, line: Line, text: str) -> None:
        self.add("fill", line.target, text)

    def named(self, name: str) -> Line:
        """A label that the task gives may be out of view."""
        return super().named(name) if self.matching(f"^{re.escape(name)}$") else Line("", name, name)

    def select(self, line: Line, *options: str) -> None:
        if line.role == "option":
            self.press(*options)
        else:
            self.add("select", line.target, *options)

    def beside(self, text: str, name: str) -> Line:
        if shown := self.matching(f"^{re.escape(text)}"):
            return next(line for line in self.lines[self.lines.index(shown[0]) :] if line.text == name)
        return Line("", name, f"{text} >> {name}")

    def slide(self, start: int, end: int) -> None:
        self.fill(self.matching("", "slider")[0], str(end))

    def enter_date(self, day: date) -> None:
        self.fill(self.fields()[0], str(day))

    def choose(self, line: Line, option: str, confirm: str = "") -> None:
        self.add("select", line.target, option)

    def complete(self, line: Line, typed: str, pattern: str = "") -> None:
        if pattern:
            super().complete(line, typed, pattern)
        else:
            self.choose(line, typed)

    def pick_date(self, line: Line | None, day: date) -> None:
        self.fill(line or self.matching(r"\b20\d\d\b")[0], str(day))

    def count(self, caption: str, start: int, end: int) -> None:
        self.fill(self.control(caption), str(end))


class Screenshots(Tapsight):
    """Acts and takes a picture. An outline of the whole page, which is not counted, stands for the model's sight."""

    choose, complete, pick_date = Page.choose, Page.complete, Page.pick_date
    count = Page.count

    def look(self) -> None:
        self.add("screenshot")
        self.pictures += self.tool.picture_tokens(self.send(*["--quiet"] * (len(self.steps) > 1)))
        self.read(self.tool.run("ui", "--budget", "0").stdout)

    def look_at_all(self) -> None:
        self.look()
        self.read(self.tool.run("ui", "--all").stdout)

    def turn_month(self, arrow: Line) -> None:
        self.add("tap", arrow.text)


class Peer(Page):
    """It may guess an XPath where its snapshot gives no ref, and is not charged for reading the markup first."""

    def pause(self) -> int:
        if time := super().pause():
            self.wait(time)
        return time

    @abstractmethod
    def wait(self, time: int) -> None: ...

    @abstractmethod
    def key(self, name: str) -> None: ...

    @abstractmethod
    def by_xpath(self, path: str) -> str: ...

    def beside(self, text: str, name: str) -> Line:
        word = text.split()[-1] if "@" in text else text
        test = f"contains(@class,'{name}') or text()='{name}'" if name[0].isalpha() else f"text()='{name}'"
        return Line("", name, self.by_xpath(f"(//*[text()='{word}'])[last()]/following::*[{test}][1]"))

    def icon(self, name: str) -> Line:
        return Line("", name, self.by_xpath(f"(//*[contains(@id,'{name}')])[last()]"))

    def slide(self, start: int, end: int) -> None:
        for name in ["Tab", *["ArrowRight"] * (end - start), *["ArrowLeft"] * (start - end)]:
            self.key(name)


class AgentBrowser(Peer):
    VIEWS = (["snapshot -c"], ["snapshot -i"], ["get text body", "snapshot -i"], ["get text body"])
    views = len(VIEWS)

    def open(self, address: str) -> None:
        self.refs: set[str] = set()
        self.steps.append(step("open", address))

    def look(self) -> None:
        self.pause()
        answer = self.call("batch", *self.steps, *self.VIEWS[self.habits.views[self.pauses]])
        if "ref=" in answer:
            self.refs = {f"@{ref}" for ref in re.findall(r"ref=(\w+)", answer)}
        self.lines = []
        above = (0, "")
        for row in answer.splitlines():
            if parts := re.match(rf"( *)- (\w+) ?({QUOTED})?(.*?)(?:\]: (.*))?$", row):
                indent, role, name, rest, value = parts.groups("")
                ref = "".join(f"@{ref}" for ref in re.findall(r"ref=(\w+)", rest))
                target = ref or (above[1] if len(indent) > above[0] else "")
                self.lines.append(Line(role.lower(), unquoted(name), target, value))
                above = (len(indent), ref)
            elif row.strip() and not row.startswith(("✓", "  http")):
                self.lines += [Line("", cell, "") for cell in row.split("\t")]

    def finish(self) -> None:
        self.call("batch", *self.steps)

    def tap(self, line: Line) -> None:
        name = line.text.strip()
        if line.target.startswith("@") and line.target not in self.refs:  # A later snapshot has dropped it.
            self.steps.append(step("find", "role", line.role, "click", "--name", name))
        elif line.target or self.habits.careful:
            self.reach(line, "click", line.target or self.by_xpath(f"(//*[text()='{name}'])[last()]"))
        else:
            self.steps.append(step("find", "text", name, "click", "--exact"))

    def reach(self, line: Line, verb: str, target: str) -> None:
        """It does not scroll an inner scroller by itself."""
        verbs = ["scrollintoview"] * (self.habits.careful and line.target.startswith("xpath=")) + [verb]
        self.steps += [step(one, target) for one in verbs]

    def hover(self, line: Line) -> None:
        self.reach(line, "hover", line.target)

    def turn_month(self, arrow: Line) -> None:
        self.tap(arrow if arrow.role == "button" else Line("", arrow.text, f"[title={arrow.text}]"))

    def fill(self, line: Line, text: str) -> None:
        self.steps.append(step("fill", line.target, text))

    def select(self, line: Line, *options: str) -> None:
        self.steps.append(step("select", line.target, *options))

    def enter_date(self, day: date) -> None:
        self.tap(self.fields()[0])
        self.steps += [f"press {digit}" for digit in f"{day:%m%d%Y}"]

    def wait(self, time: int) -> None:
        self.steps.append(f"wait {time}")

    def key(self, name: str) -> None:
        self.steps.append(f"press {name}")

    def by_xpath(self, path: str) -> str:
        return "xpath=" + path.replace("'", '"')


class Playwright(Peer):
    """`run-code` is its batch. `ariaSnapshot` has no refs, and so is shorter than its `snapshot`."""

    def run(self, last: str = "") -> str:
        code = "".join(f"await p.{one};" for one in self.steps)
        return self.call("--raw", "run-code", f"async p=>{{{code}{last}}}")

    def open(self, address: str) -> None:
        self.steps.append(f"goto({address!r})")

    def look(self) -> None:
        self.pause()
        rows = [
            parts.groups("")
            for row in json.loads(self.run("return p.locator('body').ariaSnapshot()")).splitlines()
            if (parts := re.match(rf" *- '?(\w+) ?({QUOTED})?[^:]*(?:: (.*))?", row))
        ]
        self.lines = []
        seen, roles = Counter[str](), Counter(role for role, _, _ in rows)
        for role, name, value in rows:
            target = f"getByRole({role!r})" + f".nth({seen[role]})" * (roles[role] > 1)
            seen[role] += 1
            if name and [row[:2] for row in rows].count((role, name)) == 1 and role in ("button", "link", "option"):
                # A place among its kind would change as the page does.
                target = f"getByRole({role!r},{{name:{unquoted(name)!r},exact:true}})"
            if role not in (*TEXTS, "listitem"):
                self.lines.append(Line(role, unquoted(name), target, unquoted(value)))
            if value and role not in FIELDS:
                self.lines.append(Line("text", unquoted(value), ""))

    def finish(self) -> None:
        self.run()

    def named(self, name: str) -> Line:
        """Its snapshot runs neighbouring texts together."""
        if self.matching(f"^{re.escape(name)}$"):
            return super().named(name)
        first, *others = self.matching(rf"(?<!\w){re.escape(name)}(?!\w)")
        controls = [line for line in (first, *others) if line.target and line.role not in HOLDERS]
        return controls[0] if controls else Line("", name, "")

    def tap(self, line: Line) -> None:
        by_text = f"getByText({line.text!r},{{exact:true}}).filter({{visible:true}}).last()"
        self.steps.append(f"{line.target or by_text}.click({'{force:true}' * self.habits.careful})")

    def hover(self, line: Line) -> None:
        self.steps.append(f"{line.target}.hover()")

    def fill(self, line: Line, text: str) -> None:
        self.steps.append(f"{line.target}.fill({text!r})")

    def select(self, line: Line, *options: str) -> None:
        self.steps.append(f"{line.target}.selectOption({list(options)!r})")

    def enter_date(self, day: date) -> None:
        self.fill(self.fields()[0], str(day))

    def wait(self, time: int) -> None:
        self.steps.append(f"waitForTimeout({time})")

    def key(self, name: str) -> None:
        self.steps.append(f"keyboard.press({name!r})")

    def by_xpath(self, path: str) -> str:
        return f"locator({'xpath=' + path!r})"


DRIVERS: dict[str, type[Page]] = {
    "tapsight": Tapsight,
    "agent-browser": AgentBrowser,
    "playwright-cli": Playwright,
    "screenshots": Screenshots,
}
