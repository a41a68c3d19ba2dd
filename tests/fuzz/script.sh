#!/usr/bin/env bash
# Fuzzes the reading of Lua source, or Lua's patterns, under ASan and UBSan. Needs clang and its libFuzzer.
#
#     tests/fuzz/script.sh source|pattern [SECONDS]
#
# The corpus is kept in build-fuzz.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
target=${1:?source or pattern}
build=$root/build-fuzz
corpus=$build/$target-corpus
mkdir -p "$corpus"

sources=()
for file in "$root"/engine/script/*.c; do [[ $file == *_web.c ]] || sources+=("$file"); done
read -ra libraries < <(pkg-config --cflags --libs lua5.4 cmocka)
clang -std=c11 -D_GNU_SOURCE -O1 -g -I"$root/engine" -I"$root/tests/unit" \
  -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  "$root/tests/fuzz/${target}_fuzz.c" "$root"/tests/unit/script/host.c "${sources[@]}" \
  "$root"/engine/base/{buffer,clock,failure,hash,heap,maths_power,maths_trig,pages_native,rng,suggest}.c \
  "${libraries[@]}" -lm -o "$build/${target}_fuzz"

if [[ $target == source ]]; then
  # Each long string of the reload tests is a scene.
  awk -v corpus="$corpus" '/^ *\]\]/ { inside = 0 } inside { print > (corpus "/seed" count) }
    /\[\[$/ { inside = 1; count++ }' "$root"/tests/unit/script/scenarios/reload_*.lua
  printf '%s\n' 'local a <const>, b <close> = 0x1p-2, nil --[==[ ]] ]==] goto e ::e:: return [[' ']], "\z' ' \""' >"$corpus/tokens"
  length=800
else
  printf '^(%%a+)()[^%%s%%]-]*%%b()%%f[%%w]%%1.-$\1ab c(d)ab e\1%%1%%%%' >"$corpus/all"
  length=48
fi
"$build/${target}_fuzz" -max_total_time="${2:-60}" -max_len=$length -artifact_prefix="$build/" "$corpus"
