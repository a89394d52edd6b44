"""imports and compiling, each in a fresh Python."""

import tempfile
from argparse import Namespace

from .measuring import command, python, report

FIRST_SCORE = (
    "import numpy; from mmseg_edge.benchmark import evaluate; "
    "evaluate([numpy.eye(50)], [[numpy.eye(50)]], nms=False)"
)


def run(args: Namespace) -> None:
    report("The command", {"Python": python("-c", ""), "--help": command("--help")}, repeats=9)
    for modules in (
        ("numba", "mmseg_edge.benchmark"),
        ("torch", "mmseg_edge.ops"),
        ("numpy, PIL.Image", "mmseg_edge.apis"),
        ("mmseg.apis", "mmseg_edge.plugin"),
    ):
        report("import", {each: python("-c", f"import {each}") for each in modules}, repeats=1)

    with tempfile.TemporaryDirectory() as cache:

        def compile_afresh() -> None:
            python("-c", FIRST_SCORE, NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=cache))()

        cached = python("-c", FIRST_SCORE, NUMBA_CACHE_DIR=cache)
        report("A first score", {"kernels cached": cached, "compiling": compile_afresh}, repeats=1)
