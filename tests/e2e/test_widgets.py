"""Pages built from other people's widgets, and agreement with Chromium's own accessibility tree."""

import re

import pytest

from harness import THOROUGH, ref

ROLES = {
    "button": {"Button"},
    "link": {"Link"},
    "checkbox": {"Checkbox"},
    "switch": {"Switch"},
    "radio": {"Radio"},
    "textbox": {"TextField"},
    "searchbox": {"TextField"},
    "slider": {"Slider"},
    "combobox": {"Select"},
    "tab": {"Tab"},
}


@pytest.mark.parametrize("theme", ["ios", "md"] if THOROUGH else ["ios"])
def test_framework7(phone, theme):
    home = phone("open", phone.site.url(f"/lab/widgets/framework7.html?theme={theme}"))
    assert "cart" not in home
    assert "Close the menu" not in home
    assert phone("tap", "id=oven") == next(f"~ {line[:-3]}on" for line in home.splitlines() if "Oven" in line)
    phone("assert", "Oven", "--state", "on")
    phone("select", "Fruit", "Plum")
    order = phone("tap", "Order")
    assert '"Your order"' in order
    assert "Dish" not in order
    phone("fill", "Name", "Bo")
    assert phone.page("[oven.checked, fruit.value, who.value]") == [True, "Plum", "Bo"]
    assert ref(phone("tap", "back"), "Oven") == ref(home, "Oven")
    phone("tap", "Throw away")
    phone.refusal("covered", "tap", ref(home, "Oven"))
    assert "Thrown away" in phone("tap", "OK")
    phone.page("dishes.onclick = (event) => window.dish = [...(window.dish ?? []), event.target.textContent]")
    wanted = [f"Dish {n}" for n in (5, 6, 7, 60, 52, 51, 150, 1)]
    for dish in wanted:
        phone("tap", dish)
    assert phone.page("dish") == wanted


@pytest.mark.parametrize("mode", ["ios", "md"] if THOROUGH else ["md"])
def test_ionic(phone, mode):
    assert '"Water daily" off' in phone("open", phone.site.url(f"/lab/widgets/ionic.html?ionic:mode={mode}"))
    assert '"Water daily" on' in phone("tap", "Water daily")
    phone("fill", "Plot name", "North")
    assert "Loam" in phone("select", "Soil", "Loam")
    phone.refusal("disabled", "tap", "Harvest")
    assert "Water daily" not in phone("tap", "Show the plan")
    phone("tap", "Done")
    phone("scroll", "down", "300")
    assert phone.page("document.querySelector('ion-content').getScrollElement().then((box) => box.scrollTop)") == 300
    phone("tap", "Plant 30")
    assert phone.page("[water.checked, plot.value, soil.value, document.title]") == [True, "North", "loam", "Chose 30"]


def words(text):
    """Chromium's names have the ligatures of the pages' icons, and the capitals that a style adds. Ours must not."""
    return "".join(character for character in re.sub("cart |chevron_right ", "", text).lower() if character.isalnum())


def disagreements(phone):
    """For each control of Chromium's tree whose middle a finger can reach: None if we agree, else how we differ."""
    entries = [entry for entry in phone.data("ui", "--budget", "0")["entries"] if "at" in entry["aliases"]]
    for node in phone.devtools("Accessibility.getFullAXTree")["nodes"]:
        role, name = node.get("role", {}).get("value"), node.get("name", {}).get("value", "")
        if role not in ROLES or node["ignored"]:
            continue
        quads = phone.devtools("DOM.getContentQuads", backendNodeId=node["backendDOMNodeId"])["quads"]
        x, y = (sum(quads[0][::2]) / 4, sum(quads[0][1::2]) / 4) if quads else (-1, -1)
        if not (0 <= x < 402 and 0 <= y < 780):
            continue
        here = [
            e
            for e in entries
            if 0 <= x - e["frame"]["x"] <= e["frame"]["width"] and 0 <= y - e["frame"]["y"] <= e["frame"]["height"]
        ]
        ours = [(e["role"], " ".join([e["label"], *e.get("texts", [])]).strip() or e.get("hint", "")) for e in here]
        agrees = any(
            our_role in ROLES[role] and words(our_name) == words(name) and "chevron" not in our_name
            for our_role, our_name in ours
        )
        yield None if agrees else (role, name, ours)


def test_roles_and_names_agree_with_chromiums_accessibility_tree(phone):
    verdicts = []
    phone.sample()
    verdicts += disagreements(phone)
    phone("tap", "Settings")
    verdicts += disagreements(phone)
    phone.page("settings.hidden = true; tabs.hidden = true")
    phone.page("profile.classList.add('open')")
    verdicts += disagreements(phone)
    for page in [
        "framework7.html?theme=ios",
        "framework7.html?theme=md",
        "ionic.html?ionic:mode=ios",
        "ionic.html?ionic:mode=md",
    ]:
        phone("open", phone.site.url(f"/lab/widgets/{page}"))
        verdicts += disagreements(phone)
    differing = [verdict for verdict in verdicts if verdict]
    print(f"{len(verdicts) - len(differing)} of {len(verdicts)} agree; the others:", *differing, sep="\n")
    assert len(verdicts) > 80
    assert len(differing) <= 0.05 * len(verdicts)
