"""Each tool's script for each task.

A script may name only what its task names, or what an earlier call has printed. Within that it uses the tool's batching
and its compact options, and it ends by showing that the task is done.
"""

import re
import shlex
from collections.abc import Callable
from typing import Protocol


class Call(Protocol):
    def __call__(self, *words: str) -> str: ...


Script = Callable[[Call, str], object]

TEXTS = {
    "First name": "Taro",
    "Last name": "Yamada",
    "name@example.com": "t@example.com",
    "Mobile number": "0901234567",
    "Address": "Tokyo",
}
BORN = "15 May 1990"


def refs(listing: str, *labels: str, pattern: str = r"ref=(\w+)", lead: str = "") -> list[str]:
    lines = [
        line
        for line in listing.splitlines()
        if re.search(pattern, line) and not line.lstrip().startswith(("- generic", "- form"))
    ]
    return [lead + re.findall(pattern, next(line for line in lines if label in line))[0] for label in labels]


def fills(targets: list[str]) -> list[str]:
    return [shlex.join(["fill", target, text]) for target, text in zip(targets, TEXTS.values(), strict=True)]


def ours_in(listing: str, *labels: str) -> list[str]:
    return refs(listing, *labels, pattern=r"(@\d+)")


def top_after(call: Call, step: str) -> str:
    """The top of a long list, as the peers' scripts take its first five rows."""
    return call("batch", step, "ui --budget 150", "--quiet")


def tapsight_viewer(call: Call, url: str) -> None:
    call("tap", *ours_in(top_after(call, f"open {url}"), "Dusk"))
    call("batch", "swipe left", 'assert "4 of 4"', "tap Close", "--quiet")


def tapsight_setting(call: Call, url: str) -> None:
    [switch] = ours_in(call("batch", f"open {url}", "tap Settings"), "as dates")
    call("batch", f"tap {switch}", f"tap {switch}", "--verbose")


def tapsight_scroll(call: Call, url: str) -> None:
    call("batch", f"open {url}", "scroll down 300", "--quiet")


def tapsight_icon(call: Call, url: str) -> None:
    call("batch", f"open {url}", "tap Notifications")
    call("screenshot", "Like icon", "--output", "icon.png")


def tapsight_issues(call: Call, url: str) -> None:
    [search] = ours_in(top_after(call, f"open {url}"), "Search issues")
    call("tap", *ours_in(top_after(call, f"fill {search} label:bug --enter"), "freezes"))


def tapsight_form(call: Call, url: str) -> None:
    form = call("open", url)
    male, born, subjects, sports, region, submit = ours_in(
        form, '"Male', "birth", "subjects", "Sports", "region", "Submit"
    )
    steps = [*fills(ours_in(form, *TEXTS)), f"tap {male}", f'web date {born} "{BORN}"', f"tap {sports}"]
    chosen = [f'select {subjects} "Computer Science"', f"select {region} Kanto", "select city Tokyo"]
    call("batch", *steps, *chosen, f"tap {submit}")


def browser_viewer(call: Call, url: str) -> None:
    [dusk] = refs(call("batch", f"open {url}", "snapshot -i -c"), "Dusk", lead="@")
    [close] = refs(call("batch", f"click {dusk}", "snapshot -c"), "Close", lead="@")
    call("batch", "swipe left", 'wait --text "4 of 4"', f"click {close}")


def browser_setting(call: Call, url: str) -> None:
    settings = call("batch", f"open {url}", "find role tab click --name Settings", "snapshot -i -c")
    [switch] = refs(settings, "as dates", lead="@")
    call("batch", *[f"click {switch}", f"is checked {switch}"] * 2)


def browser_scroll(call: Call, url: str) -> None:
    call("batch", f"open {url}", "scroll down 300", "eval scrollY")


def browser_icon(call: Call, url: str) -> None:
    call("batch", f"open {url}", "find role tab click --name Notifications", "snapshot -c")
    call("screenshot", "[aria-label='Like icon']", "icon.png")


def browser_issues(call: Call, url: str) -> None:
    look = ["wait li", "eval [...document.links].slice(0,5).map(a=>a.text)"]
    call("batch", f"open {url}", *look)
    call("batch", "fill input label:bug", "press Enter", "wait --url **/*q=*", *look)
    call("batch", "find first a click", "wait h2", "get text main")


def browser_form(call: Call, url: str) -> None:
    form = call("batch", f"open {url}", "snapshot -i -c")
    male, born, subjects, sports, region, submit = refs(
        form, '"Male', "birth", "subjects", "Sports", "region", "Submit", lead="@"
    )
    steps = [*fills(refs(form, *TEXTS, lead="@")), f"click {male}", f'fill {born} "{BORN}"', "press Escape"]
    steps += [
        f'fill {subjects} "Computer Science"',
        "press Enter",
        f"click {sports}",
        f"fill {region} Kanto",
        "press Enter",
    ]
    call("batch", *steps, "find label city fill Tokyo", "press Enter", f"click {submit}", "get text [role=dialog]")


