"""Checks that includes point only down the table in ARCHITECTURE.md."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def main() -> int:
    order = re.findall(r"^\| `src/(\w+)", (ROOT / "ARCHITECTURE.md").read_text(), re.MULTILINE)
    faults = []
    for path in sorted((ROOT / "src").glob("*/**/*.?pp")):
        layer = path.relative_to(ROOT / "src").parts[0]
        allowed = order[order.index(layer) :] if layer in order else []
        for included in re.findall(r'^#include "(\w+)/', path.read_text(), re.MULTILINE):
            if included not in allowed:
                faults.append(f"{path.relative_to(ROOT)} must not include from {included}/")
    print(*faults, sep="\n", end="\n" if faults else "")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
