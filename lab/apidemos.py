"""Opens each of ApiDemos' activities on the built-in Android device, and counts those that show a screen."""

import argparse
import collections
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile

from pages import ROOT
from product import Product

APK = ROOT / "node_modules/android-apidemos/apks/ApiDemos-debug.apk"
PACKAGE = "io.appium.android.apis"
MIN_SHARE = 0.97
# The stack is left to grow for this many, since a new process for each would take ten times as long.
ACTIVITIES_IN_A_PROCESS = 10


def list_activities(folder: Path) -> list[str]:
    """As aapt2 reads the manifest."""
    aapt2 = Path(ZipFile(ROOT / ".jars/aapt2.jar").extract("aapt2", folder))
    aapt2.chmod(0o755)
    tree = subprocess.check_output([aapt2, "dump", "xmltree", "--file", "AndroidManifest.xml", APK], text=True)
    return re.findall(r'E: activity(?:-alias)? .*\n(?: +A: .*\n)*? +A: \S+:name\S+?="(.*?)"', tree)


def try_activity(phone: Product, name: str, pictures: Path | None) -> tuple[str, str]:
    """The outcome, and what was printed."""
    done = phone.call("open", f"{PACKAGE}/{name}")
    printed = done.stdout + done.stderr
    if done.returncode != 0:
        return ("crashes" if "! crash" in printed else "is refused"), printed
    picture = (pictures or Path(phone.env["TAPSIGHT_HOME"])) / f"{name.removeprefix(PACKAGE + '.')}.png"
    if (drawn := phone.call("screenshot", "--no-wait", "--output", picture)).returncode != 0:
        return "fails to draw", drawn.stderr
    return "opens", printed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--only", default="", help="A pattern for the activities' names")
    parser.add_argument("--keep", type=Path, help="A folder for each screen's outline and picture")
    options = parser.parse_args()
    counts: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as folder, Product(options.binary, Path(folder)) as phone:
        phone.env["TAPSIGHT_DEVICE"] = "jvm"
        phone("app", "install", APK)
        names = [name for name in list_activities(Path(folder)) if re.search(options.only, name)]
        for index, name in enumerate(names):
            if index % ACTIVITIES_IN_A_PROCESS == 0:
                phone("app", "stop", PACKAGE)
            outcome, printed = try_activity(phone, name, options.keep)
            counts[outcome] += 1
            if options.keep:
                (options.keep / f"{name.removeprefix(PACKAGE + '.')}.txt").write_text(printed)
            if outcome != "opens":
                print(name, outcome, " ".join(printed.split())[:400], flush=True)
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()), f"of {len(names)}")
    return 0 if counts["opens"] >= MIN_SHARE * len(names) else 1


if __name__ == "__main__":
    sys.exit(main())
