"""tessera.mujoco's colours, against OpenGL's lighting worked out by hand, and against MuJoCo's own pictures."""

import io

import numpy as np
import pytest
from conftest import CENTRE, SIZE, run_python
from PIL import Image

mujoco = pytest.importorskip("mujoco")

from mujoco_truth import ZOO, load, parse, posed  # noqa: E402

from tessera.mujoco import Renderer  # noqa: E402

DARK = '<visual><headlight ambient="0 0 0" diffuse="0 0 0"/></visual>'
EVEN = '<visual><headlight ambient="1 1 1" diffuse="0 0 0"/></visual>'
FLOOR = '<camera pos="0 0 2"/><geom type="plane" size="5 5 1" material="matte"/>'
FACES = [(250, 0, 0), (0, 250, 0), (0, 0, 250), (250, 250, 0), (0, 250, 250), (250, 0, 250)]


def mjcf(body, visual="", assets="", matte=""):
    material = f'<material name="matte" specular="0" rgba=".8 .4 .2 1" {matte}/>'
    return f"<mujoco>{visual}<asset>{material}{assets}</asset><worldbody>{body}</worldbody></mujoco>"


def png(pixels):
    stream = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(stream, "PNG")
    return stream.getvalue()


def draw(text, files=None, **options):
    model, state = posed(mujoco.MjModel.from_xml_string(text, files))
    return Renderer(model, size=SIZE, samples=1, **options).render(state).rgb[0]


def assert_shows(pixels, expected, tolerance=5):
    assert np.abs(np.asarray(pixels, float) - 255 * np.asarray(expected)).max() <= tolerance


@pytest.mark.parametrize(
    ("visual", "light", "strength"),
    [
        ("", "", 0.1 + 0.4),
        ('<visual><headlight active="0"/></visual>', "", 0.3),
        (DARK, '<light directional="true" dir="0 3 -4" ambient=".1 .1 .1"/>', 0.1 + 0.7 * 0.8),
        (DARK, '<light directional="true"/><light directional="true" diffuse=".2 .2 .2"/><light active="false"/>', 0.9),
        (DARK, '<light pos="0 0 9" castshadow="false"/>', 0.7),
        (DARK, '<light pos="0 0 9"/>', 0.7),
        (DARK, '<light pos="3 0 1" castshadow="false"/>', 0),
        (DARK, '<light type="point" pos="3 0 4"/>', 0.7 * 0.8),
        (DARK + '<statistic center="0 0 0"/>', '<light pos="0 0 4" attenuation="0 0 .125" castshadow="false"/>', 0.35),
    ],
)
def test_lights_add_up_as_in_opengl(visual, light, strength):
    assert_shows(draw(mjcf(FLOOR + light, visual))[0][CENTRE], np.multiply((0.8, 0.4, 0.2), strength))


def test_an_image_light_fills_and_a_skybox_does_not():
    white = '<texture name="white" type="skybox" builtin="flat" rgb1="1 1 1" rgb2="1 1 1" width="8"/>'
    assert_shows(draw(mjcf(FLOOR, DARK, white))[0][CENTRE], 0)
    lit = draw(mjcf(FLOOR + '<light type="image" texture="white"/>', DARK, white))
    assert_shows(lit[0][CENTRE], np.multiply((0.8, 0.4, 0.2), 0.15))


def test_emission_and_transparency():
    pane = '<geom type="box" size="1 1 .01" pos="0 0 1" rgba="0 0 0 .3"/>'
    assert_shows(draw(mjcf(FLOOR + pane, DARK, matte='emission="1"'))[0][CENTRE], np.multiply((0.8, 0.4, 0.2), 0.7**2))


@pytest.mark.parametrize(
    ("casts", "shadows", "strength"), [("true", True, 0), ("false", True, 0.5), ("true", False, 0.5)]
)
def test_shadows(casts, shadows, strength):
    body = f'<light directional="true" dir="1 0 -1" castshadow="{casts}"/><geom pos="-1 0 1" size=".4"/>'
    assert_shows(draw(mjcf(FLOOR + body, DARK), shadows=shadows)[0][CENTRE], np.multiply((0.8, 0.4, 0.2), strength))


@pytest.mark.parametrize("kind", ["cube", "skybox"])
def test_the_faces_of_a_cube_texture(kind):
    sides = ("right", "left", "up", "down", "front", "back")
    files = {f"{side}.png": png([[colour] * 4] * 4) for side, colour in zip(sides, FACES, strict=True)}
    assets = f'<texture name="six" type="{kind}" ' + " ".join(f'file{side}="{side}.png"' for side in sides) + "/>"
    axes = ("1 0 0", "-1 0 0", "0 1 0", "0 -1 0", "0 0 1", "0 0 -1")
    if kind == "cube":
        assets += '<material name="die" texture="six" specular="0"/>'
        body = '<geom size=".4" material="die"/>' + "".join(f'<camera pos="{a}" zaxis="{a}"/>' for a in axes)
    else:
        body = "".join(f'<camera zaxis="{axes[behind]}"/>' for behind in (1, 0, 5, 4, 2, 3))
    assert_shows(draw(mjcf(body, EVEN, assets), files)[:, 12, 16], np.divide(FACES, 255))


