#!/usr/bin/env bash
# Builds the web runtime into build/web, where `orrery export --web` and `cmake --install` find it.
#
# Lua, FreeType and LZ4 are built from source. Set LUA_SOURCE, FREETYPE_SOURCE or LZ4_SOURCE to an
# archive or a folder; otherwise apt fetches the distribution's, and checks it against its signed
# index. That is the same version as the desktop build links, patches included.
set -euo pipefail
# shellcheck source=scripts/dev/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

SOURCES=$ROOT/.tools/sources

# apt-get with the machine's own sources, turned into sources of source code, and lists of its own.
apt_sources() {
  local state=$SOURCES/apt file
  if [ ! -d "$state/parts" ]; then
    mkdir -p "$state/parts" "$state/lists/partial"
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
      [ -r "$file" ] || continue
      sed -E '/^deb-src /d; s/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$file" \
        >"$state/parts/$(basename "$file")"
    done
  fi
  apt-get -qq -o Dir::Etc::SourceList=- -o Dir::Etc::SourceParts="$state/parts" \
    -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state" -o APT::Sandbox::User="$(id -un)" "$@"
}

# source_of PACKAGE [ARCHIVE or FOLDER]: prints the folder that has the source.
source_of() {
  local package=$1 given=${2:-} folder=$SOURCES/$1 log
  if [ -d "$given" ]; then
    folder=$(cd "$given" && pwd)
  elif [ -n "$given" ]; then
    folder=$folder-$(cksum <"$given" | cut -d' ' -f1)
    mkdir -p "$folder" && tar -xf "$given" -C "$folder" --strip-components=1 || exit
  elif [ ! -d "$folder" ]; then
    command -v apt-get >/dev/null || die "Set LUA_SOURCE, FREETYPE_SOURCE and LZ4_SOURCE; see docs/export.md."
    say "Fetching the source of $package"
    rm -rf "$folder.new" && mkdir -p "$folder.new"
    log=$(cd "$folder.new" && { apt_sources update; apt_sources source "$package"; } 2>&1) || die "$log"
    mv "$folder.new"/*/ "$folder" && rm -rf "$folder.new"
  fi
  echo "$folder"
}

install_packages play web
# Debian's Emscripten needs Debian's modules, which a Node.js from elsewhere does not look for.
export NODE_PATH=${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs
lua=$(source_of lua5.4 "${LUA_SOURCE:-}")
freetype=$(source_of freetype "${FREETYPE_SOURCE:-}")
lz4=$(source_of lz4 "${LZ4_SOURCE:-}")

configure build-web -DORRERY_LUA_SOURCE="$lua" -DORRERY_FREETYPE_SOURCE="$freetype" \
  -DORRERY_LZ4_SOURCE="$lz4" "$@" \
  -DCMAKE_TOOLCHAIN_FILE="$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake"
cmake --build "$ROOT/build-web" --parallel "$JOBS" >&2
mkdir -p "$ROOT/build/web"
cp "$ROOT"/build-web/orrery.{js,wasm} "$ROOT/build/web"
say "The web runtime is in build/web."
