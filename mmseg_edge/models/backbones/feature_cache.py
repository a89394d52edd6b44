"""Keeping a frozen encoder's features on disk, so that training computes them only once.

Shapes: H rows by W columns, and C channels.
"""

import hashlib
import logging
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import torch
from mmengine.logging import print_log
from platformdirs import user_cache_path
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from ...io.writing import write_whole

# Raise this whenever an encoder starts to give other values.
_DEFINITION = 1
_SUFFIX = ".features"
_SPARE_BYTES = 2e9


class FeatureCache:
    """Files named by a hash of an image's pixels and of the encoder, so none can be out of date.

    Any number of processes may share the folder. Once it is full, further features are computed
    each time: training visits all images in turn, so dropping old files would gain nothing.

    Args:
        gigabytes: How much the files may take. The disk's last 2 GB are also left free.
        folder: By default `features` in the user's cache folder, which all runs share.
        bfloat16: Encode in that precision, which recent processors do twice as fast. The files
            hold it in any case.
    """

    def __init__(
        self, gigabytes: float = 20.0, folder: str | Path | None = None, bfloat16: bool = False
    ) -> None:
        if not gigabytes >= 0:
            raise ValueError(f"the feature cache needs 0 or more gigabytes, not {gigabytes}")
        self.folder = Path(folder or user_cache_path("mmseg-edge") / "features").expanduser()
        self.budget, self._is_full = gigabytes * 1e9, gigabytes == 0
        self.dtype = torch.bfloat16 if bfloat16 else torch.float32

    def features(
        self, image: Tensor, maker: object, compute: Callable[[], list[Tensor]]
    ) -> list[Tensor]:
        """What `compute` gives for a (3, H, W) image, as (H / stride, W / stride, C) maps."""
        key = hashlib.sha256(repr((_DEFINITION, maker, self.dtype, image.shape)).encode())
        key.update(image.cpu().contiguous().numpy().data)
        path = self.folder / (key.hexdigest() + _SUFFIX)
        with suppress(FileNotFoundError, SafetensorError), safe_open(path, "pt") as stored:
            # The tensors map the file, so a crop reads only its own part.
            return [stored.get_tensor(str(level)) for level in range(len(stored.keys()))]
        levels = [each.to("cpu", torch.bfloat16).contiguous() for each in compute()]
        if self._has_room(sum(each.nbytes for each in levels)):
            contents = save({str(level): each for level, each in enumerate(levels)})
            write_whole(path, contents, durable=True)
        return levels

    def _has_room(self, size: int) -> bool:
        if not self._is_full:
            self.folder.mkdir(parents=True, exist_ok=True)
            with os.scandir(self.folder) as entries:
                used = sum(each.stat().st_size for each in entries if each.name.endswith(_SUFFIX))
            if size > min(self.budget - used, shutil.disk_usage(self.folder).free - _SPARE_BYTES):
                self._is_full = True
                print_log(
                    f"The feature cache is full at {used / 1e9:.1f} GB, so training will be "
                    f"slower. Raise FeatureCacheHook's `gigabytes`, or empty {self.folder}",
                    "current",
                    logging.WARNING,
                )
        return not self._is_full
