# shellcheck shell=bash
# The linters and type checks. Paths are relative to the top of the repository.

PATH=$PATH:$ROOT/.tools/luals/bin
ESLINT=$ROOT/.tools/eslint/node_modules/.bin/eslint
SOURCES=(engine packaging playground scripts shaders tests playground.sh run.sh test.sh .ci)

# Debian and Ubuntu lack the next three tools, or have too old a one. Their versions are fixed, since
# formats and findings change from one to the next.
install_language_server() {
  if command -v lua-language-server >/dev/null || ! command -v micromamba >/dev/null; then return; fi
  say "Installing into .tools: lua-language-server"
  micromamba create --quiet --yes --prefix "$ROOT/.tools/luals" --channel conda-forge \
    lua-language-server=3.17.1 >&2
}

# Defines the command `stylua` if it can be had. One on the PATH serves if it reads Lua 5.4.
install_stylua() {
  if stylua - <<<'local a <const> = 7 // 2' >/dev/null 2>&1; then return; fi
  if [ ! -d "$ROOT/.tools/stylua/node_modules" ]; then
    command -v npm >/dev/null || return
    say "Installing into .tools: StyLua"
    npm install --silent --no-save --ignore-scripts --prefix "$ROOT/.tools/stylua" \
      @johnnymorganz/stylua@2.5.2 >&2 || return
  fi
  # shellcheck disable=SC2317 # called once this function has returned
  stylua() { node "$ROOT/scripts/dev/stylua.js" "$@"; }
}

install_eslint() {
  if [ -x "$ESLINT" ]; then return; fi
  command -v npm >/dev/null || return
  say "Installing into .tools: ESLint"
  npm install --silent --no-save --ignore-scripts --prefix "$ROOT/.tools/eslint" \
    eslint@9.39.1 @eslint/js@9.39.1 globals@16.5.0 >&2
}

# Prints those of the files that the build in FOLDER compiles, the largest first.
compiled_in() {
  local folder=$1 file
  shift
  for file in "$@"; do
    if grep -qF "$ROOT/$file\"" "$folder/compile_commands.json"; then wc -c "$file"; fi
  done | sort -rn | awk '{ print $2 }'
}

# tidy FOLDER FILE...
tidy() {
  compiled_in "$@" | xargs -r -n 1 -P "$JOBS" nice -n 19 clang-tidy --quiet -p "$1" 2>&1 |
    awk '/: note: / { skip = 1 } /: (error|warning): / { skip = 0 } !skip && !/generated\.$/'
}

# The language server checks the whole project, so its findings are narrowed to the files asked for.
check_lua_types() {
  local output
  output=$(lua-language-server --check "$ROOT" --checklevel Warning --check_format pretty \
    --logpath "$ROOT/build/luals" --metapath "$ROOT/build/luals/meta" 2>&1) && return
  output=$(tr '\r' '\n' <<<"$output" | sed -E 's/\x1b\[[0-9;]*m//g')
  grep -qE 'problems? found' <<<"$output" || die "$output"
  ! grep -F -f <(printf '%s:\n' "$@") <<<"$output" | sort -u | grep .
}

# check_script_types FOLDER, which has a tsconfig.json.
check_script_types() {
  "$ROOT/playground/node_modules/.bin/tsc" --project "$ROOT/$1"
}

# prettier MODE: for the playground's scripts.
prettier() {
  (cd "$ROOT/playground" && node_modules/.bin/prettier "$1" --log-level warn --print-width 120 '*/*.{js,ts}')
}

# with_playground_tool NAME COMMAND...
with_playground_tool() {
  if command -v npm >/dev/null && install_playground_modules; then
    check "$@"
  else
    unavailable "$1" "npm could not install it; see docs/development.md"
  fi
}

has_playground_scripts() { [[ " ${JS_FILES[*]}" == *" playground/"* ]]; }

