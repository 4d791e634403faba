"""MuJoCo's cameras as the library's."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any, TypeAlias

import mujoco
import numpy as np

import tessera
from tessera.mujoco.shapes import Array

FREE = -1

Choice: TypeAlias = str | int | mujoco.MjvCamera | None


def _find(model: mujoco.MjModel, camera: Choice) -> int:
    if isinstance(camera, mujoco.MjvCamera):
        if camera.type not in (mujoco.mjtCamera.mjCAMERA_FREE, mujoco.mjtCamera.mjCAMERA_FIXED):
            raise ValueError('an MjvCamera must be free or fixed; to follow a body, give it a <camera mode="track">')
        camera = FREE if camera.type == mujoco.mjtCamera.mjCAMERA_FREE else camera.fixedcamid
    if camera is None:
        return FREE
    names = [model.camera(index).name for index in range(model.ncam)]
    if isinstance(camera, str):
        if not camera or camera not in names:
            raise ValueError(f"the model has no camera named {camera!r}; its cameras are {names}")
        return names.index(camera)
    try:
        index = operator.index(camera)
    except TypeError:
        raise TypeError(f"a camera is a name, a number, an MjvCamera or None, not {camera!r}") from None
    if not FREE <= index < model.ncam:
        raise ValueError(f"the model has no camera {index}; it has {model.ncam}")
    return index


def _free_pose(model: mujoco.MjModel, camera: object) -> Array:
    if isinstance(camera, mujoco.MjvCamera):
        orbit = camera
    else:
        orbit = mujoco.MjvCamera()
        mujoco.mjv_defaultFreeCamera(model, orbit)
    azimuth, elevation = np.radians([orbit.azimuth, orbit.elevation])
    right = np.array([np.sin(azimuth), -np.cos(azimuth), 0])
    back = -np.array([np.cos(elevation) * np.cos(azimuth), np.cos(elevation) * np.sin(azimuth), np.sin(elevation)])
    pose = np.eye(4)
    pose[:3] = np.stack([right, np.cross(back, right), back, orbit.lookat + orbit.distance * back], axis=1)
    return pose


def _projection(model: mujoco.MjModel, camera: int, size: tuple[int, int]) -> dict[str, Any]:
    if camera == FREE:
        fovy, is_orthographic = model.vis.global_.fovy, model.vis.global_.orthographic
    else:
        flags = model.cam_projection if hasattr(model, "cam_projection") else model.cam_orthographic
        fovy, is_orthographic = model.cam_fovy[camera], flags[camera]
    if is_orthographic:
        return {"ortho_height": float(fovy)}
    if camera == FREE or not (model.cam_sensorsize[camera] > 0).all():
        return {"fov_degrees": float(fovy)}
    # The sensor fills the picture, whatever its shape.
    (fx, fy), (right, up) = model.cam_intrinsic[camera].reshape(2, 2) / model.cam_sensorsize[camera] * size
    return {"intrinsics": (fx, fy, size[0] / 2 - right, size[1] / 2 - up)}


class Cameras:
    """The chosen ones. Those of the model get their poses with each step, and free ones stand still."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, wanted: Any, size: tuple[int, int]) -> None:
        if wanted is None and model.ncam > 0:
            wanted = range(model.ncam)
        chosen = list(wanted) if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
        if len(chosen) == 0:
            raise ValueError("cameras is empty")
        self._indices = np.array([_find(model, camera) for camera in chosen])
        self._is_free = self._indices == FREE
        self._poses = np.stack([_free_pose(model, camera) for camera in chosen])
        self._poses[~self._is_free, :3, 3] = data.cam_xpos[self._indices[~self._is_free]]
        self._poses[~self._is_free, :3, :3] = data.cam_xmat[self._indices[~self._is_free]].reshape(-1, 3, 3)
        self._are_all = np.array_equal(self._indices, range(model.ncam))
        near_plane = model.vis.map.znear * model.stat.extent
        self.described = [
            tessera.Camera(pose=pose, near_plane=near_plane, **_projection(model, index, size))
            for index, pose in zip(self._indices, self._poses, strict=True)
        ]
        self.need_poses = not self._is_free.all()
        self.farthest = float(np.linalg.norm(self._poses[:, :3, 3] - model.stat.center, axis=1).max())

    def place(self, cam_xpos: Array, cam_xmat: Array) -> tuple[Array, Array]:
        """The chosen cameras' positions and rotations, from those of the model's."""
        if self._are_all:
            return cam_xpos, cam_xmat
        positions, rotations = cam_xpos.take(self._indices, axis=1), cam_xmat.take(self._indices, axis=1)
        positions[:, self._is_free] = self._poses[self._is_free, :3, 3]
        rotations[:, self._is_free] = self._poses[self._is_free, :3, :3]
        return positions, rotations
