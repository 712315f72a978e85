"""Times the built-in Android device on ApiDemos and on a Compose app, and on any other APKs that are given."""

import argparse
import math
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from android.build import FRAMEWORK, compile_kotlin, run, step, toolkit_jars, unpacked_libraries
from apidemos import APK as API_DEMOS
from limits import Rows, report
from probe.build import add_dex, dex
from product import Product

INBOX = Path(__file__).parent / "inbox"
RUNS = 5


def build_inbox(label: str) -> Path:
    """As in Gradle's debug build, the libraries have dex files of their own."""
    unpacked = unpacked_libraries()
    jars = [jar for jar in toolkit_jars(unpacked) if not jar.name.startswith(("react", "fbcore"))]
    library_dex = step(
        "inbox_libraries", [Path(__file__)], lambda into: dex([*jars, *unpacked.rglob("R*.class")], into)
    )

    def package(folder: Path) -> None:
        (source := folder / "Inbox.kt").write_text((INBOX / source.name).read_text().replace("First", label))
        compile_kotlin([source], [*jars, FRAMEWORK], folder)
        dex(list(folder.rglob("*.class")), folder)
        resources = [word for archive in sorted(unpacked.glob("*.zip")) for word in ("-R", archive)]
        options = ["--manifest", INBOX / "AndroidManifest.xml", "--auto-add-overlay", "-o", folder / "inbox.apk"]
        run(unpacked / "aapt2", "link", "-I", FRAMEWORK, *options, *resources)
        add_dex(folder / "inbox.apk", [folder, library_dex])

    return step(f"inbox_{label}", [Path(__file__), *INBOX.iterdir()], package) / "inbox.apk"


def seconds_of(phone: Product, *words: object) -> float:
    start = time.monotonic()
    phone(*words)
    return time.monotonic() - start


def median_of(measure: Callable[[], float], runs: int = RUNS) -> float:
    return statistics.median(measure() for _ in range(runs))


def megabytes(phone: Product) -> float:
    [status] = phone.data("daemon", "status")["daemons"]
    daemon = psutil.Process(status["pid"])
    return float(sum(process.memory_info().rss for process in [daemon, *daemon.children(recursive=True)]) / 1e6)


def time_app(phone: Product, name: str, apk: Path, cold_limit: float) -> Rows:
    def cold(*, translates: bool) -> float:
        phone("daemon", "stop", "--all")
        if translates:
            for cache in Path(phone.env["XDG_CACHE_HOME"]).glob("tapsight/jvm/runtime-*/classes"):
                shutil.rmtree(cache)
        return seconds_of(phone, "open", apk)

    return [
        (f"{name}: first open, with no classes cached (s)", median_of(lambda: cold(translates=True)), math.inf),
        (f"{name}: cold open (s)", median_of(lambda: cold(translates=False)), cold_limit),
        (f"{name}: ui (ms)", median_of(lambda: seconds_of(phone, "ui"), 60) * 1000, 30),
        (f"{name}: the JVM and the daemon (MB)", megabytes(phone), 1000),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("apks", type=Path, nargs="*")
    options = parser.parse_args()
    first, second = build_inbox("First"), build_inbox("Second")
    with tempfile.TemporaryDirectory() as folder, Product(options.binary, Path(folder)) as phone:
        phone.env |= {"TAPSIGHT_DEVICE": "jvm", "XDG_CACHE_HOME": folder}
        rows: Rows = [
            ("Preparing Android from a local repository (s)", seconds_of(phone, "app", "install", first), math.inf)
        ]
        rows += time_app(phone, "ApiDemos", API_DEMOS, 5) + time_app(phone, "Compose", first, 8)

        def rebuilt() -> float:
            phone("open", first)
            seconds = seconds_of(phone, "open", second)
            phone("assert", "Second build")
            return seconds

        rows.append(("Compose: a rebuilt APK (s)", median_of(rebuilt), 4))
        for apk in options.apks:
            rows += time_app(phone, apk.stem, apk, 8)
    return report(rows, decimals=1)


if __name__ == "__main__":
    sys.exit(main())
