"""Drawn pictures with exact labels: flat shapes, lines and lettering, as on screens and in scans.

A model that has seen only photos draws false lines beside a plain rectangle.

Shapes: K annotators, H rows by W columns.
"""

import string
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from ..benchmark import thin
from .wear import worn

# Drawing this much larger and averaging gives smooth outlines.
_FINE = 4
_COLOURS = 6
_LETTERS = list(string.ascii_letters + string.digits + 8 * " ")
_AROUND = [(1, 1), (0, 1), (2, 1), (1, 0), (1, 2)]
_LUMA = np.array([0.299, 0.587, 0.114])


def draw_graphic(seed: int, side: int) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """An (H, W, 3) picture and its (K, H, W) labels. The first holds only the shapes' outlines."""
    rng = np.random.default_rng(seed)
    shapes, strokes = (Image.new("L", (side * _FINE, side * _FINE)) for _ in range(2))
    for _ in range(rng.choice([0, 1, 1, 2, 3, 5, 8], p=[0.06, 0.17, 0.17, 0.15, 0.15, 0.15, 0.15])):
        _draw_shape(rng, ImageDraw.Draw(shapes), side)
    for _ in range(rng.choice([0, 0, 0, 1, 2, 4])):
        _draw_stroke(rng, ImageDraw.Draw(strokes), side)

    palette, regions = _palette(rng), np.asarray(shapes)
    # Ink is whichever of black and white stands out from the shape below.
    inks = np.where(palette @ _LUMA > 128, rng.uniform(0, 50), rng.uniform(205, 255))
    is_ink = np.asarray(strokes) > 127
    colours = np.where(is_ink[..., None], inks[regions, None], palette[regions])
    picture = colours.reshape(side, _FINE, side, _FINE, 3).mean(axis=(1, 3))

    # As in BSDS500, a boundary between two pixels belongs to the upper or left one.
    regions = regions[_FINE // 2 :: _FINE, _FINE // 2 :: _FINE]
    padded = np.pad(regions, ((0, 1), (0, 1)), "edge")
    outlines = thin((regions != padded[1:, :-1]) | (regions != padded[:-1, 1:]))
    lines = thin(is_ink.reshape(side, _FINE, side, _FINE).mean(axis=(1, 3)) > 0.3)
    # A line that is known to the pixel would be learned so narrow that suppression halves it. So
    # the outlines are traced again a pixel to each side, as people's would be.
    padded = np.pad(outlines, 1)
    moved = [padded[row:, column:][:side, :side] for row, column in _AROUND]
    complete = [thin(each | lines) for each in moved]
    return worn(rng, picture), np.stack([moved[rng.integers(len(moved))], *complete])


def _palette(rng: Generator) -> NDArray[np.float64]:
    """(C, 3) colours whose brightnesses all differ clearly."""
    levels = (np.arange(_COLOURS) + rng.uniform(-0.25, 0.25, _COLOURS)) * 255 / (_COLOURS - 1)
    tints = rng.normal(0, rng.choice([0, 20, 60]), (_COLOURS, 3))
    palette = (levels[:, None] + tints - (tints @ _LUMA)[:, None]).clip(0, 255)
    return palette[::-1] if rng.random() < 0.25 else rng.permutation(palette)


def _draw_shape(rng: Generator, canvas: Any, side: int) -> None:
    colour = int(rng.integers(1, _COLOURS))
    centre, radii = rng.uniform(0, side, 2), rng.uniform(6, side * rng.choice([0.25, 0.5, 1.5]), 2)
    kind = rng.choice(["box", "box", "turned box", "polygon", "ellipse", "letters"])
    if kind == "box":
        # On whole pixels, as on a screen.
        start, end = (np.rint(centre + sign * radii) * _FINE for sign in (-1, 1))
        rounding = _FINE * int(rng.choice([0, 0, 0, 5]))
        canvas.rounded_rectangle([*start, *(end - 1)], rounding, colour)
    elif kind == "letters":
        size = int(rng.uniform(40, 100) * _FINE)
        font, canvas.fontmode = ImageFont.load_default(size), "1"
        canvas.text(tuple(centre * _FINE), _word(rng, 5), colour, font, "mm", stroke_width=_FINE)
    else:
        angles = {
            "turned box": np.pi * np.arange(0.25, 2, 0.5),
            "polygon": np.sort(rng.uniform(0, 2 * np.pi, rng.integers(4, 8))),
            "ellipse": np.linspace(0, 2 * np.pi, 200),
        }[kind]
        corners = radii[0] * np.cos(angles) + 1j * radii[1] * np.sin(angles)
        corners = _FINE * (corners * np.exp(2j * np.pi * rng.random()) + complex(*centre))
        canvas.polygon([(each.real, each.imag) for each in corners], colour)


def _draw_stroke(rng: Generator, canvas: Any, side: int) -> None:
    """Lines and small lettering, which are too fine to have two sides."""
    start, end = rng.integers(0, side, (2, 2)) * _FINE
    kind, width = rng.choice(["text", "text", "frame", "line"]), int(rng.choice([1, 1, 2])) * _FINE
    if kind == "text":
        font = ImageFont.load_default(int(rng.uniform(13, 26) * _FINE))
        text = "\n".join(_word(rng, rng.integers(4, 20)) for _ in range(rng.integers(1, 4)))
        canvas.text(tuple(start), text, 255, font, "mm", spacing=6 * _FINE)
    elif kind == "frame":
        canvas.rectangle([*np.minimum(start, end), *np.maximum(start, end) + 3], None, 255, width)
    else:
        canvas.line([*start, *end], 255, width)


def _word(rng: Generator, length: Any) -> str:
    return "".join(rng.choice(_LETTERS, length))
