"""Seeded taps by refs of any age, on a screen that changes after each look. `make stress` runs many more."""

import json
import os
import random
import re
from collections import Counter

import psutil
import pytest

from pages import ROOT

KINDS = ["none", "insert", "remove", "replace", "swap", "slide"] * 3 + ["dialog"]
SHARES = {"phone": 0.7, "android": 0.15, "simulator": 0.15}


def meanings(outline):
    """What each ref stands for, as a reader of the outline would take it."""
    found, name = {}, None
    for line in outline.splitlines():
        name = (re.findall(r'"(\w+ \d+)"', line) or [name])[0]
        if (button := re.match(r'(@\d+) .*"(Call|Block)"', line)) and name:
            found[button[1]] = [name, button[2]]
    return found


@pytest.mark.parametrize("route", SHARES)
def test_no_tap_is_wrong_doubled_or_left_down(request, route):
    device = request.getfixturevalue(route)
    chance = random.Random(f"{route} {os.environ.get('STRESS_SEED', '1')}")
    total = round(int(os.environ.get("STRESS_ACTIONS", "60")) * SHARES[route])
    promised = meanings(device.show((ROOT / "lab/widgets/stress.html").read_text()))
    shown, tally, memory = dict(promised), Counter(), []
    for step in range(total):
        target = chance.choice(list(shown if chance.random() < 0.85 else promised)[-60:])
        kind = chance.choice(KINDS)
        people = device.page(
            f"disturb('{kind}', {chance.randrange(99)}, {chance.randrange(99)}, {chance.randrange(2)})"
        )
        answer = json.loads(device.call("tap", target, "--json", "--quiet").stdout)
        taps, touches = device.page("[taps.splice(0), touches.splice(0)]")
        assert taps == ([promised[target]] if answer["ok"] else []), (step, kind, target, answer)
        assert touches.count("touchstart") * 2 == len(touches), (step, touches)
        there = promised[target][0] in people and kind != "dialog"
        tally["tapped" if answer["ok"] else f"needless after {kind}" if there else "refused"] += 1
        if kind == "dialog":
            device("tap", "Dismiss", "--quiet")
        shown = meanings(device("ui"))
        assert all(promised.setdefault(ref, meaning) == meaning for ref, meaning in shown.items()), (step, kind)
        if step in (total // 2, total - 1):
            memory.append(round(psutil.Process(device.daemon_pid).memory_info().rss / 1e6, 1))
    print(f"{route}: {total} actions, {dict(tally)}, daemon MB at the middle and the end: {memory}")
    assert tally["tapped"] > total / 2
