"""Finds a screen's controls with none of the product's rules: it touches each place on a fresh copy and watches."""

import base64
import io
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image, ImageChops, ImageFilter

from chromium import Chromium, Tab

if TYPE_CHECKING:
    from census.flutter_app import FlutterApp

WIDTH, HEIGHT = 402, 874
GRID = 4
SCRIPT = Path(__file__).with_suffix(".js").read_text()
AGENT = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/150.0.0.0 Mobile Safari/537.36"
)

Point = tuple[float, float]
Cell = tuple[int, int]


def innermost(cells: set[Cell]) -> Point:
    """The point of an area that is furthest from its edges."""
    while core := {(x, y) for x, y in cells if {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} <= cells}:
        cells = core
    x, y = sorted(cells)[len(cells) // 2]
    return (x + 0.5) * GRID, (y + 0.5) * GRID


class Oracle(ABC):
    """One screen in a browser of the oracle's own."""

    def __init__(self, browser: Chromium, url: str) -> None:
        self.url = url
        self.tab = Tab(browser)
        self.tab.resize(WIDTH, HEIGHT, 1)
        self.tab.ask("Emulation.setUserAgentOverride", userAgent=AGENT)
        self.tab.ask("Emulation.setScrollbarsHidden", hidden=True)
        self.is_fresh = False
        self.before = Image.new("RGB", (WIDTH, HEIGHT))

    def refresh(self) -> None:
        if not self.is_fresh:
            self.load()
            self.is_fresh = True

    def picture(self) -> Image.Image:
        data = self.tab.ask("Page.captureScreenshot", optimizeForSpeed=True)["data"]
        return Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB")

    def changed_part(self, picture: Image.Image) -> tuple[int, int, int, int] | None:
        difference = ImageChops.difference(picture, self.before).convert("L")
        return difference.point(lambda level: 255 * (level > 16)).getbbox()

    def effect(self, point: Point, drag: Point = (0, 0)) -> str:
        """What a tap does, or a drag. Two touches that do the same get the same answer; "" is nothing."""
        self.refresh()
        x, y = point
        self.tab.ask("Input.dispatchTouchEvent", type="touchStart", touchPoints=[{"x": x, "y": y}])
        for share in (0.25, 0.5, 0.75, 1) if any(drag) else ():
            moved = {"x": x + drag[0] * share, "y": y + drag[1] * share}
            self.tab.ask("Input.dispatchTouchEvent", type="touchMove", touchPoints=[moved])
        self.tab.ask("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        return " ".join(self.reaction())

    @abstractmethod
    def load(self) -> None: ...

    @abstractmethod
    def reaction(self) -> list[str]:
        """The app's handlers that ran, or else what has changed. It clears `is_fresh` if anything has."""

    @abstractmethod
    def places(self) -> list[Point]: ...

    @abstractmethod
    def texts(self) -> list[str]: ...


class DocumentOracle(Oracle):
    """A place is all the points at which the same element is on top."""

    def load(self) -> None:
        self.tab.ask("Page.navigate", url="about:blank")
        self.tab.ask("Page.navigate", url=self.url)
        self.tab.ask("Animation.setPlaybackRate", playbackRate=20)
        deadline = time.monotonic() + 60
        while not self.tab.evaluate("window.ready"):
            if time.monotonic() > deadline:
                raise TimeoutError(f"{self.url} did not get ready")
            time.sleep(0.02)
        self.tab.evaluate(f"{SCRIPT}; oracle.begin()")
        if not self.before.getbbox():
            self.before = self.picture()

    def reaction(self) -> list[str]:
        seen = self.tab.evaluate("oracle.reaction()")
        self.is_fresh = not any(seen[kind] for kind in seen if kind != "notes")
        for kind in ("notes", "address", "entered", "focus"):
            if seen[kind]:
                return [kind, *sorted(set(seen[kind]))]
        # What a ripple leaves in the document changes nothing for the eye.
        return [] if self.is_fresh or not self.changed_part(self.picture()) else seen["changed"] + seen["added"]

    def places(self) -> list[Point]:
        self.refresh()
        cells = [(x, y) for x in range(WIDTH // GRID) for y in range(HEIGHT // GRID)]
        listed = [list(cell) for cell in cells]
        hits = self.tab.evaluate(f"{listed}.map(([x, y]) => oracle.placeAt((x + 0.5) * {GRID}, (y + 0.5) * {GRID}))")
        areas = defaultdict(set)
        for cell, hit in zip(cells, hits, strict=True):
            areas[hit].add(cell)
        return [innermost(area) for area in areas.values()]

    def texts(self) -> list[str]:
        self.refresh()
        self.is_fresh = False
        painted = self.tab.evaluate("oracle.paintTexts()")
        seen = [colour for count, colour in self.picture().getcolors(WIDTH * HEIGHT) or [] if count >= 20]
        return [text["words"] for text in painted if tuple(text["colour"]) in seen]


class CanvasOracle(Oracle):
    """A place is a patch of ink in the picture."""

    def __init__(self, browser: Chromium, url: str, app: "FlutterApp") -> None:
        super().__init__(browser, url)
        self.app = app

    def picture_at_rest(self) -> Image.Image:
        """A caret blinks for ever, so it gives up after a while."""
        last, since = self.picture(), time.monotonic()
        deadline = since + 4
        while time.monotonic() - since < 0.5 and since < deadline:
            if (now := self.picture()) != last:
                last, since = now, time.monotonic()
        return last

    def load(self) -> None:
        self.app.shown.clear()
        self.tab.evaluate("sessionStorage.clear()")
        self.tab.ask("Page.navigate", url=self.url)
        assert self.app.shown.wait(60), "the Flutter app did not start"
        # With semantics on, as the product leaves it, Flutter takes a tap by another route.
        self.tab.evaluate("""document.querySelector("flt-semantics-placeholder").dispatchEvent(
            new MouseEvent("click", {bubbles: true, clientX: innerWidth / 2, clientY: innerHeight / 2}))""")
        self.before = self.picture_at_rest()
        self.app.notes.clear()

    def reaction(self) -> list[str]:
        part = self.changed_part(self.picture_at_rest())
        self.is_fresh = not part
        notes, self.app.notes = self.app.notes, []
        return sorted(set(notes)) or ([str(part)] if part else [])

    def places(self) -> list[Point]:
        self.refresh()
        edges = self.before.convert("L").filter(ImageFilter.FIND_EDGES).point(lambda level: 255 * (level > 60))
        ink = edges.filter(ImageFilter.MaxFilter(5)).reduce(GRID)
        left = {(x, y) for x in range(2, ink.width - 2) for y in range(2, ink.height - 2) if ink.getpixel((x, y))}
        places = []
        while left:
            patch, edge = set(), {min(left)}
            while edge:
                patch |= edge
                left -= edge
                edge = {near for x, y in edge for near in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))} & left
            places.append(innermost(patch))
        return places

    def texts(self) -> list[str]:
        self.refresh()
        return self.app.texts
