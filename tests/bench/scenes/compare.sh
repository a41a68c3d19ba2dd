#!/bin/sh
# compare.sh BUILD [ROUNDS]: plays crowd.lua in Orrery and in LÖVE by turns, and prints the medians.
# Then prints the peak memory of a headless run. Needs love, xvfb-run and GNU time.
set -eu
build=$1
rounds=${2:-3}
here=$(dirname "$0")

echo "10,000 circles   Orrery frame (tick)   LÖVE frame (tick)   ratio (tick)"
for style in plain numbers vecs; do
  for _ in $(seq "$rounds"); do
    echo "$("$build/bench_scene" "$here" crowd.lua $style 10000)" \
      "$(xvfb-run -a love "$here/love" $style 10000 | tail -n 1)"
  done | awk '{ print $3 / $1, $0 }' | sort -n | sed -n "$(((rounds + 1) / 2))p" |
    awk -v style=$style '{ printf "  %-14s %8.2f (%6.2f) ms %9.1f (%6.1f) ms %6.1f (%.1f)\n", style, $2, $3, $4, $5, $1, $5 / $3 }'
done
env time -f "100,000 circles, headless: %M KB at the peak" \
  "$build/orrery" "$here/crowd.lua" --headless --ticks 100 -- gas 100000
