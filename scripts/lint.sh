#!/usr/bin/env bash
# Runs every formatter, linter and type checker. With --fix it only rewrites what the formatters would change.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PWD/.venv/bin:$PWD/node_modules/.bin:$PATH
if command -v brew >/dev/null; then PATH=$PATH:$(brew --prefix llvm)/bin; fi

native_files() {
  find agents bench kits lab src tests -name node_modules -prune -o \( -name '*.[ch]pp' -o -name '*.[chm]' -o -name '*.java' \) -print0
}
web_files=(agents/web src/frontends/viewer/*.{html,css,js,json} src/flows/maestro/js src/flows/reports/*.css lab/sample-app lab/widgets lab/census/kits lab/census/*.js lab/faults/*.js lab/exploring/*.js lab/regressions/*.js lab/oracles/pages lab/outlines/*.js src/screen/words.json tests/agent lab/mcp/*.mjs lab/vite/*.mjs lab/vite/react lab/vite/edited lab/expo/*.js lab/vite/vue lab/vite/svelte/*.js lab/ios/page lab/ios/*.html packaging/npm packaging/*.json .github ./*.mjs ./*.json)

if [ "${1:-}" = --fix ]; then
  native_files | xargs -0 clang-format -i
  java -jar .jars/ktfmt.jar --kotlinlang-style lab/android/src bench/inbox 2>/dev/null
  prettier --log-level warn --write "${web_files[@]}"
  ruff check --quiet --fix-only
  ruff format --quiet
  exit
fi

native_files | xargs -0 clang-format --dry-run --Werror
prettier --log-level warn --check "${web_files[@]}"
java -jar .jars/ktfmt.jar --kotlinlang-style --dry-run --set-exit-if-changed lab/android/src bench/inbox
actionlint
eslint
tsc -p agents/web
tsc -p src/frontends/viewer
tsc -p src/flows/maestro/js
tsc -p lab/sample-app
tsc -p lab/ios/page
tsc -p packaging/npm
ruff format --quiet --check
ruff check --quiet
MYPYPATH=lab:packaging mypy --no-error-summary
checkstyle -c checkstyle.xml agents/android agents/jvm kits/android/src/main/java lab/android/src lab/probe lab/sample-apk lab/translator/tools
shellcheck scripts/*.sh .ci/run lab/run
python scripts/check_layers.py

# clang-tidy spends most of its time parsing library headers, so it reads groups of files as one, as the build does.
# Before version 22 it also ran every check on those headers, which took five times as long.
tidy=$(command -v clang-tidy-22 || command -v clang-tidy)
cmake -S . -B build/lint -G Ninja -DTAPSIGHT_TESTS=ON -DCMAKE_UNITY_BUILD=ON -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON --log-level=WARNING >/dev/null
cmake --build build/lint --target embedded >/dev/null
find build/lint -name 'unity_*.cxx' -print0 |
  xargs -0 -P "$(getconf _NPROCESSORS_ONLN)" -n 1 "$tidy" --quiet -p build/lint --checks=-bugprone-suspicious-include
if [ "$(uname)" = Linux ]; then "$tidy" --quiet tests/e2e/deny.c --; fi
