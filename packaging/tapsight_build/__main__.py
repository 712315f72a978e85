"""Builds the binaries, and puts every package in dist/."""

from __future__ import annotations

import argparse
import shutil

from .compiler import check_tools, compile_program, stage
from .project import ROOT, TARGETS, host_target
from .release import write_packages
from .sources import fetch_sources


def main() -> None:
    out, work = ROOT / "dist", ROOT / "build/targets"
    names = [target.name for target in TARGETS]
    parser = argparse.ArgumentParser(prog="tapsight_build", description=__doc__)
    parser.add_argument("--only", action="append", choices=names, help="Build only this target, and this machine's")
    parser.add_argument("--url", default=out.as_uri(), help="Where the formula will find the tarballs")
    parser.add_argument("--unit-tests", choices=names, help="Only build this target's unit tests, in build/targets")
    options = parser.parse_args()
    check_tools()
    fetch_sources(for_tests=bool(options.unit_tests))
    if options.unit_tests:
        target = TARGETS[names.index(options.unit_tests)]
        compile_program(target, work / target.name, "TAPSIGHT_TESTS=ON", goal="unit_tests")
        return

    # This machine's program comes first, because it writes the manual and the completions for the others.
    host = host_target()
    targets = [host, *(target for target in TARGETS if target != host and target.name in (options.only or names))]
    settings = ["TAPSIGHT_REQUIRE_SIMD=ON", f"TAPSIGHT_HOST_PROGRAM={work / host.name / 'tapsight'}"]
    prefixes = {target: work / target.name / "installed" for target in targets}
    for target, prefix in prefixes.items():
        compile_program(target, work / target.name, *settings)
        stage(work / target.name, prefix)
    shutil.rmtree(out, ignore_errors=True)
    for package in write_packages(prefixes, options.url, out):
        print(f"{package.stat().st_size / 1e6:4.1f} MB  {package.relative_to(ROOT)}")


main()
