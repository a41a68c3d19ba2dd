#!/usr/bin/env bash
# Fuzzes a reader under ASan and UBSan; each NAME_fuzz.c here says what it covers.
# Needs clang and its libFuzzer.
#
#     tests/fuzz/run.sh NAME [SECONDS] [FILE...]
#
# The files join the corpus, which is kept in build-fuzz/NAME with any input that fails.
set -euo pipefail
# shellcheck source=scripts/dev/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/dev/common.sh"

target=${1:-}
if [ ! -f "$ROOT/tests/fuzz/${target}_fuzz.c" ]; then
  names=$(basename -s _fuzz.c "$ROOT"/tests/fuzz/*_fuzz.c | paste -sd '|')
  say "usage: $0 $names [SECONDS] [FILE...]"
  exit 2
fi

corpus=$ROOT/build-fuzz/$target/corpus
longest=0 # libFuzzer chooses
mkdir -p "$corpus"
case $target in
  recording)
    # The least that opens, as bare records: a run with every field zero, and a start.
    { printf '\x28\x01' && head -c 40 /dev/zero && printf '\x04\x03\0\0\0\0'; } >"$corpus/least"
    ;;
  value)
    tail -c +21 "$ROOT/tests/fixtures/format1.save" >"$corpus/fixture"
    ;;
  bundle)
    printf 'ORRERY BUNDLE 1\n\1\0\0\0a\0\1\0\0\0g\0\1\0\0\0a\0\2\0\0\0hi\0\0\0\0\0\0' >"$corpus/least"
    ;;
  map)
    cp "$ROOT/tests/fixtures/level.tmj" "$corpus"
    ;;
  media)
    cp "$ROOT/tests/fixtures/sheet.png" "$corpus"
    ;;
  text)
    cp "$ROOT"/shaders/*.{glsl,frag} "$corpus"
    printf 'export\ngame\n--web\n-o\nout/../site' >"$corpus/words"
    ;;
  source)
    # Each long string of the reload tests is a scene.
    awk -v corpus="$corpus" '/^ *\]\]/ { inside = 0 } inside { print > (corpus "/seed" count) }
      /\[\[$/ { inside = 1; count++ }' "$ROOT"/tests/unit/script/scenarios/reload_*.lua
    printf '%s\n' 'local a <const>, b <close> = 0x1p-2, nil --[==[ ]] ]==] goto e ::e:: return [[' ']], "\z' ' \""' >"$corpus/tokens"
    longest=800
    ;;
  pattern)
    printf '^(%%a+)()[^%%s%%]-]*%%b()%%f[%%w]%%1.-$\1ab c(d)ab e\1%%1%%%%' >"$corpus/all"
    longest=48
    ;;
esac
if (($# > 2)); then cp -- "${@:3}" "$corpus"; fi

configure build-fuzz -DCMAKE_C_COMPILER=clang -DORRERY_FUZZ=ON \
  -DORRERY_SANITIZE=fuzzer-no-link,address,undefined
cmake --build "$ROOT/build-fuzz" --target "${target}_fuzz" --parallel "$JOBS" >&2
"$ROOT/build-fuzz/${target}_fuzz" -max_total_time="${2:-60}" -max_len=$longest \
  -artifact_prefix="$ROOT/build-fuzz/$target/" "$corpus"
