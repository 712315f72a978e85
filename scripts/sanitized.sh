#!/usr/bin/env bash
# Runs the tests on the build of a preset, asan or tsan. Further words go to pytest. Any report fails it, also one from
# a daemon whose end no test sees.
set -euo pipefail
cd "$(dirname "$0")/.."
preset=$1
shift
reports=$PWD/build/$preset/reports
cmake --preset "$preset" --log-level=WARNING >/dev/null
cmake --build -j "$(getconf _NPROCESSORS_ONLN)" --preset "$preset" --target tapsight unit_tests
rm -rf "$reports"
mkdir "$reports"
export ASAN_OPTIONS=log_path=$reports/asan UBSAN_OPTIONS=log_path=$reports/ubsan TSAN_OPTIONS=log_path=$reports/tsan
status=0
ctest --test-dir "build/$preset" --output-on-failure || status=$?
TAPSIGHT_BINARY=build/$preset/tapsight .venv/bin/pytest -q -n 3 --dist loadgroup -m 'not unsanitized' "$@" || status=$?
if [ -n "$(ls "$reports")" ]; then
  head -n 40 "$reports"/*
  exit 1
fi
exit "$status"
