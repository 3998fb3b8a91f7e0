# Completion of fips for bash. Needs bash-completion.
# The options come from `fips --list-completions`, which cli/command.h describes.
# shellcheck shell=bash

_fips_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$1" -- "$cur")
}

# The last name of a list with commas.
_fips_counters() {
    local names chosen=${cur%"${cur##*,}"} word=${cur##*,}
    names=$("$fips" counters 2>/dev/null | awk -v dotted="${word//[^.]/}" '
        /^[a-z0-9_]+$/ { print set = $1 }
        /^  [a-z0-9_]/ { print (dotted ? set "." : "") $1 }')
    mapfile -t COMPREPLY < <(compgen -P "$chosen" -W "$names" -- "$word")
    compopt -o nospace
}

# Hands words[$1] and the rest to that program's own completion, which counts in COMP_WORDS.
# There, a word is split at each = and colon.
_fips_program() {
    local IFS='' offset=0
    local before="${words[*]:0:$1}"
    while [[ $before && $offset -lt $COMP_CWORD ]]; do
        before=${before:${#COMP_WORDS[offset]}}
        offset=$((offset + 1))
    done
    unset IFS
    _command_offset "$offset"
}

_fips() {
    local cur prev words cword split
    _init_completion -s -n : || return

    local fips=${words[0]/#~\//$HOME/} kind name letter argument values _
    local command='' operands='' choices='' flags='' valued='' value_argument='' value_words=''
    local -A word_arguments=()
    command -v "$fips" >/dev/null || fips=fips
    ((cword > 1)) && command=${words[1]}
    while IFS='|' read -r kind name letter argument values _; do
        case $kind in
        command) command=$name ;;
        operands) operands=$name ;;
        word) choices+=" $name" word_arguments[$name]=$argument ;;
        option)
            if [[ $argument ]]; then valued+=" $name $letter"; else flags+=" $name $letter"; fi
            [[ $prev == "$name" || ($letter && $prev == "$letter") ]] &&
                value_argument=$argument value_words=$values
            ;;
        esac
    done < <("$fips" --list-completions "$command" 2>/dev/null)

    # The first word that is no option or value is the program, or ctl's verb.
    local first=1 options_ended=false
    [[ $command ]] && first=2
    while ((first < cword)) && [[ ${words[first]} == -* ]] && ! $options_ended; do
        [[ ${words[first]} == -- ]] && options_ended=true
        # In a cluster such as -qo, only the last letter can take the next word.
        name=${words[first]}
        while [[ $name == -[^-]?* && " $flags " == *" ${name:0:2} "* ]]; do name=-${name:2}; done
        [[ " $valued " == *" $name "* ]] && first=$((first + 1))
        first=$((first + 1))
    done

    if [[ ! $command ]] && { ((first < cword)) || $options_ended; }; then
        _fips_program "$first"
    elif [[ $value_argument ]]; then
        case $value_argument in
        NAME,...) _fips_counters ;;
        PID) _pids ;;
        FILE) _filedir ;;
        *) _fips_offer "$value_words" ;;
        esac
    elif [[ $split == true ]]; then
        return
    elif [[ $cur == -* ]]; then
        _fips_offer "$flags $valued"
    elif [[ ! $command ]]; then
        # Among all the programs on PATH, the commands would be lost.
        ((cword == 1)) && _fips_offer "$choices"
        ((cword == 1)) && [[ ! $cur ]] && return
        local matches=("${COMPREPLY[@]}")
        _fips_program "$first"
        COMPREPLY+=("${matches[@]}")
    elif [[ $operands == verb ]]; then
        if ((first == cword)); then
            _fips_offer "$choices"
        elif [[ ${words[first]} && ${word_arguments[${words[first]}]-} == NAME,... ]]; then
            _fips_counters
        fi
    elif [[ $operands != none ]]; then
        _filedir
    fi
}

complete -F _fips fips
