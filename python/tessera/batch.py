"""Many views at once, with every output."""

from __future__ import annotations

import collections
import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tessera._arrays import Array, field, pointer, pose_arrays, repeated, show_poses
from tessera._cuda import Uploader
from tessera._device import Owner, Resource
from tessera._native import ffi, lib
from tessera._structs import choice, filled, frame_options, width_and_height
from tessera.camera import Axes, Camera
from tessera.errors import Error, call, make
from tessera.images import Images
from tessera.scene import DEFAULT_SIZE, Scene, camera_of
from tessera.things import Instance, handle_of
from tessera.worlds import Worlds

Cameras = Camera | Sequence[Camera] | Sequence[Sequence[Camera]] | None


class Pending:
    """A step that the GPU is drawing."""

    def __init__(self, batch: Batch, shape: tuple[int, ...], order: Array | None) -> None:
        self._batch, self._shape, self._order = batch, shape, order
        self._outcome: Images | Owner | Error | None = None

    def result(self) -> Images:
        """Waits for it, with the GIL released."""
        if isinstance(self._outcome, Images):
            return self._outcome
        batch = self._batch
        with batch._device:
            while self._outcome is None:
                batch._collect()
            if isinstance(self._outcome, Error):
                raise self._outcome
            if isinstance(self._outcome, Owner):
                # Only now, so that the way to a CUDA device overlaps any step that has been started since.
                drawn = self._outcome
                self._outcome = Images(drawn, batch._outputs, self._shape, self._order, batch._uploader)
                # Releasing them waits for that copy, so it is put off until the next one.
                batch._uploading = drawn if batch._uploader is not None and batch._held is not None else None
            return self._outcome


