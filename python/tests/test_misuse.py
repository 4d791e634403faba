"""Mistakes raise exceptions that name them, and nothing ends the interpreter."""

import copy
import pickle

import numpy as np
import pytest
from conftest import CASES, SIZE, moved, run_python

import tessera
from tessera import Batch, Camera, Geometry, Worlds

TRIANGLE = np.eye(3)
NAN_IN_WORLD_1 = [[(0, 0, 0)], [(0, np.nan, 0)]]

MISTAKES = [
    (lambda s, w: s.load("absent.glb"), OSError, "absent.glb"),
    (lambda s, w: s.load("a\0b"), ValueError, "null"),
    (lambda s, w: s.load(CASES / "README.md"), ValueError, "README.md"),
    (lambda s, w: s.mesh(np.zeros((3, 2))), ValueError, r"positions must have the shape \(any, 3\), not \(3, 2\)"),
    (lambda s, w: s.mesh(np.zeros((0, 3))), ValueError, "triangle"),
    (lambda s, w: s.mesh(TRIANGLE, [(0, 1, 3)]), ValueError, "3"),
    (lambda s, w: s.mesh(TRIANGLE, [(0, 1, -1)]), ValueError, "faces must lie from 0"),
    (lambda s, w: s.mesh(TRIANGLE, [(0.0, 1.0, 2.0)]), TypeError, "faces must hold integers"),
    (lambda s, w: s.mesh(TRIANGLE, normals=TRIANGLE[:2]), ValueError, "normals"),
    (lambda s, w: s.mesh(TRIANGLE, colours=TRIANGLE * 255), ValueError, "colours must lie"),
    (lambda s, w: s.mesh(TRIANGLE * np.nan), ValueError, "finite|NaN"),
    (lambda s, w: s.mesh(TRIANGLE, material_slots=[2], materials=[s.material()]), ValueError, "material"),
    (lambda s, w: s.texture(np.zeros((2, 2, 5), np.uint8)), ValueError, "up to 4 channels"),
    (lambda s, w: s.texture(np.zeros((0, 2, 3), np.uint8)), ValueError, "0"),
    (lambda s, w: s.texture(np.full((2, 2), 255.0)), TypeError, "uint8"),
    (lambda s, w: s.material(base_color=1), TypeError, "did you mean 'base_colour'"),
    (lambda s, w: s.material(roughness="high"), TypeError, "roughness must hold numbers"),
    (lambda s, w: s.material(roughness=np.nan), ValueError, "roughness"),
    (lambda s, w: s.material(alpha_mode="glass"), ValueError, "'opaque', 'cutout', 'blend'"),
    (lambda s, w: s.material(shader={"slot": 1}), TypeError, "shader"),
    (lambda s, w: s.material(texture=tessera.Scene().texture([[0.5]])), ValueError, "another scene"),
    (lambda s, w: s.add(s.material()), TypeError, "tessera.Mesh"),
    (lambda s, w: s.add(None), ValueError, "mesh"),
    (lambda s, w: s.add(Geometry.box(), moved(x=1).T), ValueError, "last column"),
    (lambda s, w: s.add(Geometry.box(), id=-1), ValueError, "id must be from 0"),
    (lambda s, w: Geometry.box(size=-1), ValueError, "size"),
    (lambda s, w: Geometry.blob(allocator={"user": 1}), TypeError, "allocator.user"),
    (lambda s, w: Geometry.height_field([[0.0]]), ValueError, "2"),
    (lambda s, w: s.set_environment(probe=np.zeros((0, 0, 3))), ValueError, "no pixels"),
    (lambda s, w: s.render(size=(0, 4)), ValueError, "width"),
    (lambda s, w: s.render(size=(99999, 4)), ValueError, "99999"),
    (lambda s, w: s.render(Camera((np.nan, 0, 0)), SIZE), ValueError, "eye"),
    (lambda s, w: Camera(pose=np.diag([1, 1, -1, 1])), ValueError, "mirror"),
    (lambda s, w: Camera(distortion=np.ones(14)), ValueError, "thin-prism"),
    (lambda s, w: w.set(positions=np.zeros((3, 1, 3))), ValueError, r"\(2, 1, 3\), not \(3, 1, 3\)"),
    (lambda s, w: w.set(positions=[["a", "b", "c"]]), TypeError, "positions must hold numbers"),
    (lambda s, w: w.set(positions=[[(0, 0, 0)], [(0, 0)]]), ValueError, "positions is no array"),
    (lambda s, w: w.set(positions=NAN_IN_WORLD_1), ValueError, "world 1: body 0"),
    (lambda s, w: w.set(positions=[(0, 0, 0)], quaternions=[(0, 0, 0, 0)]), ValueError, "world 0: body 0"),
    (lambda s, w: w.set(rotations=[TRIANGLE]), ValueError, "positions must come"),
    (lambda s, w: w.set(hidden=True, only=[2]), ValueError, "world 2"),
    (lambda s, w: Worlds(s, 0), ValueError, "count"),
    (lambda s, w: Worlds(s, 1, [None]), ValueError, "None"),
    (lambda s, w: Batch(w, [], SIZE), ValueError, "cameras"),
    (lambda s, w: Batch(w, ["front"], SIZE), TypeError, "tessera.Camera"),
    (lambda s, w: Batch(w, None, SIZE, "mask"), ValueError, "'ids'"),
    (lambda s, w: Batch(w, None, SIZE, samples=3), ValueError, "samples"),
    (lambda s, w: Batch(w, None, SIZE, device="tpu"), ValueError, "cuda"),
    (lambda s, w: Batch(w, [None], SIZE).render(camera_positions=NAN_IN_WORLD_1), ValueError, "view 1"),
    (lambda s, w: Batch(w, None, SIZE, "ids").render().depth, AttributeError, "outputs are ids"),
    (lambda s, w: tessera.Scene(adapter="no such card"), RuntimeError, "no such card"),
    (lambda s, w: copy.copy(s), TypeError, "each process"),
    (lambda s, w: pickle.dumps(w), TypeError, "each process"),
]


