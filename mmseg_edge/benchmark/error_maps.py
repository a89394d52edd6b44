"""Pictures of where a map is right and wrong."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..io import MapFolder, ThinMap, write_edge_map
from ..io.writing import check_replaceable, has_mark
from .counts import find_hits
from .label_widths import as_lines
from .protocol import Protocol, threshold_values
from .results import Result
from .scores import f_measure, recall_precision

# Told apart under each common colour blindness.
HIT, FALSE_ALARM, MISS = (0, 0, 0), (230, 97, 0), (60, 150, 255)
_SUFFIX, _MARK = ".errors.png", "mmseg-edge error map"


def error_map(
    edge_map: NDArray[np.float32],
    annotations: NDArray[np.bool_],
    protocol: Protocol,
    threshold: float,
) -> NDArray[np.uint8]:
    """An (H, W, 3) picture on white: hits in black, false alarms in orange and misses in blue."""
    protocol = protocol.for_map(isinstance(edge_map, ThinMap))
    hits = find_hits(np.asarray(edge_map), annotations, protocol, np.array([threshold], np.float32))
    picture = np.full((*edge_map.shape, 3), 255, np.uint8)
    _, rows, columns = np.nonzero(annotations)
    missed = ~hits.recalled[0]
    picture[rows[missed], columns[missed]] = MISS
    picture[hits.pixels] = np.where(hits.correct[0, :, None], HIT, FALSE_ALARM)
    return picture


def write_error_maps(out: Path, folder: MapFolder, result: Result, worst: int) -> list[Path]:
    """Draw the images with the lowest F at the ODS threshold, in place of any drawn before."""
    nearest = np.abs(threshold_values(result.settings.thresholds) - result.threshold).argmin()
    scores = f_measure(*recall_precision(result.counts[:, :, nearest].T))
    names = [result.names[index] for index in np.argsort(scores, kind="stable")[:worst]]
    paths = [out / f"{n:0{len(str(worst))}}_{name}{_SUFFIX}" for n, name in enumerate(names, 1)]
    for path in paths:
        check_replaceable(path, _MARK, "error map")
    for name, path in zip(names, paths, strict=True):
        image = folder.read(name)
        labels = as_lines(image.annotations, folder.encoding.thick_labels)
        picture = error_map(image.edge_map, labels, result.settings, result.threshold)
        write_edge_map(path, picture, mark=_MARK)
    for earlier in set(out.glob(f"*{_SUFFIX}")) - set(paths):
        if has_mark(earlier, _MARK):
            earlier.unlink()
    return paths
