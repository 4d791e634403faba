"""MuJoCo's lights, headlight and sky as the library's."""

from __future__ import annotations

import functools
from typing import Any

import mujoco
import numpy as np

import tessera
from tessera.mujoco import cube_maps, materials
from tessera.mujoco.shapes import Array

Kind = mujoco.mjtLightType
Mode = mujoco.mjtCamLight

# The irradiance under which a matte surface shows its own colour.
UNIT_IRRADIANCE = np.pi
AMBIENT_WITHOUT_LIGHTS = 0.3
IMAGE_LIGHT_SHARE = 0.15  # Models are lit well without it, since MuJoCo's OpenGL renderer has no such light.
RANGE_EXTENTS = 1000
ALL_ROUND = {"inner_angle": 3.14, "outer_angle": 3.14}  # Of the library's lights, only a spot can go without falloff.

# Only the sun casts shadows. Where a spot should, the sun takes this much of the light that it
# gives the model, and shines along its axis.
SPOT_SUN_SHARE = 0.6


def _unit(vectors: Array) -> Array:
    units: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return units


@functools.lru_cache
def _cone(cutoff_degrees: float, exponent: float) -> dict[str, float]:
    """The library's cone, the square of a ramp in the cosine, nearest to a power of the cosine with a cutoff."""
    cutoff = np.radians(np.clip(cutoff_degrees, 0.01, 180))
    if exponent <= 0:
        return {"inner_angle": 0.97 * cutoff, "outer_angle": cutoff}
    widest = min(1.25 * cutoff, np.arccos(0.001 ** (1 / exponent)))
    angles = np.linspace(0, widest, 32)
    wanted = np.where(angles < cutoff, np.maximum(np.cos(angles), 0) ** exponent, 0)
    inner, outer = np.triu_indices(len(angles), 1)
    cosines = np.cos(angles)
    ramps = np.clip((cosines - cosines[outer, None]) / (cosines[inner] - cosines[outer])[:, None], 0, 1)
    best = ((ramps**2 - wanted) ** 2 @ angles).argmin()
    return {"inner_angle": angles[inner[best]], "outer_angle": angles[outer[best]]}


def _panorama(model: mujoco.MjModel, texture: int) -> Array:
    pixels = materials.texture_pixels(model, texture)[..., :3]
    return (cube_maps.panorama(pixels) if materials.is_cube(model, texture) else pixels) / np.float32(255)


def _bands(model: mujoco.MjModel, texture: int) -> Array:
    """The mean colours of a panorama's upper, middle and lower thirds."""
    rows = _panorama(model, texture).mean(axis=1)
    means: Array = np.repeat(rows, 3, axis=0).reshape(3, -1, 3).mean(axis=1)
    return means


def _geom_near(model: mujoco.MjModel, body: int) -> int:
    """One that moves with the body, or failing that with the nearest above it. It is -1 if the body never moves."""
    while model.body_weldid[body] != 0 or model.body_mocapid[model.body_rootid[body]] >= 0:
        owners = model.geom_bodyid
        is_welded = model.body_weldid[owners] == model.body_weldid[body]
        is_welded &= model.body_rootid[owners] == model.body_rootid[body]
        for geoms in np.flatnonzero(owners == body), np.flatnonzero(is_welded):
            if len(geoms) > 0:
                return int(geoms[0])
        body = model.body_parentid[body]
    return -1


