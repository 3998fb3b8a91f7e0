# Completion of fips for bash. Needs bash-completion.
# shellcheck shell=bash

_fips_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$1" -- "$cur")
}

# The last name of a list with commas.
_fips_counters() {
    local names chosen=${cur%"${cur##*,}"} word=${cur##*,}
    names=$("${words[0]/#~\//$HOME/}" counters 2>/dev/null | awk -v dotted="${word//[^.]/}" '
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

    local commands='report diff doctor counters ctl top oa' command=''
    local flags valued formats='text json'
    ((cword > 1)) && [[ " $commands " == *" ${words[1]} "* ]] && command=${words[1]}
    case $command in
    report)
        flags='--per-frame' valued='-f --format --by --start --end --pid --shader -o --output'
        formats='text json csv folded trace html'
        ;;
    diff)
        flags='--vs' valued='--fail-above -f --format --start --end -o --output'
        formats='text json markdown'
        ;;
    doctor) valued='--frames -f --format' ;;
    counters) valued='-f --format' ;;
    ctl) valued='--pid --timeout -f --format' ;;
    top) valued='--pid --by' ;;
    oa) flags='-t --totals' valued='-f --format -o --output' formats='text csv json' ;;
    *)
        flags='--stacks --timeline --control --paused -q --quiet -v --verbose --version'
        valued='-o --output --interval -p --period --start --end --method --sample --overhead'
        valued+=' --by --counters --monitor --filmstrip --filmstrip-scale'
        ;;
    esac

    # The first word that is no option or value is the program, or ctl's verb.
    local first=1 options_ended=false
    [[ $command ]] && first=2
    while ((first < cword)) && [[ ${words[first]} == -* ]] && ! $options_ended; do
        [[ ${words[first]} == -- ]] && options_ended=true
        [[ " $valued " == *" ${words[first]} "* || ${words[first]} =~ ^-[qv]+[op]$ ]] &&
            first=$((first + 1))
        first=$((first + 1))
    done

    if [[ ! $command ]] && { ((first < cword)) || $options_ended; }; then
        _fips_program "$first"
    elif [[ " $valued " == *" $prev "* ]]; then
        case $prev in
        -f | --format) _fips_offer "$formats" ;;
        --by) _fips_offer 'op group pass site' ;;
        --method) _fips_offer 'auto elapsed timestamp serial' ;;
        --counters) _fips_counters ;;
        --pid) _pids ;;
        -o | --output | --monitor) _filedir ;;
        esac
    elif [[ $split == true ]]; then
        return
    elif [[ $cur == -* ]]; then
        _fips_offer "$flags $valued -h --help"
    elif [[ ! $command ]]; then
        # Among all the programs on PATH, the commands would be lost.
        ((cword == 1)) && _fips_offer "$commands"
        ((cword == 1)) && [[ ! $cur ]] && return
        local matches=("${COMPREPLY[@]}")
        _fips_program "$first"
        COMPREPLY+=("${matches[@]}")
    elif [[ $command == ctl ]]; then
        if ((first == cword)); then
            _fips_offer 'start stop mark status counters enable'
        elif [[ ${words[first]} == enable ]]; then
            _fips_counters
        fi
    elif [[ $command != doctor && $command != counters ]]; then
        _filedir
    fi
}

complete -F _fips fips
