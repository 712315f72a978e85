"""The tasks, and how each page judges its own."""

from dataclasses import dataclass
from functools import cache

from census.apps import address
from pages import Site
from wob.episode import PAGES, task_address

# One or two from each family of MiniWoB++ that needs no picture and no mouse. The page states the goal.
MINIWOB = """click-button click-link click-checkboxes click-checkboxes-large click-option click-dialog-2 click-tab-2
    click-collapsible-2 click-scroll-list navigate-tree choose-list enter-text enter-password enter-date login-user
    multi-orderings copy-paste read-table simple-arithmetic guess-number use-autocomplete use-spinner use-slider
    choose-date book-flight email-inbox-forward social-media search-engine phone-book order-food"""

HELPERS = """const one = (css) => document.querySelector(css), all = (css) => [...document.querySelectorAll(css)];
    const typed = (text) => all("input, textarea").some((field) => field.value == text);
    const shows = (css, text) => all(css).some((element) => element.textContent.includes(text));
    const checked = () => all("input:is([type=checkbox], [type=radio])").map((box) => +box.checked).join("");
    const aria = (css) => all(css).map((box) => +(box.ariaChecked == "true")).join("");
    const last = window.notes?.at(-1) ?? "";"""


@dataclass(frozen=True)
class Task:
    name: str
    goal: str = "Do what the page says."
    condition: str = "window.score >= 0.9"

    def address(self, seed: int) -> str:
        if "/" in self.name:
            return address(site_of_kits(), *self.name.split("/"))
        return task_address(site_of_miniwob(), self.name, seed)

    @property
    def verdict(self) -> str:
        """A script that gives "solved" if the task is."""
        return f"(() => {{ {HELPERS} return ({self.condition}) ? 'sol' + 'ved' : 'no' }})()"


KITS = [
    Task(
        "ionic/form",
        "Set the name to South and the soil to Sand, turn Raised on, choose Shade, and save the bed.",
        """one("ion-input").value == "South" && one("ion-select").value == "Sand" && one("ion-toggle").checked
        && one("ion-radio-group").value == "shade" && last.startsWith("button")""",
    ),
    Task(
        "ionic/calendar",
        "Choose 20 May 2030, and confirm it.",
        """one("ion-datetime").value.startsWith("2030-05-20")""",
    ),
    Task(
        "framework7/form",
        "Set the dish to Curry, the course to Side, the servings to 7 and the fat to Butter. Check Pepper, and cook.",
        """typed("Curry") && typed("7") && all("select").map((list) => list.value) == "Side,Butter"
        && checked().startsWith("1110") && last.startsWith("button")""",
    ),
    Task(
        "mui/form",
        "Book a trip from Basel to Chur in first class, with a bicycle.",
        """typed("Basel") && typed("Chur") && typed("First") && checked().startsWith("1110") && last == 'book'""",
    ),
    Task(
        "mui/lists",
        "Delete Basel, turn Alerts on, open Luggage, and go to page 3.",
        """last == "delete" && checked() == "1" && shows("[aria-expanded=true]", "Luggage")
        && shows("[aria-current=page]", "3")""",
    ),
    Task(
        "vant/form",
        "Order 5 large tins for Aiko, gift wrapped, from Yame in Kyushu.",
        """typed("Aiko") && typed("5") && aria("[role=switch], .van-radio") == "101"
        && shows(".van-tree-select__item--active", "Yame") && last == 'order'""",
    ),
    Task(
        "paper/form",
        "Save a run with the title Dawn and the distance 12, as a race on a trail, shared with the club.",
        """typed("Dawn") && typed("12") && checked() == "1" && shows("[role=radio][aria-checked=true]", "Trail")
        && shows("[role=checkbox][aria-checked=true]", "race") && last == 'save'""",
    ),
    Task(
        "bootstrap/form",
        "Reserve with card 4711, the author Woolf and the South branch. Turn reminders on, and choose Collect.",
        """typed("4711") && typed("Woolf") && one("select").value == "South" && checked() == "010100"
        && last == 'button 2'""",
    ),
    Task(
        "quasar/form",
        "Set the title to Frost and the genre to Comedy, turn Spoilers on, choose Cinema, and post it.",
        """typed("Frost") && shows(".q-select", "Comedy") && aria(".q-toggle, .q-radio") == "101" && last == 'post'""",
    ),
    Task(
        "quasar/calendar",
        "Choose 20 May 2030.",
        """shows(".q-date__header", "May 20") && shows(".q-date__header", "2030")""",
    ),
]

TASKS = [*map(Task, MINIWOB.split()), *KITS]


def task_named(name: str) -> Task:
    """Any other task of MiniWoB++ can be named too."""
    return next((task for task in TASKS if task.name == name), Task(name))


@cache
def site_of_kits() -> Site:
    return Site()


@cache
def site_of_miniwob() -> Site:
    return Site(PAGES)
