"""Generated forms: pickers, masked fields, and questions that follow a choice."""

import json
from datetime import date, timedelta
from random import Random
from typing import Any

from oracles.episode import Episode
from oracles.steps import Intent

Widget = dict[str, Any]

COMMANDS = 24
ANSWERS = "[...document.querySelectorAll('button[data-part=answer]')].map((button) => button.textContent)"

# Some options begin like others, and some are the words of a button.
LISTS = {
    "Plan": ["Free", "Pro", "Pro Plus", "Team"],
    "Delivery": ["Standard", "Express", "Express (Saturday)", "Collect"],
    "Status": ["Open", "Done", "Blocked", "Cancelled"],
    "Licence": ["None", "MIT", "MIT-0", "Apache 2.0"],
    "Fallback licence": ["None", "MIT", "GPL"],
    "Floor": [f"Floor {number}" for number in range(1, 13)],
}
MASKS = {
    "plain": "Nickname",
    "short": "Reference",
    "capitals": "Voucher",
    "letters": "Surname",
    "till": "Amount",
    "thousands": "Budget",
    "whole": "Price",
    "phone": "Phone",
    "card": "Member number",
    "dayFirst": "Born",
    "monthFirst": "Hired",
}
HINTS = {"till": "0.00", "dayFirst": "DD/MM/YYYY", "monthFirst": "MM/DD/YYYY"}
NAMES = {
    "calendar": ["Departure", "Arrival"],
    "inlineCalendar": ["Visit"],
    "date": ["Due"],
    "stepper": ["Guests", "Apples", "Rooms"],
    "range": ["Volume", "Brightness"],
    "slider": ["Tip", "Warmth"],
    "editor": ["Notes"],
}
KINDS = ["select", "listbox", "radios", "radios", "stepper", *["masked"] * 6, *NAMES]
WARNINGS = ["This deletes {} projects.", "A fee of ${} applies.", "Remove {} members?", "You will lose {} credits"]
CORNERS = [
    ("Back", "up", True),
    ("Back", "back", True),
    ("Reject invoice", "send-back", False),
    ("Pay back", "repay", False),
    ("Back up now", "backup", False),
    ("Delete draft", "back-button", False),
]


def new_question(random: Random) -> dict[str, Any]:
    return {
        "words": [random.choice(WARNINGS).format(random.randint(2, 400))],
        "yes": random.choice(["OK", "Confirm", "Done", "Yes", "Apply"]),
        "no": random.choice(["Cancel", "No", "Keep it"]),
        "role": random.choice(["alertdialog", "dialog", None]),
        "place": random.choice(["middle", "bottom"]),
        "delay": random.choice([0, 0, 120]),
    }


def some_day(random: Random) -> date:
    return date(2030, 1, 1) + timedelta(random.randrange(100))


def new_widget(random: Random, kind: str) -> Widget:
    widget: Widget = {"kind": kind, "value": "", "layout": random.choice(["line", "stack"])}
    widget["naming"] = random.choice(["label", "aria", "place"])
    if kind == "masked":
        mask = random.choice(list(MASKS))
        return widget | {"mask": mask, "name": MASKS[mask], "hint": HINTS.get(mask)}
    widget["name"] = random.choice(NAMES.get(kind) or list(LISTS))
    if kind in ("select", "listbox", "radios", "calendar", "inlineCalendar", "stepper") and random.random() < 0.3:
        widget["question"] = new_question(random)
    if kind in ("listbox", "radios", "calendar"):
        widget |= {"ok": random.choice([None, None, "OK", "Apply"]), "role": random.choice(["dialog", None])}
        widget["staysOpen"] = kind == "radios" and not widget["ok"] and random.random() < 0.4
    if widget["name"] in LISTS:
        widget |= {"options": LISTS[widget["name"]], "value": random.choice(LISTS[widget["name"]])}
    elif kind in ("calendar", "inlineCalendar"):
        widget |= {"spellsDays": random.random() < 0.5, "showsOtherMonths": random.random() < 0.5}
        widget["value"] = some_day(random).isoformat()
    elif kind == "stepper":
        widget |= {"value": 2, "step": random.choice([1, 1, 2]), "most": 6, "hasField": random.random() < 0.5}
        widget["neighbour"] = random.choice([None, "More options", "Add to list", "Remove"])
    elif kind in ("range", "slider"):
        most, step = random.choice([(10, 1), (100, 5), (100, 1)])
        widget |= {"most": most, "step": step, "value": random.randrange(0, most, step)}
    return widget


