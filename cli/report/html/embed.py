"""Usage: embed.py OUTPUT PAGE FILE...

Puts the style sheets and scripts into the page, and writes its two halves as C strings.
"""

import sys
from pathlib import Path


def c_string(name: str, text: str) -> str:
    return f"const unsigned char {name}[] = {{{','.join(map(str, text.encode()))},0}};\n"


def main() -> None:
    output, page, *files = map(Path, sys.argv[1:])
    html = page.read_text("utf-8")
    for marker, suffix in ("{{style}}", ".css"), ("{{script}}", ".js"):
        parts = (file.read_text("utf-8") for file in files if file.suffix == suffix)
        html = html.replace(marker, "\n".join(parts))
    before, after = html.split("{{data}}")
    output.write_text(c_string("html_before_data", before) + c_string("html_after_data", after))


if __name__ == "__main__":
    main()
