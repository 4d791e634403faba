"""Pictures of files and of scenes made from arrays."""

import io
import json
import os
import shutil
import subprocess

import numpy as np
import pytest
from conftest import CASES, CENTRE, SIZE, data, moved
from PIL import Image

import tessera

QUAD = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
FACES = [(0, 1, 2), (0, 2, 3)]
UVS = [(0, 1), (1, 1), (1, 0), (0, 0)]


def labels(scene, camera):
    return tessera.Batch(scene, camera, SIZE, ("depth", "ids", "classes")).render()


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("faceted_ball.stl", {}, []),
        ("version_1.tess", {"background": "transparent"}, ["--background", "transparent"]),
        ("blender_scene.fbx.xz", {"time": 0.5}, ["--time", "0.5"]),
    ],
)
def test_one_line_gives_the_tools_picture(tmp_path, name, options, words):
    tool = os.environ.get("TESSERA_TOOL") or pytest.skip("needs TESSERA_TOOL")
    subprocess.run([tool, "render", CASES / name, "--size", "64x48", "-o", tmp_path / "tool.png", *words], check=True)
    picture = tessera.render(CASES / name, size=(64, 48), **options)
    assert isinstance(picture, np.ndarray)
    assert picture.shape == (48, 64, 4 if "background" in options else 3)
    assert np.array_equal(
        picture, np.asarray(Image.open(tmp_path / "tool.png").convert("RGBA"))[..., : picture.shape[2]]
    )


def test_a_picture_shows_itself_and_computes_as_an_array():
    picture = np.arange(2 * 5 * 7 * 3, dtype=np.uint8).reshape(2, 5, 7, 3).view(tessera.Picture)
    assert np.array_equal(Image.open(io.BytesIO(picture[1]._repr_png_())).convert("RGB"), picture[1])
    assert np.array_equal(Image.open(io.BytesIO(picture._repr_png_())).convert("RGB"), np.hstack(picture))
    assert picture[0, 0]._repr_png_() is None
    assert type(picture / 255) is np.ndarray
    assert type(picture.max()) is np.uint8


def test_a_picture_is_not_saved_over_its_models_files(tmp_path):
    shutil.copytree(CASES / "windows_paths", tmp_path, dirs_exist_ok=True)
    (texture,) = tmp_path.rglob("*.png")
    before = texture.read_bytes()
    picture = tessera.render(tmp_path / "tile.obj", SIZE)
    with pytest.raises(ValueError, match="belongs to a model"):
        picture.save(texture)
    assert texture.read_bytes() == before
    with pytest.raises(ValueError, match="ends in"):
        picture.save(tmp_path / "picture.exr")


def test_textures_and_vertex_colours_keep_their_bytes_and_their_way_up(scene):
    pixels = np.array([[(255, 0, 0), (0, 200, 0)], [(0, 0, 100), (30, 60, 90)]], np.uint8)
    texture = scene.texture(pixels)
    material = scene.material(unlit=True, maps={"base_colour": {"texture": texture, "nearest": True}})
    quad = scene.add(scene.mesh(QUAD, FACES, uvs=UVS, materials=[material]))
    front = tessera.Camera((0, 0, 3), ortho_height=2)
    assert np.array_equal(scene.render(front, (16, 16))[4::8, 4::8], pixels)
    texture.set(np.full((3, 5), 0.2))
    assert (scene.render(front, (16, 16))[8, 8] == 51).all()
    quad.remove()
    material.set(texture=None)
    scene.add(tessera.Geometry(QUAD, FACES, colours=pixels[1, 1]), material=material)
    assert np.abs(scene.render(front, (16, 16))[8, 8] - pixels[1, 1].astype(int)).max() <= 1


def test_lights_and_materials_are_edited_by_name(scene, camera):
    scene.set_environment("night", sun_irradiance=0)
    material = scene.material((1, 1, 1), roughness=1)
    scene.add(tessera.Geometry.sphere(), material=material)
    light = scene.light(position=(0, 0, 3), intensity=(8, 0, 0))
    assert scene.render(camera, SIZE)[CENTRE].argmax() == 0
    light.set(intensity=(0, 8, 0))
    bright = scene.render(camera, SIZE)[CENTRE]
    assert bright.argmax() == 1
    material.set(base_colour=0.1)
    assert scene.render(camera, SIZE)[CENTRE][1] < bright[1] - 50


