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


def meanings(device):
    """What each ref on screen stands for: the name at its height, and its label."""
    entries = device.data("ui")["entries"]
    middles = [entry["frame"]["y"] + entry["frame"]["height"] / 2 for entry in entries]
    return {
        f"@{button['aliases']['at']}": [text["label"], button["label"]]
        for button, level in zip(entries, middles, strict=True)
        for text, middle in zip(entries, middles, strict=True)
        if button["label"] in ("Call", "Block")
        and re.fullmatch(r"\w+ [a-j]{3,}", text["label"])
        and abs(middle - level) < 20
    }


@pytest.mark.parametrize("route", SHARES)
def test_no_tap_is_wrong_doubled_or_left_down(request, route):
    device = request.getfixturevalue(route)
    chance = random.Random(f"{route} {os.environ.get('STRESS_SEED', '1')}")
    total = round(int(os.environ.get("STRESS_ACTIONS", "40")) * SHARES[route])
    device.show((ROOT / "lab/widgets/stress.html").read_text())
    promised = meanings(device)
    shown, tally, memory = dict(promised), Counter(), []
    for step in range(total):
        target = chance.choice(list(shown if chance.random() < 0.85 else promised)[-60:])
        kind = chance.choice(KINDS)
        people = device.page(
            f"disturb('{kind}', {chance.randrange(99)}, {chance.randrange(99)}, {chance.randrange(2)})"
        )
        answer = json.loads(device.call("tap", target, "--json", "--quiet").stdout)
        taps, touches = device.page("[taps.splice(0), touches.splice(0)]")
        assert taps == ([promised[target]] if answer["ok"] else []), (
            f"{step}: {kind}, {target}, {answer}\n{shown}\n{meanings(device)}"
        )
        assert touches.count("touchstart") * 2 == len(touches), (step, touches)
        there = promised[target][0] in people and kind != "dialog"
        tally["tapped" if answer["ok"] else f"needless after {kind}" if there else "refused"] += 1
        if kind == "dialog":
            device("tap", "Dismiss", "--quiet")
        shown = meanings(device)
        assert all(promised.setdefault(ref, meaning) == meaning for ref, meaning in shown.items()), (
            f"{step}: {kind}\n{promised}\n{shown}"
        )
        if step in (total // 2, total - 1):
            memory.append(round(psutil.Process(device.daemon_pid).memory_info().rss / 1e6, 1))
    print(f"{route}: {total} actions, {dict(tally)}, daemon MB at the middle and the end: {memory}")
    assert tally["tapped"] > total / 2
