"""Seeds regressions into ApiDemos, by changing one value in a compiled layout."""

import random
import re
import struct
from pathlib import Path
from zipfile import ZipFile

from apidemos import APK

# An activity, and the layout that it shows.
SCREENS = {
    ".view.Controls1": "controls_1",
    ".view.TableLayout10": "table_layout_10",
    ".view.RadioGroup1": "radio_group_1",
    ".view.LinearLayout3": "linear_layout_3",
    ".view.RelativeLayout2": "relative_layout_2",
    ".view.ScrollBar1": "scrollbar1",
    ".view.TableLayout6": "table_layout_6",
    ".app.AlertDialogSamples": "alert_dialog",
}

DIMENSION, BOOLEAN = 0x05, 0x12


def change_value(layout: bytes, luck: random.Random) -> tuple[str, bytes]:
    """Each attribute of a compiled layout ends in a size of 8, a zero, a type and four bytes."""
    found = luck.choice(list(re.finditer(rb"\xff{4}\x08\x00\x00([\x01\x05\x12])(....)", layout, re.DOTALL)))
    kind, [value] = found[1][0], struct.unpack("<I", found[2])
    if kind == DIMENSION:
        name, value = "layout", value + (12 << 8)
    elif kind == BOOLEAN:
        name, value = "state", 0 if value else 0xFFFFFFFF
    else:
        name, value = "resource", value + 1  # The next string, colour or picture.
    return name, layout[: found.start(2)] + struct.pack("<I", value) + layout[found.end(2) :]


def write_seeded_apk(file: Path, activity: str, luck: random.Random) -> str:
    """Returns the kind of regression. It may have no effect, or crash the app."""
    kind = ""
    with ZipFile(APK) as original, ZipFile(file, "w") as seeded:
        for entry in original.infolist():
            data = original.read(entry)
            if entry.filename == f"res/layout/{SCREENS[activity]}.xml":
                kind, data = change_value(data, luck)
            seeded.writestr(entry.filename, data)
    return kind
