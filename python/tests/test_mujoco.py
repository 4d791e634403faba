"""tessera.mujoco's geometry and its rules, against what MuJoCo's rays hit."""

import copy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, data

mujoco = pytest.importorskip("mujoco")

from mujoco_truth import ZOO, cast, load, parse, posed  # noqa: E402

import tessera  # noqa: E402
from tessera.mujoco import Renderer  # noqa: E402

SIZE = (80, 60)
SMALL = (32, 24)
POSES = ("geom_xpos", "geom_xmat", "cam_xpos", "cam_xmat")
URDF = """
<robot name="leg">
  <link name="hip"><collision><geometry><box size=".4 .3 .1"/></geometry></collision></link>
  <link name="shin">
    <collision><origin xyz="0 0 .2" rpy=".3 0 0"/><geometry><cylinder radius=".05" length=".4"/></geometry></collision>
    <collision><origin xyz="0 -.05 .4"/><geometry><sphere radius=".08"/></geometry></collision>
  </link>
  <joint name="knee" type="continuous"><parent link="hip"/><child link="shin"/><axis xyz="0 1 0"/></joint>
</robot>"""


def assert_as_rays(out, place, model, state, camera):
    ids, depth = cast(model, state, camera, SIZE)
    agree = out.ids[place] == ids
    assert len(np.unique(ids)) > 1
    assert agree.mean() >= 0.995
    assert not out.depth[place][out.ids[place] == 0].any()
    hit = agree & (ids > 0)
    assert np.quantile(np.abs(out.depth[place][hit] / depth[hit] - 1), 0.98) < 0.005


def stacked(states):
    return [np.stack([getattr(state, name) for state in states]) for name in POSES]


def scattered(model, seed):
    state, random = mujoco.MjData(model), np.random.default_rng(seed)
    mujoco.mj_integratePos(model, state.qpos, random.uniform(0, 0.3, model.nv), 1)
    mujoco.mj_forward(model, state)
    return state


@pytest.fixture(scope="module")
def zoo():
    return load(ZOO)


@pytest.fixture(scope="module")
def pair(zoo):
    """A renderer of two worlds, and their states."""
    with Renderer(zoo[0], 2, ["riding", "front"], SMALL, samples=1) as renderer:
        yield renderer, [scattered(zoo[0], seed) for seed in range(2)]


def test_every_geom_through_every_kind_of_camera(zoo):
    model, _ = zoo
    cameras = ["sensor", "riding", None, "plan", "level", "front"]
    states = [scattered(model, seed) for seed in range(2)]
    with Renderer(model, worlds=2, cameras=cameras, size=SIZE) as renderer:
        out = renderer.render(*stacked(states))
    assert (out.rgb.shape, out.depth.shape, out.ids.shape) == ((2, 6, 60, 80, 3), (2, 6, 60, 80), (2, 6, 60, 80))
    for world, camera in np.ndindex(2, len(cameras)):
        assert_as_rays(out, (world, camera), model, states[world], cameras[camera])
    unseen = {model.geom(geom).name for geom in range(model.ngeom) if geom + 1 not in out.ids}
    assert unseen == {"absent", "collider"}


@pytest.mark.parametrize(
    ("name", "camera"),
    [
        ("humanoid/humanoid.xml", "egocentric"),
        ("humanoid/22_humanoids.xml", None),
        ("replicate/bunnies.xml", None),
        ("plugin/sdf/torus.xml", None),
    ],
)
def test_mujocos_own_models(name, camera):
    path = Path(sys.prefix, "share", "mujoco", "model", name)
    if not path.exists():
        pytest.skip("needs the models that come with MuJoCo")
    model, state = load(path)
    assert_as_rays(Renderer(model, cameras=[camera], size=SIZE).render(state), (0, 0), model, state, camera)


def test_the_cell():
    model, _ = load(data("robots/kuka_iiwa_14/cell.xml"))
    state = scattered(model, 0)
    assert_as_rays(Renderer(model, size=SIZE).render(*stacked([state])), (0, 0), model, state, "front")


def test_a_urdf_gets_the_free_camera():
    model, state = parse(URDF)
    assert_as_rays(Renderer(model, size=SIZE).render(state.geom_xpos, state.geom_xmat), (0, 0), model, state, None)


def test_sizes_differ_by_world(zoo):
    model, state = zoo
    other = copy.copy(model)
    for name, factors in {
        "rod": (2, 0.6, 1),
        "pill": (0.5, 2, 1),
        "crate": (0.5, 1, 2),
        "ball": 1.5,
        "wall": 0.5,
    }.items():
        other.geom(name).size *= factors
    other.geom_rbound[other.geom_rbound > 0] = 10  # mj_ray passes over what lies outside these.
    with Renderer(model, 2, "front", SIZE) as renderer:
        renderer.vary(geom_size=[model.geom_size, other.geom_size])
        out = renderer.render(state)
        assert_as_rays(out, (0, 0), model, state, "front")
        assert_as_rays(out, (1, 0), *posed(other), "front")
        with pytest.raises(ValueError, match="geom_size must be positive"):
            renderer.vary(geom_size=-other.geom_size)
        assert np.array_equal(renderer.render(state).ids, out.ids)


def test_groups_and_classes(zoo):
    model, state = zoo
    out = Renderer(model, 1, "front", SMALL, groups=[3], outputs=("ids", "classes")).render(state)
    assert set(np.unique(out.ids)) == {0, model.geom("collider").id + 1}
    out = Renderer(model, 1, "front", SMALL, outputs=("ids", "classes")).render(state)
    assert np.array_equal(out.classes, np.append(-1, model.geom_bodyid)[out.ids] + 1)


