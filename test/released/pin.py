"""Usage, from test/: /usr/bin/python3 -m released.pin NUMBER RELEASE_BUILD

Writes released/NUMBER/ with the fips and libfips.so in RELEASE_BUILD. First copy that release's
fips.h there, add NUMBER to released/meson.build and build this tree, whose programs are the ones
profiled. A folder holds its own command lines, so these lists may change. Never write one again.
"""

import gzip
import json
import re
import shutil
import sys
from pathlib import Path

from oa.recordings import REPORT_LOST, Recorder
from released.shell import Shell

TIMED = {
    # Frames 0 and 1 have first uses, whose times are estimates.
    "demo": "--sample 1 --start 2 --end 5 --stacks --timeline --counters overdraw,vertex_reuse "
            "--monitor usage.dat -p 2 --filmstrip 2 --filmstrip-scale 64 fips-demo 5",
    "elapsed": "--sample 1 --method elapsed fake-workload plain frames=4 cpu_ns=1000",
    "timestamp": "--sample 1 --method timestamp --timeline --counters gpu_busy game 3 marker",
    "serial": "--sample 1 --method serial fake-workload passes frames=3",
    "processes": "--sample 1 sh -c 'game 3 && fake-workload primitives'",
    "fold": "--sample 1 fake-workload no_swap end=finish steps=3 swaps=3",
    "fold-dropped": "--sample 1 --start 1 fake-workload no_swap end=finish steps=3 swaps=3",
    "compiles": "--sample 1 --end 2 fake-workload dear_calls",
    "no-swaps": "--sample 1 game 3 finish",
    "no-frames": "--sample 1 fake-workload no_swap steps=2",
    "hitch": "--sample 1 --start 25 --end 50 fake-workload hitch cause=link extra_ms=200",
    "before": "--sample 1 game 22",
    "after": "--sample 1 game 22 swap 40",
    "scenes": "--sample 1 fake-workload pause_then_play frames=110",
    "draws": "--sample 1 --by draw fake-workload objects frames=6",
    "vsync": "--sample 1 fake-workload vsync frames=12 draws=4",
    "windows": "--sample 1 fake-workload two_windows frames=12",
    "swap-work": "--sample 1 fake-workload gpu_bound frames=12 draws=4 swap_ahead=1 "
                 "swap_gpu_ns=2000000",
}
SAMPLED = {
    "sampled": "--sample 4 --stacks --counters gpu_busy game 24",
    "overhead": "--overhead 2 game 16",
}
# The real clock decides when these end, so only what they record is pinned.
EXPERIMENTS = {
    "why": "--why fips-demo 5",
    "trial": "--try water=new.frag fips-demo 5",
}
EDIT = "fips report demo.jsonl --shader water | sed 's/octave < 24/octave < 12/' > new.frag"
# A release's own compressor wrote these.
COMPRESSED = {f"packed.jsonl.{suffix}": "--sample 1 game 8" for suffix in ("gz", "zst")}
MARKED = ["start", "mark boss appears", "stop", "mark paused", "start", 'mark "é" <b>', "stop"]

REPORTS = {
    **{f"{name}.json": f"{name}.jsonl -f json" for name in [*TIMED, *SAMPLED, "marks"]
       if name not in ("before", "after")},
    **{f"{name}.txt": f"{name}.jsonl" for name in ("demo", "processes", "hitch", "sampled")},
    **{f"demo-by-{by}.{suffix}": f"demo.jsonl --by {by} --format {form}"
       for by in ("group", "pass", "site")
       for suffix, form in (("txt", "text"), ("json", "json"), ("csv", "csv"))},
    **{f"{name}.{form}": f"{name}.jsonl -f {form}" for name in ("demo", "sampled")
       for form in ("csv", "folded")},
    **{f"{name}-frames.csv": f"{name}.jsonl -f csv --per-frame"
       for name in ("demo", "fold", "sampled")},
    **{f"{name}-trace.json": f"{name}.jsonl -f trace" for name in ("demo", "timestamp", "marks")},
    **{f"{name}-html.json": f"{name}.jsonl -f html" for name in ("demo", "marks")},
    "demo-by-group.folded": "demo.jsonl -f folded --by group",
    "demo-water.glsl": "demo.jsonl --shader water",
    "elapsed-middle.json": "elapsed.jsonl -f json --by op --start 1 --end 3",
    "processes-first.csv": "processes.jsonl -f csv --pid {pid}",
    **{f"{name}.json": f"{name}.jsonl.gz -f json" for name in EXPERIMENTS},
    **{f"pictures-of-{name}.json": f"{name}.jsonl.gz -f html | grep -o image/png | wc -l"
       for name in EXPERIMENTS},
    **{f"{name}.json": f"{name} -f json" for name in COMPRESSED},
    "piped.json": "- -f json < packed.jsonl.gz",
    "draws-by-draw.json": "draws.jsonl --by draw -f json",
    "draws-by-draw.csv": "draws.jsonl --by draw -f csv",
    "scenes-main.json": "scenes.jsonl --scene main -f json",
    "marks-scene.json": "marks.jsonl --scene 'boss appears' -f json",
    "serial.csv": "serial.jsonl -o out.csv && cat out.csv",
    "serial.folded": "serial.jsonl --output out.folded && cat out.folded",
}
WITHOUT_PID = "2> log && sed 's/pid [0-9]*/pid PID/' log"
OUTPUTS = {
    **{name: f"fips report {arguments}" for name, arguments in REPORTS.items()},
    "diff.txt": "fips diff before.jsonl after.jsonl",
    "diff.json": "fips diff before.jsonl after.jsonl --format json --fail-above 10",
    "diff.md": "fips diff before.jsonl after.jsonl -f markdown",
    "diff-several.json": "fips diff before.jsonl before.jsonl --vs after.jsonl --start 2 --end 12 "
                         "-o out.json && cat out.json",
    "diff-demo.json": "fips diff demo.jsonl demo.jsonl --output out.json && cat out.json",
    "diff-gates.json": "fips diff before.jsonl after.jsonl -f json --by group --scene all "
                       "--fail-stutter 10 --fail-inconclusive",
    "oa.txt": "fips oa intel.record -t",
    "oa.json": "fips oa - --format json < intel.record",
    "oa.csv": "fips oa intel.record -f csv",
    "oa-totals.csv": "fips oa intel.record --totals -o out.csv && cat out.csv",
    "live.txt": f"fips --sample 1 -p 4 game 8 {WITHOUT_PID}",
    "live-verbose.txt": f"fips -v --interval 0 --by group game 100 {WITHOUT_PID}",
}
# These depend on the machine.
SHAPES = {"counters.json": "fips counters --format json",
          "doctor.json": "fips doctor --frames 1 -f json"}
