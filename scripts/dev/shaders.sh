#!/usr/bin/env bash
# Compiles and links each of the renderer's programs with the Khronos reference compiler, as
# GLSL 3.30 and as GLSL ES 3.00. The tests meet only Mesa's compiler, which lets more through.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# validate HEADING VERTEX_FILE FRAGMENT_FILE...: the files are joined as engine/render/gl/program.c does.
validate() {
  { printf '%b' "$1" && cat "$2"; } >"$scratch/joined.vert"
  { printf '%b' "$1" && cat "${@:3}"; } >"$scratch/joined.frag"
  glslangValidator -l "$scratch"/joined.{vert,frag} >"$scratch/log" && return
  echo "${*:2}, after $1"
  cat "$scratch/log"
  return 1
}

mapfile -t headings < <(grep -o '"#version.*"' engine/render/gl/gl.h | tr -d '"')
mapfile -t programs < <(grep -oE '\w+\.vert", "\w+\.frag' engine/render/gl/program.c | tr -d '",')
((${#headings[@]} > 0 && ${#programs[@]} > 0))
for heading in "${headings[@]}"; do
  for program in "${programs[@]}"; do
    vertex=shaders/${program% *} fragment=shaders/${program#* }
    validate "$heading" "$vertex" "$fragment"
    if grep -q USER_SHADER "$fragment"; then
      validate "$heading" "$vertex" shaders/user.glsl "$fragment" tests/fixtures/plain.glsl
    fi
  done
done
