"""Files in, arrays out."""

from .annotations import as_annotations, check_sizes_agree, read_annotations, write_annotations
from .edge_maps import ThinMap, as_edge_map, to_8bit, write_edge_map
from .encoding import Encoding, Look, check_looks
from .files import decoding, files_by_stem, listed, naming
from .labels import Labels
from .lists import read_names, read_pairs
from .map_folders import MapFolder
from .samples import Sample, list_samples, split_folders
from .suffixes import IMAGE_SUFFIXES, MAP_SUFFIXES

__all__ = [
    "IMAGE_SUFFIXES",
    "MAP_SUFFIXES",
    "Encoding",
    "Labels",
    "Look",
    "MapFolder",
    "Sample",
    "ThinMap",
    "as_annotations",
    "as_edge_map",
    "check_looks",
    "check_sizes_agree",
    "decoding",
    "files_by_stem",
    "list_samples",
    "listed",
    "naming",
    "read_annotations",
    "read_names",
    "read_pairs",
    "split_folders",
    "to_8bit",
    "write_annotations",
    "write_edge_map",
]