COMMANDS = ["", "report", "diff", "doctor", "counters", "ctl", "top", "oa"]
STATUSES = [
    *(f"fips {command} {option}".replace("  ", " ") for command in COMMANDS
      for option in ("-h", "--help", "--no-such-option")),
    "fips --version", "fips -- sh -c 'exit 7'", "fips sh -c 'kill $$'; exit $?",
    "fips --sample 0 game 1", "fips -o missing/run.jsonl game 1", "fips ./demo.jsonl",
    "fips no-such-program", "FIPS_SAMPLE=bad LD_PRELOAD=$LIBFIPS game 1",
    "fips report", "fips report missing.jsonl", "fips report intel.record",
    "fips report demo.jsonl --start 99", "fips report demo.jsonl --shader missing",
    "head -c -20 elapsed.jsonl > cut.jsonl && fips report cut.jsonl",
    "cat fold.jsonl serial.jsonl > both.jsonl && fips report both.jsonl",
    "fips diff before.jsonl", "fips diff before.jsonl missing.jsonl",
    "fips diff after.jsonl before.jsonl --fail-above 10",
    "mkdir a b && cp before.jsonl a && cp before.jsonl b && fips diff a b --fail-above 10",
    "fips doctor --format json --frames 0", "fips counters -f text",
    "fips ctl status", "fips ctl no-such-verb", "fips top missing.jsonl",
    "fips help", "fips help diff", "fips help no-such-command",
    "fips report scenes.jsonl --scene missing", "fips --try water=missing.frag game 1",
    "fips diff before.jsonl after.jsonl --fail-stutter 10",
    "fips -q -o - game 4 | fips report -", "fips -q -o a.zst game 4 && fips report a.zst",
    "fips oa demo.jsonl", "fips oa intel.record --output out.json",
]

# Each is run with the launcher's options, and again with the variables that stand for them.
RUNS = [
    "game 48", "--quiet game 8", "--verbose game 8", "--interval 0.5 game 50",
    "--interval 0 game 100", "--period 4 game 8", "--start 2 --end 5 --sample 1 game 8",
    "--overhead 1000 game 48", "--overhead 1000 --sample 4 game 48",
    *(f"--sample 1 --method {method} game 4" for method in
      ("auto", "elapsed", "timestamp", "serial")),
    *(f"--sample 1 --by {by} game 4" for by in ("op", "group", "pass", "site", "draw")),
    "--sample 1 --why game 4", "--sample 1 --try 2=new.frag game 4",
    "--sample 1 --stacks game 4", "--sample 1 --timeline game 4",
    "--sample 1 --counters gpu_busy game 4",
    "--quiet --sample 1 --monitor usage.dat --period 4 game 8",
    "--quiet --filmstrip 1 --filmstrip-scale 32 fips-demo 0.001",
    "--sample 1 --control game 4", "--paused game 4",
    "--sample 1 game 4 marker", "--sample 1 game 4 finish",
]
SHORT_RUNS = ["fips -o run.jsonl -v -p 1 game 3", "fips -q game 3", "game 3 marker"]
CONVERSATION = [
    "status", "start", "mark boss appears", "counters", "enable gpu_busy", "enable no_such_counter",
    "status", "enable ", "watch", "no-such-verb", "stop", "fips ctl start -f json",
    "fips ctl mark boss dies --format json", "fips ctl status -f json --pid $PID --timeout 100",
    "fips ctl counters -f json", "fips ctl enable gpu_busy -f json",
    "fips ctl enable no_such_counter", "fips top --pid $PID --by group", "fips top demo.jsonl",
    "fips ctl stop -f text",
]
CONTROLLED = "fips -q -o run.jsonl --sample 1 --paused game 0"
# The fake driver draws no pixels, so experiments are asked of the demo.
EXPERIMENTED = "fips -q --control fips-demo 600 & read -r line; kill $!; wait"
QUESTIONS = ["fips ctl why -f json --timeout 100", "results why", "why",
             "fips ctl try water=new.frag -f json --timeout 100", "results 1"]


