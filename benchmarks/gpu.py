"""Run the CUDA, NCCL and --amp tests and the GPU benchmarks, and write their figures to a file."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch

from mmseg_edge.paths import configs_folder, default_data_root
from mmseg_edge.prepare.scenes import write_scenes

RECIPES = (
    "ranked/ranked_swin-b_1xb1-200k_bsds-320x320.py",
    "ranked/ranked_swin-t_fast_bsds500.py",
    "afpn/afpn_vgg16_1xb10-40k_bsds-320x320.py",
)
CONFIGS = [f"--config={configs_folder() / each}" for each in RECIPES]
GROUPS = "losses", "thinning", "training", "validation", "models"
STAGES = {
    "Tests": ["pytest", "-m", "gpu", "-q", "-rs", "--disable-warnings", "--numprocesses=4"],
    "Benchmarks": ["benchmarks", *GROUPS, "--device=cuda", *CONFIGS],
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.gpu", description=__doc__)
    default = Path("work_dirs/gpu-figures.txt")
    parser.add_argument("--out", type=Path, default=default, help="added to; default: %(default)s")
    out = parser.parse_args().out
    try:
        torch.cuda.init()
    except (AssertionError, RuntimeError) as error:
        sys.exit(f"There is no usable GPU, so nothing was run: {error}")

    out.parent.mkdir(parents=True, exist_ok=True)
    with out.open("a") as figures, tempfile.TemporaryDirectory() as scratch:

        def show(line: str) -> None:
            for stream in sys.stdout, figures:
                print(line.rstrip("\n"), file=stream, flush=True)

        gpus = f"{torch.cuda.device_count()} × {torch.cuda.get_device_name()}"
        show(f"# {time.ctime()}: {gpus}, PyTorch {torch.__version__}, CUDA {torch.version.cuda}")
        variables = dict(os.environ)
        if not (default_data_root() / "bsds500").is_dir():
            show("BSDS500 is not prepared, so generated scenes of its size stand in for it.")
            write_scenes(Path(scratch, "bsds500"), {"train": 40, "val": 100, "test": 1}, (321, 481))
            variables["MMSEG_EDGE_DATA"] = scratch
        failed = []
        for name, module in STAGES.items():
            start, command = time.perf_counter(), [sys.executable, "-u", "-m", *module]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
            with subprocess.Popen(command, env=variables, **pipes) as process:
                for line in process.stdout:
                    show(line)
            outcome = "failed" if process.returncode else "passed"
            show(f"## {name} {outcome} in {time.perf_counter() - start:.0f} s")
            failed += [name] * bool(process.returncode)
    print(f"The figures are in {out}")
    sys.exit(f"{' and '.join(failed)} failed" if failed else 0)


if __name__ == "__main__":
    main()
