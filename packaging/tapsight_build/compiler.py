"""Builds the program for one target, with zig as the compiler and with pinned libraries."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from .project import ROOT, Target
from .sources import AGENT_LIBRARIES, FOLDER, SOURCES

# The command that installs packages, and those of a JDK and of Maven.
PACKAGE_MANAGERS = {
    "brew": ("brew install", "temurin", "maven"),
    "apt-get": ("sudo apt-get install", "default-jdk-headless", "maven"),
    "dnf": ("sudo dnf install", "java-latest-openjdk-devel", "maven"),
    "pacman": ("sudo pacman -S", "jdk-openjdk", "maven"),
    "zypper": ("sudo zypper install", "java-devel", "maven"),
}


def has_jdk() -> bool:
    """A Mac has a `javac` that only says that there is no JDK."""
    javac = shutil.which("javac")
    return bool(javac and subprocess.run([javac, "--release", "11", "-version"], capture_output=True).returncode == 0)


def check_tools() -> None:
    """Android's agent is Java, and Maven fetches its dexer. Everything else comes from pip."""
    needs = {"a JDK (11 or later)": has_jdk(), "Maven": shutil.which("mvn")}
    missing = [name for name, found in needs.items() if not found]
    if not missing:
        return
    hint = "install that with your package manager"
    for manager, (command, *packages) in reversed(PACKAGE_MANAGERS.items()):
        if shutil.which(manager):
            hint = " ".join([command, *(package for package, name in zip(packages, needs) if name in missing)])
    raise SystemExit(f"error: building tapsight needs {' and '.join(missing)}\nhint: {hint}")


def zig_folder() -> Path:
    import ziglang

    return Path(ziglang.__path__[0])


def write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def write_mac_link_rules(target: Target, folder: Path) -> None:
    """On x86-64 zig signs only if it is given entitlements, which `zig c++` does not take."""
    write_if_changed(entitlements := folder / "entitlements.plist", '<plist version="1.0"><dict/></plist>\n')
    flags = f'-target {target.triple} -O ReleaseFast -fstrip -dead_strip -lc++ --entitlements "{entitlements}"'
    rules = {"LINK_EXECUTABLE": "build-exe", "CREATE_SHARED_MODULE": "build-lib -dynamic"}
    text = ""
    for rule, verb in rules.items():
        command = f'"{zig_folder() / "zig"}" {verb} {flags} -femit-bin=<TARGET> <OBJECTS> <LINK_LIBRARIES>'
        text += f"set(CMAKE_CXX_{rule} [[{command}]])\n"
    write_if_changed(folder / "link.cmake", text)


def write_toolchain(target: Target, folder: Path) -> Path:
    """CMake wants each tool to be one program, so each is a script that runs zig."""
    folder.mkdir(parents=True, exist_ok=True)
    flags = ["-target", target.triple, "-g0", "-fno-sanitize=undefined"]
    tools = {"cc": ["cc", *flags], "c++": ["c++", *flags], "ar": ["ar"], "ranlib": ["ranlib"]}
    for name, words in tools.items():
        write_if_changed(folder / name, f'#!/bin/sh\nexec {shlex.join([str(zig_folder() / "zig"), *words])} "$@"\n')
        (folder / name).chmod(0o755)
    settings = {
        "SYSTEM_NAME": target.system.capitalize(),
        "SYSTEM_PROCESSOR": target.machine,
        "SYSTEM_VERSION": "22" if target.is_mac else "3.10",
        "C_COMPILER": "${CMAKE_CURRENT_LIST_DIR}/cc",
        "CXX_COMPILER": "${CMAKE_CURRENT_LIST_DIR}/c++",
        "AR": "${CMAKE_CURRENT_LIST_DIR}/ar",
        "RANLIB": "${CMAKE_CURRENT_LIST_DIR}/ranlib",
        "INSTALL_NAME_TOOL": "true",
        "EXE_LINKER_FLAGS_INIT": "-s",
        "MODULE_LINKER_FLAGS_INIT": "-s",
        "TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",
        "DISABLE_PRECOMPILE_HEADERS": "ON",
        "LINK_DEPENDS_USE_LINKER": "OFF",
    }
    if target.is_mac:
        write_mac_link_rules(target, folder)
        settings["USER_MAKE_RULES_OVERRIDE"] = "${CMAKE_CURRENT_LIST_DIR}/link.cmake"
    toolchain = folder / "toolchain.cmake"
    write_if_changed(toolchain, "".join(f'set(CMAKE_{name} "{value}")\n' for name, value in settings.items()))
    return toolchain


def cmake(*words: str | Path) -> None:
    if subprocess.run(["cmake", *words], stdout=sys.stderr).returncode != 0:
        raise SystemExit("error: the build failed; its messages are above")


def compile_program(target: Target, folder: Path, *settings: str, goal: str = "all") -> None:
    toolchain = write_toolchain(target, folder / "toolchain")
    usual = ["CMAKE_BUILD_TYPE=Release", "CMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG", "CMAKE_UNITY_BUILD=ON"]
    defines = [f"-D{setting}" for setting in (*usual, f"TAPSIGHT_SOURCES={FOLDER}", *settings)]
    cmake("-S", ROOT, "-B", folder, "-G", "Ninja", "--toolchain", toolchain, *defines)
    cmake("--build", folder, "--parallel", str(os.cpu_count()), "--target", goal)


def stage(folder: Path, prefix: Path) -> None:
    """Installs a pinned build, with the licences of all that is linked into it."""
    shutil.rmtree(prefix, ignore_errors=True)
    subprocess.run(["cmake", "--install", folder, "--prefix", prefix], check=True, stdout=subprocess.DEVNULL)
    licenses = [(source.name, FOLDER / source.name / name) for source in SOURCES for name in source.licenses]
    licenses += [(Path(package).name, FOLDER / "npm" / package / "LICENSE") for package in AGENT_LIBRARIES]
    licenses += [("zig", zig_folder() / "LICENSE"), ("libc++", zig_folder() / "lib/libcxx/LICENSE.TXT")]
    for name, file in licenses:
        (place := prefix / "share/doc/tapsight/licenses" / name).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, place / file.name)
