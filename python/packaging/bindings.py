"""Writes the C source of tessera._native, with every declaration taken from the public headers.

bindings.py PREPROCESSED OUTPUT, where PREPROCESSED is <tessera/tessera.h> after `cc -E -dD`
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import cffi

# These need a window system's, WebGPU's or FreeType's own objects, which Python cannot supply.
LEFT_OUT = {"window.h", "webgpu.h", "font.h"}

LINE_MARKER = re.compile(r'# \d+ "(.*)"')
CONSTANT = re.compile(r"#define (TESS_\w+) (.*\S)")


def public_lines(preprocessed: str) -> Iterator[str]:
    is_public = False
    for line in preprocessed.splitlines():
        if marker := LINE_MARKER.match(line):
            header = Path(marker[1])
            is_public = header.parent.name == "tessera" and header.name not in LEFT_OUT
        elif is_public:
            yield line


def declaration(line: str) -> str:
    """What cffi needs of a line. It has the compiler work out a constant's value, but must be told its kind."""
    if not line.startswith("#"):
        return line
    constant = CONSTANT.match(line)
    if constant is None or constant[1] == "TESS_API":
        return ""
    name, value = constant.groups()
    return f"static const double {name};" if "." in value else f"#define {name} ..."


def main(preprocessed: str, output: str) -> None:
    lines = public_lines(Path(preprocessed).read_text(encoding="utf-8"))
    builder = cffi.FFI()
    builder.cdef("\n".join(map(declaration, lines)))
    builder.set_source("tessera._native", "#include <tessera/tessera.h>")
    builder.emit_c_code(output)
    # cffi leaves a file alone if its text is the same, and the build would then make it again each time.
    Path(output).touch()


if __name__ == "__main__":
    main(*sys.argv[1:])
