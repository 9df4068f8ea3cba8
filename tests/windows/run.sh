#!/usr/bin/env bash
# Runs the tests of a build for Windows under Wine, but for those in left-out.txt, and then the demo.
# usage: run.sh WINDOWS_BUILD LINUX_BUILD [PATTERN]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=$(cd "$1" && pwd)
LINUX_SAVETOOL=$(cd "$2" && pwd)/bin/savetool
export build LINUX_SAVETOOL
# shellcheck source=tests/windows/wine.sh
. "$here/wine.sh"
cd /

# Each test has a process of its own, as under ctest.
one_test() {
  local output started=$SECONDS
  output=$(timeout -s KILL 300 "$WINE" "$build/bin/save_tests.exe" --no-intro --test-case="${1//,/\\,}" 2>&1 </dev/null) &&
    [[ $output =~ test\ cases:\ +1\ \|\ +1\ passed ]] &&
    echo "passed in $((SECONDS - started)) s: $1" && return
  printf 'FAILED: %s\n%s\n' "$1" "$output"
  return 1
}
export -f one_test

mapfile -t names < <("$WINE" "$build/bin/save_tests.exe" --list-test-cases | tr -d '\r' |
  grep -v '^\[doctest\]\|^====' | grep -vxFf "$here/left-out.txt" | grep -E "${3:-}")
((${#names[@]} > 0))
# shellcheck disable=SC2016 # The inner shell expands it.
printf '%s\0' "${names[@]}" | xargs -0 -n 1 -P "$(nproc)" bash -c 'one_test "$1"' bash
"$here/../../apps/demo.sh" "$build/bin/savetool" >/dev/null
echo "${#names[@]} tests and the demo passed under Wine."
