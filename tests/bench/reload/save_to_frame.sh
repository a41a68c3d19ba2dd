#!/usr/bin/env bash
# Times a save on disk until the new code has drawn a frame, in a real `orrery --headless --realtime`.
#
#     tests/bench/reload/save_to_frame.sh [SCENE.lua...]
#
# By default it runs every example and the scenes beside it. Each save moves every function down a
# line and edits a number. Prints the best, the median and the worst milliseconds. SAVES sets how many
# saves are timed, and ORRERY the program.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$here/../../..
orrery=${ORRERY:-$root/build/orrery}
saves=${SAVES:-15}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

save() {
  local blank
  printf -v blank '%*s' "$2" ''
  printf '%s%s\n%s\n' "${blank// /$'\n'}" "$1" "
    do
      local hud, mark, shown = scene.hud, $2, nil
      function scene.hud()
        if hud then hud() end
        if shown ~= mark then print('drawn ' .. mark) end
        shown = mark
      end
    end" >"$work/main.lua"
}

await() {
  local line=
  until [[ $line == "drawn $1" ]]; do read -r -t 60 line <&"${GAME[0]}"; done
}

measure() {
  local source start times=() pid
  source=$(<"$1")
  if [ -d "${1%.lua}" ]; then cp -r "${1%.lua}" "$work"; fi
  save "$source" 0
  coproc GAME { XDG_DATA_HOME=$work exec "$orrery" "$work/main.lua" --headless --realtime 2>/dev/null; }
  pid=$!
  await 0
  for ((mark = 1; mark <= saves; mark++)); do
    sleep "0.1$((RANDOM % 10))$((RANDOM % 10))"
    start=${EPOCHREALTIME/[.,]/}
    save "$source" "$mark"
    await "$mark"
    times+=($(((${EPOCHREALTIME/[.,]/} - start) / 1000)))
  done
  kill "$pid"
  wait "$pid" || true
  mapfile -t times < <(printf '%s\n' "${times[@]}" | sort -n)
  printf '%-20s best %4d ms, median %4d ms, worst %4d ms\n' \
    "$(basename "$1" .lua)" "${times[0]}" "${times[saves / 2]}" "${times[-1]}"
}

if (($# == 0)); then set -- "$root"/scripts/scenes/*.lua "$here"/*.lua; fi
for scene in "$@"; do
  [[ $scene == */gallery.lua ]] || measure "$scene"
done
