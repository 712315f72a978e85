"""Judges `check`: python -m faults BINARY [KIT[/SCREEN]... | compose] [--pictures FOLDER]"""

import argparse
import json
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from android.device import AndroidDevice
from census import apps
from pages import Site
from product import Product

RULES = ["contrast", "clipped", "overlap", "overflow", "small-target", "no-name", "broken-image", "leaked-value"]
COMPOSE_FAULTS = ["contrast", "clipped-down", "clipped-across", "overlap", "no-name", "broken-image", "leaked-value"]
COMPOSE_SCREENS = ["home", "settings", "notifications", "widgets", "gallery", "people"]
SEEDS_A_SCREEN = 4
LEAST_FOUND = 0.9
LEAST_AGREED = 0.95


def faults_on(product: Product) -> list[Any]:
    return list(json.loads(product.call("--json", "check").stdout)["data"]["faults"])


def meets(frame: Any, box: Any) -> bool:
    return all(
        frame[at] < box[at] + box[size] and box[at] < frame[at] + frame[size]
        for at, size in [("x", "width"), ("y", "height")]
    )


class Judge:
    def __init__(self, product: Product, pictures: Path | None) -> None:
        self.product = product
        self.pictures = pictures
        self.site = Site()
        self.counts: Counter[str] = Counter()

    def count(self, kind: str, right: bool, case: str) -> None:
        self.counts[kind] += 1
        self.counts[f"{kind} right"] += right
        if not right:
            print(f"    {kind}: {case}", flush=True)

    def untouched(self, name: str) -> list[Any]:
        """A person or a model judges these, from the pictures."""
        faults = faults_on(self.product)
        self.counts["untouched"] += len(faults)
        if self.pictures and faults:
            self.product("screenshot", "--output", self.pictures / f"{name.replace('/', '-')}.png")
            for fault in faults:
                print(f"    untouched: {name} {fault['rule']} {fault['element']}: {fault['detail']} {fault['frame']}")
        return faults

    def ask_page(self, script: str) -> Any:
        files = ["/lab/faults/seed.js"] + ["/lab/census/node_modules/axe-core/axe.min.js"] * ("Axe" in script)
        load = "".join(f"(0, eval)(await (await fetch('{file}')).text());" for file in files)
        return self.product.data("web", "eval", f"{load} return {script}", "--quiet")["value"]

    def judge_page(self, kit: str, screen: str) -> None:
        name, url = f"{kit}/{screen}", apps.address(self.site, kit, screen)
        luck = random.Random(name)
        self.product("open", url, "--quiet")
        before = self.untouched(name)
        verdicts = self.ask_page("fadeTexts(), askAxe()")
        faint = [fault for fault in faults_on(self.product) if fault["rule"] == "contrast"]
        for verdict in verdicts:
            middle = {"x": verdict["box"]["x"] + 3, "y": verdict["box"]["y"] + verdict["box"]["height"] / 2}
            ours = any(
                meets(fault["frame"], middle | {"width": 1, "height": 1})
                and verdict["text"].split()[0] in fault["label"]
                for fault in faint
            )
            self.count("axe", ours == verdict["fails"], f"{name} {verdict['text']!r} {verdict['ratio']}")
        for rule in luck.sample(RULES, SEEDS_A_SCREEN):
            self.product("open", url, "--quiet")
            seed = self.ask_page(f"seedFault('{rule}', {luck.randrange(10**6)})")
            new = [fault for fault in faults_on(self.product) if fault not in before]
            found = any(fault["rule"] == rule and meets(fault["frame"], seed["box"]) for fault in new)
            self.count(
                "seeded", found, f"{name} {rule} on {seed['was']!r}: {seed['markup']} {[f['rule'] for f in new]}"
            )

    def picture(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.product("screenshot", "--output", file := Path(folder) / "screen.png")
            return file.read_bytes()

    def judge_compose(self, screen: str) -> None:
        luck = random.Random(screen)
        self.product("open", f"perch://{screen}", "--quiet")
        before = self.untouched(f"compose/{screen}")
        entries = self.product.data("ui")["entries"]
        labels = [
            entry["label"] for entry in entries if entry["role"] in ("Text", "Button", "Switch", "Tab", "Heading")
        ]
        labels = [label for label in labels if len(label) > 4 and labels.count(label) == 1]
        usual = self.picture()
        for kind in luck.sample(COMPOSE_FAULTS, SEEDS_A_SCREEN):
            # Only a text can be given a fault, and a label may be an icon's.
            for label in luck.sample(labels, len(labels)):
                self.product("open", f"perch://{screen}?{urlencode({'fault': kind, 'on': label})}", "--quiet")
                if self.picture() != usual:
                    break
            new = [fault["rule"] for fault in faults_on(self.product) if fault not in before]
            self.count(
                "seeded", any(kind.startswith(rule) for rule in new), f"compose/{screen} {kind} on {label!r}: {new}"
            )


def judge_compose(judge: Judge, folder: Path) -> None:
    folder.mkdir()
    device = AndroidDevice(folder)
    try:
        device.lab("set", "toolkit", "compose")
        judge.product.env |= device.settings | device.quiet_adb | {"TAPSIGHT_DEVICE": device.serial}
        for screen in COMPOSE_SCREENS:
            judge.judge_compose(screen)
        judge.product("daemon", "stop")
    finally:
        device.stop()


def main() -> int:
    # Flutter draws on a canvas, into which no script can put a fault.
    kits = {kit: screens for kit, screens in (apps.TUNED | apps.LATE).items() if kit != "flutter"}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("kits", nargs="*", default=[*kits, "compose"])
    parser.add_argument(
        "--pictures", type=Path, help="list the untouched screens' faults, and save their pictures here"
    )
    arguments = parser.parse_args()
    total: Counter[str] = Counter()

    def report(name: str, counts: Counter[str]) -> None:
        shares = " | ".join(f"{counts[f'{kind} right']} of {counts[kind]}" for kind in ("seeded", "axe"))
        print(f"| {name} | {shares} | {counts['untouched']} |", flush=True)

    print("| Kit | Seeded faults found | Contrast verdicts as axe-core's | Faults on untouched screens |")
    with tempfile.TemporaryDirectory() as folder, Product(arguments.binary, Path(folder) / "product") as product:
        for wanted in arguments.kits:
            kit, _, only = wanted.partition("/")
            judge = Judge(product, arguments.pictures)
            if kit == "compose":
                judge_compose(judge, Path(folder) / "android")
            for screen in [only] if only else kits.get(kit, []):
                judge.judge_page(kit, screen)
            report(kit, judge.counts)
            total += judge.counts
    report("All", total)
    return int(
        total["seeded right"] < total["seeded"] * LEAST_FOUND or total["axe right"] < total["axe"] * LEAST_AGREED
    )


sys.exit(main())
