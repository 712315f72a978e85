"""Tasks of finding something and tapping it."""

import re
import time
from functools import cache

from product import RefusalError
from wob.episode import Episode, at, solves


def ordinal(text: str) -> int:
    """From 0."""
    return int(re.findall(r"(\d+)(?:st|nd|rd|th)\b", text)[0]) - 1


@solves("click-test")
def test(page: Episode) -> None:
    page.tap("role=Button")


@solves("click-test-2", "click-test-transfer")
def named_test(page: Episode) -> None:
    page.tap(*page.asked(r"button (\w+)"))


@solves("click-button-sequence")
def sequence(page: Episode) -> None:
    page.tap("ONE", "TWO")


@solves("button-delay")
def delay(page: Episode) -> None:
    due = time.monotonic() + int(*page.asked(r"wait (\d+)"))
    page.tap("ONE")
    time.sleep(max(0, due - time.monotonic()))  # The wait is the task.
    page.tap("TWO")


@solves("click-button", "click-link", "unicode-test")
def quoted_button(page: Episode) -> None:
    page.tap(next(line for line in page.lines("Button", "Link") if line.label == page.quoted[0]))


@solves("click-dialog", "click-dialog-2")
def dialog(page: Episode) -> None:
    page.tap("Close" if page.quoted[0] == "x" else page.quoted[0])


@solves("click-checkboxes", "click-checkboxes-large", "click-checkboxes-transfer", "click-option")
def boxes(page: Episode) -> None:
    [names] = page.asked("Select (.*) and click")
    page.tap(*[name for name in names.split(", ") if name != "nothing"])
    page.submit()


@solves("click-scroll-list")
def scroll_list(page: Episode) -> None:
    for name in page.asked("Select (.*) from")[0].split(", "):
        page.tap(name)
    page.submit()


@solves("click-collapsible", "click-collapsible-nodelay")
def collapsible(page: Episode) -> None:
    page.tap(page.lines("Tab")[0], "Submit")


@solves(*(f"click-tab-2{kind}" for kind in ("", "-easy", "-medium", "-hard")))
@solves("click-collapsible-2", "click-collapsible-2-nodelay")
def link_in_section(page: Episode) -> None:
    for tab in page.lines("Tab"):
        if "expanded" not in tab.states:
            page.tap(tab)
        if links := [line for line in page.lines("Button", "Cell", hidden_too=True) if line.label == page.quoted[0]]:
            page.tap(links[0])
            return


@solves("click-tab")
def tab(page: Episode) -> None:
    page.tap(*page.asked(r"(Tab #\d)"))


@solves("click-menu")
def menu(page: Episode) -> None:
    *above, last = page.asked("Select (.*)")[0].split(">")
    for name in above:
        page("hover", f"role=MenuItem:{name}")
    page.tap(f"role=MenuItem:{last}")


@solves("click-menu-2")
def menu_with_icons(page: Episode) -> None:
    page.tap("Menu")
    wanted = f"role=MenuItem:{page.quoted[1]}" if len(page.quoted) > 1 else ""
    if not wanted:
        raise RefusalError("the icon is given only as a picture")
    if not any(line.label == page.quoted[1] for line in page.lines("MenuItem")):
        page("hover", next(line for line in page.lines("MenuItem") if "submenu" in line.states))
    page.tap(wanted)


@solves("click-pie", "click-pie-nodelay")
def pie(page: Episode) -> None:
    page.tap("+", page.quoted[0])


@solves("click-widget")
def widget(page: Episode) -> None:
    kind = page.quoted[0]
    if kind in ("text", "textarea"):
        by_height = sorted(page.lines("TextField"), key=lambda line: line.box[3])
        page.tap(by_height[0 if kind == "text" else -1])
    else:
        page.tap(page.lines(kind.title())[0])


@solves("focus-text", "focus-text-2")
def focus(page: Episode) -> None:
    page.tap(page.lines("TextField")[ordinal(page.query) if re.search(r"\d", page.query) else 0])


@solves("navigate-tree")
def tree(page: Episode) -> None:
    while not (found := [line for line in page.lines() if line.label == page.quoted[0]]):
        page.tap(next(line for line in page.lines() if line.label and "submenu" in line.states))
    page.tap(found[0])


