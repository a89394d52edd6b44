"""A disk that fills up."""

import errno
import io
import os
from contextlib import contextmanager
from pathlib import Path
from unittest import mock


@contextmanager
def disk_full_after(size):
    """Each file that is opened for writing takes only so many bytes."""
    open_path = Path.open

    class Filling(io.FileIO):
        def write(self, contents):
            if super().write(contents[: size - self.tell()]) < len(contents):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return len(contents)

    def opened(path, mode="r", *args, **kwargs):
        return Filling(path, "w") if mode == "wb" else open_path(path, mode, *args, **kwargs)

    with mock.patch.object(Path, "open", opened):
        yield
