"""Tessera: a GPU-driven renderer."""

from tessera._native import ffi, lib

__version__: str = ffi.string(lib.tess_version()).decode()
