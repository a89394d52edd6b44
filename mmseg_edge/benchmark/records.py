"""Everything that a protocol measures on one image, in a few kilobytes.

Shapes: T thresholds. Counts are (4, T), as `edge_counts` returns them.
"""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..io import ThinMap
from .certainty import annotator_certainties
from .counts import find_hits
from .protocol import Protocol
from .suppression import crispness

# Those of RankED's Table 6. Every label is above the first.
CERTAINTY_LEVELS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)


class LabelSummary(NamedTuple):
    """How many annotators an image has, and a hash of their pixels that ignores their order."""

    annotators: int
    digest: str

    @classmethod
    def of(cls, annotations: NDArray[np.bool_]) -> "LabelSummary":
        packed = sorted(np.packbits(each).tobytes() for each in annotations)
        digest = hashlib.sha256(b"".join([repr(annotations.shape).encode(), *packed]))
        return cls(len(annotations), digest.hexdigest()[:16])


@dataclass(frozen=True)
class Record:
    """One image's counts.

    Attributes:
        name: The image's name.
        suppressed: Whether the scorer applied non-maximum suppression.
        counts: Under the protocol.
        by_certainty: For each of `CERTAINTY_LEVELS`, if the protocol asks for them.
        crisp: With neither suppression nor thinning, if the protocol asks for them.
        crispness: The share of the map's sum that survives suppression; None for an empty map.
        labels: What it was scored against.
    """

    name: str
    suppressed: bool
    counts: NDArray[np.int64]
    by_certainty: list[NDArray[np.int64]]
    crisp: NDArray[np.int64] | None
    crispness: float | None
    labels: LabelSummary


def measure(
    name: str, edge_map: NDArray[np.float32], annotations: NDArray[np.bool_], protocol: Protocol
) -> Record:
    """Measure an (H, W) map in [0, 1] against its (K, H, W) labels."""
    protocol = protocol.for_map(isinstance(edge_map, ThinMap))
    edge_map = np.asarray(edge_map)
    hits = find_hits(edge_map, annotations, protocol)
    by_certainty, crisp, sharpness = [], None, None
    if protocol.by_certainty:
        certainties = annotator_certainties(annotations, protocol.max_dist)[annotations]
        by_certainty = [hits.counts(certainties >= np.float32(each)) for each in CERTAINTY_LEVELS]
    if protocol.crisp:
        crisp = find_hits(edge_map, annotations, protocol.for_crisp_scores()).counts()
        sharpness = crispness(edge_map)
    labels = LabelSummary.of(annotations)
    return Record(name, protocol.nms, hits.counts(), by_certainty, crisp, sharpness, labels)
