"""Telling the allocator to keep what a network frees, as PyTorch does on a GPU."""

import ctypes
import platform


def reuse_freed_memory(megabytes: int, across_threads: bool = False) -> None:
    """Keep up to this much. glibc gives large blocks back at once, to fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        mmap_max, trim_threshold, arena_max, libc = -4, -1, -8, ctypes.CDLL(None)
        libc.mallopt(mmap_max, 0)
        libc.mallopt(trim_threshold, megabytes * 1_000_000)
        if across_threads:
            libc.mallopt(arena_max, 1)
