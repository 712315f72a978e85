"""What every package says about the project, and the systems that there are packages for."""

from __future__ import annotations

import hashlib
import platform
import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SUMMARY = "Eyes and hands on Android, iOS and mobile web, for coding agents"
LICENSE = "Apache-2.0"
[VERSION] = re.findall(r"project\(tapsight VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())

OLDEST_GLIBC = "2.17"
OLDEST_MACOS = "13.0"


@dataclass(frozen=True)
class Target:
    """A system and a processor, as Node calls them."""

    system: str
    cpu: str

    @property
    def name(self) -> str:
        return f"{self.system}-{self.cpu}"

    @property
    def is_mac(self) -> bool:
        return self.system == "darwin"

    @property
    def machine(self) -> str:
        return {"x64": "x86_64", "arm64": "aarch64"}[self.cpu]

    @property
    def triple(self) -> str:
        return f"{self.machine}-macos.{OLDEST_MACOS}" if self.is_mac else f"{self.machine}-linux-gnu.{OLDEST_GLIBC}"


TARGETS = [Target(system, cpu) for system in ("linux", "darwin") for cpu in ("x64", "arm64")]


def host_target() -> Target:
    cpu = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
    host = Target(platform.system().lower(), cpu)
    if host not in TARGETS:
        raise SystemExit(
            f"error: tapsight does not run on {platform.system()} {platform.machine()}\n"
            "hint: it needs Linux or macOS, on x86-64 or arm64. On Windows, install it inside WSL: wsl --install"
        )
    return host


def files_under(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def file_mode(path: Path) -> int:
    """The same for every builder's umask."""
    return 0o755 if path.stat().st_mode & 0o100 else 0o644
