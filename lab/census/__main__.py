"""Judges the outline on other people's UI kits: python -m census BINARY [KIT[/SCREEN]...] [-v]"""

import argparse
import hashlib
import sys
import tempfile
from pathlib import Path

from census import apps
from census.flutter_app import FlutterApp
from census.oracle import CanvasOracle, DocumentOracle, Oracle
from census.score import Findings, Score, add_screen
from chromium import Chromium
from pages import ROOT, Site
from product import Product


def findings_file(kit: str, screen: str) -> Path:
    """Its name changes with all that the oracle's answers depend on."""
    sources = [*apps.FOLDER.glob("oracle.*"), *apps.FOLDER.glob(f"{kit}_app.py")]
    text = "".join(path.read_text() for path in sorted(sources)) + ("" if kit == "flutter" else apps.bundle(kit))
    return ROOT / f"build/census/{kit}-{screen}-{hashlib.sha256(text.encode()).hexdigest()[:12]}.json"


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / max(whole, 1):.1%})"


def score_kit(product: Product, browser: Chromium, kit: str, screens: list[str], verbose: bool) -> Score:
    score = Score()
    site = Site()
    for screen in screens:
        flutter = FlutterApp(screen) if kit == "flutter" else None
        url = flutter.url if flutter else apps.address(site, kit, screen)
        product("open", url)
        if flutter:
            product.call("wait", "Vet", "--timeout", "30s")
        answer = product.data("ui", "--budget", "0")
        product("open", "about:blank")
        if verbose:
            print(answer["outline"], flush=True)
        oracle: Oracle = CanvasOracle(browser, url, flutter) if flutter else DocumentOracle(browser, url)
        add_screen(score, screen, Findings(oracle, findings_file(kit, screen)), answer)
        oracle.tab.close()
    return score


def report(kit: str, score: Score) -> None:
    found = share(score.controls - len(score.missed), score.controls)
    faults = f"{share(len(score.idle), score.refs)} | {share(len(score.nameless), score.refs)}"
    print(f"| {kit}{' (late)' * (kit in apps.LATE)} | {found} | {faults} | {len(score.unprinted)}/{score.texts} |")
    kinds = {"no ref": score.missed, "idle": score.idle, "no name": score.nameless, "missing": score.unprinted}
    for kind, lines in kinds.items():
        for line in lines:
            print(f"    {kind}: {line}")
    sys.stdout.flush()


def main() -> int:
    kits = apps.TUNED | apps.LATE
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("kits", nargs="*", default=list(kits))
    parser.add_argument("-v", "--verbose", action="store_true", help="print each outline")
    arguments = parser.parse_args()
    passed = True
    print("| Kit | Controls found | Refs that do nothing | Refs with no name | Visible text missing |")
    with tempfile.TemporaryDirectory() as folder, Product(arguments.binary, Path(folder) / "product") as product:
        browser = Chromium(Path(folder))
        try:
            for wanted in arguments.kits:
                kit, _, screen = wanted.partition("/")
                score = score_kit(product, browser, kit, [screen] if screen else kits[kit], arguments.verbose)
                report(kit, score)
                passed &= score.passes()
        finally:
            browser.stop()
    return 0 if passed else 1


sys.exit(main())
