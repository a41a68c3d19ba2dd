#!/usr/bin/env bash
# usage: tests/compat/record.sh ORRERY [--filter TEXT]
# Writes what is missing from the folder of the release that the program ORRERY is. It replaces nothing.
set -euo pipefail
orrery=$(realpath "${1:?usage: tests/compat/record.sh ORRERY}")
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

release=$("$orrery" --version | sed -E 's/^orrery ([0-9]+\.[0-9]+).*/\1/')
for file in "tests/compat/$release"/*_test.lua; do
  [ -f "$file" ] || { echo "tests/compat/$release has no cases" >&2 && exit 1; }
  mkdir -p "${file%_test.lua}"
done
ORRERY_RECORD=1 LUA_PATH="tests/e2e/?.lua" "$orrery" test --time-limit 60 "${@:2}" "tests/compat/$release"
