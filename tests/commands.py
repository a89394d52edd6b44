"""Running commands as a user would."""

import os
import subprocess
import sys
from pathlib import Path

REPOSITORY = Path(__file__).parents[1]
QUICK = REPOSITORY / "configs/ranked/ranked_r18_quick_bsds500.py"


def run(*command, **options):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        command, capture_output=True, text=True, env={**os.environ, "PATH": path}, **options
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
