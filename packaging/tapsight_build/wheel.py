"""A wheel that puts the binary itself on PATH, with its files beside it."""

from __future__ import annotations

import base64
import csv
import hashlib
import io
import stat
import zipfile
from pathlib import Path

from .project import LICENSE, OLDEST_GLIBC, OLDEST_MACOS, ROOT, SUMMARY, VERSION, Target, file_mode, files_under

DIST_INFO = f"tapsight-{VERSION}.dist-info"


def metadata() -> bytes:
    fields = {
        "Metadata-Version": "2.1",
        "Name": "tapsight",
        "Version": VERSION,
        "Summary": SUMMARY,
        "License": LICENSE,
        "Description-Content-Type": "text/markdown",
    }
    head = "".join(f"{name}: {value}\n" for name, value in fields.items())
    return f"{head}\n".encode() + (ROOT / "README.md").read_bytes()


def platform_tag(target: Target) -> str:
    if target.is_mac:
        return f"macosx_{OLDEST_MACOS}_{target.machine.replace('aarch64', 'arm64')}".replace(".", "_")
    return f"manylinux_{OLDEST_GLIBC}_{target.machine}".replace(".", "_")


def write_wheel(target: Target, prefix: Path, out: Path) -> Path:
    tag = f"py3-none-{platform_tag(target)}"
    entries = {}
    for path in files_under(prefix):
        place = f"scripts/{path.name}" if path.parent == prefix / "bin" else f"data/{path.relative_to(prefix)}"
        entries[f"tapsight-{VERSION}.data/{place}"] = (path.read_bytes(), file_mode(path))
    entries[f"{DIST_INFO}/METADATA"] = (metadata(), 0o644)
    about = f"Wheel-Version: 1.0\nGenerator: tapsight_build\nRoot-Is-Purelib: false\nTag: {tag}\n"
    entries[f"{DIST_INFO}/WHEEL"] = (about.encode(), 0o644)

    record = io.StringIO()
    rows = csv.writer(record)
    for name, (content, _) in entries.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        rows.writerow([name, f"sha256={digest}", len(content)])
    rows.writerow([f"{DIST_INFO}/RECORD", "", ""])
    entries[f"{DIST_INFO}/RECORD"] = (record.getvalue().encode(), 0o644)

    wheel = out / f"tapsight-{VERSION}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, (content, mode) in entries.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | mode) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel
