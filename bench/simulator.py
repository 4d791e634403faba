"""Times a MuJoCo model through the Python package, from new poses to images, and then through MuJoCo's own renderer."""

import argparse
import importlib.util
import json
import os
import time
from collections.abc import Callable

os.environ.setdefault("MUJOCO_GL", "egl")  # MuJoCo reads it as it is imported.

import mujoco
import numpy as np

import tessera
from tessera.mujoco import Renderer

PLAIN = {"outputs": "rgb", "samples": 1, "shadows": False}
POSES = ("geom_xpos", "geom_xmat", "cam_xpos", "cam_xmat")
WARM_UP_STEPS = 3
MOST_PEER_VIEWS = 128


def bend(model: mujoco.MjModel, data: mujoco.MjData, random: np.random.Generator) -> None:
    hinges = model.jnt_qposadr[model.jnt_type == int(mujoco.mjtJoint.mjJNT_HINGE)]
    data.qpos[hinges] = random.uniform(-1.2, 1.2, len(hinges))
    for stage in mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_camlight:
        stage(model, data)


def random_poses(model: mujoco.MjModel, worlds: int, seed: int) -> list[np.ndarray]:
    data, random = mujoco.MjData(model), np.random.default_rng(seed)
    arrays = [np.empty((worlds, *getattr(data, name).shape)) for name in POSES]
    for world in range(worlds):
        bend(model, data, random)
        for name, array in zip(POSES, arrays, strict=True):
            array[world] = getattr(data, name)
    return arrays


def median_seconds(work: Callable[[int], object], steps: int) -> float:
    seconds = []
    for step in range(WARM_UP_STEPS + steps):
        start = time.perf_counter()
        work(step)
        seconds.append(time.perf_counter() - start)
    return float(np.median(seconds[WARM_UP_STEPS:]))


def our_rate(model: mujoco.MjModel, poses: list[list[np.ndarray]], side: int, steps: int, **options: object) -> float:
    worlds = len(poses[0][0])
    with Renderer(model, worlds, [0], (side, side), **options) as renderer:
        return worlds / median_seconds(lambda step: renderer.render(*poses[step % len(poses)]), steps)


def rate_in_turn(
    model: mujoco.MjModel, poses: list[list[np.ndarray]], side: int, steps: int, **options: object
) -> float:
    """Of two renderers with half of the worlds each, so that the GPU draws for one while the host serves the other."""
    worlds = len(poses[0][0]) // 2
    halves = [(Renderer(model, worlds, [0], (side, side), **options), [a[:worlds] for a in each]) for each in poses]
    pending = [renderer.start(*arrays) for renderer, arrays in halves]

    def step(_: int) -> None:
        for renderer, arrays in halves:
            pending.pop(0).result()
            pending.append(renderer.start(*arrays))

    seconds = median_seconds(step, steps)
    for renderer, _ in halves:
        renderer.close()
    return len(halves) * worlds / seconds


def peer_rate(model: mujoco.MjModel, side: int, views: int, is_plain: bool) -> float:
    """Only of colour, and without reflections, which Tessera does not draw."""
    if is_plain:
        model.vis.quality.offsamples = 0
    model.vis.global_.offwidth = model.vis.global_.offheight = side
    data = mujoco.MjData(model)
    bend(model, data, np.random.default_rng(0))
    with mujoco.Renderer(model, side, side) as renderer:
        renderer.scene.flags[mujoco.mjtRndFlag.mjRND_SHADOW] = not is_plain
        renderer.scene.flags[mujoco.mjtRndFlag.mjRND_REFLECTION] = False
        return 1 / median_seconds(lambda _: (renderer.update_scene(data, 0), renderer.render()), views)


def has_cuda() -> bool:
    return importlib.util.find_spec("torch") is not None and importlib.import_module("torch").cuda.is_available()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="with a camera")
    for name in "worlds", "side", "steps":
        parser.add_argument(name, type=int)
    parser.add_argument("--plain", action="store_true", help="only colour, with one sample and no shadows")
    given = parser.parse_args()
    model = mujoco.MjModel.from_xml_path(given.model)
    timed = model, [random_poses(model, given.worlds, seed) for seed in range(2)], given.side, given.steps
    options = PLAIN if given.plain else {}
    adapter = tessera.adapters()[0]
    result = {
        "adapter": {"name": adapter["name"], "software": adapter["software"]},
        "timings_void": adapter["software"],
        "views_per_second": our_rate(*timed, **options),
        "cuda_views_per_second": our_rate(*timed, **options, device="cuda") if has_cuda() else None,
        "cuda_in_turn_views_per_second": rate_in_turn(*timed, **options, device="cuda") if has_cuda() else None,
        "mujoco_views_per_second": peer_rate(model, given.side, min(given.worlds, MOST_PEER_VIEWS), given.plain),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
