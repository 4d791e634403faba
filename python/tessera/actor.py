"""Files in a scene, and their named nodes."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike

from tessera._arrays import Array, column_major, decoded, encoded, from_box, from_matrix, pointer
from tessera._native import ffi, lib
from tessera.camera import Camera
from tessera.errors import make
from tessera.things import Instance, Kind, Light, Material, Removable, Thing


class Group(Thing):
    """Instances that are handled as one."""

    @property
    def instances(self) -> list[Instance]:
        raise NotImplementedError

    def label(self, id: int | None = None, class_id: int | None = None) -> None:
        """Gives all of its instances one id or one class."""
        for instance in self.instances:
            instance.label(id, class_id)

    def hide(self, hidden: bool = True) -> None:
        self.scene._edit(getattr(lib, f"tess_scene_set_{self._KIND}_hidden"), self._handle, bool(hidden))

    def _move(self, transform: ArrayLike) -> None:
        matrix = pointer("tess_mat4", column_major("transform", transform))
        self.scene._edit(getattr(lib, f"tess_scene_move_{self._KIND}"), self._handle, matrix[0])


class Actor(Group, Removable):
    """A model that has been loaded. `actor["hand"]` is the node of that name."""

    _KIND = "actor"

    def _describe(self) -> Any:
        """What it points to is good while the thread has the device."""
        return self.scene._read("tess_actor_info", lib.tess_scene_describe_actor, self._handle)

    def _parts(self, kind: type[Kind], *, by_copy: bool) -> list[Kind]:
        with self.scene._device:
            info = self._describe()
            count = getattr(info.model, f"{kind._KIND}_count") * (info.copy_count if by_copy else 1)
            handles = getattr(info.handles, f"{kind._KIND}s")
            return [kind(self.scene, handles[index]) for index in range(count) if handles[index].generation]

    @property
    def instances(self) -> list[Instance]:
        return self._parts(Instance, by_copy=True)

    @property
    def materials(self) -> list[Material]:
        return self._parts(Material, by_copy=False)

    @property
    def lights(self) -> list[Light]:
        return self._parts(Light, by_copy=True)

    @property
    def cameras(self) -> list[Camera]:
        """Its file's, where they are now."""
        with self.scene._device:
            return [
                Camera._of(self.scene._read("tess_camera", lib.tess_scene_actor_camera, self._handle, index))
                for index in range(self._describe().model.camera_count)
            ]

    @property
    def nodes(self) -> list[Node]:
        """Each comes after its parent."""
        with self.scene._device:
            return [Node(self.scene, (self._handle, index)) for index in range(self._describe().model.node_count)]

    def __getitem__(self, name: str) -> Node:
        """Where several share a name, put ancestors' before it, as in "left arm/hand"."""
        return Node(self.scene, self.scene._read("tess_node", lib.tess_scene_find_node, self._handle, encoded(name)))

    @property
    def transform(self) -> Array:
        info = self._describe()
        return from_matrix(info.transform)

    @transform.setter
    def transform(self, transform: ArrayLike) -> None:
        self._move(transform)

    @property
    def bounds(self) -> Array:
        """The least and the greatest corner of a box around its model at rest, where its transform puts that."""
        with self.scene._device:
            return from_box(lib.tess_model_bounds(self._describe().model), self.transform)

    @property
    def clips(self) -> list[tuple[str, float]]:
        """The name of each, and its length in seconds."""
        with self.scene._device:
            model = self._describe().model
            return [(decoded(model.clips[at].name), model.clips[at].duration) for at in range(model.clip_count)]

    def play(self, clip: str | int | bool | None = True) -> None:
        """A clip by its name or index, True for those that go together, or None to rest. See Scene.time."""
        with self.scene._device:
            if clip is None or isinstance(clip, bool):
                index = lib.TESS_ALL_CLIPS if clip else lib.TESS_NO_INDEX
            else:
                index = make("uint32_t", lib.tess_model_find_clip, self._describe().model, encoded(str(clip)))
            self.scene._edit(lib.tess_scene_play_clip, self._handle, index)


class Node(Group):
    """A place in an actor's tree. Its instances are those that it and the nodes below it show."""

    _KIND = "node"

    def _describe(self) -> Any:
        return self.scene._read("tess_node_info", lib.tess_scene_describe_node, self._handle)

    def __repr__(self) -> str:
        return f"<tessera.Node {self.name!r}>"

    @property
    def name(self) -> str:
        with self.scene._device:
            return decoded(self._describe().name)

    @property
    def parent(self) -> Node | None:
        info = self._describe()
        parent = info.parent
        return Node(self.scene, parent) if parent.actor.generation else None

    @property
    def instances(self) -> list[Instance]:
        with self.scene._device:
            self._describe()
            scene = self.scene._pointer
            handles = ffi.new("tess_instance[]", lib.tess_scene_node_instances(scene, self._handle, ffi.NULL, 0))
            lib.tess_scene_node_instances(scene, self._handle, handles, len(handles))
        return [Instance(self.scene, handle) for handle in handles]

    @property
    def transform(self) -> Array:
        """From its space to the scene's."""
        info = self._describe()
        return from_matrix(info.in_scene)

    @property
    def local(self) -> Array:
        """From its space to its parent's. Once it has been set, clips leave it alone."""
        info = self._describe()
        return from_matrix(info.local)

    @local.setter
    def local(self, transform: ArrayLike) -> None:
        self._move(transform)
