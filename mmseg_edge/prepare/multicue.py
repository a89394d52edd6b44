"""Multicue, by Mély, Kim, McGill, Guo and Serre (Vision Research 2016)."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from .recipe import Part, Recipe, join_annotators

_ANNOTATORS = {"edges": 6, "boundaries": 5}
TASKS = tuple(_ANNOTATORS)
FOLDS = (1, 2, 3)
_NAME = r"(\d+_left_\d+)"


def _splits(names: list[str]) -> dict[str, list[str]]:
    """A fifth of the images for each fold. Unlike a generator's, a hash's order never changes."""

    def test_names(fold: int) -> list[str]:
        order = sorted(names, key=lambda name: hashlib.sha256(f"{fold}:{name}".encode()).digest())
        return sorted(order[: max(len(names) // 5, 1)])

    return {f"test_{fold}": test_names(fold) for fold in FOLDS}


def _store_labels(files: Sequence[Path], folder: Path, name: str) -> None:
    if len(files) != (expected := _ANNOTATORS[folder.name]):
        raise ValueError(f"{name} has {len(files)} labels of {folder.name}, but needs {expected}")
    # The files have 16 bits, and whatever is not 0 is an edge.
    join_annotators(files, folder, name, threshold=1e-5)


MULTICUE = Recipe(
    name="multicue",
    title="Multicue",
    where=(
        "multicue-dataset.tar.bz2 from https://serre-lab.clps.brown.edu/resource/multicue/ "
        "(PiDiNet's multicue_v2 lacks the separate annotators)"
    ),
    parts={
        # Only one frame of each clip is labelled.
        "images/all": Part("images", rf"images/{_NAME}\.png", 100, picked_by="groundTruth/edges"),
        **{
            f"groundTruth/{task}": Part(
                f"labels of {task}", rf"{task}/{_NAME}\.[^/.]+\.png", 100, _store_labels
            )
            for task in TASKS
        },
    },
    pairs=[("images/all", f"groundTruth/{task}") for task in TASKS],
    max_bytes=20_000_000_000,
    splits=_splits,
)
