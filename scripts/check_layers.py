"""Checks the source against the table in ARCHITECTURE.md: includes point down it, and no folder is crowded."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MAX_FILES = 20
PLATFORM_FREE = ("screen/", "engine/", "bundle/", "device/", "gesture/", "picture/")


def rows_by_folder() -> dict[str, int]:
    rows = re.findall(r"^\| (`src/[^|]*)\|", (ROOT / "ARCHITECTURE.md").read_text(), re.MULTILINE)
    return {folder: number for number, row in enumerate(rows) for folder in re.findall(r"`src/([\w/]+)`", row)}


def faults_in(source: Path, rows: dict[str, int]) -> Iterator[str]:
    # A platform that the table does not name yet belongs with the others.
    rows = (
        dict.fromkeys(
            (f"platforms/{path.name}" for path in source.glob("platforms/*") if path.is_dir()), rows["platforms/web"]
        )
        | rows
    )

    def folder_of(name: str) -> str:
        return max((folder for folder in rows if name.startswith(folder + "/")), key=len, default="")

    paths = sorted(source.glob("*/**/*.?pp"))
    for path in paths:
        name, text = path.relative_to(source).as_posix(), path.read_text()
        own = folder_of(name)
        if not own:
            yield f"{name} is in no folder of the table in ARCHITECTURE.md"
            continue
        for included in re.findall(r'^#include "(\w+/.*)"', text, re.MULTILINE):
            other = folder_of(included)
            is_leaf = other.startswith("platforms/") or rows.get(other) == rows["verbs/see"]
            if other != own and (is_leaf or rows.get(other, -1) <= rows[own]):
                yield f"{name} must not include {included}"
        if name.startswith(PLATFORM_FREE) and re.search(r"\bplatform *[!=]=|[!=]= *\S*\bplatform\b", text):
            yield f"{name} must not test the platform: use the tree's Conventions, or an ability"
    for folder, count in Counter(path.parent for path in paths).items():
        if count > MAX_FILES:
            yield f"{folder.relative_to(source)} has {count} files: split it"


if __name__ == "__main__":
    sys.exit("\n".join(faults_in(ROOT / "src", rows_by_folder())) or None)
