"""Seeded screens, each with a table that has empty cells, repeated values, captions and a few controls."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any
from xml.etree import ElementTree

from outlines.screen import Box

HEADERS = [["Mon", "Tue", "Wed", "Thu"], ["Paid in", "Paid out", "Fee", "Due"], ["Basic", "Plus", "Team", "Max"]]
NAMES = ["Ana", "Ben", "Chloe", "Dev", "Elif", "Femi", "Gus", "Hana"]
VALUES = [["Early", "Late", "Night"], ["12.50", "40.00", "7.25", "120.00"], ["1", "2", "3"], ["✓"]]


@dataclass
class Plan:
    # The header comes first.
    rows: list[list[str]]
    captions: list[tuple[str, str]]
    is_on: bool


def plan(random: Random) -> Plan:
    header = random.choice(HEADERS)[: random.randint(2, 4)]
    values = random.choice(VALUES)
    rows = [[name, *random.choices(values, k=len(header))] for name in random.sample(NAMES, random.randint(4, 6))]
    for row in rows[1:]:
        for column in random.sample(range(1, len(row)), random.randint(row is rows[1], len(header) - 1)):
            row[column] = ""
    captions = [(caption, str(random.choice([2, 2, 84, 120]))) for caption in ("Total", "Open", "Waiting")]
    return Plan([["Name", *header], *rows], captions, random.random() < 0.5)


def page(random: Random, number: int) -> str:
    """In turn a <table>, a table by roles, a CSS grid and rows of plain boxes."""
    screen = plan(random)
    table, row, head, cell = [
        ("table", "tr", "th", "td"),
        ("div role=table", "div role=row class=row", "div role=columnheader", "div role=cell"),
        ("div class=grid", "", "b", "div data-cell"),
        ("div", "div class=row", "b", "div data-cell"),
    ][number % 4]

    def tag(opening: str, *content: str) -> str:
        return f"<{opening}>{''.join(content)}</{opening.split()[0]}>" if opening else "".join(content)

    rows = [tag(row, *(tag(cell if at else head, words) for words in cells)) for at, cells in enumerate(screen.rows)]
    captions = [tag("div class=pair", tag("span", caption), tag("span", value)) for caption, value in screen.captions]
    return f"""<title>Rota</title><style>
        body {{ margin: 16px; font: 16px/36px sans-serif }}
        table {{ width: 100%; table-layout: fixed; text-align: left }}
        .row {{ display: flex }} .row > * {{ flex: 1 }}
        .grid {{ display: grid; grid-template-columns: repeat({len(screen.rows[0])}, 1fr) }}
        .pair {{ display: flex; justify-content: space-between }}
        </style><h1>Rota</h1>{tag(table, *rows)}<h2>Summary</h2>{"".join(captions)}
        <label><input type="checkbox" {"checked" * screen.is_on}> Remind me</label> <button>Save</button>"""


@dataclass
class Element:
    kind: str
    box: Box
    words: str = ""
    children: tuple["Element", ...] = ()


def elements(screen: Plan, has_rows: bool, has_blanks: bool) -> Iterator[Element]:
    yield Element("text", Box(16, 60, 200, 90), "Rota")
    width = 370 // len(screen.rows[0])
    for at, row in enumerate(screen.rows):
        top = 140 + 44 * at
        boxes = [Box.sized(16 + width * column, top + 10, width - 6, 24) for column in range(len(row))]
        cells = [Element("text", box, words) for box, words in zip(boxes, row, strict=True) if words or has_blanks]
        yield from [Element("group", Box.sized(0, top, 402, 44), children=tuple(cells))] if has_rows else cells
    for at, (caption, value) in enumerate(screen.captions):
        yield Element("text", Box.sized(16, 500 + 36 * at, 120, 24), caption)
        yield Element("text", Box.sized(340, 500 + 36 * at, 46, 24), value)
    yield Element("text", Box(16, 634, 200, 658), "Remind me")
    yield Element("switch", Box(335, 630, 386, 661))
    yield Element("button", Box(16, 690, 386, 734), "Save")


ANDROID = {"text": "TextView", "switch": "Switch", "button": "Button", "group": "LinearLayout", "root": "FrameLayout"}
IOS = {"text": "StaticText", "switch": "Switch", "button": "Button", "group": "Other", "root": "Application"}


def android_xml(element: Element, is_on: bool) -> ElementTree.Element:
    is_switch = element.kind == "switch"
    flags = {"checkable": is_switch, "checked": is_switch and is_on, "enabled": True, "selected": False}
    flags["clickable"] = element.kind in ("switch", "button")
    fields = {"class": f"android.widget.{ANDROID[element.kind]}", "package": "com.example.rota", "text": element.words}
    fields["bounds"] = "[{},{}][{},{}]".format(*(round(edge * 2.5) for edge in element.box))
    node = ElementTree.Element("node", fields | {key: str(value).lower() for key, value in flags.items()})
    node.extend(android_xml(child, is_on) for child in element.children)
    return node


def frame(box: Box) -> dict[str, float]:
    return {"x": box.left, "y": box.top, "width": box.right - box.left, "height": box.bottom - box.top}


def ios_xml(element: Element, is_on: bool) -> ElementTree.Element:
    kind = f"XCUIElementType{IOS[element.kind]}"
    fields = {"type": kind, "label": element.words, "enabled": "true", "visible": "true"}
    fields |= {"value": str(int(is_on))} if element.kind == "switch" else {}
    node = ElementTree.Element(kind, fields | {key: str(size) for key, size in frame(element.box).items()})
    node.extend(ios_xml(child, is_on) for child in element.children)
    return node


def ios_json(element: Element, is_on: bool) -> dict[str, Any]:
    value = str(int(is_on)) if element.kind == "switch" else None
    fields = {"type": IOS[element.kind], "AXLabel": element.words, "AXValue": value, "enabled": True}
    return fields | {"frame": frame(element.box), "children": [ios_json(child, is_on) for child in element.children]}


def dump(random: Random, number: int) -> tuple[str, str]:
    """A file's suffix and text: in turn uiautomator's XML, WebDriverAgent's XML and AXe's JSON."""
    screen = plan(random)
    children = tuple(elements(screen, has_rows=random.random() < 0.6, has_blanks=random.random() < 0.5))
    root = Element("root", Box(0, 0, 402, 874), children=children)
    if number % 3 == 2:
        return ".json", json.dumps([ios_json(root, screen.is_on)])
    envelope = ElementTree.Element("AppiumAUT" if number % 3 else "hierarchy")
    envelope.append((ios_xml if number % 3 else android_xml)(root, screen.is_on))
    return ".xml", ElementTree.tostring(envelope, "unicode")
