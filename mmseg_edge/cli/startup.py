"""Importing OpenMMLab and PyTorch quickly and quietly."""

import gc
import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from warnings import catch_warnings, simplefilter


@contextmanager
def heavy_imports() -> Iterator[None]:
    """Hide OpenMMLab's start-up messages, and keep the garbage collector off what is imported."""
    gc.disable()
    try:
        with catch_warnings(), redirect_stdout(io.StringIO()):
            simplefilter("ignore")
            yield
    finally:
        gc.freeze()
        gc.enable()
