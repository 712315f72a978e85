"""Taps the kits' controls with animations finished at once and played, and compares the screens that follow.

python -m census.animations BINARY [KIT...] [--every N]
"""

import argparse
import sys
import tempfile
from difflib import ndiff
from pathlib import Path

from census import apps
from pages import Site
from product import Product


def outcome(product: Product, url: str, index: int, *flags: str) -> list[str]:
    """The app's record and the screen after a tap on the control with this index."""
    product("open", url, "--quiet", *flags)
    refs = [entry["aliases"]["at"] for entry in product.data("ui")["entries"] if "at" in entry["aliases"]]
    status = product.call("tap", f"@{refs[index]}", "--quiet").returncode
    lines = [
        f"{entry['role']} {entry['label']} {entry.get('texts')} {entry.get('value')} {entry['states']}"
        for entry in product.data("ui", "--no-wait")["entries"]
    ]
    return [f"exit {status}", product("web", "eval", "window.notes ?? []", "--quiet", "--no-wait"), *lines]


def main() -> int:
    kits = {kit: screens for kit, screens in (apps.TUNED | apps.LATE).items() if kit != "flutter"}  # It draws its own.
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("kits", nargs="*", default=list(kits))
    parser.add_argument("--every", type=int, default=1, help="tap only each Nth control")
    arguments = parser.parse_args()
    site = Site()
    taps = differing = 0
    with tempfile.TemporaryDirectory() as folder, Product(arguments.binary, Path(folder)) as product:
        for kit in arguments.kits:
            for screen in kits[kit]:
                url = apps.address(site, kit, screen)
                product("open", url, "--quiet")
                count = sum("at" in entry["aliases"] for entry in product.data("ui")["entries"])
                for index in range(0, count, arguments.every):
                    played, finished = outcome(product, url, index, "--play-animations"), outcome(product, url, index)
                    taps += 1
                    if played != finished:
                        differing += 1
                        changes = [line for line in ndiff(played, finished) if line[0] in "+-"]
                        print(f"{kit}/{screen}, control {index}: {changes[:6]}", flush=True)
    print(f"{differing} of {taps} taps end differently")
    return int(differing > 0)


sys.exit(main())
