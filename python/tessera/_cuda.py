"""Brings a batch's images to a CUDA device.

WebGPU cannot share a buffer with CUDA, so they cross the host. Once CUDA has pinned the memory that the GPU wrote them
to, that takes a sixth of the time.
"""

import ctypes
import importlib
from typing import Any

from tessera._arrays import Array
from tessera.errors import DeviceError

_WORTH_PINNING = 1 << 20
_PORTABLE = 1  # CU_MEMHOSTREGISTER_PORTABLE


class Uploader:
    def __init__(self, device: Any) -> None:
        if not str(device).startswith("cuda"):
            raise ValueError(f'device must be "cpu", "cuda" or "cuda:N", not {device!r}')
        try:
            self.torch = importlib.import_module("torch")
        except ImportError as error:
            raise DeviceError(f"tensors on {device} need PyTorch") from error
        if not self.torch.cuda.is_available():
            raise DeviceError(f"PyTorch finds no CUDA device, so there is no {device}")
        self._device = self.torch.empty(0, device=device).device
        self._stream = self.torch.cuda.Stream(self._device)
        # The runtime's own call would leave a refusal behind, for PyTorch's next kernel to raise.
        self._driver = ctypes.CDLL("libcuda.so.1")
        self._seen: dict[tuple[Any, str], tuple[int, int]] = {}
        self._pinned: list[int] = []
        self._copies: dict[Any, Any] = {}  # For each step's images, the event that ends their copy.

    def upload(self, images: Any, blocks: dict[str, Array]) -> dict[str, Any]:
        """Tensors of bytes, which are whole for all that is queued on the current stream from now on."""
        cuda = self.torch.cuda
        places = {(images, name): (block.ctypes.data, block.size) for name, block in blocks.items()}
        # The library uses its buffers again, but promises nothing about where they are mapped.
        if any(self._seen.get(key, place) != place for key, place in places.items()):
            self.forget()
        with cuda.device(self._device), cuda.stream(self._stream):
            tensors = {
                name: self.torch.empty(block.size, dtype=self.torch.uint8, device=self._device)
                for name, block in blocks.items()
            }
            for key in places.keys() - self._seen.keys():
                self._pin(key, *places[key])
            for name, block in blocks.items():
                tensors[name].copy_(self.torch.from_numpy(block), non_blocking=True)
            copied = self._copies[images] = self._stream.record_event()
        current = cuda.current_stream(self._device)
        current.wait_event(copied)
        for tensor in tensors.values():
            tensor.record_stream(current)
        return tensors

    def finish(self, images: Any) -> None:
        """Waits until their memory has been read."""
        if images in self._copies:
            self._copies.pop(images).synchronize()

    def _pin(self, key: tuple[Any, str], address: int, size: int) -> None:
        self._seen[key] = address, size
        if size >= _WORTH_PINNING:
            self._stream.synchronize()  # Makes the device's context this thread's.
            if self._driver.cuMemHostRegister_v2(ctypes.c_void_p(address), ctypes.c_size_t(size), _PORTABLE) == 0:
                self._pinned.append(address)

    def forget(self) -> None:
        with self.torch.cuda.device(self._device):
            self._stream.synchronize()
            while self._pinned:
                self._driver.cuMemHostUnregister(ctypes.c_void_p(self._pinned.pop()))
        self._seen.clear()
