"""Images as numpy arrays."""

import pathlib
import tempfile
from typing import Any

import numpy as np

from tessera._arrays import Array, Path, encoded, pointer
from tessera._loading import check_output
from tessera._native import lib
from tessera.errors import call

_SHOWN = 64  # The most pictures of a batch that a notebook shows.


class Picture(np.ndarray[Any, np.dtype[np.uint8]]):
    """A numpy array of RGB or RGBA bytes that shows itself in a notebook: as a sheet, if it has several pictures."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is computed from a picture is a plain array."""
        return array[()] if array.ndim == 0 else np.asarray(array)

    def _has_pictures(self) -> bool:
        return self.dtype == np.uint8 and self.ndim >= 3 and self.shape[-1] in (3, 4) and self.size > 0

    def sheet(self, columns: int | None = None) -> "Picture":
        """Its pictures side by side, in rows."""
        if not self._has_pictures():
            raise ValueError(f"an array of {self.dtype} with the shape {self.shape} has no RGB or RGBA pictures")
        height, width, channels = self.shape[-3:]
        pictures = self.reshape(-1, height, width, channels)
        columns = columns or int(np.ceil(np.sqrt(len(pictures))))
        grid: Array = np.zeros((-(-len(pictures) // columns) * columns, height, width, channels), np.uint8)
        grid[: len(pictures)] = pictures
        rows = grid.reshape(-1, columns, height, width, channels).swapaxes(1, 2)
        return rows.reshape(-1, columns * width, channels).view(Picture)

    def save(self, path: Path) -> None:
        """Writes a PNG of its sheet, but never over a file that a model has been read from."""
        sheet = self.sheet()
        height, width, channels = sheet.shape
        check_output(path)
        output = lib.TESS_OUTPUT_RGB if channels == 3 else lib.TESS_OUTPUT_COLOUR
        call(lib.tess_save_image, output, width, height, pointer("uint8_t", np.ascontiguousarray(sheet)), encoded(path))

    def _repr_png_(self) -> bytes | None:
        if not self._has_pictures():
            return None
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "picture.png")
            self.reshape(-1, *self.shape[-3:])[:_SHOWN].view(Picture).save(path)
            return path.read_bytes()
