"""Runs libraries' own tests before and after a trip through dex, and lists those that the trip breaks."""

import argparse
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from translator.judge import Suite, dex, failures, passed, run_tests, translate, unpack_resources, unsound_methods
from translator.suites import all_suites

# These expect reflection to list fields as they were declared. Dex sorts them by name, so that order is lost.
NEEDS_FIELD_ORDER = (
    r"RecursiveToStringStyleTest|ToStringBuilderTest\.test(\w*ReflectionStatics|SelfInstanceTwoVars)"
    r"|testReflectionHashCodeExcludeFields|testGetFieldsWithAnnotation"
)


def judge(suite: Suite, modes: list[str]) -> int:
    """Counts the broken tests and the unsound methods. Only the tests that pass from the original jars count."""
    faults = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        unpack_resources(suite, folder)
        tests = passed(run_tests(suite.jars, suite.test_classes(), folder))
        for mode in modes:
            jar = translate(dex(suite, mode, folder))
            broken, unsound = failures(tests, [jar], folder), unsound_methods(jar)
            reordered = [test for test in broken if re.search(NEEDS_FIELD_ORDER, ".".join(test))]
            lines = [f"{suite.name}, {mode}: {len(broken)} of {len(tests)} tests broke"]
            lines[0] += f" ({len(reordered)} need their fields' order), {len(unsound)} unsound methods"
            lines += [f"  {'.'.join(test)}: {why[:200]}" for test, why in broken.items() if test not in reordered]
            print("\n".join(lines + [f"  {method}" for method in unsound]), flush=True)
            faults += len(broken) - len(reordered) + len(unsound)
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help="By default, all")
    parser.add_argument("--modes", nargs="+", choices=["debug", "release"], default=["debug", "release"])
    options = parser.parse_args()
    suites = [suite for suite in all_suites() if not options.suites or suite.name in options.suites]
    if unknown := set(options.suites) - {suite.name for suite in suites}:
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    with ThreadPoolExecutor(2) as pool:
        return int(sum(pool.map(lambda suite: judge(suite, options.modes), suites)) > 0)


if __name__ == "__main__":
    sys.exit(main())
