"""The benchmark's settings."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .matching import check_max_dist

MAX_THRESHOLDS = 1000
MAX_NMS_RADIUS = 100
# NYUD's radius is that of EDTER's scripts, which RankED uses.
_NAMED: dict[str, dict[str, Any]] = {
    "bsds": {},
    "nyud": {"max_dist": 0.011, "nms_radius": 2},
    "multicue": {},
}


@dataclass(frozen=True)
class Protocol:
    """How to score, and what to score besides. The defaults are BSDS500's, for soft maps.

    Attributes:
        nms: Apply non-maximum suppression first. Maps that are thin already must skip it.
        max_dist: How far apart matched pixels may be, as a share of the image's diagonal.
        thresholds: How many thresholds to try, evenly spaced strictly between 0 and 1.
        nms_radius: How many pixels suppression looks on either side of an edge.
        thinning: Thin each thresholded map.
        by_certainty: Also score against just the labels that enough annotators agree on.
        crisp: Also score with neither suppression nor thinning, and measure the crispness.
    """

    nms: bool = True
    max_dist: float = 0.0075
    thresholds: int = 99
    nms_radius: int = 1
    thinning: bool = True
    by_certainty: bool = False
    crisp: bool = False

    def __post_init__(self) -> None:
        check_max_dist(self.max_dist)
        for name, limit in ("thresholds", MAX_THRESHOLDS), ("nms_radius", MAX_NMS_RADIUS):
            if (value := getattr(self, name)) not in range(1, limit + 1):
                raise ValueError(f"{name} must be a whole number from 1 to {limit}, not {value}")

    @classmethod
    def named(cls, protocol: str = "bsds", **settings: Any) -> "Protocol":
        """A dataset's protocol, with any of its settings changed.

        >>> Protocol.named("nyud", nms=False).max_dist
        0.011
        """
        if protocol.lower() not in _NAMED:
            raise ValueError(f"the protocols are {', '.join(_NAMED)}, not {protocol!r}")
        return cls(**{**_NAMED[protocol.lower()], **settings})

    def describe(self) -> str:
        """Every setting that ODS, OIS and AP depend on.

        >>> Protocol.named("nyud").describe()
        'tolerance 0.011, 99 thresholds, NMS of radius 2, thinning'
        """
        nms = f"NMS of radius {self.nms_radius}" if self.nms else "no NMS"
        thinning = "thinning" if self.thinning else "no thinning"
        return f"tolerance {self.max_dist:g}, {self.thresholds} thresholds, {nms}, {thinning}"

    def for_map(self, is_thin: bool) -> "Protocol":
        """These settings, less suppression for a map that is known to have had it."""
        return replace(self, nms=False) if is_thin else self

    def for_crisp_scores(self) -> "Protocol":
        """These settings, for scoring a map just as it is."""
        return replace(self, nms=False, thinning=False)


def threshold_values(count: int) -> NDArray[np.float64]:
    """The benchmark's thresholds: 0.01, 0.02 … 0.99 when there are 99."""
    return np.arange(1, count + 1) / (count + 1)


def lowest_values_on(count: int) -> NDArray[np.float32]:
    """The lowest value that each threshold switches on, with ties falling as they do in MATLAB.

    Its linspace rounds some thresholds up, so that 85/255, for one, is off at 1/3.
    """
    exact = threshold_values(count)
    spaced = exact[0] + np.arange(count) * ((1 - exact[0]) - exact[0]) / max(count - 1, 1)
    lowest = exact.astype(np.float32)
    return np.where(spaced > exact, np.nextafter(lowest, np.float32(1)), lowest)
