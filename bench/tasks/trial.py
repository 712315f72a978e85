"""A trial with a model. `serve` prints its brief and logs its calls; `report` compares the logs of several tools."""

import argparse
import json
import os
import shlex
import signal
import sys
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tasks.report import Cost, Costs, meets_limits, print_summary, print_tasks
from tasks.tools import NAMES, Tool, count_tokens, prepare

LIMITS = {"calls": 0.35, "tokens": 0.4}

BRIEF = """Do {count} small tasks on web pages with the command {folder}/{tool}. Its browser is already running.
First read its guide, {folder}/SKILL.md. Then run {folder}/next, which prints a task's address and goal. Open the
address with the tool and do the task. When it is done, or you give up, run {folder}/next in a shell call of its own for
the next task, and so on until it says that all are done.

Be right first. Then use as few shell calls and as little output as you can. You may join commands with &&, and you may
use the tool's own help and screenshots. Do not filter its output, write loops, run JavaScript in the page, read the
page's source, or open an address twice. Use the default session. Read no other files, except pictures that you take.
"""


def read_log(folder: Path) -> list[Any]:
    return [json.loads(line) for line in (folder / "log.jsonl").read_text().splitlines()]


def append(folder: Path, **record: object) -> None:
    with (folder / "log.jsonl").open("a") as log:
        print(json.dumps(record), file=log)


def serve(options: argparse.Namespace) -> None:
    from tasks.suite import TASKS, task_named

    folder = options.folder.resolve()
    tasks = list(map(task_named, options.tasks)) or TASKS
    with prepare(options.tool, options.binary, folder) as tool:
        pages = [{"address": task.address(options.seed), "verdict": task.verdict, **asdict(task)} for task in tasks]
        (folder / "trial.json").write_text(json.dumps({"tool": asdict(tool), "tasks": pages}))
        (folder / "log.jsonl").write_text("")
        (folder / "SKILL.md").write_text(Path(tool.skill).read_text())
        for name, verb in ((tool.name, "call"), ("next", "next")):
            words = ["env", f"PYTHONPATH={os.pathsep.join(sys.path)}", sys.executable, "-m", "tasks.trial", verb]
            (folder / name).write_text(f'#!/bin/sh\nexec {shlex.join([*words, str(folder)])} "$@"\n')
            (folder / name).chmod(0o755)
        print(BRIEF.format(count=len(tasks), folder=folder, tool=tool.name), flush=True)
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
        signal.sigwait({signal.SIGINT, signal.SIGTERM})


def call(folder: Path, tool: Tool, words: list[str]) -> int:
    """The commands of one shell call share a process group."""
    start = time.monotonic()
    done = tool.run(*words)
    seconds = time.monotonic() - start
    pictures = tool.picture_tokens(done.stdout)
    append(folder, call=os.getpgid(0), words=words, output=done.stdout, seconds=seconds, pictures=pictures)
    print(done.stdout, end="")
    return done.returncode


def advance(folder: Path, tool: Tool, tasks: list[Any]) -> None:
    begun = sum("begins" in record for record in read_log(folder))
    if begun > sum("solved" in record for record in read_log(folder)):
        append(folder, solved=tool.has_solved(tasks[begun - 1]["verdict"]))
    if begun == len(tasks):
        print("All are done.")
    else:
        append(folder, begins=tasks[begun]["name"])
        print(f"Task {begun + 1} of {len(tasks)}: {tasks[begun]['address']}\n{tasks[begun]['goal']}")


def costs_in(folder: Path, tool: str) -> dict[str, Cost]:
    """Reading a picture is a call of its own."""
    costs: dict[str, Cost] = {}
    records = read_log(folder)
    texts = [f"{shlex.join([tool, *one['words']])}\n{one['output']}" if "words" in one else "" for one in records]
    cost, last_call = Cost(False, 0, 0, 0), 0
    for record, tokens in zip(records, count_tokens(texts), strict=True):
        if "begins" in record:
            cost = costs[record["begins"]] = Cost(False, 0, 0, 0)
        elif "solved" in record:
            cost.solved = record["solved"]
        else:
            cost.calls += (record["call"] != last_call) + len(record["pictures"])
            cost.tokens += tokens + sum(record["pictures"])
            cost.seconds += record["seconds"]
            cost.pictures += len(record["pictures"])
            last_call = record["call"]
    return costs


def report(options: argparse.Namespace) -> None:
    tools = {json.loads((folder / "trial.json").read_text())["tool"]["name"]: folder for folder in options.folders}
    costs: Costs = {name: costs_in(tools[name], name) for name in NAMES if name in tools}
    if options.tasks:
        costs = {name: {task: own[task] for task in options.tasks} for name, own in costs.items()}
    skills = dict(zip(tools, count_tokens([(one / "SKILL.md").read_text() for one in tools.values()]), strict=True))
    print_tasks(costs)
    print_summary(costs, skills)
    sys.exit(len(costs) > 1 and not meets_limits(costs, skills, LIMITS))


def main() -> None:
    if sys.argv[1:2] in (["call"], ["next"]):
        folder = Path(sys.argv[2])
        trial = json.loads((folder / "trial.json").read_text())
        if sys.argv[1] == "call":
            sys.exit(call(folder, Tool(**trial["tool"]), sys.argv[3:]))
        advance(folder, Tool(**trial["tool"]), trial["tasks"])
        return
    parser = argparse.ArgumentParser(description=__doc__)
    verbs = parser.add_subparsers(required=True)
    serving, reporting = verbs.add_parser("serve"), verbs.add_parser("report")
    serving.add_argument("binary", type=Path)
    serving.add_argument("tool", choices=NAMES)
    serving.add_argument("folder", type=Path)
    serving.add_argument("--seed", type=int, default=1)
    reporting.add_argument("folders", type=Path, nargs="+")
    for verb, run in ((serving, serve), (reporting, report)):
        verb.add_argument("--tasks", nargs="+", default=[])
        verb.set_defaults(run=run)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
