#!/usr/bin/env bash
# Writes all man pages: section 1 from the command tree, and section 5 from the reference pages.
# usage: make.sh MAKE_MANUAL FOLDER
set -euo pipefail
readonly folder=$2 date=2026-12-26
docs=$(dirname "$0")/../../docs/reference

# lowdown writes what mandoc's lint objects to: a font that terminals lack, a paragraph break right
# after a heading, and long lines.
tidy_roff() {
  LC_ALL=C awk '
    { gsub(/\\f(C|\(C[RBI])/, "\\fB") }
    /^\.[LP]P/ && NR == heading + 2 { next }
    /^\.S[HS]/ { heading = NR }
    /^\.(nf|EX)/ { literal = 1 }
    /^\.(fi|EE)/ { literal = 0 }
    !literal && !/^\./ {
      while (length($0) > 78 && match(substr($0, 1, 78), /.* /)) {
        print substr($0, 1, RLENGTH - 1)
        $0 = substr($0, RLENGTH + 1)
        sub(/^[.\047]/, "\\\\\\&&")
      }
    }
    { print }'
}

# page NAME SUMMARY DOC...
page() {
  {
    printf '# NAME\n\n%s - %s\n\n' "$1" "$2"
    for doc in "${@:3}"; do
      cat "$docs/$doc.md"
      echo
    done
    printf '# SEE ALSO\n\n**savetool**(1)\n'
  } | lowdown -s -Tman --nroff-nolinks --nroff-no-groff --out-no-smarty -M "title=${1^^}" \
    -M section=5 -M "date=$date" -M source=savetool -M 'volume=savetool manual' |
    tidy_roff >"$folder/$1.5"
}

"$1" "$folder" "$date"
page savetool.json "the project file" project-file migrations lua checks paths wrappers
page savetool-locations "where saves are kept" storage many-files servers player-prefs large-stores \
  selecting
page savetool-reports "the JSON reports" reports
