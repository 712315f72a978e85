"""The hooks through which pip, pipx and uv build from source (PEP 517)."""

from __future__ import annotations

import subprocess
import tempfile
from pathlib import Path

from .archives import write_tar
from .compiler import check_tools, compile_program, stage
from .project import ROOT, VERSION, host_target
from .sources import fetch_sources
from .wheel import DIST_INFO, metadata, write_wheel


def get_requires_for_build_wheel(config_settings: object = None) -> list[str]:
    """What is missing is reported before anything large is fetched."""
    host_target()
    check_tools()
    return (ROOT / "packaging/requirements.txt").read_text().split()


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    (folder := Path(metadata_directory, DIST_INFO)).mkdir()
    (folder / "METADATA").write_bytes(metadata())
    return DIST_INFO


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    target = host_target()
    fetch_sources()
    with tempfile.TemporaryDirectory() as work:
        compile_program(target, Path(work))
        stage(Path(work), Path(work, "installed"))
        return write_wheel(target, Path(work, "installed"), Path(wheel_directory)).name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    names = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")[:-1]
    entries: dict[str, Path | bytes] = {"PKG-INFO": metadata(), **{name: ROOT / name for name in names}}
    return write_tar(Path(sdist_directory, f"tapsight-{VERSION}.tar.gz"), f"tapsight-{VERSION}", entries).name
