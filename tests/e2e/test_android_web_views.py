"""A real Chromium behind the test device's WebView, which has no accessibility tree."""

import re

import pytest

from harness import ref
from pages import feed

both_routes = pytest.mark.parametrize("route", ["android", "stock"])


@both_routes
def test_a_page_and_its_app_are_one_outline_with_real_touches(request, route):
    """Report 21."""
    phone = request.getfixturevalue(route)
    outline = phone.show("""<button id=buy onclick='this.textContent = "Bought"; console.log("sold")'>Buy</button>
        <p class=price>12 euros</p><input aria-label=Name id=who><script>tapsight = {state: () => ({a: 1})}</script>""")
    assert all(text in outline for text in ['"Article"', 'Button "Buy"', '"12 euros"', 'Button "Settings"'])
    buy = ref(outline, '"Buy"')
    assert phone("tap", buy) == f'~ {buy} Button "Bought"'
    assert (phone.clicks, phone.record()["touches"]) == (["buy"], ["down", "up"])
    phone("assert", "css=.price")
    phone("fill", "Name", "Zoë 山田")
    phone("fill", "Name", "語")
    assert phone.page("who.value") == "語"
    assert 'info "sold"' in phone("logs")
    assert '"Edit profile"' in phone("tap", "Settings")


def test_a_page_scrolls_exactly_and_after_a_turn(android):
    assert re.search(r'"Post 1"\n.*"The text of post 1"\n.*"Like"', android.show(feed(100)))
    android("scroll", "down", "300")
    assert android.page("scrollY") == pytest.approx(300, abs=1)
    android("orientation", "landscape")
    android("tap", "Post 30")
    assert android.clicks == ["Post 30"]


def test_a_web_view_that_cannot_be_inspected_says_so_once(android):
    """Report 21."""
    android("ui")
    outline = android("open", "perch://web?inspect=no&url=about:blank")
    assert "WebView" in outline
    assert "opaque" in outline
    assert "setWebContentsDebuggingEnabled" in outline
    assert "setWebContentsDebuggingEnabled" not in android("ui")