def code(call: Call, body: str) -> str:
    return call("--raw", "run-code", f"async page => {{ {body} }}")


def playwright_viewer(call: Call, url: str) -> None:
    code(call, f"await page.goto('{url}')")
    [dusk] = refs(call("--raw", "find", "--regex", "img"), "Dusk")
    call("--raw", "click", dusk)
    call("--raw", "snapshot", "dialog[open]")
    # It has no swipe, and the viewer takes only touches.
    touch = "for (const [type, x] of [['touchStart', 300], ['touchMove', 100], ['touchEnd']]) await c.send('Input.dispatchTouchEvent', {type, touchPoints: x ? [{x, y: 400}] : []})"
    code(
        call,
        f"const c = await page.context().newCDPSession(page); {touch}; await page.getByText('4 of 4').waitFor(); await page.getByLabel('Close').click()",
    )


def show_tab(call: Call, url: str, name: str) -> str:
    return code(
        call,
        f"await page.goto('{url}'); await page.getByRole('tab', {{name: '{name}'}}).click(); return page.getByRole('main').ariaSnapshot()",
    )


def playwright_setting(call: Call, url: str) -> None:
    show_tab(call, url, "Settings")
    code(
        call,
        "const s = page.getByText('Show times as dates'); await s.click(); const on = await s.isChecked(); await s.click(); return [on, await s.isChecked()]",
    )


def playwright_scroll(call: Call, url: str) -> None:
    code(call, f"await page.goto('{url}'); return page.evaluate('scrollBy(0, 300), scrollY')")


def playwright_icon(call: Call, url: str) -> None:
    show_tab(call, url, "Notifications")
    call("--raw", "screenshot", "getByLabel('Like icon').first()", "--filename", "icon.png")


def playwright_issues(call: Call, url: str) -> None:
    titles = "await page.getByRole('link').first().waitFor(); return (await page.getByRole('link').allInnerTexts()).slice(0, 5)"
    code(call, f"await page.goto('{url}'); {titles}")
    code(
        call,
        f"await page.getByRole('searchbox').fill('label:bug'); await page.keyboard.press('Enter'); await page.waitForURL(/q=/); {titles}",
    )
    code(
        call,
        "await page.getByRole('link').first().click(); await page.locator('h2').waitFor(); return page.locator('main').innerText()",
    )


def playwright_form(call: Call, url: str) -> None:
    code(call, f"await page.goto('{url}'); return page.locator('body').ariaSnapshot()")
    typed = f"for (const [k, v] of Object.entries({TEXTS | {'Date of birth': BORN}})) await page.getByPlaceholder(k).fill(v); await page.keyboard.press('Escape')"
    chosen = "for (const [k, v] of [['subjects', 'Computer Science'], ['region', 'Kanto'], ['city', 'Tokyo']]) { await page.getByLabel(k, {exact: true}).fill(v); await page.keyboard.press('Enter') }"
    clicked = "for (const k of ['Male', 'Sports', 'Submit']) await page.getByText(k, {exact: true}).click()"
    code(call, f"{typed}; {chosen}; {clicked}; return page.getByRole('dialog').innerText()")


def by_pictures(*steps: str) -> Script:
    """Act, sleep and look. Labels stand for the coordinates that a model would read from the last picture."""

    def script(call: Call, url: str) -> None:
        for step in [f"open {url}", *steps]:
            call(
                "batch",
                *[f"{part} --no-wait" if not part.startswith("scroll") else part for part in step.split("; ")],
                "sleep 1",
                "screenshot --no-wait",
                "--quiet",
            )

    return script


TAPSIGHT = [tapsight_viewer, tapsight_setting, tapsight_scroll, tapsight_icon, tapsight_issues, tapsight_form]
AGENT_BROWSER = [browser_viewer, browser_setting, browser_scroll, browser_icon, browser_issues, browser_form]
PLAYWRIGHT = [
    playwright_viewer,
    playwright_setting,
    playwright_scroll,
    playwright_icon,
    playwright_issues,
    playwright_form,
]
SCREENSHOTS = [
    by_pictures("tap Dusk", "swipe left", "tap Close"),
    by_pictures("tap Settings", "tap 'Show times as dates'", "tap 'Show times as dates'"),
    by_pictures("scroll down 300"),
    by_pictures("tap Notifications"),
    by_pictures("fill 'Search issues' label:bug --enter", "tap 'Search freezes on start in 12.0'"),
    by_pictures(
        "; ".join([*fills(list(TEXTS)), "tap Male", "tap Sports", f"web date 'Date of birth' '{BORN}'"]),
        "tap subjects",
        "tap 'Computer Science'",
        "tap region",
        "tap Kanto",
        "tap city",
        "tap role=Option:Tokyo",
        "tap Submit",
    ),
]
