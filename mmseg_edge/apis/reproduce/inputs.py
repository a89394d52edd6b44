"""The files that runs read. Their contents, and not their paths, are part of a run's identity."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from mmengine.config import Config
from mmengine.registry import init_default_scope
from mmseg.registry import DATASETS

from ... import plugin  # noqa: F401
from ...datasets.public import PreparedDataset
from ...engine.samples import samples_of
from ...threads import in_threads
from .scales import leaf_datasets


class Inputs:
    """Reads each dataset and each file once.

    Attributes:
        missing: What could not be found, with where to get it.
        not_as_published: The public datasets that have more or fewer images than they should.
    """

    def __init__(self) -> None:
        self.missing: dict[str, None] = {}
        self.not_as_published: dict[str, None] = {}
        self._datasets: dict[str, str] = {}
        self._files: dict[Path, str] = {}

    def digests(self, config: Config, tool: str) -> list[str]:
        """Hashes of the data that a "train" or a "test" reads, and of any files of weights."""
        digests = []
        for settings in leaf_datasets(config[f"{tool}_dataloader"].dataset):
            settings = {**settings, "pipeline": []}
            if str(settings) not in self._datasets:
                self._datasets[str(settings)] = self._dataset(settings)
            digests.append(self._datasets[str(settings)])
        names = (
            config.model.get("weights"),
            config.model.backbone.get("weights"),
            config.get("load_from"),
        )
        paths = (Path(name).expanduser() for name in names if name)
        return digests + [self._file(path) for path in paths if path.is_file()]

    def _dataset(self, settings: dict) -> str:
        init_default_scope("mmseg")
        try:
            dataset = DATASETS.build(settings)
        except FileNotFoundError as error:
            self.missing[str(error)] = None
            return "missing"
        if isinstance(dataset, PreparedDataset) and not dataset.is_as_published():
            self.not_as_published[dataset.recipe] = None
        samples = in_threads(self._sample, samples_of(dataset), None)
        return hashlib.sha256("".join(samples).encode()).hexdigest()

    def _sample(self, sample: dict) -> str:
        return repr([sample["name"], *map(self._file, _paths(sample))])

    def _file(self, path: Path) -> str:
        if path not in self._files:
            self._files[path] = hashlib.sha256(path.read_bytes()).hexdigest()
        return self._files[path]


def _paths(sample: dict) -> Iterator[Path]:
    yield from (Path(sample[key]) for key in ("img_path", "hha_path") if key in sample)
    yield from sample["labels"].paths
