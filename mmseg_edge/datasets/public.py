"""The public datasets, from where `mmseg-edge prepare` puts them."""

from pathlib import Path
from typing import Any, ClassVar

from mmseg.registry import DATASETS

from ..io import (
    IMAGE_SUFFIXES,
    Labels,
    Sample,
    files_by_stem,
    list_samples,
    listed,
    read_names,
    split_folders,
)
from ..io.files import list_files
from ..io.suffixes import KNOWN_SUFFIXES
from ..paths import default_data_root
from ..prepare import RECIPES
from ..prepare.multicue import FOLDS, TASKS
from .base import EdgeDataset


class PreparedDataset(EdgeDataset):
    """A prepared dataset. Each sample gets a `source`, which its augmented copies share.

    Args:
        data_root: The dataset's folder, if it is not in the usual place.
        **kwargs: Those of `EdgeDataset`.
    """

    recipe: ClassVar[str]
    known_splits: ClassVar[tuple[str, ...]]

    def __init__(self, data_root: str | None = None, **kwargs: Any) -> None:
        self.root = Path(data_root or default_data_root() / self.recipe).expanduser()
        super().__init__(str(self.root), **kwargs)

    def load_data_list(self) -> list[dict]:
        for split in set(self.splits) - set(self.known_splits):
            raise ValueError(
                f"{RECIPES[self.recipe].title} has no split {split!r}, only "
                + ", ".join(self.known_splits)
            )
        return super().load_data_list()

    def samples(self, split: str) -> list[Sample]:
        return self.pair(*split_folders(Path(), split))

    def describe(self, sample: Sample) -> dict:
        # A benchmark's labels are matched exactly as they were published.
        labels, source = Labels(sample.labels), f"{self.recipe}/{sample.image.stem}"
        return {**super().describe(sample), "labels": labels, "source": source}

    def is_as_published(self) -> bool:
        """Whether each part that is there has the published number of images."""
        parts = {self.root / name: part for name, part in RECIPES[self.recipe].parts.items()}
        present = filter(Path.is_dir, parts)
        return all(len(list_files(each, KNOWN_SUFFIXES)) == parts[each].count for each in present)

    def part(self, folder: str | Path) -> Path:
        """One of the dataset's folders, or an error that says where to get it."""
        return RECIPES[self.recipe].require(self.root, Path(folder).as_posix())

    def pair(self, images: str | Path, labels: str | Path) -> list[Sample]:
        return list_samples(self.part(images), self.part(labels))


@DATASETS.register_module()
class BSDS500Dataset(PreparedDataset):
    """BSDS500: 200 train, 100 val and 200 test images, with about five annotators each."""

    recipe, known_splits = "bsds500", ("train", "val", "test")


@DATASETS.register_module()
class BRINDDataset(PreparedDataset):
    """BSDS500's images and splits, with one label of every clear edge.

    Args:
        images_root: BSDS500's folder, if it is not beside this dataset's.
        **kwargs: Those of `PreparedDataset`.
    """

    recipe, known_splits = "brind", ("train", "val", "test")

    def __init__(self, images_root: str | None = None, **kwargs: Any) -> None:
        self.images_root = images_root
        super().__init__(**{"details": (1.0,), **kwargs})

    def samples(self, split: str) -> list[Sample]:
        root = Path(self.images_root or self.root.parent / "bsds500").expanduser()
        photos = files_by_stem(RECIPES["bsds500"].require(root, f"images/{split}"), IMAGE_SUFFIXES)
        labels = self.part("groundTruth/test" if split == "test" else "groundTruth/trainval")
        samples = [Sample(path, (labels / f"{name}.mat",)) for name, path in photos.items()]
        if missing := [each.image.stem for each in samples if not each.labels[0].is_file()]:
            raise ValueError(f"{labels} lacks the labels of these images:{listed(missing)}")
        return samples

    def describe(self, sample: Sample) -> dict:
        return {**super().describe(sample), "source": f"bsds500/{sample.image.stem}"}


