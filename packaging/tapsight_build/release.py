"""Makes every package from the installed files of each target, with a formula and checksums."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from .archives import write_deb, write_npm_binary, write_npm_launcher, write_tarball
from .project import ROOT, SUMMARY, VERSION, Target, sha256
from .wheel import write_wheel


def ruby_text(text: str) -> str:
    return '"' + "".join("\\" + char if char in '\\"#' else char for char in text) + '"'


def write_formula(tarballs: Mapping[Target, Path], url: str, out: Path) -> Path:
    """`url` is the folder that the tarballs will be in."""
    systems = ""
    for system, word in {"darwin": "macos", "linux": "linux"}.items():
        blocks = [
            f"    on_{'arm' if target.cpu == 'arm64' else 'intel'} do\n"
            f"      url {ruby_text(f'{url}/{tarball.name}')}\n"
            f'      sha256 "{sha256(tarball)}"\n'
            "    end\n"
            for target, tarball in tarballs.items()
            if target.system == system
        ]
        systems += f"  on_{word} do\n{''.join(blocks)}  end\n\n" if blocks else ""
    values = {"SUMMARY": SUMMARY, "HOMEPAGE": ruby_text(url.split("/releases/")[0]), "VERSION": VERSION}
    text = (ROOT / "packaging/tapsight.rb.in").read_text().replace("@SYSTEMS@\n", systems)
    for name, value in values.items():
        text = text.replace(f"@{name}@", value)
    (formula := out / "tapsight.rb").write_text(text)
    return formula


def write_packages(prefixes: Mapping[Target, Path], url: str, out: Path) -> list[Path]:
    out.mkdir(parents=True, exist_ok=True)
    tarballs = {target: write_tarball(target, prefix, out) for target, prefix in prefixes.items()}
    packages = [*tarballs.values(), write_formula(tarballs, url, out), write_npm_launcher(out)]
    for target, prefix in prefixes.items():
        packages += [write_wheel(target, prefix, out), write_npm_binary(target, prefix, out)]
        packages += [] if target.is_mac else [write_deb(target, prefix, out)]
    packages.sort()
    (out / "SHA256SUMS").write_text("".join(f"{sha256(package)}  {package.name}\n" for package in packages))
    return packages
