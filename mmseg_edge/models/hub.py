"""Weights that others publish, from the model hub or from a folder of the user's."""

import os
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor

from ..io import decoding, naming
from ..io.source_marks import source_mark

FOLDER_VARIABLE, _FILE = "MMSEG_EDGE_ENCODERS", "model.safetensors"


class Published(NamedTuple):
    """A repository of the hub, at one commit, so that its weights can never change under a head."""

    repository: str
    revision: str
    sha256: str

    def __repr__(self) -> str:
        return f"Published(repository={self.repository!r}, revision={self.revision!r})"


def read_published(source: Published) -> dict[str, Tensor]:
    """Read the weights from $MMSEG_EDGE_ENCODERS if that is set, or download them once."""
    if folder := os.environ.get(FOLDER_VARIABLE):
        path = Path(folder).expanduser() / source.repository / _FILE
        if not path.is_file():
            raise FileNotFoundError(f"{path} is missing. {_how_to_fetch(source)}")
        # Other weights of the same shapes would give wrong edges and no error.
        if source_mark(path) != source.sha256:
            raise ValueError(f"{path} is not the published file. {_how_to_fetch(source)}")
    else:
        try:
            path = Path(hf_hub_download(source.repository, _FILE, revision=source.revision))
        except OSError as error:
            raise ConnectionError(
                f"{source.repository} cannot be downloaded. {_how_to_fetch(source)}"
            ) from error
    with naming(path), decoding():
        return load_file(path)


def _how_to_fetch(source: Published) -> str:
    return (
        f"Fetch https://huggingface.co/{source.repository}/resolve/{source.revision}/{_FILE}, "
        f"save it as FOLDER/{source.repository}/{_FILE}, and set {FOLDER_VARIABLE}=FOLDER"
    )