@pytest.mark.parametrize(("mistake", "kind", "words"), MISTAKES)
def test_a_mistake_is_named(scene, mistake, kind, words):
    worlds = Worlds(scene, 2, [scene.add(Geometry.box())])
    with pytest.raises(kind, match=words):
        mistake(scene, worlds)


def test_what_is_closed_or_removed_says_so(scene):
    box, actor = scene.add(Geometry.box()), scene.load(CASES / "mirrored_instances.gltf")
    worlds = Worlds(scene, 2, [box])
    batch, node = Batch(worlds, None, SIZE), actor.nodes[0]
    with pytest.raises(ValueError, match="still has instances"):
        box.mesh.remove()
    actor.remove()
    box.remove()
    for use in (batch.render, box.remove, lambda: box.id, lambda: node.name, lambda: actor.instances):
        with pytest.raises(tessera.ClosedError):
            use()
    scene.close()
    scene.close()
    for use in (batch.render, worlds.set, scene.render, scene.material, lambda: Batch(scene), lambda: box.hidden):
        with pytest.raises(tessera.ClosedError, match="has been closed"):
            use()


def test_a_file_that_crashes_its_importer_is_an_exception(tmp_path):
    (tmp_path / "deep.x").write_text("xof 0303txt 0032\n" + "Frame a {\n" * 400_000)
    with pytest.raises(ValueError, match="the importer crashed"):
        tessera.render(tmp_path / "deep.x")


def test_forked_workers_draw_or_are_told_why_not():
    printed = run_python(
        """
        import gc, multiprocessing, sys, threading, tessera

        def draw(_):
            try:
                return tessera.render(sys.argv[1], (8, 8)).shape
            except tessera.DeviceError as error:
                return "spawn" in str(error)

        def read_and_drop(_):
            global out, batch, scene
            total = int(out.rgb.sum())
            scene.close()
            del out, batch, scene
            gc.collect()
            return total

        def in_a_worker(work):
            with multiprocessing.get_context("fork").Pool(1) as pool:
                return pool.map_async(work, [0]).get(100)[0]

        print(in_a_worker(draw))
        scene = tessera.Scene()
        scene.load(sys.argv[1])
        batch = tessera.Batch(scene, size=(8, 8), samples=1)
        out = batch.render()
        print(in_a_worker(draw), in_a_worker(read_and_drop) == out.rgb.sum())
        batch.start()  # These are still under way at exit.
        threading.Thread(target=lambda: [batch.render().rgb.sum() for _ in iter(int, 1)], daemon=True).start()
        """,
        CASES / "faceted_ball.stl",
    )
    assert printed.splitlines() == ["(8, 8, 3)", "True True"]


def test_a_forked_process_keeps_its_images_while_the_parent_draws_on():
    printed = run_python(
        """
        import os, tessera

        scene = tessera.Scene()
        scene.add(tessera.Geometry.box())
        batch = tessera.Batch(scene, size=(9, 9), outputs="depth")
        depth = batch.render(camera_positions=(0, 0, 2.5)).depth
        signal, drawn = os.pipe()
        if os.fork() == 0:
            os.read(signal, 1)
            os._exit(round(depth[4, 4]))
        address = depth.ctypes.data
        del depth
        print(batch.render(camera_positions=(0, 0, 7.5)).depth.ctypes.data == address)
        os.write(drawn, b".")
        print(os.waitstatus_to_exitcode(os.wait()[1]))
        """
    )
    assert printed.split() == ["True", "2"]
