"""The GPU that a process draws with, and when the library's objects on it are destroyed."""

import atexit
import collections
import os
import threading
import weakref
from collections.abc import Callable
from typing import Any, TypeVar

from tessera._arrays import encoded
from tessera._native import ffi, lib
from tessera._structs import as_dict, integer
from tessera.errors import ClosedError, DeviceError, make

_devices: dict[int | str | None, "Device"] = {}
_opening = threading.Lock()
_driver_process: int | None = None  # The one that loaded the GPU's driver.


def _use_driver() -> None:
    global _driver_process
    _driver_process = _driver_process or os.getpid()
    if _driver_process != os.getpid():
        raise DeviceError(
            "this process was forked from one that had already drawn, and a GPU's driver does not survive that. "
            'Start workers with multiprocessing.get_context("spawn"), or draw only in them'
        )


def adapters() -> list[dict[str, Any]]:
    """The GPUs that can be drawn with, the default one first. An index into this is a scene's `adapter`."""
    _use_driver()
    found = ffi.new("tess_adapter_info[]", lib.tess_list_adapters(ffi.NULL, 0))
    lib.tess_list_adapters(found, len(found))
    return [as_dict(adapter) for adapter in found]


class Device:
    """A renderer, which all scenes on its adapter share. `with` gives it to one thread at a time."""

    def __init__(self, adapter: int | str | None) -> None:
        name = ffi.new("char[]", encoded(adapter)) if isinstance(adapter, str) else ffi.NULL
        index = 0 if name or adapter is None else integer("adapter", adapter)
        desc = ffi.new("tess_renderer_desc *", {"adapter_name": name, "adapter_index": index})
        self.renderer = make("tess_renderer *", lib.tess_renderer_create, desc)
        self.still_view: Any = ffi.NULL
        self._lock = threading.RLock()
        self._depth = 0
        self._retired: collections.deque[tuple[Callable[[Any], object], Any, object]] = collections.deque()

    @staticmethod
    def is_usable() -> bool:
        return _driver_process == os.getpid()

    def __enter__(self) -> None:
        _use_driver()
        self._lock.acquire()
        self._depth += 1

    def __exit__(self, *exception: object) -> None:
        try:
            while self._depth == 1 and self._retired:
                destroy, pointer, _parents = self._retired.popleft()
                destroy(pointer)
                del destroy, _parents
        finally:
            self._depth -= 1
            self._lock.release()

    def retire(self, destroy: Callable[[Any], object], pointer: Any, parents: object) -> None:
        """The collector calls this on any thread, at any moment, so it leaves the work to whoever has the device."""
        self._retired.append((destroy, pointer, parents))
        if self.is_usable() and self._lock.acquire(blocking=False):
            self._depth += 1
            self.__exit__()


def open_device(adapter: int | str | None) -> Device:
    """It stays open, since opening takes far longer than drawing."""
    _use_driver()
    with _opening:
        key = adapter or None
        if key not in _devices:
            _devices[key] = Device(key)
        return _devices[key]


@atexit.register
def _stop_drawing() -> None:
    """The driver is about to be unloaded, so no work may be under way, and no daemon thread may start any."""
    for device in list(_devices.values()) if Device.is_usable() else ():
        device._lock.acquire()
        lib.tess_renderer_wait(device.renderer, ffi.NULL)


class Owner:
    """Has a C object destroyed once nothing refers to this, and keeps the owners of its parents until then."""

    def __init__(self, device: Device, pointer: Any, destroy: Callable[[Any], object], *parents: object) -> None:
        self.pointer = pointer
        self.keeps = list(parents)
        # At exit, arrays may still be read.
        weakref.finalize(self, device.retire, destroy, pointer, self.keeps).atexit = False  # type: ignore[misc]


Self = TypeVar("Self", bound="Resource")


class Resource:
    """Something that holds memory on the device until it is closed or collected."""

    def __init__(self, device: Device, owner: Owner, parent: "Resource | None" = None) -> None:
        self._device = device
        self._held: Owner | None = owner
        self._children: weakref.WeakSet[Resource] = weakref.WeakSet()
        if parent is not None:
            parent._children.add(self)

    @property
    def _owner(self) -> Owner:
        if self._held is None:
            raise ClosedError(f"this {type(self).__name__} has been closed")
        return self._held

    @property
    def _pointer(self) -> Any:
        """Good while the thread has the device."""
        return self._owner.pointer

    def close(self) -> None:
        """Closes what was made from it too. Arrays that it has given stay as they are."""
        if not self._device.is_usable():
            return
        with self._device:
            for child in list(self._children):
                child.close()
            self._held = None

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} lives on a GPU, so it cannot be copied: make one in each process")