class Riders:
    """Tells from the geoms' poses where the lights are that ride on bodies, or aim at them."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, lights: list[int]) -> None:
        self._positions, self._directions = data.light_xpos.copy(), data.light_xdir.copy()
        self._carried: list[tuple[int, int, bool, Array, Array]] = []
        self._aimed: list[tuple[int, int, Array]] = []
        for light in lights:
            mode, target = int(model.light_mode[light]), model.light_targetbodyid[light]
            if (geom := _geom_near(model, model.light_bodyid[light])) >= 0:
                turns = mode not in (Mode.mjCAMLIGHT_TRACK, Mode.mjCAMLIGHT_TRACKCOM)
                axes = data.geom_xmat[geom].reshape(3, 3) if turns else np.eye(3)
                offset = (self._positions[light] - data.geom_xpos[geom]) @ axes
                self._carried.append((light, geom, turns, offset, self._directions[light] @ axes))
            if mode in (Mode.mjCAMLIGHT_TARGETBODY, Mode.mjCAMLIGHT_TARGETBODYCOM) and target >= 0:
                point = (data.xpos if mode == Mode.mjCAMLIGHT_TARGETBODY else data.subtree_com)[target]
                geom = _geom_near(model, target)
                self._aimed.append((light, geom, point - (data.geom_xpos[geom] if geom >= 0 else 0)))
        self.any_move = bool(self._carried or self._aimed)

    def place(self, geom_xpos: Array, geom_xmat: Array) -> tuple[Array, Array]:
        positions, directions = (np.tile(rest, (len(geom_xpos), 1, 1)) for rest in (self._positions, self._directions))
        for light, geom, turns, offset, direction in self._carried:
            positions[:, light] = geom_xpos[:, geom] + (geom_xmat[:, geom] @ offset if turns else offset)
            directions[:, light] = geom_xmat[:, geom] @ direction if turns else direction
        for light, geom, offset in self._aimed:
            directions[:, light] = offset + (geom_xpos[:, geom] if geom >= 0 else 0) - positions[:, light]
        return positions, directions


class Lights:
    """Lights a scene as a model is lit. One of its lights may be the sun, and the others are `lamps`."""

    def __init__(self, scene: tessera.Scene, model: mujoco.MjModel, data: mujoco.MjData, shadows: bool) -> None:
        self._model, self._data = model, data
        shining = np.flatnonzero(model.light_active.astype(bool) & (model.light_type != int(Kind.mjLIGHT_IMAGE)))
        self._sun, share = self._choose_sun(shining.tolist(), shadows)
        self.casts_shadows = shadows and self._sun >= 0 and bool(model.light_castshadow[self._sun])
        self._sun_gain = UNIT_IRRADIANCE * share * self._dimming(self._sun) if self._sun >= 0 else 0.0
        self._lamps = [int(light) for light in shining if light != self._sun or share < 1]
        described = [self._describe(light, 1 - SPOT_SUN_SHARE * (light == self._sun)) for light in self._lamps]
        self._gains = np.array([gain for gain, _ in described])
        self.lamps = [
            scene.light(intensity=np.maximum(model.light_diffuse[light], 0) * gain, **fields)
            for light, (gain, fields) in zip(self._lamps, described, strict=True)
        ]
        self.riders = Riders(model, data, shining.tolist())
        self.has_sky = self._surround(scene)

    def state(self, light_xpos: Array, light_xdir: Array, light_diffuse: Array) -> dict[str, Array]:
        """As `Worlds.set` takes it."""
        state, diffuse = {}, np.maximum(light_diffuse, 0)
        if self._lamps:
            state["light_positions"] = light_xpos[..., self._lamps, :]
            state["light_directions"] = light_xdir[..., self._lamps, :]
            state["light_intensities"] = diffuse[..., self._lamps, :] * self._gains[:, None]
        if self._sun >= 0:
            state["sun_directions"] = -light_xdir[..., self._sun, :]
            state["sun_irradiances"] = diffuse[..., self._sun, :] * self._sun_gain
        return state

    def _distance(self, light: int) -> float:
        """To what it is there to light."""
        stat = self._model.stat
        return max(float(np.linalg.norm(stat.center - self._data.light_xpos[light])), 0.25 * float(stat.extent))

    def _dimming(self, light: int) -> float:
        if self._model.light_type[light] == Kind.mjLIGHT_DIRECTIONAL:
            return 1.0
        return 1 / max(float(self._model.light_attenuation[light] @ self._distance(light) ** np.arange(3)), 1e-3)

    def _coverage(self, light: int) -> float:
        """A spot's mean strength around the middle of the model."""
        model, data = self._model, self._data
        points = model.stat.center + 0.25 * model.stat.extent * np.array([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)])
        cosines = _unit(points - data.light_xpos[light]) @ data.light_xdir[light]
        is_inside = cosines > np.cos(np.radians(model.light_cutoff[light]))
        return float(np.mean(is_inside * np.maximum(cosines, 0) ** max(model.light_exponent[light], 0)))

    def _choose_sun(self, lights: list[int], shadows: bool) -> tuple[int, float]:
        """The light, or -1, and how much of it."""
        model = self._model
        candidates = [(False, 0.0, -1, 0.0)]
        for light in lights:
            casts = shadows and bool(model.light_castshadow[light])
            if model.light_type[light] == Kind.mjLIGHT_DIRECTIONAL:
                share = 1.0
            elif casts and model.light_type[light] == Kind.mjLIGHT_SPOT:
                share = SPOT_SUN_SHARE * self._coverage(light)
            else:
                continue
            strength = share * self._dimming(light) * float(model.light_diffuse[light].max())
            if strength > 0.02:
                candidates.append((casts, strength, light, share))
        return max(candidates)[2:]

    def _describe(self, light: int, share: float) -> tuple[float, dict[str, Any]]:
        """What its diffuse colour is multiplied by, and its other fields."""
        model = self._model
        gain = UNIT_IRRADIANCE * share * self._dimming(light)
        fields = {"position": self._data.light_xpos[light], "direction": self._data.light_xdir[light]}
        if model.light_type[light] == Kind.mjLIGHT_DIRECTIONAL:
            return gain, {"kind": "directional", **fields}
        is_spot = model.light_type[light] == Kind.mjLIGHT_SPOT
        fields |= _cone(model.light_cutoff[light], model.light_exponent[light]) if is_spot else ALL_ROUND
        distance = self._distance(light)
        constant, _, quadratic = model.light_attenuation[light]
        falls_off = bool(quadratic * distance**2 > constant)
        fields |= {"kind": "spot", "range": RANGE_EXTENTS * model.stat.extent, "no_falloff": not falls_off}
        return gain * (distance**2 if falls_off else 1), fields

    def _surround(self, scene: tessera.Scene) -> bool:
        """Returns whether there is a sky."""
        model, headlight = self._model, self._model.vis.headlight
        active = model.light_active.astype(bool)
        ambient = model.light_ambient[active].sum(axis=0) + headlight.ambient * bool(headlight.active)
        if not active.any() and not headlight.active:
            ambient = ambient + AMBIENT_WITHOUT_LIGHTS
        skies = np.flatnonzero(model.tex_type == int(mujoco.mjtTexture.mjTEXTURE_SKYBOX))
        probe = _panorama(model, skies[0]) if len(skies) > 0 else None
        images = model.light_texid[active & (model.light_type == int(Kind.mjLIGHT_IMAGE)) & (model.light_texid >= 0)]
        above, around, below = IMAGE_LIGHT_SHARE * sum((_bands(model, image) for image in images), np.zeros((3, 3)))
        scene.set_environment(
            "studio",
            probe=probe,
            probe_is_backdrop=True,
            sun_direction=-self._data.light_xdir[self._sun] if self._sun >= 0 else (0, 0, 1),
            sun_irradiance=np.maximum(model.light_diffuse[self._sun], 0) * self._sun_gain if self._sun >= 0 else 0,
            headlight=np.maximum(headlight.diffuse, 0) * (UNIT_IRRADIANCE * bool(headlight.active)),
            ambient_above=np.maximum(ambient, 0),
            ambient_below=np.maximum(ambient, 0),
            sky_radiance=above,
            horizon_radiance=around,
            ground_radiance=below,
            softbox_radiance=0,
            metering="off",
        )
        return probe is not None
