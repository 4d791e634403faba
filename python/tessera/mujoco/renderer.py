"""From a model and its data's arrays to images."""

from __future__ import annotations

import copy
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import mujoco
import numpy as np
from numpy.typing import ArrayLike

import tessera
from tessera._arrays import Array, checked
from tessera._structs import integer, width_and_height
from tessera.mujoco import geoms, materials
from tessera.mujoco.cameras import Cameras, Choice
from tessera.mujoco.stage import Needs, Stage, needs_of

# Any other output is held to what mj_ray hits, which takes finer meshes and the insides of open ones.
COLOUR_OUTPUTS = {"rgb", "colour", "linear"}
TRUTH_LOD_ERROR = 0.0625  # In pixels. At a batch's usual error, a crowd of small geoms has 0.5% of its ids wrong.
SHADOW_EXTENTS = 3  # How far past the model's middle shadows reach, on a floor that has no end.

Data: TypeAlias = mujoco.MjData | Sequence[mujoco.MjData]


def _warn_of_soft_bodies(model: mujoco.MjModel, groups: list[int]) -> None:
    for kind, in_group in ("flexes", model.flex_group), ("skins", model.skin_group):
        if count := np.isin(in_group, groups).sum():
            message = f"the model's {kind} ({count}) are not drawn, since the poses of geoms do not describe them"
            warnings.warn(message, tessera.ModelWarning, stacklevel=3)


def _require_finite(name: str, rows: Array) -> None:
    if not np.isfinite(rows).all():
        world, item = np.argwhere(~np.isfinite(rows))[0, :2]
        raise tessera.InvalidError(f"{name}[{world}, {item}] is not finite") from None


