"""Tessera: a GPU-driven renderer. docs/python.md is the manual.

picture = tessera.render("model.glb", size=(640, 480))
"""

from tessera import _native
from tessera._device import adapters
from tessera.actor import Actor, Node
from tessera.batch import Batch, Pending
from tessera.camera import Camera
from tessera.crowd import Crowd, creature_presets
from tessera.errors import (
    ClosedError,
    DeviceError,
    Error,
    FileError,
    InvalidError,
    ModelWarning,
    OutOfMemoryError,
    UnsupportedError,
)
from tessera.geometry import Geometry
from tessera.images import Images
from tessera.objects import Object
from tessera.picture import Picture
from tessera.scene import Scene, render
from tessera.things import Instance, Light, Material, Mesh, Texture
from tessera.worlds import Worlds

__version__: str = _native.ffi.string(_native.lib.tess_version()).decode()

__all__ = [
    "Actor",
    "Batch",
    "Camera",
    "ClosedError",
    "Crowd",
    "DeviceError",
    "Error",
    "FileError",
    "Geometry",
    "Images",
    "Instance",
    "InvalidError",
    "Light",
    "Material",
    "Mesh",
    "ModelWarning",
    "Node",
    "Object",
    "OutOfMemoryError",
    "Pending",
    "Picture",
    "Scene",
    "Texture",
    "UnsupportedError",
    "Worlds",
    "adapters",
    "creature_presets",
    "render",
]
