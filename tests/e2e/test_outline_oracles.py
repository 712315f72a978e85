"""A seeded share of `python -m outlines`, and proof that each oracle can fail."""

import os
import subprocess
import sys

import pytest

from harness import BINARY
from outlines import completeness, conservation, sources
from outlines.dumps import Dump
from outlines.screen import Text
from outlines.verdicts import Trial, Verdict
from pages import ROOT
from product import Product

EARLIER = """App: Rota 402x874
[Top]
@1 Button "Back"
[Content] more below
Table "Name" | "Mon"
"Ana" | -
"Total" "120"
"84%"
@2 #1 Cell "Pears" | "4" | @3 Button "Edit"
@4 Button "Save" disabled
@5..7 Button keys "q w e"
@8..12 Button "Friday 1" to "Tuesday 5"
"""


@pytest.mark.parametrize(
    "share",
    [
        ["--generated", "6", "--only", "generated/dump-*", "--changes", "150"],
        ["--generated", "16", "--only", "generated/page-*", "--changes", "20"],
        ["--generated", "0", "--kits", "bootstrap/lists", "vant/form", "--changes", "8"],
    ],
    ids=["dumps", "pages", "kits"],
)
def test_no_oracle_finds_a_difference(share):
    command = [sys.executable, "-m", "outlines", BINARY, *share]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(ROOT / "lab")}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("drawn", "outline", "too_seldom", "more_often"),
    [
        (["2", "–", "2"], '"2" "–"', 1, 0),
        (["2", "Level 2"], '"Level 2"', 1, 0),
        (["12"], '@12 #12 Cell "120"', 1, 0),
        (["SAVE", "a\n b", 'say "hi"'], r'@1 Button "Save draft" "a" "b" "say \"hi\""', 0, 0),
        (["Food"], '"Food"\n@1 Button "Open Food"', 0, 1),
    ],
)
def test_conservation_counts_whole_words(drawn, outline, too_seldom, more_often):
    counts = conservation.judge([Text(words, 0) for words in drawn], outline)
    assert (len(counts.too_seldom), counts.more_often) == (too_seldom, more_often)


def test_sensitivity_finds_an_outline_that_ignores_the_screen(tmp_path):
    class Frozen(Dump):
        def outline(self, *flags):
            return EARLIER

    [scene] = sources.generated_dumps(tmp_path, 0, 1)
    verdict = Verdict()
    Trial(Frozen(Product(BINARY, tmp_path), scene.path, tmp_path), verdict).make_changes("0", 25, range(200))
    assert verdict.counts["unseen"] == 25
    assert all(verdict.counts[kind] for kind in ("digit", "state", "move", "swap"))


@pytest.mark.parametrize(
    ("old", "new", "complete", "incomplete"),
    [
        ('"84%"', '"90%"', '~ "90%" was "84%"', '~ "90%"'),
        ('"84%"', '"90%"', 'no change, except live text:\n~ "90%" was "8…', "no change"),
        ('"120"', '"121"', '~ "Total" "121"', '+ "Total" "121"'),
        ('"Ana" | -', '"Ana" | "Late"', '~ "Ana" | "Late"', '~ "Ana"'),
        ('"4"', '"5"', '~ @2 #3 Cell "Pears" | "5" | @3 Button "Edit"', '~ @2 Cell "Pears" | "5"'),
        (" disabled", "", '~ @4 Button "Save" enabled', '~ @1 Button "Save" enabled'),
        ('"Total" "120"\n', "", '- "Total"', '- "Ana"'),
        ('"84%"\n@2 #1 Cell "Pears" | "4" | @3 Button "Edit"\n', "", "- 2 lines gone: @2..3", "- 3 lines gone: @2..3"),
        ('"q w e"', '"q w r"', '~ @7 Button "r"', '~ @6 Button "r"'),
        (
            '@8..12 Button "Friday 1"',
            '@8 Button "Friday 1" selected\n@9..12 Button "Saturday 2"',
            '~ @8 Button "Friday 1" selected',
            "no change",
        ),
        (
            EARLIER[EARLIER.index("Table") :],
            '"Done"',
            'App: Rota 402x874\n[Top] as before\n[Content]\n"Done"',
            'App: Rota 402x874\n[Content]\n"Done"',
        ),
    ],
)
def test_completeness_reads_each_form_of_difference(old, new, complete, incomplete):
    later = EARLIER.replace(old, new)
    assert completeness.judge(EARLIER, complete, later, refs_last=True) == []
    assert completeness.judge(EARLIER, incomplete, later, refs_last=True)
