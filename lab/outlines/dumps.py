"""A dump file as a screen. The truth is its raw attributes, and a change is an edited copy."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from outlines.screen import MOSTLY, Box, Change, Edit, Screen, Text, brief
from product import Product

TEXT_KEYS = ("text", "content-desc", "label", "name", "value", "AXLabel", "AXValue", "title")
FALSE = ("false", "0", False)


class NotADumpError(Exception):
    pass


@dataclass(eq=False)
class Node:
    # The parsed document's own dictionary, so that an edit here is an edit of the document.
    fields: dict[str, Any]
    box: Box
    parent: "Node | None"
    children: list["Node"] = field(default_factory=list)

    @property
    def kind(self) -> str:
        name = next((self.fields[key] for key in ("class", "type", "_type") if self.fields.get(key)), "")
        return re.sub(r"^(XCUIElementType|UIA|.*\.)", "", name)

    @property
    def is_android(self) -> bool:
        return "bounds" in self.fields

    @property
    def words(self) -> str:
        """What it draws. Flutter puts a text in a plain view's description, where Compose puts an icon's name."""
        if self.fields.get("password") == "true":
            return ""
        if self.is_android:
            # A switch's text is its hidden ON or OFF, and an image's or a web view's is a name.
            keys = [] if self.kind in ("Switch", "Image", "WebView") else ["text"]
            is_wide = self.box.right - self.box.left > 1.5 * (self.box.bottom - self.box.top)
            keys += ["content-desc"] if self.kind == "View" and is_wide else []
        elif self.kind in ("StaticText", "Heading"):
            keys = ["label", "AXLabel", "value", "AXValue"]
        else:
            keys = ["value", "AXValue"] if self.kind in ("TextField", "SearchField", "TextView") else []
        return next((str(self.fields[key]) for key in keys if str(self.fields.get(key) or "").strip()), "")

    def ancestors(self) -> Iterator["Node"]:
        if self.parent:
            yield self.parent
            yield from self.parent.ancestors()

    def descendants(self) -> Iterator["Node"]:
        for child in self.children:
            yield child
            yield from child.descendants()

    def is_visible(self) -> bool:
        if any(self.fields.get(key) in FALSE for key in ("visible", "isVisible", "displayed", "visible-to-user")):
            return False
        around = list(self.ancestors())
        scrollers = ("ScrollView", "Table", "CollectionView")
        clips = [node for node in around if node.is_android or node.kind in scrollers or not node.parent]
        thickness = min(self.box.right - self.box.left, self.box.bottom - self.box.top)
        return thickness >= 8 and all(self.box.share_in(node.box) >= MOSTLY for node in clips)

    def state_edits(self) -> list[tuple[str, str | bool]]:
        fields = self.fields
        if self.is_android:
            edits: list[tuple[str, str | bool]] = []
            if fields.get("checkable") == "true":
                edits.append(("checked", "false" if fields.get("checked") == "true" else "true"))
            family = [self, *self.descendants()]
            controls = [node for node in family if "true" in map(node.fields.get, ("clickable", "checkable"))]
            if controls == [self]:
                for key, new in [("enabled", "false")] + [("selected", "true")] * (not edits):
                    edits += [(key, new)] if all(node.fields.get(key, new) != new for node in family) else []
            return edits
        switches = [key for key in ("value", "AXValue") if self.kind == "Switch" and fields.get(key) in ("0", "1")]
        edits = [(key, "1" if fields[key] == "0" else "0") for key in switches]
        opposite: dict[object, str | bool] = {"true": "false", "1": "0", True: False}
        for key in ("enabled", "isEnabled") if self.kind in ("Button", "Switch") and not self.children else ():
            edits += [(key, opposite[fields[key]])] if fields.get(key) in opposite else []
        return edits


def box_of(fields: dict[str, Any]) -> Box | None:
    if isinstance(fields.get("bounds"), str):
        return Box(*map(float, re.findall(r"-?\d+", fields["bounds"])))
    for place in (fields, fields.get("rect"), fields.get("frame")):
        sizes = (place.get("origin", {}) | place.get("size", {}) | place) if isinstance(place, dict) else {}
        if all(key in sizes for key in ("x", "y", "width", "height")):
            return Box.sized(*(float(sizes[key]) for key in ("x", "y", "width", "height")))
    return None


def nodes_in(item: Any, parent: Node | None = None) -> Iterator[Node]:
    """Finds a tree in XML or JSON, whatever its envelope."""
    if isinstance(item, ElementTree.Element):
        fields, children = item.attrib, list(item)
    elif isinstance(item, dict):
        fields, children = item, item.get("children") or []
    else:
        fields, children = {}, item if isinstance(item, list) else []
    if fields.keys() & {"bounds", "type", "_type"} and (box := box_of(fields)):
        node = Node(fields, box, parent)
        if parent:
            parent.children.append(node)
        yield node
        parent = node
    elif isinstance(item, dict) and not children:
        children = list(item.values())
    for child in children:
        yield from nodes_in(child, parent)


def parse(path: Path) -> tuple[Any, list[Node]]:
    data = path.read_bytes()
    try:
        document = json.loads(data) if path.suffix == ".json" else ElementTree.fromstring(data)
    except (ValueError, ElementTree.ParseError) as error:
        raise NotADumpError(str(error)) from error
    if nodes := list(nodes_in(document)):
        return document, nodes
    raise NotADumpError("it has no elements")


class Dump(Screen):
    refs_last = False

    def __init__(self, product: Product, path: Path, scratch: Path) -> None:
        self.product = product
        self.original = self.earlier = self.current = path
        self.copy = scratch / f"changed{path.suffix}"
        self.document, self.nodes = parse(path)
        self.visible = {number: node for number, node in enumerate(self.nodes) if node.is_visible()}
        self.texts = list(self.drawn_texts())
        self.moves = list(self.possible_moves())
        self.states = [
            Change("state", f"{key}={value} on the {node.kind} at {node.box[:2]}", [Edit(number, key, value)])
            for number, node in self.visible.items()
            for key, value in node.state_edits()
        ]

    def drawn_texts(self) -> Iterator[Text]:
        """A container repeats its children's texts, and two nodes in one place stand for one drawing."""
        taken: list[Node] = []
        for number, node in self.visible.items():
            if not node.words or any(inner.words for inner in node.descendants()):
                continue
            if not any(other.words == node.words and node.box.share_in(other.box) > 0.5 for other in taken):
                taken.append(node)
                yield Text(node.words, number)

    def possible_moves(self) -> Iterator[Change]:
        """A plain text may move to a gap in its row, if two other rows have texts in both columns."""
        rows: dict[tuple[float, float], dict[tuple[float, float], int]] = {}
        for text in self.texts:
            node = self.nodes[text.node]
            if node.fields.get("clickable") != "true":
                rows.setdefault((node.box.top, node.box.bottom), {})[node.box.left, node.box.right] = text.node
        for (top, bottom), row in rows.items():
            for column, number in row.items() if len(row) > 1 else ():
                others = [other for other in rows.values() if other is not row and column in other]
                for (left, right), model in {gap: at for other in others for gap, at in other.items()}.items():
                    gap = Box(left, top, right, bottom)
                    is_free = not any(gap.share_in(self.nodes[text.node].box) for text in self.texts)
                    if is_free and sum((left, right) in other for other in others) >= 2:
                        description = f"{brief(self.nodes[number].words)} at {column[0], top} to x={left}"
                        yield Change("move", description, [Edit(number, "column", model)])

    def updates(self, edit: Edit) -> list[tuple[Node, dict[str, Any]]]:
        node = self.nodes[edit.node]
        if edit.what == "text":
            return [(node, {key: edit.value for key in TEXT_KEYS if node.fields.get(key) == node.words})]
        if edit.what != "column":
            return [(node, {edit.what: edit.value})]
        model = self.nodes[int(edit.value)].box
        gap = node.box._replace(left=model.left, right=model.right)
        blanks = [other for other in self.nodes if other.box == gap and not other.children]
        return [(node, placed(node, gap)), *((blank, placed(blank, node.box)) for blank in blanks)]

    def renamings(self, edits: list[Edit]) -> Iterator[tuple[Node, dict[str, Any]]]:
        """A container whose name is made of the texts inside it follows them, as it would on a device."""
        changed = {self.nodes[edit.node]: str(edit.value) for edit in edits if edit.what == "text"}
        for outer in {outer for node in changed for outer in node.ancestors()}:
            new = {node.words: words for node, words in changed.items() if outer in node.ancestors()}
            pattern = rf"(?<!\w)({'|'.join(map(re.escape, new))})(?!\w)"
            names = {
                key: re.split(pattern, name) for key in TEXT_KEYS if isinstance(name := outer.fields.get(key), str)
            }
            yield outer, {key: "".join(new.get(part, part) for part in parts) for key, parts in names.items()}

    @contextmanager
    def changed(self, edits: list[Edit]) -> Iterator[None]:
        updates = [*self.renamings(edits), *(update for edit in edits for update in self.updates(edit))]
        saved = [(node, dict(node.fields)) for node, _ in updates]
        for node, fields in updates:
            node.fields.update(fields)
        is_xml = isinstance(self.document, ElementTree.Element)
        self.copy.write_text(ElementTree.tostring(self.document, "unicode") if is_xml else json.dumps(self.document))
        for node, fields in saved:
            node.fields.update(fields)
        self.earlier, self.current = self.original, self.copy
        try:
            yield
        finally:
            self.earlier, self.current = self.copy, self.original

    def outline(self, *flags: str) -> str:
        return self.product("ui", "--from", self.current, *flags)

    def difference(self) -> str:
        return self.product("diff", self.earlier, self.current)


def placed(node: Node, box: Box) -> dict[str, Any]:
    """The node's own fields for a frame, with new values."""
    x, y, width, height = box.left, box.top, box.right - box.left, box.bottom - box.top
    flat = {"x": x, "y": y, "width": width, "height": height}
    nested = {"origin": {"x": x, "y": y}, "size": {"width": width, "height": height}}
    written = f"{{{{{x:g}, {y:g}}}, {{{width:g}, {height:g}}}}}"
    fields: dict[str, Any] = {key: f"{value:g}" for key, value in flat.items()}
    fields["bounds"] = "[{:g},{:g}][{:g},{:g}]".format(*box)
    for key in ("rect", "frame", "AXFrame"):
        old = node.fields.get(key, "")
        fields[key] = written if isinstance(old, str) else nested if "origin" in old else flat
    return {key: value for key, value in fields.items() if key in node.fields}
