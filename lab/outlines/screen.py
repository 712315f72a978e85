"""What the oracles need of a screen, and the changes that any screen can take."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from random import Random
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def sized(x: float, y: float, width: float, height: float) -> "Box":
        return Box(x, y, x + width, y + height)

    @property
    def area(self) -> float:
        return max(self.right - self.left, 0) * max(self.bottom - self.top, 0)

    def within(self, other: "Box") -> "Box":
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Box(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def share_in(self, other: "Box") -> float:
        return self.within(other).area / self.area if self.area else 0


# A text of which less shows may or may not count as visible, so no oracle asks about it.
MOSTLY = 0.75


@dataclass(frozen=True)
class Text:
    words: str
    # The screen's own number for what draws it.
    node: int
    # It touches another text, with which it may make one word.
    is_fragment: bool = False
    is_editable: bool = True


class Edit(NamedTuple):
    node: int
    # "text", "column" or the name of a state.
    what: str
    value: str | int | bool


class Change(NamedTuple):
    kind: str
    description: str
    edits: list[Edit]


class Screen(ABC):
    # Whether an element has the same ref in each outline.
    refs_last: bool
    texts: list[Text]
    states: list[Change]
    moves: list[Change]

    @abstractmethod
    def outline(self, *flags: str) -> str: ...

    @abstractmethod
    def difference(self) -> str:
        """From the screen as it was before `changed` last began or ended."""

    @abstractmethod
    def changed(self, edits: list[Edit]) -> AbstractContextManager[None]: ...

    def choose_change(self, random: Random) -> Change | None:
        texts = [text for text in self.texts if text.is_editable and any(map(str.isalnum, text.words))]
        makers: list[Callable[[], Change | None]] = [
            lambda: change_digit(texts, random),
            lambda: swap(texts, random),
            lambda: remove(texts, random),
            lambda: random.choice(self.states) if self.states else None,
            lambda: random.choice(self.moves) if self.moves else None,
        ]
        return random.choices(makers, [3, 2, 1, 2, 3])[0]()


def brief(words: str) -> str:
    return repr(" ".join(words.split())[:40])


def change_digit(texts: list[Text], random: Random) -> Change | None:
    places = [(text, at) for text in texts for at, letter in enumerate(text.words[:80]) if letter in "0123456789"]
    if not places:
        return None
    text, at = random.choice(places)
    new = text.words[:at] + random.choice("0123456789".replace(text.words[at], "")) + text.words[at + 1 :]
    return Change("digit", f"{brief(text.words)} to {brief(new)} (node {text.node})", [Edit(text.node, "text", new)])


def swap(texts: list[Text], random: Random) -> Change | None:
    """Neighbours and short texts, since a text that no longer fits its place might not be seen."""
    short = [text for text in texts if len(text.words.strip()) <= 30]
    pairs = [(a, b) for at, a in enumerate(short) for b in short[at + 1 : at + 6]]
    pairs = [(a, b) for a, b in pairs if a.words.casefold().split() != b.words.casefold().split()]
    if not pairs:
        return None
    a, b = random.choice(pairs)
    description = f"{brief(a.words)} and {brief(b.words)} (nodes {a.node}, {b.node})"
    return Change("swap", description, [Edit(a.node, "text", b.words), Edit(b.node, "text", a.words)])


def remove(texts: list[Text], random: Random) -> Change | None:
    """Undoing it adds a text."""
    if not texts:
        return None
    text = random.choice(texts)
    return Change("removal", f"{brief(text.words)} (node {text.node})", [Edit(text.node, "text", "")])
