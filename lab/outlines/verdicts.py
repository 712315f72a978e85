"""Puts one screen to the three oracles."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random

from outlines import completeness, conservation, grammar
from outlines.screen import Change, Screen

UNCUT = ("--budget", "0")
# Long texts are still cut and runs still folded, but no line is left out.
ROOMY = ("--budget", "1000000")


@dataclass
class Difference:
    oracle: str
    details: list[str]
    # The number of the change, which seeds it.
    attempt: int | None = None


@dataclass
class Verdict:
    counts: Counter[str] = field(default_factory=Counter)
    differences: list[Difference] = field(default_factory=list)


def lies_past_a_cut(earlier: str, later: str) -> bool:
    """Whether two uncut outlines differ only where the default one says, with `…`, that a text goes on."""

    def starts(outline: str) -> list[str]:
        return [re.sub(grammar.QUOTED, lambda found: found[0][:95], line) for line in grammar.content(outline)]

    return grammar.content(earlier) != grammar.content(later) and starts(earlier) == starts(later)


class Trial:
    def __init__(self, screen: Screen, verdict: Verdict) -> None:
        self.screen = screen
        self.verdict = verdict
        self.uncut = screen.outline(*UNCUT)
        self.flags: tuple[str, ...] = ROOMY if grammar.is_over_budget(screen.outline()) else ()
        self.outline = screen.outline(*self.flags)

    def conserve(self) -> None:
        counts = conservation.judge(self.screen.texts, self.uncut)
        self.verdict.counts.update(texts=counts.texts, seldom=len(counts.too_seldom), often=counts.more_often)
        if counts.too_seldom:
            self.verdict.differences.append(Difference("conservation", counts.too_seldom))

    def follow(self, known: str | None = None) -> list[str]:
        """Takes the difference and the next outline, and says how they disagree."""
        earlier, difference = self.outline, self.screen.difference()
        self.outline = known or self.screen.outline(*self.flags)
        if grammar.is_over_budget(difference):
            return []
        if grammar.is_over_budget(self.outline):
            self.flags = ROOMY
            self.outline = self.screen.outline(*ROOMY)
        faults = completeness.judge(earlier, difference, self.outline, self.screen.refs_last)
        return faults and [f"printed: {' ⏎ '.join(grammar.lines(difference))}", *faults]

    def change(self, change: Change, attempt: int) -> None:
        earlier = self.outline
        with self.screen.changed(change.edits):
            faults = self.follow()
            # A removed text may rightly live on as a name.
            is_unseen = change.kind != "removal" and grammar.content(earlier) == grammar.content(self.outline)
            if is_unseen:
                is_unseen = not lies_past_a_cut(self.uncut, self.screen.outline(*UNCUT))
                self.screen.outline(*self.flags)
        faults_back = self.follow(None if self.screen.refs_last else earlier)
        title = f"{change.kind}: {change.description}"
        self.verdict.counts.update({"changes": 1, change.kind: 1})
        self.verdict.counts.update(unseen=int(is_unseen), incomplete=int(bool(faults or faults_back)))
        if is_unseen:
            self.verdict.differences.append(Difference("sensitivity", [title], attempt))
        if faults or faults_back:
            details = [title, *faults] if faults else [f"undoing {title}", *faults_back]
            self.verdict.differences.append(Difference("completeness", details, attempt))

    def make_changes(self, seed: str, count: int, attempts: Iterable[int]) -> None:
        """No change is made twice. Removals come on top of `count`, since only completeness judges them."""
        made: set[str] = set()
        for attempt in attempts:
            if self.verdict.counts["changes"] - self.verdict.counts["removal"] >= count:
                break
            change = self.screen.choose_change(Random(f"{seed}/{attempt}"))
            if change and change.description not in made:
                made.add(change.description)
                self.change(change, attempt)
