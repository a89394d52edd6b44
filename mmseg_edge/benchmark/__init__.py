"""The BSDS boundary benchmark: arrays in, scores out."""

from .certainty import annotator_certainties, certainty_map
from .counts import Protocol, edge_counts
from .evaluation import evaluate, evaluate_folders
from .scores import Scores, summarize
from .suppression import suppress
from .thinning import thin

__all__ = [
    "Protocol",
    "Scores",
    "annotator_certainties",
    "certainty_map",
    "edge_counts",
    "evaluate",
    "evaluate_folders",
    "summarize",
    "suppress",
    "thin",
]
