"""From a table's rows to the trainings and tests that fill them."""

import copy
import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mmengine.config import Config

from ...paths import configs_folder
from ...prepare.multicue import FOLDS
from .inputs import Inputs
from .scales import Scale, leaf_datasets
from .tables import Row


@dataclass(frozen=True)
class Job:
    """A training or a test, which is done once its `output` exists.

    It can start once the files that it `needs` exist.
    """

    tool: str
    config: Config
    output: Path
    needs: tuple[Path, ...] = ()

    @property
    def is_done(self) -> bool:
        return self.output.is_file()


@dataclass(frozen=True)
class Trial:
    """One seed of a row, on one of Multicue's folds or on none."""

    fold: int | None
    trainings: list[Job]
    test: Job


@dataclass(frozen=True)
class Planner:
    """Folders are named by a hash of config and data: tables share runs, and meet no stale ones.

    Attributes:
        work_dir: Where all runs go.
        scale: How much of each recipe to run.
        split: "test", or "val" to train on train alone.
        options: The user's overrides, for all rows.
        processes: How many share each run.
        inputs: What has been read of the data.
    """

    work_dir: Path
    scale: Scale
    split: str = "test"
    options: dict[str, Any] = field(default_factory=dict)
    processes: int = 1
    inputs: Inputs = field(default_factory=Inputs)

    def trials(self, row: Row) -> list[Trial]:
        configs = {name: self._config(name, row) for name in (row.config, *row.trains)}
        dataset = configs[row.config].test_dataloader.dataset
        has_own_split = any(key.endswith((".fold", "_list")) for key in self.options)
        has_folds = "fold" in dataset and not has_own_split
        trials = []
        for fold in FOLDS if has_folds else [None]:
            for seed in range(self.scale.seeds):
                variants = {name: _variant(each, fold, seed) for name, each in configs.items()}
                trainings = [self._training(n, variants[n]) for n in row.trains or [row.config]]
                config = copy.deepcopy(variants[row.config])
                test = _test(config, row, trainings, self.inputs.digests(config, "test"))
                trials.append(Trial(fold, trainings, test))
        return trials

    def _config(self, name: str, row: Row) -> Config:
        config = Config.fromfile(configs_folder() / f"{name}.py")
        config.merge_from_dict(row.options)
        self.scale.apply(config)
        if self.split == "val":
            for dataset in leaf_datasets(config.train_dataloader.dataset):
                dataset.split = "train"
            config.test_dataloader.dataset.split = "val"
        config.merge_from_dict(self.options)
        # Processes share the recipe's batch where they can, and otherwise multiply it.
        if config.train_dataloader.batch_size % self.processes == 0:
            config.train_dataloader.batch_size //= self.processes
        return config

    def _training(self, name: str, config: Config) -> Job:
        identity = self.processes, self.inputs.digests(config, "train")
        # How the test is scored changes nothing in the training.
        recipe = Config({**config, "test_evaluator": None})
        label = f"seed{config.randomness.seed}_{_digest(recipe, identity)}"
        folder = self.work_dir.resolve() / Path(name).name / label
        return _job(
            "train", copy.deepcopy(config), folder / f"iter_{config.train_cfg.max_iters}.pth"
        )


def distinct_jobs(trials: Iterable[Trial]) -> list[Job]:
    """In an order to run them in."""
    return list({job.output: job for t in trials for job in (*t.trainings, t.test)}.values())


def _variant(config: Config, fold: int | None, seed: int) -> Config:
    config = copy.deepcopy(config)
    config.randomness.seed += seed
    if fold:
        config.train_dataloader.dataset.fold = config.test_dataloader.dataset.fold = fold
    return config


def _test(config: Config, row: Row, trainings: list[Job], data: list[str]) -> Job:
    config.test_evaluator.crisp = True
    if row.certainty is not None:
        config.test_evaluator.by_certainty = True
    identity = row.tta, data, [job.output.parent.name for job in trainings]
    label = f"test_{'tta_' if row.tta else ''}{_digest(config, identity)}"
    folder = trainings[0].output.parent / label
    config.load_from = str(trainings[0].output)
    if len(trainings) > 1:
        config.model.hha_checkpoint = str(trainings[1].output)
    if row.tta:
        config.test_dataloader.dataset.pipeline = config.tta_pipeline
        config.model = {**config.tta_model, "module": config.model}
    config.test_evaluator.update(
        output_dir=str(folder / "maps"), result_file=str(folder / "result.json")
    )
    return _job("test", config, folder / "result.json", *(job.output for job in trainings))


def _job(tool: str, config: Config, output: Path, *needs: Path) -> Job:
    config.work_dir = str(output.parent)
    return Job(tool, config, output, needs)


def _digest(config: Config, more: object) -> str:
    text = json.dumps([config.to_dict(), more], sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:8]
