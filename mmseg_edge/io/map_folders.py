"""A folder of edge maps, with their labels."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .annotations import check_sizes_agree
from .edge_maps import MARK, read_stored_map
from .encoding import Encoding, Look
from .files import check_folders, naming, normalized
from .label_folders import pair_with_labels
from .labels import Labels
from .suffixes import MAP_SUFFIXES
from .writing import has_mark


class LabelledMap(NamedTuple):
    """An (H, W) map in [0, 1] and its (K, H, W) labels, both bright on black."""

    edge_map: NDArray[np.float32]
    annotations: NDArray[np.bool_]
    is_thin: bool
    look: Look


class MapFolder:
    """Pairs the files at once, and reads each pair on demand. `only` picks images by name."""

    def __init__(
        self,
        maps: str | Path,
        labels: str | Path,
        encoding: Encoding,
        only: Collection[str] | None = None,
    ) -> None:
        check_folders(maps, labels)
        self.encoding = encoding
        pairs = pair_with_labels(Path(maps), MAP_SUFFIXES, Path(labels), only)
        self.files = {normalized(path.stem): (path, each) for path, each in pairs}

    def read(self, name: str) -> LabelledMap:
        map_path, label_paths = self.files[name]
        with naming(map_path):
            values, is_thin = read_stored_map(map_path)
            edge_map, look = self.encoding.edge_map(values)
        if look == "too shallow" and has_mark(map_path, MARK):
            # Our own maps have the right scale, so this one found next to nothing.
            look = "blank"
        annotations = Labels(tuple(label_paths), self.encoding.label_polarity).annotations()
        with naming(f"{map_path} and {label_paths[0]}"):
            check_sizes_agree("map", edge_map.shape, annotations)
        with naming(map_path):
            self.encoding.check_polarity(edge_map, annotations)
        return LabelledMap(edge_map, annotations, is_thin, look)
