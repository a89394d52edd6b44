"""Keeping a model's calibration in step with its weights."""

import copy
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from mmengine.dataset import Compose, pseudo_collate
from mmengine.dist import broadcast, is_main_process
from mmengine.hooks import Hook
from mmengine.model import is_model_wrapper
from mmengine.runner import Runner
from mmseg.registry import HOOKS
from numpy.typing import NDArray
from torch import Tensor

from ..benchmark import Protocol, evaluate, thin
from ..io import Encoding, check_sizes_agree, naming
from ..io.photos import read_photo
from ..models.calibration import Calibration
from ..prediction import Prediction
from ..prediction.detail import DEFAULT_DETAIL, LEVELS
from .metric import dataset_protocol
from .samples import samples_of

# Where a merged label stands in for annotators, its edges reach this share of its peak.
_MERGED_EDGE = 0.3


@HOOKS.register_module()
class CalibrationHook(Hook):
    """Fit the curve, threshold and size on training images, for each validation and checkpoint.

    The images go through the config's `test_pipeline`, so they look as they will at test time.

    Args:
        images: How many images to use, evenly spread over the training images that have edges.
        pictures: How many of their predictions to hand to the visualiser each time.
        **settings: The fields of `mmseg_edge.benchmark.Protocol`, for choosing the threshold. The
            tolerance is the dataset's own by default.
    """

    # After EMAHook, which swaps in the weights that are validated and saved.
    priority = "LOW"

    def __init__(self, images: int = 50, pictures: int = 2, **settings: Any) -> None:
        if images < 1:
            raise ValueError(f"the calibration needs at least one image, not {images}")
        self.images, self.pictures, self.settings = images, pictures, settings
        Protocol.named(**settings)
        self._fitted: dict[str, Tensor] = {}
        self._weights_changed = False

    def before_train(self, runner: Runner) -> None:
        self._weights_changed = True

    def after_train_iter(self, runner: Runner, *args: Any, **kwargs: Any) -> None:
        self._weights_changed = True

    def before_val_epoch(self, runner: Runner) -> None:
        model = _detector(runner)
        if is_main_process():
            self._refit(runner, model.state_dict())
            if self._fitted:
                model.calibration.load_state_dict(self._fitted)
        self.after_train(runner)

    def after_train(self, runner: Runner) -> None:
        # A calibration suits only the main process's BatchNorm statistics, which are what is saved.
        for buffer in _detector(runner).buffers():
            broadcast(buffer)

    def before_save_checkpoint(self, runner: Runner, checkpoint: dict) -> None:
        self._refit(runner, checkpoint["state_dict"])
        for name, value in self._fitted.items():
            checkpoint["state_dict"][f"calibration.{name}"] = value

    @torch.no_grad()
    def _refit(self, runner: Runner, weights: Mapping[str, Tensor]) -> None:
        if not self._weights_changed:
            return
        model = copy.deepcopy(_detector(runner)).eval()
        model.load_state_dict(weights)
        # A fresh calibration is the identity, and shrinks no image.
        model.calibration = Calibration().to(model.calibration.scores)
        model.test_cfg.detail = DEFAULT_DETAIL
        dataset, with_detail = runner.train_dataloader.dataset, model.decode_head.with_detail
        fitted = {}
        # The middle level comes last, and stays.
        for level in (0, 2, 1) if with_detail else (None,):
            images = list(_predicted(model, runner, self.images, level))
            if not images:
                at = "" if level is None else f" at the detail {LEVELS[level]}"
                raise ValueError(
                    f"cannot calibrate: the training images have no labelled edges{at}"
                )
            samples, predictions, annotations = zip(*images, strict=True)
            protocol = replace(dataset_protocol(dataset.metainfo, self.settings), nms=False)
            fitted[level] = _fitted(model, predictions, annotations, protocol)
        calibration = model.calibration = fitted[level]
        if with_detail:
            calibration.join(fitted[0], fitted[2])
        thresholds = ", ".join(f"{fitted[each].threshold:.3f}" for each in sorted(fitted, key=str))
        runner.logger.info(f"Calibrated on {len(samples)} training images: threshold {thresholds}")
        for prediction, sample in zip(predictions[: self.pictures], samples, strict=False):
            model.finished(prediction.through(model.network()), sample)
            image = read_photo(Path(sample.img_path))
            runner.visualizer.add_datasample(
                f"train_{sample.name}", image, sample, step=runner.iter
            )
        self._fitted, self._weights_changed = calibration.cpu().state_dict(), False


def _fitted(
    model: Any, predictions: Sequence[Prediction], annotations: Sequence, protocol: Protocol
) -> Calibration:
    """The calibration of one map. Its threshold is for `detect`'s own suppression."""
    fresh, calibration = model.calibration, copy.deepcopy(model.calibration)
    calibration.fit(np.concatenate([each.strength(each.shape) for each in predictions], None))
    calibration.learned_size.copy_(
        torch.tensor(max((each.shape for each in predictions), key=math.prod))
    )
    model.calibration = calibration
    network, model.calibration = model.network(), fresh
    maps = (each.through(network).thin() for each in predictions)
    # An untrained model's maps can look like anything, and the dataset has read the labels.
    encoding = Encoding("bright", "bright", map_scale=1, thick_labels="keep")
    result = evaluate(maps, annotations, **asdict(protocol), **asdict(encoding))
    calibration.threshold.fill_(result.threshold)
    return calibration


def _predicted(
    model: Any, runner: Runner, count: int, level: int | None
) -> Iterator[tuple[Any, Prediction, NDArray[np.bool_]]]:
    """Training images, with the uncalibrated prediction and the labels of one of their levels."""
    pipeline, detail = Compose(runner.cfg.test_pipeline), LEVELS[1 if level is None else level]
    infos = [
        each
        for each in samples_of(runner.train_dataloader.dataset)
        if each.get("calibrates", True) and (level is None or detail in each["details"])
    ]
    for info, masks in _spread_with_edges(infos, count):
        batch = pseudo_collate([pipeline(info)])
        (sample,), (prediction,) = batch["data_samples"], model.predictions(batch)
        with naming(sample.img_path):
            check_sizes_agree("image", sample.ori_shape, masks)
        if level is not None:
            views = [each._replace(scores=each.scores[level]) for each in prediction.views]
            prediction = replace(prediction, views=views)
        if detail != DEFAULT_DETAIL:
            drawn = masks.sum(axis=(1, 2))
            masks = masks[None, drawn.argmax() if detail > DEFAULT_DETAIL else drawn.argmin()]
        yield sample, prediction, masks


def _spread_with_edges(infos: list[dict], count: int) -> Iterator[tuple[dict, NDArray[np.bool_]]]:
    """From each of `count` runs of the images, the first that has any edges, and those."""
    for run in np.array_split(np.arange(len(infos)), count):
        for info in map(infos.__getitem__, run):
            if (maps := info["labels"].maps()).any():
                if info["labels"].is_merged:
                    maps = thin(maps[0] > _MERGED_EDGE * maps.max())[None]
                yield info, maps
                break


def _detector(runner: Runner) -> Any:
    return runner.model.module if is_model_wrapper(runner.model) else runner.model
