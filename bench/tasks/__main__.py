"""Runs each task's script with each tool, lets the page judge it, and prints what it cost."""

import argparse
import signal
import statistics
import sys
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tasks.drivers import DRIVERS, Peer
from tasks.page import Habits, Page, StepError
from tasks.report import Cost, Costs, chart, meets_limits, print_summary, print_tasks, ratio
from tasks.scripts import SCRIPTS
from tasks.suite import TASKS, Task, task_named
from tasks.tools import Tool, count_tokens, prepare

LIMITS = {"calls": 0.7, "tokens": 0.5}
TIME_LIMIT = 0.7
TIMED = ("tapsight", "agent-browser")  # The others are far slower, and run once.
SEED = 1
WAITS = [0, 100, 200, 300, 400, 600, 800]


@dataclass
class Player:
    """One tool at one task."""

    name: str
    tool: Tool
    task: Task
    habits: Habits = field(default_factory=Habits)
    failure: str = ""

    def play(self, habits: Habits) -> tuple[Page, bool]:
        page = DRIVERS[self.name](self.tool, habits)
        try:
            page.open(self.task.address(SEED))
            page.look()
            SCRIPTS[self.task.name](page)
            if page.steps:
                page.finish()
        except (StepError, AssertionError, LookupError, StopIteration, ValueError) as error:
            self.failure = f"{''.join(page.log)}{error!r}"
            return page, False
        self.failure = f"{''.join(page.log)}The page is not satisfied."
        return page, self.tool.has_solved(f"new Promise((go) => setTimeout(go, 100)).then(() => {self.task.verdict})")

    def solve(self) -> Page | None:
        """A wait that was enough in rehearsal may not always be. Then the peer waits longer, and tries again."""
        for _ in range(4):
            page, solved = self.play(self.habits)
            if solved or not isinstance(page, Peer):
                return page if solved else None
            waits = self.habits.waits
            for slot in [slot for slot, wait in waits.items() if wait] or list(waits):
                waits[slot] = WAITS[min(WAITS.index(waits[slot]) + 1, len(WAITS) - 1)]
        return None

    def rehearse(self) -> Page | None:
        """Finds the smallest views that the script can do with and, where time is compared, the shortest waits."""
        best, solved = self.play(self.habits)
        for time, careful in ((400, False), (400, True), (WAITS[-1], False), (WAITS[-1], True)):
            if not solved and isinstance(best, Peer):
                self.habits = Habits(waits=defaultdict(partial(int, time)), careful=careful)
                best, solved = self.play(self.habits)
        if not solved:
            return None
        for slot, wait in list(self.habits.waits.items()) if self.name in TIMED else []:
            for shorter in WAITS[: WAITS.index(wait)]:
                trying = deepcopy(self.habits)
                trying.waits[slot] = shorter
                page, solved = self.play(trying)
                if solved:
                    best, self.habits = page, trying
                    break
        for slot in list(self.habits.views):
            for view in range(1, best.views):
                trying = deepcopy(self.habits)
                trying.views[slot] = view
                page, solved = self.play(trying)
                if solved and len("".join(page.log)) < len("".join(best.log)):
                    best, self.habits = page, trying
        return best


def cost_of(pages: list[Page]) -> Cost:
    """Reading a picture is a call of its own."""
    last = pages[-1]
    [tokens] = count_tokens(["".join(last.log).replace(f"{last.tool.folder}/", "")])
    seconds = statistics.median(page.seconds for page in pages)
    return Cost(True, len(last.log) + len(last.pictures), tokens + sum(last.pictures), seconds, len(last.pictures))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--tasks", nargs="+", type=task_named, default=TASKS)
    parser.add_argument("--tools", nargs="+", choices=DRIVERS, default=list(DRIVERS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--show", action="store_true", help="print the calls")
    parser.add_argument("--chart", type=Path)
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the browsers are stopped.
    costs: Costs = {name: {} for name in options.tools}
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        tools = {name: running.enter_context(prepare(name, options.binary, Path(folder, name))) for name in costs}
        for task in options.tasks:
            players = [Player(name, tool, task) for name, tool in tools.items()]
            ready = [player.rehearse() for player in players]
            # The tools take turns, so that a change in load falls on all alike.
            rounds = [
                [
                    player.solve() if page and player.name in TIMED else page
                    for player, page in zip(players, ready, strict=True)
                ]
                for _ in range(options.rounds)
            ]
            for player, tries in zip(players, zip(*rounds, strict=True), strict=True):
                costs[player.name][task.name] = cost_of(list(tries)) if all(tries) else Cost(False, 0, 0, 0)
                if options.show or not all(tries):
                    print("".join(tries[-1].log) if all(tries) else player.failure, file=sys.stderr, flush=True)
            print(task.name, "is done", file=sys.stderr, flush=True)
        skills = dict(zip(tools, count_tokens([Path(tool.skill).read_text() for tool in tools.values()]), strict=True))
    if "screenshots" in skills:
        skills["screenshots"] = 0
    print_tasks(costs)
    if list(costs)[:2] != ["tapsight", "agent-browser"]:
        return int(not all(cost.solved for cost in costs["tapsight"].values()))
    print_summary(costs, skills)
    met = meets_limits(costs, skills, LIMITS)
    time = ratio(costs, "agent-browser", "seconds")
    print(f"seconds: {time:.2f} of agent-browser's, {'ok' if time <= TIME_LIMIT else 'MISSED'} (at most {TIME_LIMIT})")
    if options.chart:
        options.chart.write_text(chart(costs, skills))
    return int(not met or time > TIME_LIMIT)


sys.exit(main())
