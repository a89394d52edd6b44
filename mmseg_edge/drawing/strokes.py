"""Strokes: the lines of a drawing, as polylines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..crests import Indices, counted_off


class Stroke(NamedTuple):
    """One line. If it is a loop, its last point is its first.

    Attributes:
        points: (N, 2) x and y, about a pixel apart. The top left pixel's centre is (0, 0).
        strength: The mean of the thin map along it.
    """

    points: NDArray[np.float64]
    strength: float


@dataclass(frozen=True, eq=False)
class Strokes(Sequence[Stroke]):
    """A sequence of S strokes, stored end to end.

    Attributes:
        points: (N, 2) x and y of all strokes.
        counts: (S,) how many points each has, two at least.
        strengths: (S,) each one's strength.
        shape: The image's height and width.
    """

    points: NDArray[np.float64]
    counts: Indices
    strengths: NDArray[np.float64]
    shape: tuple[int, ...]

    def resized(self, shape: tuple[int, int]) -> "Strokes":
        """For the image at another height and width."""
        points = (self.points + 0.5) * np.divide(shape, self.shape)[::-1] - 0.5
        return replace(self, points=points, shape=shape)

    def __len__(self) -> int:
        return len(self.counts)

    def __iter__(self) -> Iterator[Stroke]:
        return map(Stroke, np.split(self.points, self.counts.cumsum()), self.strengths.tolist())

    def __getitem__(self, index: Any) -> Any:
        """A stroke by its number, or some of them by a slice or a mask."""
        chosen, counts = np.arange(len(self))[index], self.counts[index]
        starts = (self.counts.cumsum() - self.counts)[chosen]
        if chosen.ndim == 0:
            return Stroke(self.points[starts : starts + counts], float(self.strengths[chosen]))
        owners, places = counted_off(counts)
        points = self.points[starts[owners] + places]
        return Strokes(points, counts, self.strengths[chosen], self.shape)
