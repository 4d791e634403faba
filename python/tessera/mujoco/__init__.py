"""Draws MuJoCo models, in any number of worlds at once. It needs the `mujoco` package."""

from tessera.mujoco.renderer import Renderer

__all__ = ["Renderer"]
