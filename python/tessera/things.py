"""What a scene is made of. A scene makes these, and keeps them until they are removed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from tessera._arrays import Array, column_major, from_box, from_matrix, pointer
from tessera._native import ffi, lib
from tessera._structs import choice, fill, filled, integer

if TYPE_CHECKING:
    from tessera.scene import Scene


class Thing:
    """A handle. Two are equal if they name the same thing."""

    _KIND: str

    def __init__(self, scene: Scene, handle: Any) -> None:
        self.scene = scene
        self._handle = ffi.new(f"tess_{self._KIND} *", handle)[0]

    def _key(self) -> tuple[object, ...]:
        return self._KIND, id(self.scene), bytes(ffi.buffer(ffi.addressof(self._handle)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Thing) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())


class Removable(Thing):
    def remove(self) -> None:
        """What is still used cannot be removed."""
        self.scene._edit(getattr(lib, f"tess_scene_remove_{self._KIND}"), self._handle)


Kind = TypeVar("Kind", bound=Thing)


def handle_of(name: str, thing: object, kind: type[Kind], scene: Scene) -> Any:
    """None is a zeroed one."""
    if thing is None:
        return ffi.new(f"tess_{kind._KIND} *")[0]
    if not isinstance(thing, kind):
        raise TypeError(f"{name} must be a tessera.{kind.__name__}, not {type(thing).__name__}")
    if thing.scene is not scene:
        raise ValueError(f"{name} belongs to another scene")
    return thing._handle


class Texture(Removable):
    _KIND = "texture"

    def set(self, pixels: ArrayLike, *, linear: bool = False, alpha_cutoff: float = 0.0) -> None:
        """Replaces it, as Scene.texture takes one. Its materials follow."""
        desc, _texels = describe_texture(pixels, linear, alpha_cutoff)
        self.scene._edit(lib.tess_scene_set_texture, self._handle, desc)


def describe_texture(pixels: ArrayLike, linear: bool, alpha_cutoff: float) -> tuple[Any, Array]:
    """A tess_texture_desc, and the texels that it points to."""
    given = np.atleast_3d(np.asarray(pixels))
    if np.ndim(pixels) not in (2, 3) or not 1 <= given.shape[2] <= 4:
        raise ValueError(f"a texture must be height x width, with up to 4 channels, not {np.shape(pixels)}")
    if given.dtype.kind == "f" and ((given >= 0) & (given <= 1)).all():
        given = np.rint(given * 255.0).astype(np.uint8)
    if given.dtype != np.uint8:
        raise TypeError(f"a texture must be of the dtype uint8, or floats from 0 to 1, not these {given.dtype}")
    height, width, channels = given.shape
    texels = np.full((height, width, 4), 255, np.uint8)
    texels[..., :3] = given[..., : 3 if channels >= 3 else 1]
    if channels % 2 == 0:
        texels[..., 3] = given[..., -1]
    size = {"width": width, "height": height}
    desc = filled("tess_texture_desc", image=size, linear=linear, alpha_cutoff=alpha_cutoff)
    desc.image.pixels = pointer("uint8_t", texels)
    return desc, texels


class Material(Removable):
    _KIND = "material"

    def set(self, **fields: Any) -> None:
        """Changes the fields that are named, as Scene.material takes them."""
        with self.scene._device:
            now = self.scene._read("tess_material_desc", lib.tess_scene_describe_material, self._handle)
            self.scene._edit(lib.tess_scene_set_material, self._handle, describe_material(self.scene, now, fields))


def describe_material(scene: Scene, start: Any, fields: Mapping[str, Any]) -> Any:
    fields = dict(fields)
    maps = dict(fields.pop("maps", {}))
    if "texture" in fields:
        maps["base_colour"] = fields.pop("texture")
    desc = filled("tess_material_desc", start, **fields)
    if "opacity" in fields and "alpha_mode" not in fields and desc.alpha_mode == lib.TESS_ALPHA_OPAQUE:
        desc.alpha_mode = lib.TESS_ALPHA_BLEND if desc.opacity < 1 else lib.TESS_ALPHA_OPAQUE
    for role, given in maps.items():
        sampling = dict(given) if isinstance(given, Mapping) else {"texture": given}
        if "texture" in sampling:
            sampling["texture"] = handle_of(f"the map {role}", sampling["texture"], Texture, scene)
        fill(desc.maps[choice("a map's name", role, "tess_map")], sampling, f"maps.{role}.")
    return desc


class Mesh(Removable):
    _KIND = "mesh"


class Light(Removable):
    _KIND = "light"

    def set(self, **fields: Any) -> None:
        """Changes the fields that are named, as Scene.light takes them."""
        with self.scene._device:
            desc = filled("tess_light_desc", self._describe(), **fields)
            self.scene._edit(lib.tess_scene_set_light, self._handle, desc)

    def _describe(self) -> Any:
        return self.scene._read("tess_light_desc", lib.tess_scene_describe_light, self._handle)


class Instance(Removable):
    """A mesh at a place. Its `id` and `class_id` are what the images of ids and classes show."""

    _KIND = "instance"

    def _describe(self) -> Any:
        return self.scene._read("tess_instance_info", lib.tess_scene_describe_instance, self._handle)

    @property
    def mesh(self) -> Mesh:
        info = self._describe()
        return Mesh(self.scene, info.mesh)

    @property
    def transform(self) -> Array:
        info = self._describe()
        return from_matrix(info.transform)

    @transform.setter
    def transform(self, transform: ArrayLike) -> None:
        matrix = column_major("transform", transform)
        self.scene._edit(lib.tess_scene_move_instances, ffi.addressof(self._handle), pointer("tess_mat4", matrix), 1)

    @property
    def bounds(self) -> Array:
        """The least and the greatest corner of a box around it, in the scene."""
        info = self._describe()
        return from_box(info.mesh_bounds, from_matrix(info.transform))

    @property
    def hidden(self) -> bool:
        return bool(self._describe().hidden)

    @hidden.setter
    def hidden(self, hidden: bool) -> None:
        self.scene._edit(lib.tess_scene_set_instance_hidden, self._handle, bool(hidden))

    @property
    def id(self) -> int:
        info = self._describe()
        return int(info.label.id)

    @property
    def class_id(self) -> int:
        info = self._describe()
        return int(info.label.class_id)

    def label(self, id: int | None = None, class_id: int | None = None) -> None:
        """Any number of instances may share either. None leaves it as it is."""
        label = label_of(self.id if id is None else id, self.class_id if class_id is None else class_id)
        self.scene._edit(lib.tess_scene_set_instance_label, self._handle, label)


def label_of(id: int, class_id: int) -> tuple[int, int]:
    """Within what the int32 of their images holds."""
    return integer("id", id), integer("class_id", class_id)
