#!/usr/bin/env bash
# Tries the portable savetool in a new, minimal Debian 13, and then builds and tests the last commit
# there. It needs root. usage: debian13.sh PORTABLE.tar.gz
set -euo pipefail
source=$(readlink -f "$(dirname "$0")/../..")
# shellcheck source=tests/package/chroot.sh
. "$source/tests/package/chroot.sh"

new_system "$scratch/root" trixie
git clone -q "$source" "$scratch/root/checkout"
tar xf "$1" -C "$scratch/root/usr/bin" savetool
inside "$scratch/root" <<'SCRIPT'
/checkout/apps/demo.sh savetool >/dev/null
apt-get install -y -qq --no-install-recommends redis-tools >/dev/null
(exec -a redis-server redis-check-rdb --port 0 --unixsocket /tmp/redis --save '' >/dev/null) &
timeout 20 bash -c 'until redis-cli -s /tmp/redis ping; do sleep 0.1; done'
cd /checkout
savetool convert-backend fixtures/zoa/before.json 'redis:///0?socket=/tmp/redis&slot=a'
redis-cli -s /tmp/redis get save:a | head -c -1 | cmp - fixtures/zoa/before.json
rm /usr/bin/savetool
./dev test --progress | tail -n 200
SCRIPT
echo "Debian 13: all passed"
