"""Running a job: in this process, under torchrun, or under Slurm."""

import gc
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from mmengine.runner import Runner

from ...paths import configs_folder
from .plan import Job


@dataclass(frozen=True)
class Launcher:
    """How to start a job.

    Attributes:
        name: "none", "pytorch" or "slurm".
        processes: How many to start, one for each GPU.
        per_node: How many of those Slurm puts on one node; all by default.
        srun_args: Further arguments of `srun`.
    """

    name: str = "none"
    processes: int = 1
    per_node: int | None = None
    srun_args: str = ""

    def __post_init__(self) -> None:
        if self.processes < 1 or (self.name == "none" and self.processes > 1):
            raise ValueError("--gpus is 1, or more with --launcher pytorch or slurm")

    def run(self, job: Job) -> None:
        """A training goes on from its last checkpoint."""
        path = job.output.with_name("config.py")
        path.parent.mkdir(parents=True, exist_ok=True)
        if self.name == "none":
            job.config.resume = job.tool == "train"
            getattr(Runner.from_cfg(job.config), job.tool)()
            # A runner refers to itself, and holds its model's memory until it is collected.
            gc.collect()
        else:
            job.config.dump(path)
            if subprocess.run(command := self._command(job, path), stdout=2).returncode:
                raise OSError(f"this failed, for the reason above: {shlex.join(command)}")

    def _command(self, job: Job, config: Path) -> list[str]:
        if self.name == "pytorch":
            start = [sys.executable, "-m", "torch.distributed.run", "--standalone"]
            start.append(f"--nproc_per_node={self.processes}")
        else:
            per_node = self.per_node or self.processes
            start = ["srun", f"--ntasks={self.processes}", f"--ntasks-per-node={per_node}"]
            start += [f"--gres=gpu:{per_node}", "--kill-on-bad-exit=1"]
            start += [*shlex.split(self.srun_args), sys.executable, "-u"]
        script = configs_folder().with_name("tools") / f"{job.tool}.py"
        last = "--resume" if job.tool == "train" else job.config.load_from
        return [*start, str(script), str(config), last, "--launcher", self.name]
