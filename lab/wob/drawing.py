"""Tasks of dragging, and of geometry that the lines' frames give."""

import cmath

from wob.episode import Episode, Line, at, solves


def place(line: Line) -> complex:
    return complex(*line.centre)


def point(where: complex) -> str:
    return at(where.real, where.imag)


def circles(page: Episode, colour: str = "") -> list[complex]:
    return [place(line) for line in page.lines("Image") if line.label.startswith(colour) and "circle" in line.label]


def drag(page: Episode, start: complex, end: complex) -> None:
    page("drag", point(start), point(end), "--hold", "0")


def mark(page: Episode, where: complex) -> None:
    page("tap", point(where))
    page.submit()


@solves("circle-center", "find-midpoint")
def middle(page: Episode) -> None:
    centres = circles(page)
    mark(page, sum(centres) / len(centres))


@solves("bisect-angle")
def bisect(page: Episode) -> None:
    [corner] = circles(page, "blue")
    way = sum((end - corner) / abs(end - corner) for end in circles(page, "black"))
    mark(page, corner + way / abs(way) * min(abs(end - corner) for end in circles(page, "black")))


@solves("right-angle")
def right_angle(page: Episode) -> None:
    [corner], [end] = circles(page, "blue"), circles(page, "black")
    across = (end - corner) / abs(end - corner) * 60j
    mark(page, min(corner + across, corner - across, key=lambda one: abs(one - complex(200, 290))))


@solves("draw-line")
def line(page: Episode) -> None:
    [dot] = circles(page)
    half = 50j if "vertical" in page.query else 50
    drag(page, dot - half, dot + half)
    page.submit()


@solves("draw-circle")
def circle(page: Episode) -> None:
    [dot] = circles(page)
    page("touch", point(dot + 50), "--down", "--quiet", "--no-wait")
    for step in range(1, 25):
        page("touch", point(dot + cmath.rect(50, step * cmath.tau / 24)), "--duration", "30ms", "--quiet", "--no-wait")
    page("touch", point(dot + 50), "--up")
    page.submit()


@solves("drag-circle", "drag-single-shape")
def nudge(page: Episode) -> None:
    start = place(page.lines()[1])
    drag(page, start, start + 40 * {"left": -1, "right": 1, "up": -1j, "down": 1j}[page.asked(r"(\w+) then")[0]])
    page.submit()


@solves("drag-shapes", "drag-shapes-2")
def sort_shapes(page: Episode) -> None:
    boxes = sorted((line for line in page.lines("Image") if line.box[2] > 80), key=lambda line: line.box[0])
    kind = {"aqua": "cyan", "squares": "rectangle"}.get(word := page.asked(r"all (\w+)")[0], word.rstrip("s"))
    for shape in [line for line in page.lines("Button", "Cell") if line.icon]:
        if kind in shape.icon or len(boxes) > 1:
            page("drag", shape, point(place(boxes[kind not in shape.icon])), "--hold", "0")
    page.submit()


@solves("hot-cold")
def hot(page: Episode) -> None:
    x, y, width, height = page.lines("Button")[0].box

    def warmth(where: complex) -> int:
        if not (x < where.real < x + width and y < where.imag < y + height):
            return 0
        page("hover", point(where))
        return next(
            level for level, word in enumerate(("ICE COLD", "COLD", "WARM", "HOT")) if f'"{word}"' in page("ui")
        )

    best = complex(x + width / 2, y + height / 2)
    for level, (reach, step) in enumerate(((200, 100), (100, 30), (30, 12)), 1):
        offsets = [complex(a, b) for a in range(-reach, reach + 1, step) for b in range(-reach, reach + 1, step)]
        best = next(best + offset for offset in sorted(offsets, key=abs) if warmth(best + offset) >= level)
    page("tap", point(best))
