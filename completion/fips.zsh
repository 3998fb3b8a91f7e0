#compdef fips
# Completion of fips for zsh.
# The options come from `fips --list-completions`, which cli/command.h describes.

local fips=${${(Q)words[1]}/#\~\//$HOME/}
whence -- $fips >/dev/null || fips=fips

_fips_counters() {
    compset -P '*,'
    local -a expl names=(${(f)"$(_call_program counters ${(q)fips} counters 2>/dev/null |
        awk -v dotted=${PREFIX//[^.]/} '
            /^[a-z0-9_]+$/ { print set = $1 }
            /^  [a-z0-9_]/ { print (dotted ? set "." : "") $1 }')"})
    _wanted counters expl counter compadd -qS , -a names
}

local command operands kind name letter argument values help action exclusion
local curcontext=$curcontext state state_descr line
local -a options choices
local -A opt_args word_arguments
((CURRENT > 2)) && command=$words[2]
$fips --list-completions "$command" 2>/dev/null |
    while IFS='|' read -r kind name letter argument values help; do
        case $kind in
        command) command=$name ;;
        operands) operands=$name ;;
        word) choices+="$name:$help" word_arguments[$name]=$argument ;;
        option)
            case $argument in
            NAME,...) action=_fips_counters ;;
            PID) action=_pids ;;
            FILE) action=_files ;;
            *) action=${${values:+($values)}:- } ;;
            esac
            exclusion=${letter:+($letter $name)}
            [[ $name == --(help|version) ]] && exclusion='(- : *)'
            help="[$help]${argument:+:${(L)argument}:$action}"
            options+=($exclusion$name${argument:+=}$help)
            [[ -n $letter ]] && options+=($exclusion$letter${argument:++}$help)
            ;;
        esac
    done
if [[ -n $command ]]; then
    curcontext=${curcontext%:*:*}:fips-$command:
    shift words
    ((CURRENT--))
fi

local -i matches=$compstate[nmatches]
case $operands in
none) _arguments -s $options ;;
file) _arguments -s -S $options '::file:_files' ;;
files) _arguments -s -S $options '*:file or folder:_files' ;;
verb)
    _arguments -C -s -S $options ':verb:->verb' '*:argument:->argument'
    [[ $state == verb ]] && _describe verb choices
    [[ $state == argument && $word_arguments[$line[1]] == NAME,... ]] && _fips_counters
    ;;
program)
    local -i position=$CURRENT
    _arguments -C -s -S -A '-*' $options '*::program:->program'
    if [[ $state == program ]]; then
        [[ $words[1] == -- ]] && ((CURRENT > 1)) && shift words && ((CURRENT--))
        ((position == 2)) && _describe command choices
        # Among all the programs on PATH, the commands would be lost.
        if ((position > 2)) || [[ $PREFIX == [^-]* ]]; then
            ((CURRENT > 1)) || [[ $PREFIX != -* ]] && _normal
        fi
    fi
    ;;
esac
((compstate[nmatches] > matches))
