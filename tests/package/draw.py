"""Draws with an installed wheel, after loading other libraries: draw.py MODEL PICTURE.npy [LIBRARY...]"""

import ctypes
import sys

model, picture, *libraries = sys.argv[1:]
for library in libraries:
    ctypes.CDLL(library, ctypes.RTLD_GLOBAL)

import numpy  # noqa: E402
import PIL.Image  # noqa: E402, F401

import tessera  # noqa: E402

assert tessera.__file__.startswith(sys.prefix), tessera.__file__
pixels = numpy.asarray(tessera.render(model, size=(96, 64)))
assert pixels.shape[:2] == (64, 96), pixels.shape
assert (pixels[30, 50] != pixels[30, 2]).any(), "the picture shows only its background"
numpy.save(picture, pixels)
