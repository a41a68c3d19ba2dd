#!/bin/sh
# run.sh [ARGUMENTS]: builds the benchmarks in build-bench, and times the physics beside its peers.
# Arguments go to bench_physics (-h lists them). Without any, it also plays whole scenes beside LÖVE.
set -eu
cd "$(dirname "$0")/../.."
cmake -S . -B build-bench -DORRERY_BENCH=ON >/dev/null
cmake --build build-bench --parallel --target bench_physics >/dev/null
build-bench/bench_physics "$@"
if [ $# -eq 0 ] && command -v love >/dev/null; then
  cmake --build build-bench --parallel --target bench_scene orrery >/dev/null
  tests/bench/scenes/compare.sh build-bench
fi
