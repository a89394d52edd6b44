import platform
import sys

import pytest
from commands import run

FAULTS = """
import resource
from mmseg_edge.memory import reuse_freed_memory
reuse_freed_memory(megabytes=200)
for _ in range(2):
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    b"x" * 100_000_000 + b""
    print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it tunes glibc only")
def test_a_freed_block_is_not_faulted_in_again():
    first, second = map(int, run(sys.executable, "-c", FAULTS).split())
    assert second < first / 10