def new_plan(random: Random) -> dict[str, Any]:
    widgets = [new_widget(random, kind) for kind in random.sample(KINDS, 6)]
    text, identifier, leads_back = random.choice(CORNERS)
    question = new_question(random) if leads_back and random.random() < 0.5 else None
    return {
        "widgets": list({widget["name"]: widget for widget in widgets}.values()),
        "direction": random.choice(["ltr", "ltr", "ltr", "rtl"]),
        "corner": {"text": text, "id": identifier, "leadsBack": leads_back, "question": question},
        "submit": random.choice(["Confirm", "Done", "OK", "Save"]),
    }


def masked_text(random: Random, mask: str) -> tuple[str, object]:
    """A text to ask for, and what a person means by it, in the form that the model keeps."""
    if mask in ("till", "thousands", "whole"):
        whole, cents = random.choice([5, 50, 120, 1250, 30000]), random.choice([5, 50, 99])
        exact = 100 * whole + cents
        spellings = [(f"{whole}", 100 * whole), (f"{whole}.00", 100 * whole), (f"-{whole}", -100 * whole)]
        spellings += [(f"{whole}.{cents:02}", exact), (f"{whole:,}.{cents:02}", exact), (f"{whole},{cents:02}", exact)]
        return random.choice([*spellings, (f"{whole}.5", 100 * whole + 50)])
    if mask in ("phone", "card"):
        digits = "".join(random.choices("123456789", k=(10 if mask == "phone" else 16) + random.choice([0, 0, 0, 1])))
        return random.choice([digits, f"{digits[:3]} {digits[3:6]} {digits[6:]}"]), digits
    if mask in ("dayFirst", "monthFirst"):
        day = some_day(random)
        spelling = random.choice(["%Y-%m-%d", "%d/%m/%Y" if mask == "dayFirst" else "%m/%d/%Y"])
        return day.strftime(spelling), day.isoformat()
    text = random.choice(["Bo", "Ada Park", "O'Neil", "Zoë", "spring 25", "Anne-Marie Holm", "a.b"])
    return text, text.lower() if mask == "capitals" else text


def new_request(random: Random, widget: Widget) -> tuple[str, str, object]:
    """The verb, the text to ask for, and the value that it means. Some cannot be had."""
    kind = widget["kind"]
    if "options" in widget:
        option = random.choice(widget["options"]) if random.random() < 0.93 else widget["options"][1][:-1]
        return "select", option, option
    if kind == "masked":
        return "fill", *masked_text(random, widget["mask"])
    if kind == "editor":
        text = random.choice(["- one\n- two", "one\ntwo", "- one\ntwo", "Ring twice"])
        return "fill", text, text
    if "most" in widget:
        number = random.randrange(0, widget["most"] + 1, widget["step"]) + (random.random() < 0.1)
        return "fill", str(number), number
    day = some_day(random).isoformat()
    return "fill", day, day


def target_of(episode: Episode, widget: Widget) -> str:
    main = f"""document.querySelector('[data-widget="{widget["name"]}"] [data-part=main]:not(label)')"""
    if widget["kind"] == "inlineCalendar":
        return str(episode.page.read(f"{main}.textContent"))
    return (episode.random.random() < 0.3 and episode.look_for(main)) or str(widget["name"])


def play(episode: Episode) -> None:
    random = episode.random
    plan = new_plan(random)
    episode.open_generated(plan, "form.js", "pickers.js", "masks.js")
    while len(episode.steps) < COMMANDS:
        if random.random() < 0.06:
            step = episode.run(Intent(), "button", "back")
        else:
            widget = random.choice(plan["widgets"])
            verb, text, value = new_request(random, widget)
            intent = Intent(widget=widget["name"], value=value, reading=f"app.model[{json.dumps(widget['name'])}]")
            step = episode.run(intent, verb, target_of(episode, widget), "--", text)
        if step.question:
            label = random.choice(episode.page.read(ANSWERS))
            if episode.run(Intent(label=label), "tap", label).question:
                return
        if episode.page.read("app.layers.size"):
            episode.happen("closeLayers")
            episode.look()
