"""Judges outlines by what screens draw: python -m outlines BINARY [--dumps FOLDER] [--kits] [--screens FILE]"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from fnmatch import fnmatch
from pathlib import Path

from oracles.browsers import PageError
from outlines import grammar, sources
from outlines.sources import Scene, Stage
from outlines.verdicts import Difference, Trial, Verdict
from pages import ROOT, Site
from product import Product, RefusalError

KINDS = ["digit", "state", "move", "swap", "removal"]
COLUMNS = {"screens": "Screens", "texts": "Texts", "seldom": "Too seldom", "often": "More often"}
COLUMNS |= {"changes": "Changes", "unseen": "Unseen", "incomplete": "Incomplete", "failed": "Not judged"}
# A dump takes this many changes for each that a page takes, since they are that much quicker.
DUMP_WEIGHT = 10
DETAILS_SHOWN = 7


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("binary", type=Path)
    add("--dumps", type=Path, metavar="FOLDER", help="the XML and JSON dumps under it")
    add("--kits", nargs="*", metavar="KIT[/SCREEN]", help="the census's screens, or only these")
    add("--screens", type=Path, metavar="FILE", help="names, each followed by indented commands")
    add("--generated", type=int, metavar="COUNT", help="of dumps, with a quarter as many pages (1 for 100 changes)")
    add("--changes", type=int, default=1000, metavar="N", help="in all, not counting removals")
    add("--seed", type=int, default=0)
    add("--only", default="*", metavar="PATTERN", help="judge the screens with such names")
    add("--attempt", type=int, metavar="NUMBER", help="make only this change, and print the outline")
    add("--baseline", type=Path, metavar="OLD_BINARY", help="compare the default outlines' tokens")
    add("--out", type=Path, metavar="FOLDER", help="save the default outlines here")
    arguments = parser.parse_args()
    if arguments.generated is None:
        arguments.generated = max(12, arguments.changes // 100)
    return arguments


def gather(arguments: argparse.Namespace, folder: Path) -> list[Scene]:
    """Generated dumps come last, because they can take the changes that other screens had no room for."""
    site = Site()
    scenes = [
        *(sources.dump_files(arguments.dumps) if arguments.dumps else []),
        *(sources.kit_screens(site, arguments.kits) if arguments.kits is not None else []),
        *(sources.listed_screens(arguments.screens) if arguments.screens else []),
        *sources.generated_pages(site, arguments.seed, (arguments.generated + 3) // 4),
        *sources.generated_dumps(folder, arguments.seed, arguments.generated),
    ]
    return [
        scene
        for at, scene in enumerate(scenes)
        if fnmatch(scene.name, arguments.only)
        or (scene.is_chained and any(later.is_chained and fnmatch(later.name, arguments.only) for later in scenes[at:]))
    ]


def report(arguments: argparse.Namespace, scene: Scene, difference: Difference) -> None:
    source = {
        "dumps": ["--dumps", arguments.dumps],
        "kits": ["--kits", scene.name.removeprefix("kits/")],
        "screens": ["--screens", arguments.screens],
    }.get(scene.source, ["--generated", arguments.generated])
    change = ["--changes", 0] if difference.attempt is None else ["--attempt", difference.attempt]
    words = [arguments.binary, *source, "--seed", arguments.seed, "--only", scene.name, *change]
    details = [line[:200] for line in difference.details[:DETAILS_SHOWN]]
    details += [f"and {len(difference.details) - DETAILS_SHOWN} more"] * (len(difference.details) > DETAILS_SHOWN)
    rerun = f"python -m outlines {shlex.join(map(str, words))}"
    print(f"{difference.oracle}: {scene.name}", *details, rerun, sep="\n    ", flush=True)


def judge(
    arguments: argparse.Namespace, scenes: list[Scene], stage: Stage
) -> tuple[dict[str, Counter[str]], dict[str, str]]:
    """The sums for each source, and each screen's default outline."""
    sums: dict[str, Counter[str]] = defaultdict(Counter)
    outlines = {}
    weights = [(DUMP_WEIGHT if scene.path else 1) * fnmatch(scene.name, arguments.only) for scene in scenes]
    changes_left = arguments.changes
    for at, scene in enumerate(scenes):
        verdict = Verdict(Counter(screens=int(weights[at] > 0)))
        try:
            stage.play(scene)
            if not weights[at]:
                continue
            with stage.screen(scene) as screen:
                outlines[scene.name] = stage.outline(scene)
                trial = Trial(screen, verdict)
                seed = f"{arguments.seed}/{scene.name}"
                if arguments.attempt is None:
                    trial.conserve()
                    count = -(-changes_left * weights[at] // sum(weights[at:]))
                    trial.make_changes(seed, count, range(20 * count))
                else:
                    print(trial.outline)
                    trial.make_changes(seed, 1, [arguments.attempt])
        except (RefusalError, PageError) as error:
            verdict.counts["failed"] += 1
            verdict.differences.append(Difference("not judged", str(error).splitlines()))
        changes_left -= verdict.counts["changes"] - verdict.counts["removal"]
        sums[scene.source].update(verdict.counts)
        for difference in verdict.differences:
            report(arguments, scene, difference)
    return sums, outlines


def baseline_outlines(scenes: list[Scene], stage: Stage) -> dict[str, str]:
    outlines = {}
    for scene in scenes:
        try:
            stage.play(scene)
            outlines[scene.name] = stage.outline(scene)
        except (RefusalError, PageError) as error:
            print(f"The baseline has no outline of {scene.name}: {str(error).splitlines()[0]}", flush=True)
    return outlines


def count_tokens(outlines: list[str]) -> int:
    """By o200k_base, without notices. A special token's spelling on a screen is plain text."""
    script = """const texts = JSON.parse(require('fs').readFileSync(0, 'utf8'));
        const { countTokens } = require('gpt-tokenizer');
        console.log(texts.reduce((sum, text) => sum + countTokens(text, { disallowedSpecial: new Set() }), 0))"""
    texts = json.dumps(["\n".join(grammar.lines(outline)) for outline in outlines])
    return int(subprocess.check_output(["node", "-e", script], input=texts, text=True, cwd=ROOT))


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |")


def print_tokens(scenes: list[Scene], new: dict[str, str], old: dict[str, str]) -> None:
    print_row("Source", "Screens of both", "Baseline's tokens", "Tokens", "Ratio")
    for source in dict.fromkeys(scene.source for scene in scenes):
        names = [scene.name for scene in scenes if scene.source == source and scene.name in new.keys() & old.keys()]
        before, after = (count_tokens([outlines[name] for name in names]) for outlines in (old, new))
        print_row(source, len(names), before, after, f"{after / max(before, 1):.3f}")


def save(folder: Path, outlines: dict[str, str], suffix: str) -> None:
    for name, outline in outlines.items():
        path = folder / f"{name}.{suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(outline)


def main() -> int:
    arguments = parse_arguments()
    old: dict[str, str] = {}
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        scenes = gather(arguments, root)
        with Product(arguments.binary, root / "new") as product:
            sums, new = judge(arguments, scenes, Stage(product, root / "new"))
        if arguments.baseline:
            with Product(arguments.baseline, root / "old") as product:
                old = baseline_outlines(scenes, Stage(product, root / "old"))
    total = sum(sums.values(), Counter[str]())
    print_row("Source", *COLUMNS.values())
    for source, counts in (sums | {"all": total}).items():
        print_row(source, *(counts[key] for key in COLUMNS))
    print(f"Changes: {', '.join(f'{total[kind]} {kind}' for kind in KINDS)}")
    if arguments.baseline:
        print_tokens(scenes, new, old)
    if arguments.out:
        save(arguments.out, new, "new.txt")
        save(arguments.out, old, "old.txt")
    return int(not total["screens"] or any(total[key] for key in ("seldom", "unseen", "incomplete", "failed")))


sys.exit(main())
