"""MMSegmentation's own train script, and so its flags."""

import runpy
from importlib.resources import files

if __name__ == "__main__":
    runpy.run_path(str(files("mmseg") / ".mim" / "tools" / "train.py"), run_name="__main__")
