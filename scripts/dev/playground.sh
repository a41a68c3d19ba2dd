#!/usr/bin/env bash
# Builds the playground into build/playground, where `orrery export --playground` and
# `cmake --install` find it. Options go to CMake.
set -euo pipefail
# shellcheck source=scripts/dev/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

"$ROOT/scripts/dev/web.sh" "$@"
install_packages playground
install_playground_modules

# Debian's Emscripten needs Debian's modules, which a Node.js from elsewhere does not look for.
NODE_PATH=${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs \
  cmake --build "$ROOT/build-web" --target engine --parallel "$JOBS" >&2
node "$ROOT/playground/make/site.js" "$ROOT/build-web" "$ROOT/build/playground"
say "The playground is in build/playground."
