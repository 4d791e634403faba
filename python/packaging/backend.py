"""What `pip install .` calls (PEP 517). It runs `make wheel`, so both give the same wheel."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

# Apart from the checkout's own build, whose options may be any.
BUILD = Path("build/pip")

# The counterparts of what cmake/pins.txt has for building the package.
TOOLS = [
    "cffi>=1.15",
    "cmake>=3.20",
    "ninja",
    "patchelf>=0.18",
    "pyproject-metadata>=0.9",
    "tomli; python_version < '3.11'",
    "wheel",
]


class UnsupportedOperation(Exception):
    """Tells a frontend that wanted a source archive first to build the wheel directly."""


def has_conda() -> bool:
    ask = ["bash", "-c", "source scripts/dependencies.sh && conda_tool"]
    return subprocess.run(ask, stdout=subprocess.DEVNULL).returncode == 0


def get_requires_for_build_wheel(config_settings: object = None) -> list[str]:
    if sys.platform != "linux":
        sys.exit("error: Tessera's Python package can be built only on Linux")
    return [] if has_conda() else TOOLS


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    environment = dict(os.environ)
    python = sys.executable
    if has_conda():
        python = ""
        # This is how pip shuts its own Python's packages out, and it must not reach the pinned one.
        environment.pop("PYTHONPATH", None)
    options = ["-DTESSERA_BUILD_TESTS=OFF", "-DTESSERA_BUILD_VIEWER=OFF", f"-DTESSERA_PYTHON={python}"]
    # pip has removed the tools that it fetched for the last build.
    options += ["-UTESSERA_PATCHELF", "-UCMAKE_MAKE_PROGRAM"]
    flags = f"{shlex.join(options)} {environment.get('CMAKE_FLAGS', '')}"
    if subprocess.run(["make", "wheel", f"BUILD={BUILD}", f"CMAKE_FLAGS={flags}"], env=environment).returncode != 0:
        sys.exit("error: `make wheel` failed, for the reason above; docs/building.md says what it needs")
    (wheel,) = BUILD.glob("tessera-*.whl")
    shutil.copy(wheel, wheel_directory)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("Tessera has no source distribution: build the wheel from a checkout")
