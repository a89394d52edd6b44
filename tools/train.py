"""MMSegmentation's own train script, and so its flags. It also runs in several CPU processes."""

import runpy
from importlib.resources import files

from mmseg_edge.engine.distributed import join_cpu_processes

if __name__ == "__main__":
    join_cpu_processes()
    runpy.run_path(str(files("mmseg") / ".mim" / "tools" / "train.py"), run_name="__main__")
