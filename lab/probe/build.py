"""Builds the probe's APK, as Android's Gradle plugin would: the libraries and the app get a dex file each."""

from pathlib import Path
from zipfile import ZipFile

from android.build import JARS, QUICK_JVM, joined, run, step

HERE = Path(__file__).parent
NAMES = HERE.parent / "android/src/dev/tapsight/apps/Names.java"
FRAMEWORK = JARS / "android-35.jar"


def dex(inputs: list[Path], folder: Path) -> None:
    options = ["--min-api", "26", "--lib", FRAMEWORK, "--output", folder]
    run("java", *QUICK_JVM, "-cp", JARS / "r8.jar", "com.android.tools.r8.D8", *options, *inputs)


def add_dex(apk: Path, folders: list[Path]) -> None:
    files = [file for folder in folders for file in sorted(folder.glob("*.dex"))]
    with ZipFile(apk, "a") as archive:
        for number, file in enumerate(files, 1):
            archive.write(file, f"classes{number if number > 1 else ''}.dex")


def package(libraries: list[Path], library_dex: Path, folder: Path) -> None:
    options = ["--release", "17", "-nowarn", "-Xlint:none", "-cp", joined([*libraries, FRAMEWORK])]
    run("javac", *options, "-d", folder, NAMES, *HERE.rglob("*.java"))
    dex(list(folder.rglob("*.class")), folder)
    aapt2 = Path(ZipFile(JARS / "aapt2.jar").extract("aapt2", folder))
    aapt2.chmod(0o755)
    run(
        aapt2,
        "link",
        "-I",
        JARS / "android-26.jar",
        "--manifest",
        HERE / "AndroidManifest.xml",
        "-o",
        folder / "probe.apk",
    )
    add_dex(folder / "probe.apk", [folder, library_dex])


def build() -> Path:
    """Gives the APK."""
    libraries = sorted((JARS / "probe").glob("*.jar"))
    library_dex = step("okhttp", [HERE / "libraries.txt", Path(__file__)], lambda folder: dex(libraries, folder))
    inputs = [path for path in HERE.rglob("*.*") if path.suffix in {".java", ".xml", ".txt", ".py"}]
    return step("probe", [NAMES, *inputs], lambda folder: package(libraries, library_dex, folder)) / "probe.apk"


if __name__ == "__main__":
    build()
