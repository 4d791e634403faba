"""The C library, as cffi presents it. The build generates both from the public headers."""

from typing import Any

ffi: Any
lib: Any
