"""MiniWoB++'s task pages. No task is solved here: they serve as pages that someone else wrote."""

from functools import cache

from oracles.episode import RECORDER, Episode
from oracles.wander import set_widget, wander
from pages import Site
from wob.episode import PAGES, PREPARATION

COMMANDS = 12

# These move or change by the clock or by chance, so two plain runs already differ.
UNREPEATABLE = {"button-delay", "chase-circle", "moving-items", "simon-says", "stock-market", "terminal"}

TASKS = sorted(page.stem for page in PAGES.glob("miniwob/*.html") if page.stem not in UNREPEATABLE)
DATE_TASKS = [task for task in TASKS if task.startswith("choose-date")]
PICKED_DATE = "$.datepicker.formatDate('yy-mm-dd', $('#datepicker').datepicker('getDate'))"

# A task that ends hides its page, which a random tap would soon bring about. Here its reward is only recorded.
NO_END = "<script>core.endEpisode = (reward) => recorder.note(`reward ${reward}`)</script>"


@cache
def site() -> Site:
    return Site(PAGES)


def play(episode: Episode) -> None:
    random = episode.random
    task = random.choice(DATE_TASKS if random.random() < 0.08 else TASKS)
    text = (PAGES / f"miniwob/{task}.html").read_text().replace("<head>", f'<head><meta charset="utf-8">{RECORDER}')
    url = site().add_at(f"/miniwob/recorded-{task}.html", text.replace("</head>", f"{NO_END}{PREPARATION}</head>"))
    episode.open(task, f"{url}?{episode.seed}", "window.core?.EP_TIMER")
    if task in DATE_TASKS:
        for _ in range(2):
            day = f"2016-{random.randint(10, 12)}-{random.randint(10, 30)}"
            set_widget(episode, "fill", "TextField", "", day, PICKED_DATE)
    wander(episode, COMMANDS)
