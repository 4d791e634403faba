"""Triangles, before they are in a scene."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tessera._arrays import Array, packed, pointer
from tessera._native import ffi, lib
from tessera._structs import fill, filled
from tessera.errors import call


class Geometry:
    """A copy of a mesh's arrays. All but `faces` and `material_slots`, which are by triangle, are by vertex.

    Without `faces`, each three vertices are a triangle. `uvs` start at an image's top left. `colours` are linear floats
    or sRGB bytes, with or without alpha. Without `normals`, edges sharper than 45 degrees are creases.
    """

    def __init__(
        self,
        positions: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colours: ArrayLike | None = None,
        material_slots: ArrayLike | None = None,
        flat: bool = False,
        position_step: float = 0.0,
    ) -> None:
        self._positions = packed("positions", positions, np.float32, (None, 3))
        vertices = len(self._positions)
        if faces is None and vertices % 3 != 0:
            raise ValueError(f"without faces there must be three positions for each triangle, not {vertices} in all")
        self._faces = None if faces is None else packed("faces", faces, np.uint32, (None, 3))
        triangles = vertices // 3 if self._faces is None else len(self._faces)
        self._normals = None if normals is None else packed("normals", normals, np.float32, (vertices, 3))
        self._uvs = None if uvs is None else packed("uvs", uvs, np.float32, (vertices, 2))
        self._colours = None if colours is None else _linear_colours(np.asarray(colours), vertices)
        self._slots = None if material_slots is None else packed("material_slots", material_slots, "u2", (triangles,))
        self._fields = {"vertex_count": vertices, "triangle_count": triangles, "flat": flat}
        self._position_step = position_step

    @classmethod
    def box(cls, size: ArrayLike = 1.0) -> "Geometry":
        """Around the origin."""
        return cls._shape(lib.tess_shape_box, filled("tess_box_desc", size=size))

    @classmethod
    def sphere(cls, radius: float = 1.0, segments: int = 32) -> "Geometry":
        """Around the origin, of 12 `segments`² triangles."""
        return cls._shape(lib.tess_shape_sphere, filled("tess_sphere_desc", radius=radius, segments=segments))

    @classmethod
    def blob(cls, radius: float = 1.0, seed: int = 0, **fields: Any) -> "Geometry":
        """A pebble or a boulder, with any field of tess_blob_desc."""
        return cls._shape(lib.tess_shape_blob, filled("tess_blob_desc", radius=radius, seed=seed, **fields))

    @classmethod
    def height_field(cls, heights: ArrayLike = ((0, 0), (0, 0)), width: float = 1.0, depth: float = 1.0) -> "Geometry":
        """Heights along Y, in rows along Z and columns along X, around the origin. By default it is flat."""
        samples = packed("heights", heights, np.float32, (None, None))
        rows, columns = samples.shape
        desc = filled("tess_height_field_desc", columns=columns, rows=rows, width=width, depth=depth)
        desc.heights = pointer("float", samples)
        return cls._shape(lib.tess_shape_height_field, desc)

    @classmethod
    def _shape(cls, build: Any, desc: Any) -> "Geometry":
        shape = ffi.gc(ffi.new("tess_shape *"), lib.tess_shape_release)
        call(build, desc, shape)
        made = shape.geometry

        def rows(first: Any, dtype: str, count: int, width: int) -> Array:
            return np.frombuffer(ffi.buffer(first, 4 * count * width), dtype).reshape(count, width)

        return cls(
            rows(made.positions, "f4", made.vertex_count, 3),
            rows(made.indices, "u4", made.triangle_count, 3),
            normals=rows(made.normals, "f4", made.vertex_count, 3),
            uvs=rows(made.uvs[0], "f4", made.vertex_count, 2),
        )

    def _describe(self, geometry: Any) -> None:
        fill(geometry, {**self._fields, "position_step": self._position_step})
        geometry.positions = pointer("float", self._positions)
        geometry.normals = pointer("float", self._normals)
        geometry.uvs[0] = pointer("float", self._uvs)
        geometry.colours = pointer("float", self._colours)
        geometry.indices = pointer("uint32_t", self._faces)
        geometry.material_slots = pointer("uint16_t", self._slots)


def _linear_colours(given: Array, vertices: int) -> Array:
    channels = 3 if given.shape[-1:] == (3,) else 4
    colours = np.ones((vertices, 4), np.float32)
    colours[:, :channels] = packed("colours", given, np.float32, (vertices, channels), 1)
    if given.dtype == np.uint8:
        colours[:, :channels] /= 255
        srgb = colours[:, :3]
        colours[:, :3] = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    elif (colours > 1).any():
        raise ValueError("colours must lie from 0 to 1, or be of the dtype uint8")
    return colours
