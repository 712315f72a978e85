"""Generated lists whose rows and questions change between the caller's look and its tap."""

from collections.abc import Iterator
from random import Random
from typing import Any

from oracles.episode import Episode
from oracles.steps import Intent

Row = dict[str, Any]

ROUNDS = 12
MOST_CALLS = 4
VERBS = ["Pay", "Accept", "Approve", "Settle", "Allow", "Refund"]
PEOPLE = [
    f"{first} {last}"
    for first in ("Ann", "Bo", "Cy", "Dev", "Eli", "Flo", "Gus", "Hal", "Ida", "Jo")
    for last in ("Ames", "Boyd", "Cruz", "Dunn", "Egan", "Fox", "Gill", "Holm")
]


class Words:
    """No name or amount comes twice, so words that were printed can only have been printed for one row."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.people: Iterator[str] = iter(random.sample(PEOPLE, len(PEOPLE)))
        self.amounts: Iterator[int] = iter(random.sample(range(100, 1000), 900))

    def person(self) -> str:
        return next(self.people)

    def demand(self) -> str:
        return f"asks for ${next(self.amounts)}"

    def row(self, verb: str) -> Row:
        name = self.person()
        return {"key": name, "words": [name, self.demand()], "verb": verb}

    def question(self) -> dict[str, Any]:
        terms = [f"Term {letter} applies" for letter in "ABCDEFGHIJ"[: self.random.choice([0, 0, 10])]]
        words = ["Are you sure?", *terms, f"{self.person()} {self.demand()}"]
        role = self.random.choice(["alertdialog", "dialog", None])
        return {"words": words, "yes": "Yes", "no": "No", "role": role, "place": "middle"}


def tap_until_it_lands(episode: Episode, label: str, subject: list[str], *words: str) -> int:
    """Repeats a command that is refused as stale, as its hint says. Gives the calls made, or more if none landed."""
    printed = ""
    for call in range(1, MOST_CALLS + 1):
        step = episode.run(Intent(label=label, subject=subject, printed_since=printed), *words)
        if step.status == 0:
            return call
        if step.answer["code"] != "stale_ref" or (printed and step.printed in printed):
            break
        printed += step.printed
    return MOST_CALLS + 1


def changed(words: Words, rows: list[Row], index: int, change: str) -> list[Row]:
    rows = [dict(row) for row in rows]
    row = rows[index]
    if change == "amount":
        row["words"] = [row["words"][0], words.demand()]
    elif change == "person":
        row["words"] = [words.person(), row["words"][1]]
    elif change == "replace":
        rows[index] = words.row(row["verb"])
    elif change == "rotate":
        rows.append(rows.pop(0))
    elif change == "neighbour":
        rows[index - 1] = words.row(rows[index - 1]["verb"])
    return rows


def tap_a_row(episode: Episode, words: Words, plan: dict[str, Any]) -> None:
    random = episode.random
    rows = episode.page.read("app.model.rows")
    index = random.randrange(len(rows))
    row = rows[index]
    ref = episode.look_for(f"document.querySelectorAll('[data-subject] button')[{index}]")
    label = row["verb"] if plan["ownVerbs"] else f"{row['words'][0]} >> {row['verb']}"
    change = random.choice(["", "", "", "neighbour", "amount", "person", "replace", "rotate"])
    if change:
        episode.happen("setRows", changed(words, rows, index, change))
    if plan["ticker"] and random.random() < 0.5:
        episode.page.wait_for(f"app.ticks > {episode.page.read('app.ticks')}")
    calls = tap_until_it_lands(episode, row["verb"], row["words"], "tap", random.choice([ref or label, label]))
    if plan["ticker"] and change in ("", "neighbour"):
        episode.live_calls.append(calls)


def answer_a_question(episode: Episode, words: Words) -> None:
    random = episode.random
    question = words.question()
    episode.happen("setQuestion", question)
    if not episode.run(Intent(label="Review"), "tap", "Review").question:
        return
    commands = [("tap", "Yes"), ("batch", "wait Yes", "tap Yes")]
    if random.random() < 0.4 and (ref := episode.look_for("document.querySelector('.buttons').lastChild")):
        commands = [("tap", ref)]
    change = random.choice(["", "reword", "replace"])
    if change == "reword":
        episode.happen("rewordQuestion", [*question["words"][:-1], f"{words.person()} {words.demand()}"])
    elif change == "replace":
        episode.happen("replaceQuestion", words.question())
    if tap_until_it_lands(episode, "Yes", question["words"], *random.choice(commands)) > MOST_CALLS:
        episode.happen("closeLayers")
        episode.look()


def play(episode: Episode) -> None:
    random = episode.random
    words = Words(random)
    own_verbs = random.random() < 0.5
    plan = {
        "rows": [words.row(verb if own_verbs else "Pay") for verb in VERBS[: random.randint(3, len(VERBS))]],
        "ownVerbs": own_verbs,
        "asCards": random.random() < 0.4,
        "drawing": random.choice(["keyed", "recycled", "anew"]),
        "ticker": random.choice([None, "age", "price"]),
        "period": random.choice([200, 400, 1000]),
    }
    episode.open_generated(plan, "live.js")
    for _ in range(ROUNDS):
        if random.random() < 0.3:
            answer_a_question(episode, words)
        else:
            tap_a_row(episode, words, plan)
