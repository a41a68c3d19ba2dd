#!/usr/bin/env bash
# Start-up and yields, on Linux and under Wine: the least CPU time of several runs, in milliseconds.
# "Any program" is the cost of starting an empty one, which is the system's and not Orrery's.
#
#     xvfb-run -a tests/bench/systems/wine.sh [RUNS]      after ./test.sh windows
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../../.."
export WINEPREFIX=$PWD/build-windows/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
runs=${1:-10}

least() {
  local TIMEFORMAT='%3U %3S'
  for _ in $(seq "$runs"); do { time "$@" >/dev/null 2>&1; } 2>&1; done |
    awk 'NR == 1 || $1 + $2 < least { least = $1 + $2 } END { print least * 1000 }'
}

row() {
  echo "| $1 | $(least build/orrery "${@:2}") | $(least wine build/windows/orrery.exe "${@:2}") |"
}

# Wine's own programs, such as hostname, take longer to start than one that is given by its path.
empty=build-windows/empty
for compiler in cc x86_64-w64-mingw32-gcc-posix; do
  "$compiler" -s -x c -o "$empty" - <<<'int main(void) { return 0; }'
done

wineserver -p
trap 'wineserver -k' EXIT
wine wineboot
echo "| | Linux | Wine |"
echo "| Any program | $(least "$empty") | $(least wine "$empty.exe") |"
row "The platformer's first tick" platformer --headless --ticks 1
row "Its first frame, in a window" platformer --mute --ticks 1
row "Two million yields" tests/bench/systems/yields.lua --headless --ticks 0 --time-limit 60
