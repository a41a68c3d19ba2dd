#!/usr/bin/env bash
# Compiles the whole engine for macOS on Arm, with zig and this machine's copies of the libraries'
# headers. Linking and running need Apple's frameworks, so that is all that Linux can check.
set -euo pipefail
# shellcheck source=scripts/dev/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/dev/common.sh"

install_packages play
PATH=$PATH:$ROOT/.tools/zig/bin
if ! command -v zig >/dev/null; then
  command -v micromamba >/dev/null || die "This needs zig 0.15, or micromamba to install it."
  micromamba create --quiet --yes --prefix "$ROOT/.tools/zig" --channel conda-forge zig=0.15 >&2
fi

# CMake reads giflib's version from its header, whose own folder would bring Linux's C library with it.
mkdir -p "$ROOT/build-macos/gif"
cp /usr/include/gif_lib.h "$ROOT/build-macos/gif"
touch "$ROOT/build-macos/gif/libgif.a"

CC="zig cc -target aarch64-macos" configure build-macos -DCMAKE_SYSTEM_NAME=Darwin \
  -DCMAKE_SYSTEM_PROCESSOR=arm64 -DCMAKE_BUILD_TYPE=None -DORRERY_WERROR=ON \
  -DCMAKE_C_FLAGS="-g0 -fno-sanitize=undefined -idirafter /usr/include" \
  -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY -DCMAKE_INSTALL_NAME_TOOL=true \
  -DCMAKE_AR="$(command -v ar)" -DCMAKE_RANLIB="$(type -P true)" \
  -DGIF_LIBRARY="$ROOT/build-macos/gif/libgif.a" -DGIF_INCLUDE_DIR="$ROOT/build-macos/gif"

mapfile -t targets < <(ninja -C "$ROOT/build-macos" -t targets all | grep -oE '^[^:]*engine/[^:]*\.c\.o')
ninja -C "$ROOT/build-macos" -j "$JOBS" "${targets[@]}" >&2
say "${#targets[@]} files compile for macOS."
