"""What a script knows of the page and can do to it, whichever tool it has.

A script gathers steps. `look` sends them as one call, and reads the answer. A step takes a `Line` that some answer has
had, or else words from the task, so no script can act on a screen that it has not seen.
"""

import re
import shlex
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime

from tasks.tools import Tool

FIELDS = ("textfield", "textbox", "searchbox", "spinbutton", "combobox")
TEXTS = ("", "text", "statictext", "paragraph")


class StepError(Exception):
    pass


@dataclass
class Line:
    role: str
    text: str
    target: str
    value: str = ""


@dataclass
class Habits:
    """What rehearsals have found that a tool can get by with, at each look or pause of one script."""

    views: defaultdict[int, int] = field(default_factory=lambda: defaultdict(int))
    waits: defaultdict[int, int] = field(default_factory=lambda: defaultdict(int))
    careful: bool = False  # It needs its longer ways to reach an element that has no ref.


def shell_word(word: str) -> str:
    """In whichever quotes are shorter, as an agent would write it."""
    return min(shlex.quote(word), '"' + re.sub(r'(["$`\\])', r"\\\1", word) + '"', key=len)


def plain(text: str) -> str:
    """Without case, and without the glyphs of icon fonts."""
    return " ".join("".join(letter for letter in text if letter.isprintable()).casefold().split())


class Page(ABC):
    views = 1

    def __init__(self, tool: Tool, habits: Habits) -> None:
        self.tool, self.habits = tool, habits
        self.steps: list[str] = []
        self.lines: list[Line] = []
        self.log: list[str] = []
        self.pictures: list[int] = []
        self.seconds = 0.0
        self.pauses = 0

    def call(self, *words: str) -> str:
        start = time.monotonic()
        done = self.tool.run(*words)
        self.seconds += time.monotonic() - start
        self.log.append(f"{self.tool.name} {' '.join(map(shell_word, words))}\n{done.stdout}")
        self.steps = []
        if done.returncode != 0:
            raise StepError(self.log[-1])
        return done.stdout

    @abstractmethod
    def open(self, address: str) -> None: ...

    @abstractmethod
    def look(self) -> None: ...

    def look_at_all(self) -> None:
        """For a choice among rows that may be out of view."""
        self.look()

    @abstractmethod
    def finish(self) -> None:
        """Sends the last steps, and asks for no answer."""

    @abstractmethod
    def tap(self, line: Line) -> None: ...

    @abstractmethod
    def hover(self, line: Line) -> None: ...

    @abstractmethod
    def fill(self, line: Line, text: str) -> None: ...

    @abstractmethod
    def select(self, line: Line, *options: str) -> None:
        """In a `<select>`."""

    @abstractmethod
    def beside(self, text: str, name: str) -> Line:
        """The control with this label or icon that goes with a text."""

    def icon(self, name: str) -> Line:
        return self.named(name)

    @abstractmethod
    def slide(self, start: int, end: int) -> None: ...

    @abstractmethod
    def enter_date(self, day: date) -> None:
        """In an `<input type=date>`."""

    def pause(self) -> int:
        """Marks a place where the page may need time. Gives the milliseconds to wait."""
        self.pauses += 1
        return self.habits.waits[self.pauses]

    def matching(self, pattern: str, *roles: str) -> list[Line]:
        lines = [line for line in self.lines if not roles or line.role in roles]
        return [line for line in lines if re.search(pattern, plain(line.text), re.IGNORECASE)]

    def asked(self, pattern: str) -> tuple[str, ...]:
        return next(found for line in self.lines if (found := re.search(pattern, line.text))).groups()

    def named(self, name: str) -> Line:
        """A control if there is one, and else a text."""
        exact = self.matching(f"^{re.escape(plain(name))}$")
        return min(exact, key=lambda line: (line.role in TEXTS, line.text.strip() != name))

    def fields(self) -> list[Line]:
        return [line for line in self.lines if line.role in FIELDS]

    def control(self, caption: str, *roles: str) -> Line:
        """By its own name, or else as the first after its caption."""
        pattern = rf"^{re.escape(plain(caption))}\b"
        if own := self.matching(pattern, *(roles or FIELDS)):
            return own[0]
        start = self.lines.index((self.matching(pattern) or self.matching(pattern[1:]))[0])
        return next(line for line in self.lines[start:] if line.role in (roles or FIELDS))

    def press(self, *names: str) -> None:
        for name in names:
            self.tap(self.named(name))

    def choose(self, line: Line, option: str, confirm: str = "") -> None:
        """In a list that the page draws. The lines that were known stay known, for the steps that follow."""
        known = self.lines
        self.tap(line)
        self.look()
        self.press(option, *filter(None, [confirm]))
        self.pause()
        self.lines = known

    def complete(self, line: Line, typed: str, pattern: str = "") -> None:
        """In a field that suggests as you type. Without a pattern, the suggestion is the one that has the words."""
        known = self.lines
        self.fill(line, typed)
        self.look()
        fresh = [one for one in self.matching(pattern or re.escape(typed)) if one.target != line.target]
        self.tap([one for one in fresh if one.role not in FIELDS and " from: " not in one.text][-1])
        self.lines = known

    def pick_date(self, line: Line | None, day: date) -> None:
        """In a calendar, which the line opens."""
        known = self.lines
        if line:
            self.tap(line)
            self.look()
        months = "|".join(f"{date(2000, month, 1):%B}" for month in range(1, 13))
        texts = " ".join(one.text for one in self.lines[::-1])
        shown = datetime.strptime(" ".join(re.findall(rf"({months})\b.*?(\d{{4}})", texts)[0]), "%B %Y")
        turns = (day.year - shown.year) * 12 + day.month - shown.month
        for _ in range(abs(turns)):
            arrows = self.matching("^next month$" if turns > 0 else "^previous month$")
            self.turn_month(arrows[0] if arrows else self.named("Next" if turns > 0 else "Prev"))
            self.pause()
        if turns:
            self.look()
        days = self.matching(rf"^(\w+, {day:%B} )?{day.day}( {day:%B %Y})?$")
        self.tap(min(days, key=lambda one: one.role in (*TEXTS, "cell", "gridcell")))
        self.pause()
        self.lines = known

    def turn_month(self, arrow: Line) -> None:
        """A calendar may draw its arrows again for each month."""
        self.tap(arrow)

    def count(self, caption: str, start: int, end: int) -> None:
        """With a stepper whose field takes no typing."""
        for _ in range(end - start):
            self.tap(self.beside(caption, "plus"))
