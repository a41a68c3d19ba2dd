#!/usr/bin/env bash
# Installs what is missing, and runs the linters and the tests.
set -uo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")" || exit
source scripts/dev/common.sh
source scripts/dev/report.sh
source scripts/dev/lint.sh

USAGE="usage: ./test.sh                  lint, release and tsan
       ./test.sh all              those, asan, web and windows
       ./test.sh lint [PATH...]   formats, linters, Lua types and the order of the layers
       ./test.sh release [REGEX]  the tests, on an optimised build with warnings as errors
       ./test.sh asan [REGEX]     the tests, under AddressSanitizer and UBSan
       ./test.sh tsan             the tests of threads, under ThreadSanitizer
       ./test.sh web [REGEX]      web exports and the playground, in Chromium
       ./test.sh windows          orrery.exe, under Wine
       ./test.sh format [PATH...] rewrites source files in the project's format"

TEST_OPTIONS=(-DORRERY_TESTS=ON -DORRERY_WERROR=ON)

# build FOLDER TARGET [CMAKE_OPTION...]: gives way to tests that are running.
build() {
  { [ $# -eq 2 ] || configure "$1" "${TEST_OPTIONS[@]}" "${@:3}"; } &&
    nice -n 5 cmake --build "$1" --parallel "$JOBS" --target "$2" | sed '/^\[[0-9]/d'
}

# The client that tests/adapter drives `orrery debug` with.
install_debug_client() {
  if [ -d "$ROOT/.tools/dap/node_modules" ] || ! command -v npm >/dev/null; then return; fi
  say "Installing into .tools: the debug adapter's test client"
  npm install --silent --no-save --ignore-scripts --prefix "$ROOT/.tools/dap" \
    @vscode/debugadapter-testsupport@1.68.0 >&2 || true
}

release() {
  check "release build" build build all && run_ctest build -R "${1:-.}"
}

# With clang, so that the code meets both compilers.
asan() {
  export UBSAN_OPTIONS=print_stacktrace=1
  CC=$(command -v clang) check "ASan and UBSan build" build build-asan all \
    -DORRERY_SANITIZE=address,undefined && run_ctest build-asan -R "${1:-.}" "${@:2}"
}

# These repeat at length what the other tests reach, so `all` runs them only on the release build.
LONG_TESTS='determinism|compat/1.0/(examples|games)|reload/examples|physics/(limits|stacking)|scenes/[^m]'

tsan() {
  check "TSan build" build build-tsan thread_tests -DORRERY_SANITIZE=thread &&
    run_ctest build-tsan -L threads
}

build_web() {
  nice -n 5 scripts/dev/playground.sh -DORRERY_WERROR=ON 2>&1 | sed '/^\[[0-9]/d'
}

web_runtime() {
  rm -rf build/web build/playground
  install_packages web browser
  check "web build" build_web
}

web_tests() {
  ORRERY=$ROOT/build/orrery run_counted node tests/web/web_test.js "$@"
  run_counted node tests/playground/parts_test.js "$@"
  ORRERY=$ROOT/build/orrery run_counted node tests/playground/browser_test.js "$@"
}

web() {
  check "release build" build build orrery && web_runtime && web_tests "$@"
}

build_windows() {
  nice -n 5 scripts/dev/windows.sh -DORRERY_WERROR=ON 2>&1 | sed '/^\[[0-9]/d'
}

windows_runtime() {
  install_packages windows wine
  check "Windows build" build_windows
}

windows_tests() {
  for part in lua headless window; do run_counted tests/systems/wine.sh "$part"; done
}

windows() {
  check "release build" build build orrery && windows_runtime && windows_tests
}

# lane NAME COMMAND...: puts NAME before each line, and sends them past the pipe that it is in.
# One that exits early counts as a failure.
lane() {
  { "${@:2}" || true; } </dev/null 2>&1 | sed -u "s/^/$(printf '%-8s' "$1") /" >&3 || score 0 1
}

# The parts run side by side, so that none leaves a core idle while it waits for a download, a link
# or a window. They are joined by pipes that carry nothing, rather than sent to the background,
# where Ctrl-C would not reach them.
usual() {
  { lane lint lint | lane tsan tsan | lane release release; } 3>&1
}

all() {
  {
    lane lint lint | lane asan asan . -E "$LONG_TESTS" | lane tsan tsan | {
      {
        lane web web_runtime
        lane windows windows_runtime
      } | {
        lane release release
        cat # until both runtimes are built
        lane web web_tests | lane windows windows_tests
      }
    }
  } 3>&1
}

part=${1:-usual}
case $part in
  usual | all | lint | release | asan | tsan | web | windows | format) ;;
  -h | --help) echo "$USAGE" && exit ;;
  *) say "$USAGE" && exit 2 ;;
esac
install_packages play test
if [ "${CI:-}" = true ] && ! command -v npm >/dev/null; then install_packages npm; fi
if [ "$part" != format ]; then
  # The benchmarks are built and linted, but not run.
  configure build "${TEST_OPTIONS[@]}" -DORRERY_BENCH=ON || die "Could not configure build/."
fi
case $part in usual | all | release | asan) install_debug_client ;; esac
open_score
"$part" "${@:2}"
finish
