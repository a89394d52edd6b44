"""Weights that others publish, from the model hub or from a folder of the user's."""

import os
from collections.abc import Iterable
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


def read_published(source: Published) -> dict[str, Tensor]:
    """Read the weights from $MMSEG_EDGE_ENCODERS if that is set, or download them once."""
    if folder := os.environ.get(FOLDER_VARIABLE):
        path = Path(folder).expanduser() / source.repository / _FILE
        if not path.is_file():
            raise FileNotFoundError(f"{path} is missing")
        # Other weights of the same shapes would give wrong edges and no error.
        if source_mark(path) != source.sha256:
            raise OSError(f"{path} is not the published file")
    else:
        try:
            path = Path(hf_hub_download(source.repository, _FILE, revision=source.revision))
        except Exception as error:
            # The hub's client raises its own HTTP library's errors too.
            cause = f"{source.repository} cannot be downloaded ({type(error).__name__})"
            raise ConnectionError(cause) from error
    with naming(path), decoding():
        return load_file(path)


def how_to_fetch(sources: Iterable[Published]) -> str:
    """What someone with no network must do."""
    lines = [f"To work offline, set {FOLDER_VARIABLE} to a folder with these files in it:"]
    for repository, revision, _ in dict.fromkeys(sources):
        address = f"https://huggingface.co/{repository}/resolve/{revision}/{_FILE}"
        lines.append(f"  {repository}/{_FILE}, from {address}")
    return "\n".join(lines)
