"""Adds the metadata to an installed tree, and makes a wheel of it. scripts/wheel.sh runs this.

pack.py TREE VERSION FOLDER
"""

import platform
import re
import subprocess
import sys
from pathlib import Path

from packaging.version import Version
from pyproject_metadata import StandardMetadata

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

ROOT = Path(__file__).parents[2]

# What PEP 600 lets a manylinux wheel take from the system, as far as Tessera needs it.
ON_EVERY_LINUX = re.compile(r"ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s)\.so\.\d")


def platform_tag(package: Path) -> str:
    """manylinux, with the newest glibc that any library asks for, unless one needs something else of this machine."""
    libraries = sorted(package.rglob("*.so*"))
    headers = subprocess.run(["objdump", "-p", *libraries], check=True, capture_output=True, text=True).stdout
    foreign = set(re.findall(r"NEEDED +(\S+)", headers)) - {library.name for library in libraries}
    minors = [int(minor) for minor in re.findall(r"\bGLIBC_2\.(\d+)", headers)]
    if minors and all(ON_EVERY_LINUX.fullmatch(name) for name in foreign):
        return f"manylinux_2_{max(minors)}_{platform.machine()}"
    return f"linux_{platform.machine()}"


def metadata(version: str, licences: Path) -> bytes:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    fields = StandardMetadata.from_pyproject(project, ROOT)
    fields.version = Version(version)
    fields.license_files = sorted(file.relative_to(licences) for file in licences.rglob("*") if file.is_file())
    return bytes(fields.as_rfc822())


def main(tree: Path, version: str, folder: Path) -> None:
    information = tree / f"tessera-{version}.dist-info"
    information.mkdir()
    licences = (tree / "licenses").rename(information / "licenses")
    (information / "METADATA").write_bytes(metadata(version, licences))
    (information / "WHEEL").write_text(
        f"Wheel-Version: 1.0\nGenerator: tessera {version}\nRoot-Is-Purelib: false\n"
        f"Tag: cp310-abi3-{platform_tag(tree / 'tessera')}\n"
    )
    subprocess.run([sys.executable, "-m", "wheel", "pack", "-d", folder, tree], check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
