"""Each geom as parts: shapes that many geoms share, with the scale that gives them its size."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import mujoco
import numpy as np

from tessera.mujoco import cube_maps, materials, shapes
from tessera.mujoco.shapes import Array, Shape

Type = mujoco.mjtGeom

# The half side of an infinite plane's middle, in the model's extents. The ring around that is a mesh of its own, since
# one that reached the horizon would have too few bits left for depth and UVs nearby.
PLANE_EXTENTS = 32
FIXED = -1


@dataclass(frozen=True)
class Outline:
    """All that tells one mesh from another."""

    recipe: tuple[Any, ...]  # A function of shapes.py, and its arguments.
    is_textured: bool = False
    cube_stretch: tuple[float, ...] | None = None

    def build(self) -> Shape:
        shape: Shape = self.recipe[0](*self.recipe[1:])
        if self.cube_stretch is not None:
            return cube_maps.wrap(shape, np.array(self.cube_stretch))
        if not self.is_textured:
            return replace(shape, uvs=None)
        # What has no UVs of its own gets the texture from above.
        return replace(shape, uvs=shape.positions[:, :2] * (0.5, -0.5)) if shape.uvs is None else shape


@dataclass(frozen=True)
class Part:
    geom: int
    outline: Outline
    sizes: tuple[int, int, int] = (FIXED, FIXED, FIXED)  # Which of the geom's scales each axis.
    scale: tuple[float, float, float] = (1, 1, 1)  # Of the axes that are FIXED.
    end: int = 0  # Which end of a capsule it is.
    placing: materials.Placing = field(default_factory=materials.Placing)


_PRIMITIVES = {
    int(Type.mjGEOM_SPHERE): (shapes.sphere, (0, 0, 0)),
    int(Type.mjGEOM_ELLIPSOID): (shapes.sphere, (0, 1, 2)),
    int(Type.mjGEOM_CYLINDER): (shapes.cylinder, (0, 0, 1)),
    int(Type.mjGEOM_BOX): (shapes.box, (0, 1, 2)),
}


def has_horizon(model: mujoco.MjModel) -> Array:
    """Whether each geom is an infinite plane."""
    infinite: Array = (model.geom_type == int(Type.mjGEOM_PLANE)) & (model.geom_size[:, :2] <= 0).any(axis=1)
    return infinite


def shows_inside(model: mujoco.MjModel, data: mujoco.MjData) -> Array:
    """Whether each geom is a mesh whose inside can be seen through a hole, as mj_ray sees it.

    One with a camera in it is not, since models count on their cameras to see out of their housings.
    """
    is_mesh = model.geom_type == int(Type.mjGEOM_MESH)
    open_meshes = [mesh for mesh in np.unique(model.geom_dataid[is_mesh]) if shapes.has_holes(model, mesh)]
    eyes = (data.cam_xpos - data.geom_xpos[:, None]) @ data.geom_xmat.reshape(-1, 3, 3)
    middles, reaches = model.geom_aabb[:, None, :3], model.geom_aabb[:, None, 3:]
    has_camera = (np.abs(eyes - middles) <= reaches).all(axis=2).any(axis=1)
    shows: Array = is_mesh & np.isin(model.geom_dataid, open_meshes) & ~has_camera
    return shows


def _plane_parts(model: mujoco.MjModel, geom: int) -> list[Part]:
    has_width, has_depth = model.geom_size[geom, :2] > 0
    reach = PLANE_EXTENTS * float(model.stat.extent)
    if not has_width and not has_depth:
        return [Part(geom, Outline((shape,)), scale=(reach, reach, 1)) for shape in (shapes.square, shapes.ring)]
    sizes = (0 if has_width else FIXED, 1 if has_depth else FIXED, FIXED)
    return [Part(geom, Outline((shapes.square,)), sizes, (reach * PLANE_EXTENTS, reach * PLANE_EXTENTS, 1))]


def _capsule_parts(model: mujoco.MjModel, geom: int, is_split: bool) -> list[Part]:
    if not is_split:
        radius, half_length = model.geom_size[geom, :2]
        return [Part(geom, Outline((shapes.capsule, round(float(half_length / radius), 4))), (0, 0, 0))]
    caps = [Part(geom, Outline((shapes.cap, end)), (0, 0, 0), end=end) for end in (-1, 1)]
    return [Part(geom, Outline((shapes.tube,)), (0, 0, 1)), *caps]


def _bare_parts(model: mujoco.MjModel, geom: int, is_split: bool) -> list[Part]:
    kind, data = int(model.geom_type[geom]), int(model.geom_dataid[geom])
    if kind in _PRIMITIVES:
        shape, sizes = _PRIMITIVES[kind]
        return [Part(geom, Outline((shape,)), sizes)]
    if kind == Type.mjGEOM_PLANE:
        return _plane_parts(model, geom)
    if kind == Type.mjGEOM_CAPSULE:
        return _capsule_parts(model, geom, is_split)
    if kind == Type.mjGEOM_HFIELD:
        return [Part(geom, Outline((shapes.height_field, model, data)))]
    if kind in (Type.mjGEOM_MESH, Type.mjGEOM_SDF):
        return [Part(geom, Outline((shapes.mesh, model, data)))]
    raise ValueError(f"geom {geom} is of type {Type(kind).name}, which tessera cannot draw")


def _textured(model: mujoco.MjModel, part: Part, texture: int) -> Part:
    """Lays a texture on a part as MuJoCo's own renderer does."""
    geom = part.geom
    material, kind, data = model.geom_matid[geom], int(model.geom_type[geom]), model.geom_dataid[geom]
    is_uniform = model.mat_texuniform[material]
    is_primitive = kind in _PRIMITIVES or kind == Type.mjGEOM_CAPSULE
    size = model.geom_size[geom]
    if is_primitive:
        size = size[list(_PRIMITIVES[kind][1] if kind in _PRIMITIVES else (0, 0, 1))]
    scale = np.where(np.array(part.sizes) == FIXED, part.scale, model.geom_size[geom, list(part.sizes)])
    size = np.where(size > 0, size, 1)
    if materials.is_cube(model, texture):
        stretch = (size if is_uniform else np.ones(3)) * (1 if is_primitive else scale)
        return replace(part, outline=replace(part.outline, cube_stretch=tuple(stretch / stretch.max())))
    part = replace(part, outline=replace(part.outline, is_textured=True))
    if kind in (Type.mjGEOM_MESH, Type.mjGEOM_SDF) and model.mesh_texcoordadr[data] >= 0:
        return part
    repeat = np.where(model.mat_texrepeat[material] > 0, model.mat_texrepeat[material], 1) * (
        size[:2] if is_uniform else 1
    )
    if is_primitive:
        return replace(part, placing=materials.Placing(tuple(repeat)))
    offset = np.full(2, -0.5)
    if kind == Type.mjGEOM_PLANE:
        # A texture starts at a plane's edge, if that has one.
        is_finite = model.geom_size[geom, :2] > 0
        offset = is_finite * repeat / 2 + (0 if is_finite.all() else offset)
    return replace(part, placing=materials.Placing(tuple(repeat * scale[:2] / size[:2]), tuple(offset)))


