"""1,024 arms teach a small network to tell from a picture where the hand is.

arms.py [WORLDS] [STEPS]
"""

import sys

import mujoco
import numpy as np
import torch

from tessera.mujoco import Renderer

ARM = """
<mujoco>
  <default><geom type="capsule" size=".04"/><joint axis="0 1 0" damping="2"/></default>
  <worldbody>
    <light directional="true" dir="-1 1 -3"/>
    <camera name="front" pos="0 -1.6 1.1" xyaxes="1 0 0 0 1 2"/>
    <geom name="floor" type="plane" size="0 0 1"/>
    <body pos="0 0 .05"><joint axis="0 0 1"/><geom fromto="0 0 0 0 0 .2"/>
      <body pos="0 0 .2"><joint/><geom fromto="0 0 0 0 0 .3" rgba="1 .5 .1 1"/>
        <body pos="0 0 .3"><joint/><geom fromto="0 0 0 0 0 .25"/>
          <geom name="hand" type="sphere" size=".07" pos="0 0 .25" rgba="1 .1 .1 1"/>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>"""
POSES = ("geom_xpos", "geom_xmat", "cam_xpos", "cam_xmat")


def random_poses(model: mujoco.MjModel, worlds: int, random: np.random.Generator) -> list[np.ndarray]:
    """Stands for a step of any simulator that has MjData's arrays for each world."""
    data, rows = mujoco.MjData(model), []
    for _ in range(worlds):
        data.qpos = random.uniform(-1.2, 1.2, model.nq)
        mujoco.mj_forward(model, data)
        rows.append([getattr(data, name).copy() for name in POSES])
    return [np.stack(arrays) for arrays in zip(*rows, strict=True)]


def main(worlds: int = 1024, steps: int = 300) -> None:
    torch.manual_seed(0)
    model, random = mujoco.MjModel.from_xml_string(ARM), np.random.default_rng(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    renderer = Renderer(model, worlds, cameras=["front"], size=(64, 64), outputs="rgb", device=device)
    colours = np.tile(model.geom_rgba, (worlds, 1, 1))
    colours[:, model.geom("floor").id, :3] = random.uniform(0.2, 0.7, (worlds, 3))
    renderer.vary(geom_rgba=colours)

    nn = torch.nn
    network = nn.Sequential(
        nn.Conv2d(3, 16, 4, 4), nn.ReLU(), nn.Conv2d(16, 32, 4, 4), nn.ReLU(), nn.Flatten(), nn.Linear(512, 3)
    ).to(device)
    optimiser = torch.optim.Adam(network.parameters(), 2e-3)
    poses = random_poses(model, worlds, random)
    for step in range(steps):
        pending = renderer.start(*poses)
        hands = torch.tensor(poses[0][:, model.geom("hand").id], dtype=torch.float32, device=device)
        poses = random_poses(model, worlds, random)  # While the GPU draws.
        pictures = torch.as_tensor(pending.result().rgb)[:, 0].permute(0, 3, 1, 2) / 255 - 0.5
        error = (network(pictures) - hands).norm(dim=1).mean()
        optimiser.zero_grad()
        error.backward()
        optimiser.step()
        if step % 50 == 0 or step == steps - 1:
            print(f"step {step}: {100 * error.item():.1f} cm")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
