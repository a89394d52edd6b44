"""What a work folder holds, wherever it has been moved to."""

import copy
import re
import time
from contextlib import suppress
from pathlib import Path

from mmengine.config import Config

from ..io.writing import write_whole

POINTER = "last_checkpoint"
_CHECKPOINT = re.compile(r"(best_.*)?(?:iter|epoch)_(\d+)\.pth")
# mmengine hands runs of one name and timestamp the same log, visualiser and best score.
_timestamps: set[str] = set()


def claim_log_folder(work_dir: Path) -> str:
    """Make a folder for a run's logs, whose timestamp no other run here has, and give that."""
    moment = time.time()
    while True:
        timestamp = time.strftime("%Y%m%d_%H%M%S", time.localtime(moment))
        if timestamp not in _timestamps:
            _timestamps.add(timestamp)
            with suppress(FileExistsError):
                (work_dir / timestamp).mkdir()
                return timestamp
        moment += 1


def last_checkpoint(work_dir: Path, checkpoint_dir: Path) -> Path | None:
    """The checkpoint to resume from, or None if there has been no run."""
    if (pointer := work_dir / POINTER).is_file():
        # It holds the path that the folder had at the time.
        return checkpoint_dir / Path(pointer.read_text(encoding="utf-8").strip()).name
    matches = _checkpoints(checkpoint_dir)
    # A best checkpoint lacks the optimiser's state, so it is the last resort.
    newest = max(matches, key=lambda match: (not match[1], int(match[2])), default=None)
    return checkpoint_dir / newest[0] if newest else None


def remove_run(work_dir: Path, checkpoint_dir: Path) -> None:
    """Remove an earlier run's checkpoints, so that none can pass for the new run's."""
    for path in work_dir / POINTER, *(checkpoint_dir / m[0] for m in _checkpoints(checkpoint_dir)):
        path.unlink(missing_ok=True)


def own_folder(config: Config) -> str:
    """The `work_dir`, unless that is just where the config's own folder was when it was saved."""
    if config.filename:
        folder = Path(config.filename).absolute().parent
        is_saved = (folder / POINTER).is_file() and _is_saved_config(Path(config.filename))
        if is_saved and Config.fromfile(config.filename).work_dir == config.work_dir:
            return str(folder)
    return config.work_dir


def save_config(config: Config, path: Path, replace: bool) -> None:
    """Save a run's config where there is none or, with `replace`, only that of an earlier run."""
    if not path.exists() or (replace and _is_saved_config(path)):
        config = copy.deepcopy(config)
        # Leave to replace an earlier run is for one time, and not for whoever runs this file.
        (config.get("default_hooks", {}).get("checkpoint") or {}).pop("overwrite", None)
        write_whole(path, config.pretty_text.encode())


def _checkpoints(folder: Path) -> list[re.Match]:
    return list(filter(None, (_CHECKPOINT.fullmatch(path.name) for path in folder.glob("*.pth"))))


def _is_saved_config(path: Path) -> bool:
    """mmengine's dump names its folder, inherits nothing, and has no comments."""
    text = path.read_bytes()
    return bool(re.search(rb"(?m)^work_dir ?=", text)) and not re.search(
        rb"(?m)^(_base_|\s*#)", text
    )
