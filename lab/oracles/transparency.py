"""The transparency oracle: the input that a page saw, sent to a plain browser, gives the same record."""

import time
from dataclasses import dataclass
from difflib import unified_diff
from functools import partial
from typing import Any

from chromium import Chromium, Tab
from oracles.browsers import Page, comes_true

Input = dict[str, Any]

# How long a replay waits for a page that load has made late. It never sends an input sooner than it first came.
PATIENCE = 2.0

CONTROL, META = 2, 4
LIST_KEYS = {"Home": 36, "ArrowDown": 40, "Enter": 13, "Escape": 27}
OPEN_DROP_DOWN = "Boolean(document.activeElement?.matches('select:open'))"
TOUCHES = {"touchstart": "touchStart", "touchmove": "touchMove", "touchend": "touchEnd", "touchcancel": "touchCancel"}


@dataclass
class Records:
    driven: list[str]
    plain: list[str]

    def difference(self) -> str:
        """Empty if they are the same."""
        return "\n".join(unified_diff(self.plain, self.driven, "plain browser", "with tapsight", lineterm=""))


def send_key(tab: Tab, key: Input) -> None:
    fields = {"key": key["key"], "code": key["code"], "windowsVirtualKeyCode": key["keyCode"]}
    if key["kind"] == "keydown":
        if key["modifiers"] & (CONTROL | META):
            fields["commands"] = ["selectAll"] if key["key"].lower() == "a" else []
        elif len(key["key"]) == 1 or key["key"] == "Enter":
            fields["text"] = key["key"].replace("Enter", "\r")
    kind = "keyDown" if key["kind"] == "keydown" else "keyUp"
    tab.ask("Input.dispatchKeyEvent", type=kind, modifiers=key["modifiers"], **fields)


def press_in_drop_down(tab: Tab, name: str) -> None:
    tab.ask("Input.dispatchKeyEvent", type="keyDown", key=name, code=name, windowsVirtualKeyCode=LIST_KEYS[name])


def choose(tab: Tab, page: Page, index: int) -> None:
    """The page does not see the keys that its open drop-down takes, so any that reach the same option will do."""
    if comes_true(lambda: page.read(OPEN_DROP_DOWN), PATIENCE):
        for name in ["Home", *["ArrowDown"] * index, "Enter"]:
            press_in_drop_down(tab, name)


def send(tab: Tab, page: Page, given: Input, stamp: float) -> None:
    kind = given["kind"]
    # A page is not told how its text came to be selected, so a replay selects the same range.
    if kind != "keyup" and (selection := given.get("selection")) and selection[0] != selection[1]:
        page.recorder("select", *selection)
    # Taps of separate commands are separate gestures, however soon the second comes.
    if kind == "touchstart":
        tab.ask("Emulation.setEmitTouchEventsForMouse", enabled=False)
    if kind in TOUCHES:
        tab.ask("Input.dispatchTouchEvent", type=TOUCHES[kind], touchPoints=given["points"], timestamp=stamp)
    elif kind == "text":
        tab.ask("Input.insertText", text=given["text"])
    elif kind == "choice":
        choose(tab, page, given["chosen"][0])
    elif kind == "script":
        page.recorder("setByScript", given)
    elif kind == "happening":
        page.recorder("happen", given["name"], *given["details"])
    else:
        # Of a key that closes a drop-down with no new choice, the page sees only the end.
        if kind == "keyup" and given["key"] in LIST_KEYS and page.read(OPEN_DROP_DOWN):
            press_in_drop_down(tab, given["key"])
        send_key(tab, given)


def sleep_until(moment: float) -> None:
    time.sleep(max(0, moment - time.time()))


def replay(tab: Tab, page: Page, inputs: list[Input], end: float) -> None:
    """Keeps the gaps between inputs. A gesture keeps its own time stamps too, since they decide a fling."""
    zero = time.time() - inputs[0]["time"] / 1000 if inputs else 0
    last_kind = ""
    for given in inputs:
        offset = given["time"] / 1000
        sleep_until(zero + offset)
        is_typing = last_kind.startswith("key") and given["kind"].startswith("key")
        if given["kind"] != "touchmove" and not is_typing:
            comes_true(partial(page.recorder, "isReadyFor", given), PATIENCE)
        if given["kind"] not in ("touchmove", "touchend"):
            zero = time.time() - offset
        send(tab, page, given, zero + offset)
        last_kind = given["kind"]
    sleep_until(zero + end / 1000)


def compare(plain: Chromium, driven: Page, url: str, ready: str) -> Records:
    """Replays all that has reached the driven page."""
    seen = driven.recorder("inputs")
    agent, width, height, density = driven.read("[navigator.userAgent, screen.width, screen.height, devicePixelRatio]")
    tab = Tab(plain)
    try:
        page = Page(plain, tab.session)
        tab.resize(width, height, density)
        tab.ask("Emulation.setUserAgentOverride", userAgent=agent)
        tab.ask("Page.navigate", url=url)
        page.wait_for(f"window.recorder && document.readyState === 'complete' && {ready}")
        # A page takes no input until it has been drawn.
        tab.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
        replay(tab, page, seen["inputs"], seen["now"])
        page.wait_for("!window.app?.pending")
        comes_true(lambda: driven.recorder("record") == page.recorder("record"), PATIENCE)
        return Records(driven.recorder("record"), page.recorder("record"))
    finally:
        tab.close()
