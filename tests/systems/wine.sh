#!/usr/bin/env bash
# Tests build/windows/orrery.exe under Wine, against build/orrery. `./test.sh windows` builds both and
# runs this.
#
#     tests/systems/wine.sh [lua|headless|window]...
set -uo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit

# Wine's own folder, with no offer to download .NET or a browser, and no entries in the user's menus.
export WINEPREFIX=$PWD/build-windows/wine WINEDEBUG=-all
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
export ORRERY_OTHER=$PWD/build/windows/orrery.exe ORRERY_EMULATOR=wine
unset DISPLAY WAYLAND_DISPLAY

# Wine keeps to the first display that it meets, so each part starts it afresh.
stop_wine() {
  wineserver -k
  wineserver -w
}

start_wine() {
  mkdir -p "$WINEPREFIX"
  wineserver -p
  wine wineboot </dev/null >/dev/null 2>&1
}

# The Lua tests and the compatibility suite, but for those that need a Unix shell. Those that play the
# examples take longest, and same_game_test.lua plays them too, so they wait for ORRERY_FULL.
lua() {
  local files slow=(--exclude-dir=scenes --exclude=examples_test.lua)
  [ -z "${ORRERY_FULL:-}" ] || slow=()
  mapfile -t files < <(grep -rL 'support\.shell\|e2e.shell' tests/lua tests/compat \
    --include='*_test.lua' "${slow[@]}" | sort)
  # shellcheck disable=SC2016 # for the inner shell
  LUA_PATH='tests/?.lua' xvfb-run -a sh -c \
    'wine wineboot >/dev/null 2>&1; wine "$ORRERY_OTHER" test --time-limit 60 "$@"' - "${files[@]}"
}

from_linux() {
  ORRERY=$PWD/build/orrery LUA_PATH='tests/?.lua;tests/e2e/?.lua' build/orrery test --time-limit 60 "$@"
}

headless() {
  # A game that finds the last run's save data plays otherwise.
  rm -rf "$WINEPREFIX"/drive_c/users/*/AppData/Roaming/orrery
  start_wine
  from_linux tests/systems/same_game_test.lua tests/systems/windows_{,debug_}test.lua
}

window() {
  [ -d "$WINEPREFIX" ] || { start_wine && stop_wine; }
  from_linux tests/systems/windows_window_test.lua
}

trap stop_wine EXIT
[ $# -gt 0 ] || set -- lua headless window
status=0
for part in "$@"; do
  "$part" || status=1
  stop_wine
done
[ "$status" -eq 0 ]
