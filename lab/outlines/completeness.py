"""The earlier outline plus the printed difference gives the later outline."""

import re
from collections import Counter
from dataclasses import dataclass, field

from outlines import grammar


@dataclass
class Edits:
    """A difference, read against the earlier outline."""

    old: list[str]
    added: list[str] = field(default_factory=list)
    # Each removal is a line of the difference, and the old lines of which it takes any one.
    removals: list[tuple[str, list[str]]] = field(default_factory=list)

    def with_refs(self, refs: list[int]) -> list[str]:
        return [line for line in self.old if set(refs) & set(grammar.refs(line))]

    def named(self, name: str) -> list[str]:
        if name.startswith("@"):
            return self.with_refs(grammar.refs(name)[:1])
        start = re.sub(r' ?…"?$', "", grammar.without(grammar.ROW_NUMBER, name))
        return [line for line in self.old if line.startswith(start)]

    def replaced_by(self, new: str, has_moved: bool) -> list[str]:
        if new.startswith("App:"):
            return self.named("App:")
        if holders := self.with_refs(grammar.refs(new)[:1]):
            return holders
        if has_moved and new in self.old:
            return [new]
        first = re.match(f'[^"]*{grammar.QUOTED}', new)
        alike = [line for line in self.old if line.startswith(first[0] if first else new)]
        return alike if len(alike) == 1 else []

    def read(self, line: str) -> None:
        sign, _, rest = line.partition(" ")
        if line.startswith(("no change", "nothing has changed")) or rest.startswith("["):
            return
        if sign == "+":
            self.added += grammar.unfolded(rest)
        elif sign == "~":
            for note in ("changed at", "after"):  # Both only say where.
                rest, _ = grammar.split_at(note, rest)
            marked, was = grammar.split_at("was", grammar.without(r"(?<!\S)(?:enabled|moved)(?!\S)", rest))
            has_moved = "moved" in re.sub(grammar.QUOTED, "", rest).split()
            for new in grammar.unfolded(marked):
                self.added.append(new)
                self.removals.append((line, self.named(was) if was else self.replaced_by(new, has_moved)))
        elif sign == "-" and (summary := re.match(r"(\d+) lines? (?:gone|now out of view)", rest)):
            listed = self.with_refs(grammar.refs(rest))
            self.removals += [(line, [old]) for old in listed]
            self.removals += [(line, self.old)] * (int(summary[1]) - len(listed))
        elif sign == "-" and re.match(r"@\d+\.\.", rest):
            self.removals += [(line, [old]) for old in self.with_refs(grammar.refs(rest))] or [(line, [])]
        else:
            self.removals.append((line, self.named(rest) if sign == "-" else []))


def read(earlier: str, difference: str) -> Edits:
    old = grammar.banded(earlier)
    printed = [line for line in grammar.lines(difference) if not line.startswith("no change")]
    if printed and printed[0].startswith("App:"):
        kept = re.findall(r"^\[(\w+)\] as before", difference, re.MULTILINE)
        new = [line for _, line in grammar.banded("\n".join(printed))]
        return Edits([line for band, line in old if band in kept], new)
    edits = Edits([line for _, line in old])
    for line in printed:
        edits.read(line)
    return edits


def may_be_one_day(one: str, other: str) -> bool:
    """A day's texts come into print, or leave it, when a run is split or joined beside it."""
    return any(re.sub(grammar.TEXTS, grammar.FOLDED_DAY, a, count=1) == b for a, b in ((one, other), (other, one)))


def judge(earlier: str, difference: str, later: str, refs_last: bool) -> list[str]:
    """What is wrong under the kindest reading of the difference. Unless `refs_last`, `later` has refs of its own."""

    def key(line: str) -> str:
        return line if refs_last else grammar.without(grammar.REFS, line)

    edits = read(earlier, difference)
    offered = Counter(map(key, edits.old + edits.added))
    wanted = Counter(key(line) for _, line in grammar.banded(later))
    surplus = list((offered - wanted).elements())
    choices = [set(map(key, candidates)) for _, candidates in edits.removals]
    takers: dict[int, int] = {}

    def assign(removal: int, tried: set[int]) -> bool:
        """Looks for an augmenting path in the matching of removals to surplus lines."""
        for place, line in enumerate(surplus):
            if line in choices[removal] and place not in tried:
                tried.add(place)
                if place not in takers or assign(takers[place], tried):
                    takers[place] = removal
                    return True
        return False

    idle = [line for removal, (line, _) in enumerate(edits.removals) if not assign(removal, set())]
    left_over = [line for place, line in enumerate(surplus) if place not in takers]
    untold = []
    for line in (wanted - offered).elements():
        if twin := next((other for other in left_over if may_be_one_day(line, other)), None):
            left_over.remove(twin)
        else:
            untold.append(line)
    return [
        *(f"never told: {line}" for line in untold),
        *(f"left over: {line}" for line in left_over),
        *(f"names no line that went: {line}" for line in dict.fromkeys(idle)),
    ]
