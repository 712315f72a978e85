"""Compares the product's outline of a screen with what the oracle found there."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from census.oracle import Oracle, Point

LEAST_FOUND, MOST_IDLE, MOST_NAMELESS = 0.99, 0.03, 0.05
# A table's row has several refs. Each one's text ends at the next ref or cell.
REF_AND_TEXT = re.compile(r'@(\d+) (?:"(?:[^"\\\n]|\\.)*"|[^"@|\n])*')


@dataclass
class Score:
    controls: int = 0
    refs: int = 0
    texts: int = 0
    missed: list[str] = field(default_factory=list)
    idle: list[str] = field(default_factory=list)
    nameless: list[str] = field(default_factory=list)
    unprinted: list[str] = field(default_factory=list)

    def passes(self) -> bool:
        return (
            self.controls > 0
            and self.controls - len(self.missed) >= self.controls * LEAST_FOUND
            and len(self.idle) <= self.refs * MOST_IDLE
            and len(self.nameless) <= self.refs * MOST_NAMELESS
            and not self.unprinted
        )


class Findings:
    """The oracle's answers about one screen. They take minutes, so they are kept in a file."""

    def __init__(self, oracle: Oracle, file: Path) -> None:
        self.oracle = oracle
        self.file = file
        self.known: dict[str, Any] = json.loads(file.read_text()) if file.exists() else {}

    def ask(self, question: str, *arguments: object) -> Any:
        key = json.dumps([question, *arguments])
        if key not in self.known:
            self.known[key] = getattr(self.oracle, question)(*arguments)
            self.file.parent.mkdir(parents=True, exist_ok=True)
            self.file.write_text(json.dumps(self.known))
        return self.known[key]

    def effect(self, *touch: object) -> str:
        """Elements that have come with no text are what a press leaves behind."""
        return str(self.ask("effect", *touch)).removesuffix("+").strip()

    def controls(self) -> dict[str, Point]:
        """Each different thing that a tap can do, and one place where it does."""
        return {effect: place for place in self.ask("places") if (effect := self.effect(place))}


def plain(text: str) -> str:
    return re.sub(r"\s", "", text).casefold()


def add_screen(score: Score, name: str, findings: Findings, answer: dict[str, Any]) -> None:
    """`answer` is the data of `ui --json`."""
    lines = {int(found[1]): found[0] for found in re.finditer(REF_AND_TEXT, answer["outline"])}
    reached = set()
    for entry in answer["entries"]:
        line = lines.get(entry.get("aliases", {}).get("at"), "")
        if not line or entry["role"] in ("Scroll", "List", "Canvas", "WebView", "Dialog"):
            continue
        score.refs += 1
        point = entry["tap"]["x"], entry["tap"]["y"]
        # The product would not tap what it calls disabled or covered.
        effects = [] if {"disabled", "covered"} & set(entry["states"]) else [findings.effect(point)]
        if effects and (entry["role"] == "Slider" or "wheel" in entry["states"]):
            effects.append(findings.effect(point, (60, 0) if entry["role"] == "Slider" else (0, -60)))
        reached.update(effects)
        # Such a line says that a tap has nothing to do.
        spent = {"disabled", "selected", "checked", "readonly"} & set(entry["states"])
        if not any(effects) and not spent:
            score.idle.append(f"{name}: {line}")
        if not (entry.get("label") or re.search(r'"| icon=| Backdrop', re.sub(r'value="[^"]*"', "", line))):
            score.nameless.append(f"{name}: {line}")
    controls = findings.controls()
    score.controls += len(controls)
    score.missed += [
        f"{name}: {x:g},{y:g} {effect[:60]}" for effect, (x, y) in controls.items() if effect not in reached
    ]
    texts = findings.ask("texts")
    score.texts += len(texts)
    score.unprinted += [f"{name}: {text}" for text in texts if plain(text) not in plain(answer["outline"])]
