# shellcheck shell=bash
# Source this to run scripts in new systems below $scratch. It needs root.
scratch=$(mktemp -d /var/tmp/savetool-bare-XXXXXX)
trap 'rm -rf --one-file-system "$scratch"' EXIT

# inside ROOT: runs the script on standard input there. Its mounts and processes end with it.
inside() {
  cat >"$1/script"
  # shellcheck disable=SC2016  # The inner shell expands it.
  unshare --mount --pid --fork bash -ec '
    mount --rbind /dev "$1/dev"; mount --rbind /sys "$1/sys"; mount -t proc proc "$1/proc"
    exec chroot "$1" env -i HOME=/root PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive \
      bash -euo pipefail -x /script' bash "$1" </dev/null
}

# new_system ROOT SUITE
new_system() {
  debootstrap --variant=minbase "$2" "$1" >/dev/null
  cp /etc/hosts "$1/etc/"
}
