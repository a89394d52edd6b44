"""Running jobs: one by one in this process, or side by side on this machine or under Slurm."""

import ctypes
import gc
import os
import shlex
import signal
import subprocess
import sys
import time
import zlib
from dataclasses import dataclass
from pathlib import Path

import torch
from mmengine.runner import Runner

from ...engine.distributed import check_gpus_usable
from ...io import listed
from ...io.writing import write_whole
from ...paths import configs_folder
from ...threads import core_count
from .plan import Job

_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Launcher:
    """How to start jobs.

    Attributes:
        name: "slurm" for `srun`; "none" and "pytorch" both mean this machine.
        gpus: How many to use in all. With no GPU, as many processes share the CPU.
        per_run: How many of those one job takes.
        per_node: How many of a job's Slurm puts on one node; all by default.
        srun_args: Further arguments of `srun`.
    """

    name: str = "none"
    gpus: int = 1
    per_run: int = 1
    per_node: int | None = None
    srun_args: str = ""

    def __post_init__(self) -> None:
        if not 1 <= self.per_run <= self.gpus:
            raise ValueError("--gpus-per-run is 1 or more, and --gpus at least as many")

    def run(self, jobs: list[Job]) -> None:
        """A training goes on from its last checkpoint."""
        if self.gpus > 1 or self.name == "slurm":
            self._run_side_by_side(jobs)
            return
        for job in jobs:
            job.config.resume = job.tool == "train"
            getattr(Runner.from_cfg(job.config), job.tool)()
            # A runner refers to itself, and holds its model's memory until it is collected.
            gc.collect()

    def _run_side_by_side(self, jobs: list[Job]) -> None:
        """After a failure no further job starts, but those under way may finish."""
        waiting, free = list(jobs), self._slots() if jobs else []
        failed: list[Path] = []
        running: dict[subprocess.Popen, tuple[Job, dict[str, str]]] = {}
        try:
            while True:
                while free and not failed and (job := _take_ready(waiting)):
                    slot = free.pop(0)
                    running[self._start(job, slot)] = job, slot
                if not running:
                    break
                time.sleep(_POLL_SECONDS)
                for process in [each for each in running if each.poll() is not None]:
                    job, slot = running.pop(process)
                    free.append(slot)
                    if process.returncode or not job.is_done:
                        failed.append(_log(job))
                        _show_failure(job)
        finally:
            for process in running:
                process.terminate()
            for process in running:
                process.wait()
        if failed:
            raise OSError(f"not every run could finish; the same command goes on:{listed(failed)}")

    def _slots(self) -> list[dict[str, str]]:
        """The environment of each job that may run at one time."""
        count = self.gpus // self.per_run
        if self.name == "slurm":
            return [{} for _ in range(count)]
        check_gpus_usable()
        threads = os.environ.get("OMP_NUM_THREADS") or str(max(core_count() // self.gpus, 1))
        slots = [{"OMP_NUM_THREADS": threads} for _ in range(count)]
        if visible := _visible_gpus():
            if len(visible) < self.gpus:
                raise ValueError(f"--gpus is {self.gpus}, but only {len(visible)} can be seen here")
            for number, slot in enumerate(slots):
                own = visible[number * self.per_run :][: self.per_run]
                slot["CUDA_VISIBLE_DEVICES"] = ",".join(own)
        return slots

    def _start(self, job: Job, slot: dict[str, str]) -> subprocess.Popen:
        config = job.output.with_name("config.py")
        write_whole(config, job.config.pretty_text.encode())
        script = configs_folder().with_name("tools") / f"{job.tool}.py"
        last = "--resume" if job.tool == "train" else job.config.load_from
        command = [*self._python(job), str(script), str(config), last]
        if self.per_run > 1:
            command += ["--launcher", "slurm" if self.name == "slurm" else "pytorch"]
        # Under Slurm all jobs would meet at port 29500, also those that share a node.
        port = 20_000 + zlib.crc32(os.fsencode(job.output)) % 9000
        variables = {**os.environ, "MASTER_PORT": str(port), **slot}
        print(f"Starting to {job.tool}; its log is {_log(job)}", file=sys.stderr, flush=True)
        with _log(job).open("ab") as log:
            return subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=variables,
                preexec_fn=_end_with_parent if sys.platform == "linux" else None,
            )

    def _python(self, job: Job) -> list[str]:
        """What starts a job's script, once for each of its GPUs."""
        python = [sys.executable, "-u"]
        if self.name == "slurm":
            per_node = min(self.per_node or self.per_run, self.per_run)
            # One for the main process, one for each loader, and two more for the scorer's threads.
            cpus = 3 + job.config[f"{job.tool}_dataloader"].get("num_workers", 0)
            tasks = [f"--ntasks={self.per_run}", f"--ntasks-per-node={per_node}"]
            sizes = [f"--nodes={-(-self.per_run // per_node)}", f"--cpus-per-task={cpus}"]
            rest = [f"--gres=gpu:{per_node}", "--kill-on-bad-exit=1", *shlex.split(self.srun_args)]
            return ["srun", *tasks, *sizes, *rest, *python]
        if self.per_run > 1:
            processes = f"--nproc_per_node={self.per_run}"
            return [*python, "-m", "torch.distributed.run", "--standalone", processes]
        return python


def _take_ready(waiting: list[Job]) -> Job | None:
    """Remove and give the first job that can start."""
    for index, job in enumerate(waiting):
        if all(map(Path.is_file, job.needs)):
            return waiting.pop(index)
    return None


def _show_failure(job: Job) -> None:
    end = _log(job).read_text(errors="replace").splitlines()[-30:]
    print(f"This failed to {job.tool}: {_log(job)}", *end, sep="\n", file=sys.stderr)


def _end_with_parent() -> None:
    """Otherwise `kill -9` would leave the jobs running, and holding their folders and GPUs."""
    set_parent_death_signal = 1
    ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGTERM)


def _visible_gpus() -> list[str]:
    if (named := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [each for each in named.split(",") if each.strip() not in ("", "-1")]
    return list(map(str, range(torch.cuda.device_count())))


def _log(job: Job) -> Path:
    return job.output.with_name("output.log")
