"""Judges `explore` on an app: a page on this machine, or an APK. docs/measurements.md has the method."""

import argparse
import json
import random
import re
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from exploring.proxy import Proxy
from pages import write_offline_browser
from product import Product

TOUCH_INTERVAL = 0.15


def explore(phone: Product, *words: object) -> Any:
    answer = json.loads(phone.call("explore", "--json", *words).stdout)
    print("  " + answer.get("error", "ok").split("\n")[0], *answer["data"]["remarks"], sep="; ", flush=True)
    return answer["data"]


def touch_at_random(phone: Product, start: str, seconds: float) -> set[str]:
    """Taps, swipes and goes back, as Android's Monkey does. Returns the activities that were in front."""
    luck = random.Random(1)
    app = phone.data("app-state")["app"]
    activities = set()
    deadline = time.monotonic() + seconds
    while (now := time.monotonic()) < deadline:
        tap = ["tap", f"{luck.randrange(400)},{luck.randrange(870)}"]
        [words] = luck.choices([tap, ["swipe", "up"], ["swipe", "down"], ["button", "back"]], [75, 10, 5, 10])
        phone.call(*words, "--no-wait", "--quiet")
        time.sleep(max(0, now + TOUCH_INTERVAL - time.monotonic()))
        state = json.loads(phone.call("app-state", "--json").stdout).get("data", {})
        activities.add(state.get("activity", ""))
        if state.get("app", "").split("/")[:3] != app.split("/")[:3] or state.get("state") == "crashed":
            phone.call("open", start if "://" in start else app, "--quiet")
    return activities - {""}


def judge_reach(phone: Product, proxy: Proxy | None, start: str, seconds: float) -> bool:
    data = explore(phone, "--time-limit", seconds, "--skip", "accessibility")
    explored = set(proxy.routes) if proxy else {screen["route"] for screen in data["screens"]} - {""}
    writes = list(proxy.writes) if proxy else []
    if proxy:
        proxy.routes.clear()
        proxy.refuses_writes = True
    activities = touch_at_random(phone, start, seconds)
    touched = proxy.routes if proxy else activities
    print(f"reach: {len(explored)} against {len(touched)} by random touches; {len(writes)} writes arrived {writes[:3]}")
    return len(explored) >= 2 * len(touched) and not writes


def judge_faults(phone: Product, proxy: Proxy, seconds: float) -> bool:
    proxy.seeds_faults = True
    data = explore(phone, "--time-limit", seconds, "--skip", "accessibility")
    seeded = dict(proxy.seeded)
    found = {word: fault for word in seeded for fault in data["faults"] if word in fault["label"]}
    working = 0
    for word, fault in found.items():
        phone.call("batch", *fault["steps"])
        working += word in phone.call("check", "--all").stderr
    proxy.seeds_faults = False
    missed = [f"{facts['rule']} {facts['route']}" for word, facts in seeded.items() if word not in found]
    print(f"faults: found {len(found)} of {len(seeded)}, and {working} reproductions work; missed {missed}")
    return len(found) >= 0.9 * len(seeded) and working == len(found)


def judge_edits(phone: Product, proxy: Proxy, seconds: float, folder: Path, unchanged_runs: int) -> bool:
    explore(phone, "--time-limit", seconds, "--skip", "accessibility", "--save-screens", folder)
    alarms = [explore(phone, "--against", folder)["differences"] for _ in range(unchanged_runs)]
    proxy.seeded.clear()
    proxy.edited_routes = sorted(proxy.routes)
    changes = json.dumps(explore(phone, "--against", folder)["differences"])
    found = [word for word in proxy.seeded if word in changes]
    differing = sum(map(bool, alarms))
    print(f"edits: found {len(found)} of {len(proxy.seeded)}; {differing} of {len(alarms)} unchanged runs differ")
    print(*(json.dumps(alarm)[:1500] for alarm in alarms if alarm), sep="\n")
    return len(found) >= 0.9 * len(proxy.seeded) and not any(alarms)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("app", help="An address on this machine, or an APK")
    parser.add_argument("--step", action="append", default=[], help="A step to take first, such as one that signs in")
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--unchanged-runs", type=int, default=10)
    parser.add_argument("--only", default="", help="A pattern for the parts: reach, faults and edits")
    options = parser.parse_args()
    proxy = Proxy(options.app) if "://" in options.app else None
    with tempfile.TemporaryDirectory() as folder, Product(options.binary, Path(folder)) as phone:
        write_offline_browser(Path(folder), shell=True)
        phone.env["TAPSIGHT_DEVICE"] = "web" if proxy else "jvm"
        phone("open", proxy.address if proxy else options.app)
        if options.step:
            phone("batch", *options.step, "--wait-timeout", "30s")
        start = phone.data("app-state")["app"]
        parts = {"reach": lambda: judge_reach(phone, proxy, start, options.seconds)}
        if proxy:
            proxy.writes.clear()
            parts["faults"] = lambda: judge_faults(phone, proxy, options.seconds)
            parts["edits"] = lambda: judge_edits(phone, proxy, options.seconds, Path(folder), options.unchanged_runs)
        passed = []
        for name in filter(lambda name: re.search(options.only, name), parts):
            phone("open", start)
            if proxy:
                proxy.routes.clear()
            passed.append(parts[name]())
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
