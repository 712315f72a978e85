"""Tasks in small apps of several screens."""

import re

from wob.clicks import ordinal
from wob.episode import Episode, Line, solves
from wob.forms import iso_date

INBOXES = ["", "-delete", "-forward", "-forward-nl", "-forward-nl-turk", "-important", "-nl-turk", "-noscroll"]


def minutes(text: str) -> int:
    hours, rest = re.findall(r"(\d+)h (\d+)m", text)[0]
    return int(hours) * 60 + int(rest)


def book_best(page: Episode) -> None:
    """Each offer has its duration before its button."""
    offers: list[tuple[int, int, Line]] = []
    duration = 0
    for line in page.lines(hidden_too=True):
        if re.search(r"\dh \d+m", line.label):
            duration = minutes(line.label)
        elif price := re.search(r"Book.*\$(\d+)", line.label):
            offers.append((duration, int(price[1]), line))
    by_time = bool(re.search("shortest|longest", page.query))
    offers.sort(
        key=lambda offer: offer[0] if by_time else offer[1], reverse=bool(re.search("longest|expensive", page.query))
    )
    page.tap(offers[0][2])


@solves("buy-ticket")
def ticket(page: Episode) -> None:
    book_best(page)


@solves("book-flight", "book-flight-nodelay")
def flight(page: Episode) -> None:
    for field, place in zip(("From:", "To:"), page.asked("from: (.*) to: (.*) on"), strict=True):
        page("fill", field, place)
        page.tap(next(line for line in page.lines()[1:] if place in line.label and line.role != "TextField"))
    page("fill", "Departure Date", iso_date(page.query))
    page.tap("Search")
    book_best(page)


@solves(*(f"email-inbox{kind}" for kind in (*INBOXES, "-reply", "-star-reply")))
def inbox(page: Episode) -> None:
    request = re.sub(r'".*"', "", page.query)
    mails = page.lines("Cell", "Button", hidden_too=True)
    senders = [mail.label for mail in mails if mail.label]
    common = (
        "Find|Please|Forward|Send|Give|Get|Locate|Search|Look|Can|Could|Email|The|Make|Let|Take|Share|Navigate|Go|Pull"
    )
    names = [name for name in re.findall(r"\b[A-Z][\w-]+", request) if not re.fullmatch(common, name)]
    sender = next(name for name in names if name in senders)
    if page.quoted:
        page.tap(next(mail for mail in mails if mail.label == sender), "Reply")
        page("fill", page.lines("TextField")[-1], page.quoted[0])
    elif (
        action := "delete"
        if re.search("(?i)delete|trash|remove|rid of", request)
        else "star" * bool(re.search("(?i)star|important", request))
    ):
        page.tap(f"{sender} >> icon={action}")
        return
    else:
        page.tap(next(mail for mail in mails if mail.label == sender), "Forward")
        page("fill", page.lines("TextField")[0], next((name for name in names if name != sender), sender))
    page.tap("icon=send")


@solves("social-media", "social-media-all", "social-media-some")
def posts(page: Episode) -> None:
    [user] = page.asked(r"(@\w+)")
    action = page.quoted[0]
    in_menu = "Submit" not in page.query and action not in ("Reply", "Retweet", "Like")
    buttons, author = [], ""
    for line in page.lines(hidden_too=True)[1:]:
        author = next(iter(re.findall(r"@\w+", line.label)), author)
        if author == user and line.icon == ("more" if in_menu else action.lower()):
            buttons.append(line)
    count = len(buttons) if "all posts" in page.query else int(next(iter(re.findall(r"on (\d+) post", page.query)), 1))
    for button in buttons[:count]:
        page("hover", button)  # Each has no size until the picture for its hover has loaded.
        page.tap(button)
    if in_menu:
        page.tap(next(line for line in page.lines(hidden_too=True)[1:] if line.label.startswith(action)))
    elif "Submit" in page.query:
        page.submit()


@solves("phone-book")
def contacts(page: Episode) -> None:
    name, kind = page.asked(r"Find (\S+) in .* their (\w+)")
    while page.lines("Heading")[0].label != name:
        page.tap(">")
    page.tap(page.lines("Button")[["phone", "email", "address"].index(kind)])


@solves("search-engine")
def search(page: Episode) -> None:
    page("fill", "role=TextField", page.quoted[0])
    page.tap("Search")
    number, place = divmod(ordinal(page.query), 3)
    if number:
        page.tap(f"role=Link:{number + 1}")
    page.tap([line for line in page.lines("Link", "Button") if line.label != "Search"][place])


@solves("order-food")
def food(page: Episode) -> None:
    lines = page.lines(hidden_too=True)[1:]

    def plus_after(index: int) -> Line:
        return next(line for line in lines[index:] if line.label == "+")

    if wanted := re.search("each item: (.*)", page.query):
        page.tap(*(plus_after([line.label for line in lines].index(dish)) for dish in wanted[1].split(", ")))
    else:
        count, kind = page.asked(r"(\d+) items that (?:are|contain) (.*?)\.?$")
        page.tap(*[plus_after([line.label for line in lines].index(kind))] * int(count))
    page.tap("Order!")
