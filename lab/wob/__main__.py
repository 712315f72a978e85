"""Solves MiniWoB++ tasks from the product's output alone: python -m wob BINARY [TASK...] [--seeds N]"""

import argparse
import sys
import tempfile
from pathlib import Path

from pages import Site
from product import Product, RefusalError
from wob import apps, clicks, drawing, forms  # noqa: F401
from wob.episode import PAGES, Episode, solvers

LEAST_SOLVED = 100

# Some tasks pay by how near an answer is. Anything less is a failure here.
LEAST_SCORE = 0.9


def failure(product: Product, site: Site, task: str, seed: int) -> str:
    episode = Episode(product, site, task, seed)
    try:
        solvers()[task](episode)
    except (RefusalError, AssertionError, LookupError, StopIteration, ValueError) as error:
        if episode.score() < LEAST_SCORE:
            return f"seed {seed}, {episode.query}: {error!r}"
    score = episode.score()
    return "" if score >= LEAST_SCORE else f"seed {seed}, {episode.query}: scored {score:.2f}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("tasks", nargs="*")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    arguments = parser.parse_args()
    tasks = arguments.tasks or sorted(page.stem for page in PAGES.glob("miniwob/*.html"))
    site = Site(PAGES)
    solved = 0
    with tempfile.TemporaryDirectory() as folder, Product(arguments.binary, Path(folder)) as product:
        for task in tasks:
            tries = (failure(product, site, task, seed) for seed in arguments.seeds)
            cause = next(filter(None, tries), "") if task in solvers() else "it has no solver"
            solved += not cause
            if cause:
                print(f"{task}: {cause}", flush=True)
    print(f"{solved} of {len(tasks)} tasks solved on each of {len(arguments.seeds)} seeds")
    return 0 if solved >= (len(arguments.tasks) or LEAST_SOLVED) else 1


sys.exit(main())