# with_tool TOOL COMMAND...
with_tool() {
  local tool=$1
  shift
  if command -v "$tool" >/dev/null; then
    check "$tool" "$@"
  else
    unavailable "$tool" "not installed; see docs/development.md"
  fi
}

# sort_sources [PATH...]: fills a list of files for each language, and TYPED_FILES.
sort_sources() {
  local file
  C_FILES=() LUA_FILES=() TYPED_FILES=() SHELL_FILES=() JS_FILES=() GLSL_FILES=()
  while read -r file; do
    case $file in
      *.c | *.h) C_FILES+=("$file") ;;
      tests/lua/scenes/fixtures/*) ;; # Scenes as their authors wrote them, which must run unchanged.
      tests/compat/*/*/*) ;; # Scenes as they were released.
      scripts/*.lua | playground/*.lua) LUA_FILES+=("$file") TYPED_FILES+=("$file") ;;
      *.lua) LUA_FILES+=("$file") ;;
      *.sh | .ci/run) SHELL_FILES+=("$file") ;;
      *.js) JS_FILES+=("$file") ;;
      shaders/*) GLSL_FILES+=("$file") ;;
    esac
  done < <(find "${@:-${SOURCES[@]}}" -name node_modules -prune -o -type f -print | sed 's|^\./||' | sort)
  [ -n "${C_FILES[*]}${LUA_FILES[*]}${SHELL_FILES[*]}${JS_FILES[*]}${GLSL_FILES[*]}" ] ||
    die "There is no source code in: $*"
}

with_stylua() {
  if install_stylua; then
    check stylua stylua "$@"
  else
    unavailable stylua "no build for Lua 5.4 is installed; see docs/development.md"
  fi
}

# An ESLint on the PATH does not serve: Debian's cannot read the configuration.
with_eslint() {
  if install_eslint; then
    check eslint "$ESLINT" --config scripts/dev/eslint.config.js "$@"
  else
    unavailable eslint "npm could not install it; see docs/development.md"
  fi
}

# format [PATH...]
format() {
  sort_sources "$@"
  if [ ${#C_FILES[@]} -gt 0 ]; then with_tool clang-format clang-format -i "${C_FILES[@]}"; fi
  if [ ${#LUA_FILES[@]} -gt 0 ]; then with_stylua "${LUA_FILES[@]}"; fi
  if has_playground_scripts; then with_playground_tool prettier prettier --write; fi
}

# lint [PATH...]
lint() {
  sort_sources "$@"
  if [ ${#C_FILES[@]} -gt 0 ]; then
    check layers scripts/dev/layers.sh "${C_FILES[@]}"
    with_tool clang-format clang-format --dry-run --Werror "${C_FILES[@]}"
    with_tool clang-tidy tidy build "${C_FILES[@]}"
  fi
  if [ ${#LUA_FILES[@]} -gt 0 ]; then
    with_tool luacheck luacheck --quiet --no-color "${LUA_FILES[@]}"
    with_stylua --check "${LUA_FILES[@]}"
  fi
  if [ ${#TYPED_FILES[@]} -gt 0 ]; then
    install_language_server
    with_tool lua-language-server check_lua_types "${TYPED_FILES[@]}"
  fi
  if [ ${#SHELL_FILES[@]} -gt 0 ]; then with_tool shellcheck shellcheck -x "${SHELL_FILES[@]}"; fi
  if [ ${#JS_FILES[@]} -gt 0 ]; then with_eslint "${JS_FILES[@]}"; fi
  if has_playground_scripts; then
    with_playground_tool prettier prettier --check
    with_playground_tool "tsc, playground" check_script_types playground
  fi
  if [[ " ${JS_FILES[*]}" =~ \ (engine|packaging)/ ]]; then
    with_playground_tool "tsc, web runtime" check_script_types packaging
  fi
  if [ ${#GLSL_FILES[@]} -gt 0 ]; then with_tool glslangValidator scripts/dev/shaders.sh; fi
}
