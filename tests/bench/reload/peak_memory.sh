#!/usr/bin/env bash
# Lets a scene leak until it meets the memory limit, saves it twice, and prints the process's peak
# resident memory after each stage. It runs with history, and needs Linux.
#
#     tests/bench/reload/peak_memory.sh [OPTION...]    # by default --headless --realtime
set -euo pipefail
orrery=${ORRERY:-$(dirname "${BASH_SOURCE[0]}")/../../../build/orrery}
work=$(mktemp -d)
if (($# == 0)); then set -- --headless --realtime; fi

cat >"$work/main.lua" <<'SCENE'
scene.config { api = 2 }
local hoard = {}
function scene.layout() world.bounds() end
function scene.update()
  for i = 1, 10000 do hoard[#hoard + 1] = { x = i, y = math.random() } end
  for _ = 1, 80 do hoard[#hoard + 1] = ("x"):rep(50000) .. #hoard end
end
SCENE
touch "$work/log"
XDG_DATA_HOME=$work "$orrery" "$work/main.lua" --time-limit 30 "$@" >"$work/log" 2>&1 &
pid=$!
trap 'kill "$pid"; wait "$pid" || true; rm -rf "$work"' EXIT

# stage NAME TEXT: waits for the text, and for the game to recover from its next error.
stage() {
  until grep -q "$2" "$work/log"; do
    kill -0 "$pid"
    sleep 0.5
  done
  sleep 5
  awk -v name="$1" '/^VmHWM/ { printf "%-20s %5d MB\n", name, $2 / 1024 }' "/proc/$pid/status"
}

stage "at the limit" "out of memory"
echo "function scene.reloaded() print('saved') end" >>"$work/main.lua"
stage "after a save" saved
sed -i 's/world.bounds()/world.bounds(5, 5, 500, 500)/' "$work/main.lua"
stage "after a layout edit" "layout:"
