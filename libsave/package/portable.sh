#!/usr/bin/env bash
# Checks that a self-contained savetool needs only glibc 2.34, and packs it with its licences.
# usage: portable.sh BUILD OUTPUT_FOLDER
set -euo pipefail
program=$1/bin/savetool
if objdump -p "$program" | grep -E 'NEEDED|GLIBC' |
  grep -vE ' (libc|libm|ld-linux[-a-z0-9]*)\.so\.[0-9]$|GLIBC_2\.([12]?[0-9]|3[0-4])(\.[0-9]+)?$'; then
  echo "$program needs the above, which is more than glibc 2.34" >&2
  exit 1
fi
if objdump -p "$program" | grep -E 'RUNPATH|RPATH'; then
  echo "$program would search these folders for libraries" >&2
  exit 1
fi
mkdir -p "$2"
version=$("$program" --version)
tar czf "$2/${version/ /-}-portable-$(uname -m).tar.gz" --owner=0 --group=0 \
  -C "$(readlink -f "$1")/bin" savetool -C ../libraries licences
