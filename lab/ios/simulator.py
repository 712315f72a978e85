"""The simulator behind the stand-ins: its boot, its apps and its log. Its processes are real, as a simulator's are."""

import io
import json
import subprocess
import threading
import time
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

from PIL import Image

from ios.kit import Kit
from ios.screen import Screen
from pages import Site

UDID = "5E1F7E57-0000-4000-8000-0123456789AB"
PERCH = "dev.tapsight.perch"
SETTINGS = "com.apple.Preferences"
SPRINGBOARD = "com.apple.springboard"
PAGES = {
    PERCH: "/lab/sample-app/index.html?live=0",
    SETTINGS: "/lab/ios/settings.html",
    SPRINGBOARD: "/lab/ios/home.html",
}

# How far the picture that the user sees is turned anticlockwise to lie on the panel.
PANEL_DEGREES = {"portrait": 0, "landscape-left": 270, "portrait-upside-down": 180, "landscape-right": 90}

ACCESSIBILITY = ["AccessibilityEnabled", "ApplicationAccessibilityEnabled"]


def without_focus(element: dict[str, Any]) -> dict[str, Any]:
    return element | {"editing": False, "children": [without_focus(child) for child in element.get("children", [])]}


class Simulator:
    def __init__(self, root: Path) -> None:
        self.data = root / "data"
        self.site = Site()
        self.screen = Screen(root)
        self.changed = threading.Condition()
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self.kit: Kit | None = None
        self.state = "Shutdown"
        self.boots = 0
        self.log: list[str] = []
        self.reset()

    def reset(self) -> None:
        """Upright on the timeline, with no fault set."""
        self.faults: dict[str, Any] = {}
        self.installed = {PERCH: "User", SETTINGS: "System"}
        self.preferences = dict.fromkeys(ACCESSIBILITY, "1")
        self.domains: dict[str, dict[str, str]] = {}
        """The other domains of `defaults`."""
        self.permissions: set[str] = set()
        self.settings: dict[str, str] = {}
        """What has been set or sent, but for what a new simulator has."""
        self.pasteboard = ""
        self.wedged = self.recording = False
        self.screen.orientation = "portrait"
        self.ready_at = 0.0
        if self.state != "Booted":
            self.boot(0)
        for app in [PERCH, SETTINGS]:
            self.end(app)
        self.launch(PERCH)
        self.sized_at = 0.0

    def boot(self, seconds: float) -> None:
        """It calls itself booted at once."""
        with self.changed:
            self.state = "Booted"
            self.boots += 1
            self.ready_at = time.monotonic() + seconds
            self.wedged = self.recording = False
            self.launch(SPRINGBOARD)

    @property
    def is_starting(self) -> bool:
        return time.monotonic() < self.ready_at

    def shut_down(self) -> None:
        with self.changed:
            self.state = "Shutdown"
            for app in list(self.processes):
                self.kill(app)
            self.changed.notify_all()

    def launch(self, app: str, variables: dict[str, str] | None = None, page: str = "") -> int:
        variables = variables or {}
        fresh = app not in self.processes
        if fresh:
            self.processes[app] = subprocess.Popen(["sleep", "86400"])
            self.sized_at = time.monotonic() + self.faults.get("slow-launch", 0.25)
            self.accessible = all(self.preferences.get(name) == "1" for name in ACCESSIBILITY)
            if self.faults.get("consumed-preference"):
                self.preferences["ApplicationAccessibilityEnabled"] = "0"
        if fresh or page:
            self.screen.load(app, page or self.site.url(PAGES[app]))
        self.screen.show(app)
        self.front = app
        if fresh and Path(variables.get("DYLD_INSERT_LIBRARIES", "")).is_file():
            self.kit = Kit(variables["TAPSIGHT_STATE_SOCKET"], self.screen.tabs[app], lambda: self.front == app)
        pid = self.processes[app].pid
        if fresh and app == PERCH:
            self.say(app, "Perch has started")
            if self.faults.get("crash-at-launch"):
                self.crash()
        return pid

    def open_url(self, url: str) -> bool:
        """perch://web?url=PAGE shows any page as the app's own screen."""
        link = urlsplit(url)
        if link.scheme == "perch" and PERCH in self.installed:
            query = {name: values[0] for name, values in parse_qs(link.query).items()}
            self.launch(PERCH, page=query.get("url") or self.site.url(PAGES[PERCH][:-1] + query.get("live", "0")))
        return link.scheme == "perch"

    def kill(self, app: str) -> int:
        process = self.processes.pop(app)
        process.kill()
        process.wait()
        if self.kit and self.kit.tab is self.screen.tabs[app]:
            self.kit.stop()
            self.kit = None
        return process.pid

    def end(self, app: str, how: str = "domain:frontboard(10) code:force-quit(0xfbfbfbfb)") -> bool:
        if app not in self.processes:
            return False
        if self.front == app:
            self.launch(SPRINGBOARD)
        pid = self.kill(app)
        context = f"<RBSProcessExitContext| specific, status:<RBSProcessExitStatus| {how}>>"
        self.say(SPRINGBOARD, f"[app<{app}>:{pid}] Process exited: {context}.")
        return True

    def crash(self) -> None:
        self.say(PERCH, "Perch/Timeline.swift:41: Fatal error: Index out of range", "Fault")
        self.end(PERCH, "domain:signal(2) code:SIGTRAP(5)")

    def say(self, app: str, message: str, level: str = "Default") -> None:
        image = (
            "/System/SpringBoard.app/SpringBoard" if app == SPRINGBOARD else "/Containers/Bundle/Application/1/Perch"
        )
        line = {"eventMessage": message, "messageType": level, "processID": self.processes[app].pid}
        with self.changed:
            self.log.append(json.dumps(line | {"processImagePath": image}))
            self.changed.notify_all()

    def elements(self) -> Any:
        if self.front == SPRINGBOARD and (chosen := self.screen.tab.evaluate("window.chosen")):
            self.screen.tab.evaluate("delete window.chosen")
            self.launch(chosen)
        root = self.screen.call("screenElements")
        if root and self.faults.get("cached-tree") and self.preferences.get("AutomationEnabled") != "1":
            root["children"] = [{"kind": "text", "label": "Old", "frame": [0, 0, 0, 0], "children": []}] * 30
        return without_focus(root) if root and self.faults.get("no-focus-sign") else root

    def panel_picture(self, scale: float) -> bytes:
        upright = self.screen.picture(scale)
        if self.screen.orientation == "portrait":
            return upright
        picture = io.BytesIO()
        turned = Image.open(io.BytesIO(upright)).rotate(PANEL_DEGREES[self.screen.orientation], expand=True)
        turned.save(picture, "PNG", compress_level=1)
        return picture.getvalue()

    def stop(self) -> None:
        self.shut_down()
        self.screen.browser.stop()