def test_the_sun_is_aimed_in_the_scenes_axes():
    with tessera.Scene(up="z") as scene:
        scene.add(tessera.Geometry.sphere())
        scene.set_environment(sun_direction=(0, 0, 1), sun_irradiance=3, probe=np.zeros((2, 4, 3)))
        picture = scene.render(tessera.Camera((0, -4, 0)), SIZE)
        assert picture[7, 16].min() > 120
        assert picture[17, 16].max() < 30


def test_instances_move_hide_and_have_labels(scene, camera):
    box = scene.add(tessera.Geometry.box(2), moved(z=-1), id=70, class_id=3)
    out = labels(scene, camera)
    assert (out.ids[CENTRE], out.classes[CENTRE], out.depth[CENTRE]) == (70, 3, pytest.approx(5))
    box.transform = moved(z=1)
    assert np.array_equal(box.transform, moved(z=1))
    assert labels(scene, camera).depth[CENTRE] == pytest.approx(3)
    assert np.allclose([box.bounds, scene.bounds], [(-1, -1, 0), (1, 1, 2)], atol=1e-3)
    box.hidden = True
    assert not labels(scene, camera).ids.any()


def test_named_nodes_move_with_what_is_below_them(scene, camera, tmp_path):
    model = json.loads((CASES / "mirrored_instances.gltf").read_text())
    model["nodes"] = [{"name": "arm", "children": [1]}, {"name": "hand", "mesh": 0, "translation": [1, 0, 0]}]
    model["scenes"] = [{"nodes": [0]}]
    (tmp_path / "bräu.gltf").write_text(json.dumps(model))
    actor = scene.load(tmp_path / "bräu.gltf", moved(y=2))
    hand = actor["arm/hand"]
    assert [node.name for node in actor.nodes] == ["arm", "hand"]
    assert hand.parent == actor["arm"]
    actor["arm"].local = moved(z=-3)
    assert np.allclose(hand.transform, moved(1, 2, -3))
    hand.label(9)
    (seen,) = scene.objects(labels(scene, scene.frame()).ids)
    assert (seen.id, seen.name) == (9, "hand")
    assert np.allclose(seen.pose, hand.transform)
    hand.hide()
    assert all(instance.hidden for instance in actor.instances)
    with pytest.raises(ValueError, match="foot"):
        actor["foot"]


def test_clips_play(scene):
    with pytest.raises(ValueError, match="Walk"):
        scene.load(data("gltf/Fox.glb"), clip="Fly")
    assert scene.describe()["instances"] == 0
    fox = scene.load(data("gltf/Fox.glb"), clip="Run")
    batch = tessera.Batch(scene, tessera.Camera((200, 40, 0), (0, 40, 0)), SIZE, "ids")
    first = batch.render().ids
    scene.time = 0.3
    assert not np.array_equal(batch.render().ids, first)
    scene.time = dict(fox.clips)["Run"]
    assert np.array_equal(batch.render().ids, first)


def test_a_crowd_walks_where_it_is_sent(scene):
    species = tessera.creature_presets()[0]
    with tessera.Crowd(scene, {species: 3, CASES / "creature_version_1.json": 1}) as crowd:
        crowd.spawn(species, [(-2, 0, 0), (2, 0, 0)])
        crowd.steer([1], targets=(2, 0, 2))
        crowd.advance(10)
        assert np.allclose(crowd.transforms[:, [0, 2], 3], [(-2, 0), (2, 2)], atol=0.3)
        assert set(labels(scene, tessera.Camera((0, 8, 4))).ids.flat) == {0, *crowd.ids}
        with pytest.raises(MemoryError):
            crowd.spawn(species, np.zeros((2, 3)))
    assert scene.describe()["instances"] == 0


def test_a_calibrated_camera_sees_as_opencv_does(scene):
    point, (fx, fy, cx, cy), k1 = np.array([0.9, -0.4, 3.0]), (90, 80, 40.2, 33.1), -0.25
    scene.add(tessera.Geometry.sphere(0.1), moved(*point))
    camera = tessera.Camera.from_opencv([(fx, 0, cx), (0, fy, cy), (0, 0, 1)], [k1, 0, 0, 0, 0], pose=np.eye(4))
    rows, columns = np.nonzero(tessera.Batch(scene, camera, (96, 64), "ids").render().ids)
    x, y = point[:2] / point[2] * (1 + k1 * np.sum((point[:2] / point[2]) ** 2))
    assert (columns.mean(), rows.mean()) == pytest.approx((fx * x + cx, fy * y + cy), abs=0.25)
