#!/bin/sh
# compare.sh BENCH_DRAW [ROUNDS]: draws each workload in Orrery and in LÖVE by turns, and prints the
# medians as a table. Needs love and xvfb-run.
set -eu
bench=$1
rounds=${2:-5}
here=$(dirname "$0")

# The median of one column of the lines in $results.
median() {
  echo "$results" | awk -v column="$1" 'NF { print $column }' | sort -n | sed -n "$(((rounds + 1) / 2))p"
}

echo "| Workload | Orrery ms | LÖVE ms | Ratio | Ratio of CPU time | Draw calls |"
echo "|---|---|---|---|---|---|"
for workload in circles:10000 circles:100000 draw.circle:10000 draw.circle:100000 sprites:10000 \
  draw.image:10000 particles:50000; do
  kind=${workload%:*} count=${workload#*:} results=
  for _ in $(seq "$rounds"); do
    results="$results
$("$bench" "$here" workloads.lua "$kind" "$count") $(xvfb-run -a love "$here/love" "$kind" "$count" | tail -n 1)"
  done
  echo "$count $kind $(median 1) $(median 4) $(median 2) $(median 5) $(median 3)" |
    awk '{ printf "| %s %s | %.1f | %.1f | %.1fx | %.1fx | %d |\n", $1, $2, $3, $4, $4 / $3, $6 / $5, $7 }'
done
