"""Seeded taps by refs of any age, on a screen that changes after each look. `make stress` runs many more."""

import json
import os
import random
import re
import socket
from collections import Counter

import psutil
import pytest

from census import apps
from harness import RECORDER, until

ACTIONS = int(os.environ.get("STRESS_ACTIONS", "40"))
KINDS = ["none", "insert", "remove", "replace", "digits", "twin", "swap", "slide"] * 3 + ["dialog"]
KITS = [kit for kit in apps.TUNED | apps.LATE if kit != "flutter"]
SHARES = {
    "phone": 0.41,
    "android": 0.03,
    "simulator": 0.02,
    "compose": 0.03,
    "recycler": 0.03,
    "probe": 0.03,
} | dict.fromkeys(KITS, 0.06)
NAME = r"[A-Z][a-z]+ \d{4,}"

PLAIN_PAGE = """<script src=/lab/widgets/people.js></script><script>rows.innerHTML = '<ul style="padding: 0"></ul>';
    drawMarkup(rows.firstChild, `<li style="display: flex; align-items: center; gap: 12px; height: 64px; padding: 0 16px"
      ><span class=who style="flex: 1"></span><button class=act>Call</button><button class=act>Block</button></li>`)</script>"""


class PageList:
    def __init__(self, device, route):
        self.device = device
        if route in KITS:
            device("open", device.site.add(RECORDER + apps.people_page(device.site, route)) + f"?screen={route}")
        else:
            device.show(PLAIN_PAGE)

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
        """A native list has no view, and so no node, for a row that is out of sight."""
        return name in self.device.record()["rows"]


class ProbeList:
    """On the built-in Android device."""

    def __init__(self, device):
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.settimeout(20)
            device("app", "launch", "dev.tapsight.probe/.People", "--arg", f"port={server.getsockname()[1]}")
            self.link = server.accept()[0].makefile("rw")

    def ask(self, kind, first=0, second=0):
        print(kind, first, second, file=self.link, flush=True)
        return json.loads(self.link.readline())

    def disturb(self, *how):
        return self.ask(*how[:3])["people"]

    def take_record(self):
        record = self.ask("look")
        return record["taps"], record["fingers"]

    def has_view_of(self, name):
        return name in self.ask("look")["rows"]


def meanings(device):
    """What each ref on screen stands for: the name at its height, and its label."""
    entries = device.data("ui")["entries"]
    middles = [entry["frame"]["y"] + entry["frame"]["height"] / 2 for entry in entries]
    return {
        f"@{button['aliases']['at']}": [text["label"], button["label"].title()]
        for button, level in zip(entries, middles, strict=True)
        for text, middle in zip(entries, middles, strict=True)
        if button["label"].title() in ("Call", "Block")
        and re.fullmatch(NAME, text["label"])
        and abs(middle - level) < 20
    }


@pytest.mark.parametrize("route", SHARES)
def test_no_tap_is_wrong_doubled_or_left_down(request, route):
    device = request.getfixturevalue("phone" if route in KITS else route)
    native_lists = {"android": NativeList, "compose": NativeList, "recycler": NativeList, "probe": ProbeList}
    app = native_lists[route](device) if route in native_lists else PageList(device, route)
    chance = random.Random(f"{route} {os.environ.get('STRESS_SEED', '1')}")
    total = max(4, round(ACTIONS * SHARES[route]))
    shown = until(lambda: meanings(device))
    promised, tally, memory, twins = dict(shown), Counter(), [], set()
    for step in range(total):
        target = chance.choice(list(shown if chance.random() < 0.85 else promised)[-60:])
        kind = chance.choice(KINDS)
        people = app.disturb(kind, chance.randrange(99), chance.randrange(99), chance.randrange(2))
        twins |= {name for name in people if people.count(name) > 1}
        answer = json.loads(device.call("tap", target, "--json", "--quiet").stdout)
        assert app.take_record() == ([promised[target]] if answer["ok"] else [], 0), (step, kind, target, answer, shown)
        name = promised[target][0]
        if answer["ok"]:
            tally["tapped"] += 1
        elif kind == "dialog" or name not in people:
            tally["gone or covered"] += 1
        elif not app.has_view_of(name):
            tally["out of the tree"] += 1
        elif name in twins:
            tally["one of two equal rows"] += 1
        else:
            tally["needless"] += 1
            print(step, kind, promised[target], target in shown, answer["error"], people)
        if told := re.search(rf'is now in a row with.*?"({NAME})"', answer.get("error", "")):
            promised[target] = [told[1], promised[target][1]]
        if kind == "dialog":
            device("ui")
            device("tap", "Dismiss", "--quiet")
        shown = meanings(device)
        promised |= shown
        if (step + 1) % max(1, total // 4) == 0:
            memory.append(round(psutil.Process(device.daemon_pid).memory_info().rss / 1e6, 1))
    print(f"{route}: {total} actions, {dict(tally)}, daemon MB after each quarter: {memory}")
    assert tally["tapped"] >= total // 3
    assert tally["needless"] <= max(1, total / 100)
    assert total < 100 or memory[-1] <= memory[1] * 1.3
