"""On a Mac a tree costs as much as dozens of hit tests, so each command's share of both is counted."""

import json
from collections import Counter

import pytest

from harness import ref, until

SLIDING = """<div id=panel style="margin-top: 200px; translate: 0 0; transition: translate .6s linear">
    <button onclick="panel.style.translate = '0 300px'; this.textContent = 'Moved'">Move</button></div>"""


def spent(simulator, *words):
    calls = simulator.device.backstage.calls
    calls.clear()
    simulator(*words)
    return Counter(calls)["elements"], Counter(calls)["hit test"]


def test_an_unchanged_screen_takes_one_read_and_a_tap_two(simulator):
    like = ref(simulator.sample(), '"Like 10"')
    while "not all searched" in simulator("ui"):
        pass
    for _ in range(3):
        reads, hit_tests = spent(simulator, "ui")
        assert (reads, hit_tests <= 2) == (1, True)
    reads, hit_tests = spent(simulator, "tap", like)
    assert (reads, hit_tests <= 8) == (2, True)


def test_a_screen_that_was_searched_is_not_searched_again(simulator):
    simulator.sample()
    _, first = spent(simulator, "tap", "Settings")
    simulator("tap", "Home")
    reads, again = spent(simulator, "tap", "Settings")
    assert (reads, again <= 8 < first) == (2, True)
    assert '"Settings" selected' in simulator("ui")


def test_one_read_is_not_the_answer_while_its_elements_move(simulator):
    simulator.show(SLIDING)
    assert simulator.data("tap", "Move")["settled"]
    assert simulator.page("panel.getAnimations().length") == 0


def test_a_recovered_element_that_changed_unseen_is_not_tapped(simulator):
    tab = ref(simulator.sample(), '"Settings"')
    simulator("ui")
    simulator.page("""[...document.querySelectorAll("[role=tab]")].at(-1).textContent = "Erase all" """)
    assert simulator.refusal("stale_ref", "tap", tab)["sent"] is False


def test_a_slow_search_stops_in_time_and_goes_on_later(simulator):
    simulator.sample()
    simulator.faults["profile"] = "slow"
    answer = simulator.data("ui", "--seed-cell-width", "80", "--seed-cell-height", "20")
    assert "! not all searched" in answer["outline"]
    assert answer["probes"] <= 2 / 0.089 + 2
    del simulator.faults["profile"]
    until(lambda: "not all searched" not in simulator("ui"))


def test_a_failed_hit_test_costs_only_what_it_would_have_found(simulator):
    simulator.faults["refuse-hit test"] = {"error": "The bridge timed out"}
    outline = simulator("ui")
    assert ('"Like 10"' in outline, "! not all searched" in outline, "timed out" in outline) == (True, True, True)
    del simulator.faults["refuse-hit test"]
    assert '"Settings"' in simulator("ui")


def test_the_bridges_word_for_an_empty_point_is_no_failure(simulator):
    simulator.env["TAPSIGHT_IOS_READER"] = "bridge"
    assert "!" not in simulator("ui")


def test_a_companion_that_pauses_after_each_event_gets_fewer_events(simulator):
    simulator.faults["pausing-input"] = True
    simulator.sample()
    simulator("scroll", "down", "300")
    assert simulator.page("scrollY") == pytest.approx(300, abs=1)
    simulator.device.backstage.calls.clear()
    simulator("swipe", "up", "200", "--duration", "800ms")
    assert simulator.device.backstage.calls.count("input") <= 800 / 80 + 4


@pytest.mark.parametrize("fault", ["xcode-27", "deaf-pasteboard"])
def test_the_old_clipboard_is_never_pasted(simulator, fault):
    simulator.show('<input id=note aria-label=Note style="margin: 99px">')
    simulator("tap", "Note")
    simulator.sim.pasteboard = "old"
    simulator.faults[fault] = True
    answer = json.loads(simulator.call("paste", "né", "--json").stdout)
    assert (answer["ok"], simulator.page("note.value")) == ((True, "né") if fault == "xcode-27" else (False, ""))
