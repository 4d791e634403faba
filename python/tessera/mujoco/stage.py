"""A model's scene and its worlds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np

import tessera
from tessera.mujoco import geoms, materials
from tessera.mujoco.lights import Lights
from tessera.mujoco.shapes import Array


@dataclass(frozen=True)
class Needs:
    """A flag for each geom. What differs by world costs time and memory, so a stage provides for no more than this."""

    shown: Array
    two_sided: Array
    blended: Array
    resized: Array
    recoloured: Array

    def exceeds(self, other: Needs) -> bool:
        return any((flags & ~getattr(other, name)).any() for name, flags in vars(self).items())

    def __or__(self, other: Needs) -> Needs:
        return Needs(**{name: flags | getattr(other, name) for name, flags in vars(self).items()})


def needs_of(model: mujoco.MjModel, in_groups: Array, two_sided: Array, geom_size: Array, colours: Array) -> Needs:
    """Both arrays have worlds, or one row for all, as their first axis."""
    opacity = colours[..., 3]
    shown = in_groups & (opacity > 0).any(axis=0)
    return Needs(
        shown=shown,
        two_sided=two_sided,
        blended=shown & (opacity < 1).any(axis=0),
        resized=shown & (geom_size != model.geom_size).any(axis=(0, 2)),
        recoloured=shown & (colours != materials.colours(model, model.geom_rgba, model.mat_rgba)).any(axis=(0, 2)),
    )


class Stage:
    def __init__(
        self, scene: tessera.Scene, model: mujoco.MjModel, data: mujoco.MjData, count: int, needs: Needs, shadows: bool
    ) -> None:
        self.scene, self.needs, self._model = scene, needs, model
        shown = np.flatnonzero(needs.shown).tolist()
        self._parts = [part for geom in shown for part in geoms.parts_of(model, geom, needs.resized[geom])]
        self._recoloured: list[tuple[int, tessera.Material]] = []
        instances = [
            scene.add(mesh, material=material, id=part.geom + 1, class_id=int(model.geom_bodyid[part.geom]) + 1)
            for part, mesh, material in zip(self._parts, self._make_meshes(), self._make_materials(), strict=True)
        ]
        self.geom_count = max(shown, default=-1) + 1  # Up to the last that shows.
        self.lights = Lights(scene, model, data, shadows)
        self.worlds = tessera.Worlds(
            scene,
            count,
            instances=instances,
            materials=[material for _, material in self._recoloured],
            lights=self.lights.lamps,
            carriers=[part.geom for part in self._parts],
        )

    def _make_meshes(self) -> list[tessera.Mesh]:
        outlines = list(dict.fromkeys(part.outline for part in self._parts))
        shapes = [outline.build() for outline in outlines]
        geometries = [tessera.Geometry(s.positions, s.faces, normals=s.normals, uvs=s.uvs) for s in shapes]
        meshes = dict(zip(outlines, self.scene.meshes(geometries), strict=True))
        return [meshes[part.outline] for part in self._parts]

    def _make_materials(self) -> list[tessera.Material]:
        """Parts that look alike share one, unless their colours differ by world."""
        model = self._model
        maker = materials.Materials(self.scene, model)
        colours = materials.colours(model, model.geom_rgba, model.mat_rgba)
        made: dict[Any, tessera.Material] = {}
        chosen = []
        for part in self._parts:
            geom, source = part.geom, int(model.geom_matid[part.geom])
            is_own = self.needs.recoloured[geom]
            manner = part.placing, bool(self.needs.blended[geom]), bool(self.needs.two_sided[geom])
            key = (geom if is_own else None, source, colours[geom].tobytes(), manner)
            if key not in made:
                made[key] = maker.make(source, colours[geom], *manner)
                if is_own:
                    self._recoloured.append((geom, made[key]))
            chosen.append(made[key])
        return chosen

    def dress(self, geom_size: Array, colours: Array) -> None:
        """Both arrays have worlds, or one row for all, as their first axis."""
        if self._parts:
            offsets = geoms.offsets(self._model, self._parts, geom_size)
            self.worlds.set(offsets=offsets[0] if len(offsets) == 1 else offsets)
        if self._recoloured:
            own = colours[:, [geom for geom, _ in self._recoloured]]
            self.worlds.set(colours=own[0] if len(own) == 1 else own)
