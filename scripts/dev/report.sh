# shellcheck shell=bash
# Runs checks, shows the output of those that fail, and keeps the score.

PASSED=0
FAILED=0

# check NAME COMMAND...: counts as one test, and returns whether it passed.
check() {
  local name=$1 started=$SECONDS output
  shift
  if output=$("$@" 2>&1); then
    PASSED=$((PASSED + 1))
    echo "ok    $name ($((SECONDS - started)) s)"
  else
    FAILED=$((FAILED + 1))
    printf '%s\nFAIL  %s\n' "$output" "$name"
    return 1
  fi
}

# unavailable NAME REASON: a notice for users, and a failure in CI.
unavailable() {
  if [ "${CI:-}" = true ]; then
    FAILED=$((FAILED + 1))
    echo "FAIL  $1: $2"
  else
    echo "skip  $1: $2"
  fi
}

# run_ctest FOLDER [CTEST_OPTION...]: each of CTest's tests counts as one.
run_ctest() {
  local folder=$ROOT/$1 status=0 total failures
  shift
  (cd "$folder" && ctest --parallel "$JOBS" --output-on-failure --no-tests=error "$@") 2>&1 |
    tee "$folder/ctest.log" | grep --line-buffered -vE '^ +Start +[0-9]+: |^$' || status=$?
  read -r failures total < <(sed -nE \
    's/^[0-9]+% tests passed, ([0-9]+) tests failed out of ([0-9]+)$/\1 \2/p' "$folder/ctest.log")
  PASSED=$((PASSED + ${total:-0} - ${failures:-0}))
  if [ "$status" -ne 0 ] && [ "${failures:-0}" -eq 0 ]; then failures=1; fi
  FAILED=$((FAILED + ${failures:-0}))
}

finish() {
  echo "$PASSED passed, $FAILED failed"
  [ "$FAILED" -eq 0 ]
}
