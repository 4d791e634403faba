"""A COCO dataset with masks, of things on a table with random poses, lights and textures.

tabletop.py FOLDER [PICTURES] [MODEL ...]
"""

import json
import sys
from pathlib import Path

import numpy as np

import tessera
from tessera import Geometry

WIDTH, HEIGHT = 320, 240


def run_lengths(mask: np.ndarray) -> list[int]:
    """As COCO has them: down the columns, starting with what is outside."""
    changes = np.flatnonzero(np.diff(mask.ravel("F"), prepend=False))
    return list(map(int, np.diff(changes, prepend=0, append=mask.size)))


def main(folder: Path, count: int, models: list[str]) -> None:
    random = np.random.default_rng(1)
    scene = tessera.Scene(up="y")
    shapes = {"box": Geometry.box(0.12), "ball": Geometry.sphere(0.06), "stone": Geometry.blob(0.07, facets=9)}
    names = [*shapes, *(Path(model).stem for model in models)]
    paints = [scene.material(roughness=0.4) for _ in shapes]
    things: list[tessera.Instance | tessera.Actor] = [
        scene.add(shape, material=paint) for shape, paint in zip(shapes.values(), paints, strict=True)
    ]
    for model in models:
        things.append(actor := scene.load(model))
        actor.transform = np.diag([*[0.18 / np.ptp(actor.bounds, axis=0).max()] * 3, 1])
    heights = [thing.transform[1, 3] - thing.bounds[0, 1] for thing in things]
    for number, thing in enumerate(things, 1):
        thing.label(id=number)
    cloth = scene.material(roughness=0.8)
    scene.add(Geometry.height_field(width=3, depth=3), material=cloth, id=len(things) + 1)
    threads = [random.uniform(0.6, 1, (stripes, 3)).repeat(512 // stripes, axis=0) for stripes in (8, 16, 32, 64)]
    weaves = [scene.texture(thread * thread[:, None]) for thread in threads]

    worlds = tessera.Worlds(scene, count, things, materials=[*paints, cloth], textures=weaves)
    # Each has its own place on a ring, so that none lies in another.
    angles = (random.random((count, len(things))).argsort() + random.random((count, 1))) * 2 * np.pi / len(things)
    radii = random.uniform(0.04, 0.06, angles.shape) * len(things)
    turns = random.uniform(0, np.pi, angles.shape)
    worlds.set(
        positions=np.stack(
            [radii * np.cos(angles), np.broadcast_to(heights, angles.shape), radii * np.sin(angles)], -1
        ),
        quaternions=np.stack([np.cos(turns), 0 * turns, np.sin(turns), 0 * turns], -1),
        colours=random.uniform(0.05, 0.9, (count, len(paints) + 1, 3)),
        textures=random.integers(-1, len(weaves), (count, len(paints) + 1)),
        sun_directions=random.uniform((-1, 0.5, -1), 1, (count, 3)),
        sun_irradiances=random.uniform(1.5, 3, (count, 3)),
    )
    out = tessera.Batch(worlds, tessera.Camera(np.array([0, 0.13, 0.17]) * len(things)), (WIDTH, HEIGHT)).render()

    images, annotations = [], list[dict[str, object]]()
    for world, (picture, ids) in enumerate(zip(out.rgb, out.ids, strict=True)):
        picture.save(folder / f"{world:06}.png")
        images.append({"id": world, "file_name": f"{world:06}.png", "width": WIDTH, "height": HEIGHT})
        for seen in worlds.objects(ids, world):
            if seen.id <= len(things):
                mask = {"size": [HEIGHT, WIDTH], "counts": run_lengths(ids == seen.id)}
                where = {"image_id": world, "bbox": seen.box, "area": seen.pixels, "segmentation": mask}
                annotations.append({"id": len(annotations) + 1, "category_id": seen.id, "iscrowd": 0, **where})
    categories = [{"id": number, "name": name} for number, name in enumerate(names, 1)]
    dataset = {"info": {}, "images": images, "annotations": annotations, "categories": categories}
    (folder / "annotations.json").write_text(json.dumps(dataset), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 64, sys.argv[3:])
