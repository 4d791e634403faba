"""Gives a forked process its own copy of the images that are held.

A GPU's driver maps them as shared memory. So the child would see a later step's pixels in them, once its parent had
dropped them.
"""

import ctypes
import mmap
import os
import threading
import weakref

from tessera._device import Owner

_MAP_FIXED = 0x10

_held: weakref.WeakSet["Memory"] = weakref.WeakSet()
_forking = threading.RLock()
_copies: list[tuple[int, bytes]] = []

_map = ctypes.CDLL(None).mmap
_map.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_long)
_map.restype = ctypes.c_void_p


class Memory:
    """The base of an array, which keeps later steps from using that memory."""

    def __init__(self, owner: Owner, address: int, size: int) -> None:
        self._owner, self.address, self.size = owner, address, size
        self.__array_interface__ = {"version": 3, "data": (address, False), "shape": (size,), "typestr": "|u1"}
        with _forking:
            _held.add(self)


def _shared_ranges() -> list[range]:
    with open("/proc/self/maps", "rb") as maps:
        spans = [line.split()[0].split(b"-") for line in maps if line.split()[1].endswith(b"s")]
    return [range(int(start, 16), int(end, 16)) for start, end in spans]


def _copy() -> None:
    _forking.acquire()
    held = list(_held)
    shared = _shared_ranges() if held else []
    for memory in held:
        if any(memory.address in span for span in shared):
            before = memory.address % mmap.PAGESIZE
            size = before + memory.size
            pages = (ctypes.c_char * (size + -size % mmap.PAGESIZE)).from_address(memory.address - before)
            _copies.append((memory.address - before, pages.raw))


def _drop_copies() -> None:
    _copies.clear()
    _forking.release()


def _take_copies() -> None:
    flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _MAP_FIXED
    for address, pages in _copies:
        if _map(address, len(pages), mmap.PROT_READ | mmap.PROT_WRITE, flags, -1, 0) == address:
            ctypes.memmove(address, pages, len(pages))
    _drop_copies()


os.register_at_fork(before=_copy, after_in_parent=_drop_copies, after_in_child=_take_copies)
