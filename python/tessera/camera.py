"""Cameras, as they are aimed or calibrated. docs/cameras.md has the conventions."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from tessera._arrays import Array, checked, column_major, from_matrix, from_vector, pointer
from tessera._native import ffi, lib
from tessera._structs import choice, fill, filled, width_and_height
from tessera.errors import call
from tessera.things import Instance

Axes = Literal["opengl", "opencv"]


class Camera:
    """One that has no `eye`, `target` or `pose` frames the whole scene.

    `pose` goes from the camera's space to the scene's, or to that of the instance that is its `mount`. `intrinsics` are
    fx, fy, cx and cy, with the first pixel's centre at 0.5, for a picture of `size`, which by default is the one drawn.
    `distortion` has OpenCV's coefficients. The other fields are tess_camera's: `up`, `fov_degrees`, `ortho_height`,
    `near_plane` and `far_plane`.
    """

    def __init__(
        self,
        eye: ArrayLike = 0.0,
        target: ArrayLike = 0.0,
        *,
        pose: ArrayLike | None = None,
        axes: Axes = "opengl",
        intrinsics: ArrayLike | None = None,
        size: tuple[int, int] | None = None,
        distortion: ArrayLike | None = None,
        fisheye: bool = False,
        mount: Instance | None = None,
        **fields: Any,
    ) -> None:
        self._camera = filled("tess_camera", eye=eye, target=target, **fields)
        self._mount = mount
        if intrinsics is not None:
            values = checked("intrinsics", intrinsics, float, (4,))
            fill(self._camera.intrinsics, dict(zip(("fx", "fy", "cx", "cy"), values, strict=True)))
        if size is not None:
            self._camera.intrinsics.width, self._camera.intrinsics.height = width_and_height(size)
        if distortion is not None or fisheye:
            given = checked("distortion", np.ravel(() if distortion is None else distortion), float, (None,))
            if given[lib.TESS_LENS_COEFFICIENTS :].any():
                raise ValueError("OpenCV's thin-prism and tilt coefficients are not supported, and must be zero")
            self._camera.lens.model = lib.TESS_LENS_FISHEYE if fisheye else lib.TESS_LENS_OPENCV
            self._camera.lens.coefficients = given[: lib.TESS_LENS_COEFFICIENTS].astype(float).tolist()
        if pose is not None:
            if self._is_placed():
                raise ValueError("give a camera a pose, or an eye and a target, not both")
            matrix = pointer("tess_mat4", column_major("pose", pose))
            call(lib.tess_camera_set_pose, self._camera, matrix[0], choice("axes", axes, "tess_camera_axes"))

    @classmethod
    def from_opencv(cls, matrix: ArrayLike, distortion: ArrayLike | None = None, **others: Any) -> Camera:
        """From the camera matrix of OpenCV or ROS, whose first pixel's centre is at 0. A `pose` is in their axes."""
        (fx, skew, cx), (_, fy, cy), _ = checked("matrix", matrix, float, (3, 3))
        if skew != 0:
            raise ValueError("a camera matrix with skew is not supported")
        others.setdefault("axes", "opencv")
        return cls(intrinsics=(fx, fy, cx + 0.5, cy + 0.5), distortion=distortion, **others)

    @classmethod
    def _of(cls, struct: Any) -> Camera:
        camera = cls()
        camera._camera[0] = struct
        return camera

    def __getstate__(self) -> tuple[bytes, Instance | None]:
        return bytes(ffi.buffer(self._camera)), self._mount

    def __setstate__(self, state: tuple[bytes, Instance | None]) -> None:
        self._camera = ffi.new("tess_camera *")
        ffi.buffer(self._camera)[:], self._mount = state

    def _is_placed(self) -> bool:
        return bool(self.eye.any() or self.target.any())

    def _for_size(self, width: int, height: int) -> Any:
        camera = ffi.new("tess_camera *", self._camera[0])[0]
        intrinsics = camera.intrinsics
        if intrinsics.width == 0 and (intrinsics.fx or intrinsics.fy or intrinsics.cx or intrinsics.cy):
            intrinsics.width, intrinsics.height = width, height
        return camera

    @property
    def eye(self) -> Array:
        return from_vector(self._camera.eye)

    @property
    def target(self) -> Array:
        return from_vector(self._camera.target)

    def pose(self, axes: Axes = "opengl") -> Array:
        """From the camera's space to the scene's."""
        return from_matrix(lib.tess_camera_pose(self._camera, choice("axes", axes, "tess_camera_axes")))

    def orbit(self, yaw: float, pitch: float = 0.0) -> Camera:
        """Another camera, swung around the target by so many radians."""
        camera = Camera._of(lib.tess_camera_orbit(self._camera[0], yaw, pitch))
        camera._mount = self._mount
        return camera
