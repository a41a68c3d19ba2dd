#!/usr/bin/env bash
# Fuzzes a reader under ASan and UBSan; each NAME_fuzz.c here says what it covers.
# Needs clang and its libFuzzer.
#
#     tests/fuzz/run.sh recording|value|bundle|media|text [SECONDS] [FILE...]
#
# The files join the corpus, which is kept in build-fuzz.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
target=${1:-}
build=$root/build-fuzz/$target

case $target in
  recording)
    inputs=("$root"/engine/timeline/{journal/journal,recording/{framing,reader,writer}}.c
      "$root"/engine/assets/{files,folder}.c)
    mkdir -p "$build/corpus"
    # The least that opens, as bare records: a run with every field zero, and a start.
    { printf '\x28\x01' && head -c 40 /dev/zero && printf '\x04\x03\0\0\0\0'; } >"$build/corpus/least"
    ;;
  value)
    read -ra lua < <(pkg-config --cflags --libs lua5.4)
    mapfile -t inputs < <(find "$root/engine/script" -name '*.c' ! -name '*_web.c')
    inputs+=("$root"/engine/sim/{bind_color,bind_vec,check,field,object,value}.c
      "$root"/engine/draw/color.c "${lua[@]}" "-Wl,--wrap=pow")
    mkdir -p "$build/corpus"
    tail -c +21 "$root/tests/fixtures/format1.save" >"$build/corpus/fixture"
    ;;
  bundle)
    inputs=("$root"/engine/assets/{bundle,files,folder}.c)
    mkdir -p "$build/corpus"
    printf 'ORRERY BUNDLE 1\n\1\0\0\0a\0\1\0\0\0g\0\1\0\0\0a\0\2\0\0\0hi\0\0\0\0\0\0' >"$build/corpus/least"
    ;;
  media | text)
    # These use files that the build embeds, so the libraries of build/ fill in the rest.
    cmake --build "$root/build" --target orrery_render
    read -ra packages < <(pkg-config --cflags --libs stb freetype2 sndfile epoxy)
    mkdir -p "$build/corpus"
    printf '#define STB_IMAGE_IMPLEMENTATION\n#include <stb_image.h>\n' |
      clang -x c -c -O1 -g -fsanitize=fuzzer-no-link,address "${packages[@]}" -w -o "$build/stb.o" -
    inputs=("$build/stb.o" "$root"/engine/assets/{folder,font,font_layout,glsl,image,jpeg,sound_native}.c
      "$root"/engine/{app/options,draw/color,render/gl/program}.c
      "$root"/build/engine/{render/liborrery_render,assets/liborrery_assets}.a "${packages[@]}")
    if [[ $target == media ]]; then
      cp "$root/tests/fixtures/sheet.png" "$build/corpus"
    else
      cp "$root"/shaders/{user.glsl,screen.frag} "$build/corpus"
      printf 'export\ngame\n--web\n-o\nout/../site' >"$build/corpus/words"
    fi
    ;;
  *)
    echo "usage: $0 recording|value|bundle|media|text [SECONDS] [FILE...]" >&2
    exit 2
    ;;
esac
if (($# > 2)); then cp -- "${@:3}" "$build/corpus"; fi

mapfile -t base < <(find "$root/engine/base" -name '*.c' ! -name '*_web.c')
clang -std=c11 -D_GNU_SOURCE -DORRERY_VERSION='"fuzz"' -O1 -g -I"$root/engine" \
  -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  "$root/tests/fuzz/${target}_fuzz.c" "${base[@]}" "${inputs[@]}" -lm -o "$build/fuzz"
"$build/fuzz" -max_total_time="${2:-60}" -artifact_prefix="$build/" "$build/corpus"
