#!/usr/bin/env bash
# Prints the unit tests' line coverage for each folder of src, and fails if a required folder is under the minimum.
# build/coverage/coverage.txt has the uncovered lines of each file.
set -euo pipefail
cd "$(dirname "$0")/.."
required="engine flows inspect screen"
min_percent=80
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}
build=build/coverage

cmake --preset coverage --log-level=WARNING >/dev/null
cmake --build -j "$jobs" --preset coverage --target unit_tests
find $build -name '*.gcda' -delete # Counters add up from run to run.
ctest --test-dir $build --output-on-failure -j 6 --exclude-regex touch-model # It takes minutes when unoptimised.
.venv/bin/gcovr -j "$jobs" --filter src/ --merge-lines --txt $build/coverage.txt --csv $build/coverage.csv $build

awk -F, -v required=" $required " -v min="$min_percent" '
  NR > 1 { split($1, path, "/"); lines[path[2]] += $2; covered[path[2]] += $3 }
  END {
    for (folder in lines) {
      percent = 100 * covered[folder] / lines[folder]
      low = index(required, " " folder " ") && percent < min
      failed += low
      printf "%-18s %5.1f%%  %5d of %5d lines%s\n", "src/" folder, percent, covered[folder], lines[folder],
        low ? "  error: under " min "%" : ""
    }
    exit failed > 0
  }' $build/coverage.csv | sort
