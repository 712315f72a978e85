#!/usr/bin/env bash
# Runs one fuzzer for so many seconds. Its corpus grows in build/fuzz, from seeds that the project's own files give.
set -euo pipefail
cd "$(dirname "$0")/.."
fuzzer=$1
corpus=build/fuzz/corpus/$fuzzer
mkdir -p "$corpus"
case $fuzzer in
  targets) build/tapsight help targets | tr -s ' ' '\n' | tr -d "'" | split -l 1 - "$corpus/seed" ;;
  flows) cat tests/data/*.flow <(build/tapsight help appium-cli) <(build/tapsight help sim-use) | split -l 1 - "$corpus/seed" ;;
  requests) build/tapsight help bash | sed -n "s/^ *\([a-z-]*\)) names='--help\(.*\)'.*/\1\2/p" | while read -r command options; do
    for option in $options; do printf '%s\n1\n%s 1' "$command" "$option" >"$corpus/$command$option"; done
  done ;;
  *) cp tests/fuzz/seeds/"$fuzzer"-* "$corpus" ;;
esac
FUZZER=$fuzzer build/fuzz/tests/fuzz "$corpus" -max_total_time="$2" -max_len=4096 -timeout=10 -artifact_prefix=build/fuzz/ 2>&1 |
  grep -v '^#[0-9]' | tail -n 40
