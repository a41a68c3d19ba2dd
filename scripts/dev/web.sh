#!/usr/bin/env bash
# Builds the web runtime into build/web, where `orrery export --web` and `cmake --install` find it.
set -euo pipefail
# shellcheck source=scripts/dev/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_packages play web
# Debian's Emscripten needs Debian's modules, which a Node.js from elsewhere does not look for.
export NODE_PATH=${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs

configure build-web "$@" \
  -DCMAKE_TOOLCHAIN_FILE="$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake"
cmake --build "$ROOT/build-web" --parallel "$JOBS" >&2
mkdir -p "$ROOT/build/web"
cp "$ROOT"/build-web/{orrery.js,orrery.wasm,web-licenses.txt} "$ROOT/build/web"
say "The web runtime is in build/web."
