"""What there is to draw."""

from __future__ import annotations

import os
import warnings
import weakref
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from tessera._arrays import Array, Path, column_major, encoded, from_box, packed, pointer
from tessera._device import Owner, Resource, open_device
from tessera._loading import load_actor, note_files
from tessera._native import ffi, lib
from tessera._structs import as_dict, choice, enumerators, fill, filled, frame_options, width_and_height
from tessera.actor import Actor
from tessera.camera import Camera
from tessera.errors import ModelWarning, call, make
from tessera.geometry import Geometry
from tessera.objects import Object, list_objects
from tessera.picture import Picture
from tessera.things import (
    Instance,
    Light,
    Material,
    Mesh,
    Texture,
    describe_material,
    describe_texture,
    handle_of,
    label_of,
)

if TYPE_CHECKING:
    from tessera.batch import Batch

UpAxis = Literal["x", "y", "z"]
DEFAULT_SIZE = (1280, 720)


class Scene(Resource):
    """Without `up`, it takes the axis of the first file that is loaded, or Y.

    `adapter` is a part of a GPU's name, or an index into tessera.adapters().
    """

    def __init__(self, *, up: UpAxis | None = None, adapter: int | str | None = None) -> None:
        device = open_device(adapter)
        with device:
            scene = make("tess_scene *", lib.tess_scene_create, device.renderer, ffi.NULL)
            super().__init__(device, Owner(device, scene, lib.tess_scene_destroy))
        self._batches: weakref.WeakSet[Batch] = weakref.WeakSet()
        self._environment = ffi.new("tess_environment *", lib.tess_environment_preset(lib.TESS_ENVIRONMENT_STUDIO))
        if up is not None:
            self._edit(lib.tess_scene_set_up_axis, choice("up", up, "tess_up_axis"))

    def _settled(self) -> Any:
        """The C scene, once it may be edited: a step under way might have to be drawn again."""
        for batch in list(self._batches):
            batch._collect_all()
        return self._pointer

    def _edit(self, function: Any, *arguments: object) -> None:
        with self._device:
            call(function, self._settled(), *arguments)

    def _add(self, kind: str, desc: Any) -> Any:
        with self._device:
            return make(f"tess_{kind}", getattr(lib, f"tess_scene_add_{kind}"), self._settled(), desc)

    def _read(self, kind: str, function: Any, *arguments: object) -> Any:
        with self._device:
            return make(kind, function, self._pointer, *arguments)

    def _ask(self, function: Any, *arguments: object) -> Any:
        with self._device:
            return function(self._pointer, *arguments)

    def load(
        self,
        path: Path,
        transform: ArrayLike | None = None,
        *,
        copies: ArrayLike | None = None,
        clip: str | int | bool | None = None,
        variant: str | None = None,
        up: UpAxis | None = None,
        two_sided: bool = False,
        seed: int = 0,
        confine_to: Path | None = None,
    ) -> Actor:
        """Adds a model, a .tess file or a creature's spec, whose variant `seed` picks.

        `copies` has a transform for each. `up` says how the file's coordinates are meant, against its format. The
        files that a model names must lie in or beside its folder, or within `confine_to`.
        """
        options = filled("tess_load_options", seed=seed, two_sided=two_sided)
        importing, actor = getattr(options, "import"), options.actor
        if up is not None:
            fill(importing, {"has_up": True, "up": up})
        if transform is not None:
            fill(actor, {"transform": transform})
        if copies is not None:
            placements = column_major("copies", copies, (None,))
            actor.copies, actor.copy_count = pointer("tess_mat4", placements), len(placements)
        texts = [ffi.NULL if text is None else ffi.new("char[]", encoded(text)) for text in (variant, confine_to)]
        actor.variant, importing.confine_to = texts
        with self._device:
            handle, messages = load_actor(self._settled(), encoded(path), options)
            loaded = Actor(self, handle)
            note_files(loaded._describe().model)
            try:
                if clip is not None:
                    loaded.play(clip)
            except Exception:
                loaded.remove()
                raise
        for message in messages:
            warnings.warn(f"{os.fspath(path)}: {message}", ModelWarning, stacklevel=2)
        return loaded

    def texture(self, pixels: ArrayLike, *, linear: bool = False, alpha_cutoff: float = 0.0) -> Texture:
        """From an image as PIL has it: top row first, and sRGB unless it holds `linear` data, such as normals."""
        desc, _texels = describe_texture(pixels, linear, alpha_cutoff)
        return Texture(self, self._add("texture", desc))

    def material(self, base_colour: ArrayLike = 1.0, **fields: Any) -> Material:
        """With any field of tess_material_desc, such as `roughness`, `metalness` or `opacity`. Colours are linear.

        `texture` multiplies the base colour. `maps` has any of tess_map's, each a texture or fields of tess_map_desc:
        `maps={"normal": bumps, "base_colour": {"texture": wood, "scale": (4, 4)}}`.
        """
        desc = describe_material(self, lib.tess_material_defaults(), {"base_colour": base_colour, **fields})
        return Material(self, self._add("material", desc))

    def mesh(
        self,
        positions: ArrayLike | Geometry,
        faces: ArrayLike | None = None,
        *,
        materials: Sequence[Material] = (),
        **arrays: Any,
    ) -> Mesh:
        """From a Geometry, or from what one takes. `materials` has one for each of its slots."""
        if not isinstance(positions, Geometry):
            positions = Geometry(positions, faces, **arrays)
        elif faces is not None or arrays:
            raise TypeError("a Geometry brings its own arrays")
        return self.meshes([positions], [materials])[0]

    def meshes(self, geometries: Sequence[Geometry], materials: Sequence[Sequence[Material]] = ()) -> list[Mesh]:
        """The same for many, whose levels of detail are built together on all cores."""
        geometries = list(geometries)
        slots = [[handle_of("a material", each, Material, self) for each in listed] for listed in materials]
        if slots and len(slots) != len(geometries):
            raise ValueError(f"there are {len(geometries)} geometries, but materials for {len(slots)}")
        described = ffi.new("tess_geometry[]", len(geometries))
        for geometry, struct in zip(geometries, described, strict=True):
            if not isinstance(geometry, Geometry):
                raise TypeError(f"a mesh is made from a tessera.Geometry, not from {type(geometry).__name__}")
            geometry._describe(struct)
        hierarchies = ffi.new("tess_hierarchy *[]", len(geometries))
        meshes = []
        call(lib.tess_hierarchy_build, described, len(described), ffi.NULL, hierarchies)
        try:
            for index, hierarchy in enumerate(hierarchies):
                handles = ffi.new("tess_material[]", slots[index] if slots else [])
                desc = ffi.new("tess_mesh_desc *", (hierarchy, handles if len(handles) else ffi.NULL, len(handles)))
                meshes.append(Mesh(self, self._add("mesh", desc)))
        finally:
            for hierarchy in hierarchies:
                lib.tess_hierarchy_destroy(hierarchy)
        return meshes

    def add(
        self,
        mesh: Mesh | Geometry,
        transform: ArrayLike | None = None,
        *,
        material: Material | None = None,
        hidden: bool = False,
        id: int = 0,
        class_id: int = 0,
    ) -> Instance:
        """Places a mesh. `material` replaces all of its own. By default, ids count from 1."""
        label = label_of(id, class_id)
        desc = filled("tess_instance_desc", hidden=hidden, material=handle_of("material", material, Material, self))
        if transform is not None:
            fill(desc, {"transform": transform})
        desc.mesh = handle_of("mesh", self.mesh(mesh) if isinstance(mesh, Geometry) else mesh, Mesh, self)
        instance = Instance(self, self._add("instance", desc))
        if any(label):
            instance.label(*label)
        return instance

    def light(self, kind: Literal["point", "spot", "directional"] = "point", **fields: Any) -> Light:
        """With any field of tess_light_desc, such as `position`, `direction` and `intensity`."""
        return Light(self, self._add("light", filled("tess_light_desc", kind=kind, **{"intensity": 1.0, **fields})))

    def set_environment(
        self, preset: str | None = None, *, probe: ArrayLike | Path | None = None, **fields: Any
    ) -> None:
        """Changes the fields of tess_environment that are named, after starting afresh from a preset if there is one.

        The presets are "studio", "noon", "dusk", "night" and "overcast". `sun_direction` points at the sun, in the
        scene's axes. `probe` is a panorama of linear floats, or an .hdr or .exr file. It takes the place of the sky,
        and of the sun and the ambient unless those are named.
        """
        start = self._environment[0]
        if preset is not None:
            start = lib.tess_environment_preset(choice("preset", preset, "tess_environment_kind"))
        if probe is not None:
            others = ("ambient_above", "ambient_below") + (() if "sun_direction" in fields else ("sun_irradiance",))
            fields = dict.fromkeys(others, 0.0) | fields
        environment = filled("tess_environment", start, **fields)
        with self._device:
            if "sun_direction" in fields:
                space = filled("tess_space", up=self.up)
                environment.sun_direction = lib.tess_direction_to_scene(space, environment.sun_direction)
                environment.aims_sun = bool(fields.get("aims_sun", True))
            self._edit(lib.tess_scene_set_environment, environment)
            self._environment = environment
            if probe is not None or preset is not None:
                self._set_probe(probe)

    def _set_probe(self, probe: ArrayLike | Path | None) -> None:
        image = ffi.NULL
        if isinstance(probe, str | os.PathLike):
            image = make("tess_hdr_image *", lib.tess_import_hdr, encoded(probe), ffi.NULL)
            image = ffi.gc(image, lib.tess_import_release_hdr)
        elif probe is not None:
            if np.asarray(probe).dtype.kind != "f":
                raise TypeError(f"probe must hold linear floats, not {np.asarray(probe).dtype}")
            texels = packed("probe", probe, np.float32, (None, None, 3))
            image = ffi.new("tess_hdr_image *", (texels.shape[1], texels.shape[0], pointer("float", texels)))
        self._edit(lib.tess_scene_set_probe, image)

    @property
    def up(self) -> str:
        return list(enumerators("tess_up_axis"))[int(self._ask(lib.tess_scene_up_axis))]

    @property
    def time(self) -> float:
        """The moment of every actor's clip, in seconds. Clips loop."""
        return float(self._ask(lib.tess_scene_time))

    @time.setter
    def time(self, seconds: float) -> None:
        self._edit(lib.tess_scene_set_time, seconds)

    @property
    def bounds(self) -> Array:
        """The least and the greatest corner of a box around all that shows."""
        info = self._ask(lib.tess_scene_describe)
        return from_box(info.bounds)

    def describe(self) -> dict[str, Any]:
        """How much it holds, and the adapter that it is on."""
        with self._device:
            adapter = lib.tess_renderer_describe_adapter(self._device.renderer)
            return {**as_dict(self._ask(lib.tess_scene_describe)), "adapter": as_dict(adapter)}

    def objects(self, ids: ArrayLike) -> list[Object]:
        """What an image of ids shows, from the lowest id up. Call it before the scene is edited again."""
        return list_objects(self, ids)

    def frame(self, camera: Camera | None = None, size: tuple[int, int] = DEFAULT_SIZE) -> Camera:
        """The camera, moved along its line of sight until the scene fills the picture."""
        width, height = width_and_height(size)
        return Camera._of(self._ask(lib.tess_scene_frame, camera_of(camera)._for_size(width, height), width / height))

    def render(self, camera: Camera | None = None, size: tuple[int, int] = DEFAULT_SIZE, **options: Any) -> Picture:
        """A finished picture, as the tool draws it: RGB, or RGBA with `background="transparent"`.

        The options are the fields of tess_frame_desc, such as `shadows`, `tonemap` and `show`. For depth, ids and other
        outputs, or for many pictures, use a Batch.
        """
        width, height = width_and_height(size)
        camera = camera_of(camera)
        if camera._mount is not None:
            raise ValueError("a camera that has a mount needs a Batch")
        frame = frame_options(lib.tess_frame_defaults(), {"time": self.time, **options})
        frame.camera = camera._for_size(width, height)
        output = lib.TESS_OUTPUT_COLOUR if frame.background == lib.TESS_BACKGROUND_TRANSPARENT else lib.TESS_OUTPUT_RGB
        device = self._device
        with device:
            if not device.still_view:
                desc = filled("tess_view_desc", width=width, height=height)
                device.still_view = make("tess_view *", lib.tess_view_create, device.renderer, desc)
            call(lib.tess_view_resize, device.still_view, width, height)
            call(lib.tess_view_render_still, device.still_view, self._settled(), frame)
            pixels = np.empty((height, width, lib.tess_output_pixel_bytes(output)), np.uint8)
            call(lib.tess_view_read_output, device.still_view, output, pointer("uint8_t", pixels))
            lib.tess_view_reset(device.still_view)
        return pixels.view(Picture)


def camera_of(camera: object) -> Camera:
    if camera is not None and not isinstance(camera, Camera):
        raise TypeError(f"a camera must be a tessera.Camera, not {type(camera).__name__}")
    return camera or Camera()


def render(
    path: Path,
    size: tuple[int, int] = DEFAULT_SIZE,
    *,
    camera: Camera | None = None,
    environment: str | None = None,
    time: float | None = None,
    clip: str | int | None = None,
    up: UpAxis | None = None,
    confine_to: Path | None = None,
    adapter: int | str | None = None,
    **options: Any,
) -> Picture:
    """A picture of any model, height x width x channels. The rest is as in Scene.load and Scene.render.

    `environment` is a preset's name, or the file of a panorama.
    """
    with Scene(adapter=adapter) as scene:
        scene.load(path, clip=True if clip is None and time is not None else clip, up=up, confine_to=confine_to)
        scene.time = time or 0.0
        if environment in enumerators("tess_environment_kind"):
            scene.set_environment(environment)
        elif environment is not None:
            scene.set_environment(probe=environment)
        return scene.render(camera, size, **options)
