#!/usr/bin/env bash
# Runs the selftest by both routes, and a flow, on the attached Android device. Every step runs even if another has
# failed, so that both reports are written to the current folder.
set -uo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
tapsight=${TAPSIGHT_BINARY:-$root/build/tapsight}
status=0

step() {
  echo "+ tapsight $*"
  "$tapsight" "$@" || status=1
}

step android unlock
step android init
step doctor --selftest --report report-agent.json
step run "$root/.github/flows/android-settings.flow"
step daemon stop --all
TAPSIGHT_ANDROID_AGENT=off step doctor --selftest --report report-stock.json
step daemon stop --all
exit "$status"
