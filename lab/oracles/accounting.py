"""The accounting oracle: the app saw only what a command or its answer named, and holds the value that was asked."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from oracles.steps import Step, contains

Press = dict[str, Any]

CHOOSING_VERBS = ("select", "fill", "button")


def presses(step: Step) -> list[Press]:
    """A finger that travels scrolls or slides. What that does to a value is judged by the value."""
    return [press for press in step.presses if not press["dragged"]]


def is_named_by_command(step: Step, press: Press) -> bool:
    intent = step.intent
    if step.words[0] == "select" and step.words[-1] in (press["label"], press["text"]):
        return True
    if intent.frame:
        point = press["pointAtLook"] or press["point"]
        is_inner = step.words[0] == "tap" and any(contains(frame, point, -1) for frame in intent.inner_frames)
        # A wheel turns under a mask that stays in place, so there only the label tells where a row has gone.
        is_turned_to = any(earlier["dragged"] for earlier in step.presses) and press["label"] == intent.label != ""
        return (contains(intent.frame, point) and not is_inner) or is_turned_to
    if intent.widget:
        return bool(press["widget"] == intent.widget and press["part"] == "main")
    return bool(intent.label) and press["label"] == intent.label


def unnamed_presses(step: Step) -> Iterator[str]:
    unspent = [dict(control) for control in step.tapped if control["name"] in step.printed]
    for press in presses(step):
        # A control that is pressed several times may move, and the answer has one frame for it.
        fits = (
            control
            for control in unspent
            if control["count"] > 0
            and (contains(control["frame"], press["point"]) or f'"{press["label"]}"' in control["name"])
        )
        if control := next(fits, None):
            control["count"] -= 1
        elif not is_named_by_command(step, press):
            yield f"{press['label']!r} was pressed, and neither the command nor its answer names it"


def invented_presses(step: Step) -> Iterator[str]:
    claimed = sum(control["count"] for control in step.tapped)
    if claimed > len(step.presses):
        yield f"the answer names {claimed} taps, and the app saw {len(step.presses)}"


def answered_questions(step: Step) -> Iterator[str]:
    if step.words[0] in CHOOSING_VERBS:
        yield from (f"{press['label']!r} answered a question" for press in presses(step) if press["part"] == "answer")


def unprinted_questions(step: Step) -> Iterator[str]:
    if step.words[0] in CHOOSING_VERBS and not all(words in step.printed for words in step.question):
        yield f"the app asks {step.question}, which the answer leaves out"


def strays(step: Step) -> Iterator[str]:
    """Naming a control in the answer does not excuse leaving the widget."""
    widget = step.intent.widget
    for press in presses(step):
        if step.words == ["button", "back"] and press["part"] not in ("", "back", "answer"):
            yield f"{press['label']!r} does not lead back"
        if widget and press["part"] not in ("", "answer") and (press["widget"] != widget or press["part"] == "other"):
            yield f"{press['label']!r} is no part of {widget!r}"
    for name, before in step.model_before.items():
        if widget and name != widget and step.model[name] != before:
            yield f"{name!r} went from {before!r} to {step.model[name]!r}"


def ungrouped(text: object) -> str:
    return re.sub(r"\s", "", str(text)).casefold()


def wrong_values(step: Step) -> Iterator[str]:
    asked = step.intent.value
    if step.status != 0 or asked is None:
        return
    if step.intent.reading:
        if step.value != asked:
            yield f"exit 0, and the app holds {step.value!r} in place of {asked!r}"
    # A code is spread over several boxes.
    elif step.edited and ungrouped(asked) not in map(ungrouped, ["".join(step.edited), *step.edited]):
        yield f"exit 0, and the edited fields hold {step.edited} in place of {asked!r}"


def denied_input(step: Step) -> Iterator[str]:
    # The words of a batch's error are about its last step alone.
    denies_in_words = "nothing was sent" in step.printed and step.words[0] != "batch"
    if step.status != 0 and step.inputs and (not step.answer.get("sent") or denies_in_words):
        yield f"it says that nothing was sent, and the app saw {sorted(set(step.inputs))}"


def missing_presses(step: Step) -> Iterator[str]:
    if step.status == 0 and step.words[0] == "tap" and not presses(step):
        yield "exit 0, and the app saw no press"


def unseen_subjects(step: Step) -> Iterator[str]:
    seen = step.intent.subject
    if seen is None:
        return
    for press in presses(step):
        unseen = [words for words in press["subject"] if words not in seen and words not in step.intent.printed_since]
        if unseen:
            yield f"it acted on {unseen}, and the caller had seen {seen}"


RULES: dict[str, Callable[[Step], Iterator[str]]] = {
    "unnamed press": unnamed_presses,
    "invented press": invented_presses,
    "missing press": missing_presses,
    "answered question": answered_questions,
    "unprinted question": unprinted_questions,
    "outside the widget": strays,
    "wrong value": wrong_values,
    "denied input": denied_input,
    "unseen row or question": unseen_subjects,
}


def judge(step: Step) -> dict[str, str]:
    """The rules that a step breaks, and how."""
    found = {name: "; ".join(dict.fromkeys(rule(step))) for name, rule in RULES.items()}
    return {name: how for name, how in found.items() if how}
