#!/usr/bin/env bash
# Installs what is missing, builds Orrery, and runs it with these arguments.
# Without any, it plays the solar system.
set -euo pipefail
# shellcheck source=scripts/dev/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/scripts/dev/common.sh"

install_packages play
configure build
[ -x "$ROOT/build/orrery" ] || say "Building Orrery. The first time takes about a minute."
log=$(cmake --build "$ROOT/build" --target orrery --parallel "$JOBS" 2>&1) || die "$log"

if [ $# -eq 0 ]; then
  set -- "$ROOT/scripts/scenes/solar_system.lua"
  say "Playing $1"
  say "Edit it and save, and the game changes as it runs. F1 lists the tools."
fi
exec "$ROOT/build/orrery" "$@"
