#!/usr/bin/env bash
# Tests build/orrery on Wayland itself, under Weston. Debian's GLFW 3.3 for Wayland cannot be
# installed beside that for X11, so it is unpacked into a folder. ORRERY_GLFW names another folder
# with a libglfw.so.3.
set -euo pipefail
# shellcheck source=scripts/dev/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/dev/common.sh"
cd "$ROOT"

install_packages play test wayland
[ -x build/orrery ] || ./run.sh --version

if [ -z "${ORRERY_GLFW:-}" ] && ! pkg-config --atleast-version=3.4 glfw3; then
  folder=$ROOT/build/glfw-wayland
  if [ ! -d "$folder/usr" ]; then
    mkdir -p "$folder"
    (cd "$folder" && apt-get -qq download libglfw3-wayland && dpkg-deb -x ./*.deb .)
  fi
  ORRERY_GLFW=$(dirname "$folder"/usr/lib/*/libglfw.so.3)
fi

export ORRERY_GLFW=${ORRERY_GLFW:-}
LUA_PATH='tests/?.lua;tests/e2e/?.lua' build/orrery test --time-limit 60 tests/systems/wayland_test.lua
