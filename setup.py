"""Puts configs/ and tools/ into the built package, where OpenMMLab packages keep theirs."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithConfigs(build_py):
    def run(self) -> None:
        super().run()
        for folder in ("configs", "tools"):
            target = Path(self.build_lib, "mmseg_edge", ".mim", folder)
            shutil.rmtree(target, ignore_errors=True)
            shutil.copytree(folder, target, ignore=shutil.ignore_patterns("__pycache__"))


setup(cmdclass={"build_py": BuildWithConfigs})
