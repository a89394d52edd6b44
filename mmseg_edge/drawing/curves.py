"""Smooth curves along strokes, with few points: quadratic B-splines, as in TrueType fonts.

A spline runs from its first control point to its last. Each of the others bends one arc, and two
arcs meet half way between theirs, with one tangent. So an arc costs one point, where a cubic Bézier
curve costs three. All strokes are fitted at once, and an arc that strays too far is halved.

Places are complex numbers. Shapes: N points, A arcs, C control points.
"""

import numpy as np
from numpy.typing import NDArray

from ..crests import Indices, as_complex, counted_off
from .strokes import Strokes

TOLERANCE = 0.65
# No arc starts with more points, so that the number of rounds is bounded.
_LONGEST_ARC = 128
_STEPS, _PULL = 4, 1.3


def fit_splines(strokes: Strokes) -> list[NDArray[np.complex128]]:
    """Each stroke's (C,) control points, as x + iy. It keeps within `TOLERANCE` pixels."""
    splines: dict[int, NDArray] = {}
    points, counts, numbers = as_complex(strokes.points), strokes.counts, np.arange(len(strokes))
    owners, along = counted_off(counts)
    # The points at which arcs start, at first evenly spread.
    arc = along * (counts // _LONGEST_ARC + 1)[owners] // counts[owners]
    is_start = (along == 0) | (np.diff(arc, prepend=0) > 0)
    while len(counts):
        starts, last = np.flatnonzero(is_start), counts.cumsum() - 1
        arcs = np.add.reduceat(is_start, last - counts + 1, dtype=np.intp)
        stops = np.minimum(np.r_[starts[1:], len(points)], last.repeat(arcs))
        controls, errors = _fit(points, counts, starts, stops, arcs)
        # An arc of one step cannot be halved, so its neighbours must be.
        is_long = stops - starts > 1
        stuck = errors * ~is_long
        errors = np.max([errors, np.r_[0, stuck[:-1]], np.r_[stuck[1:], 0]], axis=0)
        is_bad = (errors > TOLERANCE) & is_long
        # Halving the worst arc often mends its neighbours too.
        worst = errors * is_bad
        is_bad &= (worst >= np.r_[0, worst[:-1]]) & (worst >= np.r_[worst[1:], 0])
        is_start[((starts + stops) // 2)[is_bad]] = True
        is_open = np.maximum.reduceat(worst, arcs.cumsum() - arcs) > 0
        for number, stop, count in np.c_[numbers, (arcs + 2).cumsum(), arcs + 2][~is_open]:
            splines[number] = controls[stop - count : stop]
        points, is_start = points[is_open.repeat(counts)], is_start[is_open.repeat(counts)]
        counts, numbers = counts[is_open], numbers[is_open]
    return [splines[number] for number in range(len(strokes))]


def _fit(
    points: NDArray, counts: Indices, starts: Indices, stops: Indices, arcs: Indices
) -> tuple[NDArray, NDArray]:
    """The (C,) control points for (A,) arcs between about these points, and each arc's error."""
    last, arcs_end = counts.cumsum() - 1, arcs.cumsum()
    owners, along = counted_off(arcs)
    own_control = np.arange(len(starts)) + 2 * owners + 1
    # How much of an arc's ends is their neighbouring control point.
    back, ahead = np.where(along == 0, 1, 0.5), np.where(along == arcs[owners] - 1, 1, 0.5)
    controls = np.empty(len(starts) + 2 * len(counts), complex)
    controls[own_control - 1], controls[own_control + 1] = points[starts], points[stops]
    controls[own_control] = (points[(starts + stops) // 2] + points[(starts + stops + 1) // 2]) / 2

    # A point's parameter counts the arcs before it, and how far it is along its own.
    arc = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(points)))
    parameters = arc + (np.arange(len(points)) - starts[arc]) / (stops - starts)[arc]
    lowest, highest = (arcs_end - arcs).repeat(counts), arcs_end.repeat(counts) - 1e-9

    def on_curve(parameters: NDArray) -> tuple[NDArray, NDArray, Indices, NDArray]:
        """The places, the speeds there, the arcs and the shares of them."""
        middle = controls[own_control]
        entering = back * (middle - controls[own_control - 1])
        leaving = ahead * (controls[own_control + 1] - middle)
        arc = parameters.astype(np.intp)
        t, start = parameters - arc, entering[arc]
        turn = t * (leaving - entering)[arc]
        return (middle - entering)[arc] + t * (2 * start + turn), 2 * (start + turn), arc, t

    parameters = parameters.clip(lowest, highest)
    for _ in range(_STEPS):
        places, speeds, arc, t = on_curve(parameters)
        misses = points - places
        # Each point slides towards its nearest place, and pulls on the control points around it.
        slide = (misses * speeds.conj()).real / np.maximum(abs(speeds) ** 2, 1e-9)
        slide = slide.clip(-0.2, 0.2)
        parameters = (parameters + slide).clip(lowest, highest)
        misses -= slide * speeds
        early, late = back[arc] * (1 - t) ** 2, ahead[arc] * t * t
        weights = np.stack([early, 1 - early - late, late])
        pulled = (own_control[arc] + np.array([[-1], [0], [1]])).ravel()
        total, x, y = (
            np.bincount(pulled, (weights * each).ravel(), len(controls))[own_control]
            for each in (1, misses.real, misses.imag)
        )
        controls[own_control] += _PULL * (x + 1j * y) / np.maximum(total, 0.1)

    # Between two points the curve could stray unseen.
    onward = [np.diff(each, append=0) for each in (parameters, points)]
    for each in onward:
        each[last] = 0
    shares = np.arange(4)[:, None] / 4
    places = on_curve(parameters + shares * onward[0])[0]
    errors = abs(places - points - shares * onward[1]).max(axis=0)
    return controls, np.maximum.reduceat(errors, starts)
