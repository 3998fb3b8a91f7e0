"""Turns the Khronos registry and specs/ into the GL header and the wrappers."""

import argparse
import sys
from pathlib import Path

import emit
import policy
from registry import Registry


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--registry", type=Path, required=True, help="folder with gl.xml, glx.xml")
    parser.add_argument("--specs", type=Path, required=True)
    parser.add_argument("--output", type=Path, help="folder for the generated files")
    parser.add_argument("--check", action="store_true", help="fail on unclassified calls")
    options = parser.parse_args()

    registry = Registry()
    for path in (options.registry / "gl.xml", options.registry / "glx.xml",
                 options.specs / "egl.xml", options.specs / "newer.xml"):
        registry.read(path)
    table = options.specs / "calls.txt"
    try:
        classified = policy.classify(registry, policy.read_rules(table))
    except policy.SpecError as error:
        sys.exit(f"{table}: {error}")
    missing = policy.unclassified(registry, classified)
    if options.check and missing:
        sys.exit(f"{table}: not classified: {' '.join(missing)}")

    calls = policy.with_bare_calls(registry, classified)
    if options.output:
        for name, lines in (("gl_api.h", emit.api_header(registry, calls)),
                            ("wrappers.c", emit.wrappers(calls)), ("lanes.S", emit.lanes(calls))):
            (options.output / name).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
