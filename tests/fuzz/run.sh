#!/usr/bin/env bash
# Fuzzes the reader of recordings under ASan and UBSan. Needs clang and its libFuzzer.
#
#     tests/fuzz/run.sh [SECONDS] [RECORDING...]
#
# The recordings join the corpus, which is kept in build-fuzz.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build-fuzz
mkdir -p "$build/corpus"
if (($# > 1)); then cp -- "${@:2}" "$build/corpus"; fi

clang -std=c11 -D_GNU_SOURCE -DORRERY_VERSION='"fuzz"' -O1 -g -I"$root/engine" \
  -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  "$root"/tests/fuzz/recording_fuzz.c \
  "$root"/engine/timeline/{journal,record,recorded,recorder}.c \
  "$root"/engine/assets/{files,folder}.c \
  "$root"/engine/base/{buffer,disk,embedded,failure,hash,keys,suggest}.c \
  -lm -o "$build/recording_fuzz"

# The least that opens, as bare records: a run with every field zero, and a start.
{ printf '\x28\x01' && head -c 40 /dev/zero && printf '\x04\x03\0\0\0\0'; } >"$build/corpus/least"
"$build/recording_fuzz" -max_total_time="${1:-60}" -artifact_prefix="$build/" "$build/corpus"
