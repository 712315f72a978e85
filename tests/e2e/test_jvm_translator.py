"""The dex translator on the cases that are hard for it. `make translator` adds real libraries' tests."""

import pytest

from translator.judge import dex, run_tests, translate, unsound_methods
from translator.suites import add_odd_dex, cases


@pytest.mark.parametrize("mode", ["debug", "release"])
def test_code_does_the_same_after_a_trip_through_dex(mode, tmp_path):
    suite = cases()
    archive = dex(suite, mode, tmp_path)
    add_odd_dex(archive)
    jar = translate(archive)
    results = run_tests([jar], suite.test_classes(), tmp_path)
    assert {name for name, _ in results} == set(suite.test_classes())
    assert {test: fault for test, fault in results.items() if fault} == {}
    assert unsound_methods(jar) == []
