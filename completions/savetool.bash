# shellcheck shell=bash
# Completion for savetool, which answers from its own command tree.
_savetool() {
  local lines
  mapfile -t lines < <("${1/#\~\//$HOME/}" __complete bash "${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null)
  COMPREPLY=("${lines[@]:1}")
  case ${lines[0]-} in
    files) compopt -o default ;;
    unfinished) compopt -o nospace ;;
  esac
}
complete -F _savetool savetool
