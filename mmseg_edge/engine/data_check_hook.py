"""Refusing, before the first step, data that would spoil a training."""

from mmengine.dist import master_only
from mmengine.hooks import Hook
from mmengine.runner import Runner
from mmseg.registry import DATASETS, HOOKS

from ..io import listed
from ..io.duplicates import find_duplicates


@HOOKS.register_module()
class DataCheckHook(Hook):
    """Refuse validation labels that cannot be scored, and val or test images that are trained on.

    Images of the public datasets are compared by their `source`, and all others by their content.
    """

    priority = "VERY_HIGH"

    @master_only
    def before_train(self, runner: Runner) -> None:
        held_out = {}
        if runner.val_loop is not None:
            held_out["validation"] = _samples(runner.val_dataloader.dataset)
            for sample in held_out["validation"]:
                sample["labels"].annotations()
        if loader := runner.cfg.get("test_dataloader"):
            try:
                held_out["test"] = _samples(DATASETS.build(loader.dataset))
            except FileNotFoundError as error:
                runner.logger.warning(f"There is no test set to check, or to score later: {error}")

        training = _samples(runner.train_dataloader.dataset)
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


def _shared_images(training: list[dict], held_out: list[dict]) -> list[tuple[str, str]]:
    if all("source" in sample for sample in training + held_out):
        seen = {sample["source"]: sample["img_path"] for sample in training}
        return [
            (each["img_path"], seen[each["source"]]) for each in held_out if each["source"] in seen
        ]
    return find_duplicates(
        *([each["img_path"] for each in group] for group in (held_out, training))
    )
