"""Judges `run --against`: python -m regressions BINARY [URL...] [--seeds N] [--unchanged N]"""

import argparse
import json
import random
import shlex
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from apidemos import APK, PACKAGE
from census import apps
from pages import Site
from product import Product
from regressions.apk import SCREENS, write_seeded_apk

KINDS = ["text", "digits", "state", "colour", "background", "layout", "missing", "dead", "error"]
MIN_REPORTED = 0.98
MAX_TIME_RATIO = 1.5
APK_SHARE = 0.1
SEEDER = (Path(__file__).parent / "seed.js").read_text()


class Judge:
    def __init__(self, product: Product, folder: Path, luck: random.Random) -> None:
        self.product = product
        self.folder = folder
        self.luck = luck
        self.counts: Counter[str] = Counter()
        self.seconds: Counter[str] = Counter()

    def count(self, kind: str, is_right: bool, case: str) -> None:
        self.counts[kind] += 1
        self.counts[f"{kind} right"] += is_right
        if not is_right:
            print(f"    {kind}: {case}", flush=True)

    def run(self, flow: Path, *words: object, script: str = "0") -> str:
        """Returns what differs."""
        done = self.product.call("run", flow, "--var", f"SCRIPT={script}", *words)
        return done.stderr if done.returncode else ""

    def write_flow(self, name: str, steps: list[str]) -> Path:
        (flow := self.folder / f"{name}.flow").write_text("\n".join(steps))
        if failure := self.run(flow, "--save-screens", self.folder):
            sys.exit(failure)
        return flow

    def texts(self) -> list[object]:
        return [
            [entry.get(key) for key in ("label", "value", "states")] for entry in self.product.data("ui")["entries"]
        ]

    def working_control(self, url: str) -> str | None:
        """The point of a control whose tap changes the screen."""
        self.product("open", url, "--quiet")
        entries = [entry for entry in self.product.data("ui")["entries"] if entry["role"] in ("Button", "Link", "Tab")]
        for entry in self.luck.sample(entries, min(5, len(entries))):
            point = "{x},{y}".format(**entry["tap"])
            before = self.texts()
            self.product.call("tap", point)
            has_changed = self.texts() != before
            self.product("open", url, "--quiet")
            if has_changed and self.texts() == before:
                return point
        return None

    def page_flow(self, name: str, url: str) -> Path:
        point = self.working_control(url)
        return self.write_flow(
            name, [f"open {shlex.quote(url)}", "web eval ${SCRIPT}", *[f"tap {point}"] * bool(point)]
        )

    def run_unchanged(self, flow: Path) -> None:
        for name, words in [("plain", []), ("against", ["--against", self.folder])]:
            start = time.monotonic()
            report = self.run(flow, *words)
            self.seconds[name] += round((time.monotonic() - start) * 1000)
        self.count("unchanged", not report, f"{flow.stem} {report[:600]}")

    def seed_page(self, flow: Path, url: str) -> bool:
        """Returns false if the page has no place for the kind that was drawn."""
        kind, is_below = self.luck.choice(KINDS), self.luck.random() < 0.5
        call = f"seedRegression('{kind}', {self.luck.random()}, {json.dumps(is_below)})"
        script = f"(0, eval)({json.dumps(SEEDER)}); return {'seedDeadControl()' if kind == 'dead' else call}"
        self.product("open", url, "--quiet")
        place = self.product.data("web", "eval", script, "--quiet")["value"]
        if place is None or (kind == "dead" and "\ntap " not in flow.read_text()):
            return False
        is_reported = bool(self.run(flow, "--against", self.folder, "--watch", "1s", script=script))
        self.count("seeded", is_reported, f"{flow.stem} {call} on {place!r}")
        self.counts[kind] += 1
        self.counts["below the fold"] += is_below and kind not in ("dead", "error")
        return True

    def pictures(self, apk: Path, activity: str) -> list[bytes]:
        """The screen's start and its end. Empty if the app crashes."""
        self.product("app", "install", apk)
        pictures = []
        for step in [["open", f"{PACKAGE}/{activity}"], ["scroll", "down", "--to-end"]]:
            if self.product.call(*step).returncode == 0:
                if self.product.call("screenshot", "--output", file := self.folder / "screen.png").returncode != 0:
                    return []
                pictures.append(file.read_bytes())
        return pictures

    def judge_apk(self, seeds: int, unchanged: int) -> None:
        """A change counts as a regression if it changes a picture of the screen."""
        self.product.env["TAPSIGHT_DEVICE"] = "jvm"
        seeded = self.folder / "seeded.apk"
        for index, activity in enumerate(SCREENS):
            share = len(range(index, seeds, len(SCREENS)))
            if share == 0:
                continue
            usual = self.pictures(APK, activity)
            steps = [f"app stop {PACKAGE} --quiet", f"open {PACKAGE}/{activity}", "optional scroll down --to-end"]
            flow = self.write_flow(activity.lstrip("."), steps)
            for _ in range(index, unchanged, len(SCREENS)):
                self.run_unchanged(flow)
            for _ in range(share * 10):
                kind = write_seeded_apk(seeded, activity, self.luck)
                if self.pictures(seeded, activity) not in (usual, []):
                    is_reported = bool(self.run(flow, "--against", self.folder, "--watch", "1s"))
                    self.count("seeded", is_reported, f"{activity} {kind}")
                    self.counts["in the APK"] += 1
                    share -= 1
                if share == 0:
                    break


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("urls", nargs="*", help="pages of other apps")
    parser.add_argument("--kits", nargs="*", help="KIT/SCREEN; by default, all but Flutter's, which is a canvas")
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--unchanged", type=int, default=100)
    parser.add_argument("--luck", default="1")
    options = parser.parse_args()
    site = Site()
    every_kit = [f"{kit}/{screen}" for kit, screens in (apps.TUNED | apps.LATE).items() for screen in screens]
    names = [name for name in every_kit if "flutter" not in name] if options.kits is None else options.kits
    pages = {name.replace("/", "-"): apps.address(site, *name.split("/")) for name in names}
    pages |= {f"page-{number}": url for number, url in enumerate(options.urls, 1)}
    apk_seeds, apk_unchanged = int(options.seeds * APK_SHARE), int(options.unchanged * APK_SHARE)
    with tempfile.TemporaryDirectory() as folder, Product(options.binary, Path(folder) / "product") as product:
        judge = Judge(product, Path(folder), random.Random(options.luck))
        flows = {name: judge.page_flow(name, url) for name, url in pages.items()}
        feed = judge.write_flow("feed", [f"open {site.url('/lab/widgets/shop.html')}", "tap 'Add to cart'"])
        every_flow = [*flows.values(), feed]
        for index in range(options.unchanged - apk_unchanged):
            judge.run_unchanged(every_flow[-1 - index % len(every_flow)])
        while judge.counts["seeded"] < options.seeds - apk_seeds:
            name = judge.luck.choice(list(pages))
            judge.seed_page(flows[name], pages[name])
        print(f"pages: {dict(judge.counts)}, in ms {dict(judge.seconds)}", flush=True)
        judge.judge_apk(apk_seeds, apk_unchanged)
    counts = judge.counts
    ratio = judge.seconds["against"] / max(1, judge.seconds["plain"])
    print(", ".join(f"{counts[kind]} {kind}" for kind in [*KINDS, "below the fold", "in the APK"]))
    print(f"{counts['seeded right']} of {counts['seeded']} regressions were reported")
    print(f"{counts['unchanged right']} of {counts['unchanged']} unchanged runs passed")
    print(f"they took {ratio:.2f} of a plain run's time")
    is_exact = counts["unchanged right"] == counts["unchanged"]
    return int(counts["seeded right"] < counts["seeded"] * MIN_REPORTED or not is_exact or ratio > MAX_TIME_RATIO)


sys.exit(main())
