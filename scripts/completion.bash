# Bash completion for clvet. Commands, options and names come from the program itself.

# Completes one part of a test's name at a time.
_clvet_names() {
    local name rest
    while read -r name; do
        [[ $name == "$2"* ]] || continue
        rest=${name#"$2"}
        [[ $rest == */* ]] && name=$2${rest%%/*}/
        echo "$name"
    done < <("$1" list ${3:+"$3"} 2>/dev/null) | uniq
}

_clvet() {
    local program=$1 current=$2 previous=$3 command=${COMP_WORDS[1]} words=
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        words="--help --version $("$program" --help | sed -n '/^Usage/,/^$/s/^  clvet \([a-z][a-z]*\) .*/\1/p')"
    elif [[ $previous == --level ]]; then
        words="smoke standard exhaustive"
    elif [[ $previous == --via ]]; then
        words="source binary spirv libclc"
    elif [[ $current == -* ]]; then
        words=$("$program" "$command" --help 2>/dev/null | grep -oE '^ +(-[a-z][^,]*, )?--[a-z-]+' | grep -oE -- '--.*')
    elif [[ $previous == -* ]] && "$program" "$command" --help 2>/dev/null | grep -qE -- " $previous(, --[a-z-]+)? [A-Z{]"; then
        return # the option's value: a file, if anything
    elif [[ $command == run || $command == list || $command == describe ]]; then
        words=$(_clvet_names "$program" "$current")
    elif [[ $command == bench ]]; then
        words=$(_clvet_names "$program" "$current" --bench)
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    [[ ${COMPREPLY[0]-} != */ ]] || compopt -o nospace 2>/dev/null
}

complete -o default -F _clvet clvet
