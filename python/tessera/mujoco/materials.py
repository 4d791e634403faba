"""MuJoCo's materials and textures as the library's.

MuJoCo lights and blends the very values that it stores. So do these materials, under the raw tone curve.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import mujoco
import numpy as np

import tessera
from tessera.mujoco import cube_maps
from tessera.mujoco.shapes import Array

Role = mujoco.mjtTextureRole

DEFAULT_RGBA = (0.5, 0.5, 0.5, 1.0)
DEFAULT_GLOSS = 0.5  # Both the specular and the shininess of a geom without a material.
LEAST_OPAQUE = 0.995
HIGHLIGHT_SHARE = 0.6  # A typical light's specular colour over its diffuse one.
PLASTIC_REFLECTANCE = 0.04
MOST_REFLECTANCE = 0.08  # More would dim the diffuse colour, which MuJoCo's highlights never do.
MOST_METALNESS = 0.4  # With so little to mirror, full metal would be black.


class Placing(NamedTuple):
    """Of a material's textures, on a mesh's UVs."""

    scale: tuple[float, ...] = (1, 1)
    offset: tuple[float, ...] = (0, 0)


def colours(model: mujoco.MjModel, geom_rgba: Array, mat_rgba: Array) -> Array:
    """The colour and opacity that each geom shows. Either array may have worlds as a first axis."""
    rgba = geom_rgba
    if model.nmat > 0:
        follows_material = (model.geom_matid >= 0) & (geom_rgba == DEFAULT_RGBA).all(axis=-1)
        rgba = np.where(follows_material[..., None], mat_rgba[..., model.geom_matid, :], geom_rgba)
    shown: Array = np.clip(rgba, 0, 1).astype(np.float32)
    # MuJoCo draws what is transparent twice.
    alpha = shown[..., 3]
    shown[..., 3] = np.where(alpha < LEAST_OPAQUE, alpha * (2 - alpha), 1)
    return shown


def texture_pixels(model: mujoco.MjModel, texture: int) -> Array:
    """With three or four channels."""
    shape = int(model.tex_height[texture]), int(model.tex_width[texture]), int(model.tex_nchannel[texture])
    pixels: Array = model.tex_data[model.tex_adr[texture] :][: np.prod(shape)].reshape(shape)
    return pixels if shape[2] >= 3 else pixels[..., [0, 0, 0, 1][: shape[2] + 2]]


def is_cube(model: mujoco.MjModel, texture: int) -> bool:
    return bool(model.tex_type[texture] != mujoco.mjtTexture.mjTEXTURE_2D)


def leading_texture(model: mujoco.MjModel, material: int) -> int:
    """The one whose type decides how a material's textures lie, or -1."""
    roles = model.mat_texid[material, int(Role.mjTEXROLE_RGB) :] if material >= 0 else ()
    return next((int(texture) for texture in roles if texture >= 0), -1)


def _stretched(pixels: Array, height: int, width: int) -> Array:
    if pixels.shape == (height, width):
        return pixels
    rows, columns = np.arange(height) * pixels.shape[0] // height, np.arange(width) * pixels.shape[1] // width
    stretched: Array = pixels[rows[:, None], columns]
    return stretched


def _finish(model: mujoco.MjModel, material: int) -> dict[str, float]:
    """The GGX lobe that is as wide and as high as the material's Blinn-Phong highlight (Walter et al. 2007)."""
    specular, shininess = DEFAULT_GLOSS, DEFAULT_GLOSS
    if material >= 0:
        specular, shininess = float(model.mat_specular[material]), float(model.mat_shininess[material])
    alpha_squared = 2 / (128 * max(shininess, 0) + 2)
    reflectance = min(max(4 * alpha_squared * specular * HIGHLIGHT_SHARE, 0), MOST_REFLECTANCE)
    root = max(reflectance, PLASTIC_REFLECTANCE) ** 0.5
    return {
        "roughness": alpha_squared**0.25,
        "specular": min(reflectance / PLASTIC_REFLECTANCE, 1),
        "ior": (1 + root) / (1 - root),
    }


