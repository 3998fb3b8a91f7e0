"""Writes the C. It holds no logic: each wrapper expands a macro from wrappers/wrapper.h."""

from typing import Iterator

from policy import Call
from registry import Command, Registry

BANNER = "/* Generated from specs/calls.txt and the Khronos registry. Do not edit. */"


def _parameters(command: Command) -> str:
    return "(" + (", ".join(f"{p.type} {p.name}" for p in command.parameters) or "void") + ")"


def api_header(registry: Registry, calls: list[Call]) -> Iterator[str]:
    yield from (BANNER, "#pragma once", "#include <stdint.h>", *registry.typedefs)
    yield from (f"#define {name} {value}" for name, value in sorted(registry.tokens.items()))
    for name, command in sorted(registry.commands.items()):
        if not name.startswith(("glX", "egl")):
            yield f"typedef {command.result} (*{name}_function){_parameters(command)};"
    yield f"#define FIPS_ENTRY_COUNT {len(calls)}"
    yield f"#define FIPS_ENTRY_NAME_BYTES {max(len(call.command.name) for call in calls) + 1}"


def _wrapper(index: int, call: Call) -> str:
    command = call.command
    kind, op = call.kind.upper(), "FIPS_OP_SHADER"
    if call.kind not in ("draw", "dispatch", "state", "window"):
        kind, op = "OP", f"FIPS_OP_{kind}"
    fields = [
        kind, str(index), command.name, "EXPORTED" if call.exported else "HIDDEN",
        "VOID" if command.result == "void" else "VALUE", command.result, _parameters(command),
        "(" + ", ".join(parameter.name for parameter in command.parameters) + ")", op,
        f"({call.hooks.get('when', 'true')})",
        *(f"({call.hooks.get(hook, '')})" for hook in ("before", "count", "after"))]
    return f"FIPS_WRAP({', '.join(fields)})"


def wrappers(calls: list[Call]) -> Iterator[str]:
    yield from (BANNER, '#include "wrapper.h"')
    yield from (_wrapper(index, call) for index, call in enumerate(calls))
    yield "const char fips_entry_names[FIPS_ENTRY_COUNT][FIPS_ENTRY_NAME_BYTES] = {"
    yield from (f'    "{call.command.name}",' for call in calls)
    yield "};"
    yield "FIPS_BEGIN_ADDRESSES"
    yield from (f"FIPS_ADDRESSES({index}, {call.command.name})" for index, call in enumerate(calls))
    yield "FIPS_END_ADDRESSES"
