"""One script for each task, which every tool follows. It begins with the first screen read."""

import re
from collections.abc import Callable
from datetime import date, datetime

from tasks.page import Line, Page

Script = Callable[[Page], None]
SCRIPTS: dict[str, Script] = {}
LISTS = ("select", "combobox", "listbox", "option")
TOGGLES = ("switch", "checkbox")


def does(*tasks: str) -> Callable[[Script], Script]:
    def register(script: Script) -> Script:
        SCRIPTS.update(dict.fromkeys(tasks, script))
        return script

    return register


def answer(page: Page, *texts: object, button: str = "Submit") -> None:
    for line, text in zip(page.fields()[-len(texts) :], texts, strict=True):
        page.fill(line, str(text))
    page.press(button)


def asked_date(page: Page) -> date:
    return datetime.strptime(page.asked(r"(\d\d/\d\d/\d{4})")[0], "%m/%d/%Y").date()


def shown_control(page: Page, name: str) -> Line | None:
    """Not the task's own sentence, which has the name in quotes."""
    shown = any(re.search(rf'(?<![\w"]){re.escape(name)}(?![\w"])', line.text) for line in page.lines)
    return page.named(name) if shown else None


@does("click-button", "click-link", "click-dialog-2")
def quoted_control(page: Page) -> None:
    [name] = page.asked(r'(?:on the|link|labeled) "(.*?)"')
    page.press("Close" if name == "x" else name)


@does("click-checkboxes", "click-checkboxes-large", "click-option")
def boxes(page: Page) -> None:
    page.press(*[name for name in page.asked("Select (.*) and click")[0].split(", ") if name != "nothing"], "Submit")


@does("click-tab-2", "click-collapsible-2")
def link_in_section(page: Page) -> None:
    [name] = page.asked('link "(.*?)"')
    sections = page.matching(r"#\d", "tab")
    closed = iter(sections[len(page.matching("^tab #1", "tab")) :])
    while not (link := shown_control(page, name)):
        page.tap(next(closed))
        page.look()
    page.tap(link)


@does("navigate-tree")
def tree(page: Page) -> None:
    [name] = page.asked('named "(.*?)"')
    link = shown_control(page, name)
    assert link, "this script opens no folders"
    page.tap(link)


@does("click-scroll-list", "choose-list")
def lists(page: Page) -> None:
    page.select(page.matching("", *LISTS)[0], *page.asked("Select (.*) from the")[0].split(", "))
    page.press("Submit")


@does("enter-text")
def text(page: Page) -> None:
    answer(page, *page.asked('Enter "(.*?)"'))


@does("enter-password")
def password(page: Page) -> None:
    answer(page, *page.asked('password "(.*?)"') * 2)


@does("login-user")
def login(page: Page) -> None:
    answer(page, *page.asked('username "(.*?)" and the password "(.*?)"'), button="Login")


@does("enter-date")
def typed_date(page: Page) -> None:
    page.enter_date(asked_date(page))
    page.press("Submit")


@does("choose-date")
def chosen_date(page: Page) -> None:
    page.pick_date(page.fields()[0], asked_date(page))
    page.press("Submit")


@does("multi-orderings")
def movie(page: Page) -> None:
    values = page.asked(r"for (.*) movies directed by (.*) from year (\d+)")
    for caption, value in zip(("Genre", "Director", "Year"), values, strict=True):
        page.fill(page.control(caption), value)
    page.press("Submit")


@does("copy-paste")
def copy(page: Page) -> None:
    answer(page, page.fields()[0].value.strip() + " ")


@does("read-table")
def table(page: Page) -> None:
    key = page.matching(f"^{page.asked('value of (.*) into')[0]}$")[0]
    answer(page, page.lines[page.lines.index(key) + 1].text)


@does("simple-arithmetic")
def arithmetic(page: Page) -> None:
    left, sign, right = page.asked(r"(\d+) (.) (\d+) =")
    answer(page, {"+": int(left) + int(right), "-": int(left) - int(right), "x": int(left) * int(right)}[sign])


