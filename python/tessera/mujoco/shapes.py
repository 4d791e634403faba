"""The triangles of MuJoCo's geoms. Primitives are of unit size, as its texture coordinates take them to be."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import mujoco
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

SLICES = 64  # A round shape is then within 0.12% of its radius.
RING_RATIO = 1024  # Of the ring's outer side to its inner.
LEAST_SMOOTH_COSINE = 0.8  # Between a vertex's normal and its face's. MuJoCo shades the corner flat below this.


@dataclass(frozen=True)
class Shape:
    """Without normals, the library derives them."""

    positions: Array
    faces: Array
    normals: Array | None = None
    uvs: Array | None = None


def from_corners(positions: Array, normals: Array | None = None, uvs: Array | None = None) -> Shape:
    """From arrays of triangles x 3 corners x components."""
    return Shape(
        positions.reshape(-1, 3),
        np.arange(3 * len(positions)).reshape(-1, 3),
        None if normals is None else normals.reshape(-1, 3),
        None if uvs is None else uvs.reshape(-1, 2),
    )


def _quads(corners: ArrayLike) -> Array:
    return np.asarray(corners).reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def _grid_faces(index: Array) -> Array:
    return _quads(np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], axis=-1))


def _without_slivers(positions: Array, faces: Array) -> Array:
    a, b, c = positions[faces].transpose(1, 0, 2)
    kept: Array = faces[np.cross(b - a, c - a).any(axis=1)]
    return kept


def _lathe(profile: ArrayLike) -> Shape:
    """Turns rows of radius, height, the normal's two components and v about z. They run upwards, and u runs around."""
    radius, height, outward, upward, v = np.round(np.asarray(profile, float), 12).T[:, :, None]
    u = np.linspace(0, 1, SLICES + 1)
    cosines, sines = np.cos(u % 1 * 2 * np.pi), np.sin(u % 1 * 2 * np.pi)

    def vertices(*columns: Array) -> Array:
        return np.stack(np.broadcast_arrays(*columns), axis=-1).reshape(-1, len(columns))

    positions = vertices(radius * cosines, radius * sines, height)
    faces = _without_slivers(positions, _grid_faces(np.arange(len(positions)).reshape(-1, len(u))))
    return Shape(positions, faces, vertices(outward * cosines, outward * sines, upward), vertices(u, v))


def _dome(side: int, lift: float, v: tuple[float, float]) -> Array:
    angles = np.linspace(min(side, 0), max(side, 0), SLICES // 4 + 1) * (np.pi / 2)
    outward, upward = np.cos(angles), np.sin(angles)
    return np.stack([outward, upward + side * lift, outward, upward, np.linspace(*v, len(angles))], axis=-1)


def capsule(half_length: float) -> Shape:
    return _lathe(np.vstack([_dome(-1, half_length, (1, 0.5)), _dome(1, half_length, (0.5, 0))]))


def sphere() -> Shape:
    return capsule(0)


def cap(side: int) -> Shape:
    """The upper (1) or the lower (-1) end of a capsule of half length 1."""
    return _lathe(_dome(side, 1, (1, 0)))


_WALL = [(1, -1, 1, 0, 1), (1, 1, 1, 0, 0)]


def tube() -> Shape:
    return _lathe(_WALL)


def cylinder() -> Shape:
    shape = _lathe([(0, -1, 0, -1, 0), (1, -1, 0, -1, 0), *_WALL, (1, 1, 0, 1, 0), (0, 1, 0, 1, 0)])
    assert shape.normals is not None and shape.uvs is not None
    return replace(shape, uvs=np.where(shape.normals[:, 2:] != 0, (shape.positions[:, :2] + 1) / 2, shape.uvs))


_SQUARE = np.array([(-1.0, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])


def square() -> Shape:
    return Shape(_SQUARE, _quads(range(4)))


def ring() -> Shape:
    """The plane around the square."""
    sides = [(side, side + 4, (side + 1) % 4 + 4, (side + 1) % 4) for side in range(4)]
    return Shape(np.vstack([_SQUARE, _SQUARE * RING_RATIO]), _quads(sides))


def box() -> Shape:
    top = _SQUARE + np.array([0, 0, 1])
    sides = [np.roll(face, axis, axis=1) for face in (top, -top[::-1]) for axis in range(3)]
    spans = [side[:, axes] for side, axes in zip(sides, [[0, 1], [1, 2], [0, 2]] * 2, strict=True)]
    return Shape(np.vstack(sides), _quads(range(24)), uvs=np.vstack(spans) * (0.5, -0.5) + 0.5)


def height_field(model: mujoco.MjModel, field: int) -> Shape:
    rows, columns = model.hfield_nrow[field], model.hfield_ncol[field]
    half_width, half_depth, height, base = model.hfield_size[field]
    heights = model.hfield_data[model.hfield_adr[field] :][: rows * columns].reshape(rows, columns) * height
    x, y = np.meshgrid(np.linspace(-half_width, half_width, columns), np.linspace(-half_depth, half_depth, rows))
    top = np.stack([x, y, heights], axis=-1).reshape(-1, 3)
    index = np.arange(len(top)).reshape(rows, columns)
    rim = np.concatenate([index[0, :-1], index[:-1, -1], index[-1, :0:-1], index[::-1, 0]])
    foot = len(top) + np.arange(len(rim)) % (len(rim) - 1)
    positions = np.vstack([top, top[rim[:-1]], np.zeros(3)])
    positions[len(top) :, 2] = -base
    underside = np.stack([foot[1:], foot[:-1], np.full(len(foot) - 1, len(positions) - 1)], axis=-1)
    return Shape(positions, np.vstack([_grid_faces(index), _grid_faces(np.stack([foot, rim])), underside]))


def mesh(model: mujoco.MjModel, index: int) -> Shape:
    faces = slice(model.mesh_faceadr[index], model.mesh_faceadr[index] + model.mesh_facenum[index])
    corners = model.mesh_vert[model.mesh_vertadr[index] + model.mesh_face[faces]]
    normals = model.mesh_normal[model.mesh_normaladr[index] + model.mesh_facenormal[faces]]
    if model.mesh_texcoordadr[index] >= 0:
        uvs = model.mesh_texcoord[model.mesh_texcoordadr[index] + model.mesh_facetexcoord[faces]]
        return from_corners(corners, normals, uvs)
    flat = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, None].astype(float)
    area = np.linalg.norm(flat, axis=-1, keepdims=True)
    is_crease = (normals * flat).sum(axis=-1, keepdims=True) < LEAST_SMOOTH_COSINE * area
    return from_corners(corners, np.where(is_crease, flat / np.maximum(area, 1e-300), normals))


def has_holes(model: mujoco.MjModel, index: int) -> bool:
    """Whether any edge lacks a twin that runs the other way. Twins cancel in this sum, which spares sorting them."""
    faces = model.mesh_face[model.mesh_faceadr[index] :][: model.mesh_facenum[index]]
    bits = (model.mesh_vert[model.mesh_vertadr[index] :][: model.mesh_vertnum[index]] + np.float32(0)).view(np.uint32)
    hashes = bits.astype(np.uint64) @ np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)
    starts, ends = hashes[faces], hashes[np.roll(faces, 1, axis=1)]
    return bool((starts * (ends >> 17) - ends * (starts >> 17)).sum())
