"""The BSDS boundary benchmark: arrays in, scores out.

`mmseg_edge.benchmark.plots` is imported on its own, since matplotlib is slow to load.
"""

from .bootstrap import Estimate, compare, compare_runs, intervals
from .certainty import annotator_certainties, certainty_map
from .counts import edge_counts
from .error_maps import error_map
from .evaluation import evaluate, evaluate_folders
from .matlab_files import write_matlab_files
from .protocol import Protocol
from .records import measure
from .result_files import read_result, write_result
from .results import Result, pool
from .scores import Scores, summarize
from .suppression import suppress
from .thinning import thin

__all__ = [
    "Estimate",
    "Protocol",
    "Result",
    "Scores",
    "annotator_certainties",
    "certainty_map",
    "compare",
    "compare_runs",
    "edge_counts",
    "error_map",
    "evaluate",
    "evaluate_folders",
    "intervals",
    "measure",
    "pool",
    "read_result",
    "summarize",
    "suppress",
    "thin",
    "write_matlab_files",
    "write_result",
]
