"""Reads printed outlines as docs/outline.md describes them."""

import re

QUOTED = r'"(?:[^"\\]|\\.)*"'
TEXTS = f"{QUOTED}(?: {QUOTED})*"
REFS = r"(?<!\S)@(\d+)(?:\.\.(\d+))?"
ROW_NUMBER = r"(?<!\S)#\d+(?:\.\.\d+)?(?:@\d+)?(?!\S)"
ESCAPE = r"\\(?:u\{([0-9a-fA-F]+)\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))"
# It stands for the texts of a day inside a run, which are not printed.
FOLDED_DAY = "(a folded day)"


def without(pattern: str, line: str) -> str:
    """Removes the words that match, except inside quotes."""
    return re.sub(f"({QUOTED})|(?:{pattern}) ?", lambda found: found[1] or "", line).strip()


def split_at(word: str, line: str) -> tuple[str, str]:
    """The parts around a word that is outside quotes. The second is empty if there is no such word."""
    for found in re.finditer(f"{QUOTED}|( {word} )", line):
        if found[1]:
            return line[: found.start()], line[found.end() :]
    return line, ""


def strings(text: str) -> list[str]:
    def character(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2] or escape[3]
        return chr(int(code, 16)) if code else " " if escape[4] in "nrt" else escape[4]

    return [re.sub(ESCAPE, character, quoted[1:-1]) for line in lines(text) for quoted in re.findall(QUOTED, line)]


def refs(line: str) -> list[int]:
    runs = re.findall(REFS, re.sub(QUOTED, '""', line))
    return [ref for first, last in runs for ref in range(int(first), int(last or first) + 1)]


def lines(text: str) -> list[str]:
    """All but the notices."""
    return [line.strip() for line in text.split("\n") if line.strip() and not line.startswith("!")]


def is_over_budget(text: str) -> bool:
    return any(re.match(r"….* left out", line) for line in lines(text))


def unfolded(line: str) -> list[str]:
    """A line for each member of a run, so that it does not matter where a fold begins."""
    line = without(ROW_NUMBER, line)
    run = re.fullmatch(r"@(\d+)\.\.(\d+) (\w+) (.*)", line)
    if not run:
        return [line]
    numbers, role, rest = range(int(run[1]), int(run[2]) + 1), run[3], run[4]
    members: list[str] = []
    if keys := re.fullmatch(f"keys ({QUOTED})(.*)", rest):
        members = [f'"{key}"{keys[2]}' for key in keys[1][1:-1].split(" ")]
    elif ends := re.fullmatch(f"({TEXTS}) to ({TEXTS})(.*)", rest):
        members = [texts + ends[3] for texts in (ends[1], *[FOLDED_DAY] * (len(numbers) - 2), ends[2])]
    else:
        members = [rest] * len(numbers)
    if len(members) != len(numbers):
        return [line]
    return [f"@{ref} {role} {member}" for ref, member in zip(numbers, members, strict=True)]


def banded(outline: str) -> list[tuple[str, str]]:
    """Each unfolded line, without its row number, after the name of its band."""
    band = ""
    found = []
    for line in lines(outline):
        if marker := re.match(r"\[(\w+)", line):
            band = marker[1]
        else:
            found += [(band, member) for member in unfolded(line)]
    return found


def content(outline: str) -> list[str]:
    """What an outline says of the screen. A new ref, row number or band alone tells a reader nothing."""
    return [without(REFS, line) for _, line in banded(outline)]
