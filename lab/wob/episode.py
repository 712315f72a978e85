"""One try at a MiniWoB++ task, through nothing but the product's commands and their output."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from pages import Site
from product import Product

PAGES = Path(str(distribution("miniwob").locate_file("miniwob/html")))

# The task's own square fills the screen's width. Each try is seeded and has time to spare, and the score is left out.
PREPARATION = """<meta name="viewport" content="width=164">
<style>#reward-display, #click-canvas { display: none }</style>
<script>addEventListener("load", () => setTimeout(() => {
  const end = core.endEpisode;
  core.endEpisode = (...reward) => { window.score ??= reward[0]; end(...reward) };
  core.EPISODE_MAX_TIME = 600000;
  Math.seedrandom(location.search);
  core.startEpisodeReal();
}))</script>"""


@dataclass
class Line:
    """One line of the outline, from `ui --json`."""

    ref: str
    role: str
    label: str
    texts: list[str]
    value: str
    icon: str
    states: list[str]
    box: tuple[float, float, float, float]

    @property
    def centre(self) -> tuple[float, float]:
        return self.box[0] + self.box[2] / 2, self.box[1] + self.box[3] / 2

    @property
    def target(self) -> str:
        return self.ref or at(*self.centre)


def at(x: float, y: float) -> str:
    return f"{x:.1f},{y:.1f}"


def line_of(entry: Any) -> Line:
    ref = entry["aliases"].get("at")
    box = (entry["frame"]["x"], entry["frame"]["y"], entry["frame"]["width"], entry["frame"]["height"])
    words = entry["label"], entry.get("texts", []), entry.get("value", ""), entry.get("icon", "")
    return Line(f"@{ref}" if ref else "", entry["role"], *words, entry["states"], box)


def task_address(site: Site, task: str, seed: int) -> str:
    page = (PAGES / f"miniwob/{task}.html").read_text().replace("</head>", f"{PREPARATION}</head>")
    if task.startswith("click-dialog"):  # It places a dialog that is wider than its square.
        page = page.replace("width=164", "width=402")
    return f"{site.add_at(f'/miniwob/{task}.html', page)}?{seed}"


class Episode:
    def __init__(self, product: Product, site: Site, task: str, seed: int) -> None:
        self.product = product
        product("open", task_address(site, task, seed))
        first = self.lines()
        self.query = first[0].label
        self.quoted: list[str] = re.findall(r'"(.*?)"', self.query)

    def __call__(self, *words: object) -> str:
        command = [word.target if isinstance(word, Line) else str(word) for word in words]
        assert not any(re.match(r"(css|xpath)=", word) for word in command), "a solver may use no selector"
        assert command[0] not in ("web", "screenshot", "snapshot"), "a solver may use no script and no picture"
        return self.product(*command)

    def lines(self, *roles: str, hidden_too: bool = False) -> list[Line]:
        entries = self.product.data("ui", "--budget", "0", *["--all"] * hidden_too)["entries"]
        return [line_of(entry) for entry in entries if not roles or entry["role"] in roles]

    def asked(self, pattern: str) -> tuple[str, ...]:
        found = re.search(pattern, self.query)
        assert found, f"{self.query!r} is not like {pattern!r}"
        return found.groups()

    def tap(self, *targets: str | Line) -> None:
        for target in targets:
            self("tap", target if isinstance(target, Line) or "=" in target or ">>" in target else f"text={target}")

    def submit(self) -> None:
        self.tap("role=Button:Submit")

    def answer(self, *texts: object) -> None:
        """Fills the last fields, and submits."""
        for field, text in zip(self.lines("TextField")[-len(texts) :], texts, strict=True):
            self("fill", field, "--", text)
        self.submit()

    def score(self) -> float:
        """The task's own verdict. This is the judge's question, not a solver's."""
        return float(self.product.data("web", "eval", "window.score ?? 0", "--quiet", "--no-wait")["value"])


Solver = Callable[[Episode], None]


@cache
def solvers() -> dict[str, Solver]:
    return {}


def solves(*tasks: str) -> Callable[[Solver], Solver]:
    def register(solver: Solver) -> Solver:
        solvers().update(dict.fromkeys(tasks, solver))
        return solver

    return register
