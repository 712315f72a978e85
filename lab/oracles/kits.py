"""The census's apps, which are made of other people's UI kits."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

from census import apps
from oracles.episode import RECORDER, Episode
from oracles.steps import Intent
from oracles.wander import set_widget, wander
from pages import HEAD

COMMANDS = 14

# Flutter draws on a canvas, so its page cannot say which control was pressed.
SCREENS = [(kit, screen) for kit, screens in (apps.TUNED | apps.LATE).items() for screen in screens if kit != "flutter"]


class Widget(NamedTuple):
    verb: str
    role: str
    label: str
    values: Sequence[object]
    reading: str


def vue(name: str) -> str:
    return f"document.querySelector('[data-v-app]')._vnode.component.data.{name}"


def value(selector: str) -> str:
    return f"document.querySelector('{selector}').value"


def number(selector: str) -> str:
    return f"Number({value(selector)})"


PERCENT = range(0, 101, 5)
WIDGETS = {
    ("ionic", "form"): [
        Widget("fill", "Slider", "Width", PERCENT, value("ion-range")),
        Widget("select", "Button", "Soil", ["Clay", "Sand"], f"{value('ion-select')}.replace('clay', 'Clay')"),
    ],
    ("framework7", "form"): [
        Widget("fill", "Slider", "Heat", PERCENT, "document.querySelector('.range-slider').f7Range.value"),
        Widget("fill", "TextField", "Servings", range(1, 8), "document.querySelector('.stepper').f7Stepper.value"),
    ],
    ("mui", "form"): [Widget("fill", "Slider", "Walking pace", PERCENT, number("[type=range]"))],
    ("vant", "form"): [
        Widget("fill", "Slider", "Strength", PERCENT, vue("strength")),
        Widget("fill", "TextField", "Tins", range(8), f"Number({vue('tins')})"),
    ],
    ("bootstrap", "form"): [Widget("fill", "Slider", "Weeks", range(1, 5), number("[type=range]"))],
    ("jquery-mobile", "form"): [Widget("fill", "Slider", "Pressure", range(10), number("#bar"))],
    ("quasar", "form"): [
        Widget("fill", "Slider", "Loudness", PERCENT, vue("loudness")),
        Widget("select", "Button", "Genre", ["Drama", "Comedy"], vue("genre")),
    ],
    ("onsen", "form"): [Widget("fill", "Slider", "Value", PERCENT, number("ons-range"))],
}

bundling = threading.Lock()


def play(episode: Episode) -> None:
    random = episode.random
    # Forms have the widgets, and a sheet is over after a tap or two.
    [(kit, screen)] = random.choices(SCREENS, [{"form": 6, "sheet": 1}.get(screen, 2) for _, screen in SCREENS])
    with bundling:
        script = episode.site.add_at(f"/kits/{kit}.js", apps.bundle(kit))
    text = f'{HEAD}<title>{kit}</title>{RECORDER}<body><script type="module" src="{script}"></script>'
    episode.open(f"{kit}/{screen}", f"{episode.site.add_at(f'/kits/{kit}', text)}?screen={screen}", "window.ready")
    if random.random() < 0.3:
        episode.run(Intent(), "button", "back")
    for widget in WIDGETS.get((kit, screen), []) * 2:
        set_widget(episode, widget.verb, widget.role, widget.label, random.choice(widget.values), widget.reading)
    wander(episode, COMMANDS)