def both_spellings(run):
    options, program = re.fullmatch(r"(.*?)((?:game|fips-demo) .*)", "--output run.jsonl " + run
                                    ).groups()
    variables = (f"FIPS_{name.upper().replace('-', '_')}={value or 1}"
                 for name, value in re.findall(r"--(\S+)(?: ([^- ]\S*))?", options))
    return [f"fips {options}{program}", f"{' '.join(variables)} LD_PRELOAD=$LIBFIPS {program}"]


def without_home(shell, text):
    return text.replace(str(shell.home), "/opt/released")


def keep_capture(shell, path):
    """Moves the modules to where no machine has them, so that call sites stay offsets."""
    text = without_home(shell, (shell.home / "run.jsonl").read_text())
    data = re.sub(r'("kind":"module".*?"label":")[^"]*/', r"\1/opt/released/", text).encode()
    path.write_bytes(gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)


def write_inputs(folder, shell):
    folder.mkdir()
    for name, arguments in {**TIMED, **SAMPLED, **EXPERIMENTS}.items():
        shell.run(f"fips -q -o run.jsonl {arguments}").check_returncode()
        keep_capture(shell, folder / f"{name}.jsonl{'.gz' if name in EXPERIMENTS else ''}")
        if name == "demo":
            shell.run(f"cp run.jsonl demo.jsonl && {EDIT}").check_returncode()
            shutil.copy(shell.home / "new.frag", folder)
    for name, arguments in COMPRESSED.items():
        shell.run(f"fips -q -o {name} {arguments}").check_returncode()
        shutil.copy(shell.home / name, folder)
    with shell.playing(CONTROLLED):
        for request in MARKED:
            frame = shell.ask(request)["frame"]
            while shell.ask("status")["frame"] == frame:
                pass
    keep_capture(shell, folder / "marks.jsonl")
    recorder = Recorder(10).play([1, 2], most=10000).add(REPORT_LOST).advance(10000).play([None])
    (folder / "intel.record").write_bytes(recorder.finish())


def write_outputs(folder, shell):
    folder.mkdir()
    pid = re.search(r'"pid":(\d+)', (shell.home / "processes.jsonl").read_text())[1]
    for name, line in {**OUTPUTS, **SHAPES}.items():
        line = line.format(pid=pid)
        result = shell.run(line)
        assert result.stdout, (line, result.stderr)
        (folder / name).write_text(result.stdout)
        estimated = name.startswith((*SAMPLED, *EXPERIMENTS)) and "--per-frame" not in line
        kind = "shape" if name in SHAPES else "sampled" if estimated else "measured"
        yield name, {"line": line, "kind": kind, "status": result.returncode}


def check_coverage(shell, lines):
    for command in COMMANDS:
        used = {word for line in lines if line.startswith(f"fips {command or '-'}")
                for word in line.split()}
        listed = re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join(re.findall(
            r"^ +(-\S+(?: \S+)*)", shell.run(f"fips {command} --help").stdout, re.M)))
        for option in set(listed) - used:
            print(f"not pinned: fips {command} {option}")


def main(number, build):
    release, build = Path(__file__).parent / number, Path(build).resolve()
    runs = [*(line for run in RUNS for line in both_spellings(run)), *SHORT_RUNS]
    with Shell(release, build) as shell:
        write_inputs(release / "inputs", shell)
    with Shell(release, build) as shell:
        pins = {"outputs": dict(write_outputs(release / "outputs", shell)),
                "statuses": {line: shell.run(line).returncode for line in STATUSES}, "runs": {}}
        check_coverage(shell, [*OUTPUTS.values(), *SHAPES.values(), *STATUSES, *runs,
                               *CONVERSATION, *QUESTIONS])
    for topic, line, requests in (("control", CONTROLLED, CONVERSATION),
                                  ("experiments", EXPERIMENTED, QUESTIONS)):
        with Shell(release, build) as shell, shell.playing(line):
            replies = json.dumps([[asked, shell.ask(asked)] for asked in requests])
            pins[topic] = {"line": line, "replies": json.loads(without_home(shell, replies))}
    for line in runs:
        with Shell(release, build) as shell:
            pins["runs"][line] = shell.effects(line)
    for name, content in pins.items():
        entries = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in content.items())
        (release / f"{name}.json").write_text("{\n" + ",\n".join(entries) + "\n}\n")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
