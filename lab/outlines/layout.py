"""What a page draws, by the browser's own layout snapshot. Frames are left out."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

from oracles.browsers import Page
from outlines.screen import MOSTLY, Box, Change, Edit, Text, brief

STYLES = ["visibility", "opacity", "position", "overflow-x", "overflow-y", "clip", "clip-path", "display"]
STYLES += ["color", "background-color", "background-image", "font-family", "content-visibility"]
TEXT_NODE = 3
TYPED = ("text", "search", "email", "url", "tel", "number")


def alpha(colour: str) -> float:
    found = re.search(r"(?:^rgba\(.*,|/) ([\d.]+)\)", colour)
    return float(found[1]) if found else 1


@dataclass(eq=False)
class Node:
    id: int
    name: str
    parent: "Node | None"
    attributes: dict[str, str]
    # A text node's characters, or a field's value.
    value: str = ""
    is_text: bool = False
    is_checked: bool = False
    children: list["Node"] = field(default_factory=list)
    style: dict[str, str] = field(default_factory=dict)
    box: Box | None = None
    paint_order: int = 0
    drawn: str = ""
    line_boxes: list[Box] = field(default_factory=list)

    @cached_property
    def ancestors(self) -> list["Node"]:
        return [self.parent, *self.parent.ancestors] if self.parent else []

    @cached_property
    def opacity(self) -> float:
        """A text node reports its parent's style."""
        own = 1 if self.is_text else float(self.style.get("opacity", 1))
        return own * (self.parent.opacity if self.parent else 1)

    @cached_property
    def is_folded_away(self) -> bool:
        """The snapshot lays out the content of a closed <details>, although it is not painted."""
        if not self.parent:
            return False
        is_closed = self.parent.name == "DETAILS" and "open" not in self.parent.attributes and self.name != "SUMMARY"
        return is_closed or self.parent.style.get("content-visibility") == "hidden" or self.parent.is_folded_away

    def clipped(self, box: Box) -> Box:
        position = "static" if self.is_text else self.style.get("position")
        for node in [self, *self.ancestors]:
            if not node.box or not node.style or node.is_text or node.name in ("HTML", "BODY"):
                continue
            if node.style["clip"] != "auto" or re.match(r"inset\((50|100)%", node.style["clip-path"]):
                return Box(0, 0, 0, 0)
            escapes = position == "fixed" or (position == "absolute" and node.style["position"] == "static")
            if node is self or escapes:
                continue
            position = node.style["position"]
            if node.style["display"] != "inline" and {node.style["overflow-x"], node.style["overflow-y"]} != {
                "visible"
            }:
                box = box.within(node.box)
        return box

    def is_shown(self) -> bool:
        return self.style.get("visibility") == "visible" and self.opacity > 0.1 and not self.is_folded_away

    def is_empty(self) -> bool:
        return all(child.is_text and not child.value.strip() for child in self.children)

    def state_edits(self) -> list[tuple[str, str | bool]]:
        """Only changes that a page could make without restyling anything by hand."""
        edits: list[tuple[str, str | bool]] = []
        attributes = self.attributes
        if self.name == "INPUT" and attributes.get("type") == "checkbox":
            edits.append(("checked", not self.is_checked))
        elif attributes.get("aria-checked") in ("true", "false") and self.name != "INPUT":
            edits.append(("aria-checked", "false" if attributes["aria-checked"] == "true" else "true"))
        if attributes.get("aria-selected") == "false":
            edits.append(("aria-selected", "true"))
        around = [node.attributes for node in (self, *self.ancestors)]
        is_disabled = any("disabled" in found or found.get("aria-disabled") == "true" for found in around)
        if self.name in ("BUTTON", "INPUT", "SELECT", "TEXTAREA") and not is_disabled:
            edits.append(("disabled", True))
        return edits


def read_nodes(snapshot: Any) -> list[Node]:
    strings = [*snapshot["strings"], ""]  # An index of -1 means none.
    document = snapshot["documents"][0]
    tree, layout, boxes = document["nodes"], document["layout"], document["textBoxes"]
    nodes: list[Node] = []
    for at, number in enumerate(tree["backendNodeId"]):
        parent = nodes[tree["parentIndex"][at]] if at else None
        pairs = [strings[index] for index in tree["attributes"][at]]
        node = Node(number, strings[tree["nodeName"][at]], parent, dict(zip(pairs[::2], pairs[1::2], strict=True)))
        node.value, node.is_text = strings[tree["nodeValue"][at]], tree["nodeType"][at] == TEXT_NODE
        nodes.append(node)
        if parent:
            parent.children.append(node)
    for values in (tree["inputValue"], tree["textValue"]):
        for at, index in zip(values["index"], values["value"], strict=True):
            nodes[at].value = strings[index]
    for at in tree["inputChecked"]["index"]:
        nodes[at].is_checked = True
    for place, at in enumerate(layout["nodeIndex"]):
        node = nodes[at]
        node.drawn += strings[layout["text"][place]]
        if not node.box:
            node.box, node.paint_order = Box.sized(*layout["bounds"][place]), layout["paintOrders"][place]
            node.style = dict(zip(STYLES, (strings[index] for index in layout["styles"][place]), strict=False))
    for place, bounds in zip(boxes["layoutIndex"], boxes["bounds"], strict=True):
        nodes[layout["nodeIndex"][place]].line_boxes.append(Box.sized(*bounds))
    return nodes