@does("guess-number")
def guess(page: Page) -> None:
    low, high = 0, 9
    field, submit = page.fields()[0], page.named("Submit")
    while True:
        page.fill(field, str(middle := (low + high) // 2))
        page.tap(submit)
        page.look()
        if page.matching("correct|start$"):
            return
        assert low < high
        low, high = (middle + 1, high) if page.asked("(higher|lower)") == ("higher",) else (low, middle - 1)


@does("use-autocomplete")
def autocomplete(page: Page) -> None:
    start, end = page.asked('starts with "(.*?)"(?: and ends with "(.*?)")?')
    page.complete(page.fields()[0], start, f"^(?={start}).*{end or ''}$")
    page.press("Submit")


@does("use-spinner")
def spinner(page: Page) -> None:
    [value] = map(int, page.asked(r"Select (-?\d+)"))
    for _ in range(abs(value)):
        page.tap(page.beside("Select a value:", "triangle-1-n" if value > 0 else "triangle-1-s"))
    page.press("Submit")


@does("use-slider")
def slider(page: Page) -> None:
    page.slide(int(page.asked(r"(?:^|\. )(-?\d+)$")[0]), int(page.asked(r"Select (-?\d+)")[0]))
    page.press("Submit")


@does("book-flight")
def flight(page: Page) -> None:
    wish, *places = page.asked("Book the (\\w+) .* from: (.*) to: (.*) on")
    day = asked_date(page)
    for caption, place in zip(("From", "To"), places, strict=True):
        page.complete(page.control(caption), place)
    page.pick_date(page.fields()[2], day)
    page.press("Search")
    page.look_at_all()
    offers, minutes = [], 0
    for line in page.lines:
        if found := re.search(r"(\d+)h (\d+)m", line.text):
            minutes = int(found[1]) * 60 + int(found[2])
        elif line.role == "button" and (found := re.search(r"\$(\d+)", line.text)):
            offers.append((minutes if wish == "shortest" else int(found[1]), line))
    page.tap(min(offers, key=lambda offer: offer[0])[1])


@does("email-inbox-forward")
def inbox(page: Page) -> None:
    sender, receiver = page.asked(r"by (\w+) and forward that email to (\w+)")
    page.tap(next((line for line in page.matching(rf"^{sender}\b") if line.target), None) or page.named(sender))
    page.look()
    page.press("Forward")
    page.look()
    page.fill(page.fields()[0], receiver)
    page.tap(page.icon("send"))


@does("social-media")
def post(page: Page) -> None:
    user, action = page.asked(r'user (@\w+), click on the "(.*?)"')
    assert action in ("Reply", "Retweet", "Like"), "this script opens no menu"
    if not page.matching(rf"\w {user}\b(?!,)"):
        page.look_at_all()
    button = page.beside(page.asked(rf"(\w+ {user})\b(?!,)")[0], action.lower())
    page.hover(button)  # It has no size until the picture for its hover has loaded.
    page.pause()
    page.tap(button)


@does("search-engine")
def search(page: Page) -> None:
    words, place = page.asked(r'enter "(.*?)" .* the (\d+)')
    number, index = divmod(int(place) - 1, 3)
    answer(page, words, button="Search")
    page.look()
    if number:
        page.press(str(number + 1))
        page.look()
    page.tap(page.matching("^(?!search$)[a-z]+$", "link", "button", "cell")[index])


@does("phone-book")
def contacts(page: Page) -> None:
    name, kind = page.asked(r"Find (\S+) in .* their (\w+)")
    for _ in range(10):
        if page.matching(f"^{name}$"):
            break
        page.press(">")
        page.look()
    pattern = {"phone": r"\d+-\d+-\d+", "email": r"\S+@\S+", "address": r"\d+ [\w ]+"}[kind]
    page.press(*page.asked(f"(?:^|: )({pattern})(?:$| Email| Address)"))


@does("order-food")
def food(page: Page) -> None:
    for dish in page.asked("each item: (.*)")[0].split(", "):
        page.tap(page.beside(dish, "+"))
    page.press("Order!")


@does("ionic/form")
def bed(page: Page) -> None:
    page.fill(page.control("Name"), "South")
    page.choose(page.matching("^soil", "button")[0], "Sand", "OK")
    page.press("Raised", "Shade", "Save the bed")


@does("ionic/calendar")
def sowing(page: Page) -> None:
    page.pick_date(None, date(2030, 5, 20))
    page.press("Done")


@does("quasar/calendar")
def screening(page: Page) -> None:
    page.pick_date(None, date(2030, 5, 20))


@does("framework7/form")
def dish(page: Page) -> None:
    page.fill(page.control("Dish"), "Curry")
    page.select(page.control("Course", *LISTS), "Side")
    page.count("Servings", 4, 7)
    page.press("Pepper", "Cook")
    page.choose(next((line for line in page.matching(r"\bfat\b") if line.target), None) or page.named("Fat"), "Butter")


@does("mui/form")
def trip(page: Page) -> None:
    page.fill(page.control("From"), "Basel")
    page.complete(page.control("To"), "Chur")
    page.choose(page.control("Class", *LISTS), "First")
    page.tap(page.control("Bicycle", *TOGGLES))
    page.press("Book")


@does("mui/lists")
def trips(page: Page) -> None:
    page.tap(page.beside("Basel", "delete"))
    page.tap(page.control("Alerts", *TOGGLES))
    page.tap(page.control("Luggage", "button"))
    page.pause()
    page.press("Go to page 3")


@does("vant/form")
def tea(page: Page) -> None:
    page.fill(page.control("Name"), "Aiko")
    page.fill(page.control("Tins"), "5")
    page.tap(page.control("Gift wrap", *TOGGLES))
    page.press("Large", "Kyushu")
    page.look()
    page.press("Yame", "Order")


@does("paper/form")
def run(page: Page) -> None:
    page.fill(page.control("Title"), "Dawn")
    page.fill(page.control("Distance"), "12")
    page.press("It was a race", "Trail")
    page.tap(page.control("Share with the club", "switch"))
    page.press("Save")


@does("bootstrap/form")
def loan(page: Page) -> None:
    page.fill(page.control("Card number"), "4711")
    page.fill(page.control("Author"), "Woolf")
    page.select(page.control("Branch", *LISTS), "South")
    page.press("Reminders", "Collect", "Reserve")


@does("quasar/form")
def review(page: Page) -> None:
    page.fill(page.control("Title"), "Frost")
    page.choose(page.control("Genre", "button", *LISTS), "Comedy")
    page.press("Spoilers", "Cinema", "Post")
