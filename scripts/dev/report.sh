# shellcheck shell=bash
# Runs checks, shows the output of those that fail, and keeps the score. That is in a file, since
# checks run in several processes at once.

open_score() {
  SCORE=$(mktemp)
}

# score PASSED FAILED
score() {
  echo "$1 $2" >>"$SCORE"
}

# Runs a command, and then prints a line with the CPU time that it took.
timed() {
  local TIMEFORMAT='%0U %0S' status=0
  { time "$@" 2>&1 || status=$?; } 2>&1
  return "$status"
}

# check NAME COMMAND...: counts as one test, and returns whether it passed.
check() {
  local name=$1 output user system
  shift
  if output=$(timed "$@"); then
    read -r user system <<<"${output##*$'\n'}"
    score 1 0
    echo "ok    $name ($((user + system)) s of CPU)"
  else
    score 0 1
    printf '%s\nFAIL  %s\n' "$(sed '$d' <<<"$output")" "$name"
    return 1
  fi
}

# unavailable NAME REASON: a notice for users, and a failure in CI.
unavailable() {
  if [ "${CI:-}" = true ]; then
    score 0 1
    echo "FAIL  $1: $2"
  else
    echo "skip  $1: $2"
  fi
}

# run_counted COMMAND...: for a test runner that ends with CTest's summary or with "N passed, N
# failed". Each of its tests counts as one, and so does ending in any other way.
run_counted() {
  local log status=0 counts user system passed failed
  log=$(mktemp)
  timed "$@" | tee "$log" |
    grep --line-buffered -vE '^ +Start +[0-9]+: |^[0-9]+ [0-9]+$|^[0-9]+ passed, |^$' || status=$?
  counts=$(awk '/^[0-9]+% tests passed, / { counts = $NF - $4 " " $4 }
                /^[0-9]+ passed, [0-9]+ failed$/ { counts = $1 " " $3 }
                END { print counts }' "$log")
  read -r passed failed <<<"${counts:-0 1}"
  if [ "$status" -ne 0 ] && [ "$failed" -eq 0 ]; then failed=1; fi
  score "$passed" "$failed"
  read -r user system < <(tail -n 1 "$log")
  echo "$passed of $((passed + failed)) tests are good ($((user + system)) s of CPU)"
  rm "$log"
}

# run_ctest FOLDER [CTEST_OPTION...]
run_ctest() {
  (cd "$1" && run_counted ctest --parallel "$JOBS" --output-on-failure --no-tests=error "${@:2}")
}

finish() {
  local passed failed
  read -r passed failed < <(awk '{ p += $1; f += $2 } END { print p + 0, f + 0 }' "$SCORE")
  rm "$SCORE"
  echo "$passed passed, $failed failed"
  [ "$failed" -eq 0 ]
}
