import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

import tessera

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests" / "cases"
SIZE = (33, 25)  # Odd, so that a pixel lies on the axis and images need padding.
CENTRE = (12, 16)


def moved(x=0.0, y=0.0, z=0.0, scale=1.0):
    transform = np.diag([scale, scale, scale, 1.0])
    transform[:3, 3] = x, y, z
    return transform


def data(name):
    path = Path(os.environ.get("TESSERA_DATA", ROOT.parent / "shared" / "data"), name)
    if not path.exists():
        pytest.skip("needs the real models")
    return path


def run_python(source, *arguments):
    """What another interpreter prints, which must end well."""
    command = [sys.executable, "-c", textwrap.dedent(source), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=200, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture
def scene():
    with tessera.Scene() as scene:
        yield scene


@pytest.fixture
def camera():
    return tessera.Camera((0, 0, 5))