def test_a_camera_sees_out_of_an_open_housing():
    model, state = parse("""
      <mujoco>
        <asset>
          <mesh name="cup" inertia="shell" vertex="-1 -1 1  1 -1 1  0 1 1  0 0 -1" face="0 3 1  1 3 2  2 3 0"/>
        </asset>
        <worldbody><camera/><geom type="mesh" mesh="cup"/><geom pos="0 0 -4" size="1"/></worldbody>
      </mujoco>""")
    assert Renderer(model, size=SMALL).render(state).ids[0, 0, 12, 16] == 2


def test_an_empty_model_is_black():
    model, state = parse("<mujoco/>")
    out = Renderer(model, 2, size=SMALL).render(state)
    assert out.ids.shape == (2, 1, 24, 32)
    assert not out.ids.any() and not out.rgb.any()


def test_poses_come_in_any_form(pair):
    renderer, states = pair
    xpos, xmat, cam_xpos, cam_xmat = stacked(states)
    expected = renderer.render(xpos, xmat, cam_xpos, cam_xmat)
    assert not np.array_equal(expected.ids[0], expected.ids[1])
    square = xpos.tolist(), xmat.reshape(2, -1, 3, 3), np.asfortranarray(cam_xpos), cam_xmat.reshape(2, -1, 3, 3)
    assert np.array_equal(renderer.render(*square).rgb, expected.rgb)
    assert np.array_equal(renderer.render(states).depth, expected.depth)
    assert np.array_equal(renderer.render(states[1]).ids[0], expected.ids[1])
    assert np.array_equal(renderer.render(states, only=[1]).ids, expected.ids[1:])
    singles = renderer.render(*(array.astype(np.float32) for array in stacked(states)))
    assert (singles.ids == expected.ids).mean() > 0.999


def test_a_started_step_keeps_its_poses(pair):
    renderer, states = pair
    arrays = stacked(states)
    expected = renderer.render(*arrays)
    pending = renderer.start(*arrays)
    arrays[0] += 0.5
    later = renderer.render(*arrays)
    assert np.array_equal(pending.result().ids, expected.ids)
    assert not np.array_equal(later.ids, expected.ids)


@pytest.mark.parametrize("place", range(4))
def test_bad_poses_are_named(pair, place):
    renderer, states = pair
    good = stacked(states)

    def render(array):
        return renderer.render(*good[:place], array, *good[place + 1 :])

    spoilt = good[place].copy()
    spoilt[1, 0] = np.nan
    with pytest.raises(ValueError, match=rf"{POSES[place]}\[1, 0\] is not finite"):
        render(spoilt)
    for wrong in good[place][:1], good[place][:, 1:], good[place][..., :2]:
        with pytest.raises(ValueError, match=f"{POSES[place]} must have the shape"):
            render(wrong)
    with pytest.raises(TypeError, match=f"{POSES[place]} must hold numbers"):
        render(good[place].astype(complex))
    assert render(good[place]).ids.any()


def test_mistakes_are_named(zoo, pair):
    (model, state), (renderer, states) = zoo, pair
    for mistake, kind, words in [
        (lambda: Renderer(state), TypeError, "MjModel"),
        (lambda: Renderer(model, 0), ValueError, "worlds"),
        (lambda: Renderer(model, cameras=["wrist"]), ValueError, "no camera named 'wrist'.*'front'"),
        (lambda: Renderer(model, cameras=[9]), ValueError, "no camera 9"),
        (lambda: Renderer(model, cameras=[]), ValueError, "empty"),
        (lambda: Renderer(model, groups=[6]), ValueError, "groups"),
        (lambda: renderer.render(state.geom_xpos), TypeError, "geom_xmat is missing"),
        (lambda: renderer.render(state.geom_xpos, state.geom_xmat), TypeError, "need cam_xpos"),
        (lambda: renderer.render(states[:1]), ValueError, "2 worlds, but 1"),
        (lambda: renderer.render(mujoco.MjData(model)), ValueError, "mj_forward"),
        (lambda: renderer.vary(geom_rgba=np.ones((2, 4))), ValueError, "geom_rgba must have the shape"),
        (lambda: renderer.vary(mat_rgba=model.mat_rgba * np.nan), ValueError, "mat_rgba.*not finite"),
    ]:
        with pytest.raises(kind, match=words):
            mistake()


def test_a_closed_renderer_says_so():
    model, state = parse(URDF)
    with Renderer(model, size=SMALL) as renderer:
        pending = renderer.start(state)
    assert pending.result().ids.any()
    with pytest.raises(tessera.ClosedError):
        renderer.render(state)


def test_a_flex_is_left_out_with_a_warning():
    model, state = parse("""
      <mujoco><worldbody>
        <geom size=".1"/>
        <flexcomp name="rope" dim="1" count="3 1 1" spacing=".2 .2 .2"><edge equality="true"/></flexcomp>
      </worldbody></mujoco>""")
    with pytest.warns(tessera.ModelWarning, match=r"flexes \(1\) are not drawn"):
        assert Renderer(model, size=SMALL).render(state).ids.max() == 1


def test_the_arms_teach_a_network():
    pytest.importorskip("torch")
    command = [sys.executable, ROOT / "python" / "examples" / "arms.py", "8", "3"]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    first, last = (float(line.split()[2]) for line in lines)
    assert last < first
