"""Builds the test device's apps, the agent and the kit. Each step is kept in .jars/built until its inputs change."""

import fcntl
import hashlib
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from zipfile import ZipFile

from pages import ROOT

JARS = ROOT / ".jars"
TOOLKITS = JARS / "toolkits"
FRAMEWORK = JARS / "android-34.jar"
LAB = ROOT / "lab/android"
LISTS = [LAB / "libraries.txt", LAB / "AndroidManifest.xml"]
QUICK_JVM = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]
COMPILER = re.compile(r"trove4j|kotlin-(com|daemon|reflect|script)")


def run(*words: object) -> None:
    subprocess.run(list(map(str, words)), check=True, stdout=sys.stderr)


def joined(paths: Iterable[Path]) -> str:
    return ":".join(map(str, paths))


def step(name: str, inputs: Iterable[Path], make: Callable[[Path], None]) -> Path:
    """The folder that `make` filled from these inputs."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted([Path(__file__), *inputs]))).hexdigest()
    folder = JARS / "built" / f"{name}-{digest[:16]}"
    folder.parent.mkdir(exist_ok=True)
    with (folder.parent / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "done").exists():
            for old in folder.parent.glob(f"{name}-*"):
                shutil.rmtree(old)
            folder.mkdir()
            make(folder)
            (folder / "done").touch()
    return folder


def unpack_libraries(folder: Path) -> None:
    """Does what Android's Gradle plugin would: takes the classes out of each archive, and links all resources."""
    aapt2 = ZipFile(JARS / "aapt2.jar").extract("aapt2", folder)
    Path(aapt2).chmod(0o755)
    packages: set[str] = set()
    resources: list[object] = []
    for archive in sorted(TOOLKITS.glob("*.aar")):
        with ZipFile(archive) as contents:
            (folder / f"{archive.stem}.jar").write_bytes(contents.read("classes.jar"))
            if wanted := [name for name in contents.namelist() if name.startswith("res/") and "." in name]:
                contents.extractall(folder / archive.stem, wanted)
                run(aapt2, "compile", "--dir", folder / archive.stem / "res", "-o", folder / f"{archive.stem}.zip")
                resources += ["-R", folder / f"{archive.stem}.zip"]
                packages |= set(re.findall(r'package="(.*?)"', contents.read("AndroidManifest.xml").decode()))
    manifest = LAB / "AndroidManifest.xml"
    linked = ["-o", folder / "resources.apk", "--java", folder / "java", "--extra-packages", ":".join(packages)]
    run(aapt2, "link", "-I", FRAMEWORK, "--manifest", manifest, "--auto-add-overlay", *linked, *resources)
    run("javac", "-nowarn", "-d", folder, *(folder / "java").rglob("*.java"))
    (folder / "com/android/tools").mkdir(parents=True)
    settings = f"android_merged_manifest={manifest}\nandroid_resource_apk={folder}/resources.apk\n"
    (folder / "com/android/tools/test_config.properties").write_text(settings)


def compile_kotlin(sources: list[Path], libraries: list[Path], folder: Path) -> None:
    """Kotlin reads the Java sources too, for their declarations."""
    compiler = [jar for jar in TOOLKITS.glob("*.jar") if COMPILER.match(jar.name) or jar in libraries]
    plugin = f"-Xplugin={next(TOOLKITS.glob('kotlin-compose-*'))}"
    options = ["-no-stdlib", "-Werror", "-jvm-target", "17", plugin, "-cp", joined(libraries), "-d", folder]
    run("java", *QUICK_JVM, "-cp", joined(compiler), "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", *options, *sources)


def unpacked_libraries() -> Path:
    return step("libraries", LISTS, unpack_libraries)


def toolkit_jars(unpacked: Path) -> list[Path]:
    return [*unpacked.glob("*.jar"), *(jar for jar in TOOLKITS.glob("*.jar") if not COMPILER.match(jar.name))]


def build() -> str:
    """Gives the class path."""
    unpacked = unpacked_libraries()
    libraries = [unpacked, *toolkit_jars(unpacked), *(JARS / "lab").glob("*.jar"), FRAMEWORK]
    folders = [LAB / "src", ROOT / "agents/android", ROOT / "kits/android"]
    java = [path for folder in folders for path in folder.rglob("*.java")]
    kotlin = list(LAB.rglob("*.kt"))
    compose = step("kotlin", LISTS + kotlin, lambda into: compile_kotlin(kotlin + java, libraries, into))
    options = ["-nowarn", "-Xlint:none", "-proc:none", "-cp", joined([compose, *libraries])]
    classes = step("java", LISTS + kotlin + java, lambda into: run("javac", *options, "-d", into, *java))
    return joined([classes, compose, *libraries])


if __name__ == "__main__":
    build()
