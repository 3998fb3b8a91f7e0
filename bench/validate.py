"""Tries fips on the GL driver that is present, and writes one Markdown page for a bug report."""

import argparse
import contextlib
import itertools
import os
import platform
import re
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from rig import Rig, environment, run

SOURCE = Path(__file__).resolve().parent.parent
MOST_LISTED = 30
GRACE_SECONDS = 5
DRIVER_VARIABLES = re.compile(r"GALLIUM_|MESA_|LIBGL_|LP_|ZINK_|DRI_PRIME|__GL_|__EGL_|__NV_|mesa_")


@dataclass(frozen=True)
class Finding:
    good: bool
    summary: str
    details: str


@dataclass(frozen=True)
class Ending:
    status: int | None  # None if it ran out of time
    output: str


@dataclass(frozen=True)
class Test:
    name: str
    outcome: str  # passed, failure, error or skipped
    message: str


def verbatim(text: str) -> str:
    """A block of code, whatever a driver has put in the text, and however often."""
    text = re.sub(r"[^\S\n]", " ", text.strip("\n"))
    return "".join("    " + "".join(filter(str.isprintable, line)).rstrip() + "\n"
                   for line, _ in itertools.groupby(text.split("\n")))


def run_within(seconds: float, command: list[object], **variables: str) -> Ending:
    """A GPU can hang. An interrupt lets pytest write what it has; then the rest is killed."""
    kept = {name: value for name, value in environment(variables).items() if name != "CI"}
    with tempfile.TemporaryFile("w+", errors="replace") as output, subprocess.Popen(
            [str(word) for word in command], cwd=SOURCE / "test", env=kept, start_new_session=True,
            stdin=subprocess.DEVNULL, stdout=output, stderr=output) as process:
        status = None
        try:
            status = process.wait(seconds)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGINT)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(GRACE_SECONDS)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        output.seek(0)
        return Ending(status, output.read())


def unfinished(ending: Ending) -> Finding:
    summary = "ran out of time" if ending.status is None else f"ended with status {ending.status}"
    return Finding(False, summary, verbatim(ending.output[-4000:]))


def doctor(rig: Rig, seconds: float) -> Finding:
    ending = run_within(seconds, [rig.build / "fips", "doctor", "--frames", 40])
    if ending.status != 0:
        return unfinished(ending)
    advice = re.findall(r"^(?:auto picks|--method|The account|The machine) .*", ending.output, re.M)
    summary = " ".join(advice)
    return Finding("NOT" not in summary, summary, verbatim(ending.output))


def read_tests(results: Path) -> list[Test]:
    tests = []
    for case in ElementTree.parse(results).iter("testcase"):
        if "name" in case.attrib:  # the test that was interrupted has none
            tests.append(Test(case.attrib["name"], case[0].tag if len(case) else "passed",
                              case[0].get("message", "") if len(case) else ""))
    return tests


def list_tests(title: str, tests: list[Test]) -> str:
    lines = [f"{test.name}\n  {' '.join(test.message.split())[:200]}"
             for test in tests[:MOST_LISTED]]
    if len(tests) > MOST_LISTED:
        lines.append(f"and {len(tests) - MOST_LISTED} more")
    return f"{title}:\n\n" + verbatim("\n".join(lines)) + "\n" if tests else ""


def judge_tests(tests: list[Test], is_complete: bool) -> Finding:
    failed = [test for test in tests if test.outcome in ("failure", "error")]
    skipped = [test for test in tests if test.outcome == "skipped"]
    passed = len(tests) - len(failed) - len(skipped)
    summary = f"{passed} passed, {len(failed)} failed, {len(skipped)} skipped"
    summary += "" if is_complete else "; the rest did not run"
    details = f"{summary}.\n\n" + list_tests("Failed", failed) + list_tests("Skipped", skipped)
    return Finding(is_complete and passed > 0 and not failed, summary, details)


def run_tests(rig: Rig, seconds: float, *folders: str) -> Finding:
    results = rig.scratch / f"{Path(folders[0]).stem}.xml"
    ending = run_within(seconds, ["pytest-3", "-m", "not software", f"--junitxml={results}",
                                  f"--basetemp={rig.scratch / 'tests'}", *folders],
                        TEST_BUILD_DIR=str(rig.build), TEST_DRIVER="present", TEST_RUNS="1")
    if not results.exists():
        return unfinished(ending)
    return judge_tests(read_tests(results), ending.status in (0, 1))


def conclusions(rig: Rig, seconds: float) -> Finding:
    return run_tests(rig, seconds, "conclusions/test_live.py")


def hazards(rig: Rig, seconds: float) -> Finding:
    return run_tests(rig, seconds, "hazards", "loading")


def overhead(rig: Rig, seconds: float) -> Finding:
    ending = run_within(seconds, [
        sys.executable, "-B", SOURCE / "bench/bench.py", "--build", rig.build, "--alone",
        "--rounds", rig.rounds, "--seconds", rig.seconds, "rate", "cpu"])
    if ending.status != 0:
        return unfinished(ending)
    tables = "".join(re.findall(r"^(?:\|.*|## .*|)\n", ending.output, re.M)).replace("## ", "### ")
    met, missed = tables.count("≤") - tables.count("MISSED"), tables.count("MISSED")
    return Finding(not missed, f"{met} targets met, {missed} missed", tables)


# Each has so many seconds, and what the earlier ones left over. The sum is under ten minutes.
SECTIONS = {doctor: 70, conclusions: 150, overhead: 130, hazards: 220}


def describe_machine(rig: Rig, renderer: str) -> str:
    lines = [renderer, run([rig.build / "fips", "--version"]).strip(),
             f"Linux {platform.release()} on {platform.machine()}, {' '.join(platform.libc_ver())}",
             f"{len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f} at the start"]
    lines += [f"{name}={value}" for name, value in sorted(os.environ.items())
              if DRIVER_VARIABLES.match(name)]
    return verbatim("\n".join(lines))


def page(machine: str, findings: dict[str, Finding]) -> str:
    text = f"# fips on this driver\n\n{machine}\n| Check | Result | |\n|---|---|---|\n"
    for name, finding in findings.items():
        text += f"| {name} | {'good' if finding.good else '**not good**'} | {finding.summary} |\n"
    for name, finding in findings.items():
        text += f"\n## {name.capitalize()}\n\n" + finding.details.strip("\n") + "\n"
    return text


def main() -> None:
    known = {section.__name__: section for section in SECTIONS}
    parser = argparse.ArgumentParser(prog="scripts/validate", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of: {', '.join(known)}")
    parser.add_argument("--build", type=Path, required=True)
    options = parser.parse_args()
    if unknown := set(options.sections) - known.keys():
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as scratch:
        rig = Rig(options.build.resolve(), Path(scratch), rounds=3, seconds=6)
        try:
            renderer = rig.renderer()
        except subprocess.CalledProcessError as error:
            parser.exit(2, f"scripts/validate: cannot open a GL context: {error.stderr}")
        words = "-".join(re.findall("[a-z0-9]+", renderer.lower()))
        path = rig.build / f"validation-{words[:60]}.md"
        machine, findings, deadline = describe_machine(rig, renderer), {}, time.monotonic()
        for name in options.sections or known:
            print(f"{name}: ", end="", file=sys.stderr, flush=True)
            deadline += SECTIONS[known[name]]
            findings[name] = known[name](rig, deadline - time.monotonic())
            print(findings[name].summary, file=sys.stderr)
            path.write_text(page(machine, findings))  # in case the next one hangs the machine
    print(path)
    sys.exit(not all(finding.good for finding in findings.values()))


if __name__ == "__main__":
    main()
