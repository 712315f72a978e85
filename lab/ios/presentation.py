"""The page's elements in idb's JSON and in WebDriverAgent's."""

import random
from typing import Any

Element = dict[str, Any]

# By kind: idb's type, subrole and traits, and XCUITest's type.
KINDS = {
    "application": ("Application", None, [], "Application"),
    "scroll": ("Group", None, [], "ScrollView"),
    "navigation": ("Group", None, [], "NavigationBar"),
    "tabs": ("Group", None, ["TabBar"], "TabBar"),
    "alert": ("Group", None, [], "Alert"),
    "keyboard": ("Group", None, [], "Keyboard"),
    "key": ("Button", None, ["KeyboardKey"], "Key"),
    "button": ("Button", None, ["Button"], "Button"),
    "tab": ("RadioButton", "AXTabButton", ["Button", "TabButton"], "Button"),
    "menu": ("PopUpButton", None, ["Button", "PopupButton"], "PopUpButton"),
    "switch": ("CheckBox", "AXSwitch", ["Button", "Toggle"], "Switch"),
    "slider": ("Slider", None, ["Adjustable"], "Slider"),
    "field": ("TextField", None, ["TextEntry"], "TextField"),
    "secure": ("TextField", "AXSecureTextField", ["TextEntry", "SecureTextField"], "SecureTextField"),
    "heading": ("Heading", None, ["Header"], "StaticText"),
    "text": ("StaticText", None, ["StaticText"], "StaticText"),
    "image": ("Image", None, ["Image"], "Image"),
    "progress": ("ProgressIndicator", None, [], "ActivityIndicator"),
}
ON_REQUEST = {"placeholder", "focused"}


def rect(element: Element) -> dict[str, float]:
    return dict(zip(["x", "y", "width", "height"], element["frame"], strict=True))


def frame_text(element: Element) -> str:
    return "{{{{{:g}, {:g}}}, {{{:g}, {:g}}}}}".format(*element["frame"])


def idb_element(element: Element, pid: int, keys: list[str]) -> Element:
    kind, subrole, traits, _ = KINDS[element["kind"]]
    value = element.get("value") or element.get("placeholder") or None
    shown = {
        "type": kind,
        "role": f"AX{kind}",
        "subrole": subrole,
        "AXLabel": "Tab Bar" if element["kind"] == "tabs" else element.get("label") or None,
        "AXValue": float(value) if value and element["kind"] == "slider" else value,
        "AXUniqueId": element.get("id"),
        "AXFrame": frame_text(element),
        "frame": rect(element),
        "title": None,
        "enabled": not element.get("disabled"),
        "pid": pid,
        "traits": [*traits, "Scrollable"]
        + ["Selected"] * bool(element.get("selected"))
        + ["IsEditing"] * bool(element.get("editing")),
        "placeholder": element.get("placeholder") or None,
        "focused": False,
    }
    names = [name for name in shown if (name in keys if keys else name not in ON_REQUEST)]
    return {name: shown[name] for name in random.sample(names, len(names))}


def idb_tree(element: Element, pid: int, keys: list[str]) -> list[Element]:
    """The tab bar comes with no children, and the navigation bar without its buttons. Only hit tests find them."""
    kind = element["kind"]
    children = [] if kind == "tabs" else element["children"]
    if kind == "navigation":
        children = [child for child in children if child["kind"] != "button"]
    if kind == "keyboard":
        children = [child | {"kind": "key"} for child in children]
    nested = [inner for child in children for inner in idb_tree(child, pid, keys)]
    return nested if kind in ("alert", "keyboard") else [idb_element(element, pid, keys) | {"children": nested}]


def flat(tree: list[Element]) -> list[Element]:
    return [one for element in tree for one in [element, *flat(element.pop("children"))]]


def runner_tree(element: Element, screen: tuple[int, int]) -> Element:
    kind = element["kind"]
    x, y, width, height = element["frame"]
    label = element.get("label") or None
    value = label if kind in ("text", "heading") else element.get("value") or element.get("placeholder") or None
    shown = {
        "type": KINDS[kind][3],
        "rawIdentifier": element.get("id"),
        "name": element.get("id") or label,
        "label": label,
        "value": "1" if element.get("selected") else value,
        "rect": {name: round(number) for name, number in rect(element).items()},
        "frame": frame_text(element),
        "traits": ", ".join(KINDS[kind][2] + ["Selected"] * bool(element.get("selected"))),
        "isEnabled": "0" if element.get("disabled") else "1",
        "isVisible": "1" if x < screen[0] and y < screen[1] and x + width > 0 and y + height > 0 else "0",
        "isFocused": "0",
    }
    if kind in ("field", "secure"):
        shown["placeholderValue"] = element.get("placeholder") or None
    children = [child | {"kind": "key"} if kind == "keyboard" else child for child in element["children"]]
    return shown | ({"children": [runner_tree(child, screen) for child in children]} if children else {})
