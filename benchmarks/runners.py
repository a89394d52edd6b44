"""A config's runner, with random weights, which are as fast as any."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mmengine.config import Config
from mmengine.runner import Runner


@contextmanager
def quiet_runner(path: str | Path, **options: object) -> Iterator[Runner]:
    config = Config.fromfile(path)
    config.merge_from_dict({"log_level": "ERROR", "train_dataloader.num_workers": 0, **options})
    config.model.backbone.weights = None
    with tempfile.TemporaryDirectory() as config.work_dir:
        runner = Runner.from_cfg(config)
        runner.model.init_weights()
        runner.call_hook("before_run")
        yield runner