class Layout:
    def __init__(self, page: Page) -> None:
        ask = page.browser.ask
        view = ask("Page.getLayoutMetrics", page.session)["cssVisualViewport"]
        self.viewport = Box.sized(view["pageX"], view["pageY"], view["clientWidth"], view["clientHeight"])
        snapshot = ask("DOMSnapshot.captureSnapshot", page.session, computedStyles=STYLES, includePaintOrder=True)
        self.nodes = read_nodes(snapshot)
        self.covers = [
            (node, node.clipped(node.box))
            for node in self.nodes
            if node.box and node.box.share_in(self.viewport) and not node.is_text and node.is_shown()
            if alpha(node.style["background-color"]) * node.opacity > 0.05
            or node.style["background-image"] != "none"
            or node.name in ("IMG", "CANVAS", "IFRAME", "VIDEO")
        ]

    def shows(self, node: Node, box: Box | None) -> bool:
        """Whatever is painted over a thing hides it, even a backdrop that only dims it."""
        if not box or min(box.right - box.left, box.bottom - box.top) < 3 or not node.is_shown():
            return False
        if box.share_in(self.viewport) < MOSTLY or box.share_in(node.clipped(box).within(self.viewport)) < MOSTLY:
            return False
        return not any(
            cover.paint_order > node.paint_order
            and box.share_in(area) > 1 - MOSTLY
            and cover not in node.ancestors
            and node not in cover.ancestors
            for cover, area in self.covers
        )

    def texts(self) -> Iterator[Text]:
        runs = [node for node in self.nodes if node.line_boxes and node.drawn.strip() and node.name != "::marker"]
        fragments: set[Node] = set()
        for a, b in pairwise(runs):
            end, start = a.line_boxes[-1], b.line_boxes[0]
            touch = abs(start.left - end.right) < 1 and start.top < end.bottom and end.top < start.bottom
            if touch and (a.drawn[-1] + b.drawn[0]).isalnum():
                fragments |= {a, b}
        for node in runs:
            # An icon font draws a word as a picture.
            is_icon = re.search(
                r"icon|material symbols|awesome", node.style["font-family"].split(",")[0], re.IGNORECASE
            )
            is_inked = alpha(node.style["color"]) > 0.1 and not is_icon
            boxes = [box for box in node.line_boxes if box.area]
            if is_inked and boxes and all(self.shows(node, box) for box in boxes):
                yield Text(node.drawn, node.id, node in fragments, is_editable=node.is_text)
        for node in self.nodes:
            kind = node.attributes.get("type", "text") if node.name in ("INPUT", "TEXTAREA") else ""
            if kind in TYPED and node.value.strip() and self.shows(node, node.box) and alpha(node.style["color"]) > 0.1:
                yield Text(node.value, node.id, is_editable=kind != "number")

    def states(self) -> Iterator[Change]:
        for node in self.nodes:
            if (edits := node.state_edits()) and node.box and self.shows(node, node.box):
                for key, value in edits:
                    place = round(node.box.left - self.viewport.left), round(node.box.top - self.viewport.top)
                    yield Change("state", f"{key}={value} on the {node.name} at {place}", [Edit(node.id, key, value)])

    def moves(self) -> Iterator[Change]:
        """A generated grid has no roles, so it marks its cells with `data-cell`."""
        rows: dict[Node | None, list[Node]] = defaultdict(list)
        for node in self.nodes:
            is_cell = node.name == "TD" or node.attributes.get("role") in ("cell", "gridcell")
            if (is_cell or "data-cell" in node.attributes) and self.shows(node, node.box):
                rows[node.parent].append(node)
        texts = {text.node for text in self.texts()}
        drawn = [node for node in self.nodes if node.id in texts]
        for cells in rows.values():
            for cell in cells:
                words = " ".join(node.drawn for node in drawn if cell in node.ancestors)
                for column, gap in enumerate(cells, 1):
                    if words and gap.is_empty() and gap.box and cell.box and gap.box.top == cell.box.top:
                        description = f"{brief(words)} at y={cell.box.top - self.viewport.top:.0f} to cell {column}"
                        yield Change("move", description, [Edit(cell.id, "column", gap.id)])
