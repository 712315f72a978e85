"""Commands for a page that someone else wrote, chosen at random from what the product prints."""

from oracles.episode import Entry, Episode, ref_of
from oracles.steps import Frame, Intent, contains

TEXTS = ["Ada Park", "north 12", "7", "42", "Zoë", "4821"]


def middle(entry: Entry) -> list[float]:
    frame = entry["frame"]
    return [frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2]


def is_inside(inner: Frame, outer: Frame) -> bool:
    corners = [inner["x"], inner["y"]], [inner["x"] + inner["width"], inner["y"] + inner["height"]]
    return inner != outer and all(contains(outer, corner) for corner in corners)


def aim(episode: Episode, entry: Entry, entries: list[Entry]) -> tuple[Intent, bool]:
    """The intent to act on an entry, and whether a touch on it would open a picker outside the page."""
    # A wheel is made of its options, so a touch on it cannot avoid them.
    others = [other for other in entries if "disabled" not in other["states"] and other["role"] != "Option"]
    inner = [other["frame"] for other in others if is_inside(other["frame"], entry["frame"])]
    intent = Intent(label=entry["label"], frame=entry["frame"], inner_frames=inner)
    return intent, episode.page.recorder("mark", *middle(entry))


def act_at_random(episode: Episode) -> bool:
    """False if the screen has nothing to act on."""
    random = episode.random
    entries = episode.look()
    # A password would be masked in every later answer of this browser, and so make episodes depend on each other.
    choices = [entry for entry in entries if "password" not in entry["states"]]
    if not choices:
        return False
    [entry] = random.choices(choices, [3 if entry["role"] in ("TextField", "Select") else 1 for entry in choices])
    intent, opens_outside = aim(episode, entry, entries)
    is_unique = sum(other["label"].casefold() == entry["label"].casefold() for other in entries) == 1
    target = f"text={entry['label']}" if entry["label"] and is_unique and random.random() < 0.4 else ref_of(entry)
    if entry.get("options"):
        intent.value = random.choice(entry["options"])
        episode.run(intent, "select", target, "--", intent.value)
    elif opens_outside or (entry["role"] == "TextField" and "readonly" not in entry["states"]):
        intent.value = (
            f"2030-0{random.randint(1, 9)}-1{random.randint(3, 9)}" if opens_outside else random.choice(TEXTS)
        )
        episode.run(intent, "fill", target, intent.value)
    else:
        episode.run(intent, "tap", target)
    return True


def wander(episode: Episode, commands: int) -> None:
    for _ in range(commands):
        if not act_at_random(episode):
            return


def set_widget(episode: Episode, verb: str, role: str, label: str, value: object, reading: str) -> None:
    """Sets the first widget with this role whose label has these words, if the screen shows one."""
    entries = episode.look()
    for entry in entries:
        if entry["role"] == role and label in entry["label"]:
            intent, _ = aim(episode, entry, entries)
            intent.value, intent.reading = value, reading
            episode.run(intent, verb, ref_of(entry), "--", value)
            return