class Renderer:
    """Draws a model, as it is now, in `worlds` worlds and through each of `cameras`.

    A camera is a name, a number, an MjvCamera, or None for the free one. By default they are all of the model's, or the
    free one if it has none. `size` is the width and the height. Geoms show if they are in one of `groups`. `outputs`,
    `samples`, `device` and any other options are as tessera.Batch has them.
    """

    def __init__(
        self,
        model: mujoco.MjModel,
        worlds: int = 1,
        cameras: Choice | Sequence[Choice] = None,
        size: tuple[int, int] = (128, 128),
        *,
        outputs: str | Sequence[str] = ("rgb", "depth", "ids"),
        samples: int = 4,
        shadows: bool = True,
        device: Any = "cpu",
        groups: Iterable[int] = (0, 1, 2),
        adapter: int | str | None = None,
        **options: Any,
    ) -> None:
        if not isinstance(model, mujoco.MjModel):
            raise TypeError(f"model must be a mujoco.MjModel, not {type(model).__name__}")
        self._model = model = copy.copy(model)
        self._count = integer("worlds", worlds, 1, 1 << 20)
        shown_groups = [integer("each of groups", group, 0, mujoco.mjNGROUP - 1) for group in groups]
        self._in_groups = np.isin(np.clip(model.geom_group, 0, mujoco.mjNGROUP - 1), shown_groups)
        _warn_of_soft_bodies(model, shown_groups)
        self._rest = mujoco.MjData(model)
        for step in mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_camlight:
            step(model, self._rest)
        self._cameras = Cameras(model, self._rest, cameras, width_and_height(size))
        self._adapter, self._shadows = adapter, bool(shadows)
        names = [outputs] if isinstance(outputs, str) else list(outputs)
        self._options = {"size": size, "outputs": names, "samples": samples, "device": device, **options}
        self._two_sided = np.zeros(model.ngeom, bool)
        if not set(names) <= COLOUR_OUTPUTS:
            self._options.setdefault("lod_error", TRUTH_LOD_ERROR)
            self._two_sided = geoms.shows_inside(model, self._rest)
        self._varied = {name: getattr(model, name)[None] for name in ("geom_size", "geom_rgba", "mat_rgba")}
        self._varied["light_diffuse"] = model.light_diffuse[None]
        self._built: tuple[Stage, tessera.Batch] | None = None
        self._is_closed = False
        self._lights_have_moved = False
        self.vary()

    def vary(
        self,
        *,
        geom_size: ArrayLike | None = None,
        geom_rgba: ArrayLike | None = None,
        mat_rgba: ArrayLike | None = None,
        light_diffuse: ArrayLike | None = None,
    ) -> None:
        """Gives the worlds their own values of these arrays of MjModel's, from the next step on.

        Each has worlds as its first axis, or is for all of them. A failure changes nothing. It takes as long as making
        a renderer if a geom's size, colour or opacity varies for the first time, and is quick otherwise.
        """
        self._require_open()
        model, varied = self._model, dict(self._varied)
        given = {"geom_size": geom_size, "geom_rgba": geom_rgba, "mat_rgba": mat_rgba, "light_diffuse": light_diffuse}
        for name, value in given.items():
            if value is not None:
                own = getattr(model, name)
                varied[name] = np.array(checked(name, value, float, (self._count, *own.shape), 1), own.dtype)
                _require_finite(name, varied[name])
        colours = materials.colours(model, varied["geom_rgba"], varied["mat_rgba"])
        needs = needs_of(model, self._in_groups, self._two_sided, varied["geom_size"], colours)
        built = self._built
        if built is None or needs.exceeds(built[0].needs):
            built = self._build(needs if built is None else needs | built[0].needs)
        built[0].dress(varied["geom_size"], colours)
        self._built, self._varied = built, varied
        self._lights_have_moved |= light_diffuse is not None

    def _build(self, needs: Needs) -> tuple[Stage, tessera.Batch]:
        model = self._model
        scene = tessera.Scene(up="z", adapter=self._adapter)
        stage = Stage(scene, model, self._rest, self._count, needs, self._shadows)
        shadows: dict[str, Any] = {"enabled": stage.lights.casts_shadows}
        if (geoms.has_horizon(model) & needs.shown).any():
            shadows["distance"] = self._cameras.farthest + SHADOW_EXTENTS * model.stat.extent
        options: dict[str, Any] = {"tonemap": "raw", "shadows": shadows}
        if not stage.lights.has_sky:
            options |= {"background": "colour", "background_colour": (0, 0, 0)}
        return stage, tessera.Batch(stage.worlds, self._cameras.described, **(options | self._options))

    def start(
        self,
        geom_xpos: ArrayLike | Data,
        geom_xmat: ArrayLike | None = None,
        cam_xpos: ArrayLike | None = None,
        cam_xmat: ArrayLike | None = None,
        *,
        light_xpos: ArrayLike | None = None,
        light_xdir: ArrayLike | None = None,
        only: ArrayLike | None = None,
        cut: bool = False,
    ) -> tessera.Pending:
        """Starts to draw, and returns at once. The arrays may then be changed, and `result()` has the images.

        They are MjData's, with worlds as the first axis. An MjData, or a list with one for each world, stands for them
        all. Without their own arrays, lights follow the geoms of their bodies. `only` draws just those worlds. With
        `cut`, nothing has flowed since the last step.
        """
        self._require_open()
        given = {"geom_xpos": geom_xpos, "geom_xmat": geom_xmat, "cam_xpos": cam_xpos, "cam_xmat": cam_xmat}
        given |= {"light_xpos": light_xpos, "light_xdir": light_xdir}
        if geom_xmat is None:
            given = self._gather(given)
        arrays = {name: self._rows(name, value) for name, value in given.items() if value is not None}
        try:
            return self._submit(arrays, only, cut)
        except tessera.InvalidError:
            # The library counts parts and views, which mean nothing to the caller.
            for name, rows in arrays.items():
                _require_finite(name, rows)
            raise

    def render(
        self,
        geom_xpos: ArrayLike | Data,
        geom_xmat: ArrayLike | None = None,
        cam_xpos: ArrayLike | None = None,
        cam_xmat: ArrayLike | None = None,
        **others: Any,
    ) -> tessera.Images:
        """Draws, as `start` does, and waits. Images are worlds x cameras x height x width, and any channels.

        An id is the geom's plus 1, a class is its body's plus 1, and both are 0, like the depth, where nothing is.
        """
        return self.start(geom_xpos, geom_xmat, cam_xpos, cam_xmat, **others).result()

    def _gather(self, given: dict[str, Any]) -> dict[str, Any]:
        """Fills in the arrays from the MjData, or the list of them, that is in the first one's place."""
        datas = given["geom_xpos"]
        is_one = isinstance(datas, mujoco.MjData)
        if not is_one and not (isinstance(datas, Sequence) and all(isinstance(d, mujoco.MjData) for d in datas)):
            raise TypeError("geom_xmat is missing: give MjData's arrays, an MjData or a list of them")
        if not is_one and len(datas) != self._count:
            raise ValueError(f"there are {self._count} worlds, but {len(datas)} MjData")
        gathered = dict(given, geom_xpos=None)
        for name, value in gathered.items():
            if value is None:
                gathered[name] = getattr(datas, name) if is_one else np.array([getattr(d, name) for d in datas])
        if self._model.ngeom > 0 and not gathered["geom_xmat"][..., 0, :].any(axis=-1).all():
            raise ValueError("an MjData has no poses yet: call mujoco.mj_forward on it first")
        return gathered

    def _rows(self, name: str, value: Any) -> Array:
        """An array of MjData's, with an axis for the worlds, and with rotations 3 by 3."""
        shape = (self._count, *getattr(self._rest, name).shape)
        if shape[-1] != 9:
            return checked(name, value, float, shape, 1)
        square = (*shape[:2], 3, 3)
        is_square = np.shape(value)[-2:] == (3, 3)
        return checked(name, value, float, square if is_square else shape, 1).reshape(square)

    def _submit(self, arrays: dict[str, Array], only: ArrayLike | None, cut: bool) -> tessera.Pending:
        assert self._built is not None
        stage, batch = self._built
        positions = rotations = None
        if self._cameras.need_poses:
            if "cam_xpos" not in arrays or "cam_xmat" not in arrays:
                raise TypeError("the model's cameras need cam_xpos and cam_xmat")
            positions, rotations = self._cameras.place(arrays["cam_xpos"], arrays["cam_xmat"])
        state = self._light_state(stage, arrays)
        if stage.geom_count > 0:
            state["positions"] = arrays["geom_xpos"][:, : stage.geom_count]
            state["rotations"] = arrays["geom_xmat"][:, : stage.geom_count]
        stage.worlds.set(**state)
        return batch.start(camera_positions=positions, camera_rotations=rotations, only=only, cut=cut)

    def _light_state(self, stage: Stage, arrays: dict[str, Array]) -> dict[str, Array]:
        self._lights_have_moved |= "light_xpos" in arrays or "light_xdir" in arrays
        if not self._lights_have_moved and not stage.lights.riders.any_move:
            return {}
        positions, directions = stage.lights.riders.place(arrays["geom_xpos"], arrays["geom_xmat"])
        diffuse = np.broadcast_to(self._varied["light_diffuse"], positions.shape)
        return stage.lights.state(arrays.get("light_xpos", positions), arrays.get("light_xdir", directions), diffuse)

    def _require_open(self) -> None:
        if self._is_closed:
            raise tessera.ClosedError("this renderer is closed")

    def close(self) -> None:
        """Frees its memory on the GPU. Images that it has drawn or started stay valid."""
        self._is_closed = True
        if self._built is not None:
            stage, batch = self._built
            for resource in batch, stage.worlds, stage.scene:
                resource.close()
            self._built = None

    def __enter__(self) -> Renderer:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
