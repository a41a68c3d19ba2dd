#!/usr/bin/env bash
# Installs what is missing, and runs the linters and the tests.
set -uo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")" || exit
source scripts/dev/common.sh
source scripts/dev/report.sh
source scripts/dev/lint.sh

USAGE="usage: ./test.sh                  lint, release, asan and tsan
       ./test.sh lint [PATH...]   formats, linters, Lua types and the order of the layers
       ./test.sh release [REGEX]  the tests, on an optimised build with warnings as errors
       ./test.sh asan [REGEX]     the tests, under AddressSanitizer and UBSan
       ./test.sh tsan             the tests of threads, under ThreadSanitizer
       ./test.sh format [PATH...] rewrites C and Lua files in the project's format"

RELEASE_OPTIONS=(-DORRERY_TESTS=ON -DORRERY_WERROR=ON)

# build FOLDER TARGETS CMAKE_OPTION...
build() {
  local folder=$1 targets
  read -ra targets <<<"$2"
  shift 2
  configure "$folder" "${RELEASE_OPTIONS[@]}" "$@" &&
    cmake --build "$folder" --parallel "$JOBS" --target "${targets[@]}" | sed '/^\[[0-9]/d'
}

release() {
  check "release build" build build all && run_ctest build -R "${1:-.}"
}

asan() {
  export UBSAN_OPTIONS=print_stacktrace=1
  check "ASan and UBSan build" build build-asan all -DORRERY_SANITIZE=address,undefined &&
    run_ctest build-asan -R "${1:-.}"
}

tsan() {
  check "TSan build" build build-tsan thread_tests -DORRERY_SANITIZE=thread &&
    run_ctest build-tsan -L threads
}

everything() {
  lint "${SOURCES[@]}"
  release .
  asan .
  tsan
}

part=${1:-everything}
case $part in
  everything | lint | release | asan | tsan | format) ;;
  -h | --help) echo "$USAGE" && exit ;;
  *) say "$USAGE" && exit 2 ;;
esac
install_packages play test
"$part" "${@:2}"
finish
