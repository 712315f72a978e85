"""The suites: our own cases, and real libraries."""

from collections.abc import Callable
from pathlib import Path
from zipfile import ZipFile

from android.build import JARS, QUICK_JVM, joined, run, step
from translator.judge import HERE, JUNIT, Suite, javac, tools


def huge_test() -> str:
    """Methods near the JVM's limit, which pass it in translation."""
    words = ", ".join(f'"w{i}"' for i in range(7000))
    steps = "\n".join(
        f"case {i}: try {{ sum += pick(new long[] {{sum, {i}}}, text); share += 0.5f; }}"
        f" catch (IllegalStateException e) {{ text = e.getMessage(); mean += {i}; continue; }} break;"
        for i in range(850)
    )
    return f"""package cases;
    public class HugeTest {{
      public static final String[] WORDS = {{{words}}};
      @org.junit.Test public void table() {{
        for (int i = 0; i < 7000; i++) org.junit.Assert.assertEquals("w" + i, WORDS[i]);
      }}
      public static int pick(long[] pair, String text) {{
        if (pair[1] % 5 == 0) throw new IllegalStateException("at " + pair[1]);
        return text.length();
      }}
      public String walk(long sum, float share, double mean, String text) {{
        for (int turn = 0; turn < 850; turn++) switch (turn * 7 % 850) {{ {steps} }}
        return sum + " " + share + " " + mean + " " + text;
      }}
      @org.junit.Test public void jumpsAndHandlers() {{
        org.junit.Assert.assertEquals("3993 342.0 71828.0 at 815", walk(1, 2, 3, ""));
      }}
    }}"""


def compiled(name: str, libraries: list[Path], write_more: Callable[[Path], object] = lambda folder: None) -> Path:
    """A jar of the sources in the folder of this name."""
    sources = list((HERE / name).glob("*.java"))

    def make(folder: Path) -> None:
        write_more(folder)
        javac([*sources, *folder.glob("*.java")], [*libraries, *JUNIT], folder)
        with ZipFile(folder / "tests.jar", "w") as jar:
            for file in folder.rglob("*.class"):
                jar.write(file, file.relative_to(folder))

    return step(f"translator_{name}", [Path(__file__), *sources], make) / "tests.jar"


def cases() -> Suite:
    return Suite("cases", [compiled("cases", [], lambda folder: (folder / "HugeTest.java").write_text(huge_test()))])


def add_odd_dex(archive: Path) -> None:
    """As the archive's first dex file, whose classes win."""
    odd = archive.with_suffix(".dex")
    run("java", *QUICK_JVM, "-cp", joined(tools()), "tools.WriteOddDex", odd)
    ordinary = ZipFile(archive).read("classes.dex")
    with ZipFile(archive, "w") as both:
        both.write(odd, "classes.dex")
        both.writestr("classes2.dex", ordinary)


def kotlin() -> Suite:
    library = list((JARS / "probe").glob("kotlin-stdlib-*.jar"))
    return Suite("kotlin", [*library, compiled("kotlin", library)])


def commons(name: str, skipped: str) -> Suite:
    return Suite(name, sorted((JARS / "translator").glob(f"commons-{name}-*.jar")), skipped)


def all_suites() -> list[Suite]:
    """What is skipped sleeps or repeats itself for seconds."""
    slow_math = r"\.random\.(?!Well512a)|CMAES|BOBYQA|FastMathTest|PSquare|HighPrecision|FixedElapsed|Kolmogorov|Fitter"
    return [
        cases(),
        kotlin(),
        commons("codec", "Performance|MessageDigestAlgorithms"),
        commons("collections4", "PassiveExpiring|LRUMap"),
        commons("lang3", "StopWatch|Concurrency|Semaphore|ExtendedMessage|FastDate.*Parser(_TimeZoneStrategy)?Test"),
        commons("math3", slow_math + "|FieldRotation|IterativeLegendre"),
    ]
