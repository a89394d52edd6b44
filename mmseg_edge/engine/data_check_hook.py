"""Refusing, before the first step, data that would spoil a training."""

from pathlib import Path

from mmengine.dist import master_only
from mmengine.hooks import Hook
from mmengine.runner import Runner
from mmseg.registry import DATASETS, HOOKS

from ..benchmark.label_widths import as_lines
from ..io import listed
from ..io.duplicates import find_duplicates
from ..io.photos import read_photo
from ..threads import in_threads
from .samples import samples_of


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
        training, held_out = samples_of(runner.train_dataloader.dataset), {}
        _check_own_files(training)
        if runner.val_loop is not None:
            held_out["validation"] = samples_of(runner.val_dataloader.dataset)
            # Merged labels refuse this.
            held_out["validation"][0]["labels"].annotations()
            _check_own_files(held_out["validation"])
        if self.allow_leaks:
            return
        if loader := runner.cfg.get("test_dataloader"):
            try:
                held_out["test"] = samples_of(DATASETS.build(loader.dataset))
            except FileNotFoundError as error:
                runner.logger.warning(f"There is no test set to check, or to score later: {error}")

        for role, samples in held_out.items():
            if leaks := _shared_images(training, samples):
                pairs = [held if held == seen else f"{held} is {seen}" for held, seen in leaks]
                raise ValueError(
                    f"{len(leaks)} {role} images are also in the training set:{listed(pairs)}"
                )


def _check_own_files(samples: list[dict]) -> None:
    """`prepare` has read those of the public datasets."""

    def has_edges(sample: dict) -> bool:
        labels = sample["labels"]
        maps = labels.maps(read_photo(Path(sample["img_path"])).shape[:2])
        if labels.is_merged:
            # This refuses filled regions, as reading any other label does.
            as_lines(maps > 0.5 * maps.max(), "thin", labels.paths)
        return maps.any()

    labelled = [sample for sample in samples if "labels" in sample]
    own = [sample for sample in labelled if "source" not in sample]
    if not labelled:
        raise ValueError("the calibration needs some labelled images beside the taught ones")
    if not sum(in_threads(has_edges, own, None)) and len(own) == len(labelled):
        raise ValueError(f"the labels, such as {own[0]['labels'].paths[0]}, are all blank")


def _shared_images(training: list[dict], held_out: list[dict]) -> list[tuple[str, str]]:
    if all("source" in sample for sample in training + held_out):
        seen = {sample["source"]: sample["img_path"] for sample in training}
        shared = (each for each in held_out if each["source"] in seen)
        return [(each["img_path"], seen[each["source"]]) for each in shared]
    return find_duplicates(*([each["img_path"] for each in side] for side in (held_out, training)))
