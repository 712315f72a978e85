"""Each visible text is printed as often as it is drawn."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from outlines import grammar
from outlines.screen import Text

# These scripts put no spaces between words, so each character counts as one.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[^\W{UNSPACED}]+|\S")


@dataclass
class Counts:
    texts: int = 0
    too_seldom: list[str] = field(default_factory=list)
    more_often: int = 0


def words(text: str) -> str:
    """Each word and mark between spaces of its own, so that a substring is a run of whole words."""
    shown = "".join(letter for letter in text if letter.isspace() or unicodedata.category(letter)[0] != "C")
    return "".join(f" {word} " for word in WORD.findall(unicodedata.normalize("NFKC", shown).casefold()))


def judge(texts: Sequence[Text], outline: str) -> Counts:
    """A text is also owed once for each longer drawn text that contains it, which could otherwise stand in for it."""
    printed = words(" ".join(grammar.strings(outline)))
    drawn = "\n".join(words(text.words) for text in texts if not text.is_fragment)
    # A mark with no letter or digit is an icon or a separator, which a name or a new line may stand for.
    wanted = Counter((words(text.words), text.is_fragment) for text in texts if any(map(str.isalnum, text.words)))
    spelling = {words(text.words): " ".join(text.words.split()) for text in texts}
    counts = Counts(wanted.total())
    for (text, is_fragment), times in wanted.items():
        owed = times if is_fragment else drawn.count(text)
        found = printed.replace(" ", "").count(text.replace(" ", "")) if is_fragment else printed.count(text)
        if found < owed:
            counts.too_seldom.append(f"{spelling[text][:60]!r}: drawn {owed}, printed {found}")
        counts.more_often += found > owed and not is_fragment
    return counts
