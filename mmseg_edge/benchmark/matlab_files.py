"""The text files that the MATLAB benchmark writes, and that plotting scripts read."""

import hashlib
import io
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..io import decoding, naming
from ..io.writing import has_mark, in_the_way, write_together
from .protocol import threshold_values
from .results import Result
from .scores import best_point, counts_at_best, f_measure, recall_precision

SCORES_FILE, CURVE_FILE, IMAGES_FILE = "eval_bdry.txt", "eval_bdry_thr.txt", "eval_bdry_img.txt"
# The format has no room for a mark, and MATLAB's own files look just like ours.
_CHECKSUMS_FILE = ".mmseg-edge.sha256"


def check_matlab_folder(folder: str | Path) -> None:
    """Refuse to replace any of the three files unless we wrote it."""
    for path in (Path(folder, name) for name in (SCORES_FILE, CURVE_FILE, IMAGES_FILE)):
        if path.exists() and not has_mark(
            Path(folder, _CHECKSUMS_FILE), _checksum(path.read_bytes())
        ):
            raise in_the_way(path, "output of --matlab")


def write_matlab_files(folder: str | Path, result: Result) -> None:
    """Write `eval_bdry.txt`, `eval_bdry_thr.txt` and `eval_bdry_img.txt`, creating the folder."""
    check_matlab_folder(folder)
    curve = np.array(result.recall), np.array(result.precision)
    ois_point = recall_precision(counts_at_best(result.counts).sum(axis=0))
    tables = {
        SCORES_FILE: [[*best_point(*curve), *ois_point, result.ois, result.ap]],
        CURVE_FILE: np.transpose([threshold_values(len(curve[0])), *curve, f_measure(*curve)]),
        IMAGES_FILE: [[n, *best] for n, best in enumerate(result.images.values(), 1)],
    }
    files = {}
    for name, table in tables.items():
        np.savetxt(text := io.BytesIO(), np.array(table), "%10g")
        files[Path(folder, name)] = text.getvalue()
    # The earlier files stay listed, as a kill may leave some of them in place.
    ours = [*files.values(), *(path.read_bytes() for path in files if path.exists())]
    write_together(
        {Path(folder, _CHECKSUMS_FILE): "\n".join(map(_checksum, ours)).encode(), **files}
    )


def read_matlab_curve(path: Path) -> tuple[NDArray, NDArray]:
    """The recall and the precision in an `eval_bdry_thr.txt`, whose thresholds may be missing."""
    with naming(path):
        with decoding():
            table = np.loadtxt(path, ndmin=2, encoding="utf-8-sig")
        if table.shape[1] not in (3, 4) or not ((table >= 0) & (table <= 1)).all():
            raise ValueError(
                f"is not an {CURVE_FILE}: threshold, recall, precision and F in [0, 1]"
            )
        recall, precision, f = table.T[-3:]
        if not np.allclose(f_measure(recall, precision), f, atol=0.01):
            raise ValueError("its last column is not the F-measure of the two before")
        if table.shape[1] == 4 and _stops_early(table[:, 0]) and recall[-1] > 0.01:
            raise ValueError(f"is cut short: its thresholds stop at {table[-1, 0]:g}")
        return recall, precision


def _stops_early(thresholds: NDArray) -> bool:
    """Whether these are just the first of the benchmark's evenly spaced thresholds."""
    step, count = thresholds[0], len(thresholds)
    is_even = np.allclose(thresholds, step * np.arange(1, count + 1), rtol=1e-3)
    return bool(is_even and 0 < step * (count + 1.5) < 1)


def _checksum(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()
