"""From an edge map's crests to strokes.

Points that choose each other as neighbours form chains. Chains that point at each other are joined,
across gaps and through junctions. The faint and the short are dropped, and an end that stops just
before another stroke is led up to it.

Lengths are in the map's pixels, and places are complex numbers.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..crests import Crests, Indices, as_complex, find_crests
from ..ridges import as_strengths
from .chains import Chains, smoothed, walk
from .strokes import Strokes

# A stroke runs on down to the threshold, if it reaches this many times that.
_HIGH = 1.15
# A speck or spur has fewer points of its own, or spans fewer pixels even with its gaps closed.
_FEWEST_POINTS, _LEAST_SPAN = 5, 7
_WIDEST_GAP = 6
# The cosine of the sharpest turn into a gap. Ends that all but touch may also turn a corner.
_SHARPEST_TURN, _TOUCHING = 0.85, 3
_ENDS_AT_ONCE = 4096


def trace(edges: Crests | ArrayLike, threshold: float) -> Strokes:
    """The strokes of an (H, W) thin map, or of the crests that reach the threshold.

    >>> thin_map = np.zeros((20, 70))
    >>> thin_map[8, 10:30] = thin_map[8, 33:55] = thin_map[15, 20:23] = 0.8
    >>> (stroke,) = trace(thin_map, 0.5)
    >>> stroke.points[[0, -1]].tolist(), round(stroke.strength, 2)
    ([[10.0, 8.0], [54.0, 8.0]], 0.8)
    """
    check_threshold(threshold)
    crests = edges if isinstance(edges, Crests) else _crests_of(edges, threshold)
    places = as_complex(crests.places / crests.zoom)
    own, following = np.arange(len(places)), crests.following
    is_mutual = (following[:, following] == own).any(axis=0) & (following != own)
    links = np.where(is_mutual, following, -1)
    _join_ends(walk(links), links, crests, places)
    chains = walk(links)

    strengths = crests.strengths[chains.points]
    peaks, totals = (each.reduceat(strengths, chains.first) for each in (np.maximum, np.add))
    # The second bar keeps a threshold near 1 within reach.
    high = min(_HIGH * threshold, 1 - (1 - threshold) / _HIGH)
    chosen = (peaks >= high) & (chains.counts >= _FEWEST_POINTS)
    means = (totals / chains.counts)[chosen]
    chains = _led_up(chains.only(chosen), crests, places)
    is_long = _spans(chains, crests) >= _LEAST_SPAN
    chains, means = chains.only(is_long), means[is_long]
    lines = _led_out(Chains(as_complex(crests.places[chains.points, ::-1]), chains.counts), crests)
    points, counts = smoothed(lines, crests.zoom.mean())
    return Strokes(np.c_[points.real, points.imag], counts, means, crests.shape)


def _crests_of(thin_map: ArrayLike, threshold: float) -> Crests:
    thin = as_strengths(thin_map)
    return find_crests(thin, thin, threshold)


def check_threshold(threshold: float) -> None:
    if not 0 < threshold <= 1:
        raise ValueError(f"the threshold must be above 0 and at most 1, not {threshold}")


def _near(crests: Crests, points: Indices, others: Indices) -> tuple[Indices, Indices]:
    """All pairs within a gap of each other, as indices into `points` and into `others`."""
    numbers = np.full([side + 2 * _WIDEST_GAP for side in crests.grid], -1, np.int32)
    centres = (crests.pixels + _WIDEST_GAP) @ (numbers.shape[1], 1)
    numbers.put(centres[others], np.arange(len(others)))
    rows, columns = np.mgrid[2 * (slice(-_WIDEST_GAP, _WIDEST_GAP + 1),)]
    disc = (rows * numbers.shape[1] + columns)[np.hypot(rows, columns) <= _WIDEST_GAP]
    pairs = [np.zeros((2, 0), np.intp)]
    for start in range(0, len(points), _ENDS_AT_ONCE):
        found = numbers.take(centres[points[start : start + _ENDS_AT_ONCE], None] + disc).ravel()
        hits = np.flatnonzero(found >= 0)
        pairs.append(np.stack([start + hits // len(disc), found[hits]]))
    first, second = np.hstack(pairs)
    return first, second


def _cosines(steps: NDArray, headings: NDArray) -> NDArray:
    return (steps * headings.conj()).real / np.maximum(abs(steps), 1e-9)


def _join_ends(chains: Chains, links: Indices, crests: Crests, places: NDArray) -> None:
    """Link pairs of ends in place, the nearest and straightest first."""
    ends, headings = chains.ends(places[chains.points])
    ends = chains.points[ends]
    first, second = _near(crests, ends, ends)
    gaps = places[ends[second]] - places[ends[first]]
    turns = np.minimum(_cosines(gaps, headings[first]), _cosines(-gaps, headings[second]))
    onward = -_cosines(headings[first], headings[second])
    is_touching = (abs(gaps) <= _TOUCHING) & (onward > -_SHARPEST_TURN)
    allowed = np.flatnonzero((first < second) & ((turns >= _SHARPEST_TURN) | is_touching))
    costs = (abs(gaps) + _TOUCHING) * (3 - turns - onward)
    order = allowed[np.argsort(costs[allowed], kind="stable")]
    partners: dict[int, int] = {}
    for one, other in zip(ends[first[order]].tolist(), ends[second[order]].tolist(), strict=True):
        if one not in partners and other not in partners:
            partners[one], partners[other] = other, one
    joined = np.array(list(partners), np.intp)
    links[links[:, joined].argmin(axis=0), joined] = list(partners.values())


def _led_up(chains: Chains, crests: Crests, places: NDArray) -> Chains:
    """Extend each end to a stroke that lies just ahead. Suppression breaks lines there."""
    ends, headings = chains.ends(places[chains.points])
    end, other = _near(crests, chains.points[ends], chains.points)
    gaps = places[chains.points[other]] - places[chains.points[ends[end]]]
    turns = _cosines(gaps, headings[end])
    allowed = np.flatnonzero(turns >= _SHARPEST_TURN)
    order = allowed[np.argsort((abs(gaps) * (3 - 2 * turns))[allowed], kind="stable")]
    best = order[np.unique(end[order], return_index=True)[1]]
    ends, targets = ends[end[best]], chains.points[other[best]]
    # Of two ends that face each other, one is enough.
    partners = np.full(len(places), -1)
    partners[chains.points[ends]] = targets
    is_needed = (partners[targets] != chains.points[ends]) | (targets < chains.points[ends])
    return chains.extended(ends[is_needed], targets[is_needed])


def _spans(chains: Chains, crests: Crests) -> Indices:
    """The longer side of the box around each chain."""
    pixels = crests.pixels[chains.points]
    lowest, highest = (each.reduceat(pixels, chains.first) for each in (np.minimum, np.maximum))
    return (highest - lowest).max(axis=1) + 1


def _led_out(lines: Chains, crests: Crests) -> Chains:
    """Extend the ends that are about to leave the image, as the thin map fades there."""
    corner = complex(crests.shape[1] - 1, crests.shape[0] - 1)

    def inside(points: NDArray) -> NDArray:
        return points.real.clip(0, corner.real) + 1j * points.imag.clip(0, corner.imag)

    lines = lines._replace(points=inside(lines.points))
    ends, headings = lines.ends(lines.points)
    reach = np.linspace(0, _WIDEST_GAP * crests.zoom.mean(), 4 * _WIDEST_GAP)
    ahead = lines.points[ends, None] + headings[:, None] * reach
    is_out = ahead != inside(ahead)
    leaving = np.flatnonzero(is_out[:, -1])
    return lines.extended(ends[leaving], inside(ahead[leaving, is_out[leaving].argmax(axis=1)]))
