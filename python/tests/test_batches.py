"""Worlds from arrays, and results that stay as they are."""

import gc
import threading

import numpy as np
import pytest
from conftest import CASES, CENTRE, SIZE, moved

import tessera

WORLDS = 4
DISTANCES = np.arange(WORLDS, dtype=np.float64)
POSITIONS = DISTANCES[:, None, None] * [0, 0, -1]
QUARTER_TURN = np.array([(0, 0, 1), (0, 1, 0), (-1, 0, 0)])  # About Y.


@pytest.fixture
def box(scene):
    return scene.add(tessera.Geometry.box((4, 2, 2)))


@pytest.fixture
def worlds(scene, box):
    return tessera.Worlds(scene, WORLDS, [box])


@pytest.fixture
def batch(worlds, camera):
    return tessera.Batch(worlds, camera, SIZE, samples=1, shadows=False)


def depths(out):
    return pytest.approx(out.depth[..., CENTRE[0], CENTRE[1]], abs=1e-4)


def test_every_output_has_its_shape_and_its_values(scene, worlds, camera, box):
    box.label(class_id=6)
    names = ("rgb", "colour", "linear", "depth", "ids", "classes", "normals", "albedo", "flow")
    batch = tessera.Batch(worlds, [camera, tessera.Camera((7, 0, 0))], SIZE, names, samples=1, shadows=False)
    batch.render()
    worlds.set(positions=[(0.2, 0, 0)])
    out = batch.render()
    channels = {name: getattr(out, name).shape[4:] for name in names}
    assert list(channels.values()) == [(3,), (4,), (4,), (), (), (), (3,), (3,), (2,)]
    assert out.ids.shape == (WORLDS, 2, 25, 33)
    assert np.array_equal(out.rgb, out.colour[..., :3])
    at = (3, 0, *CENTRE)
    assert (out.depth[at], out.ids[at], out.classes[at]) == (pytest.approx(4), box.id, 6)
    assert np.allclose(out.normals[3, :, 12, 16], [(0, 0, 1), (1, 0, 0)], atol=0.01)
    assert np.allclose(out.albedo[at], 1, atol=0.01)
    assert np.allclose(out.flow[at], (0.2 / 4 * 12.5 / np.tan(np.radians(22.5)), 0), atol=0.01)


def test_poses_come_in_any_form(worlds, batch):
    transforms = np.tile(np.eye(4), (WORLDS, 1, 1, 1))
    transforms[..., :3, 3], transforms[..., :3, :3] = POSITIONS, QUARTER_TURN
    for poses in (
        {"transforms": transforms},
        {"transforms": np.asfortranarray(transforms, np.float32)},
        {"transforms": transforms.astype(">f8")},
        {"positions": POSITIONS.tolist(), "rotations": [QUARTER_TURN]},
        {"positions": POSITIONS[::-1].copy()[::-1], "quaternions": [(1, 0, 1, 0)]},
    ):
        worlds.set(transforms=[np.eye(4)])
        worlds.set(**poses)
        assert depths(batch.render()) == 3 + DISTANCES


def test_arrays_place_the_cameras(worlds):
    batch = tessera.Batch(worlds, [tessera.Camera()] * 2, SIZE, "depth")
    eyes = np.array([[(0, 0, 3 + world), (0, 0, 9)] for world in range(WORLDS)])
    assert depths(batch.render(camera_positions=eyes)) == eyes[..., 2] - 1
    assert depths(batch.render(camera_positions=-eyes, axes="opencv")) == eyes[..., 2] - 1
    assert depths(batch.render(camera_transforms=[moved(z=2), moved(z=4)])) == np.tile([1, 3], (WORLDS, 1))
    assert batch.render().depth.any(axis=(2, 3)).all()


def test_cameras_differ_by_world_and_ride_on_instances(worlds, box):
    cameras = [[tessera.Camera((0, 0, 2 + world), mount=box)] for world in range(WORLDS)]
    worlds.set(positions=POSITIONS * 7, rotations=[QUARTER_TURN])
    assert depths(tessera.Batch(worlds, cameras, SIZE, "depth").render()) == 1 + DISTANCES[:, None]


def test_some_worlds_are_set_and_drawn_alone(worlds, batch):
    worlds.set(positions=POSITIONS[[3, 1]], only=[3, 1])
    assert depths(batch.render(only=[3, 0, 1])) == np.array([7, 4, 5])
    worlds.set(hidden=True, only=DISTANCES == 1)
    assert depths(batch.render()) == np.array([4, 0, 4, 7])


def test_an_actor_is_one_body_and_keeps_its_scale(scene, camera):
    actor = scene.load(CASES / "mirrored_instances.gltf", moved(x=3, scale=0.5))
    worlds = tessera.Worlds(scene, 1, [actor])
    alone, batch = (tessera.Batch(subject, camera, SIZE, "depth") for subject in (scene, worlds))
    for poses, transform in (({"positions": [(0, 0, 1)]}, moved(z=1, scale=0.5)), ({"transforms": [moved()]}, moved())):
        worlds.set(**poses)
        drawn = batch.render().depth[0]
        actor.transform = transform
        assert drawn.any()
        assert np.allclose(drawn, alone.render().depth, atol=1e-4)


