"""Puts classes through dex and back, and compares what their tests do before and after."""

import re
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zipfile import ZipFile

from android.build import JARS, QUICK_JVM, joined, run, step
from pages import ROOT

HERE = Path(__file__).parent
JUNIT = [JARS / "lab/junit-4.13.2.jar", JARS / "lab/hamcrest-core-1.3.jar"]
SECONDS_FOR_A_CLASS = 60

# A test's class and name.
Test = tuple[str, str]
# Why each test failed, which is empty if it passed.
Results = dict[Test, str]


@dataclass(frozen=True)
class Suite:
    name: str
    jars: list[Path]
    # A pattern for the test classes that are left out.
    skipped: str = "^$"

    def test_classes(self) -> list[str]:
        files = [name for jar in self.jars for name in ZipFile(jar).namelist()]
        names = [name.removesuffix(".class").replace("/", ".") for name in files if name.endswith("Test.class")]
        return sorted(name for name in names if "$" not in name and not re.search(self.skipped, name))


@cache
def product_options() -> list[str]:
    source = (ROOT / "src/platforms/jvm/launch.cpp").read_text()

    def words(constant: str) -> list[str]:
        return "".join(re.findall(r'"(.*?)"', source.split(f"{constant} =")[1].split(";")[0])).split()

    opened = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in words("k_opened_packages")]
    return words("k_jvm_options") + opened


@cache
def java_home() -> str:
    settings = subprocess.run(["java", "-XshowSettings:properties", "-version"], capture_output=True, text=True)
    return str(re.findall(r"java\.home = (.*)", settings.stderr)[0])


def javac(sources: Iterable[Path], libraries: list[Path], folder: Path) -> None:
    options = ["-J-XX:TieredStopAtLevel=1", "-g", "-proc:none", "-XDstringConcat=inline", "--release", "17"]
    run("javac", *options, "-cp", joined(libraries), "-d", folder, *sources)


@cache
def tools() -> list[Path]:
    """The class path of the translator and the programs in tools/."""
    sources = [*(ROOT / "agents/jvm/dev/tapsight/jvm/dex").glob("*.java"), *(HERE / "tools").glob("*.java")]
    libraries = [jar for jar in (JARS / "jvm").glob("*.jar") if re.match("asm|smali|guava|failureaccess", jar.name)]
    libraries.append(JARS / "asm-analysis.jar")
    built = step("translator", sources, lambda folder: javac(sources, libraries + JUNIT, folder))
    return [built, *libraries, *JUNIT]


def dex(suite: Suite, mode: str, folder: Path) -> Path:
    """The mode is d8's `debug` or `release`."""
    archive = folder / f"{mode}.zip"
    options = [f"--{mode}", "--min-api", "26", "--lib", java_home(), "--map-diagnostics", "warning", "info"]
    options += [word for jar in JUNIT for word in ("--classpath", str(jar))]
    d8 = ["java", *QUICK_JVM, "-cp", JARS / "r8.jar", "com.android.tools.r8.D8"]
    words = [*d8, *options, "--output", archive, *suite.jars]
    subprocess.run(list(map(str, words)), check=True, stdout=subprocess.DEVNULL)
    return archive


def translate(archive: Path) -> Path:
    jar = archive.with_suffix(".jar")
    run("java", *product_options(), "-cp", joined(tools()), "tools.Translate", archive, jar)
    return jar


def unsound_methods(jar: Path) -> list[str]:
    command = ["java", *QUICK_JVM, "-cp", joined(tools()), "tools.Check", str(jar)]
    return subprocess.check_output(command, text=True).splitlines()


def unpack_resources(suite: Suite, folder: Path) -> None:
    """To where the tests that read them as files expect them."""
    resources = folder / "src/test/resources"
    for jar in map(ZipFile, suite.jars):
        jar.extractall(resources, [name for name in jar.namelist() if not name.endswith(".class")])


def run_tests(jars: list[Path], classes: list[str], folder: Path) -> Results:
    """A class that hangs or ends the JVM loses only its own results."""
    results: Results = {}
    file = folder / "results.txt"
    path = joined([*jars, folder / "src/test/resources", tools()[0], *JUNIT])
    java = ["java", *product_options(), "-cp", path, "tools.RunTests", str(file), str(SECONDS_FOR_A_CLASS)]
    while classes:
        file.unlink(missing_ok=True)
        subprocess.run(java + classes, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        rows = [line.split("\t") for line in file.read_text().splitlines()]
        results |= {(row[0], row[1]): row[2] for row in rows if len(row) == 3}
        classes = classes[classes.index(rows[-1][0]) + 1 :]
    return results


def passed(results: Results) -> set[Test]:
    return {test for test, fault in results.items() if not fault}


def failures(tests: set[Test], jars: list[Path], folder: Path) -> Results:
    results = run_tests(jars, sorted({name for name, _ in tests}), folder)
    return {test: results.get(test, "it did not run to its end") for test in sorted(tests - passed(results))}
