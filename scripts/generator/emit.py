"""Writes the C. Each wrapper expands a macro from wrappers/wrapper.h."""

import re
from typing import Iterator

from policy import Call
from registry import Command, Registry

BANNER = "/* Generated from specs/calls.txt and the Khronos registry. Do not edit. */"
LANES = 6
SHORTCUT_LANES = 2  # the exported symbol, and the first other address that is handed out
# Calls of these kinds may wait for an object, which a parameter of this name gives.
OBJECT_KINDS = {"buffer_data": "buffer", "map_buffer": "buffer", "get_buffer_data": "buffer",
                "tex_image": "texture", "get_tex_image": "texture"}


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


def _setting(index: int, call: Call) -> str:
    """The value that a call sets is all its parameters but those that its hook names."""
    key = call.hooks["sets"]
    rest = [p for p in call.command.parameters if p.name not in re.findall(r"\w+", key)]
    array = next((p.name for p in rest if "*" in p.type), None)
    if array:
        sizes = re.findall(r"Uniform(Matrix)?(\d)(?:x(\d))?", call.command.name)
        matrix, columns, rows = sizes[0]
        numbers = int(columns) * int(rows or (columns if matrix else 1))
        # GL reads no further than the uniform's own length, so `count` may overstate the memory.
        value = f"count == 1 ? {array} : NULL, {numbers} * sizeof *{array}"
    elif rest:
        members = " ".join(f"{p.type} {p.name};" for p in rest)
        value = (f"&(struct __attribute__((packed)) {{ {members} }})"
                 f"{{{', '.join(p.name for p in rest)}}}, "
                 + " + ".join(f"sizeof {p.name}" for p in rest))
    else:
        value = "NULL, 0"
    return f"fips_audit_set({index}, (struct fips_state_key){{FIPS_SETS_{key}}}, {value})"


def _audited(index: int, call: Call) -> str:
    """What an audit is told after the call."""
    if "sets" in call.hooks:
        return _setting(index, call)
    names = {parameter.name for parameter in call.command.parameters}
    if call.kind not in OBJECT_KINDS or "texunit" in names:
        return ""
    name = OBJECT_KINDS[call.kind]
    return (f"fips_audit_touch({index}, {'target' if 'target' in names else 0}, "
            f"{name if name in names else 0})")


def _traced(call: Call) -> str:
    return f"FIPS_TRACE(({call.hooks['trace']}))" if "trace" in call.hooks else ""


def _passed_as(c_type: str) -> str:
    """The type that stands for all that are passed alike. An integer or a pointer takes one whole
    register or stack slot, and so passes through a wider type unchanged."""
    if "*" in c_type:
        return "uintptr_t"
    kinds = (("void$", "void"), ("GL(float|clampf)", "float"), ("GL(double|clampd)", "double"),
             ("GLu?int64", "uint64_t"))
    return next((passed for pattern, passed in kinds if re.search(pattern, c_type)), "uintptr_t")


def _shape(call: Call) -> tuple[str, ...]:
    """The result's type, and then the parameters'."""
    command = call.command
    return tuple(map(_passed_as, (command.result, *(p.type for p in command.parameters))))


def _shapes(calls: list[Call]) -> dict[tuple[str, ...], int]:
    shapes = sorted({_shape(call) for call in calls if call.kind == "bare"})
    return {shape: number for number, shape in enumerate(shapes)}


def _shape_wrapper(number: int, shape: tuple[str, ...]) -> str:
    result, *types = shape
    parameters = ", ".join(f"{c_type} a{i}" for i, c_type in enumerate(types)) or "void"
    arguments = ", ".join(f"a{i}" for i in range(len(types)))
    return (f"FIPS_WRAP_SHAPE({number}, {'VOID' if result == 'void' else 'VALUE'}, {result}, "
            f"({parameters}), ({arguments}))")


def _wrapper(index: int, call: Call) -> Iterator[str]:
    command = call.command
    arguments = "(" + ", ".join(parameter.name for parameter in command.parameters) + ")"
    before, stop = call.hooks.get("before", ""), ""
    if "draws" in call.hooks or call.kind == "shader":
        before = f"FIPS_DRAW_CALL(state, {call.hooks.get('draws', 'EXTENSION')}); {before}"
    if call.kind in ("draw", "dispatch"):
        mode = "mode" if call.kind == "draw" else "FIPS_DISPATCH_MODE"
        before += f"; FIPS_REPEAT({mode}, real {arguments})"
    op = "SWAP" if call.kind == "window" else "COUNT"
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
        f"FIPS_OP_{op}", f"({_audited(index, call)}; {_traced(call)})"]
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
        if call.kind != "bare":
            yield from _wrapper(index, call)
    yield from (_shape_wrapper(number, shape) for shape, number in _shapes(calls).items())
    yield "const char fips_entry_names[FIPS_ENTRY_COUNT][FIPS_ENTRY_NAME_BYTES] = {"
    yield from (f'    "{call.command.name}",' for call in calls)
    yield "};"


def lanes(calls: list[Call]) -> Iterator[str]:
    yield from (BANNER, '#include "lanes.inc"')
    shapes = _shapes(calls)
    for lane in range(LANES):
        for index, call in enumerate(calls, lane * len(calls)):
            if lane == 0 and call.exported and not _shortcut(call):
                yield f"export {call.command.name}"
            yield (f"bare_lane {index}, {shapes[_shape(call)]}" if call.kind == "bare"
                   else f"lane {index}, fips_full_{call.command.name}")
    yield from (f"entrance {number}" for number in shapes.values())
    yield "shortcuts"
    for lane in range(SHORTCUT_LANES):
        for call in calls:
            offset = f"fips_shortcut_{lane}_{call.command.name} - ." if _shortcut(call) else "0"
            yield f".long {offset}"
