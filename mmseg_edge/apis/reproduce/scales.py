"""Shrinking a paper's recipe, alike for all rows of a table."""

from collections.abc import Iterator
from dataclasses import dataclass

from mmengine.config import Config, ConfigDict

from ...paths import configs_folder


@dataclass(frozen=True)
class Scale:
    """How much of a recipe to run. What is None stays as published.

    Attributes:
        steps: How many to train for.
        seeds: How many times to train each row.
        crop: The side of a training crop. With it, the model and the schedule are the small ones.
        batch: How many crops a step takes.
        images: How many images to score. With it, the backbone starts from random weights.
        loss_side: The side of the map on which the losses are timed.
        repeats: How many times to time each job.
    """

    steps: int | None = None
    seeds: int = 1
    crop: int | None = None
    batch: int | None = None
    images: int | None = None
    loss_side: int = 320
    repeats: int = 10

    def apply(self, config: Config) -> None:
        """Change a published config in place."""
        if self.crop:
            _use_small_model(config)
            config.train_dataloader.update(batch_size=self.batch, num_workers=0)
            for dataset in leaf_datasets(config.train_dataloader.dataset):
                (crop,) = (each for each in dataset.pipeline if each.type == "RandomEdgeCrop")
                crop.crop_size = (self.crop, self.crop)
            config.default_hooks.calibration.images = self.images or 20
            config.default_hooks.checkpoint.interval = 1000
        if self.images:
            config.model.backbone.weights = None
            config.test_dataloader.dataset.indices = self.images
        if self.steps:
            config.train_cfg.max_iters = self.steps

    def describe(self) -> Iterator[str]:
        """How it departs from the paper."""
        if self.crop:
            yield f"ResNet-18 with AdamW, on {self.batch} crops of {self.crop} px a step"
        if self.steps:
            yield f"{self.steps:,} steps"
        if self.images:
            yield f"random starting weights, scored on {self.images} images"


SCALES = {
    "full": Scale(),
    "reduced": Scale(steps=2000, seeds=3, crop=128, batch=8, loss_side=160),
    "smoke": Scale(steps=2, crop=64, batch=2, images=2, loss_side=32, repeats=1),
}


def leaf_datasets(dataset: ConfigDict) -> Iterator[ConfigDict]:
    """The configs of the datasets inside any that join or repeat them."""
    inner = dataset.get("datasets") or ([dataset.dataset] if "dataset" in dataset else [])
    if not inner:
        yield dataset
    for each in inner:
        yield from leaf_datasets(each)


def _use_small_model(config: Config) -> None:
    """Each row keeps its losses, its NMS layer and, unless that is UPerNet, its head."""
    small = Config.fromfile(configs_folder() / "_base_/models/ranked_r18.py").model
    for key, value in Config.fromfile(configs_folder() / "_base_/schedules/adamw_quick.py").items():
        config[key] = value
    model = config.model
    if model.backbone.get("model_name") == "resnet50":
        # Its rows stay the deeper ones: they get the fourth stage too.
        small.backbone.out_indices = (0, 1, 2, 3, 4)
    model.backbone, model.test_cfg = small.backbone, {"mode": "whole"}
    if model.decode_head.type == "UPerEdgeHead":
        small.decode_head.loss_decode = model.decode_head.loss_decode
        model.decode_head = small.decode_head
    elif model.decode_head.type == "AFPN":
        model.decode_head.upscale = 2
