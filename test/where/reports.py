"""Ways to look at a finished run."""

import dataclasses
import json
import re
import unicodedata

import harness

# Leaves out frame 0, in which stage.c has the driver compile.
STEADY = ("--sample", "1", "--start", "1")
FRAMES = 4

# Without threads, a quick draw never waits for a busy machine to schedule one. Without servers,
# libdw looks for debug files on this machine only.
ENVIRONMENT = {**harness.DRIVERS["llvmpipe"], "LP_NUM_THREADS": "0", "DEBUGINFOD_URLS": ""}


def report(run, *options):
    """Runs `fips report`, whose output must be valid UTF-8."""
    result = harness.run(harness.FIPS, "report", run.capture, *options, env=ENVIRONMENT)
    assert result.returncode == 0, result.stderr
    return result


def regroup(run, key):
    regrouped = json.loads(report(run, "--by", key, "--format", "json").stdout)
    return dataclasses.replace(run, report=regrouped)


def place_of(text, source):
    """The one line of a source in this folder that holds the text, as "file:line"."""
    path = harness.SOURCE / "test/where" / source
    number, = (i for i, line in enumerate(path.read_text().splitlines(), 1) if text in line)
    return f"{path.name}:{number}"


def table_rows(text):
    """The lines of figures in a table, each as (figures, name)."""
    return re.findall(r"^((?: +[-~<.\d]+){4,5})   (.*)$", text, re.MULTILINE)


def table_names(text):
    return [name for _, name in table_rows(text)]


def assert_harmless(text):
    """Nothing in it steers a terminal."""
    assert {character for character in text
            if unicodedata.category(character) in ("Cc", "Cf", "Zl", "Zp")} <= {"\n", "\t"}


def assert_fits(text):
    """But for commands, which are never broken."""
    assert_harmless(text)
    for line in re.sub(r"(?m)^      fips .*", "", text).splitlines():
        wide = sum(unicodedata.east_asian_width(character) in "WF" for character in line)
        assert len(line) + wide <= 80, line
