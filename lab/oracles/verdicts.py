"""Plays an episode, and puts it before both oracles."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field

from oracles import accounting, forms, kits, live, miniwob, timing, transparency
from oracles.browsers import Browsers, PageError, WebViewBrowsers
from oracles.episode import Episode
from oracles.steps import Step
from pages import Site
from product import RefusalError

SOURCES: dict[str, Callable[[Episode], None]] = {
    "forms": forms.play,
    "live": live.play,
    "timing": timing.play,
    "kits": kits.play,
    "miniwob": miniwob.play,
}

# Load can reorder a page's events, so records must differ in every one of this many tries.
TRIES = 3


@dataclass
class Difference:
    oracle: str
    rules: list[str]
    report: str


@dataclass
class Verdict:
    source: str
    steps: list[Step] = field(default_factory=list)
    live_calls: list[int] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)
    reruns: int = 0
    # Why the oracles could not judge the episode to its end.
    failure: str = ""


def heading(source: str, episode: Episode, history: list[str]) -> str:
    commands = "".join(f"\n    {line}" for line in history)
    return (
        f"  again: --only {source} --seed {episode.seed} --commands 1\n  page: {episode.title}\n  commands:{commands}"
    )


def accounting_differences(source: str, episode: Episode) -> list[Difference]:
    differences = []
    for step in episode.steps:
        if broken := accounting.judge(step):
            seen = {"presses": step.presses, "edited": step.edited, "value": step.value, "question": step.question}
            lines = [f"accounting, {rule}: {how}" for rule, how in broken.items()]
            lines.append(heading(source, episode, episode.history[: step.history_length]))
            lines.append(f"  answer (exit {step.status}): {json.dumps(step.answer, ensure_ascii=False)}")
            lines.append(f"  the app's record: {json.dumps(seen, ensure_ascii=False)}")
            differences.append(Difference("accounting", list(broken), "\n".join(lines)))
    return differences


def transparency_difference(source: str, episode: Episode, records: transparency.Records) -> Difference:
    lines = [f"transparency: the records differ in each of {TRIES} tries", heading(source, episode, episode.history)]
    lines += ["  answers:", *(f"    {step.command}: {step.printed!r}" for step in episode.steps)]
    lines += ["  records:", *(f"    {line}" for line in records.difference().splitlines())]
    return Difference("transparency", ["records differ"], "\n".join(lines))


def judge(browsers: Browsers, site: Site, source: str, seed: int) -> Verdict:
    verdict = Verdict(source)
    for attempt in range(TRIES):
        episode = Episode(browsers, site, seed)
        records = None
        try:
            SOURCES[source](episode)
            if not isinstance(browsers, WebViewBrowsers):
                records = transparency.compare(browsers.plain, episode.page, episode.url, episode.ready)
        except (PageError, RefusalError) as error:
            verdict.failure = f"not judged: {error}\n{heading(source, episode, episode.history)}"
        # A wrong touch is wrong whatever the load, so it counts in any try. The commands count once.
        verdict.differences = verdict.differences or accounting_differences(source, episode)
        if attempt == 0:
            verdict.steps, verdict.live_calls = episode.steps, episode.live_calls
        verdict.reruns = attempt
        if not records or not records.difference():
            return verdict
    assert records
    verdict.differences.append(transparency_difference(source, episode, records))
    return verdict
