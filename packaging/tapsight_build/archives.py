"""The packages that are tar files: plain tarballs, npm's packages and the .deb."""

from __future__ import annotations

import io
import json
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Mapping
from pathlib import Path

from .project import LICENSE, OLDEST_GLIBC, ROOT, SUMMARY, TARGETS, VERSION, Target, file_mode, files_under

# Some tools refuse a file that is dated 1970.
FILE_TIME = 1_700_000_000


def contents(folder: Path) -> dict[str, Path]:
    return {str(path.relative_to(folder)): path for path in files_under(folder)}


def write_tar(path: Path, top: str, entries: Mapping[str, Path | bytes]) -> Path:
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        for name, source in entries.items():
            content = source.read_bytes() if isinstance(source, Path) else source
            entry = tarfile.TarInfo(f"{top}/{name}")
            entry.size, entry.mtime = len(content), FILE_TIME
            entry.mode = file_mode(source) if isinstance(source, Path) else 0o644
            archive.addfile(entry, io.BytesIO(content))
    return path


def write_tarball(target: Target, prefix: Path, out: Path) -> Path:
    name = f"tapsight-{VERSION}-{target.name}"
    return write_tar(out / f"{name}.tar.gz", name, contents(prefix))


def write_npm(name: str, fields: Mapping[str, object], files: Mapping[str, Path], out: Path) -> Path:
    manifest = {"name": name, "version": VERSION, "description": SUMMARY, "license": LICENSE, **fields}
    entries: dict[str, Path | bytes] = {"package.json": json.dumps(manifest, indent=2).encode(), **files}
    return write_tar(out / f"{name}-{VERSION}.tgz", "package", entries)


def write_npm_binary(target: Target, prefix: Path, out: Path) -> Path:
    fields = {"os": [target.system], "cpu": [target.cpu], "preferUnplugged": True}
    return write_npm(f"tapsight-{target.name}", fields, contents(prefix), out)


def write_npm_launcher(out: Path) -> Path:
    fields = {
        "bin": {"tapsight": "bin/tapsight"},
        "scripts": {"postinstall": "node install.js"},
        "optionalDependencies": {f"tapsight-{target.name}": VERSION for target in TARGETS},
    }
    files = {name: ROOT / "packaging/npm" / name for name in ("binary.js", "install.js")}
    files |= {"bin/tapsight": ROOT / "packaging/npm/bin/tapsight.js"}
    return write_npm("tapsight", fields, files | {name: ROOT / name for name in ("LICENSE", "README.md")}, out)


def write_deb(target: Target, prefix: Path, out: Path) -> Path:
    architecture = {"x64": "amd64", "arm64": "arm64"}[target.cpu]
    fields = {
        "Package": "tapsight",
        "Version": VERSION,
        "Architecture": architecture,
        "Maintainer": "The tapsight project",
        "Section": "devel",
        "Priority": "optional",
        "Installed-Size": sum(path.stat().st_size for path in files_under(prefix)) // 1024,
        "Depends": f"libc6 (>= {OLDEST_GLIBC})",
        "Recommends": "adb, libcurl4",
        "Suggests": "chromium | google-chrome-stable, ffmpeg",
        "Description": f"{SUMMARY}\n It reads an app's screen as text, acts on it by touch, and prints what changed.",
    }
    deb = out / f"tapsight_{VERSION}_{architecture}.deb"
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        shutil.copytree(prefix, root / "usr")
        (root / "usr/share/zsh/site-functions").rename(root / "usr/share/zsh/vendor-completions")
        (root / "DEBIAN").mkdir()
        (root / "DEBIAN/control").write_text("".join(f"{name}: {value}\n" for name, value in fields.items()))
        for path in [root, *root.rglob("*")]:
            path.chmod(file_mode(path))
        # Older systems cannot read zstd, which is Ubuntu's default.
        command = ["dpkg-deb", "--root-owner-group", "-Zgzip", "-z6", "--build", str(root), str(deb)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return deb
