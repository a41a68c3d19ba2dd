#!/usr/bin/env bash
# Prints the CPU milliseconds of a tick for the cases of cliffs.lua: the least of three runs on one
# thread, less the time of a run of one tick.
#
#     tests/bench/scenes/cliffs.sh build/orrery [REGEX]
set -euo pipefail
orrery=$1
scene=$(dirname "$0")/cliffs.lua
TIMEFORMAT='%3U %3S'

# seconds TICKS CASE VARIANT
seconds() {
    for _ in 1 2 3; do
        { time "$orrery" "$scene" --headless --threads 1 --seed 1 --ticks "$1" -- "$2" "$3" >/dev/null 2>&1 || true; } 2>&1
    done | awk '{ print $1 + $2 }' | sort -g | head -n 1
}

# measure TICKS CASE VARIANT...
measure() {
    local ticks=$1 name=$2 first all
    shift 2
    for variant in "$@"; do
        [[ "$name $variant" =~ $pattern ]] || continue
        first=$(seconds 1 "$name" "$variant")
        all=$(seconds $((ticks + 1)) "$name" "$variant")
        awk -v label="$name $variant" -v first="$first" -v all="$all" -v ticks="$ticks" \
            'BEGIN { printf "%-18s %8.2f ms a tick; %.2f s to the first\n", label, (all - first) * 1000 / ticks, first }'
    done
}

pattern=${2:-.}
for query in nearest within raycast at; do
    measure 10 "$query" none kind layer ignore
done
measure 300 walkers push bounce open
measure 10 bullets 800 2500 5000 10000 20000
measure 10 coincident 20000
measure 60 large none planks compound
measure 90 crush 400 850 1000
