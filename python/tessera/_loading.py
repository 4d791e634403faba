"""Loads files so that no damaged one can end the interpreter."""

import os
import subprocess
import sys
import threading
from typing import Any

from tessera import _native
from tessera._arrays import Path, decoded
from tessera._native import ffi, lib
from tessera.errors import InvalidError, UnsupportedError, make

_assimp = threading.Lock()  # It keeps its last error in a global.
_model_files: set[str] = set()  # A picture outlives its scene, which is all that the library knows.

# It loads the extension alone, which is far quicker than the package and numpy.
_TRIAL = """
import importlib.util, os, resource, sys
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
extension, path, folder, *sys.path = sys.argv[1:]
spec = importlib.util.spec_from_file_location("tessera._native", extension)
native = importlib.util.module_from_spec(spec)
ffi, lib = native.ffi, native.lib
confine_to = ffi.new("char[]", os.fsencode(folder)) if folder else ffi.NULL
options = ffi.new("tess_import_options *", {"confine_to": confine_to})
lib.tess_import_model(os.fsencode(path), options, ffi.new("tess_model **"), ffi.NULL)
os._exit(0)
"""


def _try_apart(path: bytes, confine_to: Any) -> None:
    folder = ffi.string(confine_to) if confine_to else b""
    command: list[str | bytes] = [sys.executable, "-IS", "-c", _TRIAL, _native.__file__, path, folder, *sys.path]
    trial = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if trial.returncode != 0:
        cause = trial.stderr.decode(errors="replace").strip() or f"signal {-trial.returncode}"
        raise InvalidError(
            f"{path.decode(errors='replace')}: the importer crashed ({cause}), so the file is probably damaged; "
            "export it again, as glTF without Draco if you can"
        )


def note_files(model: Any) -> None:
    _model_files.update(os.path.realpath(decoded(model.files[index].path)) for index in range(model.file_count))


def check_output(path: Path) -> None:
    if os.path.realpath(path) in _model_files and os.path.exists(path):
        raise InvalidError(f"{os.fspath(path)} belongs to a model that has been loaded; save to another name")


def load_actor(scene: Any, path: bytes, options: Any) -> tuple[Any, list[str]]:
    """The actor, and the warnings. A file that needs assimp or Draco is tried in another process first."""
    messages: dict[str, None] = {}

    def warn(_user: Any, message: Any) -> None:
        messages[ffi.string(message).decode(errors="replace")] = None

    importing = getattr(options, "import")
    importing.warn = _callback = ffi.callback("void(void *, const char *)", warn)
    importing.own_readers_only = True
    try:
        return make("tess_actor", lib.tess_scene_load_actor, scene, path, options), list(messages)
    except UnsupportedError:
        importing.own_readers_only = False
    _try_apart(path, importing.confine_to)
    with _assimp:
        return make("tess_actor", lib.tess_scene_load_actor, scene, path, options), list(messages)
