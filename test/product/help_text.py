"""What each command's --help says, which the man pages and the completions are held against."""

import functools
import re
from dataclasses import dataclass

import harness


@dataclass
class Help:
    commands: list  # or ctl's verbs
    options: dict  # each spelling, and the name of its value or ""
    words: dict  # the values of those options that take one of a few words


@functools.cache
def read(command=""):
    """Of a subcommand, or of the launcher."""
    result = harness.run(harness.FIPS, *command.split(), "--help")
    assert result.returncode == 0, result.stderr
    text = result.stdout
    found = Help(re.findall(r"^  ([a-z]+) " if command else r"^ +fips ([a-z]+) ", text, re.M),
                 dict.fromkeys(re.findall(r"^ +fips .* (--[a-z-]+) ", text, re.M)
                               if command else [], ""), {})
    spelling = r"(--?[a-z][a-z-]*)(?: ([A-Z|=]+(?:,\.\.\.)?))?"
    for line in re.findall(r"^ +(-.*)", text, re.M):
        head = re.match(rf"{spelling}(?:, {spelling})*", line)[0]
        names = re.findall(spelling, head)
        choice = re.search(r"(?:^ +|: )(\w+(?:, \w+)* or \w+)$",
                           line.removeprefix(head).replace(" (the default)", ""))
        for name, _ in names:
            found.options[name] = names[-1][1]
            if choice:
                found.words[name] = re.split(", | or ", choice[1])
    assert "--help" in found.options
    return found


def every_command():
    return ["", *read().commands]
