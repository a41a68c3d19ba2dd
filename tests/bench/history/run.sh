#!/bin/sh
# Builds the benchmarks in build-bench, and prints the figures of docs/rewind.md and docs/debugging.md.
set -eu
cd "$(dirname "$0")/../../.."
cmake -S . -B build-bench -DORRERY_BENCH=ON >/dev/null
cmake --build build-bench --parallel --target bench_history bench_debugger >/dev/null
crowd=tests/bench/history/crowd.lua
build-bench/bench_history $crowd 10800 10000
build-bench/bench_history $crowd 1200 10000 lua
build-bench/bench_history $crowd 1200 100000
for scene in scripts/scenes/*.lua; do
  case $scene in
    */galaxy.lua | */swarm.lua) ;;
    *) build-bench/bench_history "$scene" 36000 && build-bench/bench_debugger "$scene" scan ;;
  esac
done
