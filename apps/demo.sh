#!/usr/bin/env bash
# A tour of savetool on a copy of the demo game's saves. Each step's exit code is checked.
set -euo pipefail

savetool=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$(dirname "$0")/../fixtures/demo/." "$scratch"
cd "$scratch"

say() { printf '\n# %s\n' "$1"; }

# step EXPECTED_EXIT_CODE ARGUMENT...
step() {
  local expected=$1 code=0 argument shown=""
  shift
  for argument in "$@"; do
    [[ $argument =~ ^[[:alnum:]./:=_-]+$ ]] || argument="'$argument'"
    shown+=" $argument"
  done
  echo "\$ savetool$shown"
  "$savetool" "$@" || code=$?
  if ((code != expected)); then
    echo "demo: that exited with $code, and should have with $expected" >&2
    exit 1
  fi
}

say "QA has two saves from a bug report. Exit code 1 means that they differ."
step 1 diff v3/before.json v3/after.json

say "A developer brings a save from the first release up to date."
step 0 migrate v1/harbour.json -o harbour-now.json
step 0 get harbour-now.json lootSeed --section demo.inventory

say "A save from a later build is refused, and nothing is written."
step 1 migrate refused/from-a-later-build.json --in-place

say "CI replays every fixture against its expected result."
step 0 replay v1 v2 v3 refused --strict

say "A script moves a save into SQLite and out again."
step 0 convert-backend v2/cliffs.json 'sqlite:saves.db?slot=cliffs'
step 0 inspect sqlite:saves.db
step 0 convert-backend 'sqlite:saves.db?slot=cliffs' cliffs-again.json
cmp v2/cliffs.json cliffs-again.json
echo "cliffs-again.json has the same bytes as v2/cliffs.json."
