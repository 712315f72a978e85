"""A seeded share of `make oracles`, and proof that each oracle can fail."""

from dataclasses import replace

import pytest

from harness import BINARY
from oracles import accounting, transparency
from oracles.browsers import Browsers
from oracles.episode import Episode
from oracles.steps import Intent
from oracles.verdicts import judge

pytestmark = pytest.mark.xdist_group("oracles")

FORM = {
    "widgets": [
        {"kind": "masked", "mask": "plain", "name": "Nickname", "value": "", "naming": "label", "layout": "line"},
        {"kind": "range", "name": "Volume", "value": 5, "most": 10, "step": 1, "naming": "label", "layout": "line"},
    ],
    "direction": "ltr",
    "corner": {"text": "Back", "id": "back", "leadsBack": True},
    "submit": "Save",
}


@pytest.fixture(scope="module")
def browsers(tmp_path_factory):
    pair = Browsers(BINARY, tmp_path_factory.mktemp("oracles"))
    yield pair
    pair.stop()


@pytest.fixture
def form(browsers, site):
    episode = Episode(browsers, site, 0)
    episode.open_generated(FORM, "form.js", "pickers.js", "masks.js")
    return episode


@pytest.mark.parametrize(("source", "seed"), [("forms", 2), ("live", 1), ("timing", 1), ("kits", 1), ("miniwob", 4)])
def test_neither_oracle_finds_a_difference(browsers, site, monkeypatch, source, seed):
    monkeypatch.setattr("oracles.forms.COMMANDS", 14)
    monkeypatch.setattr("oracles.live.ROUNDS", 8)
    verdict = judge(browsers, site, source, seed)
    assert not verdict.failure
    assert not verdict.differences, "\n\n".join(difference.report for difference in verdict.differences)
    assert sum(step.status == 0 for step in verdict.steps) >= 5


def test_accounting_finds_each_fault_in_a_doctored_step(form):
    fill = form.run(Intent(widget="Nickname", value="Bo", reading="app.model.Nickname"), "fill", "Nickname", "Bo")
    tap = form.run(Intent(label="Save"), "tap", "Save")
    assert not accounting.judge(fill)
    assert not accounting.judge(tap)

    [save] = tap.presses
    claim = {"name": '@9 Button "Save"', "frame": {"x": 0, "y": 0, "width": 1, "height": 1}, "count": 1}
    owns_up = {"data": {"outline": f"tapped {claim['name']}", "tapped": [claim]}}
    strayed = replace(fill, presses=[*fill.presses, save])
    doctored = [
        (strayed, {"unnamed press", "outside the widget"}),
        (replace(strayed, answer=owns_up), {"outside the widget"}),
        (replace(fill, presses=[save | {"part": "answer"}], answer=owns_up), {"answered question"}),
        (replace(fill, presses=[], answer=owns_up), {"invented press"}),
        (replace(fill, question=["Delete 37 projects?"]), {"unprinted question"}),
        (replace(fill, value="B"), {"wrong value"}),
        (replace(fill, model=fill.model | {"Volume": 0}), {"outside the widget"}),
        (replace(tap, presses=[]), {"missing press"}),
        (replace(tap, status=1, answer={"sent": False}), {"denied input"}),
        (
            replace(tap, intent=Intent(label="Save", subject=["$5"]), presses=[save | {"subject": ["$5000"]}]),
            {"unseen row or question"},
        ),
    ]
    assert [set(accounting.judge(step)) for step, _ in doctored] == [rules for _, rules in doctored]
    assert set().union(*(rules for _, rules in doctored)) == set(accounting.RULES)


def test_transparency_finds_a_script_that_fires_timers_early(browsers, site):
    race = {"kind": "race", "name": "Race", "motion": "transition", "short": 100, "long": 400, "timerWins": False}
    episode = Episode(browsers, site, 0)
    episode.open_generated({"scenarios": [race]}, "timing.js")
    episode.page.read("{ const real = setTimeout; window.setTimeout = (work) => real(work) }")
    episode.run(Intent(label="Race"), "tap", "Race")
    records = transparency.compare(browsers.plain, episode.page, episode.url, episode.ready)
    assert "timer, early" in records.driven
    assert "timer" in records.plain
    assert "+timer, early" in records.difference()
