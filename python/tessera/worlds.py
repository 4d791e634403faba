"""Many variations of one scene, set from arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tessera._arrays import (
    Array,
    checked,
    column_major,
    field,
    matrices,
    packed,
    pointer,
    pose_arrays,
    repeated,
    show_poses,
)
from tessera._device import Owner, Resource
from tessera._native import ffi, lib
from tessera._structs import integer
from tessera.actor import Actor, Node
from tessera.errors import call, make
from tessera.objects import Object, list_objects
from tessera.scene import Scene
from tessera.things import Instance, Light, Material, Texture, handle_of

Movable = Instance | Actor | Node


def _depth(thing: Movable) -> float:
    if isinstance(thing, Node):
        parent = thing.parent
        return 1 if parent is None else 1 + _depth(parent)
    return 0 if isinstance(thing, Actor) else np.inf


def _members(things: list[Movable]) -> dict[Instance, int]:
    """For each instance, the place of the innermost thing that it belongs to."""
    members: dict[Instance, int] = {}
    for place, thing in sorted(enumerate(things), key=lambda item: _depth(item[1])):
        members.update(dict.fromkeys([thing] if isinstance(thing, Instance) else thing.instances, place))
    return members


class Worlds(Resource):
    """`count` variations of a scene, which differ in the things that are listed here and share all else.

    An actor or a node among the `instances` moves as one rigid body, without those of its parts that are listed too.
    `carriers` has for each of them the index of its pose in the arrays of `set`, so that several can share one.
    `textures` are those that materials can be given.
    """

    def __init__(
        self,
        scene: Scene,
        count: int,
        instances: Sequence[Movable] = (),
        *,
        materials: Sequence[Material] = (),
        lights: Sequence[Light] = (),
        textures: Sequence[Texture] = (),
        carriers: ArrayLike | None = None,
    ) -> None:
        if not isinstance(scene, Scene):
            raise TypeError(f"worlds are of a tessera.Scene, not of {type(scene).__name__}")
        things, self._lights = list(instances), list(lights)
        for thing in things:
            handle_of("each of instances", thing, type(thing) if isinstance(thing, Actor | Node) else Instance, scene)
        if len(set(things)) < len(things) or None in things:
            raise ValueError("instances has one twice, or has None")
        self.scene = scene
        self._count = integer("count", count, 1, lib.TESS_MAX_WORLDS)
        self._thing_count, self._material_count = len(things), len(materials)
        carried_by = np.arange(len(things)) if carriers is None else packed("carriers", carriers, "u4", (len(things),))
        self._body_count = int(carried_by.max()) + 1 if things else 0
        handles = [handle_of("each of textures", texture, Texture, scene) for texture in (*textures, None)]
        self._textures = np.frombuffer(ffi.buffer(ffi.new("tess_texture[]", handles)), np.uint64)
        self._described: dict[str, Any] = {}
        with scene._device:
            members = _members(things)
            self._places = np.array(list(members.values()), np.intp)
            self._measure(things, members)
            desc = ffi.new("tess_worlds_desc *", {"count": self._count})
            arrays = []
            for kind, listed in ((Instance, members), (Material, materials), (Light, self._lights)):
                name = kind._KIND
                handles = [handle_of(f"each of {name}s", each, kind, scene) for each in listed]
                arrays.append(ffi.new(f"tess_{name}[]", handles))
                setattr(desc, f"{name}s", arrays[-1])
                setattr(desc, f"{name}_count", len(handles))
            desc.carriers = _carriers = pointer("uint32_t", carried_by[self._places].astype(np.uint32))
            worlds = make("tess_worlds *", lib.tess_worlds_create, scene._settled(), desc)
            super().__init__(scene._device, Owner(scene._device, worlds, lib.tess_worlds_destroy, scene._owner), scene)

    def _measure(self, things: list[Movable], members: dict[Instance, int]) -> None:
        """Finds where each instance lies on its thing, and the scale that a thing keeps when it is only placed."""
        frames = np.array([thing.transform for thing in things], np.float64).reshape(-1, 4, 4)
        self._on_things = np.tile(np.eye(4), (len(members), 1, 1))
        for index, (instance, place) in enumerate(members.items()):
            if instance != things[place]:
                self._on_things[index] = np.linalg.pinv(frames[place]) @ instance.transform
        left, lengths, right = np.linalg.svd(frames[:, :3, :3])
        lengths[:, 2] *= np.sign(np.linalg.det(left @ right))
        self._scales = np.tile(np.eye(4), (len(things), 1, 1))
        self._scales[:, :3, :3] = right.swapaxes(1, 2) @ (lengths[:, :, None] * right)
        self._scales[np.isclose(self._scales, np.eye(4), rtol=0, atol=1e-6).all((1, 2))] = np.eye(4)
        self._is_scaled = bool((self._scales != np.eye(4)).any())
        self._offsets: Array | None = None
        is_plain = bool((self._on_things == np.eye(4)).all())
        self._sent_scales = False if is_plain else None  # Whether the library's offsets have them.

    def __len__(self) -> int:
        return self._count

    def set(
        self,
        *,
        transforms: ArrayLike | None = None,
        positions: ArrayLike | None = None,
        rotations: ArrayLike | None = None,
        quaternions: ArrayLike | None = None,
        offsets: ArrayLike | None = None,
        hidden: ArrayLike | None = None,
        colours: ArrayLike | None = None,
        textures: ArrayLike | None = None,
        light_positions: ArrayLike | None = None,
        light_directions: ArrayLike | None = None,
        light_intensities: ArrayLike | None = None,
        sun_directions: ArrayLike | None = None,
        sun_irradiances: ArrayLike | None = None,
        only: ArrayLike | None = None,
    ) -> None:
        """Each array has a row for each world, or for those in `only`, with an item for each thing of its kind.

        Without that first axis it is for all of them. What is not given stays as it is, and so does all on a failure.
        Poses are 4x4 `transforms`, or `positions` with 3x3 `rotations` or w, x, y, z `quaternions`; the latter keep
        the scale that a thing has in the scene. `offsets` put each thing on its carrier, from the next poses on.
        `colours` are linear RGB or RGBA. `textures` are indices into the worlds' own, and -1 is none.
        """
        chosen = None if only is None else self._numbers(only)
        rows = self._count if chosen is None else len(chosen)
        selection = slice(None) if chosen is None else chosen
        poses = pose_arrays("", (rows, self._body_count), transforms, positions, rotations, quaternions)
        arrays: dict[str, Any] = {}
        if hidden is not None:
            by_thing = checked("hidden", hidden, bool, (rows, self._thing_count), 2)
            arrays["hidden"] = pointer("bool", np.ascontiguousarray(by_thing[:, self._places] != 0))
        if colours is not None:
            arrays["colours"] = pointer("tess_vec4", self._colours(np.asarray(colours), rows))
        if textures is not None:
            indices = packed("textures", textures, np.int32, (rows, self._material_count), 1)
            if ((indices < -1) | (indices >= len(self._textures) - 1)).any():
                raise ValueError(f"textures must be -1, or indices into the {len(self._textures) - 1} of these worlds")
            arrays["textures"] = pointer("tess_texture", self._textures[indices])
        own_offsets = None if offsets is None else matrices("offsets", offsets, (rows, self._thing_count), 1)
        lamps = {"position": light_positions, "direction": light_directions, "intensity": light_intensities}
        suns = {"direction": sun_directions, "irradiance": sun_irradiances}
        with self._device:
            self.scene._settled()
            worlds = self._pointer
            described = self._describe("lights", lamps, selection, (rows, len(self._lights), 3), arrays)
            described |= self._describe("suns", suns, selection, (rows, 3), arrays)
            state = ffi.new("tess_worlds_state *", arrays)
            if chosen is not None:
                state.worlds, state.world_count = pointer("uint32_t", chosen), rows
            if rows == 0:
                return
            keeps_scales = self._is_scaled and transforms is None
            if own_offsets is not None or (poses and keeps_scales != self._sent_scales):
                self._send_offsets(own_offsets, selection, keeps_scales)
            show_poses(state.bodies, poses)
            call(lib.tess_worlds_set, worlds, state)
            self._described |= described

    def objects(self, ids: ArrayLike, world: int) -> list[Object]:
        """As Scene.objects, with the poses that one world has now."""
        with self._device:
            return list_objects(self.scene, ids, self._pointer, integer("world", world, 0, self._count - 1))

    def _numbers(self, only: ArrayLike) -> Array:
        given = np.asarray(only)
        if given.dtype == bool:
            given = np.flatnonzero(checked("only", given, bool, (self._count,)))
        numbers = packed("only", given, np.uint32, (None,))
        if (numbers >= self._count).any():
            raise ValueError(f"only has world {numbers.max()}, but there are {self._count}")
        return numbers

    def _colours(self, given: Array, rows: int) -> Array:
        if given.dtype == np.uint8:
            raise TypeError("colours must be linear floats from 0 to 1, not uint8")
        channels = 3 if given.shape[-1:] == (3,) else 4
        colours = np.ones((rows, self._material_count, 4), np.float32)
        colours[..., :channels] = checked("colours", given, np.float32, (rows, self._material_count, channels), 1)
        return colours

    def _send_offsets(self, given: Array | None, selection: slice | Array, keeps_scales: bool) -> None:
        offsets = self._offsets
        if given is not None:
            shape = (self._count, self._thing_count, 4, 4)
            offsets = np.array(np.broadcast_to(np.eye(4) if offsets is None else offsets, shape), np.float32)
            offsets[selection] = given
        on_things = self._scales[self._places] @ self._on_things if keeps_scales else self._on_things
        whole = on_things if offsets is None else offsets[:, self._places] @ on_things.astype(np.float32)
        sent = column_major("offsets", whole, (self._count, len(self._places)), 1)
        call(
            lib.tess_worlds_set, self._pointer, ffi.new("tess_worlds_state *", {"offsets": pointer("tess_mat4", sent)})
        )
        self._offsets, self._sent_scales = offsets, keeps_scales

    def _describe(
        self, name: str, given: dict[str, Any], selection: slice | Array, shape: tuple[int, ...], arrays: dict[str, Any]
    ) -> dict[str, Any]:
        """Puts whole lights or suns into `arrays`, of which only some fields are given. Returns those of all worlds."""
        if all(value is None for value in given.values()):
            return {}
        kind = "tess_light_desc" if name == "lights" else "tess_sun"
        if name in self._described:
            structs = ffi.from_buffer(f"{kind}[]", bytearray(ffi.buffer(self._described[name])))
        elif name == "lights":
            structs = repeated(kind, [light._describe() for light in self._lights], self._count)
        else:
            lighting = self.scene._ask(lib.tess_scene_describe_lighting)
            structs = repeated(kind, [(lighting.sun_direction, self.scene._environment.sun_irradiance)], self._count)
        for member, value in given.items():
            if value is not None:
                vectors = field(structs, member, np.float32).reshape(self._count, *shape[1:])
                vectors[selection] = packed(f"each {name[:-1]}'s {member}", value, np.float32, shape, 1)
        by_world = np.frombuffer(ffi.buffer(structs), np.uint8).reshape(self._count, -1)
        arrays[name] = pointer(kind, by_world[selection])
        return {name: structs}
