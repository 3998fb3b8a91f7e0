"""Applies specs/calls.txt to the registry: which calls are wrapped, and how."""

import fnmatch
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Iterator

from registry import Command, Parameter, Registry

HOOKS = {"before", "after", "count", "fast", "when", "quick", "draws", "vertices", "sets",
         "trace", "export"}

# Every GL call named like this must have a row.
TIMED_FAMILIES = re.compile(
    r"Draw(?!able)|Dispatch|Clear|Blit|Copy|Read.?Pixels|Tex\w*(Image|Storage)(?!Handle|Tex)"
    r"|[Bb]uffer(Sub)?(Data|Storage)|Mipmap|Accum|Bitmap|^glRect|EvalMesh|Call\w*List|Resolve")


class SpecError(Exception):
    pass


@dataclass(frozen=True)
class Rule:
    line: int
    patterns: list[str]
    kind: str
    hooks: dict[str, str]


@dataclass(frozen=True)
class Call:
    command: Command
    kind: str
    hooks: dict[str, str]

    @property
    def exported(self) -> bool:
        return "export" not in self.hooks


def _expand_braces(pattern: str) -> Iterator[str]:
    match = re.search(r"\{([^{}]*)\}", pattern)
    if not match:
        yield pattern
        return
    for choice in match[1].split(","):
        yield from _expand_braces(pattern[:match.start()] + choice + pattern[match.end():])


def read_rules(path: Path) -> list[Rule]:
    rows: list[tuple[int, str]] = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if line.startswith(" ") and rows:
            rows[-1] = (rows[-1][0], rows[-1][1] + line)
        elif line and not line.startswith("#"):
            rows.append((number, line))
    rules = []
    for number, row in rows:
        names, kind, *columns = (column.strip() for column in (row + " | ").split(" | "))
        hooks = {hook: code for hook, _, code in (c.partition(": ") for c in columns if c)}
        if not kind or hooks.keys() - HOOKS:
            raise SpecError(f"line {number}: expected NAMES | KIND | HOOK: code")
        patterns = [pattern for name in names.split() for pattern in _expand_braces(name)]
        rules.append(Rule(number, patterns, kind, hooks))
    return rules


def _bind(rule: Rule, command: Command) -> Call:
    """Settles each `a?b` in the hooks: the first that is a parameter, or else the last."""
    names = {parameter.name for parameter in command.parameters}

    def choose(match: re.Match[str]) -> str:
        choices = match[0].split("?")
        return next((choice for choice in choices if choice in names), choices[-1])

    hooks = {hook: re.sub(r"\w+(\?\w+)+", choose, code) for hook, code in rule.hooks.items()}
    return Call(command, rule.kind, hooks)


def _as_twin(call: Call, twin: Command) -> Call:
    """Twins name their parameters differently; the hooks are written for the original's."""
    parameters = tuple(Parameter(own.type, original.name)
                       for own, original in zip(twin.parameters, call.command.parameters))
    return replace(call, command=replace(twin, parameters=parameters))


def classify(registry: Registry, rules: list[Rule]) -> dict[str, Call]:
    """The first row that names a call decides, and any row goes before an alias."""
    calls: dict[str, Call] = {}
    for rule in rules:
        for pattern in rule.patterns:
            names = fnmatch.filter(registry.commands, pattern)
            # A wildcard may match nothing: registries differ in age.
            if not names and "*" not in pattern:
                raise SpecError(f"line {rule.line}: {pattern} is not in the registry")
            for name in names:
                calls.setdefault(name, _bind(rule, registry.commands[name]))
    twins = registry.twins()
    originals = list(calls)
    for name in originals:
        for twin in twins.get(name, []):
            if twin.name not in calls:
                calls[twin.name] = _as_twin(calls[name], twin)
                originals.append(twin.name)
    return calls


def with_bare_calls(registry: Registry, classified: dict[str, Call]) -> list[Call]:
    """Sorted by name. Every other GL function gets a wrapper with no hooks, which only audits see.
    It is exported if a version of GL has it: an extension's functions have to be looked up."""
    calls = {name: call for name, call in classified.items() if call.kind != "bare"}
    for name, command in registry.commands.items():
        if name not in calls and not name.startswith(("glX", "egl")):
            calls[name] = Call(command, "bare", {} if name in registry.core else {"export": "no"})
    return [call for _, call in sorted(calls.items())]


def unclassified(registry: Registry, calls: dict[str, Call]) -> list[str]:
    return sorted(name for name in registry.commands.keys() - calls.keys()
                  if not name.startswith("glX") and TIMED_FAMILIES.search(name))
