#!/usr/bin/env bash
# Builds Orrery for 64-bit Arm Linux, and compares its games with those of build/orrery, under QEMU.
set -euo pipefail
# shellcheck source=scripts/dev/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/dev/common.sh"
cd "$ROOT"

# The libraries are unpacked into a folder, so that the system need not learn a second architecture.
sysroot=$ROOT/.tools/arm/root
fetch_libraries() {
  local state=$ROOT/.tools/arm/apt libraries package
  mkdir -p "$state/lists/partial" "$state/archives/partial" "$sysroot.new"
  touch "$state/status"
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::Cache="$state"
    -o Dir::State::Lists="$state/lists" -o Dir::State::status="$state/status"
    -o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=1)
  mapfile -t libraries < <(packages_of play | awk '$1 ~ /^lib.*-dev$/ { print $1 }')
  "${apt[@]}" update || true
  "${apt[@]}" install --download-only --no-install-recommends "${libraries[@]}"
  for package in "$state"/archives/*.deb; do dpkg-deb -x "$package" "$sysroot.new"; done
  mv "$sysroot.new" "$sysroot"
}

install_packages play arm
[ -d "$sysroot" ] || fetch_libraries
modules=$sysroot/usr/lib/aarch64-linux-gnu/pkgconfig:$sysroot/usr/share/pkgconfig
PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_LIBDIR=$modules \
  configure build-arm -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_SYSROOT="$sysroot" -DORRERY_WERROR=ON "$@"
cmake --build build-arm --parallel "$JOBS" >&2

[ -x build/orrery ] || ./run.sh --version
export ORRERY_OTHER=$ROOT/build-arm/orrery ORRERY_EMULATOR=qemu-aarch64 QEMU_LD_PREFIX=$sysroot
LUA_PATH='tests/?.lua' build/orrery test --time-limit 60 tests/systems/same_game_test.lua