@DATASETS.register_module()
class PascalEdgeDataset(PreparedDataset):
    """PASCAL Context's boundaries, as further training data. It has one label an image."""

    recipe, known_splits = "pascal", ("train",)


@DATASETS.register_module()
class HEDBSDSDataset(PreparedDataset):
    """96 augmented copies of BSDS500 train and val, with the mean of the annotators as labels."""

    recipe, known_splits = "hed-bsds", ("train",)

    def describe(self, sample: Sample) -> dict:
        original = sample.image.stem.rpartition("_")[2]
        labels = Labels(sample.labels, is_soft=True)
        return {**super().describe(sample), "labels": labels, "source": f"bsds500/{original}"}


@DATASETS.register_module()
class NYUDDataset(PreparedDataset):
    """NYUD v2. The papers train on its 795 images that are not for testing: train and val.

    Args:
        modality: "rgb", "hha", or "rgb-hha", which adds each RGB image's `hha_path`.
        val_list: A file that names the val images, in place of ours.
        **kwargs: Those of `PreparedDataset`.
    """

    recipe, known_splits, protocol = "nyud", ("train", "val", "test"), "nyud"

    def __init__(self, modality: str = "rgb", val_list: str | None = None, **kwargs: Any) -> None:
        if modality not in ("rgb", "hha", "rgb-hha"):
            raise ValueError(f"modality must be 'rgb', 'hha' or 'rgb-hha', not {modality!r}")
        self.modality, self.val_list = modality, val_list
        super().__init__(
            metainfo={**kwargs.pop("metainfo", {}), "is_hha": modality == "hha"}, **kwargs
        )

    def samples(self, split: str) -> list[Sample]:
        folder = "test" if split == "test" else "trainval"
        images = "hha" if self.modality == "hha" else "images"
        samples = self.pair(f"{images}/{folder}", f"groundTruth/{folder}")
        if split == "test":
            return samples
        return _select(samples, self.val_list or self.root / "splits/val.txt", split == "val")

    def describe(self, sample: Sample) -> dict:
        described = super().describe(sample)
        if self.modality == "rgb-hha":
            folder = self.part(f"hha/{sample.image.parent.name}")
            described["hha_path"] = str(folder / sample.image.name)
        return described


@DATASETS.register_module()
class MulticueDataset(PreparedDataset):
    """Multicue: 100 images, with six annotators of edges and five of boundaries.

    Args:
        task: "edges" or "boundaries".
        fold: Which of our three splits into 80 train and 20 test images to use: 1, 2 or 3.
        train_list: A file that names the train images, in place of a fold.
        test_list: The same for the test images. If one list is given, the rest are the other split.
        **kwargs: Those of `PreparedDataset`.
    """

    recipe, known_splits, protocol = "multicue", ("train", "test"), "multicue"

    def __init__(
        self,
        task: str = "edges",
        fold: int = 1,
        train_list: str | None = None,
        test_list: str | None = None,
        **kwargs: Any,
    ) -> None:
        if task not in TASKS or fold not in FOLDS:
            raise ValueError(f"task is one of {TASKS} and fold of {FOLDS}, not {task!r} and {fold}")
        self.task, self.fold = task, fold
        self.lists = {"train": train_list, "test": test_list}
        super().__init__(**kwargs)

    def samples(self, split: str) -> list[Sample]:
        samples = self.pair("images/all", f"groundTruth/{self.task}")
        if own := self.lists[split]:
            return _select(samples, own, True)
        if other := self.lists["train"] or self.lists["test"]:
            return _select(samples, other, False)
        return _select(samples, self.root / f"splits/test_{self.fold}.txt", split == "test")


def _select(samples: list[Sample], path: str | Path, listed_ones: bool) -> list[Sample]:
    """The samples that a file names, or all the others."""
    names = set(read_names(Path(path).expanduser()))
    if unknown := names - {sample.image.stem for sample in samples}:
        raise ValueError(f"{path} names images that the dataset lacks:{listed(sorted(unknown))}")
    if not (chosen := [each for each in samples if (each.image.stem in names) == listed_ones]):
        raise ValueError(f"{path} names every image, and so leaves none for the other split")
    return chosen
