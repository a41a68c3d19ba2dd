# shellcheck shell=bash
# What the project's commands share: installing packages, and configuring a build folder.
# Everything here talks on stderr, which leaves stdout to the game.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
JOBS=$(getconf _NPROCESSORS_ONLN)
export JOBS

say() { printf '%s\n' "$*" >&2; }

die() {
  say "$*"
  exit 1
}

# packages_of GROUP...: prints "package description" lines.
packages_of() {
  awk -v groups=" $* " 'NF && index(groups, " " $1 " ") { $1 = ""; print substr($0, 2) }' \
    "$ROOT/scripts/dev/packages.txt"
}

as_root() {
  if [ "$(id -u)" -eq 0 ]; then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    die "There is no sudo here. Run this as root, then try again: $*"
  fi
}

list_packages_on_failure() {
  [ $? -ne 0 ] || return 0
  say "Packages are installed for you only on Debian and Ubuntu. Install these, with their headers:"
  packages_of "${WANTED_GROUPS[@]}" | sed 's/^[^ ]* /  /' >&2
  say "What playing needs is installed by:"
  say "  Fedora:    sudo dnf install $(packages_of dnf | xargs)"
  say "  Arch:      sudo pacman -S --needed $(packages_of pacman | xargs)"
  say "  Homebrew:  brew install $(packages_of brew | xargs)"
}

# install_packages GROUP...: installs those that are missing. Where there is no apt, it lists them
# if the command goes on to fail.
install_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    WANTED_GROUPS=("$@")
    trap list_packages_on_failure EXIT
    return
  fi

  local installed offered package log missing=() known=()
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n')
  while read -r package _; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done < <(packages_of "$@")
  [ ${#missing[@]} -gt 0 ] || return 0

  say "Installing: ${missing[*]}"
  # One unreachable source fails the update, but seldom matters to these packages.
  as_root apt-get update -qq >&2 || true
  # Releases split their packages differently: Ubuntu 22.04 has clang's sanitizers inside clang.
  offered=$(apt-cache show "${missing[@]}" 2>/dev/null) || true
  for package in "${missing[@]}"; do
    if grep -qxF "Package: $package" <<<"$offered"; then
      known+=("$package")
    else
      say "Going on without $package, which apt does not know."
    fi
  done
  log=$(as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    "${known[@]}" 2>&1) || die "$log"$'\n'"Could not install: ${missing[*]}"
}

# The npm packages of playground/package-lock.json, which is copied to mark them as installed.
install_playground_modules() {
  local lock=$ROOT/playground/package-lock.json mark=$ROOT/playground/node_modules/.installed
  if cmp -s "$lock" "$mark"; then return; fi
  command -v npm >/dev/null || install_packages npm
  say "Installing into playground/node_modules: the editor, the bundler and their tools"
  npm ci --silent --ignore-scripts --prefix "$ROOT/playground" >&2 && cp "$lock" "$mark"
}

# configure FOLDER [CMAKE_OPTION...]: prints only what goes wrong.
configure() {
  local folder=$ROOT/$1
  shift
  # CMake refuses a build folder that was made for a checkout somewhere else.
  if ! grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$ROOT" "$folder/CMakeCache.txt"; then
    rm -rf "$folder/CMakeCache.txt" "$folder/CMakeFiles"
    if command -v ninja >/dev/null; then set -- -G Ninja "$@"; fi
  fi
  cmake -S "$ROOT" -B "$folder" "$@" >/dev/null
}
