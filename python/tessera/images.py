"""What a batch has drawn, as arrays over the memory that the GPU wrote."""

from typing import Any

import numpy as np

from tessera._arrays import Array
from tessera._cuda import Uploader
from tessera._device import Owner
from tessera._forking import Memory
from tessera._native import ffi, lib
from tessera.picture import Picture

# Labels are signed, since PyTorch and OpenCV can do little with uint32. All other outputs are floats.
_DTYPES = {"rgb": "u1", "colour": "u1", "ids": "i4", "classes": "i4"}


class Images:
    """An attribute for each output, with height, width and any channels last. No later call changes them.

    They are numpy arrays, or tensors on the batch's device. docs/worlds.md says what each holds.
    """

    rgb: Any
    colour: Any
    linear: Any
    depth: Any
    ids: Any
    classes: Any
    normals: Any
    albedo: Any
    flow: Any

    def __init__(
        self,
        owner: Owner,
        outputs: dict[str, int],
        shape: tuple[int, ...],
        order: Array | None,
        uploader: Uploader | None,
    ) -> None:
        drawn = owner.pointer
        blocks = {
            name: np.asarray(
                Memory(owner, int(ffi.cast("uintptr_t", drawn.pixels[output])), drawn.count * drawn.strides[output])
            )
            for name, output in outputs.items()
        }
        on_device: dict[str, Any] = blocks if uploader is None else uploader.upload(drawn, blocks)
        for name, output in outputs.items():
            dtype, pixel_bytes = np.dtype(_DTYPES.get(name, "f4")), lib.tess_output_pixel_bytes(output)
            channels = (pixel_bytes // dtype.itemsize,) if pixel_bytes > dtype.itemsize else ()
            rows = on_device[name].reshape(drawn.count, -1)[:, : drawn.height * drawn.width * pixel_bytes]
            array = rows.view(dtype if uploader is None else getattr(uploader.torch, dtype.name))
            array = array.reshape(*shape, drawn.height, drawn.width, *channels)
            array = array if order is None else array[order]
            setattr(self, name, array.view(Picture) if uploader is None and dtype == np.uint8 else array)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"there is no image {name!r}: the batch's outputs are {', '.join(vars(self))}")

    def __repr__(self) -> str:
        described = (f"{name} {tuple(array.shape)}" for name, array in vars(self).items())
        return f"<tessera.Images {', '.join(described)}>"

    def _repr_png_(self) -> bytes | None:
        pictures = (array._repr_png_() for array in vars(self).values() if isinstance(array, Picture))
        return next(pictures, None)
