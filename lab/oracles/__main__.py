"""Judges actions by what pages saw of them: python -m oracles BINARY [--commands N] [--seed S] [--only SOURCE]"""

import argparse
import itertools
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from oracles.browsers import Browsers, WebViewBrowsers
from oracles.tally import Tally
from oracles.verdicts import SOURCES, judge
from pages import Site

# An episode's seed picks its source from this cycle. Forms have the most variety, and timed pages are the slowest.
CYCLE = ["forms", "live", "timing", "kits", "miniwob", "forms", "kits", "forms", "miniwob", "live", "forms"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--commands", type=int, default=10_000, help="start no episode after this many actions")
    parser.add_argument("--seed", type=int, default=0, help="the first episode's; the others count up from it")
    parser.add_argument("--jobs", type=int, default=4)
    parser.add_argument("--only", choices=SOURCES)
    parser.add_argument("--jvm", action="store_true", help="judge only accounting, in a WebView on that device")
    arguments = parser.parse_args()
    seeds = itertools.count(arguments.seed)
    site = Site()
    tally = Tally()
    lock = threading.Lock()
    stopped = threading.Event()

    def work(folder: Path) -> None:
        browsers = (WebViewBrowsers if arguments.jvm else Browsers)(arguments.binary, folder)
        try:
            while tally.commands < arguments.commands and not stopped.is_set():
                seed = next(seeds)
                verdict = judge(browsers, site, arguments.only or CYCLE[seed % len(CYCLE)], seed)
                with lock:
                    tally.verdicts.append(verdict)
                    for report in filter(None, [*(found.report for found in verdict.differences), verdict.failure]):
                        print(f"{report}\n", flush=True)
                if verdict.failure and not verdict.steps:
                    return  # A product that cannot open a page would never reach the number of commands.
        finally:
            stopped.set()
            browsers.stop()

    jobs = min(arguments.jobs, arguments.commands)
    with tempfile.TemporaryDirectory() as root, ThreadPoolExecutor(jobs) as pool:
        try:
            list(pool.map(work, [Path(root) / str(job) for job in range(jobs)]))
        finally:
            stopped.set()
    print(tally)
    return 0 if tally.passes else 1


sys.exit(main())
