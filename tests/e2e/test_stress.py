"""Seeded taps by refs of any age, on a screen that changes after each look. `make stress` runs many more."""

import json
import os
import random
import re
from collections import Counter

import psutil
import pytest

from pages import ROOT

ACTIONS = int(os.environ.get("STRESS_ACTIONS", "40"))
KINDS = ["none", "insert", "remove", "replace", "swap", "slide"] * 3 + ["dialog"]
SHARES = {"phone": 0.7, "android": 0.2, "simulator": 0.1}


class PageList:
    def __init__(self, device):
        self.device = device
        device.show((ROOT / "lab/widgets/stress.html").read_text())

    def disturb(self, *how):
        return self.device.page(f"disturb(...{json.dumps(how)})")

    def take_record(self):
        """The taps since the last call, and how many fingers are down."""
        taps, touches = self.device.page("[taps.splice(0), touches.splice(0)]")
        return taps, touches.count("touchstart") * 2 - len(touches)

    def has_view_of(self, name):
        return True


class NativeList:
    def __init__(self, device):
        self.device = device
        self.taken = 0
        device("open", "perch://people")

    def disturb(self, *how):
        return json.loads(self.device.lab("disturb", *how))

    def take_record(self):
        record = self.device.record()
        clicks, self.taken = record["clicks"][self.taken :], len(record["clicks"])
        taps = [[name, label] for label, name in zip(clicks[::2], clicks[1::2], strict=True)]
        return taps, record["touches"].count("down") * 2 - len(record["touches"])

    def has_view_of(self, name):
        """A ListView has no view, and so no node, for a row that is out of sight."""
        return name in self.device.record()["rows"]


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
    app = (NativeList if route == "android" else PageList)(device)
    chance = random.Random(f"{route} {os.environ.get('STRESS_SEED', '1')}")
    total = round(ACTIONS * SHARES[route])
    promised = meanings(device)
    shown, tally, memory = dict(promised), Counter(), []
    for step in range(total):
        target = chance.choice(list(shown if chance.random() < 0.85 else promised)[-60:])
        kind = chance.choice(KINDS)
        people = app.disturb(kind, chance.randrange(99), chance.randrange(99), chance.randrange(2))
        answer = json.loads(device.call("tap", target, "--json", "--quiet").stdout)
        assert app.take_record() == ([promised[target]] if answer["ok"] else [], 0), (step, kind, target, answer, shown)
        name = promised[target][0]
        if answer["ok"]:
            tally["tapped"] += 1
        elif kind == "dialog" or name not in people:
            tally["gone or covered"] += 1
        elif not app.has_view_of(name):
            tally["out of the tree"] += 1
        else:
            tally["needless"] += 1
            print(step, kind, promised[target], target in shown, answer["error"], people)
        if kind == "dialog":
            device("tap", "Dismiss", "--quiet")
        shown = meanings(device)
        assert all(promised.setdefault(ref, meaning) == meaning for ref, meaning in shown.items()), (step, kind, shown)
        if (step + 1) % max(1, total // 4) == 0:
            memory.append(round(psutil.Process(device.daemon_pid).memory_info().rss / 1e6, 1))
    print(f"{route}: {total} actions, {dict(tally)}, daemon MB after each quarter: {memory}")
    assert tally["tapped"] >= total / 2
    assert tally["needless"] <= max(1, total / 100)
    assert total < 100 or memory[-1] <= memory[1] * 1.2