class Materials:
    """Makes a model's materials in a scene, and each of their textures once."""

    def __init__(self, scene: tessera.Scene, model: mujoco.MjModel) -> None:
        self._scene = scene
        self._model = model
        self._textures: dict[tuple[tuple[int, int], ...], tessera.Texture] = {}

    def make(self, material: int, rgba: Array, placing: Placing, blends: bool, two_sided: bool) -> tessera.Material:
        fields: dict[str, Any] = _finish(self._model, material)
        if material >= 0:
            roles = self._roles(material)
            maps = self._maps(roles)
            fields.update(self._factors(material, rgba, roles))
            fields["maps"] = {name: {"texture": texture, **placing._asdict()} for name, texture in maps.items()}
            blends = blends or Role.mjTEXROLE_RGBA in roles or Role.mjTEXROLE_OPACITY in roles
            if "emission" not in maps and "base_colour" in maps and self._model.mat_emission[material] > 0:
                fields["maps"]["emission"] = fields["maps"]["base_colour"]
        return self._scene.material(
            base_colour=rgba[:3],
            opacity=float(rgba[3]),
            alpha_mode="blend" if blends else "opaque",
            two_sided=two_sided and not blends,
            always_labelled=True,
            **fields,
        )

    def _roles(self, material: int) -> dict[Any, int]:
        model = self._model
        leader = leading_texture(model, material)
        return {
            Role(role): int(texture)
            for role, texture in enumerate(model.mat_texid[material])
            if texture >= 0 and leader >= 0 and is_cube(model, texture) == is_cube(model, leader)
        }

    def _factors(self, material: int, rgba: Array, roles: dict[Any, int]) -> dict[str, Any]:
        model = self._model
        emission = max(float(model.mat_emission[material]), 0)
        factors: dict[str, Any] = {"emission": rgba[:3] * emission}
        if Role.mjTEXROLE_RGB in roles and model.mat_roughness[material] < 0:
            # MuJoCo multiplies the highlights by the texture too.
            factors["specular_colour"] = (
                texture_pixels(model, roles[Role.mjTEXROLE_RGB])[::7, ::7, :3].mean((0, 1)) / 255
            )
        if Role.mjTEXROLE_EMISSIVE in roles:
            factors["emission"] = (emission or 1,) * 3
        for name, role, given, most in (
            ("roughness", Role.mjTEXROLE_ROUGHNESS, model.mat_roughness[material], 1.0),
            ("metalness", Role.mjTEXROLE_METALLIC, model.mat_metallic[material], MOST_METALNESS),
        ):
            # A negative factor is one that the model leaves out.
            if given >= 0 or role in roles or Role.mjTEXROLE_ORM in roles:
                factors[name] = most * (min(float(given), 1) if given >= 0 else 1)
        return factors

    def _maps(self, roles: dict[Any, int]) -> dict[str, tessera.Texture]:
        none = (-1, 0)

        def channel(role: Any, index: int, otherwise: tuple[int, int] = none) -> tuple[int, int]:
            return (roles[role], index) if role in roles else otherwise

        def rgb(role: Any) -> tuple[tuple[int, int], ...]:
            return tuple(channel(role, index) for index in range(3))

        colour = Role.mjTEXROLE_RGB if Role.mjTEXROLE_RGB in roles else Role.mjTEXROLE_RGBA
        orm = rgb(Role.mjTEXROLE_ORM)
        sources = {
            "base_colour": (*rgb(colour), channel(Role.mjTEXROLE_OPACITY, 0, channel(colour, 3))),
            "metal_roughness": (
                none,
                channel(Role.mjTEXROLE_ROUGHNESS, 0, orm[1]),
                channel(Role.mjTEXROLE_METALLIC, 0, orm[2]),
            ),
            "occlusion": (channel(Role.mjTEXROLE_OCCLUSION, 0, orm[0]),),
            "normal": rgb(Role.mjTEXROLE_NORMAL),
            "emission": rgb(Role.mjTEXROLE_EMISSIVE),
        }
        return {
            name: self._texture(channels, name in ("base_colour", "emission"))
            for name, channels in sources.items()
            if set(channels) != {none}
        }

    def _texture(self, channels: tuple[tuple[int, int], ...], is_colour: bool) -> tessera.Texture:
        """Each channel is one of a texture's, and is white where that is missing."""
        if channels not in self._textures:
            model = self._model
            images = {texture: self._flat_image(texture) for texture, _ in channels if texture >= 0}
            height, width, _ = np.max([image.shape for image in images.values()], axis=0)
            pixels = np.full((height, width, 4), 255, np.uint8)
            for place, (texture, channel) in enumerate(channels):
                if texture >= 0 and channel < images[texture].shape[2]:
                    pixels[..., place] = _stretched(images[texture][..., channel], height, width)
            first = next(iter(images))
            is_srgb = model.tex_colorspace[first] == mujoco.mjtColorSpace.mjCOLORSPACE_SRGB
            is_decoded = is_colour and is_srgb and not is_cube(model, first)
            self._textures[channels] = self._scene.texture(pixels, linear=not is_decoded)
        return self._textures[channels]

    def _flat_image(self, texture: int) -> Array:
        pixels = texture_pixels(self._model, texture)
        return cube_maps.atlas(pixels) if is_cube(self._model, texture) else pixels
