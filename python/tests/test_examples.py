"""The examples, as a user runs them."""

import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from conftest import CASES, ROOT
from PIL import Image


def run(name, *arguments):
    command = [sys.executable, ROOT / "python" / "examples" / name, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True)


def test_the_tabletop_is_a_coco_dataset(tmp_path):
    coco, masks = pytest.importorskip("pycocotools.coco"), pytest.importorskip("pycocotools.mask")
    run("tabletop.py", tmp_path, "2", CASES / "faceted_ball.stl")
    dataset = coco.COCO(tmp_path / "annotations.json")
    assert [category["name"] for category in dataset.cats.values()] == ["box", "ball", "stone", "faceted_ball"]
    assert len(dataset.anns) == 8
    for annotation in dataset.anns.values():
        mask = dataset.annToRLE(annotation)
        assert masks.area(mask) == annotation["area"] > 50
        assert list(masks.toBbox(mask)) == annotation["bbox"]
    first, second = (np.asarray(Image.open(tmp_path / image["file_name"])) for image in dataset.imgs.values())
    assert first.shape[:2] == (240, 320)
    assert not np.array_equal(first, second)


def test_thumbnails_pass_over_a_bad_file(tmp_path):
    for name in ("faceted_ball.stl", "concave_u.obj"):
        shutil.copy(CASES / name, tmp_path)
    (tmp_path / "cut.glb").write_bytes(b"glTF\2\0\0\0")
    assert "cut.glb" in run("thumbnails.py", tmp_path, tmp_path / "sheet.png", "24").stderr
    sheet = np.asarray(Image.open(tmp_path / "sheet.png"))
    assert sheet.shape[:2] == (24, 48)
    assert not np.array_equal(sheet[:, :24], sheet[:, 24:])


def test_the_manual_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(CASES / "mirrored_instances.gltf", "model.glb")
    manual, names = (ROOT / "docs" / "python.md").read_text(encoding="utf-8"), {}
    for block in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(block, names)
    assert names["out"].rgb.shape == (16, 2, 64, 64, 3)
    assert 100 in names["boxes"]
    assert names["picture"].std() > 0
