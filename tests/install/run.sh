#!/usr/bin/env bash
# Tries each way of getting Orrery in a bare Debian root of its own. It needs root, debootstrap and
# a Debian mirror, and build/ must hold the engine and the web runtime.
#
# usage: tests/install/run.sh FOLDER [exported|package|clone|suite]...
#
# The roots are made in FOLDER, and the first is kept there for the next run. `suite` runs ./test.sh
# in a clone, and is left out unless it is named.
set -uo pipefail
# shellcheck source=scripts/dev/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/dev/common.sh"
# shellcheck source=scripts/dev/report.sh
source "$ROOT/scripts/dev/report.sh"

[ $# -gt 0 ] || die "usage: $0 FOLDER [exported|package|clone|suite]..."
mkdir -p "$1" && FOLDER=$(cd "$1" && pwd) || exit
shift

# inside COMMAND: runs a line of shell in the root. Its mounts and processes end with it.
inside() {
  unshare --fork --pid --mount-proc="$FOLDER/root/proc" chroot "$FOLDER/root" \
    env -i HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive \
    bash -euo pipefail -c "$(declare -f install hot_reload); cd; $1"
}

install() {
  apt-get update -qq && apt-get install -y -qq --no-install-recommends "$@"
}

# shellcheck disable=SC2317 # runs inside the root
hot_reload() {
  orrery solar_system --headless --ticks 60 --screenshot solar.png
  echo 'local n = 0; function scene.update() n = n + 1; print("old", n) end' >main.lua
  timeout 60 orrery --headless --realtime >printed &
  timeout 60 sh -c 'until grep -qs "old.10" printed; do sleep 0.1; done'
  sed -i s/old/new/ main.lua
  timeout 60 sh -c 'until grep -q new printed; do sleep 0.1; done'
  [ "$(grep -m 1 new printed | cut -f 2)" -gt 10 ]
}

exported() {
  "$ROOT/build/orrery" export solar_system --linux -o "$FOLDER/root/root/game" &&
    inside 'install xvfb xauth libgl1 libgl1-mesa-dri
            xvfb-run -a game/solar-system --ticks 30 --screenshot solar.png && test -s solar.png'
}

package() {
  (cd "$ROOT/build" && cpack -B "$FOLDER/root/tmp") &&
    inside 'install /tmp/orrery_*.deb; hot_reload; orrery export . --web -o site.zip
            test -s /usr/share/man/man1/orrery.1.gz -a -s /usr/share/applications/orrery.desktop
            test -s /usr/share/doc/orrery/packaging/vscode/package.json'
}

in_clone() {
  git clone --quiet "file://$ROOT" "$FOLDER/root/root/orrery" && inside "$1"
}

clone() {
  in_clone 'orrery/run.sh solar_system --headless --ticks 1; cmake --install orrery/build
            mv orrery /tmp/moved; hot_reload'
}

suite() {
  in_clone orrery/test.sh
}

if [ ! -d "$FOLDER/base" ]; then
  debootstrap --variant=minbase bookworm "$FOLDER/base.new" >&2 || exit
  mv "$FOLDER/base.new" "$FOLDER/base"
fi
open_score
[ $# -gt 0 ] || set -- exported package clone
for way in "$@"; do
  rm -rf --one-file-system "$FOLDER/root" && cp -a "$FOLDER/base" "$FOLDER/root" && check "$way" "$way"
done
finish
