"""Writes the C. Each wrapper expands a macro from wrappers/wrapper.h."""

from typing import Iterator

from policy import Call
from registry import Command, Registry

BANNER = "/* Generated from specs/calls.txt and the Khronos registry. Do not edit. */"
LANES = 6
SHORTCUT_LANES = 2  # the exported symbol, and the first other address that is handed out


def _parameters(command: Command) -> str:
    return "(" + (", ".join(f"{p.type} {p.name}" for p in command.parameters) or "void") + ")"


def api_header(registry: Registry, calls: list[Call]) -> Iterator[str]:
    yield from (BANNER, "#pragma once", "#include <stdint.h>", *registry.typedefs)
    yield from (f"#define {name} {value}" for name, value in sorted(registry.tokens.items()))
    for name, command in sorted(registry.commands.items()):
        if not name.startswith(("glX", "egl")):
            yield f"typedef {command.result} (*{name}_function){_parameters(command)};"
    yield f"#define FIPS_LANES {LANES}"
    yield f"#define FIPS_SHORTCUT_LANES {SHORTCUT_LANES}"
    yield f"#define FIPS_ENTRY_COUNT {len(calls)}"
    yield f"#define FIPS_ENTRY_NAME_BYTES {max(len(call.command.name) for call in calls) + 1}"


def _shortcut(call: Call) -> tuple[str, str] | None:
    """The macro for the call's shortcut and the hook that it runs, if it has one."""
    if call.kind == "draw":
        return "DRAW", call.hooks.get("fast", call.hooks["count"] + ", true")
    return next(((hook.upper(), call.hooks[hook]) for hook in ("quick", "when")
                 if hook in call.hooks), None)


def _wrapper(index: int, call: Call) -> Iterator[str]:
    command = call.command
    arguments = "(" + ", ".join(parameter.name for parameter in command.parameters) + ")"
    before, stop = call.hooks.get("before", ""), ""
    if "draws" in call.hooks or call.kind == "shader":
        before = f"FIPS_DRAW_CALL(state, {call.hooks.get('draws', 'EXTENSION')}); {before}"
    if call.kind == "draw":
        before += f"; FIPS_REPEAT(mode, real {arguments})"
    if call.kind not in ("state", "window"):
        op = "SHADER" if call.kind in ("draw", "dispatch") else call.kind.upper()
        kind = "DISPATCH" if call.kind == "dispatch" else "PLAIN"
        before += f"; fips_call_start(call, FIPS_OP_{op}, FIPS_CALL_{kind})"
        stop = "fips_call_stop(call)"
    after = call.hooks.get("after", "")
    if call.kind in ("draw", "shader"):
        after += f"; fips_role_see_draw(state, {call.hooks.get('vertices', '0')})"
    # A call can get here without its shortcut having run the quick hook, as every first call does.
    if "quick" in call.hooks:
        after = f"if (!({call.hooks['quick']})) {{ {after}; }}"
    returns = "VOID" if command.result == "void" else "VALUE"
    fields = [
        str(call.kind != "window").lower(), str(index), command.name, returns, command.result,
        _parameters(command), arguments, stop, f"({call.hooks.get('when', 'true')})",
        f"({before})", f"({call.hooks.get('count', '')})", f"({after})",
        "true" if call.kind == "draw" or "quick" in call.hooks else "false",
        str(call.kind == "state").lower()]
    yield f"FIPS_WRAP({', '.join(fields)})"
    if "fast" in call.hooks:
        yield (f"FIPS_BY_DRAW({index}, {command.name}, {_parameters(command)}, {arguments}, "
               f"(FIPS_DRAW_CALL(state, {call.hooks['draws']})), ({call.hooks['count']}))")
    if shortcut := _shortcut(call):
        for lane in range(SHORTCUT_LANES):
            yield (f"FIPS_SHORTCUT({shortcut[0]}, {lane}, {index}, {command.name}, {returns}, "
                   f"{command.result}, {_parameters(command)}, {arguments}, ({shortcut[1]}), "
                   f"{'by_draw' if 'fast' in call.hooks else 'fips_full'})")
        if call.exported:
            yield f"FIPS_EXPORT_SHORTCUT({command.name})"


def wrappers(calls: list[Call]) -> Iterator[str]:
    yield from (BANNER, '#include "wrapper.h"')
    for index, call in enumerate(calls):
        yield from _wrapper(index, call)
    yield "const char fips_entry_names[FIPS_ENTRY_COUNT][FIPS_ENTRY_NAME_BYTES] = {"
    yield from (f'    "{call.command.name}",' for call in calls)
    yield "};"


def lanes(calls: list[Call]) -> Iterator[str]:
    yield from (BANNER, '#include "lanes.inc"')
    for lane in range(LANES):
        for index, call in enumerate(calls, lane * len(calls)):
            if lane == 0 and call.exported and not _shortcut(call):
                yield f"export {call.command.name}"
            yield f"lane {index}, fips_full_{call.command.name}"
    yield "shortcuts"
    for lane in range(SHORTCUT_LANES):
        for call in calls:
            offset = f"fips_shortcut_{lane}_{call.command.name} - ." if _shortcut(call) else "0"
            yield f".long {offset}"
