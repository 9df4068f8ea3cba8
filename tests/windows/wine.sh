# shellcheck shell=bash
# Source this with $build set to a build for Windows. It makes a Wine prefix that ends with the
# script, and a script `savetool` and `lantern` beside those programs, which starts them under Wine.
WINEPREFIX=$(mktemp -d)
export WINEPREFIX WINE=$WINEPREFIX/wine WINEDEBUG=-all,err+virtual,err+module LC_ALL=C.UTF-8 SHELL=/bin/bash
# Without these, a new prefix would try to download Mono and Gecko.
export WINEDLLOVERRIDES="mscoree=;mshtml=;winemenubuilder.exe="
# With random addresses, Wine now and then fails to start: "failed to map the shared user data".
printf '#!/bin/sh\nexec setarch -R /usr/lib/wine/wine64 "$@"\n' >"$WINE"
chmod +x "$WINE"
stop_wine() {
  wineserver -k
  wineserver -w
  rm -rf "$WINEPREFIX"
}
trap stop_wine EXIT
{
  "$WINE" wineboot -i
  "$WINE" winecfg -v win10
  wineserver -w
  # Wine's services start now, or they would inherit the pipes of the first test.
  wineserver -p
  "$WINE" wineboot
} </dev/null >/dev/null 2>&1
for program in savetool lantern; do
  printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$WINE" "${build:?}/bin/$program.exe" >"${build:?}/bin/$program"
  chmod +x "${build:?}/bin/$program"
done
