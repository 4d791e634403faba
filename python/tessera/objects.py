"""What the ids in a picture stand for."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from tessera._arrays import Array, decoded, packed, pointer
from tessera._native import ffi, lib

if TYPE_CHECKING:
    from tessera.scene import Scene


@dataclasses.dataclass(frozen=True)
class Object:
    """All that has one id. Its `name`, `path` and `pose` are of its node, or of the lowest one above all its parts."""

    id: int
    class_id: int
    pixels: int
    box: tuple[int, int, int, int]  # Left, top, width and height.
    name: str
    path: str
    pose: Array


def list_objects(scene: Scene, ids: ArrayLike, worlds: Any = ffi.NULL, world: int = 0) -> list[Object]:
    image = packed("ids", ids, np.uint32, (None, None))
    height, width = image.shape
    desc = ffi.new("tess_objects_desc *", (pointer("uint32_t", image), width, height, worlds, world))
    table = ffi.gc(scene._read("tess_objects *", lib.tess_scene_list_objects, desc), lib.tess_objects_destroy)
    return [
        Object(
            each.id,
            each.class_id,
            each.pixels,
            (each.left, each.top, each.width, each.height),
            decoded(each.whole.name),
            decoded(each.whole.path),
            np.reshape(list(each.whole.pose), (4, 4)).T,
        )
        for each in (table.objects[index] for index in range(table.count))
    ]
