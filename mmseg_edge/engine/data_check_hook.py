"""Refusing, before the first step, data that would spoil a training."""

from pathlib import Path

import numpy as np
from mmengine.dist import master_only
from mmengine.hooks import Hook
from mmengine.runner import Runner
from mmseg.registry import DATASETS, HOOKS

from ..benchmark import thin
from ..benchmark.threads import in_threads
from ..io import listed
from ..io.duplicates import find_duplicates
from ..io.photos import read_photo

# In pixels, on average. No pen is wider.
_WIDEST_STROKE = 10


@HOOKS.register_module()
class DataCheckHook(Hook):
    """Read users' own files once, and refuse val or test images that are also trained on.

    Images of the public datasets are compared by their `source`, and all others by their content.

    Args:
        allow_leaks: Skip that comparison.
    """

    priority = "VERY_HIGH"

    def __init__(self, allow_leaks: bool = False) -> None:
        self.allow_leaks = allow_leaks

    @master_only
    def before_train(self, runner: Runner) -> None:
        training, held_out = _samples(runner.train_dataloader.dataset), {}
        _check_own_files(training)
        if runner.val_loop is not None:
            held_out["validation"] = _samples(runner.val_dataloader.dataset)
            # Merged labels refuse this.
            held_out["validation"][0]["labels"].annotations()
            _check_own_files(held_out["validation"])
        if self.allow_leaks:
            return
        if loader := runner.cfg.get("test_dataloader"):
            try:
                held_out["test"] = _samples(DATASETS.build(loader.dataset))
            except FileNotFoundError as error:
                runner.logger.warning(f"There is no test set to check, or to score later: {error}")

        for role, samples in held_out.items():
            if leaks := _shared_images(training, samples):
                pairs = [held if held == seen else f"{held} is {seen}" for held, seen in leaks]
                raise ValueError(
                    f"{len(leaks)} {role} images are also in the training set:{listed(pairs)}"
                )


def _samples(dataset: object) -> list[dict]:
    """Each image's data once, also from joined and repeated datasets."""
    if hasattr(dataset, "datasets"):
        return [sample for each in dataset.datasets for sample in _samples(each)]
    if hasattr(dataset, "dataset"):
        return _samples(dataset.dataset)
    return [dataset.get_data_info(index) for index in range(len(dataset))]  # type: ignore


def _check_own_files(samples: list[dict]) -> None:
    """`prepare` has read those of the public datasets."""

    def area_and_length(sample: dict) -> tuple[int, int]:
        maps = sample["labels"].maps(read_photo(Path(sample["img_path"])).shape[:2])
        marked = [each > 0.5 * each.max() for each in maps]
        return sum(map(np.count_nonzero, marked)), sum(thin(each).sum() for each in marked)

    if own := [sample for sample in samples if "source" not in sample]:
        area, length = np.sum(list(in_threads(area_and_length, own, None)), axis=0)
        example = own[0]["labels"].paths[0]
        if area == 0 and len(own) == len(samples):
            raise ValueError(f"the labels, such as {example}, are all blank")
        if area > _WIDEST_STROKE * length:
            raise ValueError(
                f"the labels, such as {example}, are {area / length:.0f} pixels wide on average, "
                "like filled regions; give their outlines instead"
            )


def _shared_images(training: list[dict], held_out: list[dict]) -> list[tuple[str, str]]:
    if all("source" in sample for sample in training + held_out):
        seen = {sample["source"]: sample["img_path"] for sample in training}
        shared = (each for each in held_out if each["source"] in seen)
        return [(each["img_path"], seen[each["source"]]) for each in shared]
    return find_duplicates(*([each["img_path"] for each in side] for side in (held_out, training)))