def parts_of(model: mujoco.MjModel, geom: int, is_resized: bool) -> list[Part]:
    """A capsule is one mesh, unless its proportions may change, or a texture has to lie on each of its three parts."""
    texture = materials.leading_texture(model, model.geom_matid[geom])
    parts = _bare_parts(model, geom, is_split=is_resized or texture >= 0)
    return parts if texture < 0 else [_textured(model, part, texture) for part in parts]


def offsets(model: mujoco.MjModel, parts: Sequence[Part], geom_size: Array) -> Array:
    """Each part's matrix within its geom's frame. `geom_size` may have worlds as a first axis, and these then do."""
    geoms = np.array([part.geom for part in parts], int)
    sizes = np.array([part.sizes for part in parts], int).reshape(-1, 3)
    scales = np.where(
        sizes == FIXED, np.reshape([part.scale for part in parts], (-1, 3)), geom_size[..., geoms[:, None], sizes]
    )
    if (scales <= 0).any():
        geom = geoms[np.argwhere(scales <= 0)[0, -2]]
        raise ValueError(f"geom_size must be positive, and is not for geom {geom} ({model.geom(geom).name!r})")
    matrices = np.zeros((*scales.shape[:-1], 4, 4), np.float32)
    matrices[..., range(3), range(3)] = scales
    matrices[..., 2, 3] = np.array([part.end for part in parts]) * (geom_size[..., geoms, 1] - geom_size[..., geoms, 0])
    matrices[..., 3, 3] = 1
    return matrices
