"""What MuJoCo itself says that a camera sees."""

from pathlib import Path

import mujoco
import numpy as np

ZOO = Path(__file__).with_name("zoo.xml")
SHOWN_GROUPS = np.array([1, 1, 1, 0, 0, 0], np.uint8)


def posed(model):
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    return model, data


def load(path):
    return posed(mujoco.MjModel.from_xml_path(str(path)))


def parse(text):
    return posed(mujoco.MjModel.from_xml_string(text))


def frustum(model, data, name):
    camera = mujoco.MjvCamera()
    mujoco.mjv_defaultFreeCamera(model, camera)
    if name is not None:
        camera.type, camera.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, model.camera(name).id
    scene = mujoco.MjvScene(model, 0)
    mujoco.mjv_updateCamera(model, data, camera, scene)
    return mujoco.mjv_averageCamera(*scene.camera)


def cast(model, data, name, size=(80, 60)):
    """Ids and depth, from mj_ray through the middle of each pixel."""
    width, height = size
    view = frustum(model, data, name)
    eye, forward, up = (np.array(vector, float) for vector in (view.pos, view.forward, view.up))
    tall = view.frustum_top - view.frustum_bottom
    wide = 2 * view.frustum_width or tall * width / height
    ids, depth, geom = np.zeros((height, width), int), np.zeros((height, width)), np.zeros(1, np.int32)
    across = (view.frustum_center + ((np.arange(width) + 0.5) / width - 0.5) * wide)[:, None] * np.cross(forward, up)
    upward = (view.frustum_top - (np.arange(height) + 0.5) / height * tall)[:, None] * up
    for row, column in np.ndindex(height, width):
        aside = across[column] + upward[row]
        start, ray = (eye + aside, forward) if view.orthographic else (eye, forward + aside / view.frustum_near)
        length = np.linalg.norm(ray)
        distance = mujoco.mj_ray(model, data, start, ray / length, SHOWN_GROUPS, True, -1, geom)
        ids[row, column], depth[row, column] = geom[0] + 1, max(distance, 0) / length
    return ids, depth
