#!/usr/bin/env bash
# ./playground.sh [SCENE]: installs what is missing, builds the playground, and serves it on the
# loopback address, at port 8000 or $PORT.
set -euo pipefail
# shellcheck source=scripts/dev/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/scripts/dev/common.sh"

[ -d "$ROOT/build/playground" ] || say "Building the playground. The first time takes a few minutes."
log=$("$ROOT/scripts/dev/playground.sh" 2>&1) || die "$log"
"$ROOT/run.sh" export "${1:-platformer}" --playground -o "$ROOT/build/site" >&2
exec node "$ROOT/playground/make/serve.js" "$ROOT/build/site" "${PORT:-8000}"
