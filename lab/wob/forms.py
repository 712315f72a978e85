"""Tasks of reading values and entering them."""

import re
from datetime import datetime

from PIL import ImageColor

from wob.clicks import ordinal
from wob.episode import Episode, solves


def iso_date(text: str) -> str:
    month, day, year = re.findall(r"(\d\d)/(\d\d)/(\d{4})", text)[0]
    return f"{year}-{month}-{day}"


@solves("enter-text", "enter-text-dynamic")
def text(page: Episode) -> None:
    page.answer(page.quoted[0])


@solves("enter-text-2")
def cased_text(page: Episode) -> None:
    page.answer(page.quoted[0].upper() if "upper" in page.query else page.quoted[0].lower())


@solves("enter-password")
def password(page: Episode) -> None:
    page.answer(page.quoted[0], page.quoted[0])


@solves("enter-date", "choose-date", "choose-date-easy", "choose-date-medium", "choose-date-nodelay")
def date(page: Episode) -> None:
    page.answer(iso_date(page.query))


@solves("enter-time")
def clock(page: Episode) -> None:
    page.answer(datetime.strptime(page.asked(r"(\d+:\d+ .M)")[0], "%I:%M %p").strftime("%H:%M"))


@solves("login-user", "login-user-popup")
def login(page: Episode) -> None:
    for name, value in zip(("Username", "Password"), page.quoted, strict=True):
        if "Cancel" in page("tap", f"role=TextField:{name}"):
            page.tap("Cancel")
        page("fill", f"role=TextField:{name}", value)
    page.tap(page.lines("Button")[0])


@solves("choose-list")
def choose(page: Episode) -> None:
    page("select", "role=Select", *page.asked("Select (.*) from the list"))
    page.submit()


@solves("copy-paste", "copy-paste-2")
def copy(page: Episode) -> None:
    texts = [line.value for line in page.lines("TextField") if line.value]
    empty = next(line for line in page.lines("TextField") if not line.value)
    page("fill", empty, texts[ordinal(page.query) if re.search(r"\d", page.query) else 0])
    page.submit()


@solves("find-word")
def word(page: Episode) -> None:
    page.answer(re.findall(r"\w+", page.lines("Text")[1].label)[ordinal(page.query)])


@solves("scroll-text")
def last_word(page: Episode) -> None:
    page.answer(re.findall(r"\w+", page.lines("TextField")[0].value)[0 if "first" in page.query else -1])


@solves("scroll-text-2")
def scroll_text(page: Episode) -> None:
    page("scroll", "down" if "bottom" in page.query else "up", "--to-end", "--in", "role=TextField")
    page.submit()


@solves("sign-agreement")
def agreement(page: Episode) -> None:
    if page.quoted:
        terms, name = page.lines("TextField")
        page("scroll", "down", "--to-end", "--in", terms)
        page("fill", name, page.quoted[0])
    page.tap(page.quoted[-1] if page.quoted else "Cancel")


@solves("text-transform")
def distorted(page: Episode) -> None:
    page.answer("".join(line.label for line in page.lines("Text")[1:]).replace(" ", ""))


@solves("simple-arithmetic")
def arithmetic(page: Episode) -> None:
    left, sign, right, _ = page.lines()[1].label.split()
    page.answer({"+": int(left) + int(right), "-": int(left) - int(right), "x": int(left) * int(right)}[sign])


@solves("simple-algebra")
def algebra(page: Episode) -> None:
    left, sign, right, _, total = page.lines()[1].label.split()
    known = int(right if left == "x" else left)
    page.answer(int(total) - known if sign == "+" else int(total) + known if left == "x" else known - int(total))


@solves("guess-number")
def guess(page: Episode) -> None:
    low, high = 0, 9
    while low <= high:
        page.answer(middle := (low + high) // 2)
        said = " ".join(line.label for line in page.lines()[1:])
        if "START" in said or not re.search("higher|lower", said):
            return
        low, high = (middle + 1, high) if "higher" in said else (low, middle - 1)


@solves("read-table", "read-table-2")
def table(page: Episode) -> None:
    cells = [line.label for line in page.lines("Text")[1:]]
    values = dict(zip(cells[::2], cells[1::2], strict=False))
    names = [line.label.rstrip(":") for line in page.lines("TextField") if line.label]
    page.answer(*(values[name] for name in names or page.asked("value of (.*) into")))


@solves("multi-layouts", "multi-orderings")
def movie(page: Episode) -> None:
    genre, director, year = page.asked(r"for (.*) movies directed by (.*) from year (\d+)")
    for field in page.lines("TextField"):
        name = field.label.lower()
        page("fill", field, genre if "genre" in name else director if "director" in name else year)
    page.tap(page.lines("Button", "Cell")[-1])


@solves("use-autocomplete", "use-autocomplete-nodelay")
def autocomplete(page: Episode) -> None:
    start, end = [*page.quoted, ""][:2]
    page("fill", "role=TextField", start)
    page.tap(
        next(
            line
            for line in page.lines(hidden_too=True)[2:]
            if line.label.startswith(start) and line.label.endswith(end)
        )
    )
    page.submit()


@solves("use-slider", "use-slider-2")
def sliders(page: Episode) -> None:
    for index, value in enumerate(re.findall(r"-?\d+", page.query)):
        page("fill", page.lines("Slider")[index], "--", value)
    page.submit()


@solves("use-spinner")
def spinner(page: Episode) -> None:
    value = int(*page.asked(r"(-?\d+)"))
    page.tap(*[page.lines("Button", "Link", "Cell")[0 if value > 0 else 1]] * abs(value))
    page.submit()


@solves("use-colorwheel")
def colour_wheel(page: Episode) -> None:
    red, green, blue, *_ = ImageColor.getrgb(*page.asked(r"Select (\w+)"))
    page("fill", "role=TextField", f"{red:02X}{green:02X}{blue:02X}")
    page.tap(page.lines()[0])
    page.submit()


@solves("form-sequence")
def slider_and_box(page: Episode) -> None:
    page("fill", "role=Slider", "--", *page.asked(r"Select (-?\d+)"))
    page.tap(page.lines("Checkbox")[ordinal(page.query)])
    page.submit()


@solves("form-sequence-2")
def radio_and_field(page: Episode) -> None:
    page.tap(page.lines("Radio")[ordinal(page.query)])
    page("fill", page.lines("TextField")[ordinal(page.query.split("into")[1])], "--", page.quoted[0])
    page.submit()


@solves("form-sequence-3")
def list_and_button(page: Episode) -> None:
    page("select", page.lines()[1], *page.asked("Choose (.*) from"))
    page.tap(page.quoted[0])


@solves("terminal")
def terminal(page: Episode) -> None:
    page("type", "--blind", "--enter", "ls")
    listed = next(text for line in page.lines() for text in [line.label, *line.texts] if re.search(r"\w\.\w+ ", text))
    ending = next(iter(re.findall(r"extension (\.\S+)", page.query)), "")
    file = next(name for name in listed.split() if (name.endswith(ending) if ending else "." not in name))
    page("type", "--blind", "--enter", f"rm {file}")
