"""MuJoCo's cube textures, as the flat images and the UVs that the library takes."""

from __future__ import annotations

import numpy as np

from tessera.mujoco.shapes import Array, Shape, from_corners

# For the faces +x, -x, +y, -y, +z and -z: the directions of u, of v and of the face itself, as OpenGL defines them.
FACE_AXES = np.array(
    [
        [(0, 0, -1), (0, -1, 0), (1, 0, 0)],
        [(0, 0, 1), (0, -1, 0), (-1, 0, 0)],
        [(1, 0, 0), (0, 0, 1), (0, 1, 0)],
        [(1, 0, 0), (0, 0, -1), (0, -1, 0)],
        [(1, 0, 0), (0, -1, 0), (0, 0, 1)],
        [(-1, 0, 0), (0, -1, 0), (0, 0, -1)],
    ]
)
FACE_BORDERS = np.array([(1, 1, 0), (1, -1, 0), (1, 0, 1), (1, 0, -1), (0, 1, 1), (0, 1, -1)])

GUTTER = 1 / 8  # Of a face's side, all round it in an atlas, so that small mips do not mix the faces.
LEAST_ATLAS_FACE = 64
MOST_DEPTH_RATIO = 1.2  # Within a triangle, whose UVs are linear where the projection on the cube is not.
MOST_TRIANGLES = 20_000
PANORAMA_ROWS = (64, 1024)


def _faces(pixels: Array) -> Array:
    """A square image stands for all six, and a tall one has them from top to bottom."""
    side = pixels.shape[1]
    return np.broadcast_to(pixels.reshape(-1, side, *pixels.shape[1:]), (6, side, *pixels.shape[1:]))


def _face_of(directions: Array) -> Array:
    face: Array = (directions @ FACE_AXES[:, 2].T).argmax(axis=-1)
    return face


def _place_on(face: Array, directions: Array) -> tuple[Array, Array]:
    """UVs within the face, and distances along its axis."""
    local = np.einsum("...ij,...j->...i", FACE_AXES[face], directions)
    depth = np.maximum(local[..., 2:], 1e-30)
    return np.clip(0.5 + 0.5 * local[..., :2] / depth, 0, 1), depth[..., 0]


def atlas(pixels: Array) -> Array:
    """The six faces in two rows of three."""
    faces = _faces(pixels)
    side = faces.shape[1]
    cell = round(max(side, LEAST_ATLAS_FACE) * (1 + 2 * GUTTER))
    source = np.clip((((np.arange(cell) + 0.5) / cell * (1 + 2 * GUTTER) - GUTTER) * side).astype(int), 0, side - 1)
    cells: Array = faces.take(source, axis=1).take(source, axis=2)
    return cells.reshape(2, 3, cell, cell, -1).swapaxes(1, 2).reshape(2 * cell, 3 * cell, -1)


def _cut(corners: Array, normal: Array) -> Array:
    """Cuts the triangles that cross a plane through the origin. A corner's first three numbers are its position."""
    heights = corners[..., :3] @ normal
    margin = 1e-9 * np.abs(heights).max()
    crosses = (heights.min(axis=1) < -margin) & (heights.max(axis=1) > margin)
    above = heights[crosses] > 0
    lone = (above == (above.sum(axis=1, keepdims=True) == 1)).argmax(axis=1)
    order = np.flatnonzero(crosses)[:, None], (lone[:, None] + np.arange(3)) % 3
    a, b, c = corners[order].swapaxes(0, 1)
    at_a, at_b, at_c = heights[order].T[..., None]
    on_b, on_c = (b * at_a - a * at_b) / (at_a - at_b), (c * at_a - a * at_c) / (at_a - at_c)
    pieces = [np.stack(piece, axis=1) for piece in ((a, on_b, on_c), (on_b, b, c), (on_b, c, on_c))]
    return np.concatenate([corners[~crosses], *pieces])


def _quarter(corners: Array) -> Array:
    middles = (corners + np.roll(corners, -1, axis=1)) / 2
    outer = np.stack([corners, middles, np.roll(middles, 1, axis=1)], axis=2)
    return np.concatenate([outer.reshape(-1, *corners.shape[1:]), middles])


def wrap(shape: Shape, stretch: Array) -> Shape:
    """Gives each point the place in an atlas that lies in the direction of its position times `stretch`."""
    vertices = shape.positions if shape.normals is None else np.hstack([shape.positions, shape.normals])
    corners = vertices.astype(float)[shape.faces]
    for border in FACE_BORDERS:
        corners = _cut(corners, border * stretch)
    while True:
        directions = corners[..., :3] * stretch
        face = _face_of(directions.sum(axis=1, keepdims=True))
        uvs, depths = _place_on(face, directions)
        if 4 * len(corners) > MOST_TRIANGLES or (depths.max(axis=1) <= MOST_DEPTH_RATIO * depths.min(axis=1)).all():
            break
        corners = _quarter(corners)
    uvs = (np.stack([face % 3, face // 3], axis=-1) + (uvs + GUTTER) / (1 + 2 * GUTTER)) / (3, 2)
    return from_corners(corners[..., :3], None if shape.normals is None else corners[..., 3:], uvs)


def panorama(pixels: Array) -> Array:
    """A skybox as a probe image. Both have y up, so they share their axes."""
    faces = _faces(pixels)
    side = faces.shape[1]
    rows = int(np.clip(2 * side, *PANORAMA_ROWS))
    down = (np.arange(rows, dtype=np.float32)[:, None] + 0.5) * (np.pi / rows)
    around = (np.arange(2 * rows, dtype=np.float32) + 0.5) * (np.pi / rows) - np.pi
    components = np.broadcast_arrays(np.cos(around) * np.sin(down), np.cos(down), np.sin(around) * np.sin(down))
    directions = np.stack(components, axis=-1)
    face = _face_of(directions)
    texels = np.minimum((_place_on(face, directions)[0] * side).astype(int), side - 1)
    image: Array = faces[face, texels[..., 1], texels[..., 0]]
    return image
