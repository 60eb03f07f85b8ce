# Completion for bash. The program itself lists the candidates.
_hdcsim() {
  local line=${COMP_LINE:0:COMP_POINT} words candidate
  # COMP_WORDS is also split at each '=', so the line is split afresh.
  # shellcheck disable=SC2162 # a backslash must still protect a space
  read -a words <<<"$line"
  if [[ $line == *[^\\]' ' ]]; then words+=(''); fi
  # Bash replaces only $2, the part of the word after an '='.
  local kept=${words[-1]%"$2"}
  COMPREPLY=()
  while IFS= read -r candidate; do
    if [[ $candidate == '<files>' ]]; then
      compopt -o filenames 2>/dev/null
      mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
    else
      COMPREPLY+=("${candidate#"$kept"}")
    fi
  done < <("${1/#\~\//$HOME/}" --complete "${words[@]:1}" 2>/dev/null)
  if [[ ${COMPREPLY[0]-} == *= ]]; then compopt -o nospace 2>/dev/null; fi
  return 0
}
# With `default`, bash tries quoted file names itself if nothing else matched.
complete -o default -F _hdcsim hdcsim
