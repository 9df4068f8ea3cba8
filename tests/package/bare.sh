#!/usr/bin/env bash
# Tries the package and the last commit in new, minimal Debian 12 systems, from which the checkout
# cannot be reached. It needs root. usage: bare.sh PACKAGE.deb
set -euo pipefail
package=$(readlink -f "$1")
source=$(readlink -f "$(dirname "$0")/../..")
# shellcheck source=tests/package/chroot.sh
. "$source/tests/package/chroot.sh"

new_system "$scratch/user" bookworm
cp -a "$scratch/user" "$scratch/developer"

cp "$package" "$scratch/user/savetool.deb"
inside "$scratch/user" <<'SCRIPT'
apt-get install -y -qq --no-install-recommends /savetool.deb >/dev/null
/usr/share/savetool/apps/demo.sh savetool >/dev/null
savetool backends | grep -c unavailable | grep -x 2
apt-get install -y -qq libmariadb3 libhiredis0.14 >/dev/null
savetool backends | grep -c ' available' | grep -x 6
apt-get install -y -qq --no-install-recommends g++ cmake make >/dev/null
cmake -S /usr/share/savetool/apps/lantern -B /game >/dev/null
cmake --build /game --parallel "$(nproc)" >/dev/null
/game/lantern play /island
SCRIPT

git clone -q --bare "$source" "$scratch/developer/libsave.git"
git clone -q "file://$scratch/developer/libsave.git" "$scratch/developer/checkout"
inside "$scratch/developer" <<'SCRIPT'
cd /checkout
./dev demo >/dev/null
./dev test --progress | tail -n 40
cmake --install build --prefix /opt/savetool >/dev/null
cp -r tests/package/fetch /outside
cd /
rm -r /checkout
/opt/savetool/share/savetool/apps/demo.sh /opt/savetool/bin/savetool >/dev/null
cmake -S /outside -B /game -G Ninja -DLIBSAVE_URL=file:///libsave.git \
  -DSAVE_WITH_MYSQL=OFF -DSAVE_WITH_REDIS=OFF >/dev/null
cmake --build /game >/dev/null
/game/game play /island
SCRIPT
echo "bare: all passed"
