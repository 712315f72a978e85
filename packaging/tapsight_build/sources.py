"""Fetches the libraries' sources, checks them against packaging/sources.json, and unpacks them in build/sources."""

from __future__ import annotations

import base64
import hashlib
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .project import ROOT, sha256

FOLDER = ROOT / "build/sources"

# The npm packages that are bundled into the page agent: a reader of source maps, and its dependencies.
AGENT_LIBRARIES = ("@jridgewell/trace-mapping", "@jridgewell/resolve-uri", "@jridgewell/sourcemap-codec")

AGENT_JARS = {
    "android-26.jar": "3707dc100381e3bbcc57b85255fd313ae20875fc65cf3130c47e86f044ad77f0",
    "r8.jar": "4733945987ee0a840fafc34080b135259e01678412e07212b23f706334290294",
}


@dataclass(frozen=True)
class Source:
    name: str
    sha256: str
    debian: str  # The same release as a source package, and its suite.
    url: str = ""
    debian_sha256: str = ""  # If Debian has repacked it.
    licenses: Sequence[str] = ()
    keep: str = "(.+)"  # A pattern for the files to unpack. Its group is their new name.
    has_top_folder: bool = True
    for_tests: bool = False  # It comes only from Debian.


SOURCES = [Source(**fields) for fields in json.loads((ROOT / "packaging/sources.json").read_text())]


def debian_mirror() -> str:
    """Empty on other systems."""
    if not shutil.which("apt-get"):
        return ""
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    return subprocess.check_output(query, text=True).partition("\n")[0]


def download_with_apt(sources: list[Source], mirror: str, folder: Path) -> None:
    """With lists of its own, so it needs no root and changes nothing on the system."""
    (folder / "apt/lists/partial").mkdir(parents=True)
    suites = sorted({source.debian.split("/")[1] for source in sources})
    (folder / "apt/sources.list").write_text("".join(f"deb-src {mirror} {suite} main\n" for suite in suites))
    places = {"Etc::SourceList": "sources.list", "Etc::SourceParts": "none", "State::Lists": "lists", "Cache": ""}
    apt = ["apt-get", "-qq", *(f"-oDir::{name}={folder}/apt/{place}" for name, place in places.items())]
    for words in (["update"], *(["source", "--download-only", "--tar-only", source.debian] for source in sources)):
        done = subprocess.run([*apt, *words], cwd=folder, capture_output=True, text=True)
        if done.returncode != 0:
            raise SystemExit(f"error: apt-get could not fetch the libraries' sources\n{done.stderr}")


def download(source: Source, archive: Path) -> None:
    if not source.url:
        raise SystemExit(f"error: {source.name} is fetched only on Debian")
    try:
        with urllib.request.urlopen(source.url, timeout=60) as response:
            archive.write_bytes(response.read())
    except OSError as fault:
        raise SystemExit(
            f"error: cannot fetch {source.url}: {fault}\nhint: check the network and https_proxy"
        ) from None


def unpack(source: Source, archive: Path, folder: Path) -> None:
    pattern = re.compile(("[^/]+/" if source.has_top_folder else "") + source.keep)
    with tarfile.open(archive) as tar:
        for member in tar:
            if member.isfile() and (kept := pattern.fullmatch(member.name)) and (content := tar.extractfile(member)):
                (folder / kept[1]).parent.mkdir(parents=True, exist_ok=True)
                (folder / kept[1]).write_bytes(content.read())
    (folder / ".pinned").write_text(source.sha256)


def is_unpacked(source: Source) -> bool:
    mark = FOLDER / source.name / ".pinned"
    return mark.exists() and mark.read_text() == source.sha256


def fetch_agent_jars() -> None:
    if subprocess.run([ROOT / "scripts/setup.sh", "jars"], stdout=sys.stderr).returncode != 0:
        raise SystemExit("error: Maven could not fetch the tools for Android's agent; its messages are above")
    for name, expected in AGENT_JARS.items():
        if sha256(jar := ROOT / ".jars" / name) != expected:
            raise SystemExit(f"error: {jar} does not have the pinned checksum\nhint: delete it, and try again")


def fetch_npm_package(package: str, folder: str, keep: str = "(.+)") -> None:
    """Unpacks the release that package-lock.json pins. It needs no Node.js."""
    pinned = json.loads((ROOT / "package-lock.json").read_text())["packages"][f"node_modules/{package}"]
    registry = os.environ.get("npm_config_registry", "https://registry.npmjs.org").rstrip("/")  # noqa: SIM112
    url = f"{registry}/{package}/-/{package.split('/')[-1]}-{pinned['version']}.tgz"
    source = Source(folder, pinned["integrity"], "", url, keep=keep)
    if is_unpacked(source):
        return
    print("Fetching", package, file=sys.stderr)
    with tempfile.TemporaryDirectory() as downloads:
        archive = Path(downloads, "package.tar")
        download(source, archive)
        if "sha512-" + base64.b64encode(hashlib.sha512(archive.read_bytes()).digest()).decode() != source.sha256:
            raise SystemExit(f"error: {package} does not have the pinned checksum")
        unpack(source, archive, FOLDER / folder)


def fetch_from_npm() -> None:
    """Fetches esbuild for this machine, and the page agent's libraries."""
    machine = "arm64" if platform.machine() in ("arm64", "aarch64") else "x64"
    fetch_npm_package(f"@esbuild/{sys.platform}-{machine}", "esbuild", keep="bin/(esbuild)")
    (FOLDER / "esbuild/esbuild").chmod(0o755)
    for package in AGENT_LIBRARIES:
        fetch_npm_package(package, f"npm/{package}")


def fetch_sources(for_tests: bool = False) -> None:
    fetch_agent_jars()
    fetch_from_npm()
    fetch(*(source.name for source in SOURCES if for_tests or not source.for_tests))


def fetch(*names: str) -> None:
    """Debian's own mirror is used where there is one, and elsewhere each project's site."""
    wanted = [source for source in SOURCES if source.name in names and not is_unpacked(source)]
    if not wanted:
        return
    print("Fetching", ", ".join(source.name for source in wanted), file=sys.stderr)
    with tempfile.TemporaryDirectory() as name:
        downloads = Path(name)
        if mirror := debian_mirror():
            download_with_apt(wanted, mirror, downloads)
        else:
            for source in wanted:
                download(source, downloads / f"{source.name}.tar")
        archives = {sha256(path): path for path in downloads.glob("*.tar*")}
        for source in wanted:
            archive = archives.get(source.sha256) or archives.get(source.debian_sha256)
            if not archive:
                raise SystemExit(f"error: the source of {source.name} does not have the pinned checksum")
            shutil.rmtree(FOLDER / source.name, ignore_errors=True)
            unpack(source, archive, FOLDER / source.name)
