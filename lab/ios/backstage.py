"""What the stand-in companion finds when it asks the simulator, with the traps of real ones."""

import io
import math
import random
import time
from typing import Any

from idb.common.hid import KEY_MAP
from idb.common.types import HIDDirection
from PIL import Image

from ios.presentation import flat, idb_element, idb_tree
from ios.screen import NAMED_KEYS, PANEL, SCALE
from ios.simulator import SPRINGBOARD, UDID, Simulator

NOTHING = {"error": "No translation object returned for simulator."}
UNIMPLEMENTED = {"status": "UNIMPLEMENTED", "error": "Method not found"}
# By profile, the seconds that a tree and a hit test take on a Mac. They are the range that users have reported.
COSTS = {"typical": {"elements": 0.140, "hit test": 0.004}, "slow": {"elements": 0.310, "hit test": 0.089}}
SHIFT, COMMAND = 225, 227
# What some of the US layout's keys type in the French one.
AZERTY = str.maketrans("aqzwm@.12", "qawz,2:&é")

# By the keys that are down. It is idb's own table, read backwards.
CHARACTERS = {
    frozenset(event.action.keycode for event in events if event.direction == HIDDirection.DOWN): character
    for character, events in KEY_MAP.items()
}


class Backstage:
    def __init__(self, simulator: Simulator) -> None:
        self.sim = simulator
        self.reset()

    def reset(self) -> None:
        self.keys_down: set[int] = set()
        self.keys: list[list[int]] = []
        self.buttons: list[str] = []
        self.input_opened: dict[int, float] = {}
        self.has_read: set[int] = set()
        self.companions: list[int] = []
        self.calls: list[str] = []
        self.backends: set[str] = set()
        self.keyboard_ready_at = math.inf
        self.banner_end = 0.0

    def companion(self, pid: int, call: str, *arguments: Any) -> Any:
        """The fault `die-in` counts down the calls of one name, and the companion dies in the last."""
        self.pid = pid
        kind = "hit test" if call == "elements" and arguments[0] else call
        self.calls.append(kind)
        due = time.monotonic() + COSTS.get(self.sim.faults.get("profile", ""), {}).get(kind, 0)
        name, count = self.sim.faults.get("die-in", ("", 0))
        if name == call:
            self.sim.faults["die-in"] = (name, count - 1)
            if count == 1:
                return {"die": True}
        answer = self.sim.faults.get(f"refuse-{kind}") or getattr(self, call)(*arguments)
        time.sleep(max(0, due - time.monotonic()))
        return answer

    def pauses(self) -> list[float]:
        """After each event, and after each call."""
        return [0.08 * bool(self.sim.faults.get(name)) for name in ["pausing-input", "pausing-call"]]

    def end_touch(self) -> Any:
        changed = self.sim.faults.get("display-changes")
        return {"error": "Simulator display changed during the operation"} if changed else None

    def permit(self, granted: bool, services: list[str]) -> None:
        (self.sim.permissions.update if granted else self.sim.permissions.difference_update)(services)

    @property
    def rotates(self) -> bool:
        return bool(self.sim.faults.get("rotating-companion"))

    def build_date(self) -> Any:
        return self.sim.faults.get("build-date", "Sep  1 2026")

    def start(self, udid: str, developer_dir: str) -> Any:
        if not developer_dir:
            return {"error": "Failed to resolve the Xcode developer directory"}
        self.companions.append(self.pid)
        return self.sim.boots if udid == UDID else {"error": f"{udid} could not be resolved to any target"}

    def has_gone_offline(self, boot: int) -> bool:
        return (self.sim.state != "Booted" or boot != self.sim.boots) and not self.sim.faults.get("outlives-boot")

    def describe(self) -> Any:
        width, height = self.panel
        return {
            "width": width * SCALE,
            "height": height * SCALE,
            "density": SCALE,
            "width_points": width,
            "height_points": height,
        }

    @property
    def panel(self) -> tuple[int, int]:
        """A mini shows its layout smaller."""
        return (386, 839) if self.sim.faults.get("mini") else PANEL

    def seen_point(self, x: float, y: float) -> list[float]:
        width, height = PANEL
        return {
            "portrait": [x, y],
            "portrait-upside-down": [width - x, height - y],
            "landscape-left": [y, width - x],
            "landscape-right": [height - y, x],
        }["portrait" if self.rotates else self.sim.screen.orientation]

    def elements(self, point: list[float] | None, nested: bool, keys: list[str], backend: str) -> Any:
        sim = self.sim
        self.backends.add(backend)
        if sim.state != "Booted":
            return {"error": f"Cannot run accessibility commands against {UDID} as it is not booted"}
        if sim.is_starting:
            sim.wedged = True
            return {"error": "SpringBoard is not running on the simulator"}
        if sim.wedged:
            return NOTHING
        if sim.faults.get("turning-reads"):
            sim.faults["turning-reads"] -= 1
            return {"error": "Simulator display changed during the operation"}
        if self.pid not in self.has_read:
            self.has_read.add(self.pid)
            time.sleep(sim.faults.get("first-read", 0))
        if point:
            return self.element_at(self.seen_point(*point), keys)
        root = sim.elements()
        if not root or not sim.accessible or time.monotonic() < sim.sized_at:
            root = {"kind": "application", "frame": [0, 0, 0, 0], "children": []}
        tree = idb_tree(root, sim.processes[sim.front].pid, keys)
        return tree if nested else flat(tree)

    def element_at(self, point: list[float], keys: list[str]) -> Any:
        sim = self.sim
        width, height = sim.screen.size
        if not (0 <= point[0] <= width and 0 <= point[1] <= height):
            return {"status": "INVALID_ARGUMENT", "error": "The point is outside the screen"}
        if height > width and point[1] < 44 and 40 < point[0] < 100:
            clock = {"kind": "text", "label": "9:41", "frame": [40, 0, 60, 44]}
            return idb_element(clock, sim.processes[SPRINGBOARD].pid, keys)
        found = sim.screen.call("elementAt", *point) if sim.accessible else None
        empty = (
            {"error": f"The bridge found no element at {tuple(point)}"} if "AX" in "".join(self.backends) else NOTHING
        )
        return idb_element(found, sim.processes[sim.front].pid, keys) if found else empty

    def screenshot(self) -> Any:
        if self.sim.faults.get("noisy-picture"):  # As large as a photograph.
            noise = Image.frombytes(
                "L", (PANEL[0] * SCALE, PANEL[1] * SCALE), random.Random(1).randbytes(PANEL[0] * PANEL[1] * SCALE**2)
            )
            noise.save(picture := io.BytesIO(), "PNG", compress_level=0)
            return picture.getvalue().hex()
        return (self.sim.screen.picture(SCALE) if self.rotates else self.sim.panel_picture(SCALE)).hex()

    def attach_keyboard(self, attached: bool) -> None:
        self.keyboard_ready_at = time.time() + 0.1 if attached else math.inf

    def get_orientation(self) -> Any:
        return self.sim.screen.orientation if self.rotates else UNIMPLEMENTED

    def set_orientation(self, orientation: str) -> Any:
        return self.turn(orientation) if self.rotates else UNIMPLEMENTED

    def turn(self, orientation: str) -> None:
        if not self.sim.faults.get("portrait-only"):
            self.sim.screen.turn(orientation)

    def input(self, boot: int, kind: str, down: bool, what: Any, when: float) -> Any:
        if self.sim.state != "Booted":
            return {"error": "Mach port not connected, device may not be ready yet"}
        # Each of these loses input and reports success: a connection from an earlier boot, and one that is new.
        opened = self.input_opened.setdefault(self.pid, when)
        if boot != self.sim.boots or (self.sim.faults.get("slow-input-service") and when - opened < 0.3):
            return None
        if kind == "touch":
            scale = PANEL[0] / self.panel[0]
            self.sim.screen.touch(down, [self.seen_point(x * scale, y * scale) for x, y in what], when)
        elif kind == "key":
            self.key(what, down, when)
        elif not down:
            self.buttons.append(what)
            if what == "HOME":
                self.sim.launch(SPRINGBOARD)
        return None

    def key(self, usage: int, down: bool, when: float) -> None:
        if usage >= 224 and when < self.keyboard_ready_at:
            return
        (self.keys_down.add if down else self.keys_down.discard)(usage)
        if not down or usage >= 224 or when < self.banner_end:
            return
        self.keys.append(sorted(self.keys_down))
        screen = self.sim.screen
        is_french = self.sim.faults.get("french-keyboard")
        if self.keys_down == {COMMAND, 25}:
            screen.insert(self.sim.pasteboard if "pasteboard" in self.sim.permissions else "")
            self.banner_end = when + 2.65
        elif self.keys_down == {COMMAND, 20 if is_french else 4}:
            screen.tab.evaluate("document.activeElement.select?.()")
        elif self.keys_down == {COMMAND, SHIFT, 82}:
            screen.tab.evaluate("getSelection().modify('extend', 'backward', 'documentboundary')")
        elif usage in NAMED_KEYS:
            screen.press(usage)
        elif character := CHARACTERS.get(frozenset(self.keys_down)):
            screen.insert(character.translate(AZERTY) if is_french else character)
