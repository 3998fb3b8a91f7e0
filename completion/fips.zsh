#compdef fips
# Completion of fips for zsh.

local fips=${${(Q)words[1]}/#\~\//$HOME/}

_fips_counters() {
    compset -P '*,'
    local -a expl names=(${(f)"$(_call_program counters ${(q)fips} counters 2>/dev/null |
        awk -v dotted=${PREFIX//[^.]/} '
            /^[a-z0-9_]+$/ { print set = $1 }
            /^  [a-z0-9_]/ { print (dotted ? set "." : "") $1 }')"})
    _wanted counters expl counter compadd -qS , -a names
}

local -a subcommands=(
    'report:print a capture'
    'diff:say what got slower or faster'
    'doctor:check how well this driver can be timed'
    'counters:list what --counters can measure here'
    'ctl:steer a run that has --control'
    'top:watch a run, full screen'
    'oa:decode an Intel OA recording'
)
local -a verbs=(
    'start:record from the next frame on'
    'stop:record nothing until the next start'
    'mark:note this moment in the capture'
    'status:say what the run is doing'
    'counters:list the counters that the run offers'
    'enable:measure these counters and no others'
)
local -a help=('(- : *)'{-h,--help}'[show the options]')
local -a format=('(-f --format)'{-f+,--format=}'[choose the format]:format:')
local -a output=('(-o --output)'{-o+,--output=}'[write to a file]:file:_files')
local -a range=('--start=[begin at this frame]:frame: ' '--end=[stop before this frame]:frame: ')
local by='--by=[choose what a row is]:key:(op group pass site)'
local pid='--pid=[choose a process]:process:_pids'

local command curcontext=$curcontext state state_descr line
local -A opt_args
if ((CURRENT > 2)) && [[ -n ${(M)subcommands:#${words[2]}:*} ]]; then
    command=$words[2]
    curcontext=${curcontext%:*:*}:fips-$command:
    shift words
    ((CURRENT--))
fi

local -i matches=$compstate[nmatches]
case $command in
report)
    _arguments -s -S $help ${^format}'(text json csv folded trace html)' $by $range $pid $output \
        '--per-frame[with csv, write a line for each frame]' \
        "--shader=[print a program's sources]:label, hash or number: " ':capture:_files'
    ;;
diff)
    _arguments -s -S $help ${^format}'(text json markdown)' $range $output \
        '--fail-above=[exit 1 for a sure regression above this]:percent: ' \
        '--vs[separate the captures before from those after]' '*:capture or folder:_files'
    ;;
doctor)
    _arguments -s $help ${^format}'(text json)' '--frames=[average this many frames]:frames: '
    ;;
counters)
    _arguments -s $help ${^format}'(text json)'
    ;;
ctl)
    _arguments -C -s -S $help ${^format}'(text json)' $pid \
        '--timeout=[give up after this long]:seconds: ' ':verb:->verb' '*:argument:->argument'
    [[ $state == verb ]] && _describe verb verbs
    [[ $state == argument && $line[1] == enable ]] && _fips_counters
    ;;
top)
    _arguments -s -S $help $pid $by '::capture:_files'
    ;;
oa)
    _arguments -s -S $help ${^format}'(text csv json)' $output \
        '(-t --totals)'{-t,--totals}'[print only the contexts and the total]' ':recording:_files'
    ;;
*)
    local -i position=$CURRENT
    _arguments -C -s -S -A '-*' $help $by $range \
        '(-o --output)'{-o+,--output=}'[keep a capture]:file:_files' \
        '--interval=[report this often]:seconds: ' \
        '(-p --period)'{-p+,--period=}'[report by frames instead]:frames: ' \
        '--method=[choose how to time]:method:(auto elapsed timestamp serial)' \
        '--sample=[time one frame in so many]:frames: ' \
        '--overhead=[time as many frames as this cost allows]:percent: ' \
        '--stacks[record call stacks]' \
        '--timeline[record when each span ran]' \
        '--counters=[measure these per row]:counter:_fips_counters' \
        '--monitor=[write CPU and GPU usage]:file:_files' \
        '--filmstrip=[keep a thumbnail of one frame in so many]:frames: ' \
        '--filmstrip-scale=[shrink thumbnails so many times]:factor: ' \
        '--control[accept fips ctl and fips top]' \
        '--paused[accept control, and wait for fips ctl start]' \
        '(-q --quiet)'{-q,--quiet}'[print warnings only]' \
        '(-v --verbose)'{-v,--verbose}'[show every row and the details]' \
        '(- *)--version[show the version]' \
        '*::program:->program'
    if [[ $state == program ]]; then
        [[ $words[1] == -- ]] && ((CURRENT > 1)) && shift words && ((CURRENT--))
        ((position == 2)) && _describe command subcommands
        # Among all the programs on PATH, the commands would be lost.
        if ((position > 2)) || [[ $PREFIX == [^-]* ]]; then
            ((CURRENT > 1)) || [[ $PREFIX != -* ]] && _normal
        fi
    fi
    ;;
esac
((compstate[nmatches] > matches))
