"""What the library's failures become in Python."""

from typing import Any

from tessera._native import ffi, lib


class Error(Exception):
    """Any failure of Tessera's. Most are also a built-in kind, such as ValueError."""


class InvalidError(Error, ValueError):
    """An argument, or the content of a file, breaks the rules."""


class ClosedError(Error, ValueError):
    """Something was used after it had been closed or removed."""


class UnsupportedError(Error, ValueError):
    """It is valid, but beyond this build or this device."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class OutOfMemoryError(Error, MemoryError):
    """On the host or on the device."""


class DeviceError(Error, RuntimeError):
    """There is no GPU to draw with, it is lost, or this process cannot use it."""


_KINDS: dict[int, type[Error]] = {
    lib.TESS_ERROR_OUT_OF_MEMORY: OutOfMemoryError,
    lib.TESS_ERROR_CAPACITY: OutOfMemoryError,
    lib.TESS_ERROR_FILE: FileError,
    lib.TESS_ERROR_UNSUPPORTED: UnsupportedError,
    lib.TESS_ERROR_STALE_HANDLE: ClosedError,
    lib.TESS_ERROR_NO_ADAPTER: DeviceError,
    lib.TESS_ERROR_DEVICE: DeviceError,
}


def call(function: Any, *arguments: object) -> None:
    """Calls a function whose last parameter is a tess_error, with the GIL released."""
    error = ffi.new("tess_error *")
    if status := function(*arguments, error):
        raise _KINDS.get(status, InvalidError)(ffi.string(error.message).decode(errors="replace"))


def make(kind: str, function: Any, *arguments: object) -> Any:
    """The same for one that has a result, of the C type `kind`, before that."""
    result = ffi.new(f"{kind} *")
    call(function, *arguments, result)
    return result[0]


class ModelWarning(UserWarning):
    """A file has something that cannot be drawn. The rest of it has loaded."""
