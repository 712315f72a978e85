"""Where screens come from, and how the product is brought to each."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from random import Random

from census import apps
from oracles.kits import SCREENS
from outlines import generated
from outlines.dumps import Dump, NotADumpError, parse
from outlines.live import Browser, Live
from outlines.screen import Screen
from pages import Site
from product import Product


@dataclass
class Scene:
    """A dump file, or the commands that lead to a page."""

    source: str
    name: str
    path: Path | None = None
    steps: list[list[str]] = field(default_factory=list)
    ready: str = "true"
    # The later scenes of its source build on its steps.
    is_chained: bool = False


class Stage:
    """One binary, with a browser from when it first needs one."""

    def __init__(self, product: Product, folder: Path) -> None:
        self.product = product
        self.folder = folder

    @cached_property
    def browser(self) -> Browser:
        return Browser(self.product, self.folder)

    def play(self, scene: Scene) -> None:
        if scene.steps:
            browser = self.browser
            for step in scene.steps:
                self.product(*step)
            with browser.page() as page:
                page.wait_for(scene.ready)

    def outline(self, scene: Scene) -> str:
        return self.product("ui", *(["--from", scene.path] if scene.path else []))

    @contextmanager
    def screen(self, scene: Scene) -> Iterator[Screen]:
        if scene.path:
            yield Dump(self.product, scene.path, self.folder)
        else:
            with self.browser.page() as page:
                yield Live(self.product, page)


def dump_files(folder: Path) -> Iterator[Scene]:
    for path in sorted(path for path in folder.rglob("*") if path.suffix in (".xml", ".json")):
        name = f"dumps/{path.relative_to(folder)}"
        try:
            parse(path)
        except NotADumpError as error:
            print(f"{name} is left out: {error}")
        else:
            yield Scene("dumps", name, path)


def kit_screens(site: Site, wanted: list[str]) -> Iterator[Scene]:
    """Flutter is not among them, since its page has no layout to ask."""
    for kit, screen in SCREENS:
        if not wanted or kit in wanted or f"{kit}/{screen}" in wanted:
            steps = [["open", apps.address(site, kit, screen)]]
            yield Scene("kits", f"kits/{kit}/{screen}", steps=steps, ready="window.ready")


def listed_screens(file: Path) -> list[Scene]:
    """A line at the margin names a screen, and the indented lines below are its commands. `#` starts a comment line."""
    scenes: list[Scene] = []
    for line in file.read_text().splitlines():
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if line[0].isspace():
            scenes[-1].steps.append(shlex.split(line))
        else:
            scenes.append(Scene("screens", f"screens/{line.strip()}", is_chained=True))
    return scenes


def generated_pages(site: Site, seed: int, count: int) -> Iterator[Scene]:
    for number in range(count):
        url = site.add(generated.page(Random(f"{seed}/page/{number}"), number))
        yield Scene("generated pages", f"generated/page-{number}", steps=[["open", url]])


def generated_dumps(folder: Path, seed: int, count: int) -> Iterator[Scene]:
    for number in range(count):
        suffix, text = generated.dump(Random(f"{seed}/dump/{number}"), number)
        path = folder / f"dump-{number}{suffix}"
        path.write_text(text)
        yield Scene("generated dumps", f"generated/dump-{number}", path)