class Batch(Resource):
    """Draws each camera of a scene, or of each of its worlds.

    Results have an axis for the worlds if there are any, and one for the cameras if those are a list. A list for each
    world gives them different ones. `outputs` are any of "rgb", "colour" (with alpha), "linear", "depth", "ids",
    "classes", "normals", "albedo" and "flow". `samples` is 1, 4 or 16 for each pixel's colour. With a `device` such as
    "cuda", results are PyTorch tensors there. The options are the fields of tess_frame_desc, such as `shadows`.
    """

    def __init__(
        self,
        subject: Scene | Worlds,
        cameras: Cameras = None,
        size: tuple[int, int] = DEFAULT_SIZE,
        outputs: str | Sequence[str] = ("rgb", "depth", "ids"),
        *,
        samples: int = 4,
        device: Any = "cpu",
        **options: Any,
    ) -> None:
        if not isinstance(subject, Scene | Worlds):
            raise TypeError(f"a batch draws a tessera.Scene or tessera.Worlds, not {type(subject).__name__}")
        self._worlds = subject if isinstance(subject, Worlds) else None
        self._scene = subject.scene if isinstance(subject, Worlds) else subject
        self._size = width, height = width_and_height(size)
        names = [outputs] if isinstance(outputs, str) else list(outputs)
        self._outputs = {name: choice("each of outputs", name, "tess_output") for name in names}
        if not self._outputs:
            raise ValueError("outputs is empty")
        bits = sum(1 << output for output in self._outputs.values())
        desc = filled("tess_batch_desc", width=width, height=height, outputs=bits, samples=samples)
        self._pending: collections.deque[Pending] = collections.deque()
        self._uploading: Owner | None = None
        self._is_in_step = True  # With the library's list of steps, which an interrupt can undo.
        with subject._device:
            parents = subject._owner
            uploader = self._uploader = None if str(device) == "cpu" else Uploader(device)
            batch = make("tess_batch *", lib.tess_batch_create, subject._device.renderer, desc)
            owner = Owner(subject._device, batch, functools.partial(_destroy, uploader), parents)
            super().__init__(subject._device, owner, subject)
            self._frame = frame_options(lib.tess_batch_frame(batch), options)
            self.set_cameras(cameras)
            self._scene._batches.add(self)

    def set_cameras(self, cameras: Cameras) -> None:
        """Replaces them, for the steps that follow."""
        grid = np.array(cameras, object)
        count = 1 if self._worlds is None else len(self._worlds)
        if grid.size == 0 or grid.ndim > 2 or (grid.ndim == 2 and (self._worlds is None or len(grid) != count)):
            raise ValueError(f"cameras must be one, a list, or a list for each world, but has the shape {grid.shape}")
        if count * (grid.shape[-1] if grid.ndim else 1) > lib.TESS_MAX_BATCH_VIEWS:
            raise ValueError(f"a batch has at most {lib.TESS_MAX_BATCH_VIEWS} views")
        listed = [camera_of(camera) for camera in grid.flat]
        described = [
            {"camera": camera._for_size(*self._size), "mount": handle_of("mount", camera._mount, Instance, self._scene)}
            for camera in listed
        ]
        views = repeated("tess_batch_view", described, 1 if grid.ndim == 2 else count)
        field(views, "world", np.uint32)[:, 0] = np.arange(len(views)) // (len(views) // count)
        with self._device:
            self._views = views
            self._shape = (() if self._worlds is None else (count,)) + grid.shape[-1:]
            self._unplaced = {place: camera for place, camera in enumerate(listed) if not camera._is_placed()}
            self._period = len(listed)

    def _frame_unplaced(self) -> None:
        cameras = field(self._views, "camera", np.uint8)
        for place, camera in self._unplaced.items():
            if camera._mount is None:
                framed = self._scene.frame(camera, self._size)
                cameras[place :: self._period] = np.frombuffer(ffi.buffer(framed._camera), np.uint8)

    def start(
        self,
        *,
        camera_transforms: ArrayLike | None = None,
        camera_positions: ArrayLike | None = None,
        camera_rotations: ArrayLike | None = None,
        camera_quaternions: ArrayLike | None = None,
        axes: Axes = "opengl",
        only: ArrayLike | None = None,
        cut: bool = False,
    ) -> Pending:
        """Starts to draw the scene as it is now, and returns at once. The next edit waits for the drawing.

        Poses, as Worlds.set takes them and with the results' first axes, place the cameras for this step. `only` draws
        just those worlds. With `cut`, nothing has flowed since the last step.
        """
        step = ffi.new("tess_batch_step *", {"camera_axes": choice("axes", axes, "tess_camera_axes")})
        with self._device:
            shape, order = self._shape, None
            given = pose_arrays(
                "camera_", shape, camera_transforms, camera_positions, camera_rotations, camera_quaternions
            )
            poses = {name: array.reshape(-1, 1, *array.shape[len(shape) :]) for name, array in given.items()}
            show_poses(step.camera_poses, poses)
            if not poses and self._unplaced:
                self._frame_unplaced()
            step.views, step.view_count, step.frame = self._views, len(self._views), self._frame
            self._frame.cut, self._frame.time = bool(cut), self._scene.time
            if self._worlds is not None:
                step.worlds = self._worlds._pointer
            if only is not None:
                if self._worlds is None:
                    raise ValueError("only picks worlds, and this batch has none")
                numbers = self._worlds._numbers(only)
                if len(numbers) == 0:
                    raise ValueError("only has no worlds")
                drawn, places = np.unique(numbers, return_inverse=True)
                step.only_worlds, step.only_world_count = pointer("uint32_t", drawn), len(drawn)
                shape, order = (len(drawn), *shape[1:]), None if np.array_equal(drawn, numbers) else places
            return self._submit(step, Pending(self, shape, order))

    def render(self, **step: Any) -> Images:
        """Draws, as `start` does, and waits."""
        return self.start(**step).result()

    def _submit(self, step: Any, pending: Pending) -> Pending:
        batch = self._pointer
        self._recover()
        self._is_in_step = False
        try:
            call(lib.tess_batch_submit, batch, self._scene._pointer, step)
        except Error:
            self._is_in_step = True
            raise
        self._pending.append(pending)
        self._is_in_step = True
        return pending

    def _recover(self) -> None:
        """After an interrupt, drops the steps under way, so that none is taken for another."""
        if self._is_in_step:
            return
        images = ffi.new("tess_batch_images **")
        for _ in range(len(self._pending) + 1):
            lib.tess_batch_collect(self._pointer, images, ffi.NULL)
            lib.tess_batch_release(self._pointer, images[0])
        while self._pending:
            self._pending[0]._outcome = Error("this step was interrupted")
            self._pending.popleft()
        self._is_in_step = True

    def _collect(self) -> None:
        """The oldest step."""
        self._recover()
        if not self._pending:
            return
        self._is_in_step = False
        pending, batch = self._pending[0], self._owner
        try:
            drawn = make("tess_batch_images *", lib.tess_batch_collect, batch.pointer)
            release = functools.partial(_release, self._uploader, batch.pointer)
            pending._outcome = Owner(self._device, drawn, release, batch)
        except Error as error:
            pending._outcome = error
        self._pending.popleft()
        self._is_in_step = True

    def _collect_all(self) -> None:
        while self._pending or not self._is_in_step:
            self._collect()

    def close(self) -> None:
        """Steps that have been started can still be collected."""
        if self._held is not None and self._device.is_usable():
            with self._device:
                self._collect_all()
                self._uploading = None
        super().close()


def _release(uploader: Uploader | None, batch: Any, images: Any) -> None:
    if uploader is not None:
        uploader.finish(images)
    lib.tess_batch_release(batch, images)


def _destroy(uploader: Uploader | None, batch: Any) -> None:
    if uploader is not None:
        uploader.forget()
    lib.tess_batch_destroy(batch)
