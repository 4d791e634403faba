"""A sheet of thumbnails for a folder of models, in one process.

thumbnails.py FOLDER SHEET.png [SIDE]
"""

import sys
from pathlib import Path

import numpy as np

import tessera

SUFFIXES = {".glb", ".gltf", ".obj", ".ply", ".stl", ".off", ".3mf", ".fbx", ".dae", ".tess"}


def main(folder: Path, sheet: Path, side: int) -> None:
    thumbnails = []
    for path in sorted(path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES):
        try:
            thumbnails.append(tessera.render(path, size=(side, side)))
            print(path)
        except tessera.Error as error:
            print(f"left out: {error}", file=sys.stderr)
    if not thumbnails:
        sys.exit(f"{folder} has no models")
    np.stack(thumbnails).view(tessera.Picture).save(sheet)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]) if len(sys.argv) > 3 else 192)
