"""What a command asked for, what it answered, and what the app saw meanwhile."""

import shlex
from dataclasses import dataclass, field
from typing import Any

Frame = dict[str, float]


def contains(frame: Frame, point: list[float], margin: float = 1) -> bool:
    """Frames are printed in whole units, hence the margin."""
    x, y = point[0] - frame["x"], point[1] - frame["y"]
    return -margin <= x <= frame["width"] + margin and -margin <= y <= frame["height"] + margin


@dataclass
class Intent:
    """What the caller meant by a command."""

    # On a generated page: the widget that it names, or the label of the control.
    widget: str = ""
    label: str = ""
    # On another's page: the frame that was printed for its target, and those of the other controls inside that.
    frame: Frame | None = None
    inner_frames: list[Frame] = field(default_factory=list)
    # The value that the app must hold after exit 0, and the expression that reads it. With no expression, it is the
    # text of the fields that were edited.
    value: object = None
    reading: str = ""
    # The words of the row or question as the caller last saw them, and all that was printed to it since.
    subject: list[str] | None = None
    printed_since: str = ""


@dataclass
class Step:
    words: list[str]
    intent: Intent
    status: int
    answer: dict[str, Any]
    inputs: list[str]
    presses: list[dict[str, Any]]
    edited: list[str]
    value: object = None
    # A generated page also tells its whole model, and the question that it has open.
    model_before: dict[str, object] = field(default_factory=dict)
    model: dict[str, object] = field(default_factory=dict)
    question: list[str] = field(default_factory=list)
    # How much of its episode's history leads up to it.
    history_length: int = 0

    @property
    def command(self) -> str:
        return shlex.join(self.words)

    @property
    def printed(self) -> str:
        parts = self.answer.get("data", {}).get("outline"), self.answer.get("error"), self.answer.get("hint")
        return "\n".join(filter(None, parts))

    @property
    def tapped(self) -> list[dict[str, Any]]:
        """The controls that the answer says the command chose by itself."""
        return list(self.answer.get("data", {}).get("tapped", []))
