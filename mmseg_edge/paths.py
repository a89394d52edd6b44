"""Where datasets and the shipped configs are."""

import os
from pathlib import Path


def default_data_root() -> Path:
    """The folder that holds prepared datasets: $MMSEG_EDGE_DATA, or ./data."""
    return Path(os.environ.get("MMSEG_EDGE_DATA") or "data")


def configs_folder() -> Path:
    """The shipped configs: inside an installed package, or beside it in a checkout."""
    package = Path(__file__).resolve().parent
    installed = package / ".mim" / "configs"
    return installed if installed.is_dir() else package.parent / "configs"
