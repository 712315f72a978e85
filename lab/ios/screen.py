"""The glass: an app's page in Chromium, with the touches and keys that reach it."""

import base64
import json
import time
from pathlib import Path
from typing import Any

from chromium import Chromium, Tab

PANEL = (402, 874)
SCALE = 3
SCRIPT = "\n".join(path.read_text() for path in sorted(Path(__file__).parent.glob("page/*.js")))

NAMED_KEYS = {40: ("Enter", 13), 41: ("Escape", 27), 42: ("Backspace", 8), 43: ("Tab", 9), 74: ("Home", 36)}
NAMED_KEYS |= {79: ("ArrowRight", 39), 80: ("ArrowLeft", 37), 81: ("ArrowDown", 40), 82: ("ArrowUp", 38)}


class Screen:
    def __init__(self, root: Path) -> None:
        self.browser = Chromium(root, "--touch-slop-distance=10")
        self.tabs: dict[str, Tab] = {}
        self.orientation = "portrait"
        self.fingers_down = False
        self.loads = 0

    @property
    def size(self) -> tuple[int, int]:
        return PANEL[::-1] if self.orientation.startswith("landscape") else PANEL

    def load(self, app: str, url: str) -> None:
        if app not in self.tabs:
            self.tabs[app] = Tab(self.browser)
            self.tabs[app].ask("Page.enable")
            self.tabs[app].ask("Page.addScriptToEvaluateOnNewDocument", source=SCRIPT)
        self.show(app)
        if self.fingers_down:
            self.touch(False, [], time.time())
        self.tab.evaluate("window.stale = true")
        self.loads += 1  # A new address each time, so that no scroll offset is restored.
        self.tab.ask("Page.navigate", url=f"{url}{'&' if '?' in url else '?'}load={self.loads}")
        deadline = time.monotonic() + 30
        while not self.tab.evaluate("!window.stale && document.readyState == 'complete'"):
            assert time.monotonic() < deadline, f"{url} did not load"

    def show(self, app: str) -> None:
        self.tab = self.tabs[app]
        self.tab.resize(*self.size, 1)

    def turn(self, orientation: str) -> None:
        self.orientation = orientation
        self.tab.resize(*self.size, 1)
        self.tab.evaluate("new Promise(requestAnimationFrame)")

    def call(self, function: str, *arguments: object) -> Any:
        return self.tab.evaluate(f"{function}(...{json.dumps(arguments)})")

    def picture(self, scale: float) -> bytes:
        x, y = self.tab.evaluate("[visualViewport.pageLeft, visualViewport.pageTop]")
        clip = {"x": x, "y": y, "width": self.size[0], "height": self.size[1], "scale": scale}
        return base64.b64decode(self.tab.ask("Page.captureScreenshot", clip=clip, optimizeForSpeed=True)["data"])

    def touch(self, down: bool, points: list[list[float]], when: float) -> None:
        if not (down or self.fingers_down):
            return
        kind = "touchEnd" if not down else "touchMove" if self.fingers_down else "touchStart"
        self.fingers_down = down
        fingers = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(points if down else [])]
        self.tab.ask("Input.dispatchTouchEvent", type=kind, touchPoints=fingers, timestamp=when)

    def insert(self, text: str) -> None:
        self.tab.ask("Input.insertText", text=text)

    def press(self, usage: int) -> None:
        key, code = NAMED_KEYS[usage]
        for kind in ["keyDown", "keyUp"]:
            text = "\r" if key == "Enter" else ""
            self.tab.ask("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code, text=text)
