#!/usr/bin/env bash
# Times programs.lua on Orrery, stock Lua 5.4 and LuaJIT, in turns, and prints the least of each.
#
#     tests/bench/script/compare.sh build/bench_script [TURNS]
set -euo pipefail
programs=$(dirname "${BASH_SOURCE[0]}")/programs.lua

for _ in $(seq "${2:-5}"); do
  "$1" "$programs" | sed 's/^/orrery\t/'
  lua5.4 "$programs" | sed 's/^/stock\t/'
  luajit "$programs" | sed 's/^/luajit\t/'
done | awk -F '\t' '
  !($2 in seen) { seen[$2]; names[++count] = $2 }
  !(($1, $2) in least) || $3 < least[$1, $2] { least[$1, $2] = $3 }
  END {
    print "| Program | Orrery ms | Lua 5.4 ms | LuaJIT ms | Against Lua 5.4 | Against LuaJIT |"
    for (i = 1; i <= count; i++) {
      ours = least["orrery", names[i]]; stock = least["stock", names[i]]; jit = least["luajit", names[i]]
      printf "| %s | %.1f | %.1f | %.2f | %.2f | %.2f |\n", names[i], ours, stock, jit, ours / stock, ours / jit
    }
  }'
