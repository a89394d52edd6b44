"""Getting a command's process ready quickly and quietly."""

import ctypes
import gc
import io
import platform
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


def reuse_freed_memory() -> None:
    """glibc gives large blocks back at once, and faulting them in again takes half the time."""
    if platform.libc_ver()[0] == "glibc":
        mmap_max, trim_threshold, libc = -4, -1, ctypes.CDLL(None)
        libc.mallopt(mmap_max, 0)
        libc.mallopt(trim_threshold, 400_000_000)
