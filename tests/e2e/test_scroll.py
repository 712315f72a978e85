"""Scrolling, as measured by the page."""

import pytest

from pages import feed

ROWS = "".join(f"<p style='height: 50px; margin: 0'>Line {n}</p>" for n in range(300))
INNER = f"<h1>Title</h1><div id=box style='height: 500px; overflow: auto'>{ROWS}</div>"
STRIP = (
    "<div id=strip style='display: flex; overflow: auto'>"
    + "".join(f"<button style='flex: 0 0 120px'>Chip {n}</button>" for n in range(20))
    + "</div>"
)


@pytest.mark.parametrize(("body", "offset"), [(feed(200), "scrollY"), (INNER, "box.scrollTop")], ids=["page", "inner"])
def test_300_means_300_twenty_times_in_twenty(phone, body, offset):
    phone.show(body)
    before = 0
    for _ in range(20):
        moved = phone.data("scroll", "down", "300")["moved"]
        now = phone.page(offset)
        assert now - before == pytest.approx(300, abs=1)
        assert moved == {"x": 0, "y": pytest.approx(now - before, abs=0.5)}
        before = now
    assert phone.clicks == []
    assert set(phone.touches) == {"touchstart", "touchend"}


@pytest.mark.parametrize(("distance", "units"), [("1", 1), ("37", 37), ("2500", 2500), ("900px", 300)])
def test_other_distances(phone, distance, units):
    phone.show(feed(200))
    moved = phone.data("scroll", "down", distance)["moved"]["y"]
    assert moved == pytest.approx(phone.page("scrollY"), abs=0.5)
    assert phone.page("scrollY") == pytest.approx(units, abs=min(1, units / 2))


def test_the_end_is_reported_with_the_true_distance(phone):
    phone.show("<div style='height: 1000px'>Short</div>")
    assert phone("scroll", "down", "300").startswith("moved 126, reached the end")
    assert phone("scroll", "down", "300") == "moved 0, reached the end\nno change"
    assert phone.data("scroll", "up", "50")["moved"]["y"] == -50


def test_an_app_that_interferes_is_corrected(phone):
    phone.show(feed(200) + "<script>addEventListener('touchend', () => scrollBy(0, 40), {once: true})</script>")
    assert phone("scroll", "down", "300", "--quiet") == "moved 300"
    assert phone.page("scrollY") == pytest.approx(300, abs=1)


def test_content_that_snaps_reports_where_it_really_went(phone):
    pages = "".join(f"<p style='height: 400px; margin: 0; scroll-snap-align: start'>Page {n}</p>" for n in range(9))
    phone.show(f"<div id=box style='height: 400px; overflow: auto; scroll-snap-type: y mandatory'>{pages}</div>")
    assert phone("scroll", "down", "300").startswith("moved 400 of 300")
    assert phone.page("box.scrollTop") == 400


def test_the_sheet_on_top_scrolls_and_not_the_page_behind(phone):
    phone.show(
        feed(200)
        + f"<div id=box style='position: fixed; inset: 200px 0 0; overflow: auto; background: white'>{ROWS}</div>"
    )
    phone("scroll", "down", "300")
    assert phone.page("[scrollY, box.scrollTop]") == [0, 300]


def test_the_page_is_dragged_beside_what_would_take_the_drag(phone):
    phone.show(f"""<div style='height: 350px'></div><div id=box style='height: 200px; overflow: auto'>{ROWS}</div>
        <canvas style='touch-action: none; width: 100%; height: 324px; display: block'></canvas>{ROWS}""")
    phone("scroll", "down", "200")
    assert phone.page("[scrollY, box.scrollTop]") == [200, 0]
    phone("scroll", "down", "120", "--in", "id=box")
    assert phone.page("[scrollY, box.scrollTop]") == [200, 120]


def test_sideways_and_until(phone):
    assert "more right" in phone.show(STRIP + ROWS)
    assert phone.data("scroll", "right", "250")["moved"] == {"x": 250, "y": 0}
    assert '"Chip 12"' in phone("scroll", "right", "--until", "Chip 12")
    assert '"Line 90"' in phone("scroll", "down", "--until", "Line 90")
    phone("tap", "Chip 0")
    assert phone.clicks == ["Chip 0"]
    assert "reached the end" in phone.refusal("not_found", "scroll", "up", "--until", "Line 900")["error"]


def test_until_reaches_rows_that_load_on_the_way(phone):
    phone.show("""<script>let count = 0;
        const more = () => { for (let i = 0; i < 20; i++) document.body.insertAdjacentHTML('beforeend', `<p style='height: 50px'>Item ${++count}`) };
        onscroll = () => scrollY + 1000 > document.body.scrollHeight && setTimeout(more, 100); more()</script>""")
    assert '"Item 70"' in phone("scroll", "down", "--until", "Item 70")


def test_nothing_to_scroll_sends_nothing(phone):
    phone.show("<p>All of it</p>")
    assert "nothing here scrolls" in phone("scroll", "down")
    assert phone.touches == []


def test_a_swipe_names_the_finger_and_coasts(phone):
    phone.show(feed(200))
    phone("swipe", "up", "300", "--duration", "100ms")
    rested = phone.page("scrollY")
    assert rested > 400
    assert phone("diff") == "no change"
    assert phone.refusal("usage", "swipe", "100,100", "500,100", status=64)["sent"] is False
