#!/usr/bin/env bash
# `apt-get source` into the current folder, without root and without deb-src lines: it turns the
# machine's own sources into sources of source code, and keeps their lists in STATE.
#
#     scripts/dev/apt_source.sh STATE [OPTION...] PACKAGE
set -euo pipefail
state=$1
shift

rm -rf "$state/parts"
mkdir -p "$state/parts" "$state/lists/partial"
for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
  [ -r "$file" ] || continue
  sed -E '/^deb-src /d; s/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$file" \
    >"$state/parts/$(basename "$file")"
done

apt=(apt-get -qq -o Dir::Etc::SourceList=- -o Dir::Etc::SourceParts="$state/parts"
  -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state" -o APT::Sandbox::User="$(id -un)")
# One unreachable source fails the update, but seldom matters to the package.
"${apt[@]}" update || true
"${apt[@]}" source "$@"