@solves("ascending-numbers")
def ascending(page: Episode) -> None:
    for x, y in [line.centre for line in sorted(page.lines("Button"), key=lambda line: line.label)]:
        page("tap", at(x, y))  # The first tap turns the others into blank squares.


@solves("odd-or-even")
def parity(page: Episode) -> None:
    lines = page.lines()[1:-1]
    for odd, number, even in zip(lines[::3], lines[1::3], lines[2::3], strict=True):
        page.tap(odd if int(number.label) % 2 else even)
    page.submit()


@solves("find-greatest")
def cards(page: Episode) -> None:
    numbers = []
    for index in range(3):
        page.tap(page.lines("Button", "Cell")[index])
        numbers.append(int(page.lines("Button", "Cell")[index].label))
    page.tap(page.lines("Button", "Cell")[numbers.index(max(numbers))])
    page.submit()


@solves("generate-number")
def generate(page: Episode) -> None:
    def fits(number: int) -> bool:
        bound = int(next(iter(re.findall(r"\d+", page.query)), 0))
        rules = {"less": number < bound, "greater": number > bound, "odd": number % 2 == 1, "even": number % 2 == 0}
        return next(holds for word, holds in rules.items() if word in page.query)

    page.tap("Generate")
    while not fits(int(page.lines("Text")[1].label)):
        page.tap("Generate")
    page.submit()


@solves("click-color")
def colour(page: Episode) -> None:
    boxes = page.lines("Button", "Cell")
    named = re.search(r"on the (\w+) colored", page.query)
    nearest = {"lime": "green", "green": "dark-green", "olive": "dark-yellow", "pink": "light-red"}
    wanted = nearest.get(named[1], named[1]) if named else boxes.pop(0).icon
    page.tap(next(box for box in boxes if box.icon == wanted))


@solves("click-shades")
def shades(page: Episode) -> None:
    page.tap(*[line for line in page.lines() if line.icon.endswith(page.asked(r"shades of (\w+)")[0])])
    page.submit()


@solves("identify-shape")
def shape(page: Episode) -> None:
    figure = page.lines()[1]
    name = re.split("[- ]", figure.label or figure.icon)[-1]
    page.tap("Number" if name.isdigit() else "Letter" if len(name) == 1 else name.title())


@solves("grid-coordinate")
def grid(page: Episode) -> None:
    x, y = map(int, page.asked(r"\((-?\d),(-?\d)\)"))
    dots = sorted((line for line in page.lines() if line.icon), key=lambda line: (line.box[0], -line.box[1]))
    page.tap(dots[(x + 2) * 5 + y + 2])


@solves("tic-tac-toe")
def noughts(page: Episode) -> None:
    rows = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]

    @cache
    def chance(board: str, cell: int) -> float:
        """Of a win after this move, against one who blocks about half the time and else plays anywhere."""
        board = board[:cell] + "x" + board[cell + 1 :]
        free = [one for one in range(9) if board[one] == "."]
        if has_won(board, "x") or not free:
            return has_won(board, "x")
        replies = {one: board[:one] + "o" + board[one + 1 :] for one in free}
        after = {
            one: 0 if has_won(reply, "o") else max((chance(reply, move) for move in free if move != one), default=0)
            for one, reply in replies.items()
        }
        return (min(after.values()) + sum(after.values()) / len(free)) / 2

    def has_won(board: str, mark: str) -> bool:
        return any(all(board[one] == mark for one in row) for row in rows)

    while "START" not in [line.label for line in page.lines()]:
        cells = page.lines("Button", "Cell")
        board = "".join(cell.icon or "." for cell in cells)
        page.tap(cells[max((cell for cell in range(9) if board[cell] == "."), key=lambda cell: chance(board, cell))])


@solves("stock-market")
def stock(page: Episode) -> None:
    limit = float(*page.asked(r"\$(\d+\.\d+)"))
    while float(next(iter(re.findall(r"price: \$(\d+\.\d+)", page("ui", "--settle-timeout", "0s"))), 99)) > limit - 1:
        pass
    page.tap("Buy")