def test_offsets_put_things_on_a_shared_carrier(scene, camera, box):
    ball = scene.add(tessera.Geometry.sphere(0.5))
    worlds = tessera.Worlds(scene, WORLDS, [box, ball], carriers=[1, 1])
    worlds.set(offsets=[[moved(), moved(z=1 + 0.5 * world)] for world in range(WORLDS)])
    worlds.set(positions=[(9, 9, 9), (0, 0, -1)])
    depth = tessera.Batch(worlds, camera, SIZE, "depth").render().depth[:, 12, 16]
    assert np.allclose(depth, 4.5 - 0.5 * DISTANCES, atol=0.05)


def test_colours_textures_lights_and_suns_differ_by_world(scene, camera):
    scene.set_environment(probe=np.zeros((2, 4, 3)))
    paint = scene.material(roughness=1, specular=0)
    scene.add(tessera.Geometry.box(2), material=paint)
    lamp = scene.light(position=(0, 0, 3), intensity=6)
    primaries = np.eye(3)[:, None]
    textures = [scene.texture(colour[None]) for colour in primaries]
    for state in (
        {"colours": primaries},
        {"textures": [[0], [1], [2]]},
        {"light_intensities": 6 * primaries},
        {"light_positions": [(0, 0, -9)], "sun_directions": (0, 0, 1), "sun_irradiances": 2 * np.eye(3)},
    ):
        worlds = tessera.Worlds(scene, 3, materials=[paint], lights=[lamp], textures=textures)
        for name, value in state.items():
            worlds.set(**{name: value})
        rgb = tessera.Batch(worlds, camera, SIZE, "rgb", samples=1, shadows=False).render().rgb[:, 12, 16]
        assert np.array_equal(rgb > 100, np.eye(3)), state


def test_a_result_is_never_overwritten(scene, worlds, batch):
    worlds.set(positions=POSITIONS)
    out = batch.render()
    expected = out.depth[2].copy()
    held = [out.depth[2], np.from_dlpack(batch.render().depth)[2], memoryview(batch.render().depth[2])]
    del out
    for step in range(4):
        worlds.set(positions=[(0, 0, step / 4)])
        batch.render()
    scene.close()
    del batch, worlds
    gc.collect()
    assert all(np.array_equal(each, expected) for each in held)


def test_results_that_are_dropped_give_their_memory_back(batch):
    assert len({batch.render().depth.ctypes.data for _ in range(6)}) <= 2


def test_steps_are_collected_later_and_in_any_order(worlds, batch):
    steps = []
    for step in range(3):
        worlds.set(positions=[(0, 0, -step)])
        steps.append(batch.start())
    steps.append(batch.start(camera_positions=(0, 0, 20)))
    batch.close()
    assert [round(step.result().depth[0][CENTRE]) for step in reversed(steps)] == [21, 6, 5, 4]


def test_an_interrupt_leaves_no_step_behind(worlds, batch, monkeypatch):
    def submit_and_stop(*arguments):
        tessera.errors.call(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(tessera.batch, "call", submit_and_stop)
        batch.render(camera_positions=(0, 0, 20))
    assert depths(batch.render()) == np.full(WORLDS, 4)


def test_threads_share_a_batch_while_it_is_closed(scene, batch):
    right = []

    def draw(distance):
        try:
            while True:
                right.append(depths(batch.render(camera_positions=(0, 0, distance))) == np.full(WORLDS, distance - 1))
                if len(right) > 12:
                    scene.close()
        except tessera.ClosedError:
            right.append(None)

    threads = [threading.Thread(target=draw, args=(distance,)) for distance in (3, 5, 8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert right.count(None) == 3
    assert False not in right


def test_cuda_tensors_equal_the_hosts_arrays(worlds, camera):
    torch = pytest.importorskip("torch")
    if not torch.cuda.is_available():
        pytest.skip("needs CUDA")
    host, cuda = (tessera.Batch(worlds, camera, (641, 481), device=device) for device in ("cpu", "cuda"))
    pairs = []
    for step, only in enumerate(([1], None, None, [2, 0], None)):
        worlds.set(positions=POSITIONS * step / 4)
        pairs += [(host.render(only=only), pending) for pending in (cuda.start(only=only), cuda.start(only=only))]
        if step > 1:
            pairs[-1][1].result()
    for expected, pending in pairs:
        for name in ("rgb", "depth", "ids"):
            tensor = getattr(pending.result(), name)
            assert tensor.is_cuda
            assert np.array_equal(tensor.cpu().numpy(), getattr(expected, name))