def test_texture_roles():
    files = {
        "rgb.png": png([[(250, 100, 0)]]),
        "glow.png": png([[(0, 0, 200)] * 2] * 2),
        "half.png": png([[(128,) * 3]]),
    }
    assets = "".join(f'<texture type="2d" file="{name}"/>' for name in files)

    def shown(**roles):
        layers = "".join(f'<layer role="{role}" texture="{name}"/>' for role, name in roles.items())
        material = f'<material name="layered" specular="0">{layers}</material>'
        return draw(mjcf(FLOOR.replace("matte", "layered"), EVEN, assets + material), files)[0][CENTRE] / 255

    assert_shows(255 * shown(rgb="rgb", emissive="glow"), np.divide((250, 100, 200), 255))
    assert_shows(255 * shown(rgb="rgb", occlusion="half"), np.divide((125, 50, 0), 255))
    assert shown(rgb="rgb", opacity="half")[0] == pytest.approx(0.6, abs=0.15)


def test_colours_and_lights_differ_by_world():
    model, state = parse(mjcf(FLOOR + '<light directional="true" diffuse="1 1 1"/>', DARK))
    renderer = Renderer(model, 3, size=SIZE, samples=1)
    renderer.vary(mat_rgba=[[(1, 0, 0, 1)], [(0, 1, 0, 1)], [(0, 0, 1, 1)]])
    assert_shows(renderer.render(state).rgb[:, 0, 12, 16], np.eye(3))
    renderer.vary(light_diffuse=(np.full((1, 3), 0.5)))
    renderer.vary(geom_rgba=[model.geom_rgba, [(1, 1, 0, 1)], [(1, 1, 1, 0)]])
    out = renderer.render(state, light_xdir=[[(0, 0.8, -0.6)], [(0, 0, -1)], [(0, 0, -1)]])
    assert_shows(out.rgb[:, 0, 12, 16], [(0.3, 0, 0), (0.5, 0.5, 0), (0, 0, 0)])
    assert out.ids[:, 0, 12, 16].tolist() == [1, 1, 0]


@pytest.mark.parametrize("mode", ['mode="fixed"', 'mode="track"', 'mode="targetbody" target="world"'])
def test_a_light_rides_on_its_body(mode):
    torch = (
        f'<body pos="0 0 3"><freejoint/><geom size=".1" euler="9 8 7"/><light pos=".2 0 0" cutoff="12" {mode}/></body>'
    )
    model, state = parse(mjcf(FLOOR + torch, DARK))
    renderer = Renderer(model, size=SIZE, samples=1, shadows=False)
    before = renderer.render(state).rgb
    state.qpos = (0.4, 0.3, 2.2, 1, 0.05, 0.1, 0)
    mujoco.mj_forward(model, state)
    derived = renderer.render(state.geom_xpos, state.geom_xmat, state.cam_xpos, state.cam_xmat).rgb
    assert np.abs(derived.astype(int) - before).max() > 40
    assert_shows(derived, renderer.render(state).rgb / 255, 1)


def test_pictures_are_as_mujocos_own(tmp_path):
    cameras = ["front", "level", "plan"]
    source = """
        import os, sys
        os.environ["MUJOCO_GL"] = "egl"
        import numpy as np
        try:
            import mujoco
            model = mujoco.MjModel.from_xml_path(sys.argv[1])
            renderer = mujoco.Renderer(model, 120, 160)
        except Exception:
            os._exit(0)
        state, pictures = mujoco.MjData(model), []
        mujoco.mj_forward(model, state)
        renderer.scene.flags[mujoco.mjtRndFlag.mjRND_SHADOW] = False
        for camera in sys.argv[3:]:
            renderer.update_scene(state, camera)
            pictures.append(renderer.render())
        np.save(sys.argv[2], pictures)
        renderer.close()"""
    run_python(source, ZOO, tmp_path / "own.npy", *cameras)
    if not (tmp_path / "own.npy").exists():
        pytest.skip("needs EGL, for MuJoCo's own renderer")
    model, state = load(ZOO)
    out = Renderer(model, 1, cameras, (160, 120), shadows=False).render(state)
    differences = np.abs(np.load(tmp_path / "own.npy").astype(int) - out.rgb[0]).mean(axis=-1)
    for shown in np.unique(out.ids):
        assert differences[out.ids[0] == shown].mean() < 12, model.geom(shown - 1).name
