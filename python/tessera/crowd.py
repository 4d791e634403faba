"""Creatures that walk, hop, fly and swim. docs/creatures.md describes them."""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tessera._arrays import Array, Path, decoded, encoded, from_matrix, packed
from tessera._device import Owner, Resource
from tessera._native import ffi, lib
from tessera._structs import filled, integer
from tessera.errors import call, make
from tessera.scene import Scene


def creature_presets() -> list[str]:
    """The names of the built-in species."""
    specs = itertools.takewhile(bool, map(lib.tess_creature_preset_at, itertools.count()))
    return [decoded(spec.name) for spec in specs]


def _compile(species: Path, seed: int) -> Any:
    spec = lib.tess_creature_preset(encoded(species))
    if not spec:
        spec = make("tess_creature_spec *", lib.tess_creature_spec_read, encoded(species), ffi.NULL)
        spec = ffi.gc(spec, lib.tess_creature_spec_release)
    compiled = make("tess_species *", lib.tess_species_compile, spec, filled("tess_species_options", seed=seed))
    return ffi.gc(compiled, lib.tess_species_destroy)


class Crowd(Resource):
    """Creatures on level ground at Y = 0, in metres. They show in the scene until the crowd is closed.

    `species` gives the most that may live of each, by a preset's name or a spec's file. `seed` picks their variants.
    Creatures are known by numbers, which count up from 0 as they are spawned.
    """

    def __init__(self, scene: Scene, species: Mapping[Path, int], *, seed: int = 0) -> None:
        if not isinstance(scene, Scene) or scene.up != "y":
            raise ValueError("a crowd needs a tessera.Scene in which Y is up")
        self._scene, self._names, self._creatures = scene, list(species), list[Any]()
        compiled = [_compile(name, seed) for name in self._names]
        capacities = [integer(f"the number of {name}", species[name], 1) for name in self._names]
        kinds = ffi.new("tess_population_species[]", list(zip(compiled, capacities, strict=True)))
        device = scene._device
        with device:
            desc = ffi.new("tess_population_desc *", {"species": kinds, "species_count": len(kinds)})
            population = make("tess_population *", lib.tess_population_create, desc)
            self._population = Owner(device, population, lib.tess_population_destroy, compiled)
            crowd = make("tess_crowd *", lib.tess_scene_add_crowd, scene._settled(), population)
            # The scene destroys a crowd that is not closed, so that one which is only forgotten stays in the picture.
            scene._owner.keeps.append(self._population)
            super().__init__(device, Owner(device, crowd, lambda _: None, scene._owner), scene)

    def __len__(self) -> int:
        return len(self._creatures)

    def _chosen(self, creatures: ArrayLike | None) -> list[Any]:
        if creatures is None:
            return list(self._creatures)
        return [self._creatures[number] for number in packed("creatures", creatures, np.uint32, (None,))]

    def _open_population(self) -> Any:
        return self._pointer and self._population.pointer

    def _show(self) -> None:
        self._scene._settled()
        call(lib.tess_crowd_update, self._pointer, ffi.NULL)

    def spawn(self, species: Path, positions: ArrayLike, headings: ArrayLike = 0.0, scales: ArrayLike = 1.0) -> Array:
        """Adds one at each position, standing still, and returns their numbers. A heading of zero faces +Z."""
        if species not in self._names:
            raise ValueError(f"this crowd has {', '.join(map(str, self._names))}, but no {species}")
        places = packed("positions", positions, np.float32, (None, 3)).tolist()
        angles = packed("headings", headings, np.float32, (len(places),), 1).tolist()
        sizes = packed("scales", scales, np.float32, (len(places),), 1).tolist()
        desc = ffi.new("tess_creature_desc *", {"species": self._names.index(species)})
        with self._device:
            population = self._open_population()
            first = len(self)
            for desc.position, desc.heading, desc.scale in zip(places, angles, sizes, strict=True):
                desc.seed = len(self) + 1
                self._creatures.append(make("tess_creature", lib.tess_creature_spawn, population, desc))
            self._show()
            return np.arange(first, len(self))

    def steer(
        self,
        creatures: ArrayLike | None = None,
        *,
        velocities: ArrayLike | None = None,
        targets: ArrayLike | None = None,
    ) -> None:
        """Gives each of them, by default all, a velocity to keep or a place to go to."""
        given = targets if velocities is None else velocities
        if given is None or (velocities is not None and targets is not None):
            raise ValueError("give either velocities or targets")
        kind, name = ("target", "targets") if velocities is None else ("velocity", "velocities")
        steering = filled("tess_steering", kind=kind)
        with self._device:
            population, chosen = self._open_population(), self._chosen(creatures)
            vectors = packed(name, given, np.float32, (len(chosen), 3), 1).tolist()
            for creature, vector in zip(chosen, vectors, strict=True):
                setattr(steering, kind, vector)
                call(lib.tess_creature_steer, population, creature, steering)

    def advance(self, time: float) -> None:
        """Lets them live until so many seconds after the crowd was made."""
        with self._device:
            call(lib.tess_population_seek, self._open_population(), time)
            self._show()

    @property
    def transforms(self) -> Array:
        """From each creature's own space to the scene's."""
        with self._device:
            population = self._open_population()
            infos = [
                make("tess_creature_info", lib.tess_creature_describe, population, each) for each in self._creatures
            ]
        return np.array([from_matrix(info.root) for info in infos]).reshape(-1, 4, 4)

    @property
    def ids(self) -> Array:
        """What the image of ids shows for each creature."""
        with self._device:
            instances = (lib.tess_crowd_instance(self._pointer, creature) for creature in self._creatures)
            return np.array(list(map(lib.tess_instance_id, instances)), np.int32)

    def close(self) -> None:
        if not self._device.is_usable():
            return
        with self._device:
            if self._held is not None:
                self._scene._settled()
                crowd, self._held = self._pointer, None
                lib.tess_crowd_remove(crowd)
                self._scene._owner.keeps.remove(self._population)
