#!/usr/bin/env bash
# Builds Orrery for Windows into build/windows, where `orrery export --windows` and `cmake --install`
# find it, and a zip of it to hand out. That has the web runtime too, if scripts/dev/web.sh has run.
set -euo pipefail
# shellcheck source=scripts/dev/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_packages play windows
configure build-windows "$@" -DCMAKE_TOOLCHAIN_FILE="$ROOT/cmake/windows/toolchain.cmake"
cmake --build "$ROOT/build-windows" --parallel "$JOBS" >&2
mkdir -p "$ROOT/build/windows"
cp "$ROOT"/build-windows/{orrery.exe,windows-licenses.txt} "$ROOT/build/windows"

name=orrery-$(sed -n 's/^CMAKE_PROJECT_VERSION:.*=//p' "$ROOT/build-windows/CMakeCache.txt")-windows
cd "$ROOT/build-windows"
rm -rf "$name"
cmake --install . --prefix "$name" >/dev/null
if [ -f "$ROOT/build/web/orrery.wasm" ]; then
  cp -r "$ROOT/build/web" "$name"
else
  say "Leaving out the web runtime. To have it in the zip, run scripts/dev/web.sh first."
fi
cmake -E tar cf "$ROOT/build/windows/$name.zip" --format=zip "$name"
say "orrery.exe and $name.zip are in build/windows."
